"""Write files so that a failure leaves nothing half-written."""

from __future__ import annotations

import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from pdfvision_gui.core.errors import WriteFailed


def write_atomically(path: Path, data: bytes) -> None:
    """Create or replace `path`, whole or not at all."""
    with _explained(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        with _draft(path.parent, data) as draft:
            draft.replace(path)


class NewFiles:
    """Adds files to a folder, overwriting none. If the block fails, all are taken back."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._files: list[Path] = []
        self._folders: list[Path] = []

    def add(self, name: str, data: bytes) -> Path:
        """Write `name`, or `-2`, `-3` and so on if different content has taken it."""
        wanted = self.folder / name
        numbered = (wanted.with_stem(f"{wanted.stem}-{n}") for n in itertools.count(2))
        with _explained(self.folder):
            self._folders += (p for p in (self.folder, *self.folder.parents) if not p.exists())
            self.folder.mkdir(parents=True, exist_ok=True)
            paths = itertools.chain([wanted], numbered)
            return next(path for path in paths if self._settle(path, data))

    def _settle(self, path: Path, data: bytes) -> bool:
        if os.path.lexists(path):
            return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
        with _draft(self.folder, data) as draft:
            try:
                path.touch(exist_ok=False)  # Claims the name against other processes.
            except FileExistsError:
                return False
            self._files.append(path)
            draft.replace(path)
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            for undo in [file.unlink for file in self._files] + [f.rmdir for f in self._folders]:
                with suppress(OSError):
                    undo()


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """Yield a folder to fill. It becomes `target`, which must be new or empty, on success only."""
    target = target.resolve()
    with _explained(target):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise WriteFailed(f"{target} already holds something.", "Choose a new or empty folder.")
        stage = _hidden_name(target.parent)
        stage.mkdir(parents=True)
        try:
            yield stage
            if target.exists():
                target.rmdir()  # Windows cannot rename onto a folder.
            stage.rename(target)
        finally:
            shutil.rmtree(stage, ignore_errors=True)


@contextmanager
def _draft(folder: Path, data: bytes) -> Iterator[Path]:
    draft = _hidden_name(folder)
    stream = draft.open("xb")
    try:
        with stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _hidden_name(folder: Path) -> Path:
    return folder / f".pdfvision-{os.urandom(6).hex()}.part"


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (FileExistsError, NotADirectoryError):
        raise WriteFailed(f"Cannot write to {folder}: a file is in the way.") from None
    except OSError as error:
        raise WriteFailed(f"Cannot write to {folder}: {error.strerror or error}.") from None
