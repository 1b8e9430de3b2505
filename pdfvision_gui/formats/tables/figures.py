"""A table together with what its figures are, and each figure as a spreadsheet's number."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.tables.model import Table, TableCell

# Anything else in the cell, such as "billion", "<" or a second number, would be lost in a number.
_ONLY_A_NUMBER = re.compile(
    r"(?:[A-Z]{0,3}[$€£¥₹]|[A-Z]{3}|[ (+△▲−–-])*(?P<digits>[\d.,'’ ]*\d)[ )%$€£¥]*"
    r"(?:[*†¹²³⁰⁴-⁹⁽⁾, ]|\([a-z]\))*"
)
_LEADING_ZERO = re.compile(r"0\d")
_MOST_DIGITS = 15
"""Spreadsheets round what is longer, such as an account number."""


class CellNumber(NamedTuple):
    """As printed, with its sign but without the table's scale."""

    value: Decimal
    is_percent: bool
    is_grouped: bool

    @property
    def text(self) -> str:
        return f"{self.value:f}%" if self.is_percent else f"{self.value:f}"

    @property
    def stored(self) -> Decimal:
        """What a spreadsheet holds for it: 0.035 for 3.5%."""
        return self.value.scaleb(-2) if self.is_percent else self.value

    @property
    def number_format(self) -> str:
        decimals = len(f"{self.value:f}".partition(".")[2])
        digits = ("#,##0" if self.is_grouped else "0") + ("." + "0" * decimals if decimals else "")
        return f"{digits}%" if self.is_percent else digits


class TableFigures(NamedTuple):
    table: Table
    facts: Mapping[tuple[int, int], Fact]
    """By row and column, for the cells that hold one figure."""

    @classmethod
    def of_page(cls, tables: Sequence[Table], facts: Sequence[Fact]) -> list[TableFigures]:
        counts = Counter(fact.cell for fact in facts)
        by_table: list[dict[tuple[int, int], Fact]] = [{} for _ in tables]
        for fact in facts:
            is_alone = counts[fact.cell] == 1 and not fact.doubt
            if fact.cell and fact.cell.table < len(tables) and is_alone:
                by_table[fact.cell.table][fact.cell.row, fact.cell.column] = fact
        return list(map(cls, tables, by_table))

    def number(self, cell: TableCell) -> CellNumber | None:
        """None for a cell that has to stay text, such as a dash or a range."""
        fact = self.facts.get((cell.row, cell.column))
        match = _ONLY_A_NUMBER.fullmatch(cell.text)
        if not fact or fact.nil or not match or _LEADING_ZERO.match(digits := match["digits"]):
            return None
        step = fact.step.scaleb(-fact.unit.exponent).normalize()
        if sum(map(str.isdigit, digits)) > _MOST_DIGITS:
            return None
        value = fact.printed.quantize(min(step, Decimal(1)))
        is_grouped = len(digits) > len(f"{value:f}")
        return CellNumber(-value if fact.value < 0 else value, "%" in cell.text, is_grouped)
