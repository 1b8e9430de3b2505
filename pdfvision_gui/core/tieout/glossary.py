"""Cut a text into tokens, knowing what the sources call their company and its parts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from pdfvision_gui.core.facts.cell_periods import GROWTH_IN_NAME
from pdfvision_gui.core.periods.period import MONTH_NAMES
from pdfvision_gui.core.tieout.subjects import NOUN_PHRASE, names_of
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken, Vocabulary, is_possessive, stem

_WITHIN_NAME = frozenset({Role.AND, Role.OF, Role.PART})
_ADVERB = re.compile(
    r"[a-z]{3,}(?<!pp)(?<!mi)(?<!mb)(?<!dai)(?<!month)(?<!week)(?<!hour)(?<!ear)ly"
)
_PAST_TENSE = re.compile(r"[a-z]{2,}[^e]ed|threw|drew|kept|sent|brought|became|began|swept|won")
_YEAR = re.compile(r"(?:fy)?(?:19|20)\d\d|\d")
_GROWTH_IN_NAME = re.compile(GROWTH_IN_NAME)
_KEPT = frozenset({Role.WORD, Role.METRIC, Role.BASIS})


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
        self, text: str, known: Sequence[RoleToken] = (), *, loosely: bool = False
    ) -> list[RoleToken]:
        """`known` are the text's figures and periods, which become tokens as they are.

        Writers name a segment `loosely`, as "the consumer bank" or "Rigids".
        """
        for start, end, role, *_ in known:
            if role is Role.FIGURE:
                text = f"{text[:start]}{'#' * (end - start)}{text[end:]}"
        tokens = _merged(self.plain_tokens(text), known) if known else self.plain_tokens(text)
        tokens = self._with_acronyms(self._with_segments(tokens, loosely))
        return self._with_actions(tokens) if known else tokens

    def plain_tokens(self, text: str) -> list[RoleToken]:
        tokens: list[RoleToken] = []
        for token in self.vocabulary.tokens(text):
            if token.text == "Growth" and _GROWTH_IN_NAME.match(text, token.end):
                tokens.append(token._replace(role=Role.WORD, name="growth"))
            elif token.role is not Role.WORD:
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

    def is_contraction(self, word: str) -> bool:
        """Whether a word joins the starts of the first two words of the company's name."""
        first, second, *_ = *self._company.lower().removeprefix("the ").split(), "", ""
        cuts = range(2, len(word) - 1)
        return any(first.startswith(word[:at]) and second.startswith(word[at:]) for at in cuts)

    def _with_actions(self, tokens: list[RoleToken]) -> list[RoleToken]:
        """The vocabulary cannot list every verb and adverb, but their endings give most away."""
        marked, alone = [], self.vocabulary.named_alone
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
            ends_phrase = after is None or after.role not in NOUN_PHRASE
            starts_phrase = not before or not (
                before.role in NOUN_PHRASE or before.text == "before"
            )
            follows_figure = before is not None and before.role is Role.FIGURE
            is_plain = token.role is Role.WORD and token.name not in self.vocabulary.synonyms
            is_past = ends_phrase and _PAST_TENSE.fullmatch(token.text)
            if is_plain and _ADVERB.fullmatch(token.text):
                token = token._replace(role=Role.FILLER)
            elif is_plain and (is_past or _is_between_pronoun_and_figure(before, after)):
                token = token._replace(role=Role.ACTION)
            elif token.text == "before" and after and after.role in (Role.UP, Role.DOWN):
                token = token._replace(role=Role.CLAUSE)
            elif token.role is Role.BASIS and before and after and after.role is Role.TO:
                # "The rate normalised to 24%"
                is_verb = before.role is Role.METRIC and token.name == "adjusted"
                token = token._replace(role=Role.FILLER) if is_verb else token
            elif token.text == "as" and after and after.role is Role.FIGURE:
                token = token._replace(role=Role.FILLER)
            elif token.text == "as" and follows_figure and after and after.role is Role.METRIC:
                # "$5 million as dividends"
                token = token._replace(role=Role.IN)
            elif is_plain and ends_phrase and starts_phrase and token.name in alone:
                token = token._replace(role=Role.METRIC, name=alone[token.name])
            marked.append(token)
        return marked

    def _with_acronyms(self, tokens: list[RoleToken]) -> list[RoleToken]:
        """A name that has an acronym is one word, and weighs no more than any other."""
        joined: list[RoleToken] = []
        at = 0
        while at < len(tokens):
            token = tokens[at]
            for words in self._long_forms.get(token.name, ()) if token.role is Role.WORD else ():
                count, last = _shared_words(words, tokens, at)
                if count == len(words):
                    text = " ".join(dict.fromkeys(t.text for t in tokens[at : last + 1]))
                    token = RoleToken(
                        token.start, tokens[last].end, Role.WORD, "_".join(words), text
                    )
                    at = last
                    break
            joined.append(token)
            at += 1
        return joined

    def _with_segments(self, tokens: list[RoleToken], loosely: bool) -> list[RoleToken]:
        marked: list[RoleToken] = []
        at = 0
        while at < len(tokens):
            token = tokens[at]
            if loosely and token.role is Role.WORD and (name := self._shortened(tokens, at)):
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
                token, at = RoleToken(token.start, tokens[last].end, Role.SEGMENT, name, text), last
            marked.append(token)
            at += 1
        return marked

    def _shortened(self, tokens: list[RoleToken], at: int) -> str | None:
        """The segment with these initials or this last word, or the word that "Pharma" starts."""
        token, beside = tokens[at], tokens[max(at - 1, 0) : at + 2]
        if token.text.islower() or token.name in self._by_first_word:
            return None
        letters = token.text.lower()
        if token.text.isupper() and len(letters) > 2:
            found = [s for s in self.segments if letters == "".join(w[0] for w in s.split())]
        else:
            found = [word for word in self._by_first_word if word.startswith(letters)]
            if not found and sum(t.role is Role.WORD and t.text.istitle() for t in beside) == 1:
                found = [name for name in self.segments if name.endswith(f" {token.name}")]
        return found[0] if len(found) == 1 and len(letters) > 3 - token.text.isupper() else None

    def _segment(
        self, tokens: list[RoleToken], first: int, loosely: bool
    ) -> tuple[str, int] | None:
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
        written = tokens[first].text
        is_proper = complete and not (
            written.islower() or (written.istitle() and not tokens[first].start)
        )
        is_proper = is_proper or (after is Role.WORD and tokens[last + 1].text == "remains")
        may_be_verb = after is Role.WORD and tokens[last + 1].text.islower()
        is_acting = may_be_verb and tokens[last + 1].text.endswith(
            ("ed", "s") if is_proper else "ed"
        )
        if count == 1 and after is Role.WORD and not is_acting:
            return None
        if loosely and tokens[first].text.islower() and is_possessive(tokens[first]):
            return None  # "The bank's"
        is_region = complete and name in self.vocabulary.synonyms
        lone = count == 1 and tokens[first].text.islower()
        lone = lone and not is_region and not (complete and not loosely)
        is_definite = first > 0 and tokens[first - 1].name == "the"
        acts = (
            (complete or after is Role.VERB)
            and not is_definite
            and after in (Role.SHARE, Role.VERB, Role.UP, Role.DOWN, Role.FIGURE)
        )
        # "Securities losses" are not those of Securities Services.
        measured = after is Role.METRIC and (complete or tokens[last + 1].name == "revenue")
        return None if lone and not (acts or measured or after is Role.PART) else (name, last)


