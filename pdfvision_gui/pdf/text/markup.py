"""The searchable text of form fields, annotations and links."""

from __future__ import annotations

import dataclasses
import re
from array import array
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import unquote

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.compose import compose
from pdfvision_gui.core.text.folding import fold
from pdfvision_gui.core.text.layer import (
    HIDDEN_MARKS,
    JOINT,
    Cell,
    Hidden,
    Row,
    Source,
    Span,
    TextLayer,
)
from pdfvision_gui.core.text.skeleton import needle
from pdfvision_gui.pdf.markup.sources import (
    Field,
    read_annotations,
    read_fields,
    read_links,
)
from pdfvision_gui.pdf.text.glyphs import read_fragments
from pdfvision_gui.pdf.text.pictures import is_plain
from pdfvision_gui.pdf.view import PageView, text_page_of

_SMALLEST_TYPE = 1.5
_NUMBER = re.compile(r"-?\d*\.?\d+")
_PARTS = re.compile(r"\d+|\w")


class Markup(NamedTuple):
    """What one widget, annotation or link draws, and what it stores."""

    source: Source
    box: Box
    stored: tuple[str, ...]
    drawn: pymupdf.TextPage | None = None
    """None where the drawing is not the value, as with a tick or a list of all options."""
    in_popup: bool = False
    """A reader opens `stored` with a click."""

    @property
    def texts(self) -> list[str]:
        return [*self.stored, self.drawn.extractText() if self.drawn else ""]


def read_markup(view: PageView) -> Iterator[Markup]:
    if not view.has_markup:
        return
    for field in read_fields(view):
        if field.visible:
            yield from _field_markup(view, field)
    for note in read_annotations(view):
        if note.visible and note.subtype == "FreeText":
            drawn = _drawn_text(view, note.handle)
            yield Markup(Source.ANNOTATION, note.box, (note.contents,), drawn)
        elif note.visible:
            # A stamp's or a watermark's words are on the page; a sticky note's open on a click.
            drawn = _drawn_text(view, note.handle)
            yield Markup(Source.ANNOTATION, note.box, (note.contents,), drawn, in_popup=True)
    for link in read_links(view, resolve=False):
        if link.type != "destination" and link.box.shared_area(view.geometry.bounds):
            spellings = dict.fromkeys((link.target, unquote(link.target)))
            yield Markup(Source.LINK, link.box, tuple(spellings), in_popup=True)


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
    layer = _judged(view, _uncombed(layer))
    shown = _squeezed(layer.text)
    others = []
    for text in filter(str.strip, markup.stored):
        wanted, stored = _squeezed(text), _boxed(view, markup, text)
        if wanted in shown:
            continue
        if markup.in_popup:
            anchor = " ".join(map(native.shown, native.spans_in(markup.box)))
            # Some viewers copy the highlighted words into the highlight's comment.
            if markup.source is Source.LINK or wanted not in _squeezed(anchor):
                others.append(dataclasses.replace(stored, anchor=anchor, drawn=False))
        elif not shown or (shown in wanted and not _NUMBER.fullmatch(text)) or "\ufffd" in shown:
            # The drawing is missing, cut short or unreadable.
            layer = _marked(stored, layer.hidden(Span(0, len(layer.text))))
        else:
            honest = _is_formatted(layer.text, text)
            others.append(_marked(stored, None if honest else Hidden.MISMATCH))
    yield from (each for each in (layer, *others) if each.text)


def _squeezed(text: str) -> str:
    return "".join(fold(text).text.split())


def _uncombed(layer: TextLayer) -> TextLayer:
    """A field with a box for each character holds one word or number."""
    if len(layer.rows) != 1 or not re.fullmatch(r"\S(?:[\s\u200b]\S){2,}", layer.text):
        return layer
    row = layer.rows[0]._replace(cells=(Cell(0, len(layer.text), layer.rows[0].frame),))
    return dataclasses.replace(layer, text=JOINT.join(layer.text[::2]), rows=(row,), detours=())


def _judged(view: PageView, layer: TextLayer) -> TextLayer:
    """Marked as hidden if the page has one colour wherever the text stands."""
    boxes = (row.box.clamped(view.geometry.bounds) for row in layer.rows)
    if not any(map(str.isalnum, layer.text)):
        return layer
    if max(row.size for row in layer.rows) * view.geometry.user_unit < _SMALLEST_TYPE:
        return _marked(layer, Hidden.TINY)
    return _marked(layer, Hidden.INVISIBLE) if all(is_plain(view, box) for box in boxes) else layer


def _marked(layer: TextLayer, reason: Hidden | None) -> TextLayer:
    if reason is None:
        return layer
    return dataclasses.replace(layer, marks=bytes([HIDDEN_MARKS[reason]]) * len(layer.text))


def _is_formatted(shown: str, stored: str) -> bool:
    """A number with its separators or as a percentage, or a date with its day first."""
    if not _NUMBER.fullmatch(stored):
        return sorted(_PARTS.findall(fold(shown).text)) == sorted(_PARTS.findall(fold(stored).text))
    if stored.startswith("-") != bool(re.search("[-−(]", shown)):
        return False
    amount = abs(Decimal(stored)) * (100 if "%" in shown else 1)
    digits = re.sub(r"[^\d.,]", "", shown)
    readings = (re.sub(rf"[{mark}](?=\d{{3}})", "", digits).replace(",", ".") for mark in ".,")
    return any(_NUMBER.fullmatch(text) and Decimal(text) == amount for text in readings)


def _boxed(view: PageView, markup: Markup, text: str) -> TextLayer:
    text = " ".join(text.split())
    angle = -view.geometry.rotation % 360
    frame = markup.box.turned(-angle)
    row = Row(0, len(text), frame, (Cell(0, len(text), frame),), angle, min(frame.height, 12), 0)
    return TextLayer(markup.source, text, (row,), array("f", frame) * len(text), bytes(len(text)))
