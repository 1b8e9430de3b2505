"""Form fields, links and annotations as the full report lists them."""

from typing import Any

from pymupdf import mupdf

from pdfvision_gui.pdf.markup.sources import (
    Annotation,
    Field,
    Link,
    read_annotations,
    read_fields,
    read_links,
)
from pdfvision_gui.pdf.view import PageView

Entry = dict[str, Any]

_FLAG_NAMES = (
    "invisible",
    "hidden",
    "print",
    "noZoom",
    "noRotate",
    "noView",
    "readOnly",
    "locked",
    "toggleNoView",
    "lockedContents",
)
"""The bits of an annotation's /F, from the lowest."""


def read_listings(view: PageView) -> dict[str, list[Entry]]:
    return {
        "formFields": [_field(field) for field in read_fields(view)],
        "links": [_link(link) for link in read_links(view)],
        "annotations": [_annotation(note) for note in read_annotations(view)],
    }


def _field(field: Field) -> Entry:
    entry: Entry = {"name": field.name, "type": field.type, **field.box.to_json()}
    value = ", ".join(field.values)
    if field.type in ("checkbox", "radio"):
        entry |= {"value": value or "Off", "checked": field.checked}
        entry["exportValue"] = field.export_value or ""
    elif field.type == "choice":
        entry["value"] = value
        if field.display_values != field.values:
            entry["displayValue"] = ", ".join(field.display_values)
        entry["combo"] = bool(field.flags & mupdf.PDF_CH_FIELD_IS_COMBO)
        entry["multiSelect"] = bool(field.flags & mupdf.PDF_CH_FIELD_IS_MULTI_SELECT)
        entry["options"] = [
            {"exportValue": export, "displayValue": shown} for export, shown in field.options
        ]
    elif field.type == "text" and not field.flags & mupdf.PDF_TX_FIELD_IS_PASSWORD:
        entry["value"] = value
    entry["readOnly"] = bool(field.flags & mupdf.PDF_FIELD_IS_READ_ONLY)
    entry["required"] = bool(field.flags & mupdf.PDF_FIELD_IS_REQUIRED)
    return entry | _visibility(field)


def _link(link: Link) -> Entry:
    destination = {"page": link.page} if link.page else {}
    return {"type": link.type, "target": link.target, **destination, **link.box.to_json()}


def _annotation(note: Annotation) -> Entry:
    entries = mupdf.pdf_annot_obj(note.handle)
    modified = mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(entries, "M"))
    texts = {"contents": note.contents, "title": note.title, "modified": modified}
    return {
        "subtype": note.subtype,
        **{key: text for key, text in texts.items() if text},
        "hasAppearance": bool(mupdf.pdf_dict_gets(entries, "AP").m_internal),
        **_visibility(note),
        **note.box.to_json(),
    }


def _visibility(record: Field | Annotation) -> Entry:
    bits = mupdf.pdf_annot_flags(record.handle)
    flags = [name for bit, name in enumerate(_FLAG_NAMES) if bits >> bit & 1]
    return {"flags": flags} if record.visible else {"flags": flags, "hidden": "invisible"}
