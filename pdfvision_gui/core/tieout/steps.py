"""Follow a calculation that a memo spells out over several lines, and name its operands."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.calculations import (
    Equation,
    Side,
    figure_index,
    labels_of,
    leaves,
    matched,
)
from pdfvision_gui.core.tieout.glossary import Glossary
from pdfvision_gui.core.tieout.outline import MemoSentence
from pdfvision_gui.core.tieout.sentences import wording_of
from pdfvision_gui.core.tieout.subjects import NO_TERMS, Subject, names_of, subject_of, terms_of
from pdfvision_gui.core.tieout.timing import PeriodReader, distinct
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken
from pdfvision_gui.core.tieout.wording import Form, Wording, fitted, head_of

_RECENT_RESULTS = 6
_MOST_YEARS = 5


@dataclass(slots=True)
class _Working:
    """The steps so far of a calculation that runs over several lines."""

    formula: Side | None = None
    last: Side | None = None


class StepReader:
    """`assertions` are those of the memo so far. `tokens` cuts a text into its words."""

    def __init__(
        self,
        assertions: Sequence[Assertion],
        glossary: Glossary,
        periods: PeriodReader,
        tokens: Callable[[str], list[RoleToken]],
    ) -> None:
        self._assertions, self._periods, self._tokens = assertions, periods, tokens
        self._glossary, self._vocabulary = glossary, glossary.vocabulary
        self._by_digits: dict[Decimal, Assertion] = {}
        self._steps: dict[object, _Working] = {}
        self._results: deque[Assertion] = deque(maxlen=_RECENT_RESULTS)
        self._last_name = ""
        self._is_concluded = True
        """The last equation came to a result."""

    def take(self, equation: Equation, sentence: MemoSentence, goal: str) -> None:
        """`goal` names what is being calculated, if the equation does not."""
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
        steps = self._steps.setdefault(key, _Working())
        for side in equation.sides:
            if side.words:
                steps.formula, steps.last = side, None
            elif side.is_result:
                self._take_result(side, steps, name)
            else:
                self._take_operands(side, steps, name if terms_of(tokens) else goal)
                steps.last = side

    def _take_result(self, side: Side, steps: _Working, name: str) -> None:
        result = self._assertions[side.figures[0]]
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

    def _take_operands(self, side: Side, steps: _Working, name: str) -> None:
        earlier = dict(matched(side.tree, steps.last.tree)) if steps.last else {}
        named = wording_of(self._tokens(name), Kind.PERCENT, self._vocabulary)
        for leaf in leaves(side.tree):
            operand = self._assertions[figure_index(leaf)]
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
            subject = _subject_named(label, operand.kind, self._glossary)
            if subject.metrics:
                operand.wording.subject = subject._replace(context=own.context)
                operand.timing = self._periods.named(label, timing)
                return
        is_own = own.metrics and own.metric != named.metric and not own.guessed
        if is_own and "=" not in operand.sentence.text:
            return
        own = own._replace(metrics=()) if is_own and formula else own
        period = timing.period
        # A compound rate reaches further back than a change does.
        reach = _MOST_YEARS if any(isinstance(n, ast.Pow) for n in ast.walk(side.tree)) else 1
        earlier = (period.shifted(-12 * years) for years in range(1, reach + 1)) if period else ()
        both = distinct([*timing.likely, *earlier, *timing.years])
        words = _part_of(leaf, side.tree, formula.tree) if formula else None
        if formula and isinstance(words, ast.Name):
            text = formula.words[words.id]
            subject = _subject_named(text, operand.kind, self._glossary)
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

    def link(self, assertion: Assertion) -> None:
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


def _subject_named(text: str, kind: Kind, glossary: Glossary) -> Subject:
    """The subject in some words that hold no figure."""
    tokens = glossary.tokens(text, loosely=True)
    subject = subject_of(tokens, head_of(tokens, kind, glossary.vocabulary))
    return fitted(subject._replace(guessed=False), kind, glossary.vocabulary)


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
