"""Form fields, links and annotations, as records in page-view units."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.view import PageView

_NOT_SHOWN = mupdf.PDF_ANNOT_IS_INVISIBLE | mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW
_FIELD_TYPES = {
    mupdf.PDF_WIDGET_TYPE_CHECKBOX: "checkbox",
    mupdf.PDF_WIDGET_TYPE_RADIOBUTTON: "radio",
    mupdf.PDF_WIDGET_TYPE_COMBOBOX: "choice",
    mupdf.PDF_WIDGET_TYPE_LISTBOX: "choice",
    mupdf.PDF_WIDGET_TYPE_SIGNATURE: "signature",
    mupdf.PDF_WIDGET_TYPE_TEXT: "text",
}


class Field(NamedTuple):
    name: str
    type: str
    """text, checkbox, radio, choice, signature or button."""
    box: Box
    visible: bool
    flags: int
    """The field's /Ff."""
    values: tuple[str, ...]
    """Several for a list with several choices made."""
    options: tuple[tuple[str, str], ...]
    """A choice's export and display values."""
    export_value: str | None
    """What a checkbox or radio button stands for."""
    checked: bool
    handle: mupdf.PdfAnnot

    @property
    def display_values(self) -> tuple[str, ...]:
        shown = dict(self.options)
        return tuple(shown.get(value, value) for value in self.values)


class Link(NamedTuple):
    type: str
    """url, destination or attachment."""
    target: str
    box: Box
    page: int | None = None
    """Where a destination leads."""


class Annotation(NamedTuple):
    subtype: str
    contents: str
    title: str
    box: Box
    visible: bool
    handle: mupdf.PdfAnnot


def read_fields(view: PageView) -> Iterator[Field]:
    widget = mupdf.pdf_first_widget(view.pdf_page)
    while widget.m_internal:
        yield _field(view, widget)
        widget = mupdf.pdf_next_widget(widget)


def read_annotations(view: PageView) -> Iterator[Annotation]:
    annotation = mupdf.pdf_first_annot(view.pdf_page)
    while annotation.m_internal:
        entries = mupdf.pdf_annot_obj(annotation)
        subtype, contents, title = (
            _text(_entry(entries, key)) for key in ("Subtype", "Contents", "T")
        )
        box = view.box(mupdf.pdf_bound_annot(annotation))
        yield Annotation(
            subtype, contents, title, box, _is_shown(view, annotation, box), annotation
        )
        annotation = mupdf.pdf_next_annot(annotation)


def read_strike_outs(view: PageView) -> Iterator[Box]:
    """The stretches of lines that StrikeOut annotations cover."""
    for note in read_annotations(view) if view.has_markup else ():
        if note.subtype == "StrikeOut" and note.visible:
            count = mupdf.pdf_annot_quad_point_count(note.handle)
            quads = (mupdf.pdf_annot_quad_point(note.handle, index) for index in range(count))
            yield from [view.box(mupdf.fz_rect_from_quad(quad)) for quad in quads] or [note.box]


def read_links(view: PageView, *, resolve: bool = True) -> Iterator[Link]:
    """Finding the page that a destination leads to is slow, and left out without `resolve`."""
    for link in mupdf.fz_load_links(view.page.this):
        target, box = link.m_internal.uri or "", view.box(mupdf.FzRect(link.m_internal.rect))
        target = re.sub(r"^file://(?=www\.)", "", target)  # MuPDF's guess at a missing scheme.
        if target.startswith("#"):
            place = view.page.parent.resolve_link(target)[0] if resolve else -1
            yield Link("destination", target.removeprefix("#nameddest="), box, place + 1 or None)
        elif target:
            yield Link("attachment" if target.startswith("file:") else "url", target, box)


def _field(view: PageView, widget: mupdf.PdfAnnot) -> Field:
    entries = mupdf.pdf_annot_obj(widget)
    kind = _FIELD_TYPES.get(mupdf.pdf_widget_type(widget), "button")
    box = view.box(mupdf.pdf_bound_annot(widget))
    values = tuple(filter(None, map(_text, _items(_inherited(entries, "V")))))
    options = [
        [_text(part) for part in _items(option)] for option in _items(_inherited(entries, "Opt"))
    ]
    export_value, checked = None, False
    if kind in ("checkbox", "radio"):
        state = _text(mupdf.pdf_button_field_on_state(entries))
        shown = _text(_entry(entries, "AS"))
        checked = shown == state if shown else state in values
        by_index = state.isdecimal() and int(state) < len(options)
        export_value = options[int(state)][0] if by_index else state
    return Field(
        name=mupdf.pdf_load_field_name2(entries),
        type=kind,
        box=box,
        visible=_is_shown(view, widget, box),
        flags=mupdf.pdf_field_flags(entries),
        values=values,
        options=tuple((option[0], option[-1]) for option in options if option and kind == "choice"),
        export_value=export_value,
        checked=checked,
        handle=widget,
    )


def _is_shown(view: PageView, annotation: mupdf.PdfAnnot, box: Box) -> bool:
    if mupdf.pdf_annot_flags(annotation) & _NOT_SHOWN or not box.shared_area(view.geometry.bounds):
        return False
    layer = _entry(mupdf.pdf_annot_obj(annotation), "OC")
    return not layer.m_internal or not mupdf.ll_pdf_is_ocg_hidden(
        view.pdf_page.doc().m_internal, None, "View", layer.m_internal
    )


def _entry(entries: mupdf.PdfObj, key: str) -> mupdf.PdfObj:
    return mupdf.pdf_dict_gets(entries, key)


def _inherited(entries: mupdf.PdfObj, key: str) -> mupdf.PdfObj:
    return mupdf.pdf_dict_gets_inheritable(entries, key)


def _items(value: mupdf.PdfObj) -> list[mupdf.PdfObj]:
    if mupdf.pdf_is_array(value):
        return [mupdf.pdf_array_get(value, index) for index in range(mupdf.pdf_array_len(value))]
    return [value] if value.m_internal else []


def _text(value: mupdf.PdfObj) -> str:
    if mupdf.pdf_is_name(value):
        text = mupdf.pdf_to_name(value)
    elif mupdf.pdf_is_stream(value):
        text = mupdf.pdf_load_stream_or_string_as_utf8(value)
    else:
        text = mupdf.pdf_to_text_string(value)
    return str(text).encode(errors="replace").decode()
