"""Checks entries in the background, and keeps an eye on their PDFs."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from PySide6.QtCore import QObject, QTimer, Signal

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import PasswordRequired, PdfVisionError
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.review.keeper import Keeper
from pdfvision_gui.services.review.sources import (
    Sources,
    Version,
    Whereabouts,
    stamp_of,
    versions_of,
)
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.review.standing import CHECKING, Standing, cites_something, standing_of
from pdfvision_gui.ui.shell.desk import Desk

Update = Callable[[Entry], Entry]

_SAVE_MILLISECONDS = 150
_WATCH_MILLISECONDS = 1_000


class Inspector(QObject):
    """Signals: `changed(keys)` for entries whose standing may differ; `progressed()` when
    checks start or end; `watched()` every second.
    """

    changed = Signal(object)
    progressed = Signal()
    watched = Signal()

    def __init__(self, desk: Desk, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._desk, self._ledger = desk, ledger
        self.sources = Sources(desk.library.engine, self._open_pdf)
        self.whereabouts: dict[Version, Whereabouts] = {}
        self.under_way: dict[str, object] = {}
        """What is being checked for each key."""
        self._versions: dict[str, list[Version]] = {}
        self._passwords: dict[Path, str] = {}
        self._scope, self._hurrying = desk.background.scope(), desk.background.scope()
        self._runs: dict[threading.Event, set[str]] = {}
        self._results: SimpleQueue[tuple[Entry, Update]] = SimpleQueue()
        self._is_looking = False
        self._saving = QTimer(self, interval=_SAVE_MILLISECONDS)
        self._saving.timeout.connect(self._save)
        self._watching = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watching.timeout.connect(self._watch)
        self._watching.timeout.connect(self.watched)
        ledger.changed.connect(self._notice)

    def standing(self, entry: Entry) -> Standing:
        places = [self.whereabouts.get(version) for version in self._versions[entry.key]]
        stale = any(place and place.changed for place in places)
        if entry.key in self.under_way:
            return CHECKING
        return standing_of(entry, stale=stale, missing=any(p and not p.path for p in places))

    def check(self, entries: Iterable[Entry], *, all_scans: bool = False) -> None:
        due = [entry for entry in entries if self.under_way.get(entry.key) != _question(entry)]
        if not due:
            return
        scope = self._desk.background.scope()
        self.under_way |= {entry.key: _question(entry) for entry in due}
        self._runs[scope.cancel] = {entry.key for entry in due}

        def failed(error: PdfVisionError) -> None:
            self._finish(due)
            self._desk.tell(str(error), "danger")

        run = partial(self._run, due, all_scans, scope.cancel)
        scope.run(run, lambda _: self._runs.pop(scope.cancel, None), failed)
        self._saving.start()
        self.changed.emit([entry.key for entry in due if entry.finding])
        self.progressed.emit()

    def hurry(self, entry: Entry | None) -> None:
        """Somebody is waiting for this one, so it leaves its place in line."""
        self._hurrying = scope = self._hurrying.renewed()
        if entry and not entry.finding and entry.key in self.under_way and len(self.under_way) > 1:
            # The run that it left reports any failure.
            scope.run(partial(self._run, [entry], False, scope.cancel), bool, lambda _: None)

    def retry(self, code: str) -> None:
        """Check again whatever the error with this code kept from being checked."""
        entries = self._ledger.entries.values()
        self.check(entry for entry in entries if entry.finding and entry.finding.error == code)

    def shut_down(self) -> None:
        self._saving.stop()
        self._watching.stop()
        for cancel in (self._scope.cancel, self._hurrying.cancel, *self._runs):
            cancel.set()

    def _run(self, entries: list[Entry], all_scans: bool, cancel: threading.Event) -> None:
        from pdfvision_gui.services.review.checking import check_entries

        language = self._desk.settings.ocr_language
        found = check_entries(entries, self.sources, cancel, language=language, all_scans=all_scans)
        for result in self._scope.giving_way(found):
            self._results.put(result)

    def _notice(self, keys: list[str]) -> None:
        self.sources.homes = self._ledger.homes
        due = []
        for key in keys:
            is_new = self._versions.pop(key, None) is None
            if not (entry := self._ledger.entries.get(key)):
                self.under_way.pop(key, None)
                continue
            self._versions[key] = versions_of(entry)
            # A PDF that was missing or locked last time may not be so now.
            never_opened = is_new and entry.finding and not entry.finding.sha256
            if cites_something(entry) and (never_opened or not entry.finding):
                due.append(entry)
        for cancel, wanted in list(self._runs.items()):
            if wanted.isdisjoint(self.under_way):
                cancel.set()
                del self._runs[cancel]
        self.check(due)
        self.changed.emit(keys)
        if any(v not in self.whereabouts for key in keys for v in self._versions.get(key, ())):
            self._watch()
        if not self._watching.isActive():
            self._watching.start()

    def _save(self) -> None:
        results = [self._results.get() for _ in range(self._results.qsize())]
        results = [r for r in results if self.under_way.get(r[0].key) == _question(r[0])]
        if results:
            updates = {entry.key: update for entry, update in results}
            finish = partial(self._finish, [entry for entry, _ in results])
            self._ledger.in_turn(partial(_derive, updates), lambda _: finish(), lambda _: finish())
        elif not self.under_way:
            self._saving.stop()

    def _finish(self, entries: list[Entry]) -> None:
        for entry in entries:
            if self.under_way.get(entry.key) == _question(entry):
                del self.under_way[entry.key]
        self.changed.emit([entry.key for entry in entries])
        self.progressed.emit()

    def _watch(self) -> None:
        if self._passwords != (passwords := dict(self._desk.library.passwords)):
            self._passwords = passwords
            self.retry(PasswordRequired.code)
        versions = {version for versions in self._versions.values() for version in versions}
        if versions and not self._is_looking:
            self._is_looking = True
            self._scope.run(lambda: {v: self.sources.locate(v) for v in versions}, self._located)

    def _located(self, found: dict[Version, Whereabouts]) -> None:
        self._is_looking = False
        moved = {version for version in found if found[version] != self.whereabouts.get(version)}
        self.whereabouts = found
        if moved:
            self.changed.emit([key for key, used in self._versions.items() if moved & {*used}])

    def _open_pdf(self, path: Path) -> Document:
        library = self._desk.library
        if library.document(path).file.stamp != stamp_of(path):
            library.forget(path)
        return library.document(path)


def _question(entry: Entry) -> object:
    return entry.claim, entry.pdf


def _derive(updates: dict[str, Update], keeper: Keeper) -> None:
    if keeper.book:
        keeper.book.derive(updates)
