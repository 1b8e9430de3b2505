"""The elements that Unstructured partitions a document into."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, InvalidClaim
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, dig, text

_RUNS_UPWARD = {"PixelSpace": False, "PointSpace": True, "RelativeCoordinateSystem": True}


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_element))


def _is_element(element: Json) -> bool:
    metadata = element.get("metadata")
    return (
        "text" in element
        and isinstance(metadata, dict)
        and ("element_id" in element or "page_number" in metadata or "coordinates" in metadata)
    )


def read(data: object) -> Iterator[Claim]:
    for number, element in enumerate(values.outermost(data, _is_element), 1):
        if element.get("type") != "PageBreak":
            claim = values.read_or_flag(f"Element {number}", _claim, element)
            yield replace(claim, id=str(element.get("element_id") or ""))


def _claim(element: Json) -> Claim:
    metadata = element["metadata"]
    page, coordinates = metadata.get("page_number"), metadata.get("coordinates")
    name, folder = text(metadata.get("filename")), text(metadata.get("file_directory"))
    return Claim(
        "",
        file=f"{folder}/{name}" if folder and name else name,
        pages=() if page is None and not coordinates else (values.page_number(page),),
        quote=text(element["text"]),
        foreign_region=_region(coordinates) if coordinates else None,
        extra=values.present(type=element.get("type")),
    )


def _region(coordinates: object) -> ForeignRegion:
    system = str(dig(coordinates, "system") or "PixelSpace")
    if system not in _RUNS_UPWARD:
        raise InvalidClaim(f"Its coordinate system {values.shortened(system)} is unknown.")
    corners = values.items(dig(coordinates, "points"))
    return values.shares(
        values.box_around([side for corner in corners for side in values.items(corner)]),
        dig(coordinates, "layout_width"),
        dig(coordinates, "layout_height"),
        upward=_RUNS_UPWARD[system],
    )
