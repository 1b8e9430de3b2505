"""What the user has picked to preview, copy and export."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ui.shell.desk import Pick


class Selection(QObject):
    """Signals: `changed()`."""

    changed = Signal()

    def __init__(self, selected_hits: Callable[[], list[Pick]], parent: QObject) -> None:
        super().__init__(parent)
        self._selected_hits = selected_hits
        self.current: Pick | None = None

    @property
    def picks(self) -> list[Pick]:
        current = self.current
        if not current:
            return []
        selected = self._selected_hits() if current.hit else []
        return [current if pick.hit is current.hit else pick for pick in selected] or [current]

    def choose(self, pick: Pick | None) -> None:
        self.current = pick
        self.changed.emit()

    def reshape(self, region: Box) -> None:
        if self.current:
            self.choose(self.current._replace(region=region))
