"""Above the queue: how far the review is, where it is saved, and the filters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from pdfvision_gui.core.claims.review import Verdict
from pdfvision_gui.ui.review.labels import small_label, with_native_keys
from pdfvision_gui.ui.review.ledger import Ledger
from pdfvision_gui.ui.review.rows import Row
from pdfvision_gui.ui.review.standing import FILTERS, VERDICT_LOOKS
from pdfvision_gui.ui.theme import colours
from pdfvision_gui.ui.widgets import (
    LineEdit,
    as_tooltip,
    counted,
    icon_button,
    label,
    row,
    set_tone,
    stack,
)


class Header(QWidget):
    """Signals: `narrowed(filter name, words)`."""

    narrowed = Signal(str, str)

    def __init__(self, *tools: QWidget) -> None:
        super().__init__()
        self.progress = label(tone="strong")
        self.problems, self.saved = small_label(), small_label()
        self.saved.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = _Bar()
        self.words = LineEdit(placeholderText="Filter claims", clearButtonEnabled=True)
        self.words.setAccessibleName("Filter claims by words")
        self.filter = QComboBox(maxVisibleItems=len(FILTERS))
        self.filter.setAccessibleName("Filter claims by status or verdict")
        self.filter.addItems(list(FILTERS))
        self.filter.view().setMinimumWidth(self.filter.view().sizeHintForColumn(0) + 24)
        self.filter.setMinimumWidth(80)
        self.words.textChanged.connect(self._narrow)
        self.filter.currentIndexChanged.connect(self._narrow)
        self._finder = icon_button("search", "Filter claims by words")
        self._finder.setCheckable(True)
        self._finder.toggled.connect(self._offer_words)
        self.words.hide()
        state = row(self.saved, self.problems)
        state.setStretch(0, 1)
        top = row(self.progress, None, self.filter, self._finder, *tools, spacing=1)
        layout = stack(top, self._bar, state, self.words, spacing=3)
        layout.setContentsMargins(8, 4, 8, 4)
        self.setLayout(layout)

    def count(self, rows: Collection[Row], checking: int) -> None:
        verdicts = Counter(each.entry.verdict for each in rows)
        problems = sum(each.standing.is_problem for each in rows)
        self.progress.setText(f"{len(rows) - verdicts[None]:,} of {len(rows):,} reviewed")
        parts = [counted(problems, "problem")] * bool(problems)
        self.problems.setText(" · ".join(parts + [f"checking {checking:,}…"] * bool(checking)))
        self._bar.verdicts = verdicts
        self._bar.update()

    def show_saving(self, ledger: Ledger) -> None:
        name = ledger.named.name if ledger.named else "unnamed"
        self.saved.setText(f"{'Not saved' if ledger.failure else 'Autosave'} · {name}")
        hint = (
            f"in {ledger.named}."
            if ledger.named
            else with_native_keys("and Ctrl+S names the file.")
        )
        self.saved.setToolTip(as_tooltip(f"Each action is saved at once, {hint}"))
        set_tone(self.saved, "danger" if ledger.failure else "muted")

    def clear_filters(self) -> None:
        self._finder.setChecked(False)
        self.filter.setCurrentIndex(0)

    def _offer_words(self, wanted: bool) -> None:
        self.words.setVisible(wanted)
        self.words.setFocus() if wanted else self.words.clear()

    def _narrow(self) -> None:
        self.narrowed.emit(self.filter.currentText(), self.words.text())


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdicts: Counter[Verdict | None] = Counter()
        self.setFixedHeight(5)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, outline, left = colours(), QPainterPath(), 0.0
        outline.addRoundedRect(QRectF(self.rect()), 2.5, 2.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(outline, QColor(theme.line))
            painter.setClipPath(outline, Qt.ClipOperation.ReplaceClip)
            for verdict, (_, tone) in VERDICT_LOOKS.items():
                width = self.width() * self.verdicts[verdict] / max(self.verdicts.total(), 1)
                painter.fillRect(QRectF(left, 0, width, self.height()), getattr(theme, tone))
                left += width
