"""What a sentence says of each of its figures, in a filing or in a memo.

"Net sales rose 3.5% to $32.8 billion in 2018, from $31.7 billion" states a change, the level that
it led to, and the baseline that it started from. All three have one subject.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from pdfvision_gui.core.numbers.amounts import Sign
from pdfvision_gui.core.numbers.figures import HEDGE_WORDS, Figure, find_figures
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.numbers.vocabulary import Measure
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.mentions import PeriodMention, find_periods
from pdfvision_gui.core.periods.period import Period


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_RISE = (
    r"increas(?:e[ds]?|ing)|r[io]se[ns]?|rising|gr[eo]w(?:s|n|th|ing)?|(?<!ma[dk]e )(?<!makes )"
    r"(?<!making )(?<!\w-)up|higher|climb(?:s|ed|ing)?"
    r"|jump(?:s|ed|ing)?|surg(?:e[ds]?|ing)|soar(?:s|ed)|expan(?:ded|sion|ding)|advanced|gained"
    r"|widened|rais(?:ed|ing)|improve(?:d|ment)"
)
_FALL = (
    r"decreas(?:e[ds]?|ing)|declin(?:e[ds]?|ing)|f[ae]ll(?:s|en|ing)?|drop(?:s|ped|ping)?|(?<!\w-)down"
    r"|lower(?:ed)?|reduc(?:ed|ing|tions?)|slid|slipp(?:ed|ing)|shr[au]nk|contract(?:ed|ion)|dipped"
    r"|plunged|tumbled|slumped|narrowed"
    r"|(?:negatively|adversely|unfavou?rably) (?:impact|affect)(?:ed|ing)"
)
_MOVE = rf"\b(?:(?P<rise>{_RISE})|(?P<fall>{_FALL}))\b"
_MOVES = _words(_MOVE)
_MOVES_BY = _words(
    rf"{_MOVE}(?:(?: (?:of|by|was|were|a|an|another|only|just|further|\w+ly))*"
    r"| (?:in )?(?:(?!to |from |w(?:as|ere) |offset |driven |due )[\w&'’-]+ ){1,7}(?:by|of)) ?\(?\Z"
)
_MOVED = _words(
    r" (?:net |\w+ly )?(?:(?P<rise>increase|rise|growth|higher|more|improvement|above|jump)"
    r"|(?P<fall>decrease|decline|reduction|drop|fall|lower|less|fewer|below))\b"
)
_RESTATES = _words(r",? ?(?:\(|\(?or(?: by)?|[,(] ?or) ?\(?")
_COMPARED = r"from|compare[ds] (?:to|with)|comparable to|vs\.?|versus|against|than|instead of"
_BASELINE = _words(
    rf"\b(?:{_COMPARED})(?: an?| the)?(?: (?:[\w-]+ ){{1,4}}of)? ?\Z"
    r"|\b(?:double|triple|twice|times|above|below) the \Z"
)
_ONLY_COMPARED = _words(rf"(?:[ ,]|\b(?:in|for|as|the|up|down)\b)*(?:{_COMPARED}) ?")
_VERSUS = _words(
    rf"\b(?:{_COMPARED}|over|since|relative to)(?: (?:the|that|those|in|of|for|at|same|\w+able"
    r"|corresponding|period))* \Z"
)
_LOSS = _words(
    r"\b(?:(?<!credit )(?<!loan )loss(?:es)?|deficit|negative|minus|outflows?|lost"
    r"|used(?: in \w+ \w+)?)"
    r"(?: (?:of|was|were|a|net|per share|for|in(?= was)|the(?= was)))* \Z"
)
_LOSS_AFTER = _words(r" (?:net |pre-?tax |after-tax |operating )?(?:loss|deficit|outflow)\b")
_PER_SHARE = _words(r" ?(?:(?:per|a)[ -](?:[\w-]+ ){0,2}(?:share|unit|AD[RS])\b|/ ?sh)")
_PER_SHARE_SUBJECT = _words(r"\bper[ -](?:[\w-]+ ){0,2}share\b|\b[ED]PS\b")
_LISTED = _words(r"(?: per (?:\w+ )?share)?\)?(?:, |,? and )")
_BETWEEN_PERIODS = _words(r"(?:[ ,-]|\b(?:and|or|the|for|in|at|of|as|during)\b)*")
_RESPECTIVELY = _words(r"\brespectively\b")
_BREAK = _words(
    r"[;:•—(]|\s[-–]\s|,(?!\d)|\b(?:while|whereas|but|which|including|included|includes|excluding"
    r"|due to|driven by|offset by|reflecting|because|as a result of|resulting in|of which|with)\b"
    r"|(?<=\A )and\b"
)
_VERB = _words(
    rf"\b(?:was|were|is|are|be|been|ha[sd]|have|total(?:l?ed|l?ing|s)|amount(?:ed|ing)|came|stood"
    rf"|reached|remained|represent(?:ed|s|ing)?|account(?:ed|s) for|equall?ed|averaged|contributed"
    rf"|edged|peaked|ran|(?:{_RISE}|{_FALL})(?! in\b| rates?\b))\b"
)
_EDGE_WORDS = (
    r"(?:a|an|the|our|its|their|his|her|we|it|they|this|that|these|and|or|of|to|in|on|at|by|for"
    r"|from|as|with|during|also|both|each|there|between|compared|comparable|vs|versus|against|than"
    r"|primarily|mainly|partially|partly|respectively|same|period|up|down|was|were|is|are"
    r"|company|firm|recorded|recognized|reported|posted|per (?:\w+ )?share|a share)"
)
_EDGES = _words(
    rf"\A(?:\W|{_EDGE_WORDS}\b(?![-&])(?:['’]s)?)+|(?:[^\w)]|(?<![-&])\b{_EDGE_WORDS})+\Z"
)
_ONLY_A_PERIOD = _words(
    r",(?: respectively,?)?(?: (?:in|for|at|during|the))* {3,}(?:(?:,|and) +)*(?=[,.;]|\Z)"
)
"""As in "$2.76 a share, in the quarter, down from", once the period has been blanked out."""
_DEFINITION = re.compile(r"\([“\"]?[A-Z][A-Za-z&]*[A-Z]s?[”\"]?\)|\A\(\w\)")
"""An abbreviation in brackets, or the mark that a footnote starts with."""
_FALLS_DUE = _words(
    r"\b(?:(?:due|matur(?:es?|ing)|expir(?:es?|ing))(?: (?:in|on))? |p(?:ost|re)-|et al\.,? \(?)\Z"
)
_NAMED = re.compile(r"(?: [A-Z][a-z]+){0,3} (?:Notes|Plan|Program(?:me)?|Act|Facility|Agreement)\b")
_DATED_ASIDE = "( : "
"""What leads to the second figure of "$5 million (2020: $4 million)", without its period."""
_LONGEST_SUBJECT = 160
_OPENING_WORDS = 60
_A_YEAR_EARLIER = PeriodMention(shift=-12)


@dataclass(frozen=True, slots=True)
class StatedFigure:
    figure: Figure
    subject: str = ""
    """The words that say what it is; those of the figure before if it has none of its own."""
    period: PeriodMention | None = None
    versus: PeriodMention | None = None
    """The period that a change is measured from."""
    change: bool = False
    """It tells by how much something moved."""
    direction: int = 0
    """1 or -1, if the sentence says that its subject rose or fell."""
    baseline: bool = False
    """It is what the figure before is compared with, as after "from" or "versus"."""
    loss: bool = False
    """Words make it negative, as in "a loss of $5 million"."""
    per_share: bool = False
    undated: bool = False
    """The sentence lists periods, and we cannot tell which is this figure's."""


