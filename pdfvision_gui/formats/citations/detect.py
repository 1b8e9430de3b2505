"""Tell which tool wrote each part of some JSON, and read it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.core.page_ranges import format_ranges
from pdfvision_gui.formats.citations import (
    answers,
    anthropic,
    azure,
    columns,
    docling,
    gemini,
    json_file,
    langchain,
    llamaindex,
    openai,
    own,
    pdfvision,
    textract,
    unstructured,
    values,
    w3c,
)
from pdfvision_gui.formats.citations.answers import AnswerText
from pdfvision_gui.formats.citations.columns import ColumnKind
from pdfvision_gui.formats.citations.values import Json, ReadPart, Skipped, dig, objects


class Format(Protocol):
    def recognises(self, data: object) -> bool: ...

    def read(self, data: object) -> Iterable[ReadPart]: ...


FORMATS: dict[str, Format] = {
    "claims": own,
    "pdfvision": pdfvision,
    "anthropic": anthropic,
    "openai": openai,
    "gemini": gemini,
    "langchain": langchain,
    "llamaindex": llamaindex,
    "docling": docling,
    "unstructured": unstructured,
    "textract": textract,
    "azure": azure,
    "w3c": w3c,
}
_OWN = "claims"
_REPLIES = ("anthropic", "openai", "gemini", "langchain")
_FRAMEWORKS = ("langchain", "llamaindex")
_KEPT_BY_FRAMEWORKS = ("openai", "gemini", "docling", "unstructured")
"""Their blocks and nodes keep a copy of the provider's reply, or of the parser's output."""
_LISTS = ("claims", "citations")


def parts_of(data: object) -> list[Any]:
    """The rows, replies or results in `data`, out of their lists and envelopes."""
    listed = [part for each in values.items(data) for part in values.items(each)]
    return [row for part in json_file.with_streams_joined(listed) for row in _unwrapped(part)]


def read(parts: list[Any], name: str | None = None) -> Iterator[ReadPart]:
    """Each part in its own format, or only those in the format `name`."""
    groups = _by_format(parts, name)
    unknown = groups.pop(None, {})
    for found, group in groups.items():
        yield from FORMATS[str(found)].read(list(group.values()))
    for part in parts:
        if isinstance(part, Skipped):
            yield part
        elif isinstance(part, AnswerText):
            yield from part.items()
    # With no citation in sight, what belongs to a conversation is read as a memo.
    replies = {} if groups else {n: part for n, part in unknown.items() if _is_chat(part)}
    yield from _unknown_citations(list(replies.values()))
    if (numbers := unknown.keys() - replies) and (groups or replies):
        wanted = f"the format {name}" if name else "a known format"
        yield Skipped(f"Not in {wanted}, and not read: part {format_ranges(numbers)} of the file.")
    if name and name != _OWN:
        for other in _tools(list(groups.get(name, {}).values())):
            if other != name:
                yield Skipped(f"It also holds {other} citations, which were not read.")


def _by_format(parts: list[Any], name: str | None) -> dict[str | None, dict[int, Any]]:
    """The parts by their numbers, under the name of their format or under None."""
    formats = [_format_of(part, name) for part in parts]
    reply = next((each for each in formats if each in _REPLIES), None)
    rows = _OWN if _OWN in formats else None
    groups: dict[str | None, dict[int, Any]] = {}
    for number, (part, found) in enumerate(zip(parts, formats, strict=True), 1):
        if isinstance(part, Skipped | AnswerText):
            continue
        if not found and not _tools(part):
            # The uncited text of a reply; or a bad row, which is then reported as one.
            found = reply if reply and _is_chat(part) else rows
        groups.setdefault(found, {})[number] = part
    return groups


def _is_chat(part: object) -> bool:
    return any(values.outermost(part, answers.is_chat_part))


def _unknown_citations(reply: object) -> list[ReadPart]:
    """A reply is about to be read as a memo, which would lose the places that it cites."""
    if any(values.outermost(reply, lambda part: part.get("citations") or _is_plain_row(part))):
        return [Skipped("The reply has citations in an unknown form. Only its text was checked.")]
    return []


def _format_of(part: object, name: str | None) -> str | None:
    if name:
        return name if FORMATS[name].recognises(part) else None
    # Our own rows may carry anything in their extra columns, another tool's citation included.
    if _is_plain_row(part):
        return _OWN
    match _tools(part):
        case []:
            is_chat = answers.is_chat_part(part)
            return _OWN if own.recognises(part) and not is_chat else None
        case [found]:
            return found
        case several:
            raise InvalidClaim(
                f"It could be read as {' or '.join(several)}.",
                "Choose the format (--from on the command line).",
            )


def _is_plain_row(part: object) -> bool:
    """Azure's result has `figures` too, but as a list."""
    keys = (
        key for key, value in values.mapping(part).items() if not isinstance(value, list | dict)
    )
    return columns.is_plain_header(keys) and own.recognises(part)


def _tools(part: object) -> list[str]:
    """The other tools whose citations it holds."""
    found = [name for name, each in FORMATS.items() if name != _OWN and each.recognises(part)]
    if any(name in _FRAMEWORKS for name in found):
        return [name for name in found if name not in _KEPT_BY_FRAMEWORKS]
    return found


def _unwrapped(part: object) -> Iterator[Any]:
    """The rows in every list of an envelope. Its own file, page or claim goes for each of them."""
    if not isinstance(part, dict):
        yield part
        return
    lists = {key: rows for key, rows in part.items() if _holds_rows(key, rows, part)}
    if not lists:
        yield part
        return
    rest = {key: value for key, value in part.items() if key not in lists}
    named = columns.named_columns(key for key in rest if not isinstance(rest[key], list | dict))
    if named.keys() & {ColumnKind.QUOTE, ColumnKind.FIGURE}:
        yield rest
    inherited = (ColumnKind.FILE, ColumnKind.CLAIM, ColumnKind.SHA256, *columns.PLACES)
    shared = {column: named[column][0] for column in inherited if column in named}
    for rows in lists.values():
        for row in values.items(rows):
            yield from _unwrapped(_inheriting(row, rest, shared))
    for key, value in rest.items():
        if (key in _LISTS and isinstance(value, list)) or _tools(value):
            yield from values.items(value)
    if isinstance(answer := dig(part, "answer"), str):
        yield AnswerText(answer)


def _holds_rows(key: str, value: object, envelope: Json) -> bool:
    """A report's matches and a result's fields have a `quote` or a `value` too, but are no rows."""
    rows = [row for row in objects(value) if not _tools(row)]
    if key in _LISTS and own.recognises(rows):
        return True
    if isinstance(value, dict):
        return any(_holds_rows(inner, value[inner], value) for inner in _LISTS if inner in value)
    is_plain = any(map(_is_plain_row, rows))
    return is_plain and (bool(envelope.keys() & set(_LISTS)) or not _tools(envelope))


def _inheriting(row: object, envelope: Json, shared: dict[ColumnKind, str]) -> object:
    if not isinstance(row, dict):
        return row
    has = set(columns.named_columns(row))
    has |= columns.PLACES if has & columns.PLACES else set()
    return {key: envelope[key] for column, key in shared.items() if column not in has} | row
