"""The one folder that the server may read."""

from __future__ import annotations

import os
import threading
from collections import OrderedDict
from pathlib import Path, PureWindowsPath

from pdfvision_gui.core.errors import (
    FileMissing,
    FileUnreadable,
    InvalidArgument,
    NotAFile,
    PasswordRequired,
    PdfVisionError,
)
from pdfvision_gui.core.text.page import PdfFile
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine

_OPEN_DOCUMENTS = 4
_SEE_THE_LIST = "Call list_documents, and use a filePath from its answer."


class PathOutsideRoot(PdfVisionError):
    code = "path_outside_root"
    default_remedy = "Give a path relative to that folder. list_documents shows what is in it."


class UnsupportedExtension(PdfVisionError):
    code = "unsupported_extension"
    default_remedy = _SEE_THE_LIST


def is_pdf_name(name: str) -> bool:
    return name.lower().endswith(".pdf")


class Root:
    """Safe to share between threads. No error says where the folder is, or what lies outside."""

    def __init__(self, folder: Path, engine: Engine) -> None:
        self.folder = folder.resolve()
        self._as_given = folder.absolute()
        self._engine = engine
        self._recent: OrderedDict[PdfFile, Document] = OrderedDict()
        self._lock = threading.Lock()

    def locate(self, written: str) -> Path:
        """Decided before anything else, so that the answer is the same whatever exists outside."""
        if "\0" in written:
            raise InvalidArgument("The path holds a NUL character.", _SEE_THE_LIST)
        outside = PathOutsideRoot("That path leads out of the folder that this server may read.")
        relative = self._below(Path(os.path.normpath(written)))
        if PureWindowsPath(relative).root or relative.anchor or ".." in relative.parts:
            raise outside
        path = self.folder
        # Step by step: a link that leaves and comes back would tell what it passed through.
        for part in relative.parts:
            path /= part
            if not self.holds(path):
                raise outside
        return path

    def _below(self, path: Path) -> Path:
        """A user may well have told the agent a file's full path."""
        for folder in self.folder, self._as_given:
            if path.is_relative_to(folder):
                return path.relative_to(folder)
        return path

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.folder)

    def name_of(self, path: str | Path) -> str:
        return Path(path).relative_to(self.folder).as_posix()

    def open(self, written: str) -> Document:
        path = self.locate(written)
        # Unlike those of `Path`, these tests do not raise for a name that is too long.
        is_file = os.path.isfile(path)  # noqa: PTH113
        if not is_file and os.path.exists(path):  # noqa: PTH110
            raise NotAFile(f"{written} is not a file.", _SEE_THE_LIST)
        if not is_pdf_name(path.name):
            raise UnsupportedExtension(f"{written} does not end in .pdf.")
        if not is_file:
            raise FileMissing(f"There is no file {written}.", _SEE_THE_LIST)
        try:
            return self._with_what_was_read(self._engine.open(path))
        except PasswordRequired as error:
            remedy = "This server takes no passwords. Ask the user for an unlocked copy."
            raise PasswordRequired(error.cause, remedy) from None
        except (FileMissing, NotAFile, FileUnreadable):
            raise FileUnreadable(f"{written} cannot be read.") from None

    def _with_what_was_read(self, opened: Document) -> Document:
        with self._lock:
            document = self._recent[opened.file] = self._recent.pop(opened.file, opened)
            if len(self._recent) > _OPEN_DOCUMENTS:
                self._recent.popitem(last=False)
            return document
