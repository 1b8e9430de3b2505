"""What is wrong with a casebook or its PDFs, and the way to put it right."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import FileMissing, PasswordRequired, PdfVisionError
from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.sources import versions_of
from pdfvision_gui.ui.review.checks import BackgroundChecks
from pdfvision_gui.ui.review.dialogs import choose_file
from pdfvision_gui.ui.review.files import FileCommands
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.queue import ReviewQueue
from pdfvision_gui.ui.review.rows import ClaimRow, Obstacle, file_name
from pdfvision_gui.ui.widgets import Banner, Choice
from pdfvision_gui.ui.workspace.workspace import Workspace

if TYPE_CHECKING:  # It brings in the checker, which is loaded off the window's thread.
    from pdfvision_gui.services.review.refinding import FoundAgain

_OUT_OF_REACH = Obstacle.STALE, Obstacle.MISSING, Obstacle.LOCKED


class TroubleBanner(Banner):
    """Shows one trouble at a time."""

    def __init__(
        self,
        workspace: Workspace,
        model: CasebookModel,
        checks: BackgroundChecks,
        queue: ReviewQueue,
        files: FileCommands,
    ) -> None:
        super().__init__()
        self._workspace, self._model, self._checks = workspace, model, checks
        self._queue, self._files = queue, files
        self._scope = workspace.background.scope()
        self._accepted: set[str] = set()
        """PDFs of which the user has seen that they are not the cited version."""
        self._is_searching = False
        self.setStyleSheet("Banner { border-radius: 0; }")
        model.stuck.connect(lambda: workspace.sides.reveal(self))

    def refresh(self) -> None:
        tie_out = self._model.tie_out
        if failure := self._model.failure:
            text = f"Your latest changes are not saved. {failure}"
            self.say(text, "danger", [("Save As…", self._files.name)])
        elif self._is_searching:
            self.say("Looking for the evidence in the new version…")
        elif tie_out and not tie_out.sources:
            choices: list[Choice] = [("Choose PDFs…", self._files.edit_sources)]
            if paths := self._workspace.library.paths:
                choices.append(("Use the Open Ones", partial(self._files.add_sources, paths)))
            self.say("Which PDFs does this memo rest on? Drop them here.", "", choices)
        elif row := self._troubled():
            self._raise(row)
        elif tie_out and tie_out is self._checks.outdated_memo:
            path = Path(tie_out.memo.file)
            reopen = "Open the New Draft", partial(self._files.open, path, as_draft=True)
            self.say(f"{path.name} has changed since it was read.", "warning", [reopen])
        else:
            self.clear()

    def _troubled(self) -> ClaimRow | None:
        """Stale evidence is called out whatever is selected, as it keeps a pack from being made."""
        row = self._queue.row
        if row and _trouble(row) and (row.obstacle or self._file_of(row) not in self._accepted):
            return row
        if not self._queue.count(lambda state: state.obstacle is Obstacle.STALE):
            return None
        return next((r for r in self._queue.rows.values() if r.obstacle is Obstacle.STALE), None)

    def _raise(self, row: ClaimRow) -> None:
        file, trouble = self._file_of(row), _trouble(row)
        rows = self._queue.rows.values()
        entries = [r.entry for r in rows if _trouble(r) == trouble and self._file_of(r) == file]
        name, claims = file_name(file), counted(len(entries), "claim")
        is_lost = trouble is Obstacle.MISSING
        choose: Choice = "Choose the PDF…", partial(self._choose, file, entries, is_lost)
        leave_out = self._leaving_out(file)
        if trouble is Obstacle.STALE:
            text = f"{name} has changed, so the evidence of {claims} is stale."
            self.say(text, "danger", [("Find It Again", partial(self._find_again, entries))])
        elif trouble is Obstacle.LOCKED:
            unlock = "Unlock…", partial(self._unlock, entries[0], file)
            self.say(f"{name} needs its password, for {claims}.", "warning", [unlock, *leave_out])
        elif is_lost:
            text = f"{name} was not found" if name else "No PDF is named"
            choices = [choose, *leave_out]
            if shown := self._workspace.documents.current_path:
                choices.append(("Use the One in View", partial(self._use, file, entries, shown)))
            self.say(f"{text}, for {claims}.", "warning", choices)
        elif row.entry.check and row.entry.check.error:
            self.say(f"{name} cannot be opened.", "warning", leave_out)
        else:
            text = f"{name} is not the version that was cited: its SHA-256 differs."
            self.say(text, "warning", [choose, ("Dismiss", partial(self._accept, file))])

    def _file_of(self, row: ClaimRow) -> str:
        entry = row.entry
        for version in versions_of(entry):
            place = self._checks.locations.get(version)
            if place and (place.changed if row.obstacle is Obstacle.STALE else not place.path):
                return version[0]
        return (entry.check and entry.check.file) or entry.pdf or entry.claim.file or ""

    def _leaving_out(self, file: str) -> list[Choice]:
        sources = self._model.tie_out.sources if self._model.tie_out else ()
        others = [source for source in sources if source != file]
        if len(others) == len(sources):
            return []
        return [("Leave It Out", partial(self._files.set_sources, others))]

    def _accept(self, file: str) -> None:
        self._accepted.add(file)
        self.refresh()

    def _unlock(self, entry: Entry, file: str) -> None:
        places = (self._checks.locations.get(v) for v in versions_of(entry) if v[0] == file)
        path = next((place.path for place in places if place and place.path), Path(file))
        retry = partial(self._checks.retry, PasswordRequired.code)
        self._workspace.documents.show_document(path, lambda _: retry(), passing=True)

    def _choose(self, file: str, entries: list[Entry], is_lost: bool) -> None:
        title, kinds = f"Where is {file_name(file) or 'the PDF'}?", "PDF (*.pdf)"
        use = partial(self._use, file if is_lost else None, entries)
        choose_file(self._workspace.window, title, self._files.folder, kinds, use)

    def _use(self, lost: str | None, entries: list[Entry], pdf: Path) -> None:
        """Evidence from a `lost` file is kept; all else is checked against `pdf`."""
        kept = {e.key for e in entries if any(file == lost for file, _ in versions_of(e))}
        anew = [e.key for e in entries if e.key not in kept and not e.claim.span]
        action = actions.check_against(anew, pdf)
        moved = actions.relocate(kept, lost or "", pdf)
        action = action._replace(edits={**action.edits, **moved.edits})
        if (tie_out := self._model.tie_out) and lost in tie_out.sources:
            sources = tuple(str(pdf) if file == lost else file for file in tie_out.sources)
            action = action._replace(tie_out=replace(tie_out, sources=sources))
        self._checks.sources.offer(pdf.parent)
        self._model.perform(action, partial(self._checks.retry, FileMissing.code))
        self._give_focus_back()

    def _find_again(self, entries: list[Entry]) -> None:
        def search() -> FoundAgain:
            from pdfvision_gui.services.review.refinding import find_again

            return find_again(entries, tie_out, self._checks.sources, self._scope.cancel, language)

        def end(text: str, tone: str) -> None:
            self._is_searching = False
            self.refresh()
            self._workspace.messages.tell(text, tone)

        def found(result: FoundAgain) -> None:
            counts = {
                "Reading as before": result.unchanged,
                "Reading otherwise, so to be judged again": result.changed,
                "Not found, so still stale": result.lost,
            }
            text = " ".join(f"{how}: {counted(n, 'claim')}." for how, n in counts.items() if n)
            tone = "warning" if result.changed or result.lost else ""
            self._model.perform(result.action, partial(end, text, tone))

        def failed(error: PdfVisionError) -> None:
            end(str(error), "danger")

        tie_out, language = self._model.tie_out, self._workspace.settings.ocr_language
        self._is_searching = True
        self.refresh()
        self._give_focus_back()
        self._scope.run(search, found, failed)

    def _give_focus_back(self) -> None:
        if parent := self.parentWidget():
            parent.setFocus()


def _trouble(row: ClaimRow) -> Obstacle | str | None:
    """What is the matter with its PDF. Entries with the same trouble are put right together."""
    check = row.entry.check
    if row.obstacle or not check:
        return row.obstacle if row.obstacle in _OUT_OF_REACH else None
    # One of a memo's sources that does not open holds up all of its claims.
    if check.error and row.entry.claim.span and check.file and not check.sha256:
        return check.error
    return "other version" if check.other_version else None
