"""Compare an unbroken part of a quote with the page at one place."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.quotes.alignment import Block, align
from pdfvision_gui.core.quotes.caveats import lead_in, proviso
from pdfvision_gui.core.quotes.edges import widened
from pdfvision_gui.core.quotes.haystack import Haystack, letters_of
from pdfvision_gui.core.quotes.material import is_currency, matter
from pdfvision_gui.core.quotes.tokens import Token, TokenKind, fused, tokenize
from pdfvision_gui.core.search.quote_detail import Segment
from pdfvision_gui.core.text.layer import Span, as_masked
from pdfvision_gui.core.text.scripts import is_unspaced

_LOOSE_ENDS = frozenset(".,;:!?。、")
_MARGIN = 40
# How alike the letters must be for a closer look. Short texts are often alike by chance.
_LEAST_ALIKE, _LEAST_ALIKE_WHEN_SHORT, _SHORT, _FEW_WORDS = 0.62, 0.7, 40, 4


class FoundPassage(NamedTuple):
    span: Span
    segments: list[Segment]
    shared: int
    """The number of letters and digits in the words that agree."""
    anchored: bool
    in_sight: bool = True
    """None of the words that stand for the quote is hidden or struck."""
    lead_in: str = ""
    proviso: str = ""
    """These two are words of the page, before and after the passage, that qualify it."""

    @property
    def exact(self) -> bool:
        return not any(segment.differs for segment in self.segments)


class QuotePart:
    """A quote, or its text between two ellipses."""

    def __init__(self, text: str, *, boxed: bool = False) -> None:
        self.text = text
        self.letters = letters_of(text)
        self.tokens = tokenize(text)
        self._boxed = boxed
        is_short = len(self.letters) <= _SHORT and len(text.split()) <= _FEW_WORDS
        self._least_alike = _LEAST_ALIKE_WHEN_SHORT if is_short else _LEAST_ALIKE
        # People close a quote with their own sentence's punctuation.
        while self.tokens and _is_loose(self.tokens[-1]):
            del self.tokens[-1]
        while self.tokens and _is_loose(self.tokens[0]):
            del self.tokens[0]

    def may_be_in(self, text: str) -> bool:
        cutoff = 100 * self._least_alike
        return bool(fuzz.partial_ratio(self.letters, letters_of(text), score_cutoff=cutoff))

    def places(self, haystack: Haystack, within: Span | None = None) -> Iterator[Span]:
        return haystack.places(self.letters, self._least_alike, within)

    def passages(self, haystack: Haystack, places: Iterable[Span]) -> Iterator[FoundPassage]:
        for place in places:
            verbatim = letters_of(haystack.text[slice(*place)]) == self.letters
            page = haystack.tokens(place, _MARGIN + (0 if verbatim else len(self.text) // 2))
            words = {token.key for token in (*self.tokens, *page)}
            quote, page = fused(self.tokens, words), fused(page, words)
            if self._boxed:
                page = [_clipped(token, quote, place) for token in page]
            if blocks := align(quote, page, place):
                yield _Comparison(quote, page, haystack).passage(blocks, boxed=self._boxed)


def _clipped(token: Token, quote: list[Token], place: Span) -> Token:
    """A box may hold the "diesel" of "Biodiesel", but not the "audited" of "unaudited"."""
    cut_start, cut_end = token.start < place.start < token.end, token.start < place.end < token.end
    if token.kind is not TokenKind.WORD or not (cut_start or cut_end):
        return token
    piece = quote[0 if cut_start else -1]
    span = Span(max(token.start, place.start), min(token.end, place.end))
    held = token.text[span.start - token.start : span.end - token.start]
    if letters_of(held) != piece.key or matter([piece], [token], None, None, Style()):
        return token
    return token._replace(key=piece.key, start=span.start, end=span.end, text=held)


def _is_loose(token: Token) -> bool:
    return token.key in _LOOSE_ENDS or token.kind is TokenKind.HYPHEN


class _Comparison(NamedTuple):
    quote: list[Token]
    page: list[Token]
    haystack: Haystack

    def passage(self, blocks: list[Block], *, boxed: bool) -> FoundPassage:
        anchored = blocks[0].equal and blocks[-1].equal
        agreeing = (t for block in blocks if block.equal for t in self.quote[slice(*block.cited)])
        shared = sum(len(token.key) for token in agreeing if token.is_wordlike)
        start, end = blocks[0].found.start, blocks[-1].found.end
        first, last = widened(self.page, start, end, by_line=boxed)
        count = len(self.quote)
        before = Block(Span(0, 0), Span(first, start), first == start)
        after = Block(Span(count, count), Span(end, last), last == end)
        blocks = [before, *blocks, after]
        if all(block.equal for block in blocks):
            blocks = [Block(Span(0, count), Span(start, end), True)]
        else:
            blocks = self._in_words(blocks)
        segments = list(map(self._segment, blocks))
        span = Span(self.page[first].start, self.page[last - 1].end)
        around = lead_in(self.page, first, last), proviso(self.page, last)
        caveats = () if boxed else map(self._written, around)
        return FoundPassage(span, segments, shared, anchored, self.haystack.shows(span), *caveats)

    def _in_words(self, blocks: list[Block]) -> list[Block]:
        """Differences grown to whole words, which read better: "$642" and "4M"."""
        steps: list[Block] = []
        for block in blocks:
            (cited, cited_end), (found, found_end), equal = block
            if equal and cited_end - cited == found_end - found:
                pairs = zip(range(cited, cited_end), range(found, found_end), strict=True)
                steps += (Block(Span(a, a + 1), Span(b, b + 1), True) for a, b in pairs)
            else:
                steps.append(block)
        words = _merged(steps, lambda _, step: self._is_glued(step))
        return _merged(words, lambda last, word: last.equal == word.equal)

    def _is_glued(self, step: Block) -> bool:
        """Whether it is part of the same written word as the step before it."""
        for tokens, (start, end) in ((self.quote, step.cited), (self.page, step.found)):
            if 0 < start < end and not tokens[start].gap:
                pair = tokens[start - 1 : start + 1]
                if all(map(_is_word_part, pair)):
                    return True
        return False

    def _segment(self, block: Block) -> Segment:
        cited, found = self.quote[slice(*block.cited)], self.page[slice(*block.found)]
        if block.equal:
            return Segment(written(cited), self._written(found))
        start, end = block.cited
        before = self.quote[start - 1] if start else None
        after = self.quote[end] if end < len(self.quote) else None
        weight = matter(cited, found, before, after, self.haystack.style)
        return Segment(written(cited), self._written(found), True, weight)

    def _written(self, found: Sequence[Token]) -> str:
        return written(self.haystack.masked(found, {token.key for token in self.quote}))


def _is_word_part(token: Token) -> bool:
    if token.kind is TokenKind.WORD:
        return not is_unspaced(token.key[0])
    return token.kind is not TokenKind.SYMBOL or token.key in "%()" or is_currency(token)


def _merged(blocks: list[Block], joins: Callable[[Block, Block], bool]) -> list[Block]:
    merged = blocks[:1]
    for block in blocks[1:]:
        last = merged[-1]
        if joins(last, block):
            merged[-1] = Block(
                Span(last.cited.start, block.cited.end),
                Span(last.found.start, block.found.end),
                last.equal and block.equal,
            )
        else:
            merged.append(block)
    return merged


def written(tokens: Sequence[Token]) -> str:
    """The tokens as they stand, on one line."""
    text = "".join(token.gap + token.text for token in tokens[1:])
    text = tokens[0].text + text if tokens else ""
    return " ".join(as_masked(re.sub(r"(?<=\w-)\n", "", text)).split())
