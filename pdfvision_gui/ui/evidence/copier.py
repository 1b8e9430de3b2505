"""Put the selection on the clipboard: as a picture, a citation or a command."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.services.export.clipboard import citation_text, crop_command
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.evidence.crops import Crop, SelectedCrops
from pdfvision_gui.ui.messages import Messages

_Copied = tuple[str, str | QImage | tuple[str, str]]
"""What it is called; and text, a picture, or cells as tab-separated text and as HTML."""


class Copier:
    def __init__(self, crops: SelectedCrops, messages: Messages, scope: Scope) -> None:
        self._crops, self._messages, self._scope = crops, messages, scope

    def copy(self, tab: DocumentTab) -> None:
        """Selected words as text, cells or a region over a table as cells, else a citation."""
        if tab.select.pages:
            tab.copy_text()
        elif load := tab.selected_cells():
            self._put(lambda: ("cells", load().copied()))
        else:
            self._copy(_cells_or_citation)

    def copy_citation(self) -> None:
        self._copy(_citation)

    def copy_image(self) -> None:
        self._copy(lambda crop: ("picture", QImage.fromData(crop.png())))

    def copy_command(self) -> None:
        self._copy(_command)

    def _copy(self, make: Callable[[Crop], _Copied]) -> None:
        if crop := self._crops.current:
            self._put(partial(make, crop))
        else:
            self._messages.note("Select words, cells or a hit to copy, or draw a region.")

    def _put(self, make: Callable[[], _Copied]) -> None:
        def put(copied: _Copied) -> None:
            (what, content), clipboard = copied, QGuiApplication.clipboard()
            if isinstance(content, str):
                clipboard.setText(content)
            elif isinstance(content, QImage):
                clipboard.setImage(content)
            else:
                data = QMimeData()
                data.setText(content[0])
                data.setHtml(content[1])
                clipboard.setMimeData(data)
            self._messages.note(f"Copied the {what}.")

        self._scope = self._scope.renewed()
        self._scope.run(make, put)


def _command(crop: Crop) -> _Copied:
    document, page, region, *_ = crop.pick
    if document.file.attachment:
        raise InvalidArgument(
            "No command draws a page of an attached PDF.", "Copy the picture, or export it."
        )
    return "command", crop_command(document, page, region, crop.options.scale)


def _cells_or_citation(crop: Crop) -> _Copied:
    from pdfvision_gui.services.cells import cells_in

    document, page, region, hit, *_ = crop.pick
    found = None if hit else cells_in(document, page, region, crop.options.ocr)
    # A region that only grazes a table, such as a whole page, is no wish for its cells.
    if found and len(found.cells) > 1 and 2 * found.table.box.shared_area(region) > region.area:
        return "cells", found.copied()
    return _citation(crop)


def _citation(crop: Crop) -> _Copied:
    document, page, region, hit, *_ = crop.pick
    text = citation_text(document, page, region, crop.text(), document.survey(page).label)
    if hit and hit.hidden:
        text += f" [“{hit.text}” stands there as hidden text: no reader can see it]"
    elif hit and hit.struck:
        text += f" [“{hit.text}” is struck out on the page]"
    return "citation", text
