"""The subject of each figure in a sentence: its own, or that of another clause."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from pdfvision_gui.core.tieout.clauses import Clauses
from pdfvision_gui.core.tieout.subjects import (
    CONTENT,
    EXCLUDING,
    NO_TERMS,
    NOUN_PHRASE,
    Subject,
    Terms,
    all_terms_of,
    names_of,
    subject_of,
    terms_of,
)
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken
from pdfvision_gui.core.tieout.wording import (
    MOVES,
    SILENT,
    Form,
    Wording,
    fitted,
    head_of,
    is_indefinite,
)

_ACTS_ON_METRIC = ("debt_repaid", "credit_provision", "impairment")
_OUTCOMES = frozenset({"benefit", "charg", "gain", "credit", "releas"})
_REASONS = frozenset({Role.BY, Role.MORE, Role.LESS, Role.UP, Role.DOWN, Role.CHANGE, Role.TO})
_NAMING = CONTENT | {Role.BASIS}


class SubjectReader:
    """`read` are the wordings of the figures so far."""

    def __init__(self, clauses: Clauses, read: Sequence[Wording]) -> None:
        self._clauses, self._vocabulary, self._read = clauses, clauses.vocabulary, read

    def name(
        self,
        wording: Wording,
        index: int,
        before: Sequence[RoleToken],
        after: Sequence[RoleToken],
        earlier: list[Sequence[RoleToken]],
    ) -> None:
        kind = self._clauses.kinds[index]
        subject = own = self._own_subject(before, after, kind)
        named = [self._clauses.subject(clause, kind) for clause in earlier]
        clauses = [found for found in named if not found.is_empty]
        # "On an adjusted basis, profit was"
        opening = NO_TERMS.union(*(found.bases for found in named if found.is_empty))
        opening |= self._basis_of_sentence()
        antecedent = self._antecedent(index)
        previous = None if antecedent is None else self._read[antecedent].subject
        # A clause that names no metric does not take the subject from the figure before it.
        leading = next((found for found in clauses if found.metrics), None)
        # In "and lounges, such as ours, rose 5%" the verb has its subject before the aside.
        resumes = own.is_empty and len(clauses) > 1 and any(t.role in MOVES for t in before)
        if clauses and not leading and (previous is None or clauses[0].segments or resumes):
            leading = clauses[0] if previous is None else _completed(clauses[0], previous)
        source = leading or previous
        head = head_of(before, kind, self._vocabulary)
        turns = head and head.name in ("profit", "expenses") and is_indefinite(before, head)
        if (
            turns
            and source
            and source.metrics
            and {Role.TO, Role.FROM, Role.VERSUS} & {t.role for t in before}
        ):
            subject = subject._replace(metrics=())
        is_vague = not own.metric or self._vocabulary.metrics[own.metric].vague
        if (
            wording.baseline
            and previous
            and previous.metrics
            and is_vague
            and own.words <= _OUTCOMES
        ):
            # "A provision of $2 million against a $5 million expense"
            subject = subject._replace(metrics=(), words=NO_TERMS)
        if source and source.metric and not subject.metrics:
            # In "repurchased 3 million shares of stock for $1 billion" the stock narrows nothing.
            words = (w for w in subject.words if not self._vocabulary.is_in_name(w, source.metric))
            subject = subject._replace(words=frozenset(words))
        if leading and head and head.role is Role.VERB and leading.metrics == subject.metrics:
            # "Service revenue, which is new, brought in"
            subject = subject._replace(words=subject.words | leading.words)
        if source and not leading and not (subject.metrics or subject.segments):
            wording.follows = antecedent
        if wording.form is Form.SHARE and subject.is_empty and source is None:
            subject = subject._replace(guessed=True)
        if source and source.segments and antecedent is not None and not own.metrics:
            # "Asia has 61% of sales and 74% of profit"
            is_another_share = wording.form is self._read[antecedent].form is Form.SHARE
            source = source._replace(guessed=source.guessed or is_another_share)
        if source:
            subject = self._margin_of(subject, source) or _completed(subject, source)
        for clause in clauses:
            subject = _with_scope(subject, clause)
        if previous and not subject.segments and not subject.whole:
            subject = _with_scope(subject, previous)
        if own.metrics and not own.segments and self._may_leave_segment(own, index):
            subject = subject._replace(segments=NO_TERMS, likely_segments=subject.segments)
        if names_of(before, Role.REPORTED) and not own.bases:
            # "Adjusted profit was $5 million, GAAP $4 million"
            subject = subject._replace(bases=subject.bases - {"adjusted", "organic", EXCLUDING})
        subject = subject._replace(bases=subject.bases | opening - {EXCLUDING})
        wording.subject = fitted(subject, kind, self._vocabulary)
        wording.addends = self._addends(wording, [before, *earlier[:1], after], kind)

    def _basis_of_sentence(self) -> Terms:
        """ "On an adjusted basis" at its start holds for all its figures, if it names no other."""
        tokens = self._clauses.tokens
        is_opening = tokens[0].text == "On" and any(t.text == "basis" for t in tokens[:5])
        if not is_opening or any(t.role in (Role.REPORTED, Role.CLAUSE) for t in tokens):
            return NO_TERMS
        return names_of(tokens[:4], Role.BASIS)

    def _may_leave_segment(self, own: Subject, index: int) -> bool:
        """In "Asia grew 5%, while net debt fell" the second figure need not be Asia's."""
        since = self._clauses.tokens[
            self._clauses.places[index - 1] if index else 0 : self._clauses.places[index]
        ]
        is_vague = any(t.role is Role.SEGMENT and t.text.islower() for t in since)
        # Nor need it in "Asia sales grew 5% and net debt fell".
        earlier = self._clauses.tokens[: self._clauses.places[index - 1] if index else 0]
        is_joined = names_of(since, Role.AND) and not names_of(since, Role.PRONOUN)
        is_aside = is_joined and names_of(earlier, Role.SEGMENT)
        return bool(index and (own.words or is_vague or is_aside or names_of(since, Role.CLAUSE)))

    def _own_subject(
        self, before: Sequence[RoleToken], after: Sequence[RoleToken], kind: Kind
    ) -> Subject:
        left = head_of(before, kind, self._vocabulary)
        right = head_of(after, kind, self._vocabulary)
        counts = kind is Kind.NUMBER and after and after[0].role is Role.WORD
        is_money = left and self._vocabulary.metrics[left.name].unit == "money"
        is_bought = left and left.name == "buybacks"
        if counts and is_money and after[0].text.endswith("s") and not is_bought:
            # In "Sales: three brands make up" the three are no sales.
            return subject_of(after, right)._replace(nearby=all_terms_of(before))
        is_object = left and right and left.role is Role.VERB and left.name in _ACTS_ON_METRIC
        if is_object or (left and right and _is_in_cash(left, right)):
            # "Repaid $2 billion of debt", "set aside $1 billion for losses"
            return subject_of(before, left)
        is_named = terms_of(before) and before[-1].role is Role.OF
        if right and is_named and names_of(after[: after.index(right)], Role.ACTION):
            right = None  # "A gain of $5 million rescued the bottom line"
        if left and right and left.role is Role.METRIC:
            # "Cash flow covered $2 billion of capex" is about capex; "capex of $2 billion for
            # stores" and "capex rose 5% on higher sales" are too.
            link = [t.text for t in after[: after.index(right)] if t.role not in NOUN_PHRASE]
            spoken = [t for t in before if t.role not in SILENT]
            stated = spoken[-1].role in {Role.OF, Role.TO, Role.BY} | MOVES
            # "Debt consisted of $2 billion of notes"
            stated = stated and not (
                link == ["of"] and before[-2:-1] and before[-2].role is Role.ACTION
            )
            moved = [t.role for t in after[:2]] in ([Role.UP, Role.IN], [Role.DOWN, Role.IN])
            is_own = not stated and link in ([], ["of"], ["in"])
            if right.role is Role.VERB or not (is_own or moved):
                right = None
        if right and (not left or right.role is Role.METRIC):
            # "A $5 million loss on a contract" need not be the year's result.
            is_item = right.name == "profit" and terms_of(after[after.index(right) + 1 :])
            is_verb = right.role is Role.VERB and not right.text.startswith("from ")
            guessed = is_verb or bool(is_item and kind is Kind.MONEY and not left)
            subject = subject_of(after, right)._replace(guessed=guessed)
            scope = subject_of(before, None)
            if left is None and not terms_of(before) and scope.bases:
                subject = subject._replace(bases=subject.bases | scope.bases)
            return _with_scope(subject, scope)._replace(
                bases=subject.bases | (scope.bases if left is None else NO_TERMS)
            )
        if left is None:
            return subject_of([*before, *after], None)
        if left.role is Role.METRIC and kind is Kind.MONEY and _is_item_in(before, after):
            return subject_of(after, right)._replace(nearby=all_terms_of(before))
        if left.role is Role.VERB:
            # "Made $2 billion" is a profit, but "made $2 billion of contributions" need not be.
            what = list(takewhile(lambda t: t.role in CONTENT or t.role is Role.OF, after))
            words = [w for w in terms_of(what) if not self._vocabulary.is_in_name(w, left.name)]
            subject = subject_of([*before, *what] if words else before, left)
            segments = subject.segments | names_of(after, Role.SEGMENT)
            nearby = subject.nearby | all_terms_of(after)
            return subject._replace(guessed=bool(words), segments=segments, nearby=nearby)
        # What follows narrows the subject only if it does so at once: "$5 million in Asia".
        near = after[: next((n for n, t in enumerate(after) if t.role in _REASONS), len(after))]
        subject, scope = subject_of(before, left), subject_of(near, None)
        return subject._replace(
            segments=subject.segments | scope.segments,
            bases=subject.bases | scope.bases,
            nearby=subject.nearby | all_terms_of(after),
            text=" ".join([subject.text, *(t.text for t in near if t.role is Role.SEGMENT)]),
        )

    def _antecedent(self, index: int) -> int | None:
        """The figure before, or the one before that if it stands in brackets that have closed."""
        for other in reversed(range(index)):
            between = self._clauses.tokens[
                self._clauses.places[other] : self._clauses.places[index]
            ]
            marks = "".join(t.name for t in between if t.role is Role.MARK and t.name in "()")
            if not (marks.startswith(")") and other):
                # In "$8 billion, or $2 a share, against $9 billion" the last is no EPS.
                source = self._read[other].follows
                unlike = self._clauses.kinds[other] is not self._clauses.kinds[index]
                if (
                    source is not None
                    and unlike
                    and self._clauses.kinds[source] is self._clauses.kinds[index]
                ):
                    return source
                return other
        return None

    def _margin_of(self, subject: Subject, source: Subject) -> Subject | None:
        """In "EBIT of $5 million, a 10% margin" the margin is that of EBIT."""
        if subject.metric != "margin" or not source.metric:
            return None
        family = self._vocabulary.family(source.metric)
        margins = tuple(filter(None, (self._vocabulary.ratio(key, "revenue") for key in family)))
        if not margins or not self._vocabulary.metrics[source.metric].signed:
            return None
        return _with_scope(subject, source)._replace(
            metrics=margins, bases=subject.bases or source.bases, text=f"{source.text} margin"
        )

    def _addends(
        self, wording: Wording, clauses: list[Sequence[RoleToken]], kind: Kind
    ) -> tuple[Subject, ...]:
        """The other parts of "dividends and buybacks came to" or "together with dividends"."""
        subject = wording.subject
        for clause in clauses:
            joins = [n for n, t in enumerate(clause) if t.role in (Role.AND, Role.PLUS)]
            if not joins:
                continue
            edges = zip([-1, *joins], [*joins, len(clause)], strict=True)
            parts = [self._clauses.subject(clause[a + 1 : b], kind) for a, b in edges]
            if clause[0].role is Role.PLUS and parts[1].metrics:
                # The first part is what the sentence before spoke of.
                wording.subject = Subject()
                return (parts[1],)
            if all(part.metrics and not part.guessed for part in parts):
                wording.subject = _with_scope(parts[-1], parts[0])
                return tuple(parts[:-1])
            if all(part.segments for part in parts):
                wording.subject = subject._replace(segments=parts[-1].segments)
                return tuple(subject._replace(segments=part.segments) for part in parts[:-1])
        return ()

    def pair_lists(self) -> None:
        """Match "A and B" with "$1 and $2", which "respectively" may or may not spell out."""
        first = 0
        while first < len(self._clauses.places):
            last = first
            while last + 1 < len(self._clauses.places) and self._is_listed(last + 1):
                last += 1
            if last > first:
                self._pair(range(first, last + 1))
            first = last + 1

    def _is_listed(self, index: int) -> bool:
        between = self._clauses.tokens[
            self._clauses.places[index - 1] + 1 : self._clauses.places[index]
        ]
        joined = all(t.role in (Role.AND, Role.PER_SHARE) or t.name == "," for t in between)
        return (
            joined
            and bool(between)
            and self._clauses.kinds[index] is self._clauses.kinds[index - 1]
        )

    def _pair(self, group: range) -> None:
        start = self._clauses.places[group[0] - 1] + 1 if group[0] else 0
        lead = self._clauses.tokens[start : self._clauses.places[group[0]]]
        end = (
            self._clauses.places[group[-1] + 1]
            if group[-1] + 1 < len(self._clauses.places)
            else None
        )
        trail = self._clauses.tokens[self._clauses.places[group[-1]] + 1 : end]
        kind, shared = self._clauses.kinds[group[0]], self._read[group[0]].subject
        for tokens in (lead, trail):
            items = _listed_items(tokens, len(group))
            if not items:
                continue
            listed = [token for item in items for token in item]
            common = self._clauses.subject([t for t in (*lead, *trail) if t not in listed], kind)
            parts = [self._clauses.subject(item, kind) for item in items]
            metrics = next((part.metrics for part in reversed(parts) if part.metrics), ())
            if metrics or not common.metrics:
                common = common._replace(
                    metrics=metrics or shared.metrics, guessed=not metrics and shared.guessed
                )
            for index, part in zip(group, parts, strict=True):
                wording = self._read[index]
                subject = _completed(part, common)._replace(guessed=common.guessed)
                # In "the NQ and TREC test sets" both are test sets.
                shares = terms_of(
                    t for t in items[-1] if t.text.islower() and part.names and parts[-1].names
                )
                wording.subject = subject._replace(nearby=part.nearby | common.words | shares)
                wording.addends, wording.follows = (), None
            return
        if shared.is_empty and names_of(trail[:2], Role.RESPECTIVELY):
            # "It paid $1 and $2, respectively, in dividends."
            for index in group:
                self._read[index].subject = self._clauses.subject(trail, kind)

    def share_subjects(self) -> None:
        """Give a figure that comes before its subject that of the figure or the clause after it."""
        for index in reversed(range(len(self._read))):
            wording = self._read[index]
            later = self._read[index + 1] if index + 1 < len(self._read) else None
            gap = self._clauses.tokens[self._clauses.places[index] + 1 :]
            gap = gap[: next((n for n, t in enumerate(gap) if t.role is Role.FIGURE), len(gap))]
            if wording.other and wording.other.is_empty and not wording.other.whole and later:
                if all(token.role in SILENT | {Role.OF} for token in gap):
                    wording.other = later.subject
            elif wording.subject.is_empty and not wording.addends and not self._has_pronoun(index):
                # "At $5 billion, revenue was flat."
                subject = self._clauses.subject(gap, self._clauses.kinds[index])
                # "It spent $5 billion buying back 9 million shares."
                is_own = gap and (gap[0].name == "," or gap[0].role is Role.VERB)
                if subject.metrics and is_own and not names_of(gap[:2], Role.AND):
                    wording.subject = subject._replace(bases=subject.bases | wording.subject.bases)

    def _has_pronoun(self, index: int) -> bool:
        return bool(names_of(self._clauses.tokens[: self._clauses.places[index]], Role.PRONOUN))


