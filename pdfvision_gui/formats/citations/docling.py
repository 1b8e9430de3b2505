"""The texts of a DoclingDocument."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame, InvalidClaim
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, dig, objects, text


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_document))


def _is_document(document: Json) -> bool:
    return any("prov" in item for item in objects(document.get("texts")))


def read(data: object) -> Iterator[Claim]:
    for document in values.outermost(data, _is_document):
        file = text(dig(document, "origin", "filename") or document.get("name"))
        for index, item in enumerate(objects(document["texts"])):
            name = str(item.get("self_ref") or f"#/texts/{index}")
            places = objects(item.get("prov")) or [{}]
            for part, place in enumerate(places, 1):
                claim = values.read_or_flag(name, _claim, document, item, place)
                yield replace(claim, id=f"{name}.{part}" if places[1:] else name, file=file)


def _claim(document: Json, item: Json, place: Json) -> Claim:
    claim = Claim("", quote=_words(item, place), extra=values.present(label=item.get("label")))
    if not place:
        return claim
    page = values.page_number(place.get("page_no"))
    size = dig(document, "pages", str(page), "size")
    region = _region(place["bbox"], size) if place.get("bbox") else None
    return replace(claim, pages=(page,), foreign_region=region)


def _words(item: Json, place: Json) -> str | None:
    """A paragraph that runs over columns or pages has a place for each of its parts."""
    whole = item.get("text")
    if len(objects(item.get("prov"))) < 2 or not isinstance(whole, str):
        return text(whole)
    match place.get("charspan"):
        case [int(start), int(end)] if whole[start:end].strip():
            return text(whole[start:end])
    raise InvalidClaim("It has several places, but no charspan says which words stand at this one.")


def _region(bbox: object, size: object) -> ForeignRegion:
    origin = dig(bbox, "coord_origin") or "TOPLEFT"
    if origin not in ("TOPLEFT", "BOTTOMLEFT"):
        raise InvalidClaim(f"Its coord_origin {values.shortened(origin)} is unknown.")
    box, upward = values.box_around([dig(bbox, side) for side in "ltrb"]), origin == "BOTTOMLEFT"
    if size:
        return values.shares(box, dig(size, "width"), dig(size, "height"), upward=upward)
    return ForeignRegion(box, Frame.UNITS_UPWARD if upward else Frame.UNITS)
