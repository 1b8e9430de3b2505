"""Paint a row of the hit list."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.ui.search.hit_model import HitModel, Index
from pdfvision_gui.ui.search.wording import alarm, is_unsure, source_name
from pdfvision_gui.ui.theme import colours, query_colour
from pdfvision_gui.ui.widgets import demibold, is_selected, paint_line

PADDING = 6
_LEAD_IN, _FOLLOW_UP = 32, 160
_ELIDE_MIDDLE = Qt.TextElideMode.ElideMiddle


class HitDelegate(QStyledItemDelegate):
    def __init__(self, model: HitModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, rect = colours(), option.rect
        results, hit = self._model.at(index.row())
        chosen = is_selected(option)
        painter.save()
        painter.setClipRect(rect)
        if chosen or hit is None:
            painter.fillRect(rect, QColor(theme.chosen if chosen else theme.window))
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(theme.hover))
        inside = rect.adjusted(PADDING + 4, PADDING, -PADDING, -PADDING)
        if hit and self._model.names_pdfs:
            paint_line(painter, inside, option.font, results.pdf.name, theme.muted, _ELIDE_MIDDLE)
            inside.adjust(0, option.fontMetrics.height(), 0, 0)
        if hit:
            _paint_hit(painter, inside, option.font, hit)
        else:
            name, outcome = self._model.lines(index.row())
            lacking = theme.warning if results.unsearched else theme.muted
            paint_line(painter, inside, demibold(option.font), name, theme.text)
            inside.adjust(0, option.fontMetrics.height(), 0, 0)
            paint_line(
                painter, inside, option.font, outcome, theme.danger if results.error else lacking
            )
        painter.restore()


def _paint_hit(painter: QPainter, rect: QRect, font: QFont, hit: Hit) -> None:
    theme, metrics = colours(), QFontMetrics(font)
    line, margin = metrics.height(), metrics.horizontalAdvance("OCR 100%")
    colour = QColor(query_colour(hit.query_index))
    painter.fillRect(rect.left() - 7, rect.top(), 3, rect.height(), colour)
    side = QRect(rect.left(), rect.top(), margin, line)
    paint_line(painter, side, demibold(font), f"p. {hit.page}", theme.text)
    _paint_badge(painter, side.translated(0, line), font, hit)
    rect = rect.adjusted(margin + 2, 0, 0, 0)
    explanation, lower = (
        hit.detail.describe() if hit.detail else "",
        rect.adjusted(0, 2 * line, 0, 0),
    )
    painter.setPen(QColor(theme.danger if alarm(hit) else theme.muted))
    if row_label := getattr(hit.detail, "row_label", None):
        # Its row and its column tell a figure from its twins better than the numbers beside it.
        remarks = getattr(hit.detail, "remarks", ())
        _paragraph(painter, lower, font, " · ".join(remarks), [])
        paint_line(painter, rect, demibold(font), row_label, theme.text)
        header = getattr(hit.detail, "column_header", None) or ""
        paint_line(painter, rect.adjusted(0, line, 0, 0), font, header, theme.text, _ELIDE_MIDDLE)
        return
    if explanation:
        _paragraph(painter, lower, font, explanation, [])
    text, start, length = _excerpt(hit, _LEAD_IN)
    emphasis = QTextLayout.FormatRange()
    emphasis.start, emphasis.length, emphasis.format = start, length, QTextCharFormat()
    colour.setAlpha(80)
    emphasis.format.setBackground(colour)
    emphasis.format.setFontWeight(QFont.Weight.DemiBold)
    painter.setPen(QColor(theme.text))
    _paragraph(painter, rect, font, text, [emphasis], 2 if explanation else rect.height() // line)


def _paint_badge(painter: QPainter, rect: QRect, font: QFont, hit: Hit) -> None:
    theme, warned = colours(), alarm(hit)
    text, ink, fill = source_name(hit), theme.accent, theme.hover
    if warned:
        text, ink, fill = warned[0], theme.danger, theme.danger_fill
    elif is_unsure(hit):
        ink, fill = theme.warning, theme.warning_fill
    elif hit.source is Source.NATIVE:
        ink, fill = theme.muted, ""
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.85)
    if fill:
        width = QFontMetrics(small).horizontalAdvance(text) + 6
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(QRectF(rect.left() - 1, rect.top() + 1, width, rect.height()), 4, 4)
    paint_line(painter, rect.translated(2 * bool(fill), 2), small, text, ink)


def _excerpt(hit: Hit, lead_in: int) -> tuple[str, int, int]:
    """The context with the match near its start, and the match's place as Qt counts."""
    start, end = hit.emphasis
    before = hit.context[:start]
    if len(before) > lead_in:
        cut = before[-lead_in:]
        before = "…" + (cut.partition(" ")[2] or cut)
    match = hit.context[start:end][:_FOLLOW_UP]
    text = before + match + hit.context[end : end + _FOLLOW_UP]
    return text, _utf16_length(before), _utf16_length(match)


def _utf16_length(text: str) -> int:
    return len(text) + sum(ord(character) > 0xFFFF for character in text)


def _paragraph(
    painter: QPainter,
    rect: QRect,
    font: QFont,
    text: str,
    formats: list[QTextLayout.FormatRange],
    lines: int = 2,
) -> None:
    """At most so many lines, ending in an ellipsis if there is more."""
    metrics = QFontMetrics(font)
    layout = QTextLayout(text, font)
    layout.setFormats(formats)
    layout.beginLayout()
    for number in range(lines):
        if not (line := layout.createLine()).isValid():
            break
        line.setLineWidth(rect.width() - (metrics.horizontalAdvance("…") if number else 0))
        line.setPosition(QPointF(0, number * metrics.height()))
    layout.endLayout()
    layout.draw(painter, rect.topLeft())
    if line.isValid() and line.textStart() + line.textLength() < _utf16_length(text):
        painter.setFont(font)
        end = QPointF(line.naturalTextWidth(), line.y() + line.ascent())
        painter.drawText(end + rect.topLeft(), "…")
