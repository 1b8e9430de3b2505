"""Find the facts that a subject is about, or that have a value, the best fit first."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import takewhile
from math import log

from pdfvision_gui.core.facts.fact import DocumentFacts, Fact
from pdfvision_gui.core.pacing import paced
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.descriptions import SourceDescriptions
from pdfvision_gui.core.tieout.fit import Candidate, Scorer, Wanted
from pdfvision_gui.core.tieout.glossary import Glossary
from pdfvision_gui.core.tieout.subjects import NO_TERMS, Subject, Terms
from pdfvision_gui.core.tieout.values import Kind, SourceFact
from pdfvision_gui.core.tieout.vocabulary import Vocabulary

TIED = 2.0
"""The least score at which a fact can be what a subject is about."""
MARGIN = 0.9
"""A fact that scores so much less than another is not the one that was meant."""
AS_GOOD = 0.3
CLEARLY_BETTER = 1.4
_LEAST_SCORE = {1: 2.5, 2: 2.1, 3: 1.3, 4: 0.9}
_LEAST_FOR_LONG_NUMBERS = 0.6
_LOOSE_MARGIN = 1.9
_SIBLING_MARGIN = 0.35
_PROSE_MARGIN = 0.25
_RARE = 1.2
_NEAR = 350
"""In characters: about two sentences."""
_FEW_DESCRIPTIONS = 100
"""Added to their number, since no word is common in a source of one page."""


class SourceIndex:
    """The facts of one document, by the terms that describe them and by their size."""

    def __init__(self, source: DocumentFacts, described: SourceDescriptions) -> None:
        self.source = source
        self.described = described
        self._postings: dict[str, list[int]] = defaultdict(list)
        self.label_words: set[str] = set()
        self.counts: Counter[str] = Counter()
        """In how many descriptions each word stands."""
        for number, one in enumerate(paced(described.descriptions)):
            terms = one.words | one.nearby if one.prose or not one.metric else one.words
            named = (word for segment in one.segments for word in segment.split())
            for term in terms.union(named, one.outer_segments, filter(None, [one.metric])):
                self._postings[term].append(number)
            self.counts.update(one.words | one.nearby | one.context)
            if not one.prose:
                self.label_words.update(one.words, (name.split()[0] for name in one.segments))

    def described_by(self, terms: Iterable[str]) -> list[int]:
        return sorted({number for term in terms for number in self._postings.get(term, ())})

    def around(self, fact: Fact) -> list[tuple[int, int]]:
        """Likewise for the other figures of its sentence, and of the sentences next to it."""
        facts = self.source.facts
        first = bisect_left(facts, fact.page, key=lambda one: one.page)
        last = bisect_right(facts, fact.page, key=lambda one: one.page)
        return [
            (self._numbers[index], index)
            for index, one in enumerate(facts[first:last], first)
            if not one.cell and one is not fact and abs(one.span.start - fact.span.start) < _NEAR
        ]

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {at: number for number, own in enumerate(self.described.facts) for at in own}

    def sized(self, least: Decimal, most: Decimal) -> list[tuple[int, int]]:
        """The description and index of each fact whose size, scaled or printed, is in the range."""
        sizes = self._sizes
        found = sizes[bisect_left(sizes, (float(least),)) : bisect_right(sizes, (float(most), 1e9))]
        return sorted({(number, index) for _, number, index in found})

    @cached_property
    def _sizes(self) -> list[tuple[float, int, int]]:
        sizes = []
        for number, indexes in enumerate(self.described.facts):
            for index in indexes:
                fact = self.source.facts[index]
                sizes.append((size := abs(float(fact.value)), number, index))
                if fact.unit.exponent:
                    sizes.append((size / 10.0**fact.unit.exponent, number, index))
        return sorted(sizes)


class FactLookup:
    """The sources about one company. Each keeps the number that it has in `indexes`."""

    def __init__(self, indexes: dict[int, SourceIndex], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._indexes = indexes
        sources = [index.source for index in indexes.values()]
        self.calendar = max((source.calendar for source in sources), key=_recency)
        self.glossary = Glossary(
            vocabulary,
            sources[0].company,
            {short: long for source in sources for short, long in source.abbreviations.items()},
            NO_TERMS.union(*(index.described.segments for index in indexes.values())),
        )
        self._ranked: dict[Wanted, list[Candidate]] = {}

    def telling(self, subject: Subject) -> Terms:
        """The words that narrow it. "Robust" in "robust sales" does not, for no table says it."""
        names = subject.names
        labels = [index.label_words for index in self._indexes.values()]
        return frozenset(w for w in subject.words if w in names or any(w in own for own in labels))

    def are_labels(self, words: Terms) -> bool:
        """Whether some table has one of these words in a label."""
        return any(not words.isdisjoint(index.label_words) for index in self._indexes.values())

    def weight(self, word: str) -> float:
        """About 1, but more for a rare word such as a product's name, and less for a common one."""
        indexes = self._indexes.values()
        total = sum(len(index.described.descriptions) for index in indexes) + _FEW_DESCRIPTIONS
        count = sum(index.counts[word] for index in indexes) or 1
        return min(max(1.8 * log(total / count) / log(total), 0.4), 1.4)

    def is_rare(self, word: str) -> bool:
        return self.weight(word) > _RARE

    def alike_in_sentence(self, place: SourceFact) -> list[Fact]:
        """The figures of a fact's sentence that are in its unit, itself among them."""
        own, index = place.fact, self._indexes[place.source]
        near = (index.source.facts[at] for _, at in index.around(own))
        same = (one for one in near if one.sentence == own.sentence)
        return [own, *(one for one in same if Kind.of(one.unit) is Kind.of(own.unit))]

    def strangers(self, subject: Subject) -> Terms:
        """The names in its clause that the sources never use, such as another company's."""
        return frozenset(filter(self._is_unknown, subject.actors)) - self.nicknames(subject)

    def nicknames(self, subject: Subject) -> Terms:
        """The names in its clause that are short for the company's."""
        short = filter(self.glossary.is_nickname, subject.names | subject.actors)
        return frozenset(
            name
            for name in short
            if len(name) < 4 or self._is_unknown(name) or self.glossary.is_contraction(name)
        )

    def _is_unknown(self, word: str) -> bool:
        return not any(word in index.counts for index in self._indexes.values())

    def calendar_of(self, place: SourceFact) -> FiscalCalendar:
        return self._indexes[place.source].source.calendar

    def period_of(self, place: SourceFact) -> Period | None:
        """What a document says without a date, it says of the time that it reports on."""
        return place.fact.period or self.calendar_of(place).current

    def ranked(self, wanted: Wanted) -> list[Candidate]:
        """The facts of any period that share something with the subject, the best first."""
        if wanted not in self._ranked:
            self._ranked[wanted] = sorted(self._candidates(wanted), key=lambda one: -one.score)
        return self._ranked[wanted]

    def sized(self, wanted: Wanted, least: Decimal, most: Decimal) -> list[Candidate]:
        """The facts of about this size, whatever they are, the best fit first."""
        return self._fitted(wanted, {n: i.sized(least, most) for n, i in self._indexes.items()})

    def around(self, wanted: Wanted, place: SourceFact) -> list[Candidate]:
        """The facts in the prose around a place, the best fit first."""
        return self._fitted(wanted, {place.source: self._indexes[place.source].around(place.fact)})

    def _fitted(self, wanted: Wanted, chosen: dict[int, list[tuple[int, int]]]) -> list[Candidate]:
        scorer, found = Scorer(wanted, self), []
        for source, numbers in chosen.items():
            index = self._indexes[source]
            for number, at in numbers:
                description = index.described.descriptions[number]
                place = SourceFact(source, index.source.facts[at])
                found.append(scorer.candidate(scorer.fit(description), place, description))
        return sorted(found, key=lambda one: -one.score)

    def _candidates(self, wanted: Wanted) -> Iterator[Candidate]:
        scorer = Scorer(wanted, self)
        for source, index in self._indexes.items():
            for number in paced(index.described_by(scorer.keys)):
                description = index.described.descriptions[number]
                fit = scorer.fit(description)
                if fit.score > 0 and not fit.conflict:
                    for at in index.described.facts[number]:
                        place = SourceFact(source, index.source.facts[at])
                        if not (found := scorer.candidate(fit, place, description)).conflict:
                            yield found


