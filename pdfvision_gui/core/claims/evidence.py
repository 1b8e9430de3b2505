"""A place in one version of a PDF, kept so that it can be shown without searching again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.query import Continuation, Hit
from pdfvision_gui.core.text.layer import Hidden, Source, Span


class Origin(StrEnum):
    """How a piece of evidence was found."""

    CITED = "cited"
    """The region that the claim names."""
    CHECK = "check"
    SEARCH = "search"
    DRAWN = "drawn"


@dataclass(frozen=True, slots=True)
class StoredDetail:
    """What a hit's figure or quote detail said of itself."""

    key: str
    keys: Mapping[str, Any]
    description: str

    def to_json(self) -> dict[str, Any]:
        return dict(self.keys)

    def describe(self) -> str:
        return self.description


@dataclass(frozen=True, slots=True)
class Evidence:
    file: str
    sha256: str
    page: int
    region: Box
    text: str
    """The words of `hit`, or else what a reader sees in the region."""
    origin: Origin
    hit: Hit | None = None
    """Its page, region and text are the evidence's own."""
    query: str | None = None
    """What was looked for."""

    @classmethod
    def of_hit(
        cls, file: str, sha256: str, hit: Hit, origin: Origin, query: str | None = None
    ) -> Evidence:
        """Boxes are rounded as reports round them."""
        live = cls(file, sha256, hit.page, hit.region, hit.text, origin, hit, query)
        return cls.from_json(live.to_json())

    @property
    def boxes(self) -> tuple[Box, ...]:
        return self.hit.boxes if self.hit else ()

    def to_json(self) -> dict[str, Any]:
        return without_none(
            file=self.file,
            sha256=self.sha256,
            page=self.page,
            region=self.region.to_json(),
            text=self.text,
            origin=self.origin.value,
            query=self.query,
            hit=self.hit and _hit_json(self.hit),
        )

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> Evidence:
        page, region, text = keys["page"], Box.from_json(keys["region"]), keys["text"]
        hit = _hit(page, region, text, keys["hit"]) if "hit" in keys else None
        origin = Origin(keys["origin"])
        return cls(keys["file"], keys["sha256"], page, region, text, origin, hit, keys.get("query"))


def without_none(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def _hit_json(hit: Hit) -> dict[str, Any]:
    rest, detail = hit.continues, hit.detail
    return without_none(
        queryIndex=hit.query_index,
        source=hit.source.value,
        context=hit.context,
        emphasis=list(hit.emphasis),
        boxes=[box.to_json() for box in hit.boxes],
        spans=[list(span) for span in hit.spans],
        layer=hit.layer_index,
        pageLabel=hit.page_label,
        continues=rest and {"page": rest.page, "boxes": [box.to_json() for box in rest.boxes]},
        hidden=hit.hidden and hit.hidden.value,
        confidence=hit.confidence,
        detail=detail and {"key": detail.key, "keys": detail.to_json(), "says": detail.describe()},
    )


def _hit(page: int, region: Box, text: str, keys: Mapping[str, Any]) -> Hit:
    rest, hidden, detail = keys.get("continues"), keys.get("hidden"), keys.get("detail")
    return Hit(
        page=page,
        query_index=keys["queryIndex"],
        source=Source(keys["source"]),
        text=text,
        context=keys["context"],
        emphasis=Span(*keys["emphasis"]),
        boxes=tuple(map(Box.from_json, keys["boxes"])),
        region=region,
        spans=tuple(Span(*span) for span in keys["spans"]),
        layer_index=keys["layer"],
        page_label=keys.get("pageLabel"),
        continues=rest and Continuation(rest["page"], tuple(map(Box.from_json, rest["boxes"]))),
        hidden=hidden and Hidden(hidden),
        confidence=keys.get("confidence"),
        detail=detail and StoredDetail(detail["key"], detail["keys"], detail["says"]),
    )
