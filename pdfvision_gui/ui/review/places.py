"""The places that there are to look at for an entry, and how each is marked on its page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Check
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.review.sources import Location, Version
from pdfvision_gui.ui.canvas.marks import Mark, MarkStyle
from pdfvision_gui.ui.documents.library import PdfId
from pdfvision_gui.ui.theme import ALERT_COLOUR, SELECTION_COLOUR, query_colour


class PlaceRole(Enum):
    ATTACHED = auto()
    CITED = auto()
    """The region or the page that the claim names."""
    MATCH = auto()
    """What the status rests on."""
    OPERAND = auto()
    CANDIDATE = auto()


class EvidencePlace(NamedTuple):
    role: PlaceRole
    page: int
    hit: Hit | None
    """None for a page that is cited without a region."""
    file: str
    path: Path | None
    """None until the PDF is found."""
    is_stale: bool

    @property
    def pdf(self) -> PdfId | None:
        return PdfId(self.path, self.hit.attachment if self.hit else None) if self.path else None

    @property
    def focus(self) -> Box | None:
        """In another version of the PDF it would point at something else."""
        return self.hit.bbox if self.hit and not self.is_stale else None

    @property
    def context(self) -> Box | None:
        """With its row, and the labels that say what a figure is."""
        return Box.around([self.hit.region, *_labels(self.hit)]) if self.hit else None


def places_of(entry: Entry, locations: Mapping[Version, Location]) -> list[EvidencePlace]:
    """What a person attached comes first, and the other candidates last."""

    def place(role: PlaceRole, page: int, hit: Hit | None, file: str, sha256: str) -> EvidencePlace:
        return EvidencePlace(role, page, hit, file, *locations.get((file, sha256), Location(None)))

    check = entry.check
    hits = [
        *((PlaceRole.ATTACHED, hit) for hit in entry.attached),
        *(_found(check) if check else ()),
    ]
    places = [place(role, hit.page, hit, hit.file, hit.sha256) for role, hit in hits]
    if check and check.file and check.sha256:
        pages = check.claim.pages
        if pages and not any(each.page in pages and each.file == check.file for each in places):
            places.append(place(PlaceRole.CITED, pages[0], None, check.file, check.sha256))
    return places


def _found(check: Check) -> Iterator[tuple[PlaceRole, Hit]]:
    operands = check.derivation.operands if check.derivation else ()
    best = [hit for hit in check.best_hits if not any(map(hit.same_place, operands))]
    yield from ((PlaceRole.OPERAND, hit) for hit in operands)
    # Beside a calculation, a match is only one more place to look at.
    yield from ((PlaceRole.CANDIDATE if operands else PlaceRole.MATCH, hit) for hit in best)
    cited = check.cited_region
    if cited and not any(h.page == cited.page and h.bbox.shared_area(cited.region) for h in best):
        yield PlaceRole.CITED, cited
    for hit in check.hits:
        if not any(map(hit.same_place, (*best, *operands))):
            yield PlaceRole.CANDIDATE, hit


def marks_of(places: Sequence[EvidencePlace], current: int) -> dict[tuple[PdfId, int], list[Mark]]:
    marks = defaultdict(list)
    for index, place in enumerate(places):
        if place.hit and place.pdf and not place.is_stale:
            for page, mark in _marks(place.role, place.hit, index == current):
                marks[place.pdf, page].append(mark)
    return marks


def _marks(role: PlaceRole, hit: Hit, is_current: bool) -> Iterator[tuple[int, Mark]]:
    if not hit.boxes:
        yield hit.page, Mark([hit.region], SELECTION_COLOUR, MarkStyle.OFFER)
        return
    look = query_colour(0), MarkStyle.HIT
    if hit.hidden:
        look = ALERT_COLOUR, MarkStyle.HIDDEN
    elif role is PlaceRole.CANDIDATE and not is_current:
        look = SELECTION_COLOUR, MarkStyle.OFFER
    elif hit.struck or (hit.quote and not hit.quote.exact):
        look = ALERT_COLOUR, MarkStyle.UNSURE
    yield hit.page, Mark(hit.boxes, *look)
    if hit.continues:
        yield hit.continues.page, Mark(hit.continues.boxes, *look)
    if is_current and hit.figure:
        yield (
            hit.page,
            Mark([box.padded(1) for box in _labels(hit)], SELECTION_COLOUR, MarkStyle.REGION),
        )
        yield hit.page, Mark(hit.boxes, SELECTION_COLOUR, MarkStyle.CURRENT)


def _labels(hit: Hit) -> tuple[Box, ...]:
    clues = hit.figure.clues if hit.figure else ()
    return tuple(clue.box for clue in clues if clue.page == hit.page)
