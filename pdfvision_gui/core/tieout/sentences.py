"""Read what a sentence says of each of its figures."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pdfvision_gui.core.tieout.clauses import Clauses
from pdfvision_gui.core.tieout.movements import MovementReader
from pdfvision_gui.core.tieout.naming import SubjectReader
from pdfvision_gui.core.tieout.subjects import (
    NOUN_PHRASE,
    Subject,
    all_terms_of,
    names_of,
    terms_of,
)
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken, Vocabulary
from pdfvision_gui.core.tieout.wording import (
    COMPARES,
    MOVES,
    SILENT,
    Form,
    Wording,
    direction_of,
    flat,
    joins_ratio,
    spoken_words,
)


def read_wording(
    tokens: Sequence[RoleToken], kinds: Sequence[Kind], vocabulary: Vocabulary
) -> list[Wording]:
    """One for each token that is a figure. `kinds` are those of the figures."""
    return _WordingReader(Clauses(tokens, kinds, vocabulary)).read()


def wording_of(tokens: Sequence[RoleToken], kind: Kind, vocabulary: Vocabulary) -> Wording:
    """What some words, such as a label, would say of a figure that followed them."""
    words = [
        token for token in tokens if token.role not in (Role.MARK, Role.FIGURE) or token.name == "/"
    ]
    end = words[-1].end if words else 0
    [wording] = read_wording([*words, RoleToken(end, end, Role.FIGURE, "", "")], [kind], vocabulary)
    return wording


class _WordingReader:
    def __init__(self, clauses: Clauses) -> None:
        self._clauses, self._vocabulary = clauses, clauses.vocabulary
        self._read: list[Wording] = []
        self._subjects = SubjectReader(clauses, self._read)
        self._movements = MovementReader(clauses, self._read)
        self._taken = 0
        """The tokens before this one belong to figures that have been read."""

    def read(self) -> list[Wording]:
        for index in range(len(self._clauses.places)):
            self._read.append(self._wording(index))
        self._subjects.pair_lists()
        self._subjects.share_subjects()
        terms = all_terms_of(self._clauses.tokens)
        for wording in self._read:
            wording.subject = wording.subject._replace(context=terms)
        return self._read

    def _wording(self, index: int) -> Wording:
        at, kind = self._clauses.places[index], self._clauses.kinds[index]
        start = max(self._clauses.start_of_clause(at), self._taken)
        before, after = self._clauses.tokens[start:at], self._clauses.attached(at)
        earlier = self._clauses.earlier_clauses(start, self._taken)
        wording = Wording()
        spoken = spoken_words(before)
        last = spoken[-1].role if spoken else None
        # "Above the 31% of 2020" names a baseline, and "less than 1%" does not.
        is_bound = (
            last is Role.VERSUS
            and spoken[-2:-1]
            and spoken[-2].role in COMPARES
            and before[-1].text == "than"
        )
        is_measured = (
            last in COMPARES and before[-1].role in (Role.FILLER, Role.PERIOD) and index > 0
        )
        wording.baseline = (
            (last in (Role.FROM, Role.VERSUS) and not is_bound)
            or is_measured
            or (last is Role.OF and index > 0 and bool(names_of(before, Role.VERSUS)))
        )
        if not spoken and earlier and self._clauses.tokens[start - 1].name in ":=(":
            # "Revenue growth: 12%" says all before its colon.
            before = earlier.pop(0)
        elif not terms_of(before) and earlier and names_of(earlier[0], Role.AS_SHARE):
            before = [*earlier.pop(0), *before]
        elif earlier and earlier[0][0].role is Role.AS_SHARE and kind.is_ratio:
            # "As a percentage of sales, costs were"
            before = [*before, *earlier.pop(0)]
        said = before
        before, after = self._split_off_other(wording, kind, before, after, at)
        self._subjects.name(wording, index, before, after, earlier)
        goes_on = self._clauses.role(at + len(self._clauses.after(at))) is Role.TO
        moved = last is Role.FROM and (goes_on or any(token.role in MOVES for token in before))
        if wording.baseline and index and wording.follows is None and not moved:
            # In "cash of $2 billion against debt of $5 billion" the debt is not last year's.
            previous = self._read[index - 1].subject
            alike = wording.subject[:3] == previous[:3] and kind is self._clauses.kinds[index - 1]
            wording.baseline = alike or not terms_of([*before, *after])
        self._movements.read_movement(wording, index, before, earlier)
        self._movements.read_share_moving(wording, index, said)
        self._movements.read_cause(wording, before, after, earlier)
        self._read_stance(wording, before, after, earlier, at)
        self._taken = at + 1 + len(self._clauses.attached(at))
        return wording

    def _split_off_other(
        self,
        wording: Wording,
        kind: Kind,
        before: Sequence[RoleToken],
        after: Sequence[RoleToken],
        at: int,
    ) -> tuple[Sequence[RoleToken], Sequence[RoleToken]]:
        """Take what the figure is a share of, or is compared with, out of its own words."""
        is_share = kind in (Kind.PERCENT, Kind.MULTIPLE, Kind.NUMBER)
        for n, token in enumerate(before):
            rest = self._clauses.subject(before[n + 1 :])
            if is_share and token.role is Role.COVERS and self._clauses.role(at + 1) is Role.BY:
                # "Interest was covered 3 times by profit" is profit over interest.
                covered = self._clauses.subject(before[:n])
                previous = self._read[-1].subject if self._read else covered
                wording.form, wording.other = Form.SHARE, previous if covered.is_empty else covered
                return (), self._clauses.after(at)[1:]
            if is_share and token.role in (Role.AS_SHARE, Role.COVERS):
                if rest.is_empty and self._read and names_of(before[n:], Role.PRONOUN):
                    rest = self._read[-1].subject
                wording.form, wording.other = Form.SHARE, rest
                return before[:n], after
            if (
                is_share
                and (kind is not Kind.PERCENT or token.name == "/")
                and joins_ratio(before, n)
            ):
                wording.form, wording.other = Form.SHARE, rest
                return before[:n], after
            compares = token.role in COMPARES and before[-1].role is Role.BY
            if compares and not rest.is_empty:
                wording.form, wording.other = Form.GAP, rest
                wording.direction = direction_of(token)
                return before[:n], after
        whole = self._clauses.after(at)
        if whole and whole[0].role in (Role.MORE, Role.LESS):
            than = next((n for n, t in enumerate(whole) if t.role is Role.VERSUS), 0)
            other = self._clauses.subject(whole[than + 1 :])
            if not other.is_empty and not any(token.role is Role.PERIOD for token in whole):
                wording.form, wording.other = Form.GAP, other
                wording.direction = direction_of(whole[0])
                return before, whole[1:than]
        if kind is Kind.PERCENT and self._is_of_that(at + 1):
            wording.form, wording.other, wording.of_that = Form.SHARE, Subject(), True
            return before, self._clauses.after(at + 1)
        # "The 31% of 2020" and "78% of the time" are no shares.
        what = [t for t in whole[1:] if t.role is not Role.MARK and t.name != "the"]
        is_when = len(what) == 1 and (what[0].role is Role.PERIOD or what[0].text == "time")
        of = bool(whole) and whole[0].role is Role.OF and not is_when
        if (kind is Kind.PERCENT and of) or (kind is Kind.MULTIPLE and terms_of(whole[:4])):
            # In "40% of sales came from Asia" the part follows the whole.
            spoken = next((n for n, t in enumerate(whole) if t.role in NOUN_PHRASE), len(whole))
            inside = NOUN_PHRASE | {Role.PERIOD}
            end = next((n for n in range(spoken, len(whole)) if whole[n].role not in inside), None)
            wording.form, wording.other = Form.SHARE, self._clauses.subject(whole[:end])
            return before, whole[end:] if end else ()
        return before, after

    def _is_of_that(self, at: int) -> bool:
        """For the end of "dividends took 60% of that"."""
        refers = (
            self._clauses.role(at) is Role.OF_WHICH and "wh" not in self._clauses.tokens[at].text
        )
        return (
            refers
            and not terms_of(self._clauses.after(at)[:1])
            and self._clauses.role(at + 1) is not Role.FIGURE
        )

    def _read_stance(
        self,
        wording: Wording,
        before: Sequence[RoleToken],
        after: Sequence[RoleToken],
        earlier: list[Sequence[RoleToken]],
        at: int,
    ) -> None:
        own = [*before, *after]
        words = {word for token in own for word in token.text.lower().replace("-", " ").split()}
        wording.negative = bool(words & self._vocabulary.negative_words)
        wording.unsigned = bool(words & {"benefit", "credit", "release", "reversal", "impact"})
        wording.denied = (
            bool(names_of([t for t in before if t.role not in SILENT][-2:], Role.NEGATION))
            and before[-1].name != "the"
        )
        # "It is not true that sales were"
        denials = (t for t in self._clauses.tokens[:at] if t.role is Role.NEGATION)
        wording.denied = wording.denied or any(t.text.endswith(" that") for t in denials)
        wording.combined = bool(names_of(own, Role.TOGETHER)) and not wording.addends
        whole = self._clauses.after(at)
        # "$2.76 beat the consensus" is no estimate, and "5% above the consensus" rests on one.
        reach = whole if wording.form is not Form.LEVEL else after
        inherited = wording.follows is not None and self._read[wording.follows].outside
        wording.outside = inherited or _is_outside([*before, *reach, *flat(earlier)])
        opening = self._clauses.tokens[: self._clauses.places[0]]
        if _is_outside(opening) and not any(t.name == ";" for t in self._clauses.tokens[:at]):
            wording.outside = wording.outside or not wording.baseline


def _is_outside(tokens: Iterable[RoleToken]) -> bool:
    return any(token.role is Role.OUTSIDE for token in tokens)
