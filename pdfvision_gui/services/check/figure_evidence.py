"""Hold a figure that was checked by subject and period to the rules for any evidence."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.services.check.figures import FigureChecker
from pdfvision_gui.services.check.source_reader import (
    SourceReader,
    against,
    holder_of,
    unless_label_is_missing,
)
from pdfvision_gui.services.check.statuses import (
    Finding,
    pages_named,
    with_doubts,
)
from pdfvision_gui.services.documents.document import Document


def checked_figure(
    claim: Claim, figures: FigureChecker, documents: Sequence[Document], reader: SourceReader
) -> Check:
    """`documents` are those of `figures`."""
    likely = figures.sources_for(claim)
    paged = reader.paged(claim, likely)
    check = unless_label_is_missing(replace(figures.check(paged), claim=claim), paged)
    if check.status is Status.NOT_FOUND and claim.figure:
        return _unless_unseen(check, paged, likely, reader)
    if check.status in (Status.CONFIRMED, Status.ELSEWHERE):
        for hit in check.derivation.operands if check.derivation else check.hits[:1]:
            picture = reader.compare(holder_of(hit, documents), hit)
            status, reason, hits = with_doubts(
                Finding(check.status, check.reason, check.hits), hit, picture
            )
            check = replace(check, status=status, reason=reason, hits=hits)
    document = holder_of(check.evidence[0], documents) if check.evidence else likely[0]
    if claim.cites_region:
        check = _within_region(check, document, reader)
    return against(document, check)


def _within_region(check: Check, document: Document, reader: SourceReader) -> Check:
    printed = reader.printed_check(check.claim, document)
    check = replace(check, claim=printed.claim, region_text=printed.place.text())
    found = [hit for hit in check.evidence if hit.boxes]
    if check.status is not Status.CONFIRMED or any(map(printed.place.holds, found)):
        return check
    reason = f"{check.reason} That is outside the cited region."
    return replace(check, status=Status.ELSEWHERE, reason=reason)


def _unless_unseen(
    check: Check, paged: Claim, documents: Sequence[Document], reader: SourceReader
) -> Check:
    """Facts come from visible text, so the figure may yet be hidden or on an unread page."""
    for document in documents:
        with suppress(InvalidQuery):  # Such as "nearly a third", which no page prints.
            status, reason, hits = reader.printed_check(paged, document).figure()
            if status is Status.HIDDEN:
                return against(document, replace(check, status=status, reason=reason, hits=hits))
        searcher = reader.searcher(document)
        gaps = searcher.unsearched(searcher.existing(paged.pages))
        if any(number in paged.pages or not paged.pages for number in gaps):
            reason = f"{check.reason} But {pages_named(gaps)} could not be searched."
            return against(document, replace(check, status=Status.UNREADABLE, reason=reason))
    return against(documents[0], check)
