"""What every kind of query offers, and the hits that come of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from pdfvision_gui.core.search.hit import Detail, Hit
from pdfvision_gui.core.text.page import Notice, PageSurvey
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


def may_hold_match(survey: PageSurvey, queries: Sequence[Query] | None) -> bool:
    """Whether the page is worth reading in full. None stands for any query at all."""
    skeleton = survey.skeleton
    return queries is None or any(
        skeleton is None or query.may_match(skeleton) for query in queries
    )


class PageResult(NamedTuple):
    """The outcome of searching one page."""

    survey: PageSurvey
    hits: tuple[Hit, ...]
    notices: tuple[Notice, ...]
    """Every warning to report for the page, the survey's included."""
    needs_ocr: bool
    """It needs OCR, and OCR has not read it."""

    @property
    def number(self) -> int:
        return self.survey.number

    @property
    def searched(self) -> bool:
        """All of the page was searched, so a miss here means absence."""
        return not self.needs_ocr and not any(notice.gap for notice in self.notices)


class Coverage(NamedTuple):
    """How much of the selected pages a search really covered."""

    selected: int
    unsearched: tuple[int, ...]
    needing_ocr: tuple[int, ...]

    @classmethod
    def of(cls, results: Iterable[PageResult]) -> Coverage:
        pages = sorted(results, key=lambda result: result.number)
        return cls(
            len(pages),
            tuple(page.number for page in pages if not page.searched),
            tuple(page.number for page in pages if page.needs_ocr),
        )

    @property
    def complete(self) -> bool:
        return not self.unsearched

    def to_json(self) -> dict[str, Any]:
        return {
            "coverageComplete": self.complete,
            "unsearchablePages": len(self.unsearched),
            "pagesNeedingOcr": list(self.needing_ocr),
        }
