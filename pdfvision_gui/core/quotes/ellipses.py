"""Follow a quote across its ellipses, and weigh what each leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfvision_gui.core.figures.numerals import Style
from pdfvision_gui.core.quotes import vocabulary as words
from pdfvision_gui.core.quotes.alignment import SENTENCE_ENDS
from pdfvision_gui.core.quotes.detail import ELLIPSIS, Segment
from pdfvision_gui.core.quotes.haystack import Haystack
from pdfvision_gui.core.quotes.material import Matter, is_negation, is_numeric, matter
from pdfvision_gui.core.quotes.passage import Part, Passage, written
from pdfvision_gui.core.quotes.tokens import Token
from pdfvision_gui.core.text import BARRIER, Span

_DOTS = r"(?:\.(?:\s?\.){2,}(?!\d)|\.{3}|…+)"
_ELLIPSIS = re.compile(rf"\[\s*{_DOTS}\s*\]|\(\s*{_DOTS}\s*\)|{_DOTS}")
_EDITORIAL = re.compile(r"[\[(](?:sic!?|emphasis (?:added|ours|mine|in original))[\])]", re.I)
_LONGEST_OMISSION = 2_000
_NEAR = 3
"""The number of words beside an ellipsis that still belong with what it leaves out."""


def parts_of(quote: str, *, boxed: bool) -> list[Part]:
    texts = _ELLIPSIS.split(_EDITORIAL.sub(" ", quote).replace(BARRIER, " "))
    parts = (Part(text, boxed=boxed) for text in texts)
    return [part for part in parts if part.letters and part.tokens]


def passages_of(parts: Sequence[Part], haystack: Haystack) -> Iterator[Passage]:
    """The longest part is the surest guide. The others are sought outward from it, in order."""
    longest = max(range(len(parts)), key=lambda index: len(parts[index].letters))
    for anchor in parts[longest].passages(haystack):
        whole = anchor
        for part in parts[longest + 1 :]:
            end = whole.span.end
            near = part.passages(haystack, Span(end, end + _LONGEST_OMISSION + len(part.text)))
            later = (passage for passage in near if passage.span.start >= end)
            after = max(later, key=lambda p: (p.exact, p.shared, -p.span.start), default=None)
            whole = _joined(whole, after or _absent(part, end), haystack)
        for part in reversed(parts[:longest]):
            start = whole.span.start
            near = part.passages(haystack, Span(start - _LONGEST_OMISSION - len(part.text), start))
            earlier = (passage for passage in near if passage.span.end <= start)
            before = max(earlier, key=lambda p: (p.exact, p.shared, p.span.start), default=None)
            whole = _joined(before or _absent(part, start), whole, haystack)
        yield whole


def _absent(part: Part, offset: int) -> Passage:
    weight = matter(part.tokens, (), None, None, Style())
    return Passage(
        Span(offset, offset), [Segment(written(part.tokens), "", True, weight)], 0, False
    )


def _joined(first: Passage, second: Passage, haystack: Haystack) -> Passage:
    span = Span(first.span.start, second.span.end)
    tokens = haystack.tokens(span)
    omitted = [t for t in tokens if t.start >= first.span.end and t.end <= second.span.start]
    resumed = [t for t in tokens if second.span.start <= t.start < second.span.end]
    weight = _weight(omitted, resumed)
    differs = bool(weight) or any(token.key == BARRIER for token in omitted)
    segments = [*first.segments, Segment(ELLIPSIS, written(omitted), differs, weight)]
    anchored = first.anchored and second.anchored
    return Passage(span, segments + second.segments, first.shared + second.shared, anchored)


def _weight(omitted: list[Token], resumed: list[Token]) -> Matter | None:
    """Whole sentences may go. What goes from a quoted sentence must not turn it around."""
    breaks = [
        index
        for index, (token, following) in enumerate(pairwise([*omitted, *resumed[:1]]))
        if token.key in SENTENCE_ENDS and following.text[0].isupper()
    ]
    head, tail = (omitted[: breaks[0]], omitted[breaks[-1] + 1 :]) if breaks else (omitted, omitted)
    if _negates(head) or _negates(tail):
        return Matter.NEGATION
    if any(token.key in words.MODALS and token.text != "May" for token in _wordlike(tail)[-_NEAR:]):
        return Matter.MODAL
    # "Sales rose … 9%" may join the words of one figure to another.
    if any(map(_is_amount, _wordlike(resumed)[:_NEAR])) and any(map(_is_amount, omitted)):
        return Matter.NUMBER
    return None


def _negates(tokens: list[Token]) -> bool:
    idioms = words.IDIOMS.findall(" ".join(token.key for token in tokens))
    return sum(map(is_negation, tokens)) > len(idioms)


def _wordlike(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.is_wordlike]


def _is_amount(token: Token) -> bool:
    return is_numeric(token) and not token.is_year
