"""Check entries, and keep what was found."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Check, Claim, Status
from pdfvision_gui.core.claims.review import Entry, Recheck, TieOut
from pdfvision_gui.core.errors import FileMissing, PdfVisionError
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.check import Checker, OcrUse, Progress
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.review.actions import withdrawn
from pdfvision_gui.services.review.sources import Sources

_KEPT_MATCHES = 50
"""Of each quote or figure. A lone digit may match on every page."""


class CheckResult(NamedTuple):
    asked: Entry
    """The entry as it was when its check began."""
    check: Check

    def apply(self, entry: Entry) -> Entry:
        """Give the check to the entry as it is now."""
        claim, check = entry.claim, self.check
        if (claim, entry.pdf) != (self.asked.claim, self.asked.pdf):
            return entry  # It was edited meanwhile.
        if entry.check and entry.verdict:
            if check.error and not entry.check.error:
                return entry  # Its evidence is kept, to compare with once the PDFs open again.
            if entry.recheck is not Recheck.RULES and _shows_otherwise(entry.check, check):
                entry = withdrawn(entry, "its evidence changed")
        # A row takes the page and the region as the check placed them. A memo's claim stays as
        # it was read, to be compared with the next draft.
        if not claim.span:
            claim = replace(check.claim, correction=claim.correction)
        return replace(entry, claim=claim, check=check, recheck=None)


def check_entries(
    entries: Sequence[Entry],
    tie_out: TieOut | None,
    sources: Sources,
    cancel: threading.Event | None = None,
    *,
    ocr: OcrUse | None = None,
    progress: Progress | None = None,
) -> Iterator[CheckResult]:
    documents = _Documents(entries, tie_out, sources)
    # While it is checked, a claim goes by its entry's key: ids need not be unique.
    claims = (replace(_with_values(entry.claim, sources), id=entry.key) for entry in entries)
    checker = Checker(documents.of, ocr=ocr, progress=progress)
    for check in checker.check_all(claims, tie_out.memo if tie_out else None, cancel):
        entry = documents.entries[check.claim.id]
        check = replace(
            check,
            claim=replace(check.claim, id=entry.claim.id),
            file=check.file or (documents.last_tried.get(entry.key) if check.error else None),
            hits=_best_few(check.hits),
        )
        yield CheckResult(entry, check)


class _Documents:
    """Opens the PDFs of each claim, each of them once."""

    def __init__(self, entries: Sequence[Entry], tie_out: TieOut | None, sources: Sources) -> None:
        self.entries = {entry.key: entry for entry in entries}
        self.last_tried: dict[str, str] = {}
        """For each entry, the file to ask about if its PDFs did not open."""
        self._tie_out, self._sources, self._find = tie_out, sources, sources.finder()
        self._opened: dict[Path, Document] = {}
        self._found: dict[str, Path] = {}

    def of(self, claim: Claim) -> list[Document]:
        entry = self.entries[claim.id]
        if claim.span and self._tie_out and not entry.pdf:
            if not self._tie_out.sources:
                raise FileMissing("The memo has no PDFs yet.", "Open those that it rests on.")
            return self._open_all(entry, self._tie_out.sources)
        try:
            return [self._open(entry, self._find(entry))]
        except FileMissing:
            if entry.pdf or not entry.came_with:
                raise
        return self._open_all(entry, entry.came_with)

    def _open_all(self, entry: Entry, files: Sequence[str]) -> list[Document]:
        """One that does not open is an error: its figures would be missed."""
        documents = []
        for file in files:
            self.last_tried[entry.key] = file
            if file not in self._found:
                self._found[file] = self._sources.find_source(file)
            documents.append(self._open(entry, self._found[file]))
        return documents

    def _open(self, entry: Entry, path: Path) -> Document:
        self.last_tried[entry.key] = str(path)
        if path not in self._opened:
            self._opened[path] = self._sources.open_pdf(path)
        return self._opened[path]


def _best_few(hits: Sequence[Hit]) -> tuple[Hit, ...]:
    counts: Counter[int] = Counter()
    kept = []
    for hit in hits:
        counts[hit.query_index] += 1
        if counts[hit.query_index] <= _KEPT_MATCHES:
            kept.append(hit)
    return tuple(kept)


def _with_values(claim: Claim, sources: Sources) -> Claim:
    """Of a PDF with a password, the casebook keeps only where the picked cells stand."""
    if not (correction := claim.correction):
        return claim
    operands = tuple(_with_text(hit, sources) for hit in correction.operands)
    return replace(claim, correction=replace(correction, operands=operands))


def ready_for_pack(entries: Iterable[Entry], sources: Sources) -> list[Entry]:
    """With the text that the casebook does not keep, and a memo's claims in its order."""
    whole = (
        replace(
            entry,
            claim=_with_values(entry.claim, sources),
            attached=tuple(_with_text(hit, sources) for hit in entry.attached),
            came_with=(),
        )
        for entry in entries
    )
    return sorted(whole, key=lambda entry: (0, *entry.claim.span) if entry.claim.span else (1,))


def _with_text(hit: Hit, sources: Sources) -> Hit:
    """Read a hit again whose text was kept out of the casebook."""
    if hit.text:
        return hit
    from pdfvision_gui.services.facts import figure_at

    with suppress(PdfVisionError):  # Whoever uses the hit meets the same error, and reports it.
        document = sources.open_version(hit.file, hit.sha256).attachment(hit.attachment)
        if document.info.needs_password and not hit.hidden:
            figure = figure_at(document, hit.page, *hit.bbox.centre) if hit.boxes else None
            if figure and figure.same_place(hit):
                return figure
            return replace(hit, text=document.page(hit.page).text_in(hit.bbox))
    return hit


def _shows_otherwise(old: Check, new: Check) -> bool:
    if old.error or new.error:
        return bool(old.sha256 and new.sha256 and old.sha256 != new.sha256)
    return substance(old) != substance(new)


def substance(check: Check | None, attached: Sequence[Hit] = ()) -> object:
    """What a verdict rests on, wherever in the PDF it stands."""
    status = check.status if check else None
    hits = (*(check.evidence if check else ()), *attached)
    # A figure may read the same and yet stand under another scale or year.
    return Status.CONFIRMED if status is Status.ELSEWHERE else status, [
        (
            (hit.context or hit.text).split(),
            hit.figure and (hit.figure.value, hit.figure.column_header),
        )
        for hit in hits
    ]
