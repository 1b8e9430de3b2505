"""A table as cells. It says what stands where; what the figures mean is for `core.facts`."""

from __future__ import annotations

from enum import StrEnum

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.record import Record
from pdfvision_gui.core.text.layer import Source, Span


class TableText(Record, frozen=True):
    """Words in or around a table. Text that no reader can see is never among them."""

    page: int
    text: str
    """On one line, without dot leaders."""
    box: Box
    spans: tuple[Span, ...]
    """Where the page's layer has it. Each span lies within one row of the layer."""


class TableCell(TableText, frozen=True):
    """A cell that is not empty, with all of its wrapped lines. Rows and columns count from 0.

    A figure's cell includes its currency sign, brackets and percent sign.
    """

    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    header: bool = False

    @property
    def rows(self) -> range:
        return range(self.row, self.row + self.row_span)

    @property
    def columns(self) -> range:
        return range(self.column, self.column + self.column_span)


class RowKind(StrEnum):
    HEADER = "header"
    SECTION = "section"
    """Only a name for the rows under it, such as "Current assets:"."""
    BODY = "body"


class TableRow(Record, frozen=True):
    kind: RowKind
    box: Box
    """As wide as the table. The boxes of the rows fill it without gaps."""
    label: str = ""
    """The text of its cells in the label columns. Empty for an unlabelled total."""
    sections: tuple[str, ...] = ()
    """The names of the section rows that it stands under, the outermost first."""
    indent: float = 0.0
    """How far its label starts from the table's edge, in ems."""
    bold: bool = False
    ruled_above: bool = False
    """A line is drawn between its figures and those above, as over a total."""


class Table(Record, frozen=True):
    """The part of a table that is on one page. Boxes are in page-view units."""

    page: int
    source: Source
    """The layer that the spans point into."""
    angle: float
    """The direction of its text: `box.turned(-angle)` stands upright."""
    box: Box
    rows: tuple[TableRow, ...]
    columns: tuple[Box, ...]
    """In reading order, each as high as the table."""
    cells: tuple[TableCell, ...]
    """Row by row."""
    label_columns: int = 1
    """How many of the first columns name the rows."""
    above: tuple[TableText, ...] = ()
    """What leads into it, from top to bottom: headings, a unit line, an introducing sentence."""
    below: tuple[TableText, ...] = ()
    """A caption or a note on units that stands under it."""
    title: str = ""
    """The part of `above` or `below` that names it."""
    carried_headers: tuple[TableCell, ...] = ()
    """Those of the table that it goes on from, if it has none or only repeats their last words."""
    opens_page: bool = False
    """No more than a running header and a title stand over it."""
    closes_page: bool = False
    """No more than notes and a running footer stand under it."""
    continues: bool = False
    """It goes on from the table before, on this page or the last, whose `above` leads its own."""

    @property
    def header_cells(self) -> tuple[TableCell, ...]:
        """Those that it carries on, or else its own."""
        return self.carried_headers or tuple(cell for cell in self.cells if cell.header)

    def row_cells(self, row: int) -> list[TableCell]:
        return [cell for cell in self.cells if cell.row <= row < cell.row + cell.row_span]

    def label_cells(self, row: int) -> list[TableCell]:
        return [cell for cell in self.row_cells(row) if cell.column < self.label_columns]

    def headers(self, column: int) -> list[TableCell]:
        """The header cells over a column, from top to bottom, with those that span it.

        Over a label column they often give the unit or the period of the whole table.
        """
        return [cell for cell in self.header_cells if column in cell.columns]

    def area_of(self, cell: TableCell) -> Box:
        """Its part of the grid, where `cell.box` holds only its text."""
        rows = Box.around(self.rows[index].box for index in cell.rows)
        return rows.clamped(Box.around(self.columns[index] for index in cell.columns))

    def cells_in(self, region: Box) -> list[TableCell]:
        """Those whose text it touches."""
        return [cell for cell in self.cells if cell.box.shared_area(region)]

    def section_rows(self, row: int) -> list[int]:
        """The rows that `rows[row].sections` name, as far as they are on this page."""
        wanted, found = list(self.rows[row].sections), list[int]()
        for index in reversed(range(row)):
            other = self.rows[index]
            if wanted and other.kind is RowKind.SECTION and other.label == wanted[-1]:
                found.insert(0, index)
                wanted.pop()
        return found

    def cell_at(self, offset: int) -> TableCell | None:
        """The cell that holds this offset of the layer's text."""
        return next((c for c in self.cells if any(a <= offset < b for a, b in c.spans)), None)
