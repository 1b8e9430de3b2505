"""A document's own fiscal year, which turns "fiscal 2022", "Q4" and "a year earlier" into dates."""

from __future__ import annotations

import re
from calendar import FRIDAY, monthrange
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta

from msgspec.structs import replace

from pdfvision_gui.core.periods.mentions import PeriodMention, find_periods
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.record import Record

_LENGTHS = {1: "month", 3: "three months", 6: "six months", 9: "nine months", 12: "twelve months"}
_REPORTS_ON = re.compile(
    r"(?i)\bfor the (?:fiscal |financial )?(?:year|quarterly period|quarter) ended:? "
)
_OTHER_PERIOD = re.compile(r"(?i)\bending\b|\b10-[KQ],? (?-i:f)or the\b")
"""A release refers to the last annual report, and looks ahead to a year that is still to end."""
_HEADLINE = 6_000


class FiscalCalendar(Record, frozen=True):
    """Empty for a document that reports on no period, such as a research paper."""

    year_end_month: int | None = None
    current: Period | None = None
    """What the document reports on: its year, or its quarter."""
    year_ends: tuple[date, ...] = ()
    """The last days of some fiscal years, from which the others may follow."""
    named_for_start: bool = False
    """Some retailers call the year to January 2023 "fiscal 2022"."""

    @property
    def is_interim(self) -> bool:
        """The document ends within a fiscal year, as a quarterly report does."""
        return bool(self.current and self.months_into_year(self.current) not in (None, 12))

    def knowing(self, periods: Iterable[Period]) -> FiscalCalendar:
        """With the days on which any of these printed periods close a fiscal year."""
        # "January 1" is more often the first day of a year, unless a year is said to end on it.
        days = (
            period.day
            for period in periods
            if period.day and self.months_into_year(period) == 12
            if period.months or period.day.day > 1
        )
        known = {Period(day.isoformat()).year: day for day in (*days, *self.year_ends)}
        return replace(self, year_ends=tuple(sorted(known.values())))

    def months_into_year(self, period: Period) -> int | None:
        """From 1 to 12: how much of its fiscal year has passed when `period` ends."""
        index = period.month_index
        if index is None or self.year_end_month is None:
            return None
        return (index - self.year_end_month) % 12 + 1

    def is_event(self, period: Period) -> bool:
        """It is a month, or ends within a quarter, so no report is for it."""
        return period.months == 1 or bool((self.months_into_year(period) or 0) % 3)

    def fiscal_year(self, period: Period) -> int:
        """The name of the fiscal year in which `period` ends."""
        passed = self.months_into_year(period)
        if passed is None:
            return period.year
        return period.shifted(12 - passed).year - self.named_for_start

    def year(self, name: int) -> Period:
        """The fiscal year with this name."""
        if self.year_end_month is None:
            return Period(str(name), 12)
        year = name + self.named_for_start
        day = self._last_day(year, self.year_end_month)
        return Period(day.isoformat() if day else f"{year}-{self.year_end_month:02}", 12)

    def resolve(self, mention: PeriodMention, within: Period | None = None) -> Period | None:
        """None if it takes more than we know. `within` is the period under discussion."""
        base = within or self.current
        period = self._end(mention, base)
        if period is None:
            return None
        if mention.to_date:
            period = period.lasting(self.months_into_year(period) or 12)
        elif mention.months is not None:
            period = period.lasting(mention.months)
        if mention.opening and not mention.day:
            return self.opening(period)
        return self._exact(period)

    def opening(self, period: Period) -> Period:
        """The point at which `period` starts, which is where the one before it ends."""
        return self._exact(period.shifted(-period.months).lasting(0))

    def describe(self, period: Period) -> str:
        """As in "2018", "fiscal 2022", "the three months ended June 30, 2023" or a date."""
        if not period.months:
            return period.end_in_words if period.day else f"the end of {period.end_in_words}"
        if period.months == 12 and self.months_into_year(period) in (None, 12):
            name = self.fiscal_year(period)
            return str(name) if self.year_end_month in (None, 12) else f"fiscal {name}"
        length = _LENGTHS.get(period.months, f"{period.months} months")
        return f"the {length} ended {period.end_in_words}"

    def _end(self, mention: PeriodMention, base: Period | None) -> Period | None:
        """With the length that holds if the mention gives none."""
        if mention.month:
            return self._dated(mention, mention.month, base)
        if base and mention.shift is not None:
            base = base.shifted(mention.shift)
        if not (mention.year or mention.into_year):
            if base and mention.months == 12 and mention.shift and self.is_interim:
                return self.year(self.fiscal_year(base))
            return base
        name = mention.year or (self.fiscal_year(base) if base else None)
        if name is None:
            return None
        year = self.year(name)
        if mention.into_year:
            if year.month_index is None and mention.into_year < 12:
                year = Period(f"{name}-12", 12)
            period = year.shifted(mention.into_year - 12)
            # In a quarterly report, "at year end" is the one that has been.
            ahead = self.is_interim and not mention.year and mention.shift is None
            return period.shifted(-12) if ahead and mention.months == 0 else period
        if (mention.to_date or mention.months in (3, 6, 9)) and self.current:
            # "Six months" over "2022" ends in the month in which the document's own period does.
            return self.current.shifted(12 * (name - self.fiscal_year(self.current)))
        return year

    def _dated(self, mention: PeriodMention, month: int, base: Period | None) -> Period | None:
        year = mention.year
        if year is None:
            if base is None:
                return None
            last = base.month_index
            later = last is not None and month - 1 > last % 12 and not _is_early(mention)
            year = base.year - later + (mention.shift or 0) // 12
            if _is_early(mention):
                year = _latest_year(month, base)
        elif mention.fiscal and self.year_end_month and not mention.day:
            year += self.named_for_start - (month > self.year_end_month)
        if mention.day and mention.day <= monthrange(year, month)[1]:
            return Period(date(year, month, mention.day).isoformat())
        return Period(f"{year}-{month:02}", 1)

    def _exact(self, period: Period) -> Period:
        """With its day, where the document tells it."""
        if period.day or period.month_index is None:
            return period
        if self.current and self.current.day and period.ends_with(self.current):
            return self.current.lasting(period.months)
        if self.months_into_year(period) == 12:
            return self.year(self.fiscal_year(period)).lasting(period.months)
        return period

    def _last_day(self, year: int, month: int) -> date | None:
        """A year of 52 or 53 weeks ends on the last or on the nearest of some weekday."""
        known = {Period(day.isoformat()).year: day for day in self.year_ends}
        if year in known or not known:
            return known.get(year)
        month_end, weekday = _month_end(year, month), self.year_ends[0].weekday()
        overshoots = [(day - _month_end(name, month)).days for name, day in known.items()]
        if not any(overshoots):
            # A single year that ends on Saturday the 30th may be one of either kind.
            return month_end if len(known) > 1 or weekday < FRIDAY else None
        last = month_end - timedelta((month_end.weekday() - weekday) % 7)
        nearest = last if (month_end - last).days <= 3 else last + timedelta(7)
        if max(overshoots) > 0 or last == nearest:
            return nearest
        return last if min(overshoots) < -3 else None


