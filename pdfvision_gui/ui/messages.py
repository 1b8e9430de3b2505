"""What the window says: above the pages if it needs attention, in the status bar if not."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.ui.widgets import Banner, Choice, label

_NOTE_MILLISECONDS = 6_000
_SCHEMES_WE_OPEN = ("http", "https", "mailto")


class Messages:
    def __init__(self) -> None:
        self.banner = Banner(closable=True)
        self.status = label(tone="muted")
        self._fading = QTimer(self.status, singleShot=True, interval=_NOTE_MILLISECONDS)
        self._fading.timeout.connect(self.status.clear)

    def tell(self, text: str, tone: str = "", choices: Sequence[Choice] = ()) -> None:
        self.banner.say(text, tone, choices)

    def complain(self, error: PdfVisionError) -> None:
        self.tell(str(error), "danger")

    def dismiss(self) -> None:
        self.banner.clear()

    def note(self, text: str) -> None:
        self.status.setText(text)
        self._fading.start()

    def offer_link(self, address: str) -> None:
        """A link that leads outside is never followed unasked, and only to the web or to mail."""
        url = QUrl(address)

        def follow() -> None:
            self.dismiss()
            QDesktopServices.openUrl(url)

        choices: list[Choice] = [
            ("Copy Address", lambda: QGuiApplication.clipboard().setText(address))
        ]
        if url.scheme().lower() in _SCHEMES_WE_OPEN:
            choices.insert(0, ("Open", follow))
        self.tell(f"This link leads outside the document: {address[:300]}", "warning", choices)
