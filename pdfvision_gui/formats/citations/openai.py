"""File citations and file-search results of OpenAI's Responses, Assistants and vector stores."""

from __future__ import annotations

from collections.abc import Iterator

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.citations import answers, passages, values
from pdfvision_gui.formats.citations.answers import AnswerText
from pdfvision_gui.formats.citations.values import Json, ReadPart, dig, objects, text

_CITATIONS = ("file_citation", "container_file_citation", "url_citation")


def recognises(data: object) -> bool:
    return any(values.outermost(data, lambda part: _is_citation(part) or _is_result(part)))


def _is_citation(annotation: Json) -> bool:
    return annotation.get("type") in _CITATIONS


def _is_result(result: Json) -> bool:
    return "file_id" in result and "score" in result


def read(data: object) -> Iterator[ReadPart]:
    results = list(values.outermost(data, _is_result))
    names = {str(result["file_id"]): _file_name(result) for result in results}
    answer = AnswerText()
    number = 0
    for block in answers.text_blocks(_without_results(data)):
        annotations = list(filter(_is_citation, objects(block.get("annotations"))))
        piece = answer.add(_without_markers(block["text"], annotations))
        for annotation in annotations:
            number += 1
            at = answers.offset(annotation.get("start_index", annotation.get("index")), piece)
            claim = _citation(f"Citation {number}", annotation, names)
            answer.cite(claim, piece if at is None else Span(at, at))
    for claim in search_results(results):
        answer.cite(claim)
    return answer.items()


def search_results(data: object) -> Iterator[Claim]:
    for number, result in enumerate(values.outermost(data, _is_result), 1):
        # The API leaves the text out unless it is asked for.
        if words := result.get("text") or _joined(result.get("content")):
            metadata = values.mapping(result.get("attributes")) | {"file": _file_name(result)}
            yield from passages.claims(f"Result {number}", words, metadata)


def _without_results(data: object) -> list[Json]:
    """A page of a vector store's results has text blocks too, which are not the model's."""
    return [
        part
        for part in objects(data)
        if not _is_result(part) and not any(map(_is_result, objects(part.get("data"))))
    ]


def _without_markers(written: str, annotations: list[Json]) -> str:
    """Assistants write a marker such as 【4:0†source】, whose digits are no figures."""
    for marker in {each["text"] for each in annotations if isinstance(each.get("text"), str)}:
        written = written.replace(marker, " " * len(marker))
    return written


def _file_name(holder: Json) -> object:
    return holder.get("filename") or holder.get("file_name")


def _joined(content: object) -> str:
    return "\n".join(str(block.get("text") or "") for block in objects(content))


def _citation(where: str, annotation: Json, names: dict[str, object]) -> Claim:
    """It names a file, and no passage or page. What is checked is the sentence before it."""
    if annotation["type"] == "url_citation":
        return Claim("", problem=f"{where}: It is a url_citation, which cites no PDF.")
    file_id = annotation.get("file_id") or dig(annotation, "file_citation", "file_id")
    try:
        file = text(_file_name(annotation) or names.get(str(file_id)) or file_id)
        return Claim("", file, quote=text(dig(annotation, "file_citation", "quote")))
    except InvalidClaim as error:
        return Claim("", problem=f"{where}: {error}")
