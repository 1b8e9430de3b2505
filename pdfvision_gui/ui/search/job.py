"""One search over the open documents, as it runs off the window's thread."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.errors import InvalidQuery, PdfVisionError
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import AnyQuery, PageResult
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries
from pdfvision_gui.ui.documents.library import Library

News = tuple[Path, Document | PageResult | PdfVisionError]
_LEAST_QUOTE_WORDS = 3


class Request(NamedTuple):
    """Without `texts` it only finds out which pages can be searched."""

    texts: tuple[str, ...] = ()
    options: SearchOptions = SearchOptions()
    paths: tuple[Path, ...] = ()


class Offer(NamedTuple):
    """What another mode finds where plain search found nothing."""

    mode: Mode
    places: int
    best: Hit


def search_documents(
    library: Library,
    paths: Sequence[Path],
    queries: Sequence[AnyQuery],
    ocr: Mapping[Path, Ocr],
    cancel: threading.Event,
    only_pages: Mapping[Path, Sequence[int]] | None = None,
) -> Iterator[News]:
    """Each document as it opens, then its pages. One that fails does not stop the rest."""
    for path in paths:
        if cancel.is_set():
            return
        try:
            document = library.document(path)
            yield path, document
            numbers = only_pages[path] if only_pages else None
            for result in search(document, queries, numbers, ocr.get(path), cancel):
                yield path, result
        except PdfVisionError as error:
            yield path, error


def find_offer(
    library: Library, request: Request, ocr: Mapping[Path, Ocr], cancel: threading.Event
) -> Offer | None:
    """The same value written otherwise, or the closest passage."""
    from pdfvision_gui.core.numbers.figures import is_figure

    if request.options.mode is not Mode.TEXT or len(request.texts) != 1:
        return None
    [text] = request.texts
    mode = Mode.FIGURE if is_figure(text) else Mode.QUOTE
    if mode is Mode.QUOTE and len(text.split()) < _LEAST_QUOTE_WORDS:
        return None
    try:
        queries = build_queries([text], SearchOptions(mode))
    except InvalidQuery:
        return None
    news = search_documents(library, request.paths, queries, ocr, cancel)
    hits = [hit for _, item in news if isinstance(item, PageResult) for hit in item.hits]
    return Offer(mode, len(hits), max(hits, key=_closeness)) if hits else None


def _closeness(hit: Hit) -> tuple[object, ...]:
    return not hit.hidden, *(hit.detail.closeness if hit.detail else ())
