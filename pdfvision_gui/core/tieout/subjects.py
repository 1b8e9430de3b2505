"""What a figure is about: a metric, of some segment, on some basis, narrowed by other words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pdfvision_gui.core.periods.period import MONTH_NAMES
from pdfvision_gui.core.tieout.vocabulary import (
    Role,
    Token,
    Vocabulary,
    is_possessive,
    spelled,
    stem,
)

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

_WITHIN_NAME = frozenset({Role.AND, Role.OF, Role.PART})
_ADVERB = re.compile(r"[a-z]{3,}(?<!pp)(?<!mi)(?<!mb)(?<!dai)(?<!month)(?<!week)(?<!hour)ly")
_PAST_TENSE = re.compile(r"[a-z]{2,}[^e]ed|threw|drew|kept|sent|brought|became|began|swept|won")
_YEAR = re.compile(r"(?:fy)?(?:19|20)\d\d|\d")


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


def terms_of(tokens: Iterable[Token]) -> Terms:
    """The words that could help to tell one subject from another."""
    terms: set[str] = set()
    for token in tokens:
        if token.role in CONTENT or token.role is Role.VERB:
            terms.update(token.name.split())
    return frozenset(terms)


def all_terms_of(tokens: Sequence[Token]) -> Terms:
    """With the single words of each metric's name, which a writer may put in another order."""
    names = (spelled(token.text) for token in tokens if token.role is Role.METRIC)
    return terms_of(tokens).union(names_of(tokens, Role.ACTION), *names)


def names_of(tokens: Iterable[Token], role: Role) -> Terms:
    return frozenset(token.name for token in tokens if token.role is role)


def subject_of(tokens: Sequence[Token], head: Token | None) -> Subject:
    """The subject that `tokens` name. `head` is the one among them that names its metric."""
    cut = next((at for at, t in enumerate(tokens) if t.role is Role.EXCLUDING), len(tokens))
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


def implied_bases(tokens: Sequence[Token], head: Token | None) -> Terms:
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


def _noun_phrase(tokens: Sequence[Token], head: Token) -> Sequence[Token]:
    """The words before `head`, and what a preposition ties to it: "net revenue from cards"."""
    first = last = tokens.index(head)
    while first and tokens[first - 1].role in NOUN_PHRASE | {Role.PERIOD}:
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


def _may_be_verb(token: Token) -> bool:
    """True for "ballooned" in "sales ballooned", and false for "payments" in "cash payments"."""
    return token.role is Role.WORD and token.text.endswith(("ed", "ing", "ly"))


def _is_name(token: Token) -> bool:
    """The capital of a sentence's first word proves nothing."""
    is_capital = token.role is Role.WORD and token.text[0].isupper()
    return is_capital and bool(token.start or is_possessive(token) or not token.text[1:].islower())


def _actors(tokens: Sequence[Token]) -> Terms:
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


