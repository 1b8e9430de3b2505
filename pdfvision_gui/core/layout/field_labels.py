"""The printed words that name a form field."""

from collections.abc import Iterator
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page

_FARTHEST_BESIDE = 120
_FARTHEST_ABOVE = 16
_FARTHEST_AFTER_A_TICK = 24


class Label(NamedTuple):
    text: str
    relation: str
    box: Box


def field_label(page: Page, field: Box, *, ticked: bool) -> Label | None:
    """A box to tick (`ticked`) is named after it, any other field before or above it."""
    options = [
        (distance, Label(layer.shown(cell), relation, cell.frame.turned(row.angle)))
        for layer in page.layers
        if layer.source in (Source.NATIVE, Source.ANNOTATION)
        for row in layer.rows
        for cell in row.cells
        for distance, relation in _relations(cell.frame, field.turned(-row.angle), ticked)
    ]
    return min(options)[1] if options else None


def _relations(text: Box, field: Box, ticked: bool) -> Iterator[tuple[tuple[int, float], str]]:
    if text.y_overlap(field) > 0.4 * min(text.height, field.height):
        if ticked and -2 < text.left - field.right < _FARTHEST_AFTER_A_TICK:
            yield (0, text.left - field.right), "right"
        if -2 < field.left - text.right < _FARTHEST_BESIDE:
            yield (1, field.left - text.right), "left"
    elif text.x_overlap(field) > 0 and -4 < field.top - text.bottom < _FARTHEST_ABOVE:
        yield (2, field.top - text.bottom), "above"
