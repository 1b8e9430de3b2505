"""Hold the page, the workbook, the memo and the files of each source to the manifest.

What this release wrote is made again and compared. For an earlier one, see `formats.pack.older`.
"""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.formats.pack import older
from pdfvision_gui.formats.pack.manifest import (
    MEMO_PDF,
    MEMO_WORD,
    PAGE,
    WORKBOOK,
    Manifest,
    PackedSource,
    encode,
)
from pdfvision_gui.formats.pack.page import pack_page
from pdfvision_gui.formats.pack.verification import Problem
from pdfvision_gui.formats.pack.workbook import workbook, workbook_contents
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.pack import workpapers
from pdfvision_gui.services.pack.reading import PackFolder
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.tasks import compare_pdfs, read_annotations

_Difference = Callable[[], str | None]
"""Says what is amiss with a file, if anything."""

_OF_THE_EVIDENCE = "sha256", "queries", "matches", "regions"
_log = logging.getLogger(__name__)


class Comparison:
    """Every picture of the manifest must be in the pack. `scratch` is an empty, private folder."""

    def __init__(
        self, pack: PackFolder, manifest: Manifest, pool: WorkerPool, scratch: Path
    ) -> None:
        self._pack, self._manifest, self._pool = pack, manifest, pool
        self._fresh = scratch / "fresh.pdf"

    def problems(self, documents: Mapping[str, Document], skip: set[str]) -> Iterator[Problem]:
        """`documents` are the sources by hash. `skip` are files already known to be amiss."""
        for code, path, difference in self._files(documents):
            if path not in skip and (amiss := _attempt(difference)):
                yield Problem(code, path, f"{path} does not agree with the manifest: {amiss}.")

    def _files(self, documents: Mapping[str, Document]) -> Iterator[tuple[str, str, _Difference]]:
        yield "page_differs", PAGE, self._page
        yield "workbook_differs", WORKBOOK, self._workbook
        if self._manifest.memo:
            yield "memo_differs", MEMO_PDF, self._ticked_memo
        if self._manifest.has_word_copy:
            yield "memo_differs", MEMO_WORD, self._word_copy
        for source in self._manifest.sources:
            document = documents.get(source.sha256)
            if document and (path := source.report):
                yield "report_differs", path, partial(self._report, path, source, document)
            if document and (path := source.highlighted):
                yield "highlighted_differs", path, partial(self._copy, path, source, document)

    def _page(self) -> str | None:
        stored = self._pack.read(PAGE)
        if not self._manifest.is_current:
            return older.page_difference(stored, self._manifest)
        if stored == pack_page(self._manifest).encode():
            return None
        return older.page_difference(stored, self._manifest) or "its text is another"

    def _workbook(self) -> str | None:
        stored = workbook_contents(self._pack.read(WORKBOOK))
        amiss = older.workbook_difference(stored[0], self._manifest)
        if amiss or not self._manifest.is_current:
            return amiss
        fresh = workbook_contents(workbook(self._manifest, self._pack.read))
        return None if stored == fresh else "a cell or a sheet is another"

    def _ticked_memo(self) -> str | None:
        if not self._manifest.is_current:
            return None  # Another release sets other lines, so there is only its hash to go by.
        workpapers.write_ticked_memo(self._manifest, self._pack.path, self._fresh, self._pool)
        return self._against_fresh(MEMO_PDF, None)

    def _word_copy(self) -> str | None:
        from pdfvision_gui.formats.pack.word import commented, word_contents

        data, memo = self._pack.read(MEMO_WORD), self._manifest.memo
        if not (memo and self._manifest.is_current):
            return None
        stored = word_contents(data)
        if stored.text != memo.text:
            return "its text is not the memo that was checked"
        fresh = word_contents(commented(data, self._manifest))
        return None if stored == fresh else "it has other comments"

    def _report(self, path: str, source: PackedSource, document: Document) -> str | None:
        stored = json.loads(self._pack.read(path))
        if not self._manifest.is_current:
            return None if stored["sha256"] == source.sha256 else "it is of another PDF"
        fresh = json.loads(encode(workpapers.source_report(self._manifest, source, document)))
        changed = (key for key in _OF_THE_EVIDENCE if stored.get(key) != fresh.get(key))
        return next((f"it differs in “{key}”" for key in changed), None)

    def _copy(self, path: str, source: PackedSource, document: Document) -> str | None:
        password = document.file.password
        workpapers.write_highlighted_copy(self._manifest, source, document, self._fresh)
        amiss = self._against_fresh(path, password)
        if amiss or self._manifest.is_current:
            return amiss
        reading = partial(read_annotations, str(self._pack.locate(path)), password)
        comments = self._pool.submit(reading, seconds=workpapers.WHOLE_PDF_SECONDS).result()
        for packed, exhibit in self._manifest.exhibits_from(source):
            for mark in workpapers.highlights(packed, exhibit):
                on_page = (comment for page, comment in comments if page == mark.page)
                if not any(older.comment_agrees(comment, packed.entry) for comment in on_page):
                    return f"it lacks the mark of claim {packed.number}, or gives it another status"
        return None

    def _against_fresh(self, path: str, password: str | None) -> str | None:
        both = str(self._pack.locate(path)), str(self._fresh)
        job = partial(compare_pdfs, *both, password, marks=self._manifest.is_current)
        return self._pool.submit(job, seconds=workpapers.WHOLE_PDF_SECONDS).result()


def _attempt(difference: _Difference) -> str | None:
    try:
        return difference()
    except PdfVisionError as error:
        return f"they could not be compared. {error.cause.removesuffix('.')}"
    except Exception as error:  # Each library fails in its own way on a file of another kind.
        _log.warning("A file of a pack could not be compared: %s", type(error).__name__)
        return "it cannot be read as such a file"
