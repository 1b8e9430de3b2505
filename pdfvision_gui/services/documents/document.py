"""An open PDF: its pages from memory, the cache or the workers, whichever has them."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from pdfvision_gui.core.errors import FileChanged, InvalidArgument, PageFailed
from pdfvision_gui.core.geometry import PageGeometry
from pdfvision_gui.core.limits import OCR_PAGE_SECONDS, PAGE_SECONDS
from pdfvision_gui.core.search.query import Query, may_hold_match
from pdfvision_gui.core.text.page import (
    DocumentInfo,
    Notice,
    OcrReading,
    Page,
    PageSurvey,
    PdfFile,
    TextStatus,
)
from pdfvision_gui.services.documents.page_store import PageStore
from pdfvision_gui.workers import text_tasks

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pdfvision_gui.services.documents.engine import Engine

T = TypeVar("T")

_TEXT = "text"
_READ_AHEAD = 32
_FEW_PAGES = 2
_POLL_SECONDS = 0.02
_LETTER = PageGeometry(612, 792)


class Ocr(NamedTuple):
    """Asks for OCR: of `pages`, or of every page that is read."""

    language: str = "eng"
    pages: frozenset[int] | None = None

    def covers(self, number: int) -> bool:
        return self.pages is None or number in self.pages


class Document:
    """Safe to share between threads. Pages count from 1."""

    def __init__(self, engine: Engine, file: PdfFile, info: DocumentInfo) -> None:
        self.engine = engine
        self.file = file
        self.info = info
        self._store = PageStore(engine, file.sha256, info)
        self._requests: dict[tuple[str, int], Future[Any]] = {}
        self._lock = threading.RLock()
        self._received = threading.Condition(self._lock)

    def submit(
        self, task: Callable[..., T], *args: Any, priority: float = 0, seconds: float = PAGE_SECONDS
    ) -> Future[T]:
        """Run `task(self.file, *args)` in a worker."""
        job = partial(task, self.file, *args)
        return self.engine.pool.submit(job, priority=priority, seconds=seconds)

    def remember(self, kind: str, number: int, task: Callable[..., T], *args: Any) -> T:
        """The result of `task(self.file, number, *args)`, worked out once for `kind` and page."""
        known = self._store.recall(kind, number)
        if known is None:
            known = self.submit(task, number, *args).result()
            self._store.keep(kind, number, known)
        return cast(T, known)

    def require_unchanged(self) -> None:
        """Refuse to go on answering from memory or the cache once the file is another."""
        path = Path(self.file.path)
        try:
            status = path.stat()
        except OSError:
            raise FileChanged(f"{path.name} was moved or deleted while it was open.") from None
        if (status.st_size, status.st_mtime_ns) != self.file.stamp:
            raise FileChanged(f"{path.name} changed while it was open.")

    def survey(self, number: int) -> PageSurvey:
        return self._store.surveys.get(number) or next(self.surveys([number]))

    def surveys(self, numbers: Iterable[int] | None = None) -> Iterator[PageSurvey]:
        return (page.survey for page in self.pages(numbers, only_for=()))

    def page(self, number: int, ocr: Ocr | None = None) -> Page:
        [page] = self.pages([number], ocr)
        return page

    def pages(
        self,
        numbers: Iterable[int] | None = None,
        ocr: Ocr | None = None,
        *,
        only_for: Sequence[Query] | None = None,
        cancel: threading.Event | None = None,
    ) -> Iterator[Page]:
        """Read pages in parallel, and yield them in the order asked for, until `cancel` is set.

        A page on which none of `only_for` can match comes with its survey alone.
        """
        selected = self.selection(numbers)
        if ocr and any(
            ocr.covers(number) and self._store.recall(_ocr_kind(ocr), number) is None
            for number in selected
        ):
            from pdfvision_gui.services.documents.ocr import require_ocr

            require_ocr(ocr.language)
        ahead: deque[Future[Any]] = deque()
        requested = 0
        # Someone is waiting for so few pages, while a long reading may have filled the queue.
        priority = 0.5 if len(selected) <= _FEW_PAGES else 1
        try:
            for index, number in enumerate(selected):
                page = None if ahead else self._known(number, ocr, only_for)
                while page is None and not (cancel and cancel.is_set()):
                    requested = max(requested, index + 1)
                    needed = self._request(number, ocr, only_for, priority)
                    while ahead and ahead[0].done():
                        ahead.popleft()
                    ahead += (future for future in needed if future not in ahead)
                    while ahead and len(ahead) < _READ_AHEAD and requested < len(selected):
                        ahead += self._request(selected[requested], ocr, only_for, priority)
                        requested += 1
                    self._wait(needed, cancel)
                    page = self._known(number, ocr, only_for)
                if page is None or (cancel and cancel.is_set()):
                    return
                yield page
        finally:
            for future in ahead:
                future.cancel()
            if len(selected) > _FEW_PAGES or ocr:
                self._store.flush()

    def selection(self, numbers: Iterable[int] | None) -> list[int]:
        """`numbers`, checked; all pages for None."""
        count = self.info.page_count
        selected = list(range(1, count + 1) if numbers is None else numbers)
        for number in selected:
            if not 1 <= number <= count:
                raise InvalidArgument(
                    f"There is no page {number}.", f"Choose a page from 1 to {count}."
                )
        return selected

    def _known(self, number: int, ocr: Ocr | None, only_for: Sequence[Query] | None) -> Page | None:
        """The page as far as it is wanted, if no worker is needed for that."""
        survey = self._store.surveys.get(number)
        if survey is None:
            return None
        if not (ocr and ocr.covers(number)):
            wanted = may_hold_match(survey, only_for)
            return self._store.recall(_TEXT, number) if wanted else Page(survey)
        page: Page | None = self._store.recall(_TEXT, number)
        reading: OcrReading | Notice | None = self._store.recall(_ocr_kind(ocr), number)
        if page is None or reading is None:
            return None
        if isinstance(reading, Notice):
            return page._replace(notices=(*page.notices, reading))
        return Page(survey, (*page.layers, reading.layer), page.notices + reading.notices)

    def _request(
        self, number: int, ocr: Ocr | None, only_for: Sequence[Query] | None, priority: float
    ) -> list[Future[Any]]:
        """Ask the workers for what `_known` lacks."""
        needed = []
        if ocr and ocr.covers(number):
            only_for = None
            if self._store.recall(_ocr_kind(ocr), number) is None:
                from pdfvision_gui.workers.ocr_tasks import read_by_ocr

                kind = _ocr_kind(ocr)
                needed.append(self._share(kind, number, read_by_ocr, ocr.language, priority + 1))
        if self._known(number, None, only_for) is None:
            needed.append(self._share(_TEXT, number, text_tasks.read_page, only_for, priority))
        return needed

    def _share(
        self, kind: str, number: int, task: Callable[..., Any], how: object, priority: float
    ) -> Future[Any]:
        """Join the request that is under way, so that a new search repeats no work."""
        with self._lock:
            future = self._requests.get((kind, number))
            if future is None:
                seconds = PAGE_SECONDS if kind == _TEXT else OCR_PAGE_SECONDS
                future = self.submit(task, number, how, priority=priority, seconds=seconds)
                self._requests[kind, number] = future
                future.add_done_callback(partial(self._receive, kind, number))
            return future

    def _wait(self, futures: list[Future[Any]], cancel: threading.Event | None) -> None:
        from concurrent.futures import CancelledError

        for future in futures:
            with self._received:
                while future in self._requests.values():
                    if cancel and cancel.is_set():
                        return
                    self._received.wait(_POLL_SECONDS)
            if self.engine.pool.closed:
                raise CancelledError
            error = None if future.cancelled() else future.exception()
            if error and not isinstance(error, PageFailed):
                raise error

    def _receive(self, kind: str, number: int, future: Future[Any]) -> None:
        with self._lock:
            del self._requests[kind, number]
            self._received.notify_all()
            if future.cancelled():
                return
            error = future.exception()
            if isinstance(error, PageFailed):
                self._keep_failure(kind, number, Notice.of(error))
            elif error is None and kind != _TEXT:
                self._store.keep(kind, number, future.result())
            elif error is None:
                survey, page = future.result()
                self._store.add_survey(survey)
                if page:
                    self._store.keep(_TEXT, number, page)

    def _keep_failure(self, kind: str, number: int, notice: Notice) -> None:
        if kind != _TEXT:
            self._store.keep_failure(kind, number, notice)
            return
        # Not `empty`: nobody knows what the page shows.
        unread = PageSurvey(number, _LETTER, TextStatus.EMPTY_WITH_VISUALS)
        survey = self._store.surveys.get(number, unread)
        self._store.surveys[number] = survey._replace(notices=(*survey.notices, notice))
        self._store.keep_failure(_TEXT, number, Page(self._store.surveys[number]))


def _ocr_kind(ocr: Ocr) -> str:
    return f"ocr:{ocr.language}"
