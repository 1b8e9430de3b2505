"""Open a pack, and reach its files without ever leaving its folder."""

from __future__ import annotations

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import FileMissing, FileUnreadable
from pdfvision_gui.formats.pack.manifest import (
    CHECKSUM,
    FORMAT,
    MANIFEST,
    PAGE,
    InvalidPack,
    Manifest,
    decode_manifest,
)
from pdfvision_gui.formats.pack.paths import file_name, with_paths
from pdfvision_gui.store.pack_sources import remembered_paths

# The same on every system: no root, drive, backslash, or part that starts with a dot.
_PLAIN_PATH = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)*", re.ASCII)
_OPENING_BYTES = 200


class OutsidePack(InvalidPack):
    code = "path_outside_pack"


class PackFolder:
    def __init__(self, path: Path) -> None:
        """`path` is the folder, or the manifest or the page in it."""
        self.path = (path.parent if path.name in (MANIFEST, PAGE) else path).resolve()

    def locate(self, name: str) -> Path:
        """Raises `OutsidePack`, `FileMissing` or `FileUnreadable`."""
        if not _PLAIN_PATH.fullmatch(name):
            raise OutsidePack(f"{name!r} is not a path within the pack, and was not read.")
        path = self.path / name
        try:
            # A link that leads nowhere or to itself may resolve to its own path.
            if path.is_symlink() or Path(os.path.realpath(path)) != path:
                raise OutsidePack(f"{name} is reached through a link, and was not read.")
            if not path.is_file():
                raise FileMissing(f"{name} is missing from the pack.", InvalidPack.default_remedy)
        except OSError as error:
            raise _unreadable(name, error) from None
        return path

    def read(self, name: str, most: int = -1) -> bytes:
        try:
            with self.locate(name).open("rb") as stream:
                return stream.read(most)
        except OSError as error:
            raise _unreadable(name, error) from None

    def sha256(self, name: str) -> str:
        try:
            with self.locate(name).open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
        except OSError as error:
            raise _unreadable(name, error) from None

    def has_checksum_of(self, manifest: bytes) -> bool:
        return self.read(CHECKSUM, 64) == hashlib.sha256(manifest).hexdigest().encode()


def is_pack(path: Path) -> bool:
    """A pack's folder, manifest or page, though the pack may be damaged."""
    try:
        folder = PackFolder(path)
        if (folder.path / CHECKSUM).is_file() and (folder.path / PAGE).is_file():
            return True
        return FORMAT.encode() in folder.read(MANIFEST, _OPENING_BYTES)
    except (InvalidPack, FileMissing, FileUnreadable, OSError, ValueError, RuntimeError):
        return False


def open_pack(path: Path) -> PackFolder:
    if not path.exists():
        raise FileMissing(f"{path} does not exist.")
    if not is_pack(path):
        raise InvalidPack(
            f"{path} is not an evidence pack.",
            f"Give the folder that holds {MANIFEST}; unpack an archive first.",
        )
    return PackFolder(path)


def read_pack(path: Path) -> list[Entry]:
    """The entries as they were written, with the path of each PDF that can be found."""
    folder, manifest = _read(path)
    paths = _likely_paths(folder, manifest)
    return [with_paths(entry, paths) for entry in manifest.entries]


def read_pack_memo(path: Path) -> Memo | None:
    return _read(path)[1].memo


def read_pack_sources(path: Path) -> list[str]:
    """Each PDF that was searched: its path if it can be found, and otherwise its name."""
    folder, manifest = _read(path)
    paths = _likely_paths(folder, manifest)
    return [paths.get(source.sha256, source.file) for source in manifest.sources]


def _read(path: Path) -> tuple[PackFolder, Manifest]:
    folder = open_pack(path)
    manifest = folder.read(MANIFEST)
    if not folder.has_checksum_of(manifest):
        raise InvalidPack(f"The {MANIFEST} of {folder.path.name} has changed since it was written.")
    return folder, decode_manifest(manifest)


def _likely_paths(folder: PackFolder, manifest: Manifest) -> dict[str, str]:
    """By hash, though only names are compared: whoever opens a PDF tells whether it changed."""
    remembered, paths = remembered_paths(), {}
    for source in manifest.sources:
        name = file_name(source.file)
        places = remembered.get(source.sha256), folder.path.parent / name, folder.path / name
        with suppress(OSError, StopIteration):
            paths[source.sha256] = next(str(p) for p in places if p and Path(p).is_file())
    return paths


def _unreadable(name: str, error: OSError) -> FileUnreadable:
    return FileUnreadable(f"{name} cannot be read: {error.strerror}.")
