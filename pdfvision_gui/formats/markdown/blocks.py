"""Sort a page's rows into headings, tables and paragraphs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby

from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.text.layer import Row, Source, TextLayer
from pdfvision_gui.formats.markdown.headings import BOLD_LEVEL, Headings
from pdfvision_gui.formats.markdown.line import MarkdownLine, MarkdownRun
from pdfvision_gui.formats.markdown.rows import MarkdownText, PrintedRow, printed_rows, set_in
from pdfvision_gui.formats.markdown.tables import MarkdownTable, pipe_lines
from pdfvision_gui.formats.markdown.wraps import Joiner

_Part = MarkdownTable | list[PrintedRow]
_FORM = (-1, 0)
"""In place of a block, for rows with a label and a filled-in field."""


def markdown_lines(
    body: TextLayer, tables: Sequence[Table], overlays: Sequence[TextLayer] = ()
) -> list[MarkdownLine]:
    """`tables` are those of `body`, and `overlays` fields and notes. An empty line parts blocks."""
    rows = printed_rows(body)
    written = [MarkdownTable(table, body) for table in tables]
    table_of = {row: table for table in written for row in table.rows}
    for index, layer in enumerate(overlays, 1):
        if overlay := printed_rows(layer, index):
            _add_overlay(overlay, rows, table_of)
    if not rows:
        return []
    blocks = _written(rows, list(_parts(rows, table_of)), body.source)
    return [line for block in blocks for line in (*block, MarkdownLine())][:-1]


def _add_overlay(
    overlay: list[PrintedRow], rows: list[PrintedRow], table_of: dict[Row, MarkdownTable]
) -> None:
    frame, angle = overlay[0].row.frame, overlay[0].row.angle
    level = (
        table
        for row, table in table_of.items()
        if row.angle == angle and row.frame.y_overlap(frame) > 0.4 * frame.height
    )
    inside = (table for table in table_of.values() if table.holds(frame, angle))
    if len(overlay) == 1 and (table := next(inside, None) or next(level, None)):
        for part in overlay[0].parts:
            table.add(part)
    else:
        set_in(rows, overlay)


def _parts(rows: list[PrintedRow], table_of: dict[Row, MarkdownTable]) -> Iterator[_Part]:
    """Each block of text, and each table at the place of its first row."""

    def part_of(each: PrintedRow) -> MarkdownTable | tuple[int, int]:
        if _is_answered(each):
            return _FORM
        return table_of.get(each.row, each.block) if each.block[0] == 0 else each.block

    done = set()
    for part, members in groupby(rows, key=part_of):
        if not isinstance(part, MarkdownTable):
            yield list(members)
        elif part not in done:
            done.add(part)
            yield part


def _is_answered(row: PrintedRow) -> bool:
    return row.is_filled_in and row.has_columns


def _written(
    rows: list[PrintedRow], parts: list[_Part], source: Source
) -> Iterator[list[MarkdownLine]]:
    joiner = Joiner(rows)
    # A stamp or a note is no heading of the document, however large.
    blocks = [part for part in parts if isinstance(part, list) and part[0].block[0] == 0]
    headings = Headings(rows, blocks, by_ocr=source is Source.OCR)
    for part in parts:
        if isinstance(part, MarkdownTable):
            yield list(part.lines(joiner))
        elif len(part) > 1 and _is_answered(part[0]):
            yield list(pipe_lines([each.parts for each in part]))
        elif level := headings.level_by_size(part):
            yield [_heading(level, reduce(joiner.join, (each.whole for each in part)))]
        else:
            for run, is_heading in headings.split_at_bold(part):
                if is_heading:
                    below = rows[rows.index(run[-1]) + 1 :][:2]
                    yield [_heading(BOLD_LEVEL, title) for title in joiner.titles(run, below)]
                else:
                    yield [MarkdownLine.plain(each.stretches) for each in joiner.paragraphs(run)]


def _heading(level: int, title: MarkdownText) -> MarkdownLine:
    return MarkdownLine([MarkdownRun("#" * level + " "), *title.stretches])
