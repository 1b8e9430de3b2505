"""Every command has a place in a menu, and its keys a line on the sheet of keys."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QHeaderView,
    QMainWindow,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
)

from pdfvision_gui.ui.icons import icon
from pdfvision_gui.ui.widgets import Dialog, button, label, named, row, stack

_MENUS = ("&File", "&Edit", "&View", "&Go", "&Search", "&Review", "&Help")
# Qt's Ctrl is the Command key there, and its Meta is Control. Option with a letter types a sign.
_ON_A_MAC = {
    "Ctrl+Tab": ("Meta+Tab",),
    "Ctrl+Shift+Tab": ("Meta+Shift+Tab",),
    "F3": ("Ctrl+G", "F3"),
    "Shift+F3": ("Ctrl+Shift+G", "Shift+F3"),
    "Ctrl+G": ("Ctrl+Alt+G",),
    "Alt+Left": ("Ctrl+[",),
    "Alt+Right": ("Ctrl+]",),
    **{f"Alt+{letter}": (f"Ctrl+Alt+{letter}",) for letter in "ACLW"},
}


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in _MENUS}
        self._actions: dict[str, QAction] = {}

    def __getitem__(self, text: str) -> QAction:
        return self._actions[text]

    def add(
        self,
        menu: str,
        text: str,
        run: Callable[[], object],
        keys: Sequence[str] = (),
        picture: str = "",
    ) -> QAction:
        action = QAction(text, self._window)
        action.triggered.connect(lambda: run())
        if picture:
            action.setIcon(icon(picture))
            action.setIconVisibleInMenu(False)
        return self.adopt(menu, action, keys)

    def reserve(self, menu: str, text: str, keys: Sequence[str]) -> None:
        """A disabled command, which a panel that is loaded later takes over."""
        self.adopt(menu, QAction(text, self._window, enabled=False), keys)

    def adopt(self, menu: str, action: QAction, keys: Sequence[str] = ()) -> QAction:
        if sys.platform == "darwin":
            keys = [each for key in keys for each in _ON_A_MAC.get(key, (key,))]
        action.setShortcuts([QKeySequence(key) for key in keys])
        if keys:
            action.setToolTip(f"{action.text().rstrip('…')} ({_spelled(action)})")
        self.menus[menu].addAction(action)
        # On the window too, so that its keys work wherever the menu bar is.
        self._window.addAction(action)
        self._actions[action.text()] = action
        return action

    def separate(self, menu: str) -> None:
        self.menus[menu].addSeparator()

    def menu_of(self, names: Sequence[str]) -> QMenu:
        """A context menu with these commands, deleted once it closes."""
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self[name] for name in names])
        return menu

    def with_keys(self) -> Iterator[tuple[str, QAction]]:
        """The commands that have keys, each with its menu's name."""
        for name, menu in self.menus.items():
            yield from ((name, action) for action in menu.actions() if action.shortcuts())

    def show_sheet(self) -> None:
        sheet = Dialog(self._window, "Keys")
        table = named(QTreeWidget(columnCount=2), "Commands and their keys")
        table.setRootIsDecorated(False)
        table.setHeaderHidden(True)
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        groups: dict[str, QTreeWidgetItem] = {}
        bold = table.font()
        bold.setBold(True)
        for name, action in self.with_keys():
            if name not in groups:
                groups[name] = QTreeWidgetItem(table, [name])
                groups[name].setFont(0, bold)
            QTreeWidgetItem(groups[name], [action.text().rstrip("…"), _spelled(action)])
        table.expandAll()
        hint = label("A plain letter acts outside text boxes. Esc leaves a text box.", "muted")
        sheet.setLayout(stack(table, row(hint, None, button("Close", sheet.close)), margin=10))
        sheet.resize(540, 600)
        sheet.show()


def on_showing(menu: QMenu, fill: Callable[[QMenu], object]) -> None:
    """For a menu whose entries change."""

    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)


def _spelled(action: QAction) -> str:
    native = QKeySequence.SequenceFormat.NativeText
    return " or ".join(keys.toString(native) for keys in action.shortcuts())
