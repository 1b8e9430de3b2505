"""An open casebook. Every call may block, and what it wrote is on disk when it returns."""

from __future__ import annotations

import json
import logging
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from pdfvision_gui.core.claims.review import Entry, TieOut
from pdfvision_gui.store.casebook.file import (
    FORMAT_VERSION,
    CasebookFailed,
    connect,
    damaged,
    empty_casebook,
    explained,
    format_of,
)
from pdfvision_gui.store.casebook.history import Action, History, Step
from pdfvision_gui.store.casebook.rows import REMOVED, TIE_OUT, Body, migrate, rewrite_entries
from pdfvision_gui.store.casebook.secret_filter import SecretFilter
from pdfvision_gui.store.files import NewFiles

_log = logging.getLogger(__name__)


class CasebookUpdate(NamedTuple):
    """What has changed since the last look, in this window or another."""

    entries: dict[str, Entry | None]
    """In the order in which they were added; None for one that is removed."""
    tie_out: TieOut | None = None
    """The same object for as long as it has not changed."""
    undo: str | None = None
    redo: str | None = None
    is_whole: bool = True
    """`entries` has all that there are."""


class Casebook:
    """For one thread at a time. Other processes may have the same file open, or replace it."""

    def __init__(self, path: Path, secrets: SecretFilter | None = None) -> None:
        self.path = path.absolute()
        self._secrets = secrets or SecretFilter(frozenset())
        self._seen: int | None = None
        """The last revision that `changes` has reported."""
        self._tie_out: TieOut | None = None
        self._scrubbed: set[str] = set()
        self._identity, self._data_version = _identity(self.path), None
        database = _connect_migrated(self.path)
        with explained(self.path):
            self._history = History(database, self._secrets)

    @classmethod
    def create(cls, path: Path, secrets: SecretFilter | None = None) -> Casebook:
        return cls(_write_new(path, empty_casebook()), secrets)

    @property
    def _database(self) -> sqlite3.Connection:
        return self._history.database

    def copy_to(self, path: Path) -> Casebook:
        """Its history goes along. A name that is taken gets `-2`."""
        with self._transaction("DEFERRED"):
            self.homes()  # Takes the lock that keeps other windows from writing meanwhile.
            content = self._database.serialize()
        return Casebook(_write_new(path, content), self._secrets)

    def close(self) -> None:
        self._database.close()

    def changes(self) -> CasebookUpdate:
        self._follow_file()
        self._scrub()
        update, self._seen = self._read(self._seen, self._tie_out)
        self._tie_out = update.tie_out
        return update

    def contents(self) -> tuple[list[Entry], TieOut | None]:
        whole, _ = self._read(None, None)
        return [entry for entry in whole.entries.values() if entry], whole.tie_out

    def perform(self, action: Action, reviewer: str = "") -> None:
        with self._writing():
            self._history.perform(action, reviewer)

    def derive(self, edits: Mapping[str, Callable[[Entry], Entry]]) -> None:
        """Keep what the machine worked out. There is nothing in that to undo."""
        history = self._history
        with self._writing():
            for key, edit in edits.items():
                old = history.body(key)
                if old and REMOVED not in old:
                    history.write(key, history.encode(edit(history.decode(old))))

    def has_tie_out(self, tie_out: TieOut | None) -> bool:
        """Whether `changes` last gave this one, and it has not been changed since."""
        with explained(self.path):
            newer = "SELECT 1 FROM entries WHERE key = ? AND revision > ?"
            rows = self._database.execute(newer, [TIE_OUT, self._seen or 0]).fetchall()
        return not rows and tie_out == self._tie_out

    def step(self, *, back: bool) -> Step | None:
        with self._writing():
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
            with self._writing():
                # As JSON, since a path need not be valid Unicode.
                row = [json.dumps(str(folder))]
                self._database.execute("INSERT OR REPLACE INTO homes VALUES (NULL, ?)", row)

    def _read(self, since: int | None, tie_out: TieOut | None) -> tuple[CasebookUpdate, int]:
        """What was written after a revision, and the latest revision."""
        with self._transaction("DEFERRED"):
            rows = self._database.execute(
                "SELECT key, revision, body FROM entries INDEXED BY entries_by_revision"
                " WHERE revision > ? ORDER BY position",
                [since or 0],
            ).fetchall()
            undo, redo = (self._history.next_label(back=back) for back in (True, False))
        entries: dict[str, Entry | None] = {}
        tie_out = None if since is None else tie_out
        with _decoding(self.path):
            for key, _, text in rows:
                body = json.loads(text)
                if key == TIE_OUT:
                    tie_out = None if REMOVED in body else msgspec.convert(body, TieOut)
                else:
                    entries[key] = None if REMOVED in body else self._history.decode(body)
        latest = max((revision for _, revision, _ in rows), default=since or 0)
        return CasebookUpdate(entries, tie_out, undo, redo, is_whole=since is None), latest

    def _follow_file(self) -> None:
        """A sync client replaces the file by a copy, which may be older or newer than ours."""
        identity = _identity(self.path)
        if identity and identity != self._identity:
            _log.info("The casebook's file was replaced; attaching to the new one.")
            replaced, self._history.database = self._database, _connect_migrated(self.path)
            replaced.close()
            self._identity, self._seen, self._data_version = identity, None, None
            self._scrubbed.clear()
        with self._transaction("DEFERRED"):
            [latest] = self._database.execute("SELECT max(revision) FROM entries").fetchone()
            [version] = self._database.execute("PRAGMA data_version").fetchone()
            if version != self._data_version and (
                self._history.restore_lost() or (latest or 0) < (self._seen or 0)
            ):
                self._seen = None
        self._data_version = version

    def _scrub(self) -> None:
        """Format 1 and packs bring in the text of PDFs that turn out to need a password."""

        def conceal(body: Body) -> Entry:
            return self._secrets.conceal(self._history.decode(body))

        for sha256 in set(self._secrets.protected) - self._scrubbed:
            # A file that takes no writes now can still be read, and is tried again.
            with suppress(CasebookFailed):
                with self._transaction(), _decoding(self.path):
                    rewrite_entries(self._database, conceal, sha256)
                self._scrubbed.add(sha256)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._follow_file()
        with self._transaction():
            yield

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        with explained(self.path), self._history.transaction(kind):
            yield


def _connect_migrated(path: Path) -> sqlite3.Connection:
    """A casebook of an earlier format that cannot be written is migrated in memory, to be read."""
    database = connect(path)
    try:
        with explained(path), _decoding(path):
            if format_of(database) == FORMAT_VERSION:
                return database
            _log.info("Migrating a casebook from format %d.", format_of(database))
            try:
                migrate(database)
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_READONLY:
                    raise
                with closing(database) as read_only:
                    database = sqlite3.connect(
                        ":memory:", isolation_level=None, check_same_thread=False
                    )
                    read_only.backup(database)
                migrate(database)
                database.execute("PRAGMA query_only = ON")
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError):
        raise damaged(path.name) from None


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _write_new(path: Path, content: bytes) -> Path:
    with NewFiles(path.parent) as files:
        return files.add(path.name, content)
