"""A figure in a table, with the words and the other figures that bear on its unit."""

from __future__ import annotations

from functools import cached_property
from statistics import median_high

from pdfvision_gui.core.numbers.amounts import Amount
from pdfvision_gui.core.numbers.declarations import Declaration, declaration_in
from pdfvision_gui.core.numbers.vocabulary import Unit
from pdfvision_gui.core.tables.headers import stub_text
from pdfvision_gui.core.tables.page_tables import TableRow
from pdfvision_gui.core.tables.setting import Setting
from pdfvision_gui.core.tables.sheet import Line, Value


class FigureCell:
    def __init__(self, row: TableRow, value: Value, setting: Setting) -> None:
        self.row, self.table, self.setting = row, row.table, setting
        self.amount = value.amount
        self.decimals = value.amount.numeral.decimals
        self.column = row.table.column_of(value.box)
        self.label = row.label.text
        self.header = setting.headers[self.column].text
        self.section = row.sections[0].text if row.sections else ""
        self.stub = stub_text(row.table)
        self.by_label = declaration_in(self.label)
        self.by_header = declaration_in(self.header)

    @property
    def by_sections(self) -> list[Declaration]:
        """The nearest first."""
        return [declaration_in(section.text) for section in self.row.sections]

    @cached_property
    def in_row(self) -> list[Amount]:
        return [value.amount for value in self.row.line.values]

    @cached_property
    def in_column(self) -> list[tuple[Line, Amount]]:
        return [
            (line, value.amount)
            for line in self.table.body
            for value in line.values
            if value.box.x_overlap(self.table.columns[self.column]) > 0.5
        ]

    @cached_property
    def upward(self) -> list[tuple[Line, Amount]]:
        """The column from this cell to its top."""
        top = self.row.line.box.top
        return [(line, amount) for line, amount in self.in_column[::-1] if line.box.top <= top]

    @cached_property
    def marked_upward(self) -> list[tuple[Line, Amount]]:
        """Those that have a sign or a unit beside them. Accountants mark only a few."""
        return [(line, amount) for line, amount in self.upward if amount.unit != Unit()]

    @property
    def missing_decimals(self) -> int:
        """How many it lacks, if it is whole where most of its row and of its column are not."""
        if self.decimals or self.amount.is_year or len(self.amount.digits) < 2:
            return 0
        in_row = _usual_decimals(self.in_row)
        in_column = _usual_decimals([amount for _, amount in self.in_column])
        return in_row if in_row == in_column else 0

    @property
    def column_has_currency(self) -> bool:
        return any(amount.unit.currency for _, amount in self.marked_upward[:1])

    @property
    def row_has_currency(self) -> bool:
        return bool(self.in_row[0].unit.currency)


def _usual_decimals(amounts: list[Amount]) -> int:
    return median_high(amount.numeral.decimals for amount in amounts)
