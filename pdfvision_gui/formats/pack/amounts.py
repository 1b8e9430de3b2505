"""A claim's figure and the source's, as two numbers that a spreadsheet can subtract."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Check, ClaimKind, Interpretation, Status
from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.numbers.figures import Figure, parse_figure
from pdfvision_gui.core.numbers.vocabulary import Measure

_MOST_DECIMALS = 6
_TIED = Status.CONFIRMED, Status.ELSEWHERE, Status.DIFFERS
"""Under any other status a match is only a candidate, and its value not the source's answer."""


class Amounts(NamedTuple):
    """With their scale applied. A percentage is a fraction, as spreadsheets keep it."""

    stated: Decimal
    source: Decimal | None
    is_percentage: bool = False

    @property
    def difference(self) -> Decimal | None:
        return None if self.source is None else self.stated - self.source

    @property
    def number_format(self) -> str:
        shift = 2 if self.is_percentage else 0
        known = (n.scaleb(shift).normalize() for n in (self.stated, self.source) if n is not None)
        decimals = min(max(-int(n.as_tuple().exponent) for n in known), _MOST_DECIMALS)
        digits = f"#,##0.{'0' * decimals}" if decimals > 0 else "#,##0"
        return f"{digits}%" if self.is_percentage else digits


def compared_amounts(check: Check) -> Amounts | None:
    """None for a claim without a figure. For a total, the source's value is the sum."""
    hit = next((hit for hit in check.best_hits if hit.figure), None)
    if check.claim.kind is ClaimKind.TOTAL and hit and hit.figure:
        added = Decimal(f"{check.derivation.value:.15g}") if check.derivation else None
        return _amounts(hit.figure.value, added, _parsed(hit.text))
    figure = _value(check.memo_says) or _parsed(check.claim.figure)
    if not figure:
        return None
    stated, source = _signed(figure), None
    if said := _value(check.source_says):
        source = _signed(said) if _is_percentage(said) == _is_percentage(figure) else None
        # A figure copied without its scale means the digits as they are printed.
        if source and figure.is_bare and figure.admits(said.amount.numeral.value):
            source = source.scaleb(-said.unit.exponent)
    elif hit and hit.figure and not check.derivation and check.status in _TIED:
        printed = _parsed(hit.text) if figure.is_bare and hit.figure.scale else None
        source = _signed(printed) if printed else hit.figure.value
    # "Spent 1,577" and "fell 3%" agree with (1,577) and -3%.
    if source and check.status in (Status.CONFIRMED, Status.ELSEWHERE):
        stated = stated.copy_sign(source)
    return _amounts(stated, source, figure)


def _amounts(stated: Decimal, source: Decimal | None, written: Figure | None) -> Amounts:
    if written and _is_percentage(written):
        return Amounts(stated / 100, source and source / 100, is_percentage=True)
    return Amounts(stated, source)


def _is_percentage(figure: Figure) -> bool:
    return figure.unit.measure in (Measure.PERCENT, Measure.POINTS)


def _signed(figure: Figure) -> Decimal:
    return -figure.size if figure.negative else figure.size


def _value(said: Interpretation | None) -> Figure | None:
    return _parsed(said.value) if said else None


def _parsed(text: str | None) -> Figure | None:
    with suppress(InvalidQuery):
        return parse_figure(text) if text else None
    return None
