"""What a reviewer can do to entries, each named by its key."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pdfvision_gui.core.claims.evidence import Evidence
from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry, Verdict, now
from pdfvision_gui.store.casebook.history import Action


def add(entry: Entry) -> Action:
    return Action("new claim", added=(entry,))


def remove(key: str) -> Action:
    return Action("removal of a claim", {key: lambda _: None})


def judge(key: str, verdict: Verdict | None, reviewer: str) -> Action:
    """A different verdict by somebody else goes into the note."""
    judged_at = now()

    def edit(entry: Entry) -> Entry:
        if entry.verdict not in (None, verdict) and entry.reviewer != reviewer:
            entry = withdrawn(entry, "another reviewer changed it")
        if verdict is None:
            return replace(entry, verdict=None, reviewer="", judged_at=None)
        return replace(entry, verdict=verdict, reviewer=reviewer, judged_at=judged_at)

    return Action("verdict", {key: edit})


def withdrawn(entry: Entry, until: str) -> Entry:
    """Without its verdict, which the note remembers."""
    if not entry.verdict:
        return entry
    remark = f"{entry.verdict.caption} ({entry.reviewer}, {entry.judged_at}) until {until}."
    note = f"{entry.note}\n{remark}".lstrip("\n")
    return replace(entry, verdict=None, reviewer="", judged_at=None, note=note)


def write_note(key: str, before: str, after: str) -> Action:
    """Lines that reached the note from elsewhere since it read `before` stay."""

    def edit(entry: Entry) -> Entry:
        known = {*before.splitlines(), *after.splitlines()}
        theirs = [line for line in entry.note.splitlines() if line not in known]
        return replace(entry, note="\n".join([*theirs, after] if after else theirs))

    return Action("note", {key: edit}, joins=True)


def reword(key: str, claim: Claim, pdf: str | None) -> Action:
    def edit(entry: Entry) -> Entry:
        if (entry.claim, entry.pdf) == (claim, pdf):
            return entry
        entry = withdrawn(entry, "the claim was edited")
        return replace(entry, claim=claim, pdf=pdf, finding=None)

    return Action("edit of a claim", {key: edit})


def move(key: str, place: Evidence, pdf: Path) -> Action:
    """Cite the place where the text stands, and have that checked."""
    return Action("move of a citation", {key: lambda entry: moved(entry, place, pdf)})


def moved(entry: Entry, place: Evidence, pdf: Path) -> Entry:
    rest = place.hit.continues if place.hit else None
    claim = replace(
        entry.claim,
        pages=(place.page, rest.page) if rest else (place.page,),
        region=entry.claim.region and place.region,
    )
    first = entry.moved_from or entry.claim
    return replace(entry, claim=claim, moved_from=first, finding=None, pdf=str(pdf))


def attach(key: str, pieces: Sequence[Evidence]) -> Action:
    def edit(entry: Entry) -> Entry:
        new = [piece for piece in pieces if piece not in entry.attached]
        return replace(entry, attached=(*entry.attached, *new))

    return Action("attachment", {key: edit})


def detach(key: str, piece: Evidence) -> Action:
    def edit(entry: Entry) -> Entry:
        return replace(entry, attached=tuple(other for other in entry.attached if other != piece))

    return Action("removal of evidence", {key: edit})


def check_against(keys: Iterable[str], pdf: Path) -> Action:
    def edit(entry: Entry) -> Entry:
        if entry.finding and entry.finding.sha256:
            entry = withdrawn(entry, "another PDF was chosen")
        return replace(entry, pdf=str(pdf), finding=None)

    return Action("choice of a PDF", dict.fromkeys(keys, edit))


def relocate(keys: Iterable[str], file: str, pdf: Path) -> Action:
    """Say that `file` is now at `pdf`. Evidence keeps its hash, so a wrong choice shows."""

    def follow(piece: Evidence) -> Evidence:
        return replace(piece, file=str(pdf)) if piece.file == file else piece

    def edit(entry: Entry) -> Entry:
        if (finding := entry.finding) and finding.file == file:
            matches, cited = tuple(map(follow, finding.matches)), finding.cited
            finding = replace(
                finding, file=str(pdf), matches=matches, cited=cited and follow(cited)
            )
            entry = replace(entry, finding=finding, pdf=str(pdf))
        return replace(entry, attached=tuple(map(follow, entry.attached)))

    return Action("choice of a PDF", dict.fromkeys(keys, edit))
