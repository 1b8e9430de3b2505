"""Which of several sources a sentence is about, by company and by period."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.mentions import find_periods
from pdfvision_gui.core.tieout.outline import MemoSentence

_LEGAL_FORM = re.compile(
    r"(?i)\b(?:the|inc|incorporated|corp|corporation|company|companies|co|plc|ltd|limited|llc|group"
    r"|holdings?|n\.?v|s\.?a|ag|se|and)\b"
)
_WORD = re.compile(r"[^\W_]+")
# Alone, these name no company: "General" Mills, "American" Express.
_COMMON_FIRST_WORDS = frozenset(
    {"general", "american", "united", "international", "national", "first", "new", "bank", "best"}
    | {"advanced", "global", "foot", "home", "texas", "western", "southern", "capital", "public"}
)
_YEARS_REPORTED = 2
"""An annual report also has the figures of so many years before its own."""


class Company(NamedTuple):
    words: tuple[str, ...]
    """Of its name, in small letters. Empty for sources that name no company."""
    sources: tuple[int, ...]

    def is_named_in(self, text: str) -> int | None:
        """Where the text last names it."""
        words = [word for word in _WORD.finditer(text) if not _LEGAL_FORM.fullmatch(word[0])]
        for at in reversed(range(len(words))):
            if self.words and not words[at][0].islower():
                said = tuple(word[0].lower() for word in words[at : at + 2])
                alone = said[0] == self.words[0] and said[0] not in _COMMON_FIRST_WORDS
                initials = "".join(word[0] for word in self.words)
                joined = said[0] in ("".join(self.words), initials if initials[2:] else None)
                if alone or joined or said == self.words[:2]:
                    return words[at].start()
        return None


def name_words(company: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_LEGAL_FORM.sub(" ", company).lower()))


def companies_of(names: Sequence[str]) -> list[Company]:
    """The sources by company, which `names` gives for each."""
    sources: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, name in enumerate(names):
        words = name_words(name)
        # "Acme" and "Acme Systems" are one company under an old and a new name.
        known = (
            k for k in sources if k and words and (k[: len(words)] == words or words[: len(k)] == k)
        )
        sources[next(known, words)].append(number)
    return [Company(words, tuple(numbers)) for words, numbers in sources.items()]


class CompanyReader:
    """Follows which company a memo is speaking of."""

    def __init__(self, companies: Sequence[Company], sentences: Sequence[MemoSentence]) -> None:
        self._companies = companies
        self._carried: dict[int, Company | None] = {}
        latest: Company | None = None
        block = None
        for sentence in sentences:
            if sentence.block is not block:
                frames = (*sentence.introductions, *sentence.headings)
                latest = next(filter(None, map(self._only, frames)), latest)
            self._carried[id(sentence)], block = latest, sentence.block
            latest = self._last(sentence.text) or latest

    def about(self, sentence: MemoSentence, offset: int) -> list[Company]:
        """For what stands at this offset of the sentence. All of them, if the memo does not say."""
        # "Sales were $5 billion at Acme and $4 billion at Zenith."
        follows = re.match(
            r"[^,;]{0,24}?\b(?:at|for)((?: [A-Z\d][\w&'’.-]*)+)", sentence.text[offset:]
        )
        named = self._last(follows[1]) if follows else None
        named = named or self._last(sentence.text[:offset]) or self._only(sentence.text)
        named = named or self._carried[id(sentence)]
        nameless = [company for company in self._companies if not company.words]
        return [named, *nameless] if named else list(self._companies)

    def _last(self, text: str) -> Company | None:
        places = ((company.is_named_in(text), company) for company in self._companies)
        named = [(place, company) for place, company in places if place is not None]
        return max(named)[1] if named else None

    def _only(self, text: str) -> Company | None:
        named = [company for company in self._companies if company.is_named_in(text) is not None]
        return named[0] if len(named) == 1 else None


def covering(calendars: dict[int, FiscalCalendar], memo: str) -> list[int]:
    """The sources that report on a year that the memo names, the latest first; or else all."""
    years = {mention.year for mention in find_periods(memo) if mention.year}

    def covers(calendar: FiscalCalendar) -> bool:
        own = calendar.fiscal_year(calendar.current) if calendar.current else None
        return own is None or any(-1 <= own - year <= _YEARS_REPORTED for year in years)

    def end(number: int) -> str:
        current = calendars[number].current
        return current.end if current else ""

    found = [number for number, calendar in calendars.items() if covers(calendar)]
    return sorted(found or calendars, key=end, reverse=True)
