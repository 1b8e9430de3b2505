"""An open PDF: its pages, the PDFs inside it, and what has been worked out about it."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

from pdfvision_gui.core.errors import (
    FileMissing,
    InvalidArgument,
    LimitExceeded,
    MalformedPdf,
    PageFailed,
    PasswordRequired,
)
from pdfvision_gui.core.limits import ATTACHMENT_DEPTH, ATTACHMENTS, PAGE_SECONDS
from pdfvision_gui.core.search.query import AnyQuery
from pdfvision_gui.core.text.page import (
    DocumentInfo,
    Notice,
    Page,
    PageSurvey,
    PdfFile,
)
from pdfvision_gui.services.documents.backend import Backend
from pdfvision_gui.services.documents.files import SourceFile
from pdfvision_gui.services.documents.page_loader import Ocr, PageLoader
from pdfvision_gui.store.cache import pack, unpack
from pdfvision_gui.workers import tasks

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pdfvision_gui.workers.pool import WorkerPool

__all__ = ["Document", "Ocr", "describe"]

T = TypeVar("T")

_log = logging.getLogger(__name__)

_INFO = "info"


class Document:
    """Safe to share between threads. Pages count from 1."""

    def __init__(
        self, engine: Backend, source: SourceFile, file: PdfFile, info: DocumentInfo
    ) -> None:
        self.engine = engine
        self.file = file
        self.info = info
        self._source = source
        self._records = engine.records(file.key, info)
        self._loader = PageLoader(engine, source, file, self._records)
        self._attached: dict[str, Document] = {}

    @property
    def has_failures(self) -> bool:
        """Whether a page has crashed its worker or timed out since the file was opened."""
        return bool(self._records.failures)

    def submit(
        self, task: Callable[..., T], *args: Any, priority: float = 0, seconds: float = PAGE_SECONDS
    ) -> Future[T]:
        """Run `task(self.file, *args)` in a worker."""
        job = partial(task, self.file, *args)
        return self.engine.pool.submit(job, priority=priority, seconds=seconds)

    def cached(
        self,
        kind: str,
        record_type: type[T],
        compute: Callable[[], T],
        page: int = 0,
        *,
        keep_if: Callable[[T], bool] | None = None,
    ) -> T:
        """What `compute` returns, worked out once for this PDF, `kind` and `page`.

        `record_type` is any type that msgspec can decode, such as `tuple[Fact, ...]`. Whatever
        else the result depends on, such as the language of OCR, belongs in `kind`.
        """
        record: T | None = self._records.get(kind, page, record_type)
        if record is None:
            record = compute()
            if keep_if and not keep_if(record):
                return record
            self.require_unchanged()
            # What rests on a page that crashed or timed out must not outlast that failure.
            self._records.put(kind, page, record, lasting=not self.has_failures)
        return record

    def remember(self, kind: str, number: int, task: Callable[..., T], *args: Any) -> T:
        """`cached` for `task(self.file, number, *args)` in a worker, by its annotated result."""
        record_type: type[T] = _result_type(task)
        return self.cached(
            kind, record_type, lambda: self.submit(task, number, *args).result(), number
        )

    def map_pages(
        self,
        kind: str,
        function: Callable[[Page], T],
        numbers: Iterable[int] | None = None,
        ocr: Ocr | None = None,
        cancel: threading.Event | None = None,
    ) -> Iterator[T]:
        """`cached` for `function(page)` of each page, in order, worked out by all workers at once.

        `function` stands at the top of a module, and its result is annotated. A page on which it
        crashes or hangs raises `PageFailed`.
        """
        record_type: type[T] = _result_type(function)
        selected = self.selection(numbers)
        kinds = {n: f"{kind}:{ocr.kind()}" if ocr and ocr.covers(n) else kind for n in selected}
        known = {n: self._records.get(kinds[n], n, record_type) for n in selected}
        missing = [number for number, record in known.items() if record is None]
        jobs: dict[int, Future[T]] = {}
        try:
            for page in self.pages(missing, ocr, cancel=cancel):
                jobs[page.number] = self.engine.pool.submit(partial(function, page), priority=0.9)
            for number in selected:
                if cancel and cancel.is_set():
                    return
                job = jobs.get(number)
                yield (
                    self.cached(kinds[number], record_type, job.result, number)
                    if job
                    else known[number]
                )
        finally:
            for job in jobs.values():
                job.cancel()

    def require_unchanged(self, *, rehash: bool = False) -> None:
        """Raise `FileChanged` once the file is another, rather than answer for the old one.

        With `rehash`, the file's bytes are read again whatever its times say: do that before a
        verdict is stored or evidence is exported.
        """
        self._source.require_unchanged(rehash=rehash)

    def attachment(self, name: str | None) -> Document:
        """The PDF that `Hit.attachment` names, or this one for None."""
        if name == self.file.attachment:
            return self
        for inner in self._attachments():
            if f"{name}/".startswith(f"{inner.file.attachment}/"):
                return inner.attachment(name)
        raise FileMissing(f"{self.file.name} holds no {name}.", "Check the attachment's name.")

    def with_attachments(self) -> list[Document]:
        """This PDF, and then those inside it at any depth.

        One that cannot be opened has a single unread page, whose notice says why.
        """
        return [self, *(d for inner in self._attachments() for d in inner.with_attachments())]

    def survey(self, number: int) -> PageSurvey:
        return self._records.surveys().get(number) or next(self.surveys([number]))

    def surveys(
        self, numbers: Iterable[int] | None = None, cancel: threading.Event | None = None
    ) -> Iterator[PageSurvey]:
        selected, known = self.selection(numbers), self._records.surveys()
        if all(number in known for number in selected):
            return (known[number] for number in selected)
        return (page.survey for page in self.pages(selected, only_for=(), cancel=cancel))

    def page(self, number: int, ocr: Ocr | None = None) -> Page:
        [page] = self.pages([number], ocr)
        return page

    def pages(
        self,
        numbers: Iterable[int] | None = None,
        ocr: Ocr | None = None,
        *,
        only_for: Sequence[AnyQuery] | None = None,
        cancel: threading.Event | None = None,
        background: bool = False,
    ) -> Iterator[Page]:
        """Read pages in parallel, and yield them in the order asked for, until `cancel` is set.

        A page on which none of `only_for` can match comes with its survey alone. `background` work
        waits for all other.
        """
        selected = self.selection(numbers)
        return self._loader.pages(selected, ocr, only_for, cancel, background=background)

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

    def _attachments(self) -> Iterator[Document]:
        for name in self.info.attachments:
            if name not in self._attached:
                self._attached.setdefault(name, self._open_attachment(name))
            yield self._attached[name]

    def _open_attachment(self, name: str) -> Document:
        path = f"{self.file.attachment}/{name}" if self.file.attachment else name
        file, secret = replace(self.file, attachment=path), self.info.needs_password
        try:
            if path.count("/") >= ATTACHMENT_DEPTH or len(self._attached) >= ATTACHMENTS:
                raise LimitExceeded(
                    f"{file.name} is past the limit of {ATTACHMENTS:,} files in a PDF, nested"
                    f" {ATTACHMENT_DEPTH} deep.",
                    "Save it as a file of its own.",
                )
            info = describe(self.engine, self._source, file, secret=secret)
        except (LimitExceeded, MalformedPdf, PasswordRequired) as error:
            nothing = dict.fromkeys(self.info.metadata)
            unread = Document(self.engine, self._source, file, DocumentInfo(1, nothing, secret))
            unread._loader.note_unread(1, Notice.of(error))
            return unread
        return Document(self.engine, self._source, file, info)


def describe(
    engine: Backend,
    source: SourceFile,
    file: PdfFile,
    pool: WorkerPool | None = None,
    *,
    secret: bool = False,
) -> DocumentInfo:
    """From the cache, or else from a worker. `secret` is for a PDF inside a locked one."""
    store = None if secret else engine.cache
    packed = store.get(file.key, _INFO, 0) if store else None
    info: DocumentInfo | None = unpack(packed, DocumentInfo) if packed else None
    if store and info:
        store.note_use(file.key)
        return info
    pool = pool or engine.pool
    # All workers load MuPDF at once, unless the file is too small to keep them busy.
    pool.warm_up(1 + file.stamp[0] // 200_000)
    try:
        info = pool.submit(partial(tasks.describe, file), priority=-1).result()
    except PageFailed as error:
        raise MalformedPdf(f"{file.name} could not be opened. {error.cause}") from None
    source.require_unchanged()
    _log.info("Opened %.12s: %d pages", file.key, info.page_count)
    info = info._replace(needs_password=info.needs_password or secret)
    if store and not info.needs_password and (packed := pack(info)):
        store.put(file.key, _INFO, 0, packed)
    return info


@cache
def _result_type(task: Callable[..., Any]) -> Any:
    return get_type_hints(task)["return"]
