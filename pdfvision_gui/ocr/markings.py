"""Find what was done to a scan's words: struck through with a line, or blacked out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import COVER, HIDDEN_MARKS, STRUCK_MARK, Fragment, Glyph, Hidden
from pdfvision_gui.ocr.ink import Mask, components
from pdfvision_gui.ocr.sheet import Sheet

_INK, _BLACK = 150, 70
_STRIKE_BAND = 0.42, 0.66
"""As shares of a word's box from its top: clear of the tops and the feet of small letters."""
# In inches.
_BAR_STEP = 1 / 50
_BAR_HEIGHTS = 0.08, 0.4
_SHORTEST_BAR = 0.2


def without_bars(sheet: Sheet) -> tuple[Sheet, list[Box]]:
    """Tesseract would take a black bar for part of the next word. The bars are in its frame."""
    bars = list(_bars(np.asarray(sheet.image) < _BLACK, sheet))
    if not bars:
        return sheet, bars
    image = sheet.image.copy()
    for bar in bars:
        left, top, right, bottom = map(round, bar.padded(_BAR_STEP * sheet.dpi))
        image.paste(255, (left, top, right, bottom))
    return sheet._replace(image=image), list(map(sheet.to_frame, bars))


def with_markings(fragments: list[Fragment], sheet: Sheet, bars: Sequence[Box]) -> list[Fragment]:
    """Struck words are marked, and each black bar becomes a covered character."""
    inked = np.asarray(sheet.image) < _INK
    upright = [fragment for fragment in fragments if fragment.angle == sheet.angle]
    for fragment in upright:
        words = (list(word) for _, word in groupby(fragment.glyphs, lambda g: g[0].isspace()))
        fragment.glyphs[:] = [
            (*glyph[:5], STRUCK_MARK) if is_struck else glyph
            for word in words
            for is_struck in [_is_struck(word, inked, sheet)]
            for glyph in word
        ]
    if not upright:
        return fragments
    size = float(np.median([fragment.size for fragment in upright]))
    covered = HIDDEN_MARKS[Hidden.COVERED]
    return fragments + [Fragment([(COVER, *bar, covered)], sheet.angle, size) for bar in bars]


def _is_struck(word: list[Glyph], inked: Mask, sheet: Sheet) -> bool:
    """Ink runs through it without a break. In Arabic and Devanagari it does so anyway."""
    if sum(glyph[0].isalnum() and glyph[0] < "\u0530" for glyph in word) < 3:
        return False
    box = sheet.to_pixels(Box.around(Box(*glyph[1:5]) for glyph in word))
    top, bottom = (max(round(box.top + share * box.height), 0) for share in _STRIKE_BAND)
    band = inked[top:bottom, max(round(box.left), 0) : round(box.right)]
    # Two rows at a time, since the scan may be slightly askew. Light type on dark has many.
    unbroken = (band[1:] | band[:-1]).all(axis=1)
    return bool(band.size and unbroken.any() and band.mean() < 0.85)


def _bars(black: Mask, sheet: Sheet) -> Iterator[Box]:
    """In pixels."""
    step = max(round(_BAR_STEP * sheet.dpi), 1)
    rows, columns = (side // step for side in black.shape)
    blocks = black[: rows * step, : columns * step].reshape(rows, step, columns, step)
    solid = np.asarray(blocks.all(axis=(1, 3)))
    lowest, tallest = _BAR_HEIGHTS
    for left, top, right, bottom in components(solid).tolist() if solid.any() else ():
        pixels = Box(left, top, right, bottom).scaled(step)
        width, height = pixels.width / sheet.dpi, pixels.height / sheet.dpi
        sized = lowest < height < tallest and width > _SHORTEST_BAR
        # A heading in white on black has holes in it.
        if sized and solid[top + 1 : bottom - 1, left + 1 : right - 1].mean() > 0.995:
            yield pixels
