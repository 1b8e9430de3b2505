"""Light and dark looks."""

from __future__ import annotations

from functools import cache
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from pdfvision_gui.core.resources import resource_path

THEMES = ("system", "light", "dark")
QUERY_COLOURS = ("#f5b800", "#00a5d8", "#e0489c", "#2fb457", "#8b6cf0", "#f07830")
"""For marks on pages, which are white in either theme."""
SELECTION_COLOUR = "#1f66e0"
GRID_COLOUR = "#8b6cf0"
ALERT_COLOUR = "#d92d20"


class Colours(NamedTuple):
    window: str
    panel: str
    backdrop: str
    line: str
    hover: str
    chosen: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    good: str
    good_fill: str
    warning: str
    warning_fill: str
    danger: str
    danger_fill: str


LIGHT = Colours(
    window="#f5f6f8", panel="#ffffff", backdrop="#dfe2e7", line="#d5d9e0", hover="#e8ebf0",
    chosen="#dfeafd", text="#1c2230", muted="#5b6474", faint="#a4abb8", accent="#1f66e0",
    on_accent="#ffffff", good="#157f3c", good_fill="#e1f4e7", warning="#8a5300",
    warning_fill="#fff3d6", danger="#b42318", danger_fill="#fde7e5",
)  # fmt: skip
DARK = Colours(
    window="#23262c", panel="#1b1d22", backdrop="#121316", line="#383d46", hover="#31353d",
    chosen="#253a5e", text="#e6e9ef", muted="#a0a8b6", faint="#626a78", accent="#6ea4ff",
    on_accent="#0c1524", good="#5fd08a", good_fill="#1b3526", warning="#f3c362",
    warning_fill="#3d3116", danger="#ff9188", danger_fill="#47201d",
)  # fmt: skip


@cache
def colours() -> Colours:
    """Every mark asks as it is painted, so Qt is asked only once for each theme."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def query_colour(index: int) -> str:
    return QUERY_COLOURS[index % len(QUERY_COLOURS)]


def apply_theme(name: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme = DARK if name == "dark" or (name != "light" and system_is_dark) else LIGHT
    template = Template(resource_path("theme.qss").read_text("utf-8"))
    sheet = template.substitute(theme._asdict(), folder=resource_path().as_posix())
    if app.styleSheet() == sheet:
        return
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window))
    for colour, roles in [
        (theme.window, [role.Window, role.Button, role.AlternateBase]),
        (theme.panel, [role.Base, role.ToolTipBase]),
        (theme.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (theme.muted, [role.PlaceholderText]),
        (theme.accent, [role.Highlight, role.Link, role.Accent]),
        (theme.on_accent, [role.HighlightedText]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    colours.cache_clear()
    app.setPalette(palette)
    app.setStyleSheet(sheet)
