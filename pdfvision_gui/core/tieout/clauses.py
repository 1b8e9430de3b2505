"""Which tokens of a sentence belong to each of its figures."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from pdfvision_gui.core.tieout.subjects import NOUN_PHRASE, Subject, names_of, subject_of
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken, Vocabulary
from pdfvision_gui.core.tieout.wording import COMPARES, MOVES, head_of

_ASIDES = frozenset({Role.ASIDE, Role.RELATIVE, Role.OF_WHICH})
LEADS_ON = frozenset({Role.TO, Role.FROM, Role.VERSUS, Role.BY, Role.OR})
_WAYS = {
    **dict.fromkeys(("positive", "favorable", "favourable"), Role.UP),
    **dict.fromkeys(("negative", "adverse", "unfavorable", "unfavourable"), Role.DOWN),
}
_BREAKS = frozenset(",;:()[]—–-=≈|+÷*×")


class Clauses:
    def __init__(
        self, tokens: Sequence[RoleToken], kinds: Sequence[Kind], vocabulary: Vocabulary
    ) -> None:
        self.tokens: Sequence[RoleToken] = _with_gains(tokens, kinds)
        self.kinds, self.vocabulary = kinds, vocabulary
        self.places = [at for at, token in enumerate(tokens) if token.role is Role.FIGURE]
        """Where each figure stands among the tokens."""

    def role(self, at: int) -> Role | None:
        return self.tokens[at].role if 0 <= at < len(self.tokens) else None

    def subject(self, tokens: Sequence[RoleToken], kind: Kind | None = None) -> Subject:
        return subject_of(tokens, head_of(tokens, kind, self.vocabulary))

    def after(self, at: int) -> Sequence[RoleToken]:
        """What follows a figure, up to the next one or the end of its clause."""
        end = at + 1
        while end < len(self.tokens) and not (
            self.tokens[end].role is Role.FIGURE or self._is_break(end)
        ):
            end += 1
        return self.tokens[at + 1 : end]

    def attached(self, at: int) -> Sequence[RoleToken]:
        """The words after a figure that say what it is: "of free cash flow", "employees"."""
        after = self.after(at)
        leads_on = self.role(at + len(after) + 1) is Role.FIGURE
        stops = MOVES | COMPARES | {Role.VERSUS, Role.OR, Role.COVERS, Role.SHARE, Role.PLUS}
        if leads_on and self.role(at + 1) is Role.TOGETHER:
            return ()  # "$1 and $2 together make up"
        is_noun = self.role(at + 2) is Role.IN and self.role(at + 3) is Role.METRIC
        skip = 1 if after and after[0].role in MOVES | COMPARES and (is_noun or not leads_on) else 0
        end = next((n for n, t in enumerate(after) if n >= skip and t.role in stops), len(after))
        verbs = (
            n
            for n, t in enumerate(after[:end])
            if t.role in (Role.WORD, Role.ACTION) and t.text.endswith("ed")
        )
        verb = next(verbs, end)
        if leads_on and names_of(after[verb:end], Role.METRIC):
            # In "capex of $2 million dragged cash flow down to" the cash flow is the next one's.
            return after[:verb]
        if not leads_on or end < len(after):
            return after[:end]
        if after and after[-1].role in LEADS_ON:
            return after[:-1]
        # Of the words between two figures, the first keeps only "of revenue" or "employees".
        tied = bool(after) and after[0].text in ("of", "in")
        inside = takewhile(lambda t: t.role in NOUN_PHRASE or t.name == "-", after[tied:])
        end = tied + len(list(inside))
        if end == len(after) or (after[end].role is Role.OF and end == len(after) - 1):
            return ()
        return after[:end]

    def start_of_clause(self, at: int, *, ands: bool = True) -> int:
        while at and not (
            (ands or self.tokens[at - 1].role is not Role.AND) and self._is_break(at - 1)
        ):
            at -= 1
        return at

    def earlier_clauses(self, start: int, taken: int) -> list[Sequence[RoleToken]]:
        """Those since the last figure, the nearest first, but asides after all others."""
        main: list[Sequence[RoleToken]] = []
        asides: list[Sequence[RoleToken]] = []
        while start > taken:
            first = max(self.start_of_clause(start - 1), taken)
            opener = self.tokens[first - 1] if first else None
            aside = opener and (opener.role in _ASIDES or opener.name == "(")
            (asides if aside else main).append(self.tokens[first : start - 1])
            start = first
        return [clause for clause in main + asides if clause]

    def _is_break(self, at: int) -> bool:
        token = self.tokens[at]
        if token.role is Role.MARK:
            return token.name in _BREAKS and not self._is_hyphen(at)
        if token.role is Role.AND:
            # "And" joins two clauses once the first has had its figure.
            before = self.tokens[self.start_of_clause(at, ands=False) : at]
            return any(t.role is Role.FIGURE for t in before) and not self._joins_metrics(at)
        if token.role is Role.OF_WHICH and self.role(at - 1) is Role.FIGURE:
            # "$5 million of it in dividends"
            is_money = self.kinds[self.places.index(at - 1)] is Kind.MONEY
            return "wh" in token.text or not (is_money or self.role(at + 1) is Role.IN)
        if token.role is Role.COMPANY or token.text in ("it", "we", "they"):
            # "After capex the company had" starts anew after the aside.
            first = at - 1 - (self.tokens[at - 1].name == "the")
            opener = self.tokens[first - 1].text.lower() if first > 0 else ""
            return self.role(first) is Role.METRIC and opener == "after"
        return token.role in _ASIDES or token.role is Role.CLAUSE

    def _joins_metrics(self, at: int) -> bool:
        """As in "$5 million of goodwill and intangibles.", where no other figure follows."""
        roles = [self.role(n) for n in range(at - 3, at + 2)]
        opens = roles[0] is Role.FIGURE and roles[1] in (Role.OF, Role.IN)
        rest = takewhile(lambda t: t.name not in (",", ";"), self.tokens[at + 1 :])
        joins = opens and roles[2] is roles[4] is Role.METRIC
        return joins and all(t.role is not Role.FIGURE for t in rest)

    def _is_hyphen(self, at: int) -> bool:
        """As in "100-word chunks"."""
        around = self.tokens[at - 1 : at + 2]
        touching = len(around) == 3 and around[0].end + 1 == around[2].start
        return touching and around[1].name == "-" and around[2].role is not Role.FIGURE


def _with_gains(tokens: Sequence[RoleToken], kinds: Sequence[Kind]) -> list[RoleToken]:
    """ "A gain of 5%" is a rise, and "a negative impact of 5%" a fall. Of money, they are not."""
    marked = list(tokens)
    places = (at for at, token in enumerate(tokens) if token.role is Role.FIGURE)
    for at, kind in zip(places, kinds, strict=True):
        verb = at - 1 - (tokens[at - 1].text == "it")
        is_cause = verb > 0 and tokens[verb - 1].role is Role.WORD
        if is_cause and tokens[verb].text == "cost" and (kind.is_ratio or verb < at - 1):
            # "Currency cost 2 points"
            marked[verb] = tokens[verb]._replace(role=Role.DOWN)
        is_lost = verb > 0 and tokens[verb].text == "lost"
        is_money = kind in (Kind.MONEY, Kind.PER_SHARE)
        if is_lost and (not is_money or tokens[verb - 1].role is Role.METRIC):
            # "Profit lost $5 million" and "it lost 200 stores" tell of no loss.
            marked[verb] = tokens[verb]._replace(role=Role.DOWN, name=Role.DOWN.value)
        for near in (at - 2, at + 1) if kind.is_ratio else ():
            word = tokens[near].text if 0 <= near < len(tokens) else ""
            said = {token.text for token in tokens[max(near - 3, 0) : near]}
            if word == "gain":
                marked[near] = tokens[near]._replace(role=Role.UP)
            elif word in ("impact", "impacts", "effect") and not said.isdisjoint(_WAYS):
                marked[near] = tokens[near]._replace(role=_WAYS[min(said & _WAYS.keys())])
    return marked
