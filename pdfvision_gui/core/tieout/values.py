"""Numbers that a source prints or yields, and whether a writer's figure is one of them."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz.distance import OSA

from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.numbers.figures import Figure
from pdfvision_gui.core.numbers.vocabulary import Measure, Unit, same_currency

ZERO, ONE, HUNDRED = Decimal(0), Decimal(1), Decimal(100)
_THOUSANDS = tuple(Decimal(1000) ** power for power in (1, -1, 2, -2, 3, -3))
_HEDGE = Decimal("0.05")
"""However round "about $20 billion" is, it is not $24 billion."""
_BOUND = Decimal("0.15")
_LARGEST_POWER = 100


class Kind(Enum):
    MONEY = auto()
    PER_SHARE = auto()
    PERCENT = auto()
    POINTS = auto()
    MULTIPLE = auto()
    NUMBER = auto()
    """A count, or a number whose unit is not printed."""

    @classmethod
    def of(cls, unit: Unit, per_share: bool = False) -> Kind:
        if unit.measure in _KINDS:
            return _KINDS[unit.measure]
        if per_share:
            return cls.PER_SHARE
        return cls.MONEY if unit.currency and not unit.measure else cls.NUMBER

    @property
    def is_ratio(self) -> bool:
        return self in (Kind.PERCENT, Kind.POINTS, Kind.MULTIPLE)


_KINDS: dict[Measure | None, Kind] = {
    Measure.PERCENT: Kind.PERCENT,
    Measure.POINTS: Kind.POINTS,
    Measure.MULTIPLE: Kind.MULTIPLE,
}


class SourceFact(NamedTuple):
    """A fact, and the number of the source that prints it."""

    source: int
    fact: Fact


class Value(NamedTuple):
    """A ratio is a plain number here: 22% is 0.22."""

    number: Decimal
    kind: Kind = Kind.NUMBER
    formula: str = ""
    operands: tuple[SourceFact, ...] = ()
    slack: Decimal = ZERO
    """How far the source's own rounding may have moved it."""
    exponent: int = 0
    """The scale in which its operands are printed."""
    precedence: int = 3
    """3 for a single number, 2 for a product or a quotient, 1 for a sum."""
    is_constant: bool = False

    @classmethod
    def printed(cls, place: SourceFact, *, signed: bool = True) -> Value:
        fact = place.fact
        kind = Kind.of(fact.unit, fact.per_share)
        percent = kind in (Kind.PERCENT, Kind.POINTS)
        number = fact.value if signed else abs(fact.value)
        text = f"{'-' if number < 0 else ''}{fact.printed.quantize(_last_digit(fact)):,f}"
        if percent:
            text = f"{number:f}%"
        unit = HUNDRED if percent else ONE
        exponent = 0 if percent else fact.unit.exponent
        return cls(number / unit, kind, text, (place,), fact.step / unit / 2, exponent)

    @classmethod
    def constant(cls, number: Decimal | int) -> Value:
        return cls(Decimal(number), formula=f"{number:,}", is_constant=True)

    @property
    def is_printed(self) -> bool:
        return self.precedence == 3 and len(self.operands) == 1

    @property
    def currency(self) -> str | None:
        money = self.kind in (Kind.MONEY, Kind.PER_SHARE)
        currencies = (place.fact.unit.currency for place in self.operands)
        return next(filter(None, currencies), None) if money else None

    @property
    def lacks_scale(self) -> bool:
        """Some of it is money in a table that does not say "in millions" or the like."""
        facts = (place.fact for place in self.operands)
        return any(f.cell and not (f.unit.exponent or f.unit.measure or f.per_share) for f in facts)

    def plus(self, other: Value) -> Value:
        return self._joined("+", other, self.number + other.number, self.slack + other.slack)

    def minus(self, other: Value) -> Value:
        return self._joined("-", other, self.number - other.number, self.slack + other.slack)

    def times(self, other: Value) -> Value:
        slack = abs(self.number) * other.slack + abs(other.number) * self.slack
        product = self._joined("×", other, self.number * other.number, slack)
        amount = other if self.kind.is_ratio or self.is_constant else self
        return product._replace(kind=amount.kind, exponent=amount.exponent)

    def over(self, other: Value) -> Value:
        """Raises `ArithmeticError` for a divisor of nil."""
        number = self.number / other.number
        slack = (self.slack + abs(number) * other.slack) / abs(other.number)
        quotient = self._joined("/", other, number, slack)
        if other.is_constant:
            return quotient
        if self.kind is Kind.MONEY and other.kind is Kind.NUMBER:
            return quotient._replace(exponent=0)
        return quotient._replace(kind=Kind.MULTIPLE, exponent=0)

    def power(self, other: Value) -> Value:
        if abs(other.number) > _LARGEST_POWER:
            raise OverflowError
        number = self.number**other.number
        formula = f"({self.formula}) ^ ({other.formula})"
        return self._replace(number=number, formula=formula, precedence=2)

    def growth_from(self, base: Value) -> Value:
        if base.number > 0:
            return self.over(base).minus(Value.constant(1))
        return self.minus(base).over(base.negated())

    def as_percent(self) -> Value:
        """A ratio, rounded to a tenth of a percent."""
        percent = (self.number * HUNDRED).quantize(Decimal("0.1"), ROUND_HALF_UP)
        formula = f"{percent}% [{self.formula}]"
        return self._replace(number=percent / HUNDRED, formula=formula, slack=ZERO, precedence=2)

    def negated(self) -> Value:
        formula = self.formula if self.precedence > 1 else f"({self.formula})"
        formula = formula[1:] if formula.startswith("-") else f"-{formula}"
        return self._replace(number=-self.number, formula=formula)

    def _joined(self, sign: str, other: Value, number: Decimal, slack: Decimal) -> Value:
        precedence = 1 if sign in "+-" else 2
        left, right = self._in_scale_of(other), other._in_scale_of(self)
        if self.precedence < precedence:
            left = f"({left})"
        if right[0] == "-" or other.precedence < precedence + (sign in "-/"):
            right = f"({right})"
        leading = other if self.is_constant else self
        kind = other.kind if leading.kind is Kind.NUMBER and sign in "+-" else leading.kind
        operands = tuple(dict.fromkeys(self.operands + other.operands))
        formula = f"{left} {sign} {right}"
        is_constant = self.is_constant and other.is_constant
        exponent = leading.exponent
        return Value(number, kind, formula, operands, slack, exponent, precedence, is_constant)

    def _in_scale_of(self, other: Value) -> str:
        """The formula, with its scale spelled out if that of `other` is smaller."""
        if self.is_printed and other.operands and self.exponent > other.exponent:
            return f"{self.number.scaleb(-other.exponent).normalize():,f}"
        return self.formula


