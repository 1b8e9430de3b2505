"""Export the casebook as an evidence pack."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from pdfvision_gui.core.claims.review import Outcome, Verdict
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.wording import counted
from pdfvision_gui.ui.review.checks import BackgroundChecks
from pdfvision_gui.ui.review.dialogs import PackDialog
from pdfvision_gui.ui.review.files import FileCommands
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.rows import Obstacle
from pdfvision_gui.ui.workspace.workspace import Workspace


class PackExport(QObject):
    def __init__(
        self,
        workspace: Workspace,
        model: CasebookModel,
        checks: BackgroundChecks,
        files: FileCommands,
    ) -> None:
        super().__init__(model)
        self._workspace, self._model, self._checks, self._files = workspace, model, checks, files
        self._scope = workspace.background.scope()
        self._waiting: Callable[[], None] | None = None
        self._release: Callable[[], None] | None = None
        checks.changed.connect(lambda _: self._go_on())
        model.state_changed.connect(self._go_on)

    def offer(self, occasion: str) -> None:
        if not self._release:
            self._workspace.messages.tell(occasion, "", [("Export Pack…", self.ask)])

    def ask(self) -> None:
        entries, parent = self._model.entries.values(), self._workspace.export_folder
        name = f"{self._files.title}-pack"
        if self._release or not entries:
            return
        if parent:
            self.export(_unused(parent / name), False)
            return
        memo = "the marked memo, and " if self._model.tie_out else ""
        summary = (
            f"The pack will hold {memo}{counted(len(entries), 'claim')} with pictures, verdicts"
            " and notes, as a web page and a spreadsheet."
        )
        rows = map(self._checks.row, entries)
        if waiting := sum(row.is_waiting and not row.is_statement for row in rows):
            summary += f" Neither confirmed nor judged: {waiting:,}."
        supported = (entry for entry in entries if entry.verdict is Verdict.SUPPORTED)
        if overruled := sum(entry.found is Outcome.FAILS for entry in supported):
            summary += f" Supported although the check found a problem: {overruled:,}."
        folder = _unused(self._files.folder / name)
        PackDialog(self._workspace.window, summary, folder, self.export).open()

    def export(self, folder: Path, highlighted: bool) -> None:
        """It starts once all is checked and saved."""
        self._release = self._workspace.hold_open("writing the evidence pack")
        self._waiting = partial(self._write, folder, highlighted)
        self._say("The pack will be written once every claim is checked…")
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting and self._model.failure:
            self._end(f"No pack was written. {self._model.failure}", "danger")
        elif self._waiting and not (self._model.unsaved or self._is_checking()):
            write, self._waiting = self._waiting, None
            write()

    def _is_checking(self) -> bool:
        rows = map(self._checks.row, self._model.entries.values())
        return any(row.obstacle is Obstacle.CHECKING for row in rows)

    def _write(self, folder: Path, highlighted: bool) -> None:
        scope, entries, title = self._scope, list(self._model.entries.values()), self._files.title
        tie_out, sources = self._model.tie_out, self._checks.sources
        language = self._workspace.settings.ocr_language

        def progress(done: int, total: int) -> None:
            scope.post(self._say, f"Writing the pack: {done:,} of {counted(total, 'picture')}…")

        def write() -> Path:
            from pdfvision_gui.services.pack import write_pack
            from pdfvision_gui.services.review.checking import ready_for_pack

            given = (file for entry in entries for file in entry.came_with)
            files = dict.fromkeys([*(tie_out.sources if tie_out else ()), *given])
            return write_pack(
                folder,
                ready_for_pack(entries, sources),
                sources.open_version,
                memo=tie_out.memo if tie_out else None,
                searched=[sources.open_pdf(sources.find_source(file)) for file in files],
                ocr_language=language,
                title=title,
                highlighted_pdfs=highlighted,
                progress=progress,
                cancel=scope.cancel,
            )

        def written(page: Path) -> None:
            self._end("")
            choices = [("Open", partial(_show, page)), ("Show Folder", partial(_show, page.parent))]
            text = f"The pack of {counted(len(entries), 'claim')} is in {page.parent}."
            self._workspace.messages.tell(text, "", choices)

        def failed(error: PdfVisionError) -> None:
            self._end(f"No pack was written. {error}", "danger")

        self._say("Writing the pack…")
        scope.run(write, written, failed)

    def _say(self, text: str) -> None:
        self._workspace.messages.tell(
            text, "", [("Cancel", partial(self._end, "No pack was written."))]
        )

    def _end(self, text: str, tone: str = "") -> None:
        release, self._release, self._waiting = self._release, None, None
        self._scope = self._scope.renewed()
        self._workspace.messages.tell(text, tone)
        if release:
            release()


def _unused(folder: Path) -> Path:
    numbered = (folder.with_name(f"{folder.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([folder], numbered) if not os.path.lexists(path))


def _show(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
