"""Add PDFs to the index, and keep it in step with their files."""

from __future__ import annotations

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.core.search.query import PageResult
from pdfvision_gui.core.text.page import Page, PageSurvey
from pdfvision_gui.core.text.skeleton import is_scattered
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.folder import find_pdfs
from pdfvision_gui.store.index import IndexedPdf

_log = logging.getLogger(__name__)


class IndexUpdate(NamedTuple):
    """What became of the files. Those that were left out are still searched, only more slowly."""

    added: int
    current: int
    left_out: dict[Path, str]
    """With the reason for each."""


def update_index(
    engine: Engine,
    paths: Iterable[str | Path],
    *,
    prepare: Callable[[Document], None] | None = None,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> IndexUpdate:
    """Index the new and changed PDFs among files and folders, and forget those that are gone.

    It blocks, but any search goes ahead of its work, so it can run on a thread of its own. With
    nothing to do it is quick. `progress` counts files. `prepare` is called with each PDF that may
    be cached, to work out more ahead of time.
    """
    files = find_pdfs(paths)
    if engine.index:
        engine.index.prune(os.path.exists)
    added = current = 0
    left_out: dict[Path, str] = {}
    for done, path in enumerate(files, 1):
        try:
            if _update(engine.open(path), prepare, cancel):
                added += 1
            elif not (cancel and cancel.is_set()):
                current += 1
        except PdfVisionError as error:
            left_out[path] = error.cause
        if cancel and cancel.is_set():
            break
        if progress:
            progress(done, len(files))
    _log.info("Index: %d added, %d current, %d left out", added, current, len(left_out))
    return IndexUpdate(added, current, left_out)


def _update(
    document: Document, prepare: Callable[[Document], None] | None, cancel: threading.Event | None
) -> bool:
    """Whether anything was added. Raises for the first of the file's PDFs that was left out."""
    index, outcomes = document.engine.index, []
    for part in document.with_attachments():
        if prepare and not part.info.needs_password:
            prepare(part)
        if not (index and part.file.key in index):
            _survey(part, cancel)
            if not (cancel and cancel.is_set()):
                outcomes.append(add_to_index(part))
    if reason := next(filter(None, outcomes), None):
        raise PdfVisionError(reason)
    return bool(outcomes)


def _survey(document: Document, cancel: threading.Event | None) -> None:
    """Also lay out the pages that every search would have to."""
    pages = document.pages(only_for=(), cancel=cancel, background=True)
    unknown = [page.number for page in pages if _rules_nothing_out(page.survey)]
    # A match may run on to such a page, or from it.
    around = {number + step for number in unknown for step in (-1, 0, 1)}
    numbers = sorted(around - {0, document.info.page_count + 1})
    deque(document.pages(numbers, cancel=cancel, background=True), maxlen=0)


def add_to_index(document: Document) -> str | None:
    """Returns why it was not added, if so."""
    file, index = document.file, document.engine.index
    if document.info.needs_password:
        return f"{file.name} is locked with a password."
    surveys = list(document.surveys())
    # Another run may well read a page that crashed or timed out in this one.
    if document.has_failures:
        return f"Not all pages of {file.name} could be read."
    skeletons = [survey.skeleton or "" for survey in surveys]
    entry = IndexedPdf(file.key, file.path, file.sha256, skeletons, _always_searched(surveys))
    return None if index and index.add(entry) else "The index is full, or cannot be written."


def _always_searched(surveys: Sequence[PageSurvey]) -> list[int]:
    """The pages that a skeleton cannot rule out, and those that reports mention in any case."""
    numbers = set()
    for survey in surveys:
        if _rules_nothing_out(survey):
            numbers |= {survey.number - 1, survey.number}
        if PageResult.of(Page(survey)).worth_reporting:
            numbers.add(survey.number)
    return sorted(numbers - {0})


def _rules_nothing_out(survey: PageSurvey) -> bool:
    return survey.skeleton is None or is_scattered(survey.skeleton)
