"""The unit of a table cell: the nearest of its row, column, section and table that names one.

A unit line does not hold for every cell under it. What a cell's words say that it measures, such as
an amount per share, a rate or a head count, may exempt it.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import takewhile
from statistics import median_high

from pdfvision_gui.core.facts.cell_periods import CHANGE
from pdfvision_gui.core.facts.grid import CellAmount, Grid, without_marks
from pdfvision_gui.core.facts.unit_lines import UnitLine
from pdfvision_gui.core.numbers.amounts import Amount
from pdfvision_gui.core.numbers.declarations import Declaration, declaration_in, stems
from pdfvision_gui.core.numbers.vocabulary import CENTS, Measure, Unit, narrowed

_TOO_MANY_SHARES = 10**11
_PERCENT = Unit(measure=Measure.PERCENT)


def _words(pattern: str) -> Callable[[str], re.Match[str] | None]:
    """A search that remembers its answers, as every cell of a row asks about the same label."""
    return lru_cache(maxsize=512)(re.compile(pattern, re.IGNORECASE).search)


# "Dividends declared ($5.44 per share)" and "(Millions, except per share)" say nothing of a row.
_ASIDE = re.compile(r"(?i)\([^()]*[$€£¥]\s?\.?\d[^()]*\)?|[$€£¥]\s?\.?\d.*|\bexcept\b[^)]*")
_PER_UNIT = _words(
    r"\bper[- ](?:[\w.-]+ ){0,4}?(?:share|unit|ad[rs]|capita|barrel|boe|ton|tonne|ounce|square|"
    r"employee|user|member)\b|\b(?:eps|dps|arpu)\b|(?:exercise|average|share|stock|market) price"
    r"|(?:average|grant.date) .*fair value|\b(?:je|pro) aktie|\b(?:par|por) ac[ct]i[oó]n"
    r"|1株当たり|למניה"
)
_INPUT = _words(r"\b(?:used|numerator|for (?:basic|diluted|\w+ing))\b")
_SHARES = _words(
    r"(?:weighted|average|number of|diluted|basic)\b.*\b(?:shares|options|units)\b"
    r"|\bshares (?:used|outstanding|at)\b|outstanding shares|^shares$|share (?:information|count)"
    r"|株式数"
)
_SHARE_COLUMN = _words(r"\b(?:shares|options|units|rsus|number of securities)\b|株式数")
_DILUTION = _words(r"dilut|\b(?:options|awards|restricted stock|units)\b")
_VALUED = _words(r"\b(?:value|amount|cost|dollar)s?\b")
_COUNTED = _words(
    r"\b(?:number of|no\. of|headcount|population|anzahl|mitarbeiter|effectifs?)\b"
    r"|\bsq(?:uare|\.)? ?(?:f[eo]{2}t|footage|ft|met|km|miles)|従業員数"
    r"|^(?:total |average |full-time )?(?:employees|personnel|quantity|qty)"
    r"(?:$|,| \(| (?:at|as|in|on|by|end|sold|\d+)\b)|^(?:stores|warehouses) (?:open|at|in)"
    r"|\b(?:unit|store|member|customer|subscriber) counts?\b|\bstore (?:open|clos)\w+|\bin.force\b"
    r"|\((?:in )?(?:\w+ of |metric )?"
    r"(?:units|tons|tonnes|barrels|acres|[kmgt]wh?|[km]t|[km]?oz|m*(?:bbls?|boe|cf)(?:/d)?)\)"
)
_PLAIN_NUMBER = _words(
    r"\((?:in )?(?:years|months|days|times|x)\)|\bin (?:years|days)\b|^days\b|^age$"
    r"|\b(?:average|remaining|useful) .*life$"
)
_RATIO = _words(r"\bratio$")
_RATE = _words(r"\b(?:rate|margin|yield)$|^return on\b")
_REFERENCE_COLUMN = _words(r"^(?:notes?|anhang|ref\.?)$|\bpage$")
_RATE_WORD = _words(r"\b(?:margin|rate|growth|return|yield|ratio)s?\b|%|percent")


class FigureCell:
    """A figure in a table, with the words and the other figures that bear on its unit."""

    def __init__(self, grid: Grid, own: CellAmount, unit_line: UnitLine) -> None:
        self.grid, self.unit_line, self.amount = grid, unit_line, own.amount
        self.row, self.column = own.cell.row, own.cell.column
        self.decimals = own.amount.numeral.decimals
        self.label = without_marks(grid.table.rows[self.row].label)
        self.header = grid.header_texts[self.column]
        self.sections = grid.table.rows[self.row].sections[::-1]
        """The nearest first."""
        self.section = self.sections[0] if self.sections else ""
        self.by_label = declaration_in(self.label)
        self.by_header = declaration_in(self.header)
        self.by_sections = [declaration_in(section) for section in self.sections]
        self.in_row = grid.in_row[self.row] or [own.amount]
        self.in_column = grid.in_column[self.column] or [own]

    @cached_property
    def upward(self) -> list[CellAmount]:
        """The column from this cell to its top."""
        return [one for one in reversed(self.in_column) if one.cell.row <= self.row]

    @cached_property
    def marked_upward(self) -> list[CellAmount]:
        """Those that have a sign or a unit beside them. Accountants mark only a few."""
        return [one for one in self.upward if any(one.amount.unit)]

    @property
    def missing_decimals(self) -> int:
        """How many it lacks, if it is whole where most of its row and of its column are not."""
        if self.decimals or self.amount.is_year or len(self.amount.digits) < 2:
            return 0
        in_row = median_high(amount.numeral.decimals for amount in self.in_row)
        in_column = median_high(one.amount.numeral.decimals for one in self.in_column)
        return in_row if in_row == in_column else 0

    @property
    def column_has_currency(self) -> bool:
        return any(one.amount.unit.currency for one in self.marked_upward[:1])

    @property
    def row_has_currency(self) -> bool:
        return bool(self.in_row[0].unit.currency)

    def label_of(self, other: CellAmount) -> str:
        return self.grid.table.rows[other.cell.row].label


def unit_of(cell: FigureCell) -> Unit:
    written = cell.amount.unit
    if written.measure:
        return written
    if written.exponent:
        return written._replace(currency=_currency(cell))
    if not written.currency:
        if _is_percent(cell) and not cell.amount.is_year:
            return _PERCENT
        if _is_plain_number(cell):
            return Unit(measure=Measure.COUNT)
        if _is_ratio(cell):
            return Unit(measure=Measure.RATIO)
        if _counts_shares(cell):
            return Unit(_scale_of_shares(cell), measure=Measure.SHARES)
        if _counts_things(cell):
            return Unit(_scale_of_things(cell), measure=Measure.COUNT)
    return Unit(_scale(cell), _currency(cell))


def _own_declaration(cell: FigureCell) -> Declaration | None:
    if cell.by_label.scales:
        return cell.by_label
    return cell.by_header if cell.by_header.scales and not is_per_share(cell) else None


def _wider_declaration(cell: FigureCell) -> Declaration:
    return next((d for d in cell.by_sections if d.scales), cell.unit_line.declaration)


def _scale(cell: FigureCell) -> int:
    if own := _own_declaration(cell):
        return own.exponent or 0
    declaration = _wider_declaration(cell)
    excepted = declaration.exponent != CENTS and _is_excepted(cell, declaration)
    return 0 if excepted else declaration.exponent or 0


def _scale_of_things(cell: FigureCell) -> int:
    """Whole counts are given in full, whatever the table says of its money."""
    own = _own_declaration(cell)
    if own and (own is cell.by_label or not own.money_only):
        return own.exponent or 0
    if not own and _has_scale_apart_from_money(cell):
        return _wider_declaration(cell).exponent or 0
    has_money = (own or _wider_declaration(cell)).money_only or cell.grid.currencies
    in_full = has_money or cell.unit_line.borrowed or _wider_declaration(cell).exceptions
    return 0 if in_full and not cell.decimals else _scale(cell)


def _scale_of_shares(cell: FigureCell) -> int:
    own = _own_declaration(cell)
    declaration = own or _wider_declaration(cell)
    if declaration.share_exponent is not None:
        return declaration.share_exponent
    exponent = declaration.exponent or 0
    if own or cell.decimals:
        return exponent
    for_money = declaration.money_only or cell.unit_line.borrowed
    absurd = cell.amount.numeral.value.scaleb(exponent) >= _TOO_MANY_SHARES
    return 0 if for_money or absurd else exponent


def _currency(cell: FigureCell) -> str | None:
    own = cell.by_label.currency or cell.by_header.currency
    wider = (d.currency for d in (*cell.by_sections, cell.unit_line.declaration))
    in_table = cell.grid.currencies
    declared = own or next(filter(None, wider), min(in_table) if len(in_table) == 1 else None)
    above = (one.amount.unit.currency for one in cell.marked_upward)
    signed = cell.amount.unit.currency or (None if own else next(filter(None, above), None))
    return narrowed(signed, declared)


def _is_percent(cell: FigureCell) -> bool:
    label, header = cell.by_label, cell.by_header
    # A column of changes has its percent sign on the first line, whatever the rows are in.
    if CHANGE.search(cell.header) and cell.grid.column_marks[cell.column] == {_PERCENT}:
        return True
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
    return only_first and bool(_RATE_WORD(cell.label))


def _column_is_marked(cell: FigureCell) -> bool:
    marked = cell.marked_upward
    if not marked or not _is_marked(marked[0].amount):
        return False
    nearest = marked[0].amount
    if all(_is_marked(one.amount) for one in [*marked, cell.upward[-1]]):
        return _is_like(cell, nearest) or _is_marked(cell.in_column[-1].amount)
    # One row of rates between amounts does not turn the rows below it into rates.
    is_rate = _RATE_WORD(cell.label) and cell.label.lower() != "gross margin"
    interrupts = _RATE_WORD(cell.label_of(marked[0])) and not is_rate
    return _is_like(cell, nearest) and not interrupts and cell.amount.numeral.value < 1000


def _table_opens_with_them(cell: FigureCell) -> bool:
    first_row = next(filter(None, cell.grid.in_row.values()), [cell.amount])
    marked = (amount for amount in cell.grid.figures if any(amount.unit))
    return all(_is_like(cell, amount) for amount in first_row) and all(map(_is_marked, marked))


def _is_declared(cell: FigureCell) -> bool:
    table = cell.unit_line.declaration
    for_table = table.percent and not table.scales and not cell.column_has_currency
    for_section = any(d.percent for d in cell.by_sections[:1]) and not cell.row_has_currency
    return (for_table or for_section) and cell.amount.numeral.value < 1000


def _is_plain_number(cell: FigureCell) -> bool:
    """A duration or a multiple, which no unit line scales."""
    return bool(_PLAIN_NUMBER(cell.label) or _PLAIN_NUMBER(cell.header))


def is_reference(cell: FigureCell) -> bool:
    """A year, or the number of a note or a page. These are no figures."""
    if any(cell.amount.unit):
        return False
    return bool(_REFERENCE_COLUMN(cell.header)) or (cell.amount.is_year and _is_among_years(cell))


def _is_ratio(cell: FigureCell) -> bool:
    """A gross margin may be money too, but then it has the decimals of the table's amounts."""
    if _RATIO(cell.label) or _RATIO(cell.header):
        return True
    if not _RATE(cell.label) or cell.row_has_currency:
        return False
    return cell.amount.numeral.value <= 100 and cell.decimals > cell.grid.largest.decimals


