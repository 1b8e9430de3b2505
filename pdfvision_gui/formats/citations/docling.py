"""The texts and tables of a DoclingDocument, and the chunks that Docling's chunkers make of one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame, InvalidClaim
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, ReadPart, Skipped, dig, objects, text

_LIST_MARKER = re.compile(r"^\s*(?:[-*]|\d+\.|#+) ")
# A chunker writes a table as "row, column = value. row, column = value".
_TRIPLET_VALUE = re.compile(r" = (.*?)(?:\. (?=.* = )|$)")


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_document_or_chunk))


def _is_document_or_chunk(part: Json) -> bool:
    items = objects(part.get("texts")) + objects(part.get("tables"))
    return is_chunk(part) or any("prov" in item for item in items)


def is_chunk(chunk: Json) -> bool:
    return isinstance(chunk.get("text"), str) and bool(objects(dig(chunk, "meta", "doc_items")))


def read(data: object) -> Iterator[ReadPart]:
    for number, part in enumerate(values.outermost(data, _is_document_or_chunk), 1):
        if is_chunk(part):
            yield from chunk_claims(f"Chunk {number}", part)
            continue
        file = text(dig(part, "origin", "filename") or part.get("name"))
        for name, claim in (*_texts(part), *_tables(part)):
            yield replace(claim, id=name, file=file)
        for key in "key_value_items", "form_items":
            if any(dig(item, "graph", "cells") for item in objects(part.get(key))):
                yield Skipped(f"Docling's {key} are not read.")


def _texts(document: Json) -> Iterator[tuple[str, Claim]]:
    for index, item in enumerate(objects(document.get("texts"))):
        name = str(item.get("self_ref") or f"#/texts/{index}")
        parts = len(objects(item.get("prov"))) or 1
        # A formula that was not decoded has only `orig`.
        whole = item.get("text") or item.get("orig")
        for part in range(parts if values.has_words(whole) else 0):
            claim = values.read_or_flag(name, _text, document, item, whole, part)
            yield f"{name}.{part + 1}" if parts > 1 else name, claim


def _text(document: Json, item: Json, whole: object, part: int) -> Claim:
    places = objects(item.get("prov"))
    words = _words_at(str(whole), places, part) if places[1:] else text(whole)
    claim = _placed(document, words, places[part : part + 1])
    return replace(claim, extra=values.present(label=item.get("label")))


def _words_at(whole: str, places: list[Json], part: int) -> str:
    """A paragraph that runs over columns or pages has a place for each of its parts.

    Docling notes a part's span as if a space joined it on. Where it drops a hyphen instead, the
    part stands two characters earlier, which shows in where the next one starts.
    """
    spans = [place.get("charspan") for place in places]
    starts = [0] * len(spans) + [len(whole)]
    end = len(whole)
    for index in range(len(spans) - 1, 0, -1):
        match spans[index]:
            case [int(first), int(last)] if 0 < first <= last:
                starts[index] = first - 2 if last - end == 2 else first
                end = first - 1
            case _:
                raise InvalidClaim("It has several places, but no charspan divides its words.")
    start, end = starts[part : part + 2]
    is_broken = end < len(whole) and not whole[end - 1 : end].isspace()
    return whole[start:end].strip() + ("-" if is_broken else "")


def _tables(document: Json) -> Iterator[tuple[str, Claim]]:
    for index, table in enumerate(objects(document.get("tables"))):
        name = str(table.get("self_ref") or f"#/tables/{index}")
        places = objects(table.get("prov"))
        for number, cell in enumerate(objects(dig(table, "data", "table_cells")), 1):
            if values.has_words(cell.get("text")):
                # A cell does not say on which of a table's pages it stands.
                exact = len(places) == 1 and cell.get("bbox")
                at = [{**places[0], "bbox": cell["bbox"]}] if exact else places
                claim = values.read_or_flag(name, _placed, document, cell["text"], at)
                yield f"{name}.{number}", claim


def chunk_claims(where: str, chunk: Json) -> Iterator[Claim]:
    """A chunk joins the items that it was made of with line breaks, and keeps no text of theirs."""
    items = objects(dig(chunk, "meta", "doc_items"))
    lines = [line for line in chunk["text"].split("\n") if values.has_words(line)]
    has_table = any(item.get("label") in ("table", "document_index") for item in items)
    everywhere = [place for item in items for place in objects(item.get("prov"))]
    name = dig(chunk, "meta", "origin", "filename")
    for index, line in enumerate(lines):
        one_each = len(lines) == len(items) and not has_table
        places = objects(items[index].get("prov")) if one_each else everywhere
        cells = _cells(line) if has_table else []
        for words in filter(values.has_words, cells or [_LIST_MARKER.sub("", line)]):
            claim = values.read_or_flag(where, _placed, {}, words, places)
            yield replace(claim, file=str(name) if name else None)


def _cells(line: str) -> list[str]:
    return line.split("|") if line.startswith("|") else _TRIPLET_VALUE.findall(line)


def _placed(document: Json, words: object, places: list[Json]) -> Claim:
    """With a region only where there is one place."""
    pages = tuple(dict.fromkeys(values.page_number(place.get("page_no")) for place in places))
    region = None
    if len(places) == 1 and places[0].get("bbox"):
        region = _region(places[0]["bbox"], dig(document, "pages", str(pages[0]), "size"))
    return Claim("", pages=pages, quote=text(words), foreign_region=region)


def _region(bbox: object, size: object) -> ForeignRegion:
    origin = dig(bbox, "coord_origin") or "TOPLEFT"
    if origin not in ("TOPLEFT", "BOTTOMLEFT"):
        raise InvalidClaim(f"Its coord_origin {values.shortened(origin)} is unknown.")
    box, upward = values.box_around([dig(bbox, side) for side in "ltrb"]), origin == "BOTTOMLEFT"
    if size:
        return values.shares(box, dig(size, "width"), dig(size, "height"), upward=upward)
    return ForeignRegion(box, Frame.UNITS_UPWARD if upward else Frame.UNITS)
