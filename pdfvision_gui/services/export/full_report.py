"""The full report: each page's text and numbers, and whatever else was asked for."""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from pdfvision_gui.core.errors import PageFailed
from pdfvision_gui.core.geometry import Box, report_number
from pdfvision_gui.core.layout.areas import layer_text
from pdfvision_gui.core.search.query import AnyQuery, PageResult
from pdfvision_gui.core.tables.reader import page_tables
from pdfvision_gui.core.text.layer import Source, TextLayer
from pdfvision_gui.core.text.page import Notice, Page
from pdfvision_gui.formats.reports.matches import page_match_report
from pdfvision_gui.formats.reports.model import (
    FullReport,
    Metadata,
    PageNumbers,
    PageOverview,
    PageReport,
    Quality,
    RegionSource,
    VisualRegionReport,
)
from pdfvision_gui.formats.reports.page_parts import layout_report, ocr_report, ratio
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.listings import nearby_text, page_listings
from pdfvision_gui.services.documents.structure import page_graphics, page_structure
from pdfvision_gui.services.documents.visual_regions import visual_regions
from pdfvision_gui.services.export.crops import DEFAULT_SCALE, CropPlace, Save, in_parallel
from pdfvision_gui.services.export.report import Progress, add_provenance, page_warnings, user_unit
from pdfvision_gui.services.search.files import is_whole, ocr_of_attachment
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.workers.tasks import render_measured, render_png

_NO_TEXT = TextLayer(Source.NATIVE, "", (), array("f"), b"")
_SPARSE_INK = 0.005


class Extras(NamedTuple):
    """What each page gets beyond its text."""

    form_fields: bool = False
    links: bool = False
    annotations: bool = False
    layout: bool = False
    visual_regions: bool = False
    draw_visual_regions: bool = False
    draw_page: bool = False
    region: Box | None = None
    """The part of the page to draw."""
    scale: float = DEFAULT_SCALE


def full_report(
    document: Document,
    queries: Sequence[AnyQuery],
    numbers: Sequence[int],
    ocr: Ocr | None,
    extras: Extras,
    save: Save,
    progress: Progress,
) -> tuple[FullReport, list[PageResult]]:
    """The report, and the search results that it lists.

    Unless pages are left out or a region is drawn, it has a report for each attachment.
    """
    report, results = _report(document, queries, numbers, ocr, extras, save, progress)
    if is_whole(document, numbers) and not extras.region:
        for part in sorted(document.with_attachments()[1:], key=lambda part: part.file.key):
            pages, own_ocr = part.selection(None), ocr_of_attachment(part, ocr)
            inner, found = _report(part, queries, pages, own_ocr, extras, save, progress)
            report.attachments.append(inner)
            results += found
        add_provenance(report, document, results)
    return report, results


def _report(
    document: Document,
    queries: Sequence[AnyQuery],
    numbers: Sequence[int],
    ocr: Ocr | None,
    extras: Extras,
    save: Save,
    progress: Progress,
) -> tuple[FullReport, list[PageResult]]:
    texts = [query.text for query in queries]
    read = zip(document.pages(numbers, ocr), search(document, queries, numbers, ocr), strict=True)
    drafts = (_PageDraft(document, page, result, extras) for page, result in read)
    entries, results = [], []
    for draft in in_parallel(document, _PageDraft.gather, drafts):
        entries.append(draft.finish(texts, ocr, save))
        results.append(draft.result)
        progress(len(entries), len(numbers))
    report = FullReport(
        file=document.file.path,
        total_pages=document.info.page_count,
        metadata=Metadata(**document.info.metadata),
        overview=[_overview(entry) for entry in entries] if len(entries) > 1 else [],
        pages=entries,
        xfa=document.info.xfa,
        attachment=document.file.attachment,
    )
    add_provenance(report, document, results)
    return report, results


def _overview(page: PageReport) -> PageOverview:
    return PageOverview(
        **{name: getattr(page, name) for name in PageNumbers.__struct_fields__},
        warning_count=len(page.warnings),
        match_count=None if page.matches is None else len(page.matches),
    )


