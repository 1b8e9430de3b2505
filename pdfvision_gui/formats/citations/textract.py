"""The replies of Amazon Textract: lines, table cells, form fields, answers and expense fields."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, ForeignRegion, Frame
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, ReadPart, Skipped, dig, objects, text

_MADE_OF_WORDS = ("CELL", "KEY_VALUE_SET")
_GIVE_ALL = "Give all replies of the job together."


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_reply))


def _is_reply(reply: Json) -> bool:
    lists = reply.get("Blocks"), reply.get("ExpenseDocuments")
    return "JobStatus" in reply or any(isinstance(each, list) for each in lists)


def read(data: object) -> Iterator[ReadPart]:
    # A long result comes as several replies, cut anywhere.
    replies = list(values.outermost(data, _is_reply))
    expenses = [each for reply in replies for each in objects(reply.get("ExpenseDocuments"))]
    blocks = [block for part in replies + expenses for block in objects(part.get("Blocks"))]
    yield from _expense_fields(expenses)
    yield from _blocks(blocks)
    yield from _gaps(replies, blocks)


def _blocks(blocks: list[Json]) -> Iterator[Claim]:
    by_id = {str(block.get("Id")): block for block in blocks}
    questions = {
        answer: dig(block, "Query", "Text") for block in blocks for answer in _ids(block, "ANSWER")
    }
    # Words only repeat the lines and cells that they are part of.
    has_lines = any(block.get("BlockType") == "LINE" for block in blocks)
    in_cells = {
        word
        for block in blocks
        if block.get("BlockType") in _MADE_OF_WORDS
        for word in _ids(block, "CHILD")
    }
    for number, block in enumerate(blocks, 1):
        name, kind, words = str(block.get("Id") or ""), block.get("BlockType"), block.get("Text")
        if kind in _MADE_OF_WORDS and not words:
            children = (dig(by_id.get(child), "Text") for child in _ids(block, "CHILD"))
            words = " ".join(map(str, filter(None, children)))
        if values.has_words(words) and not (kind == "WORD" and (has_lines or name in in_cells)):
            claim = values.read_or_flag(f"Block {number}", _claim, words, block, block.get("Page"))
            question = questions.get(name)
            yield replace(claim, id=name, statement=str(question) if question else None)


def _ids(block: Json, kind: str) -> list[str]:
    related = (each for each in objects(block.get("Relationships")) if each.get("Type") == kind)
    return [str(name) for each in related for name in values.items(each.get("Ids"))]


def _expense_fields(expenses: list[Json]) -> Iterator[Claim]:
    """Those of the summary and of each line item."""
    fields = values.outermost(expenses, lambda field: "ValueDetection" in field)
    for number, field in enumerate(fields, 1):
        value, page = field["ValueDetection"], field.get("PageNumber")
        if values.has_words(words := dig(value, "Text")):
            claim = values.read_or_flag(f"Expense field {number}", _claim, words, value, page)
            kind, label = dig(field, "Type", "Text"), dig(field, "LabelDetection", "Text")
            yield replace(claim, extra=values.present(field=kind, label=label))


def _claim(words: object, located: Json, page: object) -> Claim:
    region = None
    if box := dig(located, "Geometry", "BoundingBox"):
        sides = [dig(box, side) for side in ("Left", "Top", "Width", "Height")]
        region = ForeignRegion(values.sized_box(sides), Frame.SHARES)
    # The calls that take a single page leave its number out.
    pages = (1 if page is None else values.page_number(page),)
    return Claim("", pages=pages, quote=text(words), foreign_region=region)


def _gaps(replies: list[Json], blocks: list[Json]) -> Iterator[Skipped]:
    """No reply says which it is, so a missing one shows only in what the others refer to."""
    for status in dict.fromkeys(str(reply.get("JobStatus", "SUCCEEDED")) for reply in replies):
        if status != "SUCCEEDED":
            yield Skipped(f"The Textract job's status is {status}, so its result is not whole.")
    if all(reply.get("NextToken") for reply in replies):
        yield Skipped(f"The last Textract reply is missing: each has a NextToken. {_GIVE_ALL}")
    elif any(reply.get("NextToken") or "JobStatus" in reply for reply in replies):
        present = {str(block.get("Id")) for block in blocks}
        children = {child for block in blocks for child in _ids(block, "CHILD")}
        pages = {str(block.get("Page")) for block in blocks if block.get("BlockType") == "PAGE"}
        stated = dig(replies[0], "DocumentMetadata", "Pages")
        if absent := children - present:
            lack = f"the others refer to {counted(len(absent), 'block')} that none holds"
        elif blocks and isinstance(stated, int) and len(pages) < stated:
            lack = f"the others begin {len(pages)} of the job's {counted(stated, 'page')}"
        else:
            return
        yield Skipped(f"A Textract reply is missing: {lack}. {_GIVE_ALL}")
