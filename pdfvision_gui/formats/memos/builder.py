"""Put together the text of a memo whose file is not plain text."""

from __future__ import annotations

from collections.abc import Iterable

from pdfvision_gui.core.claims.memo import BlockKind, CellPlace, MarkKind, Memo, MemoBlock, MemoMark
from pdfvision_gui.core.text.layer import Span

_RAISED = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")


def raised(text: str) -> str:
    """Superscript as characters, so that 2018 with a raised 1 does not read as 20181."""
    return text.translate(_RAISED)


class MemoBuilder:
    """Takes text block by block. A blank line parts blocks, and a tab the cells of a row."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._blocks: list[MemoBlock] = []
        self._marks: list[MemoMark] = []
        self._next = MemoBlock(BlockKind.PARAGRAPH, Span(0, 0))
        self._start: int | None = None
        self._end = 0

    def begin(
        self,
        kind: BlockKind = BlockKind.PARAGRAPH,
        level: int = 0,
        label: str = "",
        cell: CellPlace | None = None,
    ) -> None:
        """End the open block and start another. One that gets no words is left out."""
        if self._start is not None:
            block, span = self._next, Span(self._start, self._end)
            self._blocks.append(MemoBlock(block.kind, span, block.level, block.label, block.cell))
        self._next, self._start = MemoBlock(kind, Span(0, 0), level, label, cell), None

    @property
    def is_empty(self) -> bool:
        """The open block has no words yet."""
        return self._start is None

    @property
    def after_space(self) -> bool:
        return self.is_empty or self._end < self._length

    def write(self, text: str, styles: Iterable[MarkKind] = (), note: str | None = None) -> Span:
        """Add to the open block, and say where. `note` makes `text` a reference to a footnote."""
        words = text.strip()
        if self._start is None and not words:
            return Span(self._length, self._length)
        if self._start is None:
            self._append(self._separator())
        whole = self._append(text)
        if words:
            first = whole.start + text.index(words)
            span = Span(first, first + len(words))
            self._start, self._end = first if self._start is None else self._start, span.end
            if note is None:
                self._marks += (MemoMark(style, span) for style in styles)
            else:
                self._marks.append(MemoMark(MarkKind.NOTE, span, note))
        return whole

    def finish(self, file: str) -> Memo:
        self.begin()
        return Memo(file, "".join(self._parts), tuple(self._blocks), tuple(self._marks))

    def _append(self, text: str) -> Span:
        self._parts.append(text)
        self._length += len(text)
        return Span(self._length - len(text), self._length)

    def _separator(self) -> str:
        if not self._blocks:
            return ""
        before, cell = self._blocks[-1].cell, self._next.cell
        if not (before and cell and before.table == cell.table):
            return "\n\n"
        return "\t" if before.row == cell.row else "\n"
