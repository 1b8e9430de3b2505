"""What a hit says about the figure that it found."""

from __future__ import annotations

from decimal import Decimal
from typing import Literal, NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.core.record import Record

Relation = Literal["exact", "rounded"]


class Clue(NamedTuple):
    """Printed words that tell what a figure is. They may be on an earlier page."""

    role: Literal["label", "header", "unit"]
    page: int
    box: Box


class FigureDetail(Record, frozen=True, tag="figure"):
    value: Decimal
    relation: Relation
    sign_differs: bool
    scale: str | None
    row_label: str | None
    column_header: str | None
    contradicts: bool
    """The digits are there, but with the other sign, a scale that the claim lacks, or in doubt."""
    remarks: tuple[str, ...]
    """The figure as printed, and each way in which the claim departs from it."""
    period: Period | None = None
    clues: tuple[Clue, ...] = ()

    @property
    def closeness(self) -> tuple[bool, ...]:
        """Sorts the best evidence last."""
        labelled = bool(self.row_label and self.column_header)
        return not self.contradicts, self.relation == "exact", not self.sign_differs, labelled

    def describe(self) -> str:
        return " · ".join(filter(None, (*self.remarks, self.row_label, self.column_header)))
