"""Which of the evidence on a figure is good enough to confirm it."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import filterfalse

from pdfvision_gui.core.tieout.evidence import EvidenceReader
from pdfvision_gui.core.tieout.fit import OPTIONAL_WORDS, Candidate
from pdfvision_gui.core.tieout.lookup import (
    AS_GOOD,
    MARGIN,
    TIED,
    best_of_their_tables,
    least_score,
)
from pdfvision_gui.core.tieout.ranges import is_other_end
from pdfvision_gui.core.tieout.resolver import Answer
from pdfvision_gui.core.tieout.subjects import NO_TERMS, Terms, all_terms_of
from pdfvision_gui.core.tieout.values import Kind, agrees, in_other_scale, is_close
from pdfvision_gui.core.tieout.vocabulary import Role
from pdfvision_gui.core.tieout.wording import Form

_ADJECTIVE = re.compile(r"[a-z]{3}(?:ive|ous|ful|ing|ed|est|ish|less|ble)\Z")
_FEW_LABELS = 2
_FEW_VALUES = 3
_WELL_NAMED = 0.5
_LEAST_FOR_BEST = 1.3
_NEAREST_RIVALS = 8
_MOST_RIVALS = 40


class Support(EvidenceReader):
    def supporting(self) -> list[Answer]:
        """The values for the subject and the period that have the figure's size, the best first."""
        least = self._least
        printed = [
            one
            for one in self._found.tier
            if one.score >= (min(least, TIED) if self._found.is_plain(one) else least)
            if self._found.agrees(one)
        ]
        printed = printed or self._variants()
        if not (printed or self._found.sure or self._found.is_recalculated):
            printed = list(filter(self._found.agrees, self._found.in_passage))
            printed = printed or self._well_named(least) or self._best_named()
            printed = printed or list(filter(self._is_paraphrased, self._found.same_size))
        printed = [one for one in printed if not (self._is_outdone(one) or self._is_unrelated(one))]
        printed = printed or list(filter(self._is_read_alike, self._found.restated))
        if self._digits < 3 and self._found.is_recalculated:
            # A loose fit with a common number must not outvote the formula of what was named.
            printed = [one for one in printed if one.exact]
        if "forecast" in self._subject.bases:
            # What was expected is not confirmed by what happened.
            printed = list(filter(self._looks_ahead, printed))
        if self._is_from_elsewhen and self._found.derived:
            printed = [one for one in printed if self._is_derived_too(one)]
        if self._found.is_misdated or (
            self._wording.form.is_movement and self._found.is_recalculated
        ):
            # A sentence about several years is easily misread, and the tables say otherwise.
            printed = [one for one in printed if one.fact.cell or self._is_derived_too(one)]
        if printed:
            pages = self._found.focus.pages
            printed += [
                one
                for one in self._found.current
                if one.fact.page in pages and self._found.agrees(one)
            ]
            printed.sort(
                key=lambda one: (
                    bool(one.fact.doubt),
                    one.fact.page not in pages,
                    one.description.prose,
                )
            )
        derived = [answer for answer in self._found.derived if agrees(self._figure, answer.value)]
        is_known = self._found.sure or self._found.is_recalculated
        if self._digits < 3 and is_known and not self._timing.names_years:
            derived = [answer for answer in derived if answer.sure]
        return [*map(self._found.answer, printed), *filterfalse(self._is_for_other_words, derived)]

    @cached_property
    def _is_from_elsewhen(self) -> bool:
        """It is a change since a named date, which a column of changes need not be."""
        period, versus = self._timing.period, self._timing.versus[:1]
        if not (
            self._wording.form is Form.CHANGE and self._timing.versus_stated and period and versus
        ):
            return False
        return not versus[0].ends_with(period.shifted(-12))

    @cached_property
    def _least(self) -> float:
        """The score that a fact needs to confirm. A value that few facts have needs less."""
        is_rare = len({one.fact.label for one in self._found.same_size}) <= _FEW_LABELS
        least = least_score(self._digits + is_rare + (self._assertion.kind is Kind.POINTS))
        return max(least, TIED - 0.5) if self._found.is_firm else least

    def _is_derived_too(self, candidate: Candidate) -> bool:
        """For "rose 3%" in a sentence, where the table's rounded figures give 3.6%."""
        return not self._found.is_misdated and (
            any(is_close(self._figure, answer.value) for answer in self._found.derived)
            or (candidate.exact and self._digits > 2)
        )

    def _is_outdone(self, candidate: Candidate) -> bool:
        """Whether a fact with another value answers the memo's words as well, or better."""
        description = candidate.description
        rivals = [one for one in self._found.current[:_MOST_RIVALS] if not self._found.agrees(one)]
        if any(_are_twins(candidate, one) or _is_same_row_of(one, candidate) for one in rivals):
            return True
        if is_other_end(self._assertion, candidate.fact, (one.fact for one in rivals)):
            return True
        if self._is_on_other_basis(candidate, rivals):
            return True
        if self._is_named_instead(description.terms, description.words, candidate.table):
            return True
        if any(
            self._found.is_plain(one) and self._found.agrees(one)
            for one in (candidate, *self._found.tier)
        ):
            return False
        # A table's diluted EPS outdoes the basic one, and a sentence that may be about a segment.
        size = abs(candidate.fact.value)
        better = (
            one
            for one in rivals
            if one.score >= candidate.score
            if self._found.is_firm or (one.fact.period and not candidate.fact.period)
            if self._found.is_plain(one)
            or (one.exact and not candidate.exact and size / 2 < abs(one.fact.value))
        )
        best = next(better, None)
        if best is None:
            return False
        value = self._found.resolver.value_of(best)
        lost_scale = value.lacks_scale and in_other_scale(self._figure, value)
        return not (lost_scale or is_close(self._figure, value))

    def _is_unrelated(self, candidate: Candidate) -> bool:
        """After a sentence on sales, "a $5 million gain on a lawsuit" is not borne out by sales."""
        subject, description = self._subject, candidate.description
        is_driver = description.kind is Kind.POINTS and self._assertion.kind is Kind.PERCENT
        if is_driver and description.prose and not self._found.is_firm and description.words:
            return description.words.isdisjoint(subject.words | subject.nearby)
        if self._found.is_firm or not subject.words or subject.spelled or subject.segments:
            return False
        if self._assertion.kind is Kind.POINTS and description.kind is Kind.PERCENT:
            # The points that price added are not the growth that it is said to have driven.
            return subject.words.isdisjoint(description.words)
        # The name of the segment under discussion says nothing of which figure of it is meant.
        named = NO_TERMS.union(*map(str.split, subject.likely_segments))
        said = (subject.words | subject.nearby) - named
        known = description.terms | description.context | description.bases
        return bool(said) and said.isdisjoint(known)

    def _is_on_other_basis(self, candidate: Candidate, rivals: list[Candidate]) -> bool:
        """Whether a rival is on the basis that the memo's words usually mean, and it is not."""
        subject, description = self._subject, candidate.description
        if "adjusted" in description.outer_bases - subject.bases:
            plain = (one for one in rivals if one.exact and not one.description.outer_bases)
            return any(one.score > candidate.score for one in plain)
        if subject.metric == "profit" and description.metric == "pretax_income":
            net = (one.description for one in rivals if one.description.metric == "net_income")
            return any(other.segments == description.segments for other in net)
        return "organic" in subject.bases and self._is_other_kind_of_growth(candidate, rivals)

    def _is_other_kind_of_growth(self, candidate: Candidate, rivals: list[Candidate]) -> bool:
        """Organic growth and growth at constant currency are one basis, unless both are given."""

        def kinds(one: Candidate) -> set[str]:
            return _kinds_of_growth(one.fact.subject if one.fact.cell else one.fact.sentence)

        said = _kinds_of_growth(self._assertion.sentence.text)
        said = said if len(said) == 1 else set()
        alike = (one for one in rivals if one.score >= candidate.score - MARGIN)
        return bool(said - kinds(candidate)) and any(said <= kinds(one) for one in alike)

    def _is_named_instead(self, terms: Terms, words: Terms, table: object = None) -> bool:
        """ "Shipments fell 44%" is not borne out by sales, where the source gives shipments too."""
        own = NO_TERMS if self._found.is_firm else self._subject.words
        return any(
            own & words < own & one.description.words
            and one.description.form is self._found.wanted.form
            and (own.isdisjoint(terms) or one.table == table)
            and not self._found.agrees(one)
            for one in self._found.current[:_NEAREST_RIVALS]
        )

    def _is_for_other_words(self, answer: Answer) -> bool:
        if self._found.is_firm or self._assertion.is_operand:
            return False
        printed = " ; ".join(place.fact.subject for place in answer.value.operands)
        terms = all_terms_of(self._lookup.glossary.tokens(printed))
        return self._is_named_instead(terms, terms)

    def _looks_ahead(self, candidate: Candidate) -> bool:
        period, current = candidate.fact.period, self._lookup.calendar.current
        bases = candidate.description.bases | candidate.description.outer_bases
        return "forecast" in bases or not (period and current) or period.end[:7] > current.end[:7]

    def _variants(self) -> list[Candidate]:
        """A summary may give loans before their reserve, under the name that the statement uses."""
        stated = [one for one in self._found.sure if one.description.statement]
        return [
            one
            for one in self._found.current
            if one.exact and one.fact.cell and self._digits > 2 and self._found.agrees(one)
            if self._found.is_sure(one)
            and not one.description.outer_metric
            and not self._found.is_misdated
            if not one.description.statement and self._subject.bases <= one.description.bases
            if any(map(one.is_near, stated))
        ]

    def _well_named(self, least: float) -> list[Candidate]:
        """Where nothing is surely meant, a fact with the value and enough of the words will do."""
        named = (
            one
            for one in self._found.same_size
            if self._digits > 1 and not one.conflict and one.score >= least + _WELL_NAMED
            if one.description.form is self._wording.form or not self._assertion.kind.is_ratio
            if self._found.is_current(one)
        )
        return best_of_their_tables(named, self._found.current)

    def _best_named(self) -> list[Candidate]:
        """The best fit is chosen without the figure, so even a weak one rarely has it by chance."""
        if not self._found.current:
            return []
        bar = max(self._found.current[0].score - AS_GOOD, _LEAST_FOR_BEST)
        best = best_of_their_tables(
            (one for one in self._found.current if one.score >= bar), self._found.current
        )
        is_common = self._digits < 2 and len(self._found.same_size) > _FEW_LABELS
        is_clear = len({abs(one.fact.value) for one in best}) <= (1 if is_common else _FEW_VALUES)
        return list(filter(self._found.agrees, best)) if is_clear else []

    def _is_paraphrased(self, candidate: Candidate) -> bool:
        """The source's sentence has this one such figure, and a rare word of the memo's clause."""
        subject, description = self._subject, candidate.description
        if self._found.is_firm or self._digits < 2 or not description.prose:
            return False
        is_alike = description.form is self._wording.form and subject.bases == description.bases
        shared = (subject.words | subject.nearby) & (description.terms | description.context)
        return (
            is_alike
            and self._found.is_current(candidate)
            and subject.segments <= description.segments | description.outer_segments
            and any(map(self._lookup.is_rare, shared))
            and len(self._lookup.alike_in_sentence(candidate.place)) == 1
        )

    def _is_read_alike(self, candidate: Candidate) -> bool:
        """A sentence that is lifted from under a segment's heading is not true of the group."""
        subject, description = self._subject, candidate.description
        segments = description.segments | description.outer_segments
        named = subject.segments | subject.likely_segments | subject.possible_segments
        is_same = subject.guessed or subject.metric in (None, description.metric)
        return (
            is_same
            and description.form is self._wording.form
            and subject.segments <= segments <= named
            and subject.bases == description.bases | description.outer_bases
        )

    def unmatched(self, answer: Answer) -> str | None:
        """A word that may make the subject a part of the statement's total: "Online" sales."""
        subject, facts = self._subject, [place.fact for place in answer.value.operands]
        if not (self._found.is_firm and facts and all(fact.statement for fact in facts)):
            return None
        if self._assertion.is_operand or not agrees(self._figure, answer.value):
            return None
        printed = " ".join(fact.subject for fact in facts)
        tokens = self._lookup.glossary.tokens(printed)
        known = all_terms_of(tokens) | self._lookup.nicknames(subject) | OPTIONAL_WORDS
        lacking = (subject.words | subject.actors) - known
        own = self._lookup.glossary.tokens(self._assertion.sentence.text)
        words = (
            token
            for before, token, after in zip([None, *own], own, own[1:], strict=False)
            if token.name in lacking and token.role is Role.WORD
            if token.name in subject.actors | subject.names
            or (after.name in subject.metrics and not (before and before.role is Role.WORD))
        )
        return next((t.text for t in words if not _ADJECTIVE.search(t.text)), None)


def _kinds_of_growth(text: str) -> set[str]:
    return set(re.findall("organic|constant", text.lower()))


def _is_same_row_of(better: Candidate, other: Candidate) -> bool:
    """The row of the same name, in the table of a division that fits the memo better."""
    is_alike = better.fact.cell and better.description.row == other.description.row
    is_other = better.description.outer_segments != other.description.outer_segments
    return bool(is_alike) and is_other and better.score > other.score + MARGIN


def _are_twins(one: Candidate, other: Candidate) -> bool:
    """Two figures of one table or sentence and one period that the memo's words cannot part."""
    first, second = one.fact, other.fact
    if (one.table, first.period) != (other.table, second.period):
        return False
    if first.cell:
        # The ends of a range share a cell.
        return first.cell != second.cell and one.description == other.description
    return (
        not one.exact
        and one.score == other.score
        and one.description.words != other.description.words
    )
