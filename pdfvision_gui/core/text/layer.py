"""The text model: one string for each source on a page, with a box for every character."""

from __future__ import annotations

import re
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
COVER = "\u2588"
"""Stands for a character under a box or a picture, in `TextLayer.live_text`."""
MASK = "[hidden]"
"""Stands in all output for words that no reader can see."""
SUPERSCRIPTS = dict(zip("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾", strict=True))

_AS_SHOWN = str.maketrans({CELL_GAP: " ", WRAP: " ", BARRIER: " ", JOINT: None, SOFT_HYPHEN: None})
_COVERED_WORDS = re.compile(f"{COVER}(?:[\\s{JOINT}]*{COVER})*")


def as_shown(text: str) -> str:
    """A piece of a layer's text on one line, without the model's markers."""
    return text.replace(SOFT_HYPHEN + WRAP, "-" + WRAP).translate(_AS_SHOWN)


def as_masked(text: str) -> str:
    """The same for a piece from which hidden characters were blanked out."""
    return re.sub(" +", " ", as_shown(_COVERED_WORDS.sub(MASK, text)))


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


# A character's mark is 0 when plain, 1 to 100 for OCR confidence, or one of these.
STRUCK_MARK = 101
LINE_NUMBER_MARK = 102
FIRST_HIDDEN_MARK = 103
HIDDEN_MARKS = {reason: FIRST_HIDDEN_MARK + index for index, reason in enumerate(Hidden)}
_HIDDEN_BY_MARK = {mark: reason for reason, mark in HIDDEN_MARKS.items()}
_HIDDEN = re.compile(b"[%c-\xff]" % FIRST_HIDDEN_MARK)
_NOT_LIVE = re.compile(b"[%c-\xff]" % STRUCK_MARK)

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
    drawn: bool = True
    """False for text that opens on a click, such as a link's target or a sticky note."""

    def row_index(self, offset: int) -> int:
        return bisect_right(self.rows, offset, key=attrgetter("start")) - 1

    def row_at(self, offset: int) -> Row:
        return self.rows[self.row_index(offset)]

    def shown(self, part: Span | Cell | Row) -> str:
        """What a reader sees of `part`, on one line. Words under a box read as `MASK`."""
        if not _HIDDEN.search(self.marks, part.start, part.end):
            return self.stored(part)
        return as_masked(self.masked(part))

    def stored(self, part: Span | Cell | Row) -> str:
        """The same with its hidden text, which must not reach a report."""
        return as_shown(self.text[part.start : part.end])

    def masked(self, part: Span | Cell | Row) -> str:
        """A character for each of `part`: `COVER` if it is covered, `JOINT` if otherwise hidden."""
        return self._blanked(self.text[part.start : part.end], part.start, _HIDDEN)

    def live_text(self) -> str:
        """What the page says, at the offsets of `text`: the source of tables, facts and passages.

        It is `superscripted` and `masked`, with `JOINT` also for struck text and line numbers.
        """
        return self._blanked(self.superscripted(), 0, _NOT_LIVE)

    def superscripted(self) -> str:
        """`text` with raised digits written as such, so that 24.91² is not taken for 24.912."""
        raised = [at for row in self.rows for at in self.raised(row)]
        if not raised:
            return self.text
        characters = list(self.text)
        for at in raised:
            characters[at] = SUPERSCRIPTS.get(characters[at], characters[at])
        return "".join(characters)

    def raised(self, row: Row) -> Iterator[int]:
        """The offsets of the row's superscripts other than letters."""
        if self.source is Source.OCR:
            return  # OCR's boxes say nothing of the size of a single character.
        bottoms = self.edges[4 * row.start + 3 : 4 * row.end : 4]
        if bottoms.count(bottoms[0]) == len(bottoms):
            return
        tops = self.edges[4 * row.start + 1 : 4 * row.end : 4]
        for cell in row.cells:
            indexes = range(cell.start - row.start, cell.end - row.start)
            # A mark that is a cell by itself has only its row to be measured against.
            alone = len(indexes) <= 3 and cell.frame.height < 0.8 * row.size
            height, base = max(
                (bottoms[index] - tops[index], bottoms[index])
                for index in (range(len(tops)) if alone else indexes)
            )
            for index in indexes:
                if bottoms[index] < base - 0.2 * height:
                    character = self.text[row.start + index]
                    small = bottoms[index] - tops[index] < 0.85 * height
                    if small and (character.isdigit() or character in "(),*"):
                        yield row.start + index

    def _blanked(self, text: str, start: int, unwanted: re.Pattern[bytes]) -> str:
        characters = None
        for match in unwanted.finditer(self.marks, start, start + len(text)):
            characters = characters or list(text)
            at = match.start()
            if not characters[at - start].isspace():
                covered = self.marks[at] == HIDDEN_MARKS[Hidden.COVERED]
                characters[at - start] = COVER if covered else JOINT
        return "".join(characters) if characters else text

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

    def struck(self, span: Span) -> bool:
        """Whether a line is drawn through any of `span`."""
        return self.marks.find(STRUCK_MARK, span.start, span.end) >= 0

    def is_line_number(self, offset: int) -> bool:
        return self.marks[offset] == LINE_NUMBER_MARK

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
