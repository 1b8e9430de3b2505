"""The casebook's format, and what can go wrong with its file."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pdfvision_gui.core.errors import PdfVisionError

SUFFIX = ".casebook"
FORMAT_VERSION = 2

_APPLICATION_ID = int.from_bytes(b"PVCB")
_LOCK_WAIT_SECONDS = 2.0
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE entries (
    position INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL, body TEXT NOT NULL
);
CREATE INDEX entries_by_revision ON entries (revision);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY, label TEXT NOT NULL, reviewer TEXT NOT NULL,
    at TEXT NOT NULL, sitting TEXT NOT NULL, state TEXT NOT NULL, digest TEXT
);
CREATE TABLE changes (
    action INTEGER NOT NULL, key TEXT NOT NULL, old TEXT NOT NULL, new TEXT NOT NULL,
    PRIMARY KEY (action, key)
);
CREATE INDEX changes_by_key ON changes (key);
CREATE TABLE homes (position INTEGER PRIMARY KEY, folder TEXT NOT NULL UNIQUE);
"""


class CasebookFailed(PdfVisionError):
    code = "casebook_failed"


class CasebookTooNew(CasebookFailed):
    default_remedy = "Update pdfvision to open it. The file has not been changed."


def is_casebook(path: Path) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with path.open("rb") as stream:
            return stream.read(16) == b"SQLite format 3\0"
    except OSError:
        return False


def empty_casebook() -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        return database.serialize()


def connect(path: Path) -> sqlite3.Connection:
    """It keeps SQLite's rollback journal: a write-ahead log would make three files of one."""
    # SQLite takes a Windows share as part of the path, and refuses it as the address's host.
    address = re.sub("^file://(?!/)", "file:////", path.as_uri())
    with explained(path):
        database = sqlite3.connect(
            f"{address}?mode=rw",
            uri=True,
            timeout=_LOCK_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            _check_format(database, path)
            # What is overwritten may be the text of a PDF that needs a password.
            database.execute("PRAGMA secure_delete = ON")
        except BaseException:
            database.close()
            raise
    return database


def format_of(database: sqlite3.Connection) -> int:
    [version] = database.execute("PRAGMA user_version").fetchone()
    return int(version)


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    [application] = database.execute("PRAGMA application_id").fetchone()
    version = format_of(database)
    if application != _APPLICATION_ID:
        raise CasebookFailed(f"{path.name} is not a casebook.", "Choose another file.")
    if version > FORMAT_VERSION:
        raise CasebookTooNew(
            f"{path.name} comes from a newer pdfvision: its format is {version}, "
            f"and this one reads up to {FORMAT_VERSION}."
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise _explain(path.name, error) from None


def _explain(name: str, error: sqlite3.Error) -> CasebookFailed:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            return CasebookFailed(f"Another program has locked {name}.", "Close it there.")
        case sqlite3.SQLITE_READONLY:
            return CasebookFailed(f"{name} is read-only, or was moved.", "Save it elsewhere.")
        case sqlite3.SQLITE_FULL:
            return CasebookFailed(f"The disk that holds {name} is full.", "Free some space.")
        case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
            return damaged(name)
    return CasebookFailed(f"{name} cannot be used: {error}.", "Check that it is still there.")


def damaged(name: str) -> CasebookFailed:
    return CasebookFailed(f"{name} is damaged, or is not a casebook.", "Open a backup of it.")
