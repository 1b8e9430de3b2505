"""What has been worked out about one document: kept in memory, and in the cache if it may be."""

from __future__ import annotations

import itertools
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from cachetools import LRUCache

from pdfvision_gui.core.text.page import PageSurvey
from pdfvision_gui.store.cache import Cache, pack, unpack


class Memory:
    """A bound on what all open documents together hold. What was unused longest is dropped."""

    def __init__(self, most: int, size: Callable[[Any], int] | None = None) -> None:
        self._values: LRUCache[tuple[int, Hashable], Any] = LRUCache(most, size)
        self._released: list[int] = []
        self._lock = threading.Lock()

    def get(self, owner: int, key: Hashable) -> Any:
        with self._lock:
            return self._values.get((owner, key))

    def put(self, owner: int, key: Hashable, value: object) -> None:
        with self._lock:
            self._sweep()
            if self._values.getsizeof(value) <= self._values.maxsize:
                self._values[owner, key] = value

    def release(self, owner: int) -> None:
        """Drop an owner's values. The garbage collector calls this, maybe in the midst of `put`."""
        self._released.append(owner)
        if self._lock.acquire(blocking=False):
            try:
                self._sweep()
            finally:
                self._lock.release()

    def _sweep(self) -> None:
        while self._released:
            owner = self._released.pop()
            for key in [key for key in self._values if key[0] == owner]:
                del self._values[key]


class Surveys(dict[int, PageSurvey]):
    """A document's, by page, as far as they are in memory."""

    def __init__(self, page_count: int) -> None:
        self.page_count = page_count


class Memories(NamedTuple):
    recent: Memory
    packed: Memory
    surveys: Memory


class DocumentRecords:
    """Records by kind and page. Without a `cache`, they are kept `packed` in memory instead."""

    _owners = itertools.count()

    def __init__(self, key: str, page_count: int, cache: Cache | None, memories: Memories) -> None:
        self._key, self._page_count = key, page_count
        self._cache = cache
        self._recent, self._packed, self._surveyed = memories
        self._surveys: Callable[[], Surveys | None] = lambda: None
        self._lock = threading.Lock()
        self._owner = next(self._owners)
        self.failures: dict[tuple[str, int], Any] = {}
        """Stand in for records while the document is open: another run may well succeed."""
        for memory in memories:
            weakref.finalize(self, memory.release, self._owner).atexit = False

    def surveys(self) -> Surveys:
        """The same table for as long as a caller, or the shared memory, holds on to it."""
        with self._lock:
            surveys = self._surveys()
            if surveys is None:
                surveys = Surveys(self._page_count)
                stand_ins = list(self.failures.values())
                surveys.update((s.number, s) for s in stand_ins if isinstance(s, PageSurvey))
                self._surveys = weakref.ref(surveys)
                self._surveyed.put(self._owner, None, surveys)
            return surveys

    def get(self, kind: str, page: int, record_type: Any) -> Any:
        """None if it is not known, or no longer."""
        name = kind, page
        record = self.failures.get(name) or self._recent.get(self._owner, name)
        if record is None:
            record = self.load(kind, [page], record_type).get(page)
            if record is not None:
                self._recent.put(self._owner, name, record)
        return record

    def put(self, kind: str, page: int, record: object, *, lasting: bool = True) -> None:
        self._recent.put(self._owner, (kind, page), record)
        if lasting:
            self.save(kind, page, record)

    def load(self, kind: str, pages: Sequence[int], record_type: Any) -> dict[int, Any]:
        """By page, for a caller that holds on to the records itself."""
        if self._cache:
            stored = self._cache.get_many(self._key, kind, pages)
        else:
            stored = {page: self._packed.get(self._owner, (kind, page)) for page in pages}
        records = ((page, unpack(data, record_type)) for page, data in stored.items() if data)
        return {page: record for page, record in records if record is not None}

    def save(self, kind: str, page: int, record: object) -> None:
        if packed := pack(record):
            if self._cache:
                self._cache.put(self._key, kind, page, packed)
            else:
                self._packed.put(self._owner, (kind, page), packed)

    def flush(self) -> None:
        if self._cache:
            self._cache.flush()
