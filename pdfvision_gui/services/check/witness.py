"""Compare the words of a hit with what OCR reads in their picture."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from pdfvision_gui.core.errors import OcrFailed, OcrUnavailable, PageFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.quotes.mismatch import Mismatch, differ_materially, mismatches, whole_words
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.text.layer import Hidden, Row, Source, Span, TextLayer
from pdfvision_gui.core.text.page import Page, TextStatus
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.workers import check_tasks

_SCANS = ("raster_backed_text_layer", "raster_image_no_native_text")
_GARBLED = (TextStatus.MIXED_GLYPHS, TextStatus.UNUSABLE_GLYPHS)
_PAGES_AT_ONCE = 64
"""Pages share their fonts, so a look at many costs little more than a look at one."""
_MARGIN = 0.15
"""Around a crop, in ems."""

_Line = tuple[Row, Span]
_Key = tuple[int, Source, tuple[Box, ...]]


class Witness:
    """It looks where a font or a scan gives cause for doubt, or with `compare_all` everywhere."""

    def __init__(self, document: Document, language: str, *, compare_all: bool) -> None:
        self._document = document
        self._language = language
        self._compare_all = compare_all
        self._found: dict[_Key, Mismatch | None] = {}
        self._failures: dict[_Key, str] = {}

    def examined(self, hit: Hit) -> Hit:
        """The hit, marked as hidden if the page shows something else there."""
        if hit.source is Source.NATIVE and not hit.hidden and _key(hit) not in self._found:
            self._found[_key(hit)] = next(self._mismatches(hit), None)
        return self.as_known(hit)

    def refutes(self, hit: Hit) -> bool:
        """Whether a hit of OCR's is a misreading of words that the text layer has right."""
        if hit.source is not Source.OCR:
            return False
        page = self._document.page(hit.page)
        layer = page.layer(Source.NATIVE)
        if not layer or page.survey.status in _GARBLED:
            return False
        spans = [s for box in hit.boxes for s in layer.spans_in(box) if not layer.hidden(s)]
        stored = " ".join(map(layer.shown, spans))
        if not stored or "\ufffd" in stored or not differ_materially(hit.text, stored):
            return False
        try:
            return not any(self._compared(page, layer, spans))
        except (OcrFailed, PageFailed):
            return True

    def as_known(self, hit: Hit) -> Hit:
        """The same, without a new look."""
        return replace(hit, hidden=Hidden.MISMATCH) if self._found.get(_key(hit)) else hit

    def remark(self, hit: Hit) -> str:
        """What to add to a reason that rests on this hit."""
        if mismatch := self._found.get(_key(hit)):
            stored = f"“{mismatch.stored}”" if mismatch.stored else "nothing"
            return f" OCR reads “{mismatch.shown}” where the text layer has {stored}."
        failure = self._failures.get(_key(hit))
        return f" The page may show other text than it holds, and {failure}." if failure else ""

    def _mismatches(self, hit: Hit) -> Iterator[Mismatch]:
        for page, layer, spans in self._parts(hit):
            text = "".join(map(layer.shown, spans))
            if not (self._compare_all or self._is_doubtful(page, text)):
                continue
            try:
                yield from self._compared(page, layer, spans)
            except OcrUnavailable:
                if self._is_doubtful(page, text):
                    self._failures[_key(hit)] = "comparing the two needs Tesseract"
            except (OcrFailed, PageFailed):
                self._failures[_key(hit)] = "OCR failed to compare the two"

    def _parts(self, hit: Hit) -> Iterator[tuple[Page, TextLayer, list[Span]]]:
        page = self._document.page(hit.page)
        yield page, page.layers[hit.layer_index], list(hit.spans)
        if rest := hit.continues:
            page = self._document.page(rest.page)
            if layer := page.layer(Source.NATIVE):
                yield page, layer, [span for box in rest.boxes for span in layer.spans_in(box)]

    def _is_doubtful(self, page: Page, text: str) -> bool:
        if any(notice.code in _SCANS for notice in page.survey.notices):
            return True
        index = (page.number - 1) % _PAGES_AT_ONCE
        task = check_tasks.doubtful_characters
        try:
            doubtful = self._document.remember("doubts", page.number - index, task, _PAGES_AT_ONCE)
        except PageFailed:
            return True
        return not doubtful[index].isdisjoint(text)

    def _compared(self, page: Page, layer: TextLayer, spans: list[Span]) -> Iterator[Mismatch]:
        parts = (line for span in spans for line in layer.by_row(span))
        lines = [(row, whole_words(layer, row, part)) for row, part in parts]
        for _, block in groupby(lines, lambda line: (line[0].block, line[0].angle)):
            yield from self._in_block(page, layer, list(block))

    def _in_block(self, page: Page, layer: TextLayer, lines: list[_Line]) -> Iterator[Mismatch]:
        first = lines[0][0]
        frame = Box.around(layer.frame(span) for _, span in lines)
        ocr = self._read(page, frame.padded(_MARGIN * first.size), first.angle)
        for row, span in lines:
            for suspect in mismatches(layer, row, span, ocr):
                # Seen alone, a word that was misread is seldom misread the same way.
                alone = self._read(page, suspect.frame.padded(_MARGIN * row.size), row.angle)
                if any(map(suspect.is_borne_out_by, mismatches(layer, row, span, alone))):
                    yield suspect

    def _read(self, page: Page, frame: Box, angle: float) -> TextLayer:
        from pdfvision_gui.services.documents.ocr import require_ocr
        from pdfvision_gui.workers.ocr_tasks import read_region

        require_ocr(self._language)
        region = frame.turned(angle).clamped(page.survey.geometry.bounds)
        kind = f"crop:{self._language}:{region.to_argument()}:{angle}"
        how = region, angle, self._language
        return self._document.remember(kind, page.number, read_region, *how).layer


def _key(hit: Hit) -> _Key:
    return hit.page, hit.source, hit.boxes
