"""Whether a figure only says again what an earlier one with the same digits said."""

from __future__ import annotations

from pdfvision_gui.core.tieout.assertions import Assertion


def is_finer(assertion: Assertion, earlier: Assertion) -> bool:
    """ "$33.0 billion" claims more than the "about $33 billion" that was confirmed."""
    own, other = assertion.figure, earlier.figure
    is_same = own.size == other.size and own.unit.exponent == other.unit.exponent
    return is_same and own.step < other.step


def is_echo(assertion: Assertion, earlier: Assertion) -> bool:
    """It has the same form, direction and period, and names nothing else."""
    own, other, timing = assertion.wording, earlier.wording, assertion.timing
    then = earlier.timing.period
    same_time = not (timing.stated and timing.period and then) or timing.period.ends_with(then)
    same_way = own.form is other.form and own.direction * other.direction >= 0
    return same_time and same_way and _names_no_other(assertion, earlier)


def _names_no_other(assertion: Assertion, earlier: Assertion) -> bool:
    one, other = assertion.subject, earlier.subject
    if one.metric != other.metric and one.metrics and not one.guessed:
        return False
    segments = other.segments | other.likely_segments
    if not (one.segments | one.likely_segments <= segments and one.bases <= other.bases):
        return False
    if earlier.sentence is assertion.sentence:
        return one.words <= other.words
    # "A charge of $5 million" is not the sales of $5 million before it.
    return not one.words or not one.words.isdisjoint(other.context | other.terms)
