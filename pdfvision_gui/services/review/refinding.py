"""Find stale evidence again, by its text, in the new version of its PDF."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.evidence import Evidence, Origin
from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.claims.review import Entry, Finding
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.search.query import Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.review.actions import moved, withdrawn
from pdfvision_gui.services.review.checking import check_entries
from pdfvision_gui.services.review.sources import Sources
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries
from pdfvision_gui.store.casebook.history import Action

_SAME_PASSAGE = 0.6
"""How alike the words around a hit must be; a year or a short figure stands in many places."""


class Refound(NamedTuple):
    action: Action
    unchanged: int
    """Entries whose evidence reads as before."""
    changed: int
    """Entries whose evidence reads otherwise. They lose their verdict."""
    lost: int
    """Entries with evidence that stays stale."""


def find_again(
    entries: Sequence[Entry], sources: Sources, cancel: threading.Event, language: str = "eng"
) -> Refound:
    refinder = _Refinder(sources, cancel, language)
    renewed = {entry.key: refinder.renew(entry) for entry in entries}
    unchecked = [entry for entry in renewed.values() if entry.pdf and not entry.finding]
    for entry, update in check_entries(unchecked, sources, cancel, language=language):
        renewed[entry.key] = update(entry)
    edits = {old.key: partial(_apply, old, renewed[old.key]) for old in entries}
    changed = {old.key for old in entries if _reading(old) != _reading(renewed[old.key])}
    lost = refinder.lost - changed
    unchanged = len(entries) - len(changed) - len(lost)
    return Refound(Action("search in a new version", edits), unchanged, len(changed), len(lost))


def _apply(old: Entry, new: Entry, entry: Entry) -> Entry:
    if (entry.claim, entry.attached) != (old.claim, old.attached):
        return entry  # It was edited meanwhile.
    if _reading(old) != _reading(new):
        entry = withdrawn(entry, "the PDF changed")
    return replace(
        entry,
        claim=new.claim,
        finding=new.finding,
        attached=new.attached,
        moved_from=new.moved_from,
        pdf=new.pdf,
    )


def _reading(entry: Entry) -> object:
    """What a verdict rested on, wherever it stands."""
    finding = entry.finding or Finding(Status.UNREADABLE, "")
    status = Status.CONFIRMED if finding.status is Status.ELSEWHERE else finding.status
    pieces = (*(finding.best or finding.evidence), *entry.attached)
    return status, [
        ((piece.hit.context if piece.hit else piece.text).split(), _detail(piece))
        for piece in pieces
    ]


def _detail(piece: Evidence) -> object:
    """A figure may read the same and yet stand under another scale or year."""
    detail = piece.hit.detail if piece.hit else None
    return detail.to_json() if detail and detail.key == Mode.FIGURE else None


class _Refinder:
    def __init__(self, sources: Sources, cancel: threading.Event, language: str) -> None:
        self._sources, self._cancel, self._language = sources, cancel, language
        self.lost: set[str] = set()

    def renew(self, entry: Entry) -> Entry:
        """A citation whose PDF has changed comes back without a finding."""
        entry = replace(entry, attached=tuple(self._piece(entry, old) for old in entry.attached))
        finding = entry.finding
        if not (finding and finding.file and finding.sha256):
            return entry
        path, changed = self._sources.locate((finding.file, finding.sha256))
        if not (path and changed):
            return entry
        if entry.claim.quote or entry.claim.figure or not finding.cited:
            return replace(entry, finding=None, pdf=str(path))
        place = self._piece(entry, finding.cited)
        return entry if place == finding.cited else moved(entry, place, Path(place.file))

    def _piece(self, entry: Entry, old: Evidence) -> Evidence:
        path, changed = self._sources.locate((old.file, old.sha256))
        if not (path and changed):
            return old
        document = self._sources.open_pdf(path)
        hit = self._best_hit(document, old) if 0 < len(old.text.strip()) <= QUERY_LENGTH else None
        if not hit:
            self.lost.add(entry.key)
            return old
        file = document.file
        if old.hit:
            return Evidence.of_hit(file.path, file.sha256, hit, Origin.SEARCH, old.query)
        region = _like(old.region, hit, document)
        text = document.page(hit.page).text_in(region)
        return Evidence(file.path, file.sha256, hit.page, region, text, old.origin)

    def _best_hit(self, document: Document, old: Evidence) -> Hit | None:
        wanted, options = old.text, SearchOptions(case_sensitive=True)
        if _detail(old) and old.query:
            wanted, options = old.query, SearchOptions(Mode.FIGURE)
        ocr = None
        if old.hit and old.hit.source is Source.OCR:
            scans = frozenset(page.number for page in document.surveys() if page.needs_ocr)
            ocr = Ocr(self._language, scans)
        results = search(document, build_queries([wanted], options), None, ocr, self._cancel)

        def likeness(hit: Hit) -> float:
            return SequenceMatcher(None, old.hit.context, hit.context).ratio() if old.hit else 1

        hits = [hit for result in results for hit in result.hits if not hit.hidden]
        best = max(hits, key=lambda hit: (likeness(hit), -abs(hit.page - old.page)), default=None)
        return best if best and likeness(best) >= _SAME_PASSAGE else None


def _like(drawn: Box, hit: Hit, document: Document) -> Box:
    """A region that was drawn, if it still holds the hit, and else the hit's own."""
    inside = hit.bbox.shared_area(drawn) > 0.9 * hit.bbox.area
    bounds = document.survey(hit.page).geometry.bounds
    return (drawn if inside else hit.bbox.padded(1)).clamped(bounds).rounded()
