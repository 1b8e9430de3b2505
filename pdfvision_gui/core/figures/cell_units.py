"""The unit of a table cell: the nearest of its row, column, section and table that names one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from pdfvision_gui.core.figures.amounts import Amount
from pdfvision_gui.core.figures.declarations import Declaration, declaration_in, stems
from pdfvision_gui.core.figures.vocabulary import Measure, Unit, narrowed
from pdfvision_gui.core.tables.headers import stub_text
from pdfvision_gui.core.tables.page_tables import TableRow
from pdfvision_gui.core.tables.setting import Setting
from pdfvision_gui.core.tables.sheet import Line, Value


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_PER_UNIT = _words(
    r"\bper[- ](?:[\w.-]+ ){0,4}?(?:share|unit|ad[rs]|capita|barrel|boe|ton|tonne|ounce|square|"
    r"employee|user|member)\b|\b(?:eps|dps|arpu)\b|(?:exercise|average|share|stock|market) price"
    r"|(?:average|grant.date) .*fair value|\b(?:je|pro) aktie|1株当たり|למניה"
)
# "Dividends declared ($5.44 per share)" and "(Millions, except per share)" say nothing of a row.
_ASIDE = _words(r"\([^()]*[$€£¥]\s?\.?\d[^()]*\)?|[$€£¥]\s?\.?\d.*|\bexcept\b[^)]*")
_INPUT = _words(r"\b(?:used|numerator|for (?:basic|diluted|\w+ing))\b")
_SHARES = _words(
    r"(?:weighted|average|number of|diluted|basic)\b.*\b(?:shares|options|units)\b"
    r"|\bshares (?:used|outstanding)|outstanding shares|^shares$|share (?:information|count)|株式数"
)
_SHARE_COLUMN = _words(r"\b(?:shares|options|units|rsus|number of securities)\b|株式数")
_COUNTED = _words(
    r"\b(?:number of|no\. of|headcount|anzahl|mitarbeiter)\b"
    r"|^(?:total |average |full-time )?(?:employees|stores|warehouses)\b(?!['’])|従業員数"
)
_DURATION_OR_RATIO = _words(
    r"\((?:in )?(?:years|months|days)\)|\bin years\b|\b(?:ratio|(?:average|remaining|useful) .*life)$"
)
_RATE = _words(r"\b(?:margin|rate|growth|return|yield|ratio)s?\b|%|percent")
_VALUED = _words(r"\b(?:value|amount|cost|dollar)s?\b")


class CellUnit:
    def __init__(self, row: TableRow, value: Value, setting: Setting) -> None:
        self._row, self._table, self._setting = row, row.table, setting
        self._amount = value.amount
        self._column = row.table.column_of(value.box)
        self._header = setting.headers[self._column].text
        self._label = row.label.text
        self._section = row.sections[0].text if row.sections else ""

    def resolve(self) -> Unit:
        amount = self._amount
        if amount.unit.measure:
            return amount.unit
        if amount.unit.exponent:
            return amount.unit._replace(currency=self._currency())
        if amount.is_year and self._is_among_years():
            return Unit(measure=Measure.COUNT)
        if not amount.unit.currency and self._is_percent():
            return Unit(measure=Measure.PERCENT)
        if not amount.unit.currency and any(
            map(_DURATION_OR_RATIO.search, (self._label, self._header))
        ):
            return Unit(measure=Measure.COUNT)
        of_shares = self._counts_shares()
        counted = of_shares or self._counts_things()
        exponent = self._exponent(of_shares, counted)
        if counted:
            return Unit(exponent, measure=Measure.COUNT)
        return Unit(exponent, self._currency())

    @cached_property
    def _nearby(self) -> list[Declaration]:
        """What the row, the column and the sections declare, in that order."""
        texts = [self._label, self._header, *(section.text for section in self._row.sections)]
        return [declaration_in(text) for text in texts]

    @cached_property
    def _in_column(self) -> list[tuple[Line, Amount]]:
        table = self._table
        return [
            (line, value.amount)
            for line in table.body
            for value in line.values
            if value.box.x_overlap(table.columns[self._column]) > 0.5
        ]

    @cached_property
    def _upward(self) -> list[tuple[Line, Amount]]:
        """The column from this cell to its top."""
        return [pair for pair in self._in_column if pair[0].box.top <= self._row.line.box.top][::-1]

    def _exponent(self, of_shares: bool, counted: bool) -> int:
        for declaration in self._nearby[:2]:
            if declaration.scales and (declaration is self._nearby[0] or not self._is_per_unit()):
                own = declaration.share_exponent if of_shares else None
                return own if own is not None else declaration.exponent or 0
        declaration = next((d for d in self._nearby[2:] if d.scales), self._setting.declaration)
        if declaration.exponent == -2:
            return -2
        if of_shares and declaration.share_exponent is not None:
            return declaration.share_exponent
        if declaration.exponent is None or self._is_excepted(declaration, of_shares):
            return 0
        if counted and not self._amount.numeral.decimals:
            # Whole counts are given in full, unless the unit line is plainly meant for all.
            meant = of_shares and not (declaration.money_only or self._setting.borrowed)
            if not meant or self._amount.numeral.value * 10**declaration.exponent >= 10**11:
                return 0
        return declaration.exponent

    def _is_excepted(self, declaration: Declaration, of_shares: bool) -> bool:
        if of_shares:
            return False
        if self._is_per_unit():
            return True
        named = stems(_ASIDE.sub("", f"{self._label} {self._header}")) & declaration.exceptions
        if named and not self._has_currency_sign():
            return True
        # Cents among whole numbers are prices or ratios, whatever their label.
        finer = [value.amount.numeral.decimals >= 2 for value in self._table.values]
        return self._amount.numeral.decimals >= 2 and sum(finer) < 0.4 * len(finer)

    def _is_per_unit(self) -> bool:
        decimals = self._amount.numeral.decimals
        label, header, section = (
            _ASIDE.sub("", text) for text in (self._label, self._header, self._section)
        )
        if _PER_UNIT.search(header):
            return True
        if _PER_UNIT.search(label):
            return decimals >= 2 or not _INPUT.search(label)
        if _PER_UNIT.search(_ASIDE.sub("", stub_text(self._table))) and decimals >= 2:
            return True
        short = len(label.split()) <= 2 and re.search(r"(?i)basic|dilut", label)
        return bool(_PER_UNIT.search(section)) and (decimals >= 2 or bool(short))

    def _counts_shares(self) -> bool:
        if self._amount.unit.currency:
            return False
        header = _ASIDE.sub("", self._header)
        if _SHARE_COLUMN.search(header) and not (
            _VALUED.search(header) or _PER_UNIT.search(header)
        ):
            return not self._has_currency_sign()
        for text in (self._label, self._section, stub_text(self._table)):
            text = _ASIDE.sub("", text)
            shares, per_unit = _SHARES.search(text), _PER_UNIT.search(text)
            if shares and not (per_unit and per_unit.start() < shares.end()):
                # A balance sheet tells the number of shares in the label of their value.
                return not re.search(r"\d,\d{3}|par value", self._label) and not (
                    _PER_UNIT.search(header) or self._row_has_currency()
                )
            if per_unit:
                break
        return False

    def _counts_things(self) -> bool:
        named = _COUNTED.search(self._label) or _COUNTED.search(self._header)
        return (
            bool(named or re.match(r"(?i)employees\b", self._header))
            and not self._amount.unit.currency
        )

    def _is_among_years(self) -> bool:
        """A year of maturity, say; but 2018 may be an amount where thousands go unmarked."""
        others = [amount for _, amount in self._in_column if amount is not self._amount]
        grouped = any(
            len(v.amount.digits) > 4 and not v.amount.numeral.decimals for v in self._table.values
        )
        return grouped or (bool(others) and all(amount.is_year for amount in others))

    def _is_percent(self) -> bool:
        label, header, *sections = self._nearby
        if header.percent and not (label.scales and header.scales):
            return not self._has_currency_sign() or not self._row_has_currency()
        if label.scales or header.scales:
            return False
        if label.percent:
            return not self._row_has_currency()
        decimals = self._amount.numeral.decimals
        first = self._row.line.values[0].amount
        if _is_marked_percent(first) and first.numeral.decimals == decimals:
            # Some tables mark only the first figure of a row.
            if _RATE.search(self._label) and sum(map(_is_marked_percent, self._row_amounts())) == 1:
                return True
        if self._follows_percent():
            return True
        if self._is_among_percents():
            return True
        declared = self._setting.declaration
        whole_table = declared.percent and not declared.scales and not self._has_currency_sign()
        in_section = bool(sections) and sections[0].percent and not self._row_has_currency()
        return (whole_table or in_section) and self._amount.numeral.value < 1000

    def _is_among_percents(self) -> bool:
        """The table opens with a row of them, and marks no figure as anything else."""
        lines = [line for line in self._table.body if line.values]
        first = [value.amount for value in lines[0].values]
        return (
            all(map(_is_marked_percent, first))
            and first[0].numeral.decimals == self._amount.numeral.decimals
            and all(
                _is_marked_percent(v.amount) for v in self._table.values if v.amount.unit != Unit()
            )
        )

    def _follows_percent(self) -> bool:
        """Accountants mark only the first and the last figure of a column."""
        marked = [pair for pair in self._upward if pair[1].unit != Unit()]
        if not marked or not _is_marked_percent(marked[0][1]):
            return False
        line, amount = marked[0]
        if all(_is_marked_percent(other) for _, other in [*marked, self._upward[-1]]):
            last = self._in_column[-1][1]
            return (
                _is_marked_percent(last) or amount.numeral.decimals == self._amount.numeral.decimals
            )
        # One row of rates between amounts does not turn the rows below it into rates.
        interrupts = _RATE.search(line.text) and not _RATE.search(self._label)
        return amount.numeral.decimals == self._amount.numeral.decimals and not interrupts

    def _row_amounts(self) -> list[Amount]:
        return [value.amount for value in self._row.line.values]

    def _row_has_currency(self) -> bool:
        return bool(_first_currency(self._row_amounts()[:1]))

    def _has_currency_sign(self) -> bool:
        """The column's nearest marked figure, from this one upward, has one."""
        marked = (amount.unit for _, amount in self._upward if amount.unit != Unit())
        return bool(next(marked, Unit()).currency)

    def _currency(self) -> str | None:
        declared = [d.currency for d in (*self._nearby, self._setting.declaration) if d.currency]
        in_table = {value.amount.unit.currency for value in self._table.values} - {None}
        signed = self._amount.unit.currency or (
            None
            if any(d.currency for d in self._nearby[:2])
            else _first_currency(amount for _, amount in self._upward)
        )
        fallback = in_table.pop() if len(in_table) == 1 else None
        return narrowed(signed, declared[0] if declared else fallback)


def _is_marked_percent(amount: Amount) -> bool:
    return amount.unit.measure is Measure.PERCENT


def _first_currency(amounts: Iterable[Amount]) -> str | None:
    return next(filter(None, (amount.unit.currency for amount in amounts)), None)
