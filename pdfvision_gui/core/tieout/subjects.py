"""What a figure is about: a metric, of some segment, on some basis, narrowed by other words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken, is_possessive, spelled

Terms = frozenset[str]

NO_TERMS: Terms = frozenset()
CONTENT = frozenset({Role.WORD, Role.METRIC, Role.SEGMENT})
NOUN_PHRASE = CONTENT | {Role.BASIS, Role.TOTAL, Role.REPORTED, Role.PART, Role.COMPANY}
PREPOSITIONS = frozenset({Role.OF, Role.IN, Role.FROM, Role.TO, Role.PER})
EXCLUDING = "excluding"
"""The basis of "sales excluding fuel"."""
SEGMENTS = "segments"
"""That of "segment profit": of all segments together, before what the group alone bears."""
ATTRIBUTABLE = "attributable"
"""That of a profit without the minorities' share. Writers seldom say so, but then mean it."""


class Subject(NamedTuple):
    """Words are stems, and a segment is its stems with spaces between them."""

    metrics: tuple[str, ...] = ()
    """The likeliest first."""
    guessed: bool = False
    """The metrics come from a verb or from other clauses, and the writer may mean another."""
    segments: Terms = NO_TERMS
    bases: Terms = NO_TERMS
    words: Terms = NO_TERMS
    """The rest of its noun phrase: "markets" in "markets revenue"."""
    names: Terms = NO_TERMS
    """The proper names in its clause."""
    actors: Terms = NO_TERMS
    """Those of them that own it or do something: "Acme" in "Acme earned"."""
    spelled: Terms = NO_TERMS
    """The words in which the metric is named."""
    nearby: Terms = NO_TERMS
    """The other words of its clause."""
    context: Terms = NO_TERMS
    """The words of the sentences and headings around it."""
    likely_segments: Terms = NO_TERMS
    """Named by a heading over it."""
    possible_segments: Terms = NO_TERMS
    """Named in the sentence before."""
    whole: bool = False
    """It says "total" or "the company", so that no segment carries over to it."""
    text: str = ""

    @property
    def metric(self) -> str | None:
        return self.metrics[0] if self.metrics else None

    @property
    def is_empty(self) -> bool:
        return not (self.metrics or self.segments or self.words)

    @property
    def terms(self) -> Terms:
        return self.words.union(self.metrics, self.bases, *map(str.split, self.segments))

    def of_metric(self, metric: str) -> Subject:
        """Another metric of the same segment, on the same basis."""
        return self._replace(
            metrics=(metric,), guessed=False, spelled=NO_TERMS, text=metric.replace("_", " ")
        )

    def as_part_of(self, whole: Subject) -> Subject:
        """ "Asia" in "Asia was 40% of sales" is Asia's sales."""
        is_slice = self.segments or self.words
        if not whole.metrics or (self.metrics and not (self.guessed and is_slice)):
            return self
        # The words are all that tells the part from the whole, so each of them counts.
        names = self.names if self.segments else self.words
        return self._replace(metrics=whole.metrics, guessed=False, bases=whole.bases, names=names)

    def scopes(self) -> Iterator[Subject]:
        """Each segment that it may be of, and the whole, so that no calculation mixes them."""
        plain = self._replace(likely_segments=NO_TERMS, possible_segments=NO_TERMS)
        if self.segments or self == plain:
            yield self
            return
        if self.likely_segments:
            yield plain._replace(segments=self.likely_segments)
        yield plain
        for segment in sorted(self.possible_segments):
            yield plain._replace(segments=frozenset({segment}))

    def of_group(self) -> Subject:
        """The same metric for the whole company."""
        return Subject(self.metrics, bases=self.bases, whole=True)


def terms_of(tokens: Iterable[RoleToken]) -> Terms:
    """The words that could help to tell one subject from another."""
    terms: set[str] = set()
    for token in tokens:
        if token.role in CONTENT or token.role is Role.VERB:
            terms.update(token.name.split())
    return frozenset(terms)


def all_terms_of(tokens: Sequence[RoleToken]) -> Terms:
    """With the single words of each metric's name, which a writer may put in another order."""
    names = (spelled(token.text) for token in tokens if token.role is Role.METRIC)
    return terms_of(tokens).union(names_of(tokens, Role.ACTION), *names)


def names_of(tokens: Iterable[RoleToken], role: Role) -> Terms:
    return frozenset(token.name for token in tokens if token.role is role)


