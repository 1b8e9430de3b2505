"""Weigh the hits for one claim, trusting only what a reader of the page would see."""

from __future__ import annotations

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.quotes.haystack import letters_of
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.quote_detail import QuoteDetail
from pdfvision_gui.core.text.layer import Hidden, Source
from pdfvision_gui.services.check.place import Place
from pdfvision_gui.services.check.ranking import is_match
from pdfvision_gui.services.check.searcher import Searcher
from pdfvision_gui.services.check.statuses import Outcome, outcome
from pdfvision_gui.services.check.witness import Witness


class Judge:
    def __init__(self, claim: Claim, place: Place, searcher: Searcher, witness: Witness) -> None:
        self._claim = claim
        self._place = place
        self._searcher = searcher
        self._witness = witness

    def settles(self, hit: Hit) -> bool:
        """Whether the hit confirms the claim, so that there is no need to look further."""
        if not (is_match(hit) and self._place.holds(hit)) or self._witness.refutes(hit):
            return False
        return not self._witness.examined(self._as_evidence(hit)).hidden

    def outcome(self, found: list[Hit], query_index: int) -> Outcome:
        witness, searcher = self._witness, self._searcher
        hits = [replace(self._as_evidence(hit), query_index=query_index) for hit in found]
        cited = searcher.existing(self._place.pages)
        # Only the hit on which the outcome rests is worth the time that OCR takes.
        while True:
            hits = [witness.as_known(hit) for hit in hits]
            result = outcome(hits, self._place, lambda: searcher.unsearched(cited))
            if not result.hits:
                return result
            lead = result.hits[0]
            if witness.refutes(lead):
                hits.remove(lead)
            elif witness.examined(lead) == lead:
                result = self._if_retyped(result)
                return result._replace(reason=result.reason + witness.remark(lead))

    def _as_evidence(self, hit: Hit) -> Hit:
        # No reader sees the target of a link. It is evidence of an address, and of nothing else.
        quote = self._claim.quote
        cites_address = self._claim.region and quote and len(quote.split()) == 1
        if hit.source is Source.LINK and not cites_address:
            return replace(hit, hidden=Hidden.INVISIBLE)
        if isinstance(hit.detail, QuoteDetail) and hit.detail.in_sight:
            return replace(hit, hidden=None)
        return hit

    def _if_retyped(self, result: Outcome) -> Outcome:
        """A quote may differ from the page by just the words that were painted over."""
        lead, *rest = result.hits
        if result.status is not Status.DIFFERS or not isinstance(lead.detail, QuoteDetail):
            return result
        layer = self._searcher.page(lead.page).layer(Source.NATIVE)
        if lead.source is not Source.NATIVE or not (layer and any(layer.marks)):
            return result
        spans = (span for box in lead.boxes for span in layer.spans_in(box))
        under = [layer.stored(s) for s in spans if layer.hidden(s) and s not in lead.spans]
        cited = [letters_of(change.cited) for change in lead.detail.diff]
        if not (all(cited) and set(cited) <= set(map(letters_of, under))):
            return result
        reason = (
            f"The cited words lie under a box, and others were typed over them. {result.reason}"
        )
        return Outcome(Status.HIDDEN, reason, (replace(lead, hidden=Hidden.MISMATCH), *rest))
