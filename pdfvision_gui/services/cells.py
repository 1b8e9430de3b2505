"""The cells that a person has selected in a table: their figures, and what those add up to."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from pdfvision_gui.core.facts.fact import Fact
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.vocabulary import SCALE_NAMES, Measure
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.core.tables.model import Table, TableCell
from pdfvision_gui.core.wording import counted
from pdfvision_gui.formats.tables.clipboard import CopiedCells, copied_cells
from pdfvision_gui.formats.tables.figures import TableFigures
from pdfvision_gui.services.documents.document import Document, Ocr
from pdfvision_gui.services.facts import fact_hits, facts_on
from pdfvision_gui.services.tables import tables_on


class CellSum(NamedTuple):
    figures: tuple[Hit, ...]
    remark: str
    """Their sum, or why they have none. Empty for fewer than two figures."""


class SelectedCells(NamedTuple):
    """Its methods block. `ocr` is what the table was read with."""

    document: Document
    table: Table
    cells: Sequence[TableCell]
    ocr: Ocr | None

    def copied(self) -> CopiedCells:
        return copied_cells(self._figures(), self.cells)

    def summed(self) -> CellSum:
        known, labels = self._figures().facts, self.table.label_columns
        body = [cell for cell in self.cells if not cell.header and cell.column >= labels]
        facts = [fact for cell in body if (fact := known.get((cell.row, cell.column)))]
        unread = sum(
            (cell.row, cell.column) not in known and any(map(str.isdigit, cell.text))
            for cell in body
        )
        remark = _sum_in_words(facts) if len(facts) > 1 else ""
        if remark and unread:
            remark += f", without {counted(unread, 'cell')} that cannot be read as one figure"
        return CellSum(tuple(fact_hits(self.document, facts, self.ocr)), remark)

    def _figures(self) -> TableFigures:
        place = self.document, self.table.page, self.ocr
        tables = TableFigures.of_page(tables_on(*place), facts_on(*place))
        return next(figures for figures in tables if figures.table.box == self.table.box)


def cells_in(
    document: Document, number: int, region: Box, ocr: Ocr | None = None
) -> SelectedCells | None:
    """Those that `region` touches, of the table where most are. None if it touches none."""
    tables = tables_on(document, number, ocr)
    touched = [SelectedCells(document, table, table.cells_in(region), ocr) for table in tables]
    return max((each for each in touched if each.cells), key=lambda e: len(e.cells), default=None)


def _sum_in_words(facts: Sequence[Fact]) -> str:
    figures = counted(len(facts), "figure")
    printed = [fact for fact in facts if not fact.nil] or facts
    kinds = {(fact.unit.measure, fact.per_share) for fact in printed}
    if len(kinds) > 1 or len({fact.unit.currency for fact in printed} - {None}) > 1:
        return f"No sum: the {figures} are in different units"
    exponent = min(fact.unit.exponent for fact in printed)
    exponent = exponent if exponent in SCALE_NAMES else 0
    total = sum((fact.value for fact in facts), Decimal(0)).scaleb(-exponent)
    decimals = max(0, *(exponent - fact.step.adjusted() for fact in printed))
    unit = f" in {SCALE_NAMES[exponent]}" if exponent else ""
    if printed[0].unit.measure is Measure.PERCENT:
        unit = "%"
    return f"Sum of {figures}: {total:,.{decimals}f}{unit}".replace("-", "−")
