"""Select the cells of a table, and show where they were detected."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.tables.model import Table, TableCell
from pdfvision_gui.ui.canvas.marks import Mark, MarkStyle
from pdfvision_gui.ui.canvas.select_tool import distance
from pdfvision_gui.ui.canvas.view import Canvas
from pdfvision_gui.ui.theme import GRID_COLOUR, SELECTION_COLOUR

_START_SLACK, _END_SLACK = 18, 60
"""How far outside a table a drag may start and end, and still select cells rather than text."""
_MOST_PAGES_WITH_GRID = 12


class CellTool(QObject):
    """A drag from one cell to another selects the block between them, and Ctrl adds to it.

    `tables_of` gives None while a page is still being read.
    Signals: `began()` when a drag turns from text to cells; `changed()` once a selection is made
    or dropped.
    """

    began = Signal()
    changed = Signal()

    def __init__(self, canvas: Canvas, tables_of: Callable[[int], Sequence[Table] | None]) -> None:
        super().__init__(canvas)
        self._canvas, self._tables_of = canvas, tables_of
        self.shows_grid = False
        self.table: Table | None = None
        self.cells: list[TableCell] = []
        self._pressed_at: tuple[int, float, float] | None = None
        self._earlier: list[TableCell] = []
        """Those that were selected before a press with Ctrl."""

    def table_at(self, page: int, x: float, y: float) -> Table | None:
        near = [t for t in self._tables_of(page) or () if _distance(t, t.box, x, y) <= _START_SLACK]
        return min(near, key=lambda table: _distance(table, table.box, x, y), default=None)

    def select_table(self, table: Table) -> None:
        self._show(table, list(table.cells))
        self.began.emit()
        self.changed.emit()

    def clear(self) -> None:
        if self.cells:
            self._show(None, [])
            self.changed.emit()

    def release(self) -> None:
        """Let go of the tab. The window makes no full collection that would find the cycle."""
        self._tables_of = lambda _: None

    def marks(self, page: int) -> Iterator[Mark]:
        if self.shows_grid and len(self._canvas.pages_in_view) <= _MOST_PAGES_WITH_GRID:
            for table in self._tables_of(page) or ():
                headers = [table.area_of(cell) for cell in table.cells if cell.header]
                yield Mark(headers, GRID_COLOUR, MarkStyle.TEXT)
                yield Mark(
                    [table.box, *map(table.area_of, table.cells)], GRID_COLOUR, MarkStyle.REGION
                )
        if self.table and self.table.page == page:
            yield Mark([*map(self.table.area_of, self.cells)], SELECTION_COLOUR, MarkStyle.TEXT)

    def paint(self, painter: QPainter) -> None:
        """All that it shows is in `marks`."""

    def mouse(self, event: QMouseEvent) -> bool:
        kind, pressed = event.type(), self._pressed_at
        page, x, y = self._canvas.to_page(event.position(), pressed[0] if pressed else None)
        adds = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        table = self.table_at(*(pressed or (page, x, y)))  # On a hover, this has the page read.
        if kind == QEvent.Type.MouseMove:
            return bool(pressed and table and self._drag(table, pressed[1:], (x, y), adds))
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        if kind == QEvent.Type.MouseButtonRelease:
            self._pressed_at = None
            if pressed and (self.cells or self._earlier):
                self.changed.emit()
            return False
        self._pressed_at = page, x, y
        self._earlier = self.cells if adds and table == self.table else []
        if not self._earlier:
            self.clear()
        if table and kind == QEvent.Type.MouseButtonPress and (adds or self.shows_grid):
            clicked = _block(table, (x, y), (x, y))
            both = [*self._earlier, *clicked]
            self._show(table, [cell for cell in both if both.count(cell) == 1])
        return False

    def _drag(
        self, table: Table, start: tuple[float, float], end: tuple[float, float], adds: bool
    ) -> bool:
        """Within one cell, or out of the table, the drag selects text instead."""
        block = _block(table, start, end) if _distance(table, table.box, *end) <= _END_SLACK else []
        if len(block) > 1:
            self._show(table, [*self._earlier, *block])
            self.began.emit()
        elif not (block and (adds or self.shows_grid)):
            self._show(None, [])
        return bool(self.cells)

    def _show(self, table: Table | None, cells: list[TableCell]) -> None:
        self.table = table if cells else None
        self.cells = sorted(set(cells), key=lambda cell: (cell.row, cell.column))
        self._canvas.viewport().update()


def _distance(table: Table, box: Box, x: float, y: float) -> float:
    return distance(box.turned(-table.angle), x, y, table.angle)


def _block(table: Table, *corners: tuple[float, float]) -> list[TableCell]:
    def between(boxes: Sequence[Box]) -> set[int]:
        indexes = range(len(boxes))
        ends = [min(indexes, key=lambda at: _distance(table, boxes[at], *p)) for p in corners]
        return set(range(min(ends), max(ends) + 1))

    rows, columns = between([row.box for row in table.rows]), between(table.columns)
    return [c for c in table.cells if rows.intersection(c.rows) and columns.intersection(c.columns)]
