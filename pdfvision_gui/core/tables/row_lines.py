"""The printed lines that make up one row of a table, for a crop that shows all of that row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache, cached

from pdfvision_gui.core.tables.model import RowKind, Table, TableRow
from pdfvision_gui.core.text.layer import Row, TextLayer
from pdfvision_gui.core.text.page import Page

if TYPE_CHECKING:
    from pdfvision_gui.core.tables.reader import TableFinder

_NEARBY_ROWS = 8
_TALLEST = 4
# In ems.
_NARROWEST_GUTTER = 1.3
_WIDEST_LEADING = 0.6
_BREAKS_OFF = re.compile(r"(?:[,&/-]|\b[a-z]{1,4})$")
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
    # Imported late: most searches need no table, and its patterns are slow to compile.
    from pdfvision_gui.core.tables.reader import TableFinder

    return TableFinder(page, layer, angle)


def _may_wrap(layer: TextLayer, index: int) -> bool:
    """Spares most hits the reading of tables: those in prose, and in rows of one line."""
    rows = layer.rows
    celled = [
        other for step in (-1, 1) for other in _close_rows(rows, index, step) if _has_gutter(other)
    ]
    row = rows[index]
    # A line of prose runs across the gutters of a table that it stands over.
    if not _has_gutter(row) and all(
        all(cell.frame.x_overlap(row.frame) > 0 for cell in other.cells[:2]) for other in celled
    ):
        return False
    widest = max(other.cells[0].frame.right for other in (row, *celled))
    pairs = pairwise(rows[max(index - 1, 0) : index + 2])
    return any(_are_close(*pair) and _may_be_one(layer, *pair, widest) for pair in pairs)


def _close_rows(rows: tuple[Row, ...], index: int, step: int) -> Iterator[Row]:
    """Upward or downward, as far as the first blank line."""
    for at in range(index + step, index + step * _NEARBY_ROWS, step):
        if (
            not 0 <= at < len(rows)
            or rows[at].frame.y_overlap(rows[at - step].frame) < -rows[at].size
        ):
            return
        yield rows[at]


def _are_close(upper: Row, lower: Row) -> bool:
    return upper.frame.y_overlap(lower.frame) > -_WIDEST_LEADING * upper.size


def _may_be_one(layer: TextLayer, upper: Row, lower: Row, widest: float) -> bool:
    """`widest` is how far the longest label around them reaches."""
    above, below = upper.cells[0], lower.cells[0]
    figures = _has_figures(layer, upper), _has_figures(layer, lower)
    if all(figures):
        return False
    if (
        above.frame.x_overlap(below.frame) <= 0
        or upper.frame.y_overlap(lower.frame) > 0.3 * upper.size
    ):
        # The rest of a later cell, or figures beside a label; but not a header over its first row.
        return not figures[1] or len(upper.cells) == 1 or below.frame.left > above.frame.right
    if not any(figures) and len(upper.cells) > 1:
        return True
    label, start = layer.shown(above), layer.shown(below)
    if start.lstrip("(")[:1].islower() or _BREAKS_OFF.search(label[-8:]):
        return True
    word = (len(start.partition(" ")[0]) + 1) * below.frame.width / max(len(start), 1)
    return above.frame.right + word > widest and " " in label and not label.endswith(":")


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
