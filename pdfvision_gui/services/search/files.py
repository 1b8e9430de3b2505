"""Search a file as its user sees it: with the PDFs inside it, and among others by the index."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from pdfvision_gui.core.meaning.query import MeaningQuery
from pdfvision_gui.core.search.query import AnyQuery, PageResult
from pdfvision_gui.core.version import __version__
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.search.pages import search

if TYPE_CHECKING:
    from pdfvision_gui.services.index.shortlist import Shortlist


def search_file(
    document: Document,
    queries: Sequence[AnyQuery],
    numbers: Sequence[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
    shortlist: Shortlist | None = None,
) -> Iterator[PageResult]:
    """As `search`, and unless `numbers` leaves pages out, through the attachments too.

    With a `shortlist` for these queries, there is no result for a page that has neither a hit
    nor anything to report, and a PDF that the index lacks is searched whole and then added to it.
    """
    if not is_whole(document, numbers):
        yield from search(document, queries, numbers, ocr, cancel)
        return
    if document.info.attachments:
        queries = ranked_together(queries, [document], ocr, cancel)
    for part in document.with_attachments():
        own_ocr = ocr if part is document else ocr_of_attachment(part, ocr)
        order = numbers if part is document else None
        yield from search_pdf(part, queries, own_ocr, cancel, shortlist, order)
        if cancel and cancel.is_set():
            return


def search_pdf(
    document: Document,
    queries: Sequence[AnyQuery],
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
    shortlist: Shortlist | None = None,
    order: Sequence[int] | None = None,
) -> Iterator[PageResult]:
    """The whole of one PDF in a file. `order` holds all of its pages, if any."""
    likely = shortlist.pages(document, ocr) if shortlist else None
    yield from search(document, queries, order if likely is None else likely, ocr, cancel)
    if shortlist and not (cancel and cancel.is_set()):
        shortlist.add(document)


def remembered(
    document: Document, name: str, results: Callable[[], Iterable[PageResult]]
) -> Sequence[PageResult]:
    """Those of `results` that are worth reporting, kept for the next search of that `name`.

    People repeat a search to add crops or to change its format, and agents to read it again.
    """

    def reported() -> list[PageResult]:
        return [result for result in results() if result.worth_reporting]

    def lasts(found: list[PageResult]) -> bool:
        """A miss is quick anyway, and a pattern that timed out may succeed another time."""
        failed = any(notice.severity == "error" for result in found for notice in result.notices)
        return any(result.hits for result in found) and not failed

    # An attachment may need a password where the file around it does not.
    if document.info.attachments:
        return reported()
    # The hits name their file, and another release may match differently.
    kind = f"search:{__version__}:{document.file.path!a}:{name}"
    return document.cached(kind, list[PageResult], reported, keep_if=lasts)


def ranked_together(
    queries: Sequence[AnyQuery],
    documents: Iterable[Document],
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Sequence[AnyQuery]:
    """The queries to search each document with, so that one by meaning lists the best of all."""
    if not any(isinstance(query, MeaningQuery) for query in queries):
        return queries
    from pdfvision_gui.services.search.meaning import Ranking  # Slow to import.

    ranking = Ranking(queries)
    for document in documents:
        for part in document.with_attachments():
            ranking.add(part, ocr if part is document else ocr_of_attachment(part, ocr), cancel)
    return ranking.queries()


def is_whole(document: Document, numbers: Sequence[int] | None) -> bool:
    return numbers is None or len(set(numbers)) == document.info.page_count


def ocr_of_attachment(attachment: Document, ocr: Ocr | None) -> Ocr | None:
    """Pages chosen for OCR are the outer file's. In an attachment, its scans stand for them."""
    return ocr if ocr is None or ocr.pages is None else ocr_where_needed(attachment, ocr)


def ocr_where_needed(document: Document, ocr: Ocr, numbers: Sequence[int] | None = None) -> Ocr:
    surveys = document.surveys(numbers)
    return ocr._replace(pages=frozenset(survey.number for survey in surveys if survey.needs_ocr))
