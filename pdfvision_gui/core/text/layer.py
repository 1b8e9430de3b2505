"""The text model: one string for each source on a page, with a box for every character."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from pdfvision_gui.core.geometry import Box

# The cache evaluates annotations, and `array[float]` is an error before Python 3.12.
if TYPE_CHECKING:
    Floats = array[float]
else:
    Floats = array

CELL_GAP = "\t"
"""Stands between the cells of a row."""
WRAP = "\n"
"""Stands between rows. A phrase may run on across it."""
BARRIER = "\f"
"""Stands between rows that no reader would read on across."""
JOINT = "\u200b"
"""Marks a gap too slight to be sure of. It matches a space, or nothing."""
SOFT_HYPHEN = "\u00ad"

_AS_SHOWN = str.maketrans({CELL_GAP: " ", WRAP: " ", BARRIER: " ", JOINT: None, SOFT_HYPHEN: None})


def as_shown(text: str) -> str:
    """A piece of a layer's text on one line, without the model's markers."""
    return text.replace(SOFT_HYPHEN + WRAP, "-" + WRAP).translate(_AS_SHOWN)


class Source(StrEnum):
    NATIVE = "native"
    FORM_FIELD = "formField"
    LINK = "link"
    ANNOTATION = "annotation"
    OCR = "ocr"


class Hidden(StrEnum):
    """Why a reader cannot see some text."""

    INVISIBLE = "invisible"
    COVERED = "covered"
    TINY = "tiny"
    MISMATCH = "mismatch"


HIDDEN_MARKS = {reason: 101 + index for index, reason in enumerate(Hidden)}
"""A character's mark is 0 when plain, 1 to 100 for OCR confidence, or one of these."""
_HIDDEN_BY_MARK = {mark: reason for reason, mark in HIDDEN_MARKS.items()}

Glyph = tuple[str, float, float, float, float, int]
"""One character, its left, top, right and bottom in an upright frame, and its mark."""


class Fragment(NamedTuple):
    """Glyphs drawn one after another along a line: what `compose` builds a layer from.

    The line runs `angle` degrees clockwise from the unrotated page's x axis, and the glyph
    boxes are in that upright frame. `size` is the font size in page-view units.
    """

    glyphs: list[Glyph]
    angle: float
    size: float
    bold: bool = False


class Span(NamedTuple):
    start: int
    end: int


class Cell(NamedTuple):
    """A stretch of a row with no wide gap in it. `frame` is its box in the row's upright frame."""

    start: int
    end: int
    frame: Box


class Row(NamedTuple):
    """A visual line of one column, or a whole table row. Cells stand in reading order."""

    start: int
    end: int
    frame: Box
    cells: tuple[Cell, ...]
    angle: float
    size: float
    block: int
    """Rows with the same number follow each other closely, as in a paragraph."""
    bold: bool = False

    @property
    def box(self) -> Box:
        return self.frame.turned(self.angle)


@dataclass(frozen=True, slots=True)
class TextLayer:
    """The text of one source (the page's own, a field, a link, a note, OCR) in reading order."""

    source: Source
    text: str
    rows: tuple[Row, ...]
    edges: Floats
    """Left, top, right and bottom of each character, in its row's upright frame."""
    marks: bytes
    detours: tuple[tuple[Span, ...], ...] = ()
    """Other orders in which a reader follows the text, such as down a wrapped table cell."""
    anchor: str = ""
    """For a link, the visible text that it lies on."""

    def row_index(self, offset: int) -> int:
        return bisect_right(self.rows, offset, key=attrgetter("start")) - 1

    def row_at(self, offset: int) -> Row:
        return self.rows[self.row_index(offset)]

    def shown(self, part: Span | Cell | Row) -> str:
        return as_shown(self.text[part.start : part.end])

    def by_row(self, span: Span) -> Iterator[tuple[Row, Span]]:
        """The part of `span` in each row that it touches."""
        for row in self.rows[self.row_index(span.start) : self.row_index(span.end - 1) + 1]:
            part = Span(max(span.start, row.start), min(span.end, row.end))
            if part.start < part.end:
                yield row, part

    def frame(self, span: Span) -> Box:
        """The box of characters within one row, in that row's upright frame."""
        edges = self.edges[4 * span.start : 4 * span.end]
        return Box(min(edges[0::4]), min(edges[1::4]), max(edges[2::4]), max(edges[3::4]))

    def boxes(self, span: Span) -> list[Box]:
        """One box in page-view units for each row that `span` touches."""
        return [self.frame(part).turned(row.angle) for row, part in self.by_row(span)]

    def hidden(self, span: Span) -> Hidden | None:
        """Why a reader cannot see all of `span`, if so."""
        return _HIDDEN_BY_MARK.get(max(self.marks[span.start : span.end], default=0))

    def confidence(self, span: Span) -> float | None:
        """The OCR confidence of the least certain word in `span`, from 0 to 1."""
        percents = [mark for mark in self.marks[span.start : span.end] if 0 < mark <= 100]
        return min(percents) / 100 if percents else None

    def spans_in(self, region: Box) -> list[Span]:
        """For each row, the characters whose centres lie in `region`."""
        spans = []
        for row in self.rows:
            if row.box.shared_area(region):
                inside = [
                    offset
                    for offset in range(row.start, row.end)
                    if not self.text[offset].isspace()
                    and region.contains(
                        *Box(*self.edges[4 * offset : 4 * offset + 4]).turned(row.angle).centre
                    )
                ]
                if inside:
                    spans.append(Span(inside[0], inside[-1] + 1))
        return spans


class Piece(NamedTuple):
    layer: TextLayer
    span: Span
