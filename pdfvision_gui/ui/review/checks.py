"""Checks entries in the background, and keeps an eye on their PDFs."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from pdfvision_gui.core.claims.model import Check, Status
from pdfvision_gui.core.claims.review import Entry, Recheck, TieOut
from pdfvision_gui.core.errors import PasswordRequired, PdfVisionError
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.review.session import CasebookSession
from pdfvision_gui.services.review.sources import Location, Sources, Version, versions_of
from pdfvision_gui.ui.documents.library import has_changed
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.rows import ClaimRow, Obstacle, can_be_checked, file_name
from pdfvision_gui.ui.workspace.workspace import Workspace

if TYPE_CHECKING:  # It brings in the checker, which is loaded off the window's thread.
    from pdfvision_gui.services.review.checking import CheckResult

_SAVE_MILLISECONDS = 150
_WATCH_MILLISECONDS = 1_000


class BackgroundChecks(QObject):
    """Signals: `changed(keys)` for entries whose row may differ; `progressed()` when checks
    start, end or read a scan; `watched()` every second.
    """

    changed = Signal(object)
    progressed = Signal()
    watched = Signal()

    def __init__(self, workspace: Workspace, model: CasebookModel) -> None:
        super().__init__(model)
        self._workspace, self._model = workspace, model
        self.sources = Sources(workspace.library.engine, self._open_pdf)
        self.locations: dict[Version, Location] = {}
        self.under_way: dict[str, object] = {}
        """What is being checked for each key."""
        self.outdated_memo: TieOut | None = None
        """The tie-out whose memo was last seen to have changed on disk."""
        self.scans = 0, 0
        """How many scanned pages have been read, and of how many."""
        self._versions: dict[str, list[Version]] = {}
        self._failed: dict[str, tuple[object, Check]] = {}
        """The question and the outcome of each check that ended in an error."""
        self._passwords: dict[Path, str] = {}
        self._announced: set[str] = set()
        self._scope, self._hurrying = workspace.background.scope(), workspace.background.scope()
        self._runs: dict[threading.Event, set[str]] = {}
        self._results: SimpleQueue[tuple[object, CheckResult]] = SimpleQueue()
        self._is_looking = False
        self._saving = QTimer(self, interval=_SAVE_MILLISECONDS)
        self._saving.timeout.connect(self._save)
        self._watching = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watching.timeout.connect(self._watch)
        self._watching.timeout.connect(self.watched)
        model.changed.connect(self._notice)

    def row(self, entry: Entry) -> ClaimRow:
        tie_out = self._model.tie_out
        if entry.claim.span and not entry.pdf and tie_out and not tie_out.sources:
            return ClaimRow(entry, Obstacle.NO_SOURCES)
        if entry.key in self.under_way:
            return ClaimRow(entry, Obstacle.CHECKING)
        if (entry.recheck or not entry.check) and (failure := self._failure(entry)):
            entry = replace(entry, check=failure, recheck=None)
        places = [self.locations.get(version) for version in self._versions.get(entry.key, ())]
        return ClaimRow.of(
            entry,
            stale=any(place and place.changed for place in places),
            missing=any(place and not place.path for place in places),
        )

    def check(self, entries: Iterable[Entry], *, everywhere: bool = False) -> None:
        """`everywhere` reads the pages with OCR even where nothing gives cause to."""
        due = [entry for entry in entries if self.under_way.get(entry.key) != self._question(entry)]
        if not due:
            return
        scope, asked = self._workspace.background.scope(), {e.key: self._question(e) for e in due}
        self.under_way |= asked
        for key in asked:
            self._failed.pop(key, None)
        for cancel, keys in list(self._runs.items()):
            self._runs[cancel] = keys - asked.keys()
        self._runs[scope.cancel] = set(asked)
        self._end_idle_runs()

        def failed(error: PdfVisionError) -> None:
            for entry in due:
                if self.under_way.get(entry.key) == asked[entry.key]:
                    check = Check(entry.claim, Status.UNREADABLE, str(error), error=error.code)
                    self._failed[entry.key] = asked[entry.key], check
            self._finish(asked)
            self._workspace.messages.complain(error)

        run = partial(self._run, due, self._model.tie_out, everywhere, scope.cancel)
        scope.run(run, lambda _: self._runs.pop(scope.cancel, None), failed)
        self._saving.start()
        self.changed.emit([entry.key for entry in due if entry.check])
        self.progressed.emit()

    def hurry(self, entry: Entry | None) -> None:
        """Somebody is waiting for this one, so it leaves its place in line."""
        self._hurrying = scope = self._hurrying.renewed()
        # A memo's checks all wait for the same reading of its sources, and are quick after it.
        if (
            entry
            and entry.key in self.under_way
            and len(self.under_way) > 1
            and not entry.claim.span
        ):
            # The run that it left reports any failure.
            scope.run(partial(self._run, [entry], None, False, scope.cancel), bool, lambda _: None)

    def retry(self, code: str) -> None:
        """Check again whatever the error with this code kept from being checked."""
        checks = ((e, self._failure(e) or e.check) for e in self._model.entries.values())
        self.check([entry for entry, check in checks if check and check.error == code])

    def shut_down(self) -> None:
        self._saving.stop()
        self._watching.stop()
        for cancel in (self._scope.cancel, self._hurrying.cancel, *self._runs):
            cancel.set()

    def _question(self, entry: Entry) -> object:
        return _question(entry, self._model.tie_out)

    def _run(
        self,
        entries: list[Entry],
        tie_out: TieOut | None,
        everywhere: bool,
        cancel: threading.Event,
    ) -> None:
        from pdfvision_gui.services.check import OcrUse
        from pdfvision_gui.services.review.checking import check_entries

        ocr = OcrUse(self._workspace.settings.ocr_language, everywhere=everywhere)
        progress = partial(self._scope.post, self._note_scans)
        found = check_entries(entries, tie_out, self.sources, cancel, ocr=ocr, progress=progress)
        for result in paced(found):
            self._results.put((_question(result.asked, tie_out), result))

    def _note_scans(self, done: int, total: int) -> None:
        self.scans = done, total
        self.progressed.emit()

    def _notice(self, keys: list[str]) -> None:
        self.sources.homes = self._model.homes
        due = []
        for key in keys:
            is_new = self._versions.pop(key, None) is None
            if not (entry := self._model.entries.get(key)):
                self.under_way.pop(key, None)
                self._failed.pop(key, None)
                continue
            self._versions[key] = versions_of(entry)
            if entry.check and not entry.recheck:
                self._failed.pop(key, None)
            if self._is_due(entry, is_new=is_new):
                due.append(entry)
            elif key in self.under_way and self.under_way[key] != self._question(entry):
                del self.under_way[key]  # What called for the check was undone.
        self._end_idle_runs()
        self.check(due)
        self.changed.emit(keys)
        if any(v not in self.locations for key in keys for v in self._versions.get(key, ())):
            self._watch()
        if not self._watching.isActive():
            self._watching.start()

    def _is_due(self, entry: Entry, *, is_new: bool) -> bool:
        if not entry.check:
            return can_be_checked(entry) and not self._failure(entry)
        if entry.recheck is Recheck.RULES and not self._failure(entry):
            # Evidence from a PDF that is gone or has changed must stay until a person decides.
            places = [self.locations.get(version) for version in self._versions[entry.key]]
            return all(place and place.path and not place.changed for place in places)
        if entry.recheck:
            return not self._failure(entry)
        # A PDF that was missing or locked last time may not be so now.
        return is_new and entry.check.error is not None

    def _failure(self, entry: Entry) -> Check | None:
        """The error that keeps it from getting the check that it is due."""
        question, check = self._failed.get(entry.key, (None, None))
        return check if question == self._question(entry) else None

    def _end_idle_runs(self) -> None:
        for cancel, wanted in list(self._runs.items()):
            if wanted.isdisjoint(self.under_way):
                cancel.set()
                del self._runs[cancel]

    def _save(self) -> None:
        asked, results = {}, []
        for question, result in (self._results.get() for _ in range(self._results.qsize())):
            if self.under_way.get(key := result.asked.key) == question:
                asked[key] = question
                results.append(result)
                if result.check.error:
                    self._failed[key] = question, result.check
        if results:
            finish = partial(self._finish, asked)
            derive = partial(_derive, results, self._model.tie_out)
            self._model.in_turn(derive, lambda _: finish(), lambda _: finish())
        elif not self.under_way:
            self._saving.stop()

    def _finish(self, asked: dict[str, object]) -> None:
        for key, question in asked.items():
            if self.under_way.get(key) == question:
                del self.under_way[key]
        if not self.under_way:
            self.scans = 0, 0
        self.changed.emit(list(asked))
        self.progressed.emit()

    def _watch(self) -> None:
        library = self._workspace.library
        if self._passwords != (passwords := dict(library.passwords)):
            self._passwords = passwords
            self.retry(PasswordRequired.code)
        versions = {version for versions in self._versions.values() for version in versions}
        for file, sha256 in versions:
            if sha256 in library.protected and sha256 not in self._announced:
                self._announced.add(sha256)
                self._workspace.messages.tell(
                    f"{file_name(file)} needs a password, so the casebook keeps none of its text."
                    " Next time, its claims are checked again once you unlock it."
                )
        tie_out = self._model.tie_out

        def look() -> tuple[dict[Version, Location], TieOut | None]:
            is_outdated = (
                tie_out
                and tie_out.sha256
                and self.sources.has_changed(tie_out.memo.file, tie_out.sha256)
            )
            return {v: self.sources.locate(v) for v in versions}, tie_out if is_outdated else None

        if (versions or tie_out) and not self._is_looking:
            self._is_looking = True
            self._scope.run(look, lambda seen: self._located(*seen))

    def _located(self, found: dict[Version, Location], outdated_memo: TieOut | None) -> None:
        self._is_looking, self.outdated_memo = False, outdated_memo
        moved = {version for version in found if found[version] != self.locations.get(version)}
        self.locations = found
        if moved:
            self._notice([key for key, used in self._versions.items() if moved & {*used}])

    def _open_pdf(self, path: Path) -> Document:
        library = self._workspace.library
        known = library.known(path)
        if known and (has_changed(known) or known.file.sha256 != self.sources.sha256_of(path)):
            library.forget(path)
        return library.document(path)


def _question(entry: Entry, tie_out: TieOut | None) -> object:
    """All that the check of an entry depends on."""
    return entry.claim, entry.pdf, tie_out if entry.claim.span else None


def _derive(results: list[CheckResult], tie_out: TieOut | None, session: CasebookSession) -> None:
    """A memo's checks are dropped if its draft or its sources changed while they waited."""
    if book := session.book:
        holds = book.has_tie_out(tie_out)
        book.derive({r.asked.key: r.apply for r in results if holds or not r.asked.claim.span})
