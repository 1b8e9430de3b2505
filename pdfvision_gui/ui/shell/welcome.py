"""What the window shows while no document is open."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.widgets import as_tooltip, button, label, row, stack

_MOST_RECENT = 6


class Welcome(QWidget):
    """Signals: `file_wanted()`; `folder_wanted()`; `chosen(Path)`."""

    file_wanted = Signal()
    folder_wanted = Signal()
    chosen = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._content = QWidget()
        self._layout = stack(None, self._content, None, margin=16)
        self.setLayout(self._layout)

    def show_opening(self, name: str) -> None:
        self._show(_centred(label(f"Opening {name}…", "muted", wrap=True)))

    def show_choices(self) -> None:
        choices = row(
            None,
            button("Open a file…", self.file_wanted.emit, "primary"),
            button("Open a folder…", self.folder_wanted.emit),
            button("Try the sample", partial(self.chosen.emit, resource_path("sample.pdf"))),
            None,
        )
        recent = stack(spacing=0)
        for path in map(Path, self._settings.recent_files[:_MOST_RECENT]):
            link = button(path.name[:60], partial(self.chosen.emit, path), "link")
            link.setToolTip(as_tooltip(str(path)))
            recent.addWidget(link)
        hint = "Drop a PDF, a folder, an agent's citations, a pack or a casebook here."
        content = QWidget()
        content.setLayout(
            stack(
                _centred(label("From a claim to its proof", "title")),
                _centred(label(hint, "muted", wrap=True)),
                choices,
                row(None, recent, None),
                spacing=16,
            )
        )
        self._show(content)

    def _show(self, content: QWidget) -> None:
        self._layout.replaceWidget(self._content, content)
        self._content.hide()
        self._content.deleteLater()
        self._content = content


def _centred(widget: QWidget) -> QWidget:
    widget.setProperty("alignment", Qt.AlignmentFlag.AlignCenter)
    return widget
