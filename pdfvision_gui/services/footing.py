"""Add up every total of a document's tables again."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import (
    Check,
    Claim,
    ClaimKind,
    Derivation,
    Interpretation,
    Status,
)
from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.footing.findings import Footing, foot_table
from pdfvision_gui.core.footing.lines import TablePart
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.ocr import ocr_languages, require_ocr
from pdfvision_gui.services.facts import fact_hits, is_fully_read, page_facts
from pdfvision_gui.services.tables import tables_on

_MOST_PAGES_BACK = 30


def foot(
    document: Document,
    numbers: Iterable[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[Check]:
    """A check for each total on the pages, in order, until `cancel` is set.

    Scans are read in English if Tesseract is there. `ocr` names other languages, and insists on
    it. A page that could not be read gives one check, which is `unreadable`.
    """
    document.require_unchanged()
    selected = set(document.selection(numbers))
    ocr = _for_scans(document, selected, ocr)
    for found in whole_tables(document, _with_table_starts(document, selected, ocr), ocr, cancel):
        if isinstance(found, Page):
            if found.number in selected:
                yield _unread(document, found)
            continue
        footings = [one for one in foot_table(found) if one.total.page in selected]
        facts = list({id(f): f for one in footings for f in (one.total, *one.parts)}.values())
        hits = dict(zip(map(id, facts), fact_hits(document, facts, ocr), strict=True))
        for one in footings:
            yield _check(document, one, [hits[id(fact)] for fact in (one.total, *one.parts)])


def whole_tables(
    document: Document,
    numbers: Iterable[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[list[TablePart] | Page]:
    """Each table with all of its parts, and each page that could not be read in full."""
    parts: list[TablePart] = []
    for page, tables, facts in page_facts(document, numbers, ocr, cancel):
        for index, table in enumerate(tables):
            own = [fact for fact in facts if fact.cell and fact.cell.table == index]
            if parts and not _adds_on(parts[-1], table, own):
                yield parts
                parts = []
            parts.append((table, own))
        if not is_fully_read(page):
            yield page
    if parts and not (cancel and cancel.is_set()):
        yield parts


def _for_scans(document: Document, numbers: set[int], ocr: Ocr | None) -> Ocr | None:
    if ocr:
        require_ocr(ocr.language)
    # Reading the pages in full now spares them a second pass after a survey.
    scans = frozenset(p.number for p in document.pages(sorted(numbers)) if p.survey.needs_ocr)
    if not scans or not (ocr or Ocr().language in ocr_languages()):
        return None
    return (ocr or Ocr())._replace(pages=scans)


def _adds_on(last: TablePart, table: Table, facts: Sequence[Fact]) -> bool:
    """Its rows go on from those of the last part, under the same headers."""
    before, known = last
    headers = {fact.cell.column: fact.headers for fact in known if fact.cell}
    same = all(headers.get(f.cell.column, f.headers) == f.headers for f in facts if f.cell)
    return table.continues and len(table.columns) == len(before.columns) and same


def _with_table_starts(document: Document, selected: set[int], ocr: Ocr | None) -> list[int]:
    """A total's parts may stand on earlier pages than those that were chosen."""
    numbers = set(selected)
    for number in selected:
        for earlier in range(number - 1, max(number - 1 - _MOST_PAGES_BACK, 0), -1):
            if earlier in numbers:
                break
            tables = tables_on(document, earlier + 1, ocr)
            if not (tables and tables[0].continues):
                break
            numbers.add(earlier)
    return sorted(numbers)


def _check(document: Document, footing: Footing, hits: Sequence[Hit]) -> Check:
    total = footing.total
    assert total.cell
    table, row, column = total.cell
    name = f"p{total.page}-t{table + 1}-r{row + 1}-c{column + 1}"
    subject = " · ".join(
        filter(None, (total.row_name or total.label or "Total", total.column_name))
    )
    claim = Claim(
        f"{name}-across" if footing.across else name,
        file=document.file.path,
        pages=(total.page,),
        figure=total.text,
        statement=subject,
        kind=ClaimKind.TOTAL,
        cited=total.text,
    )
    first, *operands = (replace(hit, origin=Origin.CHECK) for hit in hits)
    status, reason = footing.status, footing.reason
    if status is Status.DIFFERS and first.source is Source.OCR:
        status, reason = Status.NEEDS_REVIEW, f"{reason} OCR may have misread one of the figures."
    derivation = Derivation(footing.formula, float(footing.value), tuple(operands))
    return Check(
        claim,
        status,
        reason,
        document.file.path,
        document.file.sha256,
        hits=(first,),
        derivation=derivation if operands else None,
        source_says=Interpretation(subject, value=total.text_with_unit),
    )


def _unread(document: Document, page: Page) -> Check:
    file = document.file
    claim = Claim(f"p{page.number}", file.path, (page.number,), kind=ClaimKind.TOTAL)
    gaps = [notice.message for notice in (*page.survey.notices, *page.notices) if notice.gap]
    cause = (
        gaps[0]
        if gaps and (page.layer(Source.OCR) or not page.survey.needs_ocr)
        else "Install Tesseract to read it."
    )
    reason = f"Page {page.number} could not be read in full, so totals on it may be missed. {cause}"
    return Check(claim, Status.UNREADABLE, reason, file.path, file.sha256)
