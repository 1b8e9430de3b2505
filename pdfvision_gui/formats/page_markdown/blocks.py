"""Sort a page's rows into headings, tables and paragraphs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from statistics import median_low

from pdfvision_gui.core.flow import is_prose
from pdfvision_gui.core.text import Source, TextLayer
from pdfvision_gui.formats.page_markdown.grid import table_end, table_lines
from pdfvision_gui.formats.page_markdown.line import Line, Stretch
from pdfvision_gui.formats.page_markdown.strips import Strip, strips_of
from pdfvision_gui.formats.page_markdown.wraps import Joiner

# Against the size of the body text. OCR only estimates sizes.
_HEADING = 1.14
_TITLE = 1.4
_SMALLEST_TITLE_ALONE = 16
_MOST_HEADING_ROWS = 3
_LONGEST_HEADING = 200


def markdown_lines(body: TextLayer, overlays: Sequence[TextLayer] = ()) -> list[Line]:
    """`overlays` are fields and notes. An empty line stands between blocks."""
    strips = strips_of(body, overlays)
    if not strips:
        return []
    joiner = Joiner(strips)
    parts = list(_parts(strips))
    # A stamp or a note is no heading of the document, however large.
    blocks = [part for part, is_table in parts if not is_table and part[0].block[0] == 0]
    levels = _heading_levels(strips, blocks, _TITLE if body.source is Source.OCR else _HEADING)
    lines: list[Line] = []
    for part, is_table in parts:
        if is_table:
            lines += table_lines(part, joiner)
        elif level := levels.get(part[0]):
            heading = reduce(joiner.join, (strip.whole for strip in part))
            lines.append(Line([Stretch("#" * level + " "), *heading.stretches]))
        else:
            lines += (Line.plain(paragraph.stretches) for paragraph in joiner.paragraphs(part))
        lines.append(Line())
    return lines[:-1]


def _parts(strips: list[Strip]) -> Iterator[tuple[list[Strip], bool]]:
    """Each table or block of text, and whether it is a table."""
    done = index = 0
    while index < len(strips):
        if end := table_end(strips, index):
            yield from _blocks(strips[done:index])
            yield strips[index:end], True
            done = index = end
        else:
            index += 1
    yield from _blocks(strips[done:])


def _blocks(strips: list[Strip]) -> Iterator[tuple[list[Strip], bool]]:
    return ((list(block), False) for _, block in groupby(strips, key=lambda strip: strip.block))


def _heading_levels(
    strips: list[Strip], blocks: list[list[Strip]], least_ratio: float
) -> dict[Strip, int]:
    """By the first row of each heading. The page's largest heading is of level 1."""
    body_size = _body_size(strips, blocks)
    sizes = {
        block[0]: round(block[0].row.size)
        for block in blocks
        if block[0].row.size >= least_ratio * body_size
        and block[0].row.angle == strips[0].row.angle
        and _could_be_heading(block)
    }
    ranks = sorted(set(sizes.values()), reverse=True)
    titles = max(sum(size >= _TITLE * body_size for size in ranks), 1)
    return {strip: min(max(ranks.index(size) - titles + 2, 1), 3) for strip, size in sizes.items()}


def _body_size(strips: list[Strip], blocks: list[list[Strip]]) -> float:
    """That of most text; but a page's sentences count for more than its tables and footnotes."""
    usual = _usual_size(strips)
    running = [strip for block in blocks if _is_running(block) for strip in block]
    if running:
        return max(_usual_size(running), usual if len(strips) > _MOST_HEADING_ROWS else 0)
    if len(strips) <= _MOST_HEADING_ROWS + 1:
        return min(_SMALLEST_TITLE_ALONE / _HEADING, *(strip.row.size for strip in strips))
    return usual


def _usual_size(strips: list[Strip]) -> float:
    return median_low(s.row.size for s in strips for _ in range(s.row.start, s.row.end, 4))


def _is_running(block: list[Strip]) -> bool:
    return not _could_be_heading(block) and any(is_prose(strip.whole.text) for strip in block)


def _could_be_heading(block: list[Strip]) -> bool:
    if len(block) > _MOST_HEADING_ROWS or any(strip.is_tabular for strip in block):
        return False
    text = " ".join(strip.whole.text for strip in block)
    is_sentence = text.endswith((".", ",", ";", "。")) and is_prose(text)
    return len(text) <= _LONGEST_HEADING and sum(map(str.isalpha, text)) > 1 and not is_sentence
