"""The panel while it has no claims."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pdfvision_gui.services.review.keeper import Unnamed
from pdfvision_gui.ui.review.filing import Filing, described
from pdfvision_gui.ui.review.labels import with_native_keys
from pdfvision_gui.ui.widgets import Banner, button, label, row, stack

_MOST_OFFERED = 3


class Start(QWidget):
    def __init__(self, filing: Filing, new_claim: Callable[[], object]) -> None:
        super().__init__()
        self._filing = filing
        self._offers = [Banner() for _ in range(_MOST_OFFERED)]
        title = label("No claims to review", "strong")
        text = label(
            with_native_keys(
                "Open an agent’s citations, a spreadsheet of claims, a casebook or a pack. "
                "Or type a claim, and attach hits and regions to it with Ctrl+D."
            ),
            "muted",
            wrap=True,
        )
        for each in (title, text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = button("Open Claims…", filing.choose, "primary"), button("New Claim…", new_claim)
        parts = None, title, text, row(None, *choices, None), None, *self._offers
        self.setLayout(stack(*parts, margin=16, spacing=10))
        filing.listed.connect(self._offer)

    def _offer(self, works: Sequence[Unnamed]) -> None:
        for offer in self._offers[len(works) :]:
            offer.clear()
        for offer, work in zip(self._offers, works, strict=False):
            resume, discard = partial(self._filing.open, work.path), self._filing.discard
            choices = [("Resume", resume), ("Discard…", partial(discard, work))]
            offer.say(f"Unnamed review: {described(work)}", "", choices)
