"""Lay the tokens of a quote against those of a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.quotes.tokens import Token, TokenKind
from pdfvision_gui.core.text.layer import BARRIER, Span

SENTENCE_ENDS = frozenset(".!?。")
_SHORT = 16


class Block(NamedTuple):
    """A run of the quote's tokens and the run of the page's that stands for it."""

    cited: Span
    found: Span
    equal: bool


def align(quote: Sequence[Token], page: Sequence[Token], place: Span) -> list[Block]:
    """Blocks that cover all of `quote`, or none. `place` is where in the text it is expected."""
    wanted, keys = [token.key for token in quote], [token.key for token in page]
    for start, token in enumerate(page):
        end = start + len(quote)
        starts_there = token.start < place.end and keys[start:end] == wanted
        if starts_there and page[end - 1].end > place.start:
            return [Block(Span(0, len(quote)), Span(start, end), True)]
    near = [
        i for i, token in enumerate(page) if token.start < place.end and token.end > place.start
    ]
    if not near:
        return []
    # A footnote mark that the quote leaves out could stand in for one of its digits.
    marked = any(token.is_optional for token in (*quote, *page[near[0] : near[-1] + 1]))
    if not marked and (blocks := _reordered(wanted, keys, near[0])):
        return blocks
    slack = 2 + len(quote) // 3
    first = max(near[0] - slack, 0)
    matcher = SequenceMatcher(None, wanted, keys[first : near[-1] + 1 + slack], autojunk=False)
    anchors = [
        Block(Span(a, a + size), Span(first + b, first + b + size), True)
        for a, b, size in matcher.get_matching_blocks()[:-1]
    ]
    anchors = _worthwhile(anchors, quote)
    if not anchors:
        return [Block(Span(0, len(quote)), Span(near[0], near[-1] + 1), False)]
    return list(_filled(anchors, quote, page))


def _reordered(wanted: list[str], keys: list[str], near: int) -> list[Block]:
    """Blocks for a short quote that has the page's words in another order."""
    count = len(wanted)
    for start in range(max(near - count, 0), near + count) if count <= _SHORT else ():
        window = keys[start : start + count]
        if window != wanted and sorted(window) == sorted(wanted):
            steps = SequenceMatcher(None, wanted, window, autojunk=False).get_opcodes()
            return [
                Block(Span(a, a_end), Span(start + b, start + b_end), step == "equal")
                for step, a, a_end, b, b_end in steps
            ]
    return []


def _worthwhile(anchors: list[Block], quote: Sequence[Token]) -> list[Block]:
    """Without those at either end that are a chance "the" or comma in the text nearby."""

    def strays(outer: Block, left: Block, right: Block) -> bool:
        skipped = (right.found.start - left.found.end) - (right.cited.start - left.cited.end)
        letters = sum(len(t.key) for t in quote[slice(*outer.cited)] if t.is_wordlike)
        return letters <= skipped or not letters

    while len(anchors) > 1 and strays(anchors[0], anchors[0], anchors[1]):
        del anchors[0]
    while len(anchors) > 1 and strays(anchors[-1], anchors[-2], anchors[-1]):
        del anchors[-1]
    return anchors


def _filled(anchors: list[Block], quote: Sequence[Token], page: Sequence[Token]) -> Iterator[Block]:
    def block(cited: Span, found: Span) -> Block:
        return Block(cited, found, _same_in_substance(quote[slice(*cited)], page[slice(*found)]))

    (head, _), (start, _), _ = anchors[0]
    if head:
        reach = _counterpart(quote[:head], page[:start][::-1])
        yield block(Span(0, head), Span(start - reach, start))
    yield anchors[0]
    for left, right in pairwise(anchors):
        yield block(
            Span(left.cited.end, right.cited.start), Span(left.found.end, right.found.start)
        )
        yield right
    (_, tail), (_, end), _ = anchors[-1]
    if tail < len(quote):
        reach = _counterpart(quote[tail:], page[end:])
        yield block(Span(tail, len(quote)), Span(end, end + reach))


def _counterpart(unmatched: Sequence[Token], outward: Sequence[Token]) -> int:
    """How many of the page's tokens stand for the quote's first or last few, within a sentence."""
    missing = sum(token.is_wordlike for token in unmatched)
    for count, token in enumerate(outward):
        if token.key in SENTENCE_ENDS or token.key == BARRIER or not missing:
            return count
        missing -= token.is_wordlike
    return len(outward)


def _same_in_substance(cited: Sequence[Token], found: Sequence[Token]) -> bool:
    said, printed = ([t.key for t in run if not t.is_optional] for run in (cited, found))
    marks = [{t.key for t in run if t.kind is TokenKind.FOOTNOTE} for run in (cited, found)]
    return said == printed and marks[0] <= marks[1]
