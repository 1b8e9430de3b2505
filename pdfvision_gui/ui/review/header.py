"""Above the memo or the list: how the claims stand, where they are saved, and the filters."""

from __future__ import annotations

from collections import Counter

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QComboBox, QWidget

from pdfvision_gui.core.claims.review import Outcome
from pdfvision_gui.core.wording import counted
from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES
from pdfvision_gui.ui.review.model import CasebookModel
from pdfvision_gui.ui.review.rows import FILTERS, Obstacle, RowState
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import (
    LineEdit,
    ShortenedLabel,
    as_tooltip,
    icon_button,
    label,
    row,
    set_tone,
    small_label,
    stack,
    with_native_keys,
)

_MEANINGS = {
    Outcome.HOLDS: "Confirmed, or judged supported",
    Outcome.FAILS: "Differing, hidden or not found, or judged not supported",
    Outcome.OPEN: "For a person to weigh, or judged unclear",
}


class ReviewHeader(QWidget):
    """Signals: `narrowed(filter name, words)`."""

    narrowed = Signal(str, str)

    def __init__(self, *tools: QWidget) -> None:
        super().__init__()
        self.title = ShortenedLabel("strong", Qt.TextElideMode.ElideMiddle)
        self.tallies = {outcome: label(tone=OUTCOME_TONES[outcome]) for outcome in Outcome}
        for outcome, tally in self.tallies.items():
            tally.setToolTip(_MEANINGS[outcome])
            tally.setStyleSheet("QLabel { font-weight: 600; }")
        self.progress, self.saved = ShortenedLabel("muted"), small_label()
        self.progress.setFont(self.saved.font())
        self._bar = _OutcomeBar()
        self.words = LineEdit(placeholderText="Filter claims", clearButtonEnabled=True)
        self.words.setAccessibleName("Filter claims by words")
        self.filter = QComboBox(maxVisibleItems=len(FILTERS))
        self.filter.setAccessibleName("Filter claims by status or verdict")
        self.filter.addItems(list(FILTERS))
        self.words.textChanged.connect(self._narrow)
        self.filter.currentIndexChanged.connect(self._narrow)
        self._filters = QWidget(visible=False)
        self._filters.setLayout(row(self.filter, self.words))
        self._funnel = icon_button("filter", "Filter the claims")
        self._funnel.setCheckable(True)
        self._funnel.toggled.connect(self._offer_filters)
        top = row(self.title, *self.tallies.values(), spacing=10)
        top.setStretch(0, 1)
        top.addLayout(row(self._funnel, *tools, spacing=1))
        state = row(self.progress, self.saved)
        state.setStretch(0, 1)
        layout = stack(top, self._bar, state, self._filters, spacing=3)
        layout.setContentsMargins(10, 4, 8, 5)
        self.setLayout(layout)

    def count(self, states: Counter[RowState], scans: tuple[int, int]) -> None:
        """A memo's sentences without a figure are counted once somebody has judged them."""
        tallied = {s: n for s, n in states.items() if s.is_judged or not s.is_statement}
        outcomes: Counter[Outcome | None] = Counter()
        for state, count in tallied.items():
            outcomes[state.outcome] += count
        for outcome, tally in self.tallies.items():
            tally.setText(f"{outcome.symbol} {outcomes[outcome]:,}")
        judged = sum(n for state, n in tallied.items() if state.is_judged)
        parts = [f"{judged:,} of {outcomes.total():,} reviewed"]
        if scans[0] < scans[1]:
            parts.append(f"reading scan {scans[0] + 1:,} of {scans[1]:,}…")
        elif checking := sum(n for s, n in tallied.items() if s.obstacle is Obstacle.CHECKING):
            parts.append(f"checking {checking:,}…")
        elif waiting := sum(n for state, n in tallied.items() if state.is_waiting):
            parts.append(f"{waiting:,} to look at (G)")
        if sentences := states.total() - outcomes.total():
            parts.append(counted(sentences, "other sentence"))
        self.progress.setText(" · ".join(parts))
        self._bar.outcomes = outcomes
        self._bar.update()

    def show_saving(self, model: CasebookModel) -> None:
        name = model.named.name[:32] if model.named else "unnamed"
        self.saved.setText(f"{'Not saved' if model.failure else 'Autosave'} · {name}")
        hint = (
            f"in {model.named}." if model.named else with_native_keys("and Ctrl+S names the file.")
        )
        self.saved.setToolTip(as_tooltip(f"Each action is saved at once, {hint}"))
        set_tone(self.saved, "danger" if model.failure else "muted")

    def clear_filters(self) -> None:
        self._funnel.setChecked(False)
        self.words.clear()
        self.filter.setCurrentIndex(0)

    def _offer_filters(self, wanted: bool) -> None:
        self._filters.setVisible(wanted)
        self.words.setFocus() if wanted else self.clear_filters()

    def _narrow(self) -> None:
        self.narrowed.emit(self.filter.currentText(), self.words.text())


class _OutcomeBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.outcomes: Counter[Outcome | None] = Counter()
        self.setFixedHeight(5)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, outline, left = colours(), QPainterPath(), 0.0
        outline.addRoundedRect(QRectF(self.rect()), 2.5, 2.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor(theme.line))
            painter.setClipPath(outline, Qt.ClipOperation.ReplaceClip)
            for outcome in Outcome:
                width = self.width() * self.outcomes[outcome] / max(self.outcomes.total(), 1)
                colour = getattr(theme, OUTCOME_TONES[outcome])
                painter.fillRect(QRectF(left, 0, width, self.height()), colour)
                left += width
