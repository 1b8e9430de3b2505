"""The text around a hit or inside a region, as a reader sees it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import (
    COVER,
    JOINT,
    MASK,
    SOFT_HYPHEN,
    WRAP,
    Piece,
    Source,
    Span,
    TextLayer,
    as_masked,
    as_shown,
)
from pdfvision_gui.core.text.skeleton import needle

_MOST_AROUND = 500
_LEADER = re.compile(r"(?: ?\.){5,}")
_WORD = re.compile(r"\S+")


def matched_text(pieces: Sequence[Piece], query: str) -> str:
    """The characters of a hit on one line, with no space after a hyphen that ends a line.

    Of its hidden words it has only those that `query` holds, and `MASK` for the others.
    """
    stored = _joined(pieces, [layer.text[span.start : span.end] for layer, span in pieces])
    if not any(layer.hidden(span) for layer, span in pieces) or needle(stored) == needle(query):
        return re.sub(" +", " ", as_shown(_unbroken(stored)))
    masked = _joined(pieces, [layer.masked(span) for layer, span in pieces])
    asked = set(map(needle, query.split()))

    def if_asked(word: re.Match[str]) -> str:
        seen = masked[word.start() : word.end()]
        if seen == word[0] or needle(word[0]) in asked:
            return word[0]
        return seen if seen.strip(JOINT) else COVER

    return as_masked(_unbroken(_WORD.sub(if_asked, stored)))


def _joined(pieces: Sequence[Piece], texts: list[str]) -> str:
    """`texts` has a character for each one of the pieces."""
    text = texts[0]
    for ((before, part), (layer, span)), more in zip(pairwise(pieces), texts[1:], strict=True):
        spaced = before.text[part.end - 1].isspace() or layer.text[span.start].isspace()
        same_row = before is layer and layer.row_index(part.end - 1) == layer.row_index(span.start)
        text += more if spaced or same_row else WRAP + more
    return text


def _unbroken(text: str) -> str:
    return re.sub(rf"(?<=\w)[-‐{SOFT_HYPHEN}]{WRAP}", "-", text)


def context_of(pieces: Sequence[Piece], text: str) -> tuple[str, Span]:
    """The rows of a hit that reads `text`, and where it stands in them."""
    (first, head), (last, tail) = pieces[0], pieces[-1]
    before = Span(max(first.row_at(head.start).start, head.start - _MOST_AROUND), head.start)
    after = Span(tail.end, min(last.row_at(tail.end - 1).end, tail.end + _MOST_AROUND))
    lead, trail = first.shown(before).lstrip(), last.shown(after).rstrip()
    # A label that wraps may have its values on its first line; they follow the whole label here.
    for layer, span in pieces[:-1]:
        if layer is last and span.end < (end := layer.row_at(span.end - 1).end) < tail.start:
            trail += layer.shown(Span(span.end, end))
    lead, trail = (_LEADER.sub(" …", side) for side in (lead, trail))
    return lead + text + trail, Span(len(lead), len(lead) + len(text))


def text_in_region(layers: Iterable[TextLayer], region: Box) -> str:
    """OCR stands in only where no other source has text."""
    lines: dict[bool, list[str]] = {False: [], True: []}
    for layer in layers:
        if layer.drawn:
            texts = (layer.shown(span).strip() for span in layer.spans_in(region))
            lines[layer.source is Source.OCR] += (text for text in texts if text not in ("", MASK))
    return "\n".join(lines[False] or lines[True])
