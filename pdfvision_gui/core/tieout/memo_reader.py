"""Read what a memo asserts with each figure: its sentence, completed by the memo around it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile, zip_longest

from pdfvision_gui.core.facts.clauses import StatedFigure
from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.calculations import read_equations
from pdfvision_gui.core.tieout.claims import is_claimed
from pdfvision_gui.core.tieout.glossary import Glossary
from pdfvision_gui.core.tieout.memo_context import MemoContext
from pdfvision_gui.core.tieout.outline import MemoSentence
from pdfvision_gui.core.tieout.sentences import read_wording
from pdfvision_gui.core.tieout.steps import StepReader
from pdfvision_gui.core.tieout.subjects import names_of, terms_of
from pdfvision_gui.core.tieout.timing import PeriodReader, Timing, distinct
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken
from pdfvision_gui.core.tieout.wording import Form, Wording

_RECENT_FIGURES = 24


def read_assertions(
    sentences: Sequence[MemoSentence], glossary: Glossary, calendar: FiscalCalendar
) -> list[Assertion]:
    """One for each figure that is a claim, in order."""
    reader = _AssertionReader(glossary, PeriodReader(calendar, sentences))
    for sentence in paced(sentences):
        reader.read(sentence)
    return reader.assertions


class _AssertionReader:
    def __init__(self, glossary: Glossary, periods: PeriodReader) -> None:
        self._glossary, self._vocabulary, self._periods = glossary, glossary.vocabulary, periods
        self.assertions: list[Assertion] = []
        self._tokens = cache(self._read_tokens)
        self._context = MemoContext(glossary.vocabulary, self._tokens)
        self._steps = StepReader(self.assertions, glossary, periods, self._tokens)
        self._row: tuple[object, list[Assertion]] = None, []

    def read(self, sentence: MemoSentence) -> None:
        self._context.enter(sentence)
        claimed = [is_claimed(one.figure, sentence.text) for one in sentence.stated]
        stated = [one for one, is_claim in zip(sentence.stated, claimed, strict=True) if is_claim]
        own = self._assertions(sentence, stated)
        indexes = iter(range(len(self.assertions), len(self.assertions) + len(own)))
        numbers = [next(indexes) if is_claim else None for is_claim in claimed]
        self.assertions += own
        figures = [one.figure for one in sentence.stated]
        for equation in read_equations(sentence.text, figures, numbers):
            self._steps.take(equation, sentence, self._context.goal)
        for assertion in own:
            self._steps.link(assertion)
        self._context.leave(sentence, own)

    def _read_tokens(self, text: str, figures: Sequence[RoleToken] = ()) -> list[RoleToken]:
        periods = [
            RoleToken(
                m.start, m.end, Role.PERIOD, "versus" if m.compares else "", text[m.start : m.end]
            )
            for m in self._periods.mentions(text)
        ]
        return self._glossary.tokens(text, [*figures, *periods], loosely=True)

    def _assertions(self, sentence: MemoSentence, stated: list[StatedFigure]) -> list[Assertion]:
        if not stated:
            self._periods.read(sentence, stated)
            return []
        kinds = _kinds_of(stated, sentence.text)
        places = [
            RoleToken(start, end, Role.FIGURE, "", sentence.text[start:end])
            for start, end in ((one.figure.start, one.figure.end) for one in stated)
        ]
        tokens = self._read_tokens(sentence.text, places)
        wordings = read_wording(tokens, kinds, self._vocabulary)
        stated = list(map(_as_worded, stated, wordings))
        timings = self._periods.read(sentence, stated)
        recent = self.assertions[: -_RECENT_FIGURES - 1 : -1]
        said = [*tokens, *self._tokens(sentence.lead)]
        terms = terms_of(said) | names_of(said, Role.BASIS)
        terms -= {key for key, metric in self._vocabulary.metrics.items() if metric.vague}
        own: list[Assertion] = []
        neighbours = self._neighbours(sentence, own)
        for one, kind, wording, timing in zip(stated, kinds, wordings, timings, strict=True):
            span = sentence.span_of(one.figure)
            assertion = Assertion(one.figure, kind, span, sentence, wording, timing)
            assertion.neighbours, assertion.recent = neighbours, recent
            assertion.terms = terms
            if wording.follows is not None:
                assertion.follows = own[wording.follows]
            self._read_change(assertion, one, tokens)
            if sentence.block.cell and wording.form is Form.CHANGE and not timing.stated:
                assertion.timing = _of_columns_before(neighbours) or timing
            if sentence.block.cell and wording.form is Form.CHANGE and not wording.subject.metrics:
                # A column "y/y" is the change of the column before it.
                before = neighbours[-1:]
                is_amount = before and before[0].wording.form is Form.LEVEL
                assertion.follows = before[0] if is_amount and before[0].subject.metrics else None
            self._context.complete(assertion, tokens)
            wording.direction *= self._way(wording)
            moved = assertion.follows
            if moved in own and assertion.kind is Kind.PER_SHARE and moved.kind is Kind.PERCENT:
                # In "the dividend rose 2% to $2.04" the rise is that of one share's.
                moved.wording.subject = assertion.subject
            own.append(assertion)
        if neighbours is not own:
            neighbours += own
        return own

    def _neighbours(self, sentence: MemoSentence, own: list[Assertion]) -> list[Assertion]:
        cell = sentence.block.cell
        if cell is None:
            return own
        if self._row[0] != (cell.table, cell.row):
            self._row = (cell.table, cell.row), []
        return self._row[1]

    def _read_change(
        self, assertion: Assertion, stated: StatedFigure, tokens: list[RoleToken]
    ) -> None:
        """A sign, as in "+3%", or "YoY" makes a change without any verb."""
        wording, figure = assertion.wording, assertion.figure
        metric = self._vocabulary.metrics.get(wording.subject.metric or "")
        is_rate = assertion.kind is Kind.PERCENT and not (
            metric and metric.unit in ("percent", "ratio") and not metric.growth
        )
        at = next(
            n
            for n, token in enumerate(tokens)
            if token.start == figure.start and token.role is Role.FIGURE
        )
        beside = tokens[max(at - 2, 0) : at + 2] if not assertion.sentence.block.cell else tokens
        compared = any(t.name == "versus" and t.role in (Role.PERIOD, Role.VERSUS) for t in beside)
        compared = (
            compared
            and (is_rate or bool(assertion.sentence.block.cell))
            and not (wording.baseline and not assertion.sentence.block.cell)
        )
        signed = figure.amount.sign is Sign.PLUS or (is_rate and figure.amount.sign is Sign.MINUS)
        # "Twice the 2020 level"
        next_word = next((t for t in tokens[at + 1 :] if t.role is not Role.FILLER), tokens[at])
        is_of_level = next_word.role in (Role.PERIOD, Role.FIGURE)
        multiplies = assertion.kind is Kind.MULTIPLE and is_of_level
        multiplies = multiplies and not (metric and metric.unit == "ratio")
        if wording.form is Form.LEVEL and (signed or compared or multiplies):
            wording.form = Form.CHANGE
        if wording.form is not Form.LEVEL and wording.form is not Form.SHARE:
            in_cell = assertion.sentence.block.cell is not None
            if figure.amount.sign is Sign.MINUS or (figure.negative and in_cell):
                wording.direction, wording.judged = -1, False
            elif figure.amount.sign is Sign.PLUS or (in_cell and not wording.direction):
                wording.direction = 1
        wording.negative = wording.negative or stated.loss
        before = assertion.neighbours[-1:] if not assertion.sentence.block.cell else ()
        if any(one.wording.negative or one.wording.unsigned for one in before):
            # After "a loss of $5 million", "$0.50 a share" and "$3 million" may be losses too.
            wording.unsigned = not wording.subject.spelled - before[0].subject.spelled

    def _way(self, wording: Wording) -> int:
        """What turns "improved" into a rise or a fall. A loss improves by shrinking."""
        if not wording.judged:
            return 1
        return -1 if wording.negative else self._vocabulary.better_way(wording.subject.metric)


def _of_columns_before(row: Sequence[Assertion]) -> Timing | None:
    """A column "Change" is between the periods since the last such column."""
    levels = takewhile(lambda one: one.wording.form is not Form.CHANGE, reversed(row))
    periods = distinct(one.timing.period for one in levels if one.timing.stated)
    ordered = sorted(periods, key=lambda period: period.end)
    return Timing(tuple(ordered[-1:]), stated=True, versus=tuple(ordered[:-1])) if ordered else None


def _as_worded(stated: StatedFigure, wording: Wording) -> StatedFigure:
    """What is compared with another subject is not, for that, of the year before."""
    if stated.baseline and not wording.baseline and wording.follows is None:
        is_written = stated.period and stated.period.end > stated.period.start
        return replace(stated, baseline=False, period=stated.period if is_written else None)
    return stated


def _kinds_of(stated: Sequence[StatedFigure], text: str) -> list[Kind]:
    kinds: list[Kind] = []
    for one, following in reversed(list(zip_longest(stated, stated[1:]))):
        unit = one.figure.unit
        # Both ends of "$2.40 to $2.60 a share" are per share.
        joint = text[one.figure.end : following.figure.start].strip() if following else None
        in_range = (
            joint in ("to", "-", "–", "and") and kinds[0] is Kind.PER_SHARE and not unit.exponent
        )
        in_cents = bool(unit.currency) and unit.exponent < 0
        kinds.insert(0, Kind.of(unit, one.per_share or in_cents or in_range))
    return kinds