def _is_between_pronoun_and_figure(before: RoleToken | None, after: RoleToken | None) -> bool:
    """As the verb is in "which eats 40% of profit"."""
    follows = before is not None and before.text.lower() in ("which", "it", "they")
    return follows and after is not None and after.role is Role.FIGURE


def _merged(tokens: Sequence[RoleToken], known: Sequence[RoleToken]) -> list[RoleToken]:
    """In order, without the tokens that lie within a figure or a period."""
    merged: list[RoleToken] = []
    covered = 0
    for token in sorted([*known, *tokens], key=lambda token: (token.start, -token.end)):
        is_known = token.role in (Role.FIGURE, Role.PERIOD)
        # "Profit for the year" is a metric, though part of it is a period.
        overhangs = token.role is Role.METRIC and token.end > covered
        if token.start >= covered or overhangs or token.role is Role.FIGURE:
            merged.append(token)
        covered = max(covered, token.end) if is_known else covered
    return merged


def _shared_words(words: list[str], tokens: list[RoleToken], first: int) -> tuple[int, int]:
    """How many of a name's words follow in order, and the index of the last of them."""
    rest, count, last = words, 0, first
    for at in range(first, len(tokens)):
        token = tokens[at]
        if token.role is Role.WORD and token.name in rest:
            rest, count, last = rest[rest.index(token.name) + 1 :], count + 1, at
        elif not rest or not (token.role in _WITHIN_NAME or token.name in ",/"):
            break
    return count, last
