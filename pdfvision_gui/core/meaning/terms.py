"""The terms of a text: the stems of its words, and the metrics that it names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.core.tieout.vocabulary import Role, Vocabulary, stem

METRIC = "#"
"""Starts the term of a metric, so that "capex" meets "purchases of property"."""

# Scripts that are written without spaces go by single characters.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\d_]+(?:&[^\W\d_]+)?|\d(?:[\d,.]*\d)?")
_NAMES = (Role.METRIC, Role.BASIS)


def words_in(text: str) -> Iterator[tuple[str, Span]]:
    for word in _WORD.finditer(text):
        yield stem(word[0].casefold()), Span(*word.span())


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(text.casefold())]


def names_in(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Span]]:
    for token in vocabulary.tokens(text):
        if token.role in _NAMES:
            yield METRIC + token.name, Span(token.start, token.end)


def terms_of(text: str, vocabulary: Vocabulary) -> list[str]:
    return [*stems_of(text), *(name for name, _ in names_in(text, vocabulary))]
