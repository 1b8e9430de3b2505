"""Cut a document into passages and table rows, and list where each term stands."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pdfvision_gui.core.facts.fact import Statement
from pdfvision_gui.core.facts.headings import HeadingTrail, statement_named
from pdfvision_gui.core.meaning.terms import stems_of, terms_of
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.tables.reader import printed_layer
from pdfvision_gui.core.text.layer import Row, Source, Span, TextLayer, as_shown
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.tieout.vocabulary import Vocabulary

_USUAL_LENGTH = 500
"""A paragraph is cut at the first line that ends a sentence after so many characters."""
_LONGEST = 1_000
_TITLE_LINES = 8
_ROWS_OF_A_STATEMENT = 8
_LEAD_IN = 200
_HEADING_LEVELS = 3
_ENDS_IN_FIGURE = re.compile(r"\t[^\t]*[\d—–-][\s)%]*$")


class Passage(NamedTuple):
    page: int
    layer_index: int
    span: Span
    length: int
    """In terms."""
    is_row: bool
    """A table's row with figures."""
    statement: Statement | None


class PassageIndex(Record, frozen=True):
    """Each term leads to the numbers of its passages, one for each time that it stands there."""

    passages: list[Passage]
    own: dict[str, list[int]]
    context: dict[str, list[int]]
    """The terms of the headings over a passage, and of the words that lead into a table."""


def index_passages(pages: Iterable[Page], vocabulary: Vocabulary) -> PassageIndex:
    index = PassageIndex([], defaultdict(list), defaultdict(list))
    trail = HeadingTrail()
    known: dict[str, set[str]] = {}
    for page in pages:
        for passage, text, context in _passages(page, trail):
            # A row's figures are searched for as words, but name nothing.
            label, _, figures = text.partition("\t") if passage.is_row else (text, "", "")
            terms = terms_of(as_shown(label), vocabulary)
            if not terms and not figures:
                continue
            for term in (*terms, *stems_of(figures)):
                index.own[term].append(len(index.passages))
            if context not in known:
                known[context] = set(terms_of(context, vocabulary))
            for term in known[context]:
                index.context[term].append(len(index.passages))
            index.passages.append(passage._replace(length=len(terms)))
    return PassageIndex(index.passages, dict(index.own), dict(index.context))


def _passages(page: Page, trail: HeadingTrail) -> Iterator[tuple[Passage, str, str]]:
    """Each with its text, and with the text that it stands under."""
    printed = printed_layer(page)
    for number, layer in enumerate(page.layers):
        if layer is printed:
            yield from _printed_passages(page.number, number, layer, trail)
        elif layer.source in (Source.FORM_FIELD, Source.ANNOTATION):
            span = Span(0, len(layer.text))
            yield Passage(page.number, number, span, 0, False, None), layer.live_text(), ""


def _printed_passages(
    page: int, layer_index: int, layer: TextLayer, trail: HeadingTrail
) -> Iterator[tuple[Passage, str, str]]:
    text = layer.live_text()

    def has_figures(row: Row) -> bool:
        return bool(_ENDS_IN_FIGURE.search(text, row.start, row.end))

    statement = None
    # A table of contents names the statements too, but has one number to a line.
    if sum(has_figures(row) and len(row.cells) > 2 for row in layer.rows) >= _ROWS_OF_A_STATEMENT:
        titles = layer.rows[:_TITLE_LINES]
        statement = statement_named(as_shown(text[row.start : row.end]).strip() for row in titles)
    trail.turn_page()
    lead_in = ""
    for (_, are_rows), group in groupby(layer.rows, lambda row: (row.block, has_figures(row))):
        rows = list(group)
        whole = as_shown(text[rows[0].start : rows[-1].end]).strip()
        is_heading = not are_rows and trail.take(whole, rows)
        context = ". ".join(trail.headings[-_HEADING_LEVELS:])
        if are_rows:
            trail.pass_body()
            context = f"{context}. {lead_in}"
        elif not is_heading and len(whole) > _LEAD_IN // 4:
            lead_in = whole[-_LEAD_IN:].rpartition(". ")[2]
        spans = [Span(row.start, row.end) for row in rows] if are_rows else _parts(text, rows)
        for span in spans:
            passage = Passage(page, layer_index, span, 0, are_rows, statement)
            yield passage, text[span.start : span.end], context


def _parts(text: str, rows: Sequence[Row]) -> Iterator[Span]:
    start = rows[0].start
    for row, following in zip(rows, [*rows[1:], None], strict=True):
        ends_sentence = text[row.start : row.end].rstrip().endswith((".", "。"))
        if following is None or row.end - start > (_USUAL_LENGTH if ends_sentence else _LONGEST):
            yield Span(start, row.end)
            start = following.start if following else row.end
