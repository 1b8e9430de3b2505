"""What the page, the workbook and the highlights of a pack say about a claim."""

from __future__ import annotations

import json
from collections.abc import Iterator

from pdfvision_gui.core.claims.evidence import Evidence, Origin
from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.formats.pack.manifest import file_name

NOT_REVIEWED = "Not reviewed"
_ORIGINS = {
    Origin.CITED: "The cited region",
    Origin.CHECK: "Found by the check",
    Origin.SEARCH: "Attached from a search",
    Origin.DRAWN: "Drawn by hand",
}


def verdict_caption(entry: Entry) -> str:
    return entry.verdict.caption if entry.verdict else NOT_REVIEWED


def status_caption(entry: Entry) -> str:
    """A bare "Confirmed" is kept for words that stand where, and in what, they were cited."""
    finding, claim = entry.finding, entry.claim
    if not finding or finding.error:
        return "Not checked"
    if finding.status is Status.CONFIRMED:
        if entry.other_version:
            return "Confirmed in another version"
        if not (claim.quote or claim.figure):
            return "No words cited"
        if entry.moved_from:
            return "Confirmed once moved"
    details = [piece.hit.detail for piece in finding.best if piece.hit and piece.hit.detail]
    if finding.status is Status.DIFFERS and any(d.to_json().get("material") for d in details):
        return "Meaning differs"
    return finding.status.value.replace("_", " ").capitalize()


def cited_file(entry: Entry) -> str:
    searched = entry.finding.file if entry.finding else None
    return file_name(searched or entry.claim.file or "")


def cited_place(claim: Claim) -> str:
    pages = f"page{'s' * bool(claim.pages[1:])} {cited_pages(claim)}" if claim.pages else None
    region = claim.region and f"region {claim.region.to_argument()}"
    return ", ".join(filter(None, [pages, region]))


def cited_pages(claim: Claim) -> str:
    pages = claim.pages
    if pages[1:] and pages == tuple(range(pages[0], pages[-1] + 1)):
        return f"{pages[0]}-{pages[-1]}"
    return ", ".join(map(str, pages))


def whereabouts(piece: Evidence) -> str:
    return (
        f"{_ORIGINS[piece.origin]}: {file_name(piece.file)}, page {piece.page},"
        f" region {piece.region.to_argument()}"
    )


def cautions(piece: Evidence) -> Iterator[str]:
    """What the picture cannot show."""
    if piece.hit and piece.hit.hidden:
        yield f"Hidden text ({piece.hit.hidden}): a reader does not see these words."
    if piece.hit and piece.hit.confidence is not None:
        yield f"Read by OCR, with {piece.hit.confidence:.0%} confidence."


def extra_text(value: object) -> str:
    """A value from a column of the user's own."""
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def moment(iso_time: str) -> str:
    return iso_time.replace("T", " ").replace("+00:00", " UTC")
