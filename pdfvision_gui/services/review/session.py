"""The casebook that a window works in: none yet, an unnamed one, or a named one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.review import Entry, TieOut
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.store.casebook.book import Casebook
from pdfvision_gui.store.casebook.file import SUFFIX, CasebookFailed
from pdfvision_gui.store.casebook.history import Action
from pdfvision_gui.store.casebook.secret_filter import SecretFilter
from pdfvision_gui.store.casebook.unnamed import UnnamedLock, unnamed_folder, unnamed_paths


class UnnamedWork(NamedTuple):
    """Work that was left without a name, by a crash or by closing the window."""

    path: Path
    claims: int
    reviewed: int
    changed: datetime
    subject: str
    """Its memo, the file that its first claim came from, or else a PDF that it cites."""


class CasebookSession:
    """For one thread. Every call may block.

    `protected` holds the SHA-256 of each PDF that needs a password, and may grow.
    """

    def __init__(self, protected: Set[str] = frozenset()) -> None:
        self.book: Casebook | None = None
        self._lock: UnnamedLock | None = None
        self._secrets = SecretFilter(protected)

    @property
    def named(self) -> Path | None:
        return self.book.path if self.book and not self._lock else None

    def writable(self) -> Casebook:
        return self.book or self.start_new()

    def start_new(self) -> Casebook:
        lock = UnnamedLock.new()
        return self._adopt(Casebook(lock.path, self._secrets), lock)

    def open(self, path: Path) -> None:
        if self.book and self.book.path == path:
            return
        book, lock = Casebook(path, self._secrets), None
        try:
            book.contents()  # A damaged one must not take the place of the one that is open.
            if path.parent == unnamed_folder() and not (lock := UnnamedLock.take(path)):
                raise CasebookFailed("That work is open in another window.", "Continue it there.")
        except PdfVisionError:
            book.close()
            raise
        self._adopt(book, lock)

    def save_as(self, path: Path) -> Path:
        path = path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)
        if path != self.named:
            copy = self.book.copy_to(path) if self.book else Casebook.create(path, self._secrets)
            lock, self._lock = self._lock, None
            path = self._adopt(copy, None).path
            if lock:
                lock.discard()
        return path

    def salvage(self, entries: Iterable[Entry], tie_out: TieOut | None, homes: list[str]) -> None:
        """Go on in an unnamed casebook, because the one that holds `entries` takes no writes."""
        digest = _salvage_digest(self.named) if self.named else None
        book = self.start_new()
        for home in homes:
            book.note_home(Path(home))
        book.perform(Action("recovery", added=tuple(entries), tie_out=tie_out, digest=digest))

    def salvaged_from(self, path: Path) -> Path | None:
        """The unnamed casebook with the changes that the one at `path` would not take."""
        return self.find_unnamed(lambda book: book.holds_import(_salvage_digest(path)))

    def close(self) -> None:
        """An unnamed casebook is kept if it holds anything that importing again would not give."""
        book, lock = self.book, self._lock
        self.book = self._lock = None
        precious = True
        if book:
            with closing(book), suppress(CasebookFailed):
                precious = not lock or book.worked_on()
        if lock:
            lock.release() if precious else lock.discard()

    def unnamed(self) -> list[UnnamedWork]:
        """The latest first."""
        found = []
        for book in _free_unnamed():
            with suppress(CasebookFailed, OSError):
                entries, tie_out = book.contents()
                if entries:
                    changed = datetime.fromtimestamp(book.path.stat().st_mtime)
                    reviewed = sum(entry.verdict is not None for entry in entries)
                    subject = tie_out.memo.file if tie_out else _subject(entries[0])
                    found.append(UnnamedWork(book.path, len(entries), reviewed, changed, subject))
        return found

    def find_unnamed(self, is_wanted: Callable[[Casebook], bool]) -> Path | None:
        """The latest such casebook that no window has open."""
        for book in _free_unnamed():
            with suppress(CasebookFailed):
                if is_wanted(book):
                    return book.path
        return None

    def discard(self, path: Path) -> None:
        if lock := UnnamedLock.take(path):
            lock.discard()

    def _adopt(self, book: Casebook, lock: UnnamedLock | None) -> Casebook:
        self.close()
        self.book, self._lock = book, lock
        if not lock:
            with suppress(CasebookFailed):  # One that is read-only can still be looked at.
                book.note_home(book.path.parent)
        return book


def _subject(entry: Entry) -> str:
    return entry.source or next((hit.file for hit in entry.evidence), "")


def _salvage_digest(path: Path) -> str:
    return f"salvaged from {path.as_uri()}"


def _free_unnamed() -> Iterator[Casebook]:
    for path in unnamed_paths():
        if lock := UnnamedLock.take(path):
            lock.release()
            with suppress(CasebookFailed), closing(Casebook(path)) as book:
                yield book
