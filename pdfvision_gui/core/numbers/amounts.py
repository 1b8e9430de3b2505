"""Find the amounts in a text, each with the sign and the unit that are written beside it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from pdfvision_gui.core.numbers.numerals import Numeral, Style
from pdfvision_gui.core.numbers.vocabulary import (
    CENTS,
    CJK_SCALES,
    CURRENCY,
    CURRENCY_SIGNS,
    DOUBTFUL_SCALES,
    MEASURE_LETTERS,
    MEASURE_WORDS,
    SCALE_LETTERS,
    SCALE_WORDS,
    WORD_END,
    Unit,
    any_of,
    currency_of,
    narrowed,
    spelling,
)

_REACH = 14
_SIGN = r"(?:(?<![\w%).\-–−])[-–+]|(?<![0-9%])−|[△▲] ?)"
_BEFORE = re.compile(
    rf"(?P<outer>\( ?)?(?P<early>{_SIGN})?"
    rf"(?:(?P<currency>(?<![A-Za-z]){any_of(CURRENCY_SIGNS)}|[$€£¥₹])[ \t]?"
    r"(?P<inner>\( ?)?(?P<late>[-–−+])?)?\Z"
)
_ENDS_LABEL = re.compile(r"(?:[^\t\n\f\d)%—] (?!\$)|\bin )\S+\t\Z")
"""In "Dividend in €" the currency is the label's, and no sign of the first cell."""
_MAY_HAVE_PREFIX = re.compile(r"[^a-z0-9\s,]|[A-Z]s")
# Across a cell gap or a line break only a small letter goes on: a capital starts a label.
_GAP = r"(?: |[\t\n](?=[a-z]))?"
_AFTER = re.compile(
    rf"(?:[.,][-–—]{{1,2}}(?= ?{CURRENCY}))?"  # The dash of "1.255,- €" stands for no cents.
    r"(?P<closed>[ \t]?\))?"
    rf"(?:(?:{_GAP}|-)(?P<scale>(?i:{any_of(SCALE_WORDS)})){WORD_END}"
    r"(?:(?<=Mio|Mrd|Tsd|mio|mrd)\.)?"
    r"| ?(?P<thousands>T(?=€|EUR))"
    rf"| ?(?P<letter>(?i:{any_of(SCALE_LETTERS)}))(?![\w/]|-\d))?"
    rf"(?:(?:{_GAP}|-|\t(?=%(?! ?[A-Za-z])))(?P<measure>(?i:{any_of(MEASURE_WORDS)})){WORD_END}"
    rf"|(?<=\d)(?P<suffix>{any_of(MEASURE_LETTERS)})(?![\w.]\w|\w)"
    rf"|(?:{_GAP}(?:of |de |d['’])?(?P<currency>{CURRENCY}|(?<=T)EUR){WORD_END})"
    r"(?! ?[(\-–−]?\.?\d)(?!(?<=[$£])\t))?"
    r"(?P<closed_late>[ \t]?\))?"
)
_NAME_BEFORE = re.compile(r"(?:[A-Za-z_]|[A-Z]-|\d[a-z]-|\d:|(?<![\d.])\d+/|\d-\d+-)\Z")
_NAME_AFTER = re.compile(r"[A-Z_]|[a-z]+-?\d|:\d|/\d++(?!\.\d)|-\d+-\d|-[A-Z]\b")
"""Dates and fractions are names too, but 69.9/86.3 is a pair of figures."""
_GOES_ON = re.compile(r" ?[¼-¾⅐-⅞]|[ -]\d\d?/\d\d? ?%")
"""A fraction, which is not read."""
_POWER = re.compile(r"(?: ?[×x·] ?10|(?<=\b10)|(?<=\b2))(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,2})")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_DEBIT = re.compile(r"[ \t]?(?:DR\b|Dr\b(?!\. [A-Z][a-z]))|[-−](?=[\t\n\f]| [A-Z€]|\Z)")
"""As a bank statement marks an overdrawn balance: 372.15 DR, or 372.15-."""
_YEAR_AND_UNIT = re.compile(
    r"(?:19|20)\d\d\s(?:[$£]|\S{1,3} ?(?:[mb]illion|thousand|[mb]n?\b|'?000))"
)
_PEOPLE_OR_THINGS = re.compile(r" (?:[a-z]+ )?(?:[a-z]{3,}s|people)\b")
_MINUS_LAST = re.compile(r"\t(?!(?:19|20)\d\d-)[$€£]?[\d.,]+[-−](?=[\t\n\f]|\Z)")
"""As ledgers fill a cell."""
_RANGE = re.compile(r"\s?[-–—~]\s?|\s(?:to|and|or|through|bis|und)\s")


