"""read_tables."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.search.query import Coverage
from pdfvision_gui.formats.tables.report import TableReport, table_report
from pdfvision_gui.mcp.call import (
    ANSWER_BYTES,
    Answer,
    Setting,
    size_of,
)
from pdfvision_gui.mcp.paged import PagedCall
from pdfvision_gui.mcp.pages import coverage_keys, within_ocr_budget
from pdfvision_gui.services.export.tables import PageTables, tables_by_page

_BYTES_AROUND_TABLES = 4_000


class ReadTables(PagedCall):
    """Read the tables on pages of one PDF as cells. Pages count from 1, rows and columns from 0.

    A cell with a figure has its value (signed and scaled), rowLabel, columnHeader and period. A
    page in pagesNeedingOcr could not be read, and may have tables. While truncated is true, pass
    nextCursor back to go on.
    """

    name = "read_tables"

    def answer(self, setting: Setting) -> Answer:
        document, start, wanted = self.opened(setting)
        ocr = setting.ocr_if(self.ocr)
        batch = wanted[: self.max_pages]
        affordable = within_ocr_budget(document, batch) if ocr else batch
        pages = list(tables_by_page(document, affordable, ocr, setting.cancel))
        tables, done, skip = _fitting(pages, start.skip)
        read = pages[: done + 1] if skip else pages[:done]
        rest = wanted[done:]
        answer: Answer = {
            "filePath": self.file_path,
            "pageCount": document.info.page_count,
            "pagesRead": [page.result.number for page in read],
            **coverage_keys(Coverage.of(page.result for page in read)),
            "tables": tables,
            "truncated": bool(rest),
        }
        if rest:
            reason = "maxPages" if len(affordable) == len(batch) else "maxOcrPages"
            answer["truncationReason"] = "maxPayloadBytes" if done < len(pages) else reason
            answer["nextCursor"] = self.next_cursor(document, start, rest, skip)
        return answer


def _fitting(pages: list[PageTables], skip: int) -> tuple[list[TableReport], int, int]:
    """The tables that fit, how many pages they finish, and the cells given of the next page.

    `skip` cells of the first page were given before. A page that fits no answer comes in parts.
    """
    tables: list[TableReport] = []
    room = ANSWER_BYTES - _BYTES_AROUND_TABLES
    for done, page in enumerate(pages):
        own = list(_without_first_cells(page, 0 if done else skip))
        if size_of(own) <= room:
            tables += own
            room -= size_of(own)
        elif done:
            return tables, done, 0
        else:
            part = list(_first_cells(own, room))
            return part, 0, skip + sum(len(table.cells) for table in part)
    return tables, len(pages), 0


def _without_first_cells(page: PageTables, count: int) -> Iterator[TableReport]:
    for table in map(table_report, page.tables):
        if count < len(table.cells):
            yield replace(table, cells=table.cells[count:])
        count = max(count - len(table.cells), 0)


def _first_cells(tables: list[TableReport], room: int) -> Iterator[TableReport]:
    for table in tables:
        room -= size_of(replace(table, cells=[]))
        count = 0
        while count < len(table.cells) and (room := room - size_of(table.cells[count])) > 0:
            count += 1
        if count:
            yield replace(table, cells=table.cells[:count])
        if count < len(table.cells):
            return
