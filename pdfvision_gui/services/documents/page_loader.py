"""Get a PDF's pages from memory, the cache or the workers, whichever has them."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from pdfvision_gui.core.errors import PageFailed, PdfVisionError
from pdfvision_gui.core.geometry import PageGeometry
from pdfvision_gui.core.limits import OCR_PAGE_SECONDS, PAGE_SECONDS
from pdfvision_gui.core.search.query import AnyQuery, may_hold_match
from pdfvision_gui.core.text.page import Notice, OcrReading, Page, PageSurvey, PdfFile, TextStatus
from pdfvision_gui.services.documents.backend import Backend
from pdfvision_gui.services.documents.files import SourceFile
from pdfvision_gui.services.documents.records import DocumentRecords
from pdfvision_gui.workers import tasks

if TYPE_CHECKING:
    from concurrent.futures import Future

_log = logging.getLogger(__name__)

_SURVEY, _TEXT = "survey", "text"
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

    def kind(self) -> str:
        """Names its readings in the cache."""
        from pdfvision_gui.services.documents.ocr import ocr_key

        return f"ocr:{ocr_key(self.language)}"


class PageLoader:
    """For one PDF. Safe to share between threads, which then also share the work."""

    def __init__(
        self, engine: Backend, source: SourceFile, file: PdfFile, records: DocumentRecords
    ) -> None:
        self._engine, self._source, self._file, self._records = engine, source, file, records
        self._requests: dict[tuple[str, int], Future[Any]] = {}
        self._lock = threading.RLock()
        self._received = threading.Condition(self._lock)

    def pages(
        self,
        numbers: Sequence[int],
        ocr: Ocr | None,
        only_for: Sequence[AnyQuery] | None,
        cancel: threading.Event | None,
        *,
        background: bool = False,
    ) -> Iterator[Page]:
        """See `Document.pages`."""
        surveys = self._loaded_surveys(numbers)
        known = partial(self._known, surveys)
        # Someone is waiting for so few pages, while a long reading may have filled the queue.
        priority = 3 if background else 0.5 if len(numbers) <= _FEW_PAGES else 1
        request = partial(self._request, surveys, ocr, only_for, priority)
        ahead: deque[Future[Any]] = deque()
        requested = 0
        try:
            for index, number in enumerate(numbers):
                page = None if ahead else known(number, ocr, only_for)
                while page is None and not (cancel and cancel.is_set()):
                    requested = max(requested, index + 1)
                    needed = request(number)
                    while ahead and ahead[0].done():
                        ahead.popleft()
                    ahead += (future for future in needed if future not in ahead)
                    while ahead and len(ahead) < _READ_AHEAD and requested < len(numbers):
                        ahead += request(numbers[requested])
                        requested += 1
                    self._wait(needed, cancel)
                    page = known(number, ocr, only_for)
                if page is None or (cancel and cancel.is_set()):
                    return
                yield page
        finally:
            for future in ahead:
                future.cancel()
            if len(numbers) > _FEW_PAGES or ocr:
                self._records.flush()

    def note_unread(self, number: int, notice: Notice, kind: str = _TEXT) -> None:
        _log.warning(
            "Page %d of %.12s is unread (%s): %s", number, self._file.key, kind, notice.code
        )
        if kind != _TEXT:
            self._records.failures[kind, number] = notice
            return
        surveys = self._records.surveys()
        # Not `empty`: nobody knows what the page shows.
        survey = surveys.get(number, PageSurvey(number, _LETTER, TextStatus.EMPTY_WITH_VISUALS))
        surveys[number] = survey._replace(notices=(*survey.notices, notice))
        self._records.failures[_SURVEY, number] = surveys[number]
        self._records.failures[_TEXT, number] = Page(surveys[number])

    def _loaded_surveys(self, numbers: Sequence[int]) -> dict[int, PageSurvey]:
        """With those of the following pages, which a search asks for next."""
        surveys = self._records.surveys()
        if any(number not in surveys for number in numbers):
            missing = [n for n in {*numbers, *(n + 1 for n in numbers)} if n not in surveys]
            for number, survey in self._records.load(_SURVEY, missing, PageSurvey).items():
                surveys.setdefault(number, survey)
        return surveys

    def _known(
        self,
        surveys: dict[int, PageSurvey],
        number: int,
        ocr: Ocr | None,
        only_for: Sequence[AnyQuery] | None,
    ) -> Page | None:
        """The page as far as it is wanted, if no worker is needed for that."""
        survey = surveys.get(number)
        if survey is None:
            return None
        if not (ocr and ocr.covers(number)):
            wanted = may_hold_match(survey, only_for)
            return self._records.get(_TEXT, number, Page) if wanted else Page(survey)
        page: Page | None = self._records.get(_TEXT, number, Page)
        reading: OcrReading | Notice | None = self._records.get(ocr.kind(), number, OcrReading)
        if page is None or reading is None:
            return None
        if isinstance(reading, Notice):
            return page._replace(notices=(*page.notices, reading))
        layers, notices = (*page.layers, reading.layer), page.notices + reading.notices
        return page._replace(survey=survey, layers=layers, notices=notices)

    def _request(
        self,
        surveys: dict[int, PageSurvey],
        ocr: Ocr | None,
        only_for: Sequence[AnyQuery] | None,
        priority: float,
        number: int,
    ) -> list[Future[Any]]:
        """Ask the workers for what `_known` lacks."""
        needed = []
        if ocr and ocr.covers(number):
            only_for, kind = None, ocr.kind()
            if self._records.get(kind, number, OcrReading) is None:
                reading = self._share(kind, number, tasks.read_by_ocr, ocr.language, priority + 1)
                needed.append(reading)
        if self._known(surveys, number, None, only_for) is None:
            needed.append(self._share(_TEXT, number, tasks.read_page, only_for, priority))
        return needed

    def _share(
        self, kind: str, number: int, task: Callable[..., Any], how: object, priority: float
    ) -> Future[Any]:
        """Join the request that is under way, so that a new search repeats no work."""
        with self._lock:
            future = self._requests.get((kind, number))
            if future is None:
                seconds = PAGE_SECONDS if kind == _TEXT else OCR_PAGE_SECONDS
                job = partial(task, self._file, number, how)
                future = self._engine.pool.submit(job, priority=priority, seconds=seconds)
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
            if self._engine.pool.closed:
                raise CancelledError
            error = None if future.cancelled() else future.exception()
            if error and not isinstance(error, PageFailed):
                raise error
        self._source.require_unchanged()

    def _receive(self, kind: str, number: int, future: Future[Any]) -> None:
        with self._lock:
            del self._requests[kind, number]
            self._received.notify_all()
            if future.cancelled():
                return
            error = future.exception()
            if isinstance(error, PageFailed):
                self.note_unread(number, Notice.of(error), kind)
            elif error is None:
                self._keep(kind, number, future.result())

    def _keep(self, kind: str, number: int, result: Any) -> None:
        try:
            self._source.require_unchanged()
        except PdfVisionError:
            return  # What was read from another file must not be cached as this one's text.
        if kind != _TEXT:
            self._records.put(kind, number, result)
            return
        survey, page = result
        surveys = self._records.surveys()
        if number not in surveys:
            self._records.save(_SURVEY, number, survey)
        surveys[number] = survey
        if page:
            self._records.put(_TEXT, number, page)
