"""Tables with their figures, for the report and the workbook."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.search.query import PageResult
from pdfvision_gui.formats.tables.figures import TableFigures
from pdfvision_gui.formats.tables.report import TablesReport, table_report
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.export.report import add_provenance
from pdfvision_gui.services.facts import page_facts
from pdfvision_gui.services.search.files import ocr_where_needed


class PageTables(NamedTuple):
    result: PageResult
    """Without hits. It says whether the page could be read."""
    tables: list[TableFigures]


def tables_by_page(
    document: Document,
    numbers: Iterable[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[PageTables]:
    """`ocr` is used on the pages that need it."""
    document.require_unchanged()
    selected = document.selection(numbers)
    if ocr:
        ocr = ocr_where_needed(document, ocr, selected)
    for page, tables, facts in page_facts(document, selected, ocr, cancel):
        result = PageResult.of(page)
        yield PageTables(result, TableFigures.of_page(tables, facts))


def tables_report(document: Document, pages: Sequence[PageTables]) -> TablesReport:
    report = TablesReport(
        file=document.file.path,
        total_pages=document.info.page_count,
        tables=[table_report(figures) for page in pages for figures in page.tables],
    )
    add_provenance(report, document, [page.result for page in pages])
    return report


def workbook_of(report: TablesReport, pages: Sequence[PageTables]) -> bytes:
    from pdfvision_gui.formats.tables.workbook import tables_workbook

    tables = [figures for page in pages for figures in page.tables]
    return tables_workbook(tables, Path(report.file).name, unread_remark(pages))


def unread_remark(pages: Sequence[PageTables]) -> str:
    """Empty if all were read."""
    unread = ", ".join(str(page.result.number) for page in pages if not page.result.searched)
    advice = " Scans need OCR." if any(page.result.needs_ocr for page in pages) else ""
    return f"These pages could not be read in full: {unread}.{advice}" if unread else ""
