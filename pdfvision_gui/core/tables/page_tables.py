"""The tables of one layer, found as they are needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pdfvision_gui.core.tables.headers import Header, column_headers
from pdfvision_gui.core.tables.labels import Label, row_label, sections_of
from pdfvision_gui.core.tables.sheet import Line, Sheet
from pdfvision_gui.core.tables.table import Table, table_around
from pdfvision_gui.core.text.layer import Row, TextLayer

_WRAP_REACH = (0, 1, -1, 2, -2, 3)
_SAYS_LITTLE = re.compile(r"(?i)\W*(?:basic|diluted|high|low|total|subtotal|other|net)\W*")
_NAMES_UNIT = re.compile(r"(?i)\bper\b|\(.*[a-z$€£]/[a-z].*\)")


@dataclass(frozen=True, eq=False)
class TableRow:
    table: Table
    line: Line
    label: Label

    @cached_property
    def sections(self) -> list[Label]:
        return sections_of(self.table, self.label)

    @cached_property
    def name(self) -> str:
        """The label; after its section's where it does not tell the row from others."""
        text, table = self.label.text, self.table
        repeated = any(
            other is not self.line and other.phrases and other.phrases[0].text == text
            for other in table.body
            if other.is_data
        )
        for section in self.sections[:1]:
            indented = section.lines[0].box.left < self.label.lines[0].box.left - 1
            gives_unit = (
                indented and _NAMES_UNIT.search(section.text) and not _NAMES_UNIT.search(text)
            )
            if not text or repeated or gives_unit or _SAYS_LITTLE.fullmatch(text):
                return f"{section.text.rstrip(': —')}: {text}".rstrip(": ")
        return text


class PageTables:
    def __init__(self, layer: TextLayer) -> None:
        self.sheet = Sheet(layer)
        self._tables: dict[Row, Table | None] = {}
        self._rows: dict[tuple[Table, int], TableRow] = {}
        self._headers: dict[Table, list[Header]] = {}

    def row_at(self, offset: int) -> TableRow | None:
        """The row of figures that holds this offset of the layer, in a figure or in its label."""
        rows = self.sheet.layer.rows
        index = self.sheet.layer.row_index(offset)
        for near in (index + step for step in _WRAP_REACH):
            if 0 <= near < len(rows) and (table := self._table(near)):
                at = next(at for at, line in enumerate(table.body) if rows[near] in line.rows)
                label = row_label(table, at)
                if any(rows[index] in line.rows for line in label.lines):
                    row = TableRow(table, table.body[at], label)
                    return self._rows.setdefault((table, at), row)
        return None

    def headers(self, table: Table) -> list[Header]:
        if table not in self._headers:
            self._headers[table] = column_headers(table)
        return self._headers[table]

    def table_of(self, line: Line) -> Table | None:
        indexes = (self.sheet.layer.row_index(row.start) for row in line.rows)
        return next(filter(None, map(self._table, indexes)), None)

    def from_the_end(self) -> Iterator[Table]:
        return filter(None, map(self._table, reversed(range(len(self.sheet.layer.rows)))))

    def _table(self, index: int) -> Table | None:
        row = self.sheet.layer.rows[index]
        if not self.sheet.line(index).values:
            return None
        if row not in self._tables:
            table = self._tables[row] = table_around(self.sheet, index)
            for line in table.body if table else ():
                for other in line.rows:
                    self._tables.setdefault(other, table)
        return self._tables[row]
