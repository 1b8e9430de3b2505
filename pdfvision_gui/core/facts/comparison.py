"""Whether a printed figure is the one that was asked for, and how to say so."""

from __future__ import annotations

from decimal import Decimal

from msgspec.structs import replace

from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.numbers.amounts import Amount, Sign
from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.numbers.vocabulary import CENTS, SCALE_NAMES, Measure, Unit, same_currency
from pdfvision_gui.core.search.figure_detail import FigureDetail, Relation

_RATES = (Measure.PERCENT, Measure.POINTS)


def fact_detail(fact: Fact) -> FigureDetail:
    """What a hit says of a fact that is compared with nothing."""
    return FigureDetail(
        value=fact.value,
        relation="exact",
        sign_differs=False,
        scale=SCALE_NAMES.get(fact.unit.exponent),
        row_label=fact.row_name or None,
        column_header=fact.column_name or None,
        contradicts=bool(fact.doubt),
        remarks=(fact.text_with_unit, *filter(None, [fact.doubt])),
        period=fact.period,
        clues=fact.clues,
    )


def compare(
    wanted: Figure, fact: Fact, amount: Amount, *, split: bool = False
) -> FigureDetail | None:
    """None unless `fact`, which is printed as `amount`, is the wanted figure.

    With `split`, its scale word stands apart, so that the number also looks like a whole figure.
    """
    if not _is_same_kind(wanted.unit, fact):
        return None
    size = abs(fact.value)
    by_value = wanted.unit.measure or fact.unit.measure not in _RATES
    equal = by_value and size == wanted.size
    copied = not equal and _is_copy(wanted, fact, amount, split)
    relation: Relation = "exact" if equal or copied else "rounded"
    if relation == "rounded" and not (by_value and not amount.is_year and _rounds(size, wanted)):
        return None
    lacks_scale = copied and bool(fact.unit.exponent and wanted.unit.currency)
    signed = wanted.amount.sign is not Sign.NONE
    negative = signed if fact.either_sign else fact.value < 0
    sign_differs = bool(wanted.size) and negative != wanted.negative
    remarks = [fact.text_with_unit]
    if relation == "rounded":
        remarks.append(f"rounds {'down to' if wanted.bound > 0 else 'to'} {wanted.wording}")
    if fact.doubt:
        remarks.append(fact.doubt)
    if lacks_scale:
        remarks.append("the claim gives no scale")
    if (wanted.unit.measure or wanted.unit.currency) and _is_unnamed(fact.unit):
        remarks.append("the page names no " + ("unit" if wanted.unit.measure else "currency"))
    if sign_differs:
        remarks.append("sign differs")
    return replace(
        fact_detail(fact),
        value=-size if negative else size,
        relation=relation,
        sign_differs=sign_differs,
        contradicts=lacks_scale or (sign_differs and signed) or bool(fact.doubt),
        remarks=tuple(remarks),
    )


def _rounds(size: Decimal, wanted: Figure) -> bool:
    # A bare whole number is a count or a copy: 5 is not clause 5.01.
    exact = wanted.is_bare and not wanted.amount.numeral.decimals and not wanted.hedged
    return not exact and bool(wanted.size) and wanted.admits(size)


def _is_unnamed(unit: Unit) -> bool:
    return not unit.currency and unit.measure in (None, Measure.RATIO)


def _is_same_kind(wanted: Unit, fact: Fact) -> bool:
    unit = fact.unit
    if wanted.measure:
        if unit.measure is Measure.RATIO:
            return wanted.measure is not Measure.POINTS
        if unit == Unit():
            # Tables of rates often leave the percent sign to the text around them.
            return bool(fact.cell) and fact.step < 1 and fact.printed <= 100
        if wanted.measure is Measure.MULTIPLE and unit.measure is Measure.COUNT:
            return not unit.exponent
        in_basis_points = CENTS in (wanted.exponent, unit.exponent)
        return unit.measure is wanted.measure or (unit.measure in _RATES and in_basis_points)
    if wanted.currency:
        return not unit.measure and same_currency(wanted.currency, unit.currency or wanted.currency)
    return True


def _is_copy(wanted: Figure, fact: Fact, amount: Amount, split: bool) -> bool:
    """The query has the digits as they stand, and no unit that could be wrong."""
    plainly_scaled = amount.is_complete and not split
    if wanted.amount.is_complete or (wanted.unit.currency and plainly_scaled):
        return False
    return wanted.amount.numeral.value == fact.printed or wanted.amount.digits == amount.digits
