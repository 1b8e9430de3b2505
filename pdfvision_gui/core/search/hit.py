"""The one record of a place in a PDF: what a query found, a claim cited or a person drew."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.search.figure_detail import FigureDetail
from pdfvision_gui.core.search.quote_detail import QuoteDetail
from pdfvision_gui.core.text.layer import Hidden, Source, Span

Detail = FigureDetail | QuoteDetail
"""How a figure or a quote relates to what was asked for."""


class Origin(StrEnum):
    SEARCH = "search"
    CHECK = "check"
    CITED = "cited"
    """The region that a claim names."""
    DRAWN = "drawn"


class Continuation(NamedTuple):
    page: int
    boxes: tuple[Box, ...]


class Hit(Record, frozen=True):
    """Boxes are in page-view units. A cited or drawn region has no `boxes`."""

    page: int
    region: Box
    """The part of the page to crop: the hit's lines, or its table row."""
    text: str
    """The matched words, or else what a reader sees in the region."""
    boxes: tuple[Box, ...] = ()
    context: str = ""
    emphasis: Span = Span(0, 0)
    """Where the match stands in `context`."""
    source: Source = Source.NATIVE
    spans: tuple[Span, ...] = ()
    """Where the match stands in the text of `Page.layers[layer_index]`."""
    layer_index: int = 0
    line: int | None = None
    """In the page's Markdown, from 1, if that is what was searched."""
    page_label: str | None = None
    continues: Continuation | None = None
    hidden: Hidden | None = None
    struck: bool = False
    confidence: float | None = None
    """Of OCR, from 0 to 1."""
    score: float | None = None
    """Of a search by meaning. Higher is better."""
    detail: Detail | None = None
    query: str | None = None
    query_index: int = 0
    origin: Origin = Origin.SEARCH
    file: str = ""
    sha256: str = ""
    """With `file`, the version of the PDF that it stands in. The search service fills them in."""
    attachment: str | None = None
    """The name of the PDF inside `file` that it stands in."""

    @property
    def bbox(self) -> Box:
        return Box.around(self.boxes) if self.boxes else self.region

    def same_place(self, other: Hit) -> bool:
        here, there = ((hit.sha256, hit.page, hit.bbox.rounded()) for hit in (self, other))
        return here == there

    @property
    def figure(self) -> FigureDetail | None:
        return self.detail if isinstance(self.detail, FigureDetail) else None

    @property
    def quote(self) -> QuoteDetail | None:
        return self.detail if isinstance(self.detail, QuoteDetail) else None
