"""A page's own text, sorted into the areas that the layout model found."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.structure import Area, AreaKind, Structure
from pdfvision_gui.core.text.layer import WRAP, Row, Span, TextLayer, as_shown

_WORD = re.compile(r"\S+")


class TextBlock(NamedTuple):
    rows: list[Row]
    kind: AreaKind
    level: int | None
    """For a heading: 1 to 3, by its size against the body text."""

    @property
    def box(self) -> Box:
        return Box.around(row.box for row in self.rows)


def line_text(layer: TextLayer, row: Row) -> str:
    # With its break, a soft hyphen at the end of the line shows.
    return as_shown(layer.text[row.start : row.end] + WRAP).strip()


def layer_text(layer: TextLayer) -> str:
    """A line for each row, and an empty line between paragraphs."""
    paragraphs = groupby(layer.rows, key=lambda row: row.block)
    return "\n\n".join("\n".join(line_text(layer, row) for row in rows) for _, rows in paragraphs)


def words(layer: TextLayer, row: Row) -> Iterator[tuple[Span, Box]]:
    for word in _WORD.finditer(layer.text, row.start, row.end):
        span = Span(*word.span())
        yield span, layer.frame(span).turned(row.angle)


def text_blocks(layer: TextLayer, structure: Structure) -> Iterator[TextBlock]:
    """Every row is in exactly one block, also where the model saw nothing."""
    sizes = [row.size for row in layer.rows for _ in range(row.end - row.start)]
    body_size = median(sizes or [1])
    for area, grouped in groupby(layer.rows, key=lambda row: _area_of(row, structure) or row.block):
        rows = list(grouped)
        kind = area.kind if isinstance(area, Area) else AreaKind.TEXT
        yield TextBlock(rows, kind, _level(kind, rows[0].size / body_size))


def _area_of(row: Row, structure: Structure) -> Area | None:
    box = row.box
    area = max(structure.areas, key=lambda area: area.box.shared_area(box), default=None)
    return area if area and area.box.shared_area(box) > 0.3 * box.area else None


def _level(kind: AreaKind, relative_size: float) -> int | None:
    if kind not in (AreaKind.TITLE, AreaKind.HEADING):
        return None
    if kind is AreaKind.TITLE or relative_size >= 1.4:
        return 1
    return 2 if relative_size >= 1.15 else 3
