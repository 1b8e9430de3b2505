"""Tell from a page's skeleton whether a quote may be on it."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, filterfalse, islice
from operator import sub

from pdfvision_gui.core.quotes.tokens import Token, TokenKind
from pdfvision_gui.core.search.clues import SkeletonClue
from pdfvision_gui.core.text import skeleton
from pdfvision_gui.core.text.scripts import UNSPACED

_CHUNK = 6
_UNSPACED_CHUNK = 2
_SHORT = 30
_LEAST_LIKENESS = 0.5
_SHORTEST_WORD = 4
_TELLING_WORDS = 6


class Sieve:
    """Small enough to be sent to a worker with each page."""

    def __init__(self, parts: Sequence[Sequence[Token]]) -> None:
        self._needles = [skeleton.needle("".join(token.key for token in part)) for part in parts]
        # Words are found in whatever order the page draws its lines and cells.
        kept = (token for part in parts for token in part if token.kind is not TokenKind.FOOTNOTE)
        words = {skeleton.needle(token.key) for token in kept}
        long = {word for word in words if len(word) >= _SHORTEST_WORD}
        self._words = sorted(long or words - {""}, key=lambda word: (-len(word), word))
        whole = "".join(self._needles)
        size = _CHUNK if len(whole) > _SHORT else _CHUNK // 2
        if 2 * len(re.findall(f"[{UNSPACED}]", whole)) > len(whole):
            size = _UNSPACED_CHUNK
        self._chunks = tuple(
            needle[start : start + size]
            for needle in self._needles
            for start in range(0, max(len(needle) - size + 1, 1), size)
        )

    def words_clue(self) -> SkeletonClue:
        """Holds wherever `may_hold` or `may_hold_across` does."""
        longest = tuple(self._words[:_TELLING_WORDS])
        return SkeletonClue(longest, len(longest) - 1)

    def likeness_clue(self) -> SkeletonClue:
        """Holds wherever `is_like` or `is_like_across` does."""
        return SkeletonClue(
            self._chunks, math.ceil(_LEAST_LIKENESS * len(self._chunks)), as_drawn=True
        )

    def may_hold(self, bones: str) -> bool:
        """False only if the page surely does not have the quote word for word."""
        letters = _letters(bones)
        # A word that is broken at the end of a line may go on anywhere in the drawing order.
        spare = 1 + len(self._words) // 8
        missing = list(islice(filterfalse(letters.__contains__, self._words), spare + 1))
        return len(missing) <= spare and all(skeleton.may_contain(bones, w) for w in missing)

    def may_hold_across(self, bones: str, following: str) -> bool:
        """The same for a quote that starts on this page and ends on the following one."""
        missing = filterfalse(_letters(bones).__contains__, self._words)
        missing = filterfalse(_letters(following).__contains__, missing)
        # One word may be broken by the page's end.
        if next(missing, None) and next(missing, None):
            return False
        if len(self._needles) > 1:
            return self._gains(bones, following)
        here, there = skeleton.with_marks(bones), skeleton.with_marks(following)
        return skeleton.may_run_on(here, there, self._needles[0])

    def likeness(self, bones: str) -> float:
        """The share of the quote that is somewhere on the page."""
        return sum(self._present(bones)) / len(self._chunks)

    def is_like(self, bones: str) -> bool:
        return self.likeness(bones) >= _LEAST_LIKENESS

    def is_like_across(self, bones: str, following: str) -> bool:
        if self.likeness(bones) + self.likeness(following) < _LEAST_LIKENESS:
            return False
        alike = self._likeness_across(bones, following) >= _LEAST_LIKENESS
        return alike and self._gains(bones, following)

    def _gains(self, bones: str, following: str) -> bool:
        """Whether two pages have more of the quote than either has alone."""
        alone = max(self.likeness(bones), self.likeness(following))
        return self._likeness_across(bones, following) > alone

    def _likeness_across(self, bones: str, following: str) -> float:
        here, there = self._present(bones), self._present(following)
        gains = accumulate(map(sub, here, there), initial=0)
        return (sum(there) + max(gains)) / len(self._chunks)

    def _present(self, bones: str) -> tuple[bool, ...]:
        return _present(self._chunks, bones)


@lru_cache(maxsize=512)
def _present(chunks: tuple[str, ...], bones: str) -> tuple[bool, ...]:
    return tuple(map(_letters(bones).__contains__, chunks))


@lru_cache(maxsize=2_048)
def _letters(bones: str) -> str:
    return skeleton.letters(bones)
