"""Open, search and crop one PDF."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

from pdfvision_gui.api.lease import Lease, lease
from pdfvision_gui.api.results import Check, Match, SearchResult
from pdfvision_gui.api.tables import TablesResult, tables_result
from pdfvision_gui.core.errors import InvalidArgument
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.limits import MAX_RENDER_SCALE
from pdfvision_gui.core.page_ranges import pages_in, parse_ranges
from pdfvision_gui.core.search.query import Coverage, in_page_order, in_report_order
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.export.crops import DEFAULT_SCALE, checked_place, draw_places
from pdfvision_gui.services.export.report import compact_report
from pdfvision_gui.services.export.tables import tables_by_page, tables_report
from pdfvision_gui.services.search.files import search_file
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries


def open_pdf(path: str | os.PathLike[str], *, password: str | None = None) -> Pdf:
    """Open a PDF for reading. Like every call here, it raises `PdfVisionError` if it cannot."""
    held = lease()
    return Pdf(held.engine.open(Path(path).expanduser(), password), held)


def ocr_for(choice: bool | str) -> Ocr | None:
    if isinstance(choice, str):
        return Ocr(choice)
    return Ocr() if choice else None


class Pdf:
    """An open PDF, from `open_pdf`. Threads may share it. The file is never changed."""

    def __init__(self, document: Document, held: Lease) -> None:
        self.path: Path = Path(document.file.path)
        self.sha256: str = document.file.sha256
        self.page_count: int = document.info.page_count
        self._opened: tuple[Document, Lease] | None = document, held

    def search(
        self,
        query: str,
        *,
        mode: Literal["text", "regex", "figure", "quote", "meaning"] = "text",
        pages: Iterable[int] | str | None = None,
        case_sensitive: bool = False,
        whole_word: bool = False,
        whole_line: bool = False,
        ocr: bool | str = False,
    ) -> SearchResult:
        """Search as the window and the command line do.

        `pages` are numbers from 1, or text such as "2-4,7". `ocr` is True for English, or
        Tesseract's languages, such as "eng+deu".
        """
        switches = case_sensitive, whole_word, whole_line
        if mode not in list(Mode):
            raise InvalidArgument(f"There is no mode {mode!r}.", f"Use {', '.join(Mode)}.")
        if any(switches) and mode not in ("text", "regex"):
            raise InvalidArgument(
                f"case_sensitive, whole_word and whole_line do nothing in a {mode} search.",
                "Leave them out.",
            )
        queries = build_queries([query], SearchOptions(Mode(mode), *switches))
        found = search_file(self._document, queries, self._numbers(pages), ocr_for(ocr))
        results = in_page_order(found)
        report, coverage = compact_report(self._document, [query], results), Coverage.of(results)
        return SearchResult(
            report,
            matches=tuple(Match(hit) for hit in in_report_order(results)),
            coverage_complete=coverage.complete,
            unsearched_pages=coverage.unsearched,
            pages_needing_ocr=coverage.needing_ocr,
        )

    def tables(
        self, *, pages: Iterable[int] | str | None = None, ocr: bool | str = False
    ) -> TablesResult:
        """The tables as cells, as `pdfvision tables` reads them. The options are `search`'s."""
        read = list(tables_by_page(self._document, self._numbers(pages), ocr_for(ocr)))
        return tables_result(tables_report(self._document, read), read)

    def foot(
        self, *, pages: Iterable[int] | str | None = None, ocr: bool | str = False
    ) -> list[Check]:
        """Add up every total of the tables again, as `pdfvision foot` does."""
        from pdfvision_gui.services.footing import foot

        return [Check(each) for each in foot(self._document, self._numbers(pages), ocr_for(ocr))]

    def crop(
        self,
        page: int,
        region: tuple[float, float, float, float] | None = None,
        *,
        scale: float = DEFAULT_SCALE,
        attachment: str | None = None,
    ) -> bytes:
        """A PNG of `region` (x, y, width, height) or of the whole page, `scale` pixels a point.

        For a match in a PDF inside this one, pass its `attachment`.
        """
        if not 0 < scale <= MAX_RENDER_SCALE:
            raise InvalidArgument(
                f"{scale} is not a scale.", f"Choose one above 0, up to {MAX_RENDER_SCALE:g}."
            )
        document = self._document.attachment(attachment)
        if region is None:
            box = document.survey(page).geometry.bounds
        else:
            box = Box.parse(",".join(map(str, region)))
        [(_, png)] = draw_places(document, [checked_place(document, page, box)], scale)
        return png

    def close(self) -> None:
        """With the last open PDF, the worker processes end. They also end with the program."""
        self._opened = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Pdf {self.path.name!r}, {self.page_count} pages>"

    @property
    def _document(self) -> Document:
        if not self._opened:
            raise InvalidArgument(f"{self.path.name} was closed.", "Open it again.")
        document, held = self._opened
        if held.process != os.getpid():
            raise InvalidArgument(
                f"{self.path.name} was opened by another process.", "Open it again in this one."
            )
        return document

    def _numbers(self, pages: Iterable[int] | str | None) -> list[int] | None:
        if pages is None:
            return None
        if isinstance(pages, str):
            return pages_in(parse_ranges(pages), self.page_count)
        numbers = sorted(set(map(int, pages)))
        if not numbers:
            # A search of nothing would claim complete coverage.
            raise InvalidArgument("No page was chosen.", "Leave out pages to search them all.")
        return numbers
