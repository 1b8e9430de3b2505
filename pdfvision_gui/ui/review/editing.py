"""What a person does to the selected entry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.services.review import actions
from pdfvision_gui.store.casebook.history import Step
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.review.checks import BackgroundChecks
from pdfvision_gui.ui.review.dialogs import ClaimDialog, QuestionDialog
from pdfvision_gui.ui.review.model import CasebookModel, login_name
from pdfvision_gui.ui.review.queue import ReviewQueue
from pdfvision_gui.ui.review.rows import Obstacle, can_be_checked, title_of
from pdfvision_gui.ui.widgets import with_native_keys
from pdfvision_gui.ui.workspace.workspace import Workspace

_TITLE_LENGTH = 60


class EntryCommands(QObject):
    """Signals: `finished(sentence)` once the verdict that was the last one missing is saved;
    `added()` once a claim that the user made is selected.
    """

    finished = Signal(str)
    added = Signal()

    def __init__(
        self,
        workspace: Workspace,
        model: CasebookModel,
        checks: BackgroundChecks,
        queue: ReviewQueue,
    ) -> None:
        super().__init__(model)
        self._workspace, self._model, self._checks, self._queue = workspace, model, checks, queue
        self._messages, self._scope = workspace.messages, workspace.background.scope()
        self._unsaved_verdicts: Counter[str] = Counter()

    def judge(self, verdict: Verdict | None) -> None:
        """And move on, without waiting for the disk."""
        queue, model = self._queue, self._model
        if not (row := queue.row):
            return
        key = row.entry.key
        if verdict and not self._workspace.settings.reviewer:
            self.name_reviewer(lambda: self.judge(verdict) if queue.key == key else None)
            return

        def saved() -> None:
            self._unsaved_verdicts[key] -= 1
            if verdict and not row.entry.verdict:
                self._tell_if_finished(was_problem=row.is_waiting and not row.is_statement)

        def refused(error: PdfVisionError) -> None:
            self._unsaved_verdicts[key] -= 1
            self._messages.complain(error)
            queue.select(key)

        self._unsaved_verdicts[key] += 1
        action = actions.judge(key, verdict, model.reviewer, self._checks.sources.require_current)
        model.perform(action, saved, refused)
        if verdict:
            self._move_on(was_problem=row.is_waiting, was_judged=row.is_judged)

    def write_note(self, key: str, before: str, after: str) -> None:
        self._model.perform(actions.write_note(key, before, after))

    def move(self) -> None:
        """Make the citation name the place where its text stands."""
        entry = self._queue.entry
        if not (entry and entry.check and entry.check.status is Status.ELSEWHERE):
            return
        best, cited = entry.check.evidence, entry.check.claim.pages
        place = next((hit for hit in best if hit.page not in cited), best[0])
        found = self._checks.locations.get((place.file, place.sha256))
        if found and found.path and not found.changed:
            self._model.perform(actions.move(entry.key, place, found.path))

    def read_with_ocr(self) -> None:
        """For all that are unreadable in the selected entry's PDF."""
        if (entry := self._queue.entry) and (own := entry.check):
            alike = (
                other
                for other in self._model.entries.values()
                if (its := other.check) and (its.file, its.status) == (own.file, own.status)
            )
            self._checks.check(alike, everywhere=True)

    def check_all_again(self) -> None:
        """But for stale evidence, which has to be found again."""
        rows = self._queue.rows.values()
        entries = (row.entry for row in rows if row.obstacle is not Obstacle.STALE)
        self._checks.check(filter(can_be_checked, entries))

    def new_claim(self, statement: str = "", written_in: Path | None = None) -> None:
        """The PDF that a statement was `written_in` is not offered as its source."""

        def add(claim: Claim, pdf: str | None) -> None:
            self._add(Entry(claim, pdf=pdf), self.added.emit)

        self._ask(Entry(Claim(self._new_id(), statement=statement or None)), add, written_in)

    def claim_from_memo(self, span: Span) -> None:
        if not (tie_out := self._model.tie_out):
            return

        def read() -> Claim:
            from pdfvision_gui.services.check.figures import claim_at

            return claim_at(tie_out.memo, span)

        def add(claim: Claim) -> None:
            entries = self._model.entries.values()
            if known := next((e.key for e in entries if e.claim.span == claim.span), None):
                self._queue.select(known)
                self._messages.note("Those words are a claim already.")
            elif self._model.tie_out and self._model.tie_out.memo is tie_out.memo:
                self._add(Entry(replace(claim, id=self._new_id()), source=tie_out.memo.file))

        self._scope.run(read, add)

    def edit(self) -> None:
        if not (entry := self._queue.entry):
            return
        if entry.claim.span:
            self._messages.tell(
                "These are the memo’s words. Change them there, and open that draft."
            )
        else:
            key = entry.key
            self._ask(entry, lambda *answer: self._model.perform(actions.reword(key, *answer)))

    def remove(self) -> None:
        if entry := self._queue.entry:
            text = f"Removed “{title_of(entry)[:_TITLE_LENGTH]}”. "
            text += with_native_keys("Ctrl+Z brings it back.")
            self._model.perform(actions.remove(entry.key), partial(self._messages.note, text))

    def attach(self, picks: Sequence[SelectedRegion], entry: Entry | None) -> None:
        """With no `entry`, they start a claim. A judged one is reopened, if the user agrees."""
        if not picks:
            self._messages.tell("Select words, cells or a hit first, or draw a region.")
        elif entry and entry.verdict:
            text = (
                f"“{title_of(entry)[: 2 * _TITLE_LENGTH]}” was judged {entry.caption.lower()}."
                " New evidence withdraws that verdict."
            )
            question = QuestionDialog(
                self._workspace.window, "Add evidence", "Add and Reopen", text
            )
            question.accepted.connect(partial(self._attach, picks, entry))
            question.offer("Start a New Claim", partial(self._attach, picks, None))
            question.open()
        else:
            self._attach(picks, entry)

    def step(self, *, back: bool) -> None:
        """Undo, or else redo, and show the entry that it concerned."""

        def stepped(step: Step | None) -> None:
            if not step:
                return
            if step.refused:
                text = f"That {step.label} stays as it is: other work has built on it since."
                self._messages.tell(text, "warning")
            else:
                self._messages.note(f"{'Undid' if back else 'Redid'} the {step.label}.")
            if self._queue.key not in step.keys and step.keys[0] in self._model.entries:
                self._queue.select(step.keys[0])

        self._model.write(lambda session: session.writable().step(back=back), stepped)

    def name_reviewer(self, then: Callable[[], object] = tuple) -> None:
        text = "Who is reviewing? This name goes with each verdict, also into the packs you export."
        question = QuestionDialog(self._workspace.window, "Reviewer", "Use This Name", text)
        box = question.ask_for("&Name", self._model.reviewer)
        box.selectAll()

        def keep() -> None:
            self._workspace.settings.reviewer = box.text().strip() or login_name()
            then()

        question.accepted.connect(keep)
        question.open()

    def _move_on(self, *, was_problem: bool, was_judged: bool) -> None:
        queue, taken = self._queue, +self._unsaved_verdicts
        if queue.follows_memo and was_problem:
            following = queue.next_problem(taken)
            # The walk ends with the last figure, unless the reviewer has gone on to the sentences.
            if (
                following
                and queue.row
                and queue.rows[following].is_statement > queue.row.is_statement
            ):
                following = None
        else:
            following = queue.next_unjudged(taken)
        if following:
            queue.select(following)
        elif was_judged:
            queue.step(1)

    def _tell_if_finished(self, *, was_problem: bool) -> None:
        count = self._queue.count
        is_more_to_come = self._checks.under_way or count(
            lambda state: state.is_waiting and not state.is_statement
        )
        if not count(lambda state: not state.is_judged):
            self.finished.emit("Every claim has its verdict.")
        elif was_problem and self._model.tie_out and not is_more_to_come:
            self.finished.emit("Every figure and quotation is confirmed or has a verdict.")

    def _attach(self, picks: Sequence[SelectedRegion], entry: Entry | None) -> None:
        release = self._workspace.hold_open("attaching evidence")
        # A sum tells what a PDF says, so that of a locked one stays out of the casebook too.
        remark = "" if picks[0].document.info.needs_password else picks[0].remark

        def attach(hits: list[Hit]) -> None:
            if entry:
                text = f"Added to “{title_of(entry)[:_TITLE_LENGTH]}”."
                self._model.perform(
                    actions.attach(entry.key, hits, remark), partial(self._messages.note, text)
                )
            else:
                self._add(
                    Entry(Claim(self._new_id(), statement=remark or None), attached=tuple(hits))
                )
            release()

        def failed(error: Exception) -> None:
            self._messages.tell(f"Nothing was attached. {error}", "danger")
            release()

        self._scope.run(lambda: [hit for pick in picks for hit in _hits_of(pick)], attach, failed)

    def _add(self, entry: Entry, then: Callable[[], object] = tuple) -> None:
        def added() -> None:
            self._queue.select(entry.key)
            then()

        self._model.perform(actions.add(entry), added)

    def _ask(
        self, entry: Entry, then: Callable[[Claim, str | None], object], unfit: Path | None = None
    ) -> None:
        """The PDF in view may be the memo itself, so only a known source is preset."""
        tie_out, entries = self._model.tie_out, reversed(self._model.entries.values())
        used = [e.check.file for e in entries if e.check and e.check.file and not e.check.error]
        paths = dict.fromkeys([*map(Path, used), *self._workspace.library.paths])
        pdfs = [p for p in paths if p != unfit and not (tie_out and str(p) == tie_out.memo.file)]
        preset = pdfs[0] if pdfs and str(pdfs[0]) in used else None
        ClaimDialog(self._workspace.window, entry, pdfs, preset, then).open()

    def _new_id(self) -> str:
        return f"claim-{len(self._model.positions) + 1}"


def _hits_of(pick: SelectedRegion) -> list[Hit]:
    """Blocks while the page is read."""
    document, page, region, hit, parts, _ = pick
    file = document.file
    if parts:
        return [replace(part, file=file.path, sha256=file.sha256) for part in parts]
    if not hit:
        text = document.page(page).text_in(region)
        hit = Hit(page, region, text, origin=Origin.DRAWN, attachment=file.attachment)
    return [replace(hit, region=region.rounded(), file=file.path, sha256=file.sha256)]
