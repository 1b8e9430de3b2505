"""Take whatever the user opens, drops, pastes or names, and pass it to the part that reads it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from pdfvision_gui.core.errors import FileMissing
from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.services.documents.folder import find_pdfs
from pdfvision_gui.ui.documents.library import absolute, is_pdf
from pdfvision_gui.ui.documents.tabs import Then
from pdfvision_gui.ui.widgets import ALL_FILES, CLAIMS_FILES, MEMO_FILES, ask_for_paths
from pdfvision_gui.ui.workspace.workspace import Workspace

if TYPE_CHECKING:  # It is loaded once the first page shows.
    from pdfvision_gui.ui.review.panel import ReviewPanel

_FILTERS = f"PDFs, memos, claims and casebooks ({MEMO_FILES} {CLAIMS_FILES})", ALL_FILES


class _Sorted(NamedTuple):
    pdfs: list[Path]
    for_review: list[Path]


class Opener:
    """`with_review` calls its argument with the review panel, once that is loaded."""

    def __init__(
        self, workspace: Workspace, with_review: Callable[[Callable[[ReviewPanel], object]], None]
    ) -> None:
        self._workspace, self._with_review = workspace, with_review
        self._scope = workspace.background.scope()

    def open(self, paths: Sequence[Path], then: Then | None = None) -> None:
        """PDFs that come with a memo are its sources. `then` gets the tab that comes into view."""
        paths = [absolute(path) for path in paths]
        if len(paths) == 1 and is_pdf(paths[0]):
            self._workspace.documents.show_document(paths[0], then)
            self._offer_as_sources(paths)
        elif paths:
            self._scope.run(partial(_sort, paths), partial(self._pass_on, paths, then))

    def open_memo(self, memo: Path, sources: Sequence[Path] = (), then: Then | None = None) -> None:
        """Also if it is a PDF."""

        def pass_on(pdfs: list[Path]) -> None:
            self._pass_on([memo, *sources], then, _Sorted(pdfs, [memo]))

        self._scope.run(lambda: [pdf for path in sources for pdf in _pdfs_at(path)], pass_on)

    def open_sample(self) -> None:
        self.open_memo(resource_path("sample-memo.md"), [resource_path("sample.pdf")])

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def take(self, data: QMimeData) -> None:
        """Files are opened, and text is a memo."""
        if paths := dropped_paths(data):
            self.open(paths)
        elif (text := data.text()).strip():
            self._with_review(lambda review: review.files.open_text(text))
        else:
            self._workspace.messages.tell("The clipboard holds no text. Copy the memo first.")

    def ask_for_files(self) -> None:
        self._ask("Open", QFileDialog.FileMode.ExistingFiles, self.open, _FILTERS)

    def ask_for_folder(self) -> None:
        self._ask("Open a folder of PDFs, or a pack", QFileDialog.FileMode.Directory, self.open)

    def ask_for_memo(self) -> None:
        def chosen(paths: list[Path]) -> None:
            self.open_memo(paths[0]) if len(paths) == 1 else self.open(paths)

        filters = f"Memos ({MEMO_FILES})", ALL_FILES
        self._ask("Open a memo", QFileDialog.FileMode.ExistingFiles, chosen, filters)

    def _ask(
        self,
        title: str,
        mode: QFileDialog.FileMode,
        then: Callable[[list[Path]], object],
        filters: Sequence[str] = (),
    ) -> None:
        folders = (Path(file).parent for file in self._workspace.settings.recent_files)
        # The sample lies in the program's own folder, as does the working one of a launcher.
        start = next((each for each in folders if each != resource_path()), Path.home())
        ask_for_paths(self._workspace.window, title, mode, start, then, filters)

    def _pass_on(self, given: list[Path], then: Then | None, found: _Sorted) -> None:
        documents = self._workspace.documents
        for path in given:
            self._workspace.settings.note_file(str(path))
        if len(found.pdfs) == 1:
            documents.show_document(found.pdfs[0], then)
        elif found.pdfs:
            documents.add_several(found.pdfs, [path for path in found.pdfs if path in given], then)

        def review_them(review: ReviewPanel) -> None:
            for path in found.for_review:
                review.files.open(path, found.pdfs)

        self._with_review(review_them) if found.for_review else self._offer_as_sources(found.pdfs)

    def _offer_as_sources(self, pdfs: Sequence[Path]) -> None:
        if self._workspace.sides.review.isVisible():
            self._with_review(lambda review: review.files.offer_sources(pdfs))


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def can_take(data: QMimeData) -> bool:
    """A dragged link also carries its address as text, which is no memo."""
    return bool(dropped_paths(data)) if data.hasUrls() else data.hasText()


def _sort(paths: list[Path]) -> _Sorted:
    from pdfvision_gui.services.pack import is_pack

    found = _Sorted([], [])
    for path in paths:
        if not path.exists() or is_pdf(path) or (path.is_dir() and not is_pack(path)):
            found.pdfs.extend(_pdfs_at(path))
        else:
            found.for_review.append(path)
    return found


def _pdfs_at(path: Path) -> list[Path]:
    if not path.exists():
        raise FileMissing(f"{path} does not exist.")
    if not (pdfs := find_pdfs([path])):
        raise FileMissing(f"{path} holds no PDF.", "Choose another folder.")
    return list(pdfs)
