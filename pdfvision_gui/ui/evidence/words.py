"""The words of the selection, and how they differ from what was asked for."""

from __future__ import annotations

from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.ui.theme import colours

_MOST_CHARACTERS = 5_000


class RegionWords(QTextEdit):
    """Filled through a cursor, never as HTML, so that no text from a PDF is read as markup."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Words in the region")
        self.setMinimumHeight(56)
        self.setUndoRedoEnabled(False)

    def show_words(self, hit: Hit | None, in_region: str) -> None:
        self.clear()
        cursor, plain, theme = QTextCursor(self.document()), QTextCharFormat(), colours()
        detail = hit and hit.detail
        if detail:
            cursor.insertText(f"{detail.describe()}\n\n", _style(theme.text, bold=True))
        if not (segments := getattr(detail, "segments", ())):
            cursor.insertText(in_region[:_MOST_CHARACTERS], plain)
        for part in segments:
            if not part.differs:
                cursor.insertText(f"{part.found[:_MOST_CHARACTERS]} ", plain)
                continue
            ink, fill = theme.warning, theme.warning_fill
            if part.material:
                ink, fill = theme.danger, theme.danger_fill
            cited, found = _style(ink, fill), _style(ink, fill, bold=True)
            cited.setFontStrikeOut(True)
            found.setFontUnderline(True)
            for text, style in ((part.cited, cited), (part.found, found)):
                if text:
                    cursor.insertText(text[:_MOST_CHARACTERS], style)
                    cursor.insertText(" ", plain)
        self.moveCursor(QTextCursor.MoveOperation.Start)


def _style(ink: str, fill: str = "", *, bold: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(QColor(ink))
    if fill:
        style.setBackground(QColor(fill))
    if bold:
        style.setFontWeight(QFont.Weight.DemiBold)
    return style
