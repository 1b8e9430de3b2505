"""Two rows of tabs side by side. An empty one takes no room."""

from __future__ import annotations

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QSplitter, QTabBar, QTabWidget, QWidget

from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.widgets import as_caption, as_tooltip, icon_button, set_tone


class Panes(QSplitter):
    """Commands act on the active pane: the one that last had the focus or showed something.

    Signals: `switched()` when the tabs in view or the active pane change;
    `close_wanted(DocumentTab)`; `menu_wanted(QPoint)` on the screen, for the current tab.
    """

    switched = Signal()
    close_wanted = Signal(object)
    menu_wanted = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=3)
        self._active, self._other = self._pane("Documents"), self._pane("Documents beside")
        self._other.hide()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    @property
    def tabs(self) -> list[DocumentTab]:
        """Those of the active pane come first."""
        return [*_tabs_of(self._active), *_tabs_of(self._other)]

    @property
    def current(self) -> DocumentTab | None:
        return _front_of(self._active)

    @property
    def in_view(self) -> list[DocumentTab]:
        return [tab for pane in (self._active, self._other) if (tab := _front_of(pane))]

    @property
    def is_split(self) -> bool:
        return len(self.in_view) == 2

    def find_tab(self, pdf: PdfId) -> DocumentTab | None:
        return next((tab for tab in (*self.in_view, *self.tabs) if tab.pdf == pdf), None)

    def add(self, tab: DocumentTab, *, beside: bool = False) -> None:
        self._insert(tab, self._other if beside else self._active)

    def remove(self, tab: DocumentTab) -> None:
        pane = self._pane_of(tab)
        pane.removeTab(pane.indexOf(tab))
        self._arrange()

    def bring_forward(self, tab: DocumentTab) -> None:
        pane = self._pane_of(tab)
        pane.setCurrentWidget(tab)
        self._activate(pane)

    def move_across(self, tab: DocumentTab) -> None:
        """The only tab has no other side to go to."""
        if len(self.tabs) > 1:
            self.bring_forward(tab)
            source, target = self._active, self._other  # They swap if the first is left empty.
            source.removeTab(source.indexOf(tab))
            self._insert(tab, target)
            self.bring_forward(tab)

    def cycle(self, step: int) -> None:
        """Through the tabs of both panes, from left to right."""
        panes = sorted((self._active, self._other), key=self.indexOf)
        tabs = [tab for pane in panes for tab in _tabs_of(pane)]
        if current := self.current:
            self.bring_forward(tabs[(tabs.index(current) + step) % len(tabs)])

    def tabs_beside(self) -> list[DocumentTab]:
        return _tabs_of(self._other)

    def _insert(self, tab: DocumentTab, pane: QTabWidget) -> None:
        index = pane.addTab(tab, as_caption(tab.pdf.name))
        pane.setTabToolTip(index, as_tooltip(str(tab.path)))
        closer = icon_button("close", "Close this document", lambda: self.close_wanted.emit(tab))
        closer.setIconSize(closer.iconSize() * 0.7)
        closer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        pane.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, closer)
        self._arrange()

    def _pane(self, name: str) -> QTabWidget:
        pane = QTabWidget(documentMode=True, movable=True)
        pane.setElideMode(Qt.TextElideMode.ElideMiddle)
        pane.currentChanged.connect(self._arrange)
        pane.tabBarClicked.connect(lambda _: self._activate(pane))
        bar = pane.tabBar()
        bar.setAccessibleName(name)
        bar.setExpanding(False)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        bar.customContextMenuRequested.connect(lambda point: self._ask_for_menu(pane, point))
        self.addWidget(pane)
        return pane

    def _pane_of(self, tab: DocumentTab) -> QTabWidget:
        return self._active if self._active.indexOf(tab) >= 0 else self._other

    def _ask_for_menu(self, pane: QTabWidget, point: QPoint) -> None:
        if (index := pane.tabBar().tabAt(point)) >= 0:
            self.bring_forward(_tabs_of(pane)[index])
            self.menu_wanted.emit(pane.tabBar().mapToGlobal(point))

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self._other.isAncestorOf(focused):
            self._activate(self._other)

    def _activate(self, pane: QTabWidget) -> None:
        if pane is not self._active and (tab := _front_of(pane)):
            self._active, self._other = pane, self._active
            # Or the arrow keys would scroll one side while the commands act on the other.
            if (focused := QApplication.focusWidget()) and self._other.isAncestorOf(focused):
                tab.canvas.setFocus()
            self._arrange()

    def _arrange(self) -> None:
        if not self._active.count() and self._other.count():
            self._active, self._other = self._other, self._active
        is_opening = self.is_split and self._other.isHidden()
        if is_opening:
            self.addWidget(self._other)  # It comes in on the right, whichever side it left by.
        self._other.setVisible(self.is_split)
        if is_opening:
            self.setSizes([self.width()] * 2)
        set_tone(self._active.tabBar(), "")
        set_tone(self._other.tabBar(), "muted")
        self.switched.emit()


def _tabs_of(pane: QTabWidget) -> list[DocumentTab]:
    return [tab for tab in map(pane.widget, range(pane.count())) if isinstance(tab, DocumentTab)]


def _front_of(pane: QTabWidget) -> DocumentTab | None:
    tab = pane.currentWidget()
    return tab if isinstance(tab, DocumentTab) else None
