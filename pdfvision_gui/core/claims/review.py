"""A claim under review: what the machine found, and apart from that what a person decided."""

from __future__ import annotations

import os
from datetime import UTC, datetime
from enum import StrEnum

from msgspec import field

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.search.hit import Hit


class Outcome(StrEnum):
    """How a claim counts, in the window and in a pack."""

    HOLDS = "holds"
    FAILS = "fails"
    OPEN = "open"

    @property
    def symbol(self) -> str:
        return {Outcome.HOLDS: "✓", Outcome.FAILS: "✗", Outcome.OPEN: "?"}[self]


class Verdict(StrEnum):
    SUPPORTED = "supported"
    NOT_SUPPORTED = "not_supported"
    UNCLEAR = "unclear"

    @property
    def caption(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def outcome(self) -> Outcome:
        decided = {Verdict.SUPPORTED: Outcome.HOLDS, Verdict.NOT_SUPPORTED: Outcome.FAILS}
        return decided.get(self, Outcome.OPEN)


class Recheck(StrEnum):
    """Why a stored check has to be made again."""

    RULES = "rules"
    """It comes from an earlier release or from a pack. The verdict stays whatever is found."""
    INPUTS = "inputs"
    """The memo or its sources changed. The verdict stays if the evidence does."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _new_key() -> str:
    return os.urandom(8).hex()


class TieOut(Record, frozen=True):
    """A memo, and the paths of the PDFs that it is checked against."""

    memo: Memo
    sources: tuple[str, ...] = ()
    sha256: str = ""
    """Of the memo's file as it was read; empty for a memo that has no file."""


class Entry(Record, frozen=True):
    """Times are ISO 8601, in UTC."""

    claim: Claim
    check: Check | None = None
    """None until it is checked, and for a claim that cites nothing."""
    attached: tuple[Hit, ...] = ()
    """What a person picked, the latest first."""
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
    came_with: tuple[str, ...] = ()
    """For a row that names no PDF: those that were opened together with its file."""
    recheck: Recheck | None = None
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
    def status(self) -> Status | None:
        """That of the check, unless a person has attached text that no reader can see."""
        if any(hit.hidden for hit in self.attached):
            return Status.HIDDEN
        return self.check.status if self.check else None

    @property
    def status_caption(self) -> str:
        """A bare "Confirmed" is kept for a claim that holds as its writer gave it."""
        if self.status is Status.HIDDEN:
            return Status.HIDDEN.caption
        if not self.check:
            return "Evidence attached" if self.attached else "Not checked"
        if self.check.caption == Status.CONFIRMED.caption:
            if self.moved_from:
                return "Confirmed once moved"
            if self.claim.correction:
                return "Confirmed as read by hand"
        return self.check.caption

    @property
    def found(self) -> Outcome:
        """How it counts by its status alone."""
        if self.status in (Status.DIFFERS, Status.HIDDEN, Status.NOT_FOUND):
            return Outcome.FAILS
        is_sure = self.status is Status.CONFIRMED and self.check and not self.check.other_version
        return Outcome.HOLDS if is_sure else Outcome.OPEN

    @property
    def outcome(self) -> Outcome:
        """Once a person has judged, the verdict decides."""
        return self.verdict.outcome if self.verdict else self.found

    @property
    def caption(self) -> str:
        """The words that go with `outcome`."""
        return self.verdict.caption if self.verdict else self.status_caption

    def past_verdict(self, until: str) -> str:
        """The line by which the note remembers a verdict that is withdrawn."""
        return f"{self.caption} ({self.reviewer}, {self.judged_at}) until {until}."
