"""An amount on a page, with all that its surroundings say about it."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.facts.cell import FigureCell
from pdfvision_gui.core.facts.cell_units import unit_of
from pdfvision_gui.core.numbers.amounts import Amount, Sign
from pdfvision_gui.core.numbers.declarations import Declaration
from pdfvision_gui.core.numbers.numerals import Numeral
from pdfvision_gui.core.numbers.vocabulary import Measure, Unit, narrowed
from pdfvision_gui.core.tables.headers import dated
from pdfvision_gui.core.tables.setting import PageSettings, Passage
from pdfvision_gui.core.text.layer import BARRIER, WRAP, Source

_FALLS = re.compile(
    r"(?i)\b(?:decreas|declin|reduc|fell|fall|drop|down|lower|loss|deficit|negative|minus|"
    r"outflow|used)\w*(?:\s+(?:of|by|was|were|about|approximately|sales))*\s+\Z"
)
_FELL = re.compile(r"(?i)\s+(?:decrease|decline|reduction|drop|lower|loss|deficit)\b")
_PER_UNIT = re.compile(r"(?i)\s+(?:per|par|a share|each)\b")
_OF_SHARES = re.compile(r"(?:\s(?:and\s[\d,.]+|common|ordinary))*\sshares\b")
_OPENS_FIELD = re.compile(r"(?:^|[\t\n\f]|: )\Z")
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
    split: bool = False
    """Its scale word stands apart, so that the number also looks like a figure by itself."""
    doubt: str | None = None
    """Why this reading of the page may be wrong."""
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
    if not (unit.currency or unit.measure or _may_be_money(text, amount)):
        unit = unit._replace(measure=Measure.COUNT)
    if declaration and unit.currency:
        unit = unit._replace(currency=narrowed(unit.currency, declaration.currency))
        a_price = amount.numeral.decimals >= 2 or _PER_UNIT.match(text, amount.end)
        if not amount.is_complete and not a_price:
            unit = unit._replace(exponent=declaration.exponent or 0)
    elif declaration and not amount.is_complete and _OF_SHARES.match(text, amount.end):
        unit = unit._replace(exponent=declaration.share_exponent or 0)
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


def readings_of(settings: PageSettings, amount: Amount) -> list[Printed]:
    """Two where OCR read 41 among 3.3 and 2.8: it may have missed the point of 4.1."""
    printed, sheet = on_page(settings, amount), settings.tables.sheet
    in_scanned_cell = printed.in_cell and sheet.layer.source is Source.OCR
    if not (row := in_scanned_cell and settings.tables.row_at(sheet.span(amount).end - 1)):
        return [printed]
    [value] = (value for value in row.line.values if value.amount is amount)
    decimals = FigureCell(row, value, settings.of(row.table)).missing_decimals
    if not decimals:
        return [printed]
    printed = printed._replace(doubt="OCR may have missed a decimal point")
    mended = Numeral(amount.numeral.value.scaleb(-decimals), decimals)
    return [printed, printed._replace(amount=replace(amount, numeral=mended))]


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
    cell = FigureCell(row, value, setting)
    return Printed(
        amount,
        _shown(text, amount),
        unit_of(cell),
        negative=amount.sign in (Sign.MINUS, Sign.BRACKETS),
        in_cell=True,
        row_label=row.name or None,
        column_header=dated(setting.headers[cell.column], row.table) or None,
    )


def _may_be_money(text: str, amount: Amount) -> bool:
    """True for "5 million in May" and "Total: 1,250.00"; false for "5 million shares"."""
    if amount.unit.exponent:
        return not _THING.match(text, amount.end)
    opens = _OPENS_FIELD.search(text, max(amount.start - 2, 0), amount.start)
    ends_line = text[amount.end : amount.end + 1] in ("", WRAP, BARRIER)
    return bool(opens and ends_line) and (amount.numeral.decimals == 2 or text == amount.digits)


def _shown(text: str, amount: Amount) -> str:
    return " ".join(text[amount.start : amount.end].split())