def _last_digit(fact: Fact) -> Decimal:
    return min(fact.step.scaleb(-fact.unit.exponent).normalize(), ONE)


def total(values: Sequence[Value]) -> Value:
    result = values[0]
    for value in values[1:]:
        result = result.plus(value)
    return result


def mean(values: Sequence[Value]) -> Value:
    return total(values).over(Value.constant(len(values)))


Operation = Callable[[Value, Value], Value]
OPERATIONS: dict[type[ast.operator], Operation] = {
    ast.Add: Value.plus,
    ast.Sub: Value.minus,
    ast.Mult: Value.times,
    ast.Div: Value.over,
    ast.Pow: Value.power,
}


def as_written(figure: Figure, value: Value) -> Iterator[Decimal]:
    """The size of `value` in each unit that the figure may be meant in, if there is any."""
    kind, size = Kind.of(figure.unit), abs(value.number)
    if kind in (Kind.PERCENT, Kind.POINTS):
        if value.kind.is_ratio:
            yield size * HUNDRED
        elif value.kind is Kind.NUMBER and not value.exponent:
            yield size
    elif value.kind.is_ratio:
        if kind is Kind.MULTIPLE or figure.is_bare:
            yield size
        if figure.is_bare:
            yield size * HUNDRED
    elif kind is not Kind.MULTIPLE or (value.kind is Kind.NUMBER and not value.exponent):
        yield size
        # Writers copy "32,765" from a table in millions, and leave the scale to the reader.
        copied = all(place.fact.cell for place in value.operands)
        if not figure.unit.exponent and value.exponent and copied:
            yield size.scaleb(-value.exponent)


