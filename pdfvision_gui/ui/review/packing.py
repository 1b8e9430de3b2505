"""Export the casebook as an evidence pack."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from pdfvision_gui.core.claims.review import Verdict
from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.ui.review.dialogs import PackDialog
from pdfvision_gui.ui.review.filing import Filing
from pdfvision_gui.ui.review.inspector import Inspector
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.shell.desk import Desk
from pdfvision_gui.ui.widgets import counted


class Packing(QObject):
    def __init__(self, desk: Desk, ledger: Ledger, inspector: Inspector, filing: Filing) -> None:
        super().__init__(ledger)
        self._desk, self._ledger, self._inspector, self._filing = desk, ledger, inspector, filing
        self._scope = desk.background.scope()
        self._waiting: Callable[[], None] | None = None
        self._release: Callable[[], None] | None = None
        inspector.progressed.connect(self._go_on)
        ledger.state_changed.connect(self._go_on)

    def offer(self) -> None:
        if not self._release:
            self._desk.tell("Every claim has its verdict.", "", [("Export Pack…", self.ask)])

    def ask(self) -> None:
        entries, parent = self._ledger.entries.values(), self._desk.export_folder
        name = f"{self._filing.title}-pack"
        if self._release or not entries:
            return
        if parent:
            self.export(_unused(parent / name), False)
            return
        summary = (
            f"The pack will hold {counted(len(entries), 'claim')} with pictures, verdicts and "
            "notes, as a web page and a spreadsheet."
        )
        if open_claims := sum(not entry.verdict for entry in entries):
            summary += f" Still without a verdict: {open_claims:,}."
        standings = (self._inspector.standing(e) for e in entries if e.verdict is Verdict.SUPPORTED)
        if overruled := sum(standing.is_problem for standing in standings):
            summary += f" Supported although the check found a problem: {overruled:,}."
        folder = _unused(self._filing.folder / name)
        PackDialog(self._desk.widget, summary, folder, self.export).open()

    def export(self, folder: Path, highlighted: bool) -> None:
        """It starts once all is checked and saved."""
        self._release = self._desk.hold_open("writing the evidence pack")
        self._waiting = partial(self._write, folder, highlighted)
        self._say("The pack will be written once every claim is checked…")
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting and self._ledger.failure:
            self._end(f"No pack was written. {self._ledger.failure}", "danger")
        elif self._waiting and not (self._inspector.under_way or self._ledger.unsaved):
            write, self._waiting = self._waiting, None
            write()

    def _write(self, folder: Path, highlighted: bool) -> None:
        scope, entries, title = self._scope, list(self._ledger.entries.values()), self._filing.title

        def progress(done: int, total: int) -> None:
            scope.post(self._say, f"Writing the pack: {done:,} of {counted(total, 'picture')}…")

        def write() -> Path:
            from pdfvision_gui.services.pack import write_pack

            return write_pack(
                folder,
                entries,
                self._inspector.sources.open_version,
                title=title,
                highlighted_pdfs=highlighted,
                progress=progress,
                cancel=scope.cancel,
            )

        def written(page: Path) -> None:
            self._end("")
            choices = [("Open", partial(_show, page)), ("Show Folder", partial(_show, page.parent))]
            text = f"The pack of {counted(len(entries), 'claim')} is in {page.parent}."
            self._desk.tell(text, "", choices)

        def failed(error: PdfVisionError) -> None:
            self._end(f"No pack was written. {error}", "danger")

        self._say("Writing the pack…")
        scope.run(write, written, failed)

    def _say(self, text: str) -> None:
        self._desk.tell(text, "", [("Cancel", partial(self._end, "No pack was written."))])

    def _end(self, text: str, tone: str = "") -> None:
        release, self._release, self._waiting = self._release, None, None
        self._scope = self._scope.renewed()
        self._desk.tell(text, tone)
        if release:
            release()


def _unused(folder: Path) -> Path:
    numbered = (folder.with_name(f"{folder.name}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([folder], numbered) if not os.path.lexists(path))


def _show(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
