"""The window's current search: start it, stop it, add OCR to it, and gather what it finds."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.query import PageResult
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.search.queries import build_queries
from pdfvision_gui.ui.background import Background, Scope
from pdfvision_gui.ui.documents.library import Library
from pdfvision_gui.ui.search.findings import Findings
from pdfvision_gui.ui.search.job import News, Offer, Request, find_offer, search_documents

_GATHER_MILLISECONDS = 40
_SLOWEST_GATHER_MILLISECONDS = 250
_MOST_NEWS_AT_ONCE = 2_000
_FREEING_SECONDS = 0.003


class State(Enum):
    RUNNING = auto()
    DONE = auto()
    STOPPED = auto()
    FAILED = auto()


class Session(QObject):
    """Signals: `restarted()` for a different search; `found([(Findings, page)])` where the hits
    have changed, with page 0 for a document that failed; `progressed()` after any change.
    """

    restarted = Signal()
    found = Signal(object)
    progressed = Signal()

    def __init__(self, library: Library, background: Background, parent: QObject) -> None:
        super().__init__(parent)
        self._library = library
        self._scope = background.scope()
        self._inbox: deque[News] = deque()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._gather)
        self._outdated: list[PageResult] = []
        self._freeing = QTimer(self, interval=_GATHER_MILLISECONDS)
        self._freeing.timeout.connect(self._free_some)
        self._language = "eng"
        self._wanted: dict[Path, frozenset[int]] = {}
        self._read: dict[Path, set[int]] = {}
        """The pages that OCR has read, by path. The searching thread adds to the sets."""
        self._extracted: dict[str, int] = {}
        self.request = Request()
        self.findings: dict[Path, Findings] = {}
        self.state = State.DONE
        self.error: PdfVisionError | None = None
        self.offer: Offer | None = None

    @property
    def hit_count(self) -> int:
        return sum(each.hit_count for each in self.findings.values())

    @property
    def ocr_progress(self) -> tuple[int, int]:
        """How many of the pages asked for have been read, and how many were asked for."""
        paths = self._wanted.keys() & self.findings.keys()
        return sum(len(self._read[p]) for p in paths), sum(len(self._wanted[p]) for p in paths)

    @property
    def pages_extracted(self) -> int:
        documents = (each.document for each in self.findings.values() if each.document)
        return sum(self._extracted.get(document.file.sha256, 0) for document in documents)

    def pictures_to_try(self) -> dict[Path, set[int]]:
        """After a miss: the pages with pictures that OCR has not read."""
        if self.state is not State.DONE or self.hit_count or not self.request.texts:
            return {}
        return {
            path: pages
            for path, each in self.findings.items()
            if (pages := each.pictured - self._read.get(path, set()))
        }

    def ocr_of(self, path: Path) -> Ocr | None:
        """The OCR that has been done, so that asking for it costs nothing."""
        pages = frozenset(self._read.get(path, ()))
        return Ocr(self._language, pages) if pages else None

    def ocr_asked_for(self) -> dict[Path, Ocr]:
        return {path: Ocr(self._language, pages) for path, pages in self._wanted.items() if pages}

    def start(self, request: Request) -> None:
        self.request = request
        self._outdated += (each.pages[n] for each in self.findings.values() for n in each.with_hits)
        self._freeing.start()
        self.findings = {path: Findings(path, at) for at, path in enumerate(request.paths)}
        self.restarted.emit()
        self.resume()

    def resume(self) -> None:
        """Search again, with what has been found staying in place meanwhile."""
        self._scope, self._inbox = self._scope.renewed(), deque()
        self.state, self.error, self.offer = State.RUNNING, None, None
        for each in self.findings.values():
            each.error = None
        work = partial(self._search, self.request, self.ocr_asked_for(), self._scope, self._inbox)
        self._scope.run(work, self._finish, self._fail)
        self._timer.start(_GATHER_MILLISECONDS)
        self.progressed.emit()

    def stop(self) -> None:
        if self.state is State.RUNNING:
            self._scope = self._scope.renewed()
            self._wanted = {path: frozenset(pages) for path, pages in self._read.items()}
            self._settle(State.DONE)

    def read_by_ocr(self, pages: Mapping[Path, Iterable[int]], language: str) -> None:
        if language != self._language:
            self._language, self._read = language, {path: set() for path in self._wanted}
        for path, numbers in pages.items():
            self._wanted[path] = self._wanted.get(path, frozenset()).union(numbers)
            self._read.setdefault(path, set())
        self.resume()

    def forget(self, path: Path) -> None:
        self._wanted.pop(path, None)
        self._read.pop(path, None)

    def _search(
        self, request: Request, wanted: dict[Path, Ocr], scope: Scope, inbox: deque[News]
    ) -> None:
        queries = build_queries(request.texts, request.options)
        pages_of = partial(search_documents, self._library, queries=queries, cancel=scope.cancel)
        read = {path: self._read.get(path, set()) for path in wanted}
        # What needs no OCR comes first, so that its hits do not wait for Tesseract.
        done = {path: ocr._replace(pages=frozenset(read[path])) for path, ocr in wanted.items()}
        shown = False
        for path, item in scope.giving_way(pages_of(request.paths, ocr=done)):
            inbox.append((path, item))
            if not shown and isinstance(item, PageResult) and item.hits:
                shown = True
                scope.post(self._gather)
        unread = {
            path: _with_pages_before(pages)
            for path in request.paths
            if path in wanted and (pages := set(wanted[path].pages or ()) - read[path])
        }
        for path, item in pages_of(list(unread), ocr=wanted, only_pages=unread):
            inbox.append((path, item))
            if isinstance(item, PageResult) and wanted[path].covers(item.number):
                read[path].add(item.number)

    def _gather(self, most: int = _MOST_NEWS_AT_ONCE) -> None:
        changes: list[tuple[Findings, int]] = []
        for _ in range(min(len(self._inbox), most)):
            path, item = self._inbox.popleft()
            findings = self.findings[path]
            if isinstance(item, Document):
                findings.document = item
            elif isinstance(item, PdfVisionError):
                findings.error = item
                changes.append((findings, 0))
            elif findings.add(item):
                changes.append((findings, item.number))
        if changes:
            self.found.emit(changes)
            # Each batch repaints the list, which a long search would spend its time waiting for.
            self._timer.setInterval(min(self._timer.interval() + 10, _SLOWEST_GATHER_MILLISECONDS))
        self.progressed.emit()

    def _free_some(self) -> None:
        """Freeing 100,000 hits at once would stall the window for a tenth of a second."""
        end = time.monotonic() + _FREEING_SECONDS
        while self._outdated and time.monotonic() < end:
            self._outdated.pop()
        if not self._outdated:
            self._freeing.stop()

    def _finish(self, _: None) -> None:
        self._settle(State.DONE)
        if self.request.texts and not self.hit_count:
            ocr, cancel = self.ocr_asked_for(), self._scope.cancel
            self._scope.run(
                partial(find_offer, self._library, self.request, ocr, cancel), self._make_offer
            )
        elif len(self.findings) == 1:
            [findings] = self.findings.values()
            if findings.document and not findings.error:
                work = partial(self._extract, findings.document, self._scope)
                self._scope.run(work, lambda _: None, lambda _: None)

    def _extract(self, document: Document, scope: Scope) -> None:
        """Read every page in full while the user thinks, so that no later query has to."""
        key = document.file.sha256
        numbers = range(self._extracted.get(key, 0) + 1, document.info.page_count + 1)
        for page in scope.giving_way(document.pages(numbers, cancel=scope.cancel)):
            self._extracted[key] = page.number

    def _make_offer(self, offer: Offer | None) -> None:
        self.offer = offer
        self.progressed.emit()

    def _fail(self, error: PdfVisionError) -> None:
        self.error = error
        self._settle(State.FAILED)

    def _settle(self, state: State) -> None:
        self._timer.stop()
        self._gather(len(self._inbox))
        cut_short = any(
            not each.error and (not each.document or len(each.pages) < each.page_count)
            for each in self.findings.values()
        )
        self.state = State.STOPPED if state is State.DONE and cut_short else state
        self.progressed.emit()


def _with_pages_before(pages: set[int]) -> list[int]:
    """A phrase may start on the page before a scan."""
    return sorted(pages | {page - 1 for page in pages if page > 1})
