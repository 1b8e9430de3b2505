"""Find the PDF that a claim cites, though its path may come from another machine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.errors import FileMissing, PdfVisionError
from pdfvision_gui.formats.citations.places import names_pdf
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.files import identify
from pdfvision_gui.services.documents.folder import find_pdfs

_ADDRESS = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


class PdfFinder:
    """Looks among `pdfs`, then in `folder`, where the claims came from, and one level below it.

    `pdfs` are files or folders. They serve a memo, and the claims that name no file. `only` says
    that all claims are about one document, so that a single PDF stands for it under any name.
    """

    def __init__(
        self,
        engine: Engine,
        folder: Path,
        pdfs: Sequence[Path] = (),
        *,
        only: bool = False,
        password: str | None = None,
    ) -> None:
        self._engine = engine
        self._folder = folder
        self._pdfs = pdfs
        self._only = only
        self._password = password
        self._paths: dict[tuple[str | None, str | None], Path] = {}
        self._documents: dict[Path, Document] = {}
        self._hashes: dict[Path, str | None] = {}

    @cached_property
    def chosen(self) -> list[Path]:
        """`pdfs`, with the PDFs of each folder in its place."""
        for path in self._pdfs:
            if path.is_dir() and not find_pdfs([path]):
                raise FileMissing(f"{path} holds no PDF.", "Check the path.")
        return find_pdfs(self._pdfs)

    def given(self) -> list[Document]:
        """All of `chosen`. One that cannot be opened is an error: its figures would be missed."""
        return [self._opened(path) for path in self.chosen]

    def sources(self, claim: Claim) -> list[Document]:
        """The PDF that a row names, or else all that were chosen."""
        if self.chosen and (claim.kind or not (claim.file or claim.sha256)):
            return self.given()
        try:
            return [self.open(claim)]
        except FileMissing:
            # A model's reply names its document by a title or an id, which no file need bear.
            if self.chosen and not (claim.file and (names_pdf(claim.file) or not self._only)):
                return self.given()
            raise

    def open(self, claim: Claim) -> Document:
        return self._opened(self.find(claim))

    def find(self, claim: Claim) -> Path:
        """The cited hash counts for more than the name. Raises `FileMissing`."""
        key = claim.file, claim.sha256
        if key not in self._paths:
            self._paths[key] = Path(os.path.normpath(self._search(*key)))
        return self._paths[key]

    def _opened(self, path: Path) -> Document:
        path = Path(os.path.normpath(path.absolute()))
        if path not in self._documents:
            self._documents[path] = self._engine.open(path, self._password)
        return self._documents[path]

    def _search(self, name: str | None, sha256: str | None) -> Path:
        is_one_file = len(self._pdfs) == 1 and not self._pdfs[0].is_dir()
        if is_one_file and (self._only or not name):
            return self._pdfs[0]
        named = list(dict.fromkeys(self._named(name))) if name else []
        if sha256:
            for path in (*named, *self.chosen, *self._nearby):
                if self._hash(path) == sha256:
                    return path
        if named:
            return named[0]
        cause = f"{name} was not found in {self._folder}." if name else "No PDF is named."
        raise FileMissing(cause, "Put the PDF there, or choose it (--pdf on the command line).")

    def _named(self, name: str) -> Iterator[Path]:
        if _ADDRESS.match(name):
            with suppress(ValueError):
                name = unquote(urlsplit(name).path)
        written = name.replace("\\", "/")
        # Merely looking at a path on another computer would call that computer.
        if not written.startswith("//"):
            with suppress(OSError):
                if (self._folder / written).is_file():
                    yield self._folder / written
        folder, _, file = written.rpartition("/")
        for spelling in _plain, _as_title:
            for paths in self.chosen, self._nearby:
                namesakes = [path for path in paths if spelling(path.name) == spelling(file)]
                # Two folders may each hold their own "annual-report.pdf".
                wanted = folder.rpartition("/")[2].casefold()
                yield from (path for path in namesakes if path.parent.name.casefold() == wanted)
                yield from (p for p in namesakes if len(namesakes) == 1 or p.parent == self._folder)

    @cached_property
    def _nearby(self) -> list[Path]:
        patterns = "*.[pP][dD][fF]", "*/*.[pP][dD][fF]"
        return [path for pattern in patterns for path in sorted(self._folder.glob(pattern))]

    def _hash(self, path: Path) -> str | None:
        if path not in self._hashes:
            try:
                self._hashes[path] = identify(path).sha256
            except PdfVisionError:
                self._hashes[path] = None
        return self._hashes[path]


def _plain(name: str) -> str:
    return normalize("NFC", name).casefold().removesuffix(".pdf")


def _as_title(name: str) -> str:
    """The title "Annual Report 2024" is the file annual_report-2024.pdf."""
    return re.sub(r"[\s_-]+", " ", _plain(name))
