"""Check the claims of a pack again, against its sources."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim, ClaimKind, Status
from pdfvision_gui.formats.pack.manifest import MANIFEST, Manifest, PackedClaim
from pdfvision_gui.formats.pack.verification import Problem, StatusChange, Verification
from pdfvision_gui.services.check import Checker, OcrUse
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.footing import foot
from pdfvision_gui.services.pack.exhibits import exhibits_of
from pdfvision_gui.services.pack.writing import ocr_engine

_Recorded = tuple[PackedClaim, Check]
_Sources = Callable[[Check], list[Document]]
_FOUND = Status.CONFIRMED, Status.ELSEWHERE


def recheck(manifest: Manifest, documents: Mapping[str, Document], result: Verification) -> None:
    """`documents` are the unchanged sources, by hash. A claim on another is left out."""
    recorded = [
        (packed, check)
        for packed in manifest.claims
        if (check := packed.entry.check) and not check.error and _hashes(check) <= documents.keys()
    ]
    result.claims_checked = len(recorded)
    result.problems += _inconsistencies(manifest)
    ocr = ocr_engine(manifest.ocr_language)
    same_inputs = len(documents) == len(manifest.sources) and ocr == manifest.ocr_engine
    for (packed, old), new in _unconfirmed(manifest, documents, recorded, has_ocr=bool(ocr)):
        # Fewer sources or another OCR may explain a doubt, but they excuse no green tick.
        if manifest.is_current and (same_inputs or old.status in _FOUND):
            result.problems.append(_wrongly_recorded(packed, old, new))
        elif new.status is not old.status:
            change = packed.number, packed.entry.claim.id, old.status, new.status, new.reason
            result.status_changes.append(StatusChange(*change))


def _unconfirmed(
    manifest: Manifest,
    documents: Mapping[str, Document],
    recorded: list[_Recorded],
    *,
    has_ocr: bool,
) -> list[tuple[_Recorded, Check]]:
    """The recorded checks that no way of checking gives again, each with what the usual way gives.

    A pack does not say whether a row was checked against one PDF or all, or with `--ocr`.
    """

    def usual(check: Check) -> list[Document]:
        return every(check) if check.claim.span else own(check)

    def own(check: Check) -> list[Document]:
        return [document for sha256, document in documents.items() if sha256 in _hashes(check)]

    def every(_: Check) -> list[Document]:
        return list(documents.values())

    plain = OcrUse(manifest.ocr_language)
    ways: list[tuple[_Sources, OcrUse]] = [(usual, plain)]
    if manifest.is_current and len(documents) > 1:
        ways += (every, plain), (own, plain)
    if manifest.is_current and has_ocr:
        ways.append((usual, plain._replace(everywhere=True)))
    first: dict[int, Check] = {}
    for sources, ocr in ways:
        pairs = list(zip(recorded, _checked(manifest, recorded, sources, ocr), strict=True))
        first = {id(each): new for each, new in pairs} | first
        recorded = [each for each, new in pairs if not _agree(each[1], new)]
    return [(each, first[id(each)]) for each in recorded]


def _checked(
    manifest: Manifest,
    recorded: Sequence[_Recorded],
    sources: _Sources,
    ocr: OcrUse,
) -> Iterator[Check]:
    totals = _totals(recorded, sources, ocr.language)
    # An id need not be unique, so each claim goes by its place in the list.
    claims = [replace(packed.entry.claim, id=str(n)) for n, (packed, _) in enumerate(recorded)]

    def documents_of(claim: Claim) -> list[Document]:
        return sources(recorded[int(claim.id)][1])

    cited = (claim for claim in claims if claim.kind is not ClaimKind.TOTAL)
    checks = Checker(documents_of, ocr=ocr).check_all(cited, manifest.memo)
    for packed, old in recorded:
        claim = packed.entry.claim
        if claim.kind is not ClaimKind.TOTAL:
            yield next(checks)
        else:
            no_total = Check(claim, Status.NOT_FOUND, "No such total is found there.")
            yield totals.get((old.sha256, claim.id, claim.figure), no_total)


def _totals(
    recorded: Sequence[_Recorded], sources: _Sources, language: str
) -> dict[tuple[str | None, str, str | None], Check]:
    """The totals on the pages that have a recorded one, by hash, id and figure."""
    pages: dict[Document, set[int]] = {}
    for packed, check in recorded:
        if packed.entry.claim.kind is ClaimKind.TOTAL:
            for document in sources(check):
                cited = set(packed.entry.claim.pages).intersection(document.selection(None))
                pages.setdefault(document, set()).update(cited)
    ocr = Ocr(language) if ocr_engine(language) else None
    checks = (check for document in pages for check in foot(document, pages[document], ocr))
    return {(check.sha256, check.claim.id, check.claim.figure): check for check in checks}


def _hashes(check: Check) -> set[str]:
    return {check.sha256 or "", *(hit.sha256 for hit in check.evidence)}


def _agree(old: Check, new: Check) -> bool:
    """Reasons may name files, which can be renamed, and a reviewer may prefer another match."""
    places = {(hit.page, hit.bbox, hit.text) for hit in (*new.hits, *new.evidence)}
    return _findings(old) == _findings(new) and all(
        (hit.page, hit.bbox, hit.text) in places for hit in old.evidence
    )


def _findings(check: Check) -> object:
    worked = check.derivation
    return check.status, check.source_says, worked and (worked.formula, worked.value)


def _wrongly_recorded(packed: PackedClaim, old: Check, new: Check) -> Problem:
    if old.status is new.status:
        code, amiss = "evidence_differs", "has other evidence in the pack than the check finds"
    else:
        code, amiss = "status_differs", f"is recorded as {old.status}, but comes out {new.status}"
    return Problem(code, MANIFEST, f"Claim {packed.number} {amiss}. {new.reason}")


def _inconsistencies(manifest: Manifest) -> Iterator[Problem]:
    """What no release would have written, whatever its rules."""
    hashes = {source.sha256 for source in manifest.sources if source.report}
    for packed in manifest.claims:
        check = packed.entry.check
        shown = [(exhibit.hit, exhibit.parts) for exhibit in packed.exhibits]
        due = [(exhibit.hit, exhibit.parts) for exhibit in exhibits_of(packed.entry)]
        if check and check.status in _FOUND and not _could_hold(check, hashes):
            message = f"Claim {packed.number} is recorded as {check.status}, against its evidence."
            yield Problem("status_differs", MANIFEST, message)
        if (manifest.is_current and shown != due) or any(h.sha256 not in hashes for h, _ in shown):
            message = f"Claim {packed.number} is shown with other evidence than its own."
            yield Problem("evidence_differs", MANIFEST, message)


def _could_hold(check: Check, hashes: set[str]) -> bool:
    if check.error or not check.evidence or not _hashes(check) <= hashes:
        return False
    return not any(hit.quote and not hit.quote.exact for hit in check.best_hits)
