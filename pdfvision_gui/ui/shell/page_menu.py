"""The context menu of a page."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt

from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.ui.documents.selection import text_of
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.widgets import as_caption
from pdfvision_gui.ui.workspace.workspace import Workspace

_QUOTED_LENGTH = 32
_COMMANDS = ("Show Table Cells", "Side by Side", "Read This Page with OCR", "Print…")


class PageMenu:
    """`keep` keeps the selection as evidence, and `claim` makes a claim of the selected words."""

    def __init__(
        self,
        workspace: Workspace,
        copy: Callable[[DocumentTab], object],
        keep: Callable[[], object],
        claim: Callable[[], object],
    ) -> None:
        self._workspace, self._copy, self._keep, self._claim = workspace, copy, keep, claim
        self._receiver = ""
        workspace.documents.opened.connect(self._attach)

    def name_receiver(self, claim: str) -> None:
        self._receiver = claim

    def _attach(self, tab: DocumentTab) -> None:
        tab.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tab.canvas.customContextMenuRequested.connect(partial(self._show, tab))

    def _show(self, tab: DocumentTab, point: QPoint) -> None:
        workspace = self._workspace
        tab.canvas.setFocus()
        words, has_selection = text_of(tab.selected_words()), bool(workspace.picks_to_keep)
        table = tab.cells.table_at(*tab.canvas.to_page(QPointF(point)))
        keep = f"Keep as Evidence for {_quoted(self._receiver)}" if self._receiver else ""
        search = f"Search for {_quoted(words)}" if words else ""
        entries: list[tuple[str, Callable[[], object], object]] = [
            ("Copy", partial(self._copy, tab), has_selection),
            ("Copy Table", partial(self._copy_table, tab, table), table),
            (search or "Search for It", workspace.commands["Find Selected Words"].trigger, words),
            (keep or "Keep as Evidence", self._keep, has_selection),
            ("Make a Claim of It…", self._claim, words),
        ]
        menu = workspace.commands.menu_of(())
        for text, run, is_possible in entries:
            menu.addAction(as_caption(text), run).setEnabled(bool(is_possible))
        menu.addSeparator()
        menu.addActions([workspace.commands[name] for name in _COMMANDS])
        menu.popup(tab.canvas.viewport().mapToGlobal(point))

    def _copy_table(self, tab: DocumentTab, table: Table | None) -> None:
        if table:
            tab.cells.select_table(table)
            self._copy(tab)


def _quoted(text: str) -> str:
    return f"“{text[:_QUOTED_LENGTH].rstrip()}…”" if len(text) > _QUOTED_LENGTH else f"“{text}”"
