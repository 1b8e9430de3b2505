"""Search for a quoted passage, word for word or nearly."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from weakref import WeakKeyDictionary

from rapidfuzz import fuzz

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.limits import QUOTE_PARTS
from pdfvision_gui.core.quotes.ellipses import parts_of, passages_of
from pdfvision_gui.core.quotes.haystack import Haystack, letters_of
from pdfvision_gui.core.quotes.passage import FoundPassage
from pdfvision_gui.core.quotes.sieve import Sieve
from pdfvision_gui.core.search.clues import SkeletonClue
from pdfvision_gui.core.search.query import Found
from pdfvision_gui.core.search.quote_detail import ELLIPSIS, QuoteDetail
from pdfvision_gui.core.text.reading import Reading

_LEAST_SCORE = 0.7
_LEAST_SHARED = 0.5
_SCORE_OF_A_SLIP = 0.8
"""From here on a passage is close even if few of its words are whole, as after poor OCR."""
_BEST_INEXACT_SCORE = 0.99

_haystacks: WeakKeyDictionary[Reading, tuple[Haystack, Haystack | None]] = WeakKeyDictionary()
"""Several quotes on one page share the work of preparing it."""


class QuoteQuery:
    """With `boxed`, the quote is what a tool found in a box, and may end wherever a line does."""

    def __init__(self, text: str, *, boxed: bool = False) -> None:
        self.text = text
        self._parts = parts_of(text, boxed=boxed)
        if not self._parts:
            raise InvalidQuery(f"“{text}” holds no words.", "Paste the passage to look for.")
        if len(self._parts) > QUOTE_PARTS:
            raise InvalidQuery(
                f"A quote in {len(self._parts)} parts is over the limit of {QUOTE_PARTS}.",
                "Use fewer ellipses, or split it into several quotes.",
            )
        self._letters = "".join(part.letters for part in self._parts)
        self.sieve = Sieve([part.tokens for part in self._parts])

    def clues(self) -> list[SkeletonClue]:
        return [self.sieve.words_clue(), self.sieve.likeness_clue()]

    def may_match(self, skeleton: str) -> bool:
        return self.sieve.may_hold(skeleton) or self.sieve.is_like(skeleton)

    def may_run_on(self, skeleton: str, following: str) -> bool:
        sieve = self.sieve
        return sieve.may_hold_across(skeleton, following) or sieve.is_like_across(
            skeleton, following
        )

    def find(self, reading: Reading) -> Iterator[Found]:
        if not (reading.whole or self._may_cross_seam(reading)):
            return
        if reading not in _haystacks:
            whole = Haystack.of(reading)
            _haystacks[reading] = whole, whole.as_seen()
        whole, seen = _haystacks[reading]
        for haystack in filter(None, (whole, seen)):
            for passage in passages_of(self._parts, haystack):
                if detail := self._detail(passage, haystack):
                    # Of two equally good readings, the one that a reader sees is the evidence.
                    rank = detail.score + detail.exact + 0.001 * (haystack is seen)
                    yield Found(*passage.span, detail, rank)

    def _may_cross_seam(self, reading: Reading) -> bool:
        """What lies within one piece of a reading, the reading of its whole layer finds."""
        if len(self._parts) > 1:
            return True
        reach = 2 * len(self.text)
        seams = accumulate(span.end - span.start + 1 for _, span in reading.pieces[:-1])
        texts = (reading.text[max(seam - reach, 0) : seam + reach] for seam in seams)
        return any(map(self._parts[0].may_be_in, texts))

    def _detail(self, passage: FoundPassage, haystack: Haystack) -> QuoteDetail | None:
        segments = tuple(passage.segments)
        if passage.exact:
            redacted = passage.in_sight and haystack.covers(passage.span)
            caveats = passage.lead_in, passage.proviso
            return QuoteDetail(segments, 1, True, passage.in_sight, *caveats, redacted)
        found = " ".join(s.found for s in segments if s.cited != ELLIPSIS)
        score = fuzz.ratio(self._letters, letters_of(found)) / 100
        shares_words = passage.shared >= _LEAST_SHARED * len(self._letters)
        # A number that resembles another is simply another number.
        slipped = score >= _SCORE_OF_A_SLIP and not self._letters.isdigit()
        close = shares_words and (score >= _LEAST_SCORE or passage.anchored)
        if not (close or slipped or _sorted_words(self.text) == _sorted_words(found)):
            return None
        return QuoteDetail(segments, min(round(score, 3), _BEST_INEXACT_SCORE), passage.anchored)


def _sorted_words(text: str) -> list[str]:
    return sorted(filter(None, map(letters_of, text.split())))
