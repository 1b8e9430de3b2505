"""Decide on each figure: what the sources say of its subject, and whether the memo agrees."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.facts.fact import Statement
from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.calculations import evaluated, figure_index, leaves
from pdfvision_gui.core.tieout.evidence import FigureEvidence
from pdfvision_gui.core.tieout.lookup import FactLookup
from pdfvision_gui.core.tieout.reasons import (
    source_gives,
    subject_in_words,
    value_in_words,
    what_it_is,
)
from pdfvision_gui.core.tieout.refutation import Refutation
from pdfvision_gui.core.tieout.repeats import is_bare_repeat, is_echo, is_finer
from pdfvision_gui.core.tieout.resolver import Answer, Focus
from pdfvision_gui.core.tieout.subjects import Subject
from pdfvision_gui.core.tieout.support import Support
from pdfvision_gui.core.tieout.values import (
    ZERO,
    Kind,
    SourceFact,
    Value,
    agrees,
    as_written,
    has_size_of,
    in_other_scale,
    is_close,
    is_slip,
)
from pdfvision_gui.core.tieout.wording import Form, Wording

_DECIDED = (Status.CONFIRMED, Status.DIFFERS)


class Ruling(NamedTuple):
    status: Status
    reason: str
    answer: Answer | None = None
    """What the sources have for the figure's subject."""
    candidates: tuple[SourceFact, ...] = ()
    """Other places that a person may want to see, the best first."""

    def in_doubt(self, why: str) -> Ruling:
        return self._replace(status=Status.NEEDS_REVIEW, reason=f"{self.reason[:-1]}, but {why}.")


class Auditor:
    """Rules on the assertions of one memo against the sources of one company."""

    def __init__(self, lookup: FactLookup, assertions: Sequence[Assertion]) -> None:
        self.lookup = lookup
        self.assertions = assertions
        self._rulings: dict[Assertion, Ruling] = {}
        self._under_way: set[Assertion] = set()

    def ruling(self, assertion: Assertion, focus: Focus | None = None) -> Ruling:
        if focus:
            return _Case(self, assertion, focus).ruling()
        # A long chain of figures that repeat each other is followed from its start.
        chain = []
        link: Assertion | None = assertion
        while link and link not in self._rulings:
            chain.append(link)
            link = link.repeats
        for one in reversed(chain):
            if one in self._under_way:
                return Ruling(Status.NEEDS_REVIEW, "This figure rests on itself.")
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
        """What the sources have for a figure, if it could be tied to them."""
        ruling = self.ruling(assertion)
        if ruling.answer and ruling.status is Status.CONFIRMED:
            return ruling.answer._replace(sure=True)
        return ruling.answer if ruling.status is Status.DIFFERS else None


def claims_negative(assertion: Assertion, lookup: FactLookup) -> bool:
    """Whether the memo says that it is a fall or a loss."""
    wording, figure = assertion.wording, assertion.figure
    if wording.form.is_movement:
        return wording.direction < 0
    metric = lookup.vocabulary.metrics.get(wording.subject.metric or "")
    if metric and not metric.signed and not metric.growth and wording.subject.metric != "revenue":
        return False
    # In a sentence, brackets around a whole amount are an aside.
    bracketed = figure.amount.sign is Sign.BRACKETS and assertion.sentence.block.cell is not None
    is_loss = wording.negative and bool(metric and metric.signed)
    return figure.amount.sign is Sign.MINUS or bracketed or is_loss