def subject_of(tokens: Sequence[RoleToken], head: RoleToken | None) -> Subject:
    """The subject that `tokens` name. `head` is the one among them that names its metric."""
    cut = next((at for at, t in enumerate(tokens) if t.role is Role.EXCLUDING), len(tokens))
    if not cut and tokens[-1:] and tokens[-1].role is Role.OF:
        cut = len(tokens)  # In "excluding costs of $5 million" the figure is what is left out.
    phrase = _noun_phrase(tokens, head) if head and head.role is Role.METRIC else tokens
    if head and head.role is Role.VERB:
        # In "the bank earned" the bank narrows nothing.
        phrase = [t for t in tokens if t.start >= head.start or not t.text.islower()]
    narrowing = [t for t in phrase if t.role in (Role.WORD, Role.METRIC) and t is not head]
    words = terms_of(narrowing)
    shown = [t for t in tokens if t.role in NOUN_PHRASE and (t in phrase or t.role in _QUALIFIERS)]
    return Subject(
        metrics=(head.name,) if head else (),
        segments=names_of(tokens[:cut], Role.SEGMENT),
        bases=names_of(tokens, Role.BASIS)
        | ({EXCLUDING} if tokens[cut:] else NO_TERMS)
        | implied_bases(tokens, head),
        words=words,
        names=terms_of(t for t in tokens if _is_name(t)),
        actors=_actors(tokens),
        spelled=spelled(head.text) if head else NO_TERMS,
        nearby=all_terms_of([t for t in tokens if t is not head]) - words,
        whole=any(t.role in (Role.TOTAL, Role.COMPANY) for t in tokens),
        text=" ".join(dict.fromkeys(t.text for t in shown if t.role is not Role.COMPANY)),
    )


def implied_bases(tokens: Sequence[RoleToken], head: RoleToken | None) -> Terms:
    """Those that tell one profit from another, and are no more than a word in its name."""
    if head and head.name in ("net_income", "profit", "equity"):
        is_said = any(re.search(r"(?i)attributable|applicable", token.text) for token in tokens)
        return frozenset({ATTRIBUTABLE}) if is_said else NO_TERMS
    if head is None or head.name not in ("operating_income", "operating_margin", "ebitda"):
        return NO_TERMS
    words = (token.text.lower() for token in tokens if token.start <= head.start)
    is_said = any(word.startswith("segment") for word in words)
    return frozenset({SEGMENTS}) if is_said and not names_of(tokens, Role.SEGMENT) else NO_TERMS


_QUALIFIERS = (Role.SEGMENT, Role.BASIS)


def _noun_phrase(tokens: Sequence[RoleToken], head: RoleToken) -> Sequence[RoleToken]:
    """The words before `head`, and what a preposition ties to it: "net revenue from cards"."""
    first = last = tokens.index(head)
    while first and tokens[first - 1].role in NOUN_PHRASE | {Role.PERIOD}:
        # In "the sale pushed debt up" the phrase starts after the verb.
        is_verb = tokens[first - 1].role is Role.WORD and tokens[first - 1].text.endswith("ed")
        if is_verb and first > 1 and tokens[first - 2].role in CONTENT:
            break
        first -= 1
    tied = False
    for at in range(last + 1, len(tokens)):
        role = tokens[at].role
        if role in PREPOSITIONS or role is Role.EXCLUDING:
            tied = True
        elif role in NOUN_PHRASE and (tied or not _may_be_verb(tokens[at])):
            last = at
        elif role is not Role.PERIOD and tokens[at].name != "the" and role is not Role.PRONOUN:
            break
    return tokens[first : last + 1]


def _may_be_verb(token: RoleToken) -> bool:
    """True for "ballooned" in "sales ballooned", and false for "payments" in "cash payments"."""
    return token.role is Role.WORD and token.text.endswith(("ed", "ing", "ly"))


def _is_name(token: RoleToken) -> bool:
    """The capital of a sentence's first word proves nothing."""
    is_capital = token.role is Role.WORD and token.text[0].isupper()
    return is_capital and bool(token.start or is_possessive(token) or not token.text[1:].islower())


def _actors(tokens: Sequence[RoleToken]) -> Terms:
    actors = []
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        acts = after is not None and after.role in (Role.VERB, Role.FILLER, Role.REPORTED)
        # "Shedding the" and "Overall a" open a sentence, and are nobody.
        opens = after is not None and after.text in ("the", "a", "an")
        acts = acts and not (opens or (token.text.endswith(("ing", "ly")) and not token.start))
        owns = is_possessive(token) or (before is not None and before.text in ("at", "for"))
        if token.role is Role.WORD and token.text[0].isupper() and (acts or owns):
            actors.append(token)
    return terms_of(actors)
