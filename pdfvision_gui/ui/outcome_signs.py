"""The sign of an outcome: a tick, a cross or a question mark, so that colour is never needed."""

from __future__ import annotations

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from pdfvision_gui.core.claims.review import Outcome
from pdfvision_gui.ui.icons import paint_icon
from pdfvision_gui.ui.theme import Colours, colours

OUTCOME_TONES = {
    Outcome.HOLDS: "good",
    Outcome.FAILS: "danger",
    Outcome.OPEN: "warning",
    None: "muted",
}
"""Fields of `theme.Colours`. None stands for a claim that is being checked."""
_ICONS = {Outcome.HOLDS: "check", Outcome.FAILS: "close", Outcome.OPEN: "question"}


def outcome_picture(outcome: Outcome | None, is_judged: bool, size: int, density: float) -> QPixmap:
    """A person's verdict stands on a disc, the machine's status bare, and none is a ring."""
    return _drawn(outcome, is_judged, size, density, colours())


@cache
def _drawn(
    outcome: Outcome | None, is_judged: bool, size: int, density: float, theme: Colours
) -> QPixmap:
    picture = QPixmap(round(size * density), round(size * density))
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    whole, colour = QRectF(0, 0, size, size), QColor(getattr(theme, OUTCOME_TONES[outcome]))
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if outcome is None:
            painter.setPen(QPen(QColor(theme.faint), 1.3))
            painter.drawEllipse(whole.center(), size / 4, size / 4)
            return picture
        if is_judged:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(whole)
            whole, colour = whole.adjusted(1, 1, -1, -1), QColor(theme.panel)
        paint_icon(painter, whole, _ICONS[outcome], colour, stroke=3.2)
    return picture
