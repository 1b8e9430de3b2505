"""Values, subjects and periods in the words of a workpaper."""

from __future__ import annotations

from decimal import ROUND_HALF_UP, Decimal

from pdfvision_gui.core.claims.model import Interpretation
from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.numbers.vocabulary import CENTS, SCALE_NAMES, Measure
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.mentions import without_periods
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.values import HUNDRED, Kind, SourceFact, Value
from pdfvision_gui.core.tieout.wording import Form

_SIGNS = {"$": "$", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "¥": "¥", "INR": "₹"}
_LONGEST_LABEL = 70
_WORDS_BEFORE, _WORDS_AFTER = 10, 7
_FORMS = {Form.CHANGE: "change in {}", Form.CAGR: "compound annual growth of {}"}


def value_in_words(value: Value, figure: Figure | None = None) -> str:
    """As in "$32,765 million". A result is shown as `figure` is, with a digit more at most."""
    if value.is_printed:
        number = Decimal(value.formula.replace(",", "").removesuffix("%"))
        return _with_unit(number, value, value.kind)
    decimals = max(figure.amount.numeral.decimals, 0) if figure else 1
    kind = value.kind
    if kind.is_ratio:
        written = Kind.of(figure.unit) if figure else Kind.NUMBER
        kind = written if written.is_ratio else Kind.NUMBER
        number = value.number * HUNDRED if kind in (Kind.PERCENT, Kind.POINTS) else value.number
        decimals = max(decimals, 1 if kind in (Kind.PERCENT, Kind.POINTS) else 2)
        if figure and figure.unit.measure is Measure.POINTS and figure.unit.exponent:
            decimals = 2
    else:
        number = value.number.scaleb(-value.exponent)
        decimals = min(max(-int(number.normalize().as_tuple().exponent), 0), max(decimals, 2))
    return _with_unit(number.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP), value, kind)


def _with_unit(number: Decimal, value: Value, kind: Kind) -> str:
    sign, digits = "-" if number < 0 else "", f"{abs(number):,f}"
    if kind.is_ratio or value.kind.is_ratio:
        return (
            sign
            + digits
            + {Kind.PERCENT: "%", Kind.POINTS: " points", Kind.MULTIPLE: "x"}.get(kind, "")
        )
    if value.exponent == CENTS:
        return f"{sign}{digits} {'pence' if value.currency == 'GBP' else 'cents'}"
    currency = _SIGNS.get(value.currency or "", f"{value.currency} " if value.currency else "")
    scale = SCALE_NAMES.get(value.exponent, "").removesuffix("s")
    return f"{sign}{currency}{digits} {scale}".rstrip()


def label_of(place: SourceFact) -> str:
    """What the source calls a fact."""
    fact = place.fact
    # Its period is told apart, so "2022: Sales" is just "Sales".
    section, _, rest = fact.row_name.partition(": ")
    row = rest if rest and not without_periods(section) else fact.row_name or fact.label
    label = ", ".join(filter(None, (row, fact.column)))
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1].rstrip() + "…"


def period_in_words(period: Period | None, calendar: FiscalCalendar) -> str:
    return calendar.describe(period) if period else ""


def what_it_is(place: SourceFact, calendar: FiscalCalendar) -> str:
    """As in " for “Net sales” in 2018"."""
    label, period = label_of(place), place.fact.period
    when = f" {'in' if period.months else 'at'} {calendar.describe(period)}" if period else ""
    if not place.fact.cell:
        return f"{when}, where it says “{_excerpt(place.fact)}”" if place.fact.sentence else when
    return (f" for “{label}”" if label else "") + when


def _excerpt(fact: Fact) -> str:
    """The words around a figure say more than the subject that we took from them."""
    before = fact.sentence[: fact.emphasis.start].split(" ")
    after = fact.sentence[fact.emphasis.start :].rstrip(". ").split(" ")
    words = " ".join(before[-_WORDS_BEFORE:]) + " ".join(after[:_WORDS_AFTER])
    opening = "…" if len(before) > _WORDS_BEFORE else ""
    return opening + " ".join(words.split()) + ("…" if len(after) > _WORDS_AFTER else "")


def pages_of(value: Value) -> str:
    pages = [str(page) for page in sorted({place.fact.page for place in value.operands})]
    listed = " and ".join(filter(None, (", ".join(pages[:-1]), pages[-1])))
    return f"pages {listed}" if pages[1:] else f"page {listed}"


def source_gives(value: Value, figure: Figure, calendar: FiscalCalendar) -> str:
    """The main clause of a reason, which says what the source has and where."""
    shown = value_in_words(value, figure)
    if value.is_printed:
        place = value.operands[0]
        return f"Page {place.fact.page} has {shown}{what_it_is(place, calendar)}"
    if not value.operands:
        return f"The memo's own figures give {value.formula} = {shown}"
    return f"The figures on {pages_of(value)} give {value.formula} = {shown}"


def subject_in_words(assertion: Assertion) -> str:
    wording = assertion.wording
    names = [
        one.text or (one.metric or "").replace("_", " ")
        for one in (*wording.addends, wording.subject)
    ]
    name = " plus ".join(filter(None, names))
    other = wording.other.text if wording.other else ""
    if wording.form is Form.SHARE:
        return f"{name} as a share of {other or 'the total'}".strip()
    if wording.form is Form.GAP:
        return f"{name} against {other}".strip()
    return _FORMS.get(wording.form, "{}").format(name) if name else ""


def memo_says(assertion: Assertion, calendar: FiscalCalendar, *, negative: bool) -> Interpretation:
    figure = assertion.figure
    value = assertion.text.strip("()").lstrip("+-–− ")
    if figure.negative or (
        figure.unit.exponent and figure.wording.replace(",", "").replace(".", "").isdigit()
    ):
        size = Value(figure.size, assertion.kind, exponent=figure.unit.exponent)
        currency = _SIGNS.get(figure.unit.currency or "", "")
        if not assertion.kind.is_ratio and figure.unit.exponent >= 0:
            value = currency + _with_unit(figure.amount.numeral.value, size, assertion.kind)
        else:
            value = figure.wording
    period = period_in_words(assertion.timing.period, calendar)
    return Interpretation(subject_in_words(assertion), period, f"-{value}" if negative else value)


def source_says(value: Value, assertion: Assertion, calendar: FiscalCalendar) -> Interpretation:
    shown = value_in_words(value, assertion.figure)
    if value.is_printed:
        place = value.operands[0]
        return Interpretation(label_of(place), period_in_words(place.fact.period, calendar), shown)
    periods = [place.fact.period for place in value.operands if place.fact.period]
    latest = max(periods, key=lambda period: (period.end[:7], period.months), default=None)
    return Interpretation(subject_in_words(assertion), period_in_words(latest, calendar), shown)
