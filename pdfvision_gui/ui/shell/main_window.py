"""The window. It only makes its parts and connects them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QWidget

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.navigation import Destination
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background
from pdfvision_gui.ui.documents.library import Library
from pdfvision_gui.ui.documents.overlays import Overlays
from pdfvision_gui.ui.documents.places import Places
from pdfvision_gui.ui.documents.selection import Selection
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.documents.tabs import Documents
from pdfvision_gui.ui.evidence.copier import Copier
from pdfvision_gui.ui.evidence.exporter import Exporter
from pdfvision_gui.ui.evidence.panel import EvidencePanel
from pdfvision_gui.ui.evidence.subjects import Subjects
from pdfvision_gui.ui.search.panel import SearchPanel
from pdfvision_gui.ui.shell.commands import Commands
from pdfvision_gui.ui.shell.menus import Menus
from pdfvision_gui.ui.shell.messages import Messages
from pdfvision_gui.ui.shell.opener import Opener, dropped_paths
from pdfvision_gui.ui.shell.sides import Sides
from pdfvision_gui.ui.shell.toolbar import Toolbar
from pdfvision_gui.ui.shell.window_desk import WindowDesk
from pdfvision_gui.ui.sidebar.outline import Outline
from pdfvision_gui.ui.sidebar.thumbnails import Thumbnails
from pdfvision_gui.ui.theme import apply_theme
from pdfvision_gui.ui.widgets import stack

if TYPE_CHECKING:
    from pdfvision_gui.ui.review.workbench import Workbench

_REMEMBER_MILLISECONDS = 5_000
_WIDE_ENOUGH_FOR_BOTH = 1500
_ROOMY, _FRAME = QSize(1480, 920), QSize(4, 32)


class MainWindow(QMainWindow):
    def __init__(self, library: Library | None = None, export_folder: Path | None = None) -> None:
        super().__init__()
        self.settings = Settings.load()
        self.set_theme(self.settings.theme)
        self.library, self.background = library or Library(), Background(self)
        self._scope, self._remembered = self.background.scope(), deepcopy(self.settings)
        self.desk = WindowDesk(self, export_folder)
        self._make_parts()
        self._lay_out()
        self._connect()
        self._menus = Menus(self)
        self.toolbar.fill(self.commands)
        self._retitle()

    def start(
        self,
        paths: Sequence[Path] = (),
        queries: Sequence[str] = (),
        page: int | None = None,
        region: Box | None = None,
    ) -> None:
        """Show the window as the command line asks."""

        def arrive(tab: DocumentTab) -> None:
            if not self.search.isVisible():
                tab.canvas.setFocus()
            if page is not None or region:
                self.places.go(tab, Destination(1 if page is None else page, region))
            if queries and not region:
                self.search.select_first()

        self.sides.restore(self.settings.layout, self.width())
        self.opener.open(paths, arrive)
        self.search.form.set_texts(queries)
        if queries:
            self.sides.reveal(self.search)
        self.show()
        self.search.form.focus()
        if not self.documents.opening:
            self.documents.welcome.show_choices()
            self._load_workbench()

    def open(self, path: Path) -> None:
        self.opener.open([path])

    @cached_property
    def workbench(self) -> Workbench:
        workbench = _workbench_class()(self.desk)
        self._review_page.setLayout(stack(workbench))
        return workbench

    def set_theme(self, name: str) -> None:
        self.settings.theme = name
        apply_theme(name)

    def show_keys(self) -> None:
        _ = self.workbench  # It brings keys of its own.
        self.commands.show_sheet()

    def adjust_region(self) -> None:
        self.sides.reveal(self.evidence)
        self.evidence.focus_numbers()

    def shut_down(self) -> None:
        """Ends all threads and workers. Safe to call twice."""
        if self.background.stopped:
            return
        self._remember()
        if "workbench" in vars(self):
            self.workbench.shut_down()
        self.hide()
        self.background.stop()
        self.library.close()
        self.background.join()
        self.settings.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.desk.may_close())
        if event.isAccepted():
            self.shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        # Never a move: the file manager would then delete the source.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opener.open(dropped_paths(event.mimeData()))

    def _make_parts(self) -> None:
        library, settings, scope = self.library, self.settings, self.background.scope
        self.messages, self.commands = Messages(), Commands(self)
        self.documents = documents = Documents(library, settings, self.background)
        self.search = search = SearchPanel(library, documents, settings, self.background)
        self.selection = selection = Selection(search.list.picks, self)
        self.overlays = Overlays(documents, search, selection)
        self.places = Places(documents, search, selection, self.messages)
        self.opener = Opener(documents, settings, scope(), self._review)
        self.toolbar = Toolbar(documents, search.session)
        self.thumbnails = Thumbnails(documents, search, library.drawing)
        self.outline = Outline(documents, library.drawing)
        subjects = Subjects(selection, documents, search.session, settings)
        self.copier = Copier(subjects, self.messages, scope())
        self.exporter = Exporter(self.desk, subjects, search)
        self.evidence = EvidencePanel(self.desk, subjects, self.copier, self.exporter)

    def _lay_out(self) -> None:
        middle, self._review_page = QWidget(), QWidget()
        middle.setLayout(stack(self.messages.banner, self.documents, spacing=0))
        self.sides = sides = Sides(middle)
        sides.left.addTab(self.search, "Search")
        sides.left.addTab(self.thumbnails, "Pages")
        sides.left.addTab(self.outline, "Outline")
        sides.right.addTab(self.evidence, "Evidence")
        sides.right.addTab(self._review_page, "Review")
        self.setCentralWidget(sides)
        self.addToolBar(self.toolbar)
        self.statusBar().addWidget(self.search.coverage.status)
        self.search.coverage.status.hide()
        self.statusBar().setMinimumHeight(self.search.coverage.status.sizeHint().height() + 6)
        self.statusBar().addPermanentWidget(self.messages.status)
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - _FRAME).boundedTo(_ROOMY))
        with suppress(KeyError, AttributeError):
            self.restoreGeometry(QByteArray.fromBase64(self.settings.layout["window"].encode()))

    def _connect(self) -> None:
        documents, messages, welcome = self.documents, self.messages, self.documents.welcome
        self.background.failed.connect(messages.complain)
        documents.failed.connect(messages.complain)
        documents.opened.connect(lambda tab: tab.outside_link.connect(messages.offer_link))
        documents.switched.connect(self._retitle)
        documents.reread.connect(lambda path: messages.note(f"{path.name} has changed: reloaded."))
        documents.ready.connect(self._load_workbench)
        welcome.file_wanted.connect(self.opener.ask_for_files)
        welcome.folder_wanted.connect(self.opener.ask_for_folder)
        welcome.chosen.connect(self.open)
        session = self.search.session
        session.progressed.connect(lambda: self.evidence.offer_all(session.hit_count > 0))
        self.toolbar.refused.connect(messages.tell)
        self.evidence.attach_wanted.connect(lambda: self.workbench.attach(self.selection.picks))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        timer = QTimer(self, interval=_REMEMBER_MILLISECONDS)
        timer.timeout.connect(self._save_settings)
        timer.start()

    def _review(self, path: Path) -> None:
        if self.width() < _WIDE_ENOUGH_FOR_BOTH and not self.search.form.texts:
            self.sides.make_room()  # A cited line needs the room, to be readable.
        self.workbench.open(path)

    def _load_workbench(self) -> None:
        """Only once the first page shows, and with its imports off the window's thread."""
        if "workbench" not in vars(self):
            self._scope.run(_workbench_class, lambda _: self.workbench)

    def _follow_system(self) -> None:
        apply_theme(self.settings.theme)

    def _retitle(self) -> None:
        path = self.documents.current_path
        # Qt reads [*] in a title as the place for its "modified" mark, unless it is doubled.
        name = f"{path.name} — ".replace("[*]", "[*][*]") if path else ""
        self.setWindowTitle(f"{name}pdfvision")

    def _remember(self) -> None:
        self.documents.remember_positions()
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.settings.layout = {**self.settings.layout, **self.sides.state(), "window": geometry}

    def _save_settings(self) -> None:
        """Now and then, so that a crash forgets little."""
        self._remember()
        if self.settings != self._remembered:
            self._remembered = deepcopy(self.settings)
            self._scope.run(self._remembered.save, lambda _: None)


def _workbench_class() -> type[Workbench]:
    from pdfvision_gui.ui.review.workbench import Workbench

    return Workbench
