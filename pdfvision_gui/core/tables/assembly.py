"""Turn the lines of a candidate into a table, or find that they are none."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.tables.columns import Columns, find_columns, with_figures_apart
from pdfvision_gui.core.tables.detection import TableLines
from pdfvision_gui.core.tables.header_end import first_figures, header_height
from pdfvision_gui.core.tables.headers import DraftCell, HeaderStack
from pdfvision_gui.core.tables.model import RowKind, Table, TableCell, TableRow, TableText
from pdfvision_gui.core.tables.phrases import (
    Content,
    PhraseReader,
    TextLine,
    content_of,
    joined,
    with_wrapped_signs,
)
from pdfvision_gui.core.tables.rows import BodyReader, DraftRow
from pdfvision_gui.core.tables.ruling import RuleGrid

_EQUATION_NUMBER = re.compile(r"\(\d\d?(?:\.\d\d?)?\)")
_FEWEST_TICKS = 3
_TICK = re.compile(r"[$€£]? ?(-?\d+(?:[, ]\d{1,3})*(?:\.\d+)?) ?%?")


class TableAssembler:
    """For the tables of one page that run in one direction."""

    def __init__(self, page: int, reader: PhraseReader, ruling: RuleGrid) -> None:
        self._page, self._reader, self._ruling = page, reader, ruling
        self._layer, self._to_page = reader.layer, reader.orientation.to_page

    def table(self, candidate: TableLines) -> Table | None:
        """Without what depends on its surroundings: its title and its rows' sections."""
        ruling, reader, frame = self._ruling, self._reader, candidate.frame
        if _has_axis(candidate.lines):
            return None
        lines = with_figures_apart(with_wrapped_signs(candidate.lines), reader)
        columns = find_columns(lines, first_figures(lines) or 0, ruling)
        if len(columns) < 2:
            return None
        height = header_height(lines, columns, ruling)
        if height != (first_figures(lines) or 0):
            columns = find_columns(lines, height, ruling)
        rows, body = BodyReader(columns, ruling, reader, frame).read(lines[height:])
        if len(columns) < 2 or not _is_table(rows, columns, height, framed=frame is not None):
            return None
        head = HeaderStack(columns, ruling, reader).cells(lines[:height], lines[height].box.top)
        depth = max((cell.rows.stop for cell in head), default=0)
        for cell in body:
            cell.rows = range(cell.rows.start + depth, cell.rows.stop + depth)
        bounds = Box.around(line.box for line in lines)
        bands = _bands(head, depth, rows, bounds)
        cells = sorted(
            (self._cell(cell, header=cell.rows.start < depth) for cell in head + body),
            key=lambda cell: (cell.row, cell.column),
        )
        labels = _label_columns(body, len(columns))
        described = self._rows(
            rows, [c for c in cells if not c.header], bands[depth:], columns, labels
        )
        return Table(
            page=self._page,
            source=self._layer.source,
            angle=reader.orientation.angle,
            box=self._to_page(bounds),
            rows=(*(TableRow(RowKind.HEADER, self._to_page(b)) for b in bands[:depth]), *described),
            columns=tuple(
                self._to_page(Box(left, bounds.top, right, bounds.bottom))
                for left, right in pairwise(columns.edges)
            ),
            cells=tuple(cells),
            label_columns=labels,
        )

    def text(self, lines: Sequence[TextLine]) -> TableText:
        phrases = [phrase for line in lines for phrase in line.phrases]
        box = self._to_page(Box.around(phrase.box for phrase in phrases))
        spans = tuple(span for phrase in phrases for span in phrase.spans)
        return TableText(self._page, joined(phrase.text for phrase in phrases), box, spans)

    def _cell(self, draft: DraftCell, *, header: bool) -> TableCell:
        return TableCell(
            self._page,
            draft.text,
            self._to_page(draft.box),
            tuple(span for phrase in draft.phrases for span in phrase.spans),
            draft.rows.start,
            draft.columns.start,
            len(draft.rows),
            len(draft.columns),
            header,
        )

    def _rows(
        self,
        drafts: list[DraftRow],
        cells: list[TableCell],
        bands: list[Box],
        columns: Columns,
        labels: int,
    ) -> Iterable[TableRow]:
        depth = cells[0].row
        by_row: list[list[TableCell]] = [[] for _ in drafts]
        for cell in cells:
            for row in cell.rows:
                by_row[row - depth].append(cell)
        left = min(draft.box.left for draft in drafts)
        group = ""
        for index, (draft, own) in enumerate(zip(drafts, by_row, strict=True)):
            first, line = draft.cells[min(draft.cells)], draft.lines[0]
            is_lone = len(own) == 1 and not first.phrases[0].is_figure
            is_section = is_lone and (own[0].column < labels or _is_centred(first, columns))
            named = sorted(
                (c for c in own if c.column < labels or is_section), key=lambda c: c.column
            )
            names = [cell.text for cell in named]
            # A group's name stands only beside the first of its rows.
            if named and named[0].column == 0:
                group = names[0] if len(names) > 1 and 0 in drafts[0].cells else ""
            elif named and group and not is_section:
                names.insert(0, group)
            ceiling = drafts[index - 1].lines[-1].box.centre[1] if index else line.box.top
            values = [cell.box for column, cell in draft.cells.items() if column >= labels]
            yield TableRow(
                RowKind.SECTION if is_section else RowKind.BODY,
                self._to_page(bands[index]),
                label=" ".join(names),
                indent=round((first.phrases[0].box.left - left) / line.size, 2) if named else 0.0,
                bold=line.bold,
                ruled_above=any(
                    self._ruling.is_ruled(box.right - 2, ceiling, box.centre[1]) for box in values
                ),
            )


