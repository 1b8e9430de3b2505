"""A page as lines of phrases and values: the raw material of its tables."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.amounts import Amount, Sign, find_amounts
from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.plain import PlainText
from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.core.text.layer import Cell, Row, Source, Span, TextLayer
from pdfvision_gui.core.text.scripts import is_right_to_left, is_unspaced

_LEADER = re.compile(r"(?: ?[.·…_\ufffd]){3,}|(?: ?\.){2}$")
_BESIDE_VALUES = re.compile(r"(?:[\W_]|\([a-z]\)|\b(?:(?:[Uu]p )?to|[a-z]|[ERP])\b)*")
_BLANK = re.compile(r"[$€£¥]? ?(?:[-–—―−*]+|(?i:n[/.]?[am]\.?|nil)) ?%? ?\$?")
_RANGE = re.compile(r"\d%?(?: ?[-–] ?| to )\D?\d")
_BRACKET = re.compile(r"\d+ ?[-–] ?\d+|\d+\+")
_DAY_AND_YEAR = re.compile(r"\d, (?:19|20)\d\d")
_FOOTNOTE = re.compile(r"\(\d\)")


class Phrase(NamedTuple):
    text: str
    box: Box
    start: int
    """Its offset in the plain text."""


class Value(NamedTuple):
    """An amount that has a cell to itself, or shares one only with other amounts."""

    amount: Amount
    box: Box


@dataclass(frozen=True, eq=False)
class Line:
    """Rows that stand level. Boxes are upright, and mirrored if the page reads right to left."""

    rows: tuple[Row, ...]
    box: Box
    phrases: tuple[Phrase, ...]
    values: tuple[Value, ...]
    blanks: tuple[Box, ...]
    """Dashes and the like, which stand in the place of a figure."""

    @classmethod
    def of(cls, parts: Sequence[Line]) -> Line:
        if len(parts) == 1:
            return parts[0]
        parts = sorted(parts, key=lambda part: part.box.left)
        return cls(
            tuple(row for part in parts for row in part.rows),
            Box.around(part.box for part in parts),
            tuple(phrase for part in parts for phrase in part.phrases),
            tuple(value for part in parts for value in part.values),
            tuple(blank for part in parts for blank in part.blanks),
        )

    @property
    def is_data(self) -> bool:
        """False also for a row of years or of column numbers, whose cells are phrases."""
        return bool(self.values or self.blanks)

    @property
    def size(self) -> float:
        return self.rows[0].size

    @property
    def text(self) -> str:
        return joined([phrase.text for phrase in self.phrases])

    def gap_to(self, other: Line) -> float:
        """The blank height between the two, in ems."""
        return -self.box.y_overlap(other.box) / max(self.size, other.size)


def joined(texts: Sequence[str]) -> str:
    """Lines of a label as one."""
    whole = ""
    for text in filter(None, texts):
        tight = not whole or (is_unspaced(whole[-1]) and is_unspaced(text[0]))
        whole += text if tight or re.search(r"\w[-–/]$", whole) else f" {text}"
    return whole


class Sheet:
    """Everything is worked out when first asked for."""

    def __init__(self, layer: TextLayer) -> None:
        self.layer = layer
        self.plain = PlainText.of(layer)
        self._lines: dict[int, Line] = {}

    @cached_property
    def style(self) -> Style:
        return Style.of(self.plain.text)

    @cached_property
    def amounts(self) -> list[Amount]:
        return find_amounts(self.plain.text, self.style)

    def span(self, amount: Amount) -> Span:
        return self.plain.original(amount.start, amount.end)

    def line(self, index: int) -> Line:
        """The row of the layer with this index."""
        if index not in self._lines:
            self._lines[index] = self._read(index)
        return self._lines[index]

    def lines_across(self, angle: float, extent: Box) -> list[Line]:
        """From top to bottom, all lines that reach into the width of `extent`."""
        found = [
            line
            for index, row in enumerate(self.layer.rows)
            if row.angle == angle and self._facing(row.frame).x_overlap(extent) > 0
            if (line := self.line(index)).phrases or line.is_data
        ]
        levels: list[list[Line]] = []
        for line in sorted(found, key=lambda line: line.box.centre[1]):
            if levels and all(_side_by_side(line.box, other.box) for other in levels[-1]):
                levels[-1].append(line)
            else:
                levels.append([line])
        return [Line.of(level) for level in levels]

    def words(self, phrase: Phrase) -> list[Phrase]:
        return [
            self._phrase(phrase.start + word.start(), phrase.start + word.end())
            for word in re.finditer(r"\S+", phrase.text)
        ]

    @cached_property
    def _mirrored(self) -> bool:
        return is_right_to_left(self.layer.text)

    def _facing(self, box: Box) -> Box:
        return Box(-box.right, box.top, -box.left, box.bottom) if self._mirrored else box

    def _phrase(self, start: int, end: int) -> Phrase:
        box = self._facing(self.layer.frame(self.plain.original(start, end)))
        return Phrase(self.plain.text[start:end], box, start)

    def _own_cells(self, row: Row) -> Sequence[Cell]:
        """Without the small number of a chart's axis that happens to stand level with the row."""
        *own, last = row.cells
        if not own or self.layer.source is Source.OCR or not self.layer.text[last.start].isdigit():
            return row.cells
        small = last.frame.height < 0.75 * min(cell.frame.height for cell in own)
        return own if small and self.layer.text[own[-1].start].isalpha() else row.cells

    def _pieces(self, cells: Sequence[Cell]) -> Iterator[tuple[int, int]]:
        """The cells in the plain text, cut at dot leaders."""
        text = self.plain.text
        for cell in cells:
            start, end = self.plain.offset(cell.start), self.plain.offset(cell.end)
            leaders = [edge for dots in _LEADER.finditer(text, start, end) for edge in dots.span()]
            edges = [start, *leaders, end]
            for left, right in zip(edges[::2], edges[1::2], strict=True):
                if piece := text[left:right].strip():
                    left = text.index(piece, left)
                    yield left, left + len(piece)

    def _ends_paragraph(self, index: int) -> bool:
        """The last line of a sentence may hold nothing but "21 percent."."""
        row, above = self.layer.rows[index], self.layer.rows[index - 1]
        flush = abs(row.frame.left - above.cells[-1].frame.left) < 2 * row.size
        goes_on = (flush and row.block == above.block) or self.layer.text[row.end - 1] in ".;,"
        follows = index > 0 and len(row.cells) == 1 and goes_on
        return follows and is_prose(self.layer.shown(above.cells[-1]))

    def _read(self, index: int) -> Line:
        row = self.layer.rows[index]
        in_sentence = self._ends_paragraph(index)
        phrases: list[Phrase] = []
        cells: list[tuple[Phrase, list[Amount]]] = []
        blanks: list[Box] = []
        own = self._own_cells(row)
        for start, end in self._pieces(own):
            piece = self._phrase(start, end)
            if not in_sentence and (amounts := self._only_amounts(start, end)):
                cells.append((piece, amounts))
            elif _BLANK.fullmatch(piece.text):
                blanks += [piece.box] * bool(phrases or cells)
            elif re.search(r"[\w%]", piece.text) and not self._is_sign_of_amount(start, end):
                phrases += [piece] * (not self.layer.hidden(self.plain.original(start, end)))
        if not blanks and _is_heading(cells, phrases):
            phrases += (piece for piece, _ in cells)
            cells = []
        elif cells and _is_label(*cells[0], phrases, others=len(cells) - 1 + len(blanks)):
            phrases.append(cells.pop(0)[0])
        values = tuple(
            Value(amount, piece.box if _RANGE.search(piece.text) else self._box(row, amount))
            for piece, amounts in cells
            for amount in amounts
        )
        in_order = tuple(sorted(phrases, key=lambda phrase: phrase.box.left))
        box = self._facing(Box.around(cell.frame for cell in own))
        return Line((row,), box, in_order, values, tuple(blanks))

    def _box(self, row: Row, amount: Amount) -> Box:
        return self._phrase(amount.start, min(amount.end, self.plain.offset(row.end))).box

    def _overlapping(self, start: int, end: int) -> list[Amount]:
        first = bisect_left(self.amounts, start + 1, key=lambda amount: amount.end)
        last = bisect_left(self.amounts, end, key=lambda amount: amount.start)
        return self.amounts[first:last]

    def _is_sign_of_amount(self, start: int, end: int) -> bool:
        return any(a.start <= start and end <= a.end for a in self._overlapping(start, end))

    def _only_amounts(self, start: int, end: int) -> list[Amount]:
        """The amounts of a cell that holds nothing else."""
        text = self.plain.text
        amounts = [
            amount
            for amount in self._overlapping(start, end)
            if re.search(r"\d", text[max(start, amount.start) : min(end, amount.end)])
        ]
        edges = [start, *(edge for amount in amounts for edge in (amount.start, amount.end)), end]
        rest = " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        if not _BESIDE_VALUES.fullmatch(rest) or _DAY_AND_YEAR.search(text, start, end):
            return []
        return amounts[:1] + [
            a for a in amounts[1:] if not _FOOTNOTE.fullmatch(text, a.start, a.end)
        ]


