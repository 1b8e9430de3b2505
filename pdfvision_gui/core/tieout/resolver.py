"""What the sources print or yield for a subject and a period."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice, product
from typing import NamedTuple

from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.descriptions import Description
from pdfvision_gui.core.tieout.fit import Candidate, Wanted
from pdfvision_gui.core.tieout.lookup import TIED, FactLookup, best_tier
from pdfvision_gui.core.tieout.subjects import ATTRIBUTABLE, NO_TERMS, SEGMENTS, Subject
from pdfvision_gui.core.tieout.timing import is_within
from pdfvision_gui.core.tieout.values import OPERATIONS, Kind, SourceFact, Value, mean, total
from pdfvision_gui.core.tieout.wording import Form

_MOST_PRINTED = 4
_MOST_VARIANTS = 16
_FAR = 3
_COSTS = ("cost_of_revenue", "operating_expenses")


class Answer(NamedTuple):
    """One value that a subject may have. Net income has two if there are minority interests."""

    value: Value
    sure: bool
    """It is good enough to call a memo's figure wrong."""
    recipe: tuple[object, ...] = ()
    """What it was made of, whatever the period. A change is between answers of one recipe."""


class Focus(NamedTuple):
    """What a citation or a person says of the evidence."""

    pages: tuple[int, ...] = ()
    excludes: Callable[[SourceFact], bool] | None = None


