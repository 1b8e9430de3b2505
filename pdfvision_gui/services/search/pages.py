"""The one search: every front end, and every check, walks a document's pages through here."""

from __future__ import annotations

import threading
from collections.abc import Generator, Iterable, Sequence

from msgspec.structs import replace

from pdfvision_gui.core.meaning.query import MeaningQuery
from pdfvision_gui.core.search.query import AnyQuery, PageResult
from pdfvision_gui.core.text.page import Page, PageSurvey
from pdfvision_gui.services.documents.document import Document, Ocr


def search(
    document: Document,
    queries: Sequence[AnyQuery],
    numbers: Iterable[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
    *,
    run_on: bool = True,
) -> Generator[PageResult, None, None]:
    """Yield a result for each page in the order of `numbers`, until `cancel` is set.

    With `run_on`, a match may end on the next page, even if that one is not among `numbers`. For
    the PDFs inside the document too, see `files.search_file`.
    """
    document.require_unchanged()
    selected = document.selection(numbers)
    if ocr and ocr.pages is None:
        ocr = ocr._replace(pages=frozenset(selected))
    queries = [_with_passages(query, document, selected, ocr, cancel) for query in queries]
    last = document.info.page_count if queries and run_on else 0
    for page in document.pages(selected, ocr, only_for=queries, cancel=cancel):
        number, following = page.number, None
        if number < last and _may_run_on(document, page.survey, queries, ocr):
            pair = list(document.pages([number, number + 1], ocr, cancel=cancel))
            if len(pair) < 2:
                return
            page, following = pair
        yield _result(document, page, following, queries, ocr)


def _result(
    document: Document,
    page: Page,
    following: Page | None,
    queries: Sequence[AnyQuery],
    ocr: Ocr | None,
) -> PageResult:
    file = document.file
    if not page.layers:
        return PageResult.of(page, attachment=file.attachment)
    # Imported late: a search that is repeated or finds nothing has no page to match on.
    from pdfvision_gui.core.search.matching import page_hits

    hits, notices = page_hits(page, _with_facts(queries, document, page, ocr), following)
    placed = (
        replace(hit, file=file.path, sha256=file.sha256, attachment=file.attachment) for hit in hits
    )
    return PageResult.of(page, tuple(placed), tuple(notices), file.attachment)


def _with_passages(
    query: AnyQuery,
    document: Document,
    numbers: Sequence[int],
    ocr: Ocr | None,
    cancel: threading.Event | None,
) -> AnyQuery:
    if not isinstance(query, MeaningQuery):
        return query
    from pdfvision_gui.services.search.meaning import bind_passages  # Slow to import.

    return bind_passages(query, document, numbers, ocr, cancel)


def _with_facts(
    queries: Sequence[AnyQuery], document: Document, page: Page, ocr: Ocr | None
) -> Sequence[AnyQuery]:
    if not any(hasattr(query, "among") for query in queries):
        return queries
    from pdfvision_gui.services.facts import bind_facts  # Slow to import, and seldom needed.

    return bind_facts(queries, document, page, ocr)


def _may_run_on(
    document: Document, survey: PageSurvey, queries: Sequence[AnyQuery], ocr: Ocr | None
) -> bool:
    # A skeleton knows nothing of what OCR reads.
    if ocr and (ocr.covers(survey.number) or ocr.covers(survey.number + 1)):
        return True
    here, there = survey.skeleton, document.survey(survey.number + 1).skeleton
    if here is None or there is None:
        return True
    for query in queries:  # noqa: SIM110  (this runs for every page, and `any` takes longer)
        if query.may_run_on(here, there):
            return True
    return False
