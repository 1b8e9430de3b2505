"""Find the words that name a period, in a sentence or a header, without resolving them.

"Three months ended June 30, 2023" is read as pieces (a length, a date) that are then joined.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pdfvision_gui.core.periods.period import MONTH_NAMES


class PeriodMention(NamedTuple):
    """What some words say of a period. None is for what they leave open."""

    start: int = 0
    end: int = 0
    year: int | None = None
    """As written. Without a month, or with `fiscal`, it is the name of a fiscal year."""
    month: int | None = None
    day: int | None = None
    months: int | None = None
    """The length; 0 for a point in time."""
    into_year: int | None = None
    """How many months into the fiscal year it ends: 6 for Q2 and for the first half."""
    fiscal: bool = False
    to_date: bool = False
    """It runs from the start of the fiscal year."""
    opening: bool = False
    """It means the point at which the period starts."""
    shift: int | None = None
    """Months from the period that is under discussion: -12 for "a year earlier"."""
    compares: bool = False
    """As "YoY" does, it names what a change is measured from and not the figure's own period."""

    @property
    def is_anchored(self) -> bool:
        """It says when, and not only how long."""
        return (self.year, self.month, self.into_year, self.shift) != (None,) * 4

    def completed_by(self, other: PeriodMention) -> PeriodMention:
        """With whatever it leaves open taken from `other`, such as the header above it."""
        dated = self if self.month else other
        lasting = self if self.months is not None or self.to_date else other
        return self._replace(
            year=self.year or other.year,
            month=dated.month,
            day=dated.day,
            months=lasting.months,
            to_date=lasting.to_date,
            into_year=self.into_year or other.into_year,
            fiscal=self.fiscal or (other.fiscal and not (self.year and self.month)),
            opening=self.opening or other.opening,
            shift=other.shift if self.shift is None else self.shift,
        )


_UP_TO_14 = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_WEEKS = {
    "twenty six": 26,
    "twenty seven": 27,
    "thirty nine": 39,
    "fifty two": 52,
    "fifty three": 53,
}
_COUNTS = {word: count for count, word in enumerate(_UP_TO_14.split(), 1)} | _WEEKS
_ORDINALS = {"fir": 1, "1st": 1, "sec": 2, "2nd": 2, "thi": 3, "3rd": 3, "fou": 4, "4th": 4}
_MONTHS = {name[:3].lower(): number for number, name in enumerate(MONTH_NAMES, 1)}
_WEEKS_A_MONTH = 52 / 12

_COUNT = "(?:" + "|".join(word.replace(" ", "[- ]") for word in reversed(_COUNTS)) + r"|\d\d?)"
_ORDINAL = "(?:first|second|third|fourth|1st|2nd|3rd|4th)"
_ABBREVIATED = "|".join(name[:3] for name in MONTH_NAMES)
_MONTH = rf"(?-i:(?=[A-Z]))(?:{'|'.join(MONTH_NAMES)}|(?:Sept|{_ABBREVIATED})\b\.?)(?![a-z])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\d%]|[.,]\d{1,3}\b)"
_YEAR = r"(?:19|20)\d\d(?![\d%]|[.,]\d{1,3}\b)"
_SHORT_YEAR = rf"(?: ?(?:FY ?)?['’/-]? ?(?:{_YEAR})|(?: ?FY ?| ?['’]|[/-])?\d\d(?![\d%]|[.,]\d))"
_ENDED = r"(?: (?:ended|ending|through|to(?= \d| [a-z]+ \d))(?-i:(?![a-z])))"
_EARLIER = r"(?:prior|previous|preceding|last)"
_LISTED = r"(?:,? and |, | or )(?:the )?"


def _count(text: str) -> int:
    return int(text) if text.isdigit() else _COUNTS[text.lower().replace("-", " ")]


def _year(text: str | None) -> int | None:
    digits = re.sub(r"\D", "", text or "")
    if len(digits) == 2:
        return int(digits) + (1900 if int(digits) >= 70 else 2000)
    return int(digits) if digits else None


def _length(count: str, unit: str) -> dict[str, Any]:
    weeks = unit.lower().startswith("w")
    return {"months": round(_count(count) / _WEEKS_A_MONTH) if weeks else _count(count)}


def _part(number: str, months: int, year: str | None = None) -> dict[str, Any]:
    index = int(number) if number.isdigit() else _ORDINALS[number[:3].lower()]
    return {"months": months, "into_year": min(index * months, 12), "year": _year(year)}


def _date(year: str | None, month: str, day: str | None) -> dict[str, Any]:
    number = int(month) if month.isdigit() else _MONTHS[month[:3].lower()]
    return {"year": _year(year), "month": number, "day": int(re.sub(r"\D", "", day or "0")) or None}


