"""How a passage differs from the quote, word by word."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from pdfvision_gui.core.record import Record

ELLIPSIS = "…"
_MOST_DESCRIBED = 4
_LONGEST_DESCRIBED = 60


class Matter(StrEnum):
    """What makes a difference material."""

    NUMBER = "number"
    NEGATION = "negation"
    MODAL = "modal"


class Segment(NamedTuple):
    """A stretch of the quote, and the words that the page has in its place."""

    cited: str
    found: str
    differs: bool = False
    matter: Matter | None = None

    @property
    def material(self) -> bool:
        return self.matter is not None

    def describe(self) -> str:
        cited, found = _shortened(self.cited), _shortened(self.found)
        if cited == ELLIPSIS:
            return f"an ellipsis hides “{found}”"
        if cited and found:
            return f"the page has “{found}” for “{cited}”"
        return f"the quote leaves out “{found}”" if found else f"the page lacks “{cited}”"


class QuoteDetail(Record, frozen=True, tag="quote"):
    segments: tuple[Segment, ...]
    """The whole passage, in order."""
    score: float
    """How alike the two texts are, from 0 to 1. It decides nothing but the order of passages."""
    anchored: bool = True
    """The first and the last words of the quote were both found."""
    in_sight: bool = False
    """Any hidden or struck text within the passage is text that the quote passes over."""
    lead_in: str = ""
    proviso: str = ""
    """These two are words of the page, before and after an exact passage, that qualify it."""
    redacted: bool = False
    """Words under a box or a picture lie within the passage."""

    @property
    def diff(self) -> tuple[Segment, ...]:
        return tuple(segment for segment in self.segments if segment.differs)

    @property
    def exact(self) -> bool:
        return not self.diff

    @property
    def material(self) -> bool:
        return any(segment.material for segment in self.segments)

    @property
    def words_left_out(self) -> int:
        return sum(len(part.found.split()) for part in self.segments if part.cited == ELLIPSIS)

    @property
    def caveat(self) -> str:
        """To end a sentence with."""
        sides = ("after", self.lead_in), ("before", self.proviso)
        named = [f"{side} “{text}”" for side, text in sides if text]
        named += ["across words that are blacked out"] if self.redacted else []
        return f", but it stands {' and '.join(named)}" if named else ""

    @property
    def closeness(self) -> tuple[float, ...]:
        """Sorts the best evidence last."""
        return self.exact, self.score

    def describe(self) -> str:
        if self.exact:
            return f"Word for word{self.caveat}"
        changes = sorted(self.diff, key=lambda change: not change.material)
        matters = list(dict.fromkeys(change.matter for change in changes if change.matter))
        lead = f"A {' and a '.join(matters)} differ{'s' if len(matters) == 1 else ''}"
        listed = [change.describe() for change in changes[:_MOST_DESCRIBED]]
        if more := len(changes[_MOST_DESCRIBED:]):
            listed.append(f"and {more} more")
        return f"{lead if matters else 'The wording differs'}: {'; '.join(listed)}"


def _shortened(text: str) -> str:
    half = _LONGEST_DESCRIBED // 2
    return text if len(text) <= _LONGEST_DESCRIBED else f"{text[:half]}…{text[-half:]}"
