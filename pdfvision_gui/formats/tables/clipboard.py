"""Cells of a table in the two forms that spreadsheets paste: tab-separated text and HTML."""

from __future__ import annotations

import csv
import html
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from pdfvision_gui.core.tables.model import TableCell
from pdfvision_gui.formats.plain import one_line
from pdfvision_gui.formats.tables.figures import CellNumber, TableFigures

_STARTS_FORMULA = re.compile(r"[=@]|[+-].")


class CopiedCells(NamedTuple):
    tsv: str
    html: str


def copied_cells(figures: TableFigures, cells: Sequence[TableCell]) -> CopiedCells:
    """`cells` are some of the table's, at least one. Figures become plain numbers."""
    rows = range(min(cell.row for cell in cells), max(cell.rows.stop for cell in cells))
    columns = range(min(cell.column for cell in cells), max(cell.columns.stop for cell in cells))
    starting = {(cell.row, cell.column): cell for cell in cells}
    covered = {(row, column) for cell in cells for row in cell.rows for column in cell.columns}
    text = io.StringIO()
    writer = csv.writer(text, dialect=csv.excel_tab, lineterminator="\n")
    markup = ['<meta charset="utf-8"><table>']
    for row in rows:
        fields = []
        markup.append("<tr>")
        for column in columns:
            if cell := starting.get((row, column)):
                number = figures.number(cell)
                fields.append(number.text if number else _not_a_formula(cell.text))
                markup.append(_html_cell(cell, number))
            else:
                fields.append("")
                markup.append("" if (row, column) in covered else "<td></td>")
        writer.writerow(fields)
        markup.append("</tr>")
    return CopiedCells(text.getvalue(), "".join([*markup, "</table>"]))


def _not_a_formula(text: str) -> str:
    return f"'{one_line(text)}" if _STARTS_FORMULA.match(text) else one_line(text)


def _html_cell(cell: TableCell, number: CellNumber | None) -> str:
    """Excel reads `x:num` and its style, and LibreOffice `sdval` and `sdnum`, in any locale."""
    tag = "th" if cell.header else "td"
    spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
    attributes = "".join(f' {name}="{count}"' for name, count in spans.items() if count > 1)
    if number:
        attributes += f' x:num="{number.stored:f}" sdval="{number.stored:f}"'
        shown = number.text
    else:
        attributes += ' style="mso-number-format:\'\\@\'" sdnum="1033;0;@"'
        shown = html.escape(
            _not_a_formula(cell.text) if cell.text[0] == "=" else one_line(cell.text)
        )
    return f"<{tag}{attributes}>{shown}</{tag}>"
