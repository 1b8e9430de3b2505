"""The documents in view, each in a tab: opening, unlocking and closing them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QInputDialog, QLabel, QLineEdit, QStackedWidget, QTabBar, QTabWidget

from pdfvision_gui.core.errors import PasswordRequired, PdfVisionError, WrongPassword
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background
from pdfvision_gui.ui.canvas.view import Viewpoint
from pdfvision_gui.ui.documents.library import Library, Viewable, has_changed
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.documents.welcome import Welcome
from pdfvision_gui.ui.widgets import as_caption, as_tooltip, icon_button

Then = Callable[[DocumentTab], object]
_FIRST_PAINT_MILLISECONDS = 400
_MOST_TABS_AT_ONCE = 12


class Documents(QStackedWidget):
    """Signals: `opened(DocumentTab)`; `switched()` to another tab or none; `ready()` once other
    work no longer delays the page in view; `dropped(Path)` for a document that is closed or will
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
        self._opening: dict[Path, Then | None] = {}
        self._latest: Path | None = None
        self._in_folders: set[Path] = set()
        self._passing: DocumentTab | None = None
        """The tab that a hit opened, which the next such tab replaces."""
        self._settling = QTimer(self, singleShot=True)
        self._settling.timeout.connect(self._settle)
        self.welcome = Welcome(settings)
        self._tabs = QTabWidget(documentMode=True, movable=True)
        self._tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        self._tabs.tabBar().setAccessibleName("Documents")
        self._tabs.tabBar().setExpanding(False)
        self._tabs.currentChanged.connect(self._switch)
        self.addWidget(self.welcome)
        self.addWidget(self._tabs)

    @property
    def tabs(self) -> list[DocumentTab]:
        widgets = map(self._tabs.widget, range(self._tabs.count()))
        return [tab for tab in widgets if isinstance(tab, DocumentTab)]

    @property
    def current(self) -> DocumentTab | None:
        tab = self._tabs.currentWidget()
        return tab if isinstance(tab, DocumentTab) else None

    @property
    def in_view(self) -> list[DocumentTab]:
        return [tab for tab in self.tabs if tab.isVisibleTo(self)]

    @property
    def current_path(self) -> Path | None:
        return self.current.path if self.current else None

    @property
    def opening(self) -> bool:
        return bool(self._opening)

    def show_document(self, path: Path, then: Then | None = None, *, passing: bool = False) -> None:
        """Bring its tab to the front, opening it first if need be, or anew if it has changed."""
        self._latest = path
        tab = next((tab for tab in self.tabs if tab.path == path), None)
        known = tab.document if tab else self._library.known(path)
        # A check may have found by its hash that the file is another, and opened it anew.
        is_outdated = (
            known and known.file.sha256 != (self._library.known(path) or known).file.sha256
        )
        if known and (is_outdated or has_changed(known)):
            if not is_outdated:
                self._library.forget(path)
            if tab:
                passing = tab is self._passing
                self._remove(tab)
            self.dropped.emit(path)
            self.reread.emit(path)
        elif tab:
            self._tabs.setCurrentWidget(tab)
            if then:
                then(tab)
            return
        under_way, self._opening[path] = path in self._opening, then
        if not under_way:
            self.welcome.show_opening(path.name)
            self._load(path, passing)

    def add_several(
        self, paths: Sequence[Path], named: Sequence[Path], then: Then | None = None
    ) -> None:
        """All are searched, and the first that opens is shown. A few `named` ones get tabs."""

        def opens(path: Path) -> bool:
            try:
                self._library.viewable(path)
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

    def cycle(self, step: int) -> None:
        self._tabs.setCurrentIndex((self._tabs.currentIndex() + step) % max(self._tabs.count(), 1))

    def close_tab(self, tab: DocumentTab) -> None:
        if tab.path not in self._in_folders:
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
        for tab in self.tabs:
            self._settings.note_position(str(tab.path), tab.canvas.viewpoint._asdict())

    def _remove(self, tab: DocumentTab) -> None:
        self.remember_positions()
        self._passing = None if self._passing is tab else self._passing
        self._tabs.removeTab(self._tabs.indexOf(tab))
        tab.release()

    def _load(self, path: Path, passing: bool) -> None:
        self._scope.run(
            partial(self._library.viewable, path),
            partial(self._add, passing),
            partial(self._refused, path, passing),
        )

    def _add(self, passing: bool, viewable: Viewable) -> None:
        tab = DocumentTab(*viewable, self._library.drawing, self._background.scope())
        then, unlocked = self._opening.pop(tab.path), tab.path in self._library.passwords
        self._library.add([tab.path])
        tab.reload_wanted.connect(partial(self.show_document, tab.path))
        tab.canvas.sharp.connect(self._painted)
        index = self._tabs.addTab(tab, as_caption(tab.path.name))
        self._tabs.setTabToolTip(index, as_tooltip(str(tab.path)))
        closer = icon_button("close", "Close this document", lambda: self.close_tab(tab))
        closer.setIconSize(closer.iconSize() * 0.7)
        closer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._tabs.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, closer)
        if wanted := self._latest == tab.path:
            self._tabs.setCurrentWidget(tab)
        tab.lay_out(Viewpoint.of(self._settings.positions.get(str(tab.path))))
        self.opened.emit(tab)
        if not passing:
            self._settings.note_file(str(tab.path))
        else:
            replaced, self._passing = self._passing, tab
            if replaced and replaced is not self.current:
                self._remove(replaced)
        if unlocked:
            self.dropped.emit(tab.path)  # A search of its folder has listed it as locked.
        if then and wanted:
            then(tab)

    def _refused(self, path: Path, passing: bool, error: PdfVisionError) -> None:
        if not isinstance(error, PasswordRequired):
            self._give_up(path)
            self.failed.emit(error)
            return
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Password")
        wrong = "That password is wrong.\n" if isinstance(error, WrongPassword) else ""
        dialog.setLabelText(f"{wrong}Password for {as_caption(path.name)}:")
        dialog.setTextEchoMode(QLineEdit.EchoMode.Password)
        for caption in dialog.findChildren(QLabel):
            caption.setTextFormat(Qt.TextFormat.PlainText)
        dialog.textValueSelected.connect(lambda password: self._unlock(path, passing, password))
        dialog.rejected.connect(lambda: self._give_up(path))
        dialog.open()

    def _unlock(self, path: Path, passing: bool, password: str) -> None:
        self._library.passwords[path] = password
        self._load(path, passing)

    def _give_up(self, path: Path) -> None:
        del self._opening[path]
        self._library.passwords.pop(path, None)
        self._switch()

    def _switch(self) -> None:
        if not self.current:
            self.welcome.show_choices()
        self.setCurrentWidget(self._tabs if self.current else self.welcome)
        self._settling.start(_FIRST_PAINT_MILLISECONDS if self.current else 0)
        self.switched.emit()

    def _painted(self) -> None:
        if self._settling.isActive():
            self._settling.start(0)

    def _settle(self) -> None:
        self._library.widen()
        self.ready.emit()
