"""One export, as it runs off the window's thread."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.query import PageResult
from pdfvision_gui.services.export.evidence import CropOptions, Export, export_evidence
from pdfvision_gui.services.export.report import Progress
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from pdfvision_gui.ui.documents.library import Library
from pdfvision_gui.ui.documents.selection import Pick
from pdfvision_gui.ui.search.job import Request


class Order(NamedTuple):
    request: Request
    documents: Mapping[Path, CropOptions]
    picks: Sequence[Pick] | None
    """None for every hit."""


ExportResults = dict[Path, Export | PdfVisionError]


def carry_out(
    library: Library, order: Order, folder: Path, progress: Progress, cancel: threading.Event
) -> ExportResults:
    """Several documents get a folder each, and one that fails does not stop the rest."""
    outcome: ExportResults = {}
    for path, place in _folders(list(order.documents), folder).items():
        try:
            outcome[path] = _export(library, order, path, place, progress, cancel)
        except PdfVisionError as error:
            outcome[path] = error
    return outcome


def _export(
    library: Library,
    order: Order,
    path: Path,
    folder: Path,
    progress: Progress,
    cancel: threading.Event,
) -> Export:
    document, options, request = library.document(path), order.documents[path], order.request
    picks = [pick for pick in order.picks or () if pick.path == path]
    hits = [pick.hit for pick in picks if pick.hit]
    texts = request.texts if hits or order.picks is None else ()
    results: list[PageResult] = []
    if texts:
        # The window's search may be unfinished or stopped, and a report speaks for every page.
        queries = build_queries(texts, request.options)
        results += search(document, queries, None, options.ocr, cancel)
    if cancel.is_set():
        raise CancelledError
    return export_evidence(
        document,
        folder,
        texts,
        results,
        only=None if order.picks is None else hits,
        regions=[(p.page, p.region) for p in picks if not p.hit or p.hit.region != p.region],
        options=options,
        progress=progress,
        cancel=cancel,
    )


def _folders(paths: list[Path], folder: Path) -> dict[Path, Path]:
    if len(paths) == 1:
        return {paths[0]: folder}
    folders, taken = {}, set()
    for path in paths:
        name, number = (stem := path.stem.strip(". ") or "document"), 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        folders[path] = folder / name
    return folders
