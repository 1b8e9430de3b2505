"""Where the PDFs of a casebook are now, and whether they are still the same."""

from __future__ import annotations

import hashlib
import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import FileChanged, FileMissing
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine

Version = tuple[str, str]
"""A PDF's path as it was written down, and its SHA-256 then."""
_Stamp = tuple[int, ...] | None


class Location(NamedTuple):
    path: Path | None
    """None if it is nowhere to be found."""
    changed: bool = False
    """Only another version is there."""


def versions_of(entry: Entry) -> list[Version]:
    """The PDFs that its check and its attached evidence rest on."""
    used: list[Check | Hit] = [*entry.attached]
    if check := entry.check:
        operands = check.derivation.operands if check.derivation else ()
        used = [check, *check.hits, *operands, *used]
    return list(
        dict.fromkeys((each.file, each.sha256) for each in used if each.file and each.sha256)
    )


def _stamp_of(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # A copy can take over the size and the time of writing, but not the inode or its time.
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


class Sources:
    """Safe to share between threads; calls may block. `homes` are a casebook's."""

    def __init__(self, engine: Engine, open_pdf: Callable[[Path], Document]) -> None:
        self.homes: list[str] = []
        self.open_pdf = open_pdf
        self.engine = engine
        self._offered: list[Path] = []
        self._shares: set[str] = set()
        self._hashes: dict[Path, tuple[_Stamp, str]] = {}
        self._known: dict[Version, tuple[dict[Path, _Stamp], Location]] = {}

    def trust(self, path: Path) -> None:
        """The user opened this, so the network share that holds it may be looked at."""
        self._shares.add(PureWindowsPath(path).drive.casefold())

    def offer(self, folder: Path) -> None:
        """The user found one missing PDF here, so others may be looked for here too."""
        self.trust(folder)
        self._offered = [folder, *self._offered]
        self._known = {}

    def locate(self, version: Version) -> Location:
        """Cheap while nothing on disk has changed."""
        stamps, location = self._known.get(version, ({}, Location(None)))
        watched = [*self._candidates(version[0]), *filter(None, [location.path])]
        now = {path: _stamp_of(path) for path in watched}
        if now != stamps or version not in self._known:
            location = self._search(*version)
            self._known[version] = now, location
        return location

    def sha256_of(self, path: Path) -> str | None:
        """None if it cannot be read. It is hashed again only once its times or size change."""
        stamp = _stamp_of(path)
        if not (stamp and path.is_file()):
            return None
        known, sha256 = self._hashes.get(path, (None, ""))
        if known != stamp:
            try:
                with path.open("rb") as stream:
                    sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
            except OSError:
                return None
            self._hashes[path] = stamp, sha256
        return sha256

    def require_current(self, entry: Entry) -> None:
        """Hash the entry's PDFs again, as a file can be replaced and keep its size and times."""
        for version in versions_of(entry):
            if path := self.locate(version).path:
                self._hashes.pop(path, None)
                if self.sha256_of(path) != version[1]:
                    self._known.pop(version, None)
                    raise FileChanged(
                        f"The verdict was not saved: {path.name} has changed since it was checked.",
                        "Find the evidence again, then judge it.",
                    )

    def has_changed(self, file: str, sha256: str) -> bool:
        """Whether other content now lies at this very path."""
        return self._may_look(file) and self.sha256_of(Path(file)) not in (None, sha256)

    def find_source(self, file: str) -> Path:
        """One of a memo's PDFs: where its evidence was located, or else by its path or name."""
        for version in [version for version in list(self._known) if version[0] == file]:
            path, changed = self.locate(version)
            if path and not changed:
                return path
        return self.finder()(Entry(Claim(""), pdf=file))

    def open_version(self, file: str, sha256: str) -> Document:
        path, changed = self.locate((file, sha256))
        name = PureWindowsPath(file).name
        if not path:
            raise FileMissing(f"{name} was not found.", "Select one of its claims and locate it.")
        if changed:
            raise FileChanged(
                f"{name} has changed since evidence was taken from it.",
                "Find that evidence again or remove it, or put the old version back.",
            )
        return self.open_pdf(path)

    def finder(self) -> Callable[[Entry], Path]:
        """Finds the PDF that an entry cites. It serves one run, as it remembers what it saw."""
        finders: dict[Path, PdfFinder] = {}

        def find(entry: Entry) -> Path:
            claim, check = entry.claim, entry.check
            if check and check.file and check.sha256 and not entry.came_with:
                path, changed = self.locate((check.file, check.sha256))
                if path and not changed:
                    return path
            if entry.pdf:
                if chosen := self._follow(entry.pdf):
                    return chosen
                claim = replace(claim, file=PureWindowsPath(entry.pdf).name)
            # A pack gives only the name of the file that a claim came from.
            source_folder = posixpath.dirname(_slashed(entry.source or ""))
            beside = source_folder and self._follow(source_folder)
            failures = []
            for folder in [beside, *self._offered] if beside else self._folders():
                finder = finders.setdefault(folder, PdfFinder(self.engine, folder))
                try:
                    return finder.find(claim)
                except FileMissing as failure:
                    failures.append(failure.cause)
            raise FileMissing(failures[0] if failures else "Its PDF was not found.", "")

        return find

    def _search(self, file: str, sha256: str) -> Location:
        other = None
        for path, is_namesake in self._suspects(file, sha256):
            if (found := self.sha256_of(path)) == sha256:
                return Location(path)
            other = other or (path if found and is_namesake else None)
        return Location(other, changed=bool(other))

    def _suspects(self, file: str, sha256: str) -> Iterator[tuple[Path, bool]]:
        candidates = self._candidates(file)
        # After a folder is copied, its casebook should use the PDFs that came along.
        yield from ((path, False) for path in candidates[1:])
        yield from ((path, True) for path in candidates)
        wanted = Claim("", PureWindowsPath(file).name, sha256=sha256)
        for folder in dict.fromkeys([*self._folders(), *(path.parent for path in candidates)]):
            with suppress(FileMissing):
                yield PdfFinder(self.engine, folder).find(wanted), True

    def _follow(self, written: str) -> Path | None:
        paths = (path for path in self._candidates(written) if path.is_absolute())
        return next((path for path in paths if _stamp_of(path)), None)

    def _candidates(self, written: str) -> list[Path]:
        """The path itself, and then where it leads if it went along with a home."""
        homes = self.homes[::-1]
        moved = [
            posixpath.normpath(posixpath.join(_slashed(new), relative))
            for relative in (posixpath.relpath(_rooted(written), _rooted(old)) for old in homes)
            for new in homes
        ]
        return list(dict.fromkeys(map(Path, filter(self._may_look, [written, *moved]))))

    def _folders(self) -> list[Path]:
        homes = map(Path, filter(self._may_look, self.homes[::-1]))
        return list(dict.fromkeys([*self._offered, *homes]))

    def _may_look(self, path: str) -> bool:
        """Looking at a network share calls that computer, so the user must have gone there."""
        share = PureWindowsPath(path).drive.casefold()
        return not _slashed(path).startswith("//") or share in self._shares


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _rooted(path: str) -> str:
    """In a form that compares alike on every system."""
    return "/" + _slashed(path).lstrip("/")
