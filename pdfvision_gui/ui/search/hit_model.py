"""The rows of the hit list: hits in page order, under a heading for each document."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.wording import counted
from pdfvision_gui.ui.documents.selection import Pick
from pdfvision_gui.ui.search.findings import Findings
from pdfvision_gui.ui.search.session import Session
from pdfvision_gui.ui.search.wording import alarm, coverage, failure, source_name
from pdfvision_gui.ui.widgets import as_tooltip

Index = QModelIndex | QPersistentModelIndex
_Place = tuple[int, int]
"""A document's order and a page; page 0 is the document's heading."""


class HitModel(QAbstractListModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._hits: list[Hit | None] = []
        self._places: list[_Place] = []
        self._documents: list[Findings] = []
        self.left_out: frozenset[Source] = frozenset()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._hits)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tooltip("\n".join(self.lines(index.row())))
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ". ".join(self.lines(index.row()))
        return None

    def at(self, row: int) -> tuple[Findings, Hit | None]:
        return self._documents[self._places[row][0]], self._hits[row]

    def lines(self, row: int) -> list[str]:
        findings, hit = self.at(row)
        if hit is None:
            found = f"{counted(findings.hit_count, 'hit')} · {coverage([findings])}"
            return [findings.path.name, failure(findings) or found]
        lines = [f"Page {hit.page}, {source_name(hit)}", hit.context[:500]]
        lines += [hit.detail.describe()] if hit.detail else []
        return lines + list(alarm(hit) or ())[1:]

    def pick(self, row: int) -> Pick | None:
        findings, hit = self.at(row)
        if hit is None or findings.document is None:
            return None
        return Pick(findings.document, hit.page, hit.region, hit)

    def listed(self, hits: Sequence[Hit]) -> Sequence[Hit]:
        return [hit for hit in hits if hit.source not in self.left_out] if self.left_out else hits

    def rows_on(self, path: Path, page: int) -> range:
        """The page's rows; where it has none, an empty range at the place where they would be."""
        findings = self._session.findings.get(path)
        return self._rows((findings.order, page)) if findings else range(0)

    def hit_from(self, row: int, step: int, *, wrap: bool = True) -> int | None:
        """The first row with a hit, from `row` on in the direction of `step`."""
        count = len(self._hits)
        rows = (row + step * distance for distance in range(count))
        rows = (at % count for at in rows if wrap or 0 <= at < count)
        return next((at for at in rows if self._hits[at]), None)

    def rebuild(self) -> None:
        self.beginResetModel()
        self._documents = list(self._session.findings.values())
        self._hits, self._places = [], []
        self.endResetModel()
        self.update(
            (each, page)
            for each in self._documents
            for page in [0] * bool(each.error) + sorted(each.with_hits)
        )

    def update(self, changes: Iterable[tuple[Findings, int]]) -> None:
        """Rows that only lengthen the list are added in one step."""
        hits: list[Hit | None] = []
        places: list[_Place] = []
        headed = len(self._documents) > 1
        for findings, changed in changes:
            for page in (0, changed) if changed else (0,):
                rows = self.listed(findings.hits_on(page)) if page else [None] * headed
                place, last = (findings.order, page), (places or self._places or [(-1, 0)])[-1]
                if place > last:
                    hits += rows
                    places += [place] * len(rows)
                elif page or (headed and last[0] != findings.order):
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
