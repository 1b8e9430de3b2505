"""What the flags ask for, done to one PDF."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pdfvision_gui.cli.progress import ProgressLine
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.meaning.query import DEFAULT_LIMIT
from pdfvision_gui.core.page_ranges import pages_in, parse_ranges
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import AnyQuery, PageResult, in_page_order, in_report_order
from pdfvision_gui.formats.reports.model import MatchReport, Report
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.export.crops import DEFAULT_SCALE, Save, checked_place
from pdfvision_gui.services.export.report import compact_report
from pdfvision_gui.services.search.files import is_whole, ranked_together, remembered, search_file
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries

if TYPE_CHECKING:
    from pdfvision_gui.services.index.shortlist import Shortlist


def draws(flags: argparse.Namespace) -> bool:
    return bool(flags.render or flags.render_proof or flags.render_visual_regions)


class Job:
    """Mistakes in the flags show when it is made, before any PDF is opened."""

    def __init__(self, flags: argparse.Namespace, progress: ProgressLine) -> None:
        self._flags = flags
        self._progress = progress
        mode = next((mode for mode in Mode if getattr(flags, f"search_{mode}", False)), Mode.TEXT)
        switches = flags.search_case_sensitive, flags.search_whole_word, flags.search_whole_line
        self._search_name = ascii((flags.search, mode.value, switches, flags.pages))
        options = SearchOptions(mode, *switches, flags.search_limit or DEFAULT_LIMIT)
        self._queries: Sequence[AnyQuery] = build_queries(flags.search or (), options)
        self._ranges = None if flags.pages is None else parse_ranges(flags.pages)
        self._ocr = Ocr("eng" if flags.ocr_lang is None else flags.ocr_lang) if flags.ocr else None
        self._scale = flags.render_scale or DEFAULT_SCALE
        self._shortlist: Shortlist | None = None

    def prepare_for_several(self, engine: Engine, documents: Iterable[Document]) -> None:
        """Only a search by meaning opens the documents, to rank their passages together."""
        from pdfvision_gui.services.index.shortlist import Shortlist

        self._queries = ranked_together(self._queries, documents, self._ocr)
        self._shortlist = Shortlist.of(engine, self._queries)

    def report(self, document: Document, picture_folder: Path) -> Report:
        numbers = self._pages(document)
        build = self._compact if self._flags.matches_only else self._full
        if not draws(self._flags):
            return build(document, numbers, lambda name, _: name)
        from pdfvision_gui.store.files import NewFiles

        with NewFiles(picture_folder) as files:
            return build(document, numbers, lambda name, png: str(files.add(name, png)))

    def _pages(self, document: Document) -> list[int]:
        count = document.info.page_count
        if self._ranges is None:
            return document.selection(None)
        numbers = pages_in(self._ranges, count)
        if any(part[-1] > count for part in self._ranges):
            name = Path(document.file.path).name
            self._progress.warn(f"{name} ends at page {count}; later pages were left out.")
        return numbers

    def _compact(self, document: Document, numbers: list[int], save: Save) -> Report:
        def search() -> Iterator[PageResult]:
            found = search_file(document, self._queries, numbers, self._ocr, None, self._shortlist)
            parts = document.with_attachments() if is_whole(document, numbers) else []
            total = sum(part.info.page_count for part in parts) or len(numbers)
            return self._progress.counted(found, total, "pages")

        # What a search by meaning lists depends on the other files, and on the vocabulary.
        anew = self._ocr or self._flags.search_meaning
        results = list(search() if anew else remembered(document, self._search_name, search))
        report = compact_report(document, self._flags.search, results)
        if self._flags.render or self._flags.render_proof:
            self._picture_hits(document, in_report_order(results), report.matches, save)
        return report

    def _full(self, document: Document, numbers: list[int], save: Save) -> Report:
        from pdfvision_gui.services.export.full_report import Extras, full_report

        flags, region = self._flags, self._flags.render_region
        if region and len(numbers) > 1:
            raise InvalidArgument(
                f"--render-region needs exactly one page, not {len(numbers)}.",
                "Choose it with --pages.",
            )
        extras = Extras(
            form_fields=flags.form_fields,
            links=flags.links,
            annotations=flags.annotations,
            layout=flags.layout,
            visual_regions=flags.visual_regions or flags.render_visual_regions,
            draw_visual_regions=flags.render_visual_regions,
            draw_page=flags.render,
            region=region and checked_place(document, numbers[0], region).box,
            scale=self._scale,
        )
        progress = self._progress.counter("pages")
        report, results = full_report(
            document, self._queries, numbers, self._ocr, extras, save, progress
        )
        if flags.render_proof:
            pages = (page for part in (report, *report.attachments) for page in part.pages)
            matches = [match for page in pages for match in page.matches or ()]
            hits = [hit for page in in_page_order(results) for hit in page.hits]
            self._picture_hits(document, hits, matches, save)
        return report

    def _picture_hits(
        self,
        document: Document,
        hits: Sequence[Hit],
        matches: Sequence[MatchReport],
        save: Save,
    ) -> None:
        from pdfvision_gui.services.export.evidence import CropOptions, add_pictures

        options = CropOptions(self._scale, proofs=self._flags.render_proof, ocr=self._ocr)
        progress = self._progress.counter("pictures")
        add_pictures(document, hits, matches, options, save, progress)
