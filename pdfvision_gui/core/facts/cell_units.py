"""The unit of a table cell: the nearest of its row, column, section and table that names one."""

from __future__ import annotations

from pdfvision_gui.core.facts import subjects
from pdfvision_gui.core.facts.cell import FigureCell
from pdfvision_gui.core.facts.percents import is_percent
from pdfvision_gui.core.numbers.declarations import Declaration
from pdfvision_gui.core.numbers.vocabulary import CENTS, Measure, Unit, narrowed

_TOO_MANY_SHARES = 10**11


def unit_of(cell: FigureCell) -> Unit:
    written = cell.amount.unit
    if written.measure:
        return written
    if written.exponent:
        return written._replace(currency=_currency(cell))
    if not written.currency:
        if is_percent(cell) and not cell.amount.is_year:
            return Unit(measure=Measure.PERCENT)
        if subjects.is_plain_number(cell):
            return Unit(measure=Measure.COUNT)
        if subjects.is_ratio(cell):
            return Unit(measure=Measure.RATIO)
        if subjects.counts_shares(cell):
            return Unit(_scale_of_shares(cell), measure=Measure.COUNT)
        if subjects.counts_things(cell):
            return Unit(_scale_of_things(cell), measure=Measure.COUNT)
    return Unit(_scale(cell), _currency(cell))


def _own_declaration(cell: FigureCell) -> Declaration | None:
    if cell.by_label.scales:
        return cell.by_label
    return cell.by_header if cell.by_header.scales and not subjects.is_per_unit(cell) else None


def _wider_declaration(cell: FigureCell) -> Declaration:
    return next((d for d in cell.by_sections if d.scales), cell.setting.declaration)


def _scale(cell: FigureCell) -> int:
    if own := _own_declaration(cell):
        return own.exponent or 0
    declaration = _wider_declaration(cell)
    excepted = declaration.exponent != CENTS and subjects.is_excepted(cell, declaration)
    return 0 if excepted else declaration.exponent or 0


def _scale_of_things(cell: FigureCell) -> int:
    """Whole counts are given in full, whatever the table says of its money."""
    own = _own_declaration(cell)
    if own and (own is cell.by_label or not own.money_only):
        return own.exponent or 0
    has_money = (own or _wider_declaration(cell)).money_only or cell.table.has_currency
    in_full = has_money or cell.setting.borrowed or _wider_declaration(cell).exceptions
    return 0 if in_full and not cell.decimals else _scale(cell)


def _scale_of_shares(cell: FigureCell) -> int:
    own = _own_declaration(cell)
    declaration = own or _wider_declaration(cell)
    if declaration.share_exponent is not None:
        return declaration.share_exponent
    exponent = declaration.exponent or 0
    if own or cell.decimals:
        return exponent
    for_money = declaration.money_only or cell.setting.borrowed
    absurd = cell.amount.numeral.value.scaleb(exponent) >= _TOO_MANY_SHARES
    return 0 if for_money or absurd else exponent


def _currency(cell: FigureCell) -> str | None:
    own = cell.by_label.currency or cell.by_header.currency
    wider = (d.currency for d in (*cell.by_sections, cell.setting.declaration))
    in_table = {value.amount.unit.currency for value in cell.table.values} - {None}
    declared = own or next(filter(None, wider), in_table.pop() if len(in_table) == 1 else None)
    above = (amount.unit.currency for _, amount in cell.upward)
    signed = cell.amount.unit.currency or (None if own else next(filter(None, above), None))
    return narrowed(signed, declared)
