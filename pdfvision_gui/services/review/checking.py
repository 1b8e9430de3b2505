"""Check entries, and keep what was found."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from pdfvision_gui.core.claims import Check, Claim, Status
from pdfvision_gui.core.review import Entry
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.document import Document, Ocr
from pdfvision_gui.services.review.sources import Sources

Update = Callable[[Entry], Entry]


def check_entries(
    entries: Sequence[Entry],
    sources: Sources,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[tuple[Entry, Update]]:
    """Each entry, with the update that gives it its finding.

    Problems come first: confirming takes an OCR reading, which is slow.
    """
    by_key, find = {entry.key: entry for entry in entries}, sources.finder()
    files: dict[str, str] = {}

    def open_cited(claim: Claim) -> Document:
        path = find(by_key[claim.id])
        files[claim.id] = str(path)  # To ask for its password, should it not open.
        return sources.open_pdf(path)

    def result(check: Check) -> tuple[Entry, Update]:
        entry = by_key[check.claim.id]
        claim, file = replace(check.claim, id=entry.claim.id), check.file or files.get(entry.key)
        return entry, partial(_update, entry, Entry.of(check._replace(claim=claim, file=file)))

    claims, likely = [replace(entry.claim, id=entry.key) for entry in entries], []
    for check in Checker(open_cited, ocr=ocr).check_all(claims, cancel):
        if check.status is Status.CONFIRMED:
            likely.append(check.claim)
        else:
            yield result(check)
    yield from map(result, Checker(open_cited, ocr=ocr, compare_all=True).check_all(likely, cancel))


def _update(asked: Entry, checked: Entry, entry: Entry) -> Entry:
    if (entry.claim, entry.pdf) != (asked.claim, asked.pdf):
        return entry  # It was edited meanwhile.
    return replace(entry, claim=checked.claim, finding=checked.finding)
