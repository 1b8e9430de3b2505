"""Which strips of which pages make up a proof."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.proof.sentences import across_turn, rows_of, sentence_around
from pdfvision_gui.core.search.regions import region_around
from pdfvision_gui.core.tables.model import Table, TableText
from pdfvision_gui.core.text.layer import Row, Source, Span, TextLayer
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.core.text.scripts import is_unspaced

_PRINTED = (Source.NATIVE, Source.OCR)
_WIDEST_BLANK = 3


class Marked(NamedTuple):
    """A region that a proof must show, and the boxes to mark in it."""

    page: int
    region: Box
    marks: tuple[Box, ...]


class Strip(NamedTuple):
    page: int
    region: Box
    turn: int
    """Degrees clockwise, beyond the page's own rotation, that set its text upright."""
    marks: tuple[Box, ...]


class Needed(NamedTuple):
    """Words that a reader has to see to understand what is marked."""

    page: int
    box: Box


def needed_in_table(subject: Marked, tables: Sequence[Table]) -> list[Needed]:
    """The marked rows, with their sections, the headers, and the title and unit line."""
    texts: list[TableText] = []
    for table in tables:
        marked = [
            index
            for index, row in enumerate(table.rows)
            if any(_is_marked(row.box, mark, table.angle) for mark in subject.marks)
        ]
        if rows := {row for index in marked for row in (index, *table.section_rows(index))}:
            texts += (*table.above, *table.carried_headers, *table.below)
            texts += (cell for cell in table.cells if cell.header)
            texts += (cell for row in sorted(rows) for cell in table.row_cells(row))
    return [Needed(text.page, text.box) for text in texts]


def _is_marked(row: Box, mark: Box, angle: float) -> bool:
    row, mark = row.turned(-angle), mark.turned(-angle)
    return row.x_overlap(mark) > 0 and row.y_overlap(mark) > 0.5 * min(row.height, mark.height)


def breaks_off(subject: Marked, page: Page) -> list[int]:
    """The pages before and after, as far as the marked sentence lacks its start or its end."""
    layer, parts = _sentence(subject, page)
    if not layer:
        return []
    before = [] if layer.text[parts[0].start].isupper() else [page.number - 1]
    return before if layer.text[parts[-1].end - 1] in ".!?" else [*before, page.number + 1]


def needed_in_prose(subject: Marked, page: Page, neighbours: Sequence[Page]) -> Iterator[Needed]:
    """The marked sentence, with its part on any of the `neighbours`."""
    layer, parts = _sentence(subject, page)
    if not layer:
        return
    yield from (Needed(page.number, row.box) for part in parts for row in rows_of(layer, part))
    for neighbour in neighbours:
        other, forward = neighbour.layer(layer.source), neighbour.number > page.number
        halves = other and (across_turn(layer, other) if forward else across_turn(other, layer))
        if other and halves:
            here, there = halves if forward else halves[::-1]
            if any(part.start < here.end and here.start < part.end for part in parts):
                yield from (Needed(neighbour.number, row.box) for row in rows_of(other, there))


def _sentence(subject: Marked, page: Page) -> tuple[TextLayer | None, list[Span]]:
    for layer in filter(None, map(page.layer, _PRINTED)):
        if spans := [span for box in subject.marks for span in layer.spans_in(box)]:
            return layer, [part for span in spans for part in sentence_around(layer, span)]
    return None, []


def plan_proof(
    marked: Sequence[Marked], needed: Sequence[Needed], pages: Mapping[int, Page]
) -> list[Strip]:
    """The strips in reading order. `pages` holds each page that is marked or needed."""
    by_page = {part.page: part for part in marked}
    return [
        strip
        for number, page in sorted(pages.items())
        for strip in _strips(page, [n.box for n in needed if n.page == number], by_page.get(number))
    ]


