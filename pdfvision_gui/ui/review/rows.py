"""An entry as the window lists it: with the state of its PDFs, its order and its filters."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import PureWindowsPath
from typing import NamedTuple

from pdfvision_gui.core.claims.model import ClaimKind, Status
from pdfvision_gui.core.claims.review import Entry, Outcome, Verdict
from pdfvision_gui.core.errors import FileMissing, PasswordRequired

UNCHECKED_RANK = Status.CONFIRMED.rank - 0.5


class Obstacle(Enum):
    """Why an entry's stored status cannot be shown now. The value is what is shown instead."""

    CHECKING = "Checking…"
    NO_SOURCES = "No PDFs yet"
    STALE = "Stale"
    MISSING = "PDF not found"
    LOCKED = "Needs a password"


_ERROR_OBSTACLES = {FileMissing.code: Obstacle.MISSING, PasswordRequired.code: Obstacle.LOCKED}


class RowState(NamedTuple):
    """All that the counts need to know of a row."""

    outcome: Outcome | None
    obstacle: Obstacle | None
    is_judged: bool
    is_waiting: bool
    is_statement: bool


@dataclass(frozen=True)
class ClaimRow:
    entry: Entry
    obstacle: Obstacle | None = None

    @classmethod
    def of(cls, entry: Entry, *, stale: bool, missing: bool) -> ClaimRow:
        if stale or missing:
            return cls(entry, Obstacle.STALE if stale else Obstacle.MISSING)
        if entry.recheck:
            return cls(entry, Obstacle.CHECKING)
        return cls(entry, _ERROR_OBSTACLES.get(entry.check.error or "") if entry.check else None)

    @property
    def status_caption(self) -> str:
        return self.obstacle.value if self.obstacle else self.entry.status_caption

    @cached_property
    def is_judged(self) -> bool:
        """A verdict on a PDF that has changed since counts for nothing."""
        return self.entry.verdict is not None and self.obstacle is not Obstacle.STALE

    @cached_property
    def caption(self) -> str:
        return self.entry.caption if self.is_judged else self.status_caption

    @cached_property
    def outcome(self) -> Outcome | None:
        """None while it waits for its check and has no verdict."""
        if self.is_judged or not self.obstacle:
            return self.entry.outcome
        return None if self.obstacle in (Obstacle.CHECKING, Obstacle.NO_SOURCES) else Outcome.OPEN

    @cached_property
    def is_waiting(self) -> bool:
        """It does not hold as far as the machine can tell, and nobody has judged it."""
        return not self.is_judged and self.outcome in (Outcome.FAILS, Outcome.OPEN)

    @cached_property
    def is_statement(self) -> bool:
        """A sentence of a memo with no figure and no quotation."""
        return self.entry.claim.kind is ClaimKind.STATEMENT

    @property
    def state(self) -> RowState:
        return RowState(
            self.outcome, self.obstacle, self.is_judged, self.is_waiting, self.is_statement
        )

    @property
    def rank(self) -> float | None:
        """Sorts the worst first. None while it is being checked."""
        entry, status = self.entry, self.entry.status
        if self.obstacle:
            return {Obstacle.CHECKING: None, Obstacle.STALE: -2}.get(self.obstacle, -1)
        if status is None or (
            status is Status.CONFIRMED and entry.check and entry.check.other_version
        ):
            return UNCHECKED_RANK - 0.25
        if self.is_statement:
            return status.rank + 0.1
        if status is Status.CONFIRMED and (entry.moved_from or entry.claim.correction):
            return Status.ELSEWHERE.rank  # It stays where the reviewer is working.
        return status.rank - 0.5 if entry.check and entry.check.material else status.rank

    def spoken(self) -> str:
        verdict = self.entry.verdict.caption if self.entry.verdict else "Not reviewed"
        return ". ".join([title_of(self.entry), self.status_caption, where_of(self.entry), verdict])


def can_be_checked(entry: Entry) -> bool:
    """A sentence that was typed with no PDF waits for evidence to be attached."""
    claim = entry.claim
    cites = claim.quote, claim.figure, claim.region, claim.foreign_region, claim.problem
    return any((*cites, claim.span, claim.file, entry.source, entry.pdf))


def title_of(entry: Entry) -> str:
    claim = entry.claim
    said = claim.statement or claim.quote or claim.figure or claim.problem
    if claim.span and claim.quote:
        said = f"“{claim.quote}”"
    elif claim.figure and claim.statement:
        said = f"{claim.figure} — {said}"
    said = said or next((hit.text for hit in entry.evidence), "") or "A region"
    return " ".join(said[:300].split())


def file_name(path: str) -> str:
    """A path may come from any system."""
    return PureWindowsPath(path).name


def where_of(entry: Entry) -> str:
    """The place of its primary evidence, or else the place that it cites."""
    page, file = (
        entry.claim.page,
        (entry.check and entry.check.file) or entry.pdf or entry.claim.file,
    )
    if evidence := entry.evidence:
        page, file = evidence[0].page, evidence[0].attachment or evidence[0].file
    return " · ".join(filter(None, [f"p. {page}" if page else "", file_name(file or "")]))


def words_of(entry: Entry) -> str:
    """What the filter box searches."""
    claim = entry.claim
    parts = claim.id, claim.statement, claim.quote, claim.figure, entry.note, where_of(entry)
    return " ".join(filter(None, parts)).casefold()


Filter = Callable[[ClaimRow], bool]


def _judged(verdict: Verdict | None) -> Filter:
    return lambda row: row.entry.verdict is verdict


def _found(status: Status) -> Filter:
    return lambda row: row.entry.status is status


FILTERS: dict[str, Filter] = {
    "All": lambda _: True,
    "To review": _judged(None),
    "Problems": lambda row: row.outcome in (Outcome.FAILS, Outcome.OPEN),
    **{verdict.caption: _judged(verdict) for verdict in Verdict},
    **{status.caption: _found(status) for status in Status},
    "Stale": lambda row: row.obstacle is Obstacle.STALE,
}
