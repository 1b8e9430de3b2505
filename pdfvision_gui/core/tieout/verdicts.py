"""Decide on each figure: what the sources say of its subject, and whether the memo agrees."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.calculations import figure_index, leaves
from pdfvision_gui.core.tieout.derivations import Derivations
from pdfvision_gui.core.tieout.lookup import MARGIN, TIED, Candidate, Lookup, best_tier
from pdfvision_gui.core.tieout.reasons import (
    source_gives,
    subject_in_words,
    value_in_words,
    what_it_is,
)
from pdfvision_gui.core.tieout.resolver import Answer, Focus, Resolver
from pdfvision_gui.core.tieout.values import (
    OPERATIONS,
    Kind,
    Place,
    Value,
    agrees,
    as_written,
    has_size_of,
    in_other_scale,
    is_close,
    is_slip,
    significant_digits,
)
from pdfvision_gui.core.tieout.wording import Form

_MOST_CANDIDATES = 8
_CLEARLY_BETTER = 1.4
_SURE_OF_WORDS = 4.0
"""The score from which words alone, with no metric, say what the source has."""
_LEAST_SCORE = {1: 2.8, 2: 2.4, 3: 1.6}
"""By significant digits. Many facts are 12%, but hardly two are 93,516."""
_LEAST_FOR_LONG_NUMBERS = 1.1


class Ruling(NamedTuple):
    status: Status
    reason: str
    answer: Answer | None = None
    """What the sources have for the figure's subject."""
    candidates: tuple[Place, ...] = ()
    """Other places that a person may want to see, the best first."""


class Auditor:
    """Rules on the assertions of one memo against the sources of one company."""

    def __init__(self, lookup: Lookup, assertions: Sequence[Assertion]) -> None:
        self.lookup = lookup
        self.assertions = assertions
        self._rulings: dict[Assertion, Ruling] = {}
        self._under_way: set[Assertion] = set()

    def ruling(self, assertion: Assertion, focus: Focus | None = None) -> Ruling:
        if focus:
            return _Case(self, assertion, focus).ruling()
        if assertion not in self._rulings:
            # A long chain of figures that repeat each other is followed from its start.
            chain = [assertion]
            while (earlier := chain[-1].repeats) and earlier not in self._rulings:
                chain.append(earlier)
            for one in reversed(chain):
                if one in self._under_way:
                    return Ruling(Status.NEEDS_REVIEW, "")
                self._under_way.add(one)
                try:
                    self._rulings[one] = _Case(self, one, Focus()).ruling()
                finally:
                    self._under_way.discard(one)
        return self._rulings[assertion]

    def ruling_on(self, assertion: Assertion, values: Sequence[Value]) -> Ruling:
        """Against the result of figures that a person picked."""
        return _Case(self, assertion, Focus()).against(values)

    def settled(self, assertion: Assertion) -> Answer | None:
        ruling = self.ruling(assertion)
        if ruling.answer and ruling.status is Status.CONFIRMED:
            return ruling.answer._replace(sure=True)
        return ruling.answer if ruling.status is Status.DIFFERS else None


def claims_negative(assertion: Assertion, lookup: Lookup) -> bool:
    """Whether the memo says that it is a fall or a loss."""
    wording, figure = assertion.wording, assertion.figure
    if wording.form not in (Form.LEVEL, Form.SHARE):
        return wording.direction < 0
    metric = lookup.vocabulary.metrics.get(wording.subject.metric or "")
    if metric and not metric.signed and not metric.growth and wording.subject.metric != "revenue":
        return False
    # In a sentence, brackets around a whole amount are an aside.
    bracketed = figure.amount.sign is Sign.BRACKETS and assertion.sentence.block.cell is not None
    return figure.amount.sign is Sign.MINUS or bracketed or (wording.negative and bool(metric))


