"""Keep the text of PDFs that need a password out of the casebook's file."""

from __future__ import annotations

from collections.abc import Callable, Set

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import PasswordRequired
from pdfvision_gui.core.search.hit import Hit

_REASON = "Its PDF needs a password, so what the check found was not saved."


class SecretFilter:
    """Takes such text out of an entry on its way to the file, and puts it back on the way out.

    What it took out lives in memory only. In a later sitting the entry asks for the password,
    and is then checked again. `protected` holds the SHA-256 of each such PDF, and may grow.
    """

    def __init__(self, protected: Set[str]) -> None:
        self.protected = protected
        self._hits: dict[Hit, Hit] = {}
        self._checks: dict[tuple[str, str], Check] = {}

    def conceal(self, entry: Entry) -> Entry:
        if not self.protected:
            return entry
        entry, check = _with_picked_hits(entry, self._place_only), entry.check
        if not check or check.error == PasswordRequired.code:
            return entry
        operands = check.derivation.operands if check.derivation else ()
        used: list[Check | Hit] = [check, *check.hits, *operands]
        if not (secret := next((each for each in used if each.sha256 in self.protected), None)):
            return entry
        claim = _with_corrected_hits(check.claim, self._place_only)
        where = secret.file, secret.sha256
        stand_in = Check(claim, Status.UNREADABLE, _REASON, *where, error=PasswordRequired.code)
        self._checks[entry.key, repr(stand_in)] = check
        return replace(entry, check=stand_in)

    def reveal(self, entry: Entry) -> Entry:
        if not self.protected:
            return entry
        entry = _with_picked_hits(entry, lambda hit: self._hits.get(hit, hit))
        if entry.check and entry.check.error == PasswordRequired.code:
            return replace(
                entry, check=self._checks.get((entry.key, repr(entry.check)), entry.check)
            )
        return entry

    def _place_only(self, hit: Hit) -> Hit:
        if hit.sha256 not in self.protected:
            return hit
        place = Hit(
            hit.page,
            hit.region,
            "",
            hit.boxes,
            hidden=hit.hidden,
            origin=hit.origin,
            file=hit.file,
            sha256=hit.sha256,
            attachment=hit.attachment,
        )
        if place != hit:
            self._hits[place] = hit
        return place


def _with_picked_hits(entry: Entry, change: Callable[[Hit], Hit]) -> Entry:
    return replace(
        entry,
        claim=_with_corrected_hits(entry.claim, change),
        moved_from=entry.moved_from and _with_corrected_hits(entry.moved_from, change),
        attached=tuple(map(change, entry.attached)),
    )


def _with_corrected_hits(claim: Claim, change: Callable[[Hit], Hit]) -> Claim:
    if not (correction := claim.correction):
        return claim
    operands, excluded = (
        tuple(map(change, hits)) for hits in (correction.operands, correction.excluded)
    )
    return replace(claim, correction=replace(correction, operands=operands, excluded=excluded))
