"""The window's commands, menu by menu. The review panel adds its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from pdfvision_gui.core.version import __version__
from pdfvision_gui.ui.canvas.layout import ACTUAL_SIZE
from pdfvision_gui.ui.canvas.view import PageFit
from pdfvision_gui.ui.documents.selection import text_of
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.evidence.copier import Copier
from pdfvision_gui.ui.evidence.exporter import Exporter
from pdfvision_gui.ui.evidence.panel import EvidencePanel
from pdfvision_gui.ui.shell.opener import Opener
from pdfvision_gui.ui.shell.toolbar import Toolbar
from pdfvision_gui.ui.theme import THEMES, apply_theme
from pdfvision_gui.ui.widgets import as_caption
from pdfvision_gui.ui.workspace.commands import on_showing
from pdfvision_gui.ui.workspace.workspace import Workspace

_ZOOM_STEP = 1.25
_ABOUT = (
    f"pdfvision-gui {__version__}\n\nAn evidence viewer for PDFs. It never changes a PDF, and"
    " nothing leaves this machine.\n\nFree software under the GNU AGPL, version 3, with no"
    " warranty. Built on MuPDF, Tesseract and Qt."
)


class Panels(NamedTuple):
    """The parts of the window that commands act on, besides the workspace."""

    opener: Opener
    toolbar: Toolbar
    thumbnails: QWidget
    outline: QWidget
    totals: QWidget
    evidence: EvidencePanel
    copier: Copier
    exporter: Exporter
    review: Callable[[], QWidget]
    """Loads it if need be."""


class Menus:
    def __init__(self, workspace: Workspace, panels: Panels) -> None:
        self._workspace, self._panels, self._commands = workspace, panels, workspace.commands
        self._needing_document: list[QAction] = []
        for fill in (self._file, self._edit, self._view, self._go, self._search, self._help):
            fill()
        workspace.documents.switched.connect(self._refresh)
        workspace.documents.panes.menu_wanted.connect(self._show_tab_menu)
        self._refresh()

    def _show_tab_menu(self, point: QPoint) -> None:
        names = (
            "Side by Side",
            "Second View of This PDF",
            "Move to the Other Side",
            "Close Document",
        )
        self._commands.menu_of(names).popup(point)

    def _refresh(self) -> None:
        for action in self._needing_document:
            action.setEnabled(self._workspace.documents.current is not None)
        self._side_by_side.setChecked(self._workspace.documents.panes.is_split)

    def _on_tab(
        self,
        menu: str,
        text: str,
        run: Callable[[DocumentTab], object],
        keys: Sequence[str] = (),
        picture: str = "",
    ) -> QAction:
        documents = self._workspace.documents
        action = self._commands.add(
            menu, text, lambda: documents.current and run(documents.current), keys, picture
        )
        self._needing_document.append(action)
        return action

    def _set_theme(self, name: str) -> None:
        self._workspace.settings.theme = name
        apply_theme(name)

    def _show_keys(self) -> None:
        self._panels.review()  # It brings keys of its own.
        self._commands.show_sheet()

    def _toggle_review(self) -> None:
        review, sides = self._panels.review(), self._workspace.sides
        sides.hide_review() if review.hasFocus() else sides.enter(review)

    def _adjust_region(self) -> None:
        self._workspace.sides.reveal(self._panels.evidence)
        self._panels.evidence.focus_numbers()

    def _paste(self) -> None:
        """In an empty window there is no page to go to, and what is pasted is a memo."""
        if self._workspace.documents.current:
            self._workspace.navigator.paste()
        elif not self._workspace.sides.review.isVisible():
            self._panels.opener.paste()

    def _print(self, tab: DocumentTab) -> None:
        from pdfvision_gui.ui.shell.printing import ask_to_print

        ask_to_print(self._workspace, tab)

    def _find_selected(self, tab: DocumentTab) -> None:
        workspace = self._workspace
        if words := text_of(tab.selected_words()):
            workspace.sides.reveal(workspace.search)
            workspace.search.look_for(words)
        else:
            workspace.messages.note("Select words on the page to search for them.")

    def _copy_diagnostics(self) -> None:
        def read() -> str:
            from pdfvision_gui.services.diagnostics import diagnostics

            return diagnostics()

        def put(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._workspace.messages.tell(
                "Copied the versions and the end of the log. They hold no text of your documents."
            )

        self._workspace.background.scope().run(read, put)

    def _file(self) -> None:
        workspace, opener, exporter = self._workspace, self._panels.opener, self._panels.exporter
        add, on_tab = partial(self._commands.add, "File"), partial(self._on_tab, "File")
        add("Open…", opener.ask_for_files, ["Ctrl+O"], "open")
        add("Open Memo…", opener.ask_for_memo, ["Ctrl+Shift+M"])
        add("Open Folder…", opener.ask_for_folder, ["Ctrl+Shift+O"], "folder")
        on_showing(self._commands.menus["File"].addMenu("Open Recent"), self._recent)
        self._commands.separate("File")
        on_tab("Export Selection…", lambda _: exporter.export_selection(), ["Ctrl+E"], "export")
        on_tab("Export Every Hit…", lambda _: exporter.export_all(), ["Ctrl+Shift+E"])
        on_tab("Print…", self._print, ["Ctrl+P"])
        self._commands.separate("File")
        on_tab("Close Document", workspace.documents.close_tab, ["Ctrl+W"])
        add("Close All Documents", workspace.documents.close_all, ["Ctrl+Shift+W"])
        add("Quit", workspace.window.close, ["Ctrl+Q"]).setMenuRole(QAction.MenuRole.QuitRole)

    def _recent(self, menu: QMenu) -> None:
        recent = self._workspace.settings.recent_files
        for path in map(Path, recent):
            caption = as_caption(f"{path.name}  —  {path.parent.name}")
            menu.addAction(caption, partial(self._panels.opener.open, [path]))
        menu.addSeparator()
        menu.addAction("Clear This List", recent.clear).setEnabled(bool(recent))

    def _edit(self) -> None:
        copier, navigator = self._panels.copier, self._workspace.navigator
        on_tab = partial(self._on_tab, "Edit")
        self._commands.reserve("Edit", "Undo", ["Ctrl+Z"])
        self._commands.reserve("Edit", "Redo", ["Ctrl+Shift+Z"])
        self._commands.separate("Edit")
        on_tab("Copy", copier.copy, ["Ctrl+C"])
        on_tab("Copy as Citation", lambda _: copier.copy_citation())
        on_tab("Copy Crop as Image", lambda _: copier.copy_image(), ["Ctrl+Shift+C"])
        on_tab("Copy Crop as Command", lambda _: copier.copy_command(), ["Ctrl+K"])
        self._commands.add("Edit", "Paste a Memo", self._panels.opener.paste, ["Ctrl+Shift+V"])
        on_tab("Select Page Text", lambda tab: tab.select.select_page(tab.canvas.page), ["Ctrl+A"])
        self._commands.add("Edit", "Back to the Page", navigator.escape, ["Esc"])
        self._commands.separate("Edit")
        tools = QActionGroup(self._workspace.window)
        for text, crops, key, picture in (
            ("Select Tool", False, "V", "select"),
            ("Crop Tool", True, "C", "crop"),
        ):
            tool = on_tab(text, lambda _, on=crops: navigator.set_cropping(on), [key], picture)  # type: ignore[misc]
            tool.setCheckable(True)
            tool.setChecked(not crops)
            tools.addAction(tool)
        on_tab("Crop Next Table or Figure", navigator.pick_area, ["F"], "table")
        on_tab("Crop Whole Page", navigator.pick_page, ["Shift+C"])
        on_tab("Adjust Region by Numbers", lambda _: self._adjust_region(), ["Ctrl+L"])
        self._commands.adopt("Edit", self._panels.evidence.proofs, ["P"])
        on_tab(
            "Enlarge the Preview", lambda _: self._panels.evidence.preview.enlarge(), ["Shift+P"]
        )

    def _view(self) -> None:
        workspace, on_tab = self._workspace, partial(self._on_tab, "View")

        def zoom(factor: float, tab: DocumentTab) -> None:
            tab.canvas.set_zoom(tab.canvas.pages.zoom * factor)

        on_tab("Zoom In", partial(zoom, _ZOOM_STEP), ["Ctrl++", "Ctrl+="], "zoom-in")
        on_tab("Zoom Out", partial(zoom, 1 / _ZOOM_STEP), ["Ctrl+-"], "zoom-out")
        on_tab("Actual Size", lambda tab: tab.canvas.set_zoom(ACTUAL_SIZE), ["Ctrl+8"])
        on_tab("Fit Page", lambda tab: tab.canvas.set_fit(PageFit.PAGE), ["Ctrl+9"], "fit-page")
        on_tab("Fit Width", lambda tab: tab.canvas.set_fit(PageFit.WIDTH), ["Ctrl+0"], "fit-width")
        on_tab("Zoom to Region and Back", workspace.navigator.toggle_zoom, ["Z", "F4"], "region")
        self._commands.separate("View")
        on_tab("Rotate Right", partial(workspace.navigator.turn, 90), ["R"], "rotate")
        on_tab("Rotate Left", partial(workspace.navigator.turn, -90), ["Shift+R"])
        self._commands.separate("View")
        grid = on_tab("Show Table Cells", lambda _: None, ["Ctrl+Shift+T"], "cells")
        grid.setCheckable(True)
        grid.toggled.connect(workspace.navigator.show_grid)
        documents = workspace.documents
        self._side_by_side = on_tab("Side by Side", documents.toggle_side_by_side, ["D"], "split")
        self._side_by_side.setCheckable(True)
        on_tab("Second View of This PDF", documents.open_second_view, ["Shift+D"])
        on_tab("Move to the Other Side", documents.move_across)
        self._commands.separate("View")
        add, sides = partial(self._commands.add, "View"), workspace.sides
        add("Left Panel", partial(sides.toggle, sides.left), ["F9"], "panel-left")
        add("Right Panel", partial(sides.toggle, sides.right), ["Shift+F9"], "panel-right")
        add("Thumbnails", partial(sides.enter, self._panels.thumbnails), ["F6"])
        add("Outline", partial(sides.enter, self._panels.outline), ["F7"])
        add("Totals", partial(sides.enter, self._panels.totals), ["Ctrl+T"])
        add("Evidence Panel", partial(sides.enter, self._panels.evidence), ["F8"])
        add("Review Panel", self._toggle_review, ["Shift+F8"])
        themes, group = (
            self._commands.menus["View"].addMenu("Theme"),
            QActionGroup(workspace.window),
        )
        for name in THEMES:
            choice = group.addAction(themes.addAction(name.title(), partial(self._set_theme, name)))
            choice.setCheckable(True)
            choice.setChecked(name == workspace.settings.theme)

    def _go(self) -> None:
        workspace, on_tab = self._workspace, partial(self._on_tab, "Go")

        def leaf(step: int, tab: DocumentTab) -> None:
            tab.canvas.go_to(tab.canvas.page + step)

        on_tab("Previous Page", partial(leaf, -1), ["Ctrl+PgUp"], "up")
        on_tab("Next Page", partial(leaf, 1), ["Ctrl+PgDown"], "down")
        on_tab("Go to Page…", lambda _: self._panels.toolbar.ask_for_page(), ["Ctrl+G"])
        self._commands.add("Go", "Go to Pasted Region", self._paste, ["Ctrl+V"])
        self._commands.separate("Go")
        on_tab("Back", lambda tab: tab.retrace(forward=False), ["Alt+Left"], "back")
        on_tab("Forward", lambda tab: tab.retrace(forward=True), ["Alt+Right"], "forward")
        self._commands.separate("Go")
        on_tab("Next Document", lambda _: workspace.documents.panes.cycle(1), ["Ctrl+Tab"])
        on_tab(
            "Previous Document", lambda _: workspace.documents.panes.cycle(-1), ["Ctrl+Shift+Tab"]
        )
        on_showing(self._commands.menus["Go"].addMenu("Attached PDFs"), self._attached)

    def _attached(self, menu: QMenu) -> None:
        documents, results = self._workspace.documents, self._workspace.search.session.results
        inside = [pdf for pdf in results if pdf.attachment and pdf.path == documents.current_path]
        for pdf in inside:
            menu.addAction(as_caption(pdf.attachment or ""), partial(documents.show_pdf, pdf))
        if not inside:
            menu.addAction("This file holds none").setEnabled(False)

    def _search(self) -> None:
        workspace, search, commands = self._workspace, self._workspace.search, self._commands
        add, on_tab = partial(commands.add, "Search"), partial(self._on_tab, "Search")

        def in_panel(run: Callable[[], object]) -> None:
            workspace.sides.reveal(search)
            run()

        add("Find", partial(in_panel, search.form.focus), ["Ctrl+F"])
        on_tab("Find Selected Words", self._find_selected, ["Shift+F"])
        add("Add Another Query", partial(in_panel, search.form.add_query), ["Ctrl+Shift+F"])
        add("Earlier Searches", partial(in_panel, search.form.show_history), ["Ctrl+Y"])
        on_tab("Next Hit", lambda _: search.step(1), ["F3"])
        on_tab("Previous Hit", lambda _: search.step(-1), ["Shift+F3"])
        on_tab("Stop Searching", lambda _: search.session.stop(), ["Ctrl+."])
        commands.separate("Search")
        for number, mode in enumerate(search.form.modes.values(), 1):
            commands.adopt("Search", mode, [f"Ctrl+{number}"])
        commands.separate("Search")
        for switch, key in zip(search.form.switches, ("Alt+C", "Alt+W", "Alt+L"), strict=True):
            commands.adopt("Search", switch, [key])
        commands.adopt("Search", search.everywhere, ["Alt+A"])
        commands.menus["Search"].addMenu(search.sources)
        commands.separate("Search")
        coverage = search.coverage
        on_tab("Read Unread Pages with OCR", lambda _: coverage.read_unread_pages(), ["Ctrl+R"])
        on_tab(
            "Read This Page with OCR",
            lambda tab: coverage.read_pages({tab.pdf: [tab.canvas.page]}),
            ["Ctrl+Shift+R"],
        )
        on_tab(
            "Read Every Page with OCR",
            lambda tab: coverage.read_pages({tab.pdf: range(1, len(tab.geometries) + 1)}),
        )
        add("OCR Languages…", coverage.ask_for_languages)
        on_tab("What Was Searched", lambda _: coverage.show_details(), ["Ctrl+I"])

    def _help(self) -> None:
        workspace, add = self._workspace, partial(self._commands.add, "Help")
        add("Keys", self._show_keys, ["F1"], "question")
        add("Open the Sample", self._panels.opener.open_sample)
        add("Copy Diagnostics", self._copy_diagnostics)
        about = add(
            "About", lambda: QMessageBox.about(workspace.window, "About pdfvision-gui", _ABOUT)
        )
        about.setMenuRole(QAction.MenuRole.AboutRole)
