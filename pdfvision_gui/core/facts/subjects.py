"""What a cell's words say that it measures, where that exempts it from its table's unit line."""

from __future__ import annotations

import re
from itertools import takewhile

from pdfvision_gui.core.facts.cell import FigureCell
from pdfvision_gui.core.numbers.declarations import Declaration, stems


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# "Dividends declared ($5.44 per share)" and "(Millions, except per share)" say nothing of a row.
_ASIDE = _words(r"\([^()]*[$€£¥]\s?\.?\d[^()]*\)?|[$€£¥]\s?\.?\d.*|\bexcept\b[^)]*")
_PER_UNIT = _words(
    r"\bper[- ](?:[\w.-]+ ){0,4}?(?:share|unit|ad[rs]|capita|barrel|boe|ton|tonne|ounce|square|"
    r"employee|user|member)\b|\b(?:eps|dps|arpu)\b|(?:exercise|average|share|stock|market) price"
    r"|(?:average|grant.date) .*fair value|\b(?:je|pro) aktie|\b(?:par|por) ac[ct]i[oó]n"
    r"|1株当たり|למניה"
)
_INPUT = _words(r"\b(?:used|numerator|for (?:basic|diluted|\w+ing))\b")
_SHARES = _words(
    r"(?:weighted|average|number of|diluted|basic)\b.*\b(?:shares|options|units)\b"
    r"|\bshares (?:used|outstanding|at)\b|outstanding shares|^shares$|share (?:information|count)"
    r"|株式数"
)
_SHARE_COLUMN = _words(r"\b(?:shares|options|units|rsus|number of securities)\b|株式数")
_DILUTION = _words(r"dilut|\b(?:options|awards|restricted stock|units)\b")
_VALUED = _words(r"\b(?:value|amount|cost|dollar)s?\b")
_COUNTED = _words(
    r"\b(?:number of|no\. of|headcount|population|anzahl|mitarbeiter|effectifs?)\b"
    r"|\bsq(?:uare|\.)? ?(?:f[eo]{2}t|footage|ft|met|km|miles)|従業員数"
    r"|^(?:total |average |full-time )?(?:employees|personnel|quantity|qty)"
    r"(?:$|,| \(| (?:at|as|in|on|by|end|sold|\d+)\b)|^(?:stores|warehouses) (?:open|at|in)"
    r"|\((?:in )?(?:\w+ of |metric )?"
    r"(?:units|tons|tonnes|barrels|acres|[kmgt]wh?|[km]t|[km]?oz|m*(?:bbls?|boe|cf)(?:/d)?)\)"
)
_PLAIN_NUMBER = _words(
    r"\((?:in )?(?:years|months|days|times|x)\)|\bin (?:years|days)\b|^days\b"
    r"|\b(?:average|remaining|useful) .*life$"
)
_RATIO = _words(r"\bratio$")
_RATE = _words(r"\b(?:rate|margin|yield)$|^return on\b")
_REFERENCE_COLUMN = _words(r"^(?:notes?|anhang|age|ref\.?)$|\bpage$")


def is_plain_number(cell: FigureCell) -> bool:
    """A year, a duration or the number of a note, which no unit line scales."""
    if cell.amount.is_year and _is_among_years(cell):
        return True
    named = _PLAIN_NUMBER.search(cell.label) or _PLAIN_NUMBER.search(cell.header)
    return bool(named or _REFERENCE_COLUMN.search(cell.header))


def is_ratio(cell: FigureCell) -> bool:
    """A gross margin may be money too, but then it has the decimals of the table's amounts."""
    if _RATIO.search(cell.label) or _RATIO.search(cell.header):
        return True
    if not _RATE.search(cell.label) or cell.row_has_currency:
        return False
    largest = max(value.amount.numeral for value in cell.table.values)
    return cell.amount.numeral.value <= 100 and cell.decimals > largest.decimals


def is_per_unit(cell: FigureCell) -> bool:
    label, has_cents = _plain(cell.label), cell.decimals >= 2
    if _PER_UNIT.search(_plain(cell.header)):
        return True
    if _PER_UNIT.search(label):
        return has_cents or not _INPUT.search(label)
    headings = (cell.stub, *(section.text for section in cell.row.sections))
    if has_cents and any(_PER_UNIT.search(_plain(text)) for text in headings):
        return True
    basic_or_diluted = len(label.split()) <= 2 and re.search(r"(?i)basic|dilut", label)
    return bool(basic_or_diluted and _PER_UNIT.search(_plain(cell.section)))


def is_excepted(cell: FigureCell, declaration: Declaration) -> bool:
    if is_per_unit(cell):
        return True
    named = stems(_plain(f"{cell.label} {cell.header}")) & declaration.exceptions
    if named and not cell.column_has_currency:
        return True
    # Cents among whole numbers are prices or ratios, whatever their label.
    with_cents = [value.amount.numeral.decimals >= 2 for value in cell.table.values]
    return cell.decimals >= 2 and sum(with_cents) < 0.4 * len(with_cents)


def counts_things(cell: FigureCell) -> bool:
    return bool(_COUNTED.search(cell.label) or _COUNTED.search(cell.header))


def counts_shares(cell: FigureCell) -> bool:
    header = _plain(cell.header)
    if _PER_UNIT.search(header):
        return False
    if _SHARE_COLUMN.search(header) and not _VALUED.search(header):
        return not cell.column_has_currency
    # A balance sheet tells the number of shares in the label of their value.
    if cell.row_has_currency or re.search(r"\d,\d{3}", cell.label) or _VALUED.search(cell.label):
        return False
    for text in map(_plain, (cell.label, cell.section, cell.stub)):
        shares, per_unit = _SHARES.search(text), _PER_UNIT.search(text)
        if shares and not (per_unit and per_unit.start() < shares.end()):
            return True
        if per_unit:
            return False
    return _adds_to_shares(cell)


def _adds_to_shares(cell: FigureCell) -> bool:
    """The rows that lead from the basic number of shares to the diluted one."""
    unsigned = takewhile(lambda pair: not pair[1].unit.currency, cell.upward)
    follows = any(_SHARES.search(line.text) for line, _ in unsigned)
    return follows and bool(_DILUTION.search(f"{cell.section} {cell.label}"))


def _is_among_years(cell: FigureCell) -> bool:
    """2018 may be an amount where thousands go unmarked."""
    others = [amount for _, amount in cell.in_column if amount is not cell.amount]
    amounts = (value.amount for value in cell.table.values)
    grouped = any(re.match(r"\d{1,3}\D\d{3}", amount.digits) for amount in amounts)
    return grouped or (bool(others) and all(amount.is_year for amount in others))


def _plain(text: str) -> str:
    return _ASIDE.sub("", text)
