"""Which strips of which pages make up a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from pdfvision_gui.core.facts.printed import on_page
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.proof.sentences import across_turn, rows_of, sentence_around
from pdfvision_gui.core.search.regions import region_around
from pdfvision_gui.core.tables.labels import group_around, overflow_of
from pdfvision_gui.core.tables.setting import PageSettings, Passage
from pdfvision_gui.core.text.earlier import Earlier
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


class Reader(NamedTuple):
    page: Callable[[int], Page]
    page_count: int
    earlier: Earlier


def plan_proof(subject: Marked, reader: Reader, rest: Marked | None = None) -> list[Strip]:
    """The strips in reading order. `rest` is the part of a hit that runs on to the next page."""
    page = reader.page(subject.page)
    passages = _context(page, subject, reader)
    if rest:
        passages += (
            passage._replace(page=rest.page)
            for passage in _context(reader.page(rest.page), rest, reader)
            if passage.page is None
        )
    marked = {part.page: part for part in (subject, rest) if part}
    strips = []
    for number in sorted({passage.page or subject.page for passage in passages} | set(marked)):
        own = [p for p in passages if (p.page or subject.page) == number and p.rows]
        strips += _strips(reader.page(number), own, marked.get(number))
    return strips


def _context(page: Page, subject: Marked, reader: Reader) -> list[Passage]:
    for layer in filter(None, map(page.layer, _PRINTED)):
        spans = [span for box in subject.marks for span in layer.spans_in(box)]
        if spans:
            settings = PageSettings(layer, reader.earlier)
            return _of_table(settings, spans) or [
                *_of_sentence(page, layer, spans, reader),
                *_of_amounts(settings, spans),
            ]
    return []


def _of_table(settings: PageSettings, spans: Sequence[Span]) -> list[Passage]:
    passages = []
    for row in filter(None, (settings.tables.row_at(span.start) for span in spans)):
        lines = [line for label in (row.label, *row.sections) for line in label.lines]
        lines += [*group_around(row.table, row.line), *overflow_of(row.table, row.line)]
        passages += [*settings.of(row.table).passages, Passage.of(None, row.table, lines)]
    return passages


def _of_amounts(settings: PageSettings, spans: Sequence[Span]) -> Iterable[Passage]:
    """The unit line on which an amount in a sentence depends."""
    sheet = settings.tables.sheet
    for amount in sheet.amounts:
        if any(span.start < sheet.span(amount).end <= span.end for span in spans):
            yield from on_page(settings, amount).passages


def _of_sentence(page: Page, layer: TextLayer, spans: list[Span], reader: Reader) -> list[Passage]:
    parts = [part for span in spans for part in sentence_around(layer, span)]
    passages = [Passage(None, layer, tuple(rows_of(layer, part))) for part in parts]
    # Only a sentence that lacks its start or its end is worth reading another page for.
    starts, ends = layer.text[parts[0].start].isupper(), layer.text[parts[-1].end - 1] in ".!?"
    for number in [page.number - 1] * (not starts) + [page.number + 1] * (not ends):
        other = (
            reader.page(number).layer(layer.source) if 1 <= number <= reader.page_count else None
        )
        forward = number > page.number
        halves = other and (across_turn(layer, other) if forward else across_turn(other, layer))
        if other and halves:
            here, there = halves if forward else halves[::-1]
            if any(part.start < here.end and here.start < part.end for part in parts):
                passages.append(Passage(number, other, tuple(rows_of(other, there))))
    return passages


def _strips(page: Page, passages: list[Passage], marked: Marked | None) -> list[Strip]:
    marks = marked.marks if marked else ()
    if not passages:
        return [Strip(page.number, marked.region, 0, marks)] if marked else []
    layer, angle = passages[0].layer, passages[0].rows[0].angle
    rows = sorted({row for passage in passages for row in passage.rows if row.angle == angle})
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
