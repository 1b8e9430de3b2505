"""What a memo asserts with each figure: its sentence, completed by the memo around it."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from itertools import zip_longest

from pdfvision_gui.core.claims.memo import BlockKind
from pdfvision_gui.core.facts.clauses import StatedFigure
from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.tieout.calculations import (
    Equation,
    Side,
    figure_index,
    labels_of,
    leaves,
    matched,
    read_equations,
)
from pdfvision_gui.core.tieout.claims import is_claimed
from pdfvision_gui.core.tieout.outline import MemoSentence
from pdfvision_gui.core.tieout.subjects import (
    NO_TERMS,
    Glossary,
    Subject,
    Terms,
    names_of,
    subject_of,
    terms_of,
)
from pdfvision_gui.core.tieout.timing import PeriodReader, Timing, distinct
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, Token
from pdfvision_gui.core.tieout.wording import (
    Form,
    Wording,
    can_measure,
    fitted,
    head_of,
    read_wording,
    wording_of,
)

_RECENT_RESULTS = 6
_RECENT_FIGURES = 24


@dataclass(eq=False, slots=True)
class Assertion:
    figure: Figure
    kind: Kind
    span: Span
    sentence: MemoSentence
    wording: Wording
    timing: Timing
    follows: Assertion | None = None
    """The figure from which it has its subject."""
    neighbours: Sequence[Assertion] = ()
    """The figures of its sentence, or of its row, itself among them."""
    recent: Sequence[Assertion] = ()
    """The figures of the sentences just before, the nearest first."""
    calculation: ast.expr | None = None
    """How the memo says that it is calculated. The name f3 stands for the memo's figure 3."""
    defined: bool = False
    """The memo gives that calculation in words too, so it is the writer's own definition."""
    is_operand: bool = False
    terms: Terms = NO_TERMS
    """The words of its sentence and of its lead."""
    repeats: Assertion | None = None
    """An earlier figure with the same digits."""

    @property
    def subject(self) -> Subject:
        return self.wording.subject

    @property
    def text(self) -> str:
        return " ".join(self.sentence.text[self.figure.start : self.figure.end].split())


def read_assertions(
    sentences: Sequence[MemoSentence], glossary: Glossary, calendar: FiscalCalendar
) -> list[Assertion]:
    """One for each figure that is a claim, in order."""
    reader = _Reader(glossary, PeriodReader(calendar, sentences))
    for sentence in sentences:
        reader.read(sentence)
    return reader.assertions


def subject_named(text: str, kind: Kind, glossary: Glossary) -> Subject:
    """The subject in some words that hold no figure."""
    tokens = glossary.tokens(text, loosely=True)
    subject = subject_of(tokens, head_of(tokens, kind, glossary.vocabulary))
    return fitted(subject._replace(guessed=False), kind, glossary.vocabulary)


@dataclass(slots=True)
class _Steps:
    """The steps so far of a calculation that runs over several lines."""

    formula: Side | None = None
    last: Side | None = None


@dataclass(slots=True)
class _Paragraph:
    block: object = None
    terms: Terms = NO_TERMS
    """Of the sentence before."""
    segments: Terms = NO_TERMS
    """The ones last named."""
    is_of_segment: bool = False
    """A sentence has had a segment for its grammatical subject, so "it" is that segment."""
    subject: Subject = field(default_factory=Subject)
    """That of the last sentence without a figure."""
    assertions: list[Assertion] = field(default_factory=list)