def is_per_share(cell: FigureCell) -> bool:
    """Also true for any other price of one unit, such as a barrel."""
    label, has_cents = _plain(cell.label), cell.decimals >= 2
    if _PER_UNIT(_plain(cell.header)):
        return True
    if _PER_UNIT(label):
        return has_cents or not _INPUT(label)
    headings = (cell.grid.stub_text, *cell.sections)
    if has_cents and any(_PER_UNIT(_plain(text)) for text in headings):
        return True
    basic_or_diluted = len(label.split()) <= 2 and re.search(r"(?i)basic|dilut", label)
    return bool(basic_or_diluted and _PER_UNIT(_plain(cell.section)))


def _is_excepted(cell: FigureCell, declaration: Declaration) -> bool:
    if is_per_share(cell):
        return True
    named = stems(_plain(f"{cell.label} {cell.header}")) & declaration.exceptions
    if named and not cell.column_has_currency:
        return True
    # Cents among whole numbers are prices or ratios, whatever their label.
    return cell.decimals >= 2 and cell.grid.share_with_cents < 0.4


def _counts_things(cell: FigureCell) -> bool:
    in_section = _COUNTED(cell.section) and not cell.row_has_currency and not cell.decimals
    is_named = _COUNTED(cell.label) or _COUNTED(cell.header) or in_section
    return bool(is_named) or _has_scale_apart_from_money(cell)


