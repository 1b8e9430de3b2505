"""What somebody says a PDF holds, and what checking it showed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from pdfvision_gui.core.errors import InvalidArgument, PdfVisionError
from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.core.search.query import Hit


class Status(StrEnum):
    CONFIRMED = "confirmed"
    ELSEWHERE = "elsewhere"
    DIFFERS = "differs"
    HIDDEN = "hidden"
    UNREADABLE = "unreadable"
    NOT_FOUND = "not_found"


class InvalidClaim(InvalidArgument):
    code = "invalid_claim"


class Frame(StrEnum):
    """How another tool measures a page as it is displayed."""

    SHARES = "shares"
    """0 to 1 of its width and height, from the top-left."""
    POINTS = "points"
    """1/72 inch, from the top-left."""
    UNITS = "units"
    """The PDF's own units, from the top-left."""
    UNITS_UPWARD = "unitsUpward"
    """The PDF's own units, from the bottom-left."""


class ForeignRegion(NamedTuple):
    """A region that takes the page's size and rotation to place."""

    box: Box
    frame: Frame
    aspect: float | None = None
    """Width by height of what `SHARES` were taken of. Some tools measure the uncropped page."""

    def on(self, geometry: PageGeometry) -> Box:
        if self.frame is not Frame.POINTS:
            geometry = geometry._replace(user_unit=1)
        height = geometry.display_size[1]
        left, top, right, bottom = shown = self.box
        if self.frame is Frame.SHARES:
            x, y, *_ = whole = self._measured(geometry)
            across, down = whole.width, whole.height
            shown = Box(left * across, top * down, right * across, bottom * down).moved(x, y)
        elif self.frame is Frame.UNITS_UPWARD:
            shown = Box(left, height - bottom, right, height - top)
        return geometry.from_display(shown).rounded()

    def _measured(self, geometry: PageGeometry) -> Box:
        page, aspect = geometry.to_display(geometry.bounds), self.aspect
        if not (aspect and geometry.media):
            return page
        media = geometry.to_display(geometry.media)
        return min(page, media, key=lambda whole: abs(whole.width / whole.height - aspect))

    def to_json(self) -> dict[str, Any]:
        keys = {"box": list(self.box), "frame": self.frame.value, "aspect": self.aspect}
        return {key: value for key, value in keys.items() if value}

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> ForeignRegion:
        return cls(Box(*keys["box"]), Frame(keys["frame"]), keys.get("aspect"))


@dataclass(frozen=True, slots=True)
class Claim:
    """It cites a quote, a figure, a region, or several of them."""

    id: str
    file: str | None = None
    """As its author wrote it: perhaps a path on another machine, or a title."""
    pages: tuple[int, ...] = ()
    quote: str | None = None
    figure: str | None = None
    statement: str | None = None
    """What the citation is meant to support. Only a person can judge that."""
    region: Box | None = None
    """On the first of `pages`."""
    foreign_region: ForeignRegion | None = None
    sha256: str | None = None
    """Of the PDF that was cited."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Columns that mean nothing to us, kept for the user."""
    problem: str | None = None
    """Why it cannot be checked as it is written."""

    @property
    def page(self) -> int | None:
        return self.pages[0] if self.pages else None

    def placed_on(self, geometry: PageGeometry) -> Claim:
        if not self.foreign_region:
            return self
        return replace(self, region=self.foreign_region.on(geometry), foreign_region=None)

    def to_json(self) -> dict[str, Any]:
        """`from_json` gives the same claim back."""
        foreign = self.foreign_region
        keys = {
            "id": self.id,
            "file": self.file,
            "pages": list(self.pages),
            "quote": self.quote,
            "figure": self.figure,
            "claim": self.statement,
            "region": self.region and self.region.to_json(),
            "foreignRegion": foreign and foreign.to_json(),
            "sha256": self.sha256,
            "extra": dict(self.extra),
            "problem": self.problem,
        }
        return {key: value for key, value in keys.items() if value}

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> Claim:
        region, foreign = keys.get("region"), keys.get("foreignRegion")
        return cls(
            id=keys.get("id", ""),
            file=keys.get("file"),
            pages=tuple(keys.get("pages", ())),
            quote=keys.get("quote"),
            figure=keys.get("figure"),
            statement=keys.get("claim"),
            region=region and Box.from_json(region),
            foreign_region=foreign and ForeignRegion.from_json(foreign),
            sha256=keys.get("sha256"),
            extra=keys.get("extra", {}),
            problem=keys.get("problem"),
        )


class Check(NamedTuple):
    """The machine's finding. Whether the claim is true remains the reviewer's verdict."""

    claim: Claim
    """Once its PDF has been opened, `region` stands for any `foreign_region`."""
    status: Status
    reason: str
    file: str | None = None
    """The PDF that was searched."""
    sha256: str | None = None
    hits: tuple[Hit, ...] = ()
    """Best first. `query_index` is 0, but 1 for the figure of a claim that also has a quote."""
    region_text: str | None = None
    """What a reader sees in the cited region; empty where it holds no text."""
    error: PdfVisionError | None = None
    """What kept it from being checked, such as `FileMissing` or `PasswordRequired`."""

    @property
    def other_version(self) -> bool:
        """The PDF that was searched is not the one that was cited."""
        return bool(self.claim.sha256 and self.sha256 and self.claim.sha256 != self.sha256)
