"""Small widgets that every panel uses. Whatever text they are given stays plain text."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QCheckBox,
    QDialog,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyleOptionViewItem,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pdfvision_gui.ui.icons import icon
from pdfvision_gui.ui.theme import colours

W = TypeVar("W", bound=QWidget)
Choice = tuple[str, Callable[[], object]]

ALL_FILES = "All files (*)"
MEMO_FILES = "*.docx *.md *.markdown *.txt *.html *.htm *.pdf"
CLAIMS_FILES = "*.csv *.tsv *.xlsx *.json *.jsonl *.toon *.casebook"


def as_tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def as_caption(text: str) -> str:
    """For menus, tabs and buttons, where `&` would mark a shortcut and a tab its column."""
    return " ".join(text.split()).replace("&", "&&")


def with_native_keys(text: str) -> str:
    """A Mac spells Ctrl+D as ⌘D."""
    native = QKeySequence.SequenceFormat.NativeText
    return re.sub(r"Ctrl\+[\w+]+", lambda keys: QKeySequence(keys[0]).toString(native), text)


def named(widget: W, name: str) -> W:
    """Give it the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def set_tone(widget: QWidget, tone: str) -> None:
    """Pick one of the looks in theme.qss."""
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.setStyleSheet(widget.styleSheet() or "/**/")  # Qt then matches the rules again.


def is_selected(option: QStyleOptionViewItem) -> bool:
    # Imported late: building its enums would take a twentieth of the launch.
    from PySide6.QtWidgets import QStyle

    return bool(option.state & QStyle.StateFlag.State_Selected)


def label(text: str = "", tone: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("tone", tone)
    if wrap:
        # A long unbroken word from a PDF must not widen its panel.
        made.setMinimumWidth(1)
    return made


def small_label(text: str = "", *, wrap: bool = False) -> QLabel:
    made = label(text, "muted", wrap=wrap)
    font = made.font()
    font.setPointSizeF(font.pointSizeF() * 0.92)
    made.setFont(font)
    return made


def button(text: str, clicked: Callable[[], object], tone: str = "") -> QPushButton:
    made = QPushButton(as_caption(text))
    made.setProperty("tone", tone)
    made.clicked.connect(lambda: clicked())
    return made


def icon_button(
    name: str, description: str, clicked: Callable[[], object] | None = None
) -> QToolButton:
    made = named(QToolButton(), description)
    made.setIcon(icon(name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(description)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def action_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setIconSize(QSize(18, 18))
    made.setDefaultAction(action)
    made.setAccessibleName(action.text().replace("&", ""))
    return made


def action_check_box(action: QAction, text: str = "") -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(action.isChecked())
    made.toggled.connect(action.setChecked)
    action.toggled.connect(made.setChecked)
    return made


def _filled(
    layout: QBoxLayout, parts: Sequence[QWidget | QLayout | None], margin: int, spacing: int
) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """Side by side; None is a stretch."""
    layout = QHBoxLayout()
    _filled(layout, parts, margin, spacing)
    return layout


def stack(*parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    """One below the other; None is a stretch."""
    layout = QVBoxLayout()
    _filled(layout, parts, margin, spacing)
    return layout


def ask_for_paths(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    start: Path,
    then: Callable[[list[Path]], object],
    filters: Sequence[str] = (),
) -> None:
    """Returns at once; `then` is called unless the user cancels."""
    dialog = QFileDialog(parent, title, str(start))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
    if filters:
        dialog.setNameFilters(filters)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()


def paint_placeholder(view: QAbstractItemView, text: str) -> None:
    """From the `paintEvent` of a list that is empty."""
    with QPainter(view.viewport()) as painter:
        painter.setPen(QColor(colours().muted))
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(view.rect().adjusted(20, 28, -20, 0), flags, text)


def paint_line(
    painter: QPainter,
    rect: QRect,
    font: QFont,
    text: str,
    colour: str,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> int:
    """At the top of `rect`, shortened to fit. Returns the width that it took."""
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(text, elide, rect.width())
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(rect, Qt.TextFlag.TextSingleLine, shown)
    return metrics.horizontalAdvance(shown)


def demibold(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setWeight(QFont.Weight.DemiBold)
    return bold


class Dialog(QDialog):
    """Deleted when closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


class ShortenedLabel(QLabel):
    """One line that takes the width it is given, and shows an ellipsis where that is too little."""

    def __init__(self, tone: str, elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._elide = elide
        self.setProperty("tone", tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().color(self.foregroundRole()).name()
        with QPainter(self) as painter:
            paint_line(painter, self.contentsRect(), self.font(), self.text(), colour, self._elide)


class Banner(QFrame):
    """A message with things to do about it. Hidden while it has none."""

    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._choices = row()
        self._captions: list[str] = []
        self._actions: list[Callable[[], object]] = []
        if closable:
            layout: QBoxLayout = row(
                self._text, self._choices, icon_button("close", "Dismiss", self.clear), margin=6
            )
            layout.setStretch(0, 1)
        else:
            layout = stack(self._text, row(self._choices, None), margin=8, spacing=4)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    @property
    def text(self) -> str:
        return self._text.text()

    def say(self, text: str, tone: str = "", choices: Sequence[Choice] = ()) -> None:
        self._text.setText(text)
        self.setAccessibleName(text)
        set_tone(self, tone)
        self._actions = [action for _, action in choices]
        # Buttons that stay are kept, so that a progress update cannot swallow a click.
        if (captions := [caption for caption, _ in choices]) != self._captions:
            self._captions = captions
            for old in self.findChildren(QPushButton):
                old.hide()
                old.deleteLater()
            for index, caption in enumerate(captions):
                self._choices.addWidget(button(caption, lambda at=index: self._actions[at]()))  # type: ignore[misc]
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.say("")


class LineEdit(QLineEdit):
    """Leaves Ctrl+E to the window; on X11 a text box would take it for "end of line"."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if control and event.key() in (Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_D):
                return False
        return super().event(event)


class LongList(QTableView):
    """A list with rows of one height. Unlike QListView it never visits rows out of sight."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def set_row_height(self, height: int) -> None:
        self.verticalHeader().setDefaultSectionSize(height)

    def keyboardSearch(self, search: str) -> None:
        """Letters are shortcuts here, and Qt's own search would visit every row."""
