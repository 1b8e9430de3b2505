"""What a sentence says of each figure, in the terms of the vocabulary.

The same rules read a memo's sentences and a source's.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile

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
from pdfvision_gui.core.tieout.vocabulary import Role, Token, Vocabulary

_JUDGES = frozenset({Role.IMPROVES, Role.WORSENS})
_RISES = frozenset({Role.UP, Role.MORE, Role.BEATS, Role.IMPROVES})
_FALLS = frozenset({Role.DOWN, Role.LESS, Role.TRAILS, Role.WORSENS})
_MOVES = frozenset({Role.UP, Role.DOWN, Role.CHANGE, Role.CAGR}) | _JUDGES
_COMPARES = frozenset({Role.MORE, Role.LESS, Role.BEATS, Role.TRAILS})
_ASIDES = frozenset({Role.ASIDE, Role.RELATIVE, Role.OF_WHICH})
_SILENT = frozenset({Role.FILLER, Role.PERIOD, Role.PRONOUN, Role.ACTION})
_LEADS_ON = frozenset({Role.TO, Role.FROM, Role.VERSUS, Role.BY, Role.OR})
_OUTCOMES = frozenset({"benefit", "charg", "gain", "credit", "releas"})
_BREAKS = frozenset(",;:()[]—–-=≈|+÷*×")


class Form(Enum):
    LEVEL = auto()
    CHANGE = auto()
    """From one period to another, as an amount or a rate."""
    SHARE = auto()
    """A percentage or a multiple of `other`."""
    GAP = auto()
    """By how much it is above or below `other`."""
    CAGR = auto()

    @property
    def is_movement(self) -> bool:
        """It has a direction."""
        return self not in (Form.LEVEL, Form.SHARE)


@dataclass(slots=True)
class Wording:
    subject: Subject = field(default_factory=Subject)
    form: Form = Form.LEVEL
    direction: int = 0
    """1 or -1, if the words say that the subject rose or fell."""
    judged: bool = False
    """The words say only that it improved or worsened, and `direction` is 1 for the better."""
    other: Subject | None = None
    of_that: bool = False
    """`other` is what the sentence before spoke of."""
    addends: tuple[Subject, ...] = ()
    """Further subjects that are added to `subject`."""
    follows: int | None = None
    """The figure of this sentence from which it has its subject."""
    baseline: bool = False
    effect: bool = False
    """It is what one cause did to the subject, and not the whole change."""
    negative: bool = False
    """Words make it a loss or an outflow."""
    unsigned: bool = False
    """The words leave open whether it is a loss."""
    outside: bool = False
    """It is the writer's own or a third party's."""
    denied: bool = False
    combined: bool = False
    """It is the sum of the figures before it: "a combined $5 million"."""

    @property
    def terms(self) -> Terms:
        """Those that went into this reading."""
        parts = filter(None, (self.other, *self.addends))
        return self.subject.terms.union(*(part.terms for part in parts))

    def moves(self, token: Token) -> None:
        self.direction, self.judged = direction_of(token), token.role in _JUDGES


def direction_of(token: Token) -> int:
    if token.role is Role.CHANGE:
        return int(token.text.lower().startswith("growth"))
    return (token.role in _RISES) - (token.role in _FALLS)


def read_wording(
    tokens: Sequence[Token], kinds: Sequence[Kind], vocabulary: Vocabulary
) -> list[Wording]:
    """One for each token that is a figure. `kinds` are those of the figures."""
    return _Sentence(tokens, kinds, vocabulary).read()


def head_of(tokens: Sequence[Token], kind: Kind | None, vocabulary: Vocabulary) -> Token | None:
    """The token that names the metric of a figure of this kind, if it follows these tokens."""
    head, tied = None, False
    for token in tokens:
        if token.role is Role.METRIC and can_measure(token.name, kind, vocabulary):
            # "Revenue from loans" is revenue, and "the loan loss" is not any loss.
            adjoins = head and token.start - head.end < 2
            vague = vocabulary.metrics[token.name].vague and token.name != "margin"
            if not (head and (tied or (vague and (adjoins or _is_indefinite(tokens, token))))):
                head = token
        elif token.role in (Role.OF, Role.IN, Role.FROM, Role.PER, Role.EXCLUDING):
            tied = head is not None
        elif token.role not in NOUN_PHRASE and token.role is not Role.PERIOD:
            tied = tied and (token.name == "the" or token.role is Role.PRONOUN)
    verbs = (t for t in tokens if t.role is Role.VERB and can_measure(t.name, kind, vocabulary))
    return head or next(verbs, None)


def _is_indefinite(tokens: Sequence[Token], token: Token) -> bool:
    """ "A loss" and "an expense" say only which way the subject came out."""
    at = tokens.index(token)
    return at > 0 and tokens[at - 1].text in ("a", "an")


def can_measure(metric: str, kind: Kind | None, vocabulary: Vocabulary) -> bool:
    """In "store sales of $5 million" the stores are not what is counted."""
    unit = vocabulary.metrics[metric].unit
    if kind is Kind.MONEY:
        return unit in ("money", "per_share") or metric == "gross_margin"
    return kind is not Kind.PER_SHARE or unit in ("money", "per_share")


def fitted(subject: Subject, kind: Kind, vocabulary: Vocabulary) -> Subject:
    """Earnings of $2 a share are EPS, and a gross margin of $5 million is gross profit."""
    metrics = tuple(dict.fromkeys(_fitted(key, kind, vocabulary) for key in subject.metrics))
    return subject if metrics == subject.metrics else subject._replace(metrics=metrics)


def _fitted(key: str, kind: Kind, vocabulary: Vocabulary) -> str:
    metric = vocabulary.metrics[key]
    if kind is Kind.PER_SHARE and metric.per_share:
        return metric.per_share
    if kind is Kind.MONEY and metric.unit == "percent":
        return next((k for k in metric.also if vocabulary.metrics[k].unit == "money"), key)
    return key


class _Sentence:
    def __init__(
        self, tokens: Sequence[Token], kinds: Sequence[Kind], vocabulary: Vocabulary
    ) -> None:
        self._tokens: Sequence[Token] = _with_gains(tokens, kinds)
        self._kinds = kinds
        self._vocabulary = vocabulary
        self._places = [at for at, token in enumerate(tokens) if token.role is Role.FIGURE]
        self._read: list[Wording] = []
        self._taken = 0
        """The tokens before this one belong to figures that have been read."""

    def read(self) -> list[Wording]:
        for index in range(len(self._places)):
            self._read.append(self._wording(index))
        self._pair_lists()
        self._share_subjects()
        terms = all_terms_of(self._tokens)
        for wording in self._read:
            wording.subject = wording.subject._replace(context=terms)
        return self._read

    # Which tokens belong to a figure

    def _is_break(self, at: int) -> bool:
        token = self._tokens[at]
        if token.role is Role.MARK:
            return token.name in _BREAKS and not self._is_hyphen(at)
        if token.role is Role.AND:
            # "And" joins two clauses once the first has had its figure.
            before = self._tokens[self._start_of_clause(at, ands=False) : at]
            return any(t.role is Role.FIGURE for t in before) and not self._joins_metrics(at)
        if token.role is Role.COMPANY or token.text in ("it", "we", "they"):
            # "After capex the company had" starts anew after the aside.
            first = at - 1 - (self._tokens[at - 1].name == "the")
            opener = self._tokens[first - 1].text.lower() if first > 0 else ""
            return self._role(first) is Role.METRIC and opener == "after"
        return token.role in _ASIDES or token.role is Role.CLAUSE

    def _joins_metrics(self, at: int) -> bool:
        """As in "$5 million of goodwill and intangibles.", where no other figure follows."""
        roles = [self._role(n) for n in range(at - 3, at + 2)]
        opens = roles[0] is Role.FIGURE and roles[1] in (Role.OF, Role.IN)
        rest = takewhile(lambda t: t.name not in (",", ";"), self._tokens[at + 1 :])
        joins = opens and roles[2] is roles[4] is Role.METRIC
        return joins and all(t.role is not Role.FIGURE for t in rest)

    def _is_hyphen(self, at: int) -> bool:
        """As in "100-word chunks"."""
        around = self._tokens[at - 1 : at + 2]
        touching = len(around) == 3 and around[0].end + 1 == around[2].start
        return touching and around[1].name == "-" and around[2].role is not Role.FIGURE

    def _start_of_clause(self, at: int, *, ands: bool = True) -> int:
        while at and not (
            (ands or self._tokens[at - 1].role is not Role.AND) and self._is_break(at - 1)
        ):
            at -= 1
        return at

    def _after(self, at: int) -> Sequence[Token]:
        """What follows a figure, up to the next one or the end of its clause."""
        end = at + 1
        while end < len(self._tokens) and not (
            self._tokens[end].role is Role.FIGURE or self._is_break(end)
        ):
            end += 1
        return self._tokens[at + 1 : end]

    def _attached(self, at: int) -> Sequence[Token]:
        """The words after a figure that say what it is: "of free cash flow", "employees"."""
        after = self._after(at)
        leads_on = self._role(at + len(after) + 1) is Role.FIGURE
        stops = _MOVES | _COMPARES | {Role.VERSUS, Role.OR, Role.COVERS, Role.SHARE, Role.PLUS}
        skip = 1 if after and after[0].role in _MOVES | _COMPARES and not leads_on else 0
        end = next((n for n, t in enumerate(after) if n >= skip and t.role in stops), len(after))
        verbs = (
            n for n, t in enumerate(after[:end]) if t.role is Role.WORD and t.text.endswith("ed")
        )
        verb = next(verbs, end)
        if leads_on and names_of(after[verb:end], Role.METRIC):
            # In "capex of $2 million dragged cash flow down to" the cash flow is the next one's.
            return after[:verb]
        if not leads_on or end < len(after):
            return after[:end]
        if after and after[-1].role in _LEADS_ON:
            return after[:-1]
        # Of the words between two figures, the first keeps only "of revenue" or "employees".
        tied = bool(after) and after[0].text in ("of", "in")
        inside = takewhile(lambda t: t.role in NOUN_PHRASE or t.name == "-", after[tied:])
        end = tied + len(list(inside))
        if end == len(after) or (after[end].role is Role.OF and end == len(after) - 1):
            return ()
        return after[:end]

    def _role(self, at: int) -> Role | None:
        return self._tokens[at].role if 0 <= at < len(self._tokens) else None

    def _earlier_clauses(self, start: int) -> list[Sequence[Token]]:
        """Those since the last figure, the nearest first, but asides after all others."""
        main: list[Sequence[Token]] = []
        asides: list[Sequence[Token]] = []
        while start > self._taken:
            first = max(self._start_of_clause(start - 1), self._taken)
            opener = self._tokens[first - 1] if first else None
            aside = opener and (opener.role in _ASIDES or opener.name == "(")
            (asides if aside else main).append(self._tokens[first : start - 1])
            start = first
        return [clause for clause in main + asides if clause]

    # One figure

    def _wording(self, index: int) -> Wording:
        at, kind = self._places[index], self._kinds[index]
        start = max(self._start_of_clause(at), self._taken)
        before, after = self._tokens[start:at], self._attached(at)
        earlier = self._earlier_clauses(start)
        wording = Wording()
        spoken = _spoken(before)
        last = spoken[-1].role if spoken else None
        # "Above the 31% of 2020" names a baseline, and "less than 1%" does not.
        is_bound = (
            last is Role.VERSUS
            and spoken[-2:-1]
            and spoken[-2].role in _COMPARES
            and before[-1].text == "than"
        )
        is_measured = (
            last in _COMPARES and before[-1].role in (Role.FILLER, Role.PERIOD) and index > 0
        )
        wording.baseline = (
            (last in (Role.FROM, Role.VERSUS) and not is_bound)
            or is_measured
            or (last is Role.OF and any(token.role is Role.VERSUS for token in before))
        )
        if not spoken and earlier and self._tokens[start - 1].name in ":=(":
            # "Revenue growth: 12%" says all before its colon.
            before = earlier.pop(0)
        elif not terms_of(before) and earlier and names_of(earlier[0], Role.AS_SHARE):
            before = [*earlier.pop(0), *before]
        said = before
        before, after = self._split_off_other(wording, kind, before, after, at)
        self._name(wording, index, before, after, earlier)
        goes_on = self._role(at + len(self._after(at))) is Role.TO
        moved = last is Role.FROM and (goes_on or any(token.role in _MOVES for token in before))
        if wording.baseline and index and wording.follows is None and not moved:
            # In "cash of $2 billion against debt of $5 billion" the debt is not last year's.
            previous = self._read[index - 1].subject
            alike = wording.subject[:3] == previous[:3] and kind is self._kinds[index - 1]
            wording.baseline = alike or not terms_of([*before, *after])
        self._read_movement(wording, index, before, earlier)
        self._read_share_moving(wording, index, said)
        self._read_cause(wording, before, after, earlier)
        self._read_stance(wording, before, after, earlier, at)
        self._taken = at + 1 + len(self._attached(at))
        return wording

    def _subject(self, tokens: Sequence[Token], kind: Kind | None = None) -> Subject:
        return subject_of(tokens, head_of(tokens, kind, self._vocabulary))

    def _split_off_other(
        self, wording: Wording, kind: Kind, before: Sequence[Token], after: Sequence[Token], at: int
    ) -> tuple[Sequence[Token], Sequence[Token]]:
        """Take what the figure is a share of, or is compared with, out of its own words."""
        is_share = kind in (Kind.PERCENT, Kind.MULTIPLE, Kind.NUMBER)
        for n, token in enumerate(before):
            rest = self._subject(before[n + 1 :])
            if is_share and token.role is Role.COVERS and self._role(at + 1) is Role.BY:
                # "Interest was covered 3 times by profit" is profit over interest.
                covered = self._subject(before[:n])
                previous = self._read[-1].subject if self._read else covered
                wording.form, wording.other = Form.SHARE, previous if covered.is_empty else covered
                return (), self._after(at)[1:]
            if is_share and token.role in (Role.AS_SHARE, Role.COVERS):
                wording.form, wording.other = Form.SHARE, rest
                return before[:n], after
            if is_share and kind is not Kind.PERCENT and joins_ratio(before, n):
                wording.form, wording.other = Form.SHARE, rest
                return before[:n], after
            compares = token.role in _COMPARES and before[-1].role is Role.BY
            if compares and not rest.is_empty:
                wording.form, wording.other = Form.GAP, rest
                wording.direction = direction_of(token)
                return before[:n], after
        whole = self._after(at)
        if whole and whole[0].role in (Role.MORE, Role.LESS):
            than = next((n for n, t in enumerate(whole) if t.role is Role.VERSUS), 0)
            other = self._subject(whole[than + 1 :])
            if not other.is_empty and not any(token.role is Role.PERIOD for token in whole):
                wording.form, wording.other = Form.GAP, other
                wording.direction = direction_of(whole[0])
                return before, whole[1:than]
        if kind is Kind.PERCENT and self._is_of_that(at + 1):
            wording.form, wording.other, wording.of_that = Form.SHARE, Subject(), True
            return before, ()
        # "The 31% of 2020" and "78% of the time" are no shares.
        what = [t for t in whole[1:] if t.role is not Role.MARK and t.name != "the"]
        is_when = len(what) == 1 and (what[0].role is Role.PERIOD or what[0].text == "time")
        of = bool(whole) and whole[0].role is Role.OF and not is_when
        if (kind is Kind.PERCENT and of) or (kind is Kind.MULTIPLE and terms_of(whole[:4])):
            # In "40% of sales came from Asia" the part follows the whole.
            spoken = next((n for n, t in enumerate(whole) if t.role in NOUN_PHRASE), len(whole))
            inside = NOUN_PHRASE | {Role.PERIOD}
            end = next((n for n in range(spoken, len(whole)) if whole[n].role not in inside), None)
            wording.form, wording.other = Form.SHARE, self._subject(whole[:end])
            return before, whole[end:] if end else ()
        return before, after

    def _is_of_that(self, at: int) -> bool:
        """For the end of "dividends took 60% of that"."""
        refers = self._role(at) is Role.OF_WHICH and "wh" not in self._tokens[at].text
        return refers and not self._after(at) and self._role(at + 1) is not Role.FIGURE

    def _name(
        self,
        wording: Wording,
        index: int,
        before: Sequence[Token],
        after: Sequence[Token],
        earlier: list[Sequence[Token]],
    ) -> None:
        kind = self._kinds[index]
        subject = own = self._own_subject(before, after, kind)
        named = [self._subject(clause, kind) for clause in earlier]
        clauses = [found for found in named if not found.is_empty]
        # "On an adjusted basis, profit was"
        opening = NO_TERMS.union(*(found.bases for found in named if found.is_empty))
        antecedent = self._antecedent(index)
        previous = None if antecedent is None else self._read[antecedent].subject
        # A clause that names no metric does not take the subject from the figure before it.
        leading = next((found for found in clauses if found.metrics), None)
        if clauses and not leading and (previous is None or clauses[0].segments):
            leading = clauses[0] if previous is None else _completed(clauses[0], previous)
        source = leading or previous
        head = head_of(before, kind, self._vocabulary)
        turns = head and head.name in ("profit", "expenses") and _is_indefinite(before, head)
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
        if source and not leading and not (subject.metrics or subject.segments):
            wording.follows = antecedent
        if wording.form is Form.SHARE and subject.is_empty and source is None:
            subject = subject._replace(guessed=True)
        if source:
            subject = self._margin_of(subject, source) or _completed(subject, source)
        for clause in clauses:
            subject = _with_scope(subject, clause)
        if previous and not subject.segments and not subject.whole:
            subject = _with_scope(subject, previous)
        if own.metrics and not own.segments and self._may_leave_segment(own, index):
            subject = subject._replace(segments=NO_TERMS, likely_segments=subject.segments)
        subject = subject._replace(bases=subject.bases | opening - {EXCLUDING})
        wording.subject = fitted(subject, kind, self._vocabulary)
        wording.addends = self._addends(wording, [before, *earlier[:1], after], kind)

    def _may_leave_segment(self, own: Subject, index: int) -> bool:
        """In "Asia grew 5%, while net debt fell" the second figure need not be Asia's."""
        since = self._tokens[self._places[index - 1] if index else 0 : self._places[index]]
        is_vague = any(t.role is Role.SEGMENT and t.text.islower() for t in since)
        return bool(index and (own.words or is_vague or names_of(since, Role.CLAUSE)))

    def _own_subject(self, before: Sequence[Token], after: Sequence[Token], kind: Kind) -> Subject:
        left = head_of(before, kind, self._vocabulary)
        right = head_of(after, kind, self._vocabulary)
        counts = kind is Kind.NUMBER and after and after[0].role is Role.WORD
        is_money = left and self._vocabulary.metrics[left.name].unit == "money"
        if counts and is_money and after[0].text.endswith("s"):
            # In "Sales: three brands make up" the three are no sales.
            return subject_of(after, right)._replace(nearby=all_terms_of(before))
        if left and right and left.role is Role.VERB and left.name == "debt_repaid":
            # "Repaid $2 billion of debt"
            return subject_of(before, left)
        if left and right and left.role is Role.METRIC:
            # "Cash flow covered $2 billion of capex" is about capex; "capex of $2 billion for
            # stores" and "capex rose 5% on higher sales" are too.
            link = [t.text for t in after[: after.index(right)] if t.role not in NOUN_PHRASE]
            spoken = [t for t in before if t.role not in _SILENT]
            stated = spoken[-1].role in {Role.OF, Role.TO, Role.BY} | _MOVES
            if stated or right.role is Role.VERB or link not in ([], ["of"], ["in"]):
                right = None
        if right and (not left or right.role is Role.METRIC):
            subject = subject_of(after, right)._replace(guessed=right.role is Role.VERB)
            scope = subject_of(before, None)
            if left is None and not terms_of(before) and scope.bases:
                subject = subject._replace(bases=subject.bases | scope.bases)
            return _with_scope(subject, scope)._replace(
                bases=subject.bases | (scope.bases if left is None else NO_TERMS)
            )
        if left is None:
            return subject_of([*before, *after], None)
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
            between = self._tokens[self._places[other] : self._places[index]]
            marks = "".join(t.name for t in between if t.role is Role.MARK and t.name in "()")
            if not (marks.startswith(")") and other):
                # In "$8 billion, or $2 a share, against $9 billion" the last is no EPS.
                source = self._read[other].follows
                unlike = self._kinds[other] is not self._kinds[index]
                if source is not None and unlike and self._kinds[source] is self._kinds[index]:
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
        self, wording: Wording, clauses: list[Sequence[Token]], kind: Kind
    ) -> tuple[Subject, ...]:
        """The other parts of "dividends and buybacks came to" or "together with dividends"."""
        subject = wording.subject
        for clause in clauses:
            joins = [n for n, t in enumerate(clause) if t.role in (Role.AND, Role.PLUS)]
            if not joins:
                continue
            edges = zip([-1, *joins], [*joins, len(clause)], strict=True)
            parts = [self._subject(clause[a + 1 : b], kind) for a, b in edges]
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

    def _read_movement(
        self, wording: Wording, index: int, before: Sequence[Token], earlier: list[Sequence[Token]]
    ) -> None:
        if wording.form is not Form.LEVEL:
            return
        at, kind = self._places[index], self._kinds[index]
        previous = self._read[index - 1] if index else None
        metric = self._vocabulary.metrics.get(wording.subject.metric or "")
        # A percentage of something that is no percentage tells a change or a share.
        is_rate = kind is Kind.PERCENT and not (metric and metric.unit in ("percent", "ratio"))
        is_rate = is_rate or (kind is Kind.PERCENT and bool(metric and metric.growth))
        spoken = _spoken(before)
        moves = [token for token in before if token.role in _MOVES]
        leads_to = bool(spoken) and spoken[-1].role is Role.TO
        move = self._move_after(at, is_rate)
        if not move and not (leads_to or wording.baseline):
            move = _move_before(spoken, loosely=is_rate or kind is Kind.POINTS)
            if not move and (is_rate or not spoken) and not names_of(before, Role.SHARE):
                near = earlier[0] if earlier and not terms_of(before) else ()
                move = _move_before([t for t in near if t.role not in _SILENT], loosely=is_rate)
        if not move and is_rate:
            # "Growth slowed to 3%" is a rise of 3%.
            move = next((t for t in moves if t.role in (Role.CHANGE, Role.CAGR)), None)
        if move:
            near = [*before, *self._after(at), *_flat(earlier)]
            cagr = kind is Kind.PERCENT and names_of(near, Role.CAGR)
            wording.form = Form.CAGR if cagr else Form.CHANGE
            wording.moves(move)
        elif previous and self._repeats_form(wording, index, spoken, is_rate):
            wording.form, wording.other = previous.form, previous.other
            wording.direction = 0 if wording.baseline else previous.direction
            wording.judged = previous.judged
        elif kind is Kind.POINTS:
            wording.form = Form.CHANGE
        elif is_rate and self._is_part_of_previous(before, at):
            wording.form = Form.SHARE
        elif leads_to and not (previous and previous.form is Form.CHANGE and not moves):
            moves = moves or [t for clause in earlier[:1] for t in clause if t.role in _MOVES]
            if moves:
                wording.moves(moves[-1])
            elif previous and previous.baseline:
                wording.direction, wording.judged = previous.direction, previous.judged
        elif wording.baseline and not previous and moves:
            wording.moves(moves[-1])

    def _read_share_moving(self, wording: Wording, index: int, before: Sequence[Token]) -> None:
        """In "costs were 20% of sales, down 40 bps from 20.4%" all three are of that share."""
        kind = self._kinds[index]
        source = None if wording.follows is None else self._read[wording.follows]
        if kind is Kind.POINTS and (at := _index(before, Role.AS_SHARE)) is not None:
            wording.subject, wording.other = (
                self._subject(before[:at]),
                self._subject(before[at + 1 :]),
            )
        elif source and source.other and source.form is not Form.GAP and not wording.other:
            if kind is Kind.POINTS:
                wording.other = source.other
            elif kind is Kind.PERCENT and wording.form is Form.LEVEL:
                wording.form, wording.other = Form.SHARE, source.other

    def _read_cause(
        self,
        wording: Wording,
        before: Sequence[Token],
        after: Sequence[Token],
        earlier: list[Sequence[Token]],
    ) -> None:
        """For "currency cut sales by 2%" and "price added 2 points to growth"."""
        move = next(
            (n for n, token in enumerate(before) if token.role in (Role.UP, Role.DOWN)), None
        )
        if wording.form is not Form.CHANGE or move is None:
            return
        agent = before[:move] if terms_of(before[:move]) else _flat(earlier[:1])
        acts_on = head_of(before[move + 1 :], None, self._vocabulary)
        is_transitive = acts_on and before[move + 1].role not in (Role.IN, Role.OF)
        is_added_to = after and after[0].role is Role.TO and head_of(after, None, self._vocabulary)
        causes = terms_of(t for t in agent if t.role in (Role.WORD, Role.METRIC))
        if causes and (is_transitive or is_added_to) and not names_of(agent, Role.SEGMENT):
            subject = wording.subject
            words = subject.words | causes - set(subject.metrics)
            wording.effect, wording.subject = True, subject._replace(words=words)

    def _move_after(self, at: int, is_rate: bool) -> Token | None:
        """As in "a 5% increase", "12% revenue growth" and "$3 million lower"."""
        after = self._after(at)
        leads_on = self._role(at + len(after) + 1) is Role.FIGURE
        for n, token in enumerate(after):
            if token.role in _MOVES or token.role in (Role.MORE, Role.LESS):
                rest = {t.role for t in after[n + 1 :]} - _SILENT
                if leads_on and (rest <= {Role.BY} or (not is_rate and rest <= _LEADS_ON)):
                    return None
                is_verb = token.text.lower() in ("up", "down") or token.text.endswith(("ed", "ing"))
                return None if is_verb and not is_rate else token
            if token.role not in (NOUN_PHRASE if is_rate else ()) and token.role not in _BETWEEN:
                break
        return None

    def _repeats_form(
        self, wording: Wording, index: int, spoken: Sequence[Token], is_rate: bool
    ) -> bool:
        """As in "rose $5 million, or 3%", "grew 3%, against 5%" and "Asia grew 3%, Europe 2%"."""
        previous, kind = self._read[index - 1], self._kinds[index]
        if previous.form is Form.LEVEL or (spoken and spoken[-1].role is Role.TO):
            return False
        if spoken and spoken[-1].text == "at" and not is_rate:
            return False
        alike = kind is self._kinds[index - 1]
        if wording.baseline:
            return alike and (is_rate or previous.form is Form.SHARE)
        between = self._tokens[self._places[index - 1] + 1 : self._places[index]]
        if all(t.role in (Role.OR, Role.FILLER, Role.PER_SHARE) or t.name in ",(" for t in between):
            return previous.form is not Form.SHARE or alike
        own = self._tokens[self._start_of_clause(self._places[index]) : self._places[index]]
        has_verb = any(t.role is Role.FILLER and t.name != "the" for t in own[-len(between) :])
        if kind is Kind.PERCENT and is_rate and not has_verb:
            return alike and not names_of(between, Role.SHARE)
        return alike and not terms_of(between) and not has_verb

    def _is_part_of_previous(self, before: Sequence[Token], at: int) -> bool:
        opener = self._role(self._start_of_clause(at) - 1)
        return opener is Role.OF_WHICH or bool(names_of(before, Role.SHARE))

    def _read_stance(
        self,
        wording: Wording,
        before: Sequence[Token],
        after: Sequence[Token],
        earlier: list[Sequence[Token]],
        at: int,
    ) -> None:
        own = [*before, *after]
        words = {word for token in own for word in token.text.lower().replace("-", " ").split()}
        wording.negative = bool(words & self._vocabulary.negative_words)
        wording.unsigned = bool(words & {"benefit", "credit", "release", "reversal", "impact"})
        wording.denied = (
            bool(names_of([t for t in before if t.role not in _SILENT][-2:], Role.NEGATION))
            and before[-1].name != "the"
        )
        wording.combined = bool(names_of(own, Role.TOGETHER)) and not wording.addends
        whole = self._after(at)
        # "$2.76 beat the consensus" is no estimate, and "5% above the consensus" rests on one.
        reach = whole if wording.form is not Form.LEVEL else after
        inherited = wording.follows is not None and self._read[wording.follows].outside
        wording.outside = inherited or _is_outside([*before, *reach, *_flat(earlier)])
        opening = self._tokens[: self._places[0]]
        if _is_outside(opening) and not any(t.name == ";" for t in self._tokens[:at]):
            wording.outside = wording.outside or not wording.baseline

    # Several figures

    def _pair_lists(self) -> None:
        """Match "A and B" with "$1 and $2", which "respectively" may or may not spell out."""
        first = 0
        while first < len(self._places):
            last = first
            while last + 1 < len(self._places) and self._is_listed(last + 1):
                last += 1
            if last > first:
                self._pair(range(first, last + 1))
            first = last + 1

    def _is_listed(self, index: int) -> bool:
        between = self._tokens[self._places[index - 1] + 1 : self._places[index]]
        joined = all(t.role in (Role.AND, Role.PER_SHARE) or t.name == "," for t in between)
        return joined and bool(between) and self._kinds[index] is self._kinds[index - 1]

    def _pair(self, group: range) -> None:
        start = self._places[group[0] - 1] + 1 if group[0] else 0
        lead = self._tokens[start : self._places[group[0]]]
        end = self._places[group[-1] + 1] if group[-1] + 1 < len(self._places) else None
        trail = self._tokens[self._places[group[-1]] + 1 : end]
        kind, shared = self._kinds[group[0]], self._read[group[0]].subject
        for tokens in (lead, trail):
            items = _listed_items(tokens, len(group))
            if not items:
                continue
            listed = [token for item in items for token in item]
            common = self._subject([t for t in (*lead, *trail) if t not in listed], kind)
            parts = [self._subject(item, kind) for item in items]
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

    def _share_subjects(self) -> None:
        """Give a figure that comes before its subject that of the figure or the clause after it."""
        for index in reversed(range(len(self._read))):
            wording = self._read[index]
            later = self._read[index + 1] if index + 1 < len(self._read) else None
            gap = self._tokens[self._places[index] + 1 :]
            gap = gap[: next((n for n, t in enumerate(gap) if t.role is Role.FIGURE), len(gap))]
            if wording.other and wording.other.is_empty and not wording.other.whole and later:
                if all(token.role in _SILENT | {Role.OF} for token in gap):
                    wording.other = later.subject
            elif wording.subject.is_empty and not wording.addends and not self._has_pronoun(index):
                # "At $5 billion, revenue was flat."
                subject = self._subject(gap, self._kinds[index])
                if subject.metrics and gap[0].name == ",":
                    wording.subject = subject

    def _has_pronoun(self, index: int) -> bool:
        return bool(names_of(self._tokens[: self._places[index]], Role.PRONOUN))


