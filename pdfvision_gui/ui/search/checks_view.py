"""What the check of a typed sentence found, figure by figure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pdfvision_gui.ui.widgets import label, stack

if TYPE_CHECKING:
    from pdfvision_gui.core.claims.model import Check

_MOST_EXPLAINED = 3


class SentenceChecks(QWidget):
    """Each figure has its status. The first few have their reason too, the problems first."""

    def __init__(self) -> None:
        super().__init__(visible=False)
        self._checks: Sequence[Check] = ()
        self._lines = stack(spacing=2)
        self.setLayout(self._lines)

    def show_checks(self, checks: Sequence[Check]) -> None:
        if checks == self._checks:
            return
        from pdfvision_gui.core.claims.review import Entry
        from pdfvision_gui.ui.outcome_signs import OUTCOME_TONES

        self._checks = checks
        for old in self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.hide()
            old.deleteLater()
        for index, check in enumerate(sorted(checks, key=lambda check: check.status.rank)):
            outcome = Entry.of(check).outcome
            text = f"{outcome.symbol} {check.caption}: {check.claim.cited}"
            status = label(text, OUTCOME_TONES[outcome], wrap=True)
            status.setStyleSheet("font-weight: 600")
            self._lines.addWidget(status)
            if index < _MOST_EXPLAINED:
                reason = label(check.reason, wrap=True)
                reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self._lines.addWidget(reason)
        self.setVisible(bool(checks))