def _side_by_side(one: Box, other: Box) -> bool:
    return one.y_overlap(other) > 0.6 * min(one.height, other.height) and one.x_overlap(other) <= 0


def _is_like_year(amount: Amount) -> bool:
    """A header's year may have the column's unit beside it."""
    return bool(re.fullmatch(r"(?:19|20)\d\d", amount.digits))


def _is_heading(cells: list[tuple[Phrase, list[Amount]]], phrases: list[Phrase]) -> bool:
    """A header may hold years, brackets of age, footnote marks, column numbers or rates."""
    amounts = [amount for _, in_cell in cells for amount in in_cell]
    others = [amount for amount in amounts if not _is_like_year(amount)]
    if not others or (len(others) == 1 < len(amounts) and _is_unit(cells[0][0], phrases)):
        return True
    if len(cells) > 1 and all(_BRACKET.fullmatch(piece.text) for piece, _ in cells):
        rising = all(a.numeral.value < b.numeral.value for a, b in pairwise(amounts))
        return rising or len(phrases) > len(cells)
    words_follow = any(phrase.start > others[0].start for phrase in phrases)
    if words_follow and all(a.sign is Sign.BRACKETS and len(a.digits) == 1 for a in others):
        return len(phrases) > 2
    if phrases and is_unit_line(phrases[0].text) and all(a.unit.measure for a in others):
        return True
    numbers = [amount.digits for amount in amounts]
    counting = sum(b.isdigit() and a == str(int(b) - 1) for a, b in pairwise(numbers))
    return numbers[0] == "1" and counting >= max(3, len(numbers) / 3)


def _is_unit(first: Phrase, phrases: list[Phrase]) -> bool:
    """A row that opens with "€ 1,000" instead of a label."""
    return not phrases and is_unit_line(first.text)


def _is_label(first: Phrase, amounts: list[Amount], phrases: list[Phrase], others: int) -> bool:
    """A year that starts a row names it; a number before words is the mark of a list item."""
    if phrases and phrases[0].start < first.start:
        return False
    return bool(phrases and not others) or (
        (bool(phrases) and phrases[0].start < first.start + 8) or all(map(_is_like_year, amounts))
    )
