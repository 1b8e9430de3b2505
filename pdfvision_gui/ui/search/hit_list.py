"""The list of hits, and stepping through it."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Signal
from PySide6.QtGui import QPaintEvent

from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.services.search.queries import Mode
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.search.hit_delegate import PADDING, HitDelegate
from pdfvision_gui.ui.search.hit_model import HitModel
from pdfvision_gui.ui.search.results import PdfResults
from pdfvision_gui.ui.search.session import SearchSession, SearchState
from pdfvision_gui.ui.widgets import LongList, paint_placeholder


class HitList(LongList):
    """Signals: `chosen(SelectedRegion | None)`; `pdf_chosen(PdfId)` for a click on a heading."""

    chosen = Signal(object)
    pdf_chosen = Signal(object)

    def __init__(self, session: SearchSession) -> None:
        super().__init__("Hits")
        self._session = session
        self.hits = HitModel(session)
        self.placeholder = ""
        self._updating = False
        self._awaited: tuple[PdfId | None, int, list[Callable[[], object]]] | None = None
        self.setModel(self.hits)
        self.setItemDelegate(HitDelegate(self.hits, self))
        self.clicked.connect(self._clicked)
        session.restarted.connect(self._restart)
        session.ranked.connect(self._list_anew)
        session.found.connect(self._update)
        session.progressed.connect(self._progress)

    def picks(self) -> list[SelectedRegion]:
        parts = self.selectionModel().selection()
        ranges = sorted((parts.at(at).top(), parts.at(at).bottom()) for at in range(parts.count()))
        rows = (row for top, bottom in ranges for row in range(top, bottom + 1))
        return [pick for row in rows if (pick := self.hits.pick(row))]

    def step(self, step: int, pdf: PdfId | None, page: int) -> None:
        """To the next or previous hit; with none selected, to the nearest from the page in view."""
        if self.selectionModel().hasSelection():
            self._select(self.hits.hit_from(self.currentIndex().row() + step, step))
        elif step < 0:
            rows = self.hits.rows_near(pdf, page)
            self._select(self.hits.hit_from(rows.stop - 1, step))
        else:
            self.select_first(pdf, page)

    def select_first(
        self, pdf: PdfId | None, page: int, then: Callable[[], object] | None = None
    ) -> None:
        """Select the first hit from that page on, as soon as the search has found it."""
        pdf, page, waiting = self._awaited or (pdf, page, [])
        self._awaited = pdf, page, [*waiting, then] if then else waiting
        self._progress()

    def select_at(self, pdf: PdfId, page: int, x: float, y: float) -> None:
        for row in self.hits.rows_on(pdf, page):
            hit = self.hits.at(row)[1]
            if hit and any(box.padded(1).contains(x, y) for box in hit.boxes):
                self._select(row)
                return

    def leave_out(self, sources: frozenset[Source]) -> None:
        self.hits.left_out = sources
        self._restart()

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        # Qt also moves the current row when the list gets the focus, or loses that row.
        if current.isValid() and not self._updating and previous.isValid():
            self._announce(current.row())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.hits.rowCount():
            paint_placeholder(self, self.placeholder)

    def _select(self, row: int | None) -> None:
        if row is not None:
            self._updating = True
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(self.hits.index(row), flags)
            self._updating = False
            self._announce(row)

    def _announce(self, row: int) -> None:
        if pick := self.hits.pick(row):
            self.chosen.emit(pick)

    def _clicked(self, index: QModelIndex) -> None:
        results, hit = self.hits.at(index.row())
        self._announce(index.row()) if hit else self.pdf_chosen.emit(results.pdf)

    def _restart(self) -> None:
        self._awaited = None
        self._list_anew()

    def _list_anew(self) -> None:
        lines = 2 if self._session.request.options.mode in (Mode.TEXT, Mode.REGEX) else 4
        lines += self.hits.names_pdfs
        self.set_row_height(lines * self.fontMetrics().height() + 2 * PADDING + 1)
        self.hits.rebuild()
        self.chosen.emit(None)

    def _update(self, changes: list[tuple[PdfResults, int]]) -> None:
        self._updating = True
        self.hits.update(changes)
        self._updating = False

    def _progress(self) -> None:
        if not self.hits.rowCount() or len(self._session.results) > 1:
            self.viewport().update()  # The placeholder and the headings tell how far it is.
        if self._awaited:
            pdf, page, waiting = self._awaited
            ended = self._session.state is not SearchState.SEARCHING
            start = self.hits.rows_near(pdf, page).start
            row = self.hits.hit_from(start, 1, wrap=ended)
            if row is not None or ended:
                self._awaited = None
                self._select(row)
                for then in waiting:
                    then()
