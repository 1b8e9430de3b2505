"""Whether a figure is a level or a change, which way it went, and what caused it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from pdfvision_gui.core.tieout.clauses import LEADS_ON, Clauses
from pdfvision_gui.core.tieout.subjects import NOUN_PHRASE, names_of, terms_of
from pdfvision_gui.core.tieout.values import Kind
from pdfvision_gui.core.tieout.vocabulary import Role, RoleToken
from pdfvision_gui.core.tieout.wording import (
    MOVES,
    SILENT,
    Form,
    Wording,
    flat,
    head_of,
    spoken_words,
)

_BETWEEN = frozenset({Role.PERIOD, Role.PER_SHARE, Role.BASIS, Role.REPORTED})


class MovementReader:
    """`read` are the wordings of the figures so far."""

    def __init__(self, clauses: Clauses, read: Sequence[Wording]) -> None:
        self._clauses, self._vocabulary, self._read = clauses, clauses.vocabulary, read

    def read_movement(
        self,
        wording: Wording,
        index: int,
        before: Sequence[RoleToken],
        earlier: list[Sequence[RoleToken]],
    ) -> None:
        if wording.form is not Form.LEVEL:
            return
        at, kind = self._clauses.places[index], self._clauses.kinds[index]
        previous = self._read[index - 1] if index else None
        metric = self._vocabulary.metrics.get(wording.subject.metric or "")
        # A percentage of something that is no percentage tells a change or a share.
        is_rate = kind is Kind.PERCENT and not (metric and metric.unit in ("percent", "ratio"))
        is_rate = is_rate or (kind is Kind.PERCENT and bool(metric and metric.growth))
        spoken = spoken_words(before)
        moves = [token for token in before if token.role in MOVES]
        leads_to = bool(spoken) and spoken[-1].role is Role.TO
        move = self._move_after(at, is_rate)
        if not move and not (leads_to or wording.baseline):
            move = _move_before(spoken, loosely=is_rate or kind is Kind.POINTS)
            if not move and (is_rate or not spoken) and not names_of(before, Role.SHARE):
                near = earlier[0] if earlier and not terms_of(before) else ()
                # "Rose, reaching $5 million" and "rose, offset by $5 million of costs" are levels.
                is_level = self._clauses.role(at - 1) is Role.ASIDE
                is_level = is_level or any(t.text.endswith("ing") for t in before)
                is_level = is_level or bool(names_of(before[:1], Role.PRONOUN))
                near = () if is_level and not is_rate else near
                move = _move_before([t for t in near if t.role not in SILENT], loosely=is_rate)
        if not move and is_rate:
            # "Growth slowed to 3%" is a rise of 3%.
            move = next((t for t in moves if t.role in (Role.CHANGE, Role.CAGR)), None)
        if move:
            near = [*before, *self._clauses.after(at), *flat(earlier)]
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
            moves = moves or [t for clause in earlier[:1] for t in clause if t.role in MOVES]
            if moves:
                wording.moves(moves[-1])
            elif previous and previous.baseline:
                wording.direction, wording.judged = previous.direction, previous.judged
        elif wording.baseline and not previous and moves:
            wording.moves(moves[-1])

    def read_share_moving(self, wording: Wording, index: int, before: Sequence[RoleToken]) -> None:
        """In "costs were 20% of sales, down 40 bps from 20.4%" all three are of that share."""
        kind = self._clauses.kinds[index]
        source = None if wording.follows is None else self._read[wording.follows]
        if kind is Kind.POINTS and (at := _index(before, Role.AS_SHARE)) is not None:
            wording.subject, wording.other = (
                self._clauses.subject(before[:at]),
                self._clauses.subject(before[at + 1 :]),
            )
        elif source and source.other and source.form is not Form.GAP and not wording.other:
            if kind is Kind.POINTS:
                wording.other = source.other
            elif kind is Kind.PERCENT and wording.form is Form.LEVEL:
                wording.form, wording.other = Form.SHARE, source.other

    def read_cause(
        self,
        wording: Wording,
        before: Sequence[RoleToken],
        after: Sequence[RoleToken],
        earlier: list[Sequence[RoleToken]],
    ) -> None:
        """For "currency cut sales by 2%" and "price added 2 points to growth"."""
        move = next(
            (n for n, token in enumerate(before) if token.role in (Role.UP, Role.DOWN)), None
        )
        is_taken_off = after and after[0].text == "off" and head_of(after, None, self._vocabulary)
        if move is None and is_taken_off:
            move = len(before) - 1
        if wording.form is not Form.CHANGE or move is None or wording.other:
            return
        if before[move + 1 : move + 2] and before[move + 1].text in ("its", "their"):
            return  # "Acme raised its dividend"
        agent = before[:move] if terms_of(before[:move]) else flat(earlier[:1])
        acts_on = head_of(before[move + 1 :], None, self._vocabulary)
        is_transitive = acts_on and before[move + 1].role not in (Role.IN, Role.OF)
        is_added_to = after and after[0].role is Role.TO and head_of(after, None, self._vocabulary)
        is_added_to = is_added_to or is_taken_off
        causes = terms_of(t for t in agent if t.role in (Role.WORD, Role.METRIC))
        if causes and (is_transitive or is_added_to) and not names_of(agent, Role.SEGMENT):
            subject = wording.subject
            words = subject.words | causes - set(subject.metrics)
            wording.effect, wording.subject = True, subject._replace(words=words)

    def _move_after(self, at: int, is_rate: bool) -> RoleToken | None:
        """As in "a 5% increase", "12% revenue growth" and "$3 million lower"."""
        after = self._clauses.after(at)
        leads_on = self._clauses.role(at + len(after) + 1) is Role.FIGURE
        # "A $5 million currency headwind"
        phrase = list(takewhile(lambda t: t.role in NOUN_PHRASE, after))
        ends = [t.role in MOVES for t in after[len(phrase) : len(phrase) + 1]] == [True]
        is_last = ends and self._clauses.role(at + len(phrase) + 2) not in NOUN_PHRASE
        has_nouns = is_rate or (is_last and self._clauses.tokens[at - 1].text in ("a", "an"))
        for n, token in enumerate(after):
            if token.role in MOVES or token.role in (Role.MORE, Role.LESS):
                rest = {t.role for t in after[n + 1 :]} - SILENT
                # "5% above the $3 million of 2020"
                is_against = token.role not in MOVES and after[-1].name == "the"
                if is_against and is_rate:
                    return token
                if leads_on and (rest <= {Role.BY} or (not is_rate and rest <= LEADS_ON)):
                    return None
                is_verb = token.text.lower() in ("up", "down") or token.text.endswith(("ed", "ing"))
                return None if is_verb and not is_rate else token
            if token.role not in (NOUN_PHRASE if has_nouns else ()) and token.role not in _BETWEEN:
                break
        return None

    def _repeats_form(
        self, wording: Wording, index: int, spoken: Sequence[RoleToken], is_rate: bool
    ) -> bool:
        """As in "rose $5 million, or 3%", "grew 3%, against 5%" and "Asia grew 3%, Europe 2%"."""
        previous, kind = self._read[index - 1], self._clauses.kinds[index]
        first, second = self._clauses.places[index - 1 : index + 1]
        if second == first + 2 and kind.is_ratio and self._clauses.tokens[first].text.isdecimal():
            return previous.form is not Form.LEVEL  # "Will rise 3 to 5 percent"
        if previous.form is Form.LEVEL or (spoken and spoken[-1].role is Role.TO):
            return False
        if spoken and spoken[-1].text == "at" and not is_rate:
            return False
        alike = kind is self._clauses.kinds[index - 1]
        if wording.baseline:
            return alike and (is_rate or previous.form is Form.SHARE)
        between = self._clauses.tokens[
            self._clauses.places[index - 1] + 1 : self._clauses.places[index]
        ]
        if all(t.role in (Role.OR, Role.FILLER, Role.PER_SHARE) or t.name in ",(" for t in between):
            return previous.form is not Form.SHARE or alike
        own = self._clauses.tokens[
            self._clauses.start_of_clause(self._clauses.places[index]) : self._clauses.places[index]
        ]
        has_verb = any(t.role is Role.FILLER and t.name != "the" for t in own[-len(between) :])
        if kind is Kind.PERCENT and is_rate and not has_verb:
            return alike and not names_of(between, Role.SHARE)
        return alike and not terms_of(between) and not has_verb

    def _is_part_of_previous(self, before: Sequence[RoleToken], at: int) -> bool:
        opener = self._clauses.role(self._clauses.start_of_clause(at) - 1)
        return opener is Role.OF_WHICH or bool(names_of(before, Role.SHARE))


def _index(tokens: Sequence[RoleToken], role: Role) -> int | None:
    return next((at for at, token in enumerate(tokens) if token.role is role), None)


def _move_before(spoken: Sequence[RoleToken], *, loosely: bool) -> RoleToken | None:
    """The word that makes the next figure a change. `loosely`, any in the clause does."""
    for at in reversed(range(len(spoken))):
        token, rest = spoken[at], spoken[at + 1 :]
        by = bool(rest) and rest[-1].role is Role.BY
        if token.role in (Role.MORE, Role.LESS) and by:
            return token
        if token.role is Role.CHANGE and by and {Role.UP, Role.DOWN} & {t.role for t in spoken}:
            continue  # "Cut growth by" is a fall.
        if token.role in MOVES:
            # "An increase in sales of $5 million" is a change; "rising sales of $5 million" is not.
            tied = not terms_of(rest) or by or rest[0].text == "in"
            ends_at = bool(rest) and rest[-1].text == "at" and not loosely
            return token if (tied or loosely) and not ends_at else None
    return None
