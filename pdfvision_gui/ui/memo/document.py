"""Set a memo as rich text, and keep the way between that text and the memo's own."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextOption,
    QTextTableFormat,
)

from pdfvision_gui.core.claims.memo import BlockKind, MarkKind, Memo, MemoBlock, MemoMark
from pdfvision_gui.core.text.layer import Span

_HEADING_SIZES = (1.45, 1.2, 1.08)
_FOOTNOTE_SIZE = 0.88
_LINE_PERCENT = 132
_INDENT = 22
_LONGEST_FIGURE = 24
_RULE_COLOUR = QColor(128, 128, 128, 90)
"""Faint on a light and on a dark ground."""
_ONE_LINE = str.maketrans(dict.fromkeys("\n\r\t\x0b\x0c\u2028\u2029\ufdd0\ufdd1", " "))
"""Qt would start a paragraph or a frame at these, and its positions would no longer be ours."""


class _SetBlock(NamedTuple):
    span: Span
    start: int
    """The position in the document of its first character."""
    origins: list[int]
    """For each position from there, the place in the memo. Qt counts UTF-16 code units."""


class MemoDocument(QTextDocument):
    """All text goes in through a cursor, so nothing in a memo is ever read as markup."""

    def __init__(self, memo: Memo, font: QFont) -> None:
        super().__init__()
        self.memo = memo
        self.setDefaultFont(font)
        self.setUndoRedoEnabled(False)
        self.setDocumentMargin(16)
        self._by_position: list[_SetBlock] = []
        self._by_span: list[_SetBlock] = []

    def fill(self) -> Iterator[None]:
        """One block a step, so that a long memo can be set between other events."""
        cursor = QTextCursor(self)
        is_free = True  # A document starts with an empty paragraph, and one follows each table.
        for table, blocks in groupby(self.memo.blocks, lambda b: b.cell.table if b.cell else None):
            if table is not None:
                yield from self._fill_table(cursor, list(blocks))
                cursor.movePosition(QTextCursor.MoveOperation.End)
                is_free = True
                continue
            for block in blocks:
                shape = _paragraph_format(block)
                cursor.setBlockFormat(shape) if is_free else cursor.insertBlock(shape)
                is_free = False
                self._write(cursor, block)
                yield
        self._by_span = sorted(self._by_position)

    def positions(self, span: Span) -> Span:
        """Where a stretch of the memo stands in this document."""
        return Span(self._position(span.start, span.start), self._position(span.end, span.end - 1))

    def span(self, start: int, end: int) -> Span | None:
        """The stretch of the memo between two positions; of several blocks, that of the first."""
        first = max(bisect_right(self._by_position, start, key=lambda block: block.start) - 1, 0)
        for block in self._by_position[first : first + 2]:
            if origins := block.origins[max(start - block.start, 0) : max(end - block.start, 0)]:
                return Span(origins[0], origins[-1] + 1)
        return None

    def leave_room(self, span: Span, pixels: float) -> None:
        """Widen the gap after a stretch of the memo, without adding a character."""
        (start, end), spaced = self.positions(span), QTextCharFormat()
        spaced.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
        spaced.setFontLetterSpacing(pixels)
        self._selecting(end - 1, end).mergeCharFormat(spaced)
        # "$721" at the end of one line and "million" on the next would read as two claims.
        for position in range(start, end) if end - start <= _LONGEST_FIGURE else ():
            if self.characterAt(position) == " ":
                self._selecting(position, position + 1).insertText("\N{NO-BREAK SPACE}")

    def _selecting(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self)
        cursor.setPosition(max(start, 0))
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _position(self, offset: int, inside: int) -> int:
        index = bisect_right(self._by_span, inside, key=lambda block: block.span.start) - 1
        if index < 0:
            return 0
        block = self._by_span[index]
        return block.start + bisect_left(block.origins, offset)

    def _fill_table(self, cursor: QTextCursor, blocks: Sequence[MemoBlock]) -> Iterator[None]:
        cells = [(block, block.cell) for block in blocks if block.cell]
        shape = QTextTableFormat()
        shape.setBorderCollapse(True)
        shape.setBorder(1)
        shape.setBorderBrush(_RULE_COLOUR)
        shape.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        shape.setCellPadding(4)
        shape.setTopMargin(6)
        shape.setBottomMargin(10)
        rows = max(cell.row + cell.row_span for _, cell in cells)
        columns = max(cell.column + cell.column_span for _, cell in cells)
        table = cursor.insertTable(rows, columns, shape)
        for _, cell in cells:
            if cell.row_span * cell.column_span > 1:
                table.mergeCells(cell.row, cell.column, cell.row_span, cell.column_span)
        # In the document's order, so that no text moves what was set before it.
        for block, cell in sorted(cells, key=lambda each: (each[1].row, each[1].column)):
            inside = table.cellAt(cell.row, cell.column)
            cursor = inside.lastCursorPosition()
            if cursor.position() > inside.firstPosition():
                cursor.insertBlock()
            self._write(cursor, block)
            yield

    def _write(self, cursor: QTextCursor, block: MemoBlock) -> None:
        base = self._block_font(block)
        if block.kind in (BlockKind.LIST_ITEM, BlockKind.FOOTNOTE):
            label = block.label if any(map(str.isalnum, block.label)) else "•"
            cursor.insertText(f"{label.translate(_ONE_LINE)}\t", base)
        placed = _SetBlock(block.span, cursor.position(), [])
        for text, origins, kinds in _runs(self.memo, block.span):
            style = QTextCharFormat(base)
            if MarkKind.BOLD in kinds:
                style.setFontWeight(QFont.Weight.Bold)
            if MarkKind.ITALIC in kinds:
                style.setFontItalic(True)
            if MarkKind.NOTE in kinds:
                style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
            cursor.insertText(text.translate(_ONE_LINE), style)
            for character, origin in zip(text, origins, strict=True):
                placed.origins.extend([origin] if character <= "\uffff" else [origin, origin])
        self._by_position.append(placed)

    def _block_font(self, block: MemoBlock) -> QTextCharFormat:
        style, size = QTextCharFormat(), self.defaultFont().pointSizeF()
        if block.kind is BlockKind.HEADING:
            level = min(max(block.level, 1), len(_HEADING_SIZES))
            style.setFontPointSize(size * _HEADING_SIZES[level - 1])
        elif block.kind in (BlockKind.FOOTNOTE, BlockKind.CELL):
            style.setFontPointSize(size * _FOOTNOTE_SIZE)
        if block.kind is BlockKind.HEADING or (block.cell and block.cell.header):
            style.setFontWeight(QFont.Weight.Bold)
        return style


def _paragraph_format(block: MemoBlock) -> QTextBlockFormat:
    shape = QTextBlockFormat()
    shape.setLineHeight(_LINE_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    shape.setBottomMargin(9)
    if block.kind is BlockKind.HEADING:
        shape.setTopMargin(12)
        shape.setBottomMargin(4)
    elif block.kind in (BlockKind.LIST_ITEM, BlockKind.FOOTNOTE):
        # The label hangs in the margin.
        shape.setLeftMargin(_INDENT * max(block.level, 1))
        shape.setTextIndent(-_INDENT)
        shape.setTabPositions([QTextOption.Tab(_INDENT, QTextOption.TabType.LeftTab)])
        shape.setBottomMargin(4)
    return shape


def _runs(memo: Memo, span: Span) -> Iterator[tuple[str, Sequence[int], set[MarkKind]]]:
    """Stretches of one style: the text to show, each character's place in the memo, the style."""
    marks = memo.marks_in(span)
    cuts = sorted({*span, *(min(at, span.end) for mark in marks for at in mark.span)})
    over: list[MemoMark] = []
    waiting = list(reversed(marks))
    for start, end in pairwise(cuts):
        while waiting and waiting[-1].span.start <= start:
            over.append(waiting.pop())
        over = [mark for mark in over if mark.span.end > start]
        kinds = {mark.kind for mark in over}
        stand_in = next((m for m in over if m.kind in (MarkKind.MARKUP, MarkKind.NOTE)), None)
        if not stand_in:
            yield memo.text[start:end], range(start, end), kinds
        elif stand_in.span.start == start:
            yield stand_in.text, [start] * len(stand_in.text), kinds
