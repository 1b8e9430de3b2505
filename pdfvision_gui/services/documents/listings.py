"""A page's form fields, links and annotations, with the printed text that belongs to them."""

from msgspec.structs import replace

from pdfvision_gui.core.layout.field_labels import Label, field_label
from pdfvision_gui.core.listings import ListedField, ListedLink, Listings, NearbyText
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.workers import tasks


def page_listings(document: Document, page: Page) -> Listings:
    stored = document.remember("listings", page.number, tasks.listings)
    return Listings(
        [_with_label(page, field) for field in stored.form_fields],
        [_with_text(page, link) for link in stored.links],
        stored.annotations,
    )


def nearby_text(label: Label) -> NearbyText:
    return NearbyText(**label.box.to_json(), text=label.text, relation=label.relation)


def _with_label(page: Page, field: ListedField) -> ListedField:
    label = field_label(page, field.box, ticked=field.checked is not None)
    return replace(field, label=nearby_text(label)) if label else field


def _with_text(page: Page, link: ListedLink) -> ListedLink:
    return replace(link, text=" ".join(page.text_in(link.box).split()) or None)
