"""How well a fact fits a subject.

A fit is a sum of evidence. It never looks at the figure's value, so that the best fit is what the
source says, whatever the memo says.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from pdfvision_gui.core.facts.fact import Fact, Statement
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.tieout.descriptions import Description
from pdfvision_gui.core.tieout.subjects import ATTRIBUTABLE, NO_TERMS, SEGMENTS, Subject, Terms
from pdfvision_gui.core.tieout.values import SourceFact
from pdfvision_gui.core.tieout.vocabulary import Vocabulary
from pdfvision_gui.core.tieout.wording import Form

_METRIC = 3.0
_SEGMENT = 3.0
_WORD = 1.5
_PROMINENCE = {Statement.INCOME: 1.0, Statement.BALANCE_SHEET: 1.0, Statement.CASH_FLOWS: 0.7}
OPTIONAL_WORDS = frozenset({"dilut", "declar"})
"""EPS is diluted and a dividend is declared, whether or not the writer says so."""
_LOOSE_BASES = frozenset({"forecast", "managed", "quarterly"})
"""Writers often leave these unsaid."""


class Wanted(NamedTuple):
    """What to look for."""

    subject: Subject
    form: Form = Form.LEVEL
    share_of: str | None = None


class SubjectFit(NamedTuple):
    score: float
    conflict: bool
    """The fact is of another metric, segment or basis."""
    exact: bool
    """Neither has a word that narrows it and that the other lacks."""


_AGREED = SubjectFit(0.0, False, True)
_CONFLICT = SubjectFit(-3.0, True, False)


class Candidate(NamedTuple):
    score: float
    conflict: bool
    exact: bool
    place: SourceFact
    description: Description

    @property
    def fact(self) -> Fact:
        return self.place.fact

    @property
    def row(self) -> tuple[object, ...]:
        """The same for the facts of one row, whatever their periods."""
        return self.place.source, self.description

    @property
    def table(self) -> tuple[object, ...]:
        """The same for the facts of one table, or of one sentence."""
        fact = self.fact
        return self.place.source, fact.page, fact.cell.table if fact.cell else fact.sentence

    @property
    def line(self) -> tuple[object, ...]:
        """The same for the facts of one printed row."""
        return self.table, self.fact.cell and self.fact.cell.row

    def is_near(self, other: Candidate) -> bool:
        """Within a tenth of it, as one item is when another table counts it a little otherwise."""
        size = abs(other.fact.value)
        return abs(abs(self.fact.value) - size) < size / 10


class SourceWords(Protocol):
    """What the sources as a whole tell of a subject's words."""

    vocabulary: Vocabulary
    calendar: FiscalCalendar

    def telling(self, subject: Subject) -> Terms: ...
    def nicknames(self, subject: Subject) -> Terms: ...
    def weight(self, word: str) -> float: ...


