"""The tables of a page, and of pages that follow each other."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.tables.assembly import TableAssembler
from pdfvision_gui.core.tables.continuation import as_part_of, carried_on, is_next_part
from pdfvision_gui.core.tables.detection import TableLines, find_candidates
from pdfvision_gui.core.tables.model import RowKind, Table
from pdfvision_gui.core.tables.phrases import CAPTION, Orientation, PhraseReader, TextLine
from pdfvision_gui.core.tables.ruling import Rule, RuleGrid
from pdfvision_gui.core.tables.sections import with_sections
from pdfvision_gui.core.tables.titles import (
    paragraphs_above,
    paragraphs_below,
    shortened,
    title_among,
)
from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.core.text.layer import Row, Source, TextLayer
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.text.scripts import is_right_to_left

_MOST_LINES_OF_FURNITURE = 7
_FIGURE_CAPTION = re.compile(r"(?i)(?:figure|fig\.|chart|graph|abbildung) ?\w{0,2}\W?\d")


def printed_layer(page: Page) -> TextLayer | None:
    """The layer that tables are read from: OCR's where the page needs it, else the page's own."""
    native, ocr = page.layer(Source.NATIVE), page.layer(Source.OCR)
    if ocr and ocr.rows and (page.survey.needs_ocr or not (native and native.rows)):
        return ocr
    return native


def page_tables(
    page: Page, before: Sequence[Table] = (), layer: TextLayer | None = None
) -> tuple[Table, ...]:
    """In reading order. `before` are the previous page's, from whose last one a table may go on."""
    layer = layer or printed_layer(page)
    if layer is None:
        return ()
    # Where only rules or dot leaders part the cells, each row of the layer is in one piece.
    may_be_parted = page.rules or ".." in layer.text or ". ." in layer.text
    angles = dict.fromkeys(row.angle for row in layer.rows if len(row.cells) > 1 or may_be_parted)
    tables = [table for angle in angles for table in TableFinder(page, layer, angle).tables()]
    return carried_on(before, tables)


def read_tables(pages: Iterable[Page]) -> Iterator[tuple[Page, tuple[Table, ...]]]:
    tables: tuple[Table, ...] = ()
    for page in pages:
        tables = page_tables(page, tables)
        yield page, tables


class TableFinder:
    """Finds the tables among the rows of a layer that run at one angle."""

    def __init__(self, page: Page, layer: TextLayer, angle: float) -> None:
        orientation = Orientation(angle, is_right_to_left(layer.text))
        drawn = (page.rules, page.shades) if angle % 90 == 0 else ((), ())
        self._ruling = RuleGrid(*([orientation.from_page(box) for box in boxes] for boxes in drawn))
        self._reader = PhraseReader(layer, orientation)
        self._assembler = TableAssembler(page.number, self._reader, self._ruling)
        self._rows = [row for row in layer.rows if row.angle == angle]
        self._ruling.vertical = [rule for rule in self._ruling.vertical if self._parts_cells(rule)]
        self._built: dict[int, Table | None] = {}

    def _parts_cells(self, rule: Rule) -> bool:
        """False for a line that runs through the text, such as the edge of a watermark."""
        passed = (row for row in self._rows if rule.start < row.frame.top < rule.end - row.size)
        return (
            len(list(islice((row for row in passed if self._reader.is_cut(row, rule.at)), 3))) < 3
        )

    @cached_property
    def _lines(self) -> list[TextLine]:
        read, dividers = self._reader.line, self._ruling.dividers
        rows = paced(self._rows)
        return [line for row in rows if (line := read(row, dividers(row.frame.centre[1])))]

    @cached_property
    def _candidates(self) -> list[TableLines]:
        return find_candidates(self._lines, self._ruling)

    def _table(self, index: int) -> Table | None:
        if index not in self._built:
            self._built[index] = self._assembler.table(self._candidates[index])
        return self._built[index]

    def table_with(self, row: Row) -> Table | None:
        """The one that holds a row of the layer, without its title and its sections."""
        for index, candidate in enumerate(self._candidates):
            if any(row in line.rows for line in candidate.lines):
                return self._table(index)
        return None

    def tables(self) -> Iterator[Table]:
        candidates = paced(enumerate(self._candidates))
        built = [(c, table) for i, c in candidates if (table := self._table(i))]
        taken = {row.start for c, _ in built for line in c.lines for row in line.rows}
        last = None
        for index, (candidate, table) in enumerate(built):
            over, under = self._lines_around(candidate, taken)
            table = replace(
                self._titled(with_sections(table), candidate, over, under),
                opens_page=index == 0 and _are_furniture(over),
                closes_page=index == len(built) - 1
                and _are_furniture(_without_notes(under, candidate)),
            )
            if _is_diagram(table):
                continue
            if last and not any(map(_is_sentence, over)) and is_next_part(last, table):
                table = as_part_of(last, table)
            yield (last := table)

    def _lines_around(
        self, candidate: TableLines, taken: set[int]
    ) -> tuple[list[TextLine], list[TextLine]]:
        """The text over and under it in its column of the page, as far as the next tables."""
        box = Box.around(line.box for line in candidate.lines)
        over: list[TextLine] = []
        under: list[TextLine] = []
        reach = box._replace(left=box.left - 4 * candidate.lines[0].size)
        for line in sorted(self._lines, key=lambda line: line.box.top):
            if line.box.x_overlap(reach) <= 0:
                continue
            in_table, y = line.rows[0].start in taken, line.box.centre[1]
            if y < box.top:
                over = [] if in_table else [*over, line]
            elif y > box.bottom:
                if in_table:
                    break
                under.append(line)
        return over, under

    def _titled(
        self, table: Table, candidate: TableLines, over: list[TextLine], under: list[TextLine]
    ) -> Table:
        above = paragraphs_above(over, candidate.lines[0])
        named = any(CAPTION.match(paragraph[0].text) for paragraph in above)
        below = paragraphs_below(under, candidate.lines[-1], named=named)
        text = self._assembler.text
        return replace(
            table,
            above=tuple(map(text, above)),
            below=tuple(map(text, below)),
            title=shortened(" ".join(text(part).text for part in title_among(above, below))),
        )


def _is_diagram(table: Table) -> bool:
    """Under a figure's caption only a full grid is a table, not labels that happen to align."""
    if not _FIGURE_CAPTION.match(table.title):
        return False
    body = sum(row.kind is RowKind.BODY for row in table.rows)
    filled = sum(c.row_span * c.column_span for c in table.cells if not c.header)
    return body < 3 or filled < 0.8 * body * len(table.columns)


def _is_sentence(line: TextLine) -> bool:
    return line.text.endswith((".", ":", "。")) and is_prose(line.text) and not line.bold


def _are_furniture(lines: list[TextLine]) -> bool:
    # "See the notes to the statements." closes each page of a statement.
    return len(lines) <= _MOST_LINES_OF_FURNITURE and sum(map(_is_sentence, lines)) <= 1


def _without_notes(lines: list[TextLine], candidate: TableLines) -> list[TextLine]:
    return [line for line in lines if line.size > 0.93 * candidate.lines[-1].size]
