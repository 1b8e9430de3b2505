"""Tables as a workbook: one to a sheet, under its title and the page that it comes from."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from pdfvision_gui.core.tables.model import RowKind, Table, TableCell
from pdfvision_gui.formats.spreadsheet import enter_text
from pdfvision_gui.formats.tables.figures import TableFigures

_BOLD = Font(name="Calibri", size=11, b=True)
_HEADER = Alignment(horizontal="center", vertical="bottom", wrap_text=True)
_RIGHT = Alignment(horizontal="right", vertical="top")
_RULE_ABOVE = Border(top=Side(style="thin"))
# In characters.
_NARROWEST_COLUMN, _WIDEST_COLUMN = 12, 70
_DEEPEST_INDENT = 4


def tables_workbook(tables: Sequence[TableFigures], file_name: str, remark: str = "") -> bytes:
    """`remark` says which pages could not be read, and gets a sheet of its own."""
    book = Workbook()
    book.remove(book.worksheets[0])
    on_page: Counter[int] = Counter()
    for figures in tables:
        page = figures.table.page
        on_page[page] += 1
        name = f"Page {page}" if on_page[page] == 1 else f"Page {page} ({on_page[page]})"
        _write_table(book.create_sheet(name), figures, file_name)
    if remark or not tables:
        lines = f"Source: {file_name}", "" if tables else "No table was found.", remark
        _write_lines(book.create_sheet("Remarks"), lines)
    book.properties.creator = "pdfvision-gui"
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def _write_lines(sheet: Worksheet, lines: Sequence[str]) -> int:
    """Returns how many rows they take."""
    written = list(filter(None, lines))
    for row, line in enumerate(written, 1):
        enter_text(sheet.cell(row, 1), line)
    return len(written)


def _write_table(sheet: Worksheet, figures: TableFigures, file_name: str) -> None:
    table = figures.table
    around = (text.text for text in (*table.above, *table.below) if text.text not in table.title)
    top = _write_lines(sheet, [table.title, *around, f"Source: {file_name}, page {table.page}"]) + 2
    if table.title:
        sheet.cell(1, 1).font = _BOLD
    for cell in table.header_cells:
        target = _placed(sheet, cell, top)
        enter_text(target, cell.text)
        target.font, target.alignment = _BOLD, _HEADER
    # Headers that it carries on may take more rows than its own.
    depth = max((cell.rows.stop for cell in table.header_cells), default=0)
    own_depth = sum(row.kind is RowKind.HEADER for row in table.rows)
    for cell in table.cells:
        if not cell.header:
            _write_body_cell(_placed(sheet, cell, top + depth - own_depth), cell, figures)
    for column in range(len(table.columns)):
        sheet.column_dimensions[get_column_letter(column + 1)].width = _width(table, column)
    if depth:
        sheet.freeze_panes = f"A{top + depth}"


def _placed(sheet: Worksheet, cell: TableCell, top: int) -> Any:
    row, column = top + cell.row, cell.column + 1
    if cell.row_span > 1 or cell.column_span > 1:
        sheet.merge_cells(
            start_row=row,
            start_column=column,
            end_row=row + cell.row_span - 1,
            end_column=column + cell.column_span - 1,
        )
    return sheet.cell(row, column)


def _write_body_cell(target: Any, cell: TableCell, figures: TableFigures) -> None:
    row = figures.table.rows[cell.row]
    is_figure = (cell.row, cell.column) in figures.facts
    if number := figures.number(cell):
        target.value, target.number_format = number.stored, number.number_format
    else:
        enter_text(target, cell.text)
    indent = min(round(row.indent), _DEEPEST_INDENT) if cell.column == 0 else 0
    text_alignment = Alignment(horizontal="left", vertical="top", wrap_text=True, indent=indent)
    target.alignment = _RIGHT if is_figure else text_alignment
    if row.bold:
        target.font = _BOLD
    if row.ruled_above and is_figure:
        target.border = _RULE_ABOVE


def _width(table: Table, column: int) -> int:
    own = (c for c in table.cells if c.column == column and c.column_span == 1 and not c.header)
    longest = max((len(cell.text) for cell in own), default=0)
    return min(max(longest + 3, _NARROWEST_COLUMN), _WIDEST_COLUMN)
