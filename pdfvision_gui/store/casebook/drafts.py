"""Casebooks that have no name yet. They wait in the user's data folder until they get one."""

from __future__ import annotations

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

import platformdirs

from pdfvision_gui.store.casebook.book import Casebook
from pdfvision_gui.store.casebook.file import SUFFIX, explained


def drafts_folder() -> Path:
    return platformdirs.user_data_path("pdfvision-gui", appauthor=False) / "unnamed"


def draft_paths() -> list[Path]:
    """The latest first, whether or not a window has them open."""
    times = {}
    for path in drafts_folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):
            times[path] = path.stat().st_mtime
    return sorted(times, key=times.__getitem__, reverse=True)


class Draft:
    """Holds an unnamed casebook for one window, by a lock that a crash lets go of."""

    def __init__(self, path: Path, lock: sqlite3.Connection) -> None:
        self.path = path
        self._lock = lock

    @classmethod
    def new(cls) -> Draft:
        path = drafts_folder() / f"{os.urandom(6).hex()}{SUFFIX}"
        with suppress(OSError):  # Taking the lock will say what is wrong.
            path.parent.mkdir(parents=True, exist_ok=True)
        with explained(path):
            draft = cls(path, _locked(path))
        Casebook.create(path).close()
        return draft

    @classmethod
    def take(cls, path: Path) -> Draft | None:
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
