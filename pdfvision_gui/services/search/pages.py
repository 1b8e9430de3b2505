"""Search a document, page by page."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from pdfvision_gui.core.search.matching import page_hits
from pdfvision_gui.core.search.query import PageResult, Query
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page, PageSurvey
from pdfvision_gui.services.documents.document import Document, Ocr


def search(
    document: Document,
    queries: Sequence[Query],
    numbers: Iterable[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[PageResult]:
    """Yield a result for each page in the order of `numbers`, until `cancel` is set.

    A match may run on to the next page even if that one is not among `numbers`.
    """
    document.require_unchanged()
    selected = document.selection(numbers)
    if ocr and ocr.pages is None:
        ocr = ocr._replace(pages=frozenset(selected))
    file = document.file
    last = document.info.page_count
    for page in document.pages(selected, ocr, only_for=queries, cancel=cancel):
        survey, following = page.survey, None
        number = survey.number
        if queries and number < last and _may_run_on(document, survey, queries, ocr):
            pair = list(document.pages([number, number + 1], ocr, cancel=cancel))
            if len(pair) < 2:
                return
            page, following = pair
            survey = page.survey
        if not page.layers and not page.notices:
            yield PageResult(survey, (), survey.notices, survey.needs_ocr)
            continue
        hits, notices = page_hits(page, _with_facts(queries, document, page, ocr), following)
        yield PageResult(
            survey,
            tuple(replace(hit, file=file.path, sha256=file.sha256) for hit in hits),
            (*survey.notices, *page.notices, *notices),
            needs_ocr=survey.needs_ocr and not page.layer(Source.OCR),
        )


def _with_facts(
    queries: Sequence[Query], document: Document, page: Page, ocr: Ocr | None
) -> Sequence[Query]:
    if not any(hasattr(query, "among") for query in queries):
        return queries
    from pdfvision_gui.services.facts import bind_facts  # Slow to import, and seldom needed.

    return bind_facts(queries, document, page, ocr)


def _may_run_on(
    document: Document, survey: PageSurvey, queries: Sequence[Query], ocr: Ocr | None
) -> bool:
    if ocr and (ocr.covers(survey.number) or ocr.covers(survey.number + 1)):
        return True
    here, there = survey.skeleton, document.survey(survey.number + 1).skeleton
    if here is None or there is None:
        return True
    for query in queries:  # noqa: SIM110  (this runs for every page, and `any` takes longer)
        if query.may_run_on(here, there):
            return True
    return False
