"""The panels around the pages, and their remembered layout."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

_LEFT_WIDTH, _RIGHT_WIDTH = 320, 360
_REVIEW_SHARE = 0.38
_CARD_HEIGHT = 250


class Sides(QSplitter):
    """From left to right: the review, the left tabs, the pages over the card, the right tabs."""

    def __init__(self, pages: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.left, self.right = QTabWidget(documentMode=True), QTabWidget(documentMode=True)
        self.left.tabBar().setAccessibleName("Left panel")
        self.right.tabBar().setAccessibleName("Right panel")
        self.review, self.card = QWidget(visible=False), QWidget(visible=False)
        self._middle = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._middle.addWidget(pages)
        self._middle.addWidget(self.card)
        self._middle.setStretchFactor(0, 1)
        for part in (self.review, self.left, self._middle, self.right):
            self.addWidget(part)
        self.setStretchFactor(2, 1)
        self._widths: dict[QWidget, int] = {self.left: _LEFT_WIDTH, self.right: _RIGHT_WIDTH}
        self._card_height = _CARD_HEIGHT
        self._closed: set[QWidget] = set()
        """The sides that the user has hidden."""
        self._aside: dict[str, set[QWidget]] = {}
        """Those that are hidden only for a while, by the reason."""
        self.splitterMoved.connect(self._note_sizes)
        self._middle.splitterMoved.connect(self._note_sizes)

    def toggle(self, side: QWidget) -> None:
        self._set_shown(side, side.isHidden())

    def reveal(self, panel: QWidget, *, make_room: bool = True) -> None:
        """The side panels stand aside for the review; without `make_room`, the search stays."""
        if self.review.isAncestorOf(panel) and self.review.isHidden():
            self._show_review(make_room)
        for side in (self.left, self.right):
            for index in range(side.count()):
                if (page := side.widget(index)) and (page is panel or page.isAncestorOf(panel)):
                    side.setCurrentIndex(index)
                    self._set_shown(side, True)

    def enter(self, panel: QWidget) -> None:
        self.reveal(panel)
        panel.setFocus()

    def hide_review(self) -> None:
        self.review.hide()
        self.set_aside("review", ())

    def set_aside(self, reason: str, sides: Collection[QWidget]) -> None:
        """Hide these until the reason is over, or the user asks for one. No sides end it."""
        if bool(sides) != (reason in self._aside):
            if sides:
                self._aside[reason] = set(sides)
            else:
                del self._aside[reason]
            self._arrange()

    def show_card(self, wanted: bool) -> None:
        if wanted == self.card.isHidden():
            self.card.setVisible(wanted)
            height = min(self._card_height, self._middle.height() // 2)
            self._middle.setSizes([self._middle.height() - height, height])

    def state(self) -> dict[str, Any]:
        sides = (self.left, self.right)
        return {
            "widths": [self._widths[side] for side in sides],
            "hidden": [side in self._closed for side in sides],
            "tabs": [side.currentIndex() for side in sides],
            "review": [self._widths.get(self.review, 0), self._card_height],
        }

    def restore(self, state: dict[str, Any], width: int) -> None:
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            for side, wide, hidden, tab in zip(
                (self.left, self.right),
                state["widths"],
                state["hidden"],
                state["tabs"],
                strict=True,
            ):
                self._widths[side] = max(int(wide), 0) or self._widths[side]
                if hidden:
                    self._closed.add(side)
                    side.hide()
                side.setCurrentIndex(int(tab))
            self._widths[self.review], self._card_height = (max(int(n), 0) for n in state["review"])
        self._share_width(width)

    def _show_review(self, make_room: bool) -> None:
        """A memo and a page need the room, to be readable."""
        self.review.show()
        self.set_aside("review", (self.left, self.right) if make_room else (self.right,))

    def _set_shown(self, side: QWidget, wanted: bool) -> None:
        for hidden in (self._closed, *self._aside.values()):
            hidden.discard(side)
        if not wanted:
            self._closed.add(side)
        if wanted == side.isHidden():
            self._arrange()

    def _arrange(self) -> None:
        hidden = self._closed.union(*self._aside.values())
        for side in (self.left, self.right):
            side.setHidden(side in hidden)
        self._share_width(self.width())

    def _share_width(self, width: int) -> None:
        left, right = (
            0 if side.isHidden() else min(self._widths[side], width // 3)
            for side in (self.left, self.right)
        )
        review = 0
        if not self.review.isHidden():
            wanted = self._widths.get(self.review) or round(width * _REVIEW_SHARE)
            review = min(wanted, round((width - left - right) * (_REVIEW_SHARE if left else 0.5)))
        self.setSizes([review, left, width - review - left - right, right])

    def _note_sizes(self) -> None:
        self._widths |= {
            s: s.width() for s in (self.review, self.left, self.right) if s.isVisible()
        }
        if self.card.isVisible():
            self._card_height = self.card.height()
