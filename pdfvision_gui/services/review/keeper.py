"""The casebook that a window works in: none yet, an unnamed one, or a named one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.store.casebook.book import Casebook
from pdfvision_gui.store.casebook.drafts import Draft, draft_paths, drafts_folder
from pdfvision_gui.store.casebook.file import SUFFIX, CasebookFailed
from pdfvision_gui.store.casebook.history import Action


class Unnamed(NamedTuple):
    """Work that was left without a name, by a crash or by closing the window."""

    path: Path
    claims: int
    reviewed: int
    changed: datetime
    subject: str
    """The file that its first claim came from, or else a PDF that it cites."""


class Keeper:
    """For one thread. Every call may block."""

    def __init__(self) -> None:
        self.book: Casebook | None = None
        self._draft: Draft | None = None

    @property
    def named(self) -> Path | None:
        return self.book.path if self.book and not self._draft else None

    def writable(self) -> Casebook:
        return self.book or self.start_new()

    def start_new(self) -> Casebook:
        draft = Draft.new()
        return self._adopt(Casebook(draft.path), draft)

    def open(self, path: Path) -> None:
        if self.book and self.book.path == path:
            return
        book, draft = Casebook(path), None
        try:
            # A damaged one must not take the place of the one that is open.
            with closing(Casebook(path)) as trial:
                trial.news()
            if path.parent == drafts_folder() and not (draft := Draft.take(path)):
                raise CasebookFailed("That work is open in another window.", "Continue it there.")
        except PdfVisionError:
            book.close()
            raise
        self._adopt(book, draft)

    def save_as(self, path: Path) -> Path:
        path = path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)
        if path != self.named:
            copy = self.book.copy_to(path) if self.book else Casebook.create(path)
            draft, self._draft = self._draft, None
            path = self._adopt(copy, None).path
            if draft:
                draft.discard()
        return path

    def salvage(self, entries: Iterable[Entry], homes: Iterable[str]) -> None:
        """Go on in an unnamed casebook, because the one that holds `entries` takes no writes."""
        book = self.start_new()
        for home in homes:
            book.note_home(Path(home))
        book.perform(Action("recovery", added=tuple(entries)))

    def close(self) -> None:
        """An unnamed casebook is kept if it holds anything that importing again would not give."""
        book, draft = self.book, self._draft
        self.book = self._draft = None
        precious = True
        if book:
            with closing(book), suppress(CasebookFailed):
                precious = not draft or book.worked_on()
        if draft:
            draft.release() if precious else draft.discard()

    def unnamed(self) -> list[Unnamed]:
        """The latest first."""
        found = []
        for book in _free_drafts():
            with suppress(CasebookFailed, OSError):
                if entries := [entry for entry in book.news().entries.values() if entry]:
                    changed = datetime.fromtimestamp(book.path.stat().st_mtime)
                    reviewed = sum(entry.verdict is not None for entry in entries)
                    first = entries[0]
                    subject = first.source or next((piece.file for piece in first.evidence), "")
                    found.append(Unnamed(book.path, len(entries), reviewed, changed, subject))
        return found

    def unnamed_with(self, digest: str) -> Path | None:
        """Unnamed work on the claims file that has this digest."""
        holders = []
        for book in _free_drafts():
            with suppress(CasebookFailed):
                holders += [book.path] * book.holds_import(digest)
        return holders[0] if holders else None

    def discard(self, path: Path) -> None:
        if draft := Draft.take(path):
            draft.discard()

    def _adopt(self, book: Casebook, draft: Draft | None) -> Casebook:
        self.close()
        self.book, self._draft = book, draft
        if not draft:
            with suppress(CasebookFailed):  # One that is read-only can still be looked at.
                book.note_home(book.path.parent)
        return book


def _free_drafts() -> Iterator[Casebook]:
    for path in draft_paths():
        if draft := Draft.take(path):
            draft.release()
            with suppress(CasebookFailed), closing(Casebook(path)) as book:
                yield book