def _text_and_size(native: TextLayer, result: PageResult) -> PageReport:
    survey, text = result.survey, layer_text(native)
    geometry = survey.geometry
    inked = sum(cell.frame.area for row in native.rows for cell in row.cells)
    letters = "".join(text.split())
    unprintable = sum(c == "\ufffd" or unicodedata.category(c) in ("Cc", "Co") for c in letters)
    return PageReport(
        page=survey.number,
        text=text,
        char_count=len(text),
        image_count=0,
        vector_count=0,
        text_coverage=ratio(inked, geometry.bounds.area),
        non_printable_ratio=ratio(unprintable, len(letters)),
        non_printable_count=unprintable,
        width=report_number(geometry.width),
        height=report_number(geometry.height),
        page_label=survey.label or None,
        rotation=geometry.rotation,
        user_unit=user_unit(result),
        quality=Quality(survey.status),
    )


class _PageDraft:
    """Gathered on any thread. Finished in page order, on the thread that may write files."""

    def __init__(self, document: Document, page: Page, result: PageResult, extras: Extras) -> None:
        self._document = document
        self._page = page
        self._extras = extras
        self._native = page.layer(Source.NATIVE) or _NO_TEXT
        self._entry = _text_and_size(self._native, result)
        self._pictures: list[tuple[PageReport | VisualRegionReport, str, bytes]] = []
        self.result = result
        # A search reads only the pages that may match, and so lacks the others' warnings.
        self._warn(*page.notices)

    def gather(self) -> _PageDraft:
        document, number = self._document, self._page.number
        extras, entry = self._extras, self._entry
        if extras.draw_page:
            with self._attempt("picture"):
                self._draw_page()
        # A page that could not be read would fail again at each step, perhaps slowly.
        if not self._page.layers:
            return self
        with self._attempt("counts of images and paths"):
            graphics = page_graphics(document, number)
            entry.image_count, entry.vector_count = len(graphics.images), graphics.vector_count
        if extras.form_fields or extras.links or extras.annotations:
            with self._attempt("fields, links and annotations"):
                self._list_markup()
        if extras.layout:
            with self._attempt("layout"):
                structure, tables = page_structure(document, number), page_tables(self._page)
                entry.layout = layout_report(self._native, structure, tables)
        if extras.visual_regions:
            with self._attempt("visual regions"):
                entry.visual_regions = list(self._visual_regions())
        return self

    def finish(self, query_texts: Sequence[str], ocr: Ocr | None, save: Save) -> PageReport:
        entry = self._entry
        for holder, name, png in self._pictures:
            holder.image = save(name, png)
        if ocr and (reading := self._page.layer(Source.OCR)):
            entry.ocr = ocr_report(reading, ocr.language)
        entry.warnings = page_warnings(self.result)
        if query_texts:
            entry.matches = [page_match_report(hit, query_texts) for hit in self.result.hits]
        return entry

    def _list_markup(self) -> None:
        entry, listed = self._entry, page_listings(self._document, self._page)
        if self._extras.form_fields:
            entry.form_fields, entry.form_field_count = listed.form_fields, len(listed.form_fields)
        if self._extras.links:
            entry.links, entry.link_count = listed.links, len(listed.links)
        if self._extras.annotations:
            entry.annotations, entry.annotation_count = listed.annotations, len(listed.annotations)

    def _draw_page(self) -> None:
        entry, number, region = self._entry, self._page.number, self._extras.region
        drawing = self._document.submit(render_measured, number, region, self._extras.scale)
        png, ink = drawing.result()
        name = CropPlace(number, region).file_name() if region else f"page-{number}.png"
        self._pictures.append((entry, name, png))
        entry.render_region = region.to_json() if region else None
        entry.render_content_ratio = ratio(ink, 1, digits=6)
        entry.quality.visual_status = "ok" if ink >= _SPARSE_INK else "sparse" if ink else "blank"

    def _visual_regions(self) -> Iterator[VisualRegionReport]:
        number, bounds = self._page.number, self._page.survey.geometry.bounds
        for index, region in enumerate(visual_regions(self._document, number)):
            entry = VisualRegionReport(
                **region.box.to_json(),
                id=f"p{number}-vr{index}",
                kind=region.kind,
                area_ratio=ratio(region.box.area, bounds.area),
                source_count=len(region.sources),
                sources=[RegionSource(*source) for source in region.sources],
                reason=region.reason,
                associated_text=[nearby_text(label) for label in region.associated_text],
            )
            if self._extras.draw_visual_regions:
                place = CropPlace(number, region.box)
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