def agrees(figure: Figure, value: Value) -> bool:
    """Whether the figure is the value as a writer may round it, whatever their signs."""
    claimed, printed = figure.unit.currency, value.currency
    if claimed and printed and not same_currency(claimed, printed):
        return False
    return has_size_of(figure, value)


def has_size_of(figure: Figure, value: Value) -> bool:
    return any(admits(figure, size) for size in as_written(figure, value))


def admits(figure: Figure, size: Decimal) -> bool:
    if not size or not figure.size:
        return size == figure.size or (figure.admits(size) and figure.step < 1)
    off = abs(size - figure.size)
    if figure.bound and not figure.amount.is_fraction:
        # "Nearly 40%" is true of 38.6%, and "more than $30 billion" of $32.8 billion.
        beyond = (size - figure.size) * figure.bound >= 0
        return beyond and off < max(figure.step, _digit(figure)) and off <= figure.size * _BOUND
    loose = figure.step > _digit(figure) and not figure.amount.is_fraction
    if loose and off > max(figure.size * _HEDGE, _digit(figure) / 2):
        return False
    return figure.admits(size)


def is_close(figure: Figure, value: Value) -> bool:
    """Whether rounding, the source's or a loose one of the writer's, could explain the gap."""
    noughts = Decimal(10) ** int(figure.size.normalize().as_tuple().exponent)
    # The nought of "1,400" may be rounding, but that of "1.40" is meant.
    loose = ZERO if figure.amount.numeral.decimals else min(noughts / 2, figure.size * _HEDGE / 2)
    # "About 65.8%" is as exact as its digits, give or take one.
    hedge = min(figure.size * _HEDGE, max(noughts, figure.step) * 3 / 2) if figure.hedged else ZERO
    for size in as_written(figure, value):
        slack = value.slack * size / abs(value.number) if value.number else value.slack
        if value.is_printed and slack <= figure.step / 2:
            slack = ZERO
        room = max(figure.step / 2 + slack, loose, hedge)
        if abs(size - figure.size) <= room:
            return True
        # Calculators' last digits are often cut off and not rounded.
        if (
            not value.is_printed
            and significant_digits(figure) > 2
            and 0 < size - figure.size < figure.step
        ):
            return True
        # "More than $10 billion" is true of $32 billion, though it says little.
        if figure.bound and (size - figure.size) * figure.bound >= 0:
            return True
    return False


def in_other_scale(figure: Figure, value: Value) -> bool:
    """Whether the digits are right, with million for billion or the like."""
    if value.kind.is_ratio or Kind.of(figure.unit).is_ratio or not value.number:
        return False
    return any(admits(figure, abs(value.number) * factor) for factor in _THOUSANDS)


def is_slip(figure: Figure, value: Value) -> bool:
    """Whether the figure is the value with two digits swapped, or with one of several changed."""
    written = f"{figure.size / _digit(figure):.0f}"
    for size in as_written(figure, value):
        right = f"{size / _digit(figure):.0f}"
        if len(right) == len(written) and OSA.distance(right, written) == 1:
            return sorted(right) == sorted(written) or len(written.strip("0")) > 2
    return False


def significant_digits(figure: Figure) -> int:
    if figure.amount.is_fraction:
        return 1
    digits = f"{figure.size / _digit(figure):.0f}"
    return len(digits if figure.amount.numeral.decimals else digits.rstrip("0"))


def _digit(figure: Figure) -> Decimal:
    """What the last written digit is worth."""
    return ONE.scaleb(figure.unit.exponent - figure.amount.numeral.decimals)
