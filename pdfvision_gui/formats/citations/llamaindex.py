"""The source nodes of a LlamaIndex response, with its answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.citations import passages, values
from pdfvision_gui.formats.citations.answers import AnswerText
from pdfvision_gui.formats.citations.values import Json, ReadPart, dig, objects

# CitationQueryEngine numbers its sources, and has the model refer to them as [1] or [1, 2].
_SOURCE_NUMBER = re.compile(r"Source (\d+):\s*")
_MARKER = re.compile(r"\[\d+(?:, ?\d+)*]")


def recognises(data: object) -> bool:
    return any(values.outermost(data, _is_node))


def _is_node(node: Json) -> bool:
    is_named = "id_" in node or "excluded_llm_metadata_keys" in node or "start_char_idx" in node
    is_scored = "score" in node and isinstance(node.get("node"), dict)
    return is_scored or (is_named and ("text" in node or "text_resource" in node))


def read(data: object) -> Iterator[ReadPart]:
    parts = objects(data)
    for response in (part for part in parts if "response" in part):
        yield from _response(response)
    yield from _response([part for part in parts if "response" not in part])


def _response(response: object) -> Iterator[ReadPart]:
    written = dig(response, "response")
    written = written if isinstance(written, str) else ""
    answer = AnswerText(_MARKER.sub(lambda marker: " " * len(marker[0]), written))
    marks: dict[str, list[Span | None]] = {}
    for marker in _MARKER.finditer(written):
        for source in re.findall(r"\d+", marker[0]):
            marks.setdefault(source, []).append(Span(marker.start(), marker.start()))
    for number, scored in enumerate(values.outermost(response, _is_node), 1):
        node = scored["node"] if isinstance(scored.get("node"), dict) else scored
        words = node.get("text") or dig(node, "text_resource", "text")
        spans: list[Span | None] = [None]
        if isinstance(words, str) and (numbered := _SOURCE_NUMBER.match(words)):
            words, spans = words[numbered.end() :], marks.get(numbered[1], spans)
        if values.has_words(words):
            for claim in passages.claims(f"Node {number}", words, _metadata(node)):
                for span in spans:
                    answer.cite(claim, span)
    return answer.items()


def _metadata(node: Json) -> Json:
    metadata = values.mapping(node.get("metadata") or node.get("extra_info"))
    # PyMuPDFReader gives the page, from 1, as the `source`.
    if str(metadata.get("source")).isdecimal():
        return {"page": metadata["source"], **metadata}
    return metadata
