"""The part of a page to crop for a hit: its whole table row, or its lines."""

from __future__ import annotations

from collections.abc import Sequence

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.tables.row_lines import row_lines
from pdfvision_gui.core.text.layer import Row, Source, TextLayer
from pdfvision_gui.core.text.page import Page

_SIDE_PADDING = 10.0
_TOP_PADDING = 6.0


def region_around(page: Page, layer: TextLayer, rows: Sequence[Row]) -> Box:
    """`rows` of `layer`, completed and padded, with edges that fall between lines."""
    angle = rows[0].angle
    frames = [part.box.turned(-angle) for row in rows for part in row_lines(page, layer, row)]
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
        if (
            box.right > left
            and box.left < right
            and box.y_overlap(held) <= 0.4 * min(box.height, held.height)
        ):
            if box.centre[1] < held.top:
                top = max(top, (box.bottom + held.top) / 2)
            elif box.centre[1] > held.bottom:
                bottom = min(bottom, (box.top + held.bottom) / 2)
    return Box(left, top, right, bottom)
