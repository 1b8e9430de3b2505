"""Where queries are typed, and their mode and switches set."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QColor, QGuiApplication, QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from pdfvision_gui.core.navigation import parse_destination
from pdfvision_gui.services.search.queries import Mode, SearchOptions
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.icons import icon
from pdfvision_gui.ui.theme import QUERY_COLOURS, query_colour
from pdfvision_gui.ui.widgets import (
    LineEdit,
    action_button,
    as_caption,
    icon_button,
    label,
    row,
    set_tone,
    stack,
)

_HINTS = {
    Mode.TEXT: "Search for words",
    Mode.REGEX: "A regular expression",
    Mode.FIGURE: "A figure, or a sentence with one",
    Mode.QUOTE: "Paste a passage to check",
    Mode.MEANING: "A question, in your own words",
}
_SWITCHES = (("Aa", "Match Case"), ("W", "Whole Word"), ("L", "Whole Line"))


class QueryForm(QWidget):
    """Signals: `changed()`; `stepped(1 or -1)` for Enter; `paged(1 or -1)` for the page keys;
    `left()` for the down arrow; `place_given(Destination)` for a pasted region.
    """

    changed = Signal()
    stepped = Signal(int)
    paged = Signal(int)
    left = Signal()
    place_given = Signal(object)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.boxes: list[LineEdit] = []
        group = QActionGroup(self)
        self.modes = {mode: self._toggle(mode.title(), f"{mode.title()} Mode") for mode in Mode}
        self.switches = [self._toggle(short, name) for short, name in _SWITCHES]
        for action in self.modes.values():
            group.addAction(action)
        self._error = label(tone="danger", wrap=True)
        self._error.hide()
        self._lines = stack(spacing=4)
        self._switch_buttons = [action_button(switch) for switch in self.switches]
        more = icon_button("add", "Add another query", self.add_query)
        beside = row(*self._switch_buttons, more, spacing=0)
        self.setLayout(
            stack(
                row(self._lines, stack(beside, None), spacing=2),
                self._error,
                row(*map(action_button, self.modes.values()), None, spacing=0),
            )
        )
        self.add_query()
        self.modes[Mode.TEXT].setChecked(True)

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(box.text() for box in self.boxes if box.text().strip())

    @property
    def options(self) -> SearchOptions:
        mode = next((mode for mode, on in self.modes.items() if on.isChecked()), Mode.TEXT)
        return SearchOptions(mode, *(on.isEnabled() and on.isChecked() for on in self.switches))

    def set_texts(self, texts: Sequence[str]) -> None:
        while len(self.boxes) < len(texts):
            self.add_query()
        for index, box in enumerate(self.boxes):
            box.setText(texts[index] if index < len(texts) else "")

    def focus(self) -> None:
        self.boxes[0].setFocus()
        self.boxes[0].selectAll()

    def show_error(self, message: str) -> None:
        self._error.setText(message)
        self._error.setVisible(bool(message))
        for box in self.boxes:
            set_tone(box, "danger" if message and box.text() else "")

    def add_query(self) -> None:
        if len(self.boxes) >= len(QUERY_COLOURS) and not self.boxes[-1].text():
            return
        box = LineEdit()
        box.setAccessibleName(f"Query {len(self.boxes) + 1}")
        box.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        name, text, run = "history", "Earlier searches", self.show_history
        if self.boxes:
            name, text, run = "close", "Remove this query", partial(self._remove, box)
        action = box.addAction(icon(name), QLineEdit.ActionPosition.TrailingPosition)
        action.setText(text)
        action.triggered.connect(lambda: run())
        box.textChanged.connect(self._edited)
        box.installEventFilter(self)
        self._lines.addWidget(box)
        box.show()
        if self.boxes:
            QWidget.setTabOrder(self.boxes[-1], box)
        self.boxes.append(box)
        self._refresh()
        box.setFocus()

    def show_history(self) -> None:
        menu, box = QMenu(self), self.boxes[0]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text in self._settings.recent_queries[:15]:
            menu.addAction(as_caption(text[:70]), partial(box.setText, text))
        if menu.isEmpty():
            menu.addAction("No earlier searches").setEnabled(False)
        else:
            menu.addSeparator()
            menu.addAction("Clear History", self._settings.recent_queries.clear)
        menu.popup(box.mapToGlobal(QPoint(0, box.height())))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                back = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
                if not self._go_to_place(self.boxes[0].text()):
                    self.stepped.emit(-1 if back else 1)
                return True
            if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
                self.paged.emit(1 if event.key() == Qt.Key.Key_PageDown else -1)
                return True
            if event.key() == Qt.Key.Key_Down:
                self.left.emit()
                return True
        return False

    def _toggle(self, short: str, name: str) -> QAction:
        action = QAction(name, self, checkable=True, iconText=short, toolTip=name)
        action.toggled.connect(self._refresh)
        return action

    def _edited(self, text: str) -> None:
        # While a region is being typed, its last number may be unfinished.
        looks_like_place = parse_destination(text) is not None
        pasted = looks_like_place and text.split() == QGuiApplication.clipboard().text().split()
        if not (pasted and self._go_to_place(text)):
            self._refresh()

    def _go_to_place(self, text: str) -> bool:
        place = parse_destination(text) if self.options.mode is not Mode.REGEX else None
        if place and place.page:
            for box in self.boxes:
                if box.text() == text:
                    box.clear()
            self.place_given.emit(place)
        return bool(place and place.page)

    def _remove(self, box: LineEdit) -> None:
        self.boxes.remove(box)
        box.hide()
        box.deleteLater()
        self.focus()
        self._refresh()

    def _refresh(self) -> None:
        mode, used = self.options.mode, 0
        for switch, switch_button in zip(self.switches, self._switch_buttons, strict=True):
            switch.setEnabled(mode in (Mode.TEXT, Mode.REGEX))
            switch_button.setVisible(switch.isEnabled())
        for box in self.boxes:
            box.setPlaceholderText(_HINTS[mode])
            filled = bool(box.text().strip())
            several = len(self.boxes) > 1 and filled
            box.actions()[0].setIcon(_swatch(used) if several else icon("search"))
            used += filled
        self.changed.emit()


def _swatch(index: int) -> QIcon:
    square = QPixmap(10, 10)
    square.fill(QColor(query_colour(index)))
    return QIcon(square)
