"""What the sources have on one figure: by its subject, by its value and by calculation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from pdfvision_gui.core.numbers.vocabulary import Measure
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.derivations import Derivations, Settled
from pdfvision_gui.core.tieout.fit import Candidate, Wanted
from pdfvision_gui.core.tieout.lookup import (
    CLEARLY_BETTER,
    MARGIN,
    TIED,
    FactLookup,
    best_tier,
)
from pdfvision_gui.core.tieout.resolver import Answer, Focus, Resolver
from pdfvision_gui.core.tieout.values import (
    Kind,
    SourceFact,
    agrees,
    as_written,
    significant_digits,
)
from pdfvision_gui.core.tieout.wording import Form

_SHARES = re.compile(r"(?: \w+)? shares\b")
_SURE_OF_WORDS = 2.5
"""The score from which words alone, with no metric, say what the source has."""
_MOST_UNSAID = 3
_MOST_CANDIDATES = 8
_FIGURES_BACK = 2
_FEWEST_RESTATED, _SHARE_RESTATED = 3, 0.75


class FigureEvidence:
    def __init__(
        self, assertion: Assertion, lookup: FactLookup, focus: Focus, settled: Settled
    ) -> None:
        self.assertion, self.lookup, self.focus = assertion, lookup, focus
        self._figure, self._subject = assertion.figure, assertion.subject
        self._wording, self._timing = assertion.wording, assertion.timing
        self._periods: Sequence[Period | None] = self._timing.likely or (None,)
        self.digits = significant_digits(self._figure)
        self.metric = lookup.vocabulary.metrics.get(self._subject.metric or "")
        self.is_firm = bool(self.metric and not self._subject.guessed)
        """The memo names the metric."""
        self._settled = settled
        self.resolver = Resolver(lookup, focus)
        self.derivations = Derivations(assertion, lookup, self.resolver, settled)

    @cached_property
    def wanted(self) -> Wanted:
        subject, form, other = self._subject, self._wording.form, self._wording.other
        if form is not Form.SHARE or not other:
            return Wanted(subject, form)
        ratio = self.lookup.vocabulary.ratio(subject.metric or "", other.metric or "")
        if ratio and self.is_firm:
            return Wanted(subject.of_metric(ratio))
        if subject.metrics and not other.metrics and (subject.words or subject.segments):
            subject = subject._replace(guessed=False)
        subject = subject.as_part_of(other)
        return Wanted(subject._replace(nearby=subject.nearby | other.words), form, other.metric)

    @cached_property
    def _ranked(self) -> list[Candidate]:
        """The facts about the subject, of any period, that are in a unit like the figure's."""
        if self._wording.addends:
            return []
        found = [one for one in self.resolver.ranked(self.wanted) if self._is_comparable(one)]
        if self._wording.form is not Form.LEVEL:
            return found
        if self._subject.segments and self.derivations.is_untyped():
            # Without a sign or a verb, "Asia 24%" is a share.
            found = [one for one in found if one.description.form is not Form.CHANGE]
        strays = self.resolver.strays(self._subject, self._timing.period, found)
        return [one for one in found if one.row not in strays]

    @cached_property
    def current(self) -> list[Candidate]:
        """Those of them that are for the figure's period, the best first."""
        is_current = [self.is_current(one) for one in self._ranked]
        best = next(
            (one.score for one, is_ in zip(self._ranked, is_current, strict=True) if is_), 0.0
        )
        return [
            one
            for one, is_ in zip(self._ranked, is_current, strict=True)
            if is_ or self._may_stand_in(one, best)
        ]

    @cached_property
    def same_size(self) -> list[Candidate]:
        """The facts with the figure's value, whatever they are about."""
        size, step = self._figure.size, self._figure.step
        found = self.resolver.allowed(self.lookup.sized(self.wanted, size - step, size + step))
        return [one for one in found if self._is_comparable(one) and self.agrees(one)]

    @cached_property
    def derived(self) -> list[Answer]:
        answers = (answer for p in self._periods for answer in self.derivations.answers(p))
        return [answer for answer in answers if list(as_written(self._figure, answer.value))]

    @cached_property
    def in_passage(self) -> list[Candidate]:
        """The best fits in the passage that the figure just before was taken from."""
        own = self.assertion
        earlier = [one for one in own.neighbours if one.span.start < own.span.start][::-1]
        for one in [*earlier, *own.recent][:_FIGURES_BACK]:
            answer = self._settled(one) if one.sentence.block is own.sentence.block else None
            if answer and answer.value.is_printed and not answer.value.operands[0].fact.cell:
                around = self.lookup.around(self.wanted, answer.value.operands[0])
                found = [
                    near
                    for near in self.resolver.allowed(around)
                    if not near.conflict and self._is_comparable(near)
                    if self.is_current(near) or self._may_stand_in(near, 0)
                ]
                bar = max([-0.2, *(near.score - 0.3 for near in found[:1])])
                bar = max([bar, *(best.score - CLEARLY_BETTER for best in self.current[:1])])
                return [near for near in found if near.score > bar]
        return []

    @cached_property
    def restated(self) -> list[Candidate]:
        """The figures with this value in a sentence that the memo's repeats, or nearly so."""
        terms = self.assertion.terms
        if len(terms) < _FEWEST_RESTATED:
            return []
        return [
            one
            for one in self.same_size
            if one.description.prose and self.is_current(one)
            if len(terms & (one.description.context | one.description.bases))
            >= len(terms) * _SHARE_RESTATED
            if one.description.words <= terms | self._subject.context
            if self._is_best_of_sentence(one)
        ]

    def _is_best_of_sentence(self, candidate: Candidate) -> bool:
        rivals = (
            one
            for one in self.lookup.around(self.wanted, candidate.place)
            if one.table == candidate.table and self._is_comparable(one) and self.is_current(one)
        )
        return all(one.score < candidate.score or self.agrees(one) for one in rivals)

    @cached_property
    def tier(self) -> list[Candidate]:
        return best_tier(self.current, loosely=not self.is_firm)

    @cached_property
    def sure(self) -> list[Candidate]:
        return [one for one in self.tier if self.is_sure(one) and not one.fact.nil]

    @cached_property
    def is_recalculated(self) -> bool:
        return any(answer.sure for answer in self.derived)

    @cached_property
    def is_misdated(self) -> bool:
        """The very row or formula has the figure, but for another period."""
        cells = [one for one in self.sure or self.tier[:1] if one.fact.cell]
        if any(map(self.agrees, cells)):
            return False
        rows = {one.row for one in cells}
        if any(one.row in rows and self.agrees(one) for one in self._ranked):
            return True
        period = self._timing.period
        others = (
            self.derivations.answers(period.shifted(-12)) if period and self.is_recalculated else []
        )
        return any(agrees(self._figure, answer.value) for answer in others)

    def is_current(self, candidate: Candidate) -> bool:
        fact = candidate.fact
        if fact.cell and not fact.period and (candidate.line, fact.unit) in self._dated_lines:
            return False  # Beside the column for the period, "Last week" is for another.
        return self.resolver.is_for(candidate, self._periods)

    @cached_property
    def _dated_lines(self) -> set[tuple[object, ...]]:
        """The rows that have a level for the figure's period, with its unit."""
        if not self._timing.period or self._wording.form is not Form.LEVEL:
            return set()
        dated = (one for one in self._ranked if one.fact.cell and one.fact.period)
        return {(one.line, one.fact.unit) for one in dated if self.is_current(one)}

    def _may_stand_in(self, candidate: Candidate, best: float) -> bool:
        """Whether a fact of another period will do, since the memo only implies the figure's."""
        period, wanted = candidate.fact.period, self._timing.period
        if candidate.description.prose and wanted and not period and not self._wording.baseline:
            # The day of a deal is often given in another sentence than its price.
            is_expected = "forecast" in candidate.description.bases & self._subject.bases
            return is_expected or self.lookup.calendar.is_event(wanted)
        if not (period and wanted) or self._wording.baseline:
            return False
        # A deal or a charge has a date of its own, within the year or after it.
        is_event = candidate.description.prose and period.months < 12
        if "quarterly" in candidate.description.bases and wanted.months == 3:
            # "The quarterly dividend in 2022" is that of each of its quarters.
            return period.shifted(-period.months).end[:7] < wanted.end[:7] <= period.end[:7]
        if self._timing.stated:
            first = wanted.shifted(-wanted.months).end[:7]
            inside = first < period.end[:7] <= wanted.end[:7] and period.months < wanted.months
            return is_event and inside and (not self.is_firm or candidate.score > best + MARGIN)
        is_longer = period.ends_with(wanted) and period.months > wanted.months
        if is_event and not (self.is_firm or is_longer):
            return True
        # A quarterly report has cash flows for the year to date only, and guidance for later.
        is_only = period.ends_with(wanted) or period.end[:7] > wanted.end[:7] or is_event
        return is_only and candidate.score >= best + MARGIN

    def _is_comparable(self, candidate: Candidate) -> bool:
        kind, printed, unit = self.assertion.kind, candidate.description.kind, candidate.fact.unit
        is_money = bool(self.metric and self.metric.unit in ("money", "per_share"))
        if printed is Kind.NUMBER:
            is_count = unit.measure in (Measure.COUNT, Measure.SHARES)
            if not kind.is_ratio:
                return kind is Kind.NUMBER or not is_count
            # A table of scores may leave out its percent signs.
            is_plain = not (unit.exponent or is_count or candidate.description.prose)
            return is_plain and candidate.fact.printed < 1000
        if kind is Kind.NUMBER:
            is_shares = _SHARES.match(self.assertion.sentence.text, self._figure.end)
            if is_shares or self._figure.unit.measure is Measure.SHARES:
                return False
            if printed.is_ratio:
                is_small = self._figure.is_bare and self._figure.size < 1000
                return is_small and not (is_money and self.is_firm)
            is_bare = self.assertion.is_operand or self.assertion.sentence.block.cell is not None
            return is_money or is_bare or candidate.fact.cell is not None
        if kind.is_ratio:
            return printed is kind or {kind, printed} == {Kind.PERCENT, Kind.POINTS}
        if kind is Kind.PER_SHARE and unit.exponent > 0:
            return False
        return not printed.is_ratio and not (
            printed is Kind.PER_SHARE and self._figure.unit.exponent > 0
        )

    def agrees(self, candidate: Candidate) -> bool:
        return agrees(self._figure, self.resolver.value_of(candidate))

    def answer(self, candidate: Candidate) -> Answer:
        cited = self.resolver.as_cited(candidate, self.current)
        return Answer(self.resolver.value_of(cited), candidate.exact, candidate.row)

    def is_plain(self, candidate: Candidate) -> bool:
        """It is a dated cell for just what the memo names."""
        fact = candidate.fact
        is_same = candidate.exact and candidate.description.form is self.wanted.form
        return bool(is_same and fact.cell and fact.period and self.is_current(candidate))

    def is_sure(self, candidate: Candidate) -> bool:
        description, subject = candidate.description, self._subject
        if not (candidate.exact and candidate.score >= TIED and self.is_current(candidate)):
            return False
        if description.form is not self.wanted.form or "forecast" in subject.bases:
            return False
        if self._wording.effect or self.derivations.is_untyped():
            return False
        # A printed change may be on any basis and from any period, so the levels decide.
        if self._wording.form is not Form.LEVEL and self.derived:
            return not self.is_recalculated and self._is_borne_out(candidate)
        counts_things = self.assertion.kind is Kind.NUMBER and not self.is_firm and subject.words
        if counts_things and description.kind is Kind.MONEY:
            return False
        is_dated = candidate.fact.period is not None or self.lookup.calendar.current is None
        if self.is_firm and description.metric:
            # "The fair value of the debt" is not the debt.
            unsaid = description.nearby - subject.context - subject.spelled
            is_loose = description.outer_metric or len(unsaid) > _MOST_UNSAID
            return is_dated and not (description.prose and is_loose)
        return is_dated and not description.prose and candidate.score >= _SURE_OF_WORDS

    def _is_borne_out(self, change: Candidate) -> bool:
        """Whether the levels, though rounded in a sentence, give the change that is printed."""
        printed = self.resolver.value_of(change)
        return bool(self.is_firm and change.fact.period) and any(
            abs(answer.value.number - printed.number) <= answer.value.slack + printed.slack
            for answer in self.derived
        )

    def nearest(self) -> Answer | None:
        """What the source has for something like the subject."""
        printed = [self.answer(one) for one in self.current[:1] if one.score >= TIED]
        return next(iter(printed + self.derived), None)

    def candidates(self, *, agreeing: bool = False) -> tuple[SourceFact, ...]:
        """Other places that a person may want to see, the best first."""
        tied = [one for one in self.current[:40] if one.score >= TIED]
        found: Iterable[Candidate] = filter(self.agrees, tied)
        if not agreeing:
            pages = self.focus.pages
            same = sorted(
                self.same_size,
                key=lambda one: (one.fact.page not in pages, not self.is_current(one)),
            )
            found = [*same[: _MOST_CANDIDATES // 2], *tied[: _MOST_CANDIDATES // 2]]
        return tuple({id(one.fact): one.place for one in found}.values())[:_MOST_CANDIDATES]


class EvidenceReader:
    """For the classes that weigh the evidence on one figure."""

    def __init__(self, evidence: FigureEvidence) -> None:
        assertion = self._assertion = evidence.assertion
        self._found, self._lookup, self._digits = evidence, evidence.lookup, evidence.digits
        self._figure, self._subject = assertion.figure, assertion.subject
        self._timing, self._wording = assertion.timing, assertion.wording
