"""Follow a quote across its ellipses, and weigh what each leaves out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.quotes import vocabulary as words
from pdfvision_gui.core.quotes.alignment import SENTENCE_ENDS
from pdfvision_gui.core.quotes.caveats import is_bound
from pdfvision_gui.core.quotes.haystack import Haystack
from pdfvision_gui.core.quotes.material import is_numeric, matter, negates
from pdfvision_gui.core.quotes.passage import FoundPassage, QuotePart, written
from pdfvision_gui.core.quotes.pasted import stretches
from pdfvision_gui.core.quotes.tokens import Token
from pdfvision_gui.core.search.quote_detail import ELLIPSIS, Matter, Segment
from pdfvision_gui.core.text.layer import BARRIER, Span

_LINKS = frozenset(("be", "have", "been", "also", "then", "still", "thereafter"))
"""These may stand between a modal and its verb."""
_LONGEST_OMISSION = 2_000
_MOST_JOINS = 200
"""On one page. Only a quote made of nothing but common words gets that far."""
_CLAUSE = 150
_NEAR = 3
"""The number of words beside an ellipsis that still belong with what it leaves out."""


def parts_of(quote: str, *, boxed: bool) -> list[QuotePart]:
    parts = (QuotePart(text, boxed=boxed) for text in stretches(quote))
    return [part for part in parts if part.letters and part.tokens]


def passages_of(parts: Sequence[QuotePart], haystack: Haystack) -> Iterator[FoundPassage]:
    """The longest part is the surest guide. The others are sought outward from it, in order."""
    longest = max(range(len(parts)), key=lambda index: len(parts[index].letters))
    anchors = parts[longest].passages(haystack, parts[longest].places(haystack))
    for anchor in islice(anchors, _MOST_JOINS // (len(parts) - 1) if parts[1:] else None):
        whole = anchor
        for part in parts[longest + 1 :]:
            whole = _joined(whole, _nearest(part, haystack, whole.span.end, 1), haystack)
        for part in reversed(parts[:longest]):
            whole = _joined(_nearest(part, haystack, whole.span.start, -1), whole, haystack)
        yield whole


def _nearest(part: QuotePart, haystack: Haystack, offset: int, direction: int) -> FoundPassage:
    """The first exact passage after `offset`, or before it, and failing that the likest."""
    reach = direction * (_LONGEST_OMISSION + len(part.text))
    within = Span(*sorted((offset, offset + reach)))
    best = _absent(part, offset)
    for places in (haystack.places(part.letters, 1, within), part.places(haystack, within)):
        for passage in part.passages(haystack, sorted(places, reverse=direction < 0)):
            if passage.span.start >= offset if direction > 0 else passage.span.end <= offset:
                if passage.exact:
                    return passage
                best = max(best, passage, key=lambda near: near.shared)
    return best


def _absent(part: QuotePart, offset: int) -> FoundPassage:
    weight = matter(part.tokens, (), None, None, Style())
    return FoundPassage(
        Span(offset, offset), [Segment(written(part.tokens), "", True, weight)], 0, False
    )


def _joined(first: FoundPassage, second: FoundPassage, haystack: Haystack) -> FoundPassage:
    span = Span(first.span.start, second.span.end)
    tokens = haystack.tokens(
        Span(max(span.start, first.span.end - _CLAUSE), min(span.end, second.span.start + _CLAUSE))
    )
    omitted = [t for t in tokens if t.start >= first.span.end and t.end <= second.span.start]
    said = [t for t in tokens if first.span.start <= t.start < first.span.end]
    resumed = [t for t in tokens if second.span.start <= t.start < second.span.end]
    head, tail = _of_quoted_sentences(omitted, resumed)
    weight = _weight(omitted, head, tail, resumed)
    misleads = _hedges(tail) or (head is tail and _reverses(said, omitted))
    differs = bool(weight) or misleads or any(token.key == BARRIER for token in omitted)
    ellipsis = Segment(ELLIPSIS, written(haystack.masked(omitted)), differs, weight)
    return FoundPassage(
        span,
        [*first.segments, ellipsis, *second.segments],
        first.shared + second.shared,
        first.anchored and second.anchored,
        first.in_sight and second.in_sight,
        first.lead_in,
        second.proviso,
    )


def _of_quoted_sentences(
    omitted: list[Token], resumed: list[Token]
) -> tuple[list[Token], list[Token]]:
    """What is left out of the sentence before the ellipsis, and out of the one after it."""
    breaks = [
        index
        for index, (token, following) in enumerate(pairwise([*omitted, *resumed[:1]]))
        if token.key in SENTENCE_ENDS and following.text[0].isupper()
    ]
    return (omitted[: breaks[0]], omitted[breaks[-1] + 1 :]) if breaks else (omitted, omitted)


def _weight(
    omitted: list[Token], head: list[Token], tail: list[Token], resumed: list[Token]
) -> Matter | None:
    """Whole sentences may go. What goes from a quoted sentence must not turn it around."""
    if negates(head) or negates(tail):
        return Matter.NEGATION
    verbs = (t for t in _wordlike(tail)[::-1] if not (t.key in _LINKS or t.key.endswith("ly")))
    if (verb := next(verbs, None)) and verb.key in words.MODALS and verb.text != "May":
        return Matter.MODAL
    # "Sales rose … 9%" may join the words of one figure to another, or to another year.
    next_words = _wordlike(resumed)[:_NEAR]
    if any(map(_is_amount, next_words)) and any(map(_is_amount, omitted)):
        return Matter.NUMBER
    years = [{token.key for token in run if token.is_year} for run in (next_words, head)]
    if (years[0] and years[1] - years[0]) or (
        any(map(_is_amount, next_words[:1])) and is_bound(tail)
    ):
        return Matter.NUMBER
    return None


def _hedges(tail: list[Token]) -> bool:
    return any(token.key in words.HEDGES for token in _wordlike(tail)[-_NEAR:])


def _reverses(said: list[Token], omitted: list[Token]) -> bool:
    """As "sales rose in … Asia" does with "sales rose in Europe but fell in Asia"."""
    before, inside = (
        [t.key in words.RISES for t in run if t.key in words.RISES or t.key in words.FALLS]
        for run in (said, omitted)
    )
    return bool(before and inside) and before[-1] != inside[-1]


def _wordlike(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.is_wordlike]


def _is_amount(token: Token) -> bool:
    return is_numeric(token) and not token.is_year
