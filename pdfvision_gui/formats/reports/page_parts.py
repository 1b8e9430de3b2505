"""A page's text statistics, OCR reading and layout, as the full report writes them."""

import unicodedata
from statistics import fmean
from typing import Any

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

Entry = dict[str, Any]


def ratio(part: float, whole: float, digits: int = 3) -> float:
    """Whole numbers have no fraction, so that JSON and TOON agree."""
    share = round(min(part / whole, 1), digits) if whole else 0
    return int(share) if share == int(share) else share


def text_statistics(layer: TextLayer, text: str, page: Box) -> Entry:
    inked = sum(cell.frame.area for row in layer.rows for cell in row.cells)
    letters = "".join(text.split())
    unprintable = sum(c == "\ufffd" or unicodedata.category(c) in ("Cc", "Co") for c in letters)
    return {
        "textCoverage": ratio(inked, page.area),
        "nonPrintableRatio": ratio(unprintable, len(letters)),
        "nonPrintableCount": unprintable,
    }


def ocr_json(layer: TextLayer, language: str) -> Entry:
    read: list[Entry] = [
        {"text": layer.shown(span), "confidence": layer.confidence(span) or 0, **box.to_json()}
        for row in layer.rows
        for span, box in words(layer, row)
    ]
    confidence = ratio(fmean([word["confidence"] for word in read] or [0]), 1)
    return {"text": layer_text(layer), "confidence": confidence, "lang": language, "words": read}


def layout_json(layer: TextLayer, structure: Structure) -> Entry:
    return {
        "blocks": [_block(layer, block) for block in text_blocks(layer, structure)],
        "tables": [_table(layer, table) for table in structure.of_kind(AreaKind.TABLE)],
    }


def _block(layer: TextLayer, block: TextBlock) -> Entry:
    texts = [line_text(layer, row) for row in block.rows]
    lines = [
        {"text": text, **row.box.to_json(), "fontSize": report_number(row.size)}
        for text, row in zip(texts, block.rows, strict=True)
    ]
    heading = {"role": "heading", "level": block.level} if block.level else {}
    return {"text": "\n".join(texts), **block.box.to_json(), "lines": lines, **heading}


def _table(layer: TextLayer, table: Area) -> Entry:
    rows = []
    for boxes, texts in zip(table.cells, table_texts(layer, table), strict=True):
        band = Box.around(boxes).to_json()
        cells = [{"text": text, **box.to_json()} for text, box in zip(texts, boxes, strict=True)]
        rows.append({"y": band["y"], "height": band["height"], "cells": cells})
    columns = len(table.cells[0]) if table.cells else 0
    return {**table.box.to_json(), "rowCount": len(rows), "columnCount": columns, "rows": rows}
