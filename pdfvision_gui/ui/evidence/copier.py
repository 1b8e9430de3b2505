"""Put the selection on the clipboard: as a picture, a citation or a command."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QImage

from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.services.export.clipboard import citation_text, crop_command
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.documents.tab import DocumentTab
from pdfvision_gui.ui.evidence.subjects import Subject, Subjects
from pdfvision_gui.ui.messages import Messages


class Copier:
    def __init__(self, subjects: Subjects, messages: Messages, scope: Scope) -> None:
        self._subjects, self._messages, self._scope = subjects, messages, scope

    def copy(self, tab: DocumentTab) -> None:
        tab.copy_text() if tab.select.pages else self.copy_citation()

    def copy_citation(self) -> None:
        self._copy("citation", _citation)

    def copy_image(self) -> None:
        self._copy("picture", lambda subject: QImage.fromData(subject.png()))

    def copy_command(self) -> None:
        self._copy("command", _command)

    def _copy(self, what: str, make: Callable[[Subject], str | QImage]) -> None:
        def put(made: str | QImage) -> None:
            clipboard = QGuiApplication.clipboard()
            clipboard.setText(made) if isinstance(made, str) else clipboard.setImage(made)
            self._messages.note(f"Copied the {what}.")

        self._scope = self._scope.renewed()
        if subject := self._subjects.current:
            self._scope.run(partial(make, subject), put)
        else:
            self._messages.note("Select a hit or draw a region to copy.")


def _command(subject: Subject) -> str:
    document, page, region, *_ = subject.pick
    if document.file.attachment:
        raise InvalidArgument(
            "No command draws a page of an attached PDF.", "Copy the picture, or export it."
        )
    return crop_command(document, page, region, subject.options.scale)


def _citation(subject: Subject) -> str:
    document, page, region, hit = subject.pick
    text = citation_text(document, page, region, subject.text(), document.survey(page).label)
    if hit and hit.hidden:
        text += f" [“{hit.text}” stands there as hidden text: no reader can see it]"
    elif hit and hit.struck:
        text += f" [“{hit.text}” is struck out on the page]"
    return text
