"""Choose the languages that OCR reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.widgets import Dialog, button, label, named, row, stack

_ADVICE = "Tick only the languages of the document: each one slows OCR down."
_NONE = "Tesseract is not installed. Choose Read with OCR to see how to get it."


class LanguageDialog(Dialog):
    def __init__(
        self,
        installed: Sequence[str],
        chosen: Callable[[str], object],
        settings: Settings,
        parent: QWidget,
    ) -> None:
        super().__init__(parent, "OCR languages")
        entries = named(QListWidget(), "Installed languages")
        self._items = {code: QListWidgetItem(_named(code), entries) for code in installed}
        for code, item in self._items.items():
            used = code in settings.ocr_language.split("+")
            item.setCheckState(Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
        use = button("Use These", self.accept, "primary")
        use.setDefault(True)
        advice = label(_ADVICE if installed else _NONE, "muted", wrap=True)
        self.setLayout(
            stack(advice, entries, row(None, button("Cancel", self.reject), use), margin=10)
        )
        self.accepted.connect(lambda: self._ticked() and chosen(self._ticked()))

    def _ticked(self) -> str:
        checked = Qt.CheckState.Checked
        return "+".join(code for code, item in self._items.items() if item.checkState() == checked)


def _named(code: str) -> str:
    language = QLocale.codeToLanguage(code.partition("_")[0])
    known = language != QLocale.Language.AnyLanguage
    return f"{QLocale.languageToString(language)} ({code})" if known else code
