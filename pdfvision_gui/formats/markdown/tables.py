"""Write a table as Markdown, which has no cells that span."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import zip_longest

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.text.layer import Span, TextLayer
from pdfvision_gui.formats.markdown.line import MarkdownLine, MarkdownRun
from pdfvision_gui.formats.markdown.rows import MarkdownText, parts_of
from pdfvision_gui.formats.markdown.wraps import Joiner

_BAR = MarkdownRun("|")
_INK = re.compile(r"\S+(?: \S+)*")


class MarkdownTable:
    """A cell that spans stands in its first row and column."""

    def __init__(self, table: Table, layer: TextLayer) -> None:
        self._table = table
        self._parts: dict[tuple[int, int], list[MarkdownText]] = defaultdict(list)
        unused = list(layer.text)
        starts = set()
        for cell in table.cells:
            for start, end in cell.spans:
                self._parts[cell.row, cell.column].append(MarkdownText.of(layer, Span(start, end)))
                unused[start:end] = "\t" * (end - start)
                starts.add(start)
        self.rows = {layer.row_at(start) for start in starts}
        """The rows of the layer that it stands for."""
        # The cells leave out hidden and struck-out text, which a search must still find.
        rest = "".join(unused)
        for row in sorted(self.rows):
            for ink in _INK.finditer(rest, row.start, row.end):
                for part in parts_of(layer, Span(*ink.span())):
                    self.add(part)

    def holds(self, frame: Box, angle: float) -> bool:
        box = self._table.box.turned(-angle)
        return angle == self._table.angle and box.padded(2).contains(*frame.centre)

    def add(self, part: MarkdownText) -> None:
        """Put more text, such as a field's value, into the cell where it is seen."""
        table, frame = self._table, part.frame
        rows = [row.box.turned(-table.angle).y_overlap(frame) for row in table.rows]
        columns = [column.turned(-table.angle).x_overlap(frame) for column in table.columns]
        parts = self._parts[rows.index(max(rows)), columns.index(max(columns))]
        after = (at for at, other in enumerate(parts) if _comes_before(frame, other.frame))
        parts.insert(next(after, len(parts)), part)

    def lines(self, joiner: Joiner) -> Iterator[MarkdownLine]:
        def join(left: MarkdownText, right: MarkdownText) -> MarkdownText:
            if left.frame.y_overlap(right.frame) < 0.5 * min(left.frame.height, right.frame.height):
                return joiner.join(left, right)
            is_tight = left.text.endswith("(") or right.text[0] in ")%"
            return left.then(right, ()) if is_tight else left.then(right)

        columns = range(len(self._table.columns))
        return pipe_lines(
            [
                [
                    reduce(join, parts) if (parts := self._parts.get((row, at))) else None
                    for at in columns
                ]
                for row in range(len(self._table.rows))
            ]
        )


def pipe_lines(rows: Sequence[Sequence[MarkdownText | None]]) -> Iterator[MarkdownLine]:
    count = max(map(len, rows))
    for index, cells in enumerate(rows):
        stretches = [_BAR]
        for cell, _ in zip_longest(cells, range(count)):
            stretches += (*(cell.stretches if cell else ()), _BAR)
        yield (line := MarkdownLine(stretches))
        if index == 0:
            # The rule is printed nowhere, so it stands for the header.
            places = (MarkdownRun("", piece) for piece in line.pieces())
            yield MarkdownLine([MarkdownRun("|---" * count + "|"), *places])


def _comes_before(one: Box, other: Box) -> bool:
    if one.y_overlap(other) > 0.5 * min(one.height, other.height):
        return one.left < other.left
    return one.top < other.top
