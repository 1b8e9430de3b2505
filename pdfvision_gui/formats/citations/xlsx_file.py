"""Claims in a workbook, with each cell read as the spreadsheet shows it."""

from __future__ import annotations

import datetime
import io
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.escape import unescape

from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.formats.citations import columns, table
from pdfvision_gui.formats.citations.number_formats import shown_date, shown_number
from pdfvision_gui.formats.citations.table import SheetRow
from pdfvision_gui.formats.citations.values import ReadPart, Skipped


class _Worksheet(NamedTuple):
    name: str
    visible: bool
    rows: list[SheetRow]


def read(data: bytes) -> Iterator[ReadPart]:
    """From every visible sheet that has a header."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They name features that we do not need.
            sheets = list(_sheets(data))
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML readers raise.
        raise InvalidClaim(
            "It is damaged, or is not an XLSX workbook.", "Save it again as .xlsx or .csv."
        ) from error
    headers = [table.header_of(sheet.rows) for sheet in sheets]
    if not any(headers):
        raise table.no_header()
    for sheet, header in zip(sheets, headers, strict=True):
        if header and sheet.visible:
            yield from table.claims_under(header, sheet.rows, sheet.name if sheets[1:] else None)
        elif header:
            yield Skipped(f"The sheet {sheet.name} is hidden, and was not read. Show or delete it.")
        elif _resembles_claims(sheet.rows):
            yield Skipped(f"The sheet {sheet.name} was not read. {table.no_header()}")


def _resembles_claims(rows: list[SheetRow]) -> bool:
    """It cites pages or PDFs. A pack's list of sources does so too, with their hashes."""
    for row in rows[: table.TITLE_ROWS]:
        if columns.ColumnKind.SHA256 in columns.named_columns(row.filled):
            return False
        headings = [cell for cell in row.filled if len(cell.split()) <= 4]
        cites = any(columns.resembles_ours(cell) or cell.endswith(".pdf") for cell in headings)
        if row.filled[1:] and (cites or columns.PLACES & columns.named_columns(headings).keys()):
            return True
    return False


def _sheets(data: bytes) -> Iterator[_Worksheet]:
    results = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    formulas = openpyxl.load_workbook(io.BytesIO(data), keep_links=False)
    for sheet in results.worksheets:
        # `iter_rows` would create every cell up to the last one that has so much as a border.
        cells = {
            place: _shown(cell, formulas[sheet.title].cell(*place).value)
            for place, cell in sheet._cells.items()
        }
        for merged in sheet.merged_cells.ranges:
            for number in range(merged.min_row, merged.max_row + 1):
                cells[number, merged.min_col] = cells[merged.min_row, merged.min_col]
        rows: dict[int, list[str]] = {}
        for (number, column), shown in sorted(cells.items()):
            if shown.strip():
                row = rows.setdefault(number, [])
                row += [*[""] * (column - len(row) - 1), shown]
        visible = sheet.sheet_state == "visible"
        yield _Worksheet(sheet.title, visible, [SheetRow(*row) for row in rows.items()])


def _shown(cell: Any, formula: object) -> str:
    value = cell.value
    if value is None:
        # Only a spreadsheet works formulas out. One that a program wrote has no result yet.
        return formula if isinstance(formula, str) and cell.data_type != "str" else ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return shown_number(value, cell.number_format)
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value)
    if isinstance(value, datetime.datetime):
        return shown_date(value, cell.number_format)
    return unescape(str(value)).replace("\r\n", "\n")  # Excel stores a return as `_x000D_`.
