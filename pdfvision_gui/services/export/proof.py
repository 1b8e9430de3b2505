"""Proof crops: one picture from which a stranger can check a hit."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.proof.plan import (
    Marked,
    Needed,
    Strip,
    breaks_off,
    needed_in_prose,
    needed_in_table,
    plan_proof,
)
from pdfvision_gui.core.search.figure_detail import FigureDetail
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import MASK, Source
from pdfvision_gui.formats.reports.model import PageRegion
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.tables import tables_on
from pdfvision_gui.workers.tasks import proof_png

_UNSEEN_SOURCES = {Source.LINK: "a link's target", Source.ANNOTATION: "an annotation"}


class Proof(NamedTuple):
    png: bytes
    strips: tuple[Strip, ...]
    caption: tuple[str, ...]

    @property
    def regions(self) -> list[PageRegion]:
        """The parts of pages that it shows, from top to bottom."""
        return [PageRegion(strip.page, strip.region.to_json()) for strip in self.strips]


def render_proof(
    document: Document, hit: Hit, scale: float = 2.0, *, ocr: Ocr | None = None
) -> Proof:
    """The hit under its table's title and headers, or in its sentence. `ocr` is the search's."""
    marked = [Marked(hit.page, hit.region, hit.boxes)]
    if rest := hit.continues:
        marked.append(Marked(rest.page, Box.around(rest.boxes), rest.boxes))
    # A figure may take its unit from a line far from its table, such as a note's first.
    clues = hit.detail.clues if isinstance(hit.detail, FigureDetail) else ()
    needed = [Needed(clue.page, clue.box) for clue in clues]
    notes = []
    if hit.hidden:
        words = "." if hit.text == MASK else f": “{hit.text[:200]}”"
        notes.append(f"The marked text is hidden from readers ({hit.hidden}){words}")
    elif hit.source in _UNSEEN_SOURCES:
        notes.append(f"Found in {_UNSEEN_SOURCES[hit.source]}: “{hit.context[:200]}”")
    # Only a hit that OCR found is worth the wait for OCR.
    ocr = (ocr or Ocr(pages=frozenset([hit.page]))) if hit.source is Source.OCR else None
    return _render(document, marked, needed, notes, scale, ocr)


def render_region_proof(
    document: Document,
    page: int,
    region: Box,
    scale: float = 2.0,
    *,
    marks: Sequence[Box] = (),
    ocr: Ocr | None = None,
) -> Proof:
    """The same for any region, with `marks` outlined, or else the region itself."""
    subject = Marked(page, region, tuple(marks) or (region,))
    scanned = document.survey(page).needs_ocr
    return _render(document, [subject], [], [], scale, ocr if scanned else None)


def _render(
    document: Document,
    marked: list[Marked],
    needed: list[Needed],
    notes: list[str],
    scale: float,
    ocr: Ocr | None,
) -> Proof:
    needed = [*needed, *(part for subject in marked for part in _needed(document, subject, ocr))]
    numbers = {part.page for part in needed} | {subject.page for subject in marked}
    strips = plan_proof(marked, needed, {n: document.page(n, ocr) for n in numbers})
    caption = [_caption(document, marked[0], strips), *notes]
    png = document.submit(proof_png, strips, caption, scale).result()
    return Proof(png, tuple(strips), tuple(caption))


def _needed(document: Document, subject: Marked, ocr: Ocr | None) -> list[Needed]:
    if in_table := needed_in_table(subject, tables_on(document, subject.page, ocr)):
        return in_table
    page = document.page(subject.page, ocr)
    numbers = [n for n in breaks_off(subject, page) if 1 <= n <= document.info.page_count]
    return list(needed_in_prose(subject, page, [document.page(n, ocr) for n in numbers]))


def _caption(document: Document, subject: Marked, strips: list[Strip]) -> str:
    label = document.survey(subject.page).label
    printed_as = f" (printed {label})" if label and label != str(subject.page) else ""
    parts = [
        Path(document.file.path).name,
        f"page {subject.page}{printed_as}",
        f"region {subject.region.to_argument()}",
    ]
    others = sorted({strip.page for strip in strips} - {subject.page})
    parts += (f"with part of page {number}" for number in others)
    if len(strips) > 1:
        parts.append("dashes mark what is left out")
    return " · ".join(parts)
