"""The paragraphs of an Azure Document Intelligence result, from its REST API or its SDKs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, objects, text

_POINTS_PER_INCH = 72
_NOT_TEXT = re.compile(r":(?:selected|unselected|barcode|formula):")


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_result))


def _is_result(result: Json) -> bool:
    return any("content" in paragraph for paragraph in objects(result.get("paragraphs")))


def read(data: object) -> Iterator[Claim]:
    for result in values.outermost(data, _is_result):
        sizes = {str(_page(page)): page for page in objects(result.get("pages"))}
        for number, paragraph in enumerate(objects(result["paragraphs"]), 1):
            yield values.read_or_flag(f"Paragraph {number}", _claim, paragraph, sizes)


def _claim(paragraph: Json, sizes: dict[str, Json]) -> Claim:
    places = objects(paragraph.get("boundingRegions") or paragraph.get("bounding_regions"))
    numbers = [values.page_number(_page(place)) for place in places]
    corners = [
        coordinate
        for number, place in zip(numbers, places, strict=True)
        if number == numbers[0]
        for coordinate in _corners(place)
    ]
    return Claim(
        "",
        pages=tuple(dict.fromkeys(numbers)),
        quote=text(_NOT_TEXT.sub("", text(paragraph.get("content")) or "")),
        foreign_region=_region(corners, sizes.get(str(numbers[0]), {})) if corners else None,
        extra=values.present(role=paragraph.get("role")),
    )


def _page(holder: Json) -> Any:
    return holder.get("pageNumber", holder.get("page_number"))


def _corners(place: Json) -> Iterator[object]:
    for item in values.items(place.get("polygon")):
        yield from (item.get("x"), item.get("y")) if isinstance(item, dict) else (item,)


def _region(corners: list[object], size: Json) -> ForeignRegion:
    box = values.box_around(corners)
    if size.get("width") and size.get("height"):
        return values.shares(box, size["width"], size["height"])
    return ForeignRegion(box.scaled(_POINTS_PER_INCH), Frame.POINTS)
