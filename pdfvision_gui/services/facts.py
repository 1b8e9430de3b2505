"""What each figure in a document is, and the way from such a fact to its hit."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import groupby, islice

from msgspec.structs import replace

from pdfvision_gui.core.facts.fact import DocumentFacts, Fact
from pdfvision_gui.core.facts.headings import HeadingTrail
from pdfvision_gui.core.facts.names import abbreviations_in, company_named
from pdfvision_gui.core.facts.page_facts import PageFactReader
from pdfvision_gui.core.facts.query import FigureQuery, hits_of
from pdfvision_gui.core.facts.unit_lines import UnitLine, may_hold_standing_rule, standing_rule
from pdfvision_gui.core.periods.calendar import FiscalCalendar, read_calendar
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import AnyQuery, PageResult
from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.tables.reader import printed_layer
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.documents.ocr import ocr_key
from pdfvision_gui.services.tables import document_tables

_OPENING_PAGES = 16
"""Where a report says what period it is for."""
_COVER_PAGES = 3
_CLICK_SLACK = 2


def document_facts(
    document: Document, ocr: Ocr | None = None, cancel: threading.Event | None = None
) -> DocumentFacts:
    """Worked out once for each PDF. Raises `CancelledError` once `cancel` is set."""
    document.require_unchanged()
    return document.cached(
        cache_kind("facts", ocr), DocumentFacts, lambda: _read_document(document, ocr, cancel)
    )


def page_facts(
    document: Document,
    numbers: Iterable[int] | None = None,
    ocr: Ocr | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[tuple[Page, tuple[Table, ...], tuple[Fact, ...]]]:
    """Each page with its tables and facts, reading no more of the other pages than it must.

    The facts are those of `document_facts`, but for headings on pages that are not among `numbers`.
    """
    calendar = document_calendar(document, ocr)
    trail, rule, previous = HeadingTrail(), None, 0
    rule_known = True
    for page, tables in document_tables(document, numbers, ocr, cancel):
        if page.number != previous + 1:
            trail, rule, rule_known = HeadingTrail(), None, False
        reader = PageFactReader(page, tables)
        if own := standing_rule(page):
            rule, rule_known = own, True
        elif reader.lacks_scale and not rule_known:
            rule, rule_known = _rule_before(document, page.number), True
        previous = page.number
        yield page, tables, reader.facts(calendar, rule, trail)


def document_calendar(document: Document, ocr: Ocr | None = None) -> FiscalCalendar:
    """The document's fiscal year, and the period that it reports on."""
    texts = _opening_texts(document, ocr)
    return document.cached(
        cache_kind("calendar", ocr), FiscalCalendar, lambda: read_calendar(texts)
    )


def document_company(document: Document, ocr: Ocr | None = None) -> str:
    """As its cover or headline names it. Only the first pages are read."""

    def read() -> str:
        return company_named(list(islice(_opening_texts(document, ocr), _COVER_PAGES)))

    return document.cached(cache_kind("company", ocr), str, read)


def facts_on(document: Document, number: int, ocr: Ocr | None = None) -> tuple[Fact, ...]:
    def read() -> tuple[Fact, ...]:
        [(_, _, facts)] = page_facts(document, [number], ocr)
        return facts

    return document.cached(cache_kind("page facts", ocr), tuple[Fact, ...], read, number)


def fact_hit(document: Document, fact: Fact, ocr: Ocr | None = None) -> Hit:
    """`ocr` is what the fact was read with. The hit's `figure.clues` box its label and headers."""
    [hit] = fact_hits(document, [fact], ocr)
    return hit


def fact_hits(document: Document, facts: Sequence[Fact], ocr: Ocr | None = None) -> list[Hit]:
    """`fact_hit` for many, which is quicker where those of one page stand together."""
    file = document.file
    return [
        replace(hit, file=file.path, sha256=file.sha256, attachment=file.attachment)
        for number, own in groupby(facts, key=lambda fact: fact.page)
        for hit in hits_of(list(own), document.page(number, ocr))
    ]


def is_fully_read(page: Page) -> bool:
    """Otherwise a reader may see figures on it that are not among its facts."""
    return PageResult.of(page).searched


def figure_at(
    document: Document, number: int, x: float, y: float, ocr: Ocr | None = None
) -> Hit | None:
    """The figure at a point of a page, in page-view units."""
    facts = facts_on(document, number, ocr)
    under = [fact for fact in facts if fact.box.padded(_CLICK_SLACK).contains(x, y)]
    nearest = min(under, key=lambda fact: abs(fact.box.centre[1] - y), default=None)
    return fact_hit(document, nearest, ocr) if nearest else None


def bind_facts(
    queries: Sequence[AnyQuery], document: Document, page: Page, ocr: Ocr | None = None
) -> list[AnyQuery]:
    """The queries for one page: those for a figure get its facts, if they may match on it."""
    return [
        query.among(page, facts_on(document, page.number, ocr))
        if isinstance(query, FigureQuery) and query.has_candidates(page)
        else query
        for query in queries
    ]


def _read_document(
    document: Document, ocr: Ocr | None, cancel: threading.Event | None
) -> DocumentFacts:
    facts: list[Fact] = []
    abbreviations: dict[str, str] = {}
    unread = []
    for page, _, own in page_facts(document, None, ocr, cancel):
        facts += own
        abbreviations = dict(abbreviations_in(_text_of(page))) | abbreviations
        if not is_fully_read(page):
            unread.append(page.number)
    if cancel and cancel.is_set():
        raise CancelledError
    calendar, company = document_calendar(document, ocr), document_company(document, ocr)
    calendar = replace(calendar, current=calendar.current or _latest_period(facts))
    return DocumentFacts(tuple(facts), calendar, company, abbreviations, tuple(unread))


def _latest_period(facts: Sequence[Fact]) -> Period | None:
    """What a document reports on, if only its statements say so."""
    periods = (fact.period for fact in facts if fact.statement and fact.period)
    lasting = [period for period in periods if period.months]
    return max(lasting, key=lambda p: (p.end, p.months == 12, -p.months), default=None)


def _opening_texts(document: Document, ocr: Ocr | None) -> Iterator[str]:
    for number in range(1, min(document.info.page_count, _OPENING_PAGES) + 1):
        page = document.page(number)
        yield _text_of(document.page(number, ocr) if ocr and page.survey.needs_ocr else page)


def _rule_before(document: Document, number: int) -> UnitLine | None:
    surveys = list(document.surveys(range(1, number)))
    likely = (s.number for s in reversed(surveys) if may_hold_standing_rule(s.skeleton))
    return next(filter(None, (standing_rule(document.page(other)) for other in likely)), None)


def _text_of(page: Page) -> str:
    layer = printed_layer(page)
    return layer.live_text() if layer else ""


def cache_kind(name: str, ocr: Ocr | None) -> str:
    """A name in the cache, which tells apart what was read with and without OCR."""
    if ocr is None or ocr.pages == frozenset():
        return name
    pages = "all" if ocr.pages is None else hash(tuple(sorted(ocr.pages)))
    return f"{name}:{ocr_key(ocr.language)}:{pages}"
