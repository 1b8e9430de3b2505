"""A ranked passage as a hit, with a box on each word that earned its rank."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pdfvision_gui.core.meaning.question import Question
from pdfvision_gui.core.meaning.ranking import RankedPassage
from pdfvision_gui.core.meaning.terms import names_in, words_in
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.regions import region_around
from pdfvision_gui.core.text.layer import Span, as_shown
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.tieout.vocabulary import Vocabulary


def passage_hits(
    chosen: Sequence[RankedPassage], question: Question, vocabulary: Vocabulary, page: Page
) -> Iterator[Hit]:
    for score, passage in chosen:
        if passage.page != page.number:
            continue
        layer, (first, last) = page.layers[passage.layer_index], passage.span
        text = layer.live_text()[first:last]
        found = [*words_in(text), *names_in(text, vocabulary)]
        words = _joined(sorted(span for term, span in found if term in question.terms), text)
        # A statement's row may be listed only because the question names the statement.
        words = words or [Span(0, len(text))]
        spans = tuple(Span(first + start, first + end) for start, end in words)
        rows = [row for row, _ in layer.by_row(passage.span)]
        shown, longest = as_shown(text), max(words, key=lambda word: word.end - word.start)
        yield Hit(
            page=page.number,
            region=region_around(page, layer, rows),
            text=" ".join(shown.split()),
            boxes=tuple(box for span in spans for box in layer.boxes(span)),
            context=shown,
            emphasis=Span(*(len(as_shown(text[:at])) for at in longest)),
            source=layer.source,
            spans=spans,
            layer_index=passage.layer_index,
            page_label=page.survey.label,
            confidence=layer.confidence(passage.span),
            score=score,
        )


def _joined(spans: Sequence[Span], text: str) -> list[Span]:
    """Words that overlap or stand next to each other share a box."""
    joined: list[Span] = []
    for span in spans:
        if joined and not text[joined[-1].end : span.start].strip(" "):
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined
