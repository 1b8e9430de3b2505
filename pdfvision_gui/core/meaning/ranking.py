"""Score passages for a question: BM25, with what we know of statements and prose."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from pdfvision_gui.core.facts.fact import Statement
from pdfvision_gui.core.meaning.passages import Passage, PassageIndex
from pdfvision_gui.core.meaning.question import Question
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.tieout.vocabulary import Vocabulary

_SATURATION, _LENGTH_EFFECT = 1.2, 0.5
_USUAL_TERMS = 30
_CONTEXT = 0.6
_PAGE = 0.7
"""What the rest of its page adds: a row's years and units stand in other rows."""
_IN_STATEMENT = 0.8
_IN_NAMED_STATEMENT = 1.2
_ROW_FOR_WHY = 0.6
_MOST_OF_A_PAGE = 3
_OTHER_COMPANY = 0.5
_BY_YEARS_LATER = {0: 1, 1: 0.8, 2: 0.7}
"""A report also prints the year or two before its own."""
_OTHER_YEAR = 0.6
_BALANCE_HOMES = (Statement.BALANCE_SHEET,)
_FLOW_HOMES = (Statement.INCOME, Statement.CASH_FLOWS)


class RankedPassage(NamedTuple):
    score: float
    passage: Passage


def ranked(
    question: Question, index: PassageIndex, vocabulary: Vocabulary, pages: Container[int]
) -> Iterator[RankedPassage]:
    """Best first."""
    scores = _by_words(question, index)
    for number, bonus in _by_statement(question, index, vocabulary).items():
        scores[number] += bonus
    listed: Counter[int] = Counter()
    for number in sorted(scores, key=lambda number: (-scores[number], number)):
        passage = index.passages[number]
        listed[passage.page] += 1
        # Further rows of one table would only push other pages off the list.
        if passage.page in pages and listed[passage.page] <= _MOST_OF_A_PAGE:
            yield RankedPassage(scores[number], passage)


def fit_of_source(question: Question, calendar: FiscalCalendar) -> float:
    """A factor on all scores of one source. It orders the PDFs of a folder."""
    fit = 1.0 if question.names_company else _OTHER_COMPANY
    if not (question.years and calendar.current):
        return fit
    later = calendar.fiscal_year(calendar.current) - question.years[-1]
    return fit * _BY_YEARS_LATER.get(later, _OTHER_YEAR)


def _by_words(question: Question, index: PassageIndex) -> dict[int, float]:
    passages = index.passages
    page_count = len({passage.page for passage in passages})
    own: dict[int, float] = defaultdict(float)
    around: dict[int, float] = defaultdict(float)
    of_page: dict[int, float] = defaultdict(float)
    most = 0.0
    for term, weight in question.terms.items():
        counts = Counter(index.own.get(term, ()))
        on_pages = Counter(passages[number].page for number in counts.elements())
        if not counts:
            continue
        worth = weight * _rarity(len(on_pages), page_count)
        most += worth
        for number, count in counts.items():
            own[number] += worth * _saturated(count, passages[number].length / _USUAL_TERMS)
        for number in index.context.get(term, ()):
            around[number] += worth * (_CONTEXT / 2 if number in counts else _CONTEXT)
        for page, count in on_pages.items():
            of_page[page] += worth * _saturated(count, 1)
    scores: dict[int, float] = defaultdict(float)
    for number, score in own.items():
        passage = passages[number]
        score = (score + around[number] + _PAGE * of_page[passage.page]) / (most * (1 + _PAGE))
        scores[number] = score * (_ROW_FOR_WHY if question.asks_why and passage.is_row else 1)
    return scores


def _by_statement(
    question: Question, index: PassageIndex, vocabulary: Vocabulary
) -> dict[int, float]:
    """A metric is best taken from its row in a main statement."""
    bonuses: dict[int, float] = {}
    for term, weight in question.metrics.items():
        rows = [n for n in index.own.get(term, ()) if index.passages[n].is_row]
        is_balance = vocabulary.metrics[term[1:]].balance
        homes = _BALANCE_HOMES if is_balance else _FLOW_HOMES
        for statement in (*question.statements, *homes):
            found = [n for n in rows if index.passages[n].statement is statement]
            if found:
                # "Net sales" is the metric itself, and "Gain on sales of assets" only names it.
                best = min(found, key=lambda number: index.passages[number].length)
                named = statement in question.statements
                bonus = (_IN_NAMED_STATEMENT if named else _IN_STATEMENT) * math.sqrt(weight)
                bonuses[best] = max(bonuses.get(best, 0), bonus / (3 if question.asks_why else 1))
                if statement in homes and not named:
                    break
    for statement in question.statements - {index.passages[n].statement for n in bonuses}:
        own = (n for n, passage in enumerate(index.passages) if passage.statement is statement)
        bonuses |= dict.fromkeys(islice(own, _MOST_OF_A_PAGE), _IN_STATEMENT)
    return bonuses


def _rarity(pages_with_term: int, page_count: int) -> float:
    return math.log(1 + (page_count - pages_with_term + 0.5) / (pages_with_term + 0.5))


def _saturated(count: int, relative_length: float) -> float:
    norm = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length
    return count * (_SATURATION + 1) / (count + _SATURATION * norm) / _SATURATION
