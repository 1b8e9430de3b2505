"""The report of `pdfvision tables`, as JSON and as Markdown."""

from __future__ import annotations

from collections.abc import Iterator

from pdfvision_gui.core.geometry import BoxJson
from pdfvision_gui.core.listings import ReportPart
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tables.model import TableCell
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.markdown import escaping
from pdfvision_gui.formats.reports.model import Count, DocumentReport, PageNumber
from pdfvision_gui.formats.tables.figures import TableFigures


class CellReport(ReportPart):
    """The last four are for a cell that holds one figure. Rows and columns count from 0."""

    row: Count
    column: Count
    row_span: Count
    column_span: Count
    header: bool
    text: str
    bbox: BoxJson
    value: float | None = None
    """Signed, and with the table's scale applied."""
    row_label: str | None = None
    column_header: str | None = None
    period: Period | None = None


class TableReport(ReportPart, kw_only=True):
    page: PageNumber
    bbox: BoxJson
    title: str | None
    row_count: Count
    column_count: Count
    source: Source
    notes: tuple[str, ...] = ()
    """What else stands over or under it and belongs to it, such as its unit."""
    continues: bool = False
    """It goes on from the table before."""
    carried_headers: tuple[str, ...] = ()
    """The header of each column, where that is printed only over the table before."""
    cells: list[CellReport]


class TablesReport(DocumentReport, kw_only=True):
    tables: list[TableReport]


def table_report(figures: TableFigures) -> TableReport:
    table = figures.table
    columns = range(len(table.columns) if table.carried_headers else 0)
    around = (text.text for text in (*table.above, *table.below))
    return TableReport(
        page=table.page,
        bbox=table.box.to_json(),
        title=table.title or None,
        row_count=len(table.rows),
        column_count=len(table.columns),
        source=table.source,
        notes=tuple(text for text in around if text not in table.title),
        continues=table.continues,
        carried_headers=tuple(" ".join(c.text for c in table.headers(at)) for at in columns),
        cells=[_cell_report(cell, figures) for cell in table.cells],
    )


def _cell_report(cell: TableCell, figures: TableFigures) -> CellReport:
    place = cell.row, cell.column, cell.row_span, cell.column_span
    report = CellReport(*place, cell.header, cell.text, cell.box.to_json())
    if fact := figures.facts.get((cell.row, cell.column)):
        report.value = int(fact.value) if fact.value == int(fact.value) else float(fact.value)
        report.row_label, report.column_header = fact.row_name, fact.column_name
        report.period = fact.period
    return report


def tables_markdown(report: TablesReport) -> str:
    summary = f"{counted(len(report.tables), 'table')} found."
    if report.unsearchable_pages:
        summary += f" {counted(report.unsearchable_pages, 'page')} could not be read in full."
    if scans := report.pages_needing_ocr:
        summary += f" Add --ocr to read these pages: {', '.join(map(str, scans))}."
    sections = (part for table in report.tables for part in _section(table))
    return "\n\n".join([f"# {escaping.inline(report.file)}", summary, *sections]) + "\n"


def _section(table: TableReport) -> Iterator[str]:
    title = f": {escaping.inline(table.title)}" if table.title else ""
    yield f"## Page {table.page}{title}" + (" (continued)" if table.continues else "")
    if table.notes:
        yield escaping.paragraphs("\n".join(table.notes))
    # Markdown has one row of headers, so each column names all that stand over it.
    stacks: list[list[str]] = [[] for _ in range(table.column_count)]
    rows: dict[int, list[str]] = {}
    for cell in table.cells:
        if cell.header:
            for stack in stacks[cell.column : cell.column + cell.column_span]:
                stack.append(cell.text)
        else:
            rows.setdefault(cell.row, [""] * table.column_count)[cell.column] = cell.text
    yield escaping.table(table.carried_headers or list(map(" ".join, stacks)), rows.values())
