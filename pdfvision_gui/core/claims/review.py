"""A claim under review: what the machine found, and apart from that what a person decided."""

from __future__ import annotations

import os
from datetime import UTC, datetime
from enum import StrEnum

from msgspec import field

from pdfvision_gui.core.claims.model import Check, Claim
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.search.hit import Hit


class Verdict(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not_supported"
    UNCLEAR = "unclear"

    @property
    def caption(self) -> str:
        return self.value.replace("_", " ").capitalize()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _new_key() -> str:
    return os.urandom(8).hex()


class Entry(Record, frozen=True):
    """Times are ISO 8601, in UTC."""

    claim: Claim
    check: Check | None = None
    """None until it is checked, and for a claim that cites nothing."""
    attached: tuple[Hit, ...] = ()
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
    key: str = field(default_factory=_new_key)
    """Unique, which the ids of claims need not be."""

    @classmethod
    def of(cls, check: Check) -> Entry:
        return cls(check.claim, check)

    @property
    def evidence(self) -> tuple[Hit, ...]:
        """All that there is to look at. What a person picked leads."""
        return (*self.attached, *(self.check.evidence if self.check else ()))

    @property
    def status_caption(self) -> str:
        """A bare "Confirmed" is kept for words that stand where they were first cited."""
        caption = self.check.caption if self.check else "Not checked"
        return "Confirmed once moved" if caption == "Confirmed" and self.moved_from else caption