_BETWEEN = frozenset({Role.PERIOD, Role.PER_SHARE, Role.BASIS, Role.REPORTED})
_REASONS = frozenset({Role.BY, Role.MORE, Role.LESS, Role.UP, Role.DOWN, Role.CHANGE, Role.TO})


def _with_gains(tokens: Sequence[Token], kinds: Sequence[Kind]) -> list[Token]:
    """ "A gain of 5%" is a rise, though "a gain of $5 million" is a profit."""
    marked = list(tokens)
    places = (at for at, token in enumerate(tokens) if token.role is Role.FIGURE)
    for at, kind in zip(places, kinds, strict=True):
        for near in (at - 2, at + 1) if kind.is_ratio else ():
            if 0 <= near < len(tokens) and tokens[near].text == "gain":
                marked[near] = tokens[near]._replace(role=Role.UP)
    return marked


def _spoken(tokens: Sequence[Token]) -> list[Token]:
    """Without the words that say nothing, such as the last of "down to between"."""
    return [t for t in tokens if t.role not in _SILENT and t.text != "between"]


def _index(tokens: Sequence[Token], role: Role) -> int | None:
    return next((at for at, token in enumerate(tokens) if token.role is role), None)


def _flat(clauses: Iterable[Sequence[Token]]) -> list[Token]:
    return [token for clause in clauses for token in clause]


