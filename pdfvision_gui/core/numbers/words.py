"""Amounts that are spelled out: "two million", "five percent", "a third", "doubled"."""

from __future__ import annotations

import re
from decimal import Decimal

from pdfvision_gui.core.numbers.amounts import Amount, Sign, unit_after
from pdfvision_gui.core.numbers.numerals import Numeral
from pdfvision_gui.core.numbers.vocabulary import Measure, Unit, any_of

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
}
_PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_MULTIPLES = {"twice": 2, "doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4}
_BELOW_100 = (
    rf"(?:{any_of(_TENS.split())}(?:[- ]{any_of(_SMALL.split()[1:10])})?|{any_of(_SMALL.split())})"
)
_SCALE_FOLLOWS = r"(?=\s(?:thousand|million|billion|trillion|percentage|point))"
_SPELLED = re.compile(
    rf"\b(?=[acdefhnoqstz])(?:(?P<share>a|one|two|three|four|nine)[- ](?P<part>{any_of(_PARTS)})s?"
    rf"|(?P<half_of>half an?){_SCALE_FOLLOWS}"
    r"|(?P<half>(?:one[- ])?half)"
    rf"|(?P<multiple>{any_of(_MULTIPLES)})"
    rf"|(?P<whole>(?:a|{_BELOW_100})\shundred(?:\s(?:and\s)?{_BELOW_100})?|{_BELOW_100}"
    rf"|a{_SCALE_FOLLOWS})(?P<and_half> and a half)?)\b",
    re.IGNORECASE,
)
_AS_A_SHARE = re.compile(
    r"\s(?:of|to|more|less|higher|lower|above|below|(?:larg|small|bigg)er)\b|[.,;)]|\Z"
)
_NO_SHARE_BEFORE = re.compile(
    r"(?i)\b(?:first|second|1st|2nd|last|latter|back|the|per|for|in)[- ]\Z"
)


def amounts_in_words(text: str) -> list[Amount]:
    """They have no `digits`. A lone "one" is left out, since it is mostly a pronoun."""
    return list(filter(None, map(_amount, _SPELLED.finditer(text))))


def _amount(match: re.Match[str]) -> Amount | None:
    text, (start, end) = match.string, match.span()
    if match["part"] or match["half"]:
        # "A third party", "the first half" and "a quarter earlier" tell no share.
        is_share = _AS_A_SHARE.match(text, end) or "-" in match[0]
        if not is_share or _NO_SHARE_BEFORE.search(text, max(start - 8, 0), start):
            return None
        parts = _NUMBERS.get(match["share"].lower(), 1) if match["share"] else 1
        percent = Decimal(100 * parts) / _PARTS.get((match["part"] or "").lower(), 2)
        unit = Unit(measure=Measure.PERCENT)
        return Amount(start, end, "", Numeral(percent, 0), Sign.NONE, unit, is_fraction=True)
    if match["multiple"]:
        numeral = Numeral(Decimal(_MULTIPLES[match[0].lower()]), 0)
        return Amount(start, end, "", numeral, Sign.NONE, Unit(measure=Measure.MULTIPLE))
    unit, end = unit_after(text, end)
    value = Decimal(_whole(match["whole"] or "zero"))
    if match["half_of"] or match["and_half"]:
        return Amount(start, end, "", Numeral(value + Decimal("0.5"), 1), Sign.NONE, unit)
    if unit == Unit() and (value <= 1 or text[end : end + 1] == "-"):
        return None
    return Amount(start, end, "", Numeral(value, 0), Sign.NONE, unit)


def _whole(words: str) -> int:
    total = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        total = 100 * total if word == "hundred" else total + _NUMBERS.get(word, word == "a")
    return total
