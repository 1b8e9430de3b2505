"""The words and signs that give a number its unit."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum, auto
from typing import NamedTuple


class Measure(StrEnum):
    """What a number is when it is surely not money."""

    PERCENT = auto()
    POINTS = auto()
    COUNT = auto()
    SHARES = auto()
    MULTIPLE = auto()
    RATIO = auto()
    """A rate or a ratio, which may or may not be meant in percent."""


class Unit(NamedTuple):
    exponent: int = 0
    """The printed number is to be multiplied by ten to this power."""
    currency: str | None = None
    """An ISO code, or a sign that several currencies share."""
    measure: Measure | None = None


def _by_word(words: dict[int, str]) -> dict[str, int]:
    return {word: exponent for exponent, spellings in words.items() for word in spellings.split()}


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of `words`, the longest first."""
    ordered = sorted(words, key=len, reverse=True)
    return "(?:" + "|".join(re.escape(word).replace(r"\ ", r"\s") for word in ordered) + ")"


CENTS = -2
"""The exponent of cents, pence and basis points."""
SCALE_NAMES = {
    3: "thousands",
    4: "ten thousands",
    5: "lakhs",
    6: "millions",
    7: "crores",
    8: "hundred millions",
    9: "billions",
    12: "trillions",
}
DECIMAL_COMMA_SCALES = _by_word(
    {
        3: "tsd tausend milliers mila",
        6: "mio millionen millones milioni miljoen milhões",
        9: "mrd milliarde milliarden milliard milliards miliardi miljard mld md mds",
        12: "billionen",
    }
)
"""Scale words of languages that write 1.577,5."""
CJK_SCALES = _by_word(
    {3: "千", 4: "万 萬", 6: "百万 百萬", 7: "千万", 8: "億 亿", 9: "十億", 12: "兆"}
)
SCALE_WORDS = {
    **_by_word(
        {
            3: "thousand thousands אלף אלפי אלפים ألف آلاف",
            5: "lakh lakhs lac lacs",
            6: "million millions mil mn mln מיליון מיליוני מיליונים مليون ملايين",
            7: "crore crores cr",
            9: "billion billions bil bn bln מיליארד מיליארדי מיליארדים مليار",
            12: "trillion trillions tn trn",
        }
    ),
    **DECIMAL_COMMA_SCALES,
    **CJK_SCALES,
}
DOUBTFUL_SCALES = ("cr", "lac", "md", "mds", "mil", "mn", "tn")
"""Also a credit, a state or an acronym, above all in capitals."""
SCALE_LETTERS = _by_word({3: "k", 6: "m mm", 9: "b", 12: "t"})
"""These are also metres, tonnes and parts of names, so they count only in a clear setting."""

_CODES = (
    "USD EUR GBP JPY CNY INR CHF CAD AUD NZD HKD SGD TWD SEK NOK DKK ISK PLN CZK HUF RUB KRW "
    "ILS BRL MXN ZAR AED SAR IDR MYR THB NGN PKR"
)
CURRENCY_SIGNS = {
    **{code: code for code in _CODES.split()},
    **{f"{prefix}$": "USD" for prefix in ("US", "U.S.", "US ", "U.S. ", "USD ")},
    **{f"{prefix}$": "CAD" for prefix in ("C", "CA", "CAD", "Cdn")},
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "HK$": "HKD",
    "S$": "SGD",
    "NT$": "TWD",
    "$": "$",
    "€": "EUR",
    "£": "GBP",
    "¥": "¥",
    "₹": "INR",
    "₩": "KRW",
    "₪": "ILS",
    "₽": "RUB",
    "R$": "BRL",
    "Rs": "INR",
    "Rs.": "INR",
    "Fr.": "CHF",
    "SFr.": "CHF",
    "SFr": "CHF",
    "RMB": "CNY",
    "NIS": "ILS",
}
CURRENCY_NAMES = {
    **{
        name + plural: code
        for plural in ("", "s")
        for name, code in {
            "dollar": "$",
            "us dollar": "USD",
            "us-dollar": "USD",
            "u.s. dollar": "USD",
            "united states dollar": "USD",
            "canadian dollar": "CAD",
            "australian dollar": "AUD",
            "new zealand dollar": "NZD",
            "hong kong dollar": "HKD",
            "singapore dollar": "SGD",
            "euro": "EUR",
            "british pound": "GBP",
            "rupee": "INR",
            "swiss franc": "CHF",
            "shekel": "ILS",
            "peso": "peso",
        }.items()
    },
    "pounds sterling": "GBP",
    "sterling": "GBP",
    "franken": "CHF",
    "korean won": "KRW",
    "yen": "JPY",
    "japanese yen": "JPY",
    "円": "JPY",
    "ドル": "$",
    "米ドル": "USD",
    "美元": "USD",
    "yuan": "CNY",
    "renminbi": "CNY",
    "元": "CNY",
    'ש"ח': "ILS",
    "ש״ח": "ILS",
    "שקלים": "ILS",
}
_CURRENCIES = {sign.lower(): code for sign, code in CURRENCY_SIGNS.items()} | CURRENCY_NAMES
_SHARED_SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"),
    "¥": ("JPY", "CNY"),
    "peso": ("MXN",),
}
"""The first is what the sign means on a page that says no more."""

MEASURE_WORDS = {
    **dict.fromkeys(
        ("%", "percent", "per cent", "per-cent", "pct", "pc", "prozent", "אחוז", "אחוזים"),
        Unit(measure=Measure.PERCENT),
    ),
    **dict.fromkeys(
        (
            *("percentage point", "percentage points", "percentage-point", "% points"),
            *("pp", "ppt", "ppts", "pt", "pts", "prozentpunkte", "prozentpunkten", "ポイント"),
            *("point", "points", "percent points"),
        ),
        Unit(measure=Measure.POINTS),
    ),
    **dict.fromkeys(
        ("basis point", "basis points", "basis-point", "bp", "bps", "basispunkte"),
        Unit(CENTS, measure=Measure.POINTS),
    ),
    **dict.fromkeys(("cent", "cents", "¢", "cps"), Unit(CENTS, "$")),
    **dict.fromkeys(("us cents", "u.s. cents"), Unit(CENTS, "USD")),
    "pence": Unit(CENTS, "GBP"),
    "times": Unit(measure=Measure.MULTIPLE),
}
MEASURE_LETTERS = {
    "p": MEASURE_WORDS["pence"],
    "c": MEASURE_WORDS["cents"],
    **dict.fromkeys("x×", MEASURE_WORDS["times"]),
}

WORD_END = r"(?![a-zA-Zà-ÿ])"
CURRENCY = (
    rf"(?:(?<![A-Za-z]){any_of(CURRENCY_SIGNS)}|[$€£¥₹]|(?i:(?<![a-z]){any_of(CURRENCY_NAMES)}))"
)


def spelling(word: str) -> str:
    """`word` as the tables above hold it."""
    return " ".join(word.replace("İ", "i").replace("ı", "i").casefold().split())


def currency_of(text: str) -> str:
    """The currency behind a match of `CURRENCY`."""
    return _CURRENCIES[spelling(text)]


def narrowed(sign: str | None, declared: str | None) -> str | None:
    """The currency of an amount printed with `sign` where `declared` is in force."""
    return declared if sign is None or declared in _SHARED_SIGNS.get(sign, ()) else sign


def same_currency(claimed: str, printed: str) -> bool:
    return (
        claimed == printed
        or printed in _SHARED_SIGNS.get(claimed, ())
        or claimed in _SHARED_SIGNS.get(printed, ())[:1]
    )
