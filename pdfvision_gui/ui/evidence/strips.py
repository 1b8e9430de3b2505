"""Fold a long, low picture into strips, as text wraps, so that a narrow panel can show a row."""

from __future__ import annotations

import math
from itertools import groupby, pairwise

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

_GAP = 8
_LEAST_ASPECT = 12
"""A stouter picture holds a paragraph, which would be hard to read in strips."""
_LEAST_FILL = 0.7
"""Every strip but the last takes at least this share of the width."""


def fits_folded(size: QSizeF, room: QSizeF) -> bool:
    strips = math.ceil(size.width() / (_LEAST_FILL * room.width()))
    return (
        size.width() > _LEAST_ASPECT * size.height()
        and strips * (size.height() + _GAP) - _GAP <= room.height()
    )


def folded(picture: QImage, width: int) -> QImage:
    if picture.width() <= width:
        return picture
    cuts, step = _cuts(picture, width), picture.height() + _GAP
    sheet = QImage(width, step * (len(cuts) - 1) - _GAP, QImage.Format.Format_ARGB32_Premultiplied)
    sheet.fill(Qt.GlobalColor.transparent)
    with QPainter(sheet) as painter:
        for index, (left, right) in enumerate(pairwise(cuts)):
            painter.drawImage(0, index * step, picture, left, 0, right - left, picture.height())
    return sheet


def _cuts(picture: QImage, width: int) -> list[int]:
    """In the widest gap between words, so that no number is split."""
    grey = picture.convertToFormat(QImage.Format.Format_Grayscale8)
    pixels, stride = bytes(grey.constBits()), grey.bytesPerLine()
    cuts = [0]
    while cuts[-1] + width < picture.width():
        places = range(cuts[-1] + math.ceil(_LEAST_FILL * width), cuts[-1] + width + 1)
        runs = [list(run) for _, run in groupby(places, lambda x: pixels[x::stride])]
        gap = max(reversed(runs), key=len)
        cuts.append(gap[-1] - min(len(gap) // 2, _GAP))
    return [*cuts, picture.width()]
