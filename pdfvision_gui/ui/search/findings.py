"""What a search has found in one document so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import PageResult
from pdfvision_gui.services.documents.document import Document

_OCR_HELPS = {
    "raster_image_no_native_text",
    "vector_graphics_no_native_text",
    "glyph_garbage_text",
    "raster_backed_text_layer",
}


@dataclass(eq=False)
class Findings:
    path: Path
    order: int
    """Its place among the documents of the search."""
    document: Document | None = None
    error: PdfVisionError | None = None
    pages: dict[int, PageResult] = field(default_factory=dict)
    hit_count: int = 0
    with_hits: set[int] = field(default_factory=set)
    unsearched: set[int] = field(default_factory=set)
    warned: set[int] = field(default_factory=set)

    @property
    def page_count(self) -> int:
        return self.document.info.page_count if self.document else 0

    @property
    def searched(self) -> int:
        return len(self.pages) - len(self.unsearched)

    @property
    def needing_ocr(self) -> set[int]:
        return {number for number in self.unsearched if self.pages[number].needs_ocr}

    @property
    def pictured(self) -> set[int]:
        """Searched pages on which OCR might find more."""
        return {
            number
            for number in self.warned - self.unsearched
            if any(notice.code in _OCR_HELPS for notice in self.pages[number].notices)
        }

    def hits_on(self, number: int) -> tuple[Hit, ...]:
        result = self.pages.get(number)
        return result.hits if result else ()

    def add(self, result: PageResult) -> bool:
        """It replaces an earlier result for the page. Returns whether the hits differ."""
        number, before = result.number, self.hits_on(result.number)
        self.pages[number] = result
        self.hit_count += len(result.hits) - len(before)
        for pages, holds in (
            (self.with_hits, result.hits),
            (self.unsearched, not result.searched),
            (self.warned, result.notices),
        ):
            (pages.add if holds else pages.discard)(number)
        return before != result.hits
