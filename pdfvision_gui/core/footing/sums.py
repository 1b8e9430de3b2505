"""Try a sum: add some lines, and weigh how unlikely it is that they match a total by chance."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from math import log10
from typing import NamedTuple

from pdfvision_gui.core.footing.lines import Quantity, TableLine, Term

_MOST_FREE_PARTS = 7
_MOST_PARTS_WITH_A_RUN = 24
_MISS_PENALTY = 1.0
_MIXED_DECIMALS_PENALTY = 1.5


class Part(NamedTuple):
    line: TableLine
    sign: int = 1


Formula = tuple[Part, ...]


class Addition(NamedTuple):
    """A formula worked out for one cell of a total."""

    total: Term
    terms: tuple[tuple[int, Term], ...]
    """Each with its sign. Dashes and blanks are left out."""

    @property
    def value(self) -> int:
        return sum(sign * term.value for sign, term in self.terms)

    @property
    def gap(self) -> int:
        return self.total.value - self.value

    @property
    def holds(self) -> bool:
        """Each part, and the total, may have been rounded by up to half of its last digit."""
        slack = sum(term.step for _, term in self.terms) + self.total.step
        return 2 * abs(self.gap) < slack or not self.gap

    @property
    def is_one_slip(self) -> bool:
        """One wrong digit, or two that changed places, would account for the gap."""
        digits = str(abs(self.gap) // self.total.step).rstrip("0")
        swapped = len(digits) == 2 and int(digits) % 9 == 0
        return (len(digits) == 1 or swapped) and abs(self.gap) < 10 * self._scale

    @property
    def weight(self) -> float:
        """In digits: 3 if one in a thousand unrelated sums would come as close."""
        # Large parts that cancel out, as an issue and its redemption do, prove little.
        steps = min(self._scale / self.total.step, 3 * abs(self.total.value) / self.total.step + 10)
        if self.holds:
            return max(log10(steps / (1 + 2 * abs(self.gap) / self.total.step)), 0)
        if self.is_one_slip:
            return max(log10(steps / (36 * len(str(int(steps))))), -_MISS_PENALTY / 2)
        return -_MISS_PENALTY

    @property
    def _scale(self) -> int:
        return max(abs(self.total.value), self.total.step, *(abs(t.value) for _, t in self.terms))


class Trial(NamedTuple):
    formula: Formula
    additions: tuple[Addition, ...]
    """For the total's main cells. See `main_terms`."""
    score: float
    """The weight of the additions, less what an unusual formula costs."""

    @property
    def holds(self) -> bool:
        return all(addition.holds for addition in self.additions)


def main_terms(line: TableLine) -> dict[Hashable, Term]:
    """Its amounts. Beside those, its rates and amounts per share are seldom sums."""
    for wanted in ((Quantity.AMOUNT, Quantity.COUNT), (Quantity.PER_SHARE,), (Quantity.RATE,)):
        terms = {key: term for key, term in line.terms.items() if term.quantity in wanted}
        if any(term.value for term in terms.values()):
            rates = wanted == (Quantity.RATE,)
            return {key: term for key, term in terms.items() if not (rates and term.fact.change)}
    return {}


def add(formula: Formula, key: Hashable, total: Term) -> Addition:
    terms = ((sign, line.terms.get(key)) for line, sign in formula)
    return Addition(total, tuple((sign, t) for sign, t in terms if t and _counts(t, total)))


def try_formula(formula: Formula, totals: dict[Hashable, Term], cost: float) -> Trial:
    additions = tuple(add(formula, key, total) for key, total in totals.items())
    # A column that repeats another, as a total does its only component, proves nothing more.
    weights = {
        abs(a.total.value): a.weight if len(a.terms) > 1 else min(a.weight, 0.5)
        for a in sorted(additions, key=lambda a: len(a.terms))
        if a.terms or a.total.value
    }
    used = tuple(
        part
        for part in formula
        if any(_counts(part.line.terms.get(key), total) for key, total in totals.items())
    )
    if any(len({term.step for _, term in addition.terms}) > 1 for addition in additions):
        cost += _MIXED_DECIMALS_PENALTY
    return Trial(used, additions, sum(weights.values()) - cost)


def values_of(lines: Sequence[TableLine], key: Hashable, total: Term) -> list[int]:
    terms = (line.terms.get(key) for line in lines)
    return [term.value if term and _counts(term, total) else 0 for term in terms]


def signs_that_give(values: Sequence[int], total: Term) -> Iterator[tuple[int, ...]]:
    """For the last so many values, each way to add (1), subtract (-1) or pass over (0) them.

    A few values may take any signs. Among more, only one run is subtracted or passed over.
    """
    last = values[-_MOST_FREE_PARTS:]
    sums = [0]
    for value in last:
        sums = [so_far + signed for so_far in sums for signed in (0, value, -value)]
    slack = total.step * 2
    for code, found in enumerate(sums):
        if -slack <= found - total.value <= slack:
            digits = (code // 3**place % 3 for place in reversed(range(len(last))))
            yield tuple((0, 1, -1)[digit] for digit in digits)
    values = values[-_MOST_PARTS_WITH_A_RUN:]
    count = len(values)
    tails = [sum(values[index:]) for index in range(count + 1)]
    for first in range(count - _MOST_FREE_PARTS):
        excess = tails[first] - total.value
        for start in range(first + 1, count):
            for end in range(start + 1, count + 1):
                run = tails[start] - tails[end]
                for sign in (0, -1):
                    if -slack <= excess - (1 - sign) * run <= slack:
                        yield (
                            (1,) * (start - first) + (sign,) * (end - start) + (1,) * (count - end)
                        )


def _counts(term: Term | None, total: Term) -> bool:
    return bool(term and term.value and term.quantity is total.quantity)
