"""Form fields, links and annotations as the full report lists them."""

from pymupdf import mupdf

from pdfvision_gui.core.listings import (
    FieldOption,
    ListedAnnotation,
    ListedField,
    ListedLink,
    Listings,
)
from pdfvision_gui.core.text.layer import Hidden
from pdfvision_gui.pdf.markup.sources import (
    Annotation,
    Field,
    Link,
    read_annotations,
    read_fields,
    read_links,
)
from pdfvision_gui.pdf.view import PageView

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


def read_listings(view: PageView) -> Listings:
    return Listings(
        [_field(field) for field in read_fields(view)],
        [_link(link) for link in read_links(view)],
        [_annotation(note) for note in read_annotations(view)],
    )


def _field(field: Field) -> ListedField:
    entry = ListedField(
        **field.box.to_json(),
        name=field.name,
        type=field.type,
        read_only=bool(field.flags & mupdf.PDF_FIELD_IS_READ_ONLY),
        required=bool(field.flags & mupdf.PDF_FIELD_IS_REQUIRED),
        flags=_flags(field),
        hidden=None if field.visible else Hidden.INVISIBLE,
    )
    value = ", ".join(field.values)
    if field.type in ("checkbox", "radio"):
        entry.value, entry.checked = value or "Off", field.checked
        entry.export_value = field.export_value or ""
    elif field.type == "choice":
        entry.value = value
        if field.display_values != field.values:
            entry.display_value = ", ".join(field.display_values)
        entry.combo = bool(field.flags & mupdf.PDF_CH_FIELD_IS_COMBO)
        entry.multi_select = bool(field.flags & mupdf.PDF_CH_FIELD_IS_MULTI_SELECT)
        entry.options = [FieldOption(*option) for option in field.options]
    elif field.type == "text" and not field.flags & mupdf.PDF_TX_FIELD_IS_PASSWORD:
        entry.value = value
    return entry


def _link(link: Link) -> ListedLink:
    box = link.box.to_json()
    return ListedLink(**box, type=link.type, target=link.target, page=link.page or None)


def _annotation(note: Annotation) -> ListedAnnotation:
    entries = mupdf.pdf_annot_obj(note.handle)
    return ListedAnnotation(
        **note.box.to_json(),
        subtype=note.subtype,
        contents=note.contents or None,
        title=note.title or None,
        modified=mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(entries, "M")) or None,
        has_appearance=bool(mupdf.pdf_dict_gets(entries, "AP").m_internal),
        flags=_flags(note),
        hidden=None if note.visible else Hidden.INVISIBLE,
    )


def _flags(record: Field | Annotation) -> list[str]:
    bits = mupdf.pdf_annot_flags(record.handle)
    return [name for bit, name in enumerate(_FLAG_NAMES) if bits >> bit & 1]
