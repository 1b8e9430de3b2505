"""Whether a difference between two runs of tokens is one of number, negation or modality."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from pdfvision_gui.core.numbers.numerals import Numeral, Style
from pdfvision_gui.core.quotes import vocabulary as words
from pdfvision_gui.core.quotes.tokens import Token, TokenKind
from pdfvision_gui.core.search.quote_detail import Matter

_LOOK_ALIKES = str.maketrans("015i", "olsl")
_SHORTEST_STEM = 4
_LONGEST_ABBREVIATION = 3


def matter(
    cited: Sequence[Token],
    found: Sequence[Token],
    before: Token | None,
    after: Token | None,
    style: Style,
) -> Matter | None:
    """`before` and `after` stand around the difference on both sides. `style` is the page's."""
    if _is_misread_word(cited, found):
        return None
    if _negations(cited) != _negations(found) or _one_negates_other(cited, found):
        return Matter.NEGATION
    if list(_modals(cited)) != list(_modals(found)):
        return Matter.MODAL
    # Tables print a currency sign on some rows only, and people quote the row without it.
    if not cited and all(token.key in words.CURRENCIES and len(token.key) == 1 for token in found):
        return None
    said, printed = (list(_quantities([before, *side, after], style)) for side in (cited, found))
    return Matter.NUMBER if said != printed else None


def is_negation(token: Token) -> bool:
    return token.key in words.NEGATIONS or token.key.endswith("n't")


def negates(tokens: Sequence[Token]) -> bool:
    """Whether they turn around the words that follow."""
    idioms = words.IDIOMS.findall(" ".join(token.key for token in tokens))
    return sum(is_negation(token) or token.key in words.DENIALS for token in tokens) > len(idioms)


def is_numeric(token: Token) -> bool:
    return token.kind is TokenKind.NUMBER or token.key in words.NUMBER_WORDS


def is_currency(token: Token) -> bool:
    return token.key in words.CURRENCIES or unicodedata.category(token.key[0]) == "Sc"


def _is_misread_word(cited: Sequence[Token], found: Sequence[Token]) -> bool:
    """OCR reads "mi11ion" and "rnay". A word that has a digit for a letter is no number."""
    said, printed = ("".join(token.key for token in side) for side in (cited, found))
    if said == printed or not (said.isalpha() or printed.isalpha()):
        return False
    if said.isdigit() or printed.isdigit() or min(len(cited), len(found)) != 1:
        return False
    first, second = (text.translate(_LOOK_ALIKES).replace("rn", "m") for text in (said, printed))
    return first == second


def _negations(tokens: Sequence[Token]) -> int:
    joined = "".join(token.key for token in tokens)
    loose_prefixes = sum(token.key in ("un", "anti") for token in tokens)
    endings = sum(map(joined.count, words.NEGATING_ENDINGS))
    return sum(map(is_negation, tokens)) + loose_prefixes + endings


def _one_negates_other(cited: Sequence[Token], found: Sequence[Token]) -> bool:
    said, printed = {token.key for token in cited}, {token.key for token in found}
    for pair in product(said - printed, printed - said):
        stem, longer = sorted(pair, key=len)
        prefixed = longer.endswith(stem) and longer.removesuffix(stem) in words.NEGATING_PREFIXES
        if len(stem) >= _SHORTEST_STEM and (prefixed or longer == stem + "less"):
            return True
    return False


def _modals(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        word = words.CONTRACTIONS.get(token.key, token.key.removesuffix("n't"))
        if word in words.MODALS and token.text != "May":
            yield word


def _quantities(run: Sequence[Token | None], style: Style) -> Iterator[object]:
    """All that gives the numbers in `run` their value, in a form that ignores their spelling."""
    tokens = [token for token in run if token and not token.is_optional]
    for before, token in pairwise([None, *tokens]):
        assert token
        key = token.key
        if is_numeric(token):
            if before and before.key in ("(", "-") and not token.is_year:
                yield before.key
            digits = words.NUMBER_WORDS.get(key, key)
            yield numeral.value if (numeral := _read(digits, style)) else digits
        elif is_currency(token):
            if before and (
                before.key == "(" or (token.is_attached and before.kind is TokenKind.WORD)
            ):
                yield before.key
            yield words.CURRENCIES.get(key, key)
        elif named := _named_quantity(token):
            yield named
        elif before and _is_label_or_unit(before, token):
            yield key


def _read(digits: str, style: Style) -> Numeral | None:
    return style.read(digits) if digits.isascii() else None


def _named_quantity(token: Token) -> str | None:
    key = token.key
    for table in (words.SCALES, words.MEASURES, words.UNITS, words.FRACTIONS_AND_ORDINALS):
        if key in table:
            return table[key]
    if key in words.MONTHS or token.text == "May":
        return key[:3]
    is_fraction = key[0].isdigit()
    roman = token.text != "I" and words.ROMAN_NUMERAL.fullmatch(token.text)
    return key if is_fraction or roman or key in words.SIGNS or key in words.MULTIPLES else None


def _is_label_or_unit(before: Token, token: Token) -> bool:
    """As in "(iv)", "(b)", "5 kg", "mg/kg" and "°C"."""
    if before.key == "(":
        numbered = len(token.key) == 1 or words.ROMAN_NUMERAL.fullmatch(token.key.upper())
        return token.kind is TokenKind.WORD and token.key != "s" and bool(numbered)
    counted = is_numeric(before) and not before.is_year
    return (counted or before.key in ("/", "°")) and _may_be_unit(token)


def _may_be_unit(token: Token) -> bool:
    short = token.kind is TokenKind.WORD and len(token.key) <= _LONGEST_ABBREVIATION
    return short and token.key not in words.SMALL_WORDS