def _rows_in(page: Page, boxes: list[Box]) -> tuple[TextLayer | None, list[Row]]:
    """Those that run in the same direction as the last, which is nearest to the mark."""
    for layer in filter(
        None, map(page.layer, _PRINTED[::-1] if page.survey.needs_ocr else _PRINTED)
    ):
        rows = [layer.row_at(span.start) for box in boxes for span in layer.spans_in(box)]
        if rows:
            return layer, sorted({row for row in rows if row.angle == rows[-1].angle})
    return None, []


def _strips(page: Page, needed: list[Box], marked: Marked | None) -> list[Strip]:
    marks = marked.marks if marked else ()
    layer, rows = _rows_in(page, needed)
    if not layer:
        return [Strip(page.number, marked.region, 0, marks)] if marked else []
    angle = rows[0].angle
    frames = [region_around(page, layer, [row]).turned(-angle) for row in rows]
    upright = [mark.turned(-angle) for mark in marks]
    frames += [mark.padded(2) for mark in upright if not _holds(frames, mark)]
    others = [row.frame for row in layer.rows if row.angle == angle and row not in rows]
    bands = [
        _trimmed(band, [row.frame for row in rows] + upright, others)
        for column in _columns(frames, rows)
        for band in _bands(column, others, rows[0].size)
    ]
    bounds, turn = page.survey.geometry.bounds, _turn(page, layer, rows[0])
    regions = [band.turned(angle).clamped(bounds).rounded() for band in bands]
    return [
        Strip(
            page.number,
            region,
            turn,
            tuple(m for m in marks if region.shared_area(m) > 0.3 * m.area),
        )
        for region in regions
    ]


def _holds(frames: list[Box], mark: Box) -> bool:
    return any(frame.shared_area(mark) > 0.8 * mark.area for frame in frames)


def _columns(frames: list[Box], rows: list[Row]) -> list[list[Box]]:
    """Boxes over one another share a column, and come in the order of the first that is read."""
    edges: list[Box] = []
    for frame in sorted(frames):
        if edges and frame.left < edges[-1].right - rows[0].size:
            edges[-1] = Box.around([edges[-1], frame])
        else:
            edges.append(frame)

    def column_of(frame: Box) -> Box:
        return max(edges, key=frame.x_overlap)

    order = list(dict.fromkeys(map(column_of, frames)))
    ordered = sorted(frames, key=lambda frame: (order.index(column_of(frame)), frame.top))
    return [list(column) for _, column in groupby(ordered, key=column_of)]


def _bands(frames: list[Box], others: list[Box], em: float) -> list[Box]:
    """Strips of one width, so that columns line up, and parted only where text is left out."""
    extent = Box.around(frames)
    bands: list[Box] = []
    for frame in frames:
        band = frame._replace(left=extent.left, right=extent.right)
        if bands:
            between = band._replace(top=bands[-1].bottom, bottom=band.top)
            skips = any(
                between.x_overlap(o) > 0 and between.top < o.centre[1] < between.bottom
                for o in others
            )
            if not skips and between.height < _WIDEST_BLANK * em:
                band = Box.around([bands.pop(), band])
        bands.append(band)
    return bands


def _trimmed(band: Box, shown: list[Box], others: list[Box]) -> Box:
    """Widening a strip may bring in half of a line that its own width had kept out."""
    held = Box.around([box for box in shown if band.shared_area(box) > 0.5 * box.area] or [band])
    beside = [box for box in others if band.shared_area(box)]
    above = [box.bottom for box in beside if box.top < band.top]
    below = [box.top for box in beside if box.bottom > band.bottom]
    top = max([band.top, *(min(edge, held.top) for edge in above)])
    bottom = min([band.bottom, *(max(edge, held.bottom) for edge in below)])
    return band._replace(top=top, bottom=bottom)


def _turn(page: Page, layer: TextLayer, row: Row) -> int:
    shown = round((row.angle + page.survey.geometry.rotation) / 90) * 90 % 360
    # Japanese that runs downward is upright as it stands.
    vertical = shown == 90 and 2 * sum(map(is_unspaced, layer.shown(row))) > row.end - row.start
    return 0 if vertical else -shown % 360
