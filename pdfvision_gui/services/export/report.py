"""The compact report, and the parts that every report shares."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.query import Coverage, PageResult, in_page_order, in_report_order
from pdfvision_gui.core.text.page import TextStatus
from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.formats.reports.model import (
    CompactReport,
    DocumentReport,
    FailureReport,
    PageDiagnostics,
    PageUserUnit,
    PageWarning,
    Quality,
    UnreadableSource,
)
from pdfvision_gui.services.documents.document import Document

Progress = Callable[[int, int], None]
"""Told how many steps are done, and of how many."""

_XFA_MESSAGE = (
    "This PDF is an XFA form. Its pages are placeholders, so the form was not searched and a crop"
    " shows only the placeholder. Open it in Adobe Acrobat or Reader."
)


def compact_report(
    document: Document, query_texts: Sequence[str], results: Iterable[PageResult]
) -> CompactReport:
    """`results` may come in any order."""
    pages = in_page_order(results)
    matches = [match_report(hit) for hit in in_report_order(pages)]
    report = CompactReport(
        file=document.file.path,
        total_pages=document.info.page_count,
        queries=list(query_texts),
        total_matches=len(matches),
        page_user_units=[
            PageUserUnit(page.number, unit, page.attachment)
            for page in pages
            if (unit := user_unit(page))
        ],
        page_diagnostics=[
            PageDiagnostics(
                page.number, Quality(page.survey.status), page_warnings(page), page.attachment
            )
            for page in pages
            if page.notices or page.survey.status is not TextStatus.OK
        ],
        matches=matches,
    )
    add_provenance(report, document, pages)
    return report


def failure_report(path: Path, error: PdfVisionError) -> FailureReport:
    file = str(path.absolute())
    return FailureReport(file, error.code, error.cause, error.remedy, coverage_complete=False)


def user_unit(page: PageResult) -> float | None:
    """None for the usual unit of 1."""
    unit = page.survey.geometry.user_unit
    return None if unit == 1 else int(unit) if unit == int(unit) else unit


def page_warnings(page: PageResult) -> list[PageWarning]:
    return [PageWarning.of(notice) for notice in page.notices]


def add_provenance(report: DocumentReport, document: Document, pages: Iterable[PageResult]) -> None:
    """Say which bytes were read, and how much of them could be searched."""
    coverage = Coverage.of(pages, document.file.attachment)
    report.sha256 = document.file.sha256
    report.coverage_complete = coverage.complete
    report.unsearchable_pages = coverage.gaps
    report.pages_needing_ocr = list(coverage.needing_ocr)
    if document.info.xfa_placeholder:
        report.unreadable_source = UnreadableSource("xfa", _XFA_MESSAGE)
