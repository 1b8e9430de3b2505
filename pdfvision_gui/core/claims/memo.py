"""A memo: the prose whose figures and quotations are checked.

Every span counts code points of `Memo.text`.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from pdfvision_gui.core.record import Record
from pdfvision_gui.core.text.layer import Span


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST_ITEM = "listItem"
    CELL = "cell"
    FOOTNOTE = "footnote"


class CellPlace(Record, frozen=True):
    """Where a cell stands. Tables, rows and columns count from 0; empty cells have no block."""

    table: int
    row: int
    column: int
    header: bool = False
    row_span: int = 1
    column_span: int = 1


class MemoBlock(Record, frozen=True):
    kind: BlockKind
    span: Span
    """Its words, without a heading's hashes, a list's bullet or a table's bars."""
    level: int = 0
    """Of a heading, or the depth of a list item; from 1."""
    label: str = ""
    """A list item's bullet or number, or the name by which a footnote is referred to."""
    cell: CellPlace | None = None


class MarkKind(StrEnum):
    BOLD = "bold"
    ITALIC = "italic"
    MARKUP = "markup"
    """Source that is not shown as written, such as `**`, a link's address or `&amp;`."""
    NOTE = "note"
    """A reference to a footnote. Its number is no figure."""


class MemoMark(Record, frozen=True):
    kind: MarkKind
    span: Span
    text: str = ""
    """What is shown in place of markup, or the label of the footnote that is referred to."""


class ShownText(NamedTuple):
    """A stretch of a memo as a reader sees it, and the way back to the memo's text."""

    text: str
    origins: Sequence[int]
    """For each character, its place in `Memo.text`."""

    def span(self, start: int, end: int) -> Span:
        """Where `text[start:end]`, which is not empty, stands in the memo."""
        return Span(self.origins[start], self.origins[end - 1] + 1)

    def offset(self, origin: int) -> int:
        """The place in `text` of a place in the memo."""
        return bisect_left(self.origins, origin)


class Memo(Record, frozen=True):
    file: str
    text: str
    """For Markdown and plain text, the file as written."""
    blocks: tuple[MemoBlock, ...] = ()
    """In reading order. They do not overlap."""
    marks: tuple[MemoMark, ...] = ()
    """By their start. Each lies within one block."""

    def marks_in(self, span: Span) -> tuple[MemoMark, ...]:
        """The marks that start in `span`."""
        first, last = (bisect_left(self.marks, at, key=lambda mark: mark.span.start) for at in span)
        return self.marks[first:last]

    def shown(self, span: Span) -> ShownText:
        """The text at `span` without markup and without references to footnotes."""
        parts: list[str] = []
        origins: list[int] = []
        done = span.start
        for mark in self.marks_in(span):
            if mark.kind in (MarkKind.MARKUP, MarkKind.NOTE):
                stand_in = mark.text if mark.kind is MarkKind.MARKUP else ""
                parts += self.text[done : mark.span.start], stand_in
                origins += *range(done, mark.span.start), *[mark.span.start] * len(stand_in)
                done = mark.span.end
        parts.append(self.text[done : span.end])
        origins += range(done, span.end)
        return ShownText("".join(parts), origins)
