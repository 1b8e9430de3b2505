"""One fact for each figure in a table's cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from pdfvision_gui.core.facts.cell_periods import CHANGE, GROWTH_IN_NAME, TablePeriods
from pdfvision_gui.core.facts.cell_units import FigureCell, is_per_share, is_reference, unit_of
from pdfvision_gui.core.facts.fact import CellAddress, Fact, Statement
from pdfvision_gui.core.facts.grid import CellAmount, Grid, without_marks
from pdfvision_gui.core.facts.unit_lines import UnitLine
from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.numbers.declarations import declaration_in, is_unit_line
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.mentions import periods_in, without_periods
from pdfvision_gui.core.search.figure_detail import Clue
from pdfvision_gui.core.tables.model import RowKind
from pdfvision_gui.core.text.layer import Source, Span, TextLayer

_SAYS_LITTLE = re.compile(r"(?i)\W*(?:basic|diluted|high|low|total|subtotal|other|net)\W*")
_NAMES_UNIT = re.compile(r"(?i)\bper\b|\(.*[a-z$€£]/[a-z].*\)")
_ASIDE = re.compile(r"\([^()]*\)")
_NOTE_MARK = re.compile(r"(?<=\S) ?(?:\((?:\d{1,2}|[a-z])\),?)+(?=:?$)|\*+$|(?i:\(unaudited\))")
_CHANGE_ROW = re.compile(
    rf"(?i)^(?:%|percent(?:age)?|\$) ?(?:change|increase|growth)|\bgrowth\b(?!{GROWTH_IN_NAME})"
)


class TableContext(NamedTuple):
    """What the rest of the document says of a table."""

    table_index: int
    layer_index: int
    layer: TextLayer
    unit_line: UnitLine
    calendar: FiscalCalendar
    headings: tuple[str, ...]
    statement: Statement | None


class _RowWords(NamedTuple):
    label: str
    sections: tuple[str, ...]
    name: str
    clues: tuple[Clue, ...]


class _ColumnWords(NamedTuple):
    headers: tuple[str, ...]
    subject: str
    name: str
    clues: tuple[Clue, ...]


class TableFacts:
    def __init__(self, grid: Grid, context: TableContext) -> None:
        self._grid, self._table, self._context = grid, grid.table, context
        self._periods = TablePeriods(grid, context.calendar, context.statement)
        self._rows = {row: self._row_words(row) for row in {a.cell.row for a in grid.amounts}}
        self._columns = {column: self._column_words(column) for column in grid.columns}
        self._stub = _subject_words(grid.stub_text)

    def __iter__(self) -> Iterator[Fact]:
        shared = Counter((one.cell.row, one.cell.column) for one in self._grid.amounts)
        for own in self._grid.amounts:
            cell = FigureCell(self._grid, own, self._context.unit_line)
            if not is_reference(cell):
                yield self._fact(own, cell, alone=shared[cell.row, cell.column] == 1)

    def _fact(self, own: CellAmount, cell: FigureCell, *, alone: bool) -> Fact:
        context, amount, unit = self._context, own.amount, unit_of(cell)
        row, column = self._rows[cell.row], self._columns[cell.column]
        size = amount.numeral.value.scaleb(unit.exponent)
        span = self._span(own, alone)
        scaled_by_line = unit.exponent and not (
            amount.unit.exponent or cell.by_label.scales or cell.by_header.scales
        )
        # Cents that a unit line passes over are "except per share".
        unscaled = cell.unit_line.declaration.scales and not unit.exponent
        is_price = bool(unscaled and unit.currency and cell.decimals >= 2)
        missing = cell.missing_decimals if context.layer.source is Source.OCR else 0
        return Fact(
            value=-size if amount.sign in (Sign.MINUS, Sign.BRACKETS) else size,
            step=Decimal(1).scaleb(unit.exponent - cell.decimals),
            unit=unit,
            text=own.cell.text if alone else context.layer.shown(span),
            page=self._table.page,
            layer_index=context.layer_index,
            span=span,
            box=own.cell.box,
            label=row.label,
            sections=row.sections,
            headers=column.headers,
            column=column.subject,
            stub=self._stub,
            title=self._table.title,
            headings=context.headings,
            statement=context.statement,
            period=self._periods.of(cell.row, cell.column),
            per_share=not unit.measure and (is_per_share(cell) or is_price),
            change=self._changes[cell.column] or bool(_CHANGE_ROW.search(row.label)),
            nil=own.nil,
            doubt="OCR may have missed a decimal point" if missing else None,
            missing_decimals=missing,
            cell=CellAddress(context.table_index, cell.row, cell.column),
            row_name=row.name,
            column_name=column.name,
            clues=row.clues + column.clues + (context.unit_line.clues if scaled_by_line else ()),
        )

    def _span(self, own: CellAmount, alone: bool) -> Span:
        """The whole cell, or in a cell such as "1.5% - 2.0%" the digits of this amount."""
        whole = Span(min(own.cell.spans).start, max(own.cell.spans).end)
        if alone:
            return whole
        text, digits = self._context.layer.text, own.amount.digits
        start = text.find(digits, whole.start + max(own.amount.start - 3, 0), whole.end)
        return Span(start, start + len(digits)) if start >= 0 else whole

    @cached_property
    def _changes(self) -> dict[int, bool]:
        """Under "Sales vs. prior period", a column headed by one year holds that year's sales."""
        changes = {}
        for column in self._grid.columns:
            words = {word.lower() for word in CHANGE.findall(self._grid.header_texts[column])}
            lowest = "".join(cell.text for cell in self._grid.headers[column][-1:])
            is_year = (
                words <= {"vs", "versus"} and len(periods_in(self._grid.header_texts[column])) == 1
            )
            changes[column] = bool(words) and not (is_year and lowest.isdecimal())
        return changes

    @cached_property
    def _label_counts(self) -> Counter[str]:
        return Counter(row.label for row in self._table.rows if row.kind is RowKind.BODY)

    def _row_words(self, index: int) -> _RowWords:
        table, row = self._table, self._table.rows[index]
        label = _tidied(row.label)
        sections = tuple(_tidied(section) for section in row.sections if not is_unit_line(section))
        name = label or "Total"
        if sections:
            gives_unit = _NAMES_UNIT.search(sections[-1]) and not _NAMES_UNIT.search(label)
            repeated = self._label_counts[row.label] > 1
            if not label or repeated or gives_unit or _SAYS_LITTLE.fullmatch(label):
                name = f"{sections[-1]}: {label}".rstrip(": ")
        clues = tuple(Clue("label", c.page, c.box.rounded()) for c in table.label_cells(index))
        return _RowWords(label or "".join(sections[-1:]), sections, name, clues)

    def _column_words(self, column: int) -> _ColumnWords:
        cells = self._grid.headers[column]
        name = " ".join(filter(None, (_without_unit(without_marks(c.text)) for c in cells)))
        if name and not any(mention.year for mention in periods_in(name)):
            name = f"{self._date_for_all} {name}".strip()
        return _ColumnWords(
            tuple(without_marks(cell.text) for cell in cells),
            _subject_words(" ".join(_tidied(cell.text) for cell in cells)),
            name,
            tuple(Clue("header", cell.page, cell.box.rounded()) for cell in cells),
        )

    @cached_property
    def _date_for_all(self) -> str:
        """A period that stands over the labels, or on the last line over the table."""
        for part in reversed((*self._table.above[-1:], *self._grid.stub)):
            mentions = periods_in(part.text)
            if len(mentions) == 1 and mentions[0].year and not _subject_words(part.text):
                return part.text[mentions[0].start : mentions[0].end]
        return ""


def _tidied(label: str) -> str:
    return _NOTE_MARK.sub("", without_marks(label)).rstrip(": —").strip()


@lru_cache(maxsize=1_024)
def _without_unit(header: str) -> str:
    """The header without a unit line at its end, as in "2023 £m" and "GDP (US$ bn)"."""
    if not declaration_in(header).scales:
        return header
    starts = (word.start() for word in re.finditer(r"(?<!\S)(?![12]\d{3}\b)\S", header))
    unit = next((start for start in starts if is_unit_line(header[start:])), len(header))
    return header[:unit].strip()


def _subject_words(header: str) -> str:
    """Without periods and unit lines."""
    text = _ASIDE.sub(lambda aside: "" if declaration_in(aside[0]).scales else aside[0], header)
    return _without_unit(without_periods(text))
