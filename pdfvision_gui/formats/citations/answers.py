"""A model's answer: its text, and the sentence that each citation stands behind.

The cited passage is nearly always real. The sentence is where an error would be.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.citations import values
from pdfvision_gui.formats.citations.values import Json, ReadPart, Uncited, dig, objects

_ABBREVIATION = r"(?<!\b[A-Z])(?<!\b(?:vs|Co|No|Mr|Ms|pp))(?<!\b(?:Inc|Ltd))(?<!\bCorp)(?<!\bp)"
# The rows of a Markdown table stay together, as their figures need its header.
_SENTENCE_END = re.compile(
    rf"{_ABBREVIATION}[.!?][\"”’)*]*(?: +(?=[^a-z ])(?![^\n]*\|)|\Z)|(?<!\|)\n+|\n+(?!\|)"
)
_CHAT_TYPES = {
    *("text", "output_text", "message", "thinking", "redacted_thinking", "reasoning", "ai"),
    *("human", "system", "tool", "tool_use", "tool_result", "tool_call", "server_tool_use"),
}


class AnswerText:
    """Takes the text piece by piece, and each citation with the stretch that it supports."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self._cited: list[tuple[Span | None, Claim]] = []

    def add(self, text: object) -> Span:
        start = len(self.text)
        self.text += text if isinstance(text, str) else ""
        return Span(start, len(self.text))

    def cite(self, claim: Claim, span: Span | None = None) -> None:
        """An empty `span` is a mark that follows what it supports. None ties it to no words."""
        self._cited.append((span, claim))

    def items(self) -> Iterator[ReadPart]:
        """Each citation with its sentence as the statement, then the sentences that have none."""
        ends = sorted({0, len(self.text), *(m.end() for m in _SENTENCE_END.finditer(self.text))})
        statements = self._statements(ends)
        for span, claim in self._cited:
            statement = self.text[slice(*statements[span])].strip(" \n,;") if span else None
            yield replace(claim, statement=statement or claim.statement)
        files = {claim.file for _, claim in self._cited if not claim.problem}
        file = files.pop() if len(files) == 1 else None
        done = 0
        for start, end in [*sorted(statements.values()), (len(self.text), len(self.text))]:
            cuts = [done, *ends[bisect_right(ends, done) : bisect_left(ends, start)], start]
            for left, right in pairwise(cuts):
                if values.has_words(sentence := self.text[left:right].strip()):
                    yield Uncited(Claim("", file, statement=sentence))
            done = max(done, end)

    def _statements(self, ends: list[int]) -> dict[Span, Span]:
        """Each cited stretch, grown to its sentence but not into the stretch of another citation.

        Models cite fragments: "In 2018 " is followed by a cited "sales were $32.8 billion".
        """
        spans = sorted({span for span, _ in self._cited if span})
        grown: dict[Span, Span] = {}
        for index, span in enumerate(spans):
            last = len(self.text[: span.end].rstrip()) - 1
            start = ends[max(0, bisect_right(ends, min(span.start, last)) - 1)]
            end = ends[min(bisect_right(ends, last), len(ends) - 1)]
            if self.text[start : span.start].rstrip().endswith(":") and self._is_capital(
                span.start
            ):
                start = span.start
            if index and span.start >= (before := spans[index - 1]).end:
                if not values.has_words(self.text[before.end : span.end]):
                    grown[span] = grown[before]  # A second mark behind the same words.
                    continue
                start = max(start, grown[before].end)
            following = spans[index + 1] if spans[index + 1 :] else None
            if following and following.start < end:
                between = self.text[span.end : following.end]
                end = span.end if values.has_words(between) else end
            grown[span] = Span(start, end)
        return grown

    def _is_capital(self, position: int) -> bool:
        return self.text[position : position + 1].isupper()


def offset(value: object, within: Span) -> int | None:
    """Where an index into one piece of the answer stands in all of it."""
    if not isinstance(value, int):
        return None
    return min(within.start + max(value, 0), within.end)


def is_chat_part(part: object) -> bool:
    """A message or a block that belongs to a conversation, whether or not it cites anything."""
    keys = "role", "choices", "candidates"
    return isinstance(part, dict) and (
        str(part.get("type")) in _CHAT_TYPES or any(key in part for key in keys)
    )


def text_blocks(data: object) -> Iterator[Json]:
    """The model's own text in any maker's reply, as blocks with `text`.

    A blank line follows each message. Prompts, thoughts and the results of tools are left out.
    """
    for part in objects(data):
        kind, text = part.get("type"), part.get("text")
        if _is_not_answer(part):
            continue
        if isinstance(text, dict) and "value" in text:  # OpenAI's Assistants.
            yield {**text, "text": text["value"]}
        elif isinstance(text, str) and (kind in ("text", "output_text", None)):
            yield part
        elif isinstance(part.get("content"), str):
            if part.get("role") or kind in ("ai", "AIMessageChunk"):
                yield {**part, "text": part["content"] + "\n\n"}
        else:
            for inner in part.values():
                yield from text_blocks(inner)
            if kind == "message" or part.get("role") == "assistant":
                yield {"text": "\n\n"}


def _is_not_answer(part: Json) -> bool:
    kind = str(part.get("type"))
    return (
        bool(part.get("thought"))
        or part.get("role") not in (None, "assistant", "model")
        or kind in ("human", "system", "document", "reasoning", "search_result")
        or bool(re.search(r"tool|_call", kind))
        or values.either(part, "groundingChunks") is not None
    )


def reply_text(data: Iterable[object]) -> str:
    """The answer in a reply that cites nothing."""
    parts = [part for part in data if any(values.outermost(part, is_chat_part))]
    written = "".join(block["text"] for block in text_blocks(parts))
    chains = (dig(part, key) for part in data for key in ("answer", "response", "output_text"))
    return (written or "\n\n".join(text for text in chains if isinstance(text, str))).strip()
