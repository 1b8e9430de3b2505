"""What a question asks for, as weighted terms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from pdfvision_gui.core.facts.fact import Statement
from pdfvision_gui.core.meaning.terms import METRIC, names_in, stems_of
from pdfvision_gui.core.periods.mentions import find_periods
from pdfvision_gui.core.text.sentences import split_sentences
from pdfvision_gui.core.tieout.companies import Company, name_words
from pdfvision_gui.core.tieout.vocabulary import Vocabulary

_ASIDE = 0.4
"""The weight of a sentence that stands beside the question, such as "Round to one place"."""
_RELATED = 0.5
_OPERAND = 0.6
_YEAR = 0.5
_FORMULA_DEPTH = 3
_QUARTERS = {3: "three months quarter", 6: "six months", 9: "nine months"}


class QuestionWords(Struct, frozen=True):
    """As in resources/vocabulary/questions.toml."""

    framing: str
    asking_why: list[str]
    statements: dict[Statement, list[str]]
    related: dict[str, str]


class Question(NamedTuple):
    terms: dict[str, float]
    metrics: dict[str, float]
    """The terms of the metrics that it names, and of those that they are calculated from."""
    statements: frozenset[Statement]
    asks_why: bool
    years: tuple[int, ...]
    names_company: bool


def read_question(
    text: str, company: str, vocabulary: Vocabulary, words: QuestionWords
) -> Question:
    """`company` is the source's own, whose name tells none of its pages from another."""
    terms: dict[str, float] = {}
    sentences = [text[start:end] for start, end in split_sentences(text)]
    asked = [sentence for sentence in sentences if sentence.rstrip().endswith("?")] or sentences
    statements = (
        statement
        for statement, names in words.statements.items()
        if any(_holds(stems_of(text), name) for name in names)
    )
    for sentence in sentences:
        for term, weight in _terms(sentence, vocabulary, words):
            weight *= 1 if sentence in asked else _ASIDE
            terms[term] = max(weight, terms.get(term, 0))
    name = Company(name_words(company), ())
    names_company = name.is_named_in(text) is not None
    for word in stems_of(" ".join(name.words)) if names_company else ():
        terms.pop(word, None)
    main = stems_of(" ".join(asked))
    years = sorted({mention.year for mention in find_periods(text) if mention.year})
    return Question(
        terms | {str(year): _YEAR for year in years},
        {term: terms[term] for key in vocabulary.metrics if (term := METRIC + key) in terms},
        frozenset(statements),
        any(_holds(main, phrase) for phrase in words.asking_why),
        tuple(years),
        names_company,
    )


def _terms(
    sentence: str, vocabulary: Vocabulary, words: QuestionWords
) -> Iterator[tuple[str, float]]:
    # "The cash flow statement" says where to look, and asks for no cash flow.
    for name in (name for names in words.statements.values() for name in names):
        sentence = re.sub(rf"(?i)\b{re.escape(name)}s?\b", " ", sentence)
    for mention in find_periods(sentence):
        yield from ((term, _RELATED) for term in stems_of(_QUARTERS.get(mention.months or 0, "")))
    stems = stems_of(re.sub(r"(?i)\b(?:fy|q)\s?\d+\b|['’]s\b", " ", sentence))
    framing = set(stems_of(words.framing))
    yield from ((term, 1) for term in stems if term not in framing)
    for name, _ in names_in(sentence, vocabulary):
        yield from _with_operands(name[1:], 1, vocabulary, _FORMULA_DEPTH)
    for phrases, others in words.related.items():
        if any(_holds(stems, phrase) for phrase in phrases.split(",")):
            for other in others.split():
                yield other if other[0] == METRIC else stems_of(other)[0], _RELATED


def _with_operands(
    key: str, weight: float, vocabulary: Vocabulary, depth: int
) -> Iterator[tuple[str, float]]:
    """No filing prints its quick ratio, but each prints what goes into it."""
    yield METRIC + key, weight
    if depth and key in vocabulary.metrics:
        for other in (*vocabulary.metrics[key].also, *vocabulary.operands(key)):
            yield from _with_operands(other, weight * _OPERAND, vocabulary, depth - 1)


def _holds(stems: list[str], phrase: str) -> bool:
    return f" {' '.join(stems_of(phrase))} " in f" {' '.join(stems)} "
