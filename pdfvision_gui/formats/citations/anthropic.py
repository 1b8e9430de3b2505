"""Citations in a message of Anthropic's API."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.text.layer import SOFT_HYPHEN
from pdfvision_gui.formats.citations import answers, places, values
from pdfvision_gui.formats.citations.answers import AnswerText
from pdfvision_gui.formats.citations.places import CitedPages
from pdfvision_gui.formats.citations.values import Json, ReadPart, objects, text

_OF_DOCUMENTS = ("page_location", "char_location", "content_block_location")
# PDFium, a common source of such text, writes these for a hyphen at the end of a line.
_BROKEN_WORD = re.compile("[\x02\ufffe]\\s*")


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_citation))


def _is_citation(citation: Json) -> bool:
    kind = str(citation.get("type"))
    return "cited_text" in citation and (
        kind.endswith("_location") or "start_page_number" in citation
    )


def read(data: object) -> Iterator[ReadPart]:
    answer = AnswerText()
    cited = [
        (citation, span)
        for block in answers.text_blocks(data)
        for span in [answer.add(block["text"])]
        for citation in objects(block.get("citations"))
    ]
    in_blocks = {id(citation) for citation, _ in cited}
    bare = [each for each in values.outermost(data, _is_citation) if id(each) not in in_blocks]
    citations = [*cited, *((citation, None) for citation in bare)]
    several = len({str(citation.get("document_index")) for citation, _ in citations}) > 1
    for number, (citation, span) in enumerate(citations, 1):
        claim = values.read_or_flag(f"Citation {number}", claim_of, citation)
        # Untitled documents need a name, or they would all be taken for the same PDF.
        untitled = f"document {citation.get('document_index')}" if several else None
        answer.cite(replace(claim, file=claim.file or untitled), span)
    return answer.items()


def claim_of(citation: Json) -> Claim:
    kind = citation.get("type", "page_location")
    file, pages = text(citation.get("document_title")), CitedPages()
    if kind == "search_result_location":
        file, pages = _search_result(citation)
    elif kind == "page_location":
        first = values.page_number(citation.get("start_page_number"))
        after = values.page_number(citation.get("end_page_number") or first)
        pages = CitedPages(values.page_span(first, max(first, after - 1)))
    elif kind not in _OF_DOCUMENTS:
        raise InvalidClaim(f"It is a {kind}, which cites no PDF.")
    quote = _BROKEN_WORD.sub(SOFT_HYPHEN, text(citation.get("cited_text")) or "")
    return Claim("", file, pages.numbers, quote or None, page_label=pages.label)


def _search_result(citation: Json) -> tuple[str | None, CitedPages]:
    """`source` and `title` are the caller's own words, so either may name the PDF or the page."""
    (source, in_source), (title, in_title) = (
        places.split_reference(text(citation.get(key)) or "") for key in ("source", "title")
    )
    file = source if places.names_pdf(source) or not title else title
    return file or None, in_source if any(in_source) else in_title
