"""Give each claim its status. Every front end checks through here, so they agree."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pdfvision_gui.core.claims.memo import Memo
from pdfvision_gui.core.claims.model import Check, Claim, ClaimKind, InvalidClaim, Status
from pdfvision_gui.core.errors import FileMissing, OcrUnavailable, PdfVisionError
from pdfvision_gui.services.check.printed import PrintedCheck
from pdfvision_gui.services.check.source_reader import OcrUse, Progress, SourceReader, against
from pdfvision_gui.services.check.statuses import (
    worst_of,
)
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.ocr import require_ocr

if TYPE_CHECKING:
    from pdfvision_gui.services.check.figures import FigureChecker

Sources = Callable[[Claim], Sequence[Document]]
"""The PDFs that a claim may be about. A `PdfVisionError` from it becomes the claim's `error`."""

_BATCH = 200
_FAULT = (
    "A fault in this program kept it from being checked. Check it by hand, and send us the log."
)
_log = logging.getLogger(__name__)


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
        try:
            while batch := list(islice(remaining, _BATCH)):
                run.read_ahead(batch)
                for claim in batch:
                    check = run.check(claim)
                    if cancel and cancel.is_set():
                        return
                    yield check
        except CancelledError:
            if not (cancel and cancel.is_set()):
                raise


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
        self._sources, self._memo, self._cancel = sources, memo, cancel
        self._reader = SourceReader(use, cancel, progress)
        self._figure_checkers: dict[tuple[Document, ...], FigureChecker] = {}

    def read_ahead(self, claims: Sequence[Claim]) -> None:
        cited = []
        for claim in claims:
            with suppress(PdfVisionError):  # Its check will meet it again, and report it.
                cited.append((claim, self._documents(claim)))
        self._reader.read_ahead(cited)

    def check(self, claim: Claim) -> Check:
        documents: Sequence[Document] = ()
        try:
            documents = self._documents(claim)
            check = self._item(claim, documents) if claim.kind else self._row(claim, documents)
        except (OcrUnavailable, CancelledError):
            raise
        except PdfVisionError as error:
            _log.info("A claim could not be checked: %s", error.code)
            failed = Check(claim, Status.UNREADABLE, str(error), error=error.code)
            return against(documents[0], failed) if documents else failed
        except Exception:
            _log.exception("Checking a claim failed")
            return Check(claim, Status.UNREADABLE, _FAULT, error="internal_error")
        if check.other_version:
            warning = "This PDF is not the one that was cited: its SHA-256 differs."
            return replace(check, reason=f"{warning} {check.reason}")
        return check

    def _documents(self, claim: Claim) -> Sequence[Document]:
        if claim.problem:
            raise InvalidClaim(claim.problem)
        if not (claim.quote or claim.figure or claim.statement or claim.cites_region):
            raise InvalidClaim("It cites nothing.", "Give a quote, a figure, a claim or a region.")
        # A memo in PDF form would confirm its own every figure.
        own = self._memo.file if self._memo else None
        sources = (source for source in self._sources(claim) if source.file.path != own)
        documents = [document for source in sources for document in source.with_attachments()]
        if not documents:
            raise FileMissing("No source PDF was given.", "Add one (--pdf on the command line).")
        return documents

    def _item(self, claim: Claim, documents: Sequence[Document]) -> Check:
        """One figure, quotation or statement of the memo."""
        key = tuple(documents)
        if key not in self._figure_checkers:
            self._figure_checkers[key] = self._figure_checker(documents, self._memo)
        return self._in_prose(claim, self._figure_checkers[key], documents)

    def _row(self, claim: Claim, documents: Sequence[Document]) -> Check:
        """A row takes the worst status of its quote, its figure and what its sentence says."""
        parts: list[tuple[str, Check]] = []
        if claim.quote:
            parts.append(("Quote", self._reader.printed(claim, documents, PrintedCheck.quote)))
        if claim.figure and claim.statement:
            figures = self._figure_checker(documents, None)
            parts.append(("Figure", self._in_prose(claim, figures, documents)))
        elif claim.figure:
            parts.append(("Figure", self._reader.printed(claim, documents, PrintedCheck.figure)))
        elif claim.statement:
            parts += self._sentence(claim, documents)
        if not parts:
            return self._reader.printed(claim, documents, PrintedCheck.region)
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
        if not (items or row.quote or row.cites_region):
            items = found[:1] or [replace(row, kind=ClaimKind.STATEMENT)]
        if row.pages or row.page_label:
            items = [replace(item, pages=row.pages, page_label=row.page_label) for item in items]
        checker = self._figure_checker(documents, memo)
        corrected = (replace(item, correction=row.correction) for item in items)
        checks = (self._in_prose(item, checker, documents) for item in corrected)
        if row.quote:
            # The page is the quote's. A sentence often draws on several citations.
            checks = (_wherever(check) for check in checks)
        return [(check.claim.cited or "Claim", check) for check in checks]

    def _in_prose(
        self, claim: Claim, figures: FigureChecker, documents: Sequence[Document]
    ) -> Check:
        from pdfvision_gui.services.check.figure_evidence import checked_figure

        if claim.kind is ClaimKind.QUOTE:
            return self._reader.printed(claim, figures.sources_for(claim), PrintedCheck.quote)
        if claim.kind is ClaimKind.STATEMENT:
            return self._reader.statement(claim, figures.sources_for(claim))
        return checked_figure(claim, figures, documents, self._reader)

    def _figure_checker(self, documents: Sequence[Document], memo: Memo | None) -> FigureChecker:
        # Quotes alone should not wait for the table reader to load.
        from pdfvision_gui.services.check.figures import FigureChecker

        return FigureChecker(documents, memo, ocr=self._reader.ocr, cancel=self._cancel)


def _wherever(check: Check) -> Check:
    return replace(check, status=Status.CONFIRMED) if check.status is Status.ELSEWHERE else check
