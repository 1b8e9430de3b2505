"""What every kind of query offers, and what comes of searching a page."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from pdfvision_gui.core.search.hit import Detail, Hit
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.page import Notice, Page, PageSurvey, TextStatus
from pdfvision_gui.core.text.reading import Reading


class Found(NamedTuple):
    """A match, as offsets in `Reading.text`. Of two that overlap, the higher `rank` stays."""

    start: int
    end: int
    detail: Detail | None = None
    rank: float = 0


class Query(Protocol):
    """A query is pickled on its way to a worker, which calls only `may_match`."""

    @property
    def text(self) -> str: ...

    def may_match(self, skeleton: str, /) -> bool:
        """False only if the page with this skeleton surely has no match."""

    def may_run_on(self, skeleton: str, following: str, /) -> bool:
        """False only if no match starts on this page and ends on the following one."""

    def find(self, reading: Reading) -> Iterable[Found]: ...


class PageQuery(ABC):
    """A query whose matches join several layers of one page, so that no reading holds them."""

    text: str

    @abstractmethod
    def may_match(self, skeleton: str, /) -> bool: ...

    def may_run_on(self, skeleton: str, following: str, /) -> bool:
        return False

    @abstractmethod
    def hits(self, page: Page) -> Iterable[Hit]: ...


AnyQuery = Query | PageQuery


def may_hold_match(survey: PageSurvey, queries: Sequence[AnyQuery] | None) -> bool:
    """Whether the page is worth reading in full. None stands for any query at all."""
    skeleton = survey.skeleton
    return queries is None or any(
        skeleton is None or query.may_match(skeleton) for query in queries
    )


class PageResult(NamedTuple):
    """The outcome of searching one page."""

    survey: PageSurvey
    """Without its skeleton, since the results of a whole folder may be kept."""
    hits: tuple[Hit, ...]
    notices: tuple[Notice, ...]
    """Every warning to report for the page, the survey's included."""
    needs_ocr: bool
    """It needs OCR, and OCR has not read it."""
    attachment: str | None = None
    """The PDF inside the file that the page belongs to."""

    @classmethod
    def of(
        cls,
        page: Page,
        hits: tuple[Hit, ...] = (),
        notices: tuple[Notice, ...] = (),
        attachment: str | None = None,
    ) -> PageResult:
        """`notices` are those of the search itself."""
        survey = page.survey._replace(skeleton=None)
        unread = survey.needs_ocr and not page.layer(Source.OCR)
        return cls(survey, hits, survey.notices + page.notices + notices, unread, attachment)

    @property
    def number(self) -> int:
        return self.survey.number

    @property
    def searched(self) -> bool:
        """All of the page was searched, so a miss here means absence."""
        return not self.needs_ocr and not any(notice.gap for notice in self.notices)

    @property
    def worth_reporting(self) -> bool:
        """A compact report is the same without the pages that are not."""
        unusual = self.survey.status is not TextStatus.OK or self.survey.geometry.user_unit != 1
        return bool(self.hits or self.notices or self.needs_ocr or unusual)


def in_page_order(results: Iterable[PageResult]) -> list[PageResult]:
    """A file's own pages, and then those of each attachment."""
    return sorted(results, key=lambda result: (result.attachment or "", result.number))


def in_report_order(results: Iterable[PageResult]) -> list[Hit]:
    """Their hits by page; those of a search by meaning by query, and best first."""
    hits = [hit for page in in_page_order(results) for hit in page.hits]
    if hits and hits[0].score is not None:
        hits.sort(key=lambda hit: (hit.query_index, -(hit.score or 0)))
    return hits


class Coverage(NamedTuple):
    """What a search did not cover. The page numbers are those of the file's own pages."""

    unsearched: tuple[int, ...]
    needing_ocr: tuple[int, ...]
    gaps: int
    """How many pages went unsearched, with those of attachments."""

    @classmethod
    def of(cls, results: Iterable[PageResult], attachment: str | None = None) -> Coverage:
        """With `attachment`, the page numbers are that one's."""
        gaps = in_page_order(result for result in results if not result.searched)
        own = [page for page in gaps if page.attachment == attachment]
        return cls(
            tuple(page.number for page in own),
            tuple(page.number for page in own if page.needs_ocr),
            len(gaps),
        )

    @property
    def complete(self) -> bool:
        return not self.gaps
