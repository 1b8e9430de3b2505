"""Give each claim its status. Every front end checks through here, so they agree."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Check, Claim, ClaimKind, InvalidClaim, Status
from pdfvision_gui.core.errors import FileMissing, InvalidQuery, OcrUnavailable, PdfVisionError
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.meaning.query import MeaningQuery
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import in_report_order
from pdfvision_gui.services.check.page_labels import pages_labelled
from pdfvision_gui.services.check.picture import PictureCheck, compare_with_picture
from pdfvision_gui.services.check.printed import PrintedCheck, query_to_read_ahead
from pdfvision_gui.services.check.searcher import Cancelled, Searcher
from pdfvision_gui.services.check.statuses import (
    Finding,
    best_of,
    pages_named,
    with_doubts,
    worst_of,
)
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.ocr import require_ocr
from pdfvision_gui.services.index.shortlist import Shortlist
from pdfvision_gui.services.search.files import ocr_where_needed
from pdfvision_gui.services.search.pages import search

if TYPE_CHECKING:
    from pdfvision_gui.services.check.figures import FigureChecker

Sources = Callable[[Claim], Sequence[Document]]
"""The PDFs that a claim may be about. A `PdfVisionError` from it becomes the claim's `error`."""
Progress = Callable[[int, int], None]

_BATCH = 200
_PASSAGES_OF_A_STATEMENT = 3
_SOURCES_OF_A_STATEMENT = 4
_FEW_SOURCES = 3
"""More are searched through the index."""
_SHORTLISTS_KEPT = 8
_log = logging.getLogger(__name__)


class OcrUse(NamedTuple):
    """By default a check reads scans if Tesseract is there, and compares a match with its picture
    where something gives cause."""

    language: str = "eng"
    scans: bool = True
    everywhere: bool = False
    """Insist on Tesseract, compare every match, and read cited pages whose text has no match."""


class Checker:
    """`progress` is told how many scanned pages have been read, and of how many."""

    def __init__(
        self, sources: Sources, *, ocr: OcrUse | None = None, progress: Progress | None = None
    ) -> None:
        self._sources = sources
        self._use = ocr or OcrUse()
        self._progress = progress

    def check(self, claim: Claim, memo: Memo | None = None) -> Check:
        [check] = self.check_all([claim], memo)
        return check

    def check_all(
        self,
        claims: Iterable[Claim],
        memo: Memo | None = None,
        cancel: threading.Event | None = None,
    ) -> Iterator[Check]:
        """A check for each claim in turn, until `cancel` is set. Only `OcrUnavailable` ends it.

        `memo` is the one that the claims with a `span` stand in.
        """
        if self._use.everywhere:
            require_ocr(self._use.language)
        run = _Run(self._sources, self._use, memo, cancel, self._progress)
        remaining = iter(claims)
        with suppress(Cancelled):
            while batch := list(islice(remaining, _BATCH)):
                run.read_ahead(batch)
                for claim in batch:
                    check = run.check(claim)
                    if cancel and cancel.is_set():
                        return
                    yield check


