"""The period of a table cell, put together from its column, row, section, stub and title."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, reduce

from pdfvision_gui.core.facts.fact import Statement
from pdfvision_gui.core.facts.grid import Grid, without_marks
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.mentions import PeriodMention, periods_in, without_periods
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.text.sentences import split_sentences

GROWTH_IN_NAME = r" (?:Business|Market|Brand|Platform|Product|Venture|Region|Fund)"
"""What follows "Growth" in the name of a segment, where it tells of no change."""
CHANGE = re.compile(
    rf"(?i)\b(?:changes?|chg|increase|decrease|incr?\.?/? ?\(?decr?|growth(?!{GROWTH_IN_NAME})"
    r"|variance|vs|versus|yoy"
    r"|qoq|veränderung|variation)\b|\bb/\(w\)|Δ|増減"
)
_COMPARES = re.compile(r"(?i)\b(?:vs|versus|over|compared|to|from)\b|[-–/]")
_ONLY_COMPARES = re.compile(r"(?i)vs\.?|versus|compared (?:to|with)")
_SHORT_YEARS = re.compile(r"(?<![\d,.$])'?([0-3]\d) vs\.? '?([0-3]\d)\b")
_SHARE_OF = re.compile(r"(?i)%|\bpercent")
_FALLS_DUE = re.compile(r"(?i)\b(?:due|matur\w+|expir\w+|payable|through|after|issued|plan|act)\b")
_BALANCE = re.compile(r"(?i)\bbalances?\b|\boutstanding\b")
_OPENING = re.compile(
    r"(?i)\b(?:beginning|opening) balances?\b|\b(?:beginning|start) of (?:the )?(?:fiscal )?"
    r"(?:year|period|quarter)|[,—–-] ?beginning$"
)
_CLOSING = re.compile(
    r"(?i)\b(?:ending|closing) balances?\b|\bend of (?:the )?(?:fiscal )?(?:year|period|quarter)"
    r"|[,—–-] ?ending$|\b(?:period|year|quarter)[- ]end\b|\bbalance sheet data\b"
)
_INTRODUCES = re.compile(r"(?i)\b(?:follows?|following|below|tables?)\b")
_FLOWS = (Statement.INCOME, Statement.COMPREHENSIVE_INCOME, Statement.CASH_FLOWS)
_NOTHING = PeriodMention()


class TablePeriods:
    def __init__(self, grid: Grid, calendar: FiscalCalendar, statement: Statement | None) -> None:
        self._grid = grid
        self._statement = statement
        self._columns = {column: _of_header(grid.header_texts[column]) for column in grid.columns}
        self._columns |= self._dated_by_title(calendar)
        self._rows = [_of_label(without_marks(row.label)) for row in grid.table.rows]
        printed = (
            m.completed_by(self._general) for m in (*self._columns.values(), *self._rows) if m.year
        )
        self._calendar = calendar.knowing(
            period for mention in printed if mention.day and (period := calendar.resolve(mention))
        )
        self._resolved: dict[PeriodMention, Period | None] = {}
        self._row_hints: dict[int, tuple[PeriodMention, bool, bool]] = {}

    def of(self, row: int, column: int) -> Period | None:
        of_section, opens, closes = self._hints(row)
        own, of_column = self._rows[row], self._columns[column]
        if not of_column.year and not of_column.into_year:
            of_column = self._like_neighbours.get(column, of_column)
        around = of_column.completed_by(of_section)
        if own.is_anchored and (own.month or own.fiscal or not around.year or not own.year):
            return self._of_dated_row(row, around)
        if not around.year and (between := self._between_balances.get(row)):
            return between
        if not around.year and not around.into_year and self._columns_differ:
            return None
        period = self._resolve(around)
        if period is None or not period.months:
            return period
        if opens:
            # Its column's period says more than an opening date whose day we do not know.
            opening = self._calendar.opening(period)
            return opening if opening.day or not (around.day or self._general.day) else period
        return period.lasting(0) if closes else period

    def _dated_by_title(self, calendar: FiscalCalendar) -> dict[int, PeriodMention]:
        """For "2022" and "2021" under "At January 1, 2023 and January 2, 2022"."""
        bare = {c: m for c, m in self._columns.items() if m.year and not (m.month or m.into_year)}
        for text in self._leading_texts if bare else ():
            dates = [m for m in periods_in(text) if m.day and m.year]
            by_year = {mention.year: mention for mention in dates}
            by_name = {calendar.fiscal_year(p): m for m in dates if (p := calendar.resolve(m))}
            for named in (by_year, by_name):
                if len(named) == len(dates) and all(m.year in named for m in bare.values()):
                    return {
                        column: named[m.year or 0]._replace(months=m.months)
                        if m.months
                        else named[m.year or 0]
                        for column, m in bare.items()
                    }
        return {}

    def _hints(self, row: int) -> tuple[PeriodMention, bool, bool]:
        """What its sections say of the period, and whether it is an opening or closing balance."""
        if row not in self._row_hints:
            line = self._grid.table.rows[row]
            named = (_of_label(without_marks(section)) for section in reversed(line.sections))
            closes = any(map(_CLOSING.search, (line.label, *line.sections[-1:])))
            self._row_hints[row] = _merged(named), bool(_OPENING.search(line.label)), closes
        return self._row_hints[row]

    def _of_dated_row(self, row: int, around: PeriodMention) -> Period | None:
        """For "Balance at December 31, 2017", "Balance at January 1" and "Second quarter"."""
        own = self._rows[row]
        if own.month and not own.year:
            # The date lies in the column's period, or is the one on which that starts.
            within = self._resolve(around)
            return self._calendar.resolve(own._replace(months=own.months or 0), within)
        if own.month or _BALANCE.search(self._grid.table.rows[row].label):
            if not own.month:
                own = own.completed_by(self._general)._replace(months=0)
            return self._calendar.resolve(own)
        return self._resolve(own.completed_by(around))

    def _resolve(self, mention: PeriodMention) -> Period | None:
        mention = mention._replace(start=0, end=0)
        if mention not in self._resolved:
            self._resolved[mention] = self._resolve_anew(mention)
        return self._resolved[mention]

    def _resolve_anew(self, mention: PeriodMention) -> Period | None:
        general, calendar = self._general, self._calendar
        if mention.into_year:
            general = PeriodMention(year=general.year, fiscal=general.fiscal)
        elif mention.month and general.month not in (None, mention.month):
            general = PeriodMention(year=general.year, months=general.months)
        mention = mention.completed_by(general)
        if not mention.is_anchored:
            return None
        if self._statement is Statement.BALANCE_SHEET:
            mention = mention._replace(months=0)
        elif not mention.months and self._statement in _FLOWS and not mention.to_date:
            if calendar.is_interim:
                return None
            mention = mention._replace(months=12)
        elif mention.months is None and not mention.month and not mention.to_date:
            # In a quarterly report, "2023" may be the quarter, the year to date or its last day.
            this_year = calendar.fiscal_year(calendar.current) if calendar.current else 0
            if calendar.is_interim and mention.year in (this_year, this_year - 1):
                return None
        return calendar.resolve(mention)

    @cached_property
    def _columns_differ(self) -> bool:
        """So that the title does not tell the period of an undated column.

        It does tell that of the movements between an opening and a closing balance.
        """
        dated = [mention for mention in self._columns.values() if mention.year]
        rolls_forward = self._general.months and all(m.day and not m.months for m in dated)
        return bool(dated) and not (rolls_forward and self._general.year)

    @cached_property
    def _general(self) -> PeriodMention:
        """What the stub, and then the lines over the table, say for all of its columns."""
        return _merged(map(_agreed, self._leading_texts))

    @cached_property
    def _leading_texts(self) -> list[str]:
        """The nearest first."""
        texts = [without_marks(part.text) for part in reversed(self._grid.table.above)]
        last_sentences = (
            text[spans[-1].start :] for text in texts if (spans := split_sentences(text))
        )
        # Any other sentence is about something else, such as a change of calendar in one quarter.
        leading = (text for text in last_sentences if text[-1] != "." or _INTRODUCES.search(text))
        return [self._grid.stub_text, *leading]

    @cached_property
    def _like_neighbours(self) -> dict[int, PeriodMention]:
        """For an undated "% change" or "% of sales": the latest of the columns that it follows."""
        dated = [m._replace(start=0, end=0) for m in self._columns.values() if m.year]
        if len(dated) > 1 and len(set(dated)) == 1:
            # The adjustments that lead from a reported figure to an adjusted one.
            return dict.fromkeys(self._columns, dated[0])
        found: dict[int, PeriodMention] = {}
        run: list[PeriodMention] = []
        closed = False
        for column, mention in self._columns.items():
            header = self._grid.header_texts[column]
            if mention.year or mention.into_year:
                run, closed = [mention] if closed else [*run, mention], False
            elif run and CHANGE.search(header):
                alike = [other for other in run if other.months == run[-1].months]
                found[column], closed = max(alike, key=_recency), True
            elif run and (_SHARE_OF.search(header) or closed):
                found[column] = found.get(column - 1, run[-1])
        return found

    @cached_property
    def _between_balances(self) -> dict[int, Period]:
        """In a statement of equity, a movement belongs to the time between two dated balances."""
        found: dict[int, Period] = {}
        last: tuple[int, Period] | None = None
        for row, mention in enumerate(self._rows):
            period = self._of_dated_row(row, _NOTHING) if mention.year else None
            if period is None or period.months or period.month_index is None:
                continue
            months = period.month_index - (last[1].month_index or 0) if last else 0
            if last and 0 < months <= 12:
                found |= dict.fromkeys(range(last[0] + 1, row), period.lasting(months))
            last = row, period
        return found


def _recency(mention: PeriodMention) -> tuple[int, int]:
    return mention.year or 0, mention.month or mention.into_year or 0


def _merged(mentions: Iterable[PeriodMention]) -> PeriodMention:
    """Each adds what those before it leave open."""
    return reduce(PeriodMention.completed_by, mentions, _NOTHING)


def _of_header(text: str) -> PeriodMention:
    text = _SHORT_YEARS.sub(r"20\1 vs. 20\2", text)
    """The lowest header leads. Of "2018 versus 2017", the later year does."""
    mentions = [mention for mention in periods_in(text) if not mention.compares]
    dated = [mention for mention in mentions if mention.year]
    if len(dated) > 1 and _COMPARES.search(text, dated[-2].end, dated[-1].start):
        return _merged([max(dated[-2:], key=_recency), *reversed(mentions)])
    if _FALLS_DUE.search(text) and not any(mention.month for mention in mentions):
        return _merged(
            mention
            for mention in reversed(mentions)
            if text.endswith(text[mention.start : mention.end])
        )
    return _merged(reversed(mentions))


def _of_label(label: str) -> PeriodMention:
    """Nothing for "Notes due 2025" or "2017 restructuring", where a year is part of a name."""
    mentions = periods_in(label)
    if len(mentions) == 2 and _ONLY_COMPARES.fullmatch(without_periods(label)):
        return _of_header(label)
    if len(mentions) != 1 or mentions[0].shift is not None or _FALLS_DUE.search(label):
        return _NOTHING
    mention = mentions[0]
    # "Net increase during the year" is for whatever period its column is.
    when = mention.year or mention.month
    dates_it = when and (mention.day or mention.months is not None or _BALANCE.search(label))
    # "Net sales fiscal year 2022" opens a bridge to this year's.
    dates_it = dates_it or (mention.fiscal and mention.start and mention.end == len(label))
    alone = not re.search(r"\w{3}", re.sub(r"\(.*\)", "", without_periods(label)))
    return mention if alone or (dates_it and not _CLOSING.search(label)) else _NOTHING


def _agreed(text: str) -> PeriodMention:
    """What all the periods of a title have in common."""
    mentions: Sequence[PeriodMention] = [
        mention for mention in periods_in(text) if not mention.compares and mention.shift is None
    ]
    if not mentions:
        return _NOTHING
    fields = ("year", "month", "day", "months", "into_year", "fiscal", "to_date")
    values = {name: {getattr(m, name) for m in mentions} - {None} for name in fields}
    agreed = PeriodMention(
        **{name: min(found) for name, found in values.items() if len(found) == 1}
    )
    if len(values["month"]) > 1 or len(values["months"]) > 1:
        return PeriodMention(months=agreed.months)
    return agreed
