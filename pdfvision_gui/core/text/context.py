"""The text around a hit or inside a region, as a reader sees it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import (
    SOFT_HYPHEN,
    WRAP,
    Piece,
    Source,
    Span,
    TextLayer,
    as_shown,
)

_MOST_AROUND = 500
_LEADER = re.compile(r"(?: ?\.){5,}")


def visible_text(layer: TextLayer, span: Span) -> str:
    text = layer.text[span.start : span.end]
    if layer.hidden(span):
        seen = (c for at, c in enumerate(text, span.start) if not layer.hidden(Span(at, at + 1)))
        text = re.sub(" +", " ", "".join(seen))
    return as_shown(text)


def matched_text(pieces: Sequence[Piece]) -> str:
    """The characters of a hit on one line, with no space after a hyphen that ends a line."""
    text = ""
    for index, (layer, span) in enumerate(pieces):
        if index and not (text[-1:].isspace() or layer.text[span.start].isspace()):
            before, part = pieces[index - 1]
            same_row = before is layer and layer.row_index(part.end - 1) == layer.row_index(
                span.start
            )
            text += "" if same_row else WRAP
        text += layer.text[span.start : span.end]
    return re.sub(" +", " ", as_shown(re.sub(rf"(?<=\w)[-‐{SOFT_HYPHEN}]{WRAP}", "-", text)))


def context_of(pieces: Sequence[Piece], text: str) -> tuple[str, Span]:
    """The rows of a hit that reads `text`, and where it stands in them."""
    (first, head), (last, tail) = pieces[0], pieces[-1]
    before = Span(max(first.row_at(head.start).start, head.start - _MOST_AROUND), head.start)
    after = Span(tail.end, min(last.row_at(tail.end - 1).end, tail.end + _MOST_AROUND))
    hidden = any(layer.hidden(span) for layer, span in pieces)
    read = TextLayer.shown if hidden else visible_text
    lead, trail = read(first, before).lstrip(), read(last, after).rstrip()
    # A label that wraps may have its values on its first line; they follow the whole label here.
    for layer, span in pieces[:-1]:
        if layer is last and span.end < (end := layer.row_at(span.end - 1).end) < tail.start:
            trail += read(layer, Span(span.end, end))
    lead, trail = (_LEADER.sub(" …", side) for side in (lead, trail))
    return lead + text + trail, Span(len(lead), len(lead) + len(text))


def text_in_region(layers: Iterable[TextLayer], region: Box) -> str:
    """OCR stands in only where no other source has text."""
    lines: dict[bool, list[str]] = {False: [], True: []}
    for layer in layers:
        if layer.source is not Source.LINK:
            texts = (visible_text(layer, span).strip() for span in layer.spans_in(region))
            lines[layer.source is Source.OCR] += filter(None, texts)
    return "\n".join(lines[False] or lines[True])
