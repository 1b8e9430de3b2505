"""A table as lines that may add up: its rows, or its columns. Both are footed alike."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.numbers.vocabulary import Measure
from pdfvision_gui.core.tables.model import RowKind, Table

_TOTAL = (
    r"(?:(?:grand|sub)[- ]?)?totals?|totaux|totale|sum|summe|gesamt|insgesamt|zwischensumme|totaal"
    r"|合計|小計|総計|合计|总计|סה\"כ|סך הכל"
)
_CALLED_TOTAL = re.compile(rf"(?i)^\W*(?:{_TOTAL})(?!\w)|(?:\b|(?<=[^\x00-\x7f]))(?:{_TOTAL})\W*$")
_BARE_TOTAL = re.compile(rf"(?i)\W*(?:{_TOTAL})(?: due| amount)?\W*")
_NO_SUM = re.compile(r"(?i)%|\b(?:percent\w*|ratio|as a share|of total|to total|return|lump)\b")
_RESULT = re.compile(
    r"(?i)\b(?:net|gross|income|earnings|profit|loss|margin|ebit\w*|balances?|end|ending|closing"
    r"|activities|adjusted|consolidated|result|funded status|free cash|outstanding"
    r"|(?:non|un)-?vested|as of|effective|diluted)\b"
)
_RESULT_COLUMN = re.compile(
    r"(?i)\b(?:net|balances?|end|ending|closing|adjusted|consolidated|fair value|carrying|year)\b"
)
_OWN_SCALE = re.compile(r"\d ?[A-Za-z万億]{2}|\d[kmbKMB万億]")
_RATES = (Measure.PERCENT, Measure.POINTS, Measure.RATIO, Measure.MULTIPLE)


class Quantity(Enum):
    """Only figures of one quantity add up."""

    AMOUNT = auto()
    COUNT = auto()
    PER_SHARE = auto()
    RATE = auto()


class Term(NamedTuple):
    """A figure as a whole number of the table's smallest step.

    It counts as printed: a column adds up whatever scale we took each of its rows to have.
    """

    fact: Fact
    value: int
    step: int
    quantity: Quantity

    @property
    def scale(self) -> Decimal:
        return _unseen_scale(self.fact)

    @property
    def number(self) -> Decimal:
        return self.fact.value / self.scale


@dataclass(frozen=True, eq=False)
class TableLine:
    label: str
    terms: dict[Hashable, Term]
    """A row's by column, and a column's by row."""
    called_total: bool
    cues: int
    """How many of its type and its words suggest a total, as those of "Gross profit" do."""
    sections: tuple[str, ...] = ()
    indent: float = 0.0
    name: str = ""
    """What it shares with the same line of other sections, such as "sales" in each segment."""
    unread: frozenset[Hashable] = frozenset()
    """Where it has something other than one figure, such as "(b)" or "n/a"."""

    @property
    def is_bare_total(self) -> bool:
        """It says "Total", alone or with the name of its section, so that it sums all of that."""
        if not self.called_total:
            return False
        named = bool(self.sections) and self.name == _name(self.sections[-1])
        return named or bool(_BARE_TOTAL.fullmatch(self.label))


TablePart = tuple[Table, Sequence[Fact]]
"""A table, or one page of it, with the facts of its cells."""


def rows_of(parts: Sequence[TablePart]) -> list[TableLine]:
    """The rows with figures, of all the parts of one table."""
    unit = _smallest_step([fact for _, facts in parts for fact in facts])
    lines = []
    for table, facts in parts:
        terms: dict[int, dict[Hashable, Term]] = defaultdict(dict)
        for (index, column), fact in _by_cell(facts).items():
            terms[index][column] = _term(fact, unit, counts_apart=False)
        body = [row for row in table.rows if row.kind is RowKind.BODY]
        # Where nearly every row is ruled or bold, that says nothing.
        rules_tell = sum(row.ruled_above for row in body) < 0.7 * len(body)
        bold_tells = sum(row.bold for row in body) < 0.7 * len(body)
        for index, own in terms.items():
            row, fact = table.rows[index], next(iter(own.values())).fact
            label = fact.label if row.label else ""
            by_type = (row.ruled_above and rules_tell) or (row.bold and bold_tells)
            cues = by_type + (not label or bool(_RESULT.search(label)))
            unread = frozenset(cell.column for cell in table.row_cells(index)) - own.keys()
            unread -= frozenset(range(table.label_columns))
            line = TableLine(
                label,
                own,
                _is_called_total(label),
                cues,
                fact.sections,
                row.indent,
                _name(label),
                unread,
            )
            lines.append(line)
    return lines


def columns_of(table: Table, facts: Sequence[Fact]) -> Iterator[list[TableLine]]:
    """The runs of columns that may add up across: those of each period, and all of them."""
    unit = _smallest_step(facts)
    terms: dict[int, dict[Hashable, Term]] = defaultdict(dict)
    for (row, column), fact in _by_cell(facts).items():
        terms[column][row] = _term(fact, unit, counts_apart=True)
    lines = [_column(table, column, own) for column, own in sorted(terms.items())]
    periods = {line: _period_key(line) for line in lines}
    for period in dict.fromkeys(filter(None, periods.values())):
        group = [line for line in lines if periods[line] == period]
        if 2 < len(group) < len(lines):
            yield group
    if len(lines) > 2:
        yield lines


def _column(table: Table, column: int, terms: dict[Hashable, Term]) -> TableLine:
    fact = next(iter(terms.values())).fact
    headers = [re.sub(r"\(.*?\)", "", header).strip() for header in fact.headers]
    called = fact.column if _is_called_total(fact.column) else ""
    label = next(filter(_is_called_total, reversed(headers)), called or fact.column_name)
    suggests = bool(_RESULT_COLUMN.search(" ".join(headers[-2:])))
    unread = frozenset(cell.row for cell in table.cells if cell.column == column) - terms.keys()
    name = _name(headers[-1]) if headers else ""
    return TableLine(label, terms, _is_called_total(label), int(suggests), name=name, unread=unread)


def _period_key(line: TableLine) -> Hashable:
    """The period that its headers give. In a statement of equity, each row has its own."""
    facts = [term.fact for term in line.terms.values()]
    dated = re.search(r"\d\d", " ".join(facts[0].headers))
    return (
        max((f.period.end, f.period.months) if f.period else ("", 0) for f in facts)
        if dated
        else None
    )


def _by_cell(facts: Sequence[Fact]) -> dict[tuple[int, int], Fact]:
    """Without the cells that hold several figures, such as a range."""
    cells: dict[tuple[int, int], list[Fact]] = defaultdict(list)
    for fact in facts:
        if fact.cell:
            cells[fact.cell.row, fact.cell.column].append(fact)
    return {place: own[0] for place, own in cells.items() if len(own) == 1}


def _smallest_step(facts: Sequence[Fact]) -> Decimal:
    return min((fact.step / _unseen_scale(fact) for fact in facts), default=Decimal(1))


def _unseen_scale(fact: Fact) -> Decimal:
    """The scale that only a heading gives it."""
    return Decimal(1).scaleb(0 if _OWN_SCALE.search(fact.text) else fact.unit.exponent)


def _term(fact: Fact, unit: Decimal, *, counts_apart: bool) -> Term:
    """Down a column, a row that adds to shares often does not say that it counts shares."""
    quantity = Quantity.AMOUNT
    if fact.unit.measure in _RATES:
        quantity = Quantity.RATE
    elif fact.per_share:
        quantity = Quantity.PER_SHARE
    elif counts_apart and fact.unit.measure:
        quantity = Quantity.COUNT
    scale = _unseen_scale(fact)
    return Term(fact, int(fact.value / scale / unit), int(fact.step / scale / unit), quantity)


def _is_called_total(label: str) -> bool:
    """False for "% of total" and "Total capital ratio"."""
    return bool(_CALLED_TOTAL.search(label)) and not _NO_SUM.search(re.sub(r"\(.*?\)", "", label))


def _name(label: str) -> str:
    return " ".join(re.findall(r"\w+", _CALLED_TOTAL.sub("", label).lower()))
