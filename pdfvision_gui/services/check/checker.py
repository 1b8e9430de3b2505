"""Give each claim its status."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim, InvalidClaim, Status
from pdfvision_gui.core.errors import InvalidQuery, OcrUnavailable, PdfVisionError
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.quotes.query import QuoteQuery
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.check.judge import Judge
from pdfvision_gui.services.check.place import Place
from pdfvision_gui.services.check.searcher import Cancelled, Searcher, Settles
from pdfvision_gui.services.check.statuses import WHY_HIDDEN, Outcome
from pdfvision_gui.services.check.witness import Witness
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries

_BATCH = 200


class Checker:
    """`open_document` finds the PDF of a claim, or raises a `PdfVisionError`.

    Before it confirms words whose font or scan gives cause for doubt, it compares them with their
    picture by OCR. With `compare_all` it does so for all words. Both need Tesseract.
    """

    def __init__(
        self,
        open_document: Callable[[Claim], Document],
        *,
        ocr: Ocr | None = None,
        compare_all: bool = False,
    ) -> None:
        self._open = open_document
        self._ocr = ocr
        self._compare_all = compare_all

    def check(self, claim: Claim) -> Check:
        [check] = self.check_all([claim])
        return check

    def check_all(
        self, claims: Iterable[Claim], cancel: threading.Event | None = None
    ) -> Iterator[Check]:
        """A check for each claim in turn, until `cancel` is set. Only `OcrUnavailable` ends it."""
        if self._ocr:
            from pdfvision_gui.services.documents.ocr import require_ocr

            require_ocr(self._ocr.language)
        remaining = iter(claims)
        with suppress(Cancelled):
            while batch := list(islice(remaining, _BATCH)):
                for claim, source in zip(batch, self._sources(batch, cancel), strict=True):
                    if cancel and cancel.is_set():
                        return
                    yield self._checked(claim, source)

    def _sources(
        self, claims: Sequence[Claim], cancel: threading.Event | None
    ) -> list[Searcher | PdfVisionError]:
        """Where to look for each claim, with the cited pages already read."""
        searchers: dict[Document, Searcher] = {}
        sources: list[Searcher | PdfVisionError] = []
        for claim in claims:
            try:
                _require_citation(claim)
                document = self._open(claim)
                sources.append(
                    searchers.setdefault(document, Searcher(document, self._ocr, cancel))
                )
            except PdfVisionError as error:
                sources.append(error)
        for searcher in searchers.values():
            own = (
                claim for claim, source in zip(claims, sources, strict=True) if source is searcher
            )
            with suppress(PdfVisionError):  # Each claim will meet it again, and report it.
                searcher.read_ahead((claim.pages, _quote_query(claim)) for claim in own)
        return sources

    def _checked(self, claim: Claim, source: Searcher | PdfVisionError) -> Check:
        if isinstance(source, PdfVisionError):
            return Check(claim, Status.UNREADABLE, str(source), error=source.code)
        file = source.document.file
        try:
            claim, place = _placed(claim, source)
            status, reason, hits = self._outcome(claim, place, source)
        except OcrUnavailable:
            raise
        except PdfVisionError as error:
            return Check(
                claim, Status.UNREADABLE, str(error), file.path, file.sha256, error=error.code
            )
        count = source.document.info.page_count
        if claim.page and claim.page > count:
            reason = f"There is no page {claim.page}: the PDF ends at page {count}. {reason}"
        check = Check(claim, status, reason, file.path, file.sha256, hits, place.text())
        if check.other_version:
            warning = "This PDF is not the one that was cited: its SHA-256 differs."
            return replace(check, reason=f"{warning} {reason}")
        return check

    def _outcome(self, claim: Claim, place: Place, searcher: Searcher) -> Outcome:
        language = (self._ocr or Ocr()).language
        witness = Witness(searcher.document, language, compare_all=self._compare_all)
        judge = Judge(claim, place, searcher, witness)
        outcomes = []
        if claim.quote:
            outcomes.append(judge.outcome(_quote_hits(claim, place, searcher, judge.settles), 0))
        if claim.figure:
            [query] = build_queries([claim.figure], SearchOptions(Mode.FIGURE))
            hits = searcher.figure(query, searcher.existing(place.pages), judge.settles)
            outcomes.append(judge.outcome(hits, len(outcomes)))
        if len(outcomes) == 2:
            return _both(*outcomes)
        return outcomes[0] if outcomes else _of_region(place)


def _require_citation(claim: Claim) -> None:
    if claim.problem:
        raise InvalidClaim(claim.problem)
    placed = claim.page and (claim.region or claim.foreign_region)
    if not (claim.quote or claim.figure or placed):
        raise InvalidClaim("It cites nothing.", "Give a quote, a figure, or a page and a region.")


def _placed(claim: Claim, searcher: Searcher) -> tuple[Claim, Place]:
    if not ((claim.region or claim.foreign_region) and searcher.existing(claim.pages[:1])):
        return claim, Place(claim.pages)
    page = searcher.page(claim.pages[0])
    claim = claim.placed_on(page.survey.geometry)
    return claim, Place(claim.pages, claim.region, page)


def _quote_hits(claim: Claim, place: Place, searcher: Searcher, settles: Settles) -> list[Hit]:
    assert claim.quote
    if whole_region := place.as_hit(claim.quote):
        return [whole_region]
    query = _built(claim.quote, _is_boxed(claim))
    hits = searcher.quote(query, searcher.existing(place.pages), settles)
    jumbled = None if any(map(place.holds, hits)) else place.as_near_hit(claim.quote)
    return [*hits, jumbled] if jumbled else hits


def _quote_query(claim: Claim) -> QuoteQuery | None:
    with suppress(InvalidQuery):
        return _built(claim.quote, _is_boxed(claim)) if claim.quote else None
    return None


def _is_boxed(claim: Claim) -> bool:
    return bool(claim.region or claim.foreign_region)


@lru_cache(maxsize=_BATCH)
def _built(quote: str, boxed: bool) -> QuoteQuery:
    if len(quote) > QUERY_LENGTH:
        raise InvalidQuery(
            f"A quote of {len(quote):,} characters is over the limit of {QUERY_LENGTH:,}.",
            "Split it into several claims.",
        )
    return QuoteQuery(quote, boxed=boxed)


def _both(quote: Outcome, figure: Outcome) -> Outcome:
    first, second = sorted((quote, figure), key=lambda part: part.status.rank)
    reason = f"Quote: {quote.reason} Figure: {figure.reason}"
    return Outcome(first.status, reason, first.hits + second.hits)


def _of_region(place: Place) -> Outcome:
    """A citation that names a region and no words."""
    if not (place.page and place.region):
        return Outcome(Status.NOT_FOUND, "The cited region does not exist.")
    if not place.region.shared_area(place.page.survey.geometry.bounds):
        return Outcome(Status.NOT_FOUND, "The cited region lies outside the page.")
    if why := place.hidden_text():
        return Outcome(
            Status.HIDDEN, f"The region has text that no reader can see: {WHY_HIDDEN[why]}."
        )
    if not place.text():
        return Outcome(Status.UNREADABLE, "The region holds no text. Judge it by eye.")
    return Outcome(
        Status.CONFIRMED, "The region holds visible text. No words were cited to compare."
    )
