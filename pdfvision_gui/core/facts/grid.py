"""The figures in a table's cells, before anything is known of their unit or period."""

from __future__ import annotations

import re
from collections import defaultdict
from decimal import Decimal
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.numbers.amounts import Amount, Sign, find_amounts
from pdfvision_gui.core.numbers.declarations import declaration_in, is_unit_line
from pdfvision_gui.core.numbers.numerals import Numeral, Style
from pdfvision_gui.core.numbers.plain import PlainText
from pdfvision_gui.core.numbers.vocabulary import Measure, Unit, currency_of
from pdfvision_gui.core.tables.model import RowKind, Table, TableCell

_BESIDE_VALUES = re.compile(r"(?:[\W_]|\([a-z]{1,2}\)|\b(?:(?:[Uu]p )?to|[a-z]|[ERP]|CR|Cr)\b)*")
_NIL = re.compile(r"(?P<currency>[$€£¥])? ?\(?(?:[-–—―−‒]+|(?i:nil))\)? ?(?P<percent>%)?")
_DAY_AND_YEAR = re.compile(r"\d, (?:19|20)\d\d")
_OPENING_ASIDE = re.compile(r"\([^()]*\bin\b[^()]*\)")
_COMPANY = re.compile(r"(?i)\band (?:its )?subsidiar(?:ies|y companies)$")
_LARGEST_PERCENTAGE = 1_000
_FOOTNOTE = re.compile(r"\(\d\d?\)")


class CellAmount(NamedTuple):
    """An amount that has a cell to itself, or shares one only with other amounts."""

    cell: TableCell
    amount: Amount
    nil: bool = False


class Grid:
    def __init__(self, table: Table, style: Style) -> None:
        self.table = table
        self.amounts: list[CellAmount] = []
        self.worded: list[TableCell] = []
        """The cells that hold words, among which there may be figures too."""
        self.in_row: dict[int, list[Amount]] = defaultdict(list)
        self.in_column: dict[int, list[CellAmount]] = defaultdict(list)
        """These two leave out the dashes."""
        for cell in table.cells:
            in_body = table.rows[cell.row].kind is RowKind.BODY and not cell.header
            if not in_body or cell.column < table.label_columns:
                self.worded.append(cell)
            elif nil := _NIL.fullmatch(cell.text):
                self.amounts.append(CellAmount(cell, _zero(nil), nil=True))
            elif amounts := _only_amounts(cell.text, style):
                own = [CellAmount(cell, amount) for amount in amounts]
                self.amounts += own
                self.in_row[cell.row] += amounts
                self.in_column[cell.column] += own
            else:
                self.worded.append(cell)

    @cached_property
    def figures(self) -> list[Amount]:
        return [one.amount for one in self.amounts if not one.nil]

    @cached_property
    def columns(self) -> list[int]:
        """Those that hold figures or dashes."""
        return sorted({one.cell.column for one in self.amounts})

    @cached_property
    def currencies(self) -> set[str]:
        return {amount.unit.currency for amount in self.figures if amount.unit.currency}

    @cached_property
    def largest(self) -> Numeral:
        return max((amount.numeral for amount in self.figures), default=Numeral(Decimal(0), 0))

    @cached_property
    def share_with_cents(self) -> float:
        return sum(a.numeral.decimals >= 2 for a in self.figures) / max(len(self.figures), 1)

    @cached_property
    def groups_thousands(self) -> bool:
        return any(re.match(r"\d{1,3}\D\d{3}", amount.digits) for amount in self.figures)

    @cached_property
    def column_marks(self) -> dict[int, set[Unit]]:
        """The signs and units that stand anywhere in each column, also beside a dash."""
        marks: dict[int, set[Unit]] = defaultdict(set)
        for one in self.amounts:
            if any(one.amount.unit):
                marks[one.cell.column].add(one.amount.unit)
        return marks

    @cached_property
    def headers(self) -> dict[int, list[TableCell]]:
        """For each column, without a unit line that stands over all of the figures."""
        return {column: self._headers_of(column) for column in range(len(self.table.columns))}

    @cached_property
    def stub(self) -> list[TableCell]:
        """The header cells that speak of the whole table: those over the labels, and unit lines."""
        table = self.table
        headers = [cell for cell in table.cells if cell.header] or table.carried_headers
        stub = [cell for cell in headers if cell.column < table.label_columns]
        lines = [(cell, self._unit_line_for_all(cell)) for cell in headers if cell not in stub]
        return stub + [replace(cell, text=line) for cell, line in lines if line]

    @cached_property
    def header_texts(self) -> dict[int, str]:
        return {column: text_of(cells) for column, cells in self.headers.items()}

    @cached_property
    def stub_text(self) -> str:
        return text_of(self.stub)

    def _headers_of(self, column: int) -> list[TableCell]:
        own = [part for part in map(self._own_part, self.table.headers(column)) if part]
        upper, lowest = own[:-1], own[-1] if own else None
        sizes = [one.amount.numeral.value for one in self.in_column.get(column, ())]
        # "Percent change" may be centred so that it seems to span a column of amounts too.
        amounts = bool(sizes) and median(sizes) >= _LARGEST_PERCENTAGE
        return [
            cell
            for cell in (*upper, lowest)
            if cell and not (cell is not lowest and amounts and declaration_in(cell.text).percent)
            if not (cell.column_span == len(self.columns) and _COMPANY.search(cell.text))
        ]

    def _own_part(self, cell: TableCell) -> TableCell | None:
        line = self._unit_line_for_all(cell) if cell.column >= self.table.label_columns else ""
        rest = cell.text.removeprefix(line).strip()
        return replace(cell, text=rest) if rest else None

    def _unit_line_for_all(self, cell: TableCell) -> str:
        """One that is centred over the figures, or set flush right over the topmost header."""
        if len(self.columns) < 2 or not declaration_in(cell.text).scales:
            return ""
        before = sum(column < cell.column for column in self.columns)
        after = sum(column >= cell.columns.stop for column in self.columns)
        centred = before == after and (not before or cell.column_span > 1)
        if centred and is_unit_line(cell.text):
            return cell.text
        opening = _OPENING_ASIDE.match(cell.text)
        topmost = cell in self.table.headers(self.columns[-1])[:1]
        return opening[0] if opening and topmost and is_unit_line(opening[0]) else ""


def text_of(cells: list[TableCell]) -> str:
    return without_marks(" ".join(cell.text for cell in cells))


@lru_cache(maxsize=4_096)
def without_marks(text: str) -> str:
    """Without raised footnote marks."""
    return text if text.isascii() else " ".join(PlainText(text).text.split())


def _zero(nil: re.Match[str]) -> Amount:
    currency = currency_of(nil["currency"]) if nil["currency"] else None
    unit = Unit(0, currency, Measure.PERCENT if nil["percent"] else None)
    return Amount(0, nil.end(), "", Numeral(Decimal(0), 0), Sign.NONE, unit)


@lru_cache(maxsize=16_384)
def _only_amounts(cell_text: str, style: Style) -> tuple[Amount, ...]:
    """Nothing for a cell that also holds words, or a date."""
    # The tab tells the reader of amounts that they fill a cell.
    text = PlainText(f"\t{cell_text}").text
    amounts = find_amounts(text, style)
    edges = [0, *(edge for amount in amounts for edge in (amount.start, amount.end)), len(text)]
    rest = " ".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    if not amounts or not _BESIDE_VALUES.fullmatch(rest) or _DAY_AND_YEAR.search(text):
        return ()
    return amounts[0], *(a for a in amounts[1:] if not _FOOTNOTE.fullmatch(text, a.start, a.end))
