"""Compare a hit with the page's picture, where something on or near it gives cause."""

from __future__ import annotations

import logging
import string
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from pdfvision_gui.core.errors import OcrFailed, OcrUnavailable, PageFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.quotes.insets import Line, insets_among, insets_beside
from pdfvision_gui.core.quotes.mismatch import (
    Mismatch,
    changes_meaning,
    differ_materially,
    mismatches,
    whole_words,
)
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Source, Span, TextLayer
from pdfvision_gui.core.text.page import InsetKind, Page, TextStatus
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.workers import tasks

_log = logging.getLogger(__name__)

_GARBLED = (TextStatus.MIXED_GLYPHS, TextStatus.UNUSABLE_GLYPHS)
_PAGES_AT_ONCE = 64
"""Pages share their fonts, so a look at many costs little more than a look at one."""
_MARGIN = 0.15
"""Around a crop, in ems."""
_LEGIBLE = 0.5


class PictureResult(Enum):
    """What the page's picture says of a hit."""

    AGREES = auto()
    """Or nothing gave cause to look."""
    CONTRADICTS = auto()
    """The page shows something else there than its text layer holds."""
    UNSURE = auto()
    """A person must look."""
    MISREAD = auto()
    """The hit is OCR's, and the text layer has those words right."""


class PictureCheck(NamedTuple):
    result: PictureResult
    remark: str = ""
    """A sentence for the reason of a status that rests on the hit."""


_AGREES = PictureCheck(PictureResult.AGREES)
_MISREAD = PictureCheck(PictureResult.MISREAD)
_REDACTED = PictureCheck(PictureResult.UNSURE, "Some words within the passage are blacked out.")
_STRUCK = PictureCheck(PictureResult.UNSURE, "The picture shows a line through some of the words.")
_DRAWN_SIGN = PictureCheck(
    PictureResult.UNSURE, "A line drawn before the number may be its minus sign."
)
_UNREAD_PICTURE = PictureCheck(
    PictureResult.UNSURE, "A picture that OCR cannot read is among the words."
)
_COMMENT = PictureCheck(
    PictureResult.UNSURE, "It stands in a comment that someone added, and not on the page."
)
_DOUBT = "The page may show other text than it holds, and"
_NO_TESSERACT = PictureCheck(PictureResult.UNSURE, f"{_DOUBT} comparing the two needs Tesseract.")
_OCR_FAILED = PictureCheck(PictureResult.UNSURE, f"{_DOUBT} OCR failed to compare the two.")


def compare_with_picture(
    document: Document, hit: Hit, language: str = "eng", *, always: bool = False
) -> PictureCheck:
    """Unless `always`, OCR runs only on a scan's text, a doubtful font or a picture in a line."""
    if hit.hidden:
        return _AGREES
    if hit.quote and hit.quote.redacted:
        return _REDACTED
    if hit.source is Source.OCR:
        return _PictureComparison(document, hit.page, language).of_ocr(hit.text, hit.boxes)
    if hit.source is not Source.NATIVE:
        return _COMMENT if is_comment(document, hit) else _AGREES
    try:
        check = _PictureComparison(document, hit.page, language).of_text(
            hit.spans, hit.boxes, always
        )
        if check is _AGREES and (rest := hit.continues):
            return _PictureComparison(document, rest.page, language).of_text((), rest.boxes, always)
    except OcrUnavailable:
        return _NO_TESSERACT
    except (OcrFailed, PageFailed) as error:
        _log.warning("Page %d could not be compared with its picture: %s", hit.page, error.code)
        return _OCR_FAILED
    return check


def is_comment(document: Document, hit: Hit) -> bool:
    """True in a sticky note, and false for the words that a stamp draws on the page."""
    if hit.source is not Source.ANNOTATION:
        return False
    return not document.page(hit.page).layers[hit.layer_index].drawn


def may_show_other_text(document: Document, number: int) -> bool:
    """Whether words that the page's text lacks are worth looking for by OCR."""
    page = document.page(number)
    is_scan = any(inset.kind is InsetKind.SCAN for inset in page.insets)
    return is_scan or page.survey.needs_ocr or bool(_doubtful_characters(document, number))


def _doubtful_characters(document: Document, number: int) -> frozenset[str]:
    """Those that the page's fonts may draw as something else."""
    index = (number - 1) % _PAGES_AT_ONCE
    task = tasks.doubtful_characters
    try:
        return document.remember("doubts", number - index, task, _PAGES_AT_ONCE)[index]
    except PageFailed:
        return frozenset(string.printable)


