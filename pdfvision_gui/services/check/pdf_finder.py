"""Find the PDF that a claim cites, though its path may come from another machine."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.errors import FileMissing, PdfVisionError
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine, identify

_ADDRESS = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


class PdfFinder:
    """Looks in `folder`, where the claims came from, and one level below it.

    `pdf` serves the claims that name no file or name it, and with `only` set all of them.
    """

    def __init__(
        self,
        engine: Engine,
        folder: Path,
        pdf: Path | None = None,
        *,
        only: bool = False,
        password: str | None = None,
    ) -> None:
        self._engine = engine
        self._folder = folder
        self._pdf = pdf
        self._only = only
        self._password = password
        self._paths: dict[tuple[str | None, str | None], Path] = {}
        self._documents: dict[Path, Document] = {}
        self._hashes: dict[Path, str | None] = {}

    def open(self, claim: Claim) -> Document:
        path = self.find(claim)
        if path not in self._documents:
            self._documents[path] = self._engine.open(path, self._password)
        return self._documents[path]

    def find(self, claim: Claim) -> Path:
        """The cited hash counts for more than the name. Raises `FileMissing`."""
        key = claim.file, claim.sha256
        if key not in self._paths:
            self._paths[key] = Path(os.path.normpath(self._search(*key)))
        return self._paths[key]

    def _search(self, name: str | None, sha256: str | None) -> Path:
        if self._pdf and (self._only or not name):
            return self._pdf
        named = list(dict.fromkeys(self._named(name))) if name else []
        if sha256:
            for path in (*named, *self._nearby):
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
        wanted = _plain(written.rpartition("/")[2])
        if self._pdf and _plain(self._pdf.name) == wanted:
            yield self._pdf
        namesakes = [path for path in self._nearby if _plain(path.name) == wanted]
        # Two folders may each hold their own "annual-report.pdf".
        folder = written.rpartition("/")[0].rpartition("/")[2].casefold()
        yield from (path for path in namesakes if path.parent.name.casefold() == folder)
        yield from (p for p in namesakes if len(namesakes) == 1 or p.parent == self._folder)

    @cached_property
    def _nearby(self) -> list[Path]:
        patterns = "*.[pP][dD][fF]", "*/*.[pP][dD][fF]"
        paths = [path for pattern in patterns for path in sorted(self._folder.glob(pattern))]
        return [*paths, self._pdf] if self._pdf and self._pdf not in paths else paths

    def _hash(self, path: Path) -> str | None:
        if path not in self._hashes:
            try:
                self._hashes[path] = identify(path).sha256
            except PdfVisionError:
                self._hashes[path] = None
        return self._hashes[path]


def _plain(name: str) -> str:
    return normalize("NFC", name).casefold().removesuffix(".pdf")
