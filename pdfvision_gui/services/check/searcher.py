"""Look for quotes and figures in one document, reading no more of it than each needs."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise

from pdfvision_gui.core.quotes.query import QuoteQuery
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.matching import page_hits
from pdfvision_gui.core.search.query import PageResult, Query
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page, PageSurvey
from pdfvision_gui.services.check.forms import labelled_values
from pdfvision_gui.services.check.narrowed import Narrowed, is_by_ocr, turns_the_page
from pdfvision_gui.services.check.ranking import is_anchored, is_match
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.search.pages import search

_MOST_MATCHES = 20
_MOST_LIKE_PAGES = 4
_MOST_PAGES_AHEAD = 3

Settles = Callable[[Hit], bool]
"""Whether a hit confirms the claim, so that there is no need to look further."""


class Cancelled(Exception):
    """The work was stopped, and what it had found so far proves nothing."""


class Searcher:
    """With `ocr`, it reads the pages that need OCR, and tells `progress` how many are done.

    With `reread_cited`, OCR also reads cited pages whose text has no match.
    """

    def __init__(
        self,
        document: Document,
        ocr: Ocr | None,
        cancel: threading.Event | None,
        *,
        reread_cited: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._reread_cited = reread_cited
        self._progress = progress
        self.document = document
        self._ocr = ocr
        self._cancel = cancel
        self._count = document.info.page_count
        self._searched: dict[int, bool] = {}
        self._hits: dict[tuple[Query, int], list[Hit]] = {}

    def read_ahead(self, wanted: Iterable[tuple[Sequence[int], QuoteQuery | None]]) -> None:
        """Have all the workers read the cited pages, and look for quotes on each as it comes."""
        queries: dict[int, list[QuoteQuery]] = {}
        for numbers, query in wanted:
            for number in self.existing(numbers[:_MOST_PAGES_AHEAD]):
                queries.setdefault(number, []).extend([query] if query else [])
        for page in self._pages(sorted(queries)):
            if not (self._ocr and page.survey.needs_ocr):
                self._hits |= {(q, page.number): self._on(q, page) for q in queries[page.number]}

    def existing(self, numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if 1 <= number <= self._count]

    def page(self, number: int) -> Page:
        """With what OCR reads there, if the page needs it."""
        [page] = self._pages([number])
        ocr = self._ocr_of([number]) if page.survey.needs_ocr else None
        return next(self._pages([number], ocr)) if ocr else page

    def unsearched(self, cited: Sequence[int]) -> tuple[int, ...]:
        deque(self._pages(cited, self._ocr_of(cited)), maxlen=0)
        self._read_scans()
        return tuple(survey.number for survey in self._surveys if not self._searched[survey.number])

    def figure(self, query: Query, cited: Sequence[int], settles: Settles) -> list[Hit]:
        hits = self._search(query, cited, [])
        if not any(map(settles, hits)) and self._ocr:
            hits = self._search(query, cited, cited)
        if not any(map(settles, hits)):
            others = [number for number in range(1, self._count + 1) if number not in cited]
            hits += self._search(query, others, self._read_scans())
        return hits

    def quote(self, query: QuoteQuery, cited: Sequence[int], settles: Settles) -> list[Hit]:
        hits: list[Hit] = []
        for found in self._steps(query, cited, hits):
            hits += found
            if any(map(settles, hits)):
                break
        return hits

    def _candidates(self, query: QuoteQuery) -> Iterator[int]:
        """The pages that may have the quote word for word."""
        scans = self._read_scans()
        for survey in self._surveys:
            bones = survey.skeleton
            if bones is None or survey.number in scans or query.sieve.may_hold(bones):
                yield survey.number

    def _steps(
        self, query: QuoteQuery, cited: Sequence[int], hits: list[Hit]
    ) -> Iterator[list[Hit]]:
        """The cheapest and likeliest first. `hits` has what the steps before have found."""
        for number in cited:
            known = self._hits.get((query, number))
            yield self._on(query, self.page(number)) if known is None else known
        if not any(map(is_anchored, hits)):
            beside = self.existing({number + step for number in cited for step in (-1, 0, 1)})
            surveys = [page.survey for page in self._pages(sorted(beside), only_for=())]
            yield self._across(query, self._turns(surveys, query.may_run_on))
        if ocr := self._ocr_of(cited):
            # Alone, since a near miss in the text layer would pass for OCR's duplicate.
            by_ocr = Narrowed(query, is_by_ocr)
            yield [hit for page in self._pages(cited, ocr) for hit in self._on(by_ocr, page)]
        yield self._verbatim(query, cited)
        if not any(is_match(hit) or is_anchored(hit) for hit in hits):
            yield self._alike(query, cited)

    def _verbatim(self, query: QuoteQuery, cited: Sequence[int]) -> list[Hit]:
        hits: list[Hit] = []
        for number in self._candidates(query):
            if number not in cited:
                hits += self._on(query, self.page(number))
            if sum(is_match(hit) and not hit.hidden for hit in hits) >= _MOST_MATCHES:
                return hits
        return hits + self._across(query, self._turns(self._surveys, query.sieve.may_hold_across))

    def _alike(self, query: QuoteQuery, cited: Sequence[int]) -> list[Hit]:
        sieve = query.sieve
        alike = [
            (sieve.likeness(survey.skeleton), survey.number)
            for survey in self._surveys
            if survey.skeleton and survey.number not in cited and sieve.is_like(survey.skeleton)
        ]
        numbers = [number for _, number in sorted(alike, reverse=True)[:_MOST_LIKE_PAGES]]
        hits = [hit for page in self._pages(numbers) for hit in self._on(query, page)]
        if not any(map(is_anchored, hits)):
            turns = self._turns(self._surveys, sieve.is_like_across)
            hits += self._across(query, islice(turns, _MOST_LIKE_PAGES))
        return hits

    def _turns(
        self, surveys: list[PageSurvey], may_run_on: Callable[[str, str], bool]
    ) -> Iterator[int]:
        """The pages from which a passage may run on to the next."""
        for here, there in pairwise(surveys):
            scanned = self._ocr and (here.needs_ocr or there.needs_ocr)
            first, second = here.skeleton, there.skeleton
            if scanned or first is None or second is None or may_run_on(first, second):
                yield here.number

    def _on(self, query: Query, page: Page, following: Page | None = None) -> list[Hit]:
        if not page.layers:
            return []
        return [*page_hits(page, [query], following)[0], *labelled_values(page, query)]

    def _across(self, query: QuoteQuery, numbers: Iterable[int]) -> list[Hit]:
        return [
            hit
            for number in sorted(numbers)
            if 1 <= number < self._count
            for hit in self._on(
                Narrowed(query, turns_the_page), self.page(number), self.page(number + 1)
            )
            if hit.continues
        ]

    def _search(self, query: Query, numbers: Sequence[int], scanned: Sequence[int]) -> list[Hit]:
        hits: list[Hit] = []
        for result in search(self.document, [query], numbers, self._ocr_of(scanned), self._cancel):
            hits += result.hits
            self._note(Page(result.survey), by_ocr=False)
        self._stop_if_cancelled()
        return hits

    @cached_property
    def _surveys(self) -> list[PageSurvey]:
        return [page.survey for page in self._pages(None, only_for=())]

    def _read_scans(self) -> list[int]:
        """With OCR, the pages that need it, read in one go."""
        ocr = self._ocr and self._ocr_of(s.number for s in self._surveys if s.needs_ocr)
        return [page.number for page in self._pages(sorted(ocr.pages or ()), ocr)] if ocr else []

    def _ocr_of(self, numbers: Iterable[int]) -> Ocr | None:
        ocr = self._ocr
        if not self._reread_cited:
            numbers = (number for number in numbers if self.document.survey(number).needs_ocr)
        pages = frozenset(filter(ocr.covers, numbers)) if ocr else None
        return ocr._replace(pages=pages) if ocr and pages else None

    def _pages(
        self,
        numbers: Iterable[int] | None,
        ocr: Ocr | None = None,
        only_for: Sequence[Query] | None = None,
    ) -> Iterator[Page]:
        for page in self.document.pages(numbers, ocr, only_for=only_for, cancel=self._cancel):
            self._note(page, by_ocr=bool(ocr and ocr.covers(page.number)))
            yield page
        self._stop_if_cancelled()

    def _note(self, page: Page, *, by_ocr: bool) -> None:
        """Keep what the fullest reading of the page says about its coverage."""
        unread = page.survey.needs_ocr and not page.layer(Source.OCR)
        notices = *page.survey.notices, *page.notices
        searched = PageResult(page.survey, (), notices, unread).searched
        if by_ocr == page.survey.needs_ocr and (page.layers or not searched):
            self._searched[page.number] = searched
        self._searched.setdefault(page.number, searched)

    def _stop_if_cancelled(self) -> None:
        if self._cancel and self._cancel.is_set():
            raise Cancelled
