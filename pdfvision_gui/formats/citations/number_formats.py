"""A spreadsheet's number or date as its format shows it (ECMA-376, part 1, 18.8.31).

openpyxl does not apply formats, and the one Python library that does, ssf, is not kept up.
"""

from __future__ import annotations

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Self

_SECTION = re.compile(r'((?:"[^"]*"|\\.|\[[^]]*]|[^;])*)(?:;|$)')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+(?:E[-+]?\d+)?)]", re.IGNORECASE)
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_LITERALS = r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*]|\[[^]]*]|[_*].'
_NUMBER_PART = re.compile(
    rf"{_LITERALS}|(?P<code>General|@|[#0?][#0?,]*(?:\.[#0?]*)?,*|\.[#0?]+,*)|(?P<other>.)",
    re.IGNORECASE,
)
_DATE_PART = re.compile(rf"{_LITERALS}|(?P<code>AM/PM|y+|m+|d+|h+|s+)|(?P<other>.)", re.IGNORECASE)
_SYSTEM_DATES = ("mm-dd-yy", "m/d/yy h:mm")
"""What openpyxl calls the two formats that follow the settings of the reader's computer."""
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_AS_EXCEL_ROUNDS = Context(prec=400, rounding=ROUND_HALF_UP)


class ShownNumber(str):
    """A cell's text, which remembers the number behind it."""

    number: float

    def __new__(cls, shown: str, number: float = 0) -> Self:
        text = super().__new__(cls, shown)
        text.number = number
        return text


def shown_number(number: float, number_format: str) -> ShownNumber:
    """A figure means what it shows: 0.198 as 19.8%, and 1.5 as $1.50, to that precision."""
    value = Decimal(f"{number:.15g}")
    parts = list(_NUMBER_PART.finditer(_section(value, number_format)))
    codes = [part["code"] for part in parts if part["code"]]
    # A fraction, an exponent, or the dash that accountants show for zero.
    if len(codes) != 1 or not codes[0].strip("?"):
        return ShownNumber(f"{value:f}", number)
    percent = sum(part["other"] == "%" for part in parts)
    digits = _digits(abs(value).scaleb(2 * percent), codes[0])
    shown = "".join(digits if part["code"] else _literal(part) for part in parts).strip()
    # Some formats tell a negative number by its colour alone.
    needs_sign = value < 0 and not re.search(r"[-−(]|[CD]R", shown)
    return ShownNumber(f"-{shown}" if needs_sign else shown, number)


def _section(value: Decimal, number_format: str) -> str:
    """A format has up to three: for positive, negative and zero, or each with its own condition."""
    sections = _SECTION.findall(number_format.rstrip(";"))[:-1][:3] or ["General"]
    defaults = [(">" if sections[2:] else ">=", "0"), ("<", "0")]
    for section, default in zip(sections[:-1], defaults, strict=False):
        condition = _CONDITION.search(section)
        comparison, bound = condition.groups() if condition else default
        if _COMPARISONS[comparison](value, Decimal(bound)):
            return str(section)
    condition = _CONDITION.search(sections[-1])
    if condition and not _COMPARISONS[condition[1]](value, Decimal(condition[2])):
        return "General"
    return str(sections[0] if sections[-1] == "@" else sections[-1])


def _digits(value: Decimal, code: str) -> str:
    if code.lower() in ("general", "@"):
        return f"{value:f}"
    pattern = code.rstrip(",")  # Each comma at the end divides by a thousand.
    whole, _, decimals = pattern.partition(".")
    scaled = value.scaleb(-3 * (len(code) - len(pattern)))
    rounded = _AS_EXCEL_ROUNDS.quantize(scaled, Decimal(1).scaleb(-len(decimals)))
    integer, _, fraction = format(rounded, ",f" if "," in whole else "f").partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return integer.zfill(whole.count("0")) + (f".{fraction}" if fraction else "")


def shown_date(moment: datetime.datetime, number_format: str) -> str:
    if number_format in _SYSTEM_DATES:
        return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
    parts = list(_DATE_PART.finditer(_SECTION.findall(number_format)[0]))
    codes = [part["code"].lower() for part in parts if part["code"]]
    neighbours = zip(["", *codes], codes, [*codes[1:], ""], strict=False)
    fields = (_date_field(moment, *each, "am/pm" in codes) for each in neighbours)
    return "".join(next(fields) if part["code"] else _literal(part) for part in parts).strip()


def _date_field(
    moment: datetime.datetime, before: str, code: str, after: str, twelve_hours: bool
) -> str:
    if code == "am/pm":
        return "AM" if moment.hour < 12 else "PM"
    if code[0] == "y":
        return f"{moment.year % 100:02}" if len(code) < 3 else str(moment.year)
    if code[0] in "md" and len(code) > 2:
        is_month = code[0] == "m"
        name = _MONTHS.split()[moment.month - 1] if is_month else _DAYS.split()[moment.weekday()]
        return name[:3] if len(code) == 3 else name
    is_minute = before.startswith("h") or after.startswith("s")
    number = {
        "m": moment.minute if is_minute else moment.month,
        "d": moment.day,
        "h": (moment.hour % 12 or 12) if twelve_hours else moment.hour,
        "s": moment.second,
    }[code[0]]
    return str(number).zfill(len(code))


def _literal(part: re.Match[str]) -> str:
    return "".join(part.groups(""))