class _Run:
    """What one call of `check_all` has opened and read so far."""

    def __init__(
        self,
        sources: Sources,
        use: OcrUse,
        memo: Memo | None,
        cancel: threading.Event | None,
        progress: Progress | None,
    ) -> None:
        self._sources, self._use, self._memo = sources, use, memo
        self._cancel, self._progress = cancel, progress
        self._searchers: dict[Document, Searcher] = {}
        self._figure_checkers: dict[tuple[Document, ...], FigureChecker] = {}
        self._many = False
        self._shortlist = lru_cache(_SHORTLISTS_KEPT)(Shortlist)
        self._labels: dict[tuple[Document, str], tuple[int, ...]] = {}

    def read_ahead(self, claims: Sequence[Claim]) -> None:
        """Have all the workers read the pages that these claims cite."""
        self._searchers.clear()
        citing: dict[Document, list[Claim]] = {}
        # Each claim will meet an error again, and report it.
        for claim in claims:
            with suppress(PdfVisionError):
                if claim.pages and len(documents := self._documents(claim)) == 1:
                    citing.setdefault(documents[0], []).append(claim)
        for document, own in citing.items():
            with suppress(PdfVisionError):
                wanted = ((claim.pages, query_to_read_ahead(claim)) for claim in own)
                self._searcher(document).read_ahead(wanted)

    def check(self, claim: Claim) -> Check:
        documents: Sequence[Document] = ()
        try:
            documents = self._documents(claim)
            check = self._item(claim, documents) if claim.kind else self._row(claim, documents)
        except OcrUnavailable:
            raise
        except PdfVisionError as error:
            _log.info("A claim could not be checked: %s", error.code)
            failed = Check(claim, Status.UNREADABLE, str(error), error=error.code)
            return _in(documents[0], failed) if documents else failed
        if check.other_version:
            warning = "This PDF is not the one that was cited: its SHA-256 differs."
            return replace(check, reason=f"{warning} {check.reason}")
        return check

    def _documents(self, claim: Claim) -> Sequence[Document]:
        if claim.problem:
            raise InvalidClaim(claim.problem)
        if not (claim.quote or claim.figure or claim.statement or _cites_region(claim)):
            raise InvalidClaim("It cites nothing.", "Give a quote, a figure, a claim or a region.")
        # A memo in PDF form would confirm its own every figure.
        own = self._memo.file if self._memo else None
        sources = (source for source in self._sources(claim) if source.file.path != own)
        documents = [document for source in sources for document in source.with_attachments()]
        if not documents:
            raise FileMissing("No source PDF was given.", "Add one (--pdf on the command line).")
        self._many |= len(documents) > _FEW_SOURCES
        return documents

    def _item(self, claim: Claim, documents: Sequence[Document]) -> Check:
        """One figure, quotation or statement of the memo."""
        key = tuple(documents)
        if key not in self._figure_checkers:
            self._figure_checkers[key] = self._figure_checker(documents, self._memo)
        return self._in_prose(claim, self._figure_checkers[key])

    def _row(self, claim: Claim, documents: Sequence[Document]) -> Check:
        """A row takes the worst status of its quote, its figure and what its sentence says."""
        parts: list[tuple[str, Check]] = []
        if claim.quote:
            parts.append(("Quote", self._printed(claim, documents, PrintedCheck.quote)))
        if claim.figure and claim.statement:
            parts.append(("Figure", self._figure(claim, self._figure_checker(documents, None))))
        elif claim.figure:
            parts.append(("Figure", self._printed(claim, documents, PrintedCheck.figure)))
        elif claim.statement:
            parts += self._sentence(claim, documents)
        if not parts:
            return self._printed(claim, documents, PrintedCheck.region)
        placed = next((part.claim for _, part in parts if not part.claim.kind), claim)
        return worst_of(placed, parts)

    def _sentence(self, row: Claim, documents: Sequence[Document]) -> list[tuple[str, Check]]:
        """The items of a row's sentence, read as a memo that cites the row's place."""
        from pdfvision_gui.formats.memos.markdown import read_markdown
        from pdfvision_gui.services.check.figures import find_claims

        assert row.statement
        if row.quote and row.statement.split() == row.quote.split():
            return []
        memo = read_markdown(row.statement)
        found = find_claims(memo)
        items = [item for item in found if item.kind is not ClaimKind.STATEMENT]
        # Beside a quote or a region, words alone are the writer's gloss, for a person to weigh.
        if not (items or row.quote or _cites_region(row)):
            items = found[:1] or [replace(row, kind=ClaimKind.STATEMENT)]
        if row.pages or row.page_label:
            items = [replace(item, pages=row.pages, page_label=row.page_label) for item in items]
        checker = self._figure_checker(documents, memo)
        checks = (self._in_prose(replace(i, correction=row.correction), checker) for i in items)
        if row.quote:
            # The page is the quote's. A sentence often draws on several citations.
            checks = (_wherever(check) for check in checks)
        return [(check.claim.cited or "Claim", check) for check in checks]

    def _in_prose(self, claim: Claim, figures: FigureChecker) -> Check:
        if claim.kind is ClaimKind.QUOTE:
            return self._printed(claim, figures.sources_for(claim), PrintedCheck.quote)
        if claim.kind is ClaimKind.STATEMENT:
            return self._statement(claim, figures.sources_for(claim))
        return self._figure(claim, figures)

    def _statement(self, claim: Claim, documents: Sequence[Document]) -> Check:
        """Only a person can weigh it. The passages nearest in meaning are where to start."""
        text = (claim.statement or "")[:QUERY_LENGTH]
        queries = [MeaningQuery(text, _PASSAGES_OF_A_STATEMENT)]
        hits: list[Hit] = []
        for document in documents[:_SOURCES_OF_A_STATEMENT]:
            scans = self._ocr and ocr_where_needed(document, self._ocr)
            hits += in_report_order(search(document, queries, None, scans, self._cancel))
        best = tuple(sorted(hits, key=lambda hit: -(hit.score or 0))[:_PASSAGES_OF_A_STATEMENT])
        reason = "It has no figure or quotation to check, so a person must weigh it"
        if not best:
            return Check(claim, Status.NEEDS_REVIEW, f"{reason}; no passage shares its words.")
        reason += f"; the closest passage is on page {best[0].page}."
        check = Check(claim, Status.NEEDS_REVIEW, reason, hits=best)
        return _in(_holder(best[0], documents), check)

    def _printed(
        self, claim: Claim, documents: Sequence[Document], part: Callable[[PrintedCheck], Finding]
    ) -> Check:
        """The best answer that any of the PDFs gives."""
        checks = []
        if self._many and part is PrintedCheck.quote and (query := query_to_read_ahead(claim)):
            # Looking for what merely resembles the quote is slow, and needless once it is found.
            documents = sorted(documents, key=lambda d: not self._searcher(d).may_have(query))
        for document in documents:
            printed = self._printed_check(self._paged(claim, [document]), document)
            status, reason, hits = part(printed)
            reason = _no_such_page(claim, printed.claim, document) + reason
            cited = replace(printed.claim, pages=claim.pages) if claim.kind else printed.claim
            check = Check(cited, status, reason, hits=hits, region_text=printed.place.text())
            checks.append(_in(document, _unless_label_is_missing(check, printed.claim)))
            if checks[-1].status is Status.CONFIRMED:
                break
        return best_of(checks)

    def _figure(self, claim: Claim, figures: FigureChecker) -> Check:
        """By subject and period, and then held to the rules for any evidence."""
        documents = figures.sources_for(claim)
        paged = self._paged(claim, documents)
        check = _unless_label_is_missing(replace(figures.check(paged), claim=claim), paged)
        if check.status is Status.NOT_FOUND and claim.figure:
            check = self._unless_unseen(check, paged, documents)
        if check.status in (Status.CONFIRMED, Status.ELSEWHERE):
            for hit in check.derivation.operands if check.derivation else check.hits[:1]:
                finding = Finding(check.status, check.reason, check.hits)
                picture = self._compare(_holder(hit, self._documents(claim)), hit)
                status, reason, hits = with_doubts(finding, hit, picture)
                check = replace(check, status=status, reason=reason, hits=hits)
        document = (
            _holder(check.evidence[0], self._documents(claim)) if check.evidence else documents[0]
        )
        return (
            self._within_region(check, document) if _cites_region(claim) else _in(document, check)
        )

    def _within_region(self, check: Check, document: Document) -> Check:
        printed = self._printed_check(check.claim, document)
        check = replace(check, claim=printed.claim, region_text=printed.place.text())
        cited = [hit for hit in check.evidence if hit.boxes]
        if check.status is Status.CONFIRMED and not any(map(printed.place.holds, cited)):
            reason = f"{check.reason} That is outside the cited region."
            check = replace(check, status=Status.ELSEWHERE, reason=reason)
        return _in(document, check)

    def _unless_unseen(self, check: Check, paged: Claim, documents: Sequence[Document]) -> Check:
        """Facts come from visible text, so the figure may yet be hidden or on an unread page."""
        for document in documents:
            searcher = self._searcher(document)
            with suppress(InvalidQuery):  # Such as "nearly a third", which no page prints.
                status, reason, hits = self._printed_check(paged, document).figure()
                if status is Status.HIDDEN:
                    return _in(document, replace(check, status=status, reason=reason, hits=hits))
            gaps = searcher.unsearched(searcher.existing(paged.pages))
            if any(number in paged.pages or not paged.pages for number in gaps):
                reason = f"{check.reason} But {pages_named(gaps)} could not be searched."
                return _in(document, replace(check, status=Status.UNREADABLE, reason=reason))
        return check

    def _paged(self, claim: Claim, documents: Sequence[Document]) -> Claim:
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

    def _printed_check(self, claim: Claim, document: Document) -> PrintedCheck:
        return PrintedCheck(claim, self._searcher(document), partial(self._compare, document))

    def _compare(self, document: Document, hit: Hit) -> PictureCheck:
        return compare_with_picture(document, hit, self._use.language, always=self._use.everywhere)

    def _searcher(self, document: Document) -> Searcher:
        if document not in self._searchers:
            self._searchers[document] = Searcher(
                document,
                self._ocr,
                self._cancel,
                reread_cited=self._use.everywhere,
                progress=self._progress,
                shortlists=partial(self._shortlist, document.engine) if self._many else None,
            )
        return self._searchers[document]

    def _figure_checker(self, documents: Sequence[Document], memo: Memo | None) -> FigureChecker:
        # Quotes alone should not wait for the table reader to load.
        from pdfvision_gui.services.check.figures import FigureChecker

        return FigureChecker(documents, memo, ocr=self._ocr, cancel=self._cancel)

    @cached_property
    def _ocr(self) -> Ocr | None:
        with suppress(OcrUnavailable):
            if self._use.scans:
                require_ocr(self._use.language)
                return Ocr(self._use.language)
        return None


def _cites_region(claim: Claim) -> bool:
    return bool(claim.page and (claim.region or claim.foreign_region))


def _wherever(check: Check) -> Check:
    return replace(check, status=Status.CONFIRMED) if check.status is Status.ELSEWHERE else check


def _holder(hit: Hit, documents: Sequence[Document]) -> Document:
    place = hit.sha256, hit.attachment
    return next(each for each in documents if (each.file.sha256, each.file.attachment) == place)


def _in(document: Document, check: Check) -> Check:
    return replace(check, file=document.file.path, sha256=document.file.sha256)


def _no_such_page(claim: Claim, paged: Claim, document: Document) -> str:
    count = document.info.page_count
    if not claim.page or min(paged.pages) <= count:
        return ""
    return f"There is no page {claim.page}: the PDF ends at page {count}. "


def _unless_label_is_missing(check: Check, paged: Claim) -> Check:
    """A cited place that cannot be found is not the same as no cited place."""
    if not paged.page_label or paged.pages:
        return check
    status = Status.ELSEWHERE if check.status is Status.CONFIRMED else check.status
    reason = f"No page is labelled {paged.page_label}. {check.reason}"
    return replace(check, status=status, reason=reason)
