"""The casebook as the window sees it: only what is already on disk."""

from __future__ import annotations

import getpass
import logging
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from pdfvision_gui.core.claims.review import Entry, TieOut
from pdfvision_gui.core.errors import PdfVisionError, WriteFailed
from pdfvision_gui.services.review.session import CasebookSession
from pdfvision_gui.store.casebook.book import Casebook, CasebookUpdate
from pdfvision_gui.store.casebook.file import CasebookFailed
from pdfvision_gui.store.casebook.history import Action
from pdfvision_gui.ui.background import OnFailure, explained
from pdfvision_gui.ui.workspace.workspace import Workspace

T = TypeVar("T")

_log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5
"""How soon another window's work shows here, and a failed write is tried again."""


class _CasebookJob(NamedTuple):
    work: Callable[[CasebookSession], Any]
    done: Callable[[Any], object]
    failed: OnFailure
    waits: bool
    """It keeps its place in line, and is tried again until the file takes it."""


class _Report(NamedTuple):
    update: CasebookUpdate
    named: Path | None
    homes: list[str]


class CasebookModel(QObject):
    """Signals: `changed(keys)` for entries that came, changed or went, and for a new `tie_out`;
    `state_changed()`; `stuck()` when the file has begun to refuse writes.
    """

    changed = Signal(object)
    state_changed = Signal()
    stuck = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        background, self._settings = workspace.background, workspace.settings
        self.tie_out: TieOut | None = None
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
        self._thread = _CasebookThread(
            CasebookSession(workspace.library.protected), scope.post, self._receive, self._fail
        )
        background.start(partial(self._thread.serve, scope.cancel.is_set), scope)

    @property
    def reviewer(self) -> str:
        return self._settings.reviewer or login_name()

    def perform(
        self, action: Action, done: Callable[[], object] = tuple, failed: OnFailure | None = None
    ) -> None:
        reviewer = self.reviewer
        self.write(
            lambda session: session.writable().perform(action, reviewer), lambda _: done(), failed
        )

    def write(
        self,
        work: Callable[[CasebookSession], T],
        done: Callable[[T], object],
        failed: OnFailure | None = None,
    ) -> None:
        """For what the user did. `done` is called once `entries` shows it."""

        def settle(then: Callable[[Any], object], outcome: object) -> None:
            self.unsaved -= 1
            then(outcome)
            self.state_changed.emit()

        self.unsaved += 1
        self.state_changed.emit()
        self.in_turn(work, partial(settle, done), partial(settle, failed or self._complain))

    def in_turn(
        self, work: Callable[[CasebookSession], T], done: Callable[[T], object], failed: OnFailure
    ) -> None:
        """After all that was asked for before is saved."""
        self._thread.jobs.put(_CasebookJob(work, done, failed, waits=True))

    def ask(self, work: Callable[[CasebookSession], T], done: Callable[[T], object]) -> None:
        """Once, and only if nothing is left unsaved: it may bring in another casebook."""
        self.rescue(lambda session: self._thread.if_saved(partial(work, session)), done)

    def rescue(self, work: Callable[[CasebookSession], T], done: Callable[[T], object]) -> None:
        """Once, ahead of any writes that are stuck."""
        self._thread.jobs.put(_CasebookJob(work, done, self._complain, waits=False))

    def shut_down(self) -> None:
        """What the casebook will not take is kept as unnamed work."""
        self._thread.jobs.put(None)

    def _receive(self, report: _Report) -> None:
        update, self.named, self.homes = report
        self.undo_label, self.redo_label = update.undo, update.redo
        has_other_memo, self.tie_out = update.tie_out is not self.tie_out, update.tie_out
        # Another draft or other sources put a new question, also to entries that stay the same.
        all_change = update.is_whole or has_other_memo
        keys = dict.fromkeys([*(self.entries if all_change else ()), *update.entries])
        if update.is_whole:
            self.entries, self.positions = {}, {}
        for key, entry in update.entries.items():
            self.positions.setdefault(key, len(self.positions))
            if entry:
                self.entries[key] = entry
            else:
                self.entries.pop(key, None)
        if keys or has_other_memo:
            self.changed.emit(list(keys))
        self.state_changed.emit()

    def _fail(self, failure: PdfVisionError | None) -> None:
        self.failure = failure
        self.state_changed.emit()
        if failure:
            self.stuck.emit()


def login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"


class _CasebookThread:
    """The one thread that touches the casebook."""

    def __init__(
        self,
        session: CasebookSession,
        post: Callable[..., None],
        receive: Callable[[_Report], None],
        fail: Callable[[PdfVisionError | None], None],
    ) -> None:
        self.jobs: SimpleQueue[_CasebookJob | None] = SimpleQueue()
        self._post, self._receive, self._fail = post, receive, fail
        self._session = session
        self._backlog: deque[_CasebookJob] = deque()
        self._answers: list[Callable[[], object]] = []
        self._reported: Casebook | None = None
        self._entries: dict[str, Entry | None] = {}
        self._tie_out: TieOut | None = None
        self._homes: list[str] = []
        self._failure: PdfVisionError | None = None

    def serve(self, stopped: Callable[[], bool]) -> None:
        with closing(self._session):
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
                    entries = filter(None, self._entries.values())
                    self._session.salvage(entries, self._tie_out, self._homes)
                    self._write_backlog()

    def if_saved(self, work: Callable[[], T]) -> T:
        if self._backlog:
            raise CasebookFailed("Your last changes are not saved.", "Save them elsewhere first.")
        return work()

    def _take(self) -> list[_CasebookJob | None]:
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

    def _run(self, job: _CasebookJob) -> PdfVisionError | None:
        """Returns what keeps the job waiting."""
        try:
            self._answers.append(partial(job.done, job.work(self._session)))
        except Exception as error:
            if job.waits and isinstance(error, CasebookFailed | WriteFailed):
                return error
            _log.warning("Work on the casebook failed: %s", type(error).__name__)
            self._answers.append(partial(job.failed, explained(error)))
        return None

    def _report(self) -> None:
        book = self._session.book
        self._homes = book.homes() if book else []
        update = book.changes() if book else CasebookUpdate({})
        is_news = (
            update.entries or update.tie_out is not self._tie_out or book is not self._reported
        )
        if is_news or self._answers:
            self._entries = ({} if update.is_whole else self._entries) | update.entries
            self._reported, self._tie_out = book, update.tie_out
            self._post(self._receive, _Report(update, self._session.named, self._homes))
        for answer in self._answers:
            self._post(answer)
        self._answers = []