class _Case:
    """The evidence on one figure."""

    def __init__(self, auditor: Auditor, assertion: Assertion, focus: Focus) -> None:
        self._auditor, self._lookup, self._assertion = auditor, auditor.lookup, assertion
        self._figure, self._wording, self._timing = (
            assertion.figure,
            assertion.wording,
            assertion.timing,
        )
        self._subject, self._focus = assertion.subject, focus
        self._metric = self._lookup.vocabulary.metrics.get(self._subject.metric or "")
        self._resolver = Resolver(self._lookup, focus)
        self._derivations = Derivations(assertion, self._lookup, self._resolver, auditor.settled)
        self._periods: Sequence[Period | None] = self._timing.likely or (None,)

    def ruling(self) -> Ruling:
        assertion, earlier = self._assertion, self._assertion.repeats
        if self._wording.outside:
            return self._review(
                "This is an estimate or comes from elsewhere, so no source can confirm it."
            )
        if assertion.calculation is not None:
            return self._of_calculation(assertion.calculation)
        if earlier and (assertion.is_operand or self._subject.is_empty):
            repeated = self._auditor.ruling(earlier)
            if repeated.answer or not assertion.is_operand:
                return repeated
        ruling = self._by_meaning()
        if (
            ruling.status in (Status.NEEDS_REVIEW, Status.NOT_FOUND)
            and earlier
            and self._is_echo(earlier)
        ):
            repeated = self._auditor.ruling(earlier)
            return repeated if repeated.answer else ruling
        if (
            ruling.answer
            and self._is_firm
            and self._lookup.strangers(self._subject)
            and ruling.status is not Status.NEEDS_REVIEW
        ):
            reason = (
                f"{ruling.reason[:-1]}, but the sentence has a name that the source does not use."
            )
            return ruling._replace(status=Status.NEEDS_REVIEW, reason=reason)
        if self._wording.denied and ruling.status in (Status.CONFIRMED, Status.DIFFERS):
            reason = (
                f"{ruling.reason[:-1]}, but the sentence has a negation that a person must weigh."
            )
            return ruling._replace(status=Status.NEEDS_REVIEW, reason=reason)
        return ruling

    def against(self, values: Sequence[Value]) -> Ruling:
        answers = [Answer(value, True) for value in values]
        if agreeing := [answer for answer in answers if agrees(self._figure, answer.value)]:
            return self._agreed(agreeing)
        return self._ruled(Status.DIFFERS, answers[0], f", not {self._assertion.text}")

    def _is_echo(self, earlier: Assertion) -> bool:
        one, other = self._subject, earlier.subject
        period, other_period = self._timing.period, earlier.timing.period
        same_time = (
            not (period and other_period)
            or period.ends_with(other_period)
            or not self._timing.stated
        )
        same = (one.metric == other.metric or one.guessed) and one.segments <= other.segments
        return (
            same
            and same_time
            and one.bases == other.bases
            and self._wording.form is earlier.wording.form
        )

    # The evidence

    @cached_property
    def _query(self) -> tuple[object, ...]:
        subject, form, other = self._subject, self._wording.form, self._wording.other
        if form is Form.SHARE and other:
            ratio = self._lookup.vocabulary.ratio(subject.metric or "", other.metric or "")
            if ratio and not subject.guessed:
                return subject.of_metric(ratio), Form.LEVEL, None
            if other.metrics and (subject.guessed or not subject.metrics):
                subject = subject._replace(metrics=other.metrics, guessed=False)
            subject = subject._replace(nearby=subject.nearby | other.words)
        return subject, form, other.metric if other and form is Form.SHARE else None

    @cached_property
    def _ranked(self) -> list[Candidate]:
        """The facts about the subject, of any period, that are in a unit like the figure's."""
        if self._wording.addends:
            return []
        return [one for one in self._resolver.ranked(*self._query) if self._is_comparable(one)]  # type: ignore[arg-type]

    @cached_property
    def _current(self) -> list[Candidate]:
        found = [one for one in self._ranked if self._resolver.is_for(one, self._periods)]
        if self._timing.stated:
            return found
        # A deal has its own date, and a quarterly report has cash flows for the year to date only.
        best = found[0].score if found else 0.0
        stray = [
            one
            for one in self._ranked
            if one.score > best - MARGIN and self._may_stand_in(one, best)
        ]
        return sorted(
            found + [one for one in stray if one not in found], key=lambda one: -one.score
        )

    def _may_stand_in(self, candidate: Candidate, best: float) -> bool:
        period, wanted = candidate.fact.period, self._timing.period
        if not (period and wanted) or self._wording.baseline:
            return False
        if candidate.description.prose and period.months < 3 and not self._is_firm:
            return True
        if candidate.score < best + MARGIN:
            return False
        is_later = period.end[:7] > wanted.end[:7]
        return (
            period.ends_with(wanted)
            or is_later
            or (candidate.description.prose and period.months < 3)
        )

    @cached_property
    def _same_size(self) -> list[Candidate]:
        """The facts with the figure's value, whatever they are about."""
        figure = self._figure
        least, most = figure.size - figure.step, figure.size + figure.step
        found = self._lookup.sized(*self._query, least, most)  # type: ignore[arg-type, call-arg]
        return [one for one in self._resolver.allowed(found) if self._agrees(one)]

    @cached_property
    def _derived(self) -> list[Answer]:
        answers = (
            answer for period in self._periods for answer in self._derivations.answers(period)
        )
        return [
            answer
            for answer in answers
            if any(as_written(self._figure, answer.value)) or not answer.value.number
        ]

    @property
    def _is_firm(self) -> bool:
        return bool(self._metric and not self._subject.guessed)

    def _is_comparable(self, candidate: Candidate) -> bool:
        kind, printed = self._assertion.kind, candidate.description.kind
        if printed is Kind.NUMBER:
            unit = candidate.fact.unit
            is_count = unit.measure is not None and unit.measure.value in ("count", "shares")
            if kind in (Kind.MONEY, Kind.PER_SHARE):
                return not is_count
            is_plain = not (unit.exponent or is_count or candidate.description.prose)
            return kind is Kind.NUMBER or (is_plain and candidate.fact.printed < 1000)
        if kind is Kind.NUMBER:
            is_money = bool(self._metric and self._metric.unit in ("money", "per_share"))
            if printed.is_ratio:
                return self._figure.is_bare and not (is_money and self._is_firm)
            return (
                is_money
                or self._assertion.is_operand
                or self._assertion.sentence.block.cell is not None
            )
        if kind.is_ratio:
            return printed is kind or {kind, printed} == {Kind.PERCENT, Kind.POINTS}
        return not printed.is_ratio

    def _agrees(self, candidate: Candidate) -> bool:
        if not self._is_comparable(candidate):
            return False
        fact = candidate.fact
        # The source's "$1.8 billion" cannot vouch for every digit of "$1,800 million".
        coarser = (
            fact.step > self._figure.step * 10
            and fact.unit.exponent > self._figure.unit.exponent > 0
        )
        return agrees(self._figure, self._resolver.value_of(candidate)) and not (
            coarser and fact.approximate
        )

    def _answer(self, candidate: Candidate) -> Answer:
        recipe = candidate.place.source, candidate.description
        return Answer(self._resolver.value_of(candidate), candidate.exact, recipe)

    # By subject and period

    def _by_meaning(self) -> Ruling:
        least = _LEAST_SCORE.get(significant_digits(self._figure), _LEAST_FOR_LONG_NUMBERS)
        least = max(least, TIED - 0.5) if self._is_firm else least
        tier = best_tier(self._current)
        printed = [one for one in tier if one.score >= least and self._agrees(one)]
        printed.sort(key=lambda one: (bool(one.fact.doubt), one.description.prose))
        # A fact that fits loosely must not outvote the formula of what was really named.
        if any(answer.sure for answer in self._derived):
            printed = [one for one in printed if one.exact or significant_digits(self._figure) > 2]
        cited = [
            one for one in self._current if one.fact.page in self._focus.pages and self._agrees(one)
        ]
        answers = [self._answer(one) for one in (cited if printed else []) + printed]
        answers += [answer for answer in self._derived if agrees(self._figure, answer.value)]
        if answers:
            return self._agreed(answers)
        return self._refuted(tier) or self._undecided()

    def _agreed(self, answers: list[Answer]) -> Ruling:
        """The size is right. What remains is the sign, the direction and the source's doubt."""
        signs = [self._same_sign(answer.value) for answer in answers]
        if not any(signs):
            value = answers[signs.index(False) if False in signs else 0].value
            moved = self._wording.form not in (Form.LEVEL, Form.SHARE)
            if False not in signs:
                return self._ruled(Status.NEEDS_REVIEW, answers[0], ", but does not say which way")
            words = ("a rise", "a fall") if moved else ("positive", "negative")
            actual, claimed = words[value.number < 0], words[value.number >= 0]
            return self._ruled(
                Status.DIFFERS, answers[signs.index(False)], f", which is {actual}, not {claimed}"
            )
        answer = answers[signs.index(True)]
        if doubt := next(filter(None, (place.fact.doubt for place in answer.value.operands)), None):
            return self._ruled(Status.NEEDS_REVIEW, answer, f", but {doubt}")
        if against := self._moved_otherwise(answer):
            return against
        return self._ruled(Status.CONFIRMED, answer)

    def _same_sign(self, value: Value) -> bool | None:
        """None if the source does not tell."""
        wording, negative = self._wording, claims_negative(self._assertion, self._lookup)
        fact = value.operands[0].fact if value.is_printed else None
        if not value.number:
            return True
        if wording.form not in (Form.LEVEL, Form.SHARE):
            if (
                fact
                and not fact.cell
                and not fact.change
                and value.number > 0
                and wording.direction
            ):
                return True if wording.direction > 0 and "growth" in fact.sentence else None
            if self._assertion.kind is Kind.MULTIPLE and value.number > 0 and not fact:
                return True
            return not wording.direction or negative == (value.number < 0)
        signed = bool(
            self._metric and (self._metric.signed or self._metric.growth) and self._is_firm
        )
        if negative and value.number > 0:
            says_loss = fact and any(
                word in fact.label.lower() for word in ("loss", "used", "deficit")
            )
            is_outflow = not signed and self._assertion.is_operand
            return bool(
                is_outflow
                or (
                    says_loss and fact and not fact.statement and "income" not in fact.label.lower()
                )
            )
        if value.number < 0 and not negative:
            is_aside = self._figure.amount.sign is Sign.BRACKETS
            is_change = not fact or fact.change
            return is_aside or not (signed or (is_change and self._assertion.kind.is_ratio))
        return True

    def _moved_otherwise(self, answer: Answer) -> Ruling | None:
        """For "rose to $5 million" when it fell to that."""
        direction = self._wording.direction
        if self._wording.form is not Form.LEVEL or not direction or self._wording.baseline:
            return None
        settled = (
            self._auditor.settled(o)
            for o in self._assertion.neighbours
            if o.wording.baseline and o.subject.metric == self._subject.metric
        )
        bases = list(filter(None, settled))[:1]
        if not bases:
            periods = self._derivations.bases(self._timing.period)
            bases = list(
                filter(None, (self._resolver.like(answer, self._subject, p) for p in periods))
            )
        sign = -1 if self._wording.negative else 1
        moves = [(answer.value.number - base.value.number) * direction * sign for base in bases]
        if not moves or max(moves) >= 0 or not (bases[0].sure or answer.recipe == bases[0].recipe):
            return None
        way = "a fall" if direction > 0 else "a rise"
        return self._ruled(
            Status.DIFFERS,
            answer,
            f", which is {way} from {value_in_words(bases[0].value, self._figure)}",
        )

    def _refuted(self, tier: list[Candidate]) -> Ruling | None:
        """The source has another value, and nothing speaks for the memo's."""
        expected = self._expected(tier)
        if not expected:
            return None
        figure = self._figure
        if close := next(
            (
                a
                for a in expected + self._derived
                if is_close(figure, a.value) and not has_size_of(figure, a.value)
            ),
            None,
        ):
            return self._ruled(
                Status.NEEDS_REVIEW,
                close,
                f", which is near {self._assertion.text} but does not round to it",
            )
        if doubt := self._speaks_for_it(tier):
            return self._ruled(Status.NEEDS_REVIEW, expected[0], doubt)
        answer = next(
            (
                a
                for a in expected
                if in_other_scale(figure, a.value)
                or is_slip(figure, a.value)
                or has_size_of(figure, a.value)
            ),
            expected[0],
        )
        return self._ruled(Status.DIFFERS, answer, self._origin(answer))

    def _expected(self, tier: list[Candidate]) -> list[Answer]:
        """What the source surely has for the subject and the period."""
        figure, resolver = self._figure, self._resolver
        usable = [one for one in tier if not one.fact.doubt and one.score >= TIED]
        sure = [one for one in usable if self._is_sure(one)]
        sure.sort(key=lambda one: one.description.prose)
        printed = [self._answer(resolver.as_cited(one, self._current)) for one in sure]
        derived = [answer for answer in self._derived if answer.sure]
        is_level = self._wording.form is Form.LEVEL and "average" not in self._subject.bases
        if expected := (printed + derived if is_level else derived + printed):
            return expected
        # A looser tie will do where the memo's figure is plainly a garbled copy of the fact.
        answers = [self._answer(one) for one in usable] + self._derived
        garbled = [
            a for a in answers if in_other_scale(figure, a.value) or is_slip(figure, a.value)
        ]
        if garbled and (
            significant_digits(figure) > 1 or usable[0].score >= TIED + 0.4 if usable else False
        ):
            return garbled
        rows = {(one.place.source, one.description) for one in self._ranked if self._agrees(one)}
        return [
            self._answer(one)
            for one in usable
            if (one.place.source, one.description) in rows
            and not one.description.prose
            and significant_digits(figure) > 1
        ]

    def _is_sure(self, candidate: Candidate) -> bool:
        fact, subject = candidate.fact, self._subject
        is_change = self._wording.form is not Form.LEVEL
        if is_change and (candidate.description.form is not self._query[1] or self._derived):
            return False
        if candidate.description.prose and not (self._is_firm and fact.period):
            return False
        if fact.nil or not self._resolver.is_for(candidate, self._periods):
            return False
        if self._is_firm and candidate.description.metric:
            is_dated = (
                fact.period is not None
                or not self._timing.stated
                or self._timing.period == self._lookup.calendar.current
            )
            return candidate.exact and is_dated and "forecast" not in subject.bases
        return candidate.score >= _SURE_OF_WORDS and (
            candidate.exact or candidate.score >= _SURE_OF_WORDS + 1.5
        )

    def _speaks_for_it(self, tier: list[Candidate]) -> str | None:
        """Why the memo may be right all the same, as the end of a sentence."""
        best = tier[0].score if tier and self._is_sure(tier[0]) else 0.0
        digits = significant_digits(self._figure)
        text, resolver = self._assertion.text, self._resolver
        for one in self._same_size:
            if one.conflict and not self._is_only_adjusted(one, best):
                continue
            is_near = one.score > best - _CLEARLY_BETTER and one.score >= TIED - 1
            in_other_words = (
                digits > 2
                and one.score >= 1
                and (one.description.prose or self._is_firm)
                and one.score > best - 3
            )
            if resolver.is_for(one, self._periods) and (is_near or in_other_words or one.conflict):
                return f", but page {one.fact.page} has {text}{self._what(one.place)}"
            if is_near and resolver.is_for(one, self._timing.possible):
                return f", but the memo may mean the figure{self._what(one.place)}"
        for period in self._timing.possible:
            if any(agrees(self._figure, a.value) for a in self._derivations.answers(period)):
                return f", but the memo may mean {self._lookup.calendar.describe(period)}"
        return None

    def _is_only_adjusted(self, candidate: Candidate, best: float) -> bool:
        """Writers say "EBITDA" for the adjusted EBITDA of a company that reports no other."""
        description = candidate.description
        same = (
            description.metric == self._subject.metric
            and description.segments == self._subject.segments
        )
        return same and not best and bool(description.bases - self._subject.bases)

    def _origin(self, answer: Answer) -> str:
        """Where the memo's figure seems to come from, as the end of a sentence."""
        figure, text, value = self._figure, self._assertion.text, answer.value
        if has_size_of(figure, value):
            return f", in another currency than {text}"
        if in_other_scale(figure, value):
            return f", so {text} is in the wrong unit"
        others = [one for one in self._same_size if one.fact.cell or significant_digits(figure) > 2]
        same_row = [one for one in others if (one.place.source, one.description) == answer.recipe]
        if same_row and (period := same_row[0].fact.period):
            return f"; {text} is the figure for {self._lookup.calendar.describe(period)}"
        others = [
            one
            for one in others
            if one.fact.cell
            and (
                significant_digits(figure) > 2
                or one.fact.page in {p.fact.page for p in value.operands}
            )
        ]
        others.sort(
            key=lambda one: (not self._resolver.is_for(one, self._periods), not one.fact.statement)
        )
        if others and not is_slip(figure, value) and significant_digits(figure) > 1:
            return f"; {text} is the figure{self._what(others[0].place)}"
        return f", not {text}"

    def _undecided(self) -> Ruling:
        text, name = self._assertion.text, subject_in_words(self._assertion)
        if self._same_size:
            first = self._candidates()[0]
            there = f"Page {first.fact.page} has {text}{what_it_is(first, self._lookup.calendar)}"
            return self._review(f"{there}, which could not be tied to what the memo says.")
        near = [self._answer(one) for one in self._current[:1] if one.score >= TIED] + self._derived
        if near:
            return self._ruled(
                Status.NEEDS_REVIEW, near[0], f", which may or may not be what {text} stands for"
            )._replace(answer=None)
        about = f", and nothing for {name} to compare it with" if name else ""
        return Ruling(Status.NOT_FOUND, f"The sources have no figure of {text}{about}.")

    # Calculations that the memo spells out

    def _of_calculation(self, tree: ast.expr) -> Ruling:
        auditor, figure = self._auditor, self._figure
        operands = {leaf.id: auditor.assertions[figure_index(leaf)] for leaf in leaves(tree)}
        rulings = {name: auditor.ruling(operand) for name, operand in operands.items()}
        known = {
            name: r.answer.value
            for name, r in rulings.items()
            if r.answer and r.status is not Status.NEEDS_REVIEW
        }
        signed = {name: _as_signed(operands[name], value) for name, value in known.items()}
        true = _evaluated(tree, signed.get)
        written = _evaluated(tree, lambda name: _as_restated(operands[name], signed.get(name)))
        wrong = [operands[name] for name, r in rulings.items() if r.status is Status.DIFFERS]
        by_meaning = (
            self._by_meaning() if self._subject.metrics and not self._assertion.is_operand else None
        )
        if true and (agrees(figure, true) or (written and not wrong and agrees(figure, written))):
            return self._as_calculated(true, by_meaning)
        if wrong:
            rests = f"rests on {wrong[0].text}, which differs from the source"
            if true:
                return self._ruled(
                    Status.DIFFERS, Answer(true, True), f"; {self._assertion.text} {rests}"
                )
            return Ruling(Status.DIFFERS, f"This result {rests}.", by_meaning and by_meaning.answer)
        if by_meaning and by_meaning.status is Status.CONFIRMED:
            return by_meaning
        if true and any(as_written(figure, true)):
            return self._ruled(Status.DIFFERS, Answer(true, True), f", not {self._assertion.text}")
        if by_meaning and by_meaning.status is Status.DIFFERS:
            return by_meaning
        open_ = next((operands[name] for name in operands if name not in known), None)
        if written and any(as_written(figure, written)) and not is_close(figure, written):
            return self._ruled(
                Status.DIFFERS,
                Answer(written._replace(operands=()), True),
                f", not {self._assertion.text}",
            )._replace(answer=None)
        rests = (
            f"rests on {open_.text}, which could not be tied to the source"
            if open_
            else "could not be redone"
        )
        return self._review(f"This result {rests}.")

    def _as_calculated(self, value: Value, by_meaning: Ruling | None) -> Ruling:
        """The arithmetic holds. But it may not be that of what the memo calls its result."""
        if by_meaning and by_meaning.status is Status.DIFFERS and by_meaning.answer:
            usual = by_meaning.answer.value
            if _numbers(usual) == _numbers(value) and abs(usual.number) != abs(value.number):
                return by_meaning
            if not self._assertion.defined or (usual.is_printed and not self._has_formula):
                usually = source_gives(usual, self._figure, self._lookup.calendar)
                ending = f", but {usually[0].lower()}{usually[1:]}"
                if abs(usual.number) != abs(value.number):
                    return self._ruled(Status.NEEDS_REVIEW, Answer(value, True), ending)
        if self._figure.amount.sign is Sign.MINUS and value.number > 0:
            return self._ruled(Status.DIFFERS, Answer(value, True), ", which is positive")
        if (
            by_meaning
            and by_meaning.status is Status.DIFFERS
            and self._wording.form is Form.CHANGE
            and by_meaning.answer
            and agrees(self._figure, by_meaning.answer.value)
        ):
            return by_meaning
        return self._ruled(Status.CONFIRMED, Answer(value, True))

    @property
    def _has_formula(self) -> bool:
        return bool(self._metric and self._metric.formulas)

    # Rulings

    def _ruled(self, status: Status, answer: Answer, ending: str = "") -> Ruling:
        reason = f"{source_gives(answer.value, self._figure, self._lookup.calendar)}{ending}."
        candidates = self._candidates(agreeing=status is Status.CONFIRMED)
        return Ruling(status, reason, answer, candidates)

    def _what(self, place: Place) -> str:
        return what_it_is(place, self._lookup.calendar_of(place))

    def _review(self, reason: str) -> Ruling:
        return Ruling(Status.NEEDS_REVIEW, reason, None, self._candidates())

    def _candidates(self, *, agreeing: bool = False) -> tuple[Place, ...]:
        resolver, pages = self._resolver, self._focus.pages
        if agreeing:
            found: Iterable[Candidate] = (
                one for one in self._current[:40] if one.score >= TIED and self._agrees(one)
            )
        else:
            same = sorted(
                self._same_size,
                key=lambda one: (
                    one.fact.page not in pages,
                    not resolver.is_for(one, self._periods),
                    -one.score,
                ),
            )
            found = [
                *same[: _MOST_CANDIDATES // 2],
                *(one for one in self._current[:3] if one.score >= TIED),
            ]
        return tuple(dict.fromkeys(one.place for one in found))[:_MOST_CANDIDATES]


def _numbers(value: Value) -> set[Decimal]:
    return {abs(place.fact.value) for place in value.operands}


def _as_signed(operand: Assertion, value: Value) -> Value:
    """With the sign that the calculation writes. A minus before it is the operator's."""
    text, figure = operand.sentence.text, operand.figure
    is_operator = (
        text[figure.start] in "-–−" and text[: figure.start].rstrip()[-1:] not in "=(+-*/×÷"
    )
    negative = figure.amount.sign is Sign.MINUS and not is_operator
    negative = negative or (figure.amount.sign is Sign.BRACKETS and value.number < 0)
    return value.negated() if negative != (value.number < 0) else value


def _as_restated(operand: Assertion, value: Value | None) -> Value:
    """The operand as the memo rounds it."""
    figure = operand.figure
    sizes = [size for size in as_written(figure, value) if size] if value else []
    if value and sizes:
        size = min(sizes, key=lambda size: abs(size - figure.size))
        return value._replace(number=value.number * figure.size / size)
    number = figure.size / 100 if operand.kind in (Kind.PERCENT, Kind.POINTS) else figure.size
    negative = figure.amount.sign is Sign.MINUS
    return Value(
        -number if negative else number,
        operand.kind,
        f"{figure.amount.numeral.value:,f}",
        slack=figure.step / 2 * number / (figure.size or 1),
    )


def _evaluated(tree: ast.expr, operand: Callable[[str], Value | None]) -> Value | None:
    match tree:
        case ast.Name(name):
            return operand(name)
        case ast.Constant(int(number) | float(number)):
            return Value.constant(Decimal(str(number)))
        case ast.UnaryOp(sign, inner):
            value = _evaluated(inner, operand)
            return value.negated() if value and isinstance(sign, ast.USub) else value
        case ast.BinOp(left, operator, right):
            one, other = _evaluated(left, operand), _evaluated(right, operand)
            with suppress(ArithmeticError):
                return one and other and OPERATIONS[type(operator)](one, other)
    return None
