"""The workers, the cache and the memory that open documents share."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Self

from pdfvision_gui.core.limits import PAGES_IN_MEMORY, SURVEYS_IN_MEMORY, UNCACHED_BYTES
from pdfvision_gui.core.text.page import DocumentInfo
from pdfvision_gui.services.documents.records import DocumentRecords, Memories, Memory
from pdfvision_gui.store.cache import Cache

if TYPE_CHECKING:
    from pdfvision_gui.store.index import Index
    from pdfvision_gui.workers.pool import WorkerPool


class Backend:
    """Safe to share between threads.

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
        self.cache = Cache() if use_cache else None
        self._memories = Memories(
            recent=Memory(PAGES_IN_MEMORY),
            packed=Memory(UNCACHED_BYTES, len),
            surveys=Memory(SURVEYS_IN_MEMORY, lambda s: min(s.page_count, SURVEYS_IN_MEMORY)),
        )
        self._fork, self._niceness = fork, niceness
        self._closed = False
        self._workers = workers
        self._pool: WorkerPool | None = None
        self._index: Index | None = None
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

    @property
    def index(self) -> Index | None:
        """None without the cache."""
        from pdfvision_gui.store.index import Index

        with self._lock:
            if self.cache and self._index is None:
                self._index = Index()
            return self._index

    def records(self, key: str, info: DocumentInfo) -> DocumentRecords:
        """Those of a document that needs a password never reach the disk."""
        cache = None if info.needs_password else self.cache
        return DocumentRecords(key, info.page_count, cache, self._memories)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._pool:
            self._pool.close()
        if self.cache:
            self.cache.close()
        if self._index:
            self._index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
