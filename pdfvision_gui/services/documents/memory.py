"""A bound on what all open documents together keep in memory."""

from __future__ import annotations

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any


class Shelf(dict[Hashable, Any]):
    """What one document holds. It goes with the document, as an allowance refers to it weakly."""


class Allowance:
    """Once all shelves together hold more than `most`, what was unused longest is dropped."""

    def __init__(self, most: int, size: Callable[[Any], int] = lambda _: 1) -> None:
        self._most = most
        self._size = size
        self._used = 0
        self._entries: OrderedDict[tuple[int, Hashable], tuple[weakref.ref[Shelf], int]]
        self._entries = OrderedDict()
        self._lock = threading.Lock()

    def get(self, shelf: Shelf, key: Hashable) -> Any:
        with self._lock:
            if key in shelf:
                self._entries.move_to_end((id(shelf), key))
            return shelf.get(key)

    def put(self, shelf: Shelf, key: Hashable, value: object) -> None:
        size = self._size(value)
        with self._lock:
            shelf[key] = value
            self._used += size - self._entries.pop((id(shelf), key), (None, 0))[1]
            self._entries[id(shelf), key] = weakref.ref(shelf), size
            while self._used > self._most and len(self._entries) > 1:
                (_, oldest), (owner, freed) = self._entries.popitem(last=False)
                self._used -= freed
                if other := owner():
                    del other[oldest]