class Resolver:
    def __init__(self, lookup: FactLookup, focus: Focus) -> None:
        self._lookup, self._focus = lookup, focus
        self._vocabulary = lookup.vocabulary
        self._testing: set[str] = set()

    def ranked(self, wanted: Wanted) -> list[Candidate]:
        return self.allowed(self._lookup.ranked(wanted))

    def allowed(self, candidates: list[Candidate]) -> list[Candidate]:
        excludes = self._focus.excludes
        return [one for one in candidates if not excludes(one.place)] if excludes else candidates

    def is_for(self, candidate: Candidate, periods: Iterable[Period | None]) -> bool:
        own = self._lookup.period_of(candidate.place)
        if own and candidate.fact.period is None:
            # An undated figure in a release with both may be for the quarter or for the year.
            own = own.lasting(0)
        return any(own is None or wanted is None or is_within(own, wanted) for wanted in periods)

    def value_of(self, candidate: Candidate) -> Value:
        """Costs and outflows count as positive, however they are printed."""
        description = candidate.description
        metric = self._vocabulary.metrics.get(description.metric or "")
        signed = description.form is Form.CHANGE or metric is None or metric.signed or metric.growth
        keeps_sign = signed or description.changes_sign or description.metric == "revenue"
        value = Value.printed(candidate.place, signed=keeps_sign)
        return value.negated() if signed and description.negative and value.number > 0 else value

    def as_cited(self, candidate: Candidate, among: Sequence[Candidate]) -> Candidate:
        """The same figure on a cited page, if it is there too."""
        fact = candidate.fact
        same = (
            one
            for one in among
            if one.fact.page in self._focus.pages and abs(one.fact.value) == abs(fact.value)
            if self.is_for(one, [fact.period])
        )
        return next(same, candidate) if self._focus.pages else candidate

    def levels(
        self, subject: Subject, period: Period | None, *, within: frozenset[str] = NO_TERMS
    ) -> list[Answer]:
        """The printed values first. `within` are the metrics whose formulas led here."""
        printed = self.printed(subject, period)
        metric = self._vocabulary.metrics.get(subject.metric or "")
        # A formula is a stand-in for an operand, but a second opinion on a ratio or a loose word.
        if within and any(answer.sure for answer in printed) and metric and not metric.vague:
            return printed
        known = {answer.value.number for answer in printed if answer.sure}
        calculated = self.calculated(subject, period, within=within)
        return printed + [answer for answer in calculated if answer.value.number not in known]

    def printed(
        self, subject: Subject, period: Period | None, *, every_row: bool = False
    ) -> list[Answer]:
        metric = self._vocabulary.metrics.get(subject.metric or "")
        is_ratio = metric.unit in ("percent", "ratio") if metric else None
        ranked = self.ranked(Wanted(subject))
        found = [
            one
            for one in ranked
            if one.score >= (TIED if metric else TIED - 1)
            and one.description.form is Form.LEVEL
            and not one.fact.doubt
            if _has_unit(one, is_ratio, metric.unit if metric else None)
            and self.is_for(one, [period])
        ]
        strays = self.strays(subject, period, found)
        tier = best_tier([one for one in found if one.row not in strays], loosely=metric is None)
        # A table's 32,765 makes a better operand than a sentence's "$32.8 billion".
        tier = [one for one in tier if not one.description.prose] or tier
        answers = [
            Answer(
                self.value_of(self.as_cited(one, ranked)),
                one.exact
                and not (subject.guessed or one.description.prose)
                and bool(one.fact.period or period is None),
                one.row,
            )
            for one in tier[: 4 * _MOST_PRINTED]
        ]
        # Two rows that agree in one year may part in another, so a change needs them both.
        return (answers if every_row else _distinct(answers))[: _MOST_PRINTED + 2 * every_row]

    def strays(
        self, subject: Subject, period: Period | None, found: Sequence[Candidate]
    ) -> set[tuple[object, ...]]:
        """The rows of notes that the statements rule out, such as an investee's gross profit."""
        key = subject.metric or ""
        metric = self._vocabulary.metrics.get(key)
        is_plain = not (subject.guessed or subject.words or subject.segments or subject.bases)
        if not (metric and metric.unit == "money" and metric.formulas and is_plain):
            return set()
        if subject.likely_segments or key in self._testing:
            return set()
        self._testing.add(key)
        try:
            answers = self.calculated(Subject((key,), whole=True), period)
        finally:
            self._testing.discard(key)
        sizes = [
            abs(answer.value.number)
            for answer in answers
            if answer.sure and all(place.fact.statement for place in answer.value.operands)
        ]
        return {
            one.row
            for one in found
            if sizes and not one.description.statement and self.is_for(one, [period])
            if not (one.description.segments or one.description.outer_segments)
            if not min(sizes) / _FAR <= abs(one.fact.value) <= max(sizes) * _FAR
        }

    def calculated(
        self, subject: Subject, period: Period | None, *, within: frozenset[str] = NO_TERMS
    ) -> list[Answer]:
        """By the vocabulary's formulas."""
        if subject.guessed:
            return []
        is_vague = any(self._vocabulary.metrics[key].vague for key in subject.metrics)
        keys = (key for metric in subject.metrics for key in self._vocabulary.family(metric))
        answers = [
            # Profit before tax and interest may stand for operating profit, but need not be it.
            Answer(value, sure and (is_vague or key in subject.metrics), (key, number, *recipe))
            for key in dict.fromkeys(keys)
            if key not in within and self._is_alike(key, subject.metric)
            for number, formula in enumerate(self._vocabulary.formulas[key])
            for value, sure, recipe in self._evaluated(formula, subject, period, within | {key})
        ]
        return _distinct(answers)[:_MOST_VARIANTS]

    def average(self, subject: Subject, periods: Sequence[Period]) -> list[Answer]:
        return self._across(subject, periods, mean)

    def total(self, subject: Subject, periods: Sequence[Period]) -> list[Answer]:
        return self._across(subject, periods, total)

    def pairs(
        self, subject: Subject, period: Period | None, base: Period
    ) -> list[tuple[Answer, Answer]]:
        """The subject's value in both periods, read from the same row where it has both."""
        pairs = []
        rows = self.printed(subject, period, every_row=True)
        for now in rows + [a for a in self.levels(subject, period) if not a.value.is_printed]:
            then = self.like(now, subject, base)
            if then and then.value.operands != now.value.operands:
                pairs.append((now, then))
        return pairs

    def like(self, answer: Answer, subject: Subject, period: Period) -> Answer | None:
        """The value of the same recipe in another period, or else the best one for it."""
        row = [
            one
            for one in self.ranked(Wanted(subject))
            if one.row == answer.recipe
            if one.fact.period and self.is_for(one, [period])
        ]
        if row:
            page = answer.value.operands[0].fact.page
            nearest = min(row, key=lambda one: abs(one.fact.page - page))
            return Answer(self.value_of(nearest), answer.sure, answer.recipe)
        others = self.levels(subject, period)
        same = (other for other in others if _shape(other.recipe) == _shape(answer.recipe))
        if found := next(same, None):
            return found
        comparable = (
            other for other in others if other.value.is_printed == answer.value.is_printed
        )
        found = next(comparable, None)
        return found and found._replace(sure=found.sure and len(others) == 1)

    def _across(
        self, subject: Subject, periods: Sequence[Period], join: Callable[[list[Value]], Value]
    ) -> list[Answer]:
        answers = []
        for last in self.levels(subject, periods[-1]):
            earlier = [self.like(last, subject, period) for period in periods[:-1]]
            parts = [answer for answer in (*earlier, last) if answer]
            if len(parts) == len(periods):
                value = join([part.value for part in parts])
                answers.append(Answer(value, all(part.sure for part in parts), last.recipe))
        return answers

    def _is_alike(self, key: str, asked: str | None) -> bool:
        metrics = self._vocabulary.metrics
        return asked is not None and metrics[key].unit == metrics[asked].unit

    def _evaluated(
        self, formula: ast.expr, subject: Subject, period: Period | None, within: frozenset[str]
    ) -> list[Answer]:
        match formula:
            case ast.Constant(int(number) | float(number)):
                return [Answer(Value.constant(Decimal(str(number))), True)]
            case ast.Name(key):
                return self._operand(subject, key, period, within)
            case ast.Call(ast.Name("optional"), [ast.Name(key)]):
                return self._operand(subject, key, period, within) or [_NOTHING]
            case ast.Call(ast.Name("prior"), [ast.Name(key)]) if period:
                return self._operand(subject, key, _opening(period), within)
            case ast.Call(ast.Name("average"), [ast.Name(key)]) if period:
                return self.average(_plain(subject, key), [_opening(period), period])
            case ast.BinOp(left, operator, right):
                lefts = self._evaluated(left, subject, period, within)
                rights = self._evaluated(right, subject, period, within) if lefts else []
                found = combined(lefts, rights, OPERATIONS[type(operator)])
                found = filter(_has_one_row_for_each_metric, found)
                return [answer for answer in found if period or _is_of_one_time(answer.value)]
        return []

    def _operand(
        self, subject: Subject, key: str, period: Period | None, within: frozenset[str]
    ) -> list[Answer]:
        if key in within:
            return self.printed(subject.of_metric(key), period)
        if key == "revenue":
            subject = subject._replace(bases=subject.bases - {SEGMENTS, ATTRIBUTABLE})
        found = self.levels(subject.of_metric(key), period, within=within)
        if found or not subject.bases:
            return found
        # The adjusted margin is adjusted profit over plain sales.
        metric = self._vocabulary.metrics[key]
        is_profit = (metric.signed and not metric.balance) or key in _COSTS
        return [] if is_profit else self.levels(_plain(subject, key), period, within=within)


