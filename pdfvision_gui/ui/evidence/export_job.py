"""One export, as it runs off the window's thread."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.export.evidence import CropOptions, Export, export_evidence
from pdfvision_gui.services.export.report import Progress
from pdfvision_gui.ui.documents.library import Library, PdfId
from pdfvision_gui.ui.documents.selection import SelectedRegion
from pdfvision_gui.ui.search.job import SearchJob, SearchRequest


class ExportOrder(NamedTuple):
    request: SearchRequest
    documents: Mapping[PdfId, CropOptions]
    """Each gets a report."""
    picks: Sequence[SelectedRegion] | None
    """None for every hit."""
    ocr: Mapping[PdfId, Ocr]
    language: str


ExportResults = dict[PdfId, Export | PdfVisionError]


def exported_with(pick: SelectedRegion) -> PdfId:
    """A report names the attachment of each hit, but its regions all stand in one PDF."""
    return pick.pdf if _is_drawn(pick) else PdfId(pick.pdf.path)


def carry_out(
    library: Library, order: ExportOrder, folder: Path, progress: Progress, cancel: threading.Event
) -> ExportResults:
    """Several documents get a folder each, and one that fails does not stop the rest."""
    job = SearchJob(library, order.request, order.ocr, order.language, cancel)
    outcome: ExportResults = {}
    for pdf, place in _folders(list(order.documents), folder).items():
        try:
            outcome[pdf] = _export(library, job, order, pdf, place, progress, cancel)
        except PdfVisionError as error:
            outcome[pdf] = error
    return outcome


def _export(
    library: Library,
    job: SearchJob,
    order: ExportOrder,
    pdf: PdfId,
    folder: Path,
    progress: Progress,
    cancel: threading.Event,
) -> Export:
    document, options = library.document(pdf.path).attachment(pdf.attachment), order.documents[pdf]
    document.require_unchanged(rehash=True)
    picks = [pick for pick in order.picks or () if exported_with(pick) == pdf]
    hits = [pick.hit for pick in picks if pick.hit]
    texts = order.request.texts if hits or order.picks is None else ()
    # The window's search may be unfinished or stopped, and a report speaks for every page.
    results = list(job.every_page(document)) if texts else []
    if cancel.is_set():
        raise CancelledError
    if not options.ocr and any(other.path == pdf.path for other in order.ocr):
        options = options._replace(ocr=Ocr(order.language, frozenset()))  # For its attachments.
    return export_evidence(
        document,
        folder,
        texts,
        results,
        only=None if order.picks is None else hits,
        regions=[(pick.page, pick.region) for pick in picks if _is_drawn(pick)],
        options=options,
        progress=progress,
        cancel=cancel,
    )


def _is_drawn(pick: SelectedRegion) -> bool:
    return not pick.hit or pick.hit.region != pick.region


def _folders(pdfs: list[PdfId], folder: Path) -> dict[PdfId, Path]:
    if len(pdfs) == 1:
        return {pdfs[0]: folder}
    folders, taken = {}, set()
    for pdf in pdfs:
        name, number = (stem := pdf.path.stem.strip(". ") or "document"), 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        folders[pdf] = folder / name
    return folders
