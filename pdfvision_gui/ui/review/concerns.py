"""What is wrong with a casebook or its PDFs, and the way to put it right."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import FileMissing, PdfVisionError
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.sources import versions_of
from pdfvision_gui.ui.review.dialogs import choose_file
from pdfvision_gui.ui.review.filing import Filing
from pdfvision_gui.ui.review.inspector import Inspector
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.review.queue import Queue
from pdfvision_gui.ui.review.rows import Row
from pdfvision_gui.ui.review.standing import LOCKED, MISSING, STALE, Standing, file_name
from pdfvision_gui.ui.shell.desk import Desk
from pdfvision_gui.ui.widgets import Banner, Choice, counted

_OUT_OF_REACH = STALE, MISSING, LOCKED


class Concerns(Banner):
    """Shows one at a time."""

    def __init__(
        self, desk: Desk, ledger: Ledger, inspector: Inspector, queue: Queue, filing: Filing
    ) -> None:
        super().__init__()
        self._desk, self._ledger, self._inspector = desk, ledger, inspector
        self._queue, self._filing = queue, filing
        self._scope = desk.background.scope()
        self._accepted: set[str] = set()
        """PDFs of which the user has seen that they are not the cited version."""
        self._is_searching = False
        self.setStyleSheet("Banner { border-radius: 0; }")
        ledger.stuck.connect(lambda: desk.reveal(self))

    def refresh(self) -> None:
        if failure := self._ledger.failure:
            text = f"Your latest changes are not saved. {failure}"
            self.say(text, "danger", [("Save As…", self._filing.name)])
        elif self._is_searching:
            self.say("Looking for the evidence in the new version…")
        elif row := self._troubled():
            self._raise(row)
        else:
            self.clear()

    def _troubled(self) -> Row | None:
        """Stale evidence is called out whatever is selected, as it keeps a pack from being made."""
        rows = self._queue.rows
        if row := rows.get(self._queue.key or ""):
            is_news = row.entry.other_version and self._file_of(row) not in self._accepted
            if is_news or row.standing in _OUT_OF_REACH:
                return row
        return next((row for row in rows.values() if row.standing is STALE), None)

    def _raise(self, row: Row) -> None:
        file, standing = self._file_of(row), row.standing
        entries = [
            other.entry
            for other in self._queue.rows.values()
            if _trouble(other) == _trouble(row) and self._file_of(other) == file
        ]
        name, claims = file_name(file), counted(len(entries), "claim")
        choose: Choice = "Choose the PDF…", partial(self._choose, file, entries, standing)
        if standing is STALE:
            text = f"{name} has changed, so the evidence of {claims} is stale."
            self.say(text, "danger", [("Find It Again", partial(self._find_again, entries))])
        elif standing is LOCKED:
            unlock = "Unlock…", partial(self._desk.show_place, Path(file), 1)
            self.say(f"{name} needs its password, for {claims}.", "warning", [unlock])
        elif standing is MISSING:
            text = (
                f"{name} was not found, for {claims}." if name else f"No PDF is named for {claims}."
            )
            choices = [choose]
            if shown := self._desk.current_path:
                choices.append(("Use the One in View", partial(self._use, file, entries, shown)))
            self.say(text, "warning", choices)
        else:
            text = f"{name} is not the version that was cited: its SHA-256 differs."
            self.say(text, "warning", [choose, ("Dismiss", partial(self._accept, file))])

    def _file_of(self, row: Row) -> str:
        entry, standing = row
        for version in versions_of(entry):
            place = self._inspector.whereabouts.get(version)
            if place and (place.changed if standing is STALE else not place.path):
                return version[0]
        return (entry.finding and entry.finding.file) or entry.pdf or entry.claim.file or ""

    def _accept(self, file: str) -> None:
        self._accepted.add(file)
        self.refresh()

    def _choose(self, file: str, entries: list[Entry], standing: Standing) -> None:
        title, kinds = f"Where is {file_name(file) or 'the PDF'}?", "PDF (*.pdf)"
        use = partial(self._use, file if standing is MISSING else None, entries)
        choose_file(self._desk.widget, title, self._filing.folder, kinds, use)

    def _use(self, lost: str | None, entries: list[Entry], pdf: Path) -> None:
        """Evidence from a `lost` file is kept; all else is checked against `pdf`."""
        kept = {e.key for e in entries if any(file == lost for file, _ in versions_of(e))}
        anew = [entry.key for entry in entries if entry.key not in kept]
        action = actions.check_against(anew, pdf)
        moved = actions.relocate(kept, lost or "", pdf)
        self._inspector.sources.offer(pdf.parent)
        self._ledger.perform(
            action._replace(edits={**action.edits, **moved.edits}),
            partial(self._inspector.retry, FileMissing.code),
        )
        self._queue.setFocus()

    def _find_again(self, entries: list[Entry]) -> None:
        from pdfvision_gui.services.review.refinding import Refound, find_again

        def end(text: str, tone: str) -> None:
            self._is_searching = False
            self.refresh()
            self._desk.tell(text, tone)

        def found(refound: Refound) -> None:
            counts = {
                "Reading as before": refound.unchanged,
                "Reading otherwise, so to be judged again": refound.changed,
                "Not found, so still stale": refound.lost,
            }
            text = " ".join(f"{how}: {counted(n, 'claim')}." for how, n in counts.items() if n)
            tone = "warning" if refound.changed or refound.lost else ""
            self._ledger.perform(refound.action, partial(end, text, tone))

        def failed(error: PdfVisionError) -> None:
            end(str(error), "danger")

        self._is_searching = True
        self.refresh()
        self._queue.setFocus()
        sources, cancel = self._inspector.sources, self._scope.cancel
        language = self._desk.settings.ocr_language
        self._scope.run(partial(find_again, entries, sources, cancel, language), found, failed)


def _trouble(row: Row) -> object:
    return row.standing if row.standing in _OUT_OF_REACH else row.entry.other_version
