"""Notice a quote that stops short of what gives its first or last words their meaning.

"5 million" is in "-5 million" and in "twenty-five million", and "the Company will" is in "the
Company will not". Each function counts the page's tokens that must be taken in with the quote.
"""

from __future__ import annotations

from collections.abc import Sequence

from pdfvision_gui.core.quotes import vocabulary as words
from pdfvision_gui.core.quotes.material import is_currency, is_numeric
from pdfvision_gui.core.quotes.tokens import Token, TokenKind
from pdfvision_gui.core.text.layer import CELL_GAP, WRAP

_SHORTEST_STATEMENT = 3
_LONGEST_AMOUNT = 4
_NEGATING_HEADS = ("non", "un", "anti")
_GROUP_GAPS = (" ", "\xa0", "\u2009", "\u202f")


def widened(page: Sequence[Token], start: int, end: int, *, by_line: bool) -> tuple[int, int]:
    """`page[start:end]`, with what it must not be parted from.

    With `by_line` the quote is the content of a box, and may end where a line does.
    """

    def is_joined(index: int) -> bool:
        gap = page[index].gap
        return not (by_line and WRAP in gap) and (
            CELL_GAP not in gap or not page[index].is_wordlike
        )

    statement = sum(token.is_wordlike for token in page[start:end]) >= _SHORTEST_STATEMENT
    first, last = start, end
    while first and is_joined(first) and _leads(page, first, statement and first == start):
        first -= 1
    while last < len(page) and is_joined(last) and _trails(page, last):
        last += 1
    if not by_line:
        last = _with_negating_ending(page, last)
    return _with_brackets(page, *_with_sign(page, first, last))


def _leads(page: Sequence[Token], index: int, statement: bool) -> bool:
    before, token = page[index - 1], page[index]
    if token.kind is TokenKind.WORD and before.kind is TokenKind.WORD:
        negated = before.key in _NEGATING_HEADS and token.is_hyphenated
        if negated or (token.ends_broken_word and token.text.islower()):
            return True
        if token.key in words.NUMBER_WORDS and (before.key in words.SCALES or is_numeric(before)):
            return True
    if statement and _is_plain_negation(before) and not token.opens_sentence:
        return not (index > 1 and page[index - 2].key == "or")
    if _is_range(page, index) or _is_range(page, index - 1):
        return True
    if is_currency(token) and token.is_attached:
        return before.kind is TokenKind.WORD and before.key != "us" and before.text.isupper()
    return _groups_digits(before, token)


def _trails(page: Sequence[Token], index: int) -> bool:
    before, token = page[index - 1], page[index]
    if token.ends_broken_word and before.kind is TokenKind.WORD and token.text.islower():
        return True
    if before.key in _NEGATING_HEADS and token.is_hyphenated:
        return True
    if _joins_amounts(page, index) or _joins_amounts(page, index - 1):
        return True
    if before.key in words.AUXILIARIES:
        return token.key in ("not", "never", "nicht")
    if not (is_numeric(before) or before.key in words.SCALES) or token.opens_sentence:
        return before.key == "percentage" and token.key in ("point", "points")
    if token.key in words.SCALES or (token.key in words.MEASURES and not before.is_year):
        return True
    if token.key == "per":
        return index + 1 < len(page) and page[index + 1].key == "cent"
    if before.kind is TokenKind.WORD:
        fraction = token.is_hyphenated and token.key in words.FRACTIONS_AND_ORDINALS
        return token.key in words.NUMBER_WORDS or fraction
    # "5m", "5½" and "10⁶".
    goes_on = token.key[0].isdigit() or token.kind is TokenKind.NUMBER
    suffix = token.kind is TokenKind.WORD and token.key.isascii()
    runs_on = not token.gap and token.kind is not TokenKind.FOOTNOTE and (goes_on or suffix)
    return runs_on or _groups_digits(before, token)


def _joins_amounts(page: Sequence[Token], index: int) -> bool:
    """Whether this is the dash of "10-15", or the stroke of "5 mg/kg"."""
    if page[index].key != "/" or not 1 < index < len(page) - 1:
        return _is_range(page, index)
    number, unit, stroke, other = page[index - 2 : index + 2]
    is_rate = (
        is_numeric(number) and not number.is_year and unit.kind is other.kind is TokenKind.WORD
    )
    return is_rate and stroke.is_attached and other.is_attached


def _is_range(page: Sequence[Token], index: int) -> bool:
    if not (0 < index < len(page) - 1 and page[index].kind is TokenKind.DASH):
        return False
    low, dash, high = page[index - 1 : index + 2]
    return low.kind is high.kind is TokenKind.NUMBER and dash.is_attached and high.is_attached


def _with_negating_ending(page: Sequence[Token], end: int) -> int:
    for ending in words.NEGATING_ENDINGS:
        for start in range(max(end - len(ending) + 1, 0), end + 1):
            if [token.key for token in page[start : start + len(ending)]] == list(ending):
                return start + len(ending)
    return end


def _is_plain_negation(token: Token) -> bool:
    return token.key in words.PLAIN_NEGATIONS or token.key.endswith("n't")


def _groups_digits(before: Token, token: Token) -> bool:
    """As in "1 577,5"."""
    numbers = before.kind is TokenKind.NUMBER and token.kind is TokenKind.NUMBER
    if not (numbers and token.gap in _GROUP_GAPS and before.key.isdigit()):
        return False
    return len(before.key) <= 3 and len(token.key.replace(",", ".").partition(".")[0]) == 3


def _with_sign(page: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    if page[start].kind is TokenKind.NUMBER or is_currency(page[start]):
        sign = _past_currency(page, start) - 1
        if sign >= 0 and page[sign].key in words.SIGNS and page[sign + 1].gap in ("", " "):
            return sign, end
    return start, end


def _past_currency(page: Sequence[Token], index: int) -> int:
    return index - 1 if index and is_currency(page[index - 1]) else index


def _with_brackets(page: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    """Brackets around an amount and nothing else are its minus sign."""
    for opening in range(max(start - 2, 0), end):
        if page[opening].key == "(":
            closing = _closing(page, opening)
            inside = range(max(opening + 1, start), min(closing, end))
            if any(page[index].kind is TokenKind.NUMBER for index in inside):
                start, end = min(start, opening), max(end, closing + 1)
    return start, end


def _closing(page: Sequence[Token], opening: int) -> int:
    """Where the bracket closes, or `opening` if it holds more than an amount."""
    for index, token in enumerate(page[opening + 1 : opening + _LONGEST_AMOUNT + 1], opening + 1):
        if token.key == ")":
            return index
        is_amount = token.kind is TokenKind.NUMBER and not token.is_year
        if not (is_amount or is_currency(token) or token.key == "%" or token.key in words.SCALES):
            break
    return opening
