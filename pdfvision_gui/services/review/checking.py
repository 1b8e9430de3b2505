"""Check entries, and keep what was found."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.errors import OcrUnavailable
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.ocr import require_ocr
from pdfvision_gui.services.review.sources import Sources

Update = Callable[[Entry], Entry]


def check_entries(
    entries: Sequence[Entry],
    sources: Sources,
    cancel: threading.Event | None = None,
    *,
    language: str = "eng",
    all_scans: bool = False,
) -> Iterator[tuple[Entry, Update]]:
    """Each entry, with the update that gives it its finding.

    What takes OCR comes last: confirming, and reading scans. Only cited scans are read, where
    Tesseract is present; `all_scans` asks for the others too, and insists on Tesseract.
    """
    by_key, find = {entry.key: entry for entry in entries}, sources.finder()
    files: dict[str, str] = {}
    documents: dict[str, Document] = {}

    def open_cited(claim: Claim) -> Document:
        if claim.id not in documents:
            path = find(by_key[claim.id])
            files[claim.id] = str(path)  # To ask for its password, should it not open.
            documents[claim.id] = sources.open_pdf(path)
        return documents[claim.id]

    def result(check: Check) -> tuple[Entry, Update]:
        entry = by_key[check.claim.id]
        claim, file = replace(check.claim, id=entry.claim.id), check.file or files.get(entry.key)
        return entry, partial(_update, entry, Entry.of(check._replace(claim=claim, file=file)))

    if all_scans:
        require_ocr(language)
    likely: list[Claim] = []
    on_scans: list[tuple[Claim, frozenset[int]]] = []
    claims = [replace(entry.claim, id=entry.key) for entry in entries]
    for check in Checker(open_cited).check_all(claims, cancel):
        document = None if check.error else documents[check.claim.id]
        if check.status is Status.CONFIRMED:
            likely.append(check.claim)
        elif document and (scans := _scans(document, check.claim, all_scans)) and _reads(language):
            on_scans.append((check.claim, frozenset(scans)))
        else:
            yield result(check)
    yield from map(result, Checker(open_cited, compare_all=True).check_all(likely, cancel))
    for claim, pages in on_scans:
        checker = Checker(open_cited, ocr=Ocr(language, pages), compare_all=True)
        yield from map(result, checker.check_all([claim], cancel))


def _scans(document: Document, claim: Claim, all_scans: bool) -> set[int]:
    """The pages on which OCR might find what the claim cites."""
    if not (claim.quote or claim.figure):
        return set()
    cited = [number for number in claim.pages if 1 <= number <= document.info.page_count]
    surveys = document.surveys(None if all_scans else cited)
    return {survey.number for survey in surveys if survey.needs_ocr}


def _reads(language: str) -> bool:
    try:
        require_ocr(language)
    except OcrUnavailable:
        return False
    return True


def _update(asked: Entry, checked: Entry, entry: Entry) -> Entry:
    if (entry.claim, entry.pdf) != (asked.claim, asked.pdf):
        return entry  # It was edited meanwhile.
    return replace(entry, claim=checked.claim, finding=checked.finding)
