"""An open casebook. Every call may block, and what it wrote is on disk when it returns."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.store.casebook.file import connect, damaged, empty_casebook, explained
from pdfvision_gui.store.casebook.history import REMOVED, Action, History, Step
from pdfvision_gui.store.files import NewFiles


class News(NamedTuple):
    """What has changed since the last look, in this window or another."""

    entries: dict[str, Entry | None]
    """In the order in which they were added; None for one that is removed."""
    undo: str | None
    redo: str | None


class Casebook:
    """For one thread at a time. Other processes may have the same file open."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._database = connect(self.path)
        self._seen = 0
        with explained(self.path):
            self._history = History(self._database)

    @classmethod
    def create(cls, path: Path) -> Casebook:
        return cls(_write_new(path, empty_casebook()))

    def copy_to(self, path: Path) -> Casebook:
        """Its history goes along. A name that is taken gets `-2`."""
        with self._transaction("DEFERRED"):
            self.homes()  # Takes the lock that keeps other windows from writing meanwhile.
            content = self._database.serialize()
        return Casebook(_write_new(path, content))

    def close(self) -> None:
        self._database.close()

    def news(self) -> News:
        with self._transaction("DEFERRED"):
            rows = self._database.execute(
                "SELECT key, revision, body FROM entries INDEXED BY entries_by_revision"
                " WHERE revision > ? ORDER BY position",
                [self._seen],
            ).fetchall()
            undo, redo = (self._history.next_label(back=back) for back in (True, False))
        try:
            bodies = {key: json.loads(body) for key, _, body in rows}
            entries = {k: None if REMOVED in b else Entry.from_json(b) for k, b in bodies.items()}
        except (ValueError, LookupError, TypeError):
            raise damaged(self.path.name) from None
        self._seen = max((revision for _, revision, _ in rows), default=self._seen)
        return News(entries, undo, redo)

    def perform(self, action: Action, reviewer: str = "") -> None:
        with self._transaction():
            self._history.perform(action, reviewer)

    def derive(self, edits: Mapping[str, Callable[[Entry], Entry]]) -> None:
        """Keep what the machine worked out. There is nothing in that to undo."""
        with self._transaction():
            for key, edit in edits.items():
                old = self._history.body(key)
                if old and REMOVED not in old:
                    self._history.write(key, edit(Entry.from_json(old)).to_json())

    def step(self, *, back: bool) -> Step | None:
        with self._transaction():
            return self._history.step(back=back)

    def holds_import(self, digest: str) -> bool:
        """Whether claims from the file with this digest are in it still."""
        with explained(self.path):
            rows = self._database.execute(
                "SELECT key FROM actions JOIN changes ON id = action WHERE digest = ?", [digest]
            )
            return any(REMOVED not in (self._history.body(k) or {}) for [k] in rows.fetchall())

    def worked_on(self) -> bool:
        """Whether anybody has done more in it than import."""
        with explained(self.path):
            rows = self._database.execute("SELECT 1 FROM actions WHERE digest IS NULL LIMIT 1")
            return bool(rows.fetchall())

    def homes(self) -> list[str]:
        """The folders in which it or its imports have been, the latest last."""
        with explained(self.path):
            rows = self._database.execute("SELECT folder FROM homes ORDER BY position")
            return [json.loads(folder) for [folder] in rows]

    def note_home(self, folder: Path) -> None:
        """Paths in entries can then be followed when a folder has moved."""
        if self.homes()[-1:] != [str(folder)]:
            with self._transaction():
                # As JSON, since a path need not be valid Unicode.
                row = [json.dumps(str(folder))]
                self._database.execute("INSERT OR REPLACE INTO homes VALUES (NULL, ?)", row)

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        with explained(self.path), self._database:
            self._database.execute(f"BEGIN {kind}")
            yield


def _write_new(path: Path, content: bytes) -> Path:
    with NewFiles(path.parent) as files:
        return files.add(path.name, content)
