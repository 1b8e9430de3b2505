"""Casebooks that have no name yet. They wait in the user's data folder until they get one."""

from __future__ import annotations

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

import platformdirs

from pdfvision_gui.store.casebook.book import Casebook
from pdfvision_gui.store.casebook.file import SUFFIX, explained


def unnamed_folder() -> Path:
    return platformdirs.user_data_path("pdfvision-gui", appauthor=False) / "unnamed"


def unnamed_paths() -> list[Path]:
    """The latest first, whether or not a window has them open."""
    make_private(unnamed_folder())
    times = {}
    for path in unnamed_folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):
            times[path] = path.stat().st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)


def make_private(path: Path) -> None:
    """For this user alone. Earlier releases left the folder open to others."""
    with suppress(OSError):  # Some file systems have no permissions.
        path.chmod(0o700 if path.is_dir() else 0o600)


class UnnamedLock:
    """Holds an unnamed casebook for one window, by a lock that a crash lets go of."""

    def __init__(self, path: Path, lock: sqlite3.Connection) -> None:
        self.path = path
        self._lock = lock

    @classmethod
    def new(cls) -> UnnamedLock:
        path = unnamed_folder() / f"{os.urandom(6).hex()}{SUFFIX}"
        with suppress(OSError):  # Taking the lock will say what is wrong.
            path.parent.mkdir(parents=True, exist_ok=True)
        with explained(path):
            lock = cls(path, _locked(path))
        make_private(path.parent)
        Casebook.create(path).close()
        make_private(path)
        return lock

    @classmethod
    def take(cls, path: Path) -> UnnamedLock | None:
        """None if another window holds it."""
        try:
            return cls(path, _locked(path))
        except sqlite3.Error:
            return None

    def release(self) -> None:
        self._lock.close()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()
        with suppress(OSError):
            self.path.with_suffix(".lock").unlink()


def _locked(path: Path) -> sqlite3.Connection:
    lock = sqlite3.connect(path.with_suffix(".lock"), timeout=0, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        lock.close()
        raise
    return lock