def _slashed(first: str, second: str, year: str) -> dict[str, Any]:
    return _date(year, second, first) if int(first) > 12 else _date(year, first, second)


def _split_year(first: str, second: str) -> dict[str, Any]:
    """2022/23 is the year that ends in 2023, but 2016-02 is the name of a standard."""
    year = int(first) + 1
    return {"year": year, "months": 12} if int(second) == year % 100 else {"year": int(first)}


def _fixed(**fields: Any) -> Callable[..., dict[str, Any]]:
    return lambda *_: fields


_PIECES: list[tuple[str, Callable[..., dict[str, Any]]]] = [
    # Dates
    (rf"({_MONTH}) ?({_DAY})(?:,? ?({_YEAR}))?", lambda m, d, y: _date(y, m, d)),
    (rf"({_DAY})[ .-]+({_MONTH})(?:,?[ -]({_YEAR}))?", lambda d, m, y: _date(y, m, d)),
    (rf"({_MONTH})(?:,? (?:of )?({_YEAR}))?", lambda m, y: _date(y, m, None)),
    (r"((?:19|20)\d\d)-(0[1-9]|1[0-2])-([0-3]\d)\b", _date),
    (rf"([0-3]?\d)/([0-3]?\d)/({_YEAR}|\d\d\b)", _slashed),
    (rf"([0-3]?\d)\.(0?[1-9]|1[0-2])\.({_YEAR})", lambda d, m, y: _date(y, m, d)),
    # Parts of a fiscal year
    (rf"F?Q([1-4])({_SHORT_YEAR})?\b", lambda n, y: _part(n, 3, y)),
    (rf"([1-4])Q({_SHORT_YEAR})?\b", lambda n, y: _part(n, 3, y)),
    (rf"H([12])({_SHORT_YEAR})?\b", lambda n, y: _part(n, 6, y)),
    (rf"([12])H({_SHORT_YEAR})?\b", lambda n, y: _part(n, 6, y)),
    (rf"(?-i:([69])M)({_SHORT_YEAR})\b", lambda n, y: _part("1", int(n), y)),
    (rf"({_ORDINAL})[ -](?:fiscal )?(?:quarters?|qtr)\b{_ENDED}?", lambda n: _part(n, 3)),
    (
        rf"({_ORDINAL})(?=(?:{_LISTED}{_ORDINAL})+ (?:fiscal )?quarters?\b)",
        lambda n: _part(n, 3),
    ),
    # As a table stacks it: "Quarter" over "First", "Second" and so on.
    (rf"(?-i:Q)uarters? ({_ORDINAL})\Z", lambda n: _part(n, 3)),
    (r"(first|second|1st|2nd)[ -]half\b(?: of the year)?", lambda n: _part(n, 6)),
    (rf"first ({_COUNT}) (?:fiscal )?months\b", lambda n: _part("1", _count(n))),
    (r"first (two|three) quarters\b", lambda n: _part("1", 3 * _count(n))),
    # Relative to another period
    (
        r"(?:yoy|y/y|y-o-y|year[- ](?:over|on|to)[- ]year)\b",
        _fixed(shift=-12, compares=True),
    ),
    (
        r"(?:qoq|q/q|q-o-q|quarter[- ](?:over|on)[- ]quarter|sequentially)\b",
        _fixed(shift=-3, compares=True),
    ),
    (
        rf"(?:year[- ](?:earlier|ago)|{_EARLIER}[ -]year(?:['’]s)?) quarter\b",
        _fixed(shift=-12, months=3),
    ),
    (r"(two|three|four|five) years (?:earlier|ago|before)\b", lambda n: {"shift": -12 * _count(n)}),
    (
        rf"{_EARLIER}[ -](?:fiscal )?year[- ]end\b",
        _fixed(shift=-12, months=0, into_year=12),
    ),
    (
        r"(?:(?:(?:a|one|the) )?year[- ](?:earlier|ago|before|prior)"
        rf"|{_EARLIER}[ -](?:fiscal )?year(?:['’]s)?|(?-i:LY|PY))\b(?: period\b)?",
        _fixed(shift=-12),
    ),
    (rf"(?:{_EARLIER}|linked)[ -]quarter\b|quarter (?:earlier|before)\b", _fixed(shift=-3)),
    (r"(?:next|following|coming) (?:fiscal )?year\b", _fixed(shift=12)),
    (r"(?:next|following|coming) quarter\b", _fixed(shift=3)),
    (r"(?:this|current)[ -](?:fiscal )?year\b(?: period\b)?", _fixed(shift=0)),
    # Lengths
    (
        rf"({_COUNT})(?=-?{_LISTED}{_COUNT}[- ](?:fiscal )?(months?|weeks?)\b)",
        _length,
    ),
    (
        rf"({_COUNT})[- ](?:fiscal )?(months?|weeks?)(?: periods?)?{_ENDED}",
        _length,
    ),
    (r"(three|six|nine|twelve)[- ](?:fiscal )?(months?)\b(?: periods?\b)?", _length),
    (r"(?:(?:trailing|last) (?:twelve|12)[- ]months?|(?-i:TTM|LTM))\b", _fixed(months=12)),
    (r"(?:(?:fiscal )?year[- ]to[- ]date|(?-i:YTD))\b", _fixed(to_date=True)),
    (r"(?:quarter[- ]to[- ]date|(?-i:QTD))\b", _fixed(months=3)),
    (r"half[- ]years?\b" + f"{_ENDED}?", _fixed(months=6)),
    (rf"(?:fiscal |financial )?years?(?:\(s\))?{_ENDED}", _fixed(months=12)),
    (r"(?:fiscal )?year[- ]?end\b|(?-i:F?YE)(?![a-z])", _fixed(months=0, into_year=12)),
    (r"(?:quarter|period)[- ]end\b", _fixed(months=0)),
    (rf"(?:fiscal )?quarter(?:s|ly period)?{_ENDED}", _fixed(months=3)),
    (
        r"(?:the|this|current|same|latest|comparable) (?:fiscal )?(?:quarter|qtr)\b",
        _fixed(months=3),
    ),
    (
        r"(?:full[- ](?:fiscal )?year|total year|(?:for|during|in|of) the (?:fiscal )?y(?:ea)?r"
        r"(?![- ](?:end|ago|earlier|before|to|over))|(?-i:FY)(?! ?['’]?\d))\b",
        _fixed(months=12, into_year=12),
    ),
    # Years
    (
        rf"(?:fiscal(?: years?)?|financial year|FY|F(?=\d)) ?['’]?({_YEAR}|\d\d(?![\d%]|[.,]\d))"
        r"(?![/-]\d\d\b)",
        lambda y: {"year": _year(y), "fiscal": True},
    ),
    (r"(?:FY ?)?((?:19|20)\d\d)[/–-](\d\d)\b(?![/-])", _split_year),
    (rf"(?:CY ?)?({_YEAR})(?:[AEF]\b)?(?![a-z])", lambda y: {"year": int(y)}),
    # Points in time
    (r"(?:as (?:of|at)|at|(?:end|close) of)\b", _fixed(months=0)),
    (r"(?:beginning|start) of\b", _fixed(opening=True)),
]
# One pattern tries them all in order. The empty group after each tells which one matched.
_ANY_PIECE = re.compile(
    "|".join(f"(?:{pattern})(?P<end{index}>)" for index, (pattern, _) in enumerate(_PIECES)),
    re.IGNORECASE,
)
_LAST_GROUPS = [0, *sorted(_ANY_PIECE.groupindex.values())]
_MAY_START = re.compile(
    # Where a link or a new font starts, a filing may lack the space: "as ofDecember 31".
    rf"(?-i:(?<=[a-z])(?=(?:{'|'.join(MONTH_NAMES)}) \d))|"
    r"(?<![\w$€£¥])(?<!\d[.,])(?=\d|[QH][1-4]|F[YQ\d]|[LPC]Y|YE|YTD|[TL]TM|(?-i:(?=[A-Z]))(?:"
    + _ABBREVIATED
    + r")|y[eo/-]|q[uot/-]|fi[rsnfv]|se[cqv]|th(?:ir|ree|is [qyf]|e (?:[qy]|fis))"
    r"|fou|for the [yf]|tw|ten|trail|total y|six|nine|eight|eleven|one|a year|pr(?:ior|ev|ec)"
    r"|la[st]|linked|next|follo|com(?:ing|parable)|curr|same|half|full|period"
    r"|(?:during|in|of) the [yf]|a[st]\b|end of|close of|beginn|start of)",
    re.IGNORECASE,
)
"""A quick test that spares most words the long list of patterns."""
_GLUE = re.compile(
    r"(?:[\s,(]|['’]s|\b(?:of|the|for|in|on|ended|ending|fiscal|period|same)\b)*", re.IGNORECASE
)
_LIST_GLUE = re.compile(r"(?:[\s,-]|\b(?:and|or|the|vs\.?|versus)(?!\w))+", re.IGNORECASE)
_COUNTED = re.compile(r" (?:million|billion|thousand|percent|shares|employees|people|stores)\b")
_BEFORE_MONTH = re.compile(
    r"(?i)\b(?:in|of|through|to|ended|ending|since|from|until|by|at|during|and|last)\s\Z"
)


