"""Where sentences end."""

from __future__ import annotations

import re

from pdfvision_gui.core.text.layer import Span

_STOP = re.compile(
    r"[.!?][\"'”’)\]*_]*(?:(?<=\D\.)\d{1,2}|[⁰¹²³⁴-⁹⁽⁾]*)\s+(?![a-z\s])|[。！？]|\s(?=[•▪●◦])"
)
_ABBREVIATION = re.compile(
    r"(?:(?<![\w$.])[A-Za-z]|\b[A-Za-z]\.[A-Za-z]|\b(?:Inc|Corp|Co|Ltd|Nos?|Mrs?|Ms|Dr|St|vs|al|Figs?"
    r"|Sec|Art|Rs|S?Fr|Mio|Mrd|Nr|ca|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|[Aa]pprox|bzw"
    r"|[Aa]dj|[Aa]vg|[Ee]st|incl|excl|pp|cf|Eq|Jr))\Z"
)


def split_sentences(text: str, within: Span | None = None) -> list[Span]:
    """The sentences of one paragraph, without the blanks between them."""
    start, end = within or (0, len(text))
    cuts = [
        stop.end()
        for stop in _STOP.finditer(text, start, end)
        if not (
            stop[0][0] == "." and _ABBREVIATION.search(text, max(stop.start() - 7, 0), stop.start())
        )
    ]
    spans = []
    for left, right in zip([start, *cuts], [*cuts, end], strict=True):
        piece = text[left:right]
        if shown := piece.strip():
            left += len(piece) - len(piece.lstrip())
            spans.append(Span(left, left + len(shown)))
    return spans
