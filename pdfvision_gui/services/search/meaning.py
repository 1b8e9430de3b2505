"""Rank the passages of one PDF or of many for a question."""

from __future__ import annotations

import heapq
import threading
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice

import msgspec

from pdfvision_gui.core.meaning.hits import passage_hits
from pdfvision_gui.core.meaning.passages import PassageIndex, index_passages
from pdfvision_gui.core.meaning.query import MeaningQuery
from pdfvision_gui.core.meaning.question import Question, QuestionWords, read_question
from pdfvision_gui.core.meaning.ranking import RankedPassage, fit_of_source, ranked
from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.core.search.query import AnyQuery
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.facts import cache_kind, document_calendar, document_company
from pdfvision_gui.services.vocabulary import load_vocabulary


def bind_passages(
    query: MeaningQuery,
    document: Document,
    numbers: Collection[int],
    ocr: Ocr | None,
    cancel: threading.Event | None,
) -> MeaningQuery:
    """The query, knowing the best passages on these pages."""
    try:
        question, chosen = _best(query, document, numbers, ocr, cancel)
    except CancelledError:
        return query  # The search ends before its first page.
    return replace(
        query,
        skeletons=frozenset(document.survey(each.passage.page).skeleton for each in chosen),
        hits_on=partial(passage_hits, chosen, question, load_vocabulary()[0]),
    )


class Ranking:
    """The best scores among several PDFs, so that together they list no more than one would."""

    def __init__(self, queries: Sequence[AnyQuery]) -> None:
        self._queries = queries
        self._scores: list[list[float]] = [[] for _ in queries]

    def add(self, document: Document, ocr: Ocr | None, cancel: threading.Event | None) -> None:
        for query, scores in zip(self._queries, self._scores, strict=True):
            if isinstance(query, MeaningQuery):
                with suppress(CancelledError):  # The search that follows ends at once.
                    _, chosen = _best(query, document, document.selection(None), ocr, cancel)
                    scores[:] = heapq.nlargest(query.limit, [*scores, *(c.score for c in chosen)])

    def queries(self) -> list[AnyQuery]:
        """To search each of the PDFs with."""
        return [
            replace(query, least_score=scores[-1])
            if isinstance(query, MeaningQuery) and scores
            else query
            for query, scores in zip(self._queries, self._scores, strict=True)
        ]


def passage_index(
    document: Document, ocr: Ocr | None = None, cancel: threading.Event | None = None
) -> PassageIndex:
    """Worked out once for each PDF. Raises `CancelledError` once `cancel` is set."""
    vocabulary, version = load_vocabulary()

    if ocr and ocr.pages == frozenset(document.selection(None)):
        ocr = ocr._replace(pages=None)

    def build() -> PassageIndex:
        index = index_passages(document.pages(None, ocr, cancel=cancel), vocabulary)
        if cancel and cancel.is_set():
            raise CancelledError
        return index

    return document.cached(cache_kind(f"passages:{version}", ocr), PassageIndex, build)


def prepare_for_questions(document: Document) -> None:
    """Put into the cache what a first question would: every page laid out, and its passages."""
    passage_index(document)
    document_company(document)
    document_calendar(document)


def _best(
    query: MeaningQuery,
    document: Document,
    numbers: Iterable[int],
    ocr: Ocr | None,
    cancel: threading.Event | None,
) -> tuple[Question, list[RankedPassage]]:
    vocabulary, _ = load_vocabulary()
    index, company = passage_index(document, ocr, cancel), document_company(document, ocr)
    question = read_question(query.text, company, vocabulary, _question_words())
    fit = fit_of_source(question, document_calendar(document, ocr))
    best = islice(ranked(question, index, vocabulary, set(numbers)), query.limit)
    scored = (RankedPassage(round(score * fit, 4), passage) for score, passage in best)
    return question, [each for each in scored if each.score >= query.least_score]


@cache
def _question_words() -> QuestionWords:
    toml = resource_path("vocabulary", "questions.toml").read_bytes()
    return msgspec.toml.decode(toml, type=QuestionWords)
