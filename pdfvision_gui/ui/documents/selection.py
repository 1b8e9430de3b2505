"""What the user has picked to preview, copy and export."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.ui.documents.library import PdfId


class SelectedRegion(NamedTuple):
    """A region that the user has chosen: a hit's, perhaps resized, or one drawn by hand."""

    document: Document
    page: int
    region: Box
    hit: Hit | None = None
    parts: tuple[Hit, ...] = ()
    """What is kept as evidence in place of the region: selected words, or figures of a table."""
    remark: str = ""
    """What the parts come to."""

    @property
    def pdf(self) -> PdfId:
        return PdfId.of(self.document)


def text_of(words: Iterable[SelectedRegion]) -> str:
    return " ".join(part.text for pick in words for part in pick.parts)


class Selection(QObject):
    """Signals: `changed()`."""

    changed = Signal()

    def __init__(self, selected_hits: Callable[[], list[SelectedRegion]], parent: QObject) -> None:
        super().__init__(parent)
        self._selected_hits = selected_hits
        self.current: SelectedRegion | None = None

    @property
    def picks(self) -> list[SelectedRegion]:
        current = self.current
        if not current:
            return []
        selected = self._selected_hits() if current.hit else []
        return [current if pick.hit is current.hit else pick for pick in selected] or [current]

    def choose(self, pick: SelectedRegion | None) -> None:
        self.current = pick
        self.changed.emit()

    def reshape(self, region: Box) -> None:
        if self.current:
            self.choose(self.current._replace(region=region, parts=(), remark=""))
