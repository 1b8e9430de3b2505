"""What has been read of one document: in memory, or else in the cache."""

from __future__ import annotations

import pickle
import zlib
from typing import TYPE_CHECKING, Any

from pdfvision_gui.core.text.page import DocumentInfo, PageSurvey
from pdfvision_gui.services.documents.memory import Shelf

if TYPE_CHECKING:
    from pdfvision_gui.services.documents.engine import Engine

_SURVEY, _SURVEYS = "survey", "surveys"


class PageStore:
    def __init__(self, engine: Engine, sha256: str, info: DocumentInfo) -> None:
        self._engine = engine
        self._sha256 = sha256
        self._page_count = info.page_count
        # The text of an encrypted document never reaches the disk.
        self._cache = None if info.encrypted else engine.cache
        self._recent, self._packed = Shelf(), Shelf()
        self._failures: dict[tuple[str, int], object] = {}
        self.surveys = self._cached_surveys()

    def add_survey(self, survey: PageSurvey) -> None:
        """From one thread at a time."""
        new = survey.number not in self.surveys
        self.surveys[survey.number] = survey
        if new and self._cache:
            if len(self.surveys) < self._page_count or self._failures:
                self._cache.put(self._sha256, _SURVEY, survey.number, survey)
            else:
                # In one piece, they load several times as fast.
                self._cache.put(self._sha256, _SURVEYS, 0, self.surveys)
                self._cache.drop(self._sha256, _SURVEY)

    def recall(self, kind: str, number: int) -> Any:
        """None if it is not known, or no longer."""
        key = kind, number
        value = self._failures.get(key) or self._engine.recent.get(self._recent, key)
        if value is None:
            if self._cache:
                value = self._cache.get(self._sha256, kind, number)
            elif packed := self._engine.uncached.get(self._packed, key):
                value = pickle.loads(zlib.decompress(packed))
            if value is not None:
                self._engine.recent.put(self._recent, key, value)
        return value

    def keep(self, kind: str, number: int, value: object) -> None:
        self._engine.recent.put(self._recent, (kind, number), value)
        if self._cache:
            self._cache.put(self._sha256, kind, number, value)
        else:
            packed = zlib.compress(pickle.dumps(value), 1)
            self._engine.uncached.put(self._packed, (kind, number), packed)

    def keep_failure(self, kind: str, number: int, value: object) -> None:
        """Only while the document is open: another run may well succeed."""
        self._failures[kind, number] = value

    def flush(self) -> None:
        if self._cache:
            self._cache.flush()

    def _cached_surveys(self) -> dict[int, PageSurvey]:
        if not self._cache:
            return {}
        return self._cache.get(self._sha256, _SURVEYS, 0) or self._cache.all(self._sha256, _SURVEY)