def _has_scale_apart_from_money(cell: FigureCell) -> bool:
    """As the rows under "Subscribers ('000)" have, in a table of "dollars in millions"."""
    table = cell.unit_line.declaration
    own = next((d for d in (cell.by_label, *cell.by_sections[:1]) if d.scales), None)
    is_smaller = own and not own.currency and (own.exponent or 0) < (table.exponent or 0)
    return bool(is_smaller and table.money_only and not cell.row_has_currency)


def _counts_shares(cell: FigureCell) -> bool:
    header = _plain(cell.header)
    if _PER_UNIT(header):
        return False
    if _SHARE_COLUMN(header) and not _VALUED(header):
        return not cell.column_has_currency
    # A balance sheet tells the number of shares in the label of their value.
    if cell.row_has_currency or re.search(r"\d,\d{3}", cell.label) or _VALUED(cell.label):
        return False
    for text in map(_plain, (cell.label, cell.section, cell.grid.stub_text)):
        shares, per_unit = _SHARES(text), _PER_UNIT(text)
        if shares and not (per_unit and per_unit.start() < shares.end()):
            return True
        if per_unit:
            return False
    return _adds_to_shares(cell)


def _adds_to_shares(cell: FigureCell) -> bool:
    """The rows that lead from the basic number of shares to the diluted one."""
    unsigned = takewhile(lambda one: not one.amount.unit.currency, cell.upward)
    follows = (_SHARES(cell.label_of(one)) for one in unsigned)
    return bool(_DILUTION(f"{cell.section} {cell.label}")) and any(follows)


def _is_among_years(cell: FigureCell) -> bool:
    """2018 may be an amount where thousands go unmarked."""
    others = [one.amount for one in cell.in_column if one.cell.row != cell.row]
    return cell.grid.groups_thousands or (bool(others) and all(amount.is_year for amount in others))


@lru_cache(maxsize=512)
def _plain(text: str) -> str:
    return _ASIDE.sub("", text)
