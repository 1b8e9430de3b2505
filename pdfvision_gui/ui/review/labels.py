"""The panel's kinds of text."""

from __future__ import annotations

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLabel

from pdfvision_gui.ui.widgets import label


def with_native_keys(text: str) -> str:
    """A Mac spells Ctrl+D as ⌘D."""
    native = QKeySequence.SequenceFormat.NativeText
    return re.sub(r"Ctrl\+[\w+]+", lambda keys: QKeySequence(keys[0]).toString(native), text)


def small_label(text: str = "", *, wrap: bool = False) -> QLabel:
    made = label(text, "muted", wrap=wrap)
    font = made.font()
    font.setPointSizeF(font.pointSizeF() * 0.92)
    made.setFont(font)
    return made


def heading_label(text: str) -> QLabel:
    made = label(text.upper(), "muted")
    font = made.font()
    font.setPointSizeF(font.pointSizeF() * 0.8)
    font.setBold(True)
    made.setFont(font)
    return made


def rich_label(rich_text: str) -> QLabel:
    """For what `markup` gives, and nothing else."""
    made = label(wrap=True)
    made.setTextFormat(Qt.TextFormat.RichText)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setText(rich_text)
    return made
