"""A page as agents get it: its Markdown, or why there is none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import to_builtins

from pdfvision_gui.core.errors import OcrFailed
from pdfvision_gui.core.search.query import Coverage, PageResult
from pdfvision_gui.core.text.page import Notice, Page, TextStatus
from pdfvision_gui.formats.markdown import MarkdownLine
from pdfvision_gui.formats.reports.model import PageWarning
from pdfvision_gui.mcp.call import Answer
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.search.markdown import page_lines

OCR_PROVIDER = "tesseract"
OCR_PAGES_PER_CALL = 10
"""Clients give up on a call after a minute or so."""


class PageText:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.number = page.number
        self.result = PageResult.of(page)

    @property
    def is_blank(self) -> bool:
        empty = self.page.survey.status is TextStatus.EMPTY
        return empty and self.result.searched and not self.lines

    @cached_property
    def lines(self) -> list[MarkdownLine]:
        return page_lines(self.page)


def within_ocr_budget(document: Document, numbers: Sequence[int]) -> Sequence[int]:
    """As many of the first `numbers` as one call with OCR takes on."""
    scans = [at for at, survey in enumerate(document.surveys(numbers)) if survey.needs_ocr]
    return numbers[: scans[OCR_PAGES_PER_CALL]] if len(scans) > OCR_PAGES_PER_CALL else numbers


def ocr_outcome(results: Sequence[PageResult], *, truncated: bool) -> Answer:
    """Raises `OcrFailed` if OCR failed on each of the pages that need it."""
    scans = [result for result in results if result.survey.needs_ocr]
    if scans and all(result.needs_ocr for result in scans):
        raise OcrFailed(
            f"OCR failed on page {scans[0].number}. {scans[0].notices[-1].message}",
            "Leave out ocr to get the other pages, and look at this one with render_region.",
        )
    recognized = [scan.number for scan in scans if not scan.needs_ocr]
    return {"provider": OCR_PROVIDER, "recognizedPages": recognized, "truncated": truncated}


def coverage_keys(coverage: Coverage, *, truncated: bool = False) -> Answer:
    return {
        "coverageComplete": coverage.complete and not truncated,
        "unsearchablePages": coverage.gaps,
        "pagesNeedingOcr": list(coverage.needing_ocr),
    }


def notices_of(result: PageResult) -> list[Notice]:
    """That a page needs OCR is said by flags, and is no longer true once OCR has read it."""
    flagged = result.survey.notices if result.survey.needs_ocr else ()
    return [notice for notice in result.notices if notice.gap or notice not in flagged]


def warnings_of(results: Iterable[PageResult]) -> list[Answer]:
    """Each warning once, with its pages."""
    pages: dict[tuple[Notice, str | None], list[int]] = defaultdict(list)
    for result in results:
        for notice in notices_of(result):
            pages[notice, result.attachment].append(result.number)
    return [
        {**to_builtins(PageWarning.of(notice)), "pages": numbers}
        | ({"attachment": attachment} if attachment else {})
        for (notice, attachment), numbers in pages.items()
    ]
