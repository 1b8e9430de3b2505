"""Search for words as typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.search.clues import SkeletonClue
from pdfvision_gui.core.search.query import Found
from pdfvision_gui.core.text import skeleton
from pdfvision_gui.core.text.folding import Folded, fold
from pdfvision_gui.core.text.layer import JOINT, WRAP
from pdfvision_gui.core.text.reading import Reading
from pdfvision_gui.core.text.scripts import count_right_to_left, is_unspaced

_SPACE = f"[ {WRAP}{JOINT}]"
_HYPHEN_BREAK = f"-{WRAP}"
_TOO_LONG_FOR_A_LINE = re.compile(r"[^\W\d]\w{23}|://|www\.|\w@\w")
"""Addresses and long codes are cut wherever the line ends."""


class Switches(NamedTuple):
    case_sensitive: bool = False
    whole_word: bool = False
    whole_line: bool = False

    def accept(self, reading: Reading, folded: Folded, start: int, end: int) -> Found | None:
        """The match at these offsets of `folded`, if it is as whole as was asked for."""
        text = folded.text
        if self.whole_word and (_inside_word(text, start) or _inside_word(text, end)):
            return None
        span = folded.original(start, end)
        if self.whole_line:
            pieces = reading.locate(*span)
            if not pieces:
                return None
            (first, head), (last, tail) = pieces[0], pieces[-1]
            if first.row_at(head.start).start != head.start:
                return None
            if last.row_at(tail.end - 1).end != tail.end:
                return None
        return Found(*span)


def _inside_word(text: str, offset: int) -> bool:
    before = text[max(offset - 4, 0) : offset].rstrip(JOINT)
    after = text[offset : offset + 4].lstrip(JOINT)
    # "sub-⏎assets" is most likely one word; "Anti-⏎Corruption" and "2008-⏎02" are not.
    if before.endswith(_HYPHEN_BREAK) and after[:1].isalpha():
        before = before.removesuffix(_HYPHEN_BREAK)
    elif after.startswith(_HYPHEN_BREAK) and after[2:3].isalpha():
        after = after.removeprefix(_HYPHEN_BREAK)
    return _is_word_part(before[-1:]) and _is_word_part(after[:1])


def _is_word_part(character: str) -> bool:
    if not character or is_unspaced(character):
        return False
    return character.isalnum() or unicodedata.category(character).startswith("M")


def _spacing_is_free(before: str, after: str) -> bool:
    """In CJK, and where the direction changes, which often leaves a space on the wrong side."""
    turns = count_right_to_left(before + after) == 1 and (before + after).isalnum()
    return turns or is_unspaced(before) or is_unspaced(after)


def _unparted(word: str, index: int) -> str:
    """What the page may have before `word[index]`, where the query has nothing."""
    before, after = word[index - 1], word[index]
    if _spacing_is_free(before, after):
        return f"{_SPACE}*"
    if before.isalnum() and after.isalnum() and _TOO_LONG_FOR_A_LINE.search(word):
        return f"(?:{JOINT}|-?{WRAP})?"
    if before.isalpha() and after.isalpha():
        return f"(?:{JOINT}|{_HYPHEN_BREAK})?"
    in_number = (before in ".," and after.isdigit()) or (
        after in ".," and word[index + 1 : index + 2].isdigit()
    )
    if in_number or (before.isalnum() and after.isalnum()):
        return f"{JOINT}?"
    # ".com" is not in "the end. Company", nor "-5" in a dash for nil before a cell with 5.
    if before in ".,:;!?" or (before == "-" and index == 1):
        return f"[{JOINT}{WRAP}]?"
    # Typesetters space signs, brackets and symbols as they please: "$ (1,577 )".
    return f"{_SPACE}?"


def _parted(before: str, after: str) -> str:
    """What the page must have where the query has a space."""
    needed = (before.isalnum() and after.isalnum()) or (before in ".,-" and after.isdigit())
    needed = needed or (before.isdigit() and after == ".")
    return _SPACE + ("+" if needed and not _spacing_is_free(before, after) else "*")


class LiteralQuery:
    def __init__(self, text: str, switches: Switches | None = None) -> None:
        self.text = text
        self._switches = switches or Switches()
        self._words = fold(text, keep_case=self._switches.case_sensitive).text.split()
        if not self._words:
            raise InvalidQuery("A query holds nothing visible.", "Type the words to search for.")
        self._needle = skeleton.needle(text)
        self._between_brackets = re.split("[()]", "".join(self._words))

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "_pattern"}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        parts = []
        for before, word in pairwise(["", *self._words]):
            if before:
                parts.append(_parted(before[-1], word[0]))
            parts.append(re.escape(word[0]))
            parts += (_unparted(word, at) + re.escape(word[at]) for at in range(1, len(word)))
        return re.compile("".join(parts))

    def clues(self) -> list[SkeletonClue]:
        needles = tuple(map(skeleton.needle, self._between_brackets))
        return [SkeletonClue(needles, len(needles))]

    def may_match(self, bones: str) -> bool:
        return skeleton.may_contain(self._usable(bones), self._needle)

    def may_run_on(self, bones: str, following: str) -> bool:
        return skeleton.may_run_on(self._usable(bones), self._usable(following), self._needle)

    def _usable(self, bones: str) -> str:
        return skeleton.with_marks(bones) if len(self._between_brackets) > 1 else bones

    def find(self, reading: Reading) -> Iterator[Found]:
        folded = reading.folded(keep_case=self._switches.case_sensitive, keep_joints=True)
        position = 0
        while match := self._pattern.search(folded.text, position):
            found = self._switches.accept(reading, folded, *match.span())
            if found:
                yield found
            position = match.end() if found else match.start() + 1
