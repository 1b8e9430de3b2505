"""Records that were worked out from PDFs before, keyed by each PDF's content."""

from __future__ import annotations

import logging
import os
import sqlite3
import threading
import time
import zlib
from array import array
from collections.abc import Sequence
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import msgspec
import zstandard

from pdfvision_gui.core.limits import CACHE_BYTES
from pdfvision_gui.core.version import __version__
from pdfvision_gui.store.cache_file import CacheFile, used_bytes

FORMAT = 4
"""Raise this when a cached record changes its shape, or the same PDF would give another record.

It covers the index too. A release that leaves it alone keeps its users' caches.
"""

_log = logging.getLogger(__name__)

_BATCH = 256
_USE_NOTED_EVERY_SECONDS = 3600
_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, used REAL NOT NULL);
CREATE TABLE IF NOT EXISTS records (
    document INTEGER NOT NULL, kind TEXT NOT NULL, page INTEGER NOT NULL,
    checksum INTEGER NOT NULL, value BLOB NOT NULL, PRIMARY KEY (document, kind, page));
CREATE TABLE IF NOT EXISTS files (
    path BLOB PRIMARY KEY, stamp TEXT NOT NULL, sha256 TEXT NOT NULL) WITHOUT ROWID
"""
_RECORDS = """
SELECT page, checksum, value FROM records
WHERE document = (SELECT id FROM documents WHERE key = ?) AND kind = ?
    AND page IN (SELECT value FROM json_each(?))
"""


class _Zstandard(threading.local):
    """Making these takes as long as a small record does, and threads must not share them."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_zstandard = _Zstandard()


def pack(record: object) -> bytes | None:
    """Compressed MessagePack. None for a record with text that is not valid Unicode."""
    try:
        return _zstandard.compress(msgspec.msgpack.encode(record, enc_hook=_from_array))
    except UnicodeEncodeError:
        return None


def unpack(packed: bytes, record_type: Any) -> Any:
    """None if it holds no record of that type."""
    try:
        return _decoder(record_type).decode(_zstandard.decompress(packed))
    except (msgspec.DecodeError, zstandard.ZstdError):
        _log.warning("A cached record is no %s, and is worked out again", record_type)
        return None


def versioned(key: str) -> str:
    """Another MuPDF may read the same PDF differently."""
    return f"{key}:{_pdf_engine()}"


class Cache:
    """Packed records, each under a document's key, a kind and a page.

    Safe to share between threads, and its file between processes.
    """

    def __init__(self, most_bytes: int = CACHE_BYTES) -> None:
        self._file = CacheFile("text-cache", FORMAT, _SCHEMA)
        self._most_bytes = most_bytes
        self._unwritten: dict[tuple[str, str, int], bytes] = {}
        self._hashes: dict[bytes, tuple[str, str]] = {}
        self._used: set[str] = set()
        self._lock = threading.RLock()

    def get(self, key: str, kind: str, page: int) -> bytes | None:
        return self.get_many(key, kind, [page]).get(page)

    def get_many(self, key: str, kind: str, pages: Sequence[int]) -> dict[int, bytes]:
        """By page, as far as they are there."""
        key, unwritten = versioned(key), self._unwritten
        found = {page: packed for page in pages if (packed := unwritten.get((key, kind, page)))}
        if len(found) < len(pages):
            for page, checksum, value in self._file.select(_RECORDS, key, kind, str(list(pages))):
                # SQLite does not notice a changed byte, and a wrong digit must not be served.
                if isinstance(value, bytes) and _checksum(key, kind, page, value) == checksum:
                    found.setdefault(page, value)
        return found

    def put(self, key: str, kind: str, page: int, packed: bytes) -> None:
        with self._lock:
            self._unwritten[versioned(key), kind, page] = packed
            if len(self._unwritten) >= _BATCH:
                self.flush()

    def note_use(self, key: str) -> None:
        """The documents unused longest are the first to make room."""
        key, long_ago = versioned(key), time.time() - _USE_NOTED_EVERY_SECONDS
        if self._file.select("SELECT 1 FROM documents WHERE key = ? AND used < ?", key, long_ago):
            with self._lock:
                self._used.add(key)

    def hash_of(self, path: str, stamp: str) -> str | None:
        """The SHA-256 that the file had when it last had this stamp."""
        select = "SELECT sha256 FROM files WHERE path = ? AND stamp = ?"
        rows = self._file.select(select, os.fsencode(path), stamp)
        return rows[0][0] if rows else None

    def put_hash(self, path: str, stamp: str, sha256: str) -> None:
        with self._lock:
            self._hashes[os.fsencode(path)] = stamp, sha256

    def forget_hash(self, path: str) -> None:
        with self._lock:
            self._hashes.pop(os.fsencode(path), None)
            delete = "DELETE FROM files WHERE path = ?"
            self._file.transact(lambda db: db.execute(delete, [os.fsencode(path)]))

    def flush(self) -> None:
        with self._lock:
            if self._unwritten or self._hashes or self._used:
                self._file.transact(self._write)
                self._unwritten, self._hashes, self._used = {}, {}, set()

    def close(self) -> None:
        self.flush()
        self._file.close()

    def _write(self, db: sqlite3.Connection) -> None:
        used = self._used | {key for key, _, _ in self._unwritten}
        db.executemany(
            "INSERT INTO documents (key, used) VALUES (?, ?)"
            " ON CONFLICT (key) DO UPDATE SET used = excluded.used",
            [(key, time.time()) for key in used],
        )
        db.executemany(
            "REPLACE INTO records SELECT id, ?2, ?3, ?4, ?5 FROM documents WHERE key = ?1",
            [(*name, _checksum(*name, packed), packed) for name, packed in self._unwritten.items()],
        )
        db.executemany(
            "REPLACE INTO files VALUES (?, ?, ?)",
            [(path, *known) for path, known in self._hashes.items()],
        )
        while used_bytes(db) > self._most_bytes and (
            oldest := db.execute("SELECT id, key FROM documents ORDER BY used LIMIT 1").fetchone()
        ):
            number, key = oldest
            db.execute("DELETE FROM records WHERE document = ?", [number])
            db.execute("DELETE FROM documents WHERE id = ?", [number])
            db.execute("DELETE FROM files WHERE sha256 = ?", [key.partition(":")[0]])


def _checksum(key: str, kind: str, page: int, packed: bytes) -> int:
    return zlib.crc32(packed, zlib.crc32(f"{key} {kind} {page}".encode()))


@cache
def _decoder(record_type: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(record_type, dec_hook=_to_array)


def _from_array(value: object) -> tuple[str, bytes]:
    if not isinstance(value, array):
        raise NotImplementedError(f"A {type(value).__name__} cannot be cached.")
    return value.typecode, value.tobytes()


def _to_array(_: type, packed: tuple[str, bytes]) -> array[Any]:
    return array(*packed)


@cache
def _pdf_engine() -> str:
    """PyMuPDF's version. Importing it, or `importlib.metadata`, takes longer than a search."""
    spec = PathFinder.find_spec("pymupdf")
    if spec and spec.origin:
        for folder in Path(spec.origin).parent.parent.glob("[Pp]y[Mm]u[Pp][Dd][Ff]-*.dist-info"):
            return folder.stem.partition("-")[2]
    return __version__  # A standalone build brings its own.
