"""Orders of reading that one string cannot hold beside its own."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.flow import blocks_of, resumptions
from pdfvision_gui.core.text.layer import (
    HIDDEN_MARKS,
    LINE_NUMBER_MARK,
    STRUCK_MARK,
    Cell,
    Hidden,
    Row,
    Span,
)

_LETTER = re.compile(r"[^\W\d_]")
_PASSED_OVER = re.compile(
    b"[%c%c%c]+" % (HIDDEN_MARKS[Hidden.INVISIBLE], HIDDEN_MARKS[Hidden.TINY], STRUCK_MARK)
)
_MARK = re.compile(
    r"[\d\[(*†‡](?:(?<=[^\W\d]{3}.)|(?<=[^\W\d][.,;:)”’].))[\d\[\]()*†‡,–]*(?<!,)(?=[.,;:]?\s)"
)
_SINGLE_CHARACTERS = re.compile(r"[ \t](?<=(?<!\S)\w.)\S(?:[ \t]\S){2,}(?!\S)")
"""Four or more, matched from the gap after the first, which is quicker to find."""
_WIDEST_LEADING = 1.3
_WIDEST_COMB_BOX = 2.8
"""In line heights."""


def find_detours(
    text: str, rows: Sequence[Row], edges: Sequence[float], marks: bytes
) -> Iterator[tuple[Span, ...]]:
    rows = [row for row in rows if marks[row.start] != LINE_NUMBER_MARK]
    for _, same_way in groupby(rows, key=lambda row: row.angle):
        yield from _down_cells(text, list(same_way))
    yield from resumptions(blocks_of(text, rows))
    # Not past covered text: a reader takes a black bar for words that were left out.
    yield from _past(text, (match.span() for match in _PASSED_OVER.finditer(marks)))
    yield from _past(text, _footnote_marks(text, edges))
    yield from _past(text, _comb_gaps(text, edges))


def _past(text: str, skipped: Iterable[tuple[int, int]]) -> Iterator[tuple[Span, ...]]:
    ends = [0, *(end for span in skipped for end in span), len(text)]
    kept = [Span(*pair) for pair in zip(ends[::2], ends[1::2], strict=True)]
    kept = [span for span in kept if text[span.start : span.end].strip()]
    if len(kept) > 1:
        yield tuple(kept)


def _footnote_marks(text: str, edges: Sequence[float]) -> Iterator[tuple[int, int]]:
    """Small raised numbers and signs after a word. After a figure or a unit they are powers."""
    for match in _MARK.finditer(text):
        at = 4 * match.start()
        _, top, _, bottom, _, mark_top, _, mark_bottom = edges[at - 4 : at + 4]
        height = bottom - top
        if mark_bottom < bottom - 0.2 * height and mark_bottom - mark_top < 0.9 * height:
            yield match.span()


def _comb_gaps(text: str, edges: Sequence[float]) -> Iterator[tuple[int, int]]:
    """The gaps in a number or a name that a flattened form has set one character to a box."""
    for match in _SINGLE_CHARACTERS.finditer(text):
        places = range(match.start() - 1, match.end(), 2)
        centres = [(edges[4 * at] + edges[4 * at + 2]) / 2 for at in places]
        steps = [right - left for left, right in pairwise(centres)]
        pitch = median_low(steps)
        height = edges[4 * places[0] + 3] - edges[4 * places[0] + 1]
        # The boxes of a date or an account number come in groups, and may stand beside a label.
        even = sum(abs(step - pitch) < 0.25 * pitch for step in steps)
        if 0 < pitch < _WIDEST_COMB_BOX * height and even >= max(3, 0.6 * len(steps)):
            gaps = zip(places[:-1], steps, strict=True)
            yield from ((at + 1, at + 2) for at, step in gaps if step < 2.2 * pitch)


def _phrases(text: str, row: Row, starts: Counter[int]) -> list[Cell]:
    """A row's cells, with those together that only a stretched space holds apart."""
    phrases = list(row.cells[:1])
    for cell in row.cells[1:]:
        last = phrases[-1]
        in_column = starts[round(4 * cell.frame.left)] > 2
        close = not in_column and -cell.frame.x_overlap(last.frame) < 1.3 * row.size
        if close and text[cell.start].islower() and _LETTER.search(text, last.start, last.end):
            phrases[-1] = Cell(last.start, cell.end, Box.around([last.frame, cell.frame]))
        else:
            phrases.append(cell)
    return phrases


def _down_cells(text: str, rows: list[Row]) -> Iterator[tuple[Span, ...]]:
    """Words that wrap inside a table cell, a stacked header, or a label beside other text."""
    starts = Counter(round(4 * cell.frame.left) for row in rows for cell in row.cells)
    beside = {
        cell: cells for row in rows for cells in [_phrases(text, row, starts)] for cell in cells
    }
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
