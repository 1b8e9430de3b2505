"""What a hit is worth as evidence."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.quote_detail import QuoteDetail

if TYPE_CHECKING:
    from pdfvision_gui.core.search.figure_detail import FigureDetail


def is_match(hit: Hit) -> bool:
    """It has the quote word for word, or the figure's value with nothing to contradict it."""
    detail = _detail(hit)
    return detail.exact if isinstance(detail, QuoteDetail) else not detail.contradicts


def is_anchored(hit: Hit) -> bool:
    """It answers to the quote from the first word to the last."""
    return isinstance(hit.detail, QuoteDetail) and hit.detail.anchored


def closeness(hit: Hit) -> tuple[float, ...]:
    return _detail(hit).closeness


def _detail(hit: Hit) -> FigureDetail | QuoteDetail:
    # Named only for the type checker: quotes alone should not wait for the table reader to load.
    return cast("FigureDetail | QuoteDetail", hit.detail)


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
