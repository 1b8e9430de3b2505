"""The documents in view, each in a tab: opening, unlocking and closing them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QInputDialog, QLabel, QLineEdit, QStackedWidget

from pdfvision_gui.core.errors import PasswordRequired, PdfVisionError, WrongPassword
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background
from pdfvision_gui.ui.canvas.view import Viewpoint
from pdfvision_gui.ui.documents.library import Library, PdfId, Viewable, has_changed
from pdfvision_gui.ui.documents.panes import Panes
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.documents.welcome import Welcome
from pdfvision_gui.ui.widgets import as_caption

Then = Callable[[DocumentTab], object]
_FIRST_PAINT_MILLISECONDS = 400
_MOST_TABS_AT_ONCE = 12


class DocumentTabs(QStackedWidget):
    """Signals: `opened(DocumentTab)`; `switched()` to another tab or none; `ready()` once other
    work no longer delays the page in view; `dropped(Path)` for a file that is closed or will
    be read anew; `reread(Path)` if that is because it changed; `failed(PdfVisionError)`.
    """

    opened = Signal(object)
    switched = Signal()
    ready = Signal()
    dropped = Signal(object)
    reread = Signal(object)
    failed = Signal(object)

    def __init__(self, library: Library, settings: Settings, background: Background) -> None:
        super().__init__()
        self._library, self._settings, self._background = library, settings, background
        self._scope = background.scope()
        self._opening: dict[PdfId, Then | None] = {}
        self._latest: PdfId | None = None
        self._in_folders: set[Path] = set()
        self._passing: DocumentTab | None = None
        """The tab that a hit opened, which the next such tab replaces."""
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._settle)
        self.welcome, self.panes = Welcome(settings), Panes()
        self.panes.switched.connect(self._switch)
        self.panes.close_wanted.connect(self.close_tab)
        self.addWidget(self.welcome)
        self.addWidget(self.panes)

    @property
    def tabs(self) -> list[DocumentTab]:
        return self.panes.tabs

    @property
    def current(self) -> DocumentTab | None:
        return self.panes.current

    @property
    def current_path(self) -> Path | None:
        return self.current.path if self.current else None

    @property
    def opening(self) -> bool:
        return bool(self._opening)

    def show_document(self, path: Path, then: Then | None = None, *, passing: bool = False) -> None:
        self.show_pdf(PdfId(path), then, passing=passing)

    def show_pdf(self, pdf: PdfId, then: Then | None = None, *, passing: bool = False) -> None:
        """Bring its tab to the front, opening it first if need be, or anew if it has changed."""
        self._latest = pdf
        tab, latest = self.panes.find_tab(pdf), self._library.known(pdf.path)
        known = tab.document if tab else latest
        # A check may have found by its hash that the file is another, and opened it anew.
        is_outdated = known and latest and known.file.sha256 != latest.file.sha256
        if known and (is_outdated or has_changed(known)):
            if not is_outdated:
                self._library.forget(pdf.path)
            passing = tab is self._passing if tab else passing
            self._close_outdated(pdf.path)
        elif tab:
            self.panes.bring_forward(tab)
            if then:
                then(tab)
            return
        under_way, self._opening[pdf] = pdf in self._opening, then
        if not under_way:
            if not self.current and len(self._opening) == 1:
                self.welcome.show_opening(pdf.name)
            self._load(pdf, passing)

    def reload(self, pdf: PdfId) -> None:
        """Read its file anew, whatever the file's size and times say."""
        self._library.forget(pdf.path)
        self._close_outdated(pdf.path)
        self.show_pdf(pdf)

    def add_several(
        self, paths: Sequence[Path], named: Sequence[Path], then: Then | None = None
    ) -> None:
        """All are searched, and the first that opens is shown. A few `named` ones get tabs."""

        def opens(path: Path) -> bool:
            try:
                self._library.viewable(PdfId(path))
            except PdfVisionError:
                return False
            return True

        def choose() -> tuple[Path, list[Path]]:
            tabbed = list(filter(opens, named)) if len(named) <= _MOST_TABS_AT_ONCE else []
            return next(filter(opens, paths), paths[0]), tabbed

        def show(chosen: tuple[Path, list[Path]]) -> None:
            first, tabbed = chosen
            self._in_folders.difference_update(tabbed)
            for path in tabbed:
                self.show_document(path)
            self.show_document(first, then, passing=True)

        self._in_folders.update(paths)
        self._library.add(paths)
        self._scope.run(choose, show)

    def toggle_side_by_side(self, tab: DocumentTab) -> None:
        """Set `tab` beside the other PDFs, or beside itself if it is alone; or undo that."""
        if self.panes.is_split:
            self._join(tab)
        elif len(self.tabs) > 1:
            self.move_across(tab)
        else:
            self.open_second_view(tab)

    def move_across(self, tab: DocumentTab) -> None:
        self._keep(tab)
        self.panes.move_across(tab)

    def open_second_view(self, tab: DocumentTab) -> None:
        self._keep(tab)
        second = self._new_tab(Viewable(tab.document, tab.geometries))
        self.panes.add(second, beside=True)
        self.panes.bring_forward(second)
        second.lay_out(tab.canvas.viewpoint)
        self.opened.emit(second)

    def close_tab(self, tab: DocumentTab) -> None:
        is_shown_elsewhere = any(other.path == tab.path for other in self.tabs if other is not tab)
        if not (is_shown_elsewhere or tab.path in self._in_folders):
            self._library.remove(tab.path)
            self.dropped.emit(tab.path)
        self._remove(tab)

    def close_all(self) -> None:
        self._in_folders.clear()
        paths = self._library.paths
        for path in paths:
            self._library.remove(path)
        for tab in self.tabs:
            self._remove(tab)
        for path in paths:
            self.dropped.emit(path)

    def remember_positions(self) -> None:
        # Of two views of one PDF, the active one is noted last.
        for tab in reversed(self.tabs):
            if not tab.pdf.attachment:
                self._settings.note_position(str(tab.path), tab.canvas.viewpoint._asdict())

    def _join(self, current: DocumentTab) -> None:
        beside = self.panes.tabs_beside()
        staying = {tab.pdf for tab in self.tabs if tab not in beside}
        for tab in beside:
            self._remove(tab) if tab.pdf in staying else self.panes.move_across(tab)
        self.panes.bring_forward(current)

    def _keep(self, tab: DocumentTab) -> None:
        if self._passing is tab:
            self._passing = None

    def _remove(self, tab: DocumentTab) -> None:
        self.remember_positions()
        self._keep(tab)
        self.panes.remove(tab)
        tab.release()

    def _close_outdated(self, path: Path) -> None:
        for tab in self.tabs:
            if tab.path == path:
                self._remove(tab)
        self.dropped.emit(path)
        self.reread.emit(path)

    def _load(self, pdf: PdfId, passing: bool) -> None:
        self._scope.run(
            partial(self._library.viewable, pdf),
            partial(self._add, passing),
            partial(self._refused, pdf, passing),
        )

    def _new_tab(self, viewable: Viewable) -> DocumentTab:
        tab = DocumentTab(*viewable, self._library.drawing, self._background.scope())
        tab.reload_wanted.connect(self.reload)
        tab.canvas.sharp.connect(self._painted)
        return tab

    def _add(self, passing: bool, viewable: Viewable) -> None:
        tab = self._new_tab(viewable)
        then, is_file = self._opening.pop(tab.pdf), not tab.pdf.attachment
        self._library.add([tab.path])
        self.panes.add(tab)
        if wanted := self._latest == tab.pdf:
            self.panes.bring_forward(tab)
        tab.lay_out(Viewpoint.of(self._settings.positions.get(str(tab.path)) if is_file else None))
        self.opened.emit(tab)
        if passing:
            replaced, self._passing = self._passing, tab
            if replaced and replaced not in self.panes.in_view:
                self._remove(replaced)
        elif is_file:
            self._settings.note_file(str(tab.path))
        if is_file and tab.path in self._library.passwords:
            self.dropped.emit(tab.path)  # A search of its folder has listed it as locked.
        if then and wanted:
            then(tab)

    def _refused(self, pdf: PdfId, passing: bool, error: PdfVisionError) -> None:
        # A password opens a file, and not a PDF that is locked inside an open one.
        if not isinstance(error, PasswordRequired) or self._library.known(pdf.path):
            self._give_up(pdf)
            self.failed.emit(error)
            return
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Password")
        wrong = "That password is wrong.\n" if isinstance(error, WrongPassword) else ""
        dialog.setLabelText(f"{wrong}Password for {as_caption(pdf.path.name)}:")
        dialog.setTextEchoMode(QLineEdit.EchoMode.Password)
        for caption in dialog.findChildren(QLabel):
            caption.setTextFormat(Qt.TextFormat.PlainText)
        dialog.textValueSelected.connect(lambda password: self._unlock(pdf, passing, password))
        dialog.rejected.connect(lambda: self._give_up(pdf))
        dialog.open()

    def _unlock(self, pdf: PdfId, passing: bool, password: str) -> None:
        self._library.passwords[pdf.path] = password
        self._load(pdf, passing)

    def _give_up(self, pdf: PdfId) -> None:
        del self._opening[pdf]
        if not self._library.known(pdf.path):
            self._library.passwords.pop(pdf.path, None)
        self._switch()

    def _switch(self) -> None:
        if not self.current:
            self.welcome.show_choices()
        self.setCurrentWidget(self.panes if self.current else self.welcome)
        self._settling.start(_FIRST_PAINT_MILLISECONDS if self.current else 0)
        self.switched.emit()

    def _painted(self) -> None:
        if self._settling.isActive():
            self._settling.start(0)

    def _settle(self) -> None:
        self._library.widen()
        self.ready.emit()
