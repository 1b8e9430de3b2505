"""Orders of reading that one string cannot hold beside its own."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pdfvision_gui.core.flow import blocks_of, resumptions
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text import HIDDEN_MARKS, Cell, Hidden, Row, Span

_LETTER = re.compile(r"[^\W\d_]")
_UNSEEN = re.compile(b"[%c%c]+" % (HIDDEN_MARKS[Hidden.INVISIBLE], HIDDEN_MARKS[Hidden.TINY]))
_WIDEST_LEADING = 1.3


def find_detours(text: str, rows: Sequence[Row], marks: bytes) -> Iterator[tuple[Span, ...]]:
    for _, same_way in groupby(rows, key=lambda row: row.angle):
        yield from _down_cells(text, list(same_way))
    yield from resumptions(blocks_of(text, rows))
    yield from _past_hidden(text, marks)


def _past_hidden(text: str, marks: bytes) -> Iterator[tuple[Span, ...]]:
    """Not past covered text: a reader takes a black bar for words that were left out."""
    edges = [0, *(edge for match in _UNSEEN.finditer(marks) for edge in match.span()), len(text)]
    visible = [Span(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)]
    visible = [span for span in visible if text[span.start : span.end].strip()]
    if len(visible) > 1:
        yield tuple(visible)


def _phrases(text: str, row: Row) -> list[Cell]:
    """A row's cells, with those together that only a stretched space holds apart."""
    phrases = list(row.cells[:1])
    for cell in row.cells[1:]:
        last = phrases[-1]
        close = -cell.frame.x_overlap(last.frame) < 1.3 * row.size
        if close and text[cell.start].islower() and _LETTER.search(text, last.start, last.end):
            phrases[-1] = Cell(last.start, cell.end, Box.around([last.frame, cell.frame]))
        else:
            phrases.append(cell)
    return phrases


def _down_cells(text: str, rows: list[Row]) -> Iterator[tuple[Span, ...]]:
    """Words that wrap inside a table cell, a stacked header, or a label beside other text."""
    beside = {cell: cells for row in rows for cells in [_phrases(text, row)] for cell in cells}
    cells = sorted(
        (
            cell
            for cell in beside
            if _LETTER.search(text, cell.start, cell.end)
            or re.fullmatch(r"(19|20)\d\d", text[cell.start : cell.end])
        ),
        key=lambda cell: cell.frame.top,
    )
    tops = [cell.frame.top for cell in cells]
    below: dict[Cell, Cell] = {}
    for cell in cells:
        box = cell.frame
        first = bisect_right(tops, box.top + 0.6 * box.height)
        last = bisect_right(tops, box.bottom + _WIDEST_LEADING * box.height)
        under = [other for other in cells[first:last] if other.frame.x_overlap(box) > 0]
        if under and _LETTER.search(text, cell.start, cell.end):
            nearest = [o for o in under if o.frame.top < under[0].frame.top + 0.5 * box.height]
            wrapped = min(nearest, key=lambda other: other.start)
            # A line that runs on under other cells too, as under a clause's number, is not its own.
            if wrapped.start == cell.end + 1 or not any(
                other.frame.x_overlap(wrapped.frame) > 0.5 * box.height
                for other in beside[cell]
                if other is not cell
            ):
                below[cell] = wrapped
    followed: set[Cell] = set()
    for cell in cells:
        chain = [cell]
        while chain[-1] in below and chain[-1] not in followed:
            followed.add(chain[-1])
            chain.append(below[chain[-1]])
        if any(b.start != a.end + 1 for a, b in pairwise(chain)):
            yield _joined(chain)


def _joined(chain: list[Cell]) -> tuple[Span, ...]:
    spans = [Span(chain[0].start, chain[0].end)]
    for cell in chain[1:]:
        if cell.start == spans[-1].end + 1:
            spans[-1] = Span(spans[-1].start, cell.end)
        else:
            spans.append(Span(cell.start, cell.end))
    return tuple(spans)
