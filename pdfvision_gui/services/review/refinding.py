"""Find stale evidence again, by its text, in the new version of its PDF."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.claims.review import Entry, TieOut
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.services.check import OcrUse
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.review.actions import moved, withdrawn
from pdfvision_gui.services.review.checking import check_entries, substance
from pdfvision_gui.services.review.sources import Sources, versions_of
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries
from pdfvision_gui.store.casebook.history import Action

_SAME_PASSAGE = 0.6
"""How alike the words around a hit must be; a year or a short figure stands in many places."""


class FoundAgain(NamedTuple):
    action: Action
    unchanged: int
    """Entries whose evidence reads as before."""
    changed: int
    """Entries whose evidence reads otherwise. They lose their verdict."""
    lost: int
    """Entries with evidence that stays stale."""


def find_again(
    entries: Sequence[Entry],
    tie_out: TieOut | None,
    sources: Sources,
    cancel: threading.Event,
    language: str = "eng",
) -> FoundAgain:
    finder = _EvidenceFinder(sources, cancel, language)
    renewed = {entry.key: finder.renew(entry) for entry in entries}
    due = [renewed[old.key] for old in entries if old.check and not renewed[old.key].check]
    for result in check_entries(due, tie_out, sources, cancel, ocr=OcrUse(language)):
        renewed[result.asked.key] = result.apply(result.asked)
    edits = {old.key: partial(_apply, old, renewed[old.key]) for old in entries}
    changed = {old.key for old in entries if _differ(old, renewed[old.key])}
    lost = finder.lost - changed
    unchanged = len(entries) - len(changed) - len(lost)
    return FoundAgain(Action("search in a new version", edits), unchanged, len(changed), len(lost))


def _apply(old: Entry, new: Entry, entry: Entry) -> Entry:
    if (entry.claim, entry.attached) != (old.claim, old.attached):
        return entry  # It was edited meanwhile.
    if _differ(old, new):
        entry = withdrawn(entry, "the PDF changed")
    return replace(
        entry,
        claim=new.claim,
        check=new.check,
        recheck=new.recheck,
        attached=new.attached,
        moved_from=new.moved_from,
        pdf=new.pdf,
    )


def _differ(old: Entry, new: Entry) -> bool:
    return substance(old.check, old.attached) != substance(new.check, new.attached)


class _EvidenceFinder:
    def __init__(self, sources: Sources, cancel: threading.Event, language: str) -> None:
        self._sources, self._cancel, self._language = sources, cancel, language
        self.lost: set[str] = set()

    def renew(self, entry: Entry) -> Entry:
        """A claim whose PDF has changed comes back without a check."""
        entry = replace(entry, attached=tuple(self._hit(entry, old) for old in entry.attached))
        claim, check = entry.claim, entry.check
        located = map(self._sources.locate, versions_of(replace(entry, attached=())))
        if not (check and (path := next((path for path, changed in located if changed), None))):
            return entry
        if not (claim.quote or claim.figure) and (cited := check.cited_region):
            place = self._hit(entry, cited)
            return entry if place == cited else moved(entry, place, Path(place.file))
        if correction := claim.correction:
            # Cells that were picked in the old version say nothing about the new one.
            correction = replace(correction, operator=None, operands=(), excluded=())
            claim = replace(
                claim, correction=correction if correction.subject or correction.period else None
            )
        pdf = str(path) if entry.pdf or not claim.span else None
        return replace(entry, claim=claim, check=None, recheck=None, pdf=pdf)

    def _hit(self, entry: Entry, old: Hit) -> Hit:
        path, changed = self._sources.locate((old.file, old.sha256))
        if not (path and changed):
            return old
        document = self._sources.open_pdf(path).attachment(old.attachment)
        hit = self._best_hit(document, old) if 0 < len(old.text.strip()) <= QUERY_LENGTH else None
        if not hit:
            self.lost.add(entry.key)
            return old
        if old.boxes:
            return replace(hit, query=old.query)
        region = _like(old.region, hit, document)
        text = document.page(hit.page).text_in(region)
        return replace(
            old, page=hit.page, region=region, text=text, file=hit.file, sha256=hit.sha256
        )

    def _best_hit(self, document: Document, old: Hit) -> Hit | None:
        wanted, options = old.text, SearchOptions(case_sensitive=True)
        if old.figure:
            wanted, options = old.query or old.text, SearchOptions(Mode.FIGURE)
        ocr = None
        if old.source is Source.OCR:
            scans = frozenset(page.number for page in document.surveys() if page.needs_ocr)
            ocr = Ocr(self._language, scans)
        results = search(document, build_queries([wanted], options), None, ocr, self._cancel)

        def likeness(hit: Hit) -> float:
            return SequenceMatcher(None, old.context, hit.context).ratio() if old.context else 1

        hits = [hit for result in results for hit in result.hits if not hit.hidden]
        best = max(hits, key=lambda hit: (likeness(hit), -abs(hit.page - old.page)), default=None)
        return best if best and likeness(best) >= _SAME_PASSAGE else None


def _like(drawn: Box, hit: Hit, document: Document) -> Box:
    """A region that was drawn, if it still holds the hit, and else the hit's own."""
    inside = hit.bbox.shared_area(drawn) > 0.9 * hit.bbox.area
    bounds = document.survey(hit.page).geometry.bounds
    return (drawn if inside else hit.bbox.padded(1)).clamped(bounds).rounded()
