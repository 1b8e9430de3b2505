"""What a sentence says of each figure, in the terms of the vocabulary.

The same rules read a memo's sentences and a source's.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from pdfvision_gui.core.tieout.subjects import NOUN_PHRASE, Subject, Terms
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken, Vocabulary

_JUDGES = frozenset({Role.IMPROVES, Role.WORSENS})
_RISES = frozenset({Role.UP, Role.MORE, Role.BEATS, Role.IMPROVES})
_FALLS = frozenset({Role.DOWN, Role.LESS, Role.TRAILS, Role.WORSENS})
MOVES = frozenset({Role.UP, Role.DOWN, Role.CHANGE, Role.CAGR}) | _JUDGES
COMPARES = frozenset({Role.MORE, Role.LESS, Role.BEATS, Role.TRAILS})
_TIES = frozenset({Role.OF, Role.IN, Role.FROM, Role.PER, Role.EXCLUDING})
_CONSISTS = frozenset({"consist", "consists", "consisted", "consisting", "composed"})
_CAUSES = frozenset({"pushed", "drove", "pulled", "dragged", "sent", "brought", "helped"})
SILENT = frozenset({Role.FILLER, Role.PERIOD, Role.PRONOUN, Role.ACTION})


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
    adds: bool = False
    """Its verb is "added", which in "interest added $5 million" gives a level."""
    combined: bool = False
    """It is the sum of the figures before it: "a combined $5 million"."""

    @property
    def terms(self) -> Terms:
        """Those that went into this reading."""
        parts = filter(None, (self.other, *self.addends))
        return self.subject.terms.union(*(part.terms for part in parts))

    def moves(self, token: RoleToken) -> None:
        self.direction, self.adds = direction_of(token), token.text in ("added", "adding")
        self.judged = token.role in _JUDGES or token.text in ("better", "worse")


def direction_of(token: RoleToken) -> int:
    if token.role is Role.CHANGE:
        return int(token.text.lower().startswith("growth"))
    return (token.role in _RISES) - (token.role in _FALLS)


def head_of(
    tokens: Sequence[RoleToken], kind: Kind | None, vocabulary: Vocabulary
) -> RoleToken | None:
    """The token that names the metric of a figure of this kind, if it follows these tokens."""
    head, tied = None, False
    for at, token in enumerate(tokens):
        if token.role is Role.METRIC and can_measure(token.name, kind, vocabulary):
            # "Revenue from loans" is revenue, and "the loan loss" is not any loss.
            adjoins = head and token.start - head.end < 2
            vague = vocabulary.metrics[token.name].vague and token.name != "margin"
            if not (head and (tied or (vague and (adjoins or is_indefinite(tokens, token))))):
                head = token
        elif token.text in _CAUSES or (token.role is Role.OF and tokens[at - 1].text in _CONSISTS):
            tied = False  # "Debt for the deal pushed interest up", "assets consist of cash"
        elif token.role in _TIES or token.text == "than":
            tied = head is not None
        elif token.role not in NOUN_PHRASE and token.role is not Role.PERIOD:
            tied = tied and (token.name == "the" or token.role is Role.PRONOUN)
    verbs = (t for t in tokens if t.role is Role.VERB and can_measure(t.name, kind, vocabulary))
    return head or next(verbs, None)


def is_indefinite(tokens: Sequence[RoleToken], token: RoleToken) -> bool:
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


def joins_ratio(tokens: Sequence[RoleToken], at: int) -> bool:
    """For the "to" of "capex to sales" and the stroke of "capex/sales"."""
    joins = tokens[at].role is Role.TO or tokens[at].name == "/"
    sides = tokens[max(at - 1, 0)], *tokens[at + 1 : at + 3]
    return joins and sides[0].role is Role.METRIC and any(t.role is Role.METRIC for t in sides[1:])


def spoken_words(tokens: Sequence[RoleToken]) -> list[RoleToken]:
    """Without the words that say nothing, such as the last of "down to between"."""
    return [t for t in tokens if t.role not in SILENT and t.text != "between"]


def flat(clauses: Iterable[Sequence[RoleToken]]) -> list[RoleToken]:
    return [token for clause in clauses for token in clause]
