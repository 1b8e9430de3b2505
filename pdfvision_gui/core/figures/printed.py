"""An amount on a page, with all that its surroundings say about it."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.figures.amounts import Amount, Sign
from pdfvision_gui.core.figures.cell_units import CellUnit
from pdfvision_gui.core.figures.declarations import Declaration
from pdfvision_gui.core.figures.vocabulary import Measure, Unit, narrowed
from pdfvision_gui.core.tables.setting import PageSettings, Passage

_FALLS = re.compile(
    r"(?i)\b(?:decreas|declin|reduc|fell|fall|drop|down|lower|loss|deficit|negative|minus|"
    r"outflow|used)\w*(?:\s+(?:of|by|was|were|about|approximately|sales))*\s+\Z"
)
_FELL = re.compile(r"(?i)\s+(?:decrease|decline|reduction|drop|lower|loss|deficit)\b")
_PER_UNIT = re.compile(r"(?i)\s+(?:per|par|a share|each)\b")
_THING = re.compile(
    r"\s(?!(?:in|of|to|for|and|or|on|at|as|from|by|with|was|were|is|compared|during|versus|last|"
    r"und|im|auf|gegenüber)\b)[^\W\d_]|[株人件個台]"
)


class Printed(NamedTuple):
    amount: Amount
    text: str
    unit: Unit
    negative: bool
    either_sign: bool = False
    """A sentence may tell a fall in words, or put a plain amount in brackets."""
    in_cell: bool = False
    row_label: str | None = None
    column_header: str | None = None
    passages: tuple[Passage, ...] = ()

    @property
    def size(self) -> Decimal:
        """Its value without the sign."""
        return self.amount.numeral.value.scaleb(self.unit.exponent)


def in_sentence(text: str, amount: Amount, declaration: Declaration | None = None) -> Printed:
    """`declaration` is the unit line that the sentence or the label stands under."""
    unit = amount.unit
    if not (unit.currency or unit.measure) and (
        not unit.exponent or _THING.match(text, amount.end)
    ):
        unit = unit._replace(measure=Measure.COUNT)
    if declaration and unit.currency:
        unit = unit._replace(currency=narrowed(unit.currency, declaration.currency))
        a_price = amount.numeral.decimals >= 2 or _PER_UNIT.match(text, amount.end)
        if not amount.is_complete and not a_price:
            unit = unit._replace(exponent=declaration.exponent or 0)
    falls = _FALLS.search(text, max(amount.start - 50, 0), amount.start) or _FELL.match(
        text, amount.end
    )
    return Printed(
        amount,
        _shown(text, amount),
        unit,
        negative=amount.sign is Sign.MINUS,
        either_sign=amount.sign is Sign.BRACKETS or (amount.sign is Sign.NONE and bool(falls)),
    )


def on_page(settings: PageSettings, amount: Amount) -> Printed:
    sheet = settings.tables.sheet
    text = sheet.plain.text
    row = settings.tables.row_at(sheet.span(amount).end - 1)
    if row is None:
        heading = settings.page_heading
        # Where sentences spell their scales out, the page's unit line is for its tables alone.
        if not heading or any(a.unit.currency and a.unit.exponent > 0 for a in sheet.amounts):
            return in_sentence(text, amount)
        printed = in_sentence(text, amount, heading[0])
        return printed._replace(passages=(heading[1],) * (printed.unit != amount.unit))
    setting = settings.of(row.table)
    value = next((value for value in row.line.values if value.amount is amount), None)
    if value is None:
        printed = in_sentence(text, amount, setting.declaration)
        return printed._replace(row_label=row.name or None)
    return Printed(
        amount,
        _shown(text, amount),
        CellUnit(row, value, setting).resolve(),
        negative=amount.sign in (Sign.MINUS, Sign.BRACKETS),
        in_cell=True,
        row_label=row.name or None,
        column_header=setting.headers[row.table.column_of(value.box)].name or None,
    )


def _shown(text: str, amount: Amount) -> str:
    return " ".join(text[amount.start : amount.end].split())
