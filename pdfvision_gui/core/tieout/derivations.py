"""Redo the arithmetic that a figure's words imply: a change, a share, a sum, a ratio.

Operands come from what the words mean. The figure itself plays no part in choosing them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.fit import Wanted
from pdfvision_gui.core.tieout.lookup import FactLookup, best_tier
from pdfvision_gui.core.tieout.resolver import Answer, Resolver, combined
from pdfvision_gui.core.tieout.subjects import NO_TERMS, Subject
from pdfvision_gui.core.tieout.timing import distinct, is_within
from pdfvision_gui.core.tieout.values import Kind, Operation, Value, mean, total
from pdfvision_gui.core.tieout.wording import Form

Settled = Callable[[Assertion], Answer | None]
"""What the sources have for another figure of the memo, if it could be tied to them."""


class Derivations:
    """The values that the sources yield for one assertion."""

    def __init__(
        self, assertion: Assertion, lookup: FactLookup, resolver: Resolver, settled: Settled
    ) -> None:
        self._assertion, self._wording, self._timing = (
            assertion,
            assertion.wording,
            assertion.timing,
        )
        self._resolver, self._settled = resolver, settled
        self._vocabulary, self._calendar = lookup.vocabulary, lookup.calendar
        self._subject = assertion.subject
        self._metric = self._vocabulary.metrics.get(self._subject.metric or "")

    def answers(self, period: Period | None) -> list[Answer]:
        """The likeliest first."""
        if self._wording.effect:
            return []
        found: list[Answer] = []
        for subject in self._assertion.subject.scopes():
            self._subject = subject
            # Under a segment's heading, the group's result refutes nothing.
            is_meant = subject.segments or not self._assertion.subject.likely_segments
            found += (a if is_meant else a._replace(sure=False) for a in self._answers(period))
            if (
                found
                and subject.segments
                and subject.segments == self._assertion.subject.likely_segments
            ):
                break
        self._subject = self._assertion.subject
        return found

    def _answers(self, period: Period | None) -> list[Answer]:
        form, timing = self._wording.form, self._timing
        if "average" in self._subject.bases and (averages := self._averages(period)):
            return averages
        if form is Form.CHANGE:
            return self._changes(period)
        if form is Form.CAGR:
            return list(self._compound_rates(period))
        if form is Form.SHARE:
            return self._shares(period)
        if form is Form.GAP:
            return self._gaps(period)
        if self._wording.addends:
            return self._amounts(period)
        if self.is_untyped():
            changes = [] if self._subject.segments else self._changes(period)
            return [answer._replace(sure=False) for answer in changes + self._shares(period)]
        answers = self._resolver.calculated(self._subject, period)
        if timing.years and timing.names_years and self._metric and not self._metric.balance:
            sums = self._resolver.total(self._subject, timing.years)
            answers += [answer._replace(sure=False) for answer in sums]
        return answers

    def bases(self, period: Period | None) -> tuple[Period, ...]:
        """The periods that a change in `period` may be measured from, the likeliest first."""
        timing = self._timing
        if timing.versus_stated or period is None:
            return timing.versus
        earlier = [period.shifted(-12), *(p for p in timing.versus if p.end < period.end)]
        if self._metric and self._metric.balance and period.months != 12:
            year_end = self._calendar.year(self._calendar.fiscal_year(period) - 1)
            earlier += [year_end, period.shifted(-3)]
        return distinct(earlier)

    def movements(self, period: Period | None) -> list[tuple[Answer, Answer]]:
        """The subject's value and the one that it moved from."""
        if self._wording.other:
            now = self._shares(period)[:1]
            return [
                pair
                for base in self.bases(period)
                for pair in zip(now, self._shares(base), strict=False)
            ]
        level, baseline = self._beside(baseline=False), self._beside(baseline=True)
        if level and baseline and level.value.operands != baseline.value.operands:
            stated = [(level, baseline)]
        else:
            stated = []
        resolver, pairs = self._resolver, []
        for base in self.bases(period):
            then = resolver.like(level, self._subject, base) if level else None
            if level and then and then.value.operands != level.value.operands:
                pairs.append((level, then))
            if self._wording.addends:
                pairs += zip(self._amounts(period)[:1], self._amounts(base)[:1], strict=False)
            else:
                found = resolver.pairs(self._subject, period, base)
                pairs += [
                    p
                    for p in found
                    if not level or p[0].value.number == level.value.number or not pairs
                ]
        return stated + pairs

    def moved_from(self, level: Answer) -> list[Answer]:
        """The values that a level may have risen or fallen from, the likeliest first."""
        if baseline := self._beside(baseline=True):
            return [baseline]
        # Of the periods that the memo may mean, the one that has this level.
        printed = level.value.operands[0].fact.period if level.value.operands else None
        meant = (p for p in self._timing.likely if printed and is_within(printed, p))
        periods = self.bases(next(meant, self._timing.period))
        return list(filter(None, (self._resolver.like(level, self._subject, p) for p in periods)))

    def _beside(self, *, baseline: bool) -> Answer | None:
        """The level or the baseline that the same sentence gives for the same subject."""
        own, kinds = self._assertion, (Kind.MONEY, Kind.PER_SHARE, Kind.NUMBER)
        if self._metric is None or self._metric.unit in ("percent", "ratio"):
            kinds += (Kind.PERCENT, Kind.MULTIPLE)  # type: ignore[assignment]
        if own.wording.form is Form.LEVEL and not baseline and not self.is_untyped():
            return None
        nearest = sorted(own.neighbours, key=lambda other: abs(other.span.start - own.span.start))
        for other in nearest:
            if other is own or other.wording.form is not Form.LEVEL or other.kind not in kinds:
                continue
            period, wanted = other.timing.period, own.timing.period
            is_earlier = bool(
                period
                and wanted
                and period.end[:7] < wanted.end[:7]
                and not period.ends_with(wanted)
            )
            if _is_same_subject(other.subject, own.subject) and baseline == (
                other.wording.baseline or is_earlier
            ):
                named = own.timing.versus if own.timing.versus_stated and baseline else ()
                if not named or (period and any(period.ends_with(base) for base in named)):
                    return self._settled(other)
        return None

    def is_untyped(self) -> bool:
        """ "Sales: 3.5%" does not say whether that is their growth or their share."""
        is_amount = self._metric and self._metric.unit not in ("percent", "ratio")
        return (
            bool(is_amount) and self._assertion.kind.is_ratio and self._wording.form is Form.LEVEL
        )

    def _changes(self, period: Period | None) -> list[Answer]:
        kind, answers = self._assertion.kind, []
        for now, then in self._two_columns() or self.movements(period):
            value, base = now.value, then.value
            if self._wording.negative and value.number < 0 and base.number < 0:
                # A loss that "rose" has grown in size.
                value, base = value.negated(), base.negated()
            operations: list[Operation] = [Value.minus]
            if kind is Kind.MULTIPLE and not value.kind.is_ratio:
                operations = [Value.over]
            elif kind is Kind.PERCENT:
                # "The margin rose 2%" may well mean two points.
                operations = [Value.growth_from, *operations[: value.kind.is_ratio]]
            for operation in operations:
                with suppress(ArithmeticError):
                    answers.append(Answer(operation(value, base), now.sure and then.sure))
            if kind is Kind.POINTS and value.kind.is_ratio and not value.is_printed:
                # Filers and writers alike take the difference of the margins as they print them.
                answers.append(
                    Answer(value.as_percent().minus(base.as_percent()), now.sure and then.sure)
                )
        return answers

    def _two_columns(self) -> list[tuple[Answer, Answer]]:
        """ "A gain of 19 points on X", after a table whose row X has two figures."""
        if self._subject.metrics and not self._subject.guessed:
            return []
        words = self._subject.words | self._subject.segments
        for earlier in self._assertion.recent:
            row = earlier.neighbours
            shared = [other.subject.words | other.subject.segments for other in row]
            if earlier.sentence.block.cell and len(row) == 2 and words & shared[0] & shared[1]:
                first, second = map(self._settled, row)
                return [(second, first)] if first and second else []
        return []

    def _compound_rates(self, period: Period | None) -> Iterator[Answer]:
        timing = self._timing
        bases = timing.versus if timing.versus_stated else timing.years[:1]
        if period and not timing.versus_stated and timing.years:
            # A "two-year CAGR" starts the year before the first of them.
            bases = (period.shifted(-12 * len(timing.years)), *bases)
        for base in bases if period else ():
            years = (period.year - base.year) if period else 0
            root = Value(Decimal(1) / max(years, 1), formula=f"1/{years}")
            for now, then in self._resolver.pairs(self._subject, period, base) if years > 0 else ():
                with suppress(ArithmeticError):
                    rate = now.value.over(then.value).power(root).minus(Value.constant(1))
                    yield Answer(rate, now.sure and then.sure)

    def _averages(self, period: Period | None) -> list[Answer]:
        plain = self._subject._replace(bases=self._subject.bases - {"average"})
        years = self._timing.years
        if self._wording.form is Form.SHARE and years:
            shares = [self._shares(year, plain)[:1] for year in years]
            if not all(shares):
                return []
            value = mean([share.value for [share] in shares])
            return [Answer(value, all(share.sure for [share] in shares))]
        if self._wording.form is not Form.LEVEL:
            return []
        answers = self._resolver.average(plain, years) if len(years) > 1 else []
        if period and self._metric and self._metric.balance:
            answers += self._resolver.average(
                plain, [period.shifted(-(period.months or 12)), period]
            )
        return answers

    def _amounts(self, period: Period | None, subject: Subject | None = None) -> list[Answer]:
        """The subject's own values, with those of any addends added."""
        subject, follows = subject or self._subject, self._assertion.follows
        stated = None
        if follows and follows.wording.form is Form.LEVEL and subject is self._subject:
            same_time = period is None or period in follows.timing.likely
            if (
                same_time
                and _is_same_subject(follows.subject, self._assertion.subject)
                and not follows.wording.addends
            ):
                stated = self._settled(follows)
        answers = [stated] if stated else self._resolver.levels(subject, period)
        addends = self._wording.addends or (follows.wording.addends if follows else ())
        for addend in addends:
            answers = list(combined(answers, self._resolver.levels(addend, period), _sum))
        return answers

    def _shares(self, period: Period | None, subject: Subject | None = None) -> list[Answer]:
        part, whole = subject or self._subject, self._wording.other or Subject()
        part = part.as_part_of(whole)
        if part.guessed and (part.segments or part.words) and not self._assertion.follows:
            part = part._replace(guessed=False)
        parts = self._amounts(period, None if part == self._subject else part)
        parts = [answer for answer in parts if not answer.value.kind.is_ratio or not part.metrics]
        if not parts:
            return []
        if not part.metrics and not whole.is_empty:
            return self._against_sibling(parts, _in_place_of(part, whole), period, Value.over)
        wholes = [a for one in self._wholes(part, whole) for a in self._levels(one, period)]
        # A part that is the whole is one figure, found twice.
        return [one for one in combined(parts, wholes, Value.over) if one.value.number != 1]

    def _wholes(self, part: Subject, whole: Subject) -> Iterator[Subject]:
        if whole.metrics:
            if (
                part.segments
                and not (whole.segments or whole.whole)
                and whole.metric != part.metric
            ):
                yield whole._replace(segments=part.segments)
            yield whole._replace(likely_segments=NO_TERMS, possible_segments=part.likely_segments)
        elif not whole.is_empty:
            yield _in_place_of(part, whole)
        else:
            follows, kind = self._assertion.follows, self._assertion.kind
            if follows and not _is_same_subject(follows.subject, part):
                yield follows.subject
            if part.segments or part.words or part.likely_segments:
                yield part.of_group()
            if part.metric != "revenue" and not whole.whole and kind is Kind.PERCENT:
                yield part.of_metric("revenue")._replace(bases=NO_TERMS)

    def _levels(self, subject: Subject, period: Period | None) -> list[Answer]:
        """Those that the sentence itself gives come first."""
        for other in self._assertion.neighbours:
            is_level = other.wording.form is Form.LEVEL and not other.wording.baseline
            if other is not self._assertion and is_level and not other.kind.is_ratio:
                same_time = period is None or period in other.timing.likely
                if (
                    same_time
                    and _is_same_subject(other.subject, subject)
                    and (found := self._settled(other))
                ):
                    return [found]
        return self._resolver.levels(subject, period)

    def _gaps(self, period: Period | None) -> list[Answer]:
        other = self._wording.other or Subject()
        if not other.metrics:
            other = _in_place_of(self._subject, other)
        own = self._amounts(period)
        operation: Operation = Value.minus
        if self._assertion.kind is Kind.PERCENT and not any(a.value.kind.is_ratio for a in own):
            operation = Value.growth_from
        if not self._subject.metrics or self._subject.guessed:
            return self._against_sibling(own, other, period, operation)
        return list(combined(own, self._resolver.levels(other, period), operation))

    def _against_sibling(
        self,
        own: list[Answer],
        other: Subject,
        period: Period | None,
        operation: Operation,
    ) -> list[Answer]:
        """Without a metric, only figures of one row, column or sentence are comparable."""
        resolver, answers = self._resolver, list[Answer]()
        numbers = {answer.value.number for answer in own}
        cells = [a for a in resolver.printed(self._subject, period) if a.value.number in numbers]
        named = [
            one
            for one in resolver.ranked(Wanted(other))
            if other.words & (one.description.words | one.description.nearby) or other.segments
            if resolver.is_for(one, [period])
        ]
        for answer in cells + own:
            aligned = [one for one in named if _are_aligned(answer.value, resolver.value_of(one))]
            for one in best_tier(aligned, loosely=True)[:2]:
                sibling = Answer(resolver.value_of(one), bool(one.fact.cell))
                answers += combined([answer], [sibling], operation)
        return answers


def _sum(first: Value, second: Value) -> Value:
    return total([first, second])


def _in_place_of(subject: Subject, other: Subject) -> Subject:
    """The same metric of something else: "Europe" in "Asia sold 5% more than Europe"."""
    return subject._replace(
        segments=other.segments,
        words=other.words,
        names=other.names,
        nearby=subject.nearby | subject.words,
        likely_segments=NO_TERMS,
        text=other.text,
    )


def _is_same_subject(one: Subject, other: Subject) -> bool:
    def key(subject: Subject) -> Sequence[object]:
        return subject.metric, subject.segments, subject.bases, subject.words

    return key(one) == key(other)


def _are_aligned(one: Value, other: Value) -> bool:
    """Whether both stand in one row or one column of a table, or in one sentence."""
    if not (one.is_printed and other.is_printed):
        return False
    (source, first), (other_source, second) = one.operands[0], other.operands[0]
    if (source, first.page) != (other_source, second.page):
        return False
    if first is second:
        return False
    if first.cell and second.cell:
        same_line = first.cell.row == second.cell.row or first.cell.column == second.cell.column
        return first.cell.table == second.cell.table and same_line
    return first.sentence == second.sentence
