"""A pack's workbook: a row for each claim, in columns that `pdfvision check` reads again."""

from __future__ import annotations

import re
from pathlib import Path

from openpyxl import Workbook
from openpyxl.drawing.image import Image
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.units import pixels_to_points
from openpyxl.worksheet.worksheet import Worksheet

from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.manifest import WORKBOOK, Manifest, Picture
from pdfvision_gui.formats.plain import printable

_WIDTHS = {
    "id": 12,
    "claim": 34,
    "verdict": 15,
    "check": 16,
    "picture": 102,
    "reason": 44,
    "note": 30,
    "file": 22,
    "page": 8,
    "region": 16,
    "quote": 44,
    "figure": 14,
    "evidence": 50,
    "reviewer": 16,
    "judged at": 24,
    "moved from": 16,
}
_EXTRA_WIDTH = 20
_PICTURE_COLUMN = list(_WIDTHS).index("picture")
# In pixels. No row can be taller than 545.
_WIDEST_PICTURE, _TALLEST_ROW, _GAP, _LINE = 700, 540, 4, 20
_PIXELS_PER_POINT = 1.4
_EMU_PER_PIXEL = 9_525
_LONGEST_CELL = 32_767
_READ_AS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_WRAPPED, _BOLD = Alignment(vertical="top", wrap_text=True), Font(name="Calibri", size=11, b=True)


def write_workbook(folder: Path, manifest: Manifest) -> None:
    """Into `folder`, which already holds the pictures."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Claims"
    extras = list(dict.fromkeys(name for c in manifest.claims for name in c.entry.claim.extra))
    widths = [*_WIDTHS.values(), *[_EXTRA_WIDTH] * len(extras)]
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    _write_row(sheet, 1, [*_WIDTHS, *(f"imported {name}" for name in extras)])
    for cell in sheet[1]:
        cell.font = _BOLD
    for row, (entry, exhibits) in enumerate(manifest.claims, 2):
        cells = _cells(entry)
        texts = [cells.get(name) or "" for name in _WIDTHS]
        texts += (wording.extra_text(entry.claim.extra.get(name)) for name in extras)
        _write_row(sheet, row, texts)
        pictures = [exhibit.best for exhibit in exhibits if exhibit.best]
        height = max(_stack(sheet, row, folder, pictures), _LINE * max(map(_lines, texts, widths)))
        sheet.row_dimensions[row].height = pixels_to_points(min(height, _TALLEST_ROW))
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = sheet.dimensions
    book.properties.creator = "pdfvision-gui"
    book.save(folder / WORKBOOK)


def _cells(entry: Entry) -> dict[str, str | None]:
    claim = entry.claim
    evidence = (
        line
        for piece in entry.evidence
        for line in (wording.whereabouts(piece), piece.text, *wording.cautions(piece))
    )
    return {
        "id": claim.id,
        "claim": claim.statement,
        "verdict": wording.verdict_caption(entry),
        "check": wording.status_caption(entry),
        "reason": entry.finding.reason if entry.finding else claim.problem,
        "note": entry.note,
        "file": wording.cited_file(entry),
        "page": wording.cited_pages(claim),
        "region": claim.region.to_argument() if claim.region else None,
        "quote": claim.quote,
        "figure": claim.figure,
        "evidence": "\n".join(filter(None, evidence)),
        "reviewer": entry.reviewer,
        "judged at": wording.moment(entry.judged_at or ""),
        "moved from": wording.cited_place(entry.moved_from) if entry.moved_from else None,
    }


def _write_row(sheet: Worksheet, row: int, texts: list[str]) -> None:
    for column, text in enumerate(texts, 1):
        cell = sheet.cell(row, column)
        cell.alignment = _WRAPPED
        if text:
            stored = _READ_AS_ESCAPE.sub("_x005F_", printable(text))
            fits = len(stored) <= _LONGEST_CELL
            cell.value = stored if fits else f"{stored[: _LONGEST_CELL - 1]}…"
            # Text even if it looks like a formula, and still text once somebody has edited it.
            cell.data_type, cell.quotePrefix = "s", True


def _stack(sheet: Worksheet, row: int, folder: Path, pictures: list[Picture]) -> int:
    """Put the pictures one below the other in their cell, and return the height that they take."""
    top = _GAP
    for picture in pictures:
        width, height = picture.size
        tallest = max((_TALLEST_ROW - _GAP) // len(pictures) - _GAP, 1)
        zoom = min(_PIXELS_PER_POINT / picture.scale, _WIDEST_PICTURE / width, tallest / height)
        right, bottom = _GAP + round(width * zoom), top + round(height * zoom)
        # Both corners in the cell, so that sorting and filtering take the picture along.
        start, end = (
            AnchorMarker(_PICTURE_COLUMN, x * _EMU_PER_PIXEL, row - 1, y * _EMU_PER_PIXEL)
            for x, y in ((_GAP, top), (right, bottom))
        )
        image = Image(str(folder / picture.path))
        image.anchor = TwoCellAnchor("twoCell", start, end)
        sheet.add_image(image)
        top = bottom + _GAP
    return top


def _lines(text: str, width: int) -> int:
    return sum(len(line) // width + 1 for line in text.split("\n"))
