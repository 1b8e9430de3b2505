"""The tables, figures, forms and annotations of a page, as regions worth a crop."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.field_labels import Label
from pdfvision_gui.core.layout.structure import Area, AreaKind, Structure
from pdfvision_gui.core.listings import Listings
from pdfvision_gui.core.tables.reader import page_tables
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.listings import page_listings
from pdfvision_gui.services.documents.structure import page_graphics, page_structure

_PADDING = 4
_SMALLEST_SIDE = 18
_CAPTION_GAP = 16
_ONE_LINE = 16
_MOST_TITLE_LINES = 3
_TITLES = (AreaKind.CAPTION, AreaKind.HEADING, AreaKind.TITLE)
_REASONS = {
    "table": "a table",
    "raster": "an image",
    "vector": "a drawing",
    "form": "form fields",
    "annotation": "annotation markup",
}


class VisualRegion(NamedTuple):
    kind: str
    """raster, vector, table, form, annotation or mixed."""
    box: Box
    reason: str
    sources: tuple[tuple[str, int], ...] = ()
    """What it was made from, as a type and an index among the page's things of that type."""
    associated_text: tuple[Label, ...] = ()


def visual_regions(document: Document, number: int) -> list[VisualRegion]:
    """Top to bottom, padded and within the page. Runs the layout model; raises `PageFailed`."""
    page, structure = document.page(number), page_structure(document, number)
    images = _joined(_boxes("raster", "imageBox", page_graphics(document, number).images), 1)
    drawings = list(_boxes("vector", "vectorBox", structure.drawings))
    markup = _joined(_markup(page_listings(document, page)), 2 * _PADDING)
    modelled = [
        region
        for region in _modelled(page, structure, images, drawings)
        # The model takes the blanks of a form for a picture.
        if region.sources or not _alike(region.box, markup)
    ]
    overlooked = [image for image in images if not _covered(image.box, (r.box for r in modelled))]
    explained = [*(area.box for area in structure.areas), *(region.box for region in modelled)]
    overlooked += (
        drawing
        for drawing in drawings
        if not any(map(drawing.box.shared_area, [*explained, *(part.box for part in markup)]))
    )
    figures = [r for r in modelled + overlooked if min(r.box.width, r.box.height) >= _SMALLEST_SIDE]
    regions = [_with_titles(page, structure, figure, figures) for figure in figures] + markup
    regions.sort(key=lambda region: _reading_place(region.box.turned(-structure.angle)))
    bounds = page.survey.geometry.bounds
    return [r._replace(box=r.box.padded(_PADDING).clamped(bounds).rounded()) for r in regions]


def _reading_place(frame: Box) -> tuple[float, float]:
    return frame.top, frame.left


def _region(kind: str, box: Box, source: tuple[str, int], *labels: Label) -> VisualRegion:
    return VisualRegion(kind, box, _REASONS[kind], (source,), labels)


def _boxes(kind: str, source_type: str, boxes: Iterable[Box]) -> Iterator[VisualRegion]:
    return (_region(kind, box, (source_type, index)) for index, box in enumerate(boxes))


def _modelled(
    page: Page, structure: Structure, images: list[VisualRegion], drawings: list[VisualRegion]
) -> Iterator[VisualRegion]:
    """These boxes hug the text, so each takes in the rules and axes around it."""
    tables = [table.box for table in page_tables(page)]
    for index, table in enumerate(tables):
        box = Box.around([table, *(part.box for part in _alike(table, drawings))])
        yield _region("table", box, ("layoutTable", index))
    # A table that is a picture, as on a scan, has no cells, and is worth a crop all the same.
    for area in structure.of_kind(AreaKind.TABLE):
        if not any(map(area.box.shared_area, tables)):
            yield VisualRegion("table", area.box, _REASONS["table"])
    for picture in structure.of_kind(AreaKind.PICTURE):
        if _covered(picture.box, tables):
            continue
        parts = _alike(picture.box, images + drawings)
        kind = "raster" if _covered(picture.box, (image.box for image in images)) else "vector"
        box = Box.around([picture.box, *(part.box for part in parts)])
        sources = tuple(source for part in parts for source in part.sources)
        yield VisualRegion(kind, box, _REASONS[kind], sources)


def _alike(box: Box, regions: list[VisualRegion]) -> list[VisualRegion]:
    return [region for region in regions if _covered(region.box, [box])]


def _covered(box: Box, others: Iterable[Box]) -> bool:
    return sum(map(box.shared_area, others)) > 0.6 * box.area


def _markup(listings: Listings) -> Iterator[VisualRegion]:
    for index, field in enumerate(listings.form_fields):
        if not field.hidden:
            labels = [Label(field.label.text, "label", field.label.box)] if field.label else []
            box = Box.around([field.box, *(label.box for label in labels)])
            yield _region("form", box, ("formField", index), *labels)
    for index, note in enumerate(listings.annotations):
        if not note.hidden:
            yield _region("annotation", note.box, ("annotation", index))


def _joined(regions: Iterable[VisualRegion], gap: float) -> list[VisualRegion]:
    """Regions less than `gap` apart become one, such as the strips of a scan."""
    joined: list[VisualRegion] = []
    for region in regions:
        while near := [other for other in joined if other.box.padded(gap).shared_area(region.box)]:
            joined = [other for other in joined if other not in near]
            parts = [*near, region]
            reasons = dict.fromkeys(reason for part in parts for reason in part.reason.split("; "))
            region = VisualRegion(
                region.kind if all(part.kind == region.kind for part in near) else "mixed",
                Box.around(part.box for part in parts),
                "; ".join(reasons),
                sum((part.sources for part in parts), ()),
                sum((part.associated_text for part in parts), ()),
            )
        joined.append(region)
    return joined


def _with_titles(
    page: Page, structure: Structure, figure: VisualRegion, figures: list[VisualRegion]
) -> VisualRegion:
    """Take in the caption, or the title and unit lines above, without which it says little."""

    def gap(area: Area, box: Box) -> float:
        upright, frame = area.box.turned(-structure.angle), box.turned(-structure.angle)
        beside = upright.x_overlap(frame) < 0.5 * min(upright.width, frame.width)
        return float("inf") if beside else -upright.y_overlap(frame)

    def belongs(area: Area) -> bool:
        upright = area.box.turned(-structure.angle)
        above = upright.top < figure.box.turned(-structure.angle).top
        short = area.kind is AreaKind.TEXT and upright.height < _ONE_LINE
        titles = above and (area.kind in _TITLES or (short and figure.kind == "table"))
        if not titles and area.kind is not AreaKind.CAPTION:
            return False
        # Between a table and a figure, a caption's first word tells more than its distance.
        word = page.text_in(area.box.padded(1))[:3].lower()
        wrong_kind = {"tab": figure.kind != "table", "fig": figure.kind == "table"}.get(word)
        nearest = min(figures, key=lambda other: gap(area, other.box))
        rival_fits = (nearest.kind == "table") == (figure.kind == "table")
        return not wrong_kind and (nearest is figure or (wrong_kind is False and not rival_fits))

    box, labels = figure.box, []
    candidates = sorted(filter(belongs, structure.areas), key=lambda area: gap(area, figure.box))
    for area in candidates[:_MOST_TITLE_LINES]:
        text = " ".join(page.text_in(area.box.padded(1)).split())
        if text and gap(area, box) < _CAPTION_GAP:
            box = Box.around([box, area.box])
            labels.append(Label(text, "caption", area.box))
    return figure._replace(box=box, associated_text=tuple(labels))
