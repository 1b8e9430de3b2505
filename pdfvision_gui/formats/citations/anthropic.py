"""Citations in a message of Anthropic's API."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.text.layer import SOFT_HYPHEN
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, objects, text

_OF_DOCUMENTS = ("page_location", "char_location", "content_block_location")
# PDFium, a common source of such text, writes these for a hyphen at the end of a line.
_BROKEN_WORD = re.compile("[\x02\ufffe]\\s*")


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_citation))


def _is_citation(citation: Json) -> bool:
    return "cited_text" in citation and ("type" in citation or "start_page_number" in citation)


def read(data: object) -> Iterator[Claim]:
    cited = [
        (citation, block.get("text"))
        for block in values.outermost(data, lambda block: bool(_citations(block)))
        for citation in _citations(block)
    ]
    several = len({str(citation.get("document_index")) for citation, _ in cited}) > 1
    for number, (citation, statement) in enumerate(cited, 1):
        claim = values.read_or_flag(f"Citation {number}", _claim, citation, statement)
        # Untitled documents need a name, or they would all be taken for the same PDF.
        untitled = f"document {citation.get('document_index')}" if several else None
        yield replace(claim, file=claim.file or untitled)


def _citations(block: Json) -> list[Json]:
    return list(filter(_is_citation, [block, *objects(block.get("citations"))]))


def _claim(citation: Json, statement: object) -> Claim:
    kind = citation.get("type", "page_location")
    if kind not in _OF_DOCUMENTS:
        raise InvalidClaim(f"It is a {kind}, which cites no PDF.")
    pages: tuple[int, ...] = ()
    if kind == "page_location":
        first = values.page_number(citation.get("start_page_number"))
        after = values.page_number(citation.get("end_page_number") or first)
        pages = values.page_span(first, max(first, after - 1))
    quote = text(citation["cited_text"])
    return Claim(
        "",
        file=text(citation.get("document_title")),
        pages=pages,
        quote=quote and _BROKEN_WORD.sub(SOFT_HYPHEN, quote),
        statement=text(statement),
    )
