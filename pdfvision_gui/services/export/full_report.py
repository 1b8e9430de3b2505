"""The full report: each page's text and numbers, and whatever else was asked for."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from pdfvision_gui.core.errors import PageFailed
from pdfvision_gui.core.geometry import Box, report_number
from pdfvision_gui.core.layout.areas import layer_text
from pdfvision_gui.core.layout.structure import Graphics
from pdfvision_gui.core.search.query import PageResult, Query
from pdfvision_gui.core.text.layer import Source, TextLayer
from pdfvision_gui.core.text.page import Notice, Page
from pdfvision_gui.formats.reports.matches import page_match_json
from pdfvision_gui.formats.reports.page_parts import layout_json, ocr_json, ratio, text_statistics
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.listings import label_json, page_listings
from pdfvision_gui.services.documents.structure import page_graphics, page_structure
from pdfvision_gui.services.documents.visual_regions import visual_regions
from pdfvision_gui.services.export.crops import DEFAULT_SCALE, Place, Save, in_parallel
from pdfvision_gui.services.export.report import (
    Progress,
    Report,
    page_diagnostics,
    provenance,
    user_unit,
)
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.workers.picture_tasks import render_measured
from pdfvision_gui.workers.render_tasks import render_png

_NO_TEXT = TextLayer(Source.NATIVE, "", (), array("f"), b"")
_COUNT_KEYS = {
    "formFields": "formFieldCount",
    "links": "linkCount",
    "annotations": "annotationCount",
}
_SPARSE_INK = 0.005


class Extras(NamedTuple):
    """What each page gets beyond its text."""

    lists: tuple[str, ...] = ()
    """Any of `formFields`, `links` and `annotations`."""
    layout: bool = False
    visual_regions: bool = False
    draw_visual_regions: bool = False
    draw_page: bool = False
    region: Box | None = None
    """The part of the page to draw."""
    scale: float = DEFAULT_SCALE


def full_report(
    document: Document,
    queries: Sequence[Query],
    numbers: Sequence[int],
    ocr: Ocr | None,
    extras: Extras,
    save: Save,
    progress: Progress,
) -> tuple[Report, list[PageResult]]:
    """The report, and the search results that it lists."""
    texts = [query.text for query in queries]
    read = zip(document.pages(numbers, ocr), search(document, queries, numbers, ocr), strict=True)
    drafts = (_PageDraft(document, page, result, extras) for page, result in read)
    entries, results = [], []
    for draft in in_parallel(document, _PageDraft.gather, drafts):
        entries.append(draft.finish(texts, ocr, save))
        results.append(draft.result)
        progress(len(entries), len(numbers))
    report: Report = {
        "file": document.file.path,
        "totalPages": document.info.page_count,
        "metadata": document.info.metadata,
    }
    if len(entries) > 1:
        report["overview"] = [_overview(entry) for entry in entries]
    report["pages"] = entries
    if document.info.xfa:
        report["xfa"] = True
    return report | provenance(document, results), results


def _overview(entry: Report) -> Report:
    numbers = {key: value for key, value in entry.items() if isinstance(value, int | float)}
    for key, count in (("warnings", "warningCount"), ("matches", "matchCount")):
        if key in entry:
            numbers[count] = len(entry[key])
    return {**numbers, "quality": entry["quality"]}


class _PageDraft:
    """Gathered on any thread. Finished in page order, on the thread that may write files."""

    def __init__(self, document: Document, page: Page, result: PageResult, extras: Extras) -> None:
        self._document = document
        self._page = page
        self._extras = extras
        self._native = page.layer(Source.NATIVE) or _NO_TEXT
        self._graphics = Graphics((), 0)
        self._parts: Report = {}
        self._pictures: list[tuple[Report, str, bytes]] = []
        self._ink: float | None = None
        self.result = result
        # A search reads only the pages that may match, and so lacks the others' warnings.
        self._warn(*page.notices)

    def gather(self) -> _PageDraft:
        document, number, extras = self._document, self._page.number, self._extras
        if extras.draw_page:
            with self._attempt("picture"):
                self._draw_page()
        # A page that could not be read would fail again at each step, perhaps slowly.
        if not self._page.layers:
            return self
        with self._attempt("counts of images and paths"):
            self._graphics = page_graphics(document, number)
        if extras.lists:
            with self._attempt("fields, links and annotations"):
                listings = page_listings(document, self._page)
                for key in extras.lists:
                    self._parts |= {_COUNT_KEYS[key]: len(listings[key]), key: listings[key]}
        if extras.layout:
            with self._attempt("layout"):
                self._parts["layout"] = layout_json(self._native, page_structure(document, number))
        if extras.visual_regions:
            with self._attempt("visual regions"):
                self._parts["visualRegions"] = list(self._visual_regions())
        return self

    def finish(self, query_texts: Sequence[str], ocr: Ocr | None, save: Save) -> Report:
        for holder, name, png in self._pictures:
            holder["image"] = save(name, png)
        entry = self._basics() | self._parts
        if ocr and (reading := self._page.layer(Source.OCR)):
            entry["ocr"] = ocr_json(reading, ocr.language)
        entry |= page_diagnostics(self.result)
        if self._ink is not None:
            entry["renderContentRatio"] = ratio(self._ink, 1, digits=6)
            status = "ok" if self._ink >= _SPARSE_INK else "sparse" if self._ink else "blank"
            entry["quality"]["visualStatus"] = status
        if query_texts:
            entry["matches"] = [page_match_json(hit, query_texts) for hit in self.result.hits]
        return entry

    def _basics(self) -> Report:
        survey, text = self._page.survey, layer_text(self._native)
        geometry = survey.geometry
        unit = user_unit(self.result)
        optional = {
            "pageLabel": survey.label,
            "rotation": geometry.rotation,
            "userUnit": unit != 1 and unit,
        }
        return {
            "page": survey.number,
            "text": text,
            "charCount": len(text),
            "imageCount": len(self._graphics.images),
            "vectorCount": self._graphics.vector_count,
            **text_statistics(self._native, text, geometry.bounds),
            "width": report_number(geometry.width),
            "height": report_number(geometry.height),
            **{key: value for key, value in optional.items() if value},
        }

    def _draw_page(self) -> None:
        number, region = self._page.number, self._extras.region
        drawing = self._document.submit(render_measured, number, region, self._extras.scale)
        png, self._ink = drawing.result()
        name = Place(number, region).file_name() if region else f"page-{number}.png"
        self._pictures.append((self._parts, name, png))
        if region:
            self._parts["renderRegion"] = region.to_json()

    def _visual_regions(self) -> Iterator[Report]:
        number, bounds = self._page.number, self._page.survey.geometry.bounds
        for index, region in enumerate(visual_regions(self._document, number)):
            entry: Report = {
                "id": f"p{number}-vr{index}",
                "kind": region.kind,
                **region.box.to_json(),
                "areaRatio": ratio(region.box.area, bounds.area),
                "sourceCount": len(region.sources),
                "sources": [{"type": kind, "index": at} for kind, at in region.sources],
                "reason": region.reason,
                "associatedText": [label_json(label) for label in region.associated_text],
            }
            if self._extras.draw_visual_regions:
                place = Place(number, region.box)
                png = self._document.submit(render_png, *place, self._extras.scale).result()
                self._pictures.append((entry, place.file_name(), png))
            yield entry

    @contextmanager
    def _attempt(self, part: str) -> Iterator[None]:
        """A part that fails is named in a warning, and costs nothing else."""
        try:
            yield
        except PageFailed as error:
            self._warn(Notice(error.code, f"Left out: the page's {part}. {error}", "error"))

    def _warn(self, *notices: Notice) -> None:
        distinct = dict.fromkeys(self.result.notices + notices)
        self.result = self.result._replace(notices=tuple(distinct))
