"""Keeps the card and the pages on the selected entry."""

from __future__ import annotations

from dataclasses import replace

from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.ui.review import standing
from pdfvision_gui.ui.review.card import Card
from pdfvision_gui.ui.review.editing import Editing
from pdfvision_gui.ui.review.inspector import Inspector
from pdfvision_gui.ui.review.picture import Picture
from pdfvision_gui.ui.review.places import Place, marks_of, places_of
from pdfvision_gui.ui.review.queue import Queue
from pdfvision_gui.ui.review.rows import Row
from pdfvision_gui.ui.shell.desk import Desk
from pdfvision_gui.ui.widgets import Choice


class Guide:
    def __init__(self, desk: Desk, inspector: Inspector, queue: Queue, editing: Editing) -> None:
        self._desk, self._inspector, self._queue, self._editing = desk, inspector, queue, editing
        self._places: list[Place] = []
        self._shown: object = None
        self._visited: int | None = None
        self.card = Card(
            desk.background,
            lambda piece, scope: Picture(piece, inspector.sources, desk.library.drawing, scope),
        )
        self.card.visit_wanted.connect(self._visit)
        self.card.detach_wanted.connect(editing.detach)
        queue.chosen.connect(self._chosen)
        queue.entered.connect(self._visit_next)
        queue.clicked.connect(lambda _: self._visit(0))

    def refresh(self) -> None:
        """The pages follow when the selected entry turns out to be somewhere else."""
        row = self._queue.rows.get(self._queue.key or "")
        before = _cited(self._places)
        self._places = places_of(row.entry, self._inspector.whereabouts) if row else []
        if _cited(self._places) != before:
            self._visited = None
        shown: object = self._hint()
        if row:
            shown = replace(row.entry, note=""), row.standing, self._places
        if shown != self._shown:
            self._shown = shown
            self.mark_pages()
            if row:
                self.card.show_entry(row, self._places, self._choices(row))
                self.card.mark_visited(self._visited or 0)
            else:
                self.card.show_hint(self._hint())
        if self._visited is None and self.card.isVisible():
            self._visit(0)

    def stay(self) -> None:
        """Leave the pages as they are: the user is looking at what the entry is about to get."""
        self._visited = self._visited or 0

    def mark_pages(self) -> None:
        self._desk.set_marks("review", marks_of(self._places if self.card.isVisible() else ()))

    def _hint(self) -> str:
        if not self._queue.listed:
            return "No claim passes the filter."
        if self._inspector.under_way:
            return "Checking the citations. Problems rise to the top."
        return "Select a claim, or press J."

    def _chosen(self) -> None:
        self._visited = None
        self._inspector.hurry(self._queue.entry)
        self.refresh()

    def _visit_next(self) -> None:
        if self._places:
            index = ((self._visited or 0) + 1) % len(self._places)
            self._visit(index)
            self.card.scroll_to(index)

    def _visit(self, index: int) -> None:
        if index < len(self._places) and (place := self._places[index]).path:
            self._visited = index
            self.card.mark_visited(index)
            self._desk.show_place(place.path, place.page, place.region)

    def _choices(self, row: Row) -> list[Choice]:
        entry, its = row
        if its is standing.BY_STATUS[Status.ELSEWHERE]:
            return [("Move There (M)", self._editing.move)]
        if its is standing.UNCHECKED:
            return [("Check Again", lambda: self._inspector.check([entry]))]
        if its is standing.BY_STATUS[Status.UNREADABLE] and entry.finding:
            if not entry.finding.error:
                return [("Read with OCR", self._editing.read_with_ocr)]
            if not entry.finding.sha256:
                return [("Edit Claim…", self._editing.edit)]
        return []


def _cited(places: list[Place]) -> object:
    """A PDF that has just changed is no reason to take the user anywhere."""
    return [(place.path, place.page, place.piece) for place in places if not place.is_attached]