def _is_in_cash(left: RoleToken, right: RoleToken) -> bool:
    """For "operations generated $5 million in cash"."""
    return left.name.endswith("cash_flow") and right.name == "cash" and left.text.endswith("ed")


def _is_item_in(before: Sequence[RoleToken], after: Sequence[RoleToken]) -> bool:
    """For "earnings were hit by $5 million of legal charges", which are not the earnings."""
    of_words = [t.role for t in after[:2]] == [Role.OF, Role.WORD]
    is_stated = before[-1].role in (Role.OF, Role.TO, Role.FROM) or names_of(before, Role.VERSUS)
    return of_words and not is_stated and not any(t.role in MOVES for t in before)


def _completed(subject: Subject, source: Subject) -> Subject:
    """`subject`, with what it leaves unsaid taken from `source`."""
    if subject.metrics:
        return _with_scope(subject, source)
    if subject.is_empty:
        bases = subject.bases or source.bases
        return source._replace(bases=bases, nearby=source.nearby | subject.nearby)
    own_words = not subject.segments
    return subject._replace(
        metrics=source.metrics,
        guessed=source.guessed or own_words,
        segments=subject.segments or (NO_TERMS if subject.names else source.segments),
        bases=subject.bases or (NO_TERMS if own_words else source.bases - {EXCLUDING}),
        nearby=subject.nearby | (source.words if not source.metrics else NO_TERMS),
        text=" ".join(filter(None, (subject.text, (source.metric or "").replace("_", " ")))),
    )


