"""The window's current search: start it, stop it, read its scans, and gather what it finds."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from pdfvision_gui.core.errors import OcrUnavailable, PdfVisionError
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import PageResult
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background, Scope
from pdfvision_gui.ui.documents.library import Library, PdfId
from pdfvision_gui.ui.search.job import (
    RankedHits,
    SearchEvent,
    SearchJob,
    SearchRequest,
    Suggestion,
)
from pdfvision_gui.ui.search.results import PdfResults

_GATHER_MILLISECONDS = 40
_SLOWEST_GATHER_MILLISECONDS = 250
_MOST_EVENTS_AT_ONCE = 2_000
_FREEING_SECONDS = 0.003


class SearchState(Enum):
    SEARCHING = auto()
    READING_SCANS = auto()
    """All text is searched, and OCR is at work on the rest."""
    DONE = auto()
    STOPPED = auto()
    FAILED = auto()


class OcrPages:
    """The pages that OCR is to read, and those that it has read, for all searches."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.is_automatic = True
        """Scans are read unasked, until the user cancels that."""
        self.wanted: dict[PdfId, frozenset[int]] = {}
        self.read: dict[PdfId, frozenset[int]] = {}

    def want(self, pages: Mapping[PdfId, Iterable[int]], language: str) -> None:
        if language != self.language:
            self.language, self.read = language, {}
        for pdf, numbers in pages.items():
            self.wanted[pdf] = self.wanted.get(pdf, frozenset()).union(numbers)

    def note_read(self, pdf: PdfId, number: int) -> None:
        if number in self.unread(pdf):
            self.read[pdf] = self.read.get(pdf, frozenset()) | {number}

    def unread(self, pdf: PdfId) -> frozenset[int]:
        return self.wanted.get(pdf, frozenset()) - self.read.get(pdf, frozenset())

    def cancel(self) -> None:
        self.settle()
        self.is_automatic = False

    def settle(self) -> None:
        """Want no more than has been read."""
        self.wanted = dict(self.read)

    def forget(self, path: Path) -> None:
        self.wanted = {pdf: pages for pdf, pages in self.wanted.items() if pdf.path != path}
        self.read = {pdf: pages for pdf, pages in self.read.items() if pdf.path != path}

    def done_in(self, pdf: PdfId) -> Ocr | None:
        """The OCR that has been done, so that asking for it costs nothing."""
        return Ocr(self.language, self.read[pdf]) if pdf in self.read else None

    def done(self) -> dict[PdfId, Ocr]:
        return {pdf: Ocr(self.language, pages) for pdf, pages in self.read.items()}

    def asked_for(self) -> dict[PdfId, Ocr]:
        return {pdf: Ocr(self.language, pages) for pdf, pages in self.wanted.items() if pages}