class _PictureComparison:
    """Of the text of one page with its picture."""

    def __init__(self, document: Document, number: int, language: str) -> None:
        self._document = document
        self._page: Page = document.page(number)
        self._layer = self._page.layer(Source.NATIVE)
        self._language = language

    def of_text(
        self, spans: tuple[Span, ...], boxes: tuple[Box, ...], always: bool
    ) -> PictureCheck:
        """`boxes` stand in where a hit has no `spans` on this page."""
        layer, insets = self._layer, self._page.insets
        if not layer:
            return _AGREES
        lines = self._lines(layer, spans or self._spans_in(layer, boxes))
        among = list(insets_among(insets, layer, lines))
        beside = list(insets_beside(insets, layer, lines))
        if any(inset.kind is InsetKind.BAR for inset, _ in among):
            return _REDACTED
        if any(inset.kind is InsetKind.DASH for inset, _ in among + beside):
            return _DRAWN_SIGN
        if always or self._is_doubtful(layer, lines):
            if self._is_struck_in_scan(layer, lines):
                return _STRUCK
            if found := next(self._mismatches(layer, lines), None):
                return _contradiction(found.shown, found.stored)
        for inset, row in among + beside:
            if inset.kind is InsetKind.PICTURE:
                words = self._words_in(inset.box, row.angle)
                if (inset, row) in among:
                    return _contradiction(words, "") if words else _UNREAD_PICTURE
                if changes_meaning(words):
                    return _contradiction(words, "")
        return _AGREES

    def of_ocr(self, text: str, boxes: tuple[Box, ...]) -> PictureCheck:
        """OCR's reading counts against the text layer's only if a closer look bears it out."""
        layer = self._layer
        if not layer or self._page.survey.status in _GARBLED:
            return _AGREES
        spans = self._spans_in(layer, boxes)
        stored = " ".join(map(layer.shown, spans))
        lines = self._lines(layer, spans)
        kinds = {inset.kind for inset, _ in insets_among(self._page.insets, layer, lines)}
        if InsetKind.BAR in kinds:
            return _REDACTED
        if kinds or not stored or "\ufffd" in stored or not differ_materially(text, stored):
            return _AGREES
        try:
            return _AGREES if any(self._mismatches(layer, lines)) else _MISREAD
        except (OcrFailed, PageFailed):
            return _MISREAD

    @staticmethod
    def _spans_in(layer: TextLayer, boxes: tuple[Box, ...]) -> tuple[Span, ...]:
        return tuple(s for box in boxes for s in layer.spans_in(box) if not layer.hidden(s))

    @staticmethod
    def _lines(layer: TextLayer, spans: tuple[Span, ...]) -> list[Line]:
        parts = (line for span in spans for line in layer.by_row(span))
        return [(row, whole_words(layer, row, part)) for row, part in parts]

    def _is_doubtful(self, layer: TextLayer, lines: list[Line]) -> bool:
        """The words are a scan's text layer, or a font may draw them as something else."""
        scans = [inset.box for inset in self._page.insets if inset.kind is InsetKind.SCAN]
        if any(scan.shared_area(row.box) for scan in scans for row, _ in lines):
            return True
        doubtful = _doubtful_characters(self._document, self._page.number)
        return any(not doubtful.isdisjoint(layer.stored(span)) for _, span in lines)

    def _crops(self, layer: TextLayer, lines: list[Line]) -> Iterator[tuple[list[Line], TextLayer]]:
        """The lines of each paragraph, and what OCR reads in their picture."""
        for _, grouped in groupby(lines, lambda line: (line[0].block, line[0].angle)):
            block = list(grouped)
            first = block[0][0]
            frame = Box.around(layer.frame(span) for _, span in block)
            yield block, self._read(frame.padded(_MARGIN * first.size), first.angle)

    def _is_struck_in_scan(self, layer: TextLayer, lines: list[Line]) -> bool:
        return any(
            ocr.struck(read)
            for block, ocr in self._crops(layer, lines)
            for row, span in block
            if not layer.struck(span)
            for read in ocr.spans_in(layer.frame(span).turned(row.angle))
        )

    def _mismatches(self, layer: TextLayer, lines: list[Line]) -> Iterator[Mismatch]:
        for block, ocr in self._crops(layer, lines):
            for row, span in block:
                for suspect in mismatches(layer, row, span, ocr):
                    # Seen alone, a word that was misread is seldom misread the same way.
                    alone = self._read(suspect.frame.padded(_MARGIN * row.size), row.angle)
                    if any(map(suspect.is_borne_out_by, mismatches(layer, row, span, alone))):
                        yield suspect

    def _words_in(self, box: Box, angle: float) -> str:
        ocr = self._read(box.turned(-angle), angle)
        whole = Span(0, len(ocr.text))
        return ocr.shown(whole) if (ocr.confidence(whole) or 0) >= _LEGIBLE else ""

    def _read(self, frame: Box, angle: float) -> TextLayer:
        from pdfvision_gui.services.documents.ocr import ocr_key
        from pdfvision_gui.workers.tasks import read_region

        region = frame.turned(angle).clamped(self._page.survey.geometry.bounds)
        kind = f"crop:{ocr_key(self._language)}:{region.to_argument()}:{angle}"
        how = region, angle, self._language
        return self._document.remember(kind, self._page.number, read_region, *how).layer


def _contradiction(shown: str, stored: str) -> PictureCheck:
    held = f"“{stored}”" if stored else "nothing"
    return PictureCheck(
        PictureResult.CONTRADICTS, f"OCR reads “{shown}” where the text layer has {held}."
    )
