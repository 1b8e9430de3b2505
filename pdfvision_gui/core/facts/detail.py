"""Whether a printed figure is the claimed one, and how to say so."""

from __future__ import annotations

from pdfvision_gui.core.facts.printed import Printed
from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.numbers.claimed import Claimed
from pdfvision_gui.core.numbers.vocabulary import CENTS, SCALE_NAMES, Measure, Unit, same_currency
from pdfvision_gui.core.search.figure_detail import FigureDetail


def compare(claim: Claimed, printed: Printed) -> FigureDetail | None:
    """None unless `printed` is the claimed figure."""
    if not _is_same_kind(claim.unit, printed):
        return None
    wanted = claim.amount.numeral.value
    size = printed.size.scaleb(-claim.unit.exponent)
    by_value = claim.unit.measure or printed.unit.measure not in (Measure.PERCENT, Measure.POINTS)
    equal = by_value and size == wanted
    copied = not equal and _is_copy(claim, printed)
    rounded = not (equal or copied)
    if rounded and not (by_value and not printed.amount.is_year and claim.is_rounding_of(size)):
        return None
    lacks_scale = copied and bool(printed.unit.exponent and claim.unit.currency)
    remarks = [_as_printed(printed)]
    remarks += [f"rounds {'down ' * (claim.bound > 0)}to {claim.wording}"] * rounded
    remarks += [printed.doubt] if printed.doubt else []
    remarks += ["the claim gives no scale"] * lacks_scale
    if (claim.unit.measure or claim.unit.currency) and _is_unnamed(printed.unit):
        remarks.append("the page names no " + ("unit" if claim.unit.measure else "currency"))
    signed = claim.amount.sign is not Sign.NONE
    negative = signed if printed.either_sign else printed.negative
    sign_differs = bool(wanted) and negative != claim.negative
    remarks += ["sign differs"] * sign_differs
    return FigureDetail(
        value=-printed.size if negative else printed.size,
        relation="rounded" if rounded else "exact",
        sign_differs=sign_differs,
        scale=SCALE_NAMES.get(printed.unit.exponent),
        row_label=printed.row_label,
        column_header=printed.column_header,
        contradicts=lacks_scale or (sign_differs and signed) or bool(printed.doubt),
        remarks=tuple(remarks),
    )


def _is_unnamed(unit: Unit) -> bool:
    return not unit.currency and unit.measure in (None, Measure.RATIO)


def _is_same_kind(claimed: Unit, printed: Printed) -> bool:
    unit = printed.unit
    if claimed.measure:
        if unit.measure is Measure.RATIO:
            return claimed.measure is not Measure.POINTS
        if unit == Unit():
            # Tables of rates often leave the percent sign to the text around them.
            numeral = printed.amount.numeral
            return printed.in_cell and numeral.decimals > 0 and numeral.value <= 100
        in_basis_points = CENTS in (claimed.exponent, unit.exponent)
        is_rate = unit.measure in (Measure.PERCENT, Measure.POINTS)
        return unit.measure is claimed.measure or (is_rate and in_basis_points)
    if claimed.currency:
        return not unit.measure and same_currency(
            claimed.currency, unit.currency or claimed.currency
        )
    return True


def _is_copy(claim: Claimed, printed: Printed) -> bool:
    """The claim has the digits as they stand, and no unit that could be wrong."""
    plainly_scaled = printed.amount.is_complete and not printed.split
    if claim.amount.is_complete or (claim.unit.currency and plainly_scaled):
        return False
    same_number = claim.amount.numeral.value == printed.amount.numeral.value
    return same_number or claim.amount.digits == printed.amount.digits


def _as_printed(printed: Printed) -> str:
    unit = printed.unit
    if printed.amount.is_complete:
        return printed.text
    if unit.measure is Measure.PERCENT:
        return f"{printed.text} in percent"
    if unit.exponent == CENTS:
        return f"{printed.text} in {'pence' if unit.currency == 'GBP' else 'cents'}"
    return f"{printed.text} in {SCALE_NAMES[unit.exponent]}" if unit.exponent else printed.text
