"""The elements that Unstructured partitions a document into."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, InvalidClaim
from pdfvision_gui.formats.citations import places, values
from pdfvision_gui.formats.citations.values import Json, dig, text

_RUNS_UPWARD = {"PixelSpace": False, "PointSpace": True, "RelativeCoordinateSystem": True}


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_element))


def _is_element(element: Json) -> bool:
    metadata = element.get("metadata")
    if "text" not in element or "id_" in element:  # LlamaIndex's nodes have `metadata` too.
        return False
    return "element_id" in element or (
        isinstance(metadata, dict) and ("page_number" in metadata or "coordinates" in metadata)
    )


def read(data: object) -> Iterator[Claim]:
    for number, element in enumerate(values.outermost(data, _is_element), 1):
        if values.has_words(element["text"]):
            claim = values.read_or_flag(f"Element {number}", _claim, element)
            yield replace(claim, id=str(element.get("element_id") or ""))


def _claim(element: Json) -> Claim:
    # Some of the ingest tool's destinations flatten the metadata into the element.
    metadata = values.mapping(element.get("metadata")) or element
    page, coordinates = metadata.get("page_number"), metadata.get("coordinates")
    return Claim(
        "",
        file=_file(metadata),
        pages=() if page is None and not coordinates else (values.page_number(page),),
        quote=text(element["text"]),
        foreign_region=_region(coordinates) if coordinates else None,
        extra=values.present(type=element.get("type")),
    )


def _file(metadata: Json) -> str | None:
    if name := text(metadata.get("filename")):
        folder = text(metadata.get("file_directory"))
        return f"{folder}/{name}" if folder else name
    # The ingest tool says where it fetched the file, in the terms of each connector.
    source = metadata.get("data_source")
    located = (dig(source, "record_locator", key) for key in ("path", "remote_file_path"))
    names = [str(name) for name in (dig(source, "url"), *located) if name]
    return max(names, key=places.names_pdf, default=None)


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
