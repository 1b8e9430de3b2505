"""LangChain's citation blocks, and its documents with the answer that a chain made from them."""

from __future__ import annotations

from collections.abc import Iterator

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.citations import answers, anthropic, openai, passages, places, values
from pdfvision_gui.formats.citations.answers import AnswerText
from pdfvision_gui.formats.citations.values import Json, ReadPart, dig, either, objects


def recognises(data: object) -> bool:
    return any(values.outermost(data, lambda part: _is_citation(part) or _is_document(part)))


def _is_citation(annotation: Json) -> bool:
    return annotation.get("type") in ("citation", "non_standard_annotation")


def _is_document(document: Json) -> bool:
    return "page_content" in document or "pageContent" in document


def read(data: object) -> Iterator[ReadPart]:
    answer = AnswerText()
    spans: dict[int, Span] = {}
    for block in answers.text_blocks(data):
        piece = answer.add(block["text"])
        spans |= {id(each): _span(each, piece) for each in objects(block.get("annotations"))}
    for number, citation in enumerate(values.outermost(data, _is_citation), 1):
        for claim in _citation(f"Citation {number}", citation):
            answer.cite(claim, spans.get(id(citation)))
    for chain in objects(data):
        answer.add("\n\n")
        answer.add(chain.get("answer") or chain.get("result"))
    for number, document in enumerate(values.outermost(data, _is_document), 1):
        metadata = values.mapping(document.get("metadata"))
        if page := dig(metadata, "loc", "pageNumber"):  # LangChain.js, which counts from 1.
            metadata = {**metadata, "page_number": page}
        words = either(document, "pageContent")
        if values.has_words(words):  # A blank page is a document too.
            for claim in passages.claims(f"Document {number}", words, metadata, from_zero=True):
                answer.cite(claim)
    for claim in openai.search_results(data):  # A block keeps them as OpenAI wrote them.
        answer.cite(claim)
    return answer.items()


def _span(citation: Json, piece: Span) -> Span:
    """Its indices are into the answer. OpenAI's single index is kept among the extras."""
    start, end = (answers.offset(citation.get(key), piece) for key in ("start_index", "end_index"))
    mark = answers.offset(dig(citation, "extras", "index"), piece)
    if start is not None and end is not None:
        return Span(start, max(start, end))
    return piece if mark is None else Span(mark, mark)


def _citation(where: str, citation: Json) -> list[Claim]:
    """What the block has no field for, such as Anthropic's pages, stands in its `extras`."""
    if citation["type"] != "citation":
        return [Claim("", problem=f"{where}: It is an annotation that LangChain did not know.")]
    extras = values.mapping(citation.get("extras"))
    words, title, url = (citation.get(key) for key in ("cited_text", "title", "url"))
    if "start_page_number" in extras:
        original = {**extras, "type": "page_location", "cited_text": words, "document_title": title}
        return [values.read_or_flag(where, anthropic.claim_of, original)]
    if str(url).startswith("http") and not places.names_pdf(str(url)):
        return [Claim("", problem=f"{where}: It cites a web page, which is no PDF.")]
    file = url if places.names_pdf(str(url)) else title or extras.get("file_id")
    return passages.claims(where, words, {**extras, "file": file}, from_zero=True)
