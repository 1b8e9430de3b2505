"""Say what was and was not searched, and have OCR read the rest in the languages chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QLocale, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QToolButton, QWidget

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.wording import counted
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Scope
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.icons import icon
from pdfvision_gui.ui.search import wording
from pdfvision_gui.ui.search.results import PdfResults
from pdfvision_gui.ui.search.session import SearchSession, SearchState
from pdfvision_gui.ui.widgets import (
    Banner,
    Choice,
    Dialog,
    as_caption,
    button,
    label,
    named,
    row,
    stack,
)

_MOST_DETAILS = 1_000
_LANGUAGE_ADVICE = "Tick only the languages of the document: each one slows OCR down."
_NO_LANGUAGES = "Tesseract is not installed. Choose Read with OCR to see how to get it."


class CoverageBanner(Banner):
    """`status` is its one-line twin. Signals: `page_chosen(PdfId, page)`."""

    page_chosen = Signal(object, int)

    def __init__(self, session: SearchSession, settings: Settings, scope: Scope) -> None:
        super().__init__()
        self._session, self._settings, self._scope = session, settings, scope
        self._ocr_error: PdfVisionError | None = None
        self.status = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.status.setIcon(icon("search"))
        self.status.setToolTip("Show what was searched, and each page's warnings")
        self.status.clicked.connect(self.show_details)
        session.progressed.connect(self._refresh)

    def read_unread_pages(self) -> None:
        results, pictured = self._session.results.items(), self._session.pictures_to_try()
        self.read_pages({p: each.needing_ocr | pictured.get(p, set()) for p, each in results})

    def read_pages(self, pages: Mapping[PdfId, Iterable[int]]) -> None:
        from pdfvision_gui.services.documents.ocr import require_ocr

        language, self._ocr_error = self._settings.ocr_language, None
        self._scope.run(
            partial(require_ocr, language),
            lambda _: self._session.read_by_ocr(pages, language),
            self._explain,
        )

    def ask_for_languages(self) -> None:
        from pdfvision_gui.services.documents.ocr import ocr_languages

        self._scope.run(
            ocr_languages,
            lambda codes: _LanguageDialog(codes, self._choose, self._settings, self).open(),
        )

    def _choose(self, language: str) -> None:
        """What OCR has read is read again, in the new languages."""
        self._settings.ocr_language = language
        if self._session.ocr.asked_for():
            self.read_pages({})

    def show_details(self) -> None:
        _CoverageDialog(self._session.results.values(), self.page_chosen.emit, self.window()).show()

    def _explain(self, error: PdfVisionError) -> None:
        self._ocr_error = error
        self._refresh()

    def _refresh(self) -> None:
        session, everything = self._session, self._session.results.values()
        gaps, (read, asked) = wording.gaps(everything), session.ocr_progress
        choices: list[Choice] = [("Details", self.show_details)]
        if pictured := sum(map(len, session.pictures_to_try().values())):
            pages = counted(pictured, "searched page")
            gaps = f"{gaps} Words in the pictures of {pages} may need OCR.".strip()
        if pictured or any(each.needing_ocr for each in everything):
            choices.insert(0, ("Read with OCR", self.read_unread_pages))
        if session.is_running and read < asked:
            progress = f"Reading scans with OCR: {read:,} of {counted(asked, 'page')} done."
            self.say(progress, "", [("Cancel", session.stop)])
        elif session.state is SearchState.STOPPED:
            stopped = "The search was stopped before it reached every page."
            self.say(stopped, "warning", [("Continue", session.resume)])
        elif self._ocr_error:
            self.say(f"{gaps} {self._ocr_error}".strip(), "danger", choices)
        else:
            self.say(gaps, "warning", choices)
        self._refresh_status()

    def _refresh_status(self) -> None:
        session, everything = self._session, self._session.results.values()
        verb = "searched" if session.request.texts else "searchable"
        warned = sum(len(each.warned - each.unsearched) for each in everything)
        parts = [wording.coverage(everything, verb)]
        if warned:
            parts.append(f"{counted(warned, 'page')} with warnings")
        whole = all(not each.error and each.searched == each.page_count for each in everything)
        running = session.is_running
        self.status.setIcon(icon("search" if running else "check" if whole else "warning"))
        self.status.setText(as_caption(" · ".join(parts)))
        self.status.setVisible(bool(everything))


class _CoverageDialog(Dialog):
    def __init__(
        self, everything: Iterable[PdfResults], go: Callable[[PdfId, int], None], parent: QWidget
    ) -> None:
        super().__init__(parent, "What was searched")
        self.resize(620, 400)
        self._entries = QListWidget()
        self._entries.setWordWrap(True)
        self._entries.setIconSize(QSize(16, 16))
        self._entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._entries.setAccessibleName("Documents and warnings")
        self._places: list[tuple[PdfId, int]] = []
        # Documents with something to say come first.
        for each in sorted(everything, key=lambda each: not (each.error or each.unsearched)):
            summary = wording.failure(each) or wording.coverage([each])
            self._add(f"{each.pdf.name}: {summary}", each.pdf, 1, heading=True)
            for message, pages in wording.warnings(each, each.warned).items():
                self._add(f"{wording.pages_named(pages)}: {message}", each.pdf, pages[0])
        self._entries.activated.connect(lambda index: go(*self._places[index.row()]))
        self.setLayout(stack(self._entries, row(None, button("Close", self.close)), margin=10))

    def _add(self, text: str, pdf: PdfId, page: int, *, heading: bool = False) -> None:
        if len(self._places) < _MOST_DETAILS:
            item = QListWidgetItem(text) if heading else QListWidgetItem(icon("warning"), text)
            font = item.font()
            font.setBold(heading)
            item.setFont(font)
            self._entries.addItem(item)
            self._places.append((pdf, page))


class _LanguageDialog(Dialog):
    def __init__(
        self,
        installed: Sequence[str],
        chosen: Callable[[str], object],
        settings: Settings,
        parent: QWidget,
    ) -> None:
        super().__init__(parent, "OCR languages")
        entries = named(QListWidget(), "Installed languages")
        self._items = {code: QListWidgetItem(_language_name(code), entries) for code in installed}
        for code, item in self._items.items():
            used = code in settings.ocr_language.split("+")
            item.setCheckState(Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
        use = button("Use These", self.accept, "primary")
        use.setDefault(True)
        advice = label(_LANGUAGE_ADVICE if installed else _NO_LANGUAGES, "muted", wrap=True)
        self.setLayout(
            stack(advice, entries, row(None, button("Cancel", self.reject), use), margin=10)
        )
        self.accepted.connect(lambda: self._ticked() and chosen(self._ticked()))

    def _ticked(self) -> str:
        checked = Qt.CheckState.Checked
        return "+".join(code for code, item in self._items.items() if item.checkState() == checked)


def _language_name(code: str) -> str:
    language = QLocale.codeToLanguage(code.partition("_")[0])
    known = language != QLocale.Language.AnyLanguage
    return f"{QLocale.languageToString(language)} ({code})" if known else code
