"""Places in a document that a reader can go to."""

from __future__ import annotations

import re
from typing import NamedTuple

from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box

_NUMBER = r"-?\d+(?:\.\d+)?"
_PAGE = re.compile(r"(?:\bpages?|\bp\.|(?<!\S)-p)[\"']?\s*[=:]?\s*(\d{1,9})\b", re.IGNORECASE)
_FOUR = r"\s*,\s*".join([_NUMBER] * 4)
_NAMED_LIST = re.compile(rf"(?:viewrect|region)\W{{0,4}}?({_FOUR})", re.IGNORECASE)
_KEYED = re.compile(rf"\b(x|y|width|height)[\"']?\s*[=:]\s*[\"']?({_NUMBER})")


class Destination(NamedTuple):
    """A page, and optionally a box on it. A box without size is a point to scroll to."""

    page: int | None
    box: Box | None = None


class OutlineEntry(NamedTuple):
    level: int
    title: str
    target: Destination


class PageLink(NamedTuple):
    box: Box
    target: Destination | str
    """A place in this document, or an outside address."""


def parse_destination(text: str) -> Destination | None:
    """The region in a pasted `page=…&viewrect=…`, report entry or crop command, if it has one."""
    # A report entry lists `bbox` before `region`, and the later numbers win.
    keyed = dict(_KEYED.findall(text))
    if listed := _NAMED_LIST.search(text):
        numbers = listed[1]
    elif len(keyed) == 4:
        numbers = ",".join(keyed[key] for key in ("x", "y", "width", "height"))
    elif re.fullmatch(_FOUR, text.strip()) and not re.fullmatch(r"\d+(,\d{3})+", text.strip()):
        numbers = text
    else:
        return None
    page = _PAGE.search(text)
    try:
        return Destination(int(page[1]) if page else None, Box.parse(numbers))
    except InvalidArgument:
        return None
