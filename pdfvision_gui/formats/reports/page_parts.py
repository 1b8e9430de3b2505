"""A page's OCR reading and layout, as the full report writes them."""

from collections.abc import Sequence
from statistics import fmean

from pdfvision_gui.core.geometry import report_number
from pdfvision_gui.core.layout.areas import (
    TextBlock,
    layer_text,
    line_text,
    text_blocks,
    words,
)
from pdfvision_gui.core.layout.structure import Structure
from pdfvision_gui.core.tables.model import Table
from pdfvision_gui.core.text.layer import TextLayer
from pdfvision_gui.formats.reports.model import (
    LayoutBlock,
    LayoutCell,
    LayoutLine,
    LayoutReport,
    LayoutRow,
    LayoutTable,
    OcrText,
    OcrWord,
)


def ratio(part: float, whole: float, digits: int = 3) -> float:
    """Whole numbers have no fraction, so that JSON and TOON agree."""
    share = round(min(part / whole, 1), digits) if whole else 0
    return int(share) if share == int(share) else share


def ocr_report(layer: TextLayer, language: str) -> OcrText:
    read = [
        OcrWord(**box.to_json(), text=layer.shown(span), confidence=layer.confidence(span) or 0)
        for row in layer.rows
        for span, box in words(layer, row)
    ]
    confidence = ratio(fmean([word.confidence for word in read] or [0]), 1)
    return OcrText(layer_text(layer), confidence, language, read)


def layout_report(layer: TextLayer, structure: Structure, tables: Sequence[Table]) -> LayoutReport:
    return LayoutReport(
        [_block(layer, block) for block in text_blocks(layer, structure)],
        [_table(table) for table in tables],
    )


def _block(layer: TextLayer, block: TextBlock) -> LayoutBlock:
    lines = [
        LayoutLine(
            **row.box.to_json(), text=line_text(layer, row), font_size=report_number(row.size)
        )
        for row in block.rows
    ]
    return LayoutBlock(
        **block.box.to_json(),
        text="\n".join(line.text for line in lines),
        lines=lines,
        role="heading" if block.level else None,
        level=block.level or None,
    )


def _table(table: Table) -> LayoutTable:
    filled = {(cell.row, cell.column): cell for cell in table.cells}
    rows = []
    for index, row in enumerate(table.rows):
        cells = []
        for column, strip in enumerate(table.columns):
            if cell := filled.get((index, column)):
                entry = LayoutCell(
                    **table.area_of(cell).to_json(),
                    text=cell.text,
                    row_span=cell.row_span,
                    column_span=cell.column_span,
                    header=cell.header,
                )
            else:
                entry = LayoutCell(**row.box.clamped(strip).to_json(), text="")
            cells.append(entry)
        band = row.box.to_json()
        rows.append(LayoutRow(band["y"], band["height"], cells))
    columns = len(table.columns)
    return LayoutTable(**table.box.to_json(), row_count=len(rows), column_count=columns, rows=rows)
