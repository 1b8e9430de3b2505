"""The searchable text of form fields, annotations and links."""

from __future__ import annotations

import dataclasses
from array import array
from collections.abc import Iterator
from typing import NamedTuple

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.compose import compose
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.skeleton import needle
from pdfvision_gui.core.text import HIDDEN_MARKS, Cell, Hidden, Row, Source, TextLayer
from pdfvision_gui.pdf.glyphs import read_fragments
from pdfvision_gui.pdf.sources import Field, has_markup, read_annotations, read_fields, read_links
from pdfvision_gui.pdf.view import PageView, text_page_of


class Markup(NamedTuple):
    """What one widget, annotation or link draws, and what it stores."""

    source: Source
    box: Box
    stored: tuple[str, ...]
    drawn: pymupdf.TextPage | None = None
    """None where the drawing is not the value, as with a tick or a list of all options."""

    @property
    def texts(self) -> list[str]:
        return [*self.stored, self.drawn.extractText() if self.drawn else ""]


def read_markup(view: PageView) -> Iterator[Markup]:
    if not has_markup(view):
        return
    for field in read_fields(view):
        if field.visible:
            yield from _field_markup(view, field)
    for note in read_annotations(view):
        if note.visible:
            # A stamp's or a watermark's words are on the page too; a sticky note's are not.
            stored = (note.contents,) if note.subtype == "FreeText" else ()
            yield Markup(Source.ANNOTATION, note.box, stored, _drawn_text(view, note.handle))
    for link in read_links(view, resolve=False):
        if link.type != "destination" and link.box.shared_area(view.geometry.bounds):
            yield Markup(Source.LINK, link.box, (link.target,))


def _field_markup(view: PageView, field: Field) -> Iterator[Markup]:
    markup = Markup(Source.FORM_FIELD, field.box, ())
    if field.type in ("checkbox", "radio"):
        if field.checked and field.export_value:
            yield markup._replace(stored=(field.export_value,))
    elif field.type == "choice":
        # An export value that only respells its display value would count twice.
        shown = needle(" ".join(field.display_values))
        codes = [value for value in field.values if needle(value) not in shown]
        drawn = _drawn_text(view, field.handle)
        if needle(drawn.extractText()) == shown:
            yield markup._replace(drawn=drawn)
        else:
            yield markup._replace(stored=(", ".join(field.display_values),))
        yield markup._replace(stored=(", ".join(codes),))
    else:
        secret = field.type == "text" and field.flags & mupdf.PDF_TX_FIELD_IS_PASSWORD
        if not secret:
            yield markup._replace(stored=field.values, drawn=_drawn_text(view, field.handle))


def _drawn_text(view: PageView, annotation: mupdf.PdfAnnot) -> pymupdf.TextPage:
    drawn = mupdf.FzDisplayList(mupdf.fz_bound_page(view.page.this))
    device = mupdf.fz_new_list_device(drawn)
    mupdf.pdf_run_annot(annotation, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return text_page_of(drawn)


def markup_layers(view: PageView, markup: Markup, native: TextLayer) -> Iterator[TextLayer]:
    """Drawn text has boxes on its glyphs. Text that is only stored gets the box of its holder."""
    layer = compose(read_fragments(view, markup.drawn) if markup.drawn else [], markup.source)
    seen = needle(layer.text)
    for text in markup.stored:
        wanted = needle(text)
        if not text.strip() or (layer.text and wanted in seen):
            continue
        stored = _boxed(view, markup, text)
        if (seen and seen in wanted) or "\ufffd" in layer.text:
            layer = stored  # The drawing is cut short or unreadable.
        elif seen and not _is_formatted(seen, wanted):
            marks = bytes([HIDDEN_MARKS[Hidden.MISMATCH]]) * len(stored.text)
            yield dataclasses.replace(stored, marks=marks)
        elif markup.source is Source.LINK:
            anchor = " ".join(map(native.shown, native.spans_in(markup.box)))
            yield dataclasses.replace(stored, anchor=anchor)
        elif not seen:
            layer = stored
    if layer.text:
        yield layer


def _is_formatted(seen: str, wanted: str) -> bool:
    """The same characters in another order, as when a date is shown day first."""
    return sorted(seen) == sorted(wanted)


def _boxed(view: PageView, markup: Markup, text: str) -> TextLayer:
    text = " ".join(text.split())
    angle = -view.geometry.rotation % 360
    frame = markup.box.turned(-angle)
    row = Row(0, len(text), frame, (Cell(0, len(text), frame),), angle, min(frame.height, 12), 0)
    return TextLayer(markup.source, text, (row,), array("f", frame) * len(text), bytes(len(text)))
