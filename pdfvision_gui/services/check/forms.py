"""Find a quote that joins a printed label to the value filled in beside it: "Country: Spain"."""

from __future__ import annotations

from array import array
from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.matching import page_hits
from pdfvision_gui.core.search.query import PageQuery, Query
from pdfvision_gui.core.text.layer import WRAP, Cell, Row, Source, Span, TextLayer
from pdfvision_gui.core.text.page import Page


class LabelledValue(PageQuery):
    def __init__(self, query: Query) -> None:
        self.text = query.text
        self._query = query

    def may_match(self, skeleton: str) -> bool:
        return self._query.may_match(skeleton)

    def hits(self, page: Page) -> Iterator[Hit]:
        """Each hit has the boxes of both, and the spans of the value."""
        native = page.layer(Source.NATIVE)
        for index, field in enumerate(page.layers):
            if field.source is not Source.FORM_FIELD or not (native and field.rows):
                continue
            if label := _label(native, field, page):
                shift = label[1].end - label[1].start + 1
                line = page._replace(layers=(_joined(native, *label, field),))
                for hit in page_hits(line, [self._query])[0]:
                    [(start, end)] = hit.spans
                    if start < shift < end:
                        yield replace(hit, spans=(Span(0, end - shift),), layer_index=index)


def _label(native: TextLayer, field: TextLayer, page: Page) -> tuple[Row, Cell] | None:
    """The nearest text to the left, unless another value stands between."""
    value = field.rows[0]
    before = [
        (layer, row, cell)
        for layer in page.layers
        if layer.source in (Source.NATIVE, Source.FORM_FIELD)
        for row in layer.rows
        if row.angle == value.angle and row.frame.y_overlap(value.frame) > 0.3 * value.frame.height
        for cell in row.cells
        if cell.frame.right <= value.frame.left
    ]
    nearest = max(before, key=lambda found: found[2].frame.right, default=None)
    return nearest[1:] if nearest and nearest[0] is native else None


def _joined(native: TextLayer, row: Row, label: Cell, field: TextLayer) -> TextLayer:
    start, end, frame = label
    shift = end - start + 1

    def moved(cell: Cell) -> Cell:
        return cell._replace(start=cell.start + shift, end=cell.end + shift)

    first = row._replace(start=0, end=shift - 1, frame=frame, cells=(Cell(0, shift - 1, frame),))
    rest = (
        r._replace(start=r.start + shift, end=r.end + shift, cells=tuple(map(moved, r.cells)))
        for r in field.rows
    )
    return TextLayer(
        field.source,
        native.text[start:end] + WRAP + field.text,
        (first, *rest),
        native.edges[4 * start : 4 * end] + array(native.edges.typecode, frame) + field.edges,
        native.marks[start:end] + b"\0" + field.marks,
    )
