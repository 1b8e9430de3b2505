"""Find the marks on a picture that look like letters, without reading them.

They show which way the text runs before Tesseract starts, and afterwards what it left out.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

Boxes = NDArray[np.int64]
"""Left, top, right and bottom in pixels, a row for each mark."""
Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]

_CONTRAST = 56
# In inches.
_PAPER_STEP = 1 / 25
_SHORTEST_RULE = 0.3
_SMALLEST_LETTER = 1 / 36
_LARGEST_LETTER = 0.8
_PAIRING_BATCH = 128
# Out of 255.
_DARKEST_TINT = 90
_TINT_SPREAD = 9


class Ink:
    def __init__(self, image: Image.Image, dpi: float) -> None:
        difference = np.asarray(ImageChops.difference(image, _paper(image, dpi)))
        inked = difference > _CONTRAST
        length = max(round(_SHORTEST_RULE * dpi), 2)
        self._rules = _rules(inked, length) | _rules(inked.T, length).T
        self._difference = difference
        self.marks = components(inked & ~self._rules)
        """Every connected patch of ink, down to full stops."""
        sides = self.marks[:, 2:] - self.marks[:, :2]
        sized = sides.max(axis=1) >= _SMALLEST_LETTER * dpi
        self.letters = self.marks[sized & (sides.min(axis=1) <= _LARGEST_LETTER * dpi)]

    def picture(self, wanted: Mask) -> Image.Image:
        """The ink within `wanted`, dark on white whatever its colours, and without rules."""
        return Image.fromarray(255 - self._difference * (wanted & ~self._rules))


def without_tint(image: Image.Image) -> Image.Image | None:
    """The picture with its grey watermark or stamp turned white; None if it has no such grey."""
    counts = np.convolve(image.histogram(), np.ones(_TINT_SPREAD), "same")
    paper = int(counts.argmax())
    lightest = paper - 3 * _TINT_SPREAD
    if lightest <= _DARKEST_TINT:
        return None
    tint = _DARKEST_TINT + int(counts[_DARKEST_TINT:lightest].argmax())
    # The edges of letters give every grey alike, and a tint one grey above all.
    if counts[tint] < 2 * np.median(counts[_DARKEST_TINT // 2 : lightest]) + 1:
        return None
    white = tint - 2 * _TINT_SPREAD
    return image.point([min(shade * 255 // white, 255) for shade in range(256)])


def transposed(boxes: Boxes) -> Boxes:
    return boxes[:, [1, 0, 3, 2]]


def side_by_side(letters: Boxes) -> tuple[Indexes, Indexes]:
    """The pairs, left and right, that stand like neighbours in a horizontal word."""
    left, top, right, bottom = letters.T
    height = bottom - top
    order = np.argsort(top)
    pairs = [np.empty((2, 0), np.intp)]
    for start in range(0, len(order), _PAIRING_BATCH):
        batch = order[start : start + _PAIRING_BATCH]
        near = np.flatnonzero((top < bottom[batch].max()) & (bottom > top[batch].min()))
        one = batch[:, None]
        lower = np.minimum(height[one], height[near])
        gap = left[near] - right[one]
        shared = np.minimum(bottom[one], bottom[near]) - np.maximum(top[one], top[near])
        rows, columns = np.nonzero(
            (gap > -0.15 * lower)
            & (gap < 0.45 * lower)
            & (shared > 0.7 * lower)
            & (np.maximum(height[one], height[near]) < 2 * lower)
            & (one != near)
        )
        pairs.append(np.stack([batch[rows], near[columns]]))
    first, second = np.concatenate(pairs, axis=1)
    return first, second


def in_words(letters: Boxes) -> Boxes:
    """The letters of horizontal words of three or more. A drawing seldom has any."""
    first, second = side_by_side(letters)
    groups = _groups(len(letters), first, second)
    return letters[np.bincount(groups)[groups] >= 3]


def _paper(image: Image.Image, dpi: float) -> Image.Image:
    """The background at each pixel: the commonest shade around it, be that white or black."""
    step = max(_PAPER_STEP * dpi, 1)
    size = max(round(image.width / step), 1), max(round(image.height / step), 1)
    samples = image.resize(size, Image.Resampling.NEAREST).filter(ImageFilter.MedianFilter(7))
    return samples.resize(image.size, Image.Resampling.NEAREST)


def _rules(inked: Mask, length: int) -> Mask:
    """Vertical lines. Letters that touch one would otherwise pass for part of a drawing."""
    height, width = inked.shape
    count = height // length
    solid = np.zeros((count + 3, width), bool)
    solid[1 : count + 1] = inked[: count * length].reshape(count, length, width).all(axis=1)
    near = solid[:-2] | solid[1:-1] | solid[2:]
    near[:, 1:] |= near[:, :-1].copy()
    near[:, :-1] |= near[:, 1:].copy()
    return np.repeat(near, length, axis=0)[:height]


def components(inked: Mask) -> Boxes:
    """The bounds of each connected patch, found by joining runs of ink in adjacent rows."""
    stride = inked.shape[1] + 2
    flat = np.pad(inked, ((0, 0), (1, 1))).ravel()
    edges = np.flatnonzero(flat[1:] != flat[:-1])
    starts, ends = edges[::2], edges[1::2]
    first = np.searchsorted(ends, starts + stride)
    counts = np.searchsorted(starts, ends + stride, side="right") - first
    above = np.repeat(np.arange(len(starts)), counts)
    below = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(len(above))
    roots, patch = np.unique(_groups(len(starts), above, below), return_inverse=True)
    rows = starts // stride
    boxes = np.zeros((len(roots), 4), np.int64)
    boxes[:, 0], boxes[:, 1] = stride, rows[roots]
    np.minimum.at(boxes[:, 0], patch, starts % stride)
    np.maximum.at(boxes[:, 2], patch, ends % stride)
    np.maximum.at(boxes[:, 3], patch, rows + 1)
    return boxes


def _groups(count: int, first: Indexes, second: Indexes) -> Indexes:
    """For each of `count` items, the lowest one that it is linked to through the pairs."""
    root = np.arange(count)
    while len(first):
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(jumped := root[root], root):
            root = jumped
        first, second = root[first], root[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return root
