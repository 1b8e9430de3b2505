"""Guess which way text runs from where its letters stand.

Tesseract's own orientation pass adds a third to the time of every page, and ignores skew.
"""

from __future__ import annotations

import numpy as np

from pdfvision_gui.ocr.ink import Boxes, in_words, side_by_side, transposed

_FEWEST_LETTERS = 12
_MOST_LETTERS = 3_000
_SLIGHTEST_SKEW = 0.3
_STEEPEST_SKEW = 30


def text_direction(letters: Boxes) -> float:
    """Degrees clockwise from the picture's x axis."""
    across, down = in_words(letters), in_words(transposed(letters))
    if max(len(across), len(down)) < _FEWEST_LETTERS:
        return 0
    if len(across) >= len(down):
        skew = _skew(across)
        return skew + 180 * _hangs_from_top(across, skew)
    # Transposing mirrors: the skew changes its sign, and text that ran down is upside down.
    skew = _skew(down)
    return (90 if _hangs_from_top(down, skew) else 270) - skew


def _skew(letters: Boxes) -> float:
    """The angle along which the letters crowd into the fewest lines."""
    letters = letters[:: len(letters) // _MOST_LETTERS + 1]
    x, y = ((letters[:, :2] + letters[:, 2:]) / 2).T
    band = np.median(letters[:, 3] - letters[:, 1]) / 3

    def crowding(degrees: float) -> float:
        level = (y * np.cos(np.radians(degrees)) - x * np.sin(np.radians(degrees))) / band
        counts = np.bincount((4 * (level - level.min())).astype(int))
        return float(np.square(np.convolve(counts, [1, 2, 3, 4, 3, 2, 1])).sum())

    rough = max(range(-2 * _STEEPEST_SKEW, 2 * _STEEPEST_SKEW + 1), key=lambda n: crowding(n / 2))
    best = max((rough / 2 + step / 20 for step in range(-6, 7)), key=crowding)
    matters = abs(best) >= _SLIGHTEST_SKEW and crowding(best) > 1.08 * crowding(0)
    return round(best, 2) if matters else 0


def _hangs_from_top(letters: Boxes, skew: float) -> bool:
    """Neighbours of unequal height share their baseline more often than their top."""
    first, second = side_by_side(letters)
    step = letters[second] - letters[first]
    rise = (step[:, 0] + step[:, 2]) / 2 * np.tan(np.radians(skew))
    height = letters[first, 3] - letters[first, 1]
    lean = (np.abs(step[:, 3] - rise) - np.abs(step[:, 1] - rise)) / height
    hanging, standing = np.count_nonzero(lean > 0.15), np.count_nonzero(lean < -0.15)
    return bool(hanging > 1.2 * standing + 2)
