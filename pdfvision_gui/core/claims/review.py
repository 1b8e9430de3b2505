"""A claim under review: what the machine found, and apart from that what a person decided."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from pdfvision_gui.core.claims.evidence import Evidence, Origin, without_none
from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.geometry import Box

_KEPT_MATCHES = 5
"""For the quote, and again for the figure: a short one may stand on every page."""


class Verdict(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not_supported"
    UNCLEAR = "unclear"

    @property
    def caption(self) -> str:
        return self.value.replace("_", " ").capitalize()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, slots=True)
class Finding:
    """A `Check` as it is kept."""

    status: Status
    reason: str
    file: str | None = None
    sha256: str | None = None
    matches: tuple[Evidence, ...] = ()
    """Best first."""
    cited: Evidence | None = None
    """The cited region, with the text that it holds."""
    error: str | None = None
    """The code of the error that kept the claim from being checked."""

    @classmethod
    def of(cls, check: Check) -> Finding:
        claim, file, sha256 = check.claim, check.file, check.sha256
        matches: list[Evidence] = []
        cited = None
        if file and sha256:
            queries = (claim.quote or claim.figure, claim.figure)
            for hit in check.hits:
                query = queries[hit.query_index]
                if sum(match.query == query for match in matches) < _KEPT_MATCHES:
                    matches.append(Evidence.of_hit(file, sha256, hit, Origin.CHECK, query))
            if claim.page and claim.region and check.region_text is not None:
                region = claim.region.rounded()
                cited = Evidence(file, sha256, claim.page, region, check.region_text, Origin.CITED)
        error = check.error.code if check.error else None
        return cls(check.status, check.reason, file, sha256, tuple(matches), cited, error)

    @property
    def best(self) -> tuple[Evidence, ...]:
        """The best match of the quote, and that of the figure."""
        firsts: dict[str | None, Evidence] = {}
        for match in self.matches:
            firsts.setdefault(match.query, match)
        return tuple(firsts.values())

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """The best matches and the cited region; one piece where the two meet."""
        cited, best = self.cited, self.best
        if not cited:
            return best
        hit = best[0].hit if best else None
        if hit and hit.page == cited.page and hit.bbox.shared_area(cited.region):
            region = Box.around([cited.region, hit.region]).rounded()
            return replace(best[0], region=region, hit=hit._replace(region=region)), *best[1:]
        return *best, cited

    def to_json(self) -> dict[str, Any]:
        return without_none(
            status=self.status.value,
            reason=self.reason,
            file=self.file,
            sha256=self.sha256,
            matches=[match.to_json() for match in self.matches],
            cited=self.cited and self.cited.to_json(),
            error=self.error,
        )

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> Finding:
        cited = keys.get("cited")
        return cls(
            status=Status(keys["status"]),
            reason=keys["reason"],
            file=keys.get("file"),
            sha256=keys.get("sha256"),
            matches=tuple(map(Evidence.from_json, keys.get("matches", ()))),
            cited=cited and Evidence.from_json(cited),
            error=keys.get("error"),
        )


@dataclass(frozen=True, slots=True)
class Entry:
    """Times are ISO 8601, in UTC."""

    claim: Claim
    finding: Finding | None = None
    """None until it is checked, and for a claim that cites nothing."""
    attached: tuple[Evidence, ...] = ()
    """What a person picked."""
    verdict: Verdict | None = None
    note: str = ""
    reviewer: str = ""
    """Who gave the verdict."""
    judged_at: str | None = None
    moved_from: Claim | None = None
    """The citation as it came, if a person has since moved it to where the text stands."""
    source: str | None = None
    """The file that the claim was imported from."""
    pdf: str | None = None
    """The PDF to check it against, once a person has settled that."""
    added_at: str = field(default_factory=now)
    key: str = field(default_factory=lambda: os.urandom(8).hex())
    """Unique, which the ids of claims need not be."""

    @classmethod
    def of(cls, check: Check) -> Entry:
        return cls(Claim.from_json(check.claim.to_json()), Finding.of(check))

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        """All that there is to look at."""
        return (*(self.finding.evidence if self.finding else ()), *self.attached)

    @property
    def other_version(self) -> bool:
        """The PDF that was searched is not the one that was cited."""
        searched = self.finding.sha256 if self.finding else None
        return bool(searched and self.claim.sha256 and searched != self.claim.sha256)

    def to_json(self) -> dict[str, Any]:
        """`from_json` gives the same entry back."""
        return without_none(
            key=self.key,
            claim=self.claim.to_json(),
            finding=self.finding and self.finding.to_json(),
            attached=[piece.to_json() for piece in self.attached] or None,
            verdict=self.verdict and self.verdict.value,
            note=self.note or None,
            reviewer=self.reviewer or None,
            judgedAt=self.judged_at,
            movedFrom=self.moved_from and self.moved_from.to_json(),
            source=self.source,
            pdf=self.pdf,
            addedAt=self.added_at,
        )

    @classmethod
    def from_json(cls, keys: Mapping[str, Any]) -> Entry:
        finding, verdict, moved = keys.get("finding"), keys.get("verdict"), keys.get("movedFrom")
        return cls(
            claim=Claim.from_json(keys["claim"]),
            finding=finding and Finding.from_json(finding),
            attached=tuple(map(Evidence.from_json, keys.get("attached", ()))),
            verdict=verdict and Verdict(verdict),
            note=keys.get("note", ""),
            reviewer=keys.get("reviewer", ""),
            judged_at=keys.get("judgedAt"),
            moved_from=None if moved is None else Claim.from_json(moved),
            source=keys.get("source"),
            pdf=keys.get("pdf"),
            added_at=keys["addedAt"],
            key=keys["key"],
        )
