"""Tell which version of a file is on the disk, hashing it no more often than is needed."""

from __future__ import annotations

import os
import stat
import time
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.errors import (
    FileChanged,
    FileMissing,
    FileUnreadable,
    LimitExceeded,
    MalformedPdf,
    NotAFile,
)
from pdfvision_gui.core.limits import PDF_BYTES
from pdfvision_gui.core.text.page import PdfFile
from pdfvision_gui.store.cache import Cache

_COARSEST_CLOCK_NS = 2_000_000_000
"""FAT notes times to two seconds, so a file can change again within them and keep its stamp."""


class Stamp(NamedTuple):
    """What changes with a file's content. A program can put back the first two, but no more."""

    size: int
    modified: int
    changed: int
    inode: int

    @classmethod
    def of(cls, status: os.stat_result) -> Stamp:
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)

    @property
    def key(self) -> str:
        return " ".join(map(str, self))


class SourceFile:
    """A PDF on the disk as it was when it was opened. With `cache`, a known one is not hashed."""

    def __init__(self, path: Path, cache: Cache | None = None) -> None:
        self._cache = cache
        self._stamp = _checked_stamp(path)
        self.path = os.path.abspath(path)  # noqa: PTH100  (resolving would rename a symlinked file)
        known = cache.hash_of(self.path, self._stamp.key) if cache else None
        age = time.time_ns() - max(self._stamp.modified, self._stamp.changed)
        self._worth_noting = not known and age > _COARSEST_CLOCK_NS
        self.sha256 = known or _hash(path)

    def pdf_file(self, password: str | None) -> PdfFile:
        return PdfFile(self.path, self.sha256, self._stamp[:2], password)

    def note_hash(self) -> None:
        """Spare the next opening the hashing."""
        if self._cache and self._worth_noting:
            self._cache.put_hash(self.path, self._stamp.key, self.sha256)
            self._worth_noting = False

    def require_unchanged(self, *, rehash: bool = False) -> None:
        path = Path(self.path)
        try:
            stamp = Stamp.of(path.stat())
        except OSError:
            raise FileChanged(f"{path.name} was moved or deleted while it was open.") from None
        if stamp == self._stamp and not rehash:
            return
        # New permissions, or a sync client's identical copy, change the stamp and nothing else.
        if stamp[:2] != self._stamp[:2] or _hash(path) != self.sha256:
            if self._cache:
                self._cache.forget_hash(self.path)
            raise FileChanged(f"{path.name} changed while it was open.")
        self._stamp = stamp


def identify(path: Path, password: str | None = None) -> PdfFile:
    """Hash the file as it is now."""
    return SourceFile(path).pdf_file(password)


def _checked_stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            os.scandir(path).close()  # If it cannot be listed, that is the thing to say.
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise FileMissing(f"{path} does not exist.") from None
    except OSError as error:
        raise _unreadable(path, error) from None
    if not stat.S_ISREG(status.st_mode):
        raise NotAFile(f"{path} is not a file.")
    if not status.st_size:
        raise MalformedPdf(f"{path.name} is empty.")
    if status.st_size > PDF_BYTES:
        raise LimitExceeded(
            f"{path.name} has {status.st_size / 1e6:,.0f} MB, over the limit of"
            f" {PDF_BYTES / 1e6:,.0f} MB.",
            "Split it into several PDFs.",
        )
    return Stamp.of(status)


def _hash(path: Path) -> str:
    import hashlib  # Loading OpenSSL is a good part of the time of an answer from the cache.

    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: OSError) -> FileUnreadable:
    return FileUnreadable(f"{path} cannot be read: {error.strerror}.")
