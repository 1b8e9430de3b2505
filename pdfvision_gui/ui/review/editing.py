"""What a person does to the selected entry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.claims.evidence import Evidence, Origin
from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.services.review import actions
from pdfvision_gui.store.casebook.history import Step
from pdfvision_gui.ui.review.dialogs import ClaimDialog, Question
from pdfvision_gui.ui.review.inspector import Inspector
from pdfvision_gui.ui.review.labels import with_native_keys
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.review.queue import Queue
from pdfvision_gui.ui.review.standing import title_of
from pdfvision_gui.ui.shell.desk import Desk, Pick

_TITLE_LENGTH = 60


class Editing(QObject):
    """Signals: `finished()` once the verdict that was the last one missing is saved."""

    finished = Signal()

    def __init__(self, desk: Desk, ledger: Ledger, inspector: Inspector, queue: Queue) -> None:
        super().__init__(ledger)
        self._desk, self._ledger, self._inspector, self._queue = desk, ledger, inspector, queue
        self._scope = desk.background.scope()
        self._unsaved_verdicts: Counter[str] = Counter()

    def judge(self, verdict: Verdict | None) -> None:
        """And move on, without waiting for the disk."""
        if not (entry := self._queue.entry):
            return

        def saved() -> None:
            self._unsaved_verdicts[entry.key] -= 1
            if not entry.verdict and all(each.verdict for each in self._ledger.entries.values()):
                self.finished.emit()

        self._unsaved_verdicts[entry.key] += 1
        action = actions.judge(entry.key, verdict, self._ledger.reviewer)
        self._ledger.perform(action, saved)
        if not verdict:
            return
        if following := self._queue.next_open(+self._unsaved_verdicts):
            self._queue.select(following)
        elif entry.verdict:
            self._queue.step(1)

    def write_note(self, key: str, before: str, after: str) -> None:
        self._ledger.perform(actions.write_note(key, before, after))

    def move(self) -> None:
        """Make the citation name the place where its text stands."""
        entry = self._queue.entry
        if not (entry and entry.finding and entry.finding.status is Status.ELSEWHERE):
            return
        best = entry.finding.best
        place = next((piece for piece in best if piece.page not in entry.claim.pages), best[0])
        found = self._inspector.whereabouts.get((place.file, place.sha256))
        if found and found.path and not found.changed:
            self._ledger.perform(actions.move(entry.key, place, found.path))

    def read_with_ocr(self) -> None:
        """Read every scan in the selected entry's PDF, for all that are unreadable in it."""
        if (entry := self._queue.entry) and (own := entry.finding):
            alike = (
                other
                for other in self._ledger.entries.values()
                if (its := other.finding) and (its.file, its.status) == (own.file, own.status)
            )
            self._inspector.check(alike, all_scans=True)

    def new_claim(self) -> None:
        def add(claim: Claim, pdf: str | None) -> None:
            self._add(Entry(claim, pdf=pdf), self._queue.setFocus)

        self._ask(Entry(Claim(self._new_id())), add)

    def edit(self) -> None:
        if entry := self._queue.entry:
            key = entry.key
            self._ask(entry, lambda *answer: self._ledger.perform(actions.reword(key, *answer)))

    def remove(self) -> None:
        if entry := self._queue.entry:
            text = f"Removed “{title_of(entry)[:_TITLE_LENGTH]}”. "
            text += with_native_keys("Ctrl+Z brings it back.")
            self._ledger.perform(actions.remove(entry.key), partial(self._desk.note, text))

    def attach(self, picks: Sequence[Pick]) -> None:
        """To the selected entry; with none selected they start a claim."""
        if not picks:
            self._desk.tell("Select a hit or draw a region first, then attach it to a claim.")
            return
        key, release = self._queue.key, self._desk.hold_open("attaching evidence")

        def attach(pieces: list[Evidence]) -> None:
            if key:
                self._ledger.perform(actions.attach(key, pieces))
            else:
                self._add(Entry(Claim(self._new_id()), attached=tuple(pieces)))
            release()

        def failed(error: Exception) -> None:
            self._desk.tell(f"Nothing was attached. {error}", "danger")
            release()

        self._scope.run(lambda: [_evidence(pick) for pick in picks], attach, failed)

    def detach(self, piece: Evidence) -> None:
        if self._queue.key:
            self._ledger.perform(actions.detach(self._queue.key, piece))

    def step(self, *, back: bool) -> None:
        """Undo, or else redo, and show the entry that it concerned."""

        def stepped(step: Step | None) -> None:
            if not step:
                return
            if step.refused:
                text = f"That {step.label} stays as it is: another window has built on it since."
                self._desk.tell(text, "warning")
            else:
                self._desk.note(f"{'Undid' if back else 'Redid'} the {step.label}.")
            if self._queue.key not in step.keys and step.keys[0] in self._ledger.entries:
                self._queue.select(step.keys[0])

        self._ledger.write(lambda keeper: keeper.writable().step(back=back), stepped)

    def name_reviewer(self) -> None:
        text = "This name is recorded with each verdict from now on."
        question = Question(self._desk.widget, "Reviewer", "Use This Name", text)
        box = question.ask_for("&Name", self._ledger.reviewer)

        def keep() -> None:
            self._desk.settings.reviewer = box.text().strip()
            self._desk.settings.save()

        question.accepted.connect(keep)
        question.open()

    def _add(self, entry: Entry, then: Callable[[], object] = tuple) -> None:
        def added() -> None:
            self._queue.select(entry.key)
            then()

        self._ledger.perform(actions.add(entry), added)

    def _ask(self, entry: Entry, then: Callable[[Claim, str | None], object]) -> None:
        pdfs = dict.fromkeys(filter(None, [self._desk.current_path, *self._desk.library.paths]))
        ClaimDialog(self._desk.widget, entry, list(pdfs), then).open()

    def _new_id(self) -> str:
        return f"claim-{len(self._ledger.positions) + 1}"


def _evidence(pick: Pick) -> Evidence:
    """Blocks while the page is read."""
    document, page, region, hit, queries = pick
    file = document.file
    if hit:
        query = queries[hit.query_index] if queries else None
        hit = hit._replace(region=region)
        return Evidence.of_hit(file.path, file.sha256, hit, Origin.SEARCH, query)
    text = document.page(page).text_in(region)
    return Evidence(file.path, file.sha256, page, region.rounded(), text, Origin.DRAWN)