class Sign(Enum):
    NONE = auto()
    PLUS = auto()
    MINUS = auto()
    BRACKETS = auto()
    """Around all of the amount: a minus in a table, but perhaps only an aside in a sentence."""


@dataclass(frozen=True, slots=True)
class Amount:
    start: int
    end: int
    digits: str
    numeral: Numeral
    sign: Sign
    unit: Unit
    is_fraction: bool = False
    """Words such as "a third", read as a percentage."""

    @property
    def is_year(self) -> bool:
        plain = self.unit == Unit() and self.sign is Sign.NONE
        return plain and len(self.digits) == 4 and 1900 <= self.numeral.value <= 2100

    @property
    def is_complete(self) -> bool:
        """It says its own scale or measure, so that no heading can change its value."""
        return bool(self.unit.exponent or self.unit.measure)

    def in_currency(self, currency: str | None) -> Amount:
        unit = self.unit._replace(currency=narrowed(self.unit.currency, currency))
        return replace(self, unit=unit)


def find_amounts(text: str, style: Style, *, typed: bool = False) -> list[Amount]:
    """In `typed` text every scale letter is one: there, 3M is a figure and not a company."""
    amounts: list[Amount] = []
    for match in style.pattern.finditer(text):
        floor = amounts[-1].end if amounts else 0
        if match.start() < floor:
            continue
        amount = _amount(text, match, style, floor, typed)
        if amount and amounts and (joined := _joined(text, amounts[-1], amount)):
            amounts[-1:] = joined
        elif amount:
            amounts.append(amount)
    return amounts


def unit_after(text: str, end: int) -> tuple[Unit, int]:
    """The unit that follows a number in words, and where it ends."""
    after = _AFTER.match(text, end)
    assert after
    if after["closed"] or after["letter"]:
        return Unit(), end
    currency = currency_of(after["currency"]) if after["currency"] else None
    return _unit(after, currency), after.start("closed_late") if after[
        "closed_late"
    ] else after.end()


def _amount(text: str, run: re.Match[str], style: Style, floor: int, typed: bool) -> Amount | None:
    if text.startswith((",-", ",–", ",—"), run.end()):
        style = style._replace(decimal_comma="," not in run[0])
    numeral = style.read(run[0])
    if numeral is None or _GOES_ON.match(text, run.end()):
        return None
    digits, digits_end = run[0], run.end()
    if power := _POWER.match(text, digits_end):
        numeral, digits_end = _raised(numeral, power), power.end()
        digits = f"{numeral.value:f}"
    reach = max(run.start() - _REACH, floor)
    if not _MAY_HAVE_PREFIX.search(text, max(run.start() - 3, 0), run.start()):
        reach = run.start()
    gap = text.rfind("\t", reach, run.start()) + 1
    if gap and _ENDS_LABEL.search(text, max(gap - _REACH, 0), gap):
        reach = gap
    before, after = _BEFORE.search(text, reach, run.start()), _AFTER.match(text, digits_end)
    assert before
    assert after
    unopened = after["closed"] and not (before["outer"] or before["inner"])
    # A "p" may mark a figure as provisional, and "3c" is an item or a picture.
    # In the header "2023 $ million", the sign is not the year's.
    unit_line = after["currency"] and _YEAR_AND_UNIT.match(text, run.start())
    no_coin = (after["suffix"] == "p" and not style.pence) or (after[0] == "c" and len(digits) < 2)
    if unopened or no_coin or unit_line:
        after = _AFTER.match(text, digits_end, digits_end)
        assert after
    if not before["currency"] and _NAME_BEFORE.search(text, max(run.start() - 8, 0), run.start()):
        return None
    named = currency_of(after["currency"]) if after["currency"] else None
    currency = narrowed(currency_of(before["currency"]), named) if before["currency"] else named
    if not typed and _is_no_scale(run[0], after, currency):
        after = _AFTER.match(text, digits_end, max(after.start("letter"), after.start("scale")))
        assert after
    unit = _unit(after, currency)
    debit = _DEBIT.match(text, after.end()) if numeral.decimals == 2 or currency else None
    if unit == Unit() and _NAME_AFTER.match(text, digits_end) and not debit:
        return None
    sign, start, end = _signed(before, after)
    if sign is Sign.NONE and start and _MINUS_LAST.match(text, start - 1):
        sign, end = Sign.MINUS, end + 1
    elif sign is Sign.NONE and debit:
        sign, end = Sign.MINUS, debit.end()
    return Amount(start, end, digits, numeral, sign, unit)


