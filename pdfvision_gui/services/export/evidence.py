"""Crops of hits and drawn regions, and the report that lists them."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import PageResult, in_report_order
from pdfvision_gui.formats.json_text import to_json
from pdfvision_gui.formats.reports.model import CompactReport, DrawnRegion, MatchReport, ProofCrop
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.export.crops import (
    DEFAULT_SCALE,
    CropPlace,
    Save,
    checked_place,
    draw_places,
)
from pdfvision_gui.services.export.report import Progress, compact_report
from pdfvision_gui.services.search.files import ocr_of_attachment
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.store.files import NewFiles


class CropOptions(NamedTuple):
    scale: float = DEFAULT_SCALE
    turn: int = 0
    """How far the view is turned clockwise, so that crops stand as they were seen."""
    proofs: bool = False
    ocr: Ocr | None = None
    """What the search used."""


class Export(NamedTuple):
    report_path: Path
    report: CompactReport
    images: list[Path]


def export_evidence(
    document: Document,
    folder: Path,
    query_texts: Sequence[str] = (),
    results: Iterable[PageResult] = (),
    *,
    only: Iterable[Hit] | None = None,
    regions: Iterable[tuple[int, Box]] = (),
    options: CropOptions | None = None,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Export:
    """Write crops and `report.json` into `folder`: all of them, or after a failure none.

    `results` holds every page of the search, since the report's coverage is theirs. `only` picks
    among their hits. `regions` are pages and boxes drawn by hand. Setting `cancel` raises
    `CancelledError`.
    """
    options = options or CropOptions()
    drawn = [checked_place(document, page, region) for page, region in regions]
    pages = list(results) or list(search(document, (), sorted({place.page for place in drawn})))
    if only is not None:
        chosen = {_identity(hit) for hit in only}
        pages = [
            page._replace(hits=tuple(hit for hit in page.hits if _identity(hit) in chosen))
            for page in pages
        ]

    def step(done: int, total: int) -> None:
        if cancel and cancel.is_set():
            raise CancelledError
        if progress:
            progress(done, total)

    with NewFiles(folder) as files:
        images: dict[Path, None] = {}

        def save(name: str, png: bytes) -> str:
            path = files.add(name, png)
            images[path] = None
            return path.name

        report = compact_report(document, query_texts, pages)
        for place in drawn:
            text = document.page(place.page, options.ocr).text_in(place.box)
            report.regions.append(DrawnRegion(place.page, place.box.to_json(), text))
        entries: list[MatchReport | DrawnRegion] = [*report.matches, *report.regions]
        add_pictures(document, [*in_report_order(pages), *drawn], entries, options, save, step)
        report.view_rotation = options.turn % 360
        return Export(files.add("report.json", to_json(report).encode()), report, list(images))


def add_pictures(
    document: Document,
    subjects: Sequence[Hit | CropPlace],
    entries: Sequence[MatchReport | DrawnRegion],
    options: CropOptions,
    save: Save,
    progress: Progress,
) -> None:
    """Give the entry of each subject its `image` and `proof`, as `save` names them."""
    by_pdf: dict[Document, list[tuple[Hit | CropPlace, MatchReport | DrawnRegion]]] = {}
    for subject, entry in zip(subjects, entries, strict=True):
        name = subject.attachment if isinstance(subject, Hit) else None
        by_pdf.setdefault(document.attachment(name) if name else document, []).append(
            (subject, entry)
        )
    for pdf, pairs in by_pdf.items():
        own_subjects, own_entries = zip(*pairs, strict=True)
        own_options = (
            options
            if pdf is document
            else options._replace(ocr=ocr_of_attachment(pdf, options.ocr))
        )
        _add_pictures(pdf, own_subjects, own_entries, own_options, save, progress)


def _add_pictures(
    document: Document,
    subjects: Sequence[Hit | CropPlace],
    entries: Sequence[MatchReport | DrawnRegion],
    options: CropOptions,
    save: Save,
    progress: Progress,
) -> None:
    places = [
        CropPlace(each.page, each.region) if isinstance(each, Hit) else each for each in subjects
    ]
    distinct = dict.fromkeys(places)
    total = len(distinct) + (len(places) if options.proofs else 0)
    images: dict[CropPlace, str] = {}
    for place, png in draw_places(document, distinct, options.scale, options.turn):
        images[place] = save(place.file_name(), png)
        progress(len(images), total)
    for entry, place in zip(entries, places, strict=True):
        entry.image = images[place]
    if not options.proofs:
        return
    from pdfvision_gui.services.export.proof import render_proof, render_region_proof

    for done, (subject, entry) in enumerate(zip(subjects, entries, strict=True), len(images) + 1):
        if isinstance(subject, Hit):
            proof = render_proof(document, subject, options.scale, ocr=options.ocr)
            marked = CropPlace(subject.page, subject.bbox)
        else:
            proof = render_region_proof(document, *subject, options.scale, ocr=options.ocr)
            marked = subject
        entry.proof = ProofCrop(save(marked.file_name("_proof"), proof.png), proof.regions)
        progress(done, total)


def _identity(hit: Hit) -> object:
    return hit.attachment, hit.page, hit.query_index, hit.layer_index, hit.spans
