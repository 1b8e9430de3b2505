"""Choose where in one document to look for a quote or figure: the likeliest pages first."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.quotes.query import QuoteQuery
from pdfvision_gui.core.search.clues import HasClues, SkeletonClue
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import AnyQuery, Found, PageResult, Query
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Page, PageSurvey
from pdfvision_gui.core.text.reading import Reading
from pdfvision_gui.services.check.forms import LabelledValue
from pdfvision_gui.services.check.picture import may_show_other_text
from pdfvision_gui.services.check.ranking import is_anchored, is_match
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.index.shortlist import Shortlist
from pdfvision_gui.services.search.pages import search

_MOST_MATCHES = 20
_MOST_LIKE_PAGES = 4
_MOST_PAGES_AHEAD = 3

Settles = Callable[[Hit], bool]
"""Whether a hit confirms the claim, so that there is no need to look further."""
Shortlists = Callable[[tuple[SkeletonClue, ...]], Shortlist]


class Searcher:
    """With `ocr`, it reads the pages that need OCR, and tells `progress` how many of how many.

    OCR also reads a cited page whose own text has no match and is in doubt, and with `reread_cited`
    any such page. `shortlists` are for a document among many: with them, it looks only at the
    pages that the index names.
    """

    def __init__(
        self,
        document: Document,
        ocr: Ocr | None,
        cancel: threading.Event | None,
        *,
        reread_cited: bool = True,
        progress: Callable[[int, int], None] | None = None,
        shortlists: Shortlists | None = None,
    ) -> None:
        self.document = document
        self._ocr, self._reread_cited = ocr, reread_cited
        self._cancel, self._progress = cancel, progress
        self._shortlists = shortlists
        self._count = document.info.page_count
        self._all = range(1, self._count + 1)
        self._scans_read = False
        self._searched: dict[int, bool] = {}
        self._hits: dict[tuple[Query, int], list[Hit]] = {}

    def read_ahead(self, wanted: Iterable[tuple[Sequence[int], QuoteQuery | None]]) -> None:
        """Have all the workers read the cited pages, and look for quotes on each as it comes."""
        queries: dict[int, list[QuoteQuery]] = {}
        for numbers, query in wanted:
            for number in self.existing(numbers[:_MOST_PAGES_AHEAD]):
                queries.setdefault(number, []).extend([query] if query else [])
        for page in self.document.pages(sorted(queries), cancel=self._cancel):
            if not (self._ocr and page.survey.needs_ocr):
                self._look_on(page.number, queries[page.number])
        self._stop_if_cancelled()

    def existing(self, numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if 1 <= number <= self._count]

    def page(self, number: int) -> Page:
        """With what OCR reads there, if the page needs it."""
        pages = list(self.document.pages([number], self._scans([number]), cancel=self._cancel))
        self._stop_if_cancelled()
        return pages[0]

    def unsearched(self, cited: Sequence[int]) -> tuple[int, ...]:
        """The pages where a miss does not show absence."""
        self._read_scans()
        rest = [number for number in self._likely() if number not in self._searched]
        deque(self._search([], rest), maxlen=0)
        for number in cited:  # Read in full, a page may show gaps that its survey did not.
            self._note(PageResult.of(self.page(number)))
        return tuple(number for number in sorted(self._searched) if not self._searched[number])

    def figure(self, query: Query, cited: Sequence[int], settles: Settles) -> list[Hit]:
        hits = _hits(self._search([query], cited, run_on=True))
        if not any(map(settles, hits)) and (ocr := self._rereading(cited)):
            hits = _hits(self._search([query], cited, ocr, run_on=True))
        if not any(map(settles, hits)):
            self._read_scans()
            likely = self._likely(*query.clues()) if isinstance(query, HasClues) else self._all
            others = [number for number in likely if number not in cited]
            hits += _hits(self._search([query], others, run_on=True))
        return hits

    def may_have(self, query: QuoteQuery) -> bool:
        """False only if the index shows that no page has the quote word for word."""
        likely = self._shortlisted(query.sieve.words_clue())
        return likely is None or any(self._verbatim_pages(query, likely))

    def quote(self, query: QuoteQuery, cited: Sequence[int], settles: Settles) -> list[Hit]:
        hits: list[Hit] = []
        for found in self._steps(query, cited, hits):
            hits += found
            if any(map(settles, hits)):
                break
        return hits

    def _steps(
        self, query: QuoteQuery, cited: Sequence[int], hits: list[Hit]
    ) -> Iterator[list[Hit]]:
        """The cheapest and likeliest first. `hits` has what the steps before have found."""
        for number in cited:
            if (query, number) not in self._hits:
                self._look_on(number, [query])
            yield self._hits[query, number]
        if not any(map(is_anchored, hits)):
            beside = self.existing({number + step for number in cited for step in (-1, 0, 1)})
            before = [number for number in sorted(beside) if number + 1 in beside]
            yield self._across(query, self._turns(before, query.may_run_on))
        if ocr := self._rereading(cited):
            # Alone, since a near miss in the text layer would pass for OCR's duplicate.
            yield _hits(self._search([_Chosen(query, _is_by_ocr)], cited, ocr))
        yield self._verbatim(query, cited)
        if not any(is_match(hit) or is_anchored(hit) for hit in hits):
            yield self._alike(query, cited)

    def _look_on(self, number: int, queries: Sequence[QuoteQuery]) -> None:
        """All at once, so that they share the work of preparing the page."""
        results = list(self._search([way for query in queries for way in _ways(query)], [number]))
        for index, query in enumerate(queries):
            self._hits[query, number] = _hits(results, index)

    def _verbatim(self, query: QuoteQuery, cited: Sequence[int]) -> list[Hit]:
        self._read_scans()
        likely = self._likely(query.sieve.words_clue())
        numbers = [number for number in self._verbatim_pages(query, likely) if number not in cited]
        hits: list[Hit] = []
        for result in self._search(_ways(query), numbers):
            hits += _hits([result])
            if sum(is_match(hit) and not hit.hidden for hit in hits) >= _MOST_MATCHES:
                return hits
        return hits + self._across(query, self._turns(likely, query.sieve.may_hold_across))

    def _verbatim_pages(self, query: QuoteQuery, numbers: Sequence[int]) -> Iterator[int]:
        for survey in self._surveys(numbers):
            bones = survey.skeleton
            if bones is None or (self._ocr and survey.needs_ocr) or query.sieve.may_hold(bones):
                yield survey.number

    def _alike(self, query: QuoteQuery, cited: Sequence[int]) -> list[Hit]:
        sieve = query.sieve
        likely = self._likely(sieve.likeness_clue())
        alike = [
            (sieve.likeness(survey.skeleton), survey.number)
            for survey in self._surveys(likely)
            if survey.skeleton and survey.number not in cited and sieve.is_like(survey.skeleton)
        ]
        numbers = [number for _, number in sorted(alike, reverse=True)[:_MOST_LIKE_PAGES]]
        hits = _hits(self._search(_ways(query), numbers))
        if not any(map(is_anchored, hits)):
            turns = self._turns(likely, sieve.is_like_across)
            hits += self._across(query, islice(turns, _MOST_LIKE_PAGES))
        return hits

    def _turns(
        self, numbers: Sequence[int], may_run_on: Callable[[str, str], bool]
    ) -> Iterator[int]:
        """The pages from which a passage may run on to the next."""
        firsts = [number for number in numbers if number < self._count]
        seconds = self._surveys([number + 1 for number in firsts])
        for here, there in zip(self._surveys(firsts), seconds, strict=True):
            scanned = self._ocr and (here.needs_ocr or there.needs_ocr)
            first, second = here.skeleton, there.skeleton
            if scanned or first is None or second is None or may_run_on(first, second):
                yield here.number

    def _across(self, query: QuoteQuery, numbers: Iterable[int]) -> list[Hit]:
        results = self._search([_Chosen(query, _turns_the_page)], sorted(numbers), run_on=True)
        return [hit for hit in _hits(results) if hit.continues]

    def _search(
        self,
        queries: Sequence[AnyQuery],
        numbers: Sequence[int],
        ocr: Ocr | None = None,
        *,
        run_on: bool = False,
    ) -> Iterator[PageResult]:
        """By default, with OCR of the pages that need it."""
        reached = self.existing({*numbers, *(n + 1 for n in numbers)}) if run_on else numbers
        ocr = ocr or self._scans(reached)
        for result in search(self.document, queries, numbers, ocr, self._cancel, run_on=run_on):
            # OCR's doubts about a page that has its own text leave no gap.
            if result.survey.needs_ocr or not (ocr and ocr.covers(result.number)):
                self._note(result)
            yield result
        self._stop_if_cancelled()

    def _note(self, result: PageResult) -> None:
        self._searched[result.number] = result.searched and self._searched.get(result.number, True)

    def _likely(self, *clues: SkeletonClue) -> Sequence[int]:
        """The pages where a clue may hold, or that may not be searchable."""
        likely = self._shortlisted(*clues)
        if likely is None and self._shortlists:
            self._surveys(self._all)  # Here it can be cancelled.
            self._shortlists(clues).add(self.document)
        return self._all if likely is None else likely

    def _shortlisted(self, *clues: SkeletonClue) -> list[int] | None:
        return self._shortlists(clues).pages(self.document) if self._shortlists else None

    def _surveys(self, numbers: Sequence[int]) -> list[PageSurvey]:
        surveys = list(self.document.surveys(numbers, self._cancel))
        self._stop_if_cancelled()
        return surveys

    def _read_scans(self) -> None:
        """Have OCR read all pages that need it, in one go."""
        if self._ocr and not self._scans_read:
            surveys = self._surveys(self._likely())
            scans = [s.number for s in surveys if s.needs_ocr and self._ocr.covers(s.number)]
            for done, _ in enumerate(self._search([], scans), 1):
                if self._progress:
                    self._progress(done, len(scans))
            self._scans_read = True

    def _scans(self, numbers: Sequence[int]) -> Ocr | None:
        """OCR of those that need it."""
        if not self._ocr:
            return None
        if len(numbers) == 1:
            # It is about to be read in full, and that surveys it on the way.
            deque(self.document.pages(numbers, cancel=self._cancel), maxlen=0)
        return self._covering(s.number for s in self._surveys(numbers) if s.needs_ocr)

    def _rereading(self, cited: Sequence[int]) -> Ocr | None:
        if not self._ocr:
            return None
        doubted = (n for n in cited if self._reread_cited or may_show_other_text(self.document, n))
        return self._covering(doubted)

    def _covering(self, numbers: Iterable[int]) -> Ocr | None:
        ocr = self._ocr
        pages = frozenset(filter(ocr.covers, numbers)) if ocr else None
        return ocr._replace(pages=pages) if ocr and pages else None

    def _stop_if_cancelled(self) -> None:
        if self._cancel and self._cancel.is_set():
            raise CancelledError  # What was found so far proves nothing.


def _is_by_ocr(reading: Reading) -> bool:
    return reading.layer.source is Source.OCR


def _turns_the_page(reading: Reading) -> bool:
    return reading.pieces[-1].layer is not reading.layer


class _Chosen(NamedTuple):
    """A query for pages that were chosen for it, whatever their skeletons say."""

    query: Query
    wants: Callable[[Reading], bool] | None = None
    """Picks the readings to look at."""

    @property
    def text(self) -> str:
        return self.query.text

    def may_match(self, skeleton: str) -> bool:
        return True

    def may_run_on(self, skeleton: str, following: str) -> bool:
        return True

    def find(self, reading: Reading) -> Iterable[Found]:
        return self.query.find(reading) if not self.wants or self.wants(reading) else ()


def _ways(query: QuoteQuery) -> list[AnyQuery]:
    """A quote is running text, or a form's label with its value."""
    return [_Chosen(query), LabelledValue(query)]


def _hits(results: Iterable[PageResult], quote: int = 0) -> list[Hit]:
    """Those of one claim. Where several quotes were searched for, each has its two `_ways`."""
    hits = (hit for result in results for hit in result.hits if hit.query_index // 2 == quote)
    return [replace(hit, query_index=0) for hit in hits]
