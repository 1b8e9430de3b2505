"""The grounding metadata of a Gemini reply, from the Gemini API or Vertex AI."""

from __future__ import annotations

from collections.abc import Iterator

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.citations import answers, passages, values
from pdfvision_gui.formats.citations.answers import AnswerText
from pdfvision_gui.formats.citations.values import Json, ReadPart, dig, either, objects


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_grounding))


def _is_grounding(metadata: Json) -> bool:
    return bool(objects(either(metadata, "groundingChunks")))


def read(data: object) -> Iterator[ReadPart]:
    answer = AnswerText("".join(block["text"] for block in answers.text_blocks(data)))
    for grounding in values.outermost(data, _is_grounding):
        chunks = values.items(either(grounding, "groundingChunks"))
        used = set()
        for support in objects(either(grounding, "groundingSupports")):
            span = _segment(answer, support.get("segment"))
            for index in values.items(either(support, "groundingChunkIndices")):
                known = isinstance(index, int) and 0 <= index < len(chunks)
                used.add(index if known else None)
                for claim in _claims(f"Chunk {index}", chunks[index] if known else None):
                    answer.cite(claim, span)
        for index, chunk in enumerate(chunks):
            for claim in [] if index in used else _claims(f"Chunk {index}", chunk):
                answer.cite(claim)
    return answer.items()


def _segment(answer: AnswerText, segment: object) -> Span | None:
    """Its indices count bytes of UTF-8 within one part, so its text is the surer guide."""
    whole, words = answer.text.encode(errors="replace"), dig(segment, "text")
    start, end = (
        len(whole[: at if isinstance(at, int) else 0].decode(errors="ignore"))
        for at in (either(segment, "startIndex"), either(segment, "endIndex"))
    )
    if not isinstance(words, str) or answer.text[start:end] == words:
        return Span(start, end) if start < end else None
    if (found := answer.text.find(words)) >= 0:
        return Span(found, found + len(words))
    answer.add("\n\n")  # The metadata was saved without the answer.
    return answer.add(words)


def _claims(where: str, chunk: object) -> list[Claim]:
    if chunk is None:
        return [Claim("", problem=f"{where}: The reply has no such chunk.")]
    if not isinstance(context := either(chunk, "retrievedContext"), dict):
        return [Claim("", problem=f"{where}: It is a web page or a place, which is no PDF.")]
    rag = either(context, "ragChunk")
    pages = either(rag, "pageSpan")
    metadata = {
        "file": context.get("title"),
        "uri": context.get("uri"),
        "page": either(context, "pageNumber") or either(pages, "firstPage"),
        "last_page": either(pages, "lastPage"),
    }
    if str(metadata["uri"]).lower().endswith(".pdf"):
        del metadata["file"]
    return passages.claims(where, context.get("text") or dig(rag, "text"), metadata)
