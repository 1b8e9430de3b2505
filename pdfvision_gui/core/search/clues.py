"""What a query tells the index, so that it can name the few pages worth a look."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable


class SkeletonClue(NamedTuple):
    """At least `least` of the `needles` are in the skeletons of a page and the following one."""

    needles: tuple[str, ...]
    least: int = 1
    as_drawn: bool = False
    """They stand in the order in which lines are drawn. Otherwise, see `skeleton.may_contain`."""


@runtime_checkable
class HasClues(Protocol):
    """A query without clues, such as a regular expression, is tried on every page."""

    def clues(self) -> Sequence[SkeletonClue]:
        """One of them holds wherever `may_match` or `may_run_on` does.

        Pages that are `skeleton.is_scattered` need none, as they are always searched.
        """
