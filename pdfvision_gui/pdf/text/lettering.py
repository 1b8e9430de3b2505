"""Count the letters in a picture without reading them.

The picture is one large integer with a bit for each pixel, since loading NumPy or Pillow would
take longer than a survey of twenty pages.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.render.draw import draw_region
from pdfvision_gui.pdf.view import PageView

_PIXELS_PER_POINT = 2
_MOST_PIXELS = 2_500_000
_CONTRAST = 70
_MOST_INK = 0.4
"""A picture with less bare paper than this leaves is a photograph."""
# In points.
_SHORTEST_RULE = 24
_THICKEST_RULE = 3
_STRIP = 80
"""So narrow that the lines of a skewed scan stay apart."""
_LETTER_HEIGHTS = 2.5, 16

_FEWEST_STROKES = 4
_STROKES_PER_LETTER = 1.6


class Lettering(NamedTuple):
    letters: int = 0
    share: float = 0
    """Of the picture's ink apart from its rules, that which stands in lines of letters."""
    height: float = 0
    """Of its tallest line, in points."""
    coloured: bool = False


def lettering_in(view: PageView, area: Box, explained: Iterable[Box]) -> Lettering:
    """In `area` but outside the `explained` boxes, all of them in display points."""
    scale = min(_PIXELS_PER_POINT, math.sqrt(_MOST_PIXELS / area.area))
    pixmap = draw_region(view, view.geometry.from_display(area), scale)
    width, samples = pixmap.width, pixmap.samples
    shades = samples[1::3]
    [(paper, _)] = Counter(shades[:: len(shades) // 500 | 1]).most_common(1)
    ink = bytearray(shades.translate(bytes(b"01"[abs(s - paper) > _CONTRAST] for s in range(256))))
    if ink.count(b"1") > _MOST_INK * len(ink):
        return Lettering()
    for box in explained:
        inside = box.clamped(area).moved(-area.left, -area.top)
        left, top, right, bottom = map(int, inside.scaled(width / area.width))
        blank = b"0" * (right - left)
        for row in range(top, min(bottom, pixmap.height)) if blank else ():
            ink[row * width + left : row * width + right] = blank
    bits, length = int(ink, 2), round(_SHORTEST_RULE * scale)
    across, down = _runs(bits, 1, length), _runs(bits, width, length)
    thickness = round(_THICKEST_RULE * scale)
    solid = _runs(across, width, thickness) | _runs(down, 1, thickness)
    bits &= ~(across | down)
    if not bits:
        return Lettering()
    cleaned = format(bits, f"0{len(ink)}b")
    rows = [cleaned[at : at + width] for at in range(0, len(cleaned), width)]
    strips = max(round(area.width / _STRIP), 1)
    step = math.ceil(width / strips)
    lines = [
        line
        for left in range(0, width, step)
        for line in _lines([row[left : left + step] for row in rows], scale)
    ]
    if not lines:
        return Lettering()
    strokes, pixels, heights = zip(*lines, strict=True)
    share = min(sum(pixels) / (bits | solid).bit_count(), 1)
    letters = round(sum(strokes) / _STROKES_PER_LETTER)
    return Lettering(letters, share, max(heights), _is_coloured(samples))


def _is_coloured(samples: bytes) -> bool:
    step = 3 * (len(samples) // 6_000 | 1)
    pixels = (samples[at : at + 3] for at in range(0, len(samples), step))
    return any(max(pixel) - min(pixel) > _CONTRAST for pixel in pixels)


def _runs(bits: int, step: int, length: int) -> int:
    """The pixels in straight runs of about `length` or more, each `step` bits from the next."""
    shifts = [step << power for power in range(length.bit_length())]
    for shift in shifts:
        bits &= bits >> shift
    for shift in shifts:
        bits |= bits << shift
    return bits


def _lines(rows: list[str], scale: float) -> Iterator[tuple[float, int, float]]:
    """For each line of letters: the strokes that a row crosses, its pixels, and its height."""
    strokes = [row.count("01") for row in rows]
    lowest, tallest = _LETTER_HEIGHTS
    for is_busy, band in groupby(range(len(rows)), lambda at: strokes[at] >= _FEWEST_STROKES):
        indexes = list(band)
        start, end, height = indexes[0], indexes[-1] + 1, len(indexes)
        if is_busy and lowest <= height / scale <= tallest:
            # Ascenders and descenders cross too few strokes to be part of the band.
            margin = height * 2 // 3
            usual = median(strokes[start:end])
            above, below = strokes[max(start - height, 0) : start], strokes[end : end + height]
            # The hatching of an engraving has no bare paper above and below it.
            if max(min(above, default=0), min(below, default=0)) <= 0.12 * usual:
                around = rows[max(start - margin, 0) : end + margin]
                yield usual, sum(row.count("1") for row in around), height / scale
