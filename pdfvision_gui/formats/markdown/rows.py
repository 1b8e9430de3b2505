"""A page's rows as text, with what was typed into its fields standing where it is seen."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import SOFT_HYPHEN, Piece, Row, Span, TextLayer
from pdfvision_gui.core.text.scripts import is_right_to_left
from pdfvision_gui.formats.markdown.line import SPACE, MarkdownRun, spelled, text_of

# A font may leave the dots unnamed.
_LEADER = re.compile(r"(?: ?[.·…]){5,} ?| ?\ufffd{8,}$")
_NARROWEST_GUTTER_EMS = 1.3
_LONGEST_NUMBERING = 16


class MarkdownText(NamedTuple):
    """Some text, and its box in the upright frame."""

    stretches: list[MarkdownRun]
    frame: Box

    @classmethod
    def of(cls, layer: TextLayer, span: Span) -> MarkdownText:
        return cls(list(spelled(Piece(layer, span))), layer.frame(span))

    @property
    def text(self) -> str:
        return text_of(self.stretches)

    def then(self, other: MarkdownText, between: Sequence[MarkdownRun] = (SPACE,)) -> MarkdownText:
        stretches = [*self.stretches, *between, *other.stretches]
        return MarkdownText(stretches, Box.around([self.frame, other.frame]))


@dataclass(slots=True, eq=False)
class PrintedRow:
    """The parts of a row, in reading order."""

    parts: list[MarkdownText]
    row: Row
    block: tuple[int, int]
    """Equal for rows that follow each other closely."""
    breaks_word: bool
    """It ends in a soft hyphen."""
    is_filled_in: bool = False
    """It holds a field's value, which must not seem to answer the line above or below."""

    @property
    def whole(self) -> MarkdownText:
        whole, *others = self.parts
        for part in others:
            whole = whole.then(part)
        return whole

    @property
    def has_columns(self) -> bool:
        """It has a wide gap, as a running header has; one after "Item 6." does not count."""
        first = self.parts[0].text
        is_numbered = len(first) < _LONGEST_NUMBERING and first.rstrip(".:)")[-1:].isdigit()
        return any(
            left.frame.x_overlap(right.frame) < -_NARROWEST_GUTTER_EMS * self.row.size
            for left, right in pairwise(self.parts[1:] if is_numbered else self.parts)
        )


def printed_rows(layer: TextLayer, index: int = 0) -> list[PrintedRow]:
    """`index` tells the blocks of this layer from those of others."""
    return [
        PrintedRow(parts, row, (index, row.block), layer.text[row.end - 1] == SOFT_HYPHEN)
        for row in layer.rows
        if (parts := [p for cell in row.cells for p in parts_of(layer, Span(cell.start, cell.end))])
    ]


def parts_of(layer: TextLayer, span: Span) -> Iterator[MarkdownText]:
    """The text of a span within one row, without its dot leaders."""
    cuts = (edge for leader in _LEADER.finditer(layer.text, *span) for edge in leader.span())
    edges = [span.start, *cuts, span.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if start < end and (part := MarkdownText.of(layer, Span(start, end))).text.strip():
            yield part


def set_in(rows: list[PrintedRow], overlay: list[PrintedRow]) -> None:
    """One line joins the row that it is level with. More follow the last row above them."""
    frame, angle = overlay[0].row.frame, overlay[0].row.angle
    same_way = [each for each in rows if each.row.angle == angle]
    level = [each for each in same_way if each.row.frame.y_overlap(frame) > 0.4 * frame.height]
    if level and len(overlay) == 1:
        host = max(level, key=lambda each: each.row.frame.x_overlap(frame))
        backward = is_right_to_left(host.whole.text)
        host.is_filled_in = True
        host.parts += overlay[0].parts
        host.parts.sort(key=lambda part: part.frame.left, reverse=backward)
        return
    above = [each for each in same_way if each.row.frame.top < frame.centre[1]]
    at = rows.index(max(above, key=lambda each: each.row.frame.top)) + 1 if above else 0
    rows[at:at] = overlay
