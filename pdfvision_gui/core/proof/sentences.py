"""The whole sentence around a span, across columns and page turns."""

from __future__ import annotations

import re
from itertools import pairwise

from pdfvision_gui.core.text.flow import RowBlock, blocks_of, page_turns, resumptions
from pdfvision_gui.core.text.layer import Row, Span, TextLayer

_FARTHEST = 1_500
_STOP = re.compile(r"[.!?][\"'”’)\]]*\d{0,2}\s+(?![a-z\s])|[。！？]")
_ABBREVIATION = re.compile(
    r"(?:\b[A-Za-z]|\b(?:Inc|Corp|Co|Ltd|Nos?|Mrs?|Ms|Dr|St|vs|al|Fig|Sec|Art|Rs|Mio|Mrd|Nr|ca|"
    r"Jan|Feb|Aug|Sept?|Oct|Nov|Dec|approx|bzw))\Z"
)


def sentence_around(layer: TextLayer, span: Span) -> list[Span]:
    """One span, or more where the sentence goes on in another column or below a figure."""
    blocks = blocks_of(layer.text, layer.rows)
    first, last = (_block_span(layer, offset) for offset in (span.start, span.end - 1))
    start = _start(layer, Span(first.start, span.start))
    spans = [Span(start, _end(layer, Span(span.end - 1, last.end)))]
    for leaving, entering in _links(blocks):
        if spans[-1].end == leaving.end:
            spans.append(Span(entering.start, _end(layer, entering)))
        elif spans[0].start == entering.start:
            spans.insert(0, Span(_start(layer, leaving), leaving.end))
    return spans


def across_turn(layer: TextLayer, following: TextLayer) -> tuple[Span, Span] | None:
    """The two parts of a sentence that a page turn breaks, if one does."""
    for end, start in page_turns(layer, following):
        leaving, entering = _block_span(layer, end.end - 1), _block_span(following, start.start)
        broken_off = re.search(r"[a-z]{2}.*[\w,-]$", layer.shown(layer.row_at(end.end - 1)))
        if broken_off and following.text[entering.start].islower():
            return (
                Span(_start(layer, leaving), leaving.end),
                Span(entering.start, _end(following, entering)),
            )
    return None


def rows_of(layer: TextLayer, span: Span) -> list[Row]:
    return [row for row, _ in layer.by_row(span)]


def _links(blocks: list[RowBlock]) -> list[tuple[Span, Span]]:
    direct = [
        (block.span, after.span)
        for block, after in pairwise(blocks)
        if block.breaks_off and after.resumes(block)
    ]
    return sorted([*direct, *resumptions(blocks)])


def _block_span(layer: TextLayer, offset: int) -> Span:
    block = layer.row_at(offset).block
    rows = [row for row in layer.rows if row.block == block]
    return Span(rows[0].start, rows[-1].end)


def _stops(layer: TextLayer, start: int, end: int) -> list[re.Match[str]]:
    return [
        stop
        for stop in _STOP.finditer(layer.text, start, end)
        if not _ABBREVIATION.search(layer.text, max(stop.start() - 7, 0), stop.start())
    ]


def _start(layer: TextLayer, before: Span) -> int:
    start = max(before.start, before.end - _FARTHEST)
    stops = _stops(layer, start, before.end)
    return stops[-1].end() if stops else start


def _end(layer: TextLayer, after: Span) -> int:
    end = min(after.end, after.start + _FARTHEST)
    stops = _stops(layer, after.start, end)
    return stops[0].start() + 1 if stops else end
