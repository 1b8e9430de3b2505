"""Print the PDF in view. Workers draw its pages, and a thread hands them to the printer."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog

from pdfvision_gui.core.errors import WriteFailed
from pdfvision_gui.core.geometry import PageGeometry
from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.workspace.workspace import Workspace
from pdfvision_gui.workers.tasks import render_rgb

_DPI = 300


def ask_to_print(workspace: Workspace, tab: DocumentTab) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName(f"{tab.path.stem} (printed)")
    dialog = QPrintDialog(printer, workspace.window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinMax(1, len(tab.geometries))
    dialog.setOption(QPrintDialog.PrintDialogOption.PrintCurrentPage)
    start = partial(_start, workspace, printer, tab.document, tab.geometries, tab.canvas.page)
    dialog.finished.connect(lambda accepted: start() if accepted else None)
    QDialog.open(dialog)  # Its own `open` wants a slot by name.


def _start(
    workspace: Workspace,
    printer: QPrinter,
    document: Document,
    geometries: Sequence[PageGeometry],
    current: int,
) -> None:
    if (target := Path(printer.outputFileName())).is_file() and any(
        path.exists() and target.samefile(path) for path in workspace.library.paths
    ):
        text = f"Nothing was printed: {target.name} is open here. Print to another file."
        workspace.messages.tell(text, "danger")
        return
    pages = {
        number: geometries[number - 1] for number in _chosen(printer, len(geometries), current)
    }
    scope, release = workspace.background.scope(), workspace.hold_open("printing")

    def end(text: str, tone: str = "") -> None:
        scope.close()
        workspace.messages.tell(text, tone)
        release()

    def show(done: int) -> None:
        cancel = "Cancel", partial(end, "Printing was cancelled.")
        workspace.messages.tell(
            f"Printing: {done:,} of {counted(len(pages), 'page')}…", "", [cancel]
        )

    show(0)
    scope.run(
        partial(_print, printer, document, pages, partial(scope.post, show), scope.cancel),
        lambda _: end(f"Printed {counted(len(pages), 'page')} of {document.file.name}."),
        lambda error: end(f"Printing stopped. {error}", "danger"),
    )


def _chosen(printer: QPrinter, count: int, current: int) -> list[int]:
    numbers = list(range(1, count + 1))
    if printer.printRange() is QPrinter.PrintRange.CurrentPage:
        numbers = [current]
    elif printer.printRange() is QPrinter.PrintRange.PageRange:
        numbers = list(filter(printer.pageRanges().contains, numbers))
    return numbers[::-1] if printer.pageOrder() is QPrinter.PageOrder.LastPageFirst else numbers


def _print(
    printer: QPrinter,
    document: Document,
    pages: dict[int, PageGeometry],
    progress: Callable[[int], None],
    cancel: threading.Event,
) -> None:
    painter = QPainter()
    if not painter.begin(printer):
        raise WriteFailed("The printer did not take the job.", "Choose another, or another file.")
    try:
        for done, (number, geometry) in enumerate(pages.items()):
            if cancel.is_set():
                printer.abort()
                return
            if done:
                printer.newPage()
            _print_page(painter, printer.resolution(), document, number, geometry)
            progress(done + 1)
    finally:
        painter.end()


def _print_page(
    painter: QPainter, resolution: int, document: Document, number: int, geometry: PageGeometry
) -> None:
    """At its own size if that fits, and turned if it lies across the paper."""
    paper, (width, height) = QRectF(painter.viewport()), geometry.display_size
    turn = 270 if (width > height) != (paper.width() > paper.height()) else 0
    size = QSizeF(*geometry.rotated(turn).display_size) * (resolution / 72)
    if size.width() > paper.width() or size.height() > paper.height():
        size.scale(paper.size(), Qt.AspectRatioMode.KeepAspectRatio)
    pixels = (size * min(_DPI / resolution, 1)).toSize()
    wide, high = max(pixels.width(), 1), max(pixels.height(), 1)
    samples = document.submit(render_rgb, number, geometry.bounds, (wide, high), turn).result()
    place = QRectF(paper.topLeft(), size)
    place.moveCenter(paper.center())
    painter.drawImage(place, QImage(samples, wide, high, 3 * wide, QImage.Format.Format_RGB888))
