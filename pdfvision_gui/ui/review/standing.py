"""How an entry stands, in the words, order and filters of the queue."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.claims.review import Entry, Finding, Verdict
from pdfvision_gui.core.errors import FileMissing, PasswordRequired


class Standing(NamedTuple):
    """`tone` is a field of `theme.Colours`. A low `rank` comes first."""

    caption: str
    tone: str
    rank: int | None

    @property
    def is_problem(self) -> bool:
        return self.tone in ("danger", "warning")


STALE = Standing("Stale", "danger", -1)
MATERIAL = Standing("Meaning differs", "danger", 2)
MISSING = Standing("PDF not found", "warning", 0)
LOCKED = Standing("Needs a password", "warning", 0)
OTHER_VERSION = Standing("Confirmed in another version", "warning", 8)
FOR_THE_EYE = Standing("Judge by eye", "muted", 9)
BY_HAND = Standing("Evidence attached", "muted", 10)
BARE = Standing("No evidence yet", "muted", 10)
CHECKING = Standing("Checking…", "muted", None)
UNCHECKED = Standing("Not checked", "warning", 7)
BY_STATUS = {
    Status.HIDDEN: Standing("Hidden text", "danger", 1),
    Status.NOT_FOUND: Standing("Not found", "danger", 3),
    Status.DIFFERS: Standing("Differs", "warning", 4),
    Status.ELSEWHERE: Standing("Elsewhere", "warning", 5),
    Status.UNREADABLE: Standing("Unreadable", "warning", 7),
    Status.CONFIRMED: Standing("Confirmed", "good", 12),
}
UNCHECKED_RANK = 11
VERDICT_LOOKS = {
    Verdict.SUPPORTED: ("check", "good"),
    Verdict.NOT_SUPPORTED: ("close", "danger"),
    Verdict.UNCLEAR: ("question", "warning"),
}


def cites_something(entry: Entry) -> bool:
    claim = entry.claim
    return any((claim.quote, claim.figure, claim.region, claim.foreign_region, claim.problem))


def standing_of(entry: Entry, *, stale: bool = False, missing: bool = False) -> Standing:
    finding, claim = entry.finding, entry.claim
    if stale or missing:
        return STALE if stale else MISSING
    if any(map(is_hidden, entry.attached)):
        return BY_STATUS[Status.HIDDEN]
    if not finding:
        return UNCHECKED if cites_something(entry) else BY_HAND if entry.attached else BARE
    if finding.error in (FileMissing.code, PasswordRequired.code):
        return MISSING if finding.error == FileMissing.code else LOCKED
    if finding.status is Status.DIFFERS and _is_material(finding):
        return MATERIAL
    if finding.status is Status.CONFIRMED:
        if entry.other_version:
            return OTHER_VERSION
        if not (claim.quote or claim.figure):
            return FOR_THE_EYE
        if entry.moved_from:
            # It stays where the reviewer is working.
            return Standing("Confirmed once moved", "good", BY_STATUS[Status.ELSEWHERE].rank)
    if finding.status is Status.UNREADABLE and finding.cited and not (claim.quote or claim.figure):
        return FOR_THE_EYE
    return BY_STATUS[finding.status]


def _is_material(finding: Finding) -> bool:
    details = map(detail_keys, finding.best)
    return any(keys.get("material") or keys.get("signDiffers") for keys in details)


def is_hidden(piece: Evidence) -> bool:
    return bool(piece.hit and piece.hit.hidden)


def detail_keys(match: Evidence) -> dict[str, Any]:
    return match.hit.detail.to_json() if match.hit and match.hit.detail else {}


def title_of(entry: Entry) -> str:
    claim = entry.claim
    said = claim.statement or claim.quote or claim.figure or claim.problem
    said = said or next((piece.text for piece in entry.evidence), "") or "A region"
    return " ".join(said[:300].split())


def file_name(path: str) -> str:
    """A path may come from any system."""
    return PureWindowsPath(path).name


def where_of(entry: Entry) -> str:
    claim, finding = entry.claim, entry.finding
    page, file = claim.page, (finding.file if finding else None) or entry.pdf or claim.file
    if pieces := entry.evidence:
        page, file = page or pieces[0].page, file or pieces[0].file
    return " · ".join(filter(None, [f"p. {page}" if page else "", file_name(file or "")]))


def words_of(entry: Entry) -> str:
    """What the filter box searches."""
    claim = entry.claim
    parts = claim.id, claim.statement, claim.quote, claim.figure, entry.note, where_of(entry)
    return " ".join(filter(None, parts)).casefold()


Filter = Callable[[Entry, Standing], bool]


def _judged(verdict: Verdict | None) -> Filter:
    return lambda entry, _: entry.verdict is verdict


def _found(status: Status) -> Filter:
    return lambda entry, standing: (
        standing is BY_STATUS[status]
        or (entry.finding is not None and entry.finding.status is status)
    )


FILTERS: dict[str, Filter] = {
    "All": lambda *_: True,
    "To review": _judged(None),
    "Problems": lambda _, standing: standing.is_problem,
    **{verdict.caption: _judged(verdict) for verdict in Verdict},
    **{standing.caption: _found(status) for status, standing in BY_STATUS.items()},
    "Stale": lambda _, standing: standing is STALE,
}
