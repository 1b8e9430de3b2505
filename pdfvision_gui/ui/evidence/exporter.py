"""Export the selection or every hit: ask where, show progress, and say how it went."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.export.evidence import Export
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.evidence.crops import SelectedCrops
from pdfvision_gui.ui.evidence.export_job import (
    ExportOrder,
    ExportResults,
    carry_out,
    exported_with,
)
from pdfvision_gui.ui.widgets import Choice, ask_for_paths
from pdfvision_gui.ui.workspace.workspace import Workspace


class Exporter:
    def __init__(self, workspace: Workspace, crops: SelectedCrops) -> None:
        self._workspace, self._crops, self._search = workspace, crops, workspace.search

    def export_selection(self) -> None:
        """With nothing selected, the first hit from the page in view."""
        self._search.search()
        if self._workspace.selection.picks or not self._search.form.texts:
            self._export_picks()
        else:
            self._search.select_first(self._export_picks)

    def export_all(self) -> None:
        self._search.search()
        if self._search.form.texts:
            self._order([*map(PdfId, self._search.session.request.paths)], None)
        else:
            self._export_picks()

    def _export_picks(self) -> None:
        if picks := self._workspace.selection.picks:
            self._order([exported_with(pick) for pick in picks], picks)
        else:
            self._workspace.messages.tell(
                "There is nothing to export. Select a hit, or draw a region (C)."
            )

    def _order(self, pdfs: Sequence[PdfId], picks: Sequence[SelectedRegion] | None) -> None:
        workspace, session = self._workspace, self._search.session
        ocr = session.ocr.asked_for()
        options = {
            pdf: self._crops.options_for(pdf)._replace(ocr=ocr.get(pdf))
            for pdf in dict.fromkeys(pdfs)
        }
        order = ExportOrder(session.request, options, picks, ocr, workspace.settings.ocr_language)
        if workspace.export_folder:
            self._start(order, workspace.export_folder)
            return

        def chosen(folders: list[Path]) -> None:
            workspace.settings.export_folder = str(folders[0])
            self._start(order, folders[0])

        start = Path(workspace.settings.export_folder or Path.home())
        ask_for_paths(
            workspace.window, "Export into", QFileDialog.FileMode.Directory, start, chosen
        )

    def _start(self, order: ExportOrder, folder: Path) -> None:
        workspace = self._workspace
        scope, release = workspace.background.scope(), workspace.hold_open("exporting crops")

        def end(text: str, tone: str = "", choices: Sequence[Choice] = ()) -> None:
            scope.close()
            workspace.messages.tell(text, tone, choices)
            release()

        def show(done: int = 0, total: int = 0) -> None:
            cancel = partial(end, "The export was cancelled.")
            steps = f" {done:,} of {counted(total, 'picture')}" if total else ""
            workspace.messages.tell(f"Exporting…{steps}", "", [("Cancel", cancel)])

        show()
        progress = partial(scope.post, show)
        scope.run(
            partial(carry_out, workspace.library, order, folder, progress, scope.cancel),
            lambda outcome: end(*_account(outcome, folder)),
            lambda error: end(str(error), "danger"),
        )


def _account(outcome: ExportResults, folder: Path) -> tuple[str, str, list[Choice]]:
    exports = [each for each in outcome.values() if isinstance(each, Export)]
    failures = {pdf: each for pdf, each in outcome.items() if isinstance(each, PdfVisionError)}
    if not exports:
        return f"Nothing was exported. {next(iter(failures.values()))}", "danger", []
    pictures = counted(sum(len(each.images) for each in exports), "picture")
    reports = exports[0].report_path.name if len(exports) == 1 else f"{len(exports):,} reports"
    parts = [f"Exported {pictures} and {reports} to {folder}."]
    if unread := sum(each.report.unsearchable_pages or 0 for each in exports):
        parts.append(f"{counted(unread, 'page')} could not be searched, as the report says.")
    if failures:
        pdf, error = next(iter(failures.items()))
        parts.append(f"{counted(len(failures), 'document')} failed, first {pdf.name}: {error}")
    show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(folder))
    return " ".join(parts), "warning" if len(parts) > 1 else "", [("Show Folder", show)]
