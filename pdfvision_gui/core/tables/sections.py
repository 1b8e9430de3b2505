"""Work out which section rows each row of a table stands under."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from pdfvision_gui.core.numbers.declarations import declaration_in
from pdfvision_gui.core.tables.model import RowKind, Table, TableRow

_SAME_INDENT = 0.3
_CENTRED = 8.0
_TOTAL = re.compile(
    r"(?i)(?:sub)?total\b|worldwide$|consolidated$"
    r"|net (?:cash|increase|decrease)|cash (?:provided|used)"
)
_CLOSING_BALANCE = re.compile(r"(?i)\b(?:ending|closing) balance|\bbalance,? (?:at )?end of")
_ONLY_REFERS = re.compile(r"(?i)commitments,? (?:and|&) contingen|\d,\d{3},\d{3}")
_WORD = re.compile(r"[^\W\d_]{4,}")


@dataclass(slots=True)
class _Section:
    label: str
    indent: float
    prominence: tuple[bool, ...]
    has_rows: bool = False
    indents_rows: bool = False


def with_sections(table: Table, carried: Sequence[str] = ()) -> Table:
    """`carried` are the sections that were still open at the end of the page before."""
    if not carried and not any(row.kind is RowKind.SECTION for row in table.rows):
        return table
    paths = zip(table.rows, _paths(table.rows, carried), strict=True)
    return replace(table, rows=tuple(replace(row, sections=path) for row, path in paths))


def _paths(rows: Sequence[TableRow], carried: Sequence[str]) -> Iterator[tuple[str, ...]]:
    stack = [_Section(label, 0.0, (False,), has_rows=True) for label in carried]
    for row in rows:
        if row.kind is RowKind.HEADER:
            yield ()
        elif row.kind is RowKind.SECTION:
            section = _section(row)
            while stack and _is_ended_by(stack[-1], section):
                stack.pop()
            yield tuple(open_.label for open_ in stack)
            # Such a line is a row without figures, or the rest of the label above it.
            if row.label.endswith(":") or not _ONLY_REFERS.search(row.label):
                _note_first_row(stack, row)
                stack.append(section)
        else:
            closed = _totalled(stack, row)
            if closed is None and stack and _is_subtotal_in_scale(row, stack[-1]):
                stack[-1].indents_rows = False
            if closed is not None:
                del stack[closed + 1 :]
            while closed is None and row.label and stack and _is_outside(row, stack[-1]):
                stack.pop()
            yield tuple(open_.label for open_ in stack)
            _note_first_row(stack, row)
            if closed is not None:
                del stack[closed:]


def _note_first_row(stack: list[_Section], row: TableRow) -> None:
    if stack and not (section := stack[-1]).has_rows:
        section.has_rows = True
        section.indents_rows = row.indent > section.indent + _SAME_INDENT


def _section(row: TableRow) -> _Section:
    centred = row.indent > _CENTRED
    prominence = centred, row.label.isupper(), row.bold, not row.label.endswith(":")
    return _Section(row.label, -1.0 if centred else row.indent, prominence)


def _is_ended_by(open_: _Section, section: _Section) -> bool:
    if not open_.has_rows:
        # "Assets" directly over "Current assets" holds it.
        return section.prominence > open_.prominence
    if abs(open_.indent - section.indent) > _SAME_INDENT:
        return open_.indent > section.indent
    return open_.prominence[:3] <= section.prominence[:3] and (
        open_.prominence <= section.prominence or not open_.indents_rows
    )


def _is_outside(row: TableRow, section: _Section) -> bool:
    if row.indent < section.indent - _SAME_INDENT:
        return section.has_rows
    is_flush = row.indent < section.indent + _SAME_INDENT
    return is_flush and section.indents_rows and not _CLOSING_BALANCE.search(row.label)


def _is_subtotal_in_scale(row: TableRow, section: _Section) -> bool:
    """Under "Connections ('000):" a flush total and the rows after it are in thousands too."""
    return bool(_TOTAL.match(row.label) and declaration_in(section.label).scales)


def _totalled(stack: list[_Section], row: TableRow) -> int | None:
    """The section whose total the row is, as "Total current assets" is of "Current assets:"."""
    if not stack or not _TOTAL.match(row.label):
        return None
    words = _words(row.label) - {"total", "subtotal", "worldwide", "consolidated"}
    if not words:
        return len(stack) - 1 if row.indent > stack[-1].indent - _SAME_INDENT else None
    names = [_words(section.label) - {"flow", "from"} for section in stack]
    for index in reversed(range(len(stack))):
        # "Total cash and equivalents" does not close "Cash", nor "Total current assets" "Assets".
        if names[index] and names[index] == words - {"provided", "used", "from"}:
            return index
    is_cash_flow = "activitie" in words and names[-1] and names[-1] <= words
    return len(stack) - 1 if is_cash_flow else None


def _words(label: str) -> set[str]:
    return {word.removesuffix("s") for word in _WORD.findall(label.lower())}
