"""The icon set: strokes on a 24-unit grid, drawn in the theme's colour at any size."""

from __future__ import annotations

import json
from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.ui.theme import colours


@cache
def _strokes() -> dict[str, str]:
    return dict(json.loads(resource_path("icons.json").read_bytes()))


@cache
def _renderer(name: str, colour: str, stroke: float) -> QSvgRenderer:
    svg = (
        f'<svg viewBox="0 0 24 24"><path d="{_strokes()[name]}" fill="none" stroke-width="{stroke}"'
        f' stroke="{colour}" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    return QSvgRenderer(svg.encode())


def paint_icon(
    painter: QPainter, rect: QRectF, name: str, colour: QColor, stroke: float = 1.7
) -> None:
    _renderer(name, colour.name(), stroke).render(painter, rect)


class _IconEngine(QIconEngine):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def clone(self) -> QIconEngine:
        return _IconEngine(self._name)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        paint_icon(painter, QRectF(rect), self._name, QColor(_colour(mode, state)))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return QPixmap(_drawn(self._name, size.width(), size.height(), _colour(mode, state)))


def _colour(mode: QIcon.Mode, state: QIcon.State) -> str:
    theme = colours()
    if mode == QIcon.Mode.Disabled:
        return theme.faint
    return theme.accent if state == QIcon.State.On else theme.text


@cache
def _drawn(name: str, width: int, height: int, colour: str) -> QPixmap:
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_icon(painter, QRectF(pixmap.rect()), name, QColor(colour))
    return pixmap


@cache
def icon(name: str) -> QIcon:
    return QIcon(_IconEngine(name))