def _is_outside(tokens: Iterable[Token]) -> bool:
    return any(token.role is Role.OUTSIDE for token in tokens)


def joins_ratio(tokens: Sequence[Token], at: int) -> bool:
    """For the "to" of "capex to sales" and the stroke of "capex/sales"."""
    joins = tokens[at].role is Role.TO or tokens[at].name == "/"
    sides = tokens[max(at - 1, 0)], *tokens[at + 1 : at + 3]
    return joins and sides[0].role is Role.METRIC and any(t.role is Role.METRIC for t in sides[1:])


def _move_before(spoken: Sequence[Token], *, loosely: bool) -> Token | None:
    """The word that makes the next figure a change. `loosely`, any in the clause does."""
    for at in reversed(range(len(spoken))):
        token, rest = spoken[at], spoken[at + 1 :]
        by = bool(rest) and rest[-1].role is Role.BY
        if token.role in (Role.MORE, Role.LESS) and by:
            return token
        if token.role in _MOVES:
            # "An increase in sales of $5 million" is a change; "rising sales of $5 million" is not.
            tied = not terms_of(rest) or by or rest[0].text == "in"
            ends_at = bool(rest) and rest[-1].text == "at" and not loosely
            return token if (tied or loosely) and not ends_at else None
    return None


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


def _listed_items(tokens: Sequence[Token], count: int) -> list[Sequence[Token]]:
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


_NAMING = CONTENT | {Role.BASIS}


def wording_of(tokens: Sequence[Token], kind: Kind, vocabulary: Vocabulary) -> Wording:
    """What some words, such as a label, would say of a figure that followed them."""
    words = [
        token for token in tokens if token.role not in (Role.MARK, Role.FIGURE) or token.name == "/"
    ]
    end = words[-1].end if words else 0
    [wording] = read_wording([*words, Token(end, end, Role.FIGURE, "", "")], [kind], vocabulary)
    return wording
