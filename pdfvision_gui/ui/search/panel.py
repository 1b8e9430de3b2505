"""The search panel: queries, what could not be searched, and the hits."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QProgressBar, QToolButton, QWidget

from pdfvision_gui.core.wording import counted
from pdfvision_gui.services.search.queries import Mode
from pdfvision_gui.store.settings import Settings
from pdfvision_gui.ui.background import Background
from pdfvision_gui.ui.documents.library import Library, PdfId
from pdfvision_gui.ui.documents.tabs import DocumentTabs
from pdfvision_gui.ui.search import wording
from pdfvision_gui.ui.search.checks_view import SentenceChecks
from pdfvision_gui.ui.search.coverage import CoverageBanner
from pdfvision_gui.ui.search.form import QueryForm
from pdfvision_gui.ui.search.hit_list import HitList
from pdfvision_gui.ui.search.job import SearchRequest, Suggestion
from pdfvision_gui.ui.search.session import SearchSession, SearchState
from pdfvision_gui.ui.widgets import Banner, action_check_box, icon_button, label, named, row, stack

_PAUSE_MILLISECONDS = {
    Mode.TEXT: 0,
    Mode.REGEX: 120,
    Mode.FIGURE: 120,
    Mode.QUOTE: 250,
    Mode.MEANING: 400,
}
_INTRODUCTIONS = {
    Mode.TEXT: "Hits appear as you type.\nEnter steps through them.",
    Mode.REGEX: "Search by pattern, such as\nnet (sales|income)",
    Mode.FIGURE: "Find a value however it is printed: $1.58 billion finds (1,577) in a table"
    " of millions.\n\nOr type a sentence, such as “2025 revenue was $8.4 billion”, to have it"
    " checked.",
    Mode.QUOTE: "Paste a passage to see where it stands, and which of its words differ.",
    Mode.MEANING: "Ask in your own words, such as\nHow much did they spend on plant?",
}


class SearchPanel(QWidget):
    def __init__(
        self, library: Library, documents: DocumentTabs, settings: Settings, background: Background
    ) -> None:
        super().__init__()
        self._library, self._documents, self._settings = library, documents, settings
        self.session = SearchSession(library, settings, background, self)
        self.form = QueryForm(settings)
        self.list = HitList(self.session)
        self.coverage = CoverageBanner(self.session, settings, background.scope())
        self.suggestion, self.checks = Banner(), SentenceChecks()
        self.everywhere = QAction("In All Documents", self, checkable=True, checked=True)
        self._everywhere_box = action_check_box(self.everywhere)
        self._everywhere_box.hide()
        self.sources = QMenu("Sources", self)
        for source, name in wording.SOURCE_NAMES.items():
            action = self.sources.addAction(name[0].upper() + name[1:])
            action.setData(source)
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(self._filter)
        self._count = label(tone="muted", wrap=True)
        self._progress = named(QProgressBar(textVisible=False), "Search progress")
        self._stop = icon_button("close", "Stop searching", self.session.stop)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self.search)
        self._lay_out()
        self.form.changed.connect(self._typed)
        self.form.stepped.connect(self.step)
        self.form.left.connect(self._enter_list)
        self.everywhere.toggled.connect(self._typed)
        self.session.progressed.connect(self._refresh)
        documents.ready.connect(self._typed)
        documents.dropped.connect(self._drop)
        self._refresh()

    def search(self, *, again: bool = False) -> None:
        """Bring the search up to date with the form and the documents."""
        self._pause.stop()
        paths, current = self._library.paths, self._documents.current_path
        self._everywhere_box.setText(f"In all {len(paths):,} documents")
        self._everywhere_box.setVisible(len(paths) > 1)
        if not self.everywhere.isChecked():
            paths = [current] if current else []
        request = SearchRequest(self.form.texts, self.form.options, tuple(paths))
        if again or request != self.session.request:
            self.session.start(request)

    def look_for(self, text: str) -> None:
        """Words that were selected on a page: a lone figure by its value, others as they stand."""
        from pdfvision_gui.core.numbers.figures import is_figure

        self.form.modes[Mode.FIGURE if is_figure(text) else Mode.TEXT].setChecked(True)
        self.form.set_texts([text])
        self._commit()

    def step(self, step: int) -> None:
        self._commit()
        self.list.step(step, *self._place)

    def select_first(self, then: Callable[[], object] | None = None) -> None:
        self._commit()
        self.list.select_first(*self._place, then)

    @property
    def _place(self) -> tuple[PdfId | None, int]:
        tab = self._documents.current
        return (tab.pdf, tab.canvas.page) if tab else (None, 1)

    def _commit(self) -> None:
        self.search()
        for text in self.form.texts:
            self._settings.note_query(text)

    def _lay_out(self) -> None:
        self._filter_button = icon_button("filter", "Choose which sources are listed")
        self._filter_button.setMenu(self.sources)
        self._filter_button.setCheckable(True)
        self._filter_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        tools = row(
            self._count,
            self._stop,
            self._filter_button,
            icon_button("up", "Previous hit (Shift+F3)", lambda: self.step(-1)),
            icon_button("down", "Next hit (F3)", lambda: self.step(1)),
            spacing=0,
        )
        tools.setStretch(0, 1)
        policy = self._progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._progress.setSizePolicy(policy)
        top = stack(self.form, self._everywhere_box, self.coverage, self.suggestion)
        top.addWidget(self.checks)
        top.addLayout(tools)
        top.setContentsMargins(8, 8, 8, 0)
        whole = stack(top, self._progress, self.list, spacing=0)
        whole.setStretch(2, 1)
        self.setLayout(whole)

    def _typed(self) -> None:
        self._pause.start(_PAUSE_MILLISECONDS[self.form.options.mode])

    def _drop(self, path: Path) -> None:
        self.session.ocr.forget(path)
        if path in self.session.request.paths:
            self.search(again=True)

    def _enter_list(self) -> None:
        self.step(1)
        self.list.setFocus()

    def _filter(self) -> None:
        actions = zip(wording.SOURCE_NAMES, self.sources.actions(), strict=True)
        self.list.leave_out(frozenset(source for source, on in actions if not on.isChecked()))
        self._filter_button.setChecked(bool(self.list.hits.left_out))
        self._refresh()

    def _refresh(self) -> None:
        session = self.session
        running, asked = session.is_running, bool(session.request.texts)
        self.form.show_error(str(session.error or ""))
        self._stop.setVisible(running)
        self._progress.setVisible(running)
        # Or Qt would paint the window at once, and again when the list has laid out its new rows.
        self._progress.setUpdatesEnabled(False)
        self._progress.setValue(round(100 * self._share_done()))
        self._progress.setUpdatesEnabled(True)
        self._count.setText(self._summary() if running or (asked and not session.error) else "")
        self.list.placeholder = self._placeholder()
        self.checks.show_checks(session.ranking.checks if session.ranking else ())
        self._suggest(None if session.hit_count else session.suggestion)

    def _summary(self) -> str:
        session, everything = self.session, self.session.results.values()
        if session.is_running and not session.hit_count:
            verb = "Searching" if session.request.texts else "Reading"
            done = sum(1 for each in everything if each.is_finished or each.error)
            if len(session.request.paths) == 1 or done == len(everything):
                return f"{verb}…"
            verb = verb if session.request.texts else "Indexing"
            return f"{verb}: {done:,} of {len(everything):,} documents done"
        remarks = [wording.hit_summary(everything)]
        if session.ranking and session.hit_count > 1:
            remarks.append("best first")
        if self.list.hits.left_out:
            remarks.append("filtered")
        return ", ".join(remarks)

    def _share_done(self) -> float:
        (read, asked), everything = self.session.ocr_progress, self.session.results.values()
        if read < asked:
            return read / asked
        shares = [each.reached / each.page_count for each in everything if each.document]
        return sum(shares) / max(len(everything), 1)

    def _placeholder(self) -> str:
        session, everything = self.session, self.session.results.values()
        if not everything:
            return "Open a PDF to search it."
        if not session.request.texts:
            return _INTRODUCTIONS[session.request.options.mode]
        if session.is_running or session.state is SearchState.FAILED:
            return ""
        if session.hit_count:
            return "The source filter leaves out every hit."
        if session.state is SearchState.STOPPED or wording.gaps(everything):
            return "Nothing was found so far. It may stand on a page that was not searched."
        if session.ranking:
            return "There is no place to show."
        if session.pictures_to_try():
            return "Nothing was found in the text. It may stand in a picture."
        return "Nothing was found, and every page was searched."

    def _suggest(self, suggestion: Suggestion | None) -> None:
        if not suggestion:
            self.suggestion.clear()
            return
        mode, places, best = suggestion
        found = "A close passage is"
        if mode is Mode.MEANING:
            found = "The closest in meaning is"
        elif mode is Mode.FIGURE:
            found = f"The same value is written otherwise in {counted(places, 'place')}, as"
        where = f" of {PdfId.of_hit(best).name}" if len(self.session.results) > 1 else ""
        words = best.detail.describe() if best.detail else best.context
        self.suggestion.say(
            f"{found} on page {best.page}{where}: {shorten(words, 200, placeholder='…')}",
            choices=[(f"Show in {mode.title()} mode", lambda: self._accept(suggestion))],
        )

    def _accept(self, suggestion: Suggestion) -> None:
        self.form.modes[suggestion.mode].setChecked(True)
        self._commit()
        self.list.select_first(PdfId.of_hit(suggestion.best), suggestion.best.page)
