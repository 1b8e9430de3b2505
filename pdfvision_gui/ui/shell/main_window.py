"""The window. It only makes its parts and connects them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.navigation import Destination
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.documents.library import Library
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.evidence.copier import Copier
from pdfvision_gui.ui.evidence.crops import SelectedCrops
from pdfvision_gui.ui.evidence.exporter import Exporter
from pdfvision_gui.ui.evidence.panel import EvidencePanel
from pdfvision_gui.ui.shell.menus import Menus, Panels
from pdfvision_gui.ui.shell.opener import Opener, can_take
from pdfvision_gui.ui.shell.page_menu import PageMenu
from pdfvision_gui.ui.shell.toolbar import Toolbar
from pdfvision_gui.ui.sidebar.outline import Outline
from pdfvision_gui.ui.sidebar.thumbnails import Thumbnails
from pdfvision_gui.ui.theme import apply_theme
from pdfvision_gui.ui.totals.panel import TotalsPanel
from pdfvision_gui.ui.widgets import label
from pdfvision_gui.ui.workspace.workspace import Workspace

if TYPE_CHECKING:  # It is loaded once the first page shows.
    from pdfvision_gui.ui.review.panel import ReviewPanel

_REMEMBER_MILLISECONDS = 5_000
_ROOMY, _FRAME = QSize(1480, 920), QSize(4, 32)


class MainWindow(QMainWindow):
    def __init__(self, library: Library | None = None, export_folder: Path | None = None) -> None:
        super().__init__()
        self.settings, self.library = Settings.load(), library or Library()
        apply_theme(self.settings.theme)
        self.workspace = workspace = Workspace(self, self.library, self.settings, export_folder)
        self.background, self.messages = workspace.background, workspace.messages
        self.documents, self.search = workspace.documents, workspace.search
        self.selection, self.sides = workspace.selection, workspace.sides
        self.commands = workspace.commands
        self._scope, self._remembered = self.background.scope(), deepcopy(self.settings)
        self._make_panels()
        self._lay_out()
        self._connect()
        self._retitle()

    def start(
        self,
        paths: Sequence[Path] = (),
        queries: Sequence[str] = (),
        page: int | None = None,
        region: Box | None = None,
        sources: Sequence[Path] = (),
    ) -> None:
        """Show the window as the command line asks. With `sources`, the first path is a memo."""

        def arrive(tab: DocumentTab) -> None:
            if not (self.search.isVisible() or self.sides.review.isVisible()):
                tab.canvas.setFocus()
            if page is not None or region:
                self.workspace.navigator.go(tab, Destination(1 if page is None else page, region))
            if queries and not region:
                self.search.select_first()

        self.sides.restore(self.settings.layout, self.width())
        if sources:
            self.opener.open_memo(paths[0], [*paths[1:], *sources], arrive)
        else:
            self.opener.open(paths, arrive)
        self.search.form.set_texts(queries)
        if queries:
            self.sides.reveal(self.search)
        self.show()
        self.search.form.focus()
        if not self.documents.opening:
            self.documents.welcome.show_choices()
            self._load_review()
        if not (paths or queries):
            self._make_room()

    def open(self, path: Path) -> None:
        self.opener.open([path])

    @cached_property
    def review(self) -> ReviewPanel:
        review = _review_class()(self.workspace)
        review.receiver_changed.connect(self.evidence.name_receiver)
        review.receiver_changed.connect(self._page_menu.name_receiver)
        return review

    def shut_down(self) -> None:
        """Ends all threads and workers. Safe to call twice."""
        if self.background.stopped:
            return
        self._remember()
        if "review" in vars(self):
            self.review.shut_down()
        self.hide()
        self.background.stop()
        self.library.close()
        self.background.join()
        self.settings.save()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.workspace.may_close())
        if event.isAccepted():
            self.shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.source() is None and can_take(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        # Never a move: the file manager would then delete the source.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.opener.take(event.mimeData())

    def _make_panels(self) -> None:
        workspace, documents, search = self.workspace, self.documents, self.search
        self.opener = Opener(workspace, self._with_review)
        self.toolbar = Toolbar(documents)
        self.thumbnails = Thumbnails(documents, search, self.library.drawing)
        self.outline = Outline(documents, self.library.drawing)
        self.totals = TotalsPanel(workspace)
        crops = SelectedCrops(self.selection, documents, search.session, self.settings)
        copier = Copier(crops, self.messages, self.background.scope())
        exporter = Exporter(workspace, crops)
        self.evidence = EvidencePanel(workspace, crops, copier, exporter)
        panels = Panels(
            self.opener,
            self.toolbar,
            self.thumbnails,
            self.outline,
            self.totals,
            self.evidence,
            copier,
            exporter,
            lambda: self.review,
        )
        self._menus = Menus(workspace, panels)
        self._page_menu = PageMenu(workspace, copier.copy, self._keep, self._claim)
        self.toolbar.fill(self.commands)

    def _lay_out(self) -> None:
        sides = self.sides
        sides.left.addTab(self.search, "Search")
        sides.left.addTab(self.thumbnails, "Pages")
        sides.left.addTab(self.outline, "Outline")
        sides.left.addTab(self.totals, "Totals")
        sides.right.addTab(self.evidence, "Evidence")
        self.setCentralWidget(sides)
        self.addToolBar(self.toolbar)
        self.statusBar().addWidget(self.search.coverage.status)
        self.search.coverage.status.hide()
        self.statusBar().setMinimumHeight(self.search.coverage.status.sizeHint().height() + 6)
        self.statusBar().addPermanentWidget(self.messages.status)
        self.sum = label(tone="strong")
        self.statusBar().addPermanentWidget(self.sum)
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
        documents.switched.connect(self._make_room)
        documents.reread.connect(lambda path: messages.note(f"{path.name} has changed: reloaded."))
        documents.ready.connect(self._load_review)
        welcome.memo_wanted.connect(self.opener.ask_for_memo)
        welcome.paste_wanted.connect(self.opener.paste)
        welcome.file_wanted.connect(self.opener.ask_for_files)
        welcome.folder_wanted.connect(self.opener.ask_for_folder)
        welcome.sample_wanted.connect(self.opener.open_sample)
        welcome.chosen.connect(self.open)
        session = self.search.session
        session.progressed.connect(lambda: self.evidence.offer_all(session.hit_count > 0))
        self.selection.changed.connect(self._show_remark)
        self.toolbar.refused.connect(messages.tell)
        self.evidence.attach_wanted.connect(self._keep)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        timer = QTimer(self, interval=_REMEMBER_MILLISECONDS)
        timer.timeout.connect(self._save_settings)
        timer.start()

    def _make_room(self) -> None:
        """The welcome needs no panel, and two pages need the width of the right one."""
        documents, sides = self.documents, self.sides
        was_hidden, is_empty = sides.left.isHidden(), not (documents.current or documents.opening)
        sides.set_aside("welcome", (sides.left, sides.right) if is_empty else ())
        sides.set_aside("side by side", (sides.right,) if documents.panes.is_split else ())
        if was_hidden and self.search.isVisible() and not sides.review.isVisible():
            self.search.form.focus()

    def _keep(self) -> None:
        self.review.attach(self.workspace.picks_to_keep)

    def _claim(self) -> None:
        self.review.claim_page_words()

    def _show_remark(self) -> None:
        """A total's remark stands in its own panel."""
        pick, tab = self.selection.current, self.documents.current
        self.sum.setText(pick.remark if pick and tab and tab.cells.cells else "")

    def _load_review(self) -> None:
        self._with_review(lambda _: None)

    def _with_review(self, then: Callable[[ReviewPanel], object]) -> None:
        """Its imports are done off the window's thread."""
        if "review" in vars(self):
            then(self.review)
        else:
            self._scope.run(_import_review, lambda _: then(self.review))

    def _follow_system(self) -> None:
        apply_theme(self.settings.theme)

    def _retitle(self) -> None:
        tab = self.documents.current
        # Qt reads [*] in a title as the place for its "modified" mark, unless it is doubled.
        name = f"{tab.pdf.name} — ".replace("[*]", "[*][*]") if tab else ""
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


def _import_review() -> None:
    """With the memo reader, whose import would otherwise hold up the first paint of a source."""
    _review_class()
    import_module("pdfvision_gui.services.check.figures")


def _review_class() -> type[ReviewPanel]:
    from pdfvision_gui.ui.review.panel import ReviewPanel

    return ReviewPanel
