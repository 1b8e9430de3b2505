"""What was read from documents before, keyed by their content and by the extractor's version.

The cache only saves time. When it cannot be used, for whatever reason, it acts as if empty.
"""

from __future__ import annotations

import os
import pickle
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, TypeVar

from pdfvision_gui.core.limits import CACHE_BYTES
from pdfvision_gui.core.text.page import DocumentInfo
from pdfvision_gui.core.version import __version__

T = TypeVar("T")

_FILE = "text-cache-1.sqlite"
_BATCH = 256
_USE_NOTED_EVERY_SECONDS = 3600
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
_SET_UP_ATTEMPTS = 10
_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS documents (key TEXT PRIMARY KEY, used REAL NOT NULL);
CREATE TABLE IF NOT EXISTS entries (
    key TEXT NOT NULL, kind TEXT NOT NULL, page INTEGER NOT NULL,
    checksum INTEGER NOT NULL, value BLOB NOT NULL, PRIMARY KEY (key, kind, page));
"""


def cache_folder() -> Path:
    if moved := os.environ.get("PDFVISION_CACHE_DIR"):
        return Path(moved)
    import platformdirs

    return platformdirs.user_cache_path("pdfvision-gui", appauthor=False)


def clear_cache() -> int:
    """Delete the cache's own files, and nothing else in its folder. Returns the bytes freed."""
    freed = 0
    for path in cache_folder().glob(f"{_FILE}*"):
        freed += path.stat().st_size
        path.unlink()
    return freed


@cache
def _installation() -> str:
    """Changes with PyMuPDF, and with any edit to the code that reads pages."""
    package = Path(__file__).parent.parent
    edits = sum(_edits(package / part) for part in ("core", "pdf", "ocr", "workers"))
    # Asking PyMuPDF for its version would take longer than a search of the cache.
    engine = PathFinder.find_spec("pymupdf")
    with suppress(OSError):
        edits += Path(engine.origin).stat().st_mtime_ns if engine and engine.origin else 0
    return f"{edits % 2**48:x}"


def _edits(folder: Path) -> int:
    """A standalone build has no sources, and gives 0."""
    total = 0
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                total += entry.stat().st_mtime_ns
            elif entry.name != "__pycache__" and entry.is_dir():
                total += _edits(folder / entry.name)
    return total


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _checksum(key: str, kind: str, page: int, packed: bytes) -> int:
    return zlib.crc32(packed, zlib.crc32(f"{key} {kind} {page}".encode()))


def _set_up(db: sqlite3.Connection) -> None:
    db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_size_limit = 32000000;")
    # SQLite does not wait its turn when two processes change the journal mode at once.
    for _ in range(_SET_UP_ATTEMPTS):
        if db.execute("PRAGMA table_info(entries)").fetchall():
            return
        try:
            db.executescript(_SCHEMA)
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.05)


class TextCache:
    """Safe to share between threads, and its file between processes."""

    def __init__(self, most_bytes: int = CACHE_BYTES) -> None:
        self._path = cache_folder() / _FILE
        self._most_bytes = most_bytes
        self._version = f"{__version__}-{_installation()}"
        self._connection: sqlite3.Connection | None = None
        self._unwritten: dict[tuple[str, str, int], bytes] = {}
        self._dropped: set[tuple[str, str]] = set()
        self._lock = threading.RLock()

    def info(self, sha256: str) -> DocumentInfo | None:
        info: DocumentInfo | None = self.get(sha256, "info", 0)
        key, now = self._key(sha256), time.time()
        if info and self._select(
            "SELECT 1 FROM documents WHERE key = ? AND used < ?",
            (key, now - _USE_NOTED_EVERY_SECONDS),
        ):
            self._use(lambda db: db.execute("REPLACE INTO documents VALUES (?, ?)", (key, now)))
        return info

    def add_document(self, sha256: str, info: DocumentInfo) -> None:
        self.put(sha256, "info", 0, info)

    def get(self, sha256: str, kind: str, page: int) -> Any:
        if packed := self._unwritten.get((self._key(sha256), kind, page)):
            return pickle.loads(packed)
        return self._load(self._key(sha256), kind, page).get(page)

    def all(self, sha256: str, kind: str) -> dict[int, Any]:
        self.flush()
        return self._load(self._key(sha256), kind)

    def put(self, sha256: str, kind: str, page: int, value: object) -> None:
        packed = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with self._lock:
            self._unwritten[self._key(sha256), kind, page] = packed
            if len(self._unwritten) >= _BATCH:
                self.flush()

    def drop(self, sha256: str, kind: str) -> None:
        """With the next write, delete all entries of a kind."""
        with self._lock:
            self._dropped.add((self._key(sha256), kind))

    def flush(self) -> None:
        with self._lock:
            if self._unwritten:
                self._use(self._write)
                self._unwritten, self._dropped = {}, set()

    def close(self) -> None:
        with self._lock:
            self.flush()
            self._disconnect()

    def _key(self, sha256: str) -> str:
        return f"{sha256}:{self._version}"

    def _load(self, key: str, kind: str, *only_page: int) -> dict[int, Any]:
        condition = "AND page = ?" if only_page else ""
        select = f"SELECT page, checksum, value FROM entries WHERE key = ? AND kind = ? {condition}"
        # SQLite does not notice a changed byte in a value, and a wrong digit must not be served.
        return {
            page: pickle.loads(value)
            for page, checksum, value in self._select(select, (key, kind, *only_page))
            if isinstance(value, bytes) and _checksum(key, kind, page, value) == checksum
        }

    def _select(self, statement: str, parameters: tuple[object, ...]) -> list[Any]:
        return self._use(lambda db: db.execute(statement, parameters).fetchall()) or []

    def _write(self, db: sqlite3.Connection) -> None:
        entries = [
            (*name, _checksum(*name, packed), packed)
            for name, packed in self._unwritten.items()
            if name[:2] not in self._dropped
        ]
        db.executemany("DELETE FROM entries WHERE key = ? AND kind = ?", self._dropped)
        db.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", entries)
        uses = {(key, time.time()) for key in {entry[0] for entry in entries}}
        db.executemany("REPLACE INTO documents VALUES (?, ?)", uses)
        used_bytes = (
            "SELECT (page_count - freelist_count) * page_size"
            " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        while db.execute(used_bytes).fetchone()[0] > self._most_bytes and (
            oldest := db.execute("SELECT key FROM documents ORDER BY used LIMIT 1").fetchone()
        ):
            db.execute("DELETE FROM entries WHERE key = ?", oldest)
            db.execute("DELETE FROM documents WHERE key = ?", oldest)

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        with self._lock:
            try:
                with self._connect() as db:
                    return work(db)
            except OSError:
                return None
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if _code(error) not in _NO_FAULT_OF_THE_FILE:
                    self._discard()
                return None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            # Values are pickles, so a file that someone else planted must never be read.
            if hasattr(os, "getuid") and self._path.stat().st_uid != os.getuid():
                raise PermissionError(self._path)
            self._connection = sqlite3.connect(self._path, timeout=5, check_same_thread=False)
            try:
                _set_up(self._connection)
            except Exception:
                self._disconnect()
                raise
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _discard(self) -> None:
        """Delete a corrupt file, so that the next use builds a new one."""
        self._disconnect()
        try:
            clear_cache()
        except OSError:
            return
