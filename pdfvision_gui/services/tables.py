"""The tables of a document."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator

from pdfvision_gui.core.tables.continuation import carried_on
from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.tables.reader import page_tables
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document, Ocr

_MOST_PAGES_BACK = 30


def document_tables(
    document: Document,
    numbers: Iterable[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[tuple[Page, tuple[Table, ...]]]:
    """Each page with its tables, which have their headers however few of the pages are chosen."""
    tables: tuple[Table, ...] = ()
    previous = 0
    for page in document.pages(numbers, ocr, cancel=cancel):
        own = page_tables(page)
        if page.number != previous + 1:
            tables = _leading_to(document, own, ocr)
        tables, previous = carried_on(tables, own), page.number
        yield page, tables


def tables_on(document: Document, number: int, ocr: Ocr | None = None) -> tuple[Table, ...]:
    """Cached, as each crop of a page asks again."""

    def read() -> tuple[Table, ...]:
        [(_, tables)] = document_tables(document, [number], ocr)
        return tables

    return read() if ocr else document.cached("tables", tuple[Table, ...], read, number)


def _leading_to(
    document: Document, tables: tuple[Table, ...], ocr: Ocr | None
) -> tuple[Table, ...]:
    """The tables of the page before, if the first of `tables` may go on from there."""
    chain: list[tuple[Table, ...]] = []
    while tables and tables[0].opens_page and tables[0].page > 1 and len(chain) < _MOST_PAGES_BACK:
        before = page_tables(document.page(tables[0].page - 1, ocr))
        if not carried_on(before, tables)[0].continues:
            break
        chain.append(tables := before)
        if not all(table.continues for table in before[1:]):
            break
    tables = ()
    for own in reversed(chain):
        tables = carried_on(tables, own)
    return tables
