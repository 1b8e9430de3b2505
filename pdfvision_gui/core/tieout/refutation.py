"""Which of the evidence shows a figure to be wrong, and what may yet speak for it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.assertions import Assertion
from pdfvision_gui.core.tieout.evidence import EvidenceReader
from pdfvision_gui.core.tieout.fit import OPTIONAL_WORDS, Candidate
from pdfvision_gui.core.tieout.lookup import AS_GOOD, CLEARLY_BETTER, MARGIN, TIED, least_score
from pdfvision_gui.core.tieout.resolver import Answer
from pdfvision_gui.core.tieout.subjects import ATTRIBUTABLE, NO_TERMS
from pdfvision_gui.core.tieout.values import agrees, as_written, in_other_scale, is_close, is_slip
from pdfvision_gui.core.tieout.vocabulary import spelled
from pdfvision_gui.core.tieout.wording import Form

_ONE_WORD = 1.5
_FAR_WORSE = 3.0


class Refutation(EvidenceReader):
    def expected(self) -> list[Answer]:
        """What the source surely has for the subject and the period."""
        usable = [one for one in self._found.tier if not one.fact.doubt and not one.fact.nil]
        sure = sorted(
            (one for one in self._found.sure if not one.fact.doubt),
            key=lambda one: one.description.prose,
        )
        printed = [self._found.answer(one) for one in sure]
        derived = [answer for answer in self._found.derived if answer.sure]
        is_level = self._wording.form is Form.LEVEL and "average" not in self._subject.bases
        found = printed + derived if is_level else derived + printed
        # Of two rows that may be meant, the one whose digits the memo has.
        others = (
            self._found.answer(one)
            for one in self._found.current[:10]
            if one.exact and self._digits > 2
        )
        found += [a for a in others if found and self._is_garbled(a)]
        return found or self._miscopied(usable)

    def _miscopied(self, usable: list[Candidate]) -> list[Answer]:
        """A looser tie will do where the figure is plainly a bad copy of it or of its neighbour."""
        least = least_score(max(self._digits, 2))
        named = [one for one in usable if one.score >= _ONE_WORD and self._found.is_plain(one)]
        tied = [
            one for one in usable if one.score >= least or one in named
        ] + self._found.in_passage
        answers = [self._found.answer(one) for one in tied] + (
            self._found.derived if self._digits > 2 else []
        )
        garbled = list(filter(self._is_garbled, answers))
        if garbled:
            return garbled
        if self._digits < 2:
            # Any table has a 5% somewhere, but not in the very line that was named.
            lines = {one.line for one in self._found.same_size if one.fact.cell}
            return [self._found.answer(one) for one in named if one.line in lines]
        rows = {one.row for one in self._found.same_size if one.fact.cell}
        tables = {
            one.table
            for one in self._found.same_size
            if one.fact.cell and self._found.is_current(one)
        }
        beside = (one for one in tied if one.row in rows or (one.table in tables and one.exact))
        found = [one for one in beside if one.fact.cell and (one.score >= TIED or one in named)]
        # "65% and 68% in 2022 and 2021" is a row too.
        sentences = {(one.row, one.table) for one in self._found.same_size if one.exact}
        found += [one for one in tied if (one.row, one.table) in sentences and not one.fact.cell]
        return list(map(self._found.answer, found))

    def _is_garbled(self, answer: Answer) -> bool:
        figure, value = self._figure, answer.value
        return in_other_scale(figure, value) or (
            is_slip(figure, value) and not is_close(figure, value)
        )

    def excuse(self) -> Candidate | Period | None:
        """A fact or a period under which the memo would be right, and that it may well mean."""
        meant = filter(self._may_be_meant, self._found.same_size)
        if fact := next(chain(self._found.restated, meant), None):
            return fact
        for period in self._timing.possible:
            answers = self._found.derivations.answers(period)
            if any(agrees(self._figure, answer.value) for answer in answers):
                return period
        return None

    def _may_be_meant(self, one: Candidate) -> bool:
        """Of a fact that has the figure's value."""
        found, description = self._found, one.description
        sure = [other for other in found.sure if other.fact.cell]
        best = found.tier[0].score if found.tier else 0.0
        is_current = found.is_current(one)
        is_sibling = any(one.table == other.table for other in found.tier)
        if is_current and self._is_spoken_of(one):
            return True
        if is_current and (self._is_level_of_change(one) or _is_variant(one, sure)):
            return True
        if is_sibling and one.fact.cell and not found.is_firm and one.score < best - MARGIN:
            return False
        if is_current and not (sure or found.is_recalculated or (one.conflict and is_sibling)):
            # Our own tie is weak, and few facts have so many digits by chance.
            is_rare = self._digits > (3 if one.conflict and found.is_firm else 2)
            is_other_row = all(one.row != other.row for other in found.tier)
            if is_rare and is_other_row and one.score > best - _FAR_WORSE:
                return True
        if (found.is_misdated and (description.prose or not one.fact.period)) or (
            sure and ATTRIBUTABLE in self._subject.bases - description.bases
        ):
            return False
        if one.conflict or ("gross" in description.words and sure):
            return not sure and is_current and self._is_only_adjusted(one)
        is_near = one.score >= max(best - CLEARLY_BETTER, TIED - 1)
        if found.is_recalculated and not sure:
            is_near = one.score >= (TIED if one.exact else best - AS_GOOD)
        if one.fact.cell and sure and (sure[0].fact.statement or is_sibling):
            # A note's "Inventories" of some subsidiary excuse nothing.
            is_near = is_near and not one.exact and found.is_firm
            # "In-game bookings", beside a row that says just "Bookings", are not meant.
            is_near = is_near and not (is_sibling and self._has_more_words(one))
        in_other_words = self._digits > 2 and description.prose
        if is_current and (is_near or (in_other_words and one.score >= max(best - _FAR_WORSE, 1))):
            return True
        fits = one.score >= max(best - MARGIN, TIED - 1)
        return fits and found.resolver.is_for(one, self._timing.possible)

    def _is_level_of_change(self, candidate: Candidate) -> bool:
        """We took "kept rising, at $5 million" for a change, and the row itself has the figure."""
        description, subject = candidate.description, self._subject
        is_amount = self._wording.form is Form.CHANGE and not self._assertion.kind.is_ratio
        is_same = (description.metric, description.segments) == (subject.metric, subject.segments)
        return is_amount and is_same and description.form is Form.LEVEL and self._digits > 2

    def _has_more_words(self, candidate: Candidate) -> bool:
        said = self._subject.words | self._subject.context | OPTIONAL_WORDS | {"continu"}
        return not said.issuperset(candidate.description.words)

    def misreading(self, expected: Sequence[Answer]) -> bool:
        """Whether our reading of the sentence is a likelier fault than the writer's figure."""
        own, figure = self._assertion, self._figure
        for other in own.neighbours:
            # Two figures of one sentence are not the same thing, and the other one is right.
            is_twin = other is not own and _reading(other) == _reading(own) and not other.is_operand
            if is_twin and any(agrees(other.figure, answer.value) for answer in expected):
                return True
        # "Dividends rose each year: $7, $8 and $9 million" does not say which is which.
        if (
            sum(_reading(o) == _reading(own) and o.subject == own.subject for o in own.neighbours)
            > 2
        ):
            return True
        in_statement = any(place.fact.statement for a in expected for place in a.value.operands)
        if (in_statement and self._is_plainly_read()) or self._found.is_misdated:
            return False
        first = [a for a in expected if a.value.operands[0].fact.statement] or expected
        sizes = (size for answer in first for size in as_written(figure, answer.value))
        is_near = any(figure.size / 2 <= size <= figure.size * 2 for size in sizes)
        tables = {one.table for one in self._found.tier if one.fact.cell}
        is_beside = self._digits > 1 and any(
            one.table in tables
            and one.fact.period
            and (self._digits > 2 or self._found.is_current(one))
            for one in self._found.same_size
        )
        return not (is_near or is_beside or any(in_other_scale(figure, a.value) for a in expected))

    def _is_plainly_read(self) -> bool:
        """It names its metric, and the sentence names no other that went unused."""
        own = self._assertion
        used = NO_TERMS.union(*(one.wording.terms for one in own.neighbours))
        unused = (own.terms - used) & self._lookup.vocabulary.metrics.keys()
        is_named = self._found.is_firm and self._found.metric and not self._found.metric.vague
        # "Cash payments" are not cash, and "currency cost it $4 billion of sales" are not sales.
        is_named = is_named and not (
            own.subject.words or self._lookup.are_labels(own.subject.nearby)
        )
        return own.is_operand or bool(is_named and not unused and not own.wording.effect)

    def _is_spoken_of(self, candidate: Candidate) -> bool:
        """Whether the sentence has words for this fact that our reading of it left unused."""
        description, subject = candidate.description, self._subject
        segments = description.segments or description.outer_segments
        if not self._found.is_firm and subject.segments and segments == subject.segments:
            return self._digits > 1
        sentence, column = self._assertion.sentence, candidate.fact.column
        if column.istitle() and not description.column and column in sentence.lead + sentence.text:
            # A segment may bear part of the company's name.
            return description.metric == subject.metric and not segments and column != "Total"
        if self._digits > 1 and self._is_under_discussion(candidate):
            return True
        if self._digits > 2 and description.statement and description.metric in subject.words:
            return True
        used = NO_TERMS.union(*(one.wording.terms for one in self._assertion.neighbours))
        named = description.words.union(description.bases, *map(str.split, segments))
        named |= (
            spelled(description.row)
            | {description.metric or ""}
            | (NO_TERMS if description.prose else description.nearby)
        )
        shared = named & self._assertion.terms - used - subject.terms
        return self._digits > 1 and len(shared) > (self._digits == 2)

    def _is_under_discussion(self, candidate: Candidate) -> bool:
        """It is the subject's, but of a segment or on a basis that the memo has just named."""
        description, subject = candidate.description, self._subject
        discussed, segments = self._assertion.discussed, description.segments
        division = description.outer_segments - subject.segments
        if subject.segments and segments == subject.segments and division and not subject.whole:
            return division <= discussed
        segments = segments or description.outer_segments
        families = map(self._lookup.vocabulary.family, subject.metrics)
        if not (segments <= discussed and any(description.metric in one for one in families)):
            return False
        is_unsaid = bool(segments) and not (subject.segments or subject.whole)
        return is_unsaid or subject.bases < description.bases <= self._assertion.terms

    def _is_only_adjusted(self, candidate: Candidate) -> bool:
        """Writers say "EBITDA" for the adjusted EBITDA of a company that reports no other."""
        description, subject = candidate.description, self._subject
        same = description.metric == subject.metric and description.segments == subject.segments
        return same and description.bases > subject.bases

    def origin(self, answer: Answer) -> Candidate | None:
        """The fact that a wrong figure seems to have been copied from."""
        same_row = (
            one for one in self._found.same_size if one.row == answer.recipe and one.fact.period
        )
        if found := next(same_row, None):
            return found
        if is_slip(self._figure, answer.value) or self._digits < 2:
            return None
        pages = {place.fact.page for place in answer.value.operands}
        cells = [
            one for one in self._found.same_size if one.fact.cell and self._found.is_current(one)
        ]
        is_related = self._found.metric and not self._assertion.kind.is_ratio
        likely = (
            one
            for one in cells
            if self._digits > 3
            or one.fact.page in pages
            or (is_related and one.description.metric == self._subject.metric)
        )
        return min(likely, key=lambda one: not one.fact.statement, default=None)


def _is_variant(candidate: Candidate, sure: Sequence[Candidate]) -> bool:
    """Another table has a slightly different figure under the very same label."""
    own = candidate.description
    return bool(candidate.fact.period and not candidate.conflict) and any(
        (own.row, own.segments) == (one.description.row, one.description.segments)
        and candidate.table != one.table
        and candidate.is_near(one)
        for one in sure
    )


def _reading(assertion: Assertion) -> tuple[object, ...]:
    subject, form = assertion.subject, assertion.wording.form
    return assertion.kind, form, subject.segments, subject.bases, assertion.timing.period
