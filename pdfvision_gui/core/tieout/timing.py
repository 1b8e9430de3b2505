"""Which period a memo's figure is for, when its sentence or the memo around it says so."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.facts.clauses import StatedFigure, periods_of
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.mentions import PeriodMention, find_periods
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.tieout.outline import MemoSentence

_RANGE = re.compile(r"(?i)\s*(?:[-–—]|to|through|and|vs\.?|versus|against)(?: the| fiscal)*\s*")
_YEARS = re.compile(
    r"(?i)\b(two|three|four|five|[2-5])[- ](?:fiscal )?(?:years?|yr)\b(?! (?:ago|earlier))"
)
_SPAN_OF_YEARS = re.compile(r"\b((?:19|20)\d\d) ?[-–] ?((?:19|20)?\d\d)\b")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5}
_COMPARED = re.compile(
    r"(?i)\b(?:since|from|than|vs\.?|versus|against|compared \w+|after|by|until)(?: \w+){0,2} \Z"
)
_OPENS = re.compile(r"(?i)\W*(?:(?:for|in|during|at|as|of|over|on|the|turning|to|back) )*")
_MEASURED_FROM = re.compile(
    r"(?i)(?:(?:%|cent|points?|bps?|illion|[\dm]|bn) (?:above|below|ahead of|behind|short of|on)"
    r"|\d times|\dx)"
    r"(?: the| its| their| that of)* \Z"
)
_REFERS_BACK = re.compile(
    r"(?i)\A\W*(?:that|this|those|these|it was) |\bthen\b"
    r"|\b(?:that|this|those|same) (?:year|quarter|period|half|date|time)"
)
_WHEN = re.compile(",? when ")
_OWNS = re.compile(r"(?:['’]s)? (?:\w+ of )?")
_MEMO_OPENING = 7
_MOST_YEARS = 10


class Timing(NamedTuple):
    """Without any period, as for a research paper, a fact of any period will do."""

    likely: tuple[Period, ...] = ()
    possible: tuple[Period, ...] = ()
    """The writer may have meant one of these. A person must say."""
    stated: bool = False
    """The figure's own sentence, row or column names it."""
    versus: tuple[Period, ...] = ()
    """What a change may be measured from, besides a year earlier."""
    versus_stated: bool = False
    years: tuple[Period, ...] = ()
    """The run of years that an average, a total or a compound rate may be taken over."""
    names_years: bool = False
    """Its own sentence names that run."""

    @property
    def period(self) -> Period | None:
        return self.likely[0] if self.likely else None


@lru_cache(maxsize=1 << 14)
def is_within(fact: Period, wanted: Period) -> bool:
    """Whether a figure for `fact` is one for `wanted`. A balance is that at its end."""
    return fact.ends_with(wanted) and (
        fact.months == wanted.months or 0 in (fact.months, wanted.months)
    )


def distinct(periods: Iterable[Period | None]) -> tuple[Period, ...]:
    found: list[Period] = []
    for period in periods:
        if period and not any(period.same_as(other) for other in found):
            found.append(period)
    return tuple(found)


