"""Where each page lies on the endless sheet that the canvas scrolls over."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from pdfvision_gui.core.geometry import Box, PageGeometry

GAP = 12
ACTUAL_SIZE = 96 / 72
"""Logical pixels per point at 100%."""


class PageLayout:
    """Pages in one centred column. Positions are logical pixels; `zoom` is pixels per point."""

    def __init__(self, geometries: Sequence[PageGeometry], turn: int = 0) -> None:
        self.turn = turn % 360
        self._geometries = [geometry.rotated(turn) for geometry in geometries]
        sizes = {geometry: geometry.display_size for geometry in set(self._geometries)}
        self._sizes = [sizes[geometry] for geometry in self._geometries]
        self._points_above = [0.0, *accumulate(height for _, height in self._sizes)]
        self._widest = max(width for width, _ in self._sizes)
        self.zoom = ACTUAL_SIZE
        self.least_width = 0.0

    def __len__(self) -> int:
        return len(self._sizes)

    @property
    def width(self) -> float:
        return max(self._widest * self.zoom + 2 * GAP, self.least_width)

    @property
    def height(self) -> float:
        return self._top(len(self) + 1)

    def geometry(self, page: int) -> PageGeometry:
        """With the view's turn added."""
        return self._geometries[page - 1]

    def points(self, page: int) -> tuple[float, float]:
        return self._sizes[page - 1]

    def frame(self, page: int) -> Box:
        width, height = (side * self.zoom for side in self.points(page))
        return Box.sized((self.width - width) / 2, self._top(page), width, height)

    def page_at(self, y: float) -> int:
        return max(bisect_right(range(1, len(self) + 1), y + GAP / 2, key=self._top), 1)

    def pages_between(self, top: float, bottom: float) -> range:
        return range(self.page_at(top), self.page_at(bottom) + 1)

    def to_sheet(self, page: int, box: Box) -> Box:
        frame = self.frame(page)
        return self.geometry(page).to_display(box).scaled(self.zoom).moved(frame.left, frame.top)

    def to_page(self, page: int, box: Box) -> Box:
        frame = self.frame(page)
        shown = box.moved(-frame.left, -frame.top).scaled(1 / self.zoom)
        return self.geometry(page).from_display(shown)

    def _top(self, page: int) -> float:
        return self._points_above[page - 1] * self.zoom + page * GAP