_NOTHING = Answer(Value.constant(0), True)


def combined(
    lefts: Sequence[Answer], rights: Sequence[Answer], operation: Callable[[Value, Value], Value]
) -> Iterator[Answer]:
    pairs = list(islice(product(lefts, rights), _MOST_VARIANTS))
    if any(_in_one_note(*pair) for pair in pairs):
        # A segment's profit goes with the sales beside it, not with those of a like-named region.
        pairs = [pair for pair in pairs if pair is pairs[0] or _in_one_table(*pair)]
    for left, right in pairs:
        if right is _NOTHING:
            yield left
        elif left.value.operands != right.value.operands:
            with suppress(ArithmeticError):
                value = operation(left.value, right.value)
                # One table in millions and one with no scale: we have missed a unit line.
                is_mixed = left.value.lacks_scale != right.value.lacks_scale
                if not (is_mixed and left.value.kind is right.value.kind is Kind.MONEY):
                    yield Answer(value, left.sure and right.sure, left.recipe + right.recipe)


def _is_of_one_time(value: Value) -> bool:
    return len({place.fact.period.year for place in value.operands if place.fact.period}) < 2


def _has_one_row_for_each_metric(answer: Answer) -> bool:
    """A margin takes total revenues or net sales throughout, and not one of each."""
    rows = {(part.metric, part.row) for part in answer.recipe if isinstance(part, Description)}
    return len(rows) == len(dict(rows))


def _in_one_table(*answers: Answer) -> bool:
    places = [place for answer in answers for place in answer.value.operands]
    return len({(source, f.page, f.cell and f.cell.table) for source, f in places}) == 1


def _in_one_note(*answers: Answer) -> bool:
    is_main = any(place.fact.statement for answer in answers for place in answer.value.operands)
    return not is_main and _NOTHING not in answers and _in_one_table(*answers)


def _has_unit(candidate: Candidate, is_ratio: bool | None, unit: str | None) -> bool:
    kind = candidate.description.kind
    if unit == "per_share":
        return kind is Kind.PER_SHARE or (not kind.is_ratio and candidate.fact.unit.exponent <= 0)
    if unit == "count":
        return kind is Kind.NUMBER
    if unit == "money":
        return kind in (Kind.MONEY, Kind.NUMBER) and candidate.fact.unit.measure is None
    return is_ratio is None or kind.is_ratio == is_ratio or kind is Kind.NUMBER


def _plain(subject: Subject, key: str) -> Subject:
    return subject.of_metric(key)._replace(bases=NO_TERMS)


def _opening(period: Period) -> Period:
    return period.shifted(-(period.months or 12))


def _shape(recipe: tuple[object, ...]) -> list[object]:
    """A recipe without what differs between two years' filings."""
    return [
        (part.metric, part.words) if isinstance(part, Description) else part
        for part in recipe
        if not isinstance(part, int)
    ]


def _distinct(answers: Iterable[Answer]) -> list[Answer]:
    found: dict[Decimal, Answer] = {}
    for answer in answers:
        known = found.setdefault(answer.value.number, answer)
        if answer.sure and not known.sure:
            found[answer.value.number] = answer
    return list(found.values())
