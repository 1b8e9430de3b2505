"""What a column's heading or a JSON key means, however its writer put it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache


class ColumnKind(StrEnum):
    ID = "id"
    FILE = "file"
    PAGE = "page"
    PAGE_INDEX = "page index"
    """Counted from 0."""
    PAGE_LABEL = "page label"
    """As it is printed."""
    LAST_PAGE = "last page"
    QUOTE = "quote"
    FIGURE = "figure"
    CLAIM = "claim"
    REGION = "region"
    SHA256 = "sha256"
    REFERENCE = "reference"
    """Free text that may name a file and a page, as in "report.pdf, p. 7"."""


CHECKED = frozenset({ColumnKind.QUOTE, ColumnKind.FIGURE, ColumnKind.CLAIM})
PLACES = frozenset({ColumnKind.PAGE, ColumnKind.PAGE_INDEX, ColumnKind.PAGE_LABEL})

_PAGE = r"(?:pages?|pgs?|pp?|seiten?|p[aá]ginas?|pagine|sida|side|strona|страница|ページ|页码?|頁)"
_WHOSE = r"(?:source|src|cited|citation|pdf|doc|document|evidence|supporting|ref|reference|on)*"
_WHICH = rf"{_WHOSE}(?:exact|verbatim|direct|original|claimed|reported|stated)?"
_NUMBER = r"(?:no|nos|nr|num|numbers?|nummer|zahl|refs?|references?|range|cited|inpdf|pdf)?"
# Of several headings for one column the earliest pattern wins, so the plainest stands first.
_HEADINGS = [
    (ColumnKind.ID, r"id|claimid"),
    (ColumnKind.FILE, r"file|filename|filepath|pdf|document"),
    (ColumnKind.FILE, rf"{_WHOSE}(?:file|pdf|document|doc|datei)(?:name|path|title)?"),
    (ColumnKind.PAGE_INDEX, rf"{_WHOSE}{_PAGE}(?:index|idx|0based|zerobased)"),
    (ColumnKind.PAGE_LABEL, rf"{_WHOSE}(?:{_PAGE}(?:label|printed)|printed{_PAGE}{_NUMBER})"),
    (ColumnKind.LAST_PAGE, rf"(?:end|last|to){_PAGE}{_NUMBER}|{_PAGE}(?:end|to)"),
    # A pack's workbook has the page that was cited, and the page where the evidence is.
    (ColumnKind.PAGE, r"citedpages?"),
    (ColumnKind.PAGE, r"page"),
    (ColumnKind.PAGE, rf"{_WHOSE}(?:start|first|from)?{_PAGE}(?:start|from)?{_NUMBER}"),
    (ColumnKind.QUOTE, r"quotes?|quotations?"),
    (
        ColumnKind.QUOTE,
        rf"{_WHICH}(?:quotes?|quotations?|excerpt|passage|snippet|zitat|wording)(?:text)?",
    ),
    (ColumnKind.QUOTE, r"(?:quoted|cited|source|supporting|evidence|exact|verbatim)(?:text|words)"),
    (ColumnKind.FIGURE, r"figures?"),
    (ColumnKind.FIGURE, r"(?:cited|claimed|reported|stated)?(?:figures?|amounts?|value|betrag)"),
    (ColumnKind.CLAIM, r"claim|statement"),
    (ColumnKind.CLAIM, r"(?:claim|statement|assertion|sentence)(?:text)?"),
    (ColumnKind.REGION, r"region|bbox|boundingbox"),
    (ColumnKind.SHA256, r"sha256"),
    (ColumnKind.REFERENCE, r"sources?|references?|ref|citation|cite|location|where|quelle|url|uri"),
]
_TELLING_WORD = re.compile(
    rf"{_PAGE}|quot(?:es?|ed|ations?)|excerpts?|passages?|figures?|amounts?", re.IGNORECASE
)
# "Quote status" and "total_pages" describe a citation; they are not part of it.
_ABOUT_WORD = re.compile(
    r"id|type|kind|status|count|total|size|width|height|length|ok|found|checked|verified|notes?"
    r"|comments?|score|by|date|units?|expect(?:ed)?|image|url",
    re.IGNORECASE,
)


def named_columns(headings: Iterable[str]) -> dict[ColumnKind, list[str]]:
    """For each of our columns that is there, the headings that stand for it, the best first."""
    meanings = sorted(
        (meaning, position, heading)
        for position, heading in enumerate(headings)
        if (meaning := _meaning(heading)) is not None
    )
    named: dict[ColumnKind, list[str]] = {}
    for meaning, _, heading in meanings:
        named.setdefault(_HEADINGS[meaning][0], []).append(heading)
    return named


def is_header(headings: Iterable[str]) -> bool:
    return not CHECKED.isdisjoint(named_columns(headings))


def is_plain_header(headings: Iterable[str]) -> bool:
    """It uses our own words. A memo's table or another tool's JSON may well have a "value"."""
    return any(
        re.fullmatch(r"quotes?|quotations?|figures?|claim|statement", plain(heading))
        for heading in headings
    )


@lru_cache(maxsize=1024)
def resembles_ours(heading: str) -> bool:
    """It speaks of a page, a quote or a figure, as "Page in the annex" and "Quote 2" do."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    telling = any(len(word) > 1 and _TELLING_WORD.fullmatch(word) for word in words)
    return telling and not any(map(_ABOUT_WORD.fullmatch, words))


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


@lru_cache(maxsize=1024)
def _meaning(heading: str) -> int | None:
    """An index of `_HEADINGS`. A remark in brackets, as in "Amount ($m)", need not be known."""
    if len(heading) > 60:
        return None
    for spelling in plain(heading), plain(re.sub(r"\(.*\)|\[.*]", "", heading)):
        for index, (_, pattern) in enumerate(_HEADINGS):
            if re.fullmatch(pattern, spelling):
                return index
    return None
