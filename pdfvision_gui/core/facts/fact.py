"""What one figure in a document is: its subject, period, unit, sign and place."""

from __future__ import annotations

import re
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from msgspec import field

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.vocabulary import CENTS, SCALE_NAMES, Measure, Unit
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.search.figure_detail import Clue
from pdfvision_gui.core.text.layer import Span


class Statement(StrEnum):
    """The main financial statements."""

    INCOME = "income"
    COMPREHENSIVE_INCOME = "comprehensive income"
    BALANCE_SHEET = "balance sheet"
    CASH_FLOWS = "cash flows"
    EQUITY = "equity"


class CellAddress(NamedTuple):
    """Each counts from 0; `table` among the tables of the page."""

    table: int
    row: int
    column: int


class Fact(Record, frozen=True):
    """A figure in a table has a `cell`. Any other has a `sentence`.

    Text that is hidden or struck out yields no facts.
    """

    value: Decimal
    """Signed and scaled: -1,577,000,000 for "(1,577)" in millions, 3.5 for 3.5%, 0 for a dash."""
    step: Decimal
    """What its last printed digit is worth: 1,000,000 for that cell, and 0.1 for that rate."""
    unit: Unit
    text: str
    """As printed."""
    page: int
    layer_index: int
    span: Span
    """Where it stands in the text of `Page.layers[layer_index]`."""
    box: Box

    label: str = ""
    """The row's label, or the words of the sentence that say what it is.

    A total without a label has the name of its section.
    """
    sections: tuple[str, ...] = ()
    """The section rows that the row stands under, the outermost first."""
    headers: tuple[str, ...] = ()
    """The column's headers as printed, from top to bottom."""
    column: str = ""
    """What those say besides period and unit, such as a segment or "% change"."""
    stub: str = ""
    """What the header says over the labels, besides period and unit."""
    title: str = ""
    """The table's title or caption, or the sentence that leads into it."""
    headings: tuple[str, ...] = ()
    """The headings over the table or the sentence, the outermost first."""
    statement: Statement | None = None
    period: Period | None = None
    """Of a change, the later of the two periods."""

    per_share: bool = False
    change: bool = False
    """It tells by how much something moved. A fall is negative, also if only words say so."""
    either_sign: bool = False
    """Only words or an aside's brackets suggest that it is negative: "a loss of $5 million"."""
    nil: bool = False
    """A dash."""
    approximate: bool = False
    """The document itself says "about" or "more than"."""
    doubt: str | None = None
    """Why it may be misread, so that it must confirm nothing by itself."""
    missing_decimals: int = 0
    """OCR read it as a whole number, among figures that have so many decimals."""

    cell: CellAddress | None = None
    row_name: str = ""
    """The label, after its section's where it does not tell the row from others."""
    column_name: str = ""
    """The headers on one line, after any period that holds for all columns."""
    sentence: str = ""
    """On one line. For a figure inside a row's label, that label."""
    emphasis: Span = Span(0, 0)
    """Where it stands in `sentence`."""
    clues: tuple[Clue, ...] = ()

    @property
    def subject(self) -> str:
        """As in "Current liabilities > Accounts payable"."""
        return " > ".join(dict.fromkeys(filter(None, (*self.sections, self.label, self.column))))

    @property
    def printed(self) -> Decimal:
        """The number as it stands on the page, without sign or scale."""
        return abs(self.value).scaleb(-self.unit.exponent)

    @property
    def text_with_unit(self) -> str:
        """As printed, with what only its headings say: "(1,577) in millions"."""
        unit = self.unit
        if re.search(r"[%¢]|[^\W\d]\W*$", self.text.removesuffix("DR")) or self.nil:
            return self.text
        if unit.measure is Measure.PERCENT:
            return f"{self.text} in percent"
        if unit.exponent == CENTS and unit.currency:
            return f"{self.text} in {'pence' if unit.currency == 'GBP' else 'cents'}"
        scale = SCALE_NAMES.get(unit.exponent)
        return f"{self.text} in {scale}" if scale else self.text


class DocumentFacts(Record, frozen=True):
    facts: tuple[Fact, ...] = ()
    """By page. Within a page, the tables' cells come first, row by row."""
    calendar: FiscalCalendar = FiscalCalendar()
    company: str = ""
    """As the cover or the headline names it."""
    abbreviations: dict[str, str] = field(default_factory=dict)
    """Those that the document defines: "CIB" for "Corporate & Investment Bank"."""
    unread_pages: tuple[int, ...] = ()
    """Pages on which a reader may see figures that are not among `facts`."""
