"""What the window shows while no document is open."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QWidget

from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.widgets import as_tooltip, button, label, row, stack

_MOST_RECENT = 6


class Welcome(QWidget):
    """Signals: `memo_wanted()`; `paste_wanted()`; `file_wanted()`; `folder_wanted()`;
    `sample_wanted()`; `chosen(Path)`.
    """

    memo_wanted = Signal()
    paste_wanted = Signal()
    file_wanted = Signal()
    folder_wanted = Signal()
    sample_wanted = Signal()
    chosen = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._content = QWidget()
        self._prompt: tuple[str, str] | None = None
        self._layout = stack(None, self._content, None, margin=16)
        self.setLayout(self._layout)

    def show_opening(self, name: str) -> None:
        self._show(_centred(f"Opening {name}…", "muted"))

    def set_prompt(self, prompt: tuple[str, str] | None) -> None:
        """A title and a hint that stand here in place of the welcome, while a review is open."""
        if prompt != self._prompt:
            self._prompt = prompt
            self.show_choices()

    def show_choices(self) -> None:
        if self._prompt:
            title, hint = self._prompt
            files = button("Open PDFs…", self.file_wanted.emit, "primary")
            folder = button("Open a Folder…", self.folder_wanted.emit)
            choices = row(None, files, folder, None)
            self._show(_centred(title, "title"), _centred(hint, "muted"), choices)
            return
        memo = (
            button("Open a Memo…", self.memo_wanted.emit, "primary"),
            button("Paste a Memo", self.paste_wanted.emit),
            button("Try the Sample", self.sample_wanted.emit),
        )
        searching = (
            label("Or just search", "muted"),
            button("a PDF…", self.file_wanted.emit, "link"),
            button("a folder…", self.folder_wanted.emit, "link"),
        )
        self._show(
            _centred("Check every figure in a memo", "title"),
            _centred("Drop a memo here, together with the PDFs that it rests on.", "muted"),
            row(None, *memo, None),
            row(None, *searching, None, spacing=0),
            row(None, self._recent(), None),
        )

    def _recent(self) -> QLayout:
        recent = stack(spacing=0)
        if self._settings.recent_files:
            recent.addWidget(_centred("Recent", "muted"))
        for path in map(Path, self._settings.recent_files[:_MOST_RECENT]):
            link = button(path.name[:60], partial(self.chosen.emit, path), "link")
            link.setToolTip(as_tooltip(str(path)))
            recent.addWidget(link)
        return recent

    def _show(self, *parts: QWidget | QLayout) -> None:
        content = QWidget()
        content.setLayout(stack(*parts, spacing=16))
        self._layout.replaceWidget(self._content, content)
        self._content.hide()
        self._content.deleteLater()
        self._content = content


def _centred(text: str, tone: str) -> QWidget:
    made = label(text, tone, wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made
