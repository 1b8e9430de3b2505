"""Find the unit line that governs a table, wherever it stands."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pdfvision_gui.core.facts.grid import Grid
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.declarations import Declaration, declaration_in, is_unit_line
from pdfvision_gui.core.search.figure_detail import Clue
from pdfvision_gui.core.tables.model import RowKind, Table, TableText
from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.core.text.layer import Source, Span, TextLayer, as_shown
from pdfvision_gui.core.text.page import Page

_HEAD_OF_PAGE = 8
_MOST_ROWS_BETWEEN = 6
_STANDING_HINT = re.compile(
    r"tabular|tables|unlessotherwise|notesto|all(?:dollar)?(?:amounts|figures)"
)
_SCALE_HINT = re.compile(r"in(?:thousand|million|billion)s")
_SCALE_IN_WORDS = re.compile(r"(?i)in\s(?:thousand|million|billion)s")
_STANDING_RULE = re.compile(
    r"(?i)\b(?:tabular|all (?:dollar )?(?:amounts|figures)|(?:amounts|dollars) in (?:the )?tables)"
    r"(?:(?!following|below|above)[^.:]){0,80}\bin\s(?:thousand|million|billion)s[^.)]{0,160}"
    r"|notes to [^.\n]{0,30}statements[^.\n]{0,20}\n(?:[^.\n]{0,60}\n){0,2}"
    r"\([^)]{0,30}in (?:thousand|million|billion)s[^)]{0,120}\)"
)


class UnitLine(NamedTuple):
    declaration: Declaration = Declaration()
    clues: tuple[Clue, ...] = ()
    borrowed: bool = False
    """It was written for an earlier table, for the page or for the whole document."""


def unit_lines(grids: Sequence[Grid], heading: UnitLine | None) -> list[UnitLine]:
    """For each table of a page: its own, that of the table right above it, or the page's."""
    lines: list[UnitLine] = []
    for index, grid in enumerate(grids):
        line = _own(grid)
        if not has_scale(grid, line):
            if index and lines[-1].declaration.scales and _goes_on_from(grids[index - 1], grid):
                line = borrowed(line, lines[-1])
            elif heading:
                line = borrowed(line, heading)
        lines.append(line)
    return lines


def has_scale(grid: Grid, line: UnitLine) -> bool:
    """The table has a say on the scale, for all columns or for some."""
    by_column = (declaration_in(grid.header_texts[column]).scales for column in grid.columns)
    return line.declaration.scales or any(by_column)


def borrowed(own: UnitLine, other: UnitLine) -> UnitLine:
    declaration = other.declaration._replace(percent=own.declaration.percent)
    return UnitLine(declaration, other.clues, borrowed=True)


def page_unit_line(number: int, layer: TextLayer, text: str) -> UnitLine | None:
    """One at the head of the page, over any text or table. `text` is what a reader sees."""
    for row in layer.rows[:_HEAD_OF_PAGE]:
        line = as_shown(text[row.start : row.end])
        if len(row.cells) == 1 and len(line) < 140 and is_unit_line(line):
            return UnitLine(declaration_in(line), (Clue("unit", number, row.box),))
        holds_figures = len(row.cells) > 2 and re.search(r"\d,\d{3}", line)
        if holds_figures or len(line) > 90 or re.search("[a-z]{4}[.:]$", line):
            break
    return None


def may_hold_standing_rule(skeleton: str | None) -> bool:
    letters = skeleton and skeleton.replace("\n", "")
    return letters is None or bool(_SCALE_HINT.search(letters) and _STANDING_HINT.search(letters))


def standing_rule(page: Page) -> UnitLine | None:
    """A sentence such as "Tabular dollars are in millions", which holds for later pages too."""
    for layer in filter(None, map(page.layer, (Source.NATIVE, Source.OCR))):
        if not _SCALE_IN_WORDS.search(layer.text):
            continue
        for match in _STANDING_RULE.finditer(layer.text):
            span = Span(*match.span())
            declaration = declaration_in(layer.shown(span))
            if declaration.scales and not layer.hidden(span):
                box = Box.around(row.box for row, _ in layer.by_row(span))
                return UnitLine(declaration, (Clue("unit", page.number, box),))
    return None


def _own(grid: Grid) -> UnitLine:
    """From the nearest text that gives a scale."""
    table = grid.table
    opening = takewhile(lambda cell: table.rows[cell.row].kind is not RowKind.BODY, table.cells)
    places: list[Sequence[TableText]] = [
        grid.stub,
        *([cell] for cell in opening if not cell.header and is_unit_line(cell.text)),
        *([part] for part in reversed(table.above)),
        table.above,
        table.below,
    ]
    found = [declaration_in(" ".join(part.text for part in place)) for place in places]
    currency = next(filter(None, (declaration.currency for declaration in found)), None)
    for place, declaration in zip(places, found, strict=True):
        if declaration.scales:
            parts = [part for part in place if declaration_in(part.text).scales] or place
            return UnitLine(
                declaration._replace(currency=declaration.currency or currency, percent=False),
                tuple(Clue("unit", part.page, part.box) for part in parts),
            )
    return UnitLine(Declaration(currency=currency, percent=any(d.percent for d in found)))


def _goes_on_from(upper: Grid, lower: Grid) -> bool:
    """True for a further part under one title, with no sentence between the two."""
    table = lower.table
    own_lead = [part for part in table.above if part not in upper.table.above]
    if any(is_prose(part.text) and part.text.endswith((".", "。")) for part in own_lead):
        return False
    above, below = (grid.table.box.turned(-table.angle) for grid in (upper, lower))
    row_height = below.height / len(table.rows)
    if not 0 <= below.top - above.bottom + row_height < _MOST_ROWS_BETWEEN * row_height:
        return False
    has_header = any(cell.header for cell in table.cells)
    counts_something_else = has_header and upper.currencies and not lower.currencies
    return not counts_something_else and (not own_lead or _are_aligned(upper.table, table))


def _are_aligned(one: Table, other: Table) -> bool:
    return len(one.columns) == len(other.columns) and all(
        a.turned(-one.angle).x_overlap(b.turned(-one.angle)) > 0
        for a, b in zip(one.columns, other.columns, strict=True)
    )