def _month_end(year: int, month: int) -> date:
    return date(year, month, monthrange(year, month)[1])


def _is_early(mention: PeriodMention) -> bool:
    """A date such as July 1, which closes the month before."""
    return 0 < (mention.day or 0) < 7


def _latest_year(month: int, base: Period) -> int:
    last = base.month_index
    return base.year if last is None else (last + 1 - (month - 1)) // 12


def read_calendar(texts: Iterable[str]) -> FiscalCalendar:
    """From the text of a document's first pages. It takes no more of them than it needs."""
    text = ""
    mentions: list[PeriodMention] = []
    calendar = FiscalCalendar()
    for page in texts:
        # A date that ends one row of a table's header does not go on in the next.
        page = " ".join(re.sub(r"(?i)(\t[^\n]*(?<!year ended))\n", r"\1 | ", page).split())
        mentions += (
            mention._replace(start=mention.start + len(text), end=mention.end + len(text))
            for mention in find_periods(page)
        )
        text += page + " | "
        calendar = _calendar_of(text, mentions)
        # Only a year that ends early in the calendar year may be named for its start.
        if calendar.year_ends and (calendar.year_end_month or 0) > 3 and _REPORTS_ON.search(text):
            break
    return calendar


def _calendar_of(text: str, mentions: list[PeriodMention]) -> FiscalCalendar:
    blank = FiscalCalendar()
    dated = [
        (mention, period)
        for mention in mentions
        if mention.day and mention.year and (period := blank.resolve(mention))
    ]
    own = [
        pair
        for pair in dated
        if not _OTHER_PERIOD.search(text, max(pair[0].start - 60, 0), pair[0].end)
    ]
    found = filter(None, (_reported_period(text, own), _announced_period(text, mentions, own)))
    current = max(found, key=lambda period: period.end, default=None)
    month = _year_end_month(current, mentions, [period for _, period in dated])
    headline = _headline(mentions) if current is None else None
    if headline and month is None and not any(mention.fiscal for mention in mentions):
        month = 12
    if month is None:
        return FiscalCalendar(current=current)
    calendar = FiscalCalendar(month, current)
    # What a text dates at the end of a year without saying that a year ended may be any event.
    closing = [period for _, period in reversed(dated) if period.months]
    calendar = calendar.knowing([*closing, *filter(None, [current])])
    if headline and (period := calendar.resolve(headline)):
        calendar = replace(calendar, current=period.lasting(12 if headline.into_year == 12 else 3))
    return replace(calendar, named_for_start=_is_named_for_start(calendar, mentions))


