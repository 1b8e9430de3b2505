"""Collect the straight lines and the shaded bands that a page draws, as tables are ruled."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.pdf.devices import PLAIN_PATH_BYTES

# In points.
_THICKEST_RULE = 3.2
_SHORTEST_RULE = 4.0
_TOUCHING = 1.1
_SMALLEST_GRID = 24.0
# From 0 for black to 1 for white.
_PALE = 0.7
_WHITE = 0.995
# A map or a plot has more, and no table.
_MOST_SHAPES = 20_000
_MOST_AREAS = 600
_MOST_WALKED_BYTES = 200_000


class RuleCollector:
    """Takes the arguments of a device's path operations, with the bounds of each path."""

    def __init__(self) -> None:
        self._lines: list[Box] = []
        self._fills: dict[float, list[Box]] = defaultdict(list)
        self._shapes = self._walked_bytes = 0

    def fill(self, path: Any, ctm: Any, rect: Any, shade: float | None) -> None:
        box = Box(rect.x0, rect.y0, rect.x1, rect.y1)
        plain = _is_thin(box) or mupdf.ll_fz_packed_path_size(path) <= PLAIN_PATH_BYTES
        parts = [box] if plain else [Box.around(p) for p in self._outlines(path, ctm, box)]
        for part in parts:
            # A stripe is often painted in slivers, which only their colour tells from lines.
            if _is_thin(part) and (shade is None or shade < _PALE):
                self._add(self._lines, part)
            elif shade is not None:
                self._add(self._fills[round(shade, 2)], part)

    def stroke(self, path: Any, ctm: Any, rect: Any) -> None:
        box = Box(rect.x0, rect.y0, rect.x1, rect.y1)
        for outline in [[box]] if _is_thin(box) else self._outlines(path, ctm, box):
            for side in outline:
                if min(side.width, side.height) < _TOUCHING or side is box:
                    self._add(self._lines, side)

    def drawn(self, geometry: PageGeometry) -> tuple[tuple[Box, ...], tuple[Box, ...]]:
        """The rules and the shaded areas in page-view units, each joined from its pieces."""
        rules = _joined(self._lines)
        shades: list[Box] = []
        by_shade = {shade: _joined(boxes) for shade, boxes in sorted(self._fills.items())}
        is_picture = sum(map(len, by_shade.values())) > _MOST_AREAS
        for shade, areas in () if is_picture else by_shade.items():
            if shade < _WHITE:
                rules += (a for a in areas if _is_thin(a) and not _adjoins(a, areas))
                shades += (area for area in areas if not _is_thin(area))
            else:
                rules += (a for a in areas if _is_thin(a) and any(map(a.shared_area, shades)))
        long = (rule for rule in rules if max(rule.width, rule.height) >= _SHORTEST_RULE)
        return _on_page(long, geometry), _on_page(shades, geometry)

    def _add(self, boxes: list[Box], box: Box) -> None:
        self._shapes += 1
        if self._shapes <= _MOST_SHAPES:
            boxes.append(box)

    def _outlines(self, path: Any, ctm: Any, box: Box) -> list[list[Box]]:
        """The sides of each part of a path that has no curve, as where one path is a whole grid."""
        if max(box.width, box.height) < _SMALLEST_GRID:
            return []
        self._walked_bytes += mupdf.ll_fz_packed_path_size(path)
        if self._walked_bytes > _MOST_WALKED_BYTES:
            return []
        walker = _SideWalker(ctm)
        mupdf.ll_fz_walk_path(path, walker.m_internal, walker.m_internal)
        return [sides for at, sides in enumerate(walker.parts) if sides and at not in walker.curved]


class _SideWalker(mupdf.FzPathWalker2):  # type: ignore[misc]
    def __init__(self, ctm: Any) -> None:
        super().__init__()
        for operation in ("moveto", "lineto", "curveto", "closepath"):
            getattr(self, f"use_virtual_{operation}")()
        self.parts: list[list[Box]] = []
        self.curved: set[int] = set()
        self._matrix = ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f
        self._start = self._point = 0.0, 0.0

    def moveto(self, _: Any, x: float, y: float) -> None:
        self._start = self._point = self._placed(x, y)
        self.parts.append([])

    def lineto(self, _: Any, x: float, y: float) -> None:
        self._side_to(self._placed(x, y))

    def curveto(self, _: Any, *points: float) -> None:
        self.curved.add(len(self.parts) - 1)
        self._point = self._placed(*points[-2:])

    def closepath(self, _: Any) -> None:
        self._side_to(self._start)

    def _side_to(self, point: tuple[float, float]) -> None:
        (left, right), (top, bottom) = map(sorted, zip(self._point, point, strict=True))
        self.parts[-1].append(Box(left, top, right, bottom))
        self._point = point

    def _placed(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, e, f = self._matrix
        return a * x + c * y + e, b * x + d * y + f


def _is_thin(box: Box) -> bool:
    return box.bottom - box.top <= _THICKEST_RULE or box.right - box.left <= _THICKEST_RULE


def _adjoins(sliver: Box, areas: list[Box]) -> bool:
    """It is the padding of a shaded cell of the same colour."""
    reach = sliver.padded(_TOUCHING)
    return any(not _is_thin(a) and reach.shared_area(a) > 0.2 * reach.area for a in areas)


def _joined(boxes: list[Box]) -> list[Box]:
    """Boxes that touch end to end as one: first across the page, then down it."""
    for _ in range(2):
        bands: dict[tuple[int, int], list[Box]] = defaultdict(list)
        for box in boxes:
            bands[round(2 * box.top), round(2 * box.bottom)].append(box)
        boxes = []
        for band in bands.values():
            band.sort()
            left, top, right, bottom = band[0]
            for box in band[1:]:
                if box.left > right + _TOUCHING:
                    boxes.append(Box(top, left, bottom, right))
                    left = box.left
                right = max(right, box.right)
            # With its axes swapped, for the second pass, which swaps them back.
            boxes.append(Box(top, left, bottom, right))
    return boxes


def _on_page(boxes: Iterable[Box], geometry: PageGeometry) -> tuple[Box, ...]:
    if not geometry.rotation and geometry.user_unit == 1:
        return tuple(boxes)
    return tuple(map(geometry.from_display, boxes))
