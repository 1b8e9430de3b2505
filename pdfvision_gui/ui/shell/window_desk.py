"""The main window's side of the `Desk` protocol."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ui.canvas.marks import Mark
from pdfvision_gui.ui.shell.desk import Pick
from pdfvision_gui.ui.widgets import Choice

if TYPE_CHECKING:
    from pdfvision_gui.ui.shell.main_window import MainWindow


class WindowDesk:
    def __init__(self, window: MainWindow, export_folder: Path | None) -> None:
        self._window = window
        self.library, self.background = window.library, window.background
        self.settings, self.export_folder = window.settings, export_folder
        self._holds: dict[object, str] = {}
        self._closing = False

    @property
    def widget(self) -> QWidget:
        return self._window

    @property
    def picks_changed(self) -> SignalInstance:
        return self._window.selection.changed

    @property
    def picks(self) -> list[Pick]:
        return self._window.selection.picks

    @property
    def current_path(self) -> Path | None:
        return self._window.documents.current_path

    def show_place(self, path: Path, page: int, region: Box | None = None) -> None:
        self._window.places.show_place(path, page, region)

    def set_marks(self, owner: str, marks: Mapping[tuple[Path, int], Sequence[Mark]]) -> None:
        self._window.overlays.set_marks(owner, marks)

    def add_command(
        self, menu: str, text: str, run: Callable[[], object], keys: Sequence[str] = ()
    ) -> QAction:
        return self._window.commands.add(menu, text, run, keys)

    def add_separator(self, menu: str) -> None:
        self._window.commands.separate(menu)

    def note(self, text: str) -> None:
        self._window.messages.note(text)

    def tell(self, text: str, tone: str = "", choices: Sequence[Choice] = ()) -> None:
        self._window.messages.tell(text, tone, choices)

    def reveal(self, panel: QWidget) -> None:
        self._window.sides.reveal(panel)

    def hold_open(self, reason: str) -> Callable[[], None]:
        key = object()
        self._holds[key] = reason

        def release() -> None:
            self._holds.pop(key, None)
            if self._closing and not self._holds:
                self.background.post(self._window.close)

        return release

    def may_close(self) -> bool:
        """If not, the user is told why, and the window closes as soon as it may."""
        if not self._holds:
            return True

        def stay() -> None:
            self._closing = False
            self._window.messages.dismiss()

        def leave() -> None:
            self._holds.clear()
            self._window.close()

        self._closing = True
        reasons = "; ".join(dict.fromkeys(self._holds.values()))
        self.tell(
            f"The window closes once this is done: {reasons}",
            "warning",
            [("Stay Open", stay), ("Give It Up and Close", leave)],
        )
        return False
