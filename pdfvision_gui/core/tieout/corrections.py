"""Read a figure as a person says that it should be read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from pdfvision_gui.core.claims.model import Correction, InvalidClaim, Operator
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.lookup import FactLookup
from pdfvision_gui.core.tieout.sentences import wording_of
from pdfvision_gui.core.tieout.timing import PeriodReader, Timing
from pdfvision_gui.core.tieout.values import SourceFact, Value, mean, total
from pdfvision_gui.core.tieout.wording import Form

_OPERATIONS: dict[Operator, Callable[[Sequence[Value]], Value]] = {
    Operator.VALUE: lambda values: values[0],
    Operator.SUM: total,
    Operator.DIFFERENCE: lambda values: reduce(Value.minus, values),
    Operator.RATIO: lambda values: values[0].over(values[1]),
    Operator.GROWTH: lambda values: values[0].growth_from(values[1]),
    Operator.AVERAGE: mean,
    Operator.PRODUCT: lambda values: reduce(Value.times, values),
}
_COUNTS = {Operator.VALUE: 1, Operator.RATIO: 2, Operator.GROWTH: 2}


def corrected(assertion: Assertion, correction: Correction, lookup: FactLookup) -> Assertion:
    """With the subject and the period that the person typed."""
    wording, timing = assertion.wording, assertion.timing
    if not (correction.subject or correction.period):
        return assertion
    periods = PeriodReader(lookup.calendar, ())
    if correction.subject:
        tokens = lookup.glossary.tokens(correction.subject, loosely=True)
        typed = wording_of(tokens, assertion.kind, lookup.vocabulary)
        if typed.subject.is_empty:
            raise InvalidClaim(
                f"“{correction.subject}” names no subject.", "Type one such as “net sales”."
            )
        # "Revenue", typed for "grew 5%", names what grew.
        keeps_form = typed.form is Form.LEVEL and not _is_rate(typed.subject.metric, lookup)
        keeps_form = keeps_form or (typed.form is Form.LEVEL and wording.form is Form.CHANGE)
        form = wording if keeps_form else typed
        subject = typed.subject._replace(guessed=False, text=correction.subject)
        wording = replace(
            wording, subject=subject, form=form.form, other=form.other, addends=typed.addends
        )
        timing = periods.named(correction.subject, timing)
    if correction.period:
        if not periods.mentions(correction.period):
            raise InvalidClaim(
                f"“{correction.period}” names no period.", "Type one such as 2023, FY23 or Q2 2023."
            )
        timing = periods.named(correction.period, Timing(timing.likely))
    wording = replace(wording, outside=False, denied=False)
    return replace(
        assertion,
        wording=wording,
        timing=timing,
        follows=None,
        neighbours=(),
        calculation=None,
        repeats=None,
    )


def _is_rate(metric: str | None, lookup: FactLookup) -> bool:
    return metric is not None and lookup.vocabulary.metrics[metric].unit in ("percent", "ratio")


def calculated(operator: Operator | None, places: Sequence[SourceFact]) -> list[Value]:
    """The result for the picked figures as printed, and then without the brackets of outflows."""
    operator = operator or (Operator.SUM if places[1:] else Operator.VALUE)
    wanted = _COUNTS.get(operator)
    if len(places) != wanted if wanted else len(places) < 2:
        count = {1: "one figure", 2: "two figures"}.get(wanted or 0, "at least two figures")
        raise InvalidClaim(f"The {operator.value} takes {count}, not {len(places)}.", "Pick again.")
    try:
        return [
            _OPERATIONS[operator]([Value.printed(place, signed=signed) for place in places])
            for signed in (True, False)
        ]
    except ArithmeticError:
        raise InvalidClaim(
            "The second figure is nil, so nothing can be divided by it.", "Pick again."
        ) from None
