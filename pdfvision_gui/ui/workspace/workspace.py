"""The parts of a window that its panels share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMainWindow, QWidget

from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background
from pdfvision_gui.ui.documents.library import Library
from pdfvision_gui.ui.documents.selection import SelectedRegion, Selection
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.messages import Messages
from pdfvision_gui.ui.search.panel import SearchPanel
from pdfvision_gui.ui.widgets import stack
from pdfvision_gui.ui.workspace.commands import Commands
from pdfvision_gui.ui.workspace.navigator import Navigator
from pdfvision_gui.ui.workspace.overlays import Overlays
from pdfvision_gui.ui.workspace.sides import Sides


class Workspace:
    def __init__(
        self, window: QMainWindow, library: Library, settings: Settings, export_folder: Path | None
    ) -> None:
        self.window = window
        """The parent for dialogs."""
        self.library, self.settings = library, settings
        self.export_folder = export_folder
        """Set by --export-dir: exports go there without asking."""
        self.background = Background(window)
        self.messages, self.commands = Messages(), Commands(window)
        self.documents = DocumentTabs(library, settings, self.background)
        self.search = SearchPanel(library, self.documents, settings, self.background)
        self.selection = Selection(self.search.list.picks, window)
        self.overlays = Overlays(self.documents, self.search, self.selection)
        self.navigator = Navigator(self.documents, self.search, self.selection, self.messages)
        pages = QWidget()
        pages.setLayout(stack(self.messages.banner, self.documents, spacing=0))
        self.sides = Sides(pages)
        self._holds: dict[object, str] = {}
        self._closing = False

    @property
    def picks_to_keep(self) -> list[SelectedRegion]:
        """What Ctrl+D keeps as evidence: the words selected on the page, or else the selection."""
        tab = self.documents.current
        return (tab.selected_words() if tab else []) or self.selection.picks

    def hold_open(self, reason: str) -> Callable[[], None]:
        """Put off closing the window until the returned function is called."""
        key = object()
        self._holds[key] = reason

        def release() -> None:
            self._holds.pop(key, None)
            if self._closing and not self._holds:
                self.background.post(self.window.close)

        return release

    def may_close(self) -> bool:
        """If not, the user is told why, and the window closes as soon as it may."""
        if not self._holds:
            return True

        def stay() -> None:
            self._closing = False
            self.messages.dismiss()

        def leave() -> None:
            self._holds.clear()
            self.window.close()

        self._closing = True
        reasons = "; ".join(dict.fromkeys(self._holds.values()))
        self.messages.tell(
            f"The window closes once this is done: {reasons}",
            "warning",
            [("Stay Open", stay), ("Give It Up and Close", leave)],
        )
        return False
