"""Cut text into the words, numbers and signs that count, and leave its typography between them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import regex

from pdfvision_gui.core.quotes.vocabulary import CASED_UNIT, MEANS_MORE_ALONE
from pdfvision_gui.core.text.folding import fold
from pdfvision_gui.core.text.layer import BARRIER, JOINT, SOFT_HYPHEN, WRAP
from pdfvision_gui.core.text.scripts import RIGHT_TO_LEFT, UNSPACED

_DASH = "[-‐‑‒–—―−﹘﹣－־⁃]"
_HYPHEN = f"[-‐‑־{SOFT_HYPHEN}]"
_APOSTROPHE = "['’ʼ´`]"
_RAISED = "[⁰¹²³⁴-⁹]"
_UNSEEN = rf"[\p{{Cf}}--[{JOINT}]]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}ʼ]]"
# Arabic sets "and" right against a Latin name, and a PDF may move the space beside one.
_LETTERS = "|".join(
    rf"{letter}(?:{_UNSEEN}*{letter})*"
    for letter in (f"[{_LETTER}--[{RIGHT_TO_LEFT}]]", f"[{_LETTER}&&[{RIGHT_TO_LEFT}]]")
)
_DIGITS = rf"\d(?:{JOINT}*\d)*"
_NUMBER_AHEAD = rf"{JOINT}*(?:\p{{Lu}}{{0,3}}\p{{Sc}} ?)?\.?\d"
_TOKEN = regex.compile(
    rf"(?P<WORD>(?:{_LETTERS})(?:{_APOSTROPHE}[tT]\b)?|[{UNSPACED}&&\p{{L}}]\p{{M}}*)"
    rf"|(?P<NUMBER>(?:(?<![\w.)\]%”’\"])\.)?{_DIGITS}(?:{JOINT}*[.,:/'’٫٬．，]{JOINT}*{_DIGITS})*)"
    rf"|(?P<FOOTNOTE>{_RAISED}+(?:,{_RAISED}+)*|[⁽⁾])"
    rf"|(?P<SIGN>(?<![\w%)]{JOINT}*|{_DASH}){_DASH}(?={_NUMBER_AHEAD}))"
    rf"|(?P<HYPHEN>(?<=\p{{L}}{JOINT}*)(?!−){_DASH}++(?=\s*\(?{_NUMBER_AHEAD}))"
    rf"|(?P<DASH>{_DASH}++(?=\s*\(?{_NUMBER_AHEAD}))"
    r"|\.(?:\s?\.){2,}|…|\ufffd{5,}(?=\s*[-(\p{Sc}\d])"
    rf"|(?P<SYMBOL>{BARRIER}|(?<=\d ?)\*(?= ?\d)"
    rf"|[^\s\p{{C}}\p{{M}}\p{{Pd}}\p{{Pi}}\p{{Pf}}\"'`´ʼ„‚′″−⁃\[\]*∗_|•◦▪■●·†‡®™©])",
    regex.V1,
)
_BROKEN_WORD = re.compile(rf"{_HYPHEN}\s+")
_HYPHENATED = re.compile(_HYPHEN)


class TokenKind(Enum):
    WORD = auto()
    NUMBER = auto()
    FOOTNOTE = auto()
    """A raised mark, which a quote may keep or leave out."""
    SIGN = auto()
    DASH = auto()
    """Before a number: a range, a nil or a loosely set minus. Other dashes are typography."""
    HYPHEN = auto()
    """Between a word and a number, where a space would do as well."""
    SYMBOL = auto()


_DASH_KEYS = {TokenKind.SIGN: "−", TokenKind.DASH: "-", TokenKind.HYPHEN: "-"}


class Token(NamedTuple):
    key: str
    """Equal for two tokens that differ only in typography."""
    kind: TokenKind
    start: int
    end: int
    text: str
    gap: str
    """What stands between it and the token before."""

    @property
    def is_wordlike(self) -> bool:
        return self.kind is TokenKind.WORD or self.kind is TokenKind.NUMBER

    @property
    def is_optional(self) -> bool:
        return self.kind is TokenKind.FOOTNOTE or self.kind is TokenKind.HYPHEN

    @property
    def is_attached(self) -> bool:
        return not self.gap.strip(JOINT)

    @property
    def is_hyphenated(self) -> bool:
        return bool(_HYPHENATED.fullmatch(self.gap) or self.ends_broken_word)

    @property
    def ends_broken_word(self) -> bool:
        return bool(_BROKEN_WORD.fullmatch(self.gap))

    @property
    def opens_sentence(self) -> bool:
        """As under a heading, or in the next row of a table."""
        return WRAP in self.gap and self.text.istitle()

    @property
    def is_year(self) -> bool:
        return len(self.key) == 4 and self.key.isdecimal() and self.key[:2] in ("18", "19", "20")


def tokenize(text: str, offset: int = 0) -> list[Token]:
    """`offset` is where `text` starts in a longer one."""
    tokens: list[Token] = []
    done = 0
    for match in _TOKEN.finditer(text):
        if not match.lastgroup:
            continue
        kind, (start, end) = TokenKind[match.lastgroup], match.span()
        key = _DASH_KEYS.get(kind) or _key(match[0])
        if (
            tokens
            and kind is TokenKind.FOOTNOTE
            and key.isdigit()
            and _is_base(tokens[-1], start - done)
        ):
            # Copied text has "km2" for km², but 106 is not 10⁶.
            kind, key = TokenKind.NUMBER, match[0] if tokens[-1].kind is TokenKind.NUMBER else key
        elif tokens and tokens[-1].kind is TokenKind.NUMBER and CASED_UNIT.fullmatch(match[0]):
            key = match[0]
        if key:
            tokens.append(
                Token(key, kind, start + offset, end + offset, match[0], text[done:start])
            )
            done = end
    return tokens


@lru_cache(maxsize=65_536)
def _key(text: str) -> str:
    return fold(text).text


def _is_base(token: Token, distance: int) -> bool:
    """Whether a raised digit after `token` is a power, as in km² and 10⁶."""
    return not distance and token.key in ("10", "m", "km", "cm", "mm", "ft")


def fused(tokens: Sequence[Token], words: Collection[str]) -> list[Token]:
    """Join the pieces of each of `words` that a line break, a hyphen or a stray space parts."""
    result = []
    ordered = sorted(words)
    index = 0
    while index < len(tokens):
        first, last, key = tokens[index], index, tokens[index].key
        for end in range(index + 1, len(tokens)):
            key += tokens[end].key
            word = ordered[min(bisect_left(ordered, key), len(ordered) - 1)]
            if not (word.startswith(key) and _may_join(tokens[end - 1], tokens[end])):
                break
            if word == key:
                last = end
        if last > index:
            rest = tokens[index + 1 : last + 1]
            first = first._replace(
                key=first.key + "".join(token.key for token in rest),
                end=rest[-1].end,
                text=first.text + "".join(token.gap + token.text for token in rest),
            )
        result.append(first)
        index = last + 1
    return result


def _may_join(before: Token, after: Token) -> bool:
    if before.kind is TokenKind.WORD and after.kind is TokenKind.WORD:
        if after.is_attached or after.ends_broken_word or after.gap in ("]", "["):
            return True
        if after.is_hyphenated:
            return before.key != "re"  # Who re-signs does not resign.
        return after.gap == " " and before.key not in MEANS_MORE_ALONE and after.key != "not"
    # Copied text runs a footnote mark into the year before it: "in 2018.3 The".
    marks_year = before.is_year and (after.key in ".," or after.kind is TokenKind.FOOTNOTE)
    return after.is_attached and (
        marks_year or (before.key in ".," and after.kind is TokenKind.FOOTNOTE)
    )
