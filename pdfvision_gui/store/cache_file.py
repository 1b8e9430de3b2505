"""An SQLite file in the cache folder: private, shared between processes, and never needed.

Whatever is in such a file can be worked out again from the PDFs. So a damaged one is deleted and
built anew, and one that cannot be used acts as if it were empty.
"""

from __future__ import annotations

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

_log = logging.getLogger(__name__)

_OUR_FILES = ("text-cache-[0-9]*.sqlite*", "text-index-[0-9]*.sqlite*")
_SET_UP_ATTEMPTS = 20
_NO_FAULT_OF_THE_FILE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
_USED_BYTES = (
    "SELECT (page_count - freelist_count) * page_size"
    " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)


def cache_folder() -> Path:
    if moved := os.environ.get("PDFVISION_CACHE_DIR"):
        return Path(moved)
    import platformdirs

    return platformdirs.user_cache_path("pdfvision-gui", appauthor=False)


def clear_cache() -> int:
    """Delete the cache and the index, and nothing else in their folder. Returns the bytes freed."""
    return _delete(path for pattern in _OUR_FILES for path in cache_folder().glob(pattern))


def used_bytes(db: sqlite3.Connection) -> int:
    return int(db.execute(_USED_BYTES).fetchone()[0])


class CacheFile:
    """The file `name-version.sqlite`. Making it deletes the files of older versions.

    Safe to share between threads. A `durable` file waits for the disk, so that a power cut cannot
    damage it unnoticed: that is for contents with no checksums of their own.
    """

    def __init__(self, name: str, version: int, schema: str, *, durable: bool = False) -> None:
        self.path = cache_folder() / f"{name}-{version}.sqlite"
        self._older = [f"{name}-{older}.sqlite*" for older in range(1, version)]
        self._schema = schema
        self._synchronous = "NORMAL" if durable else "OFF"
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.RLock()

    def select(self, statement: str, *parameters: object) -> Sequence[Any]:
        return self.transact(lambda db: db.execute(statement, parameters).fetchall()) or []

    def transact(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        """Do all of `work`, or else none of it and return None."""
        with self._lock:
            try:
                with self._connect() as db:
                    return work(db)
            except OSError as error:
                _log.info("%s cannot be used: %s", self.path.name, error.strerror)
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if _code(error) in _NO_FAULT_OF_THE_FILE:
                    _log.info("%s cannot be used: %s", self.path.name, error)
                else:
                    _log.warning("%s is damaged (error %d)", self.path.name, _code(error))
                    self.delete()
            return None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def delete(self) -> None:
        """The next use builds a new file."""
        with self._lock, suppress(OSError):
            self.close()
            _delete(self.path.parent.glob(f"{self.path.name}*"))

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            folder = self.path.parent
            if not self.path.exists():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
                with suppress(OSError):
                    _delete(path for pattern in self._older for path in folder.glob(pattern))
            # Whoever planted a file in a shared folder could read our text, or feed us theirs.
            if hasattr(os, "getuid") and self.path.stat().st_uid != os.getuid():
                raise PermissionError(0, "it belongs to another user")
            self._connection = sqlite3.connect(self.path, timeout=5, check_same_thread=False)
            try:
                self._set_up(self._connection)
            except Exception:
                self.close()
                raise
        return self._connection

    def _set_up(self, db: sqlite3.Connection) -> None:
        db.execute(f"PRAGMA synchronous = {self._synchronous}")
        db.execute("PRAGMA journal_size_limit = 32000000").fetchall()
        # SQLite does not wait its turn when two processes change the journal mode at once.
        for attempts_left in reversed(range(_SET_UP_ATTEMPTS)):
            if db.execute("PRAGMA user_version").fetchone()[0]:
                return
            try:
                db.executescript(
                    "PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL;"
                    f"BEGIN IMMEDIATE; {self._schema}; PRAGMA user_version = 1; COMMIT;"
                )
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or not attempts_left:
                    raise
                db.rollback()
                time.sleep(0.05)


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _delete(paths: Iterable[Path]) -> int:
    freed = 0
    for path in list(paths):
        with suppress(FileNotFoundError):  # Another process was quicker.
            freed += path.stat().st_size
            path.unlink()
    return freed
