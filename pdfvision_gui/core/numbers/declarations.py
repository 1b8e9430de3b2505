"""Read a unit line, such as "(Dollars in millions, except per share amounts)" or "€m"."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from pdfvision_gui.core.numbers.vocabulary import (
    CENTS,
    CJK_SCALES,
    CURRENCY,
    CURRENCY_SIGNS,
    DOUBTFUL_SCALES,
    SCALE_LETTERS,
    SCALE_WORDS,
    WORD_END,
    any_of,
    currency_of,
    spelling,
)

_SIGN = any_of(CURRENCY_SIGNS)
_WORDS = {**SCALE_WORDS, "miles de": 3, "cents": CENTS, "pence": CENTS}
_NO_NUMBER = r"(?<![\d.,]\d)(?<!\d)(?<!\d )(?<!\d\) )(?<!per )(?<!Per )(?<!\ba )(?<!one )"
_SCALE = re.compile(
    rf"(?:(?<=[12]\d\d\d )|{_NO_NUMBER})(?<![A-Za-z])ב?(?P<word>(?i:{any_of(_WORDS)})){WORD_END}"
    rf"|(?<![A-Za-z])(?:{_SIGN} ?|R(?=m|bn))"
    rf"(?P<letter>(?i:{any_of([*SCALE_LETTERS, 'bn', 'mn'])}))(?!\w)"
    r"|\b(?P<prefix>[TkKM])(?:€|EUR|USD|CHF|SEK|NOK|DKK)"
    rf"|(?:^|(?<=\()|(?<=\b[Ii]n )|\b[x×] )(?:{_SIGN} ?)?1(?P<spelled>(?:[,. ]000)+)"
    r"(?=(?: [^\s\d]+)?(?:\)|$))"
    r"|(?<![\d,.'’])['’]?(?P<zeros>000(?:,000)?)(?:['’]?s)?(?![\d,.])"
)
# Any glyph may stand after a bracket: fonts and OCR often get the currency sign wrong.
_INTRODUCED = re.compile(rf"(?i:\b(?:in|en|of|us)|\(\S|[(\[,:`]|{CURRENCY})\s*['’]?\Z")
_CURRENCY = re.compile(
    rf"(?:\b[TkKM](?=[A-Z]{{3}}))?({CURRENCY}|(?<=\b[TkKM]){_SIGN})(?i:[mkb]|mm|[mb]n)?{WORD_END}"
)
_EXCEPT = re.compile(r"\b(?:except|excluding|other than|unless|außer)\b", re.IGNORECASE)
_SHARES = re.compile(
    r"(?<!per )(?<!per-)(?<!per common )\b(?:share|option|unit)s?\b(?! price)", re.I
)
_MONEY = re.compile(rf"{CURRENCY}{WORD_END}|\b(?:amounts|values?)\b", re.IGNORECASE)
_PERCENT = re.compile(
    r"(?<![\d)])(?<![\d)] )%|(?<!\d )\b(?:per ?cent(?:ages?)?|prozent)\b|באחוזים", re.IGNORECASE
)
_YEAR = re.compile(r"\b(?:19|20)\d\d(?= )")
_FILLER = re.compile(
    r"(?i)\b(?:in|en|of|de|x|all|and|amounts?|figures|dollars?|shares|unaudited|omitted)\b|単位|[\W\d_]"
)
_NO_EXCEPTION = (
    "and for per share amount data number which are reflected otherwise noted indicated stated "
    "where information value common the thousand million"
)


class Declaration(NamedTuple):
    """What a heading says of the numbers under it. None is for what it leaves open."""

    exponent: int | None = None
    currency: str | None = None
    percent: bool = False
    share_exponent: int | None = None
    money_only: bool = False
    """It names a currency, so it may not be meant for things that are counted."""
    exceptions: frozenset[str] = frozenset()
    """The words after "except", without plural endings."""

    @property
    def scales(self) -> bool:
        return self.exponent is not None or self.share_exponent is not None


@lru_cache(maxsize=4_096)
def declaration_in(text: str) -> Declaration:
    rule, *rest = _EXCEPT.split(text, maxsplit=1)
    excepted = re.split(r"[).]", rest[0])[0] if rest else ""
    exponent = share_exponent = None
    done = 0
    for match in filter(_is_unit, _SCALE.finditer(text)):
        in_exception = match.start() > len(rule)
        start = max(done, text.rfind("(", 0, match.start()), len(rule) * in_exception)
        subject = text[start : match.start()]
        of_shares = _SHARES.search(subject) or re.match(r" of shares", text[match.end() :])
        if of_shares:
            share_exponent = _exponent(match)
        if exponent is None and not in_exception and (not of_shares or _MONEY.search(subject)):
            exponent = _exponent(match)
        done = match.end()
    if share_exponent is None and exponent is not None and _SHARES.search(excepted):
        share_exponent = 0
    scaled = exponent is not None or share_exponent is not None
    names = [currency_of(m[1]) for m in _CURRENCY.finditer(rule) if _is_declared(m, scaled)]
    # "Canadian dollars" says more than "$".
    currency = max(names, key=len, default="INR" if re.search(r"\(` ?[A-Za-z]", rule) else None)
    return Declaration(
        exponent,
        currency,
        percent=bool(_PERCENT.search(_YEAR.sub("", rule))),
        share_exponent=share_exponent,
        money_only=currency is not None,
        exceptions=stems(excepted) - stems(_NO_EXCEPTION),
    )


@lru_cache(maxsize=4_096)
def is_unit_line(text: str) -> bool:
    """It declares a scale and says nothing else."""
    if not declaration_in(text).scales:
        return False
    rule = _EXCEPT.split(text, maxsplit=1)[0]
    return not _FILLER.sub("", _CURRENCY.sub("", _SCALE.sub(" ", rule)))


@lru_cache(maxsize=1_024)
def stems(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", text.lower()))


def _is_unit(match: re.Match[str]) -> bool:
    """False for "millions of customers" and for a name that holds 千 or 万."""
    text, word = match.string, match["word"]
    before, after = text[: match.start()], text[match.end() :].lstrip(". ")
    if not word or re.match(rf"(?:of |de |d['’])?{CURRENCY}", after):
        return True
    if word in CJK_SCALES:
        return after[:1] in ("株", "人", ")")
    if re.match(r"of (?!shares|units)", after):
        return before.endswith(("(", "(in ", "(In "))
    introduced = bool(_INTRODUCED.search(before[-24:]))
    if word.lower() in DOUBTFUL_SCALES:
        return introduced and not word.isupper()
    plural = word.lower().endswith("s") or not word.isascii()
    after_a_currency = len(before.split()) <= 1 and not after
    return introduced or after_a_currency or (plural and not (before and after))


def _is_declared(match: re.Match[str], scaled: bool) -> bool:
    """False in "Euro notes" and in "a bond of $600 million"."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    if re.match(r" ?(?!['’]?000|1[,. ]000)\.?\d", after):
        return False
    if scaled:
        return True
    bracketed = before.count("(") > before.count(")")
    stands_out = bracketed or before.lower().endswith(("in ", ", ")) or not (before or after)
    return stands_out and not re.search(r"\d (?:\w+ )?$", before[-16:])


def _exponent(match: re.Match[str]) -> int:
    if zeros := match["zeros"] or match["spelled"]:
        return zeros.count("0")
    if match["prefix"]:
        return 6 if match["prefix"] == "M" else 3
    word = spelling(match["word"] or match["letter"])
    return _WORDS.get(word) or SCALE_LETTERS[word]