class _Case:
    """The ruling on one figure."""

    def __init__(self, auditor: Auditor, assertion: Assertion, focus: Focus) -> None:
        self._auditor, self._lookup, self._assertion = auditor, auditor.lookup, assertion
        self._figure, self._text = assertion.figure, assertion.text
        self._wording, self._subject, self._focus = assertion.wording, assertion.subject, focus
        self._evidence = FigureEvidence(assertion, self._lookup, focus, auditor.settled)
        self._support, self._refutation = Support(self._evidence), Refutation(self._evidence)

    def ruling(self) -> Ruling:
        assertion, earlier = self._assertion, self._assertion.repeats
        if self._wording.outside:
            reason = (
                "This is an estimate or a third party's figure, which the sources cannot confirm."
            )
            return Ruling(
                Status.NEEDS_REVIEW, reason, None, self._evidence.candidates(agreeing=True)
            )
        if assertion.calculation is not None:
            return self._of_calculation(assertion.calculation)
        if earlier and is_bare_repeat(assertion, earlier) and self._may_repeat(earlier):
            return self._auditor.ruling(earlier)
        ruling = self._by_meaning()
        if ruling.status not in _DECIDED:
            repeats = earlier and is_echo(assertion, earlier) and self._may_repeat(earlier)
            return self._auditor.ruling(earlier) if earlier and repeats else ruling
        if ruling.status is Status.DIFFERS and (leader := self._untied_leader()):
            return ruling.in_doubt(f"it goes with {leader.text}, which could not be tied")
        if self._evidence.is_firm and self._lookup.strangers(self._subject):
            return ruling.in_doubt("the sentence may be about another company")
        if ruling.answer and (word := self._support.unmatched(ruling.answer)):
            return ruling.in_doubt(f"the memo speaks of “{word}”, and the source there does not")
        return ruling.in_doubt("the sentence denies it") if self._wording.denied else ruling

    def against(self, values: Sequence[Value]) -> Ruling:
        answers = [Answer(value, True) for value in values]
        if agreeing := [answer for answer in answers if agrees(self._figure, answer.value)]:
            return self._agreed(agreeing)
        return self._ruled(Status.DIFFERS, answers[0], f", not {self._text}")

    def _untied_leader(self) -> Assertion | None:
        """The figure that it has its subject from, if that subject may have been misread."""
        own = self._assertion
        earlier = [one for one in own.neighbours if one.span.start < own.span.start]
        is_margin = self._subject.spelled == {"margin"} and not own.sentence.block.cell
        leader = earlier[-1] if earlier and is_margin else None
        if self._wording.form is not Form.LEVEL or own.wording.baseline:
            leader = own.follows if self._subject.guessed or own.kind.is_ratio else None
        is_amount = leader and leader.wording.form is Form.LEVEL and not leader.kind.is_ratio
        return leader if leader and is_amount and not self._auditor.settled(leader) else None

    def _may_repeat(self, earlier: Assertion) -> bool:
        return bool(self._auditor.settled(earlier)) and not is_finer(self._assertion, earlier)

    # By subject and period

    def _by_meaning(self) -> Ruling:
        if supporting := self._support.supporting():
            return self._agreed(supporting)
        if added := self._as_level_added():
            return added
        if expected := self._refutation.expected():
            return self._refuted(expected)
        return self._by_own_words() or self._undecided()

    def _by_own_words(self) -> Ruling | None:
        """After "Profit rose.", the figure in "Cosmetics is 42%" need not be about profit."""
        subject = self._subject
        if not (subject.guessed and subject.metrics and (subject.words or subject.segments)):
            return None
        ruling = self._read_as(subject._replace(metrics=(), guessed=False), self._wording)
        is_printed = ruling.answer and ruling.answer.value.is_printed
        return ruling if ruling.status is Status.CONFIRMED or is_printed else None

    def _as_level_added(self) -> Ruling | None:
        """In "it added 5,000 subscribers" and "interest added $5 million" a row has the figure."""
        wording, subject, kind = self._wording, self._subject, self._assertion.kind
        # What a product "added" is its growth.
        is_growth = subject.segments or subject.metric == "revenue" or wording.effect
        if kind is Kind.NUMBER and wording.form is Form.CHANGE and subject.words:
            subject = subject.of_metric("net_additions")
        elif kind is not Kind.MONEY or not wording.adds or is_growth:
            return None
        is_fall = wording.direction < 0
        level = replace(wording, form=Form.LEVEL, direction=0, negative=is_fall, adds=False)
        ruling = self._read_as(subject, level)
        return ruling if ruling.status is Status.CONFIRMED else None

    def _read_as(self, subject: Subject, wording: Wording) -> Ruling:
        assertion = replace(self._assertion, wording=replace(wording, subject=subject))
        return _Case(self._auditor, assertion, self._focus)._by_meaning()

    def _agreed(self, answers: list[Answer]) -> Ruling:
        """The size is right. What remains is the sign, the direction and the source's doubt."""
        signs = [self._same_sign(answer.value) for answer in answers]
        # Where the figures themselves show a fall, some other "5%" does not make it a rise.
        ruled_out = (a for a, same in zip(answers, signs, strict=True) if same is False and a.sure)
        wrong = (
            next(ruled_out, None)
            if not any(s and a.sure for a, s in zip(answers, signs, strict=True))
            else None
        )
        if wrong or (False in signs and True not in signs):
            wrong = wrong or answers[signs.index(False)]
            words = (
                ("a rise", "a fall") if self._wording.form.is_movement else ("positive", "negative")
            )
            actual, claimed = words[wrong.value.number < 0], words[wrong.value.number >= 0]
            return self._ruled(Status.DIFFERS, wrong, f", which is {actual}, not {claimed}")
        if True not in signs:
            return self._ruled(Status.NEEDS_REVIEW, answers[0], ", but does not say which way")
        answer = answers[signs.index(True)]
        if doubt := next(filter(None, (place.fact.doubt for place in answer.value.operands)), None):
            return self._ruled(Status.NEEDS_REVIEW, answer, f", but {doubt}")
        return self._moved_otherwise(answer, answers) or self._ruled(Status.CONFIRMED, answer)

    def _same_sign(self, value: Value) -> bool | None:
        """None if the source does not tell."""
        wording, negative = self._wording, claims_negative(self._assertion, self._lookup)
        fact = value.operands[0].fact if value.is_printed else None
        if not value.number or (wording.unsigned and not wording.form.is_movement):
            return True
        if wording.form.is_movement:
            if not wording.direction:
                return True
            if fact and fact.statement is Statement.CASH_FLOWS and not self._evidence.is_firm:
                return None  # There a rise in inventories is negative.
            if fact and not fact.cell and not fact.change and value.number > 0:
                is_own = not self._evidence.is_firm or wording.effect
                return (is_own or (wording.direction > 0 and "growth" in fact.sentence)) or None
            if self._assertion.kind is Kind.MULTIPLE and not fact:
                return value.number > 0
            return negative == (value.number < 0)
        metric = self._evidence.metric
        signed = bool(metric and (metric.signed or metric.growth) and self._evidence.is_firm)
        if negative and value.number > 0:
            # "Cash used in investing of $5 million" is printed without a sign.
            label = set(fact.label.lower().split()) if fact and not fact.statement else set()
            in_words = label & self._lookup.vocabulary.negative_words and "income" not in label
            return bool(in_words or (not signed and self._assertion.is_operand))
        if value.number < 0 and not negative:
            is_change = self._assertion.kind.is_ratio and (not fact or fact.change)
            if is_change and self._evidence.derivations.is_untyped():
                return None
            return self._figure.amount.sign is Sign.BRACKETS or not (signed or is_change)
        return True

    def _moved_otherwise(self, answer: Answer, others: list[Answer]) -> Ruling | None:
        """For "rose to $5 million" when it fell to that. `others` have the same value."""
        wording, evidence = self._wording, self._evidence
        if wording.form is not Form.LEVEL or not wording.direction or wording.baseline:
            return None
        found = map(evidence.derivations.moved_from, (answer, *others))
        bases = next(filter(None, found), [])
        sign = -1 if wording.negative else 1
        moves = [
            (answer.value.number - base.value.number) * wording.direction * sign for base in bases
        ]
        if not moves or max(moves) >= 0:
            return None
        way = "a fall" if wording.direction > 0 else "a rise"
        before = value_in_words(bases[0].value, self._figure)
        sentences = {p.fact.sentence for one in (answer, bases[0]) for p in one.value.operands}
        is_beside = len(sentences) == 1 and "" not in sentences
        if not (bases[0].sure or answer.recipe == bases[0].recipe or is_beside):
            return self._ruled(Status.NEEDS_REVIEW, answer, f", which may be {way} from {before}")
        return self._ruled(Status.DIFFERS, answer, f", which is {way} from {before}")

    def _refuted(self, expected: list[Answer]) -> Ruling:
        """The source has another value. The memo differs, unless something speaks for it."""
        figure, text, evidence = self._figure, self._text, self._evidence
        for answer in _most_exact(expected) + evidence.derived:
            if is_close(figure, answer.value) and not has_size_of(figure, answer.value):
                if answer.sure and self._same_sign(answer.value) is False:
                    return self._agreed([answer])
                ending = f", which does not quite round to {text}"
                ending = (
                    f", which is further from {text} than the words imply"
                    if figure.bound
                    else ending
                )
                return self._ruled(Status.NEEDS_REVIEW, answer, ending)
        excuse = self._refutation.excuse()
        if isinstance(excuse, Period):
            ending = f", but the memo may mean {self._lookup.calendar.describe(excuse)}"
            return self._ruled(Status.NEEDS_REVIEW, expected[0], ending)
        if excuse and excuse.place in expected[0].value.operands and expected[0].value.is_printed:
            ending = ", which could not be tied to what the memo says"
            return self._ruled(Status.NEEDS_REVIEW, expected[0], ending)
        if excuse:
            ending = f", but page {excuse.fact.page} has {text}{self._what(excuse.place)}"
            return self._ruled(Status.NEEDS_REVIEW, expected[0], ending)
        if self._refutation.misreading(expected):
            ending = f", which may or may not be what {text} stands for"
            return self._ruled(Status.NEEDS_REVIEW, expected[0], ending)
        for answer in expected:
            if agrees(figure, answer.value):
                return self._ruled(Status.NEEDS_REVIEW, answer, ", which may be something else")
            if has_size_of(figure, answer.value):
                return self._ruled(Status.DIFFERS, answer, f", so {text} is in the wrong currency")
            if (
                in_other_scale(figure, answer.value)
                and figure.unit.exponent > 0
                and _may_lack_scale(answer.value, figure)
            ):
                return self._ruled(Status.NEEDS_REVIEW, answer, ", and no scale was found for it")
            if (
                in_other_scale(figure, answer.value)
                and not figure.unit.exponent
                and answer.value.exponent
            ):
                return self._ruled(Status.NEEDS_REVIEW, answer, f", and {text} has no scale")
            if in_other_scale(figure, answer.value):
                return self._ruled(Status.DIFFERS, answer, f", so {text} is in the wrong unit")
        answer = next((one for one in expected if is_slip(figure, one.value)), expected[0])
        origin = self._refutation.origin(answer)
        if origin and origin.row == answer.recipe and origin.fact.period:
            period = self._lookup.calendar_of(origin.place).describe(origin.fact.period)
            return self._ruled(Status.DIFFERS, answer, f"; {text} is the figure for {period}")
        ending = f"; {text} is the figure{self._what(origin.place)}" if origin else f", not {text}"
        return self._ruled(Status.DIFFERS, answer, ending)

    def _undecided(self) -> Ruling:
        text, evidence = self._text, self._evidence
        if evidence.same_size:
            first = evidence.candidates()[0]
            shown = value_in_words(Value.printed(first))
            there = f"Page {first.fact.page} has {shown}{self._what(first)}"
            return self._review(f"{there}, which could not be tied to what the memo says.")
        if nearest := evidence.nearest():
            ending = f", which may or may not be what {text} stands for"
            return self._ruled(Status.NEEDS_REVIEW, nearest, ending)
        name = subject_in_words(self._assertion)
        about = f", and nothing for “{name}” to compare it with" if name else ""
        return Ruling(Status.NOT_FOUND, f"The sources have no figure of {text}{about}.")

    # Calculations that the memo spells out

    def _of_calculation(self, tree: ast.expr) -> Ruling:
        auditor, figure, text = self._auditor, self._figure, self._text
        operands = {leaf.id: auditor.assertions[figure_index(leaf)] for leaf in leaves(tree)}
        settled = {name: auditor.settled(operand) for name, operand in operands.items()}
        known = {name: _as_signed(operands[name], a.value) for name, a in settled.items() if a}
        true = evaluated(tree, known.get)
        written = evaluated(
            tree, lambda name: _as_restated(operands[name], known[name] if true else None)
        )
        wrong = [one for one in operands.values() if auditor.ruling(one).status is Status.DIFFERS]
        named = (
            self._by_meaning() if self._subject.metrics and not self._assertion.is_operand else None
        )
        if true and (agrees(figure, true) or (written and not wrong and agrees(figure, written))):
            return self._as_calculated(true, named)
        if wrong:
            rests = f"rests on {wrong[0].text}, which differs from the source"
            if true:
                return self._ruled(Status.DIFFERS, Answer(true, True), f"; {text} {rests}")
            return Ruling(Status.DIFFERS, f"This result {rests}.", named.answer if named else None)
        if (
            true
            and list(as_written(figure, true))
            and not (named and named.status is Status.CONFIRMED)
        ):
            if written and is_close(figure, written._replace(slack=ZERO)):
                ending = f", which does not quite round to {text}"
                return self._ruled(Status.NEEDS_REVIEW, Answer(true, True), ending)
            return self._ruled(Status.DIFFERS, Answer(true, True), f", not {text}")
        if named and named.status in _DECIDED:
            return named
        if written and list(as_written(figure, written)) and not is_close(figure, written):
            gives = source_gives(written._replace(operands=()), figure, self._lookup.calendar)
            return Ruling(Status.DIFFERS, f"{gives}, not {text}.")
        loose = next((operands[name] for name in operands if name not in known), None)
        if loose is None:
            return self._review("This calculation could not be redone.")
        return self._review(
            f"This result rests on {loose.text}, which could not be tied to the source."
        )

    def _as_calculated(self, value: Value, named: Ruling | None) -> Ruling:
        """The arithmetic holds. But it may not be that of what the memo calls its result."""
        answer, figure = Answer(value, True), self._figure
        if figure.amount.sign is Sign.MINUS and value.number > 0:
            return self._ruled(Status.DIFFERS, answer, ", which is positive")
        if not (named and named.status is Status.DIFFERS and named.answer):
            return self._ruled(Status.CONFIRMED, answer)
        usual = named.answer.value
        if value.kind.is_ratio and usual.kind is Kind.MONEY:
            return self._ruled(Status.CONFIRMED, answer)
        if agrees(figure, usual):
            # Only the sign is at issue, which a difference taken the other way round need not have.
            return named if self._wording.direction else self._ruled(Status.CONFIRMED, answer)
        if any(_numbers(other.value) == _numbers(value) for other in self._evidence.derived):
            # The usual operands, put together in another way: capex added, not taken away.
            return named
        metric = self._evidence.metric
        if self._subject.words or not self._evidence.is_firm:
            return self._ruled(Status.CONFIRMED, answer)
        if self._assertion.defined and metric and metric.formulas:
            return self._ruled(Status.CONFIRMED, answer, ", as the memo defines it")
        usually = source_gives(usual, figure, self._lookup.calendar)
        return self._ruled(Status.CONFIRMED, answer).in_doubt(usually[0].lower() + usually[1:])

    # Rulings

    def _ruled(self, status: Status, answer: Answer, ending: str = "") -> Ruling:
        operands = answer.value.operands
        calendar = self._lookup.calendar_of(operands[0]) if operands else self._lookup.calendar
        reason = f"{source_gives(answer.value, self._figure, calendar)}{ending}."
        return Ruling(
            status, reason, answer, self._evidence.candidates(agreeing=status is Status.CONFIRMED)
        )

    def _review(self, reason: str) -> Ruling:
        return Ruling(Status.NEEDS_REVIEW, reason, None, self._evidence.candidates())

    def _what(self, place: SourceFact) -> str:
        return what_it_is(place, self._lookup.calendar_of(place))


def _may_lack_scale(value: Value, figure: Figure) -> bool:
    """A count of 71.4 is in millions or the like, though we found no line that says so."""
    if figure.unit.currency:
        return value.lacks_scale
    return not value.exponent and value.number % 1 != 0


def _most_exact(answers: Sequence[Answer]) -> list[Answer]:
    """Without a sentence's "$2.2 billion" where a table has 2,186."""
    values = [answer.value for answer in answers if answer.value.is_printed]
    return [
        answer
        for answer in answers
        if not any(
            finer.slack < answer.value.slack >= abs(finer.number - answer.value.number)
            for finer in values
            if answer.value.is_printed
        )
    ]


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
    unit = 100 if operand.kind in (Kind.PERCENT, Kind.POINTS) else 1
    digits = f"{figure.amount.numeral.value:,f}"
    stated = Value(
        figure.size / unit, operand.kind, digits, (), figure.step / 2 / unit, figure.unit.exponent
    )
    return _as_signed(operand, stated)
