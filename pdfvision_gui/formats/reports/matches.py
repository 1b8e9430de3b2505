"""A hit as reports write it."""

from collections.abc import Iterable, Sequence

from pdfvision_gui.core.geometry import Box, BoxJson
from pdfvision_gui.core.search.figure_detail import FigureDetail
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.quote_detail import QuoteDetail
from pdfvision_gui.formats.reports.model import (
    FigureReport,
    MatchReport,
    PageBoxes,
    QuoteReport,
    WordChange,
)


def match_report(hit: Hit) -> MatchReport:
    """A match of the compact report."""
    rest = hit.continues
    return MatchReport(
        page=hit.page,
        query_index=hit.query_index,
        source=hit.source,
        text=hit.text,
        context=hit.context,
        bbox=hit.bbox.to_json(),
        region=hit.region.to_json(),
        boxes=_boxes(hit.boxes) if len(hit.boxes) > 1 else None,
        continues=PageBoxes(rest.page, _boxes(rest.boxes)) if rest else None,
        page_label=hit.page_label or None,
        attachment=hit.attachment,
        confidence=hit.confidence,
        score=hit.score,
        hidden=hit.hidden,
        struck=hit.struck,
        figure=_figure(hit.figure) if hit.figure else None,
        quote=_quote(hit.quote) if hit.quote else None,
    )


def page_match_report(hit: Hit, query_texts: Sequence[str]) -> MatchReport:
    """A match in a page of the full report."""
    match = match_report(hit)
    match.query, match.boxes, match.region = query_texts[hit.query_index], _boxes(hit.boxes), None
    if len(query_texts) == 1:
        match.query_index = None
    return match


def _boxes(boxes: Iterable[Box]) -> list[BoxJson]:
    return [box.to_json() for box in boxes]


def _figure(figure: FigureDetail) -> FigureReport:
    return FigureReport(
        value=int(figure.value) if figure.value == int(figure.value) else float(figure.value),
        relation=figure.relation,
        sign_differs=figure.sign_differs,
        scale=figure.scale,
        row_label=figure.row_label,
        column_header=figure.column_header,
        period=figure.period,
        explanation=figure.describe(),
    )


def _quote(quote: QuoteDetail) -> QuoteReport:
    diff = [WordChange(change.cited, change.found) for change in quote.diff]
    return QuoteReport(quote.score, quote.exact, quote.material, diff)