def find_periods(text: str) -> list[PeriodMention]:
    """In order. The items of a list share what only its first or its last one spells out."""
    text = re.sub(r"\s", " ", text)
    mentions: list[PeriodMention] = []
    for piece in _pieces(text):
        if mentions and _goes_on(text, mentions[-1], piece):
            mentions[-1] = _joined(mentions[-1], piece)
        else:
            mentions.append(piece)
    return _shared_in_lists(text, [m for m in mentions if not _is_stray(text, m)])


@lru_cache(maxsize=4_096)
def periods_in(label: str) -> tuple[PeriodMention, ...]:
    """`find_periods` for the short texts that tables repeat."""
    return tuple(find_periods(label))


def without_periods(label: str) -> str:
    """What else a header says: "Europe" for "Year ended June 30, 2023 Europe"."""
    for mention in reversed(periods_in(label)):
        label = f"{label[: mention.start]} {label[mention.end :]}"
    rest = re.sub(
        r"(?i)^(?:for the|for|the|fiscal(?: years?)?|years?)\b|\(\s*\)", "", label.strip()
    )
    return " ".join(rest.split()).strip(" ,:;-–")


def _pieces(text: str) -> Iterator[PeriodMention]:
    done = 0
    for candidate in _MAY_START.finditer(text):
        start = candidate.start()
        if start < done:
            continue
        match = _ANY_PIECE.match(text, start)
        if match is None:
            continue
        index = _LAST_GROUPS.index(match.lastindex or 0) - 1
        fields = _PIECES[index][1](
            *match.groups()[_LAST_GROUPS[index] : _LAST_GROUPS[index + 1] - 1]
        )
        piece = PeriodMention(start, match.end(), **fields)
        if (piece.month or 0) <= 12 and not (piece.year and _COUNTED.match(text, piece.end)):
            done = piece.end
            yield piece


