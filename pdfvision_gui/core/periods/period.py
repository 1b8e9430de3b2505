"""The time that a figure is for."""

from __future__ import annotations

from datetime import date

from pdfvision_gui.core.record import Record

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_WEEK = 7


class Period(Record, frozen=True):
    """A length of time that ends on a date, or a point in time."""

    end: str
    """As exact as the document lets us know: 2018-12-31, 2018-12 or 2018."""
    months: int = 0
    """0 for a point in time."""

    @classmethod
    def ending_in(cls, month_index: int, months: int = 0) -> Period:
        year, month = divmod(month_index, 12)
        return cls(f"{year:04}-{month + 1:02}", months)

    @property
    def day(self) -> date | None:
        return date.fromisoformat(self.end) if len(self.end) == len("2018-12-31") else None

    @property
    def month_index(self) -> int | None:
        """The month that it closes, counted from January of year 0.

        A year of 52 or 53 weeks that ends on January 1 closes December, and so does an opening
        balance of that date.
        """
        if len(self.end) == len("2018"):
            return None
        index = 12 * int(self.end[:4]) + int(self.end[5:7]) - 1
        return index - 1 if 0 < int(self.end[8:] or 0) < _WEEK else index

    @property
    def year(self) -> int:
        """The calendar year of the month that it closes."""
        index = self.month_index
        return int(self.end) if index is None else index // 12

    def shifted(self, months: int) -> Period:
        """The same length of time, ending so many months later. The day is lost."""
        if not months:
            return self
        index = self.month_index
        if index is None:
            return Period(str(self.year + months // 12), self.months)
        return Period.ending_in(index + months, self.months)

    def lasting(self, months: int) -> Period:
        return Period(self.end, months)

    def ends_with(self, other: Period) -> bool:
        """Whether both end at the same time, as far as the less exact of them tells."""
        mine, theirs = self.month_index, other.month_index
        if mine is None or theirs is None:
            return self.year == other.year
        day, other_day = self.day, other.day
        return abs((day - other_day).days) < _WEEK if day and other_day else mine == theirs

    def same_as(self, other: Period) -> bool:
        return self.months == other.months and self.ends_with(other)

    @property
    def end_in_words(self) -> str:
        """As in "December 31, 2018", "December 2018" or "2018"."""
        year, *rest = self.end.split("-")
        if not rest:
            return year
        month = MONTH_NAMES[int(rest[0]) - 1]
        return f"{month} {int(rest[1])}, {year}" if rest[1:] else f"{month} {year}"
