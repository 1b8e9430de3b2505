"""Notice words beside a true quote that a reader of the quote alone would want to know of.

"the plant discharged waste" stands word for word in "It is not true that the plant discharged
waste". That is no difference, so it changes no status, but the reviewer is told.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from pdfvision_gui.core.quotes import vocabulary as words
from pdfvision_gui.core.quotes.alignment import SENTENCE_ENDS
from pdfvision_gui.core.quotes.material import is_currency, is_numeric, negates
from pdfvision_gui.core.quotes.tokens import Token
from pdfvision_gui.core.text.layer import BARRIER, CELL_GAP

_CLAUSE_ENDS = SENTENCE_ENDS | {",", ";", ":", "(", ")", BARRIER}
_REACH = 6
_SHORTEST_STATEMENT = 3


def lead_in(page: Sequence[Token], start: int, end: int) -> Sequence[Token]:
    """The words before `page[start:end]` in its clause, if they deny or hedge it."""
    if sum(token.is_wordlike for token in page[start:end]) < _SHORTEST_STATEMENT:
        return ()
    if page[start].opens_sentence or CELL_GAP in page[start].gap:
        return ()
    clause = _clause(page[max(start - _REACH, 0) : start][::-1])[::-1]
    counted = is_numeric(page[start]) or is_currency(page[start])
    last = {token.key for token in clause[-2:]}
    hedged = last & words.HEDGES or (counted and is_bound(clause))
    return clause if hedged or negates(clause) else ()


def proviso(page: Sequence[Token], end: int) -> Sequence[Token]:
    """The words after a quote, if they make an exception to it."""
    clause = _clause(page[end + (end < len(page) and page[end].key == ",") :][:_REACH])
    qualifies = clause and clause[0].key in words.PROVISOS and not clause[0].opens_sentence
    return clause if qualifies else ()


def is_bound(tokens: Sequence[Token]) -> bool:
    """Whether they end in "up to", "nearly" or the like."""
    return bool(words.BOUNDS.search(" ".join(token.key for token in tokens[-2:])))


def _clause(outward: Sequence[Token]) -> list[Token]:
    return list(takewhile(lambda token: token.key not in _CLAUSE_ENDS, outward))
