"""The blocks of an Amazon Textract response."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, dig, objects, text


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_response))


def _is_response(response: Json) -> bool:
    return isinstance(response.get("Blocks"), list)


def read(data: object) -> Iterator[Claim]:
    # A long result comes as several responses, cut anywhere.
    responses = values.outermost(data, _is_response)
    blocks = [block for response in responses for block in objects(response["Blocks"])]
    questions = {
        str(answer): dig(block, "Query", "Text")
        for block in blocks
        for relationship in objects(block.get("Relationships"))
        for answer in values.items(relationship.get("Ids"))
        if "Query" in block
    }
    # Words only repeat their lines.
    has_lines = any(block.get("BlockType") == "LINE" for block in blocks)
    for number, block in enumerate(blocks, 1):
        if block.get("Text") and not (has_lines and block.get("BlockType") == "WORD"):
            name = str(block.get("Id") or "")
            claim = values.read_or_flag(f"Block {number}", _claim, block, questions.get(name))
            yield replace(claim, id=name)


def _claim(block: Json, question: object) -> Claim:
    region = None
    if box := dig(block, "Geometry", "BoundingBox"):
        sides = [dig(box, side) for side in ("Left", "Top", "Width", "Height")]
        region = ForeignRegion(values.sized_box(sides), Frame.SHARES)
    page = block.get("Page")
    return Claim(
        "",
        # The calls that take a single page leave its number out.
        pages=(1 if page is None else values.page_number(page),),
        quote=text(block["Text"]),
        statement=text(question),
        foreign_region=region,
    )
