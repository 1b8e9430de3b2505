"""Turn what a user typed into queries."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.limits import QUERY_LENGTH
from pdfvision_gui.core.meaning.query import DEFAULT_LIMIT, MeaningQuery
from pdfvision_gui.core.search.query import AnyQuery


class Mode(StrEnum):
    TEXT = "text"
    REGEX = "regex"
    FIGURE = "figure"
    QUOTE = "quote"
    MEANING = "meaning"


class SearchOptions(NamedTuple):
    """The three switches apply to text and regex searches."""

    mode: Mode = Mode.TEXT
    case_sensitive: bool = False
    whole_word: bool = False
    whole_line: bool = False
    limit: int = DEFAULT_LIMIT
    """How many passages a search by meaning lists."""


def build_queries(texts: Iterable[str], options: SearchOptions | None = None) -> list[AnyQuery]:
    return [_build(text, options or SearchOptions()) for text in texts]


def _build(text: str, options: SearchOptions) -> AnyQuery:
    if not text.strip():
        raise InvalidQuery("A query is empty.", "Type the words to search for.")
    if len(text) > QUERY_LENGTH:
        raise InvalidQuery(
            f"A query of {len(text):,} characters is over the limit of {QUERY_LENGTH:,}.",
            "Search for a part of it.",
        )
    if options.mode == Mode.MEANING:
        return MeaningQuery(text, options.limit)
    # Each mode loads its own libraries, and only when it is used.
    if options.mode == Mode.FIGURE:
        from pdfvision_gui.core.facts.query import FigureQuery

        return FigureQuery(text)
    if options.mode == Mode.QUOTE:
        from pdfvision_gui.core.quotes.query import QuoteQuery

        return QuoteQuery(text)
    from pdfvision_gui.core.search.literal import LiteralQuery, Switches

    switches = Switches(options.case_sensitive, options.whole_word, options.whole_line)
    if options.mode == Mode.REGEX:
        from pdfvision_gui.core.search.regex import RegexQuery

        return RegexQuery(text, switches)
    return LiteralQuery(text, switches)
