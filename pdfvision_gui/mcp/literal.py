"""Text as written, looked for in the lines of a page's Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import to_builtins
from msgspec.structs import replace

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.regions import region_around
from pdfvision_gui.core.text.context import matched_text
from pdfvision_gui.core.text.layer import Piece, Span
from pdfvision_gui.formats.markdown import ESCAPED
from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.mcp.call import Answer
from pdfvision_gui.mcp.pages import PageText

CONTEXT_LENGTH = 240


class LineMatch(NamedTuple):
    text: PageText
    line: int
    """Counted from 1."""
    span: Span

    def pieces(self) -> list[Piece]:
        """Where it is printed. A match of nothing but Markdown's own signs stands for its line."""
        line = self.text.lines[self.line - 1]
        return line.locate(*self.span) or line.pieces()

    def to_json(self) -> Answer:
        context = _context(self.text.lines[self.line - 1].text, self.span)
        return {"page": self.text.number, "line": self.line, **hit_json(self._hit(context))}

    def _hit(self, context: str) -> Hit:
        page, pieces = self.text.page, self.pieces()
        bounds = page.survey.geometry.bounds
        regions = []
        for _, same_layer in groupby(pieces, key=lambda piece: id(piece.layer)):
            parts = list(same_layer)
            rows = [layer.row_at(span.start) for layer, span in parts]
            regions.append(region_around(page, parts[0].layer, rows))
        confidences = [c for layer, span in pieces if (c := layer.confidence(span)) is not None]
        return Hit(
            page=page.number,
            query_index=0,
            source=pieces[0].layer.source,
            text=matched_text(
                pieces, self.text.lines[self.line - 1].text[slice(*self.span)]
            ).strip(),
            context=context,
            emphasis=Span(0, 0),
            boxes=tuple(box.clamped(bounds) for layer, span in pieces for box in layer.boxes(span)),
            region=Box.around(regions),
            spans=(),
            page_label=page.survey.label,
            hidden=next(filter(None, (layer.hidden(span) for layer, span in pieces)), None),
            struck=any(layer.struck(span) for layer, span in pieces),
            confidence=min(confidences, default=None),
        )


def hit_json(hit: Hit) -> Answer:
    match: Answer = to_builtins(
        match_report(replace(hit, context=_context(hit.context, hit.emphasis)))
    )
    del match["queryIndex"]
    return match


def _context(line: str, match: Span) -> str:
    if len(line) <= CONTEXT_LENGTH:
        return line
    lead = max(CONTEXT_LENGTH - (match.end - match.start), 0) // 2
    start = max(match.start - lead, 0)
    return line[start : start + CONTEXT_LENGTH]


class LinePattern:
    def __init__(self, query: str, *, whole_line: bool, case_sensitive: bool) -> None:
        # The backslashes that keep text from becoming markup are not the page's own.
        parts = (rf"\\?{re.escape(c)}" if c in ESCAPED else re.escape(c) for c in query)
        pattern = rf"\A\s*({''.join(parts)})\s*\Z" if whole_line else f"({''.join(parts)})"
        self._pattern = re.compile(pattern, 0 if case_sensitive else re.IGNORECASE | re.ASCII)

    def find(self, text: PageText) -> Iterator[LineMatch]:
        for number, line in enumerate(text.lines, 1):
            for match in self._pattern.finditer(line.text):
                yield LineMatch(text, number, Span(*match.span(1)))
