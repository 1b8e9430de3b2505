"""What a reviewer can do to entries, each named by its key."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, Correction, Operator
from pdfvision_gui.core.claims.review import Entry, Recheck, TieOut, Verdict, now
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.store.casebook.history import Action


def add(entry: Entry) -> Action:
    return Action("new claim", added=(entry,))


def remove(key: str) -> Action:
    return Action("removal of a claim", {key: lambda _: None})


def judge(
    key: str,
    verdict: Verdict | None,
    reviewer: str,
    require_current: Callable[[Entry], None] | None = None,
) -> Action:
    """A different verdict by somebody else goes into the note.

    `require_current` raises if the entry's evidence no longer comes from the PDFs on disk.
    """
    judged_at = now()

    def edit(entry: Entry) -> Entry:
        if verdict and require_current:
            require_current(entry)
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
    note = f"{entry.note}\n{entry.past_verdict(until)}".lstrip("\n")
    return replace(entry, verdict=None, reviewer="", judged_at=None, note=note)


def write_note(key: str, before: str, after: str) -> Action:
    """Lines that reached the note from elsewhere since it read `before` stay."""

    def edit(entry: Entry) -> Entry:
        known = {*before.splitlines(), *after.splitlines()}
        theirs = [line for line in entry.note.splitlines() if line not in known]
        return replace(entry, note="\n".join([*theirs, after] if after else theirs))

    return Action("note", {key: edit}, joins=True)


def unchecked(entry: Entry, claim: Claim, pdf: str | None, until: str) -> Entry:
    """With another question for the checker, and so with no check and no verdict."""
    if (entry.claim, entry.pdf) == (claim, pdf):
        return entry
    return replace(withdrawn(entry, until), claim=claim, pdf=pdf, check=None, recheck=None)


def reword(key: str, claim: Claim, pdf: str | None) -> Action:
    def edit(entry: Entry) -> Entry:
        return unchecked(entry, claim, pdf, "the claim was edited")

    return Action("edit of a claim", {key: edit})


def correct(key: str, correction: Correction) -> Action:
    """An empty correction goes back to the memo's own words."""
    return _correction("correction", key, lambda _: correction)


def choose_figure(key: str, hit: Hit) -> Action:
    """This figure is the one that the claim is about."""
    return _correction(
        "choice of a place", key, lambda old: replace(old, operator=Operator.VALUE, operands=(hit,))
    )


def exclude(key: str, hit: Hit) -> Action:
    """This match has nothing to do with the claim."""

    def change(old: Correction) -> Correction:
        if any(map(hit.same_place, old.operands)):
            old = replace(old, operator=None, operands=())
        return replace(old, excluded=(*old.excluded, hit))

    return _correction("removal of a match", key, change)


def _correction(label: str, key: str, change: Callable[[Correction], Correction]) -> Action:
    def edit(entry: Entry) -> Entry:
        correction = change(entry.claim.correction or Correction())
        claim = replace(entry.claim, correction=None if correction == Correction() else correction)
        return unchecked(entry, claim, entry.pdf, "the reading was corrected")

    return Action(label, {key: edit})


def move(key: str, place: Hit, pdf: Path) -> Action:
    """Cite the place where the text stands, and have that checked."""

    def edit(entry: Entry) -> Entry:
        return moved(withdrawn(entry, "the citation was moved"), place, pdf)

    return Action("move of a citation", {key: edit})


def moved(entry: Entry, place: Hit, pdf: Path) -> Entry:
    claim = replace(
        entry.claim,
        pages=(place.page, place.continues.page) if place.continues else (place.page,),
        page_label=None,
        region=entry.claim.region and place.region,
    )
    first = entry.moved_from or entry.claim
    return replace(entry, claim=claim, moved_from=first, check=None, recheck=None, pdf=str(pdf))


def attach(key: str, hits: Sequence[Hit], remark: str = "") -> Action:
    """They become the primary evidence. A `remark` on them, such as their sum, joins the note."""

    def edit(entry: Entry) -> Entry:
        entry = _with_attached(entry, tuple(dict.fromkeys((*hits, *entry.attached))))
        return replace(entry, note=f"{entry.note}\n{remark}".lstrip("\n")) if remark else entry

    return Action("attachment", {key: edit})


def detach(key: str, hit: Hit) -> Action:
    def edit(entry: Entry) -> Entry:
        return _with_attached(entry, tuple(other for other in entry.attached if other != hit))

    return Action("removal of evidence", {key: edit})


def _with_attached(entry: Entry, attached: tuple[Hit, ...]) -> Entry:
    if set(attached) != set(entry.attached):
        entry = withdrawn(entry, "its evidence changed")
    return replace(entry, attached=attached)


def check_against(keys: Iterable[str], pdf: Path) -> Action:
    def edit(entry: Entry) -> Entry:
        if entry.check and entry.check.sha256:
            entry = withdrawn(entry, "another PDF was chosen")
        return replace(entry, pdf=str(pdf), check=None, recheck=None)

    return Action("choice of a PDF", dict.fromkeys(keys, edit))


def set_sources(tie_out: TieOut, sources: Iterable[str], entries: Iterable[Entry]) -> Action:
    """Check the memo's claims again, against these PDFs."""
    keys = (entry.key for entry in entries if entry.claim.span)
    tie_out = replace(tie_out, sources=tuple(dict.fromkeys(sources)))
    return Action("change of sources", dict.fromkeys(keys, with_new_inputs), tie_out=tie_out)


def with_new_inputs(entry: Entry) -> Entry:
    return replace(entry, recheck=Recheck.INPUTS) if entry.check else entry


def relocate(keys: Iterable[str], file: str, pdf: Path) -> Action:
    """Say that `file` is now at `pdf`. Evidence keeps its hash, so a wrong choice shows."""

    def follow(hits: tuple[Hit, ...]) -> tuple[Hit, ...]:
        return tuple(replace(hit, file=str(pdf)) if hit.file == file else hit for hit in hits)

    def edit(entry: Entry) -> Entry:
        if check := entry.check:
            if derivation := check.derivation:
                derivation = replace(derivation, operands=follow(derivation.operands))
            check = replace(check, hits=follow(check.hits), derivation=derivation)
            if check.file == file:
                check = replace(check, file=str(pdf))
                entry = entry if entry.claim.span else replace(entry, pdf=str(pdf))
        return replace(entry, check=check, attached=follow(entry.attached))

    return Action("choice of a PDF", dict.fromkeys(keys, edit))
