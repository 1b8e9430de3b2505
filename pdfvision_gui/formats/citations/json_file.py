"""JSON as tools save it: one document, JSON Lines, or the events of a streamed reply."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, Self

from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.formats.citations.values import Json, Skipped, dig, mapping, objects

_JSON = re.compile(r'\s*(?:\{\s*["}\']|\{\s*\w+:|\[\s*[][{]|\[\s*"[^"\n]*"\s*[],])')
_EVENTS = re.compile(r"\s*(?::.*\s+)*(?:event: ?\S+\s+)?data: ?\{")
_EVENT_DATA = re.compile(r"^data: ?(?!\[DONE])([^\r\n]*)", re.MULTILINE)
_NOT_BLANK = re.compile(r"\S")
_ANTHROPIC_EVENT = re.compile(r"ping|error|(?:message|content_block)_(?:start|delta|stop)")
# The SDK's stream helper adds these to the raw events, which they repeat.
_SDK_EVENTS = ("text", "citation", "thinking", "signature", "input_json")
_CUT_SHORT = Skipped("The stream breaks off before the end of its reply.")


def is_json(text: str) -> bool:
    return bool(_JSON.match(text) or _EVENTS.match(text))


def documents(text: str) -> list[Any]:
    """One, or several in a row."""
    if _EVENTS.match(text):
        text = "\n".join(_EVENT_DATA.findall(text))
    decoder = json.JSONDecoder(parse_float=_Written, parse_constant=lambda _: None, strict=False)
    found, end = [], 0
    while more := _NOT_BLANK.search(text, end):
        try:
            document, end = decoder.raw_decode(text, more.start())
        except ValueError as error:
            raise InvalidClaim(f"It is not valid JSON. {error}.", "Correct it there.") from None
        found.append(document)
    return found


class _Written(float):
    """A number that keeps its spelling, since the figure 1.50 claims more than 1.5 does."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling)
        return number

    def __str__(self) -> str:
        return self.spelling


def with_streams_joined(parts: list[Any]) -> Iterator[Any]:
    """`parts`, with the events of each stream put together as its reply would have come."""
    kinds = [str(dig(part, "type")) for part in parts]
    if "content_block_delta" in kinds or "content_block_start" in kinds:
        is_event = [bool(_ANTHROPIC_EVENT.fullmatch(k)) or k in _SDK_EVENTS for k in kinds]
        yield from _anthropic([part for part, own in zip(parts, is_event, strict=True) if own])
    elif any(kind.startswith("response.") for kind in kinds):
        is_event = [kind.startswith("response.") for kind in kinds]
        # OpenAI's last event repeats the whole response.
        whole = [part for part in parts if dig(part, "type") == "response.completed"]
        items = [part for part in parts if dig(part, "type") == "response.output_item.done"]
        yield from whole or [*items, _CUT_SHORT]
    else:
        is_event = [dig(part, "object") == "chat.completion.chunk" for part in parts]
        choices = (each for part in parts for each in objects(dig(part, "choices"))[:1])
        if any(is_event):
            text = "".join(str(dig(choice, "delta", "content") or "") for choice in choices)
            yield {"role": "assistant", "content": text}
    yield from (part for part, own in zip(parts, is_event, strict=True) if not own)


def _anthropic(events: list[Json]) -> Iterator[Json | Skipped]:
    messages: list[dict[str, Json]] = [{}]
    for event in events:
        kind, delta = event["type"], event.get("delta")
        if kind == "message_start":
            messages.append({})
        elif kind in ("content_block_start", "content_block_delta"):
            start = mapping(event.get("content_block")) or {"type": "text"}
            fresh = {**start, "citations": objects(start.get("citations"))}
            block = messages[-1].setdefault(str(event.get("index")), fresh)
            block["text"] = f"{block.get('text') or ''}{dig(delta, 'text') or ''}"
            block["citations"] += objects(dig(delta, "citation"))
    for blocks in filter(None, messages):
        yield {"type": "message", "role": "assistant", "content": list(blocks.values())}
    kinds = [event["type"] for event in events]
    if "error" in kinds or kinds.count("message_stop") < kinds.count("message_start"):
        yield _CUT_SHORT