def _reported_period(text: str, dated: list[tuple[PeriodMention, Period]]) -> Period | None:
    """What the cover says; else the latest period of those that the text keeps coming back to."""
    if cover := _REPORTS_ON.search(text, 0, _HEADLINE):
        for mention, period in dated:
            if mention.start <= cover.end() + 1 < mention.end + 3:
                return period.lasting(3 if "quarter" in cover[0].lower() else 12)
    lasting = [period for _, period in dated if period.months in (3, 6, 9, 12)]
    counts = Counter(period.month_index for period in lasting)
    usual = [p for p in lasting if 4 * counts[p.month_index] >= max(counts.values())]
    days = Counter(period.end for period in usual)
    latest = max(usual, key=lambda p: (p.month_index or 0, days[p.end]), default=None)
    if latest is None:
        return None
    lengths = {period.months for period in lasting if period.ends_with(latest)}
    return latest.lasting(12 if 12 in lengths and not lengths & {6, 9} else min(lengths))


def _announced_period(
    text: str, mentions: list[PeriodMention], dated: list[tuple[PeriodMention, Period]]
) -> Period | None:
    """For a release headed "Fourth Quarter 2022" that goes on to say when its period ended."""
    headline = _headline(mentions)
    ends = [p for m, p in dated if m.start < _HEADLINE and text.endswith("ended ", 0, m.start)]
    ends = [period for period in ends if period.day and not 7 < period.day.day < 24]
    if not (headline and ends) or _REPORTS_ON.search(text, 0, headline.start):
        return None
    return ends[0].lasting(12 if headline.into_year == 12 else 3)


def _year_end_month(
    current: Period | None, mentions: list[PeriodMention], periods: list[Period]
) -> int | None:
    if current is None or (end := current.month_index) is None:
        years = (period.month_index for period in periods if period.months == 12)
        return next((index % 12 + 1 for index in years if index), None)
    if current.months == 12:
        return end % 12 + 1
    # Six or nine months to the date of the report started with the fiscal year.
    votes = Counter(
        (end - period.months) % 12 + 1
        for period in periods
        if period.months in (6, 9) and period.ends_with(current)
    )
    votes.update(
        index % 12 + 1
        for period in periods
        if period.months == 12 and (index := period.month_index) and (end - index) % 12 in (3, 6, 9)
    )
    if votes:
        return votes.most_common(1)[0][0]
    named = next((m.into_year for m in mentions if m.months == 3 and m.into_year), None)
    if named:
        return (end - named) % 12 + 1
    # A first quarter's balance sheet stands beside that of the year end.
    opens_year = any(period.month_index == end - 3 for period in periods)
    return (end - 3) % 12 + 1 if opens_year else None


def _headline(mentions: list[PeriodMention]) -> PeriodMention | None:
    """For a release that names "Q2 2023" and no date on which it ended."""
    named = (m for m in mentions if m.into_year and m.months and m.year)
    return next((mention for mention in named if mention.start < _HEADLINE), None)


def _is_named_for_start(calendar: FiscalCalendar, mentions: list[PeriodMention]) -> bool:
    """A report talks most of its own fiscal year, and compares it with the one before."""
    if calendar.current is None or (calendar.year_end_month or 12) > 3:
        return False
    ending = calendar.fiscal_year(calendar.current)
    named = Counter(
        m.year for m in mentions if m.year and not m.month and (m.fiscal or m.into_year)
    )
    return named[ending - 1] + named[ending - 2] > 2 * named[ending] + named[ending + 1] and bool(
        named[ending - 2] or not named[ending]
    )
