"""A page as agents get it: its Markdown, or why there is none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import asdict

from pdfvision_gui.core.errors import OcrFailed
from pdfvision_gui.core.tables.reader import page_tables
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Notice, Page, TextStatus
from pdfvision_gui.formats.markdown import MarkdownLine, markdown_lines
from pdfvision_gui.formats.reports.model import PageWarning
from pdfvision_gui.mcp.call import Answer
from pdfvision_gui.services.documents.document import Document, Ocr

OCR_PROVIDER = "tesseract"
OCR_PAGES_PER_CALL = 10
"""Clients give up on a call after a minute or so."""


class PageText:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.number = page.number
        # That a page needs OCR is said by flags, and is no longer true once OCR has read it.
        surveyed = [n for n in page.survey.notices if n.gap or not page.survey.needs_ocr]
        self.notices = (*surveyed, *page.notices)
        ocr = page.layer(Source.OCR)
        # That OCR found no words does not show that there are none.
        self._ocr = ocr if ocr and ocr.text else None
        self.by_ocr = self._ocr is not None
        self.needs_ocr = page.survey.needs_ocr and not self.by_ocr

    @property
    def is_whole(self) -> bool:
        """All of the page was read, so a miss here means absence."""
        return not self.needs_ocr and not any(notice.gap for notice in self.notices)

    @property
    def is_blank(self) -> bool:
        return self.is_whole and self.page.survey.status is TextStatus.EMPTY and not self.lines

    @cached_property
    def lines(self) -> list[MarkdownLine]:
        """None for a page that came with its survey alone."""
        if self._ocr:
            return markdown_lines(self._ocr, page_tables(self.page, layer=self._ocr))
        body = self.page.layer(Source.NATIVE)
        if self.needs_ocr or not body:
            return []
        shown = Source.FORM_FIELD, Source.ANNOTATION
        overlays = [layer for layer in self.page.layers if layer.source in shown]
        return markdown_lines(body, page_tables(self.page, layer=body), overlays)


def within_ocr_budget(document: Document, numbers: Sequence[int]) -> Sequence[int]:
    """As many of the first `numbers` as one call with OCR takes on."""
    scans = [at for at, survey in enumerate(document.surveys(numbers)) if survey.needs_ocr]
    return numbers[: scans[OCR_PAGES_PER_CALL]] if len(scans) > OCR_PAGES_PER_CALL else numbers


def ocr_where_needed(document: Document, ocr: Ocr, numbers: Iterable[int]) -> Ocr:
    surveys = document.surveys(numbers)
    return ocr._replace(pages=frozenset(survey.number for survey in surveys if survey.needs_ocr))


def ocr_outcome(texts: Sequence[PageText], *, truncated: bool) -> Answer:
    """Raises `OcrFailed` if OCR failed on each of the pages that need it."""
    scans = [text for text in texts if text.page.survey.needs_ocr]
    if scans and not any(text.page.layer(Source.OCR) for text in scans):
        raise OcrFailed(
            f"OCR failed on page {scans[0].number}. {scans[0].notices[-1].message}",
            "Leave out ocr to get the other pages, and look at this one with render_region.",
        )
    recognized = [text.number for text in scans if text.by_ocr]
    return {"provider": OCR_PROVIDER, "recognizedPages": recognized, "truncated": truncated}


def warnings_of(texts: Iterable[PageText]) -> list[Answer]:
    """Each warning once, with its pages."""
    pages: dict[Notice, list[int]] = defaultdict(list)
    for text in texts:
        for notice in text.notices:
            pages[notice].append(text.number)
    return [
        {**asdict(PageWarning.of(notice)), "pages": numbers} for notice, numbers in pages.items()
    ]