class _Reader:
    def __init__(self, glossary: Glossary, periods: PeriodReader) -> None:
        self._glossary, self._vocabulary, self._periods = glossary, glossary.vocabulary, periods
        self.assertions: list[Assertion] = []
        self._tokens = cache(self._read_tokens)
        self._paragraph = _Paragraph()
        self._row: tuple[object, list[Assertion]] = None, []
        self._by_digits: dict[Decimal, Assertion] = {}
        self._steps: dict[object, _Steps] = {}
        self._last_name = ""
        self._goal = ""
        """The last sentence that named a metric and gave no figure: what is being calculated."""
        self._is_concluded = True
        """The last equation came to a result."""
        self._results: deque[Assertion] = deque(maxlen=_RECENT_RESULTS)

    def read(self, sentence: MemoSentence) -> None:
        if sentence.block is not self._paragraph.block:
            self._paragraph = _Paragraph(sentence.block)
        claimed = [is_claimed(one.figure, sentence.text) for one in sentence.stated]
        stated = [one for one, is_claim in zip(sentence.stated, claimed, strict=True) if is_claim]
        own = self._assertions(sentence, stated)
        indexes = iter(range(len(self.assertions), len(self.assertions) + len(own)))
        numbers = [next(indexes) if is_claim else None for is_claim in claimed]
        self.assertions += own
        figures = [one.figure for one in sentence.stated]
        for equation in read_equations(sentence.text, figures, numbers):
            self._take(equation, sentence)
        for assertion in own:
            self._link(assertion)
        self._pass(sentence, own)

    def _read_tokens(self, text: str, figures: Sequence[Token] = ()) -> list[Token]:
        periods = [
            Token(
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
        places = [Token(one.figure.start, one.figure.end, Role.FIGURE, "", "") for one in stated]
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
            self._complete(assertion, tokens)
            wording.direction *= self._way(wording)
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

    def _read_change(self, assertion: Assertion, stated: StatedFigure, tokens: list[Token]) -> None:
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
        if wording.form is Form.LEVEL and (signed or compared):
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

    # What the sentence leaves unsaid

    def _complete(self, assertion: Assertion, tokens: list[Token]) -> None:
        sentence, wording = assertion.sentence, assertion.wording
        texts = (sentence.lead, *sentence.introductions, *sentence.headings)
        frames = [self._tokens(text) for text in texts if text]
        subject = wording.subject
        if (
            assertion.follows
            and not subject.metrics
            and not (assertion.kind is Kind.PER_SHARE and assertion.follows.subject.guessed)
        ):
            subject = _with_metric(subject, assertion.follows.subject, firmly=True)
        elif not subject.metrics and not (
            wording.other and wording.other.metrics and not subject.is_empty
        ):
            subject = self._from_context(assertion, frames)
        elif subject.metric == "margin":
            subject = self._margin(subject, assertion)
        if wording.combined and wording.form is Form.LEVEL:
            subject = self._sum_of_earlier(assertion) or subject
        if wording.other and wording.of_that and (whole := self._last_level(assertion)):
            wording.other = whole.subject
        subject = self._scoped(subject, assertion, tokens)
        around = (terms_of(frame) | names_of(frame, Role.BASIS) for frame in frames)
        context = subject.context.union(self._paragraph.terms, *around)
        lead = self._tokens(sentence.lead)
        if "forecast" in names_of(lead, Role.BASIS):
            subject = subject._replace(bases=subject.bases | {"forecast"})
        if (period := assertion.timing.period) and period.months <= 3:
            subject = subject._replace(bases=subject.bases - {"quarterly"})
        elif period and "quarterly" in subject.bases:
            likely = distinct([period.lasting(3), *assertion.timing.likely])
            assertion.timing = assertion.timing._replace(likely=likely)
        metric = self._vocabulary.metrics.get(subject.metric or "")
        if metric and metric.per_share and _looks_per_share(assertion.figure):
            assertion.kind = Kind.PER_SHARE
        if sentence.block.cell and not subject.metrics:
            subject = subject._replace(names=subject.words)
        if sentence.text.startswith(("US $", "U.S. $"), assertion.figure.start):
            # In "US $13 billion, Europe $6 billion" that is no currency.
            subject = subject._replace(possible_segments=subject.possible_segments | {"us"})
        wording.subject = fitted(
            subject._replace(context=context), assertion.kind, self._vocabulary
        )
        labels = (sentence.lead, *sentence.leading_in[:1], *sentence.headings[:1])
        is_own = (names_of(self._tokens(text), Role.OUTSIDE) for text in labels if len(text) < 80)
        wording.outside = wording.outside or any(is_own)

    def _from_context(self, assertion: Assertion, frames: list[list[Token]]) -> Subject:
        """A figure whose sentence names no metric has that of its list, or of the one before."""
        subject, sentence = assertion.subject, assertion.sentence
        framed = [subject_of(f, head_of(f, assertion.kind, self._vocabulary)) for f in frames]
        introduced = [self._subject(text, assertion.kind) for text in sentence.introductions]
        earlier = self._paragraph.assertions
        if _is_item(sentence) and not (earlier and subject.is_empty and not sentence.lead):
            named = next((frame for frame in introduced if frame.metrics), None)
            self._take_form(assertion, named is not None)
            if named and not named.guessed:
                return _with_metric(subject, named, firmly=True)
            words = NO_TERMS.union(*(frame.words for frame in introduced[:3]))
            subject = subject._replace(nearby=subject.nearby | words)
        if subject.is_empty and earlier and self._paragraph.subject.is_empty:
            levels = (
                a
                for a in reversed(earlier)
                if a.follows is None or a.sentence is not a.follows.sentence
            )
            assertion.follows = next(levels, None)
            source = assertion.follows.subject if assertion.follows else subject
            if self._suits(source, assertion):
                return _with_metric(subject, source, firmly=self._refers_back(assertion))
            assertion.follows = None
        alike = (a.subject for a in reversed(earlier) if a.kind is assertion.kind)
        last = next(alike, earlier[-1].subject if earlier else Subject())
        sources = [s for s in (self._paragraph.subject, last, *framed) if self._suits(s, assertion)]
        metrics = [source.metric for source in sources if source.metric]
        if subject.is_empty and metrics:
            source = next(s for s in sources if s.metric)
            firmly = source is self._paragraph.subject or source in framed
            return _with_metric(subject, source, firmly=firmly or self._refers_back(assertion))
        if assertion.kind is Kind.PER_SHARE:
            return subject._replace(metrics=("eps", "dividend_per_share"), guessed=True)
        is_amount = assertion.kind is not Kind.NUMBER or subject.segments
        metrics = [
            key for key in metrics if is_amount and self._vocabulary.metrics[key].unit == "money"
        ]
        subject = subject._replace(nearby=subject.nearby | terms_of(self._tokens(sentence.lead)))
        if subject.segments:
            metrics.append("revenue")
        return subject._replace(
            metrics=tuple(dict.fromkeys(metrics[:1] + metrics[-1:])), guessed=bool(metrics)
        )

    def _sum_of_earlier(self, assertion: Assertion) -> Subject | None:
        """Make the figures just before it its addends, and return the subject of the last."""
        earlier = [*reversed(assertion.neighbours), *assertion.recent[:4]]
        alike = [a for a in earlier if a.kind is assertion.kind and a.wording.form is Form.LEVEL]
        parts = [
            a.subject for a in alike if a.sentence is alike[0].sentence and not a.wording.baseline
        ]
        is_named = assertion.subject.spelled and not assertion.subject.guessed
        if len(parts) < 2 or (
            is_named and any(p.metric != assertion.subject.metric for p in parts)
        ):
            return None
        last, *others = (part._replace(guessed=False) for part in parts)
        assertion.wording.addends, assertion.follows = tuple(others), None
        return last

    def _last_level(self, assertion: Assertion) -> Assertion | None:
        """What "that" stands for in "dividends took 60% of that"."""
        levels = (a for a in assertion.recent if a.wording.form is Form.LEVEL)
        return next((a for a in levels if not (a.wording.baseline or a.kind.is_ratio)), None)

    def _refers_back(self, assertion: Assertion) -> bool:
        """As "That is up 5%" and "A year earlier it was $5 million" do, and a bare "Up 5%"."""
        tokens = self._tokens(assertion.sentence.text[: assertion.figure.start])
        if assertion.wording.form is not Form.LEVEL or assertion.wording.baseline:
            return True
        return any(t.role in (Role.PRONOUN, Role.PERIOD) for t in tokens) and not any(
            t.role in (Role.ACTION, Role.COMPANY) for t in tokens
        )

    def _suits(self, subject: Subject, assertion: Assertion) -> bool:
        return all(can_measure(key, assertion.kind, self._vocabulary) for key in subject.metrics)

    def _take_form(self, assertion: Assertion, has_metric: bool) -> None:
        """Under "Sales growth by region:", a percentage is a change."""
        wording, introductions = assertion.wording, assertion.sentence.introductions
        if wording.form is not Form.LEVEL or assertion.kind is not Kind.PERCENT or not has_metric:
            return
        for text in introductions[:3]:
            introduced = wording_of(self._tokens(text), Kind.PERCENT, self._vocabulary)
            if introduced.form is not Form.LEVEL:
                wording.form, wording.other = introduced.form, introduced.other
                wording.direction = -1 if assertion.figure.negative else introduced.direction
                return

    def _subject(self, text: str, kind: Kind) -> Subject:
        tokens = self._tokens(text)
        cut = next((n for n, t in enumerate(tokens) if t.role is Role.AS_SHARE), len(tokens))
        return subject_of(tokens[:cut], head_of(tokens[:cut], kind, self._vocabulary))

    def _margin(self, subject: Subject, assertion: Assertion) -> Subject:
        """A plain "margin" is that of the profit just named, as in the row above."""
        for earlier in assertion.recent[:4]:
            key = earlier.subject.metric or ""
            margin = self._vocabulary.ratio(key, "revenue")
            near = earlier.sentence.block is assertion.sentence.block or _is_item(
                assertion.sentence
            )
            if margin and near and self._vocabulary.metrics[key].signed:
                context = subject.context | earlier.subject.bases
                return subject._replace(metrics=(margin, "margin"), context=context)
        return subject

    def _scoped(self, subject: Subject, assertion: Assertion, tokens: list[Token]) -> Subject:
        """With the segments that its lead, its heading or the sentence before name."""
        sentence = assertion.sentence
        lead = names_of(self._tokens(sentence.lead), Role.SEGMENT)
        if lead and not (subject.segments or subject.whole):
            return subject._replace(segments=lead)
        frames = map(self._tokens, (sentence.lead, *sentence.leading_in, *sentence.headings))
        framed = next(filter(None, (names_of(frame, Role.SEGMENT) for frame in frames)), NO_TERMS)
        before = self._paragraph.segments
        if subject.whole and not subject.segments:
            return subject._replace(possible_segments=framed)
        opening = next((t for t in tokens if t.role is not Role.FILLER), tokens[0])
        refers_back = opening.role in (Role.PRONOUN, Role.PART) and (
            opening.text.lower() != "it" or self._paragraph.is_of_segment
        )
        likely = before if before and refers_back else framed if len(framed) == 1 else NO_TERMS
        likely = subject.likely_segments or likely
        so_far = (token for token in tokens if token.start < assertion.figure.start)
        possible = framed | before | names_of(so_far, Role.SEGMENT)
        return subject._replace(likely_segments=likely, possible_segments=possible - likely)

    def _pass(self, sentence: MemoSentence, own: list[Assertion]) -> None:
        paragraph, tokens = self._paragraph, self._tokens(sentence.text)
        paragraph.terms = terms_of(tokens)
        last = own[-1].subject if own else Subject()
        named = last.segments or names_of(tokens, Role.SEGMENT)
        paragraph.segments = named or (NO_TERMS if last.whole else paragraph.segments)
        opening = next((t for t in tokens if t.role not in (Role.FILLER, Role.COMPANY)), None)
        if opening and opening.role not in (Role.PRONOUN, Role.PART):
            paragraph.is_of_segment = opening.role is Role.SEGMENT
        paragraph.subject = Subject() if own else self._subject(sentence.text, Kind.NUMBER)
        if not paragraph.subject.metrics:
            paragraph.subject = Subject()
        else:
            self._goal = sentence.text
        paragraph.assertions += own

    # Calculations

    def _take(self, equation: Equation, sentence: MemoSentence) -> None:
        name, own = equation.name, self._tokens(equation.name)
        opens_with_sum = (
            bool(equation.sides) and "=" not in sentence.text[: equation.sides[0].start]
        )
        if opens_with_sum and own and own[-1].role is Role.METRIC:
            # In "cash flow $5 less capex $2 = $3" the first words name only the first operand.
            name = ""
        elif not terms_of(own) and not names_of(own, Role.CHANGE):
            has_own_lead = opens_with_sum and self._is_concluded
            name = "".join(sentence.leading_in[:1]) if has_own_lead else self._last_name
        self._last_name = name
        self._is_concluded = bool(equation.sides) and equation.sides[-1].is_result
        tokens = self._tokens(name)
        key = terms_of(tokens), names_of(tokens, Role.BASIS)
        steps = self._steps.setdefault(key, _Steps())
        for side in equation.sides:
            if side.words:
                steps.formula, steps.last = side, None
            elif side.is_result:
                self._take_result(side, steps, name)
            else:
                self._take_operands(side, steps, name)
                steps.last = side

    def _take_result(self, side: Side, steps: _Steps, name: str) -> None:
        result = self.assertions[side.figures[0]]
        if not steps.last:
            return
        result.calculation, result.defined = steps.last.tree, steps.formula is not None
        steps.last = None
        self._results.append(result)
        named = wording_of(self._tokens(name), result.kind, self._vocabulary)
        between = self._tokens(result.sentence.text[: result.figure.start].rpartition("=")[2])
        # "EBITDA less capex" is neither of them.
        is_formula = names_of(self._tokens(name), Role.LESS) or names_of(
            self._tokens(name), Role.MINUS
        )
        if (not name or is_formula or self._is_difference(name)) and not names_of(
            between, Role.METRIC
        ):
            result.wording, result.follows = Wording(), None
        elif not named.subject.is_empty or named.form is not Form.LEVEL:
            result.wording, result.follows = named, None
            result.timing = self._periods.named(name, result.timing)

    def _is_difference(self, name: str) -> bool:
        """ "The difference between the two profits" may be taken either way round."""
        return any(token.text.lower() == "difference" for token in self._tokens(name))

    def _take_operands(self, side: Side, steps: _Steps, name: str) -> None:
        earlier = dict(matched(side.tree, steps.last.tree)) if steps.last else {}
        name = name if terms_of(self._tokens(name)) else self._goal
        named = wording_of(self._tokens(name), Kind.PERCENT, self._vocabulary)
        for leaf in leaves(side.tree):
            operand = self.assertions[figure_index(leaf)]
            operand.is_operand, operand.follows = True, None
            operand.wording.form, operand.wording.direction = Form.LEVEL, 0
            if isinstance(earlier.get(leaf), ast.BinOp):
                operand.calculation = earlier[leaf]
            self._give_role(operand, leaf, side, steps.formula, named)

    def _give_role(
        self, operand: Assertion, leaf: ast.Name, side: Side, formula: Side | None, result: Wording
    ) -> None:
        """An operand is what the formula in words, or else the usual one, has in its place."""
        own, timing, named = operand.subject, operand.timing, result.subject
        for label in labels_of(operand.sentence.text, operand.figure, side):
            subject = subject_named(label, operand.kind, self._glossary)
            if subject.metrics:
                operand.wording.subject = subject._replace(context=own.context)
                operand.timing = self._periods.named(label, timing)
                return
        is_own = own.metrics and own.metric != named.metric and not own.guessed
        if is_own and "=" not in operand.sentence.text:
            return
        own = own._replace(metrics=()) if is_own and formula else own
        period = timing.period
        both = distinct([*timing.likely, period and period.shifted(-12), *timing.years])
        words = _part_of(leaf, side.tree, formula.tree) if formula else None
        if formula and isinstance(words, ast.Name):
            text = formula.words[words.id]
            subject = subject_named(text, operand.kind, self._glossary)
            if subject.metrics:
                if (leaf, words) in matched(side.tree, formula.tree):
                    operand.timing = self._periods.named(text, timing)
                else:
                    subject, operand.timing = _plain(subject), timing._replace(likely=both)
                operand.wording.subject = subject._replace(context=own.context)
                return
        formulas = self._vocabulary.formulas.get(named.metric or "", ())
        if named.metric and result.other and result.other.metric:
            formulas = (
                ast.BinOp(ast.Name(named.metric), ast.Div(), ast.Name(result.other.metric)),
            )
        for usual in formulas:
            part = _part_of(leaf, side.tree, usual)
            metrics = [n.id for n in ast.walk(part) if isinstance(n, ast.Name)] if part else []
            metrics = [key for key in metrics if key in self._vocabulary.metrics]
            if len(metrics) == 1:
                operand.wording.subject = _plain(own.of_metric(metrics[0]))._replace(words=NO_TERMS)
                if isinstance(part, ast.Call) and (leaf, part) in matched(side.tree, usual):
                    operand.wording.subject = operand.subject._replace(bases=frozenset({"average"}))
                elif not isinstance(part, ast.Name):
                    operand.timing = timing._replace(likely=both)
                return
        parts = self._vocabulary.operands(named.metric or "")
        metrics = [*own.metrics, *named.metrics, *parts, "revenue"]
        operand.wording.subject = _plain(own)._replace(
            metrics=tuple(dict.fromkeys(metrics)), guessed=not (named.metrics and not parts)
        )
        if not (timing.stated and len(distinct(a.timing.period for a in operand.neighbours)) > 1):
            operand.timing = timing._replace(likely=both)

    def _link(self, assertion: Assertion) -> None:
        """Tie a figure to an earlier one that it says again, perhaps rounded or as a percentage."""
        figure = assertion.figure
        digits = figure.amount.numeral.value
        earlier = self._by_digits.get(digits) or self._by_digits.get(figure.size)
        if earlier and _is_same(assertion, earlier):
            assertion.repeats = earlier
        self._by_digits[digits] = self._by_digits[figure.size] = assertion
        if assertion.calculation or assertion.is_operand:
            return
        for result in reversed(self._results):
            restated = assertion.follows is result and _is_restated(assertion, result)
            same = assertion.subject.is_empty or _is_same_subject(assertion, result)
            if restated or (same and _rounds(assertion.figure, result.figure)):
                assertion.calculation, assertion.defined = result.calculation, result.defined
                assertion.wording, assertion.timing = _restating(assertion, result), result.timing
                return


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


def _looks_per_share(figure: Figure) -> bool:
    """Earnings of $2.76 are those of one share."""
    in_cents = figure.amount.numeral.decimals == 2 and not figure.unit.exponent
    return bool(figure.unit.currency) and in_cents and figure.size < 100


def _is_item(sentence: MemoSentence) -> bool:
    """It belongs to a list or a table, or is a line under one that ends with a colon."""
    is_line = sentence.introductions[:1] and sentence.introductions[0].rstrip().endswith(":")
    return sentence.block.kind in (BlockKind.LIST_ITEM, BlockKind.CELL) or bool(is_line)


def _with_metric(subject: Subject, source: Subject, *, firmly: bool) -> Subject:
    words = source.words if subject.is_empty else subject.words
    return subject._replace(
        metrics=source.metrics,
        guessed=source.guessed or not firmly,
        segments=subject.segments or (source.segments if subject.is_empty else NO_TERMS),
        bases=subject.bases or source.bases,
        words=words,
        nearby=subject.nearby | source.nearby,
        text=" ".join(dict.fromkeys(filter(None, (subject.text, source.text)))),
    )


def _plain(subject: Subject) -> Subject:
    """The parts of an average are no averages."""
    return subject._replace(bases=subject.bases - {"average"})


def _part_of(leaf: ast.Name, tree: ast.expr, formula: ast.expr) -> ast.expr | None:
    """The smallest part of a formula in whose place a leaf of `tree` stands."""
    if not (isinstance(tree, ast.BinOp) and isinstance(formula, ast.BinOp)):
        return formula
    if type(tree.op) is not type(formula.op):
        return None
    if leaf in leaves(tree.left):
        return _part_of(leaf, tree.left, formula.left)
    return _part_of(leaf, tree.right, formula.right)


def _is_same(later: Assertion, earlier: Assertion) -> bool:
    exponents = later.figure.unit.exponent, earlier.figure.unit.exponent
    same_size = later.figure.size == earlier.figure.size or 0 in exponents
    return same_size and later.kind.is_ratio == earlier.kind.is_ratio


def _is_same_subject(later: Assertion, earlier: Assertion) -> bool:
    one, other = later.subject, earlier.subject
    same = one.metric == other.metric or one.guessed or not (one.metrics and other.metrics)
    period, earlier_period = later.timing.period, earlier.timing.period
    dated = later.timing.stated and earlier.timing.stated and period and earlier_period
    return same and not (
        dated and period and earlier_period and not period.ends_with(earlier_period)
    )


def _is_restated(later: Assertion, earlier: Assertion) -> bool:
    """As in "0.0713 or 7.13%"."""
    between = later.sentence.text[earlier.figure.end : later.figure.start]
    plain = later.sentence is earlier.sentence and later.wording.form is earlier.wording.form
    return (
        plain
        and between.strip(" ,(") in ("or", "")
        and (later.kind.is_ratio or later.figure.is_bare)
        and (earlier.kind.is_ratio or earlier.figure.is_bare)
    )


def _rounds(later: Figure, earlier: Figure) -> bool:
    sizes = [earlier.size]
    if later.is_bare != earlier.is_bare:
        sizes += [earlier.size * 100, earlier.size / 100]
    if not earlier.unit.exponent:
        sizes += [earlier.size.scaleb(exponent) for exponent in (3, 6, 9)]
    return any(later.admits(size) for size in sizes)


def _restating(later: Assertion, result: Assertion) -> Wording:
    """The result's subject, but the later sentence's word on direction."""
    own, earlier = later.wording, result.wording
    form = own.form if own.form is not Form.LEVEL else earlier.form
    subject = own.subject if earlier.subject.is_empty else earlier.subject
    other = earlier.other or own.other
    return Wording(subject, form, own.direction, other=other, outside=own.outside)
