"""Search as the MCP tools specify it: text as written, in the lines of a page's Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import PageQuery
from pdfvision_gui.core.search.regions import region_around
from pdfvision_gui.core.tables.reader import page_tables
from pdfvision_gui.core.text.context import matched_text
from pdfvision_gui.core.text.layer import Source, Span
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.text.skeleton import may_contain, needle
from pdfvision_gui.formats.markdown import ESCAPED, MarkdownLine, markdown_lines
from pdfvision_gui.services.search.queries import SearchOptions, build_queries

_MARKDOWN_SIGNS = re.compile(r"^\s*#+ |\\?\|")


def page_lines(page: Page) -> list[MarkdownLine]:
    """None for a page that came with its survey alone, or that still needs OCR."""
    if ocr := page.layer(Source.OCR):
        return markdown_lines(ocr, page_tables(page, layer=ocr))
    body = page.layer(Source.NATIVE)
    if page.survey.needs_ocr or not body:
        return []
    shown = Source.FORM_FIELD, Source.ANNOTATION
    overlays = [layer for layer in page.layers if layer.source in shown]
    return markdown_lines(body, page_tables(page, layer=body), overlays)


class MarkdownQuery(PageQuery):
    """Without `case_sensitive`, only the letters A to Z are folded."""

    def __init__(self, text: str, *, whole_line: bool, case_sensitive: bool) -> None:
        self.text = text
        words = _MARKDOWN_SIGNS.sub(" ", text).strip() or text
        options = SearchOptions(case_sensitive=case_sensitive, whole_line=whole_line)
        [self.lenient] = build_queries([words], options)
        """The search of the window and the command line, which forgives other typography."""
        self._words = sorted(map(needle, re.split(r"[\s()（）]+", words)), key=len, reverse=True)
        # The backslashes that keep text from becoming markup are not the page's own.
        parts = (rf"\\?{re.escape(c)}" if c in ESCAPED else re.escape(c) for c in text)
        pattern = rf"\A\s*({''.join(parts)})\s*\Z" if whole_line else f"({''.join(parts)})"
        self._pattern = re.compile(pattern, 0 if case_sensitive else re.IGNORECASE | re.ASCII)

    def may_match(self, skeleton: str) -> bool:
        # Word by word: a cell of a table joins words that stand in the middle of drawn lines.
        return all(may_contain(skeleton, word) for word in self._words)

    def hits(self, page: Page) -> Iterator[Hit]:
        for number, line in enumerate(page_lines(page), 1):
            for match in self._pattern.finditer(line.text):
                yield _hit(page, number, line, Span(*match.span(1)))


def _hit(page: Page, number: int, line: MarkdownLine, match: Span) -> Hit:
    # A match of nothing but Markdown's own signs stands for its line.
    pieces = line.locate(*match) or line.pieces()
    bounds = page.survey.geometry.bounds
    regions = []
    for _, same_layer in groupby(pieces, key=lambda piece: id(piece.layer)):
        parts = list(same_layer)
        rows = [layer.row_at(span.start) for layer, span in parts]
        regions.append(region_around(page, parts[0].layer, rows))
    confidences = [c for layer, span in pieces if (c := layer.confidence(span)) is not None]
    return Hit(
        page=page.number,
        line=number,
        source=pieces[0].layer.source,
        text=matched_text(pieces, line.text[match.start : match.end]).strip(),
        context=line.text,
        emphasis=match,
        boxes=tuple(box.clamped(bounds) for layer, span in pieces for box in layer.boxes(span)),
        region=Box.around(regions),
        page_label=page.survey.label,
        hidden=next(filter(None, (layer.hidden(span) for layer, span in pieces)), None),
        struck=any(layer.struck(span) for layer, span in pieces),
        confidence=min(confidences, default=None),
    )
