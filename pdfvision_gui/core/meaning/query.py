"""A search by meaning as a query: its passages are chosen first, and then found on their pages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.search.query import PageQuery
from pdfvision_gui.core.text.page import Page

DEFAULT_LIMIT = 20


@dataclass(frozen=True)
class MeaningQuery(PageQuery):
    """It finds nothing until the search service has ranked a document's passages for it."""

    text: str
    limit: int = DEFAULT_LIMIT
    least_score: float = 0
    """Among several PDFs, the score of the last passage that is listed."""
    skeletons: frozenset[str | None] = frozenset()
    """Of the pages with the chosen passages."""
    hits_on: Callable[[Page], Iterator[Hit]] | None = None

    def may_match(self, skeleton: str, /) -> bool:
        return skeleton in self.skeletons

    def hits(self, page: Page) -> Iterable[Hit]:
        return self.hits_on(page) if self.hits_on else ()
