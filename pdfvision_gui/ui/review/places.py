"""The places that there are to look at for an entry, and how each is marked on its page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.claims.evidence import Evidence, Origin
from pdfvision_gui.core.claims.model import Status
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.review.sources import Version, Whereabouts
from pdfvision_gui.ui.canvas.marks import Mark, Style
from pdfvision_gui.ui.review.standing import detail_keys, is_hidden
from pdfvision_gui.ui.theme import ALERT_COLOUR, SELECTION_COLOUR, query_colour


class Place(NamedTuple):
    caption: str
    page: int
    piece: Evidence | None
    """None for a page that is cited without a region."""
    path: Path | None
    """None until the PDF is found."""
    is_stale: bool
    is_attached: bool = False

    @property
    def region(self) -> Box | None:
        """In another version of the PDF it would point at something else."""
        return self.piece.region if self.piece and not self.is_stale else None


def places_of(entry: Entry, whereabouts: Mapping[Version, Whereabouts]) -> list[Place]:
    """A cited region comes first."""

    def place(caption: str, page: int, piece: Evidence | None, version: Version) -> Place:
        return Place(caption, page, piece, *whereabouts.get(version, Whereabouts(None)))

    places = []
    if (finding := entry.finding) and finding.file and finding.sha256:
        version, pages = (finding.file, finding.sha256), entry.claim.pages
        for piece in sorted(finding.evidence, key=lambda piece: piece.origin is not Origin.CITED):
            places.append(place(_caption(piece, entry), piece.page, piece, version))
        if pages and not any(other.page in pages for other in places):
            places.append(place("Cited page", pages[0], None, version))
    for piece in entry.attached:
        caption = "Attached, but hidden from readers" if is_hidden(piece) else "Attached"
        attached = place(caption, piece.page, piece, (piece.file, piece.sha256))
        places.append(attached._replace(is_attached=True))
    return places


def _caption(piece: Evidence, entry: Entry) -> str:
    if not piece.hit:
        return "In the cited region"
    if piece.hit.hidden:
        return "Hidden from readers"
    claim, finding = entry.claim, entry.finding
    is_away = claim.region or piece.page not in claim.pages
    is_elsewhere = finding and finding.status is Status.ELSEWHERE and is_away
    return "Found elsewhere" if is_elsewhere else "On the page"


def marks_of(places: Iterable[Place]) -> dict[tuple[Path, int], list[Mark]]:
    marks = defaultdict(list)
    for _, page, piece, path, is_stale, _ in places:
        if not (piece and path) or is_stale:
            continue
        if not (hit := piece.hit):
            marks[path, page].append(Mark([piece.region], SELECTION_COLOUR, Style.OFFER))
            continue
        look = query_colour(0), Style.HIT
        if hit.hidden:
            look = ALERT_COLOUR, Style.HIDDEN
        elif detail_keys(piece).get("diff"):
            look = ALERT_COLOUR, Style.UNSURE
        marks[path, page].append(Mark(hit.boxes, *look))
        if hit.continues:
            marks[path, hit.continues.page].append(Mark(hit.continues.boxes, *look))
    return marks
