"""The rows of the hit list: in page order under a heading for each PDF, or else by rank."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.wording import counted
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.search.results import PdfResults
from pdfvision_gui.ui.search.session import SearchSession
from pdfvision_gui.ui.search.wording import alarm, coverage, failure, source_name
from pdfvision_gui.ui.widgets import as_tooltip

Index = QModelIndex | QPersistentModelIndex
_Place = tuple[tuple[int, int], int]
"""A PDF's order and a page; page 0 is the PDF's heading."""
_BEFORE_ALL: _Place = (-1, 0), 0


class HitModel(QAbstractListModel):
    def __init__(self, session: SearchSession) -> None:
        super().__init__(session)
        self._session = session
        self._hits: list[Hit | None] = []
        self._places: list[_Place] = []
        self._pdfs: dict[tuple[int, int], PdfResults] = {}
        self.left_out: frozenset[Source] = frozenset()

    @property
    def is_ranked(self) -> bool:
        return self._session.ranking is not None

    @property
    def names_pdfs(self) -> bool:
        """Ranked hits have no headings, so each says which PDF it stands in."""
        return self.is_ranked and len(self._session.results) > 1

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._hits)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tooltip("\n".join(self.lines(index.row())))
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ". ".join(self.lines(index.row()))
        return None

    def at(self, row: int) -> tuple[PdfResults, Hit | None]:
        return self._pdfs[self._places[row][0]], self._hits[row]

    def lines(self, row: int) -> list[str]:
        results, hit = self.at(row)
        if hit is None:
            found = f"{counted(results.hit_count, 'hit')} · {coverage([results])}"
            return [results.pdf.name, failure(results) or found]
        lines = [results.pdf.name] if self.names_pdfs else []
        lines += f"Page {hit.page}, {source_name(hit)}", hit.context[:500]
        lines += [hit.detail.describe()] if hit.detail else []
        return lines + list(alarm(hit) or ())[1:]

    def pick(self, row: int) -> SelectedRegion | None:
        results, hit = self.at(row)
        if hit is None or results.document is None:
            return None
        return SelectedRegion(results.document, hit.page, hit.region, hit)

    def listed(self, hits: Sequence[Hit]) -> Sequence[Hit]:
        return [hit for hit in hits if hit.source not in self.left_out] if self.left_out else hits

    def rows_on(self, pdf: PdfId, page: int) -> Sequence[int]:
        if not (results := self._session.results.get(pdf)):
            return ()
        place = results.order, page
        if self.is_ranked:
            return [row for row, other in enumerate(self._places) if other == place]
        return self._rows(place)

    def rows_near(self, pdf: PdfId | None, page: int) -> range:
        """The page's rows, or an empty range where they would be. A ranking starts at its top."""
        results = self._session.results.get(pdf) if pdf and not self.is_ranked else None
        return self._rows((results.order, page)) if results else range(0)

    def hit_from(self, row: int, step: int, *, wrap: bool = True) -> int | None:
        """The first row with a hit, from `row` on in the direction of `step`."""
        count = len(self._hits)
        rows = (row + step * distance for distance in range(count))
        rows = (at % count for at in rows if wrap or 0 <= at < count)
        return next((at for at in rows if self._hits[at]), None)

    def rebuild(self) -> None:
        everything, ranking = self._session.results, self._session.ranking
        self.beginResetModel()
        self._pdfs = {each.order: each for each in everything.values()}
        ranked = self.listed(ranking.hits) if ranking else ()
        self._hits = list(ranked)
        self._places = [(everything[PdfId.of_hit(hit)].order, hit.page) for hit in ranked]
        self.endResetModel()
        self.update(
            (each, page)
            for _, each in sorted(self._pdfs.items())
            for page in sorted([0, *each.hits] if each.error else each.hits)
        )

    def update(self, changes: Iterable[tuple[PdfResults, int]]) -> None:
        """Rows that only lengthen the list are added in one step."""
        if self.is_ranked:
            return
        hits: list[Hit | None] = []
        places: list[_Place] = []
        heading = [None] if len(self._session.results) > 1 else []
        for results, changed in changes:
            self._pdfs[results.order] = results
            for page in (0, changed) if changed else (0,):
                rows = self.listed(results.hits_on(page)) if page else heading
                place, last = (results.order, page), (places or self._places or [_BEFORE_ALL])[-1]
                if place > last:
                    hits += rows
                    places += [place] * len(rows)
                elif page or (heading and last[0] != results.order):
                    self._insert(len(self._hits), hits, places)
                    hits, places = [], []
                    self._replace(place, rows)
        self._insert(len(self._hits), hits, places)

    def _rows(self, place: _Place) -> range:
        return range(bisect_left(self._places, place), bisect_right(self._places, place))

    def _replace(self, place: _Place, hits: Sequence[Hit | None]) -> None:
        rows = self._rows(place)
        if self._hits[rows.start : rows.stop] == list(hits):
            return
        if rows:
            self.beginRemoveRows(QModelIndex(), rows.start, rows.stop - 1)
            del self._hits[rows.start : rows.stop], self._places[rows.start : rows.stop]
            self.endRemoveRows()
        self._insert(rows.start, hits, [place] * len(hits))

    def _insert(self, row: int, hits: Sequence[Hit | None], places: list[_Place]) -> None:
        if hits:
            self.beginInsertRows(QModelIndex(), row, row + len(hits) - 1)
            self._hits[row:row], self._places[row:row] = hits, places
            self.endInsertRows()
