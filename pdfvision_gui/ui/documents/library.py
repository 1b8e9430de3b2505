"""The PDFs that a window has open or searches, and the workers behind them."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pdfvision_gui.core.geometry import PageGeometry
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.workers import tasks
from pdfvision_gui.workers.pool import WorkerPool

_DRAWING_WORKERS = 2
_DRAWING_NICENESS, _READING_NICENESS = 5, 10
"""Workers can keep every core busy, and the window must not wait for one."""


class PdfId(NamedTuple):
    """A file, or a PDF inside it."""

    path: Path
    attachment: str | None = None

    @classmethod
    def of(cls, document: Document) -> PdfId:
        return cls(Path(document.file.path), document.file.attachment)

    @classmethod
    def of_hit(cls, hit: Hit) -> PdfId:
        return cls(Path(hit.file), hit.attachment)

    @property
    def name(self) -> str:
        return f"{self.attachment} in {self.path.name}" if self.attachment else self.path.name


class Viewable(NamedTuple):
    document: Document
    geometries: Sequence[PageGeometry]


def absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  (as `Engine.open` names a file)


def is_pdf(path: Path) -> bool:
    """By its name. Downloads often lack the ending, so a file with none counts."""
    return path.suffix.lower() == ".pdf" or (not path.suffix and path.is_file())


def has_changed(document: Document) -> bool:
    """Another version now lies at its path."""
    try:
        status = Path(document.file.path).stat()
    except OSError:
        return False
    return (status.st_size, status.st_mtime_ns) != document.file.stamp


class Library:
    """Needs no Qt, so that its first worker can start while Qt is still loading."""

    def __init__(self) -> None:
        self.engine = Engine(niceness=_READING_NICENESS)
        self.drawing = WorkerPool(1, niceness=_DRAWING_NICENESS)
        """Draws pages. It is apart from the engine's, so that reading and OCR cannot starve it."""
        self.drawing.warm_up(1)
        self.paths: list[Path] = []
        """All that a search of every document covers."""
        self.passwords: dict[Path, str] = {}
        self.protected: set[str] = set()
        """The SHA-256 of each PDF that was opened with a password. Its text stays off the disk."""
        self._documents: dict[Path, Document] = {}
        self._geometries: WeakKeyDictionary[Document, list[PageGeometry]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def add(self, paths: Iterable[Path]) -> None:
        self.paths = list(dict.fromkeys([*self.paths, *paths]))

    def remove(self, path: Path) -> None:
        self.paths = [other for other in self.paths if other != path]
        self.passwords.pop(path, None)
        self.forget(path)

    def forget(self, path: Path) -> None:
        """The next `document` reads the file anew."""
        with self._lock:
            self._documents.pop(path, None)

    def known(self, path: Path) -> Document | None:
        return self._documents.get(path)

    def document(self, path: Path, *, urgent: bool = False) -> Document:
        """Blocks while the file is opened."""
        if document := self.known(path):
            return document
        pool = self.drawing if urgent else None
        document = self.engine.open(path, self.passwords.get(path), pool=pool)
        if path in self.passwords:
            self.protected.add(document.file.sha256)
        with self._lock:
            return self._documents.setdefault(path, document)

    def current(self, path: Path) -> Document:
        """As `document`, but a file that has changed is opened anew."""
        if (known := self.known(path)) and has_changed(known):
            self.forget(path)
        return self.document(path)

    def viewable(self, pdf: PdfId) -> Viewable:
        """Blocks while the file is opened and its pages are measured."""
        document = self.document(pdf.path, urgent=True).attachment(pdf.attachment)
        if document not in self._geometries:
            measure = partial(tasks.geometries, document.file)
            self._geometries[document] = self.drawing.submit(measure, priority=-1).result()
        return Viewable(document, self._geometries[document])

    def widen(self) -> None:
        """Allow a second drawing worker. Before the first page shows, it would only delay it."""
        self.drawing.size = _DRAWING_WORKERS

    def close(self) -> None:
        self.drawing.close()
        self.engine.close()
