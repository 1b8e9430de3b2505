"""Runs of glyphs with no wide gap, and how to find a run's neighbours."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from operator import itemgetter

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import FIRST_HIDDEN_MARK, Fragment, Glyph

WIDE_GAP = 0.8
"""In ems, like every distance in this package."""

_CHARACTER, _MARK = itemgetter(0), itemgetter(5)
_SPACES = re.compile(r"\s+")


class Run:
    """Glyphs from left to right, starting and ending with ink. `order` is when it was drawn."""

    __slots__ = ("box", "core", "glyphs", "order", "size", "text")

    def __init__(self, glyphs: list[Glyph], size: float, order: int) -> None:
        self.glyphs, self.size, self.order = glyphs, size, order
        characters, lefts, highs, rights, lows, _ = zip(*glyphs, strict=True)
        self.text: str = "".join(characters)
        top, bottom = highs[0], lows[0]
        self.core: tuple[float, float] = top, bottom
        """Top and bottom of the ordinary letters, without raised, lowered or oversized ones."""
        if highs.count(top) < len(highs) or lows.count(bottom) < len(lows):
            tops, bottoms = sorted(highs), sorted(lows)
            top, bottom = tops[0], bottoms[-1]
            self.core = tops[len(tops) // 2], bottoms[len(tops) // 2]
        self.box = Box(min(lefts), top, max(rights), bottom)

    def respell(self, glyphs: list[Glyph]) -> None:
        """Take tidied glyphs that stand in the same place."""
        if glyphs is not self.glyphs:
            self.glyphs, self.text = glyphs, "".join([glyph[0] for glyph in glyphs])

    @property
    def hidden(self) -> bool:
        return self.glyphs[0][5] >= FIRST_HIDDEN_MARK

    def level_with(self, other: Run) -> float:
        """The share of the lower one's height that both have in common."""
        (top, bottom), (other_top, other_bottom) = self.core, other.core
        height = min(bottom - top, other_bottom - other_top)
        return (min(bottom, other_bottom) - max(top, other_top)) / max(height, 1e-6)


def gap_between(left: Run, right: Run) -> float:
    return (right.box.left - left.box.right) / min(left.size, right.size)


def split(fragment: Fragment, order: int) -> Iterator[Run]:
    """Cut at wide gaps, and where text turns from visible to hidden."""
    glyphs, size = fragment.glyphs, fragment.size
    if not glyphs:
        return
    text = "".join(map(_CHARACTER, glyphs))
    cuts = {0, len(glyphs)}
    wide, last = WIDE_GAP * size, len(text)
    cuts.update(
        end
        for start, end in map(re.Match.span, _SPACES.finditer(text))
        if start and end < last and glyphs[end][1] - glyphs[start - 1][3] >= wide
    )
    if max(map(_MARK, glyphs)) >= FIRST_HIDDEN_MARK:
        was_hidden = None
        for index, glyph in enumerate(glyphs):
            if not glyph[0].isspace() and was_hidden != (glyph[5] >= FIRST_HIDDEN_MARK):
                was_hidden = glyph[5] >= FIRST_HIDDEN_MARK
                cuts.add(index)
    for start, end in pairwise(sorted(cuts)):
        part = text[start:end]
        if ink := len(part.strip()):
            start += len(part) - len(part.lstrip())
            yield Run(glyphs[start : start + ink], size, order)


class Shelves:
    """Runs sorted onto the lines that they stand on."""

    def __init__(self, runs: Iterable[Run]) -> None:
        shelves: dict[tuple[int, int], list[Run]] = defaultdict(list)
        for run in sorted(runs, key=lambda run: run.box.left):
            top, bottom = run.core
            shelves[round(top * 2), round(bottom * 2)].append(run)
        keys = sorted(shelves)
        self._shelves = [shelves[key] for key in keys]
        self._lefts = [[run.box.left for run in shelf] for shelf in self._shelves]
        self._level: list[list[int]] = [[index] for index in range(len(keys))]
        for index, (top, bottom) in enumerate(keys):
            for other in range(index + 1, bisect_left(keys, (bottom + 1, 0))):
                other_top, other_bottom = keys[other]
                shared = min(bottom, other_bottom) - other_top
                if shared >= 0.3 * min(bottom - top, other_bottom - other_top):
                    self._level[index].append(other)
                    self._level[other].append(index)

    def pairs(self, *, overlapping: bool) -> Iterator[tuple[Run, Run]]:
        """Each run with those about level with it that start inside it, or next after it."""
        for shelf, level in zip(self._shelves, self._level, strict=True):
            for run in shelf:
                box = run.box
                end = box.right - min(0.35 * run.size, 0.45 * box.width)
                for index in level:
                    lefts = self._lefts[index]
                    after = bisect_left(lefts, end)
                    first, last = (
                        (bisect_left(lefts, box.left), after) if overlapping else (after, after + 1)
                    )
                    for other in self._shelves[index][first:last]:
                        if other is not run:
                            yield run, other
