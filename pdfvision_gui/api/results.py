"""The public views of hits and checks. The records behind them are free to change."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import to_builtins

from pdfvision_gui.core.claims import model
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.formats.reports.checks import check_report
from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.formats.reports.model import CompactReport


class Region(NamedTuple):
    """A rectangle in the PDF's own units, from the top-left corner of the unrotated page."""

    x: float
    y: float
    width: float
    height: float


def _region(box: Box) -> Region:
    return Region(**box.to_json())


def _plain(report: object) -> dict[str, Any]:
    keys: dict[str, Any] = to_builtins(report)
    return keys


@dataclass(frozen=True, repr=False)
class Match:
    """One place where a query matches."""

    _hit: Hit

    @property
    def page(self) -> int:
        """Counted from 1."""
        return self._hit.page

    @property
    def text(self) -> str:
        """As it is printed."""
        return self._hit.text

    @property
    def context(self) -> str:
        return self._hit.context

    @property
    def source(self) -> str:
        """native, formField, link, annotation or ocr."""
        return self._hit.source.value

    @property
    def bbox(self) -> Region:
        """Tight around the matched characters."""
        return _region(self._hit.bbox)

    @property
    def region(self) -> Region:
        """Its lines or its table row: the part to crop and to cite."""
        return _region(self._hit.region)

    @property
    def hidden(self) -> str | None:
        """Why no reader can see it, if so."""
        return self._hit.hidden and self._hit.hidden.value

    @property
    def attachment(self) -> str | None:
        """The PDF inside the file that it stands in, if so. `page` then counts that one's."""
        return self._hit.attachment

    @property
    def struck(self) -> bool:
        return self._hit.struck

    @property
    def score(self) -> float | None:
        """In a search by meaning. Higher is better."""
        return self._hit.score

    def to_json(self) -> dict[str, Any]:
        """What `pdfvision --json` prints for it, with every detail."""
        return _plain(match_report(self._hit))

    def __repr__(self) -> str:
        return f"<Match {self.text!r} on page {self.page}>"


@dataclass(frozen=True)
class SearchResult:
    """The matches, and how much of the PDF was searched for them."""

    _report: CompactReport = field(repr=False, hash=False)
    matches: tuple[Match, ...]
    coverage_complete: bool
    """Only if this is true does a miss show that the text is absent."""
    unsearched_pages: tuple[int, ...]
    pages_needing_ocr: tuple[int, ...]

    def to_json(self) -> dict[str, Any]:
        """What `pdfvision --matches-only --json` prints."""
        return _plain(self._report)


@dataclass(frozen=True, repr=False)
class Check:
    """What checking one claim, or one figure or quotation of a memo, showed."""

    _check: model.Check

    @property
    def id(self) -> str:
        return self._check.claim.id

    @property
    def status(self) -> str:
        """confirmed, elsewhere, differs, needs_review, hidden, unreadable or not_found."""
        return self._check.status.value

    @property
    def caption(self) -> str:
        """The status as the window and a pack word it."""
        return self._check.caption

    @property
    def reason(self) -> str:
        return self._check.reason

    @property
    def file(self) -> str | None:
        return self._check.file or self._check.claim.file

    @property
    def cited(self) -> str | None:
        """For a memo, the words that were checked."""
        return self._check.claim.cited

    @property
    def matches(self) -> tuple[Match, ...]:
        """Best first."""
        return tuple(map(Match, self._check.hits))

    def to_json(self) -> dict[str, Any]:
        """What `pdfvision check --json` prints for it, with every detail."""
        return _plain(check_report(self._check))

    def __hash__(self) -> int:
        return hash((self.id, self.status, self.reason))

    def __repr__(self) -> str:
        return f"<Check {self.id!r}: {self.status}>"
