"""Keeps the card and the pages on the selected entry, and on one of its places."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStackedWidget, QWidget

from pdfvision_gui.core.claims.model import Correction, Status
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.sources import Location
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.review.card import Card, CardContent
from pdfvision_gui.ui.review.checks import BackgroundChecks
from pdfvision_gui.ui.review.correction import CorrectionForm
from pdfvision_gui.ui.review.editing import EntryCommands
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.places import EvidencePlace, PlaceRole, marks_of, places_of
from pdfvision_gui.ui.review.queue import ReviewQueue
from pdfvision_gui.ui.review.rows import ClaimRow, can_be_checked
from pdfvision_gui.ui.review.verdict_bar import VerdictBar
from pdfvision_gui.ui.widgets import Choice, stack
from pdfvision_gui.ui.workspace.workspace import Workspace

_CHECKING = "Checking… A PDF is read in full the first time, and is quick from then on."


class CardController(QObject):
    """Signals: `left()` when the keyboard should go back to the memo or the list."""

    left = Signal()

    def __init__(
        self,
        workspace: Workspace,
        model: CasebookModel,
        checks: BackgroundChecks,
        queue: ReviewQueue,
        editing: EntryCommands,
    ) -> None:
        super().__init__(model)
        self._workspace, self._model, self._checks = workspace, model, checks
        self._queue, self._editing = queue, editing
        self._scope = workspace.background.scope()
        self._places: list[EvidencePlace] = []
        self._key: str | None = None
        self._current = 0
        self._needs_visit = True
        self._shown: object = None
        # In a turn of its own: the card and the page together would hold up the next key.
        self._visiting = QTimer(self, singleShot=True, interval=0)
        self._visiting.timeout.connect(self._visit_current)
        self.card, self.verdicts, self.form = Card(), VerdictBar(), CorrectionForm()
        self._lay_out(workspace.sides.card)
        self.card.visit_wanted.connect(self.visit)
        self.card.choose_wanted.connect(self.choose)
        self.card.dismiss_wanted.connect(self.dismiss)
        self.form.submitted.connect(self._correct)
        self.form.cancelled.connect(self._close_form)
        self.form.picked.connect(self.mark_pages)
        self.verdicts.judged.connect(editing.judge)
        self.verdicts.noted.connect(editing.write_note)
        self.verdicts.note_left.connect(self.left)
        queue.chosen.connect(lambda: checks.hurry(queue.entry))
        workspace.documents.opened.connect(self._listen_to)
        for tab in workspace.documents.tabs:
            self._listen_to(tab)

    @property
    def is_correcting(self) -> bool:
        return self._pages.currentWidget() is self.form

    @property
    def place(self) -> EvidencePlace | None:
        return self._places[self._current] if self._places else None

    def refresh(self) -> None:
        """The pages follow when the selected entry turns out to be somewhere else."""
        row, before = self._queue.row, self._places
        self._places = places_of(row.entry, self._checks.locations) if row else []
        is_other, self._key = self._queue.key != self._key, self._queue.key
        if is_other and self.is_correcting:
            self._close_form()
        if is_other or _found(self._places) != _found(before):
            self._current, self._needs_visit = 0, True
        elif len(self._places) != len(before):
            # The user is looking at what they have just attached.
            self._current, self._needs_visit = 0, False
        self._show()
        if self._needs_visit and row and self.card.isVisible():
            self._visiting.start()

    def _visit_current(self) -> None:
        if self._needs_visit:
            self.visit(self._current)

    def show_saved(self) -> None:
        self.verdicts.show_entry(self._queue.entry, is_saved=not self._model.unsaved)

    def visit(self, index: int) -> None:
        if index < len(self._places):
            self._current = index
            self._show()
            if (place := self._places[index]).pdf:
                self._needs_visit = False
                navigator = self._workspace.navigator
                navigator.show_in_context(place.pdf, place.page, place.focus, place.context)
        elif not self._places:
            self._show_searched()

    def step(self, by: int) -> None:
        self.visit((self._current + by) % max(len(self._places), 1))

    def choose(self) -> None:
        """Say that the current place is the one that the claim is about."""
        entry, place = self._queue.entry, self.place
        if not (entry and place and place.hit and place.role is not PlaceRole.CITED):
            return
        if place.hit.figure and entry.claim.figure and entry.claim.statement:
            self._model.perform(actions.choose_figure(entry.key, place.hit))
        else:
            self._model.perform(actions.attach(entry.key, [place.hit]))

    def dismiss(self) -> None:
        """Say that the current place has nothing to do with the claim."""
        entry, place = self._queue.entry, self.place
        if entry and place and place.hit and place.role is not PlaceRole.CITED:
            remove = actions.detach if place.role is PlaceRole.ATTACHED else actions.exclude
            self._model.perform(remove(entry.key, place.hit))

    def open_form(self) -> None:
        """Only a figure has a reading to correct; any other claim is edited."""
        if not (entry := self._queue.entry):
            return
        if not entry.claim.figure:
            self._editing.edit()
            return
        self._pages.setCurrentWidget(self.form)
        self.form.start(entry)
        self.mark_pages()

    def pick_cells(self, picks: list[SelectedRegion]) -> None:
        for document, page, region, hit, parts, _ in picks:
            figures = [part for part in parts if part.figure]
            for figure in figures:
                self.form.toggle(figure)
            if not figures:
                self._pick(document, page, *(hit.bbox if hit else region).centre)

    def mark_pages(self) -> None:
        places, current = self._places, self._current
        if self.is_correcting:
            places, current = list(map(self._as_operand, self.form.operands)), -1
        is_in_view = self._pages.isVisible()
        self._workspace.overlays.set_marks(
            "review", marks_of(places if is_in_view else (), current)
        )

    def _lay_out(self, holder: QWidget) -> None:
        judging = QWidget()
        layout = stack(self.card, self.verdicts)
        layout.setStretch(0, 1)
        judging.setLayout(layout)
        self._pages = QStackedWidget()
        self._pages.addWidget(judging)
        self._pages.addWidget(self.form)
        holder.setBackgroundRole(QPalette.ColorRole.Base)
        holder.setAutoFillBackground(True)
        holder.setLayout(stack(self._pages, margin=10))

    def _show(self) -> None:
        row, queue = self._queue.row, self._queue
        shown: CardContent | str = self._hint()
        if row:
            row = ClaimRow(replace(row.entry, note=""), row.obstacle)  # Typing redraws nothing.
            beside_memo = queue.follows_memo and bool(row.entry.claim.span)
            shown = CardContent(row, self._places, self._current, beside_memo)
        if shown != self._shown:
            self._shown = shown
            self.mark_pages()
            if isinstance(shown, str):
                self.card.show_hint(shown)
            else:
                self.card.show_content(shown, self._choices(shown.row))

    def _show_searched(self) -> None:
        """With no place to go to, show the PDF that was searched, to be searched by hand."""
        entry, documents = self._queue.entry, self._workspace.documents
        check, tie_out = entry.check if entry else None, self._model.tie_out
        if not check or check.error:
            return
        path = self._checks.locations.get(
            (check.file or "", check.sha256 or ""), Location(None)
        ).path
        if path:
            documents.show_document(path, passing=True)
        elif not (check.file or documents.current) and tie_out and tie_out.sources:
            find = partial(self._checks.sources.find_source, tie_out.sources[0])
            self._scope.run(find, partial(documents.show_document, passing=True))
        self._needs_visit = bool(check.file and not path)

    def _hint(self) -> str:
        if not self._queue.rows:
            return "The memo has no figures or quotations. Select words in it to make a claim."
        if self._model.tie_out and not self._model.tie_out.sources:
            return "The memo is checked as soon as it has a PDF."
        if not self._queue.listed:
            return "No claim passes the filter."
        return _CHECKING if self._checks.under_way else "Select a claim, or press J."

    def _choices(self, row: ClaimRow) -> list[Choice]:
        entry, check, editing = row.entry, row.entry.check, self._editing
        choices: list[Choice] = []
        if row.obstacle:
            return choices
        if not check:
            if can_be_checked(entry):
                choices.append(("Check Again", lambda: self._checks.check([entry])))
        elif check.status is Status.ELSEWHERE:
            choices.append(("Move There (M)", editing.move))
        elif check.status is Status.UNREADABLE and not check.error:
            choices.append(("Read with OCR", editing.read_with_ocr))
        elif check.error and not entry.claim.span:
            choices.append(("Edit Claim…", editing.edit))
        if entry.claim.figure:
            choices.append(("Correct the Reading (E)", self.open_form))
        return choices

    def _correct(self, correction: Correction) -> None:
        if key := self._queue.key:
            self._model.perform(actions.correct(key, correction))
        self._close_form()

    def _close_form(self) -> None:
        self._scope = self._scope.renewed()
        self._pages.setCurrentIndex(0)
        self.mark_pages()
        self.left.emit()

    def _listen_to(self, tab: DocumentTab) -> None:
        tab.select.clicked.connect(partial(self._pick, tab.document))

    def _pick(self, document: Document, page: int, x: float, y: float) -> None:
        def read() -> Hit | None:
            from pdfvision_gui.services.facts import figure_at

            return figure_at(document, page, x, y)

        def picked(hit: Hit | None) -> None:
            self._workspace.messages.note("" if hit else "There is no figure there.")
            self.form.toggle(hit) if hit else self.form.operator.setFocus()

        if self.is_correcting:
            self._scope.run(read, picked)

    def _as_operand(self, hit: Hit) -> EvidencePlace:
        location = self._checks.locations.get((hit.file, hit.sha256), Location(Path(hit.file)))
        return EvidencePlace(PlaceRole.OPERAND, hit.page, hit, hit.file, *location)


def _found(places: list[EvidencePlace]) -> object:
    """A PDF that has just changed is no reason to take the user anywhere."""
    return [
        (place.path, place.page, place.hit)
        for place in places
        if place.role is not PlaceRole.ATTACHED
    ]
