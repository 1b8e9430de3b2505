"""Write files so that a failure leaves nothing half-written, and sweep up after a kill."""

from __future__ import annotations

import itertools
import os
import platform
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from pdfvision_gui.core.errors import WriteFailed

_STALE_SECONDS = 24 * 3600
_RENDER_PREFIX = "pdfvision-render-"
_PART = re.compile(r"\.pdfvision-(?:(?P<host>[0-9a-f]{8})-(?P<pid>\d{1,9})-)?[0-9a-f]{12}\.part")
SYSTEM_LITTER = re.compile(
    r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|lost\+found|\.Trash.*|\.fseventsd|\.Spotlight-V100"
    r"|System Volume Information|\$RECYCLE\.BIN"
)
"""What file managers leave in a folder that they open, and systems on a new volume."""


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
        _sweep_parts(self.folder)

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


def require_free(folder: Path) -> None:
    """Refuse a folder that is neither new nor empty."""
    with _explained(folder):
        _sweep_parts(folder)
        if folder.exists() and not (
            folder.is_dir() and all(SYSTEM_LITTER.fullmatch(p.name) for p in folder.iterdir())
        ):
            raise WriteFailed(f"{folder} already holds something.", "Choose a new or empty folder.")


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """Yield a folder to fill. On success only, `target`, new or empty, gets what it holds."""
    target = target.resolve()
    require_free(target)
    with _explained(target):
        _sweep_parts(target.parent)
        # An existing folder may be a shell's working folder or a mount point, so it must stay.
        in_place = target.exists()
        stage = _hidden_name(target if in_place else target.parent)
        stage.mkdir(parents=True)
        try:
            yield stage
            if in_place:
                _move_contents(stage, target)
            else:
                stage.rename(target)
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def new_render_folder() -> Path:
    """A private temporary folder for pictures, which a later call removes once it is a day old."""
    sweep_temporary(_RENDER_PREFIX, _STALE_SECONDS)
    return Path(tempfile.mkdtemp(prefix=_RENDER_PREFIX))


def sweep_temporary(prefix: str, seconds: float) -> None:
    """Remove the temporary folders named `prefix` that have not changed for `seconds`."""
    for folder in Path(tempfile.gettempdir()).glob(f"{prefix}*"):
        with suppress(OSError):
            if _age(folder) > seconds:
                shutil.rmtree(folder)


def _move_contents(stage: Path, target: Path) -> None:
    """All or nothing, and in order of name, so that a pack's checksum comes last."""
    moved: list[Path] = []
    try:
        for path in sorted(stage.iterdir()):
            if os.path.lexists(target / path.name):
                raise FileExistsError
            moved.append(path.rename(target / path.name))
    except BaseException:
        for path in moved:
            path.rename(stage / path.name)
        raise


def _sweep_parts(folder: Path) -> None:
    """Remove what killed exports left in `folder`."""
    with suppress(OSError):
        for path in folder.glob(".pdfvision-*.part"):
            with suppress(OSError):
                if _is_abandoned(path):
                    remove = shutil.rmtree if path.is_dir() else os.unlink
                    remove(path)


def _is_abandoned(path: Path) -> bool:
    import psutil

    name = _PART.fullmatch(path.name)
    if not name:
        return False
    # On a shared drive its writer may run on another computer, and then only its age tells.
    ended = name["host"] == _host() and not psutil.pid_exists(int(name["pid"]))
    return ended or _age(path) > _STALE_SECONDS


def _age(path: Path) -> float:
    return time.time() - path.lstat().st_mtime


def _host() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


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
    return folder / f".pdfvision-{_host()}-{os.getpid()}-{os.urandom(6).hex()}.part"


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except (FileExistsError, NotADirectoryError):
        raise WriteFailed(f"Cannot write to {folder}: a file is in the way.") from None
    except OSError as error:
        raise WriteFailed(f"Cannot write to {folder}: {error.strerror or error}.") from None
