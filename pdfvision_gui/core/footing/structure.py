"""Work out which lines of a table are totals, and of which others.

Lines are read in order. Those that no total has taken in yet are *open*. A total usually sums the
last few open lines, and then stands in their place. The figures decide between the possible
formulas: one that holds in several columns is no accident, and shows what a column that fails
should have added up to.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, takewhile
from typing import NamedTuple

from pdfvision_gui.core.footing.lines import TableLine, Term
from pdfvision_gui.core.footing.sums import (
    Formula,
    Part,
    Trial,
    main_terms,
    signs_that_give,
    try_formula,
    values_of,
)

_LESS = re.compile(r"(?i)^\W*(?:less|deduct|minus|abzüglich|moins)\b")
_DEDUCTION = re.compile(
    r"(?i)\b(?:less|deduct\w*|expenses?|costs?|allowances?|accumulated|treasury|liabilit\w+|tax\w*"
    r"|provisions?|payments?|paid|interest|discounts?|current|eliminations?|loss\w*|income|gains?"
    r"|non-?controlling|reserves?|amortization|depreciation|returns|rebates?|refunds?|credits?)\b"
)
_NETS = re.compile(r"(?i)\b(?:net|income|earnings|profit|loss|margin|adjusted|excluding|capital)\b")
_ASIDE = re.compile(r"(?i)^\W*(?:of which|thereof|including|incl\.|memo|davon|dont)\b")
_MOST_PARTS = 400
_MOST_DISTANT = 40
_PIVOTS = 2
_HOLDS_BONUS = 0.5
_WHOLE_RUN_BONUS = 1.3
# The least score for a line with no cue, one or two, and for one that is called a total.
_NEEDED = (3.0, 2.0, 1.2, 0.5)
_NEEDED_TO_DIFFER = (4.0, 2.5, 1.8, 1.0)


class Total(NamedTuple):
    line: TableLine
    formula: Formula
    sure: bool
    """Otherwise the formula is only where its parts would usually stand, and may be empty."""
    left_out: tuple[TableLine, ...] = ()
    """It adds up only without these, though they stand among its parts."""


def find_totals(lines: Sequence[TableLine], *, across: bool = False) -> list[Total]:
    """Every line that is called a total is among them, and any other that proves to be one."""
    return _TotalFinder(lines, across).totals()


class _TotalFinder:
    def __init__(self, lines: Sequence[TableLine], across: bool) -> None:
        self._lines = lines
        self._across = across
        self._open: list[TableLine] = []
        self._found: dict[TableLine, Total] = {}

    def totals(self) -> list[Total]:
        for index, line in enumerate(self._lines):
            terms = main_terms(line)
            # A plain column is too often the difference of two others to be called their total.
            wanted = line.called_total or line.cues or not self._across
            total = self._total(index, terms) if terms and wanted else None
            if total:
                self._found[line] = total
                if total.sure:
                    self._take_in(total)
            self._open.append(line)
        return list(self._found.values())

    def _take_in(self, total: Total) -> None:
        """Its parts stay open only in the columns that it leaves blank."""
        taken = {part.line for part in total.formula}
        amounts = main_terms(total.line)
        quantities = {term.quantity for term in amounts.values()}
        blank = {key for line in taken for key in line.terms} - total.line.terms.keys()
        still_open = []
        for line in self._open:
            if line not in taken:
                still_open.append(line)
            elif rest := {
                key: term
                for key, term in line.terms.items()
                if key in blank - total.line.unread and term.quantity in quantities
            }:
                still_open.append(replace(line, terms=rest))
        self._open = still_open

    def _total(self, index: int, terms: dict[Hashable, Term]) -> Total | None:
        line = self._lines[index]
        trials = [trial for trial in self._usual(index, terms) if self._convinces(line, trial)]
        if (line.called_total or line.cues) and not any(trial.holds for trial in trials):
            trials += (t for t in self._unusual(index, terms) if self._convinces(line, t))
        best = max(trials, key=lambda trial: trial.score + trial.holds * _HOLDS_BONUS, default=None)
        if best:
            return Total(line, best.formula, True, self._left_out(line, best, terms))
        if not line.called_total:
            return None
        return Total(line, tuple(map(_natural, self._section_of(line))), sure=False)

    def _convinces(self, line: TableLine, trial: Trial) -> bool:
        cue = -1 if line.called_total else line.cues
        added = [addition for addition in trial.additions if len(addition.terms) > 1]
        if not trial.formula or not (added or line.called_total):
            return False
        if trial.holds:
            plain_sum = all(part == _natural(part.line) for part in trial.formula)
            whole = line.called_total and plain_sum and self._is_section(line, trial.formula)
            return whole or trial.score >= _NEEDED[cue]
        fitting = [a for a in trial.additions if a.terms and (a.holds or a.is_one_slip)]
        tested = [a for a in trial.additions if a.terms or a.total.value]
        if (
            self._across
            and not line.called_total
            and 4 * sum(a.holds for a in tested) < 3 * len(tested)
        ):
            return False
        return (
            bool(added)
            and 2 * len(fitting) >= len(tested)
            and trial.score >= _NEEDED_TO_DIFFER[cue]
        )

    def _usual(self, index: int, terms: dict[Hashable, Term]) -> Iterator[Trial]:
        """The last few open lines added up, or all but the first of them subtracted."""
        line, lines = self._lines[index], self._open[-_MOST_PARTS:]
        naturals = [_natural(other) for other in lines]
        counts = self._promising(naturals, terms)
        if line.called_total or line.cues:
            counts.add(len(self._section_of(line)))
        for count in sorted(counts - {0}):
            formula = tuple(naturals[-count:])
            yield try_formula(formula, terms, self._usual_cost(line, formula))
        # Any plain part of a total is also the difference between that and its other parts.
        for count in range(2, min(len(lines), 4) + 1) if line.called_total or line.cues else ():
            first, *rest = lines[-count:]
            formula = (Part(first), *(Part(other, -1) for other in rest))
            if self._may_subtract(line, formula) and _comes_close(formula, terms):
                yield try_formula(formula, terms, 0.8 + self._usual_cost(line, formula) / 2)

    def _usual_cost(self, line: TableLine, formula: Formula) -> float:
        """A sum that starts where a section does, or at the last total, is the one to expect."""
        if not (line.called_total or line.cues):
            return 0.5
        first = formula[0].line
        after_total = first in self._found and not any(p.line in self._found for p in formula[1:])
        expected = after_total or self._is_section(line, formula)
        return -_WHOLE_RUN_BONUS if expected else 0 if line.called_total else 0.5

    def _promising(self, parts: Sequence[Part], terms: dict[Hashable, Term]) -> set[int]:
        """How many of the last parts give the total in some column, or miss it by one slip."""
        counts = set()
        for key, total in terms.items():
            gap = total.value
            values = values_of([part.line for part in parts], key, total)
            for count, (part, value) in enumerate(zip(parts[::-1], values[::-1], strict=True), 1):
                gap -= part.sign * value
                if value and _is_near(gap, total, count, lone=len(terms) == 1):
                    counts.add(count)
        return counts

    def _unusual(self, index: int, terms: dict[Hashable, Term]) -> Iterator[Trial]:
        line = self._lines[index]
        recent = self._lines[max(index - _MOST_DISTANT, 0) : index]
        fullest = sorted(terms.items(), key=lambda item: values_of(recent, *item).count(0))
        pivots = [item for item in fullest if item[1].value][:_PIVOTS]
        formulas: dict[Formula, float] = {}
        for key, total in pivots:
            for signs in signs_that_give(values_of(self._open, key, total), total):
                lines = self._open[len(self._open) - len(signs) :]
                formula = tuple(Part(other, s) for other, s in zip(lines, signs, strict=True) if s)
                formulas[formula] = _cost(signs)
            formulas = dict(_distant_pairs(recent, key, total)) | formulas
        # One of its parts may have been taken for a subtotal by mistake.
        for count in self._promising([_natural(other) for other in recent], terms):
            formulas.setdefault(tuple(map(_natural, recent[-count:])), 0.5)
        if line.called_total or self._across:
            formulas |= {f: 0.5 for f in self._by_layout(index) if _comes_close(f, terms)}
        for formula, cost in formulas.items():
            if len(formula) > 1 and self._may_subtract(line, formula):
                yield try_formula(formula, terms, cost)

    def _by_layout(self, index: int) -> Iterator[Formula]:
        """Parts that do not stand right above their total."""
        line, earlier, later = self._lines[index], self._lines[:index], self._lines[index + 1 :]
        # The same line of each section: the sales of every segment.
        namesakes = [other for other in earlier if line.name and other.name == line.name]
        for count in range(2, len(namesakes) + 1):
            yield tuple(map(Part, namesakes[-count:]))
        # The subtotals alone, whatever stands between them.
        subtotals = [other for other in self._open if other in self._found]
        for count in range(2, len(subtotals) + 1):
            yield tuple(map(Part, subtotals[-count:]))
        # Each line heads its own breakdown, which is indented under it.
        for lines in (self._section_of(line), earlier):
            least = min((other.indent for other in lines), default=0)
            yield tuple(
                Part(o) for o in lines if o.indent < least + 0.3 and not _ASIDE.match(o.label)
            )
        # A total that stands first, as in statistics and in a statement of equity.
        below = list(takewhile(lambda other: self._across or not other.called_total, later))
        least = min((other.indent for other in below[:1]), default=0)
        level = [
            o for o in takewhile(lambda o: o.indent > least - 0.3, below) if o.indent < least + 0.3
        ]
        for count in range(2, min(len(level), _MOST_DISTANT) + 1):
            yield tuple(map(Part, level[:count]))

    def _may_subtract(self, line: TableLine, formula: Formula) -> bool:
        """A plain "Total" subtracts only what reads as a deduction. Else a sign is wrong."""
        if formula[0].sign < 0 and all(part.sign < 0 for part in formula):
            return False
        if self._across and not line.called_total and formula[0].line.called_total:
            return bool(_NETS.search(line.label))
        if not line.called_total or _NETS.search(line.label):
            return True
        subtracted = (part.line for part in formula if part.sign < 0)
        return all(_DEDUCTION.search(" ".join((*o.sections[-1:], o.label))) for o in subtracted)

    def _section_of(self, line: TableLine) -> list[TableLine]:
        """The open lines where the parts of a total would usually stand."""
        depth = len(line.sections)
        inside = takewhile(lambda o: o.sections[:depth] == line.sections, reversed(self._open))
        lines = list(inside)[::-1]
        # A total that we could not follow ends what came before it.
        unsure = [i for i, o in enumerate(lines) if o in self._found and not self._found[o].sure]
        return lines[unsure[-1] + 1 :] if unsure else lines

    def _is_section(self, line: TableLine, formula: Formula) -> bool:
        used = {part.line for part in formula}
        section = self._section_of(line)
        return used <= set(section) and all(o in used or not main_terms(o) for o in section)

    def _left_out(
        self, line: TableLine, trial: Trial, terms: dict[Hashable, Term]
    ) -> tuple[TableLine, ...]:
        """Ordinary lines of its own section that a plain "Total" leaves out."""
        used = [part.line for part in trial.formula]
        section = self._section_of(line)
        if not line.is_bare_total or not set(used) <= set(section) or self._across:
            return ()
        if any(other in self._found for other in section):
            return ()
        return tuple(
            other
            for other in section
            if other not in used and not _ASIDE.match(other.label)
            if other.sections == used[0].sections and abs(other.indent - used[0].indent) < 0.3
            if try_formula((Part(other),), terms, 0).formula
        )


def _distant_pairs(
    lines: Sequence[TableLine], key: Hashable, total: Term
) -> Iterator[tuple[Formula, float]]:
    """Two earlier lines, open or not, as in "Total liabilities and equity"."""
    valued = [pair for pair in zip(lines, values_of(lines, key, total), strict=True) if pair[1]]
    for (first, a), (second, b) in combinations(valued, 2):
        for sign in (1, -1):
            if abs(a + sign * b - total.value) <= total.step:
                yield (Part(first), Part(second, sign)), 3.0


def _natural(line: TableLine) -> Part:
    """A line such as "Less: tax" is subtracted, unless it is printed as negative already."""
    says_less = _LESS.match(line.label) or (line.sections and _LESS.match(line.sections[-1]))
    return Part(line, -1 if says_less and sum(t.value for t in line.terms.values()) > 0 else 1)


def _is_near(gap: int, total: Term, count: int, *, lone: bool) -> bool:
    if 2 * abs(gap) <= (count + 1) * total.step:
        return True
    # With a single column, nothing but the size of the gap can show what the parts are.
    return lone and len(str(abs(gap)).rstrip("0")) <= 2


def _comes_close(formula: Formula, terms: dict[Hashable, Term]) -> bool:
    for key, total in terms.items():
        values = values_of([part.line for part in formula], key, total)
        gap = total.value - sum(part.sign * v for part, v in zip(formula, values, strict=True))
        if total.value and _is_near(gap, total, len(formula), lone=len(terms) == 1):
            return True
    return False


def _cost(signs: Sequence[int]) -> float:
    """In digits: each change of sign and each gap makes a formula likelier to fit by chance."""
    used = list(signs[next((i for i, sign in enumerate(signs) if sign), 0) :])
    turns = sum(a != b for a, b in pairwise([1, *filter(None, used)]))
    gaps = sum(a and not b for a, b in pairwise(used))
    return 0.7 + 0.5 * turns + 1.0 * gaps + 0.1 * used.count(0)
