"""Reports as XML: numbers and names become attributes, text and lists become elements."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins

from pdfvision_gui.formats.plain import printable
from pdfvision_gui.formats.reports.model import CompactReport, Report

Keys = dict[str, Any]

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_IN_TEXT = str.maketrans(_ESCAPES)
_IN_ATTRIBUTE = str.maketrans({**_ESCAPES, '"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_ITEM_NAMES = {
    "annotations": "annotation",
    "associatedText": "text",
    "attachments": "document",
    "blocks": "block",
    "boxes": "box",
    "cells": "cell",
    "diff": "change",
    "formFields": "field",
    "lines": "line",
    "links": "link",
    "matches": "match",
    "options": "option",
    "overview": "page",
    "pageDiagnostics": "page",
    "pages": "page",
    "pageUserUnits": "page",
    "queries": "query",
    "regions": "region",
    "rows": "row",
    "sources": "source",
    "tables": "table",
    "visualRegions": "region",
    "warnings": "warning",
    "words": "word",
}
_UNWRAPPED = ("blocks", "boxes", "cells", "lines", "rows")
_WORD_LISTS = ("flags", "pagesNeedingOcr")
_TEXT_ELEMENTS = {
    "metadata": ("title", "author", "subject", "creator"),
    "match": ("text", "context"),
    "page": ("text",),
    "ocr": ("text",),
}
_ORDER = {("page", "text"): 1, ("match", "text"): -1, ("match", "context"): 1}
_CONTENT = dict.fromkeys(("cell", "line", "text", "word"), "text") | dict.fromkeys(
    ("unreadableSource", "warning"), "message"
)


def to_xml(report: Report) -> str:
    if isinstance(report, CompactReport):
        lines = _element("matches", to_builtins(report), unwrapped=("matches",))
    else:
        lines = _element("document", to_builtins(report))
    return "\n".join(lines) + "\n"


def _element(name: str, record: Keys, unwrapped: tuple[str, ...] = _UNWRAPPED) -> Iterator[str]:
    attributes, content = "", None
    children: list[str] = []
    for key, value in sorted(
        _flattened(name, record), key=lambda pair: _ORDER.get((name, pair[0]), 0)
    ):
        if value is None:
            continue
        if key == _CONTENT.get(name):
            content = value
        elif key in _TEXT_ELEMENTS.get(name, ()):
            own_lines = name != "match" and key == "text"
            children.append(_text_element(key, f"\n{value}\n" if own_lines else value))
        elif isinstance(value, dict):
            children += _element(key, value)
        elif isinstance(value, list) and key not in _WORD_LISTS:
            items = [line for item in value for line in _item(_ITEM_NAMES[key], item)]
            children += items if key in unwrapped else _wrapped(key, "", items)
        else:
            attributes += f' {key}="{printable(_scalar(value)).translate(_IN_ATTRIBUTE)}"'
    if content is None:
        yield from _wrapped(name, attributes, children)
    else:
        yield _text_element(name, content, attributes)


def _flattened(name: str, record: Keys) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if key in ("bbox", "quality") or (name, key) == ("region", "region"):
            yield from value.items()
        elif key == "region":
            yield from ((f"region{side.title()}", number) for side, number in value.items())
        else:
            yield "no" if key == name == "page" else key, value


def _item(name: str, item: Keys | str) -> Iterator[str]:
    return _element(name, item) if isinstance(item, dict) else iter([_text_element(name, item)])


def _wrapped(name: str, attributes: str, children: list[str]) -> list[str]:
    return (
        [f"<{name}{attributes}>", *children, f"</{name}>"]
        if children
        else [f"<{name}{attributes}/>"]
    )


def _text_element(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{printable(text).translate(_IN_TEXT)}</{name}>"


def _scalar(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)
