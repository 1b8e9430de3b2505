"""Find what a page draws among its words that the text layer knows nothing of."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import FIRST_HIDDEN_MARK, Row, TextLayer
from pdfvision_gui.core.text.page import INSET_REACH, Inset, InsetKind
from pdfvision_gui.pdf.render.draw import draw_region
from pdfvision_gui.pdf.view import PageView
from pdfvision_gui.pdf.visibility.paint import SCAN_SHARE, Paint, PaintLog

# In ems.
_TALLEST_WORD = 3.0
_WIDEST_GAP = 12.0
_LARGEST_BULLET = 0.62
_DASH_LENGTHS = 0.3, 1.1
_DASH_GAP = 0.3

_SMALLEST_BAR = 10, 5
"""Its length and height in points. A chart's legend has smaller squares."""
_SMALLEST_SCAN = 24
"""Browsers draw a check box as a shape, with its character over it in no colour."""
_DARK = 0.25
_FAINTEST_INK = 80
_MOST_SHAPES = 200
"""A page with more is a map or a plot, and each of its shapes would be drawn for nothing."""


def find_insets(
    view: PageView, log: PaintLog, rules: Sequence[Box], layer: TextLayer
) -> Iterator[Inset]:
    """`layer` is the page's own text."""
    place = view.geometry.from_display
    page_area = view.geometry.to_display(view.geometry.bounds).area
    pictures = [paint for paint in log.paints if paint.pictorial]
    scans = [paint for paint in pictures[:_MOST_SHAPES] if _has_transcript(paint, log, page_area)]
    yield from (Inset(place(paint.box), InsetKind.SCAN) for paint in scans)
    yield from _pictures_in_lines(view, layer, [p for p in pictures if p not in scans])
    # The words of a scan's picture are compared by OCR, which sees no more than a gap in a bar.
    yield from (i for i in _pictures_in_lines(view, layer, scans) if i.kind is InsetKind.BAR)
    bars = [place(paint.box) for paint in log.paints if _may_be_bar(paint)]
    for box in bars[:_MOST_SHAPES]:
        if _extremes(view, box.padded(-1 / view.geometry.user_unit))[1] < 255 * _DARK:
            yield Inset(box, InsetKind.BAR)
    longest = _DASH_LENGTHS[1] * max((row.size for row in layer.rows), default=0)
    for rule in [rule for rule in rules if max(rule.width, rule.height) < longest][:_MOST_SHAPES]:
        if any(_leads_number(layer, row, rule.turned(-row.angle)) for row in layer.rows):
            yield Inset(rule, InsetKind.DASH)


def _pictures_in_lines(view: PageView, layer: TextLayer, pictures: list[Paint]) -> Iterator[Inset]:
    boxes = [view.geometry.from_display(paint.box) for paint in pictures]
    in_lines = {word: None for row in layer.rows if boxes for word in _in_line(layer, row, boxes)}
    for box in list(in_lines)[:_MOST_SHAPES]:
        darkest, lightest = _extremes(view, box)
        if lightest < 255 * _DARK:
            yield Inset(box, InsetKind.BAR)
        elif lightest - darkest >= _FAINTEST_INK:
            yield Inset(box, InsetKind.PICTURE)


def _has_transcript(picture: Paint, log: PaintLog, page_area: float) -> bool:
    """Scanning programs make their text invisible, or draw the scan over it."""
    if max(picture.box.width, picture.box.height) < _SMALLEST_SCAN:
        return False
    is_large = picture.shade is None and picture.box.area >= SCAN_SHARE * page_area
    return any(
        (not text.painted or (is_large and index < picture.texts_before))
        and picture.box.contains(*text.box.centre)
        for index, text in enumerate(log.texts)
    )


def _may_be_bar(paint: Paint) -> bool:
    short, long = sorted((paint.box.width, paint.box.height))
    dark = paint.shade is not None and paint.shade < _DARK
    return dark and long >= _SMALLEST_BAR[0] and short >= _SMALLEST_BAR[1]


def _in_line(layer: TextLayer, row: Row, pictures: Sequence[Box]) -> Iterator[Box]:
    """The pictures that stand in a row as a word would, and its gaps on a larger picture."""
    reach = row.frame.padded(INSET_REACH * row.size)
    for picture in pictures:
        frame = picture.turned(-row.angle)
        if frame.x_overlap(reach) <= 0 or not row.frame.y_overlap(frame) > 0.5 * min(
            frame.height, row.frame.height
        ):
            continue
        if frame.height > _TALLEST_WORD * row.size or _lies_behind_text(layer, row, frame):
            for left, right in pairwise(cell.frame for cell in row.cells):
                gap = row.frame._replace(left=left.right, right=right.left).padded(-0.35 * row.size)
                if 0 < gap.width < _WIDEST_GAP * row.size and frame.contains(*gap.centre):
                    yield gap.turned(row.angle)
        elif not _is_bullet(frame, row):
            yield picture


def _is_bullet(frame: Box, row: Row) -> bool:
    small = max(frame.width, frame.height) < _LARGEST_BULLET * row.size
    return small and frame.width < 2 * frame.height and frame.right < row.frame.left


def _lies_behind_text(layer: TextLayer, row: Row, frame: Box) -> bool:
    """As a button, a badge or a tint does. The margin of a pictured word may touch a letter."""
    edges = layer.edges
    covered = sum(
        max(min(edges[4 * at + 2], frame.right) - max(edges[4 * at], frame.left), 0)
        for at in range(row.start, row.end)
        if not layer.text[at].isspace() and layer.marks[at] < FIRST_HIDDEN_MARK
    )
    return covered > min(0.3 * frame.width, row.size)


def _leads_number(layer: TextLayer, row: Row, rule: Box) -> bool:
    top, bottom = row.frame.top, row.frame.bottom
    if not 0.3 * (bottom - top) < rule.centre[1] - top < 0.68 * (bottom - top):
        return False
    if not max(_DASH_LENGTHS[0] * row.size, 2 * rule.height) < rule.width:
        return False
    return any(
        (layer.text[at].isdigit() or layer.text[at] in "$€£¥")
        and -0.1 * row.size < layer.edges[4 * at] - rule.right < _DASH_GAP * row.size
        and not layer.marks[at - 1]
        for at in range(row.start, row.end)
    )


def _extremes(view: PageView, box: Box) -> tuple[int, int]:
    """The darkest and the lightest shade in a box, from 0 to 255."""
    box = box.clamped(view.geometry.bounds)
    if min(box.width, box.height) < 0.5:
        return 255, 255
    scale = min(2, 200 / max(box.width, box.height)) / view.geometry.user_unit
    shades = draw_region(view, box, scale).samples[1::3]
    return min(shades), max(shades)
