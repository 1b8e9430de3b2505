"""Results of Azure Document Intelligence and Content Understanding, from REST or an SDK."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame, InvalidClaim
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import (
    Json,
    ReadPart,
    Skipped,
    dig,
    either,
    objects,
    text,
)

_POINTS_PER_INCH = 72
_NOT_TEXT = re.compile(r":(?:selected|unselected|barcode|formula):")
_SOURCE = re.compile(r"\s*D\(([^()]*)\)\s*")
"""Content Understanding's place: a page, and perhaps a box or the corners of a polygon."""


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_result))


def _is_result(result: Json) -> bool:
    is_content = result.get("kind") == "document" or {"markdown", "fields"} <= result.keys()
    return (
        any("content" in paragraph for paragraph in objects(result.get("paragraphs")))
        or bool(is_content and result.keys() & {"fields", "pages"})
        or bool(either(result, "modelId") and result.keys() & {"pages", "tables", "documents"})
        or any("content" in cell for cell in _cells(result))
    )


def read(data: object) -> Iterator[ReadPart]:
    for result in values.outermost(data, _is_result):
        sizes = {str(either(page, "pageNumber")): page for page in objects(result.get("pages"))}
        seen = set()
        for where, element in _elements(result):
            words = _NOT_TEXT.sub("", str(element.get("content") or ""))
            # The words of a cell are listed among the paragraphs too.
            start = dig(next(iter(_spans(element)), None), "offset")
            if values.has_words(words) and (start is None or (str(start), words) not in seen):
                seen.add((str(start), words))
                claim = values.read_or_flag(where, _claim, element, sizes, words)
                yield replace(claim, extra=values.present(role=element.get("role")))
        for holder in result, *objects(result.get("documents")):
            for name, field in _fields("", holder.get("fields")):
                yield from _field(name, field, result, sizes)


def _elements(result: Json) -> Iterator[tuple[str, Json]]:
    lines = [
        # A line of Document Intelligence has a polygon, and is on the page that lists it.
        {"boundingRegions": {**line, "pageNumber": either(page, "pageNumber")}, **line}
        for page in objects(result.get("pages"))
        for line in objects(page.get("lines"))
    ]
    paragraphs, pairs = objects(result.get("paragraphs")), objects(either(result, "keyValuePairs"))
    for kind, elements in {
        "Paragraph": paragraphs,
        "Line": [] if paragraphs else lines,
        "Cell": _cells(result),
        "Value": [value for pair in pairs for value in objects(pair.get("value"))],
    }.items():
        yield from ((f"{kind} {number}", each) for number, each in enumerate(elements, 1))


def _cells(result: Json) -> list[Json]:
    return [cell for table in objects(result.get("tables")) for cell in objects(table.get("cells"))]


def _spans(element: Json) -> list[Json]:
    return objects(element.get("spans") or element.get("span"))


def _fields(path: str, fields: object) -> Iterator[tuple[str, Json]]:
    """The innermost fields, named as in `Items.2.Amount`."""
    named = fields.items() if isinstance(fields, dict) else enumerate(values.items(fields), 1)
    for name, field in named:
        inner = either(field, "valueArray") or either(field, "valueObject")
        if either(field, "valueType") in ("list", "dictionary"):  # The Form Recognizer SDK.
            inner = field.get("value")
        if inner:
            yield from _fields(f"{path}{name}.", inner)
        elif isinstance(field, dict):
            yield f"{path}{name}", field


def _field(name: str, field: Json, result: Json, sizes: dict[str, Json]) -> Iterator[ReadPart]:
    """Content Understanding gives only the value that it made of the words, such as an ISO date."""
    numbers = either(field, "valueNumber"), either(field, "valueInteger")
    number = next((each for each in numbers if each is not None), None)
    words = field.get("content") or either(field, "valueString")
    if not words and number is None:
        words = " ".join(_in_markdown(result, span) for span in _spans(field))
    words = _NOT_TEXT.sub("", str(words or ""))
    is_placed = bool(field.get("source") or either(field, "boundingRegions"))
    has_value = any(key.startswith("value") and key != "value_type" and field[key] for key in field)
    if is_placed and (values.has_words(words) or field.get("source")):
        figure = None if words or number is None else str(number)
        claim = values.read_or_flag(f"Field {name}", _claim, field, sizes, words, figure)
        yield replace(claim, id=name)
    elif not is_placed and (has_value or values.has_words(words)):
        yield Skipped(f"The field {name} cites no place, and was not checked.")


def _in_markdown(result: Json, span: Json) -> str:
    match span, result.get("markdown"):
        case {"offset": int(start), "length": int(length)}, str(markdown):
            return markdown[start : start + length]
    return ""


def _claim(element: Json, sizes: dict[str, Json], words: str, figure: str | None = None) -> Claim:
    places = list(_places(element))
    pages = tuple(dict.fromkeys(page for page, _ in places))
    corners = [coordinate for page, polygon in places if page == pages[0] for coordinate in polygon]
    region = _region(corners, sizes.get(str(pages[0]), {})) if corners else None
    return Claim("", pages=pages, quote=text(words), figure=figure, foreign_region=region)


def _places(element: Json) -> Iterator[tuple[int, list[object]]]:
    """Each page, with x, y, x, y and so on."""
    if source := text(element.get("source")):
        for segment in source.split(";"):
            if not (numbers := _SOURCE.fullmatch(segment)):
                raise InvalidClaim(f"Its source {values.shortened(segment)} is no place in a PDF.")
            page, *corners = numbers[1].split(",")
            # Four numbers are left, top, width and height.
            sides = values.sized_box(corners) if len(corners) == 4 else corners
            yield values.page_number(page), list(sides)
        return
    for place in objects(either(element, "boundingRegions")):
        yield values.page_number(either(place, "pageNumber")), list(_corners(place))


def _corners(place: Json) -> Iterator[object]:
    for item in values.items(place.get("polygon")):
        yield from (item.get("x"), item.get("y")) if isinstance(item, dict) else (item,)


def _region(corners: list[object], size: Json) -> ForeignRegion:
    box = values.box_around(corners)
    if size.get("width") and size.get("height"):
        return values.shares(box, size["width"], size["height"])
    return ForeignRegion(box.scaled(_POINTS_PER_INCH), Frame.POINTS)
