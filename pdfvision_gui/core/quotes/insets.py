"""Tell which of a page's insets a reader meets on the way through some lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import Row, Span, TextLayer
from pdfvision_gui.core.text.page import INSET_REACH, Inset, InsetKind

Line = tuple[Row, Span]
"""A row, and the part of it that a hit has."""

_WORD_SPACE = 0.6
"""In ems. What stands farther from the first or last word is a bullet, an icon or another cell."""


def insets_among(
    insets: Sequence[Inset], layer: TextLayer, lines: Sequence[Line]
) -> Iterator[tuple[Inset, Row]]:
    """Those after the first word and before the last, each with a row that it stands in."""
    stretches = [(row, layer.frame(span)) for row, span in lines]
    for (upper, before), (lower, after) in pairwise(stretches[:]):
        if upper is lower:
            stretches.append((upper, Box.around([before, after])))
            continue
        reach = INSET_REACH * upper.size
        stretches.append((upper, before._replace(left=before.right, right=before.right + reach)))
        stretches.append((lower, after._replace(left=after.left - reach, right=after.left)))
        if upper.angle == lower.angle and after.top - before.bottom > 0.5 * upper.size:
            # Whole lines may be blacked out between these two.
            between = Box.around([upper.frame, lower.frame])
            between = between._replace(top=before.bottom, bottom=after.top)
            yield from (met for met in _met(insets, upper, between) if met[0].kind is InsetKind.BAR)
    for row, frame in stretches:
        yield from _met(insets, row, frame)


def insets_beside(
    insets: Sequence[Inset], layer: TextLayer, lines: Sequence[Line]
) -> Iterator[tuple[Inset, Row]]:
    """Those right before the first word or right after the last."""
    if not lines:
        return
    (first, head), (last, tail) = lines[0], lines[-1]
    start, end = layer.frame(head), layer.frame(tail)
    before = start._replace(left=start.left - _WORD_SPACE * first.size, right=start.left)
    after = end._replace(left=end.right, right=end.right + _WORD_SPACE * last.size)
    yield from _met(insets, first, before)
    yield from (met for met in _met(insets, last, after) if met[0].kind is not InsetKind.DASH)


def _met(insets: Sequence[Inset], row: Row, stretch: Box) -> Iterator[tuple[Inset, Row]]:
    for inset in insets:
        frame = inset.box.turned(-row.angle)
        level = frame.y_overlap(stretch) >= 0.5 * min(frame.height, stretch.height)
        # The margin of a box may reach a little over the letter next to it.
        along = frame.x_overlap(stretch) > min(0.25 * row.size, 0.5 * frame.width)
        if level and along and inset.kind is not InsetKind.SCAN:
            yield inset, row
