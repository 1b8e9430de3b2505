"""The headings that a table or a sentence stands under, and the statement that a title names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pdfvision_gui.core.facts.fact import Statement
from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.text.layer import Row

_LONGEST_HEADING = 130
_MOST_LEVELS = 5
_RUNNING_LINES = 3
_DIVISION = re.compile(r"(?i)(?P<item>item \d+[a-c]?\b)|note \d+\b|\(?\d{1,2}[.)] +[A-Z]")
_FURNITURE = re.compile(
    r"(?i)table of contents|index|\W*(?:page )?[\divx]+\W*|.*\bform 10-[kq]\b.*"
)
_SUBJECTS = {
    Statement.COMPREHENSIVE_INCOME: r"comprehensive \(?(?:income|earnings|loss)",
    Statement.CASH_FLOWS: r"cash ?flow ?s?",
    Statement.EQUITY: r"(?:changes in )?(?:\S+ ){0,3}?(?:equity|deficit)",
    Statement.BALANCE_SHEET: r"financial (?:position|condition)",
    Statement.INCOME: r"\(?(?:income|operations|earnings|loss|profit or loss|profit and loss)",
}
_QUALIFIERS = (
    r"(?:(?:unaudited|condensed|consolidated|combined|interim|group|company|u\.s\. gaap) )*"
)
_STATEMENTS = {
    statement: re.compile(
        rf"(?i)(?:^|(?P<group>consolidated|group) ){_QUALIFIERS}(?:statements? of {_QUALIFIERS}"
        rf"{subject}|{subject} statements?"
        + (r"|balance sheets?" if statement is Statement.BALANCE_SHEET else "")
        + r")(?! (?:data|information|location|classification|line|caption|analysis|review))\b"
    )
    for statement, subject in _SUBJECTS.items()
}
_NO_STATEMENT = re.compile(
    r"(?i)\b(?:notes? to|selected|summar\w+|consolidating|parent|obligor|guarantors?|pro forma"
    r"|in (?:the|our)"
    r"|on (?:the|our)|see|supplement\w+|reconciliation|effects? o[fn]|impacts?)\b|\.$"
)


def statement_named(titles: Iterable[str]) -> Statement | None:
    """The main statement that one of these lines is the title of."""
    for title in titles:
        if len(title) > 2 * _LONGEST_HEADING or _NO_STATEMENT.search(title):
            continue
        for statement, pattern in _STATEMENTS.items():
            if pattern.search(title):
                return statement
    return None


class _Heading(NamedTuple):
    text: str
    prominence: tuple[int, float, bool, bool]


class HeadingTrail:
    """Follows a document's headings in reading order, from page to page."""

    def __init__(self) -> None:
        self._open: list[_Heading] = []
        self._just_opened = 0
        self._page_tops: Counter[str] = Counter()
        self._blocks_on_page = 0

    @property
    def headings(self) -> tuple[str, ...]:
        """The outermost first."""
        return tuple(heading.text for heading in self._open[-_MOST_LEVELS:])

    @property
    def latest(self) -> tuple[str, ...]:
        """Those that nothing stands under yet."""
        return self.headings[-self._just_opened :] if self._just_opened else ()

    def turn_page(self) -> None:
        self._blocks_on_page = 0

    def pass_body(self) -> None:
        self._just_opened = 0

    def take(self, text: str, rows: Sequence[Row]) -> bool:
        """Note a block of text. False unless it is a heading or a running header."""
        self._blocks_on_page += 1
        if len(text) > _LONGEST_HEADING or len(rows) > 3 or not _reads_as_heading(text, rows):
            self.pass_body()
            return False
        if self._blocks_on_page <= _RUNNING_LINES:
            self._page_tops[text] += 1
            if self._page_tops[text] > 1:
                return True
        if not (_FURNITURE.fullmatch(text) or is_unit_line(text)):
            self._enter(text.rstrip(":"), rows[0])
        return True

    def _enter(self, text: str, row: Row) -> None:
        division = _DIVISION.match(text)
        level = (2 if division["item"] else 1) if division else 0
        heading = _Heading(text, (level, round(row.size), row.bold, text.isupper()))
        # A heading right under another is its subheading, however it is set.
        kept = len(self._open) if self._just_opened and not level else 0
        while len(self._open) > kept and self._open[-1].prominence <= heading.prominence:
            self._open.pop()
        self._open.append(heading)
        self._just_opened += 1


def _reads_as_heading(text: str, rows: Sequence[Row]) -> bool:
    if not re.match(r"[\W\d]*[^\W\d_a-z]", text) or text[0] in "•·▪●◦-–*(":
        return bool(_FURNITURE.fullmatch(text) or is_unit_line(text))
    if re.search(r"[$€£%]|\d,\d{3}", text):
        return False
    if rows[0].bold or text.isupper():
        return not text.endswith(",") and (len(text) < 80 or not text.endswith("."))
    # Italics are not recorded, so any short line that stands alone and ends no sentence counts.
    return len(rows) == 1 and len(text) < 80 and not text.endswith((".", ",", ";", ":"))