class Scorer:
    """Fits descriptions to one subject."""

    def __init__(self, wanted: Wanted, lookup: SourceWords) -> None:
        (subject, form, share_of), vocabulary = wanted, lookup.vocabulary
        subject = subject._replace(words=subject.words - lookup.nicknames(subject))
        self._subject, self._form, self._share_of = subject, form, share_of
        self._vocabulary = vocabulary
        self._is_dated = lookup.calendar.current is not None
        self._metrics = _metric_weights(subject, vocabulary)
        metric = vocabulary.metrics.get(subject.metric or "")
        self._is_firm = bool(metric and not metric.vague and not subject.guessed)
        self._is_balance = bool(metric and metric.balance and not subject.guessed)
        self._telling = lookup.telling(subject) - OPTIONAL_WORDS
        self._labelled = lookup.telling(subject._replace(words=subject.names, names=NO_TERMS))
        """The names in its clause that some table of the source has too."""
        said = subject.words | subject.nearby | subject.context
        self._weights = {word: 1.0 if self._is_firm else lookup.weight(word) for word in said}
        self._names = subject.names & said
        self._said = subject.words.union(
            subject.nearby,
            subject.spelled,
            self._metrics,
            OPTIONAL_WORDS,
            _words_of(subject.segments),
        )
        self.keys = subject.words.union(
            self._metrics,
            vocabulary.loosely_meaning(subject.metrics),
            subject.spelled if len(subject.spelled) > 1 else (),
            subject.segments,
            _words_of(subject.segments),
            () if self._is_firm else subject.nearby,
        )

    def candidate(self, fit: SubjectFit, place: SourceFact, description: Description) -> Candidate:
        fact = place.fact
        score = fit.score + (0.0 if description.prose else 0.2)
        if fact.period is None and self._is_dated:
            score -= 0.2 if description.prose else 1.0
        if (
            description.metric in self._metrics
            and description.statement
            and not self._subject.guessed
        ):
            score += _PROMINENCE.get(description.statement, 0.0)
        # In the statement of cash flows, "Inventories" is their change. In that of income,
        # "Loans" is what they earned or cost.
        is_flow = fact.statement in (Statement.CASH_FLOWS, Statement.INCOME)
        is_stock = description.metric in ("cash", "restricted_cash", "weighted_shares")
        conflict = fit.conflict or (self._is_balance and is_flow and not is_stock)
        return Candidate(score, conflict, fit.exact, place, description)

    def fit(self, fact: Description) -> SubjectFit:
        terms = fact.words | fact.nearby | fact.context
        parts = (
            self._of_form(fact),
            self._of_metric(fact, terms),
            self._of_segments(fact, terms),
            self._of_bases(fact),
            self._of_words(fact, terms),
        )
        return SubjectFit(
            sum(part.score for part in parts),
            any(part.conflict for part in parts),
            all(part.exact for part in parts),
        )

    def _of_form(self, fact: Description) -> SubjectFit:
        metric = self._vocabulary.metrics.get(fact.metric or "")
        if metric and metric.growth and {fact.form, self._form} <= {Form.LEVEL, Form.CHANGE}:
            return _AGREED
        if fact.form is self._form:
            wholes = self._share_of, fact.share_of
            if all(wholes) and fact.share_of not in self._vocabulary.family(self._share_of or ""):
                return _CONFLICT
            return _AGREED
        # A bare percentage beside "Sales" may be a change or a share.
        is_rate = metric and metric.unit in ("percent", "ratio") and not metric.growth
        if fact.kind.is_ratio and not is_rate and Form.LEVEL in (fact.form, self._form):
            return SubjectFit(-0.5, False, False)
        # Sentences are harder to read than tables, so a level may have been taken for a change.
        moves = {fact.form, self._form} == {Form.LEVEL, Form.CHANGE}
        if moves and fact.form is Form.LEVEL and not (self._is_firm or self._subject.segments):
            # In "acquisitions added $5 million" the amount is the acquisitions' own.
            return SubjectFit(-0.4, False, False)
        is_misread = moves and fact.prose and not fact.kind.is_ratio
        return SubjectFit(-1.2, False, False) if is_misread else _CONFLICT

    def _of_metric(self, fact: Description, terms: Terms) -> SubjectFit:
        subject = self._subject
        if not subject.metrics:
            said = fact.metric in subject.words or fact.metric in subject.nearby
            return SubjectFit(
                1.0 if said else 0.0, False, said or fact.metric is None or fact.outer_metric
            )
        weight = self._metrics.get(fact.metric or "", 0.0)
        if not weight and fact.metric in self._vocabulary.loosely_meaning(subject.metrics[:1]):
            weight = 0.8 if subject.guessed else _METRIC - 0.8
        if weight:
            return SubjectFit(
                weight - (0.4 if fact.outer_metric and weight > 1 else 0.0), False, True
            )
        if subject.guessed:
            return SubjectFit(0.0, False, False)
        if (
            subject.spelled
            and subject.spelled <= fact.words | fact.nearby
            and len(subject.spelled) > 1
        ):
            return SubjectFit(1.8, False, False)
        if not terms.isdisjoint(self._metrics):
            is_near = not (fact.words | fact.nearby).isdisjoint(self._metrics)
            other = self._vocabulary.metrics.get(fact.metric or "")
            conflict = self._is_firm and bool(other and not other.vague and not fact.outer_metric)
            return SubjectFit(
                1.5 if is_near else 1.0, conflict and not subject.words & fact.words, False
            )
        other = self._vocabulary.metrics.get(fact.metric or "")
        is_other = bool(other and not other.vague and not fact.outer_metric)
        return SubjectFit(-0.5, self._is_firm and is_other, False)

    def _of_segments(self, fact: Description, terms: Terms) -> SubjectFit:
        subject, score, exact = self._subject, 0.0, True
        own = fact.segments or fact.outer_segments
        for segment in subject.segments:
            words = segment.split()
            if segment in own or (fact.words | fact.nearby).issuperset(words):
                score += _SEGMENT
            elif segment in fact.outer_segments or _words_of(own).issuperset(words):
                score += _SEGMENT - 0.5
            elif terms.issuperset(words) and not own:
                score, exact = score + 1.0, False
            else:
                return _CONFLICT
        for segment in own - subject.segments:
            if self._said.issuperset(segment.split()):
                score += 0.0 if subject.segments else _WORD
            elif any(set(name.split()) <= set(segment.split()) for name in subject.likely_segments):
                score += 0.0 if subject.segments else 2.2
            elif segment in subject.possible_segments:
                score += 0.0 if subject.segments else 0.6
            elif segment.split()[-1] in subject.words or subject.words == {segment.split()[0]}:
                # "Equipment" for "Wireless equipment", and "Acmol" for "Acmol family"
                score, exact = score + 1 + len(subject.words & set(segment.split())) / 2, False
            elif segment in fact.parents and subject.segments - self._vocabulary.synonyms:
                # A product needs no mention of its division. A region does, for each has it.
                score -= 1.0
            elif segment in fact.segments and not (fact.prose and subject.segments):
                if subject.metrics or not fact.prose:
                    return _CONFLICT
                score, exact = score - 0.5, False
            elif not (subject.segments or self._telling & (fact.words | fact.nearby)):
                # Under the heading of a segment, "sales" are that segment's.
                if self._is_firm or subject.metric == "profit":
                    return _CONFLICT
                score, exact = score - (0.5 if fact.prose else 1.5), False
        # Each division may have a row of this name, and the memo's heading tells whose is meant.
        divisions = (fact.segments | fact.outer_segments) - subject.segments
        if subject.likely_segments and (subject.segments or len(divisions) > 1):
            is_likely = not divisions.isdisjoint(subject.likely_segments)
            score += _WORD if is_likely else 0.0
        return SubjectFit(score, False, exact)

    def _of_bases(self, fact: Description) -> SubjectFit:
        said, score, exact = self._subject.bases, 0.0, True
        for basis in (said ^ fact.bases) - {ATTRIBUTABLE}:
            if basis == SEGMENTS:
                is_total = not (fact.segments or fact.outer_segments)
                score, exact = score - 1.3 * is_total, exact and not is_total
            elif basis in said and basis in fact.outer_bases:
                score += 0.5
            elif basis not in said and basis in self._subject.context:
                score -= 0.2
            elif basis == "basic" and basis not in said and "dilut" not in self._subject.words:
                score, exact = score - 0.5, False
            elif (
                (basis == "organic" and basis not in said and "forecast" in said)
                or basis in _LOOSE_BASES
                or (basis == "average" and not self._is_balance)
            ):
                score, exact = score - 1.0, False
            else:
                return _CONFLICT
        score += len(said & fact.bases - {SEGMENTS})
        if fact.outer_bases - said - {"basic"}:
            score -= 0.4
            exact = exact and "forecast" not in fact.outer_bases
        return SubjectFit(score, False, exact)

    def _of_words(self, fact: Description, terms: Terms) -> SubjectFit:
        subject, is_firm = self._subject, self._is_firm
        own = fact.words | _words_of(fact.segments) | {fact.metric or ""}
        places = (own, fact.nearby - own, fact.context - fact.nearby - own)
        narrowing = subject.words - OPTIONAL_WORDS - _words_of(fact.segments)
        near = subject.nearby - subject.words - _words_of(subject.segments)
        score = 0.3 * len(subject.words & OPTIONAL_WORDS & own)
        score += self._weighed(narrowing, places, (_WORD, _WORD - 0.3, 0.8))
        score += self._weighed(near, places, (0.4, 0.2, 0.1) if is_firm else (1.0, 0.7, 0.4))
        unsaid = fact.words - self._said
        around, unsaid = unsaid & subject.context, unsaid - subject.context
        lacking = subject.words - terms - own - OPTIONAL_WORDS
        if is_firm:
            score -= min(1.1 * len(unsaid) + 0.3 * len(around), 3.3)
            score -= 1.1 * len(lacking & self._telling)
            score -= 1.5 if lacking & self._telling & subject.names else 0.0
            # Beside a main statement's row, words that no table has are the writer's colour.
            lacking &= self._telling if fact.statement else lacking
            differ = lacking or unsaid or around or self._labelled - terms - own
            return SubjectFit(score, False, not differ)
        if fact.prose:
            # A rare name ties a sentence to the subject, wherever in that sentence it stands.
            score += 0.7 * any(self._weights[name] > 1 for name in self._names & terms)
        far = subject.context - subject.words - subject.nearby
        for part in () if fact.prose else (fact.column, fact.words - fact.column):
            if part & (subject.words | subject.nearby):
                # Once the clause names row A, a B in the sentence before does not make it "A + B".
                score -= 0.1 * len(part & far)
                far -= part
        score += min(self._weighed(far, places, (0.4, 0.25, 0.15)), 1.2)
        score -= min(0.2 * len(unsaid), 0.6) if fact.prose else min(0.5 * len(unsaid), 2.0)
        is_named = len(unsaid) <= len(fact.words) // 3 and not around
        score -= 2.0 if lacking & subject.names & self._telling and not fact.prose else 0.0
        return SubjectFit(score, False, is_named and not lacking & self._telling)

    def _weighed(self, words: Terms, places: Sequence[Terms], worths: Sequence[float]) -> float:
        return sum(
            worth * self._weights[word]
            for place, worth in zip(places, worths, strict=True)
            for word in sorted(words & place)
        )


def _words_of(segments: Terms) -> Terms:
    return frozenset(word for segment in segments for word in segment.split())


def _metric_weights(subject: Subject, vocabulary: Vocabulary) -> dict[str, float]:
    weights: dict[str, float] = {}
    for key in subject.metrics:
        metric = vocabulary.metrics[key]
        # The first that a vague name may mean is what it most often does mean.
        for rank, member in enumerate(vocabulary.family(key)):
            loss = 0.3 * min(max(rank - metric.vague, 0), 2)
            weights.setdefault(member, 0.8 if subject.guessed else _METRIC - loss)
    return weights
