"""A reading, made ready for finding passages in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from rapidfuzz import fuzz

from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.quotes.tokens import Token, tokenize
from pdfvision_gui.core.text.folding import Folded, fold
from pdfvision_gui.core.text.layer import (
    COVER,
    FIRST_HIDDEN_MARK,
    HIDDEN_MARKS,
    JOINT,
    STRUCK_MARK,
    SUPERSCRIPTS,
    Hidden,
    Piece,
    Span,
)
from pdfvision_gui.core.text.reading import Reading

_RUN = re.compile(r"([^\W_]+)")
_COVERED = HIDDEN_MARKS[Hidden.COVERED]
_LONGEST_WORD = 40


def letters_of(text: str) -> str:
    """What is left of `text` without its spaces and punctuation."""
    return "".join(_RUN.findall(fold(text).text))


class Haystack:
    """Offsets are those of `Reading.text`."""

    def __init__(self, text: str, folded: Folded, marks: Mapping[int, int]) -> None:
        """`marks` has those of the hidden and the struck characters."""
        self._marks = marks
        self.text = text
        self._folded = folded
        gaps_and_runs = _RUN.split(folded.text)
        runs = gaps_and_runs[1::2]
        self._letters = "".join(runs)
        self._run_starts = list(accumulate(map(len, gaps_and_runs)))[::2]
        self._letters_before = list(accumulate(map(len, runs), initial=0))

    @classmethod
    def of(cls, reading: Reading) -> Haystack:
        return cls(_with_superscripts(reading), reading.folded(), dict(_marks(reading)))

    def as_seen(self) -> Haystack | None:
        """The same without what a reader passes over. Words under a box leave a trace, and stay."""
        kept = {offset: mark for offset, mark in self._marks.items() if mark == _COVERED}
        if len(kept) == len(self._marks):
            return None
        characters = list(self.text)
        for offset in self._marks.keys() - kept.keys():
            characters[offset] = JOINT
        text = "".join(characters)
        return Haystack(text, fold(text), kept)

    def shows(self, span: Span) -> bool:
        """None of it is hidden or struck."""
        return not any(span.start <= offset < span.end for offset in self._marks)

    def covers(self, span: Span) -> bool:
        """Some of it lies under a box or a picture."""
        return bool(self._marks) and _COVERED in map(self._marks.get, range(*span))

    def masked(self, tokens: Sequence[Token], cited: Collection[str] = ()) -> Sequence[Token]:
        """With the text of hidden tokens blanked out, unless their keys are `cited`."""
        if not self._marks:
            return tokens
        return [
            token._replace(text=COVER) if self._hides(token) and token.key not in cited else token
            for token in tokens
        ]

    def _hides(self, token: Token) -> bool:
        marks = (self._marks.get(offset, 0) for offset in range(token.start, token.end))
        return max(marks) >= FIRST_HIDDEN_MARK

    @cached_property
    def style(self) -> Style:
        return Style.of(self.text)

    def places(self, letters: str, least: float, within: Span | None = None) -> Iterator[Span]:
        """The stretches whose letters are at least this much like `letters`, from 0 to 1."""
        pending = [self._letters_in(within) if within else (0, len(self._letters))]
        while pending:
            start, end = pending.pop()
            if place := self._likest(letters, least, start, end):
                pending += (place.end, end), (start, place.start)
                yield self._folded.original(self._at(place.start), self._at(place.end - 1) + 1)

    def tokens(self, span: Span, margin: int = 0) -> list[Token]:
        """Those of `span`, and of `margin` characters on either side."""
        text = self.text
        start, end = max(span.start - margin, 0), span.end + margin
        # A cut inside a word or a number would make another of it.
        start = max(text.rfind(" ", max(start - _LONGEST_WORD, 0), start), start - _LONGEST_WORD, 0)
        space = text.find(" ", end, end + _LONGEST_WORD)
        return tokenize(text[start : space if space >= 0 else end + _LONGEST_WORD], start)

    def _likest(self, letters: str, least: float, start: int, end: int) -> Span | None:
        if end - start < least * len(letters) or start == end:
            return None
        if (found := self._letters.find(letters, start, end)) >= 0:
            return Span(found, found + len(letters))
        if least == 1:
            return None
        stretch = self._letters[start:end]
        best = fuzz.partial_ratio_alignment(letters, stretch, score_cutoff=100 * least)
        return Span(start + best.dest_start, start + best.dest_end) if best else None

    def _at(self, letter: int) -> int:
        run = bisect_right(self._letters_before, letter) - 1
        return self._run_starts[run] + letter - self._letters_before[run]

    def _letters_in(self, span: Span) -> tuple[int, int]:
        def origin(letter: int) -> int:
            return self._folded.original(self._at(letter), self._at(letter) + 1).start

        every = range(len(self._letters))
        start, end = (bisect_right(every, offset - 1, key=origin) for offset in span)
        return start, end


def _shifts(reading: Reading) -> Iterator[tuple[Piece, int]]:
    """Each piece, with what must be added to its layer's offsets to give the reading's."""
    start = 0
    for piece in reading.pieces:
        yield piece, start - piece.span.start
        start += piece.span.end - piece.span.start + 1


def _marks(reading: Reading) -> Iterator[tuple[int, int]]:
    for (layer, span), shift in _shifts(reading):
        for offset in range(*span) if layer.hidden(span) or layer.struck(span) else ():
            mark = layer.marks[offset]
            passed_over = mark == STRUCK_MARK or mark >= FIRST_HIDDEN_MARK
            if passed_over and not layer.text[offset].isspace():
                yield offset + shift, mark


def _with_superscripts(reading: Reading) -> str:
    """The text with raised digits written as such, so that 24.91² is not taken for 24.912."""
    characters = list(reading.text)
    for (layer, span), shift in _shifts(reading):
        for row, part in layer.by_row(span) if span.start < span.end else ():
            for offset in layer.raised(row):
                if part.start <= offset < part.end and layer.text[offset] in SUPERSCRIPTS:
                    characters[offset + shift] = SUPERSCRIPTS[layer.text[offset]]
    return "".join(characters)