def _with_scope(subject: Subject, scope: Subject) -> Subject:
    """With the segment of another clause, unless it has its own, and that clause's words."""
    takes = scope.segments and not (
        subject.segments or subject.whole or (subject.names and subject.guessed)
    )
    return subject._replace(
        segments=scope.segments if takes else subject.segments,
        nearby=subject.nearby | (NO_TERMS if scope.metrics else scope.words | scope.nearby),
        whole=subject.whole or (scope.whole and not scope.metrics),
    )


def _listed_items(tokens: Sequence[RoleToken], count: int) -> list[Sequence[RoleToken]]:
    """The noun phrases of "A, B and C", if the tokens hold a list of so many."""
    for last_join in reversed([n for n, t in enumerate(tokens) if t.role is Role.AND]):
        end = last_join + 1
        while end < len(tokens) and (tokens[end].role in NOUN_PHRASE or tokens[end].name == "the"):
            end += 1
        items = [tokens[last_join + 1 : end]]
        at = last_join - (tokens[last_join - 1].name == ",")
        while len(items) < count and at > 0:
            start = at
            while start and tokens[start - 1].role in NOUN_PHRASE:
                start -= 1
            items.insert(0, tokens[start:at])
            start -= bool(start) and tokens[start - 1].name == "the"
            at = start - 1 if start and tokens[start - 1].name == "," else 0
        if len(items) == count and all(any(t.role in _NAMING for t in item) for item in items):
            return items
    return []
