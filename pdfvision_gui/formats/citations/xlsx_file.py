"""Claims in a workbook, with each cell read as the spreadsheet shows it."""

from __future__ import annotations

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import openpyxl

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.formats.citations import table
from pdfvision_gui.formats.citations.table import Row

_FORMAT_PARTS = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*]|\[[^]]*]|[_*].'
    r"|(?P<digits>[#0?][#0?,]*(?:\.[#0?]*)?,*)|(?P<other>.)"
)
_AS_EXCEL_ROUNDS = Context(prec=400, rounding=ROUND_HALF_UP)


def read(data: bytes) -> list[Claim]:
    """From every visible sheet that has a header."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They name features that we do not need.
            sheets = dict(_sheets(data))
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML readers raise.
        raise InvalidClaim(
            "It is damaged, or is not an XLSX workbook.", "Save it again as .xlsx or .csv."
        ) from error
    tables = [
        table.claims_in(rows, name if sheets.keys() - {name} else None)
        for name, rows in sheets.items()
    ]
    if all(claims is None for claims in tables):
        raise table.no_header()
    return [claim for claims in tables for claim in claims or ()]


def _sheets(data: bytes) -> Iterator[tuple[str, list[Row]]]:
    results = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    formulas = openpyxl.load_workbook(io.BytesIO(data), keep_links=False)
    for sheet in results.worksheets:
        if sheet.sheet_state == "visible":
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
                if shown:
                    row = rows.setdefault(number, [])
                    row += [*[""] * (column - len(row) - 1), shown]
            yield sheet.title, [Row(*row) for row in rows.items()]


def _shown(cell: Any, formula: object) -> str:
    value = cell.value
    if value is None:
        # Only a spreadsheet works formulas out. One that a program wrote has no result yet.
        return formula if isinstance(formula, str) and cell.data_type != "str" else ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _formatted(Decimal(f"{value:.15g}"), cell.number_format)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


def _formatted(value: Decimal, number_format: str) -> str:
    """A figure means what it shows: 0.198 as 19.8%, and 1.5 as $1.50, to that precision."""
    parts = list(_FORMAT_PARTS.finditer(number_format.split(";")[0]))
    patterns = [part["digits"] for part in parts if part["digits"]]
    if len(patterns) != 1:
        return f"{value:f}"
    pattern = patterns[0].rstrip(",")
    percent = sum(part["other"] == "%" for part in parts)
    scaled = abs(value).scaleb(2 * percent - 3 * (len(patterns[0]) - len(pattern)))
    whole, _, decimals = pattern.partition(".")
    rounded = _AS_EXCEL_ROUNDS.quantize(scaled, Decimal(1).scaleb(-len(decimals)))
    digits = f"{rounded:f}".zfill(whole.count("0"))
    shown = (digits if part["digits"] else "".join(part.groups("")) for part in parts)
    return "-" * (value < 0) + "".join(shown).strip()
