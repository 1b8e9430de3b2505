"""The lines and stripes that are drawn among a page's text, and the frames that they form."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box

# In points: how far apart two pieces of one line may be, sideways and end to end.
_SAME_LINE = 1.2
_BREAK_IN_LINE = 2.0
_TOUCHING = 3.0
# A plot or a map has more than this, and no table does.
_MOST_RULES = 2_500


class Rule(NamedTuple):
    """A horizontal or vertical line, `at` one coordinate and from `start` to `end` on the other."""

    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - 1 <= position <= self.end + 1


class RuleGrid:
    def __init__(self, rules: Sequence[Box], shades: Sequence[Box]) -> None:
        if len(rules) > _MOST_RULES:
            rules = ()
        flat = (box for box in rules if box.width >= box.height)
        upright = (box for box in rules if box.width < box.height)
        self.horizontal = _joined(Rule(box.centre[1], box.left, box.right) for box in flat)
        self.vertical = _joined(Rule(box.centre[0], box.top, box.bottom) for box in upright)
        self.shades = shades
        self._stripe_edges = _stripe_edges(shades)

    def rules_between(self, top: float, bottom: float) -> list[Rule]:
        return _between(self.horizontal, top, bottom)

    def is_ruled(self, x: float, top: float, bottom: float) -> bool:
        """Whether a line passes `x` between the two heights."""
        return any(rule.covers(x) for rule in self.rules_between(top, bottom))

    def is_divided(self, x: float, top: float, bottom: float) -> bool:
        """The same for a line or the edge of a stripe."""
        edges = _between(self._stripe_edges, top, bottom)
        return any(edge.covers(x) for edge in edges) or self.is_ruled(x, top, bottom)

    def dividers(self, y: float) -> list[float]:
        """Where vertical lines pass this height, from left to right."""
        return [rule.at for rule in self.vertical if rule.start < y < rule.end]

    def frames(self) -> list[Box]:
        """The bounds of each grid of touching lines that has more than one compartment."""
        groups: list[tuple[set[Rule], list[Rule]]] = []
        for upright in self.vertical:
            crossed = {
                rule
                for rule in self.rules_between(upright.start - _TOUCHING, upright.end + _TOUCHING)
                if rule.start - _TOUCHING <= upright.at <= rule.end + _TOUCHING
            }
            uprights = [upright]
            for group in [group for group in groups if not crossed.isdisjoint(group[0])]:
                groups.remove(group)
                crossed |= group[0]
                uprights += group[1]
            if crossed:
                groups.append((crossed, uprights))
        return [frame for group in groups if (frame := _frame(*group))]


def _frame(horizontal: set[Rule], vertical: list[Rule]) -> Box | None:
    box = Box.around(
        [
            *(Box(rule.start, rule.at, rule.end, rule.at) for rule in horizontal),
            *(Box(rule.at, rule.start, rule.at, rule.end) for rule in vertical),
        ]
    )
    inside = box.padded(-2 * _TOUCHING)
    has_columns = any(inside.left < rule.at < inside.right for rule in vertical)
    has_rows = any(inside.top < rule.at < inside.bottom for rule in horizontal)
    return box if has_columns and has_rows else None


def _between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]


def _joined(pieces: Iterable[Rule]) -> list[Rule]:
    """Sorted, with the pieces of each line as one."""
    lines: list[list[Rule]] = []
    for piece in sorted(pieces):
        if lines and piece.at - lines[-1][0].at <= _SAME_LINE:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    rules: list[Rule] = []
    for line in lines:
        at, first = line[0].at, len(rules)
        for _, start, end in sorted(line, key=lambda piece: piece.start):
            if len(rules) > first and start <= rules[-1].end + _BREAK_IN_LINE:
                rules[-1] = Rule(at, rules[-1].start, max(end, rules[-1].end))
            else:
                rules.append(Rule(at, start, end))
    return rules


def _stripe_edges(shades: Sequence[Box]) -> list[Rule]:
    """Word shades each line of a cell again, inside the cell's own shade: those are no stripes."""
    edges = []
    for box in shades:
        x = box.centre[0]
        around = [o for o in shades if o.left < x < o.right and o.width < 1.5 * box.width + 15]
        for y in (box.top, box.bottom):
            if not any(other.top + 1 < y < other.bottom - 1 for other in around):
                edges.append(Rule(y, box.left, box.right))
    return sorted(edges)
