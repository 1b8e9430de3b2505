"""The public views of tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec import json, to_builtins

from pdfvision_gui.api.results import Region
from pdfvision_gui.formats.tables.report import CellReport, TableReport, TablesReport
from pdfvision_gui.services.export.tables import PageTables, workbook_of


@dataclass(frozen=True)
class TableCell:
    """A cell that is not empty. The last four are None unless it holds one figure."""

    row: int
    column: int
    row_span: int
    column_span: int
    header: bool
    text: str
    bbox: Region
    value: float | None
    """Signed, and with the table's scale applied."""
    row_label: str | None
    column_header: str | None
    period: dict[str, Any] | None
    """As in reports: `{"end": "2018-12-31", "months": 12}`."""


@dataclass(frozen=True, repr=False)
class Table:
    """The part of a table that is on one page."""

    _report: TableReport = field(hash=False)

    @property
    def page(self) -> int:
        return self._report.page

    @property
    def title(self) -> str | None:
        return self._report.title

    @property
    def bbox(self) -> Region:
        return Region(**self._report.bbox)

    @property
    def cells(self) -> tuple[TableCell, ...]:
        """Row by row. Rows and columns count from 0."""
        return tuple(map(_cell, self._report.cells))

    @property
    def rows(self) -> list[list[str]]:
        """The text at each place of the grid. A cell that spans stands in its first."""
        rows = [[""] * self._report.column_count for _ in range(self._report.row_count)]
        for cell in self._report.cells:
            rows[cell.row][cell.column] = cell.text
        return rows

    def __repr__(self) -> str:
        size = f"{self._report.row_count} by {self._report.column_count}"
        return f"<Table {self.title!r} on page {self.page}, {size}>"


@dataclass(frozen=True)
class TablesResult:
    """The tables, and how much of the PDF could be read. Iterating gives the tables."""

    _report: TablesReport = field(repr=False, hash=False)
    _pages: list[PageTables] = field(repr=False, hash=False)
    tables: tuple[Table, ...]
    coverage_complete: bool
    """Only if this is true were all the chosen pages read."""
    pages_needing_ocr: tuple[int, ...]

    def __iter__(self) -> Iterator[Table]:
        return iter(self.tables)

    def __len__(self) -> int:
        return len(self.tables)

    def to_json(self) -> dict[str, Any]:
        """What `pdfvision tables --json` prints."""
        keys: dict[str, Any] = json.decode(json.encode(self._report))
        return keys

    def to_xlsx(self) -> bytes:
        """The workbook that `pdfvision tables --output` writes."""
        return workbook_of(self._report, self._pages)


def tables_result(report: TablesReport, pages: list[PageTables]) -> TablesResult:
    tables, scans = tuple(map(Table, report.tables)), tuple(report.pages_needing_ocr or ())
    return TablesResult(report, pages, tables, bool(report.coverage_complete), scans)


def _cell(cell: CellReport) -> TableCell:
    place = cell.row, cell.column, cell.row_span, cell.column_span
    figure = cell.value, cell.row_label, cell.column_header, to_builtins(cell.period)
    return TableCell(*place, cell.header, cell.text, Region(**cell.bbox), *figure)