class Glossary:
    """The vocabulary, with what the sources themselves name: the company, segments, acronyms."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        company: str = "",
        abbreviations: Mapping[str, str] | None = None,
        segments: Iterable[str] = (),
    ) -> None:
        self.vocabulary = vocabulary
        self._company = company
        self._company_words = names_of(vocabulary.tokens(company), Role.WORD)
        self.abbreviations = abbreviations or {}
        self.segments = frozenset(segments)
        self._long_forms: dict[str, list[list[str]]] = {}
        for long_form in self.abbreviations.values():
            kept = [token for token in vocabulary.tokens(long_form) if token.role in _KEPT]
            if kept[1:] and all(token.role is Role.WORD for token in kept):
                self._long_forms.setdefault(kept[0].name, []).append([t.name for t in kept])
        self._by_first_word: dict[str, list[list[str]]] = {}
        for segment in sorted(self.segments):
            self._by_first_word.setdefault(segment.split()[0], []).append(segment.split())

    def tokens(
        self, text: str, known: Sequence[Token] = (), *, loosely: bool = False
    ) -> list[Token]:
        """`known` are the text's figures and periods, which become tokens as they are.

        Writers name a segment `loosely`, as "the consumer bank" or "Rigids".
        """
        for start, end, role, *_ in known:
            if role is Role.FIGURE:
                text = f"{text[:start]}{'#' * (end - start)}{text[end:]}"
        tokens = _merged(self.plain_tokens(text), known) if known else self.plain_tokens(text)
        tokens = self._with_acronyms(self._with_segments(tokens, loosely))
        return self._with_actions(tokens) if known else tokens

    def plain_tokens(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        for token in self.vocabulary.tokens(text):
            if token.role is not Role.WORD:
                tokens.append(token)
            elif token.name in self._company_words and not token.text.islower():
                tokens.append(token._replace(role=Role.COMPANY))
            elif long_form := self.abbreviations.get(re.sub(r"['’]?s\Z", "", token.text)):
                parts = (t for t in self.vocabulary.tokens(long_form) if t.role in _KEPT)
                tokens += (token._replace(role=part.role, name=part.name) for part in parts)
            elif _YEAR.fullmatch(token.name) or (
                token.name.isdecimal() and tokens and tokens[-1].text in MONTH_NAMES
            ):
                tokens.append(token._replace(role=Role.FILLER))
            else:
                tokens.append(token)
        return tokens

    def is_nickname(self, word: str) -> bool:
        """Whether a word shortens the company's name, as a ticker or "Amex" does."""
        letters = self._company.lower().removeprefix("the ")
        rest = iter(letters)
        return word[0] == letters[:1] and all(letter in rest for letter in word)

    def _with_actions(self, tokens: list[Token]) -> list[Token]:
        """The vocabulary cannot list every verb and adverb, but their endings give most away."""
        marked = []
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
            ends_phrase = after is None or after.role not in NOUN_PHRASE
            is_plain = token.role is Role.WORD and token.name not in self.vocabulary.synonyms
            if is_plain and _ADVERB.fullmatch(token.text):
                token = token._replace(role=Role.FILLER)
            elif is_plain and ends_phrase and _PAST_TENSE.fullmatch(token.text):
                token = token._replace(role=Role.ACTION)
            elif token.role is Role.BASIS and before and after and after.role is Role.TO:
                # "The rate normalised to 24%"
                is_verb = before.role is Role.METRIC and token.name == "adjusted"
                token = token._replace(role=Role.FILLER) if is_verb else token
            elif token.text == "as" and after and after.role is Role.FIGURE:
                token = token._replace(role=Role.FILLER)
            marked.append(token)
        return marked

    def _with_acronyms(self, tokens: list[Token]) -> list[Token]:
        """A name that has an acronym is one word, and weighs no more than any other."""
        joined: list[Token] = []
        at = 0
        while at < len(tokens):
            token = tokens[at]
            for words in self._long_forms.get(token.name, ()) if token.role is Role.WORD else ():
                count, last = _shared_words(words, tokens, at)
                if count == len(words):
                    text = " ".join(dict.fromkeys(t.text for t in tokens[at : last + 1]))
                    token = Token(token.start, tokens[last].end, Role.WORD, "_".join(words), text)
                    at = last
                    break
            joined.append(token)
            at += 1
        return joined

    def _with_segments(self, tokens: list[Token], loosely: bool) -> list[Token]:
        marked: list[Token] = []
        at = 0
        while at < len(tokens):
            token = tokens[at]
            if loosely and token.role is Role.WORD and (name := self._shortened(token)):
                token = tokens[at] = token._replace(name=name)
                token = token._replace(role=Role.SEGMENT) if " " in name else token
            if (
                token.role is Role.PART
                and token.text.istitle()
                and stem(token.text.lower()) in self.segments
            ):
                # A company may call one of its segments "Business".
                token = token._replace(role=Role.SEGMENT, name=stem(token.text.lower()))
            known = token.role is Role.WORD and token.name in self._by_first_word
            if known and (found := self._segment(tokens, at, loosely)):
                name, last = found
                text = " ".join(dict.fromkeys(t.text for t in tokens[at : last + 1]))
                token, at = Token(token.start, tokens[last].end, Role.SEGMENT, name, text), last
            marked.append(token)
            at += 1
        return marked

    def _shortened(self, token: Token) -> str | None:
        """The segment whose initials these are, or the first word that "Pharma" is short for."""
        if token.text.islower() or token.name in self._by_first_word:
            return None
        letters = token.text.lower()
        if token.text.isupper() and len(letters) > 2:
            found = [s for s in self.segments if letters == "".join(w[0] for w in s.split())]
        else:
            found = [word for word in self._by_first_word if word.startswith(letters)]
        return found[0] if len(found) == 1 and len(letters) > 3 - token.text.isupper() else None

    def _segment(self, tokens: list[Token], first: int, loosely: bool) -> tuple[str, int] | None:
        """The segment whose name starts at `first`, and the index of its last token."""
        found = []
        for words in self._by_first_word[tokens[first].name]:
            count, last = _shared_words(words, tokens, first)
            if count == len(words) or loosely:
                found.append((count, count == len(words), " ".join(words), last))
        found.sort(reverse=True)
        if not found or (found[1:] and found[0][:2] == found[1][:2]):
            return None
        count, complete, name, last = found[0]
        after = tokens[last + 1].role if tokens[last + 1 :] else None
        # "Consumer demand" is no segment, but "consumer sales" and "the consumer arm" are.
        is_proper = complete and tokens[first].start > 0 and tokens[first].text[0].isupper()
        may_be_verb = after is Role.WORD and tokens[last + 1].text.islower()
        is_acting = may_be_verb and tokens[last + 1].text.endswith(
            ("ed", "s") if is_proper else "ed"
        )
        if count == 1 and after is Role.WORD and not is_acting:
            return None
        is_region = complete and name in self.vocabulary.synonyms
        lone = count == 1 and tokens[first].text.islower()
        lone = lone and not is_region and not (complete and not loosely)
        is_definite = first > 0 and tokens[first - 1].name == "the"
        acts = (
            complete
            and not is_definite
            and after in (Role.SHARE, Role.VERB, Role.UP, Role.DOWN, Role.FIGURE)
        )
        # "Securities losses" are not those of Securities Services.
        measured = after is Role.METRIC and (complete or tokens[last + 1].name == "revenue")
        return None if lone and not (acts or measured or after is Role.PART) else (name, last)


_KEPT = frozenset({Role.WORD, Role.METRIC, Role.BASIS})


def _merged(tokens: Sequence[Token], known: Sequence[Token]) -> list[Token]:
    """In order, without the tokens that lie within a figure or a period."""
    merged: list[Token] = []
    covered = 0
    for token in sorted([*known, *tokens], key=lambda token: (token.start, -token.end)):
        is_known = token.role in (Role.FIGURE, Role.PERIOD)
        # "Profit for the year" is a metric, though part of it is a period.
        overhangs = token.role is Role.METRIC and token.end > covered
        if token.start >= covered or overhangs or token.role is Role.FIGURE:
            merged.append(token)
        covered = max(covered, token.end) if is_known else covered
    return merged


def _shared_words(words: list[str], tokens: list[Token], first: int) -> tuple[int, int]:
    """How many of a name's words follow in order, and the index of the last of them."""
    rest, count, last = words, 0, first
    for at in range(first, len(tokens)):
        token = tokens[at]
        if token.role is Role.WORD and token.name in rest:
            rest, count, last = rest[rest.index(token.name) + 1 :], count + 1, at
        elif not rest or not (token.role in _WITHIN_NAME or token.name in ",/"):
            break
    return count, last
