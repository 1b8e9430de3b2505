"""Ask the index which pages of many PDFs some queries have to look at."""

from __future__ import annotations

import threading
from collections.abc import Sequence

from pdfvision_gui.core.search.clues import HasClues, SkeletonClue
from pdfvision_gui.core.search.query import AnyQuery
from pdfvision_gui.services.documents.backend import Backend
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.index.building import add_to_index
from pdfvision_gui.store.index import IndexAnswer


class Shortlist:
    """For one search of several files. Safe to share between threads."""

    def __init__(self, engine: Backend, clues: Sequence[SkeletonClue] | None) -> None:
        """Without `clues` it rules nothing out, but still adds to the index."""
        self._index = engine.index
        self._clues = clues
        self._lookup: IndexAnswer | None = None
        self._lock = threading.Lock()

    @classmethod
    def of(cls, engine: Backend, queries: Sequence[AnyQuery]) -> Shortlist:
        known = [query for query in queries if isinstance(query, HasClues)]
        clues = [clue for query in known for clue in query.clues()]
        return cls(engine, clues if len(known) == len(queries) else None)

    def pages(self, document: Document, ocr: Ocr | None = None) -> list[int] | None:
        """The pages that may have a hit or something to report. None if any may."""
        if self._clues is None or (ocr and ocr.pages is None):
            return None
        found = self._looked_up().pages(document.file.key)
        if found is None:
            return None
        # The index knows nothing of what OCR reads, on a page or running on to it.
        scans = {page - back for page in (ocr and ocr.pages) or () for back in (0, 1)}
        return sorted((found | scans) - {0})

    def add(self, document: Document) -> None:
        """Index a PDF that has been searched whole, unless that was done before."""
        key = document.file.key
        if self._index and key not in self._looked_up() and key not in self._index:
            add_to_index(document)

    def _looked_up(self) -> IndexAnswer:
        with self._lock:
            if self._lookup is None:
                clues = self._clues or ()
                self._lookup = self._index.look_up(clues) if self._index else IndexAnswer({})
            return self._lookup
