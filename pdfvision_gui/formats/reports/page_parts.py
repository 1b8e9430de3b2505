"""A page's OCR reading and layout, as the full report writes them."""

from statistics import fmean

from pdfvision_gui.core.geometry import Box, report_number
from pdfvision_gui.core.layout.areas import (
    TextBlock,
    layer_text,
    line_text,
    table_texts,
    text_blocks,
    words,
)
from pdfvision_gui.core.layout.structure import Area, AreaKind, Structure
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


def layout_report(layer: TextLayer, structure: Structure) -> LayoutReport:
    return LayoutReport(
        [_block(layer, block) for block in text_blocks(layer, structure)],
        [_table(layer, table) for table in structure.of_kind(AreaKind.TABLE)],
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


def _table(layer: TextLayer, table: Area) -> LayoutTable:
    rows = []
    for boxes, texts in zip(table.cells, table_texts(layer, table), strict=True):
        band = Box.around(boxes).to_json()
        pairs = zip(texts, boxes, strict=True)
        cells = [LayoutCell(**box.to_json(), text=text) for text, box in pairs]
        rows.append(LayoutRow(band["y"], band["height"], cells))
    columns = len(table.cells[0]) if table.cells else 0
    return LayoutTable(**table.box.to_json(), row_count=len(rows), column_count=columns, rows=rows)