def _is_centred(cell: DraftCell, columns: Columns) -> bool:
    """A name in mid-table that stands over several columns, such as a period's."""
    x, ink = cell.box.centre[0], columns.ink
    middles = (ink[0].left + ink[-1].right) / 2, (ink[1].left + ink[-1].right) / 2
    is_in_middle = len(columns) > 2 and any(abs(x - m) < 2 * cell.box.height for m in middles)
    return len(cell.columns) > 1 or is_in_middle


def _label_columns(body: list[DraftCell], count: int) -> int:
    """The columns of words before the first of figures; one in a table of words."""
    figures, words = [0] * count, [0] * count
    for cell in body:
        if len(cell.columns) == 1:
            (figures if cell.phrases[0].is_figure else words)[cell.columns.start] += 1
    first = next((index for index in range(count) if figures[index] > words[index]), 1)
    # The labels need a second column if the first only groups or numbers the rows.
    texts = [cell.text for cell in body if cell.columns.start == 0]
    is_telling = len(set(texts)) >= 0.9 * max(figures)
    if first:
        return 1 if is_telling and sum(map(len, texts)) > 5 * len(texts) else first
    # Numbers in the first column are amounts only if it has no words at all, and they look it.
    are_amounts = not words[0] and any(re.search(r"[$€£¥]|\d,\d{3}", text) for text in texts)
    if are_amounts and not any(re.search(r"\d ?(?:[-–]|to) ?\D?\d", text) for text in texts):
        return 0
    return 2 if count > 2 and words[1] > figures[1] and figures[-1] > words[-1] else 1


def _bands(head: list[DraftCell], depth: int, rows: list[DraftRow], bounds: Box) -> list[Box]:
    """The box of each row, from halfway to the one above to halfway to the one below."""
    boxes = []
    for level in range(depth):
        starting = [cell for cell in head if cell.rows.start == level]
        flat = [cell for cell in starting if len(cell.rows) == 1] or starting
        boxes.append(Box.around(cell.box for cell in flat))
    boxes += (row.box for row in rows)
    edges = [bounds.top]
    for upper, lower in pairwise(boxes):
        edges.append(max((upper.bottom + lower.top) / 2, edges[-1]))
    edges.append(bounds.bottom)
    return [Box(bounds.left, top, bounds.right, bottom) for top, bottom in pairwise(edges)]


def _is_table(rows: list[DraftRow], columns: Columns, header_lines: int, *, framed: bool) -> bool:
    """False for the labels of a diagram, and for text that happens to have gaps."""
    full = [row for row in rows if len(row.cells) > 1]
    numbers = [row.cells[index].text for row in rows for index in row.figures if index in row.cells]
    if not full or (numbers and not header_lines and all(map(_EQUATION_NUMBER.fullmatch, numbers))):
        return False
    share = (
        sum(len(c.columns) for row in full for c in row.cells.values()) / len(full) / len(columns)
    )
    labels = sum(0 in row.cells and not row.cells[0].phrases[0].is_figure for row in full)
    if not (framed or header_lines or 2 * labels > len(full)) and share < 0.9:
        return False
    if framed or any(row.figures for row in full):
        return framed or bool(header_lines) or share > 0.35
    if len(full) == 1:
        return bool(header_lines) and share == 1 and len(columns) > 2
    are_notes = len(full) < 3 and len(columns) == 2 and not header_lines
    return share > 0.5 and not (are_notes and all(row.lines[0].phrases[0].is_words for row in full))


def _has_axis(lines: Sequence[TextLine]) -> bool:
    """Numbers down one edge that fall by equal steps, with little beside them, as on a chart."""
    widest = max(len(line.phrases) for line in lines)
    extent = Box.around(line.box for line in lines)
    for edge, side in ((0, extent.left), (-1, extent.right)):
        ticks = [
            (number, line)
            for line in lines
            if not (edge and line.phrases[0].is_words)
            if abs(line.phrases[edge].box.centre[0] - side) < 4 * line.size
            if (number := _tick(line.phrases[edge].text)) is not None
        ]
        steps = [a - b for (a, _), (b, _) in pairwise(ticks)]
        if len(ticks) >= _FEWEST_TICKS and (step := max(steps, key=steps.count)) > 0:
            is_even = steps.count(step) >= max(0.6 * len(steps), 2)
            is_sparse = 2 * sum(len(line.phrases) < widest for _, line in ticks) > len(ticks)
            # A table of interest rate shocks also runs down to zero, but in full rows.
            is_ragged = len({len(line.phrases) for _, line in ticks}) > 1
            if is_even and (is_sparse or (is_ragged and ticks[-1][0] <= 0)):
                return True
    return False


def _tick(text: str) -> Decimal | None:
    if content_of(text) is Content.DATE:
        return None  # Years fall by equal steps too, over the parts of a table.
    match = _TICK.fullmatch(text.replace("−", "-"))
    return Decimal(re.sub("[, ]", "", match[1])) if match else None