class SearchSession(QObject):
    """A search walks the text first, so that its hits do not wait for OCR, and then the scans.

    Signals: `restarted()` for a different search; `found([(PdfResults, page)])` where the hits
    have changed, with page 0 for a PDF that failed; `ranked()` for a new `ranking`;
    `progressed()` after any change.
    """

    restarted = Signal()
    found = Signal(object)
    ranked = Signal()
    progressed = Signal()

    def __init__(
        self, library: Library, settings: Settings, background: Background, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._library, self._settings = library, settings
        self._scope = background.scope()
        self._inbox: deque[SearchEvent] = deque()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._gather)
        self._outdated: list[tuple[Hit, ...]] = []
        self._freeing = QTimer(self, interval=_GATHER_MILLISECONDS)
        self._freeing.timeout.connect(self._free_some)
        self._extracted: dict[str, int] = {}
        self._indexed: list[Path] = []
        self.ocr = OcrPages(settings.ocr_language)
        self.request = SearchRequest()
        self.results: dict[PdfId, PdfResults] = {}
        self.state = SearchState.DONE
        self.error: PdfVisionError | None = None
        self.ranking: RankedHits | None = None
        self.suggestion: Suggestion | None = None

    @property
    def is_running(self) -> bool:
        return self.state in (SearchState.SEARCHING, SearchState.READING_SCANS)

    @property
    def hit_count(self) -> int:
        return sum(each.hit_count for each in self.results.values())

    @property
    def ocr_progress(self) -> tuple[int, int]:
        """How many of the pages asked for have been read, and how many were asked for."""
        pdfs = self.ocr.wanted.keys() & self.results.keys()
        asked = sum(len(self.ocr.wanted[pdf]) for pdf in pdfs)
        return asked - sum(len(self.ocr.unread(pdf)) for pdf in pdfs), asked

    @property
    def pages_extracted(self) -> int:
        documents = (each.document for each in self.results.values() if each.document)
        return sum(self._extracted.get(document.file.key, 0) for document in documents)

    def pictures_to_try(self) -> dict[PdfId, set[int]]:
        """After a miss: the pages with pictures that OCR has not read."""
        if self.state is not SearchState.DONE or self.hit_count or not self.request.texts:
            return {}
        return {
            pdf: pages
            for pdf, each in self.results.items()
            if (pages := each.pictured - self.ocr.read.get(pdf, frozenset()))
        }

    def start(self, request: SearchRequest) -> None:
        self.request, self.ranking = request, None
        self._outdated += (hits for each in self.results.values() for hits in each.hits.values())
        self._freeing.start()
        files = enumerate(map(PdfId, request.paths))
        self.results = {pdf: PdfResults(pdf, (index, 0)) for index, pdf in files}
        self.restarted.emit()
        self.resume()

    def resume(self) -> None:
        """Search again, with what has been found staying in place meanwhile."""
        self._scope, self._inbox = self._scope.renewed(), deque()
        self.state, self.error, self.suggestion = SearchState.SEARCHING, None, None
        for each in self.results.values():
            each.error = None
        language = self._settings.ocr_language if self.ocr.is_automatic else None
        work = partial(self._walk, self._job(self.ocr.done()), language, self._scope, self._inbox)
        self._scope.run(work, lambda outcome: self._walked(*outcome), self._fail)
        self._timer.start(_GATHER_MILLISECONDS)
        self.progressed.emit()

    def stop(self) -> None:
        if self.is_running:
            self._scope = self._scope.renewed()
            self._gather(len(self._inbox))
            if self.state is SearchState.READING_SCANS:
                self.ocr.cancel()
                self._settle(SearchState.DONE)
            else:
                self.ocr.settle()
                self._settle(SearchState.STOPPED)

    def read_by_ocr(self, pages: Mapping[PdfId, Iterable[int]], language: str) -> None:
        self._gather(len(self._inbox))  # These were read in the language of before.
        self.ocr.want(pages, language)
        self.resume()

    def _job(self, ocr: Mapping[PdfId, Ocr]) -> SearchJob:
        language = self._settings.ocr_language
        return SearchJob(self._library, self.request, ocr, language, self._scope.cancel)

    def _walk(
        self, job: SearchJob, language: str | None, scope: Scope, inbox: deque[SearchEvent]
    ) -> tuple[bool, str | None]:
        """Returns whether the job is ranked, and `language` if there are scans to read in it."""
        is_shown = has_scans = False
        for pdf, item in paced(job.walk()):
            inbox.append((pdf, item))
            if isinstance(item, PageResult):
                has_scans |= item.needs_ocr
                if item.hits and not is_shown:
                    is_shown = True
                    scope.post(self._gather)
        return job.is_ranked, language if has_scans and language and _can_read(language) else None

    def _walked(self, is_ranked: bool, language: str | None) -> None:
        self._gather(len(self._inbox))
        if language:
            scans = {pdf: each.needing_ocr for pdf, each in self.results.items()}
            self.ocr.want(scans, language)
        if is_ranked:
            job = self._job(self.ocr.done())
            self._scope.run(lambda: job.ranked, self._take_ranking, self._fail)
            return
        self._read_scans()

    def _take_ranking(self, ranking: RankedHits) -> None:
        if ranking != self.ranking:
            for each in self.results.values():
                each.hits, each.hit_count = {}, 0
            for (pdf, page), hits in ranking.by_page().items():
                self.results[pdf].set_hits(page, hits)
            self.ranking = ranking
            self.ranked.emit()
        self._read_scans()

    def _take_suggestion(self, suggestion: Suggestion | None) -> None:
        self.suggestion = suggestion
        self.progressed.emit()

    def _read_scans(self) -> None:
        pages = {
            each.document: _with_pages_before(unread)
            for pdf, each in self.results.items()
            if each.document and not each.error and (unread := self.ocr.unread(pdf))
        }
        if not pages:
            self._settle(SearchState.DONE)
            self._read_ahead()
            if self.request.texts and not self.hit_count:
                self._scope.run(self._job(self.ocr.done()).suggest, self._take_suggestion, _ignore)
            return
        self.state, inbox = SearchState.READING_SCANS, self._inbox
        events = self._job(self.ocr.asked_for()).revisit(pages)

        def read() -> None:
            for event in events:
                inbox.append(event)

        self._scope.run(read, self._scans_read, self._fail)
        self.progressed.emit()

    def _scans_read(self, _: None) -> None:
        """A ranking or a suggestion may be another, now that the scans are read."""
        self._gather(len(self._inbox))
        self.ocr.settle()
        self.state = SearchState.SEARCHING
        self._walked(self.ranking is not None, None)

    def _gather(self, most: int = _MOST_EVENTS_AT_ONCE) -> None:
        changes: list[tuple[PdfResults, int]] = []
        for _ in range(min(len(self._inbox), most)):
            pdf, item = self._inbox.popleft()
            results = self.results.get(pdf) or self._add_attachment(pdf)
            if item is None:
                results.is_finished = True
            elif isinstance(item, Document):
                results.document = item
            elif isinstance(item, PdfVisionError):
                results.error = item
                changes.append((results, 0))
            else:
                results.note_coverage(item)
                if self.state is SearchState.READING_SCANS:
                    self.ocr.note_read(pdf, item.number)
                if self.ranking is None and results.set_hits(item.number, item.hits):
                    changes.append((results, item.number))
        if changes:
            self.found.emit(changes)
            # Each batch repaints the list, which a long search would spend its time waiting for.
            self._timer.setInterval(min(self._timer.interval() + 10, _SLOWEST_GATHER_MILLISECONDS))
        self.progressed.emit()

    def _add_attachment(self, pdf: PdfId) -> PdfResults:
        file_order, _ = self.results[PdfId(pdf.path)].order
        self.results[pdf] = PdfResults(pdf, (file_order, len(self.results)))
        return self.results[pdf]

    def _free_some(self) -> None:
        """Freeing 100,000 hits at once would stall the window for a tenth of a second."""
        end = time.monotonic() + _FREEING_SECONDS
        while self._outdated and time.monotonic() < end:
            self._outdated.pop()
        if not self._outdated:
            self._freeing.stop()

    def _read_ahead(self) -> None:
        """While the user thinks, do what would make the next query wait."""
        scope, paths = self._scope, self._library.paths
        if len(paths) > 1 and paths != self._indexed:
            scope.run(partial(self._index, paths, scope), _ignore, _ignore)
        if len(self.results) == 1:
            [results] = self.results.values()
            if results.document and not results.error:
                scope.run(partial(self._extract, results.document, scope), _ignore, _ignore)

    def _extract(self, document: Document, scope: Scope) -> None:
        key = document.file.key
        numbers = range(self._extracted.get(key, 0) + 1, document.info.page_count + 1)
        for page in paced(document.pages(numbers, cancel=scope.cancel)):
            self._extracted[key] = page.number

    def _index(self, paths: list[Path], scope: Scope) -> None:
        """It adds the files that the search left out, and forgets those that are gone."""
        from pdfvision_gui.services.index.building import update_index

        update_index(self._library.engine, paths, cancel=scope.cancel)
        if not scope.cancel.is_set():
            self._indexed = paths

    def _fail(self, error: PdfVisionError) -> None:
        self.error = error
        self._settle(SearchState.FAILED)

    def _settle(self, state: SearchState) -> None:
        self._timer.stop()
        self._gather(len(self._inbox))
        self.state = state
        self.progressed.emit()


def _can_read(language: str) -> bool:
    from pdfvision_gui.services.documents.ocr import require_ocr

    try:
        require_ocr(language)
    except OcrUnavailable:
        return False
    return True


def _with_pages_before(pages: frozenset[int]) -> list[int]:
    """A phrase may start on the page before a scan."""
    return sorted(pages | {page - 1 for page in pages if page > 1})


def _ignore(_: object) -> None:
    """A search that needs what failed here meets the failure again, and reports it."""
