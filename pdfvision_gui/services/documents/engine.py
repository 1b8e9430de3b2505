"""The workers and the cache that open documents share."""

from __future__ import annotations

import hashlib
import os
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pdfvision_gui.core.errors import (
    FileMissing,
    FileUnreadable,
    MalformedPdf,
    NotAFile,
    PageFailed,
)
from pdfvision_gui.core.limits import PAGES_IN_MEMORY, UNCACHED_BYTES
from pdfvision_gui.core.text.page import DocumentInfo, PdfFile
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.memory import Allowance
from pdfvision_gui.store.cache import TextCache
from pdfvision_gui.workers import text_tasks

if TYPE_CHECKING:
    from pdfvision_gui.workers.pool import WorkerPool


class Engine:
    """Opens documents. Safe to share between threads; every call may block.

    `fork` is for a short command, whose own process may then load MuPDF, and `niceness` for a
    window: see `WorkerPool`.
    """

    def __init__(
        self,
        *,
        use_cache: bool = True,
        workers: int | None = None,
        fork: bool = False,
        niceness: int = 0,
    ) -> None:
        self.cache = TextCache() if use_cache else None
        self.recent = Allowance(PAGES_IN_MEMORY)
        self.uncached = Allowance(UNCACHED_BYTES, len)
        """Packed pages of documents that are kept out of the cache."""
        self._fork, self._niceness = fork, niceness
        self._closed = False
        self._workers = workers
        self._pool: WorkerPool | None = None
        self._lock = threading.Lock()

    @property
    def pool(self) -> WorkerPool:
        # Imported late: an answer from the cache needs no workers.
        from pdfvision_gui.workers.pool import WorkerPool

        with self._lock:
            if self._pool is None:
                self._pool = WorkerPool(self._workers, fork=self._fork, niceness=self._niceness)
                if self._closed:
                    self._pool.close()
            return self._pool

    def open(
        self,
        path: str | os.PathLike[str],
        password: str | None = None,
        *,
        pool: WorkerPool | None = None,
    ) -> Document:
        """With `pool`, the first look at the file does not wait for the engine's own workers."""
        file = identify(Path(path), password)
        info = self.cache.info(file.sha256) if self.cache else None
        return Document(self, file, info or self._describe(file, pool or self.pool))

    def _describe(self, file: PdfFile, pool: WorkerPool) -> DocumentInfo:
        # All workers load MuPDF at once, unless the file is too small to keep them busy.
        pool.warm_up(1 + file.stamp[0] // 200_000)
        try:
            info = pool.submit(partial(text_tasks.describe, file), priority=-1).result()
        except PageFailed as error:
            raise MalformedPdf(
                f"{Path(file.path).name} could not be opened. {error.cause}"
            ) from None
        if self.cache and not info.encrypted:
            self.cache.add_document(file.sha256, info)
        return info

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._pool:
            self._pool.close()
        if self.cache:
            self.cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def identify(path: Path, password: str | None = None) -> PdfFile:
    """Hash the file as it is now."""
    try:
        if not path.is_file():
            if path.is_dir():
                os.scandir(path).close()  # If it cannot be listed, that is the thing to say.
            if path.exists():
                raise NotAFile(f"{path} is not a file.")
            raise FileMissing(f"{path} does not exist.")
        with path.open("rb") as stream:
            status = os.fstat(stream.fileno())
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise FileUnreadable(f"{path} cannot be read: {error.strerror}.") from None
    if not status.st_size:
        raise MalformedPdf(f"{path.name} is empty.")
    absolute = os.path.abspath(path)  # noqa: PTH100  (resolving would rename a symlinked file)
    return PdfFile(absolute, digest, (status.st_size, status.st_mtime_ns), password)
