"""Write rows of cells out as one string with packed boxes."""

from __future__ import annotations

import struct
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.columns import reading_order
from pdfvision_gui.core.layout.detours import find_detours
from pdfvision_gui.core.layout.line_numbers import without_line_numbers
from pdfvision_gui.core.layout.lines import Line, chain
from pdfvision_gui.core.layout.overprint import separate
from pdfvision_gui.core.layout.runs import Run, split
from pdfvision_gui.core.layout.vertical import stand_up_columns
from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.core.text.layer import (
    BARRIER,
    CELL_GAP,
    WRAP,
    Cell,
    Fragment,
    Glyph,
    Row,
    Source,
    TextLayer,
)
from pdfvision_gui.core.text.scripts import count_right_to_left, is_right_to_left


def compose(fragments: Iterable[Fragment], source: Source) -> TextLayer:
    """Lay fragments out as a reader takes them in. Their glyphs stand from left to right."""
    glyphs: list[Glyph] = []
    rows: list[Row] = []
    block = 0
    fragments = list(fragments)
    bold = {glyph[1:3] for fragment in fragments if fragment.bold for glyph in fragment.glyphs}
    for angle, lines in _flows(fragments):
        leading = _usual_leading(lines)
        for index, line in enumerate(lines):
            cells: list[Cell] = []
            for cell in line:
                if glyphs:
                    marker = CELL_GAP if cells else WRAP if index else BARRIER
                    # A wrap has no place of its own; a gap borrows its row's.
                    glyphs.append((marker, *(glyphs[-1] if cells else cell.glyphs[0])[1:5], 0))
                cells.append(Cell(len(glyphs), len(glyphs) + len(cell.glyphs), cell.box))
                glyphs += cell.glyphs
            frame = Box.around(cell.frame for cell in cells) if cells[1:] else cells[0].frame
            size = max(line, key=lambda cell: len(cell.glyphs)).size
            if rows and not (index and _same_block(rows[-1], frame, size, leading)):
                block += 1
            is_bold = all(cell.glyphs[at][1:3] in bold for cell in line for at in (0, -1))
            start, end = cells[0].start, cells[-1].end
            rows.append(Row(start, end, frame, tuple(cells), angle, size, block, is_bold))
    if not glyphs:
        return TextLayer(source, "", (), array("f"), b"")
    characters, *sides, marks = zip(*glyphs, strict=True)
    edges = array("f", bytes(16 * len(glyphs)))
    for index, side in enumerate(sides):
        edges[index::4] = array("f", struct.pack(f"{len(side)}f", *side))
    text, packed = "".join(characters), bytes(marks)
    return TextLayer(
        source, text, tuple(rows), edges, packed, tuple(find_detours(text, rows, edges, packed))
    )


def _flows(fragments: Iterable[Fragment]) -> Iterator[tuple[float, list[Line]]]:
    """The rows of each direction, the main one first. Overlaid text and line numbers follow."""
    by_angle: dict[float, list[Run]] = defaultdict(list)
    for order, fragment in enumerate(stand_up_columns(fragments)):
        by_angle[fragment.angle] += split(fragment, order)
    for angle, runs in sorted(
        by_angle.items(), key=lambda way: -sum(len(r.glyphs) for r in way[1])
    ):
        right_to_left = is_right_to_left(" ".join(run.text for run in runs))
        pages, line_numbers = without_line_numbers(runs)
        flow: list[Line] = []
        overlaid: list[Run] = []
        for page in pages:
            side_by_side, others = separate(page)
            flow += _rows(side_by_side, right_to_left)
            overlaid += others
        yield angle, flow
        while overlaid:
            side_by_side, overlaid = separate(overlaid)
            yield angle, _rows(side_by_side, right_to_left)
        yield angle, [[number] for number in line_numbers]


def _rows(runs: list[Run], right_to_left: bool) -> list[Line]:
    rows = reading_order(chain(runs, right_to_left=right_to_left), right_to_left=right_to_left)
    return [row[::-1] if _runs_against(row, right_to_left) else row for row in rows]


def _runs_against(row: Line, right_to_left: bool) -> bool:
    """A Hebrew line on an English page, or the other way round."""
    if len(row) < 2:
        return False
    if not right_to_left:
        return is_right_to_left(row[-1].text) and is_right_to_left(" ".join(c.text for c in row))
    return is_prose(row[-1].text) and not any(count_right_to_left(cell.text) for cell in row)


def _usual_leading(lines: list[Line]) -> float:
    """The gap between the lines of a paragraph, in ems: wide on a double-spaced page."""
    gaps = sorted(
        gap
        for above, below in pairwise(lines)
        if (gap := (below[0].core[0] - above[0].core[1]) / below[0].size) > -0.3
    )
    return min(gaps[len(gaps) // 4], 1.3) if len(gaps) > 3 else 0.2


def _same_block(above: Row, frame: Box, size: float, leading: float) -> bool:
    gap = (frame.top - above.frame.bottom) / size
    similar = abs(size - above.size) < 0.1 * size
    return similar and -1 < gap < leading + 0.4 and frame.x_overlap(above.frame) > 0
