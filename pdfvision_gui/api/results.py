"""Typed views of the reports that the command line prints, so that the two cannot drift apart."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple


class Region(NamedTuple):
    """A rectangle in the PDF's own units, from the top-left corner of the unrotated page."""

    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class _Reported:
    _json: dict[str, Any] = field(repr=False, hash=False)

    def to_json(self) -> dict[str, Any]:
        """What `pdfvision --json` prints for it, with every detail."""
        return deepcopy(self._json)


@dataclass(frozen=True)
class Match(_Reported):
    """One place where a query matches."""

    page: int
    """Counted from 1."""
    text: str
    """As it is printed."""
    context: str
    source: Literal["native", "formField", "link", "annotation", "ocr"]
    bbox: Region
    """Tight around the matched characters."""
    region: Region
    """Its lines or its table row: the part to crop and to cite."""
    hidden: str | None
    """Why no reader can see it, if so."""


@dataclass(frozen=True)
class SearchResult(_Reported):
    """The matches, and how much of the PDF was searched for them."""

    matches: tuple[Match, ...]
    coverage_complete: bool
    """Only if this is true does a miss show that the text is absent."""
    unsearched_pages: tuple[int, ...]
    pages_needing_ocr: tuple[int, ...]


@dataclass(frozen=True)
class Check(_Reported):
    """Whether one claim's quote or figure is where it was cited; not whether the claim is true."""

    id: str
    status: Literal["confirmed", "elsewhere", "differs", "hidden", "unreadable", "not_found"]
    reason: str
    file: str | None
    matches: tuple[Match, ...]
    """Best first."""


def matches_in(report: dict[str, Any]) -> tuple[Match, ...]:
    return tuple(
        Match(
            match,
            page=match["page"],
            text=match["text"],
            context=match.get("context", ""),
            source=match["source"],
            bbox=Region(**match["bbox"]),
            region=Region(**match["region"]),
            hidden=match.get("hidden"),
        )
        for match in report["matches"]
    )
