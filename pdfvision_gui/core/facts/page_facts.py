"""All facts of a page: those of its tables and those of its sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from pdfvision_gui.core.facts.fact import Fact, Statement
from pdfvision_gui.core.facts.grid import Grid, without_marks
from pdfvision_gui.core.facts.headings import HeadingTrail, statement_named
from pdfvision_gui.core.facts.prose_facts import ProseContext, paragraph_facts
from pdfvision_gui.core.facts.table_facts import TableContext, TableFacts
from pdfvision_gui.core.facts.unit_lines import (
    UnitLine,
    borrowed,
    has_scale,
    page_unit_line,
    unit_lines,
)
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.tables.reader import page_tables, printed_layer
from pdfvision_gui.core.text.flow import blocks_of, resumptions
from pdfvision_gui.core.text.layer import Row, Source, Span, TextLayer, as_shown
from pdfvision_gui.core.text.page import Page

_SCALED_IN_PROSE = re.compile(r"[$€£¥]\s?[\d.,]+\s(?:thousand|[mb]illion)")
_CUT_OFF = "its scale may stand on the next page"


class PageFactReader:
    """Reads in two steps, so that a caller looks for a standing rule only where one is needed."""

    def __init__(self, page: Page, tables: Sequence[Table], layer: TextLayer | None = None) -> None:
        self._page = page
        self._layer = layer or printed_layer(page)
        self._text = self._layer.live_text() if self._layer else ""
        self._style = Style.of(self._text)
        self._grids = [Grid(table, self._style) for table in paced(tables)]
        self._heading = (
            page_unit_line(page.number, self._layer, self._text) if self._layer else None
        )
        self._unit_lines = unit_lines(self._grids, self._heading)

    @property
    def lacks_scale(self) -> bool:
        """A table of money names no scale, so that a rule on an earlier page may give it one."""
        return any(map(_lacks_scale, self._grids, self._unit_lines))

    def facts(
        self, calendar: FiscalCalendar, rule: UnitLine | None, trail: HeadingTrail
    ) -> tuple[Fact, ...]:
        """`trail` holds the headings that the page starts under, and is moved on to its end."""
        trail.turn_page()
        found: list[Fact] = []
        for index, layer in enumerate(self._page.layers):
            context = ProseContext(
                self._page.number, index, layer, self._text, self._style, calendar
            )
            if layer is self._layer:
                found += self._printed_facts(context, rule, trail)
            elif layer.source is Source.OCR:
                found += self._pictured_facts(context, rule, found)
            elif layer.source in (Source.FORM_FIELD, Source.ANNOTATION) and layer.drawn:
                context = context._replace(text=layer.live_text(), headings=trail.headings)
                found += paragraph_facts([Span(0, len(layer.text))], context)
        return tuple(sorted(found, key=lambda fact: fact.cell is None))

    def _pictured_facts(
        self, context: ProseContext, rule: UnitLine | None, known: list[Fact]
    ) -> list[Fact]:
        """OCR reads a page's own text again. Only what it adds, from pictures, is new."""
        tables = page_tables(self._page, layer=context.layer)
        reader = PageFactReader(self._page, tables, context.layer)
        context = context._replace(text=reader._text, style=reader._style)
        shift = len(self._grids)
        return [
            replace(fact, cell=fact.cell and fact.cell._replace(table=fact.cell.table + shift))
            for fact in reader._printed_facts(context, rule, HeadingTrail())
            if not any(fact.box.shared_area(other.box) for other in known)
        ]

    def _printed_facts(
        self, context: ProseContext, rule: UnitLine | None, trail: HeadingTrail
    ) -> Iterator[Fact]:
        # Where sentences spell their scales out, the page's unit line is for its tables alone.
        if self._heading and not _SCALED_IN_PROSE.search(self._text):
            context = context._replace(unit_line=self._heading)
        starts = [
            min(span.start for c in grid.table.cells for span in c.spans) for grid in self._grids
        ]
        paragraphs = self._paragraphs(context.layer)
        statement = None
        order = [(start, index, None) for index, start in enumerate(starts)]
        for _, index, rows in paced(sorted([*order, *((p[0].start, -1, p) for p in paragraphs)])):
            if rows is None:
                statement = self._statement(index, trail.latest, statement)
                under = context._replace(headings=trail.headings)
                yield from self._table_facts(index, under, rule, statement)
                trail.pass_body()
                continue
            spans = [Span(row.start, row.end) for row in rows]
            text = " ".join(as_shown(self._text[start:end]).strip() for start, end in spans)
            if not trail.take(without_marks(text), rows):
                facts = paragraph_facts(spans, context._replace(headings=trail.headings))
                yield from (self._doubted_if_cut(fact, rows, paragraphs) for fact in facts)

    def _table_facts(
        self, index: int, context: ProseContext, rule: UnitLine | None, statement: Statement | None
    ) -> Iterator[Fact]:
        grid, line = self._grids[index], self._unit_lines[index]
        if rule and _lacks_scale(grid, line):
            line = borrowed(line, rule)
        where = index, context.layer_index, context.layer
        about = TableContext(*where, line, context.calendar, context.headings, statement)
        in_cells = list(TableFacts(grid, about))
        yield from in_cells
        # The row tells the period of the figures among its words, and a heading does not.
        in_table = context._replace(unit_line=line, headings=())
        for cell in grid.worded:
            if worded := list(paragraph_facts(cell.spans, in_table)):
                row = [fact for fact in in_cells if fact.cell and fact.cell.row == cell.row]
                label = "" if cell.header else without_marks(grid.table.rows[cell.row].label)
                for fact in _dated_by_row(worded, row):
                    yield replace(
                        fact, title=grid.table.title, row_name=label, headings=context.headings
                    )

    def _statement(
        self, index: int, headings: Sequence[str], before: Statement | None
    ) -> Statement | None:
        grid = self._grids[index]
        titles = [grid.table.title, *(part.text for part in (*grid.table.above, *grid.stub))]
        return statement_named([*titles, *headings]) or (before if grid.table.continues else None)

    def _paragraphs(self, layer: TextLayer) -> list[list[Row]]:
        """The rows outside the tables. A paragraph may go on in the next column."""
        in_tables = {
            layer.row_index(span.start)
            for grid in self._grids
            for cell in grid.table.cells
            for span in cell.spans
        }
        rows = [row for index, row in enumerate(layer.rows) if index not in in_tables]
        resumed = {
            after.start: before.end for before, after in resumptions(blocks_of(self._text, rows))
        }
        paragraphs: list[list[Row]] = []
        for _, block in groupby(rows, key=lambda row: row.block):
            for part in _parted(list(block)):
                end = resumed.get(part[0].start)
                begun = next((p for p in paragraphs if p[-1].end == end), None) if end else None
                if begun is None and paragraphs and self._goes_on(paragraphs[-1][-1], part[0]):
                    begun = paragraphs[-1]
                if begun is None:
                    paragraphs.append(part)
                else:
                    begun += part
        return paragraphs

    def _goes_on(self, last: Row, first: Row) -> bool:
        """A sentence that one block breaks off, and that the next takes up."""
        line = self._text[last.start : last.end].rstrip()
        opening = self._text[first.start : first.start + 2]
        open_ended = len(line) > 30 and not last.bold and line[-1] not in ".:;!?"
        return (
            open_ended
            and abs(last.size - first.size) < 0.5
            and bool(re.match(r"[a-z]|\$\d", opening))
        )

    def _doubted_if_cut(self, fact: Fact, rows: list[Row], paragraphs: list[list[Row]]) -> Fact:
        """For "$1,577" as the page's last words, where "million" may follow overleaf."""
        bare_money = fact.unit.currency and not fact.unit.exponent and not fact.per_share
        cut = bare_money and fact.span.end >= rows[-1].end and len(fact.sentence) > 40
        return replace(fact, doubt=_CUT_OFF) if cut and rows in paragraphs[-3:] else fact


def _lacks_scale(grid: Grid, line: UnitLine) -> bool:
    return bool(grid.currencies) and not has_scale(grid, line)


def _dated_by_row(worded: list[Fact], row: list[Fact]) -> list[Fact]:
    """A label's figures have the period of its row, or those of its columns in turn.

    That is for "Dividends ($5.44 per share)" and "Receivables, net of allowances of $95 and $103".
    """
    periods = list(dict.fromkeys(fact.period for fact in row))
    if any(fact.period for fact in worded) or len({fact.unit for fact in worded}) > 1:
        return worded
    if len(periods) == 1:
        periods *= len(worded)
    if len(periods) != len(worded):
        return worded
    return [replace(fact, period=period) for fact, period in zip(worded, periods, strict=True)]


def _parted(block: list[Row]) -> Iterator[list[Row]]:
    """A bold line that is set close over its paragraph is a heading all the same."""
    lead = next((index for index, row in enumerate(block) if not row.bold), 0)
    if lead:
        yield block[:lead]
    yield block[lead:]
