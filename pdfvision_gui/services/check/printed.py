"""Check that a quote, a figure or a region stands in one PDF, visibly, where it is cited."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.quotes.haystack import letters_of
from pdfvision_gui.core.quotes.query import QuoteQuery
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Hidden, Source
from pdfvision_gui.services.check.picture import PictureCheck, PictureResult, is_comment
from pdfvision_gui.services.check.place import CitedPlace
from pdfvision_gui.services.check.ranking import is_match
from pdfvision_gui.services.check.searcher import Searcher
from pdfvision_gui.services.check.statuses import (
    WHY_HIDDEN,
    Finding,
    finding_from,
    with_doubts,
)

ComparePicture = Callable[[Hit], PictureCheck]

_QUERIES_KEPT = 200


class PrintedCheck:
    """One claim in one PDF. It trusts only what a reader of the page would see."""

    def __init__(self, claim: Claim, searcher: Searcher, compare: ComparePicture) -> None:
        self._searcher = searcher
        self._compare = compare
        self._pictures: dict[Hit, PictureCheck] = {}
        self.claim, self.place = _placed(claim, searcher)
        self._cited = searcher.existing(claim.pages)

    def quote(self) -> Finding:
        quote, place = self.claim.quote, self.place
        assert quote
        if whole_region := place.as_hit(quote):
            return self._weighed([whole_region])
        query = _quote_query(quote, self.claim.cites_region)
        hits = self._searcher.quote(query, self._cited, self._settles)
        jumbled = None if any(map(place.holds, hits)) else place.as_near_hit(quote)
        return self._weighed([*hits, jumbled] if jumbled else hits)

    def figure(self) -> Finding:
        """By its value alone."""
        assert self.claim.figure
        from pdfvision_gui.core.facts.query import FigureQuery  # Slow to import.

        query = FigureQuery(self.claim.figure)
        found = self._weighed(self._searcher.figure(query, self._cited, self._settles))
        if found.status is not Status.CONFIRMED or self.claim.pages:
            return found
        # In 160 pages, almost any three digits stand somewhere.
        advice = "With no claim and no page, nothing says that this is the figure meant."
        return found._replace(status=Status.NEEDS_REVIEW, reason=f"{found.reason} {advice}")

    def region(self) -> Finding:
        """For a citation that names a region and no words."""
        place = self.place
        if not (place.page and place.region):
            return Finding(Status.NOT_FOUND, "The cited region does not exist.")
        if not place.region.shared_area(place.page.survey.geometry.bounds):
            return Finding(Status.NOT_FOUND, "The cited region lies outside the page.")
        if why := place.hidden_text():
            reason = f"The region has text that no reader can see: {WHY_HIDDEN[why]}."
            return Finding(Status.HIDDEN, reason)
        holds = "visible text" if place.text() else "no text"
        reason = f"The region holds {holds}, and no words were cited to compare. Judge it by eye."
        return Finding(Status.NEEDS_REVIEW, reason)

    def _settles(self, hit: Hit) -> bool:
        """Whether the hit confirms the claim, so that there is no need to look further."""
        hit = self._as_evidence(hit)
        if hit.hidden or hit.struck or self._is_excluded(hit):
            return False
        at_place = is_match(hit) and self.place.holds(hit)
        return at_place and self._picture(hit).result is PictureResult.AGREES

    def _weighed(self, found: list[Hit]) -> Finding:
        hits = [hit for hit in map(self._as_evidence, found) if not self._is_excluded(hit)]
        # What the page says, even if it differs, counts before a comment on it.
        hits = [hit for hit in hits if not is_comment(self._searcher.document, hit)] or hits
        remarks: dict[Hit, str] = {}
        # Only the hit on which the status rests is worth a look at its picture.
        while True:
            finding = finding_from(hits, self.place, lambda: self._searcher.unsearched(self._cited))
            if not finding.hits:
                return finding
            lead = finding.hits[0]
            if lead.hidden:
                return self._if_retyped(finding).remarked(remarks.get(lead, ""))
            picture = self._picture(lead)
            if picture.result not in (PictureResult.MISREAD, PictureResult.CONTRADICTS):
                return with_doubts(self._if_retyped(finding), lead, picture)
            hits.remove(lead)
            if picture.result is PictureResult.CONTRADICTS:
                hits.append(replace(lead, hidden=Hidden.MISMATCH))
                remarks[hits[-1]] = picture.remark

    def _picture(self, hit: Hit) -> PictureCheck:
        if hit not in self._pictures:
            self._pictures[hit] = self._compare(hit)
        return self._pictures[hit]

    def _is_excluded(self, hit: Hit) -> bool:
        return bool(self.claim.correction and self.claim.correction.excludes(hit))

    def _as_evidence(self, hit: Hit) -> Hit:
        file = self._searcher.document.file
        hit = replace(hit, file=file.path, sha256=file.sha256, attachment=file.attachment)
        # No reader sees the target of a link. It is evidence of an address, and of nothing else.
        quote = self.claim.quote
        cites_address = self.claim.region and quote and len(quote.split()) == 1
        if hit.source is Source.LINK and not cites_address:
            return replace(hit, hidden=Hidden.INVISIBLE)
        return hit

    def _if_retyped(self, finding: Finding) -> Finding:
        """A quote may differ from the page by just the words that were painted over."""
        lead, *rest = finding.hits
        if finding.status is not Status.DIFFERS or not lead.quote:
            return finding
        layer = self._searcher.page(lead.page).layer(Source.NATIVE)
        if lead.source is not Source.NATIVE or not (layer and any(layer.marks)):
            return finding
        spans = (span for box in lead.boxes for span in layer.spans_in(box))
        under = [layer.stored(s) for s in spans if layer.hidden(s) and s not in lead.spans]
        cited = [letters_of(change.cited) for change in lead.quote.diff]
        if not (all(cited) and set(cited) <= set(map(letters_of, under))):
            return finding
        reason = "The cited words lie under a box, and others were typed over them."
        hits = replace(lead, hidden=Hidden.MISMATCH), *rest
        return Finding(Status.HIDDEN, f"{reason} {finding.reason}", hits)


def query_to_read_ahead(claim: Claim) -> QuoteQuery | None:
    with suppress(InvalidQuery):  # The check itself reports it.
        return _quote_query(claim.quote, claim.cites_region) if claim.quote else None
    return None


def _placed(claim: Claim, searcher: Searcher) -> tuple[Claim, CitedPlace]:
    if not (claim.cites_region and searcher.existing(claim.pages[:1])):
        return claim, CitedPlace(claim.pages)
    page = searcher.page(claim.pages[0])
    claim = claim.placed_on(page.survey.geometry)
    return claim, CitedPlace(claim.pages, claim.region, page)


@lru_cache(maxsize=_QUERIES_KEPT)
def _quote_query(quote: str, boxed: bool) -> QuoteQuery:
    if len(quote) > QUERY_LENGTH:
        raise InvalidQuery(
            f"A quote of {len(quote):,} characters is over the limit of {QUERY_LENGTH:,}.",
            "Split it into several claims.",
        )
    return QuoteQuery(quote, boxed=boxed)
