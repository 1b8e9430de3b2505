"""One search over the open documents, as it runs off the window's thread."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from pdfvision_gui.core.errors import InvalidQuery, PdfVisionError
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.core.search.query import AnyQuery, PageResult
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.search.files import search_pdf
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries
from pdfvision_gui.ui.documents.library import Library, PdfId

if TYPE_CHECKING:
    from pdfvision_gui.core.claims.model import Check
    from pdfvision_gui.services.index.shortlist import Shortlist

SearchEvent = tuple[PdfId, Document | PageResult | PdfVisionError | None]
"""A PDF has opened, one of its pages is searched, it has failed, or (None) it is finished."""
_LEAST_QUOTE_WORDS = 3
_MOST_RANKED_UNASKED = 12


class SearchRequest(NamedTuple):
    """Without `texts` it only finds out which pages can be searched."""

    texts: tuple[str, ...] = ()
    options: SearchOptions = SearchOptions()
    paths: tuple[Path, ...] = ()


class RankedHits(NamedTuple):
    """The answer to a query that is put to the documents as a whole, and not to each page."""

    hits: tuple[Hit, ...]
    """Best first."""
    checks: tuple[Check, ...] = ()
    """For a sentence: one for each of its figures."""

    def by_page(self) -> dict[tuple[PdfId, int], tuple[Hit, ...]]:
        pages: dict[tuple[PdfId, int], tuple[Hit, ...]] = defaultdict(tuple)
        for hit in self.hits:
            pages[PdfId.of_hit(hit), hit.page] += (hit,)
        return pages


class Suggestion(NamedTuple):
    """What another mode finds where this one found nothing."""

    mode: Mode
    places: int
    best: Hit


class SearchJob:
    """Its methods and properties block. `language` is for the scans that a sentence needs read."""

    def __init__(
        self,
        library: Library,
        request: SearchRequest,
        ocr: Mapping[PdfId, Ocr],
        language: str,
        cancel: threading.Event,
    ) -> None:
        self._library, self._request, self._cancel = library, request, cancel
        self._ocr, self._language = ocr, language

    @cached_property
    def is_ranked(self) -> bool:
        """Its hits are those of `ranked`, and its walk only tells the coverage."""
        texts, mode = self._request.texts, self._request.options.mode
        if mode is Mode.FIGURE and any(" " in text.strip() for text in texts):
            from pdfvision_gui.services.check.figures import is_sentence

            return any(map(is_sentence, texts))
        return mode is Mode.MEANING and bool(texts)

    @cached_property
    def ranked(self) -> RankedHits:
        is_question = self._request.options.mode is Mode.MEANING
        return self._best_passages() if is_question else self._checked_sentences()

    def walk(self) -> Iterator[SearchEvent]:
        """Through each file and the PDFs inside it. One that fails does not stop the rest.

        Among several files the index rules pages out. A file that the index lacks is searched
        whole, and then added to it.
        """
        queries, shortlist = self._queries, self._shortlist()
        for path in self._request.paths:
            if self._cancel.is_set():
                return
            try:
                parts = self._library.current(path).with_attachments()
            except PdfVisionError as error:
                yield PdfId(path), error
                continue
            yield from ((PdfId.of(part), part) for part in parts)
            for part in parts:
                yield from self._events(PdfId.of(part), self._search(part, queries, shortlist))

    def revisit(self, pages: Mapping[Document, Sequence[int]]) -> Iterator[SearchEvent]:
        for document, numbers in pages.items():
            pdf = PdfId.of(document)
            results = search(document, self._queries, numbers, self._ocr.get(pdf), self._cancel)
            yield from self._events(pdf, results)

    def every_page(self, document: Document) -> Iterator[PageResult]:
        """For a report: each page of the PDF and of those inside it, with its hits."""
        ranked = self.ranked.by_page() if self.is_ranked else {}
        for part in document.with_attachments():
            for result in self._search(part, self._queries, None):
                hits = ranked.get((PdfId.of(part), result.number))
                yield result._replace(hits=hits) if hits else result

    def suggest(self) -> Suggestion | None:
        """The same value written otherwise, else the closest wording, else the closest meaning."""
        from pdfvision_gui.core.numbers.figures import is_figure

        texts, mode = self._request.texts, self._request.options.mode
        if mode not in (Mode.TEXT, Mode.QUOTE) or len(texts) != 1:
            return None
        others = [Mode.MEANING]
        if is_figure(texts[0]):
            others = [Mode.FIGURE]
        elif mode is Mode.TEXT and len(texts[0].split()) >= _LEAST_QUOTE_WORDS:
            others.insert(0, Mode.QUOTE)
        # To rank passages is to read every page in full, which a stray word must not set off.
        if Mode.MEANING in others and len(self._request.paths) > _MOST_RANKED_UNASKED:
            others.remove(Mode.MEANING)
        return next(filter(None, map(self._found_in, others)), None)

    @cached_property
    def _queries(self) -> list[AnyQuery]:
        return [] if self.is_ranked else build_queries(self._request.texts, self._request.options)

    def _search(
        self, part: Document, queries: Sequence[AnyQuery], shortlist: Shortlist | None
    ) -> Iterator[PageResult]:
        ocr = self._ocr.get(PdfId.of(part))
        yield from search_pdf(part, queries, ocr, self._cancel, shortlist)
        if self._request.options.mode is Mode.MEANING and self.is_ranked:
            from pdfvision_gui.services.search.meaning import passage_index

            passage_index(part, ocr, self._cancel)  # The slow part, done while progress shows.

    def _best_passages(self) -> RankedHits:
        from pdfvision_gui.services.search.meaning import Ranking

        parts = [part for document in self._readable() for part in document.with_attachments()]
        ranking = Ranking(build_queries(self._request.texts, self._request.options))
        for part in parts:
            ranking.add(part, self._ocr.get(PdfId.of(part)), self._cancel)
        results = (
            result for part in parts for result in self._search(part, ranking.queries(), None)
        )
        hits = [hit for result in results for hit in result.hits]
        return RankedHits(tuple(sorted(hits, key=lambda hit: -(hit.score or 0))))

    def _checked_sentences(self) -> RankedHits:
        """A sentence is checked as a memo's is, so it gets the status that it would get there."""
        from pdfvision_gui.core.claims.model import ClaimKind
        from pdfvision_gui.core.tieout.outline import memo_of
        from pdfvision_gui.services.check import Checker, OcrUse
        from pdfvision_gui.services.check.figures import find_claims

        documents = self._readable()
        checker = Checker(lambda _: documents, ocr=OcrUse(self._language))
        hits: list[Hit] = []
        checks: list[Check] = []
        for index, text in enumerate(self._request.texts if documents else ()):
            memo = memo_of(text)
            figures = [claim for claim in find_claims(memo) if claim.kind is ClaimKind.FIGURE]
            own = list(checker.check_all(figures, memo, self._cancel))
            places = dict.fromkeys(hit for check in own for hit in check.evidence)
            places |= dict.fromkeys(hit for check in own for hit in check.hits)
            hits += (
                replace(h, origin=Origin.SEARCH, query=text, query_index=index) for h in places
            )
            checks += own
        return RankedHits(tuple(hits), tuple(checks))

    def _found_in(self, mode: Mode) -> Suggestion | None:
        request = self._request._replace(options=SearchOptions(mode))
        job = SearchJob(self._library, request, self._ocr, self._language, self._cancel)
        with suppress(InvalidQuery):
            if job.is_ranked:
                hits = list(job.ranked.hits)
            else:
                results = (item for _, item in job.walk() if isinstance(item, PageResult))
                hits = [hit for result in results for hit in result.hits]
            if hits:
                return Suggestion(mode, len(hits), max(hits, key=_closeness))
        return None

    def _shortlist(self) -> Shortlist | None:
        if len(self._request.paths) < 2:
            return None
        from pdfvision_gui.services.index.shortlist import Shortlist

        return Shortlist.of(self._library.engine, self._queries)

    def _readable(self) -> list[Document]:
        """The walk has listed the files that are not."""
        return [known for path in self._request.paths if (known := self._library.known(path))]

    def _events(self, pdf: PdfId, results: Iterator[PageResult]) -> Iterator[SearchEvent]:
        try:
            yield from ((pdf, result) for result in results)
        except PdfVisionError as error:
            yield pdf, error
        else:
            if not self._cancel.is_set():
                yield pdf, None


def _closeness(hit: Hit) -> tuple[object, ...]:
    return not hit.hidden, *(hit.detail.closeness if hit.detail else ())