class PeriodReader:
    """Reads the sentences of a memo in order, and keeps track of the period under discussion."""

    def __init__(self, calendar: FiscalCalendar, sentences: Sequence[MemoSentence]) -> None:
        self._calendar = calendar
        self._mentions = cache(find_periods)
        opening = [_without_baselines(s.text, s.stated) for s in sentences[:_MEMO_OPENING]]
        # In "sales fell 5%, and are below those of 2013" the year is named in passing.
        dating = (
            text
            for text, sentence in zip(opening, sentences, strict=False)
            if not sentence.stated or sentence.stated[0].period
        )
        about = next((text for text in dating if self._topic(text, None)), "")
        self._main = self._topic(about, None)
        named = (period for text in opening for period in self._resolved(text, None))
        self._main = self._main or next((p for p in named if p == calendar.current), None)
        self._compared = tuple(p for p in self._resolved(about, None) if p != self._main)
        """The other periods that the memo says it is about, as in "2020 versus 2022"."""
        self._block: object = None
        self._latest: Period | None = None
        self._is_topic = False
        """`_latest` opened its sentence, as "In 2020" does, so the paragraph is now about it."""
        self._earlier: Period | None = None
        """The last one of the paragraphs before."""
        self._versus: tuple[Period, ...] = ()
        self._years: tuple[Period, ...] = ()

    def mentions(self, text: str) -> list[PeriodMention]:
        return self._mentions(text)

    def named(self, text: str, within: Timing) -> Timing:
        """`within`, for the period that some words name, if they name one."""
        mentions = [mention for mention in self.mentions(text) if not mention.compares]
        found = distinct(self._calendar.resolve(mention, within.period) for mention in mentions)
        if not found:
            return within
        ordered = sorted(found, key=lambda period: period.end)
        years = self._run_of_years(text, within.period)
        return Timing((ordered[-1],), (), True, tuple(ordered[:-1]), len(found) > 1, years)

    def read(self, sentence: MemoSentence, figures: Sequence[StatedFigure]) -> list[Timing]:
        """One for each of these figures of the sentence."""
        if sentence.block is not self._block:
            is_passing = self._main and not self._is_topic
            self._earlier = self._earlier if is_passing else self._latest or self._earlier
            self._block, self._latest, self._versus = sentence.block, None, ()
        around = self._around(sentence)
        periods = periods_of(figures, self._calendar, around.period)
        main = around.period
        timings = []
        for stated, period in zip(figures, periods, strict=True):
            timing = self._timing(sentence, stated, period, around, main)
            main = main if stated.baseline else timing.period
            timings.append(timing)
        topic = self._topic(_without_baselines(sentence.text, sentence.stated), around.period)
        if topic and not sentence.block.cell:
            self._latest = topic
            first = self.mentions(sentence.text)[0]
            self._is_topic = bool(_OPENS.fullmatch(sentence.text, 0, first.start))
        stated_versus = (t.versus for t in timings if t.versus_stated)
        self._versus = next(stated_versus, self._versus)
        self._years = self._run_of_years(sentence.text, around.period) or self._years
        return timings

    def _around(self, sentence: MemoSentence) -> Timing:
        """What holds for a figure whose sentence names no period."""
        current = self._calendar.current
        frames = [*reversed(sentence.headings), *reversed(sentence.leading_in), sentence.lead]
        framed: Period | None = None
        others: list[Period] = []
        for frame in frames:
            if topic := self._topic(frame, framed or self._main):
                framed, others = topic, self._resolved(frame, topic)
        likely: list[Period | None] = [framed] if framed else [self._main, current]
        if not framed and sentence.introductions and self._is_topic:
            # A list goes on with the period that its paragraph was about.
            likely.insert(0, self._earlier)
        possible = [*others, self._earlier if not sentence.lead or not framed else None]
        if not (framed or self._main or self._earlier) and current:
            # The memo has not said which year it is about.
            possible += [current.shifted(-12), current.shifted(-24), current.lasting(3)]
        if self._latest and self._is_topic:
            likely, possible = [self._latest], likely + possible
        elif self._latest and (_REFERS_BACK.search(sentence.text) or not (framed or self._main)):
            likely = [self._latest, *likely]
        elif self._latest:
            # A year that the sentence before named in passing may or may not still hold.
            possible.insert(0, self._latest)
        versus = distinct([*self._versus, *(p for p in others if p != framed), *self._compared])
        return Timing(distinct(likely), distinct(possible), versus=versus)

    def _timing(
        self,
        sentence: MemoSentence,
        stated: StatedFigure,
        period: Period | None,
        around: Timing,
        main: Period | None,
    ) -> Timing:
        mention, text = stated.period, sentence.text
        timing, compared = around, stated.versus
        if (
            compared
            and not stated.change
            and _OWNS.fullmatch(text, compared.end, stated.figure.start)
        ):
            # "Against last year's $5 million"
            mention, period, compared = compared, self._calendar.resolve(compared, main), None
        if compared and compared.end < stated.figure.start and _WHEN.match(text, compared.end):
            # "Up since 2014, when it was $5 million"
            mention, period, compared = compared, self._calendar.resolve(compared, main), None
        if compared and compared.compares and 0 <= compared.start - stated.figure.end <= 2:
            # In "up 5% year on year and 2% on the first quarter" the quarter is the second's.
            is_other = mention and _MEASURED_FROM.search(text, compared.end, mention.start)
            mention = None if is_other else mention
        if (
            mention
            and not mention.day
            and not _OWNS.fullmatch(text, mention.end, stated.figure.start)
            and _MEASURED_FROM.search(text, max(mention.start - 30, 0), mention.start)
        ):
            # "5% above the 2020 level" is not of 2020.
            mention, compared = None, mention
            main = None if main == period else main
            timing = around._replace(likely=distinct([main, *around.likely]))
        if mention and period:
            is_written = mention.end > mention.start
            timing = Timing(self._readings(mention, period, main), (), is_written, around.versus)
            if is_written and not stated.baseline and _is_borrowed(sentence, stated):
                timing = around._replace(likely=distinct([*timing.likely, *around.likely]))
            elif not is_written:
                # A baseline with no period of its own is a year earlier, or the one last named.
                named = (other for other in around.versus if not (main and other.ends_with(main)))
                timing = timing._replace(likely=distinct([period, *named, *self._before(main)]))
            elif not stated.baseline and text[mention.start : mention.end].lower() == "last year":
                # To a writer in the new year, that may be the year of the report.
                timing = timing._replace(possible=distinct([self._calendar.current]))
            elif not mention.year and not stated.baseline:
                others = (self._calendar.resolve(mention, other) for other in around.likely[1:])
                timing = timing._replace(likely=distinct([*timing.likely, *others]))
        if run := self._range(text, around.period):
            if not timing.stated or any(timing.period.same_as(end) for end in run if timing.period):
                timing = timing._replace(versus=(run[0],), versus_stated=True)
                if not (
                    mention
                    and mention.start >= stated.figure.end
                    and not _is_ranged(text, mention, self.mentions(text))
                ):
                    timing = timing._replace(likely=(run[1],), possible=(run[0],), stated=True)
        elif compared and (versus := self._versus_of(compared, timing.period)):
            timing = timing._replace(versus=versus, versus_stated=True)
        frames = (text, sentence.lead, *sentence.introductions[:2])
        years = next(filter(None, (self._run_of_years(f, timing.period) for f in frames)), ())
        names_years = bool(self._run_of_years(text, timing.period))
        return timing._replace(years=years or self._years, names_years=names_years)

    def _readings(
        self, mention: PeriodMention, period: Period, within: Period | None
    ) -> tuple[Period, ...]:
        """Among quarters, "2021" is that year's quarter; "at June 30" ends the quarter."""
        if within and within.months not in (0, 12) and _is_bare_year(mention):
            years = self._calendar.fiscal_year(period) - self._calendar.fiscal_year(within)
            if self._calendar.is_interim:
                return distinct([period, within.shifted(12 * years)])
        if mention.months is None and not period.months and within and within.months:
            return (period.lasting(within.months),)
        if mention.months is None and period.months == 1:
            return period, period.lasting(0)
        return (period,)

    def _versus_of(self, mention: PeriodMention, period: Period | None) -> tuple[Period, ...]:
        versus = self._calendar.resolve(mention, period)
        if versus and period and mention.months and not mention.is_anchored:
            # "The same quarter" is that of the year before.
            versus = versus.shifted(-12)
        if not (versus and period):
            return distinct([versus])
        if _is_bare_year(mention) and period.months:
            years = self._calendar.fiscal_year(versus) - self._calendar.fiscal_year(period)
            return distinct([period.shifted(12 * years), versus])
        if versus.end > period.end:
            versus = versus.shifted(-12)
        return (versus.lasting(period.months) if versus.months < 3 else versus,)

    def _before(self, period: Period | None) -> list[Period]:
        """What a quarter is compared with, besides that of the year before."""
        if not period or period.months != 3:
            return []
        year_end = self._calendar.year(self._calendar.fiscal_year(period) - 1).lasting(0)
        return [period.shifted(-3), year_end]

    def _range(self, text: str, within: Period | None) -> tuple[Period, Period] | None:
        """The ends of "from 2020 to 2022" or "between 2021 and 2022"."""
        for first, second in pairwise(self.mentions(text)):
            opens = re.search(r"(?i)\b(from|between)(?: the)? \Z", text[: first.start])
            joint = _RANGE.fullmatch(text, first.end, second.start)
            if joint and ("and" not in joint[0] or (opens and opens[1].lower() == "between")):
                ends = distinct(self._calendar.resolve(m, within) for m in (first, second))
                if len(ends) == 2:
                    start, end = sorted(ends, key=lambda period: period.end)
                    return start, end
        if span := _SPAN_OF_YEARS.search(text):
            first_year, last_year = int(span[1]), int(span[1][: 4 - len(span[2])] + span[2])
            if 1 < last_year - first_year < _MOST_YEARS:
                return self._calendar.year(first_year), self._calendar.year(last_year)
        return None

    def _run_of_years(self, text: str, within: Period | None) -> tuple[Period, ...]:
        run = self._range(text, within)
        if run and run[0].months == run[1].months == 12:
            last, count = run[1], run[1].year - run[0].year + 1
        elif within and (length := _YEARS.search(text)):
            last, count = within, _COUNTS.get(length[1].lower()) or int(length[1])
        else:
            return ()
        return tuple(last.shifted(-12 * back) for back in reversed(range(min(count, _MOST_YEARS))))

    def _resolved(self, text: str, within: Period | None) -> list[Period]:
        found = (self._calendar.resolve(m, within) for m in self.mentions(text) if not m.compares)
        return [period for period in found if period and self._can_be_topic(period)]

    def _topic(self, text: str, within: Period | None) -> Period | None:
        """The period that some words are about: the latest that is not only compared with."""
        mentions = [
            mention
            for mention in self.mentions(text)
            if not mention.compares and not mention.shift
            if not _COMPARED.search(text, max(mention.start - 30, 0), mention.start)
            if not _MEASURED_FROM.search(text, max(mention.start - 30, 0), mention.start)
        ]
        found = [self._calendar.resolve(mention, within) for mention in mentions]
        run = self._range(text, within) or ()
        topics = [period for period in (*found, *run) if period and self._can_be_topic(period)]
        topic = max(topics, key=lambda period: period.month_index or 0, default=None)
        length = (within or self._calendar.current or topic) if topic else None
        return topic.lasting(length.months) if topic and length and not topic.months else topic

    def _can_be_topic(self, period: Period) -> bool:
        """False for the memo's own date, and for the month of some event."""
        current = self._calendar.current
        if self._calendar.is_event(period):
            return False
        index, latest = period.month_index, current.month_index if current else None
        return index is None or latest is None or index <= latest


