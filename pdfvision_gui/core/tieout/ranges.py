"""The two ends of a range, such as "$67 billion to $70 billion", in a memo and in a source."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.tieout.assertions import Assertion

_JOINS = re.compile(r"(?: ?[mb]illion| ?%| percent)?(?: to | and | ?[-–] ?)\$?")


def is_other_end(assertion: Assertion, fact: Fact, others: Iterable[Fact]) -> bool:
    """Whether the memo's range starts where the source's ends, or ends where that starts."""
    end = _end_in_memo(assertion)
    return bool(end) and any(_end_in_source(fact, other) == -end for other in others)


def _end_in_memo(assertion: Assertion) -> int:
    """-1 for the start of a range, 1 for its end, and 0 if the figure is in none."""
    text, own = assertion.sentence.text, assertion.figure
    for other in assertion.neighbours:
        is_alike = other.subject == assertion.subject and other.timing == assertion.timing
        if is_alike and other.sentence is assertion.sentence:
            if _JOINS.fullmatch(text, own.end, other.figure.start):
                return -1
            if _JOINS.fullmatch(text, other.figure.end, own.start):
                return 1
    return 0


def _end_in_source(fact: Fact, other: Fact) -> int:
    if (fact.page, fact.period, fact.cell) != (other.page, other.period, other.cell):
        return 0
    first, second = sorted((fact.emphasis, other.emphasis))
    is_joined = fact.sentence == other.sentence and _JOINS.fullmatch(
        fact.sentence, first.end, second.start
    )
    if not (fact.cell or is_joined):
        return 0
    return -1 if fact.span < other.span else 1
