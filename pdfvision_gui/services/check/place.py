"""The pages and the region that a claim cites."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.quotes.material import matter
from pdfvision_gui.core.quotes.tokens import tokenize
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.quote_detail import QuoteDetail, Segment
from pdfvision_gui.core.text.folding import fold
from pdfvision_gui.core.text.layer import Hidden, Span, TextLayer
from pdfvision_gui.core.text.page import Page

# Other tools estimate where letters stand. In line heights, and as a share of the region's length:
_DRIFT, _DRIFT_SHARE = 1.0, 0.1
_SAG = 0.15
_SCORE_OF_A_JUMBLE = 0.7
_LEAST_INSIDE = 0.8
_AMOUNT = re.compile(r"[-−–(]*[$€£¥]?\(?\.?\d(?:[\d.,]*\d)?%?\)?")


class CitedPlace(NamedTuple):
    pages: tuple[int, ...]
    """None of them means anywhere."""
    region: Box | None = None
    page: Page | None = None
    """The one that has `region`."""

    def holds(self, hit: Hit) -> bool:
        if not self.pages:
            return True
        rest = hit.continues
        if not (self.region and self.page):
            return hit.page in self.pages or bool(rest and rest.page in self.pages)
        if hit.page == self.page.number:
            return _is_inside(hit.boxes, self.region)
        return bool(rest and rest.page == self.page.number and _is_inside(rest.boxes, self.region))

    def text(self) -> str | None:
        return self.page.text_in(self.region) if self.page and self.region else None

    def hidden_text(self) -> Hidden | None:
        """Why some of the region's text cannot be seen, if so."""
        reasons = (layer.hidden(span) for _, layer, spans in self._contents() for span in spans)
        return next(filter(None, reasons), None)

    def as_hit(self, quote: str) -> Hit | None:
        """The region's text, if `quote` is just that: a box may cut across the reading order."""
        text = " ".join((self.text() or "").split())
        contents = self._contents()
        if not (text and self.page and self.region) or _squeezed(text) != _squeezed(quote):
            return None
        if any(_cuts_amount(layer, span) for _, layer, spans in contents for span in spans):
            return None
        # What stands on one line is in reading order, and has had the stricter test.
        if sum(len(spans) for *_, spans in contents) == 1 and any(map(str.isalnum, text)):
            return None
        return self._whole(text, QuoteDetail((Segment(quote, text),), 1))

    def as_near_hit(self, quote: str) -> Hit | None:
        """The region's text, if it has every word of `quote`, in whatever order."""
        text = " ".join((self.text() or "").split())
        if not text or Counter(_squeezed(quote)) - Counter(_squeezed(text)):
            return None
        weight = matter(tokenize(quote), tokenize(text), None, None, Style())
        change = Segment(" ".join(quote.split()), text, True, weight)
        return self._whole(text, QuoteDetail((change,), _SCORE_OF_A_JUMBLE, anchored=False))

    def _whole(self, text: str, detail: QuoteDetail) -> Hit:
        assert self.page
        assert self.region
        index, layer, spans = self._contents()[0]
        return Hit(
            page=self.page.number,
            query_index=0,
            source=layer.source,
            text=text,
            context=text,
            emphasis=Span(0, len(text)),
            boxes=tuple(box for span in spans for box in layer.boxes(span)),
            region=self.region.clamped(self.page.survey.geometry.bounds),
            spans=tuple(spans),
            layer_index=index,
            page_label=self.page.survey.label,
            detail=detail,
        )

    def _contents(self) -> list[tuple[int, TextLayer, list[Span]]]:
        if not (self.page and self.region):
            return []
        return [
            (index, layer, spans)
            for index, layer in enumerate(self.page.layers)
            if layer.drawn and (spans := layer.spans_in(self.region))
        ]


def _is_inside(boxes: tuple[Box, ...], region: Box) -> bool:
    """Each line must run through the region, not beside it, but may stick out a little."""
    return any(_share_inside(boxes, region, turn) >= _LEAST_INSIDE for turn in _turns(boxes))


def _turns(boxes: tuple[Box, ...]) -> tuple[int, ...]:
    """The ways in which these lines may run. The box of one or two letters does not tell."""
    box = max(boxes, key=lambda box: box.area)
    return (0,) if box.width > 2 * box.height else (90,) if box.height > 3 * box.width else (0, 90)


def _share_inside(boxes: tuple[Box, ...], region: Box, turn: int) -> float:
    region = region.turned(turn)
    lines = [box.turned(turn) for box in boxes]
    inside = 0.0
    for line in lines:
        sag, drift = _SAG * line.height, _DRIFT * line.height + _DRIFT_SHARE * line.width
        level = region.top - sag <= line.centre[1] <= region.bottom + sag
        if level and line.x_overlap(region) > -2 * sag:
            inside += line.x_overlap(region.padded(drift))
    length = sum(line.width for line in lines)
    return inside / length if length else float(region.contains(*lines[0].centre))


def _squeezed(text: str) -> list[str]:
    return fold(text).text.split()


def _cuts_amount(layer: TextLayer, span: Span) -> bool:
    row = layer.row_at(span.start)
    amounts = _AMOUNT.finditer(layer.text, row.start, row.end)
    return any(amount.start() < edge < amount.end() for amount in amounts for edge in span)
