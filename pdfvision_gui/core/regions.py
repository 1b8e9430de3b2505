"""The part of a page to crop for a hit: its whole table row, or its lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from pdfvision_gui.core.flow import starts_mid_sentence
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.page import Page
from pdfvision_gui.core.text import Row, Source, TextLayer

_SIDE_PADDING = 10.0
_TOP_PADDING = 6.0
_TALLEST_TABLE_ROW = 8
_LABEL_GOES_ON = re.compile(r"(?:[,\-–&/]|\b(?:and|or|of|for|in|on|to|from|by|the|with))$")


def region_around(page: Page, layer: TextLayer, rows: Sequence[Row]) -> Box:
    """`rows` of `layer`, completed and padded, with edges that fall between lines."""
    angle = rows[0].angle
    frames = [part.box.turned(-angle) for row in rows for part in _table_row(layer, row)]
    others = [
        cell.frame if row.angle == angle else cell.frame.turned(row.angle - angle)
        for other in page.layers
        if other is layer or (other.source is Source.NATIVE and layer.source is not Source.OCR)
        for row in other.rows
        if abs(row.angle - angle) < 1
        for cell in row.cells
    ]
    held = Box.around(frames)
    if layer.source in (Source.FORM_FIELD, Source.LINK):
        held = Box.around([held, *_printed_line(page, held.turned(angle), angle)])
    region = _padded(_with_cut_cells(held, others), others)
    bounds = page.survey.geometry.bounds
    return region.turned(angle).clamped(bounds).rounded()


def _printed_line(page: Page, box: Box, angle: float) -> list[Box]:
    """The line that a link lies on, or the label before a field."""
    native = page.layer(Source.NATIVE)
    frame = box.turned(-angle)
    level = [
        row.frame
        for row in (native.rows if native else ())
        if row.angle == angle
        and row.frame.y_overlap(frame) > 0.5 * min(row.frame.height, frame.height)
    ]
    return [max(level, key=frame.x_overlap)] if level else []


def _table_row(layer: TextLayer, row: Row) -> list[Row]:
    """`row`, and the lines above and below it into which its cells wrap."""
    rows = layer.rows
    first = last = layer.row_index(row.start)
    while first and last - first < _TALLEST_TABLE_ROW and _wraps(layer, first - 1):
        first -= 1
    while last + 1 < len(rows) and last - first < _TALLEST_TABLE_ROW and _wraps(layer, last):
        last += 1
    lines = list(rows[first : last + 1])
    return lines if any(_is_tabular(layer, line) for line in lines) else [row]


def _is_tabular(layer: TextLayer, row: Row) -> bool:
    """It has a wide gap after something longer than a bullet or a clause number."""
    cells = (
        row.cells[1:]
        if row.cells[0].end - row.cells[0].start <= 5 and len(row.cells) == 2
        else row.cells
    )
    return len(cells) > 2 or any(
        -left.frame.x_overlap(right.frame) > 1.5 * row.size for left, right in pairwise(cells)
    )


def _wraps(layer: TextLayer, index: int) -> bool:
    """Whether the row after `index` belongs to the same table row."""
    upper, lower = layer.rows[index], layer.rows[index + 1]
    gap = lower.frame.top - upper.frame.bottom
    if upper.angle != lower.angle or not -2 * upper.size < gap < 0.5 * upper.size:
        return False
    if gap < -0.3 * min(upper.size, lower.size):
        return True  # Values centred beside a label of two lines.
    if _has_values(layer, upper) and _has_values(layer, lower):
        return False
    start = layer.shown(lower.cells[0])
    indent = abs(lower.cells[0].frame.left - upper.cells[0].frame.left) / upper.size
    if len(lower.cells) < len(upper.cells) and indent > 4 and not _has_values(layer, lower):
        return any(abs(lower.frame.left - cell.frame.left) < 1 for cell in upper.cells[1:])
    goes_on = start[:1].islower() or (start[:1] == "(" and starts_mid_sentence(start[1:]))
    short = min(len(upper.cells), len(lower.cells)) == 1 or len(lower.cells) < len(upper.cells)
    return short and (goes_on or bool(_LABEL_GOES_ON.search(layer.shown(upper.cells[0]))))


def _has_values(layer: TextLayer, row: Row) -> bool:
    return any(re.fullmatch(r"[\W\d]*\d[\W\d]*", layer.shown(cell)) for cell in row.cells[1:])


def _with_cut_cells(held: Box, others: list[Box]) -> Box:
    """Take in what stands mostly inside already, such as a subscript, rather than cut it."""
    inside = [
        box
        for box in others
        if box.x_overlap(held) > 0 and box.y_overlap(held) > 0.4 * box.height
        if box.x_overlap(held) > 0.5 * box.width
    ]
    return Box.around([held, *inside])


def _padded(held: Box, others: list[Box]) -> Box:
    left, right = held.left - _SIDE_PADDING, held.right + _SIDE_PADDING
    top, bottom = held.top - _TOP_PADDING, held.bottom + _TOP_PADDING
    near = [
        box for box in others if box.bottom > top - _TOP_PADDING and box.top < bottom + _TOP_PADDING
    ]
    for box in near:
        if box.y_overlap(held) > 0.2 * box.height:
            if box.right <= held.left:
                left = max(left, (box.right + held.left) / 2)
            elif box.left >= held.right:
                right = min(right, (box.left + held.right) / 2)
    for box in near:
        if box.right > left and box.left < right and box.y_overlap(held) <= 0.4 * box.height:
            if box.centre[1] < held.top:
                top = max(top, (box.bottom + held.top) / 2)
            elif box.centre[1] > held.bottom:
                bottom = min(bottom, (box.top + held.bottom) / 2)
    return Box(left, top, right, bottom)
