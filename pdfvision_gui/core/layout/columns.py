"""Tell the gutters between columns from the gaps in a table, and put lines in reading order."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.lines import Line
from pdfvision_gui.core.layout.runs import Run
from pdfvision_gui.core.text.flow import is_prose, starts_mid_sentence

_NARROWEST_COLUMN = 6


class _Gutter(NamedTuple):
    x: float
    top: float
    bottom: float

    def passes(self, box: Box) -> bool:
        return self.top <= (box.top + box.bottom) / 2 <= self.bottom


def reading_order(lines: list[Line], *, right_to_left: bool) -> list[Line]:
    """Cut lines at the gutters. Rows, and the cells in each, come back as they are read."""
    if right_to_left:
        lines = [line[::-1] for line in lines]
    page = _Page(lines, mirrored=right_to_left)
    gutters = page.gutters()
    return page.ordered([row for line in lines for row in page.cut(line, gutters)], gutters)


class _Page:
    """Boxes are mirrored for right-to-left text, so that reading always starts on the left."""

    def __init__(self, lines: list[Line], *, mirrored: bool) -> None:
        self.lines = lines
        self.boxes = {cell: cell.box for line in lines for cell in line}
        if mirrored:
            self.boxes = {c: Box(-b.right, b.top, -b.left, b.bottom) for c, b in self.boxes.items()}
        self._downward = sorted(self.boxes, key=lambda cell: cell.box.top + cell.box.bottom)
        self._levels = [(cell.box.top + cell.box.bottom) / 2 for cell in self._downward]
        self.prose = {cell for cell in self.boxes if is_prose(cell.text)}
        self.next = {left: right for line in lines for left, right in pairwise(line)}

    def gutters(self) -> list[_Gutter]:
        found: list[_Gutter] = []
        for x, size in self._column_edges():
            for gutter in self._clearings(x - 0.25 * size):
                if self._parts_columns(gutter, found, size):
                    found.append(gutter)
        return found

    def cut(self, line: Line, gutters: list[_Gutter]) -> list[Line]:
        rows = [line[:1]]
        for left, right in pairwise(line):
            before, after = self.boxes[left], self.boxes[right]
            if any(before.left < g.x < after.right and g.passes(after) for g in gutters):
                rows.append([])
            rows[-1].append(right)
        return rows

    def ordered(self, rows: list[Line], gutters: list[_Gutter]) -> list[Line]:
        if not gutters or len(rows) < 2:
            return sorted(rows, key=lambda row: (sum(row[0].core), self.boxes[row[0]].left))
        gutter = max(gutters, key=lambda g: g.bottom - g.top)
        parts: list[list[Line]] = [[], [], [], []]
        above, left, right, below = parts
        for row in rows:
            box = self.boxes[row[0]]
            if gutter.passes(box):
                (left if box.left < gutter.x else right).append(row)
            else:
                (above if box.centre[1] < gutter.top else below).append(row)
        ordered = []
        for part in filter(None, parts):
            around = Box.around(self.boxes[cell] for row in part for cell in row)
            inside = [
                other._replace(
                    top=max(other.top, around.top), bottom=min(other.bottom, around.bottom)
                )
                for other in gutters
                if other is not gutter
                and around.left < other.x < around.right
                and other.top < around.bottom
                and other.bottom > around.top
            ]
            ordered += self.ordered(part, inside)
        return ordered

    def _column_edges(self) -> list[tuple[float, float]]:
        """Where several cells start that are prose or follow prose, with their font size."""
        starters = self.prose | {self.next[cell] for cell in self.prose if cell in self.next}
        if not starters:
            return []
        margin = min(box.left for box in self.boxes.values())
        edges: dict[float, list[float]] = defaultdict(list)
        edge = margin
        for left, size in sorted((self.boxes[cell].left, cell.size) for cell in starters):
            if left - edge > 0.4 * size:
                edge = left
            edges[edge].append(size)
        return [
            (x, min(sizes))
            for x, sizes in edges.items()
            if len(sizes) > 1 and x - margin > _NARROWEST_COLUMN * min(sizes)
        ]

    @cached_property
    def _everything(self) -> Box:
        return Box.around(self.boxes.values())

    @cached_property
    def _row_gaps(self) -> list[tuple[Box, Box]]:
        """The cells on either side of each gap in a table row."""
        return [
            (self.boxes[left], self.boxes[right])
            for line in self.lines
            if len(line) > 3
            for left, right in pairwise(line)
            if self._drawn_across(left, right) and not self.prose.intersection((left, right))
        ]

    def _clearings(self, x: float) -> list[_Gutter]:
        """The stretches of the vertical at `x` that no text and no table row crosses."""
        crossing = [box for box in self.boxes.values() if box.left < x < box.right]
        crossing += [right for left, right in self._row_gaps if left.right <= x <= right.left]
        everything = self._everything
        clearings = []
        top = everything.top
        for box in sorted([*crossing, everything.moved(0, everything.height)], key=lambda b: b.top):
            if box.top - top > 1:
                clearings.append(_Gutter(x, top, box.top))
            top = max(top, box.bottom)
        return clearings

    def _parts_columns(self, gutter: _Gutter, found: list[_Gutter], size: float) -> bool:
        first, last = (
            bisect_left(self._levels, gutter.top),
            bisect_right(self._levels, gutter.bottom),
        )
        beside = self._downward[first:last]
        right = [cell for cell in beside if 0 < self.boxes[cell].left - gutter.x < 2.5 * size]
        if len(right) < 2:
            return False
        before = [
            cell
            for cell in beside
            if (box := self.boxes[cell]).right <= gutter.x
            and not any(box.left < other.x and other.passes(box) for other in found)
        ]
        left = [
            cell
            for cell in before
            if cell not in self.next or self.boxes[self.next[cell]].left > gutter.x
        ]
        if len(left) < 2:
            return False
        pairs = [(cell, self.next[cell]) for cell in left if cell in self.next]
        by_rows = 2 * sum(self._drawn_across(*pair) for pair in pairs) > len(pairs)
        left_prose, right_prose = ([c for c in side if c in self.prose] for side in (left, right))
        if self._flows(left_prose, left) and self._flows(right_prose, right):
            return True
        if by_rows or self._are_values(right, pairs):
            return False
        if min(len(left_prose), len(right_prose)) >= 3:
            return True
        # A paragraph beside a table or a figure; but not beside its own bullets or numbers.
        width = Box.around(self.boxes[cell] for cell in before).width
        return self._is_paragraph(left_prose) or (
            self._is_paragraph(right_prose) and width > _NARROWEST_COLUMN * size
        )

    @staticmethod
    def _are_values(cells: list[Run], pairs: list[tuple[Run, Run]]) -> bool:
        """Figures with no labels of their own, on the very baselines of the lines beside them."""
        level = {right for left, right in pairs if abs(left.core[1] - right.core[1]) < 0.3}
        values = [cell for cell in cells if cell in level and not any(map(str.isalpha, cell.text))]
        return len(values) >= 0.75 * len(cells)

    @staticmethod
    def _drawn_across(left: Run, right: Run) -> bool:
        return abs(right.order - left.order) <= 2 and left.level_with(right) > 0.8

    @staticmethod
    def _flows(prose: list[Run], side: list[Run]) -> bool:
        running_on = sum(starts_mid_sentence(cell.text) for cell in prose)
        return len(prose) >= max(2, 0.3 * len(side)) and running_on >= 0.3 * len(prose)

    def _is_paragraph(self, prose: list[Run]) -> bool:
        if len(prose) < 3 or not self._flows(prose, prose):
            return False
        widths = sorted(cell.box.width for cell in prose)
        return bisect_left(widths, 0.85 * widths[-1]) <= 0.4 * len(widths)
