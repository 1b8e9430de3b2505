"""The printed lines that make up one row of a table, for a crop that shows all of that row."""

from __future__ import annotations

import re
from itertools import pairwise
from threading import Lock

from cachetools import LRUCache, cached

from pdfvision_gui.core.tables.model import RowKind, Table, TableRow
from pdfvision_gui.core.tables.reader import TableFinder
from pdfvision_gui.core.text.layer import Row, TextLayer
from pdfvision_gui.core.text.page import Page

_NEARBY_ROWS = 8
_TALLEST = 4
# In ems.
_NARROWEST_GUTTER = 1.3
_WIDEST_LEADING = 0.6
_NUMBER = re.compile(r"[\W\d]*\d[\W\d]*")


def row_lines(page: Page, layer: TextLayer, row: Row) -> list[Row]:
    """`row`, with the other rows of the layer into which the cells of its table row wrap."""
    if not _may_wrap(layer, layer.row_index(row.start)):
        return [row]
    table = _finder(page, layer, row.angle).table_with(row)
    own = (
        [c for c in table.cells if any(row.start <= s < row.end for s, _ in c.spans)]
        if table
        else []
    )
    if not table or not own:
        return [row]
    # A cell that spans several rows must not bring in all of them.
    rows = _with_doubtful(table, min(own, key=lambda cell: cell.row_span).rows)
    level = (cell for cell in table.cells if cell.row in rows and cell.row_span <= len(rows))
    return sorted({row, *(layer.row_at(start) for cell in level for start, _ in cell.spans)})


def _with_doubtful(table: Table, own: range) -> range:
    """A line without figures that is set just like a label may be more of the one next to it."""
    rows, first, last = table.rows, own[0], own[-1]

    def may_join(upper: TableRow, lower: TableRow, taken: range) -> bool:
        kinds = [rows[index].kind for index in taken]
        if RowKind.HEADER in kinds or kinds.count(RowKind.BODY) > 1 or len(taken) > _TALLEST:
            return False
        is_alike = upper.bold == lower.bold and abs(upper.indent - lower.indent) < 0.1
        return is_alike and not (upper.label.endswith(":") or lower.label.endswith(":"))

    while first and may_join(rows[first - 1], rows[first], range(first - 1, last + 1)):
        first -= 1
    while last + 1 < len(rows) and may_join(rows[last], rows[last + 1], range(first, last + 2)):
        last += 1
    return range(first, last + 1)


# A page's hits come one after another. The finder holds its layer, so the id stays that layer's.
@cached(LRUCache(4), key=lambda _, layer, angle: (id(layer), angle), lock=Lock())
def _finder(page: Page, layer: TextLayer, angle: float) -> TableFinder:
    return TableFinder(page, layer, angle)


def _may_wrap(layer: TextLayer, index: int) -> bool:
    """Spares most hits the reading of tables: those in prose, and in rows of one line."""
    rows = layer.rows
    row = rows[index]
    close = [
        other
        for other in (*rows[max(index - 1, 0) : index], *rows[index + 1 : index + 2])
        if other.frame.y_overlap(row.frame) > -_WIDEST_LEADING * row.size
    ]
    if not close or all(_has_figures(layer, each) for each in (row, *close)):
        return False
    if _has_gutter(row):
        return True
    # A line of one cell runs across no gutter of the rows of cells around it.
    nearby = filter(_has_gutter, rows[max(index - _NEARBY_ROWS, 0) : index + _NEARBY_ROWS + 1])
    return any(
        other.frame.y_overlap(row.frame) > -_NEARBY_ROWS * row.size
        and sum(cell.frame.x_overlap(row.frame) > 0 for cell in other.cells) < len(other.cells)
        and _share_block(rows, index, layer.row_index(other.start))
        for other in nearby
    )


def _share_block(rows: tuple[Row, ...], one: int, other: int) -> bool:
    between = rows[min(one, other) : max(one, other) + 1]
    return all(a.frame.y_overlap(b.frame) > -_WIDEST_LEADING * a.size for a, b in pairwise(between))


def _has_gutter(row: Row) -> bool:
    """It has a wide gap after something longer than a bullet, or several."""
    cells = row.cells
    if len(cells) != 2:
        return len(cells) > 2
    is_wide = cells[0].frame.x_overlap(cells[1].frame) < -_NARROWEST_GUTTER * row.size
    return is_wide and (cells[0].end - cells[0].start > 3 or cells[1].end - cells[1].start < 40)


def _has_figures(layer: TextLayer, row: Row) -> bool:
    numbers = (_NUMBER.fullmatch(layer.text, cell.start, cell.end) for cell in row.cells[1:])
    return any(numbers)
