"""Cut a memo into paragraphs, tables and stretches of text, for a template to set."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise, product
from typing import NamedTuple

from pdfvision_gui.core.claims.memo import CellPlace, MarkKind, Memo, MemoBlock
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.pack.manifest import PackedClaim

Placed = tuple[Span, PackedClaim]


class Stretch(NamedTuple):
    """Text of one style, within one claim or none."""

    text: str
    styles: frozenset[MarkKind]
    claim: PackedClaim | None
    """Of a figure inside a quotation, the figure."""
    ticks: list[PackedClaim]
    """The claims that end here."""


class SetBlock(NamedTuple):
    block: MemoBlock
    stretches: list[Stretch]


class SetTable(NamedTuple):
    rows: list[list[SetBlock | None]]
    """None for an empty cell."""


def placed_claims(memo: Memo, claims: Iterable[PackedClaim]) -> Iterator[Placed]:
    """Those that stand in this memo; a casebook may hold others."""
    for packed in claims:
        span, cited = packed.entry.claim.span, packed.entry.claim.cited
        if span and cited and memo.text[span.start : span.end] == cited:
            yield span, packed


def set_memo(memo: Memo, claims: Iterable[PackedClaim]) -> Iterator[SetBlock | SetTable]:
    within = _by_block(memo, placed_claims(memo, claims))
    blocks = (SetBlock(b, list(_stretches(memo, b.span, within[b]))) for b in memo.blocks)
    for table, group in groupby(blocks, lambda each: each.block.cell and each.block.cell.table):
        parts = list(group)
        yield from parts if table is None else [_table(parts)]


def _by_block(memo: Memo, placed: Iterable[Placed]) -> dict[MemoBlock, list[Placed]]:
    """Each claim's span is cut to the block in which it ends, where its tick goes."""
    within = defaultdict(list)
    starts = [block.span.start for block in memo.blocks]
    for span, packed in placed:
        if count := bisect_right(starts, span.end - 1):
            block = memo.blocks[count - 1]
            cut = Span(max(span.start, block.span.start), min(span.end, block.span.end))
            within[block].append((cut, packed))
    return within


def _stretches(memo: Memo, block: Span, placed: list[Placed]) -> Iterator[Stretch]:
    marks = memo.marks_in(block)
    spans = [block, *(span for span, _ in placed), *(mark.span for mark in marks)]
    edges = sorted({edge for span in spans for edge in span if edge <= block.end})
    for start, end in pairwise(edges):
        text = memo.text[start:end]
        over = [mark for mark in marks if mark.span.start <= start < mark.span.end]
        for mark in over:
            if mark.kind in (MarkKind.MARKUP, MarkKind.NOTE):
                text = mark.text if mark.span.start == start else ""
        around = [(span, packed) for span, packed in placed if span.start <= start < span.end]
        innermost = min(around, key=lambda each: each[0].end - each[0].start, default=None)
        ticks = [packed for span, packed in placed if span.end == end]
        if text or ticks:
            styles = frozenset(mark.kind for mark in over)
            yield Stretch(text, styles, innermost[1] if innermost else None, ticks)


def _table(blocks: Iterable[SetBlock]) -> SetTable:
    cells = {each.block.cell: each for each in blocks if each.block.cell}
    starts = {(place.row, place.column): each for place, each in cells.items()}
    covered = {slot for place in cells for slot in _slots(place)} - starts.keys()
    height, width = (max(axis) + 1 for axis in zip(*starts, *covered, strict=True))
    return SetTable(
        [
            [starts.get((row, column)) for column in range(width) if (row, column) not in covered]
            for row in range(height)
        ]
    )


def _slots(place: CellPlace) -> Iterable[tuple[int, int]]:
    rows = range(place.row, place.row + place.row_span)
    return product(rows, range(place.column, place.column + place.column_span))
