"""Find a table's columns from the gaps that its lines share, and from its vertical rules."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.tables.phrases import (
    LIST_MARK,
    Content,
    Phrase,
    PhraseReader,
    TextLine,
    content_of,
)
from pdfvision_gui.core.tables.ruling import RuleGrid

_SMALL_WORDS = ("of", "and", "in", "the", "for", "per", "to")


class _Gap(NamedTuple):
    """The blank between two neighbours on a line."""

    left: float
    right: float
    is_sure: bool
    """It is too wide to be a space in justified text, or has a figure beside it."""
    in_body: bool


class Columns:
    """`borders[i]` lies between columns `i` and `i + 1`."""

    def __init__(self, borders: list[float], body: Sequence[TextLine], bounds: Box) -> None:
        self.borders = borders
        self.edges = [bounds.left, *borders, bounds.right]
        held: list[list[Box]] = [[] for _ in range(len(borders) + 1)]
        for line in body:
            for phrase in line.phrases:
                first, last = self.at(phrase.box.left + 1), self.at(phrase.box.right - 1)
                if first == last:
                    held[first].append(phrase.box)
        self.ink = [
            Box.around(boxes) if boxes else self._middle(index) for index, boxes in enumerate(held)
        ]
        """What the body prints in each column."""

    def __len__(self) -> int:
        return len(self.ink)

    def at(self, x: float) -> int:
        return bisect_left(self.borders, x)

    def covered(self, box: Box) -> range:
        """The columns that a phrase stands in or over: at least one."""
        first, last = self.at(box.left + 1), self.at(box.right - 1)
        if first >= last:
            return range(first, first + 1)
        under = [
            index
            for index in range(first, last + 1)
            if self.ink[index].x_overlap(box) > 0.2 * min(self.ink[index].width, box.width)
        ] or [self.at(box.centre[0])]
        return range(under[0], under[-1] + 1)

    def within(self, left: float, right: float) -> range:
        """The columns whose middles lie between two places."""
        inside = [index for index, ink in enumerate(self.ink) if left < ink.centre[0] < right]
        return range(inside[0], inside[-1] + 1) if inside else range(0)

    def are_ruled_apart(self, span: range, ruling: RuleGrid) -> bool:
        """A vertical rule runs between each two of these columns, somewhere in the table."""
        return {rule.at for rule in ruling.vertical}.issuperset(self.borders[span.start : span[-1]])

    def _middle(self, index: int) -> Box:
        left, right = self.edges[index : index + 2]
        return Box(left + (right - left) / 4, 0, right - (right - left) / 4, 0)


def find_columns(lines: Sequence[TextLine], body_start: int, ruling: RuleGrid) -> Columns:
    """The fewest borders that part all neighbours, each where it cuts through the least text."""
    bounds = Box.around(line.box for line in lines)
    body = [line for line in lines[body_start:] if len(line.phrases) > 1]
    gaps = [gap for at, line in enumerate(lines) for gap in _gaps(line, at >= body_start)]
    borders = _ruled_borders(lines, bounds, ruling)
    is_ruled = 2 * sum(_is_parted(gap, borders) for gap in gaps) > len(gaps)
    in_body = _Coverage([(p.box.left, p.box.right) for line in body for p in line.phrases])
    anywhere = _Coverage([(p.box.left, p.box.right) for line in lines for p in line.phrases])
    shared = _Coverage([(gap.left, gap.right) for gap in gaps])
    edges = sorted({edge for line in lines for p in line.phrases for edge in p.box[::2]})
    places = [((a + b) / 2, b - a) for a, b in pairwise(edges) if b - a > 0.3]
    # The narrowest first: a wide gap, where a row has empty cells, is parted by their borders.
    for gap in sorted(gaps, key=lambda gap: (not gap.in_body, gap.right - gap.left)):
        if _is_parted(gap, borders):
            continue
        inside = places[bisect_left(places, (gap.left,)) : bisect_left(places, (gap.right,))]
        if not inside:
            continue
        x, _ = min(inside, key=lambda p: (in_body.at(p[0]), anywhere.at(p[0]), -p[1]))
        parted = [g for g in gaps if g.left < x < g.right and not _is_parted(g, borders)]
        if _is_border(parted, in_body.at(x), shared.at(x), is_ruled=is_ruled):
            borders.insert(bisect_left(borders, x), x)
    return Columns(_between_text(_without_strays(borders, body), lines), body or lines, bounds)


class _Coverage:
    """Counts how many of some stretches hold a point."""

    def __init__(self, stretches: list[tuple[float, float]]) -> None:
        self._starts = sorted(start for start, _ in stretches)
        self._ends = sorted(end for _, end in stretches)

    def at(self, x: float) -> int:
        return bisect_left(self._starts, x) - bisect_right(self._ends, x)


def _gaps(line: TextLine, in_body: bool) -> list[_Gap]:
    gaps = []
    for left, right in pairwise(line.phrases):
        width = (right.box.left - left.box.right) / line.size
        marks_item = right.is_words and width < 2.5 and LIST_MARK.fullmatch(left.text)
        # A justified header may leave a wide space before its small words.
        if not in_body and right.text in _SMALL_WORDS:
            continue
        if not marks_item or (left.is_figure and left.text[-1] not in ".)-–"):
            is_sure = width > 1.5 or not (left.is_words or right.is_words) or right.is_figure
            gaps.append(_Gap(left.box.right, right.box.left, is_sure, in_body))
    return gaps


def _is_parted(gap: _Gap, borders: list[float]) -> bool:
    return bisect_left(borders, gap.left - 2) < bisect_right(borders, gap.right + 2)


def _is_border(parted: list[_Gap], cut: int, clear: int, *, is_ruled: bool) -> bool:
    """`cut` lines of the body have text at the place, and `clear` lines a gap."""
    sure = sum(gap.is_sure for gap in parted)
    if is_ruled:
        # Vertical rules may stand only between groups of columns.
        return not cut and sum(gap.is_sure and gap.in_body for gap in parted) > 1
    if not any(gap.in_body for gap in parted):
        return not cut
    if not cut:
        return bool(sure) or len(parted) > 1
    return 2 * cut < clear + sure and (sure > cut / 2 or len(parted) > 2 * cut)


def _ruled_borders(lines: Sequence[TextLine], bounds: Box, ruling: RuleGrid) -> list[float]:
    middles = [line.box.centre[1] for line in lines]
    return [
        rule.at
        for rule in ruling.vertical
        if bounds.left < rule.at < bounds.right and any(rule.start < y < rule.end for y in middles)
    ]


def _without_strays(borders: list[float], body: Sequence[TextLine]) -> list[float]:
    """A border that cuts more figures than it sets apart, as where OCR read one "$" as "8"."""
    phrases = [phrase for line in body for phrase in line.phrases]
    figures = _Coverage([(p.box.left + 1, p.box.right - 1) for p in phrases if p.is_figure])
    kept: list[float] = []
    for border in borders:
        cut = figures.at(border)
        left = kept[-1] if kept else float("-inf")
        if not cut or cut < sum(left < p.box.left and p.box.right < border for p in phrases):
            kept.append(border)
    return kept


def _between_text(borders: list[float], lines: Sequence[TextLine]) -> list[float]:
    """Without those that would leave a column empty, such as the second of a double rule."""
    boxes = [phrase.box for line in lines for phrase in line.phrases]
    kept: list[float] = []
    for border in borders:
        left = kept[-1] if kept else float("-inf")
        if any(left - 2 < box.left and box.right < border + 2 for box in boxes) or (
            border - left > 12 and any(left < box.centre[0] < border for box in boxes)
        ):
            kept.append(border)
    while kept and not any(box.centre[0] > kept[-1] for box in boxes):
        kept.pop()
    return kept


def with_figures_apart(lines: Sequence[TextLine], reader: PhraseReader) -> list[TextLine]:
    """A label may come within a space of its figure, which still lines up with those below."""
    figures = [phrase.box for line in lines for phrase in line.phrases[1:] if phrase.is_figure]
    lefts, rights = ({round(box[side]) for box in figures} for side in (0, 2))

    def apart(phrase: Phrase) -> list[Phrase]:
        if not phrase.is_words or content_of(phrase.text.rpartition(" ")[2]) is not Content.FIGURE:
            return [phrase]
        *words, last = reader.words(phrase)
        lines_up = round(last.box.left) in lefts or round(last.box.right) in rights
        return [reader.of_words(words), last] if words and last.is_figure and lines_up else [phrase]

    start = next((index for index, line in enumerate(lines) if line.has_figures), len(lines))
    mended = ((line, apart(line.phrases[0])) for line in lines[start:])
    return [
        *lines[:start],
        *(
            TextLine([*parts, *line.phrases[1:]], line.rows) if parts[1:] else line
            for line, parts in mended
        ),
    ]


def parted(phrase: Phrase, columns: Columns, reader: PhraseReader) -> list[Phrase]:
    """A phrase that runs over several columns, cut between the words that stand in each."""
    groups: dict[int, list[Phrase]] = {}
    for word in reader.words(phrase):
        nearest = max(columns.covered(phrase.box), key=lambda i: columns.ink[i].x_overlap(word.box))
        groups.setdefault(nearest, []).append(word)
    return [reader.of_words(words) for words in groups.values()]
