"""Search a document, page by page."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence

from pdfvision_gui.core.matching import page_hits
from pdfvision_gui.core.page import Page, PageSurvey
from pdfvision_gui.core.query import PageResult, Query
from pdfvision_gui.core.text import Source
from pdfvision_gui.services.document import Document, Ocr
from pdfvision_gui.services.earlier import pages_before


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
    selected = document.selection(numbers)
    if ocr and ocr.pages is None:
        ocr = ocr._replace(pages=frozenset(selected))
    pages = document.pages(selected, ocr, only_for=queries, cancel=cancel)
    for page in pages:
        following = None
        if page.number < document.info.page_count and _may_run_on(document, page, queries, ocr):
            pair = list(document.pages([page.number, page.number + 1], ocr, cancel=cancel))
            if len(pair) < 2:
                return
            page, following = pair
        earlier = pages_before(document, page.number, ocr)
        hits, notices = page_hits(page, queries, following, earlier) if page.layers else ((), ())
        yield PageResult(
            page.survey,
            tuple(hits),
            (*page.survey.notices, *page.notices, *notices),
            needs_ocr=page.survey.needs_ocr and not page.layer(Source.OCR),
        )


def _may_run_on(document: Document, page: Page, queries: Sequence[Query], ocr: Ocr | None) -> bool:
    if not queries:
        return False
    if ocr and (ocr.covers(page.number) or ocr.covers(page.number + 1)):
        return True
    following: PageSurvey = document.survey(page.number + 1)
    here, there = page.survey.skeleton, following.skeleton
    return any(here is None or there is None or query.may_run_on(here, there) for query in queries)
