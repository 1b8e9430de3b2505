"""Carry a review over to the next draft of its memo."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace
from rapidfuzz import fuzz

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.claims.review import Entry, TieOut
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.services.review.actions import unchecked, with_new_inputs
from pdfvision_gui.store.casebook.history import Action, Edit

_SHARED_PHRASES = 0.3
"""Two drafts share most of their three-word phrases; two memos on one company, a few percent."""
_REWORDED = 60
"""From 0 to 100: how alike a sentence and its rewording are at least."""
_MOST_OCCURRENCES = 50


class Redraft(NamedTuple):
    action: Action
    kept: int
    """Verdicts on sentences that are as they were."""
    changed: int
    added: int
    removed: int


def is_draft_of(memo: Memo, earlier: Memo) -> bool:
    ours, theirs = _phrases(memo), _phrases(earlier)
    return memo.text == earlier.text or len(ours & theirs) > _SHARED_PHRASES * min(
        len(ours), len(theirs)
    )


def _phrases(memo: Memo) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", memo.text.casefold())
    return set(zip(words, words[1:], words[2:], strict=False))


def redraft(
    entries: Sequence[Entry], earlier: Memo, tie_out: TieOut, claims: Sequence[Claim]
) -> Redraft:
    """`entries` are those of the `earlier` draft, and `claims` those found in the new one."""
    from pdfvision_gui.services.check.figures import find_claims

    old = sorted((entry for entry in entries if entry.claim.span), key=lambda e: e.claim.span or ())
    waiting: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in old:
        waiting[_wording(entry.claim)].append(entry)
    # What the reviewer removed does not come back while its sentence stands.
    dismissed = Counter(map(_wording, find_claims(earlier)))
    dismissed -= Counter(_wording(entry.claim) for entry in old)

    same: dict[str, Claim] = {}
    fresh = []
    for claim in claims:
        if twins := waiting[wording := _wording(claim)]:
            same[twins.pop(0).key] = claim
        elif dismissed[wording] > 0:
            dismissed[wording] -= 1
        else:
            fresh.append(claim)
    taken = {claim.span for claim in claims}
    for entry in old:
        if entry.key not in same and (found := _selected_again(entry.claim, tie_out.memo, taken)):
            same[entry.key] = found
            taken.add(found.span)

    gone = [entry for entry in old if entry.key not in same]
    reworded = _pair_rewordings(gone, fresh)
    edits: dict[str, Edit] = {entry.key: lambda _: None for entry in gone}
    edits |= {key: partial(_carried_over, claim) for key, claim in same.items()}
    edits |= {key: partial(_reopened, claim) for key, claim in reworded.items()}
    paired = {claim.span for claim in reworded.values()}
    added = [Entry(c, source=tie_out.memo.file) for c in fresh if c.span not in paired]
    return Redraft(
        Action("new draft", edits, tuple(added), tie_out),
        kept=sum(entry.verdict is not None for entry in old if entry.key in same),
        changed=len(reworded),
        added=len(added),
        removed=len(gone) - len(reworded),
    )


def _wording(claim: Claim) -> tuple[str, str]:
    return " ".join((claim.statement or "").split()), " ".join((claim.cited or "").split())


def _selected_again(claim: Claim, memo: Memo, taken: set[Span | None]) -> Claim | None:
    """A claim that a person made of selected words, where its sentence stands in the new draft."""
    from pdfvision_gui.services.check.figures import claim_at

    for match in islice(re.finditer(re.escape(claim.cited or ""), memo.text), _MOST_OCCURRENCES):
        with suppress(InvalidClaim):
            found = claim_at(memo, Span(*match.span()))
            if found.span not in taken and _wording(found) == _wording(claim):
                return replace(found, id=claim.id)
    return None


def _pair_rewordings(gone: Iterable[Entry], fresh: Sequence[Claim]) -> dict[str, Claim]:
    """So that a note stays with its figure when the sentence around it is edited."""
    pairs = []
    for row, entry in enumerate(gone):
        sentence, cited = _wording(entry.claim)
        for column, claim in enumerate(fresh):
            likeness = fuzz.ratio(sentence, claim.statement or "", score_cutoff=_REWORDED)
            if likeness and claim.kind is entry.claim.kind:
                pairs.append((_wording(claim)[1] != cited, -likeness, row, column, entry.key))
    paired: dict[str, Claim] = {}
    used = set()
    for *_, column, key in sorted(pairs):
        if key not in paired and column not in used:
            paired[key] = fresh[column]
            used.add(column)
    return paired


def _carried_over(claim: Claim, entry: Entry) -> Entry:
    """It is checked again, since a heading or the sentence before may give it another meaning."""
    old = entry.claim
    claim = replace(claim, correction=old.correction)
    if entry.moved_from:
        claim = replace(claim, pages=old.pages, page_label=None)
    return with_new_inputs(replace(entry, claim=claim))


def _reopened(claim: Claim, entry: Entry) -> Entry:
    return replace(unchecked(entry, claim, None, "the sentence changed"), moved_from=None)