def _recency(calendar: FiscalCalendar) -> str:
    return calendar.current.end if calendar.current else ""


def least_score(digits: int) -> float:
    """To confirm a figure of so many digits. Many facts are 12%, but hardly two are 93,516."""
    return _LEAST_SCORE.get(digits, _LEAST_FOR_LONG_NUMBERS)


def best_tier(candidates: Sequence[Candidate], *, loosely: bool = False) -> list[Candidate]:
    """Of candidates in order, those that nothing else fits clearly better.

    Words without a metric tell the cells of one table apart, but compare tables only `loosely`.
    """
    if not candidates:
        return []
    cell = next((one.score for one in candidates if one.fact.cell), 0.0)
    bar = max(candidates[0].score - _LOOSE_MARGIN, cell - (_LOOSE_MARGIN if loosely else MARGIN))
    near = list(takewhile(lambda one: one.score > bar, candidates))
    return best_of_their_tables(near, near, _SIBLING_MARGIN if loosely else MARGIN)


def best_of_their_tables(
    found: Iterable[Candidate], rivals: Sequence[Candidate], margin: float = _SIBLING_MARGIN
) -> list[Candidate]:
    """Those that no rival in the same table or sentence fits better. `rivals` are in order."""
    best = {one.table: one for one in reversed(rivals)}

    def holds(one: Candidate) -> bool:
        rival = best.get(one.table, one)
        # "In-game bookings" are not the bookings of the row above.
        is_narrower = (
            not one.exact and rival.exact and one.description.words > rival.description.words
        )
        room = _PROSE_MARGIN if one.description.prose else 0.05 if is_narrower else margin
        return one.score > rival.score - room

    return list(filter(holds, found))
