"""Where the PDFs of a casebook are now, and whether they are still the same."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import FileChanged, FileMissing, PdfVisionError
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine, identify

Version = tuple[str, str]
"""A PDF's path as it was written down, and its SHA-256 then."""
Stamp = tuple[int, int] | None


class Whereabouts(NamedTuple):
    path: Path | None
    """None if it is nowhere to be found."""
    changed: bool = False
    """Only another version is there."""


def versions_of(entry: Entry) -> list[Version]:
    found = [(piece.file, piece.sha256) for piece in entry.attached]
    if (finding := entry.finding) and finding.file and finding.sha256:
        found.insert(0, (finding.file, finding.sha256))
    return list(dict.fromkeys(found))


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


class Sources:
    """Safe to share between threads; calls may block. `homes` are a casebook's."""

    def __init__(self, engine: Engine, open_pdf: Callable[[Path], Document]) -> None:
        self.homes: list[str] = []
        self.open_pdf = open_pdf
        self._engine = engine
        self._offered: list[Path] = []
        self._shares: set[str] = set()
        self._known: dict[Version, tuple[dict[Path, Stamp], Whereabouts]] = {}

    def trust(self, path: Path) -> None:
        """The user opened this, so the network share that holds it may be looked at."""
        self._shares.add(PureWindowsPath(path).drive.casefold())

    def offer(self, folder: Path) -> None:
        """The user found one missing PDF here, so others may be looked for here too."""
        self.trust(folder)
        self._offered = [folder, *self._offered]
        self._known = {}

    def locate(self, version: Version) -> Whereabouts:
        """Cheap while nothing on disk has changed."""
        stamps, whereabouts = self._known.get(version, ({}, Whereabouts(None)))
        watched = [*self._candidates(version[0]), *filter(None, [whereabouts.path])]
        now = {path: stamp_of(path) for path in watched}
        if now != stamps or version not in self._known:
            whereabouts = self._search(*version)
            self._known[version] = now, whereabouts
        return whereabouts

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
            claim = entry.claim
            if entry.pdf:
                if chosen := self._follow(entry.pdf):
                    return chosen
                claim = replace(claim, file=PureWindowsPath(entry.pdf).name)
            beside = entry.source and self._follow(posixpath.dirname(_slashed(entry.source)))
            failures = []
            for folder in [beside, *self._offered] if beside else self._folders():
                finder = finders.setdefault(folder, PdfFinder(self._engine, folder))
                try:
                    return finder.find(claim)
                except FileMissing as failure:
                    failures.append(failure.cause)
            raise FileMissing(failures[0] if failures else "Its PDF was not found.", "")

        return find

    def _search(self, file: str, sha256: str) -> Whereabouts:
        other = None
        for path, is_namesake in self._suspects(file, sha256):
            with suppress(PdfVisionError):
                if identify(path).sha256 == sha256:
                    return Whereabouts(path)
                other = other or (path if is_namesake else None)
        return Whereabouts(other, changed=bool(other))

    def _suspects(self, file: str, sha256: str) -> Iterator[tuple[Path, bool]]:
        candidates = self._candidates(file)
        # After a folder is copied, its casebook should use the PDFs that came along.
        yield from ((path, False) for path in candidates[1:])
        yield from ((path, True) for path in candidates)
        wanted = Claim("", PureWindowsPath(file).name, sha256=sha256)
        for folder in dict.fromkeys([*self._folders(), *(path.parent for path in candidates)]):
            with suppress(FileMissing):
                yield PdfFinder(self._engine, folder).find(wanted), True

    def _follow(self, written: str) -> Path | None:
        return next((path for path in self._candidates(written) if stamp_of(path)), None)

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
