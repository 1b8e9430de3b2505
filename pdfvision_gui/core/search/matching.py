"""Turn what queries find into hits: the one place where spans become boxes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.errors import PageFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.limits import MATCHES_PER_PAGE
from pdfvision_gui.core.search.duplicates import without_duplicates
from pdfvision_gui.core.search.figure_detail import FigureDetail
from pdfvision_gui.core.search.hit import Continuation, Hit
from pdfvision_gui.core.search.query import AnyQuery, Found, PageQuery, Query
from pdfvision_gui.core.search.quote_detail import QuoteDetail
from pdfvision_gui.core.search.regions import region_around
from pdfvision_gui.core.text.context import context_of, matched_text
from pdfvision_gui.core.text.flow import page_turns
from pdfvision_gui.core.text.layer import STRUCK_MARK, Piece, Source, Span, TextLayer
from pdfvision_gui.core.text.page import Notice, Page
from pdfvision_gui.core.text.reading import Reading

_PAGE_TURN_REACH = 3_000
_CAPPED = Notice(
    "match_limit_reached",
    f"Only the first {MATCHES_PER_PAGE:,} matches of a query on this page are listed.",
    gap=True,
)


class _Match(NamedTuple):
    found: Found
    pieces: list[Piece]


def page_hits(
    page: Page, queries: Sequence[AnyQuery], following: Page | None = None
) -> tuple[list[Hit], list[Notice]]:
    """The hits that start on `page`, by query and then in reading order, and any warnings."""
    readings = [list(_readings(layer, following)) for layer in page.layers] if queries else []
    builder = _HitBuilder(page, following)
    hits: list[Hit] = []
    notices: list[Notice] = []
    for query_index, query in enumerate(queries):
        if isinstance(query, PageQuery):
            found = query.hits(page)
            hits += (replace(hit, query=query.text, query_index=query_index) for hit in found)
            continue
        try:
            matches = [
                (layer_index, match)
                for layer_index, ways in enumerate(readings)
                for match in _matches(query, ways)
            ]
        except PageFailed as error:
            notices.append(Notice.of(error))
            continue
        if len(matches) > MATCHES_PER_PAGE:
            notices.append(_CAPPED)
        built = [builder.hit(query, query_index, *match) for match in matches[:MATCHES_PER_PAGE]]
        hits += without_duplicates(built, page)
    return hits, list(dict.fromkeys(notices))


def _readings(layer: TextLayer, following: Page | None) -> Iterator[Reading]:
    yield Reading.of(layer)
    for detour in layer.detours:
        yield Reading([Piece(layer, span) for span in detour])
    if following and layer.source in (Source.NATIVE, Source.OCR):
        for after in filter(None, map(following.layer, (Source.NATIVE, Source.OCR))):
            for end, start in page_turns(layer, after):
                first = layer.row_at(max(end.end - _PAGE_TURN_REACH, end.start))
                last = after.row_at(min(start.start + _PAGE_TURN_REACH, start.end - 1))
                spans = Span(first.start, end.end), Span(start.start, last.end)
                yield Reading([Piece(layer, spans[0]), Piece(after, spans[1])])


def _matches(query: Query, readings: list[Reading]) -> list[_Match]:
    """Of matches that share characters: the best ranked, then the earliest and longest."""
    layer = readings[0].layer
    candidates = []
    for reading in readings:
        for found in query.find(reading):
            pieces = reading.locate(*_trimmed(reading.text, found))
            # What lies within one piece of a detour, the whole layer has found already.
            if pieces and pieces[0].layer is layer and (reading.whole or len(pieces) > 1):
                is_figure = isinstance(found.detail, FigureDetail)
                if not (is_figure and layer.is_line_number(pieces[0].span.start)):
                    candidates.append(_Match(found, pieces))
    candidates.sort(
        key=lambda m: (-m.found.rank, m.pieces[0].span.start, m.found.start - m.found.end)
    )
    taken = bytearray(len(layer.text))
    kept = []
    for match in candidates:
        spans = [span for owner, span in match.pieces if owner is layer]
        if not any(taken.find(1, *span) >= 0 for span in spans):
            kept.append(match)
            for start, end in spans:
                taken[start:end] = b"\1" * (end - start)
    return sorted(kept, key=lambda match: match.pieces[0].span.start)


def _trimmed(text: str, found: Found) -> Span:
    matched = text[found.start : found.end]
    start = found.end - len(matched.lstrip())
    return Span(start, start + len(matched.strip()))


class _HitBuilder:
    def __init__(self, page: Page, following: Page | None) -> None:
        self._page = page
        self._following = following
        self._regions: dict[tuple[int, ...], Box] = {}

    def hit(self, query: Query, query_index: int, layer_index: int, match: _Match) -> Hit:
        page, pieces, detail = self._page, match.pieces, match.found.detail
        text = matched_text(pieces, query.text)
        if isinstance(detail, QuoteDetail) and detail.in_sight:
            pieces = [part for piece in pieces for part in _live_parts(piece)] or pieces
            if not detail.redacted:
                text = matched_text(pieces, query.text)
        layer = page.layers[layer_index]
        spans = tuple(span for owner, span in pieces if owner is layer)
        beyond = [piece for piece in pieces if piece.layer is not layer]
        context, emphasis = context_of(pieces, text)
        confidences = [c for owner, span in pieces if (c := owner.confidence(span)) is not None]
        continues = None
        if beyond and self._following:
            continues = Continuation(self._following.number, _boxes(self._following, beyond))
        return Hit(
            page=page.number,
            query=query.text,
            query_index=query_index,
            source=layer.source,
            text=text,
            context=context,
            emphasis=emphasis,
            boxes=_boxes(page, [Piece(layer, span) for span in spans]),
            region=self._region(layer_index, spans),
            spans=spans,
            layer_index=layer_index,
            page_label=page.survey.label,
            continues=continues,
            hidden=next(filter(None, (owner.hidden(span) for owner, span in pieces)), None),
            struck=any(self._is_struck(piece) for piece in pieces),
            confidence=min(confidences, default=None),
            detail=detail,
        )

    def _is_struck(self, piece: Piece) -> bool:
        layer, span = piece
        if layer.struck(span):
            return True
        # OCR may read a word through the line that the page's own text knows of.
        native = self._page.layer(Source.NATIVE)
        if (
            not native
            or STRUCK_MARK not in native.marks
            or layer is not self._page.layer(Source.OCR)
        ):
            return False
        return any(native.struck(s) for box in layer.boxes(span) for s in native.spans_in(box))

    def _region(self, layer_index: int, spans: tuple[Span, ...]) -> Box:
        layer = self._page.layers[layer_index]
        rows = [row for span in spans for row, _ in layer.by_row(span)]
        key = layer_index, *(row.start for row in rows)
        if key not in self._regions:
            self._regions[key] = region_around(self._page, layer, rows)
        return self._regions[key]


def _live_parts(piece: Piece) -> Iterator[Piece]:
    """Without the hidden and struck words that a quote passes over."""
    layer, span = piece
    if not (layer.hidden(span) or layer.struck(span)):
        yield piece
        return
    for is_live, run in groupby(range(*span), lambda at: layer.marks[at] < STRUCK_MARK):
        offsets = list(run)
        part = Span(offsets[0], offsets[-1] + 1)
        if is_live and layer.stored(part).strip():
            yield Piece(layer, part)


def _boxes(page: Page, pieces: list[Piece]) -> tuple[Box, ...]:
    bounds = page.survey.geometry.bounds
    return tuple(box.clamped(bounds) for layer, span in pieces for box in layer.boxes(span))
