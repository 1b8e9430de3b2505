"""Take whatever the user opens, drops or names, and pass it to the part that reads it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QFileDialog

from pdfvision_gui.core.errors import FileMissing
from pdfvision_gui.services.documents.folder import find_pdfs
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.documents.library import absolute, is_pdf
from pdfvision_gui.ui.documents.tabs import Documents, Then
from pdfvision_gui.ui.widgets import ask_for_paths

_FILTERS = (
    "PDFs, citations and casebooks (*.pdf *.json *.jsonl *.toon *.csv *.tsv *.xlsx *.casebook)",
    "All files (*)",
)


class _Sorted(NamedTuple):
    pdfs: list[Path]
    for_review: list[Path]


class Opener:
    def __init__(
        self,
        documents: Documents,
        settings: Settings,
        scope: Scope,
        review: Callable[[Path], object],
    ) -> None:
        self._documents, self._settings, self._scope = documents, settings, scope
        self._review = review

    def open(self, paths: Sequence[Path], then: Then | None = None) -> None:
        """`then` gets the tab of the PDF that comes into view."""
        paths = [absolute(path) for path in paths]
        if len(paths) == 1 and is_pdf(paths[0]):
            self._documents.show_document(paths[0], then)
        elif paths:
            self._scope.run(partial(_sort, paths), partial(self._pass_on, paths, then))

    def ask_for_files(self) -> None:
        self._ask("Open", QFileDialog.FileMode.ExistingFiles, _FILTERS)

    def ask_for_folder(self) -> None:
        self._ask("Open a folder of PDFs, or a pack", QFileDialog.FileMode.Directory)

    def _ask(self, title: str, mode: QFileDialog.FileMode, filters: Sequence[str] = ()) -> None:
        recent = self._settings.recent_files
        start = Path(recent[0]).parent if recent else Path.cwd()
        ask_for_paths(self._documents.window(), title, mode, start, self.open, filters)

    def _pass_on(self, given: list[Path], then: Then | None, found: _Sorted) -> None:
        for path in given:
            self._settings.note_file(str(path))
        if len(found.pdfs) == 1:
            self._documents.show_document(found.pdfs[0], then)
        elif found.pdfs:
            named = [path for path in found.pdfs if path in given]
            self._documents.add_several(found.pdfs, named, then)
        for path in found.for_review:
            self._review(path)


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _sort(paths: list[Path]) -> _Sorted:
    from pdfvision_gui.services.pack import is_pack

    found = _Sorted([], [])
    for path in paths:
        if not path.exists():
            raise FileMissing(f"{path} does not exist.")
        if is_pdf(path) or (path.is_dir() and not is_pack(path)):
            if not (pdfs := find_pdfs([path])):
                raise FileMissing(f"{path} holds no PDF.", "Choose another folder.")
            found.pdfs.extend(pdfs)
        else:
            found.for_review.append(path)
    return found
