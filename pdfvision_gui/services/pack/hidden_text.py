"""Keep text that no reader can see out of a pack."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from pdfvision_gui.core.errors import InvalidArgument, PageFailed
from pdfvision_gui.core.highlight import SeenWords
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source, Span, TextLayer
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.export.crops import in_parallel
from pdfvision_gui.workers.tasks import page_may_conceal


def concealing_pages(document: Document) -> tuple[int, ...]:
    """Those that hold something unseen, or that could not be read to tell."""
    marked = {page.number for page in document.pages() if _has_hidden_text(page)}
    others = [number for number in document.selection(None) if number not in marked]
    answers = in_parallel(document, partial(_may_conceal, document), others)
    marked.update(number for number, conceals in zip(others, answers, strict=True) if conceals)
    return tuple(sorted(marked))


def seen_words(document: Document, numbers: Iterable[int]) -> SeenWords:
    """For each page, its own text without what is hidden."""
    return {
        page.number: [
            (cell.frame.turned(row.angle), text)
            for layer in filter(None, [page.layer(Source.NATIVE)])
            for row in layer.rows
            for cell in row.cells
            if (text := layer.shown(cell).strip())
        ]
        for page in document.pages(numbers)
    }


def visible_only(document: Document, hit: Hit) -> Hit:
    """Evidence attached in an earlier release may have kept covered words around its match."""
    with suppress(InvalidArgument):
        page = document.attachment(hit.attachment).page(hit.page)
        if hit.source is Source.NATIVE and _has_hidden_text(page):
            seen = " ".join(page.text_in(box) for box in hit.boxes or [hit.region])
            asked_for = hit.hidden and hit.text.casefold() in (hit.query or "").casefold()
            text = hit.text if asked_for else seen
            return replace(hit, text=text, context="", emphasis=Span(0, 0), detail=None)
    return hit


def _has_hidden_text(page: Page) -> bool:
    return any(map(_hides_letters, page.layers))


def _hides_letters(layer: TextLayer) -> bool:
    """Filers align columns with white brackets and dots, which give nothing away."""
    return bool(layer.hidden(Span(0, len(layer.text)))) and any(
        character.isalnum() and layer.hidden(Span(offset, offset + 1))
        for offset, character in enumerate(layer.text)
    )


def _may_conceal(document: Document, number: int) -> bool:
    if not document.page(number).layers and document.survey(number).notices:
        return True
    try:
        return document.remember("conceals", number, page_may_conceal)
    except PageFailed:
        return True