def _raised(numeral: Numeral, power: re.Match[str]) -> Numeral:
    """10⁶ and 3.2 × 10⁻⁵."""
    exponent = int(power["raised"].translate(_LOWERED))
    if power.start() == power.start("raised"):
        return Numeral(numeral.value**exponent, max(-exponent, 0))
    return Numeral(numeral.value.scaleb(exponent), numeral.decimals - exponent)


def _is_no_scale(digits: str, after: re.Match[str], currency: str | None) -> bool:
    """True for 3M, Item 1B, 100 m and $250 CR; false for 21M, 5m shares, $3m and ₹250 Cr."""
    word = after["scale"] or ""
    if word.lower() == "cr":
        return currency != "INR"
    if word.lower() in DOUBTFUL_SCALES:
        return word.isupper() and not currency
    if not after["letter"] or currency:
        return False
    attached = after.start("letter") == after.start()
    if attached and after["letter"] == "m":
        return not _PEOPLE_OR_THINGS.match(after.string, after.end())
    return not (attached and len(digits) > 1 and after["letter"] in ("k", "K", "M", "B"))


def _unit(after: re.Match[str], currency: str | None) -> Unit:
    if after["measure"]:
        return MEASURE_WORDS[spelling(after["measure"])]
    if after["suffix"]:
        return MEASURE_LETTERS[after["suffix"]]
    word = spelling(after["scale"] or after["letter"] or "")
    exponent = 3 if after["thousands"] else SCALE_WORDS.get(word) or SCALE_LETTERS.get(word, 0)
    return Unit(exponent, currency)


def _signed(before: re.Match[str], after: re.Match[str]) -> tuple[Sign, int, int]:
    """The sign, and the amount's extent without any bracket that belongs to the sentence."""
    start, end = before.start(), after.end()
    written = before["early"] or before["late"]
    opened = before["outer"] or before["inner"]
    if opened and (after["closed"] or after["closed_late"]) and not written:
        if after["closed"] and after["closed_late"]:
            end = after.start("closed_late")
        around_all = not before["inner"] and after.string[end - 1] == ")"
        return Sign.BRACKETS if around_all else Sign.MINUS, start, end
    if before["outer"]:
        start = before.end("outer")
    if after["closed"] or after["closed_late"]:
        end = after.start("closed" if after["closed"] else "closed_late")
    return (Sign.PLUS if written == "+" else Sign.MINUS if written else Sign.NONE), start, end


def _joined(text: str, first: Amount, second: Amount) -> list[Amount] | None:
    """12億6,900万円 is one amount; the ends of "$1.7 to 1.9 billion" share their unit."""
    low, high = first.numeral.value, second.numeral.value
    touching = first.end == second.start and text[first.end - 1] in CJK_SCALES
    if touching and first.unit.exponent > second.unit.exponent:
        total = low * Decimal(10) ** (first.unit.exponent - second.unit.exponent) + high
        numeral = Numeral(total, second.numeral.decimals)
        return [Amount(first.start, second.end, str(total), numeral, first.sign, second.unit)]
    # "Fell 40 and 18 basis points, respectively" is no range, and shares its unit all the same.
    listed = second.unit.exponent == CENTS and text[first.end : second.start].strip() == "and"
    if first.is_complete or first.is_year or (low >= high and not listed):
        return None
    if not _RANGE.fullmatch(text, first.end, second.start) or second.is_year:
        return None
    if first.unit.currency and second.unit.measure:
        return None
    dashed = second.start - first.end <= 3
    if second.unit.currency and not first.unit.currency and not text[second.start].isdigit():
        return None  # "Note 5 and $7 million"
    if not second.is_complete and not dashed:
        return None
    shared = second.unit._replace(currency=first.unit.currency or second.unit.currency)
    return [replace(first, unit=shared), second.in_currency(shared.currency)]
