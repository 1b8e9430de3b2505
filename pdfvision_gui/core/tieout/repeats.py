"""Whether a figure only says again what an earlier one with the same digits said."""

from __future__ import annotations

from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.timing import is_within


def is_finer(assertion: Assertion, earlier: Assertion) -> bool:
    """ "$33.0 billion" claims more than the "about $33 billion" that was confirmed."""
    own, other = assertion.figure, earlier.figure
    is_same = own.size == other.size and own.unit.exponent == other.unit.exponent
    return is_same and own.step < other.step


def is_bare_repeat(assertion: Assertion, earlier: Assertion) -> bool:
    """It stands in a calculation, or has no words of its own."""
    is_same = _is_of_same_segment(assertion, earlier) and _is_of_same_time(assertion, earlier)
    return assertion.is_operand or (assertion.subject.is_empty and is_same)


def is_echo(assertion: Assertion, earlier: Assertion) -> bool:
    """It has the same form, direction and period, and names nothing else."""
    own, other = assertion.wording, earlier.wording
    same_way = own.form is other.form and own.direction * other.direction >= 0
    return same_way and _is_of_same_time(assertion, earlier) and _names_no_other(assertion, earlier)


def _is_of_same_time(assertion: Assertion, earlier: Assertion) -> bool:
    timing, then = assertion.timing, earlier.timing.period
    is_dated = timing.stated or assertion.wording.baseline
    return not (is_dated and timing.period and then) or is_within(then, timing.period)


def _is_of_same_segment(assertion: Assertion, earlier: Assertion) -> bool:
    one, other = assertion.subject, earlier.subject
    return one.segments | one.likely_segments <= other.segments | other.likely_segments


def _names_no_other(assertion: Assertion, earlier: Assertion) -> bool:
    one, other = assertion.subject, earlier.subject
    if one.metric != other.metric and one.metrics and not one.guessed:
        return False
    if not (_is_of_same_segment(assertion, earlier) and one.bases <= other.bases):
        return False
    if earlier.sentence is assertion.sentence:
        return one.words <= other.words
    # "A charge of $5 million" is not the sales of $5 million before it.
    return 2 * len(one.words & (other.context | other.terms)) >= len(one.words)
