"""Whether a cell without a percent sign holds a percentage."""

from __future__ import annotations

import re

from pdfvision_gui.core.facts.cell import FigureCell
from pdfvision_gui.core.numbers.amounts import Amount
from pdfvision_gui.core.numbers.vocabulary import Measure, Unit

_RATE = re.compile(r"(?i)\b(?:margin|rate|growth|return|yield|ratio)s?\b|%|percent")


def is_percent(cell: FigureCell) -> bool:
    label, header = cell.by_label, cell.by_header
    if header.percent and not (label.scales and header.scales):
        return not (cell.column_has_currency and cell.row_has_currency)
    if label.scales or header.scales:
        return False
    if label.percent:
        return not cell.row_has_currency
    tests = _row_opens_with_one, _column_is_marked, _table_opens_with_them, _is_declared
    return any(test(cell) for test in tests)


def _is_marked(amount: Amount) -> bool:
    return amount.unit.measure is Measure.PERCENT


def _is_like(cell: FigureCell, other: Amount) -> bool:
    return _is_marked(other) and other.numeral.decimals == cell.decimals


def _row_opens_with_one(cell: FigureCell) -> bool:
    first, *rest = cell.in_row
    only_first = _is_like(cell, first) and not any(map(_is_marked, rest))
    return only_first and bool(_RATE.search(cell.label))


def _column_is_marked(cell: FigureCell) -> bool:
    marked = cell.marked_upward
    if not marked or not _is_marked(marked[0][1]):
        return False
    line, nearest = marked[0]
    if all(_is_marked(amount) for _, amount in [*marked, cell.upward[-1]]):
        return _is_like(cell, nearest) or _is_marked(cell.in_column[-1][1])
    # One row of rates between amounts does not turn the rows below it into rates.
    is_rate = _RATE.search(cell.label) and cell.label.lower() != "gross margin"
    interrupts = _RATE.search(line.text) and not is_rate
    return _is_like(cell, nearest) and not interrupts and cell.amount.numeral.value < 1000


def _table_opens_with_them(cell: FigureCell) -> bool:
    first_row = next(line.values for line in cell.table.body if line.values)
    marked = [value.amount for value in cell.table.values if value.amount.unit != Unit()]
    return all(_is_like(cell, value.amount) for value in first_row) and all(map(_is_marked, marked))


def _is_declared(cell: FigureCell) -> bool:
    table = cell.setting.declaration
    for_table = table.percent and not table.scales and not cell.column_has_currency
    for_section = any(d.percent for d in cell.by_sections[:1]) and not cell.row_has_currency
    return (for_table or for_section) and cell.amount.numeral.value < 1000
