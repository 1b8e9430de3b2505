"""The casebook as the window sees it: only what is already on disk."""

from __future__ import annotations

import getpass
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import PdfVisionError, WriteFailed
from pdfvision_gui.services.review.keeper import Keeper
from pdfvision_gui.store.casebook.book import Casebook, News
from pdfvision_gui.store.casebook.file import CasebookFailed
from pdfvision_gui.store.casebook.history import Action
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background, OnFailure, explained

T = TypeVar("T")

_POLL_SECONDS = 0.5
"""How soon another window's work shows here, and a failed write is tried again."""


class _Job(NamedTuple):
    work: Callable[[Keeper], Any]
    done: Callable[[Any], object]
    failed: OnFailure
    waits: bool
    """It keeps its place in line, and is tried again until the file takes it."""


class _Report(NamedTuple):
    news: News
    is_other_book: bool
    named: Path | None
    homes: list[str]


class Ledger(QObject):
    """Signals: `changed(keys)` for entries that came, changed or went; `state_changed()`;
    `stuck()` when the file has begun to refuse writes.
    """

    changed = Signal(object)
    state_changed = Signal()
    stuck = Signal()

    def __init__(self, background: Background, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self.entries: dict[str, Entry] = {}
        self.positions: dict[str, int] = {}
        self.named: Path | None = None
        self.homes: list[str] = []
        self.undo_label: str | None = None
        self.redo_label: str | None = None
        self.failure: PdfVisionError | None = None
        self.unsaved = 0
        """Actions of the user's that are still on their way to the disk."""
        self._complain = background.failed.emit
        scope = background.scope()
        self._scribe = _Scribe(scope.post, self._receive, self._fail)
        background.start(partial(self._scribe.serve, scope.cancel.is_set), scope)

    @property
    def reviewer(self) -> str:
        return self._settings.reviewer or _login_name()

    def perform(self, action: Action, done: Callable[[], object] = tuple) -> None:
        reviewer = self.reviewer
        self.write(lambda keeper: keeper.writable().perform(action, reviewer), lambda _: done())

    def write(self, work: Callable[[Keeper], T], done: Callable[[T], object]) -> None:
        """For what the user did. `done` is called once `entries` shows it."""

        def settle(then: Callable[[Any], object], outcome: object) -> None:
            self.unsaved -= 1
            then(outcome)
            self.state_changed.emit()

        self.unsaved += 1
        self.state_changed.emit()
        self.in_turn(work, partial(settle, done), partial(settle, self._complain))

    def in_turn(
        self, work: Callable[[Keeper], T], done: Callable[[T], object], failed: OnFailure
    ) -> None:
        """After all that was asked for before is saved."""
        self._scribe.jobs.put(_Job(work, done, failed, waits=True))

    def ask(self, work: Callable[[Keeper], T], done: Callable[[T], object]) -> None:
        """Once, and only if nothing is left unsaved: it may bring in another casebook."""
        self.rescue(lambda keeper: self._scribe.if_saved(partial(work, keeper)), done)

    def rescue(self, work: Callable[[Keeper], T], done: Callable[[T], object]) -> None:
        """Once, ahead of any writes that are stuck."""
        self._scribe.jobs.put(_Job(work, done, self._complain, waits=False))

    def shut_down(self) -> None:
        """What the casebook will not take is kept as unnamed work."""
        self._scribe.jobs.put(None)

    def _receive(self, report: _Report) -> None:
        news, is_other_book, self.named, self.homes = report
        self.undo_label, self.redo_label = news.undo, news.redo
        keys = dict.fromkeys([*(self.entries if is_other_book else ()), *news.entries])
        if is_other_book:
            self.entries, self.positions = {}, {}
        for key, entry in news.entries.items():
            self.positions.setdefault(key, len(self.positions))
            if entry:
                self.entries[key] = entry
            else:
                self.entries.pop(key, None)
        if keys:
            self.changed.emit(list(keys))
        self.state_changed.emit()

    def _fail(self, failure: PdfVisionError | None) -> None:
        self.failure = failure
        self.state_changed.emit()
        if failure:
            self.stuck.emit()


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"


class _Scribe:
    """The one thread that touches the casebook."""

    def __init__(
        self,
        post: Callable[..., None],
        receive: Callable[[_Report], None],
        fail: Callable[[PdfVisionError | None], None],
    ) -> None:
        self.jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._post, self._receive, self._fail = post, receive, fail
        self._keeper = Keeper()
        self._backlog: deque[_Job] = deque()
        self._answers: list[Callable[[], object]] = []
        self._reported: Casebook | None = None
        self._entries: dict[str, Entry | None] = {}
        self._homes: list[str] = []
        self._failure: PdfVisionError | None = None

    def serve(self, stopped: Callable[[], bool]) -> None:
        with closing(self._keeper):
            ending = False
            while not ending:
                ending = stopped()
                for job in self._take():
                    if job is None:
                        ending = True
                    elif job.waits:
                        self._backlog.append(job)
                    else:
                        self._write_backlog()
                        self._run(job)
                self._write_backlog()
                with suppress(CasebookFailed):  # The next round tries again.
                    self._report()
            if self._backlog:
                with suppress(PdfVisionError):
                    self._keeper.salvage(filter(None, self._entries.values()), self._homes)
                    self._write_backlog()

    def if_saved(self, work: Callable[[], T]) -> T:
        if self._backlog:
            raise CasebookFailed("Your last changes are not saved.", "Save them elsewhere first.")
        return work()

    def _take(self) -> list[_Job | None]:
        jobs = []
        with suppress(Empty):
            jobs.append(self.jobs.get(timeout=_POLL_SECONDS))
            while True:
                jobs.append(self.jobs.get_nowait())
        return jobs

    def _write_backlog(self) -> None:
        failure = None
        while self._backlog and not (failure := self._run(self._backlog[0])):
            self._backlog.popleft()
        if str(failure) != str(self._failure):
            self._failure = failure
            self._post(self._fail, failure)

    def _run(self, job: _Job) -> PdfVisionError | None:
        """Returns what keeps the job waiting."""
        try:
            self._answers.append(partial(job.done, job.work(self._keeper)))
        except Exception as error:
            if job.waits and isinstance(error, CasebookFailed | WriteFailed):
                return error
            self._answers.append(partial(job.failed, explained(error)))
        return None

    def _report(self) -> None:
        book = self._keeper.book
        self._homes = book.homes() if book else []
        news = book.news() if book else News({}, None, None)
        if news.entries or self._answers:
            if is_other_book := book is not self._reported:
                self._reported, self._entries = book, {}
            self._entries |= news.entries
            self._post(self._receive, _Report(news, is_other_book, self._keeper.named, self._homes))
        for answer in self._answers:
            self._post(answer)
        self._answers = []
