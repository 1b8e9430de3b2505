"""The panels to the left and the right of the pages, and their remembered layout."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

_LEFT_WIDTH, _RIGHT_WIDTH = 320, 360


class Sides(QSplitter):
    def __init__(self, middle: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.left, self.right = QTabWidget(documentMode=True), QTabWidget(documentMode=True)
        self.left.tabBar().setAccessibleName("Left panel")
        self.right.tabBar().setAccessibleName("Right panel")
        for part in (self.left, middle, self.right):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self._made_room = False

    def make_room(self) -> None:
        """Hide the left panel, for this run only."""
        self._made_room |= not self.left.isHidden()
        self.left.hide()

    def toggle(self, side: QTabWidget) -> None:
        self._made_room &= side is not self.left
        side.setVisible(side.isHidden())

    def reveal(self, panel: QWidget) -> None:
        for side in (self.left, self.right):
            for index in range(side.count()):
                if (page := side.widget(index)) and (page is panel or page.isAncestorOf(panel)):
                    side.setCurrentIndex(index)
                    side.show()

    def enter(self, panel: QWidget) -> None:
        self.reveal(panel)
        panel.setFocus()

    def state(self) -> dict[str, Any]:
        sides = (self.left, self.right)
        return {
            "widths": [side.width() for side in sides],
            "hidden": [self.left.isHidden() and not self._made_room, self.right.isHidden()],
            "tabs": [side.currentIndex() for side in sides],
        }

    def restore(self, state: dict[str, Any], width: int) -> None:
        left, right = min(_LEFT_WIDTH, width // 4), min(_RIGHT_WIDTH, width // 3)
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            left, right = (min(int(each), width // 3) for each in state["widths"])
            for side, hidden, tab in zip(
                (self.left, self.right), state["hidden"], state["tabs"], strict=True
            ):
                side.setHidden(bool(hidden))
                side.setCurrentIndex(int(tab))
        self.setSizes([left, width - left - right, right])
