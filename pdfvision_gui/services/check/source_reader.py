"""What a run of checks reads in its PDFs: printed words and values, passages, and pictures."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.errors import OcrUnavailable, PdfVisionError
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.meaning.query import MeaningQuery
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import in_report_order
from pdfvision_gui.services.check.page_labels import pages_labelled
from pdfvision_gui.services.check.picture import PictureCheck, compare_with_picture
from pdfvision_gui.services.check.printed import PrintedCheck, query_to_read_ahead
from pdfvision_gui.services.check.searcher import Searcher
from pdfvision_gui.services.check.statuses import (
    Finding,
    best_of,
)
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.ocr import require_ocr
from pdfvision_gui.services.index.shortlist import Shortlist
from pdfvision_gui.services.search.files import ocr_where_needed
from pdfvision_gui.services.search.pages import search

if TYPE_CHECKING:
    pass

Progress = Callable[[int, int], None]

_PASSAGES_OF_A_STATEMENT = 3
_SOURCES_OF_A_STATEMENT = 4
_FEW_SOURCES = 3
"""More are searched through the index."""
_SHORTLISTS_KEPT = 8


class OcrUse(NamedTuple):
    """By default a check reads scans if Tesseract is there, and compares a match with its picture
    where something gives cause."""

    language: str = "eng"
    scans: bool = True
    everywhere: bool = False
    """Insist on Tesseract, compare every match, and read cited pages whose text has no match."""


class SourceReader:
    """It keeps what it has read for the claims that follow."""

    def __init__(
        self, use: OcrUse, cancel: threading.Event | None, progress: Progress | None
    ) -> None:
        self._use, self._cancel, self._progress = use, cancel, progress
        self._searchers: dict[Document, Searcher] = {}
        self._many = False
        self._shortlist = lru_cache(_SHORTLISTS_KEPT)(Shortlist)
        self._labels: dict[tuple[Document, str], tuple[int, ...]] = {}

    @cached_property
    def ocr(self) -> Ocr | None:
        with suppress(OcrUnavailable):
            if self._use.scans:
                require_ocr(self._use.language)
                return Ocr(self._use.language)
        return None

    def read_ahead(self, cited: Iterable[tuple[Claim, Sequence[Document]]]) -> None:
        """Have all the workers read the pages that these claims cite, and forget earlier ones."""
        self._searchers.clear()
        citing: dict[Document, list[Claim]] = {}
        for claim, documents in cited:
            self._many |= len(documents) > _FEW_SOURCES
            if claim.pages and len(documents) == 1:
                citing.setdefault(documents[0], []).append(claim)
        for document, own in citing.items():
            with suppress(PdfVisionError):  # Each claim will meet it again, and report it.
                wanted = ((claim.pages, query_to_read_ahead(claim)) for claim in own)
                self.searcher(document).read_ahead(wanted)

    def printed(
        self, claim: Claim, documents: Sequence[Document], part: Callable[[PrintedCheck], Finding]
    ) -> Check:
        """The best answer that any of the PDFs gives."""
        checks = []
        if self._many and part is PrintedCheck.quote and (query := query_to_read_ahead(claim)):
            # Looking for what merely resembles the quote is slow, and needless once it is found.
            documents = sorted(documents, key=lambda d: not self.searcher(d).may_have(query))
        for document in documents:
            printed = self.printed_check(self.paged(claim, [document]), document)
            status, reason, hits = part(printed)
            reason = _no_such_page(claim, printed.claim, document) + reason
            cited = replace(printed.claim, pages=claim.pages) if claim.kind else printed.claim
            check = Check(cited, status, reason, hits=hits, region_text=printed.place.text())
            checks.append(against(document, unless_label_is_missing(check, printed.claim)))
            if checks[-1].status is Status.CONFIRMED:
                break
        return best_of(checks)

    def statement(self, claim: Claim, documents: Sequence[Document]) -> Check:
        """Only a person can weigh it. The passages nearest in meaning are where to start."""
        text = (claim.statement or "")[:QUERY_LENGTH]
        queries = [MeaningQuery(text, _PASSAGES_OF_A_STATEMENT)]
        hits: list[Hit] = []
        for document in documents[:_SOURCES_OF_A_STATEMENT]:
            scans = self.ocr and ocr_where_needed(document, self.ocr)
            hits += in_report_order(search(document, queries, None, scans, self._cancel))
        best = tuple(sorted(hits, key=lambda hit: -(hit.score or 0))[:_PASSAGES_OF_A_STATEMENT])
        reason = "It has no figure or quotation to check, so a person must weigh it"
        if not best:
            return Check(claim, Status.NEEDS_REVIEW, f"{reason}; no passage shares its words.")
        reason += f"; the closest passage is on page {best[0].page}."
        check = Check(claim, Status.NEEDS_REVIEW, reason, hits=best)
        return against(holder_of(best[0], documents), check)

    def paged(self, claim: Claim, documents: Sequence[Document]) -> Claim:
        """With the pages that its label stands for. A memo's "p. 56" may be either kind."""
        label = claim.page_label or (str(claim.page) if claim.kind and claim.page else None)
        if not label:
            return claim
        for document in documents:
            if (document, label) not in self._labels:
                self._labels[document, label] = pages_labelled(document, label)
        labelled = [number for document in documents for number in self._labels[document, label]]
        if not labelled and label.isdecimal():
            labelled = [int(label)]
        return replace(claim, pages=tuple(dict.fromkeys((*claim.pages, *labelled))))

    def printed_check(self, claim: Claim, document: Document) -> PrintedCheck:
        return PrintedCheck(claim, self.searcher(document), partial(self.compare, document))

    def compare(self, document: Document, hit: Hit) -> PictureCheck:
        return compare_with_picture(document, hit, self._use.language, always=self._use.everywhere)

    def searcher(self, document: Document) -> Searcher:
        if document not in self._searchers:
            self._searchers[document] = Searcher(
                document,
                self.ocr,
                self._cancel,
                reread_cited=self._use.everywhere,
                progress=self._progress,
                shortlists=partial(self._shortlist, document.engine) if self._many else None,
            )
        return self._searchers[document]


def holder_of(hit: Hit, documents: Sequence[Document]) -> Document:
    place = hit.sha256, hit.attachment
    return next(each for each in documents if (each.file.sha256, each.file.attachment) == place)


def against(document: Document, check: Check) -> Check:
    return replace(check, file=document.file.path, sha256=document.file.sha256)


def _no_such_page(claim: Claim, paged: Claim, document: Document) -> str:
    count = document.info.page_count
    if not claim.page or min(paged.pages) <= count:
        return ""
    return f"There is no page {claim.page}: the PDF ends at page {count}. "


def unless_label_is_missing(check: Check, paged: Claim) -> Check:
    """A cited place that cannot be found is not the same as no cited place."""
    if not paged.page_label or paged.pages:
        return check
    status = Status.ELSEWHERE if check.status is Status.CONFIRMED else check.status
    reason = f"No page is labelled {paged.page_label}. {check.reason}"
    return replace(check, status=status, reason=reason)