def _goes_on(text: str, first: PeriodMention, second: PeriodMention) -> bool:
    """Whether two neighbours describe one period, as "first half" and "2021" do."""
    if first.compares or second.compares or not _GLUE.fullmatch(text, first.end, second.start):
        return False
    if any(getattr(first, name) and getattr(second, name) for name in ("year", "month")):
        return False
    if first.shift is not None and (second.shift is not None or second.year):
        return False
    gap = text[first.end : second.start]
    if first.year and (gap.strip(" '’s") or second.shift is not None or second.months == 0):
        # "In 2022, the first quarter" and "2022 at" are two mentions; "2022 year end" is one.
        return not gap.strip() and second.into_year == 12
    if first.months and second.months:
        return second.into_year == 12 and bool(first.into_year) and "of" in text[first.end :][:4]
    return not (first.months and second.months == 0)


def _joined(first: PeriodMention, second: PeriodMention) -> PeriodMention:
    joined = first.completed_by(second)._replace(
        end=second.end, fiscal=first.fiscal or second.fiscal
    )
    if first.months == 0 and second.months == 12 and not second.month:
        joined = joined._replace(into_year=12)
    return joined


def _is_stray(text: str, mention: PeriodMention) -> bool:
    """True for "at" in "valued at cost", and for "May" and "March" as ordinary words."""
    words = text[mention.start : mention.end]
    if not mention.is_anchored and not mention.months and not mention.to_date:
        return not words.lower().endswith("end")
    if words.isalpha() and mention.month and words != text.strip():
        return not _BEFORE_MONTH.search(text, max(mention.start - 9, 0), mention.start)
    return False


def _shared_in_lists(text: str, mentions: list[PeriodMention]) -> list[PeriodMention]:
    """For "years ended June 30, 2023 and 2022" and "first and second quarters of 2023"."""
    listed = [
        index
        for index in range(1, len(mentions))
        if _LIST_GLUE.fullmatch(text, mentions[index - 1].end, mentions[index].start)
    ]
    for index in reversed(listed):
        before, after = mentions[index - 1], mentions[index]
        if not before.year and before.shift is None and not before.compares:
            dated = after if not (before.month or before.into_year) else before
            mentions[index - 1] = before._replace(
                year=after.year, fiscal=after.fiscal, month=dated.month, day=dated.day
            )
    for index in listed:
        before, after = mentions[index - 1], mentions[index]
        if after.year and after.months is None and before.year and before.shift is None:
            mentions[index] = after.completed_by(before)
    return mentions
