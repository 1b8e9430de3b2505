"""Sort a page's rows into headings, tables and paragraphs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby

from pdfvision_gui.core.text.layer import Source, TextLayer
from pdfvision_gui.formats.markdown.grid import table_end, table_lines, tops_a_column
from pdfvision_gui.formats.markdown.headings import BOLD_LEVEL, Headings
from pdfvision_gui.formats.markdown.line import Line, Stretch
from pdfvision_gui.formats.markdown.strips import Phrase, Strip, strips_of
from pdfvision_gui.formats.markdown.wraps import Joiner


def markdown_lines(body: TextLayer, overlays: Sequence[TextLayer] = ()) -> list[Line]:
    """`overlays` are fields and notes. An empty line stands between blocks."""
    strips = strips_of(body, overlays)
    if not strips:
        return []
    return [line for block in _written(strips, body.source) for line in (*block, Line())][:-1]


def _written(strips: list[Strip], source: Source) -> Iterator[list[Line]]:
    joiner = Joiner(strips)
    parts = list(_parts(strips))
    # A stamp or a note is no heading of the document, however large.
    blocks = [part for part, is_table in parts if not is_table and part[0].block[0] == 0]
    headings = Headings(strips, blocks, by_ocr=source is Source.OCR)
    for part, is_table in parts:
        if is_table:
            yield list(table_lines(part, joiner))
        elif level := headings.level_by_size(part):
            yield [_heading(level, reduce(joiner.join, (strip.whole for strip in part)))]
        else:
            for rows, is_heading in headings.split_at_bold(part):
                if is_heading:
                    below = strips[strips.index(rows[-1]) + 1 :][:2]
                    yield [_heading(BOLD_LEVEL, title) for title in joiner.titles(rows, below)]
                else:
                    yield [Line.plain(each.stretches) for each in joiner.paragraphs(rows)]


def _heading(level: int, title: Phrase) -> Line:
    return Line([Stretch("#" * level + " "), *title.stretches])


def _parts(strips: list[Strip]) -> Iterator[tuple[list[Strip], bool]]:
    """Each table or block of text, and whether it is a table."""
    done = index = 0
    while index < len(strips):
        if end := table_end(strips, index):
            while index > done and tops_a_column(strips[index - 1], strips[index]):
                index -= 1
            yield from _blocks(strips[done:index])
            yield strips[index:end], True
            done = index = end
        else:
            index += 1
    yield from _blocks(strips[done:])


def _blocks(strips: list[Strip]) -> Iterator[tuple[list[Strip], bool]]:
    return ((list(block), False) for _, block in groupby(strips, key=lambda strip: strip.block))
