"""The figure that somebody typed."""

from __future__ import annotations

import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from typing import NamedTuple

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.numbers.amounts import Amount, Sign, find_amounts
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.plain import PlainText
from pdfvision_gui.core.numbers.vocabulary import (
    CURRENCY,
    CURRENCY_SIGNS,
    DECIMAL_COMMA_SCALES,
    WORD_END,
    Unit,
    any_of,
    currency_of,
)

_REMEDY = "Type one figure, such as $1.58 billion, -4,870 or 19.8 percent."
_HEDGE = re.compile(
    r"[~≈]|\b(?:about|approx(?:imately)?|around|roughly|some|circa|ca|rund|etwa)\b\.?",
    re.IGNORECASE,
)
_AT_LEAST = re.compile(r"[>≥]|\b(?:over|above|more than|at least)\b|(?<=\w)\+", re.IGNORECASE)
_AT_MOST = re.compile(r"[<≤]|\b(?:under|below|less than|at most|nearly|almost)\b", re.IGNORECASE)
_MINUS = re.compile(r"\b(?:minus|negative|down)(?: by)? +(?!(?-i:[a-z-]))|^[-–—−] ?", re.IGNORECASE)
_PLUS = re.compile(r"\b(?:plus|up)(?: by)? +(?!(?-i:[a-z+]))", re.IGNORECASE)
_SIGN_IN_ANY_CASE = re.compile(rf"(?<![a-z]){any_of(CURRENCY_SIGNS)}(?![a-z])", re.IGNORECASE)
_COMMA_SCALE = re.compile(
    rf"(?<![a-z])(?:{any_of(DECIMAL_COMMA_SCALES)}|TEUR|T€){WORD_END}", re.IGNORECASE
)
_STRAY_UNIT = re.compile(
    r"^(?!x\b)[a-z]+|\b(?:[a-z]{1,5}l+i?[oa]+ns?|mill|bill?|bi|hundreds?|thous\w*|perc\w*)\b|%",
    re.IGNORECASE,
)


class Claimed(NamedTuple):
    amount: Amount
    wording: str
    """The number and its scale or measure, without sign or currency: "1.58 billion"."""
    step: Decimal
    """The place of its last significant digit, in the unit that it was written in."""
    hedged: bool
    bound: int
    """1 for "over $30 billion", -1 for "under $30 billion", otherwise 0."""
    alone: bool
    """No other words came with it."""

    @classmethod
    def parse(cls, typed: str) -> Claimed:
        text = " ".join(PlainText(typed).text.split())
        text, hedges = _HEDGE.subn("", text)
        text, over = _AT_LEAST.subn("", text)
        text, under = _AT_MOST.subn("", text)
        hedged = bool(hedges or over or under)
        text = _PLUS.sub("+", _MINUS.sub("-", text.strip()))
        text = _SIGN_IN_ANY_CASE.sub(lambda sign: _in_usual_case(sign[0]), text)
        style = Style(decimal_comma=bool(_COMMA_SCALE.search(text)))
        amount = _only_amount(typed, find_amounts(text, style, typed=True))
        before, after = text[: amount.start], text[amount.end :]
        if stray := _STRAY_UNIT.search(after):
            raise InvalidQuery(f"“{stray[0]}” in “{typed}” is not understood as a unit.", _REMEDY)
        if named := re.search(CURRENCY + WORD_END, f"{before} {after}"):
            amount = amount.in_currency(currency_of(named[0]))
        step = Decimal(10) ** -amount.numeral.decimals
        if hedged and amount.numeral.value and not amount.numeral.decimals:
            step = Decimal(10) ** int(amount.numeral.value.normalize().as_tuple().exponent)
        wording = re.sub(rf"^\D*?(?=\.?\d)|{CURRENCY}|\)", "", text[amount.start : amount.end])
        alone = not (before + after).strip(" .,;")
        return cls(amount, wording.strip(), step, hedged, bool(over) - bool(under), alone)

    @property
    def unit(self) -> Unit:
        return self.amount.unit

    @property
    def negative(self) -> bool:
        return self.amount.sign in (Sign.MINUS, Sign.BRACKETS)

    @property
    def is_bare(self) -> bool:
        return self.unit == Unit()

    def is_rounding_of(self, value: Decimal) -> bool:
        """`value` is in the unit that the claim was written in. Halves round up."""
        # A bare whole number is a count or a copy: 5 is not clause 5.01.
        if self.is_bare and not self.amount.numeral.decimals and not self.hedged:
            return False
        if self.bound < 0 and value > self.amount.numeral.value:
            return False
        steps = (value / self.step).to_integral_value(
            ROUND_DOWN if self.bound > 0 else ROUND_HALF_UP
        )
        return steps != 0 and steps * self.step == self.amount.numeral.value

    def leading_digits(self) -> str:
        """A pattern for how the digits of any match start, whatever its scale and separators."""
        steps = int(self.amount.numeral.value / self.step)
        if not steps:
            return "0"
        return f"{str(steps).rstrip('0')}|{steps - 1 or ''}[5-9]"


def _in_usual_case(sign: str) -> str:
    return sign.upper() if sign.upper() in CURRENCY_SIGNS else sign.capitalize()


def _only_amount(typed: str, amounts: list[Amount]) -> Amount:
    if not amounts:
        raise InvalidQuery(f"“{typed}” holds no figure in digits.", _REMEDY)
    if len(amounts) > 1:
        listed = " and ".join(amount.digits for amount in amounts[:3])
        raise InvalidQuery(f"“{typed}” holds several figures: {listed}.", _REMEDY)
    return amounts[0]