def _without_baselines(text: str, figures: Sequence[StatedFigure]) -> str:
    """ "Up from $5 million in 2020" does not turn the talk to 2020."""
    own = {one.period for one in figures if not one.baseline}
    for mention in {one.period for one in figures} - own:
        if mention:
            text = text[: mention.start].ljust(mention.end) + text[mention.end :]
    return text


def _is_borrowed(sentence: MemoSentence, stated: StatedFigure) -> bool:
    """Whether its period was named for an earlier figure, and need not hold for this one."""
    mention, figures = stated.period, [one.figure for one in sentence.stated]
    if not mention or mention.start > stated.figure.start or mention.start < figures[0].start:
        return False
    owner = [figure for figure in figures if figure.end <= mention.start][-1]
    trails = not re.search(r"[,;]| and ", sentence.text[owner.end : mention.start])
    return trails and bool(
        re.search(r"[,;)]| and ", sentence.text[mention.end : stated.figure.start])
    )


def _is_bare_year(mention: PeriodMention) -> bool:
    return (
        bool(mention.year) and not (mention.month or mention.into_year) and mention.months is None
    )


def _is_ranged(text: str, mention: PeriodMention, mentions: Sequence[PeriodMention]) -> bool:
    """Whether it is one end of a range."""
    return any(
        mention.start in (first.start, second.start)
        and _RANGE.fullmatch(text, first.end, second.start)
        for first, second in pairwise(mentions)
    )
