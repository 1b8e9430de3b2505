"""Look at the pixels: does a glyph change them, and does a scan show a word there?"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import Any

from PIL import Image, ImageChops

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.view import PageView
from pdfvision_gui.pdf.visibility.replay import draw_stencil, draw_with

_MOST_PIXELS = 4_000_000
# Out of 255.
_INKED = 96
_FAINTEST_CHANGE = 6
_FAINTEST_PRINT = 30

_LEGIBLE_SHARE = 0.3
"""A glyph with less of its ink in view, such as the tip of a descender, cannot be read."""


class AreaPixels:
    """One area of a page, in display points."""

    def __init__(self, view: PageView, area: Box, scale: float) -> None:
        self._view = view
        self._area = area
        self._scale = min(scale, math.sqrt(_MOST_PIXELS / max(area.area, 1)))
        self._without_text = draw_with(view, (), area, self._scale)

    def visibility(self, texts: Collection[int]) -> Image.Image:
        """0 where these text operations have no ink, 1 where it does not show, 2 where it does."""
        how = self._view, texts, self._area, self._scale
        # Against the page without any text, so that new text over old cannot vouch for the old.
        red, green, blue = ImageChops.difference(draw_with(*how), self._without_text).split()
        change = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        inked = draw_stencil(*how).getchannel(0).point([1] * (256 - _INKED) + [0] * _INKED)
        changed = change.point([0] * _FAINTEST_CHANGE + [1] * (256 - _FAINTEST_CHANGE))
        return ImageChops.add(inked, ImageChops.darker(inked, changed))

    def shows_all(self, visibility: Image.Image, box: Box) -> bool:
        return set(_counts(self._crop(visibility, box))) == {0, 2}

    def shows_glyph(self, visibility: Image.Image, box: Box) -> bool | None:
        """None for a glyph too thin to ink a pixel."""
        counts = _counts(self._crop(visibility, box))
        ink = counts.get(1, 0) + counts.get(2, 0)
        return counts.get(2, 0) >= _LEGIBLE_SHARE * ink if ink else None

    def is_plain(self, box: Box) -> bool:
        """Whether the graphics are of one colour along the middle of a word's box."""
        left, top, right, bottom = box
        dx, dy = 0.15 * box.width, 0.15 * box.height
        shades = self._shades(Box(left + dx, top + dy, right - dx, bottom - dy))
        return max(shades) - min(shades) < _FAINTEST_PRINT

    def shows_print(self, box: Box) -> bool:
        """Whether the graphics show ink on paper there, which a photograph seldom does."""
        shades = self._shades(box)
        paper = max(shades, key=shades.__getitem__)
        even = sum(count for shade, count in shades.items() if abs(shade - paper) < _FAINTEST_PRINT)
        contrast = max(shades) - min(shades)
        return contrast >= 2 * _FAINTEST_PRINT and 0.4 <= even / sum(shades.values()) <= 0.96

    def _shades(self, box: Box) -> dict[int, int]:
        return _counts(self._crop(self._without_text, box).convert("L"))

    def _crop(self, image: Image.Image, box: Box) -> Image.Image:
        pixels = box.clamped(self._area).moved(-self._area.left, -self._area.top)
        left, top, right, bottom = map(round, pixels.scaled(self._scale))
        return image.crop((left, top, max(right, left + 1), max(bottom, top + 1)))


def _counts(image: Image.Image) -> dict[Any, int]:
    return {value: count for count, value in image.getcolors() or ()}