def read_sentence(text: str, style: Style | None = None) -> list[StatedFigure]:
    """One for each figure, in order. Offsets are those of `text`."""
    text = re.sub(r"\s", " ", text)
    periods = find_periods(text)
    figures = find_figures(text, style, periods)
    return _Sentence(text, figures, periods).read() if figures else []


def periods_of(
    stated: Sequence[StatedFigure], calendar: FiscalCalendar, within: Period | None = None
) -> list[Period | None]:
    """The period of each figure of a sentence. `within` is that of the text before it.

    "A year earlier" and "in 2017" after "compared with" count from the figure before.
    """
    periods: list[Period | None] = []
    main = within
    for one in stated:
        period = calendar.resolve(one.period, main) if one.period else within
        if one.undated:
            period = None
        if one.period and one.baseline and main and period and _is_bare_year(one.period):
            period = main.shifted(12 * (calendar.fiscal_year(period) - calendar.fiscal_year(main)))
        if one.period is _A_YEAR_EARLIER and main is None:
            period = None
        if period and not one.baseline and not (one.period and one.period.shift):
            main = period
        periods.append(period)
    return periods


def _is_bare_year(mention: PeriodMention) -> bool:
    return bool(mention.year) and not (mention.month or mention.into_year or mention.months)


class _Sentence:
    def __init__(self, text: str, figures: list[Figure], periods: list[PeriodMention]) -> None:
        self._text = text
        self._figures = figures
        self._versus = [m for m in periods if m.compares or self._is_compared(m)]
        self._periods = [m for m in periods if m not in self._versus and not self._is_name(m)]
        text = _DEFINITION.sub(lambda aside: " " * len(aside[0]), text) if "(" in text else text
        for mention in periods:
            text = text[: mention.start].ljust(mention.end) + text[mention.end :]
        self._undated = text

    def read(self) -> list[StatedFigure]:
        stated: list[StatedFigure] = []
        clauses: list[list[int]] = []
        for index in range(len(self._figures)):
            before = stated[-1] if stated else None
            one = self._with_role(index, before)
            subject = self._subject(index, one)
            if before is None or (subject and not one.baseline):
                clauses.append([])
            clauses[-1].append(index)
            if before and (one.baseline or not subject):
                subject = before.subject
            per_share = _PER_SHARE.match(self._trail(index)) or (
                one.figure.unit.currency
                and one.figure.unit.exponent <= 0
                and _PER_SHARE_SUBJECT.search(subject)
            )
            stated.append(replace(one, subject=subject, per_share=bool(per_share)))
        for clause in clauses:
            self._date(stated, clause)
        lists = self._lists()
        for items in lists:
            self._pair(stated, items)
        # "$27 and $26, of which $9 and $8 was unfunded at June 30 and December 31"
        for items, later in reversed(list(pairwise(lists))):
            if len(items) == len(later) and not stated[items[0][0]].period:
                for item, other in zip(items, later, strict=True):
                    for index in item:
                        period = None if stated[other[0]].baseline else stated[other[0]].period
                        stated[index] = replace(stated[index], period=period)
        return stated

    def _is_compared(self, mention: PeriodMention) -> bool:
        return bool(_VERSUS.search(self._text, max(mention.start - 50, 0), mention.start))

    def _is_name(self, mention: PeriodMention) -> bool:
        """True for "notes due 2025", "the 2021 Repurchase Program", a citation and a dateline."""
        falls_due = _FALLS_DUE.search(self._text, max(mention.start - 24, 0), mention.start)
        is_dateline = (
            mention.day and not mention.start and re.match(" [—–-] ", self._text[mention.end :])
        )
        return bool(
            falls_due
            or is_dateline
            or (_is_bare_year(mention) and _NAMED.match(self._text, mention.end))
        )

    def _gap(self, index: int) -> tuple[int, int]:
        """The stretch between the figure with this index and the one before."""
        figures = self._figures
        end = figures[index].start if index < len(figures) else len(self._text)
        return figures[index - 1].end if index else 0, end

    def _lead(self, index: int) -> str:
        """The words before a figure, without periods and without its hedge."""
        start, end = self._gap(index)
        lead = re.sub(" +", " ", self._undated[max(start, end - 2 * _LONGEST_SUBJECT) : end])
        hedge = HEDGE_WORDS.search(lead, max(len(lead) - 24, 0))
        return lead[: hedge.start()] if hedge else lead

    def _trail(self, index: int) -> str:
        start, end = self._gap(index + 1)
        return re.sub(" +", " ", self._undated[start : min(end, start + _LONGEST_SUBJECT)])

    def _with_role(self, index: int, before: StatedFigure | None) -> StatedFigure:
        figure, lead, trail = self._figures[index], self._lead(index), self._trail(index)
        ending = lead[-90:]
        ends_range = before and lead == " to " and self._text[before.figure.end - 1].isdigit()
        ends_range = ends_range and figure.unit.measure in (Measure.PERCENT, Measure.POINTS)
        if before and (ends_range or _RESTATES.fullmatch(lead) or _LISTED.fullmatch(lead)):
            # "Rose $5 million, or 3%" is one change, and "from $4 and $9" two baselines.
            moved = _MOVED.match(trail)
            if not moved and figure.amount.sign in (
                Sign.NONE,
                Sign.BRACKETS,
                before.figure.amount.sign,
            ):
                return replace(before, figure=figure)
        elif not (moved := _MOVED.match(trail)):
            moved = _MOVES_BY.search(ending)
        if moved:
            # "Compared to an increase of 5%" is the change of the year before.
            earlier = bool(before and before.change and _BASELINE.search(ending))
            direction = 1 if moved["rise"] else -1
            return StatedFigure(figure, change=True, direction=direction, baseline=earlier)
        # "+3%" is a change wherever it stands, and "-3%" if it follows its level.
        is_rate = figure.unit.measure in (Measure.PERCENT, Measure.POINTS)
        if figure.amount.sign is Sign.PLUS or (
            is_rate and figure.negative and before and len(lead) < 4
        ):
            return StatedFigure(figure, change=True, direction=-1 if figure.negative else 1)
        loss = bool(_LOSS.search(ending) or _LOSS_AFTER.match(trail))
        moves = list(_MOVES.finditer(ending))
        direction = (1 if moves[-1]["rise"] else -1) if moves else 0
        is_compared = _BASELINE.search(ending) and (before or moves or trail.strip() == "to")
        if is_compared or (before and lead.endswith(_DATED_ASIDE)):
            # "A loss of $5, compared with $9" are two losses.
            alike = bool(before and before.loss and _ONLY_COMPARED.fullmatch(lead))
            return StatedFigure(figure, baseline=True, loss=loss or alike)
        if not lead.rstrip().endswith(" to") and lead.strip() != "to":
            direction = 0
        elif before and not moves and len(lead) < 24:
            direction = before.direction
        return StatedFigure(figure, direction=direction, loss=loss)

    def _subject(self, index: int, one: StatedFigure) -> str:
        """The words before its verb; else those after it, as in "$5 million of dividends"."""
        lead = self._lead(index)
        pieces = _BREAK.split(lead)
        if index and len(pieces) == 1 and " and " in lead:
            pieces = lead.split(" and ", 1)
        # What stands before the first break still belongs to the figure before.
        names_own = _VERB.search(lead) or lead.endswith(" of ")
        own = pieces[1:] if index and (len(pieces) > 1 or not names_own) else pieces
        subject = _named(own[-1]) if own else ""
        if not subject and own and (_VERB.search(own[-1]) or lead.rstrip().endswith(":")):
            # "Sales, excluding currency, rose 3%" has its subject before the aside.
            subject = next(filter(None, map(_named, own)), "")
        after = _BREAK.split(self._trail(index))[0]
        goes_on = re.match(r" (?:of|in|on|for) \w| (?!(?:and|or|to|from|as|at|by)\b)[a-z]", after)
        if one.change and not _MOVED.match(after):
            goes_on = None
        counted = not one.figure.unit.currency and not one.figure.unit.measure
        if goes_on and (not subject or counted or len(subject.split()) == 1):
            named = _named(_MOVED.sub("", _PER_SHARE.sub("", after), count=1).split(" and ")[0])
            return " ".join(filter(None, (subject, named)))
        return subject

    def _date(self, stated: list[StatedFigure], clause: list[int]) -> None:
        """Give each figure of a clause the period beside it, or else that of its neighbours."""
        own = {index: self._period_after(index) for index in clause}
        for index in reversed(clause[1:]):
            if _RESTATES.fullmatch(self._lead(index)):
                own[index - 1] = own[index - 1] or own[index]
        main = [index for index in clause if not stated[index].baseline]
        start, end = self._gap(clause[0])[0], self._gap(clause[-1] + 1)[1]
        leading = self._period_before(clause[0])
        # "In 2019, sales fell after closures in 2018, and costs rose": the opening words hold on.
        opening = self._period_before(0)
        earlier = next(filter(None, map(self._period_before, reversed(range(clause[0])))), None)
        if not (opening and opening.end < _OPENING_WORDS):
            before = (s.period for s in reversed(stated[: clause[0]]) if not s.baseline)
            earlier = next(before, None)
        versus = next((m for m in self._versus if start <= m.start < end), None)
        for index in clause:
            period: PeriodMention | None
            if stated[index].baseline:
                is_aside = self._lead(index).endswith(_DATED_ASIDE)
                named = self._period_before(index) if is_aside else own[index]
                period = named or versus or _A_YEAR_EARLIER
            else:
                # "$4 against $3 last year" does not put the first in last year.
                later = (m for other in main if other > index and (m := own[other]) and not m.shift)
                before = (own[other] for other in reversed(main) if other < index)
                period = own[index] or self._period_before(index) or leading
                if leading and leading.day and not own[index]:
                    # "On July 20 it reported a 5% rise in quarterly sales, to $3 million"
                    period = next(filter(None, before), period)
                period = period or next(filter(None, later), None) or earlier
                if own[index] and leading and period and not (period.year or period.shift):
                    period = period.completed_by(leading) if leading.year else period
            # "Up 5% from a year ago and 2% from the first quarter"
            after = range(self._figures[index].end, self._own_end(index))
            compared = next((m for m in self._versus if m.start in after), versus)
            if not (compared or stated[index].baseline) and index + 1 in clause:
                # "5% above the $3 million of 2020"
                is_against = stated[index + 1].baseline and self._lead(index + 1).endswith(" the ")
                compared = own[index + 1] if is_against else None
            stated[index] = replace(stated[index], period=period, versus=compared)

    def _own_end(self, index: int) -> int:
        """Where the words after a figure stop being about it."""
        start, end = self._gap(index + 1)
        # In "up 4% on last year's $5 million" and "(2020: $5 million)" the year is the next one's.
        is_owned = self._text.endswith(("'s ", "’s ", ": "), start, end)
        if owner := next((m for m in self._periods if is_owned and 0 < end - m.end < 4), None):
            end = max(owner.start, start)
        between = self._undated[start:end]
        stop = _BREAK.search(between) or re.search(r" and (?=\S)", between)
        if stop and (dated := _ONLY_A_PERIOD.match(between, stop.start())):
            return start + dated.end()
        return start + stop.start() if stop else end

    def _period_after(self, index: int) -> PeriodMention | None:
        start, end = self._figures[index].end, self._own_end(index)
        return next((m for m in self._periods if start <= m.start < end), None)

    def _period_before(self, index: int) -> PeriodMention | None:
        start, end = self._own_end(index - 1) if index else 0, self._figures[index].start
        found = [m for m in self._periods if start <= m.start < end]
        # A dateline such as "July 20" does not date the quarter.
        if found[1:] and found[-1].shift is None and not found[-1].year and not found[0].day:
            # "In 2022, sales for the fourth quarter were"
            return found[-1].completed_by(found[0])
        return found[-1] if found else None

    def _lists(self) -> list[list[list[int]]]:
        """Runs of like items with only commas and "and" between them.

        An item is a figure with its restatements, as in "$9.6 billion or 1.9%".
        """
        runs = [[[0]]]
        for index, figure in enumerate(self._figures[1:], 1):
            lead, run = self._lead(index), runs[-1]
            alike = self._figures[run[-1][0]].unit[1:] == figure.unit[1:]
            if alike and _LISTED.fullmatch(lead):
                run.append([index])
            elif _RESTATES.fullmatch(lead):
                run[-1].append(index)
            else:
                runs.append([[index]])
        # "$5 in 2018 and $4 in 2017" is dated already.
        return [run for run in runs if run[1:] and not self._period_after(run[0][-1])]

    def _pair(self, stated: list[StatedFigure], items: list[list[int]]) -> None:
        """Match a list of figures with a list of periods or of subjects, item by item."""
        first, last = items[0][0], items[-1][-1]
        start, end = self._gap(last + 1)
        after = [mention for mention in self._periods if start <= mention.start < end]
        before = [m for m in self._periods if m.start < self._figures[first].start]
        periods = self._period_list(after, len(items))
        if not periods and len(after) < 2:
            periods = self._period_list(before[::-1], len(items))[::-1]
            if stated[first].baseline:
                periods = list(map(_a_year_before, periods))
        respectively = _RESPECTIVELY.search(self._text)
        subjects = self._listed_subjects(stated[first].subject, first, last, len(items))
        for position, item in enumerate(items):
            for index in item:
                one = stated[index]
                if periods:
                    one = replace(one, period=periods[position])
                elif len(after) > 1 or (respectively and not after and len(before) > 1):
                    # We cannot tell which is which, and a guess could confirm the wrong one.
                    one = replace(one, period=None, undated=True)
                elif respectively:
                    subject = subjects[position] if subjects else ""
                    one = replace(one, subject=subject, period=stated[last].period)
                stated[index] = one

    def _period_list(self, mentions: list[PeriodMention], count: int) -> list[PeriodMention]:
        """Those at the start that form a list, if it has just so many items."""
        listed = mentions[:1]
        for one, other in pairwise(mentions):
            between = self._text[min(one.end, other.end) : max(one.start, other.start)]
            if not _BETWEEN_PERIODS.fullmatch(between):
                break
            listed.append(other)
        return listed if len(listed) == count else []

    def _listed_subjects(self, subject: str, first: int, last: int, count: int) -> list[str]:
        lead = _VERB.split(self._lead(first))[0]
        for text in (lead, subject, self._trail(last)):
            named = [name for part in re.split(r",? and |, ", text) if (name := _named(part))]
            if len(named) == count:
                return named
        return []


def _a_year_before(mention: PeriodMention) -> PeriodMention:
    return mention._replace(year=mention.year - 1) if mention.year else mention._replace(shift=-12)


def _named(words: str) -> str:
    """The noun phrase in a clause's words: before the verb, or else after it."""
    parts = (_EDGES.sub("", part[-_LONGEST_SUBJECT:]) for part in _VERB.split(words))
    return next(filter(None, parts), "")
