"""What a hit is worth as evidence."""

from __future__ import annotations

from collections.abc import Iterable

from pdfvision_gui.core.figures.detail import FigureDetail
from pdfvision_gui.core.query import Hit
from pdfvision_gui.core.quotes.detail import QuoteDetail


def is_match(hit: Hit) -> bool:
    """It has the quote word for word, or the figure's value with nothing to contradict it."""
    detail = hit.detail
    if isinstance(detail, FigureDetail):
        return not detail.contradicts
    return isinstance(detail, QuoteDetail) and detail.exact


def is_anchored(hit: Hit) -> bool:
    """It answers to the quote from the first word to the last."""
    return isinstance(hit.detail, QuoteDetail) and hit.detail.anchored


def closeness(hit: Hit) -> tuple[float, ...]:
    detail = hit.detail
    assert isinstance(detail, FigureDetail | QuoteDetail)
    return detail.closeness


def best_first(hits: Iterable[Hit]) -> list[Hit]:
    """Of hits that cover the same words, only the best stays."""
    kept: list[Hit] = []
    on_page: dict[int, list[Hit]] = {}
    for hit in sorted(hits, key=lambda hit: (closeness(hit), not hit.hidden), reverse=True):
        if not any(_overlap(hit, other) for other in on_page.setdefault(hit.page, [])):
            kept.append(hit)
            on_page[hit.page].append(hit)
    return kept


def _overlap(hit: Hit, other: Hit) -> bool:
    return hit.layer_index == other.layer_index and any(
        a.start < b.end and b.start < a.end for a in hit.spans for b in other.spans
    )
