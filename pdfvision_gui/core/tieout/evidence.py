"""What the sources have on one figure: by its subject, by its value and by calculation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import filterfalse

from pdfvision_gui.core.numbers.vocabulary import Measure
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.derivations import Derivations, Settled
from pdfvision_gui.core.tieout.fit import OPTIONAL_WORDS, Candidate, Wanted
from pdfvision_gui.core.tieout.lookup import (
    MARGIN,
    TIED,
    FactLookup,
    best_of_their_tables,
    best_tier,
)
from pdfvision_gui.core.tieout.resolver import Answer, Focus, Resolver
from pdfvision_gui.core.tieout.subjects import NO_TERMS, Terms, all_terms_of
from pdfvision_gui.core.tieout.values import (
    Kind,
    SourceFact,
    agrees,
    as_written,
    in_other_scale,
    is_close,
    is_slip,
    significant_digits,
)
from pdfvision_gui.core.tieout.vocabulary import Role
from pdfvision_gui.core.tieout.wording import Form

_LEAST_SCORE = {1: 2.5, 2: 2.1, 3: 1.3, 4: 0.9}
"""To confirm, by significant digits. Many facts are 12%, but hardly two are 93,516."""
_LEAST_FOR_LONG_NUMBERS = 0.6
_SURE_OF_WORDS = 2.5
"""The score from which words alone, with no metric, say what the source has."""
_CLEARLY_BETTER = 1.4
_ADJECTIVE = re.compile(r"[a-z]{3}(?:ive|ous|ful|ing|ed|est|ish|less|ble)\Z")
_MOST_UNSAID = 3
_SAME_ITEM = Decimal("0.1")
_FEW_LABELS = 2
_FEW_VALUES = 3
_WELL_NAMED = 0.5
_LEAST_FOR_BEST = 1.3
_ONE_WORD = 1.5
_AS_GOOD = 0.3
_FAR_WORSE = 3.0
_MOST_CANDIDATES = 8
_MOST_RIVALS = 40
_FIGURES_BACK = 2


class FigureEvidence:
    def __init__(
        self, assertion: Assertion, lookup: FactLookup, focus: Focus, settled: Settled
    ) -> None:
        self._assertion, self._lookup, self._focus = assertion, lookup, focus
        self._figure, self._subject = assertion.figure, assertion.subject
        self._wording, self._timing = assertion.wording, assertion.timing
        self._periods: Sequence[Period | None] = self._timing.likely or (None,)
        self._digits = significant_digits(self._figure)
        self.metric = lookup.vocabulary.metrics.get(self._subject.metric or "")
        self.is_firm = bool(self.metric and not self._subject.guessed)
        """The memo names the metric."""
        self._settled = settled
        self.resolver = Resolver(lookup, focus)
        self.derivations = Derivations(assertion, lookup, self.resolver, settled)

    # What there is

    @cached_property
    def _wanted(self) -> Wanted:
        subject, form, other = self._subject, self._wording.form, self._wording.other
        if form is not Form.SHARE or not other:
            return Wanted(subject, form)
        ratio = self._lookup.vocabulary.ratio(subject.metric or "", other.metric or "")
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
        found = [one for one in self.resolver.ranked(self._wanted) if self._is_comparable(one)]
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
        found = self.resolver.allowed(self._lookup.sized(self._wanted, size - step, size + step))
        return [one for one in found if self._is_comparable(one) and self._agrees(one)]

    @cached_property
    def derived(self) -> list[Answer]:
        answers = (answer for p in self._periods for answer in self.derivations.answers(p))
        return [answer for answer in answers if list(as_written(self._figure, answer.value))]

    @cached_property
    def _in_passage(self) -> list[Candidate]:
        """The best fits in the passage that the figure just before was taken from."""
        own = self._assertion
        earlier = [one for one in own.neighbours if one.span.start < own.span.start][::-1]
        for one in [*earlier, *own.recent][:_FIGURES_BACK]:
            answer = self._settled(one) if one.sentence.block is own.sentence.block else None
            if answer and answer.value.is_printed and not answer.value.operands[0].fact.cell:
                around = self._lookup.around(self._wanted, answer.value.operands[0])
                found = [
                    near
                    for near in self.resolver.allowed(around)
                    if not near.conflict and self._is_comparable(near)
                    if self.is_current(near) or self._may_stand_in(near, 0)
                ]
                bar = max([-0.2, *(near.score - 0.3 for near in found[:1])])
                bar = max([bar, *(best.score - _CLEARLY_BETTER for best in self.current[:1])])
                return [near for near in found if near.score > bar]
        return []

    @cached_property
    def _tier(self) -> list[Candidate]:
        return best_tier(self.current, loosely=not self.is_firm)

    @cached_property
    def _sure(self) -> list[Candidate]:
        return [one for one in self._tier if self._is_sure(one) and not one.fact.nil]

    @cached_property
    def _is_recalculated(self) -> bool:
        return any(answer.sure for answer in self.derived)

    @cached_property
    def _is_misdated(self) -> bool:
        """The very row or formula has the figure, but for another period."""
        cells = [one for one in self._sure or self._tier[:1] if one.fact.cell]
        if any(map(self._agrees, cells)):
            return False
        rows = {one.row for one in cells}
        if any(one.row in rows and self._agrees(one) for one in self._ranked):
            return True
        period = self._timing.period
        others = (
            self.derivations.answers(period.shifted(-12))
            if period and self._is_recalculated
            else []
        )
        return any(agrees(self._figure, answer.value) for answer in others)

    @cached_property
    def _is_from_elsewhen(self) -> bool:
        """It is a change since a named date, which a column of changes need not be."""
        period, versus = self._timing.period, self._timing.versus[:1]
        if not (
            self._wording.form is Form.CHANGE and self._timing.versus_stated and period and versus
        ):
            return False
        return not versus[0].ends_with(period.shifted(-12))

    @cached_property
    def _least(self) -> float:
        """The score that a fact needs to confirm. A value that few facts have needs less."""
        is_rare = len({one.fact.label for one in self.same_size}) <= _FEW_LABELS
        least = _LEAST_SCORE.get(self._digits + is_rare, _LEAST_FOR_LONG_NUMBERS)
        return max(least, TIED - 0.5) if self.is_firm else least

    def _is_derived_too(self, candidate: Candidate) -> bool:
        """For "rose 3%" in a sentence, where the table's rounded figures give 3.6%."""
        return not self._is_misdated and (
            any(is_close(self._figure, answer.value) for answer in self.derived)
            or (candidate.exact and self._digits > 2)
        )

    def is_current(self, candidate: Candidate) -> bool:
        return self.resolver.is_for(candidate, self._periods)

    def _may_stand_in(self, candidate: Candidate, best: float) -> bool:
        """Whether a fact of another period will do, since the memo only implies the figure's."""
        period, wanted = candidate.fact.period, self._timing.period
        if candidate.description.prose and wanted and not period and not self._wording.baseline:
            # The day of a deal is often given in another sentence than its price.
            return self._lookup.calendar.is_event(wanted)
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
        if is_event and not self.is_firm:
            return True
        # A quarterly report has cash flows for the year to date only, and guidance for later.
        is_only = period.ends_with(wanted) or period.end[:7] > wanted.end[:7] or is_event
        return is_only and candidate.score >= best + MARGIN

    def _is_comparable(self, candidate: Candidate) -> bool:
        kind, printed, unit = self._assertion.kind, candidate.description.kind, candidate.fact.unit
        is_money = bool(self.metric and self.metric.unit in ("money", "per_share"))
        if printed is Kind.NUMBER:
            is_count = unit.measure in (Measure.COUNT, Measure.SHARES)
            if not kind.is_ratio:
                return kind is Kind.NUMBER or not is_count
            # A table of scores may leave out its percent signs.
            is_plain = not (unit.exponent or is_count or candidate.description.prose)
            return is_plain and candidate.fact.printed < 1000
        if kind is Kind.NUMBER:
            if self._figure.unit.measure is Measure.SHARES:
                return False
            if printed.is_ratio:
                is_small = self._figure.is_bare and self._figure.size < 1000
                return is_small and not (is_money and self.is_firm)
            is_bare = self._assertion.is_operand or self._assertion.sentence.block.cell is not None
            return is_money or is_bare or candidate.fact.cell is not None
        if kind.is_ratio:
            return printed is kind or {kind, printed} == {Kind.PERCENT, Kind.POINTS}
        if kind is Kind.PER_SHARE and unit.exponent > 0:
            return False
        return not printed.is_ratio and not (
            printed is Kind.PER_SHARE and self._figure.unit.exponent > 0
        )

    def _agrees(self, candidate: Candidate) -> bool:
        return agrees(self._figure, self.resolver.value_of(candidate))

    def _answer(self, candidate: Candidate) -> Answer:
        cited = self.resolver.as_cited(candidate, self.current)
        return Answer(self.resolver.value_of(cited), candidate.exact, candidate.row)

    # What it shows

    def supporting(self) -> list[Answer]:
        """The values for the subject and the period that have the figure's size, the best first."""
        least = self._least
        printed = [one for one in self._tier if one.score >= least and self._agrees(one)]
        printed = printed or self._variants()
        if not (printed or self._sure or self._is_recalculated):
            printed = list(filter(self._agrees, self._in_passage)) or self._well_named(least)
            printed = printed or self._best_named()
        printed = [one for one in printed if not self._is_outdone(one)]
        if self._digits < 3 and self._is_recalculated:
            # A loose fit with a common number must not outvote the formula of what was named.
            printed = [one for one in printed if one.exact]
        if "forecast" in self._subject.bases:
            # What was expected is not confirmed by what happened.
            printed = list(filter(self._looks_ahead, printed))
        if self._is_from_elsewhen and self.derived:
            printed = [one for one in printed if self._is_derived_too(one)]
        if self._is_misdated or (self._wording.form.is_movement and self._is_recalculated):
            # A sentence about several years is easily misread, and the tables say otherwise.
            printed = [one for one in printed if one.fact.cell or self._is_derived_too(one)]
        if printed:
            pages = self._focus.pages
            printed += [one for one in self.current if one.fact.page in pages and self._agrees(one)]
            printed.sort(
                key=lambda one: (
                    bool(one.fact.doubt),
                    one.fact.page not in pages,
                    one.description.prose,
                )
            )
        derived = [answer for answer in self.derived if agrees(self._figure, answer.value)]
        return [*map(self._answer, printed), *filterfalse(self._is_for_other_words, derived)]

    def _is_outdone(self, candidate: Candidate) -> bool:
        """Whether a fact with another value answers the memo's words as well, or better."""
        description = candidate.description
        rivals = [one for one in self.current[:_MOST_RIVALS] if not self._agrees(one)]
        if any(_are_twins(candidate, one) for one in rivals):
            return True
        if self._is_named_instead(description.terms, description.words, candidate.table):
            return True
        if any(self._is_plain(one) and self._agrees(one) for one in (candidate, *self._tier)):
            return False
        # A table's diluted EPS outdoes the basic one, and a sentence that may be about a segment.
        size = abs(candidate.fact.value)
        better = (
            one
            for one in rivals
            if one.score >= candidate.score
            if self.is_firm or (one.fact.period and not candidate.fact.period)
            if self._is_plain(one)
            or (one.exact and not candidate.exact and size / 2 < abs(one.fact.value) < size * 2)
        )
        best = next(better, None)
        return best is not None and not is_close(self._figure, self.resolver.value_of(best))

    def _is_named_instead(self, terms: Terms, words: Terms, table: object = None) -> bool:
        """ "Shipments fell 44%" is not borne out by sales, where the source gives shipments too."""
        own = NO_TERMS if self.is_firm else self._subject.words
        return any(
            own & words < own & one.description.words
            and one.description.form is self._wanted.form
            and (own.isdisjoint(terms) or one.table == table)
            and not self._agrees(one)
            for one in self.current[:_MOST_CANDIDATES]
        )

    def _is_for_other_words(self, answer: Answer) -> bool:
        if self.is_firm or self._assertion.is_operand:
            return False
        printed = " ; ".join(place.fact.subject for place in answer.value.operands)
        terms = all_terms_of(self._lookup.glossary.tokens(printed))
        return self._is_named_instead(terms, terms)

    def _is_plain(self, candidate: Candidate) -> bool:
        """It is a dated cell for just what the memo names."""
        fact = candidate.fact
        is_same = candidate.exact and candidate.description.form is self._wanted.form
        return bool(is_same and fact.cell and fact.period and self.is_current(candidate))

    def _looks_ahead(self, candidate: Candidate) -> bool:
        period, current = candidate.fact.period, self._lookup.calendar.current
        bases = candidate.description.bases | candidate.description.outer_bases
        return "forecast" in bases or not (period and current) or period.end[:7] > current.end[:7]

    def _variants(self) -> list[Candidate]:
        """A summary may give loans before their reserve, under the name that the statement uses."""
        sizes = [abs(one.fact.value) for one in self._sure if one.description.statement]
        return [
            one
            for one in self.current
            if one.exact and one.fact.cell and self._digits > 2 and self._agrees(one)
            if self._is_sure(one) and not one.description.outer_metric and not self._is_misdated
            if not one.description.statement and self._subject.bases <= one.description.bases
            if any(abs(abs(one.fact.value) - size) < size * _SAME_ITEM for size in sizes)
        ]

    def _well_named(self, least: float) -> list[Candidate]:
        """Where nothing is surely meant, a fact with the value and enough of the words will do."""
        named = (
            one
            for one in self.same_size
            if self._digits > 1 and not one.conflict and one.score >= least + _WELL_NAMED
            if one.description.form is self._wording.form or not self._assertion.kind.is_ratio
            if self.is_current(one)
        )
        return best_of_their_tables(named, self.current)

    def _best_named(self) -> list[Candidate]:
        """The best fit is chosen without the figure, so even a weak one rarely has it by chance."""
        if not self.current or (self._digits < 2 and len(self.same_size) > _FEW_LABELS):
            return []
        bar = max(self.current[0].score - _AS_GOOD, _LEAST_FOR_BEST)
        best = best_of_their_tables((one for one in self.current if one.score >= bar), self.current)
        is_clear = len({abs(one.fact.value) for one in best}) <= _FEW_VALUES
        return list(filter(self._agrees, best)) if is_clear else []

    def expected(self) -> list[Answer]:
        """What the source surely has for the subject and the period."""
        usable = [one for one in self._tier if not one.fact.doubt and not one.fact.nil]
        sure = sorted(
            (one for one in self._sure if not one.fact.doubt), key=lambda one: one.description.prose
        )
        printed = [self._answer(one) for one in sure]
        derived = [answer for answer in self.derived if answer.sure]
        is_level = self._wording.form is Form.LEVEL and "average" not in self._subject.bases
        found = printed + derived if is_level else derived + printed
        # Of two rows that may be meant, the one whose digits the memo has.
        others = (self._answer(one) for one in self.current[:10] if one.exact and self._digits > 2)
        found += [a for a in others if found and self._is_garbled(a)]
        return found or self._miscopied(usable)

    def _miscopied(self, usable: list[Candidate]) -> list[Answer]:
        """A looser tie will do where the figure is plainly a bad copy of it or of its neighbour."""
        least = _LEAST_SCORE.get(max(self._digits, 2), _LEAST_FOR_LONG_NUMBERS)
        named = [one for one in usable if one.score >= _ONE_WORD and self._is_plain(one)]
        tied = [one for one in usable if one.score >= least or one in named] + self._in_passage
        answers = [self._answer(one) for one in tied] + (self.derived if self._digits > 2 else [])
        garbled = list(filter(self._is_garbled, answers))
        if garbled:
            return garbled
        if self._digits < 2:
            # Any table has a 5% somewhere, but not in the very line that was named.
            lines = {_line(one) for one in self.same_size if one.fact.cell}
            return [self._answer(one) for one in named if _line(one) in lines]
        rows = {one.row for one in self.same_size if one.fact.cell}
        tables = {one.table for one in self.same_size if one.fact.cell and self.is_current(one)}
        beside = (one for one in tied if one.row in rows or (one.table in tables and one.exact))
        found = [one for one in beside if one.fact.cell and (one.score >= TIED or one in named)]
        # "65% and 68% in 2022 and 2021" is a row too.
        sentences = {(one.row, one.table) for one in self.same_size if one.exact}
        found += [one for one in tied if (one.row, one.table) in sentences and not one.fact.cell]
        return list(map(self._answer, found))

    def _is_garbled(self, answer: Answer) -> bool:
        figure, value = self._figure, answer.value
        return in_other_scale(figure, value) or (
            is_slip(figure, value) and not is_close(figure, value)
        )

    def _is_sure(self, candidate: Candidate) -> bool:
        description, subject = candidate.description, self._subject
        if not (candidate.exact and candidate.score >= TIED and self.is_current(candidate)):
            return False
        if description.form is not self._wanted.form or "forecast" in subject.bases:
            return False
        if self._wording.effect or self.derivations.is_untyped():
            return False
        # A printed change may be on any basis and from any period, so the levels decide.
        if self._wording.form is not Form.LEVEL and self.derived:
            return False
        counts_things = self._assertion.kind is Kind.NUMBER and not self.is_firm and subject.words
        if counts_things and description.kind is Kind.MONEY:
            return False
        is_dated = candidate.fact.period is not None or self._lookup.calendar.current is None
        if self.is_firm and description.metric:
            # "The fair value of the debt" is not the debt.
            unsaid = description.nearby - subject.context - subject.spelled
            is_loose = description.outer_metric or len(unsaid) > _MOST_UNSAID
            return is_dated and not (description.prose and is_loose)
        return is_dated and not description.prose and candidate.score >= _SURE_OF_WORDS

    def excuse(self) -> Candidate | Period | None:
        """A fact or a period under which the memo would be right, and that it may well mean."""
        sure = [one for one in self._sure if one.fact.cell]
        best = max(one.score for one in self._tier) if self._tier else 0.0
        is_flimsy = not sure and not self._is_recalculated
        tables = {one.table for one in self._tier}
        for one in self.same_size:
            if self.is_current(one) and self._is_spoken_of(one):
                return one
            is_rare = self._digits > 2 and not any(one.row == other.row for other in self._tier)
            if (
                is_flimsy
                and is_rare
                and one.score > best - _FAR_WORSE
                and self.is_current(one)
                and not (one.conflict and one.table in tables)
            ) and (not one.conflict or self._digits > 3 or not self.is_firm):
                return one
            if self._is_misdated and one.description.prose:
                continue
            if one.conflict or ("gross" in one.description.words and sure):
                if not sure and self.is_current(one) and self._is_only_adjusted(one):
                    return one
                continue
            is_near = one.score >= max(best - _CLEARLY_BETTER, TIED - 1)
            if self._is_recalculated and not sure:
                is_near = one.score >= (TIED if one.exact else best - _AS_GOOD)
            if one.fact.cell and sure and (sure[0].fact.statement or one.table in tables):
                # A note's "Inventories" of some subsidiary excuse nothing.
                is_near = is_near and not one.exact and self.is_firm
                # "In-game bookings", beside a row that says just "Bookings", are not meant.
                is_near = is_near and not (one.table in tables and self._has_more_words(one))
            in_other_words = self._digits > 2 and one.description.prose
            if self.is_current(one) and (
                is_near or (in_other_words and one.score >= max(best - 3, 1))
            ):
                return one
            if one.score >= max(best - MARGIN, TIED - 1) and self.resolver.is_for(
                one, self._timing.possible
            ):
                return one
        for period in self._timing.possible:
            if any(agrees(self._figure, a.value) for a in self.derivations.answers(period)):
                return period
        return None

    def _has_more_words(self, candidate: Candidate) -> bool:
        said = self._subject.words | self._subject.context | OPTIONAL_WORDS | {"continu"}
        return not said.issuperset(candidate.description.words)

    def misreading(self, expected: Sequence[Answer]) -> bool:
        """Whether our reading of the sentence is a likelier fault than the writer's figure."""
        own, figure = self._assertion, self._figure
        for other in own.neighbours:
            # Two figures of one sentence are not the same thing, and the other one is right.
            is_twin = other is not own and _reading(other) == _reading(own) and not other.is_operand
            if is_twin and any(agrees(other.figure, answer.value) for answer in expected):
                return True
        in_statement = any(place.fact.statement for a in expected for place in a.value.operands)
        if (in_statement and self._is_plainly_read()) or self._is_misdated:
            return False
        sizes = (size for answer in expected for size in as_written(figure, answer.value))
        is_near = any(figure.size / 2 <= size <= figure.size * 2 for size in sizes)
        tables = {one.table for one in self._tier if one.fact.cell}
        is_beside = self._digits > 1 and any(
            one.table in tables and one.fact.period for one in self.same_size
        )
        return not (is_near or is_beside or any(in_other_scale(figure, a.value) for a in expected))

    def _is_plainly_read(self) -> bool:
        """It names its metric, and the sentence names no other that went unused."""
        own = self._assertion
        used = NO_TERMS.union(*(one.wording.terms for one in own.neighbours))
        unused = (own.terms - used) & self._lookup.vocabulary.metrics.keys()
        is_named = self.is_firm and self.metric and not self.metric.vague
        # "Cash payments" are not cash, and "currency cost it $4 billion of sales" are not sales.
        is_named = is_named and not self._lookup.are_labels(own.subject.words | own.subject.nearby)
        return own.is_operand or bool(is_named and not unused and not own.wording.effect)

    def _is_spoken_of(self, candidate: Candidate) -> bool:
        """Whether the sentence has words for this fact that our reading of it left unused."""
        description, subject = candidate.description, self._subject
        segments = description.segments or description.outer_segments
        if not self.is_firm and subject.segments and segments == subject.segments:
            return self._digits > 1
        sentence, column = self._assertion.sentence, candidate.fact.column
        if column.istitle() and not description.column and column in sentence.lead + sentence.text:
            # A segment may bear part of the company's name.
            return description.metric == subject.metric and not segments and column != "Total"
        used = NO_TERMS.union(*(one.wording.terms for one in self._assertion.neighbours))
        named = description.words.union(description.bases, *map(str.split, segments))
        named |= {description.metric or ""} | (
            NO_TERMS if description.prose else description.nearby
        )
        shared = named & self._assertion.terms - used - subject.terms
        return self._digits > 1 and len(shared) > (self._digits == 2)

    def _is_only_adjusted(self, candidate: Candidate) -> bool:
        """Writers say "EBITDA" for the adjusted EBITDA of a company that reports no other."""
        description, subject = candidate.description, self._subject
        same = description.metric == subject.metric and description.segments == subject.segments
        return same and description.bases > subject.bases

    def unmatched(self, answer: Answer) -> str | None:
        """A word that may make the subject a part of the statement's total: "Online" sales."""
        subject, facts = self._subject, [place.fact for place in answer.value.operands]
        if not (self.is_firm and facts and all(fact.statement for fact in facts)):
            return None
        if self._assertion.is_operand or not agrees(self._figure, answer.value):
            return None
        printed = " ".join(fact.subject for fact in facts)
        tokens = self._lookup.glossary.tokens(printed)
        known = all_terms_of(tokens) | self._lookup.nicknames(subject) | OPTIONAL_WORDS
        lacking = (subject.words | subject.actors) - known
        own = self._lookup.glossary.tokens(self._assertion.sentence.text)
        words = (
            token
            for before, token, after in zip([None, *own], own, own[1:], strict=False)
            if token.name in lacking and token.role is Role.WORD
            if token.name in subject.actors | subject.names
            or (after.name in subject.metrics and not (before and before.role is Role.WORD))
        )
        return next((t.text for t in words if not _ADJECTIVE.search(t.text)), None)

    def origin(self, answer: Answer) -> Candidate | None:
        """The fact that a wrong figure seems to have been copied from."""
        same_row = (one for one in self.same_size if one.row == answer.recipe and one.fact.period)
        if found := next(same_row, None):
            return found
        if is_slip(self._figure, answer.value) or self._digits < 2:
            return None
        pages = {place.fact.page for place in answer.value.operands}
        cells = [one for one in self.same_size if one.fact.cell and self.is_current(one)]
        is_related = self.metric and not self._assertion.kind.is_ratio
        likely = (
            one
            for one in cells
            if self._digits > 3
            or one.fact.page in pages
            or (is_related and one.description.metric == self._subject.metric)
        )
        return min(likely, key=lambda one: not one.fact.statement, default=None)

    def nearest(self) -> Answer | None:
        """What the source has for something like the subject."""
        printed = [self._answer(one) for one in self.current[:1] if one.score >= TIED]
        return next(iter(printed + self.derived), None)

    def candidates(self, *, agreeing: bool = False) -> tuple[SourceFact, ...]:
        """Other places that a person may want to see, the best first."""
        tied = [one for one in self.current[:40] if one.score >= TIED]
        found: Iterable[Candidate] = filter(self._agrees, tied)
        if not agreeing:
            pages = self._focus.pages
            same = sorted(
                self.same_size,
                key=lambda one: (one.fact.page not in pages, not self.is_current(one)),
            )
            found = [*same[: _MOST_CANDIDATES // 2], *tied[: _MOST_CANDIDATES // 2]]
        return tuple({id(one.fact): one.place for one in found}.values())[:_MOST_CANDIDATES]


def _line(candidate: Candidate) -> tuple[object, ...]:
    return candidate.table, candidate.fact.cell and candidate.fact.cell.row


def _are_twins(one: Candidate, other: Candidate) -> bool:
    """Two figures of one table or sentence and one period that the memo's words cannot part."""
    first, second = one.fact, other.fact
    if (one.table, first.period) != (other.table, second.period):
        return False
    if first.cell:
        # The ends of a range share a cell.
        return first.cell != second.cell and one.description == other.description
    return not one.exact and one.score == other.score and one.description.words != other.description.words


def _reading(assertion: Assertion) -> tuple[object, ...]:
    subject, form = assertion.subject, assertion.wording.form
    return assertion.kind, form, subject.segments, subject.bases, assertion.timing.period
