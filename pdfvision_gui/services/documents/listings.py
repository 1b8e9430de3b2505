"""A page's form fields, links and annotations, with the printed text that belongs to them."""

from typing import Any

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.field_labels import Label, field_label
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.workers import structure_tasks

Entry = dict[str, Any]


def page_listings(document: Document, page: Page) -> dict[str, list[Entry]]:
    """`formFields`, `links` and `annotations`, as the full report writes them."""
    stored = document.remember("listings", page.number, structure_tasks.listings)
    return {
        "formFields": [_with_label(page, field) for field in stored["formFields"]],
        "links": [_with_text(page, link) for link in stored["links"]],
        "annotations": stored["annotations"],
    }


def label_json(label: Label) -> Entry:
    return {"text": label.text, "relation": label.relation, **label.box.to_json()}


def _with_label(page: Page, field: Entry) -> Entry:
    label = field_label(page, Box.from_json(field), ticked="checked" in field)
    return {**field, "label": label_json(label)} if label else field


def _with_text(page: Page, link: Entry) -> Entry:
    text = " ".join(page.text_in(Box.from_json(link)).split())
    return {"type": link["type"], "target": link["target"], "text": text, **link} if text else link
