"""A pack's workbook: a row for each claim, in columns that `pdfvision check` reads again."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell
from openpyxl.drawing.image import Image
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.utils.units import pixels_to_points
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from pdfvision_gui.core.claims.review import Outcome
from pdfvision_gui.formats.pack import wording
from pdfvision_gui.formats.pack.amounts import compared_amounts
from pdfvision_gui.formats.pack.manifest import PROGRAM, Manifest, PackedClaim, Picture
from pdfvision_gui.formats.pack.paths import file_name
from pdfvision_gui.formats.plain import printable
from pdfvision_gui.formats.spreadsheet import enter_text

ReadFile = Callable[[str], bytes]
"""Gives a file of the pack by its path."""

_PICTURE = "picture"
_WIDTHS = {
    "no.": 8,
    "claim": 30,
    "quote": 26,
    "figure": 13,
    "outcome": 14,
    "value": 18,
    "source value": 18,
    "difference": 18,
    "reason": 30,
    "note": 20,
    "file": 17,
    "page": 9,
    _PICTURE: 68,
    # The columns from here on are not printed.
    "id": 12,
    "verdict": 15,
    "check": 16,
    "source says": 36,
    "calculation": 30,
    "cited page": 13,
    "region": 16,
    "evidence": 90,
    "reviewer": 16,
    "judged at": 20,
    "moved from": 16,
}
_KEPT_WHEN_EMPTY = {"no.", "outcome", "file", "page", _PICTURE, "verdict", "check", "cited page"}
_NUMERIC = {"no.", "value", "source value", "difference", "page", "cited page", "length"}
# The indent keeps a header clear of its filter button, and a number of the next cell's text.
_RIGHT = Alignment(horizontal="right", vertical="top", indent=2)
_LINK_WIDTH, _EXTRA_WIDTH = 10, 20
# In pixels. No row can be taller than 545.
_WIDEST_PICTURE, _TALLEST_ROW, _GAP, _LINE = 465, 540, 4, 18
_PIXELS_PER_POINT = 1.3
_EMU_PER_PIXEL = 9_525
# The colours of text and fill.
_STYLES = {
    "Body": ("1C2128", None),
    "Heading": ("1C2128", "E9ECEF"),
    "Link": ("0B57B8", None),
    Outcome.HOLDS.name: ("14612E", "E6F6EA"),
    Outcome.FAILS.name: ("A4161A", "FDEBEA"),
    Outcome.OPEN.name: ("7A4B00", "FFF5D6"),
}


class Entered(NamedTuple):
    """The content of a cell."""

    value: str | float | datetime | None
    style: str = "Body"
    number_format: str | None = None
    link: str | None = None


class SheetContents(NamedTuple):
    """What a reader sees on a sheet."""

    rows: list[list[Entered]]
    pictures: list[tuple[int, str]]
    """The row of each, from 0, and its SHA-256."""
    hidden: list[object]
    """Rows and columns."""


class _Archive(ZipFile):
    """Most of a workbook is PNGs, which are not worth compressing again."""

    def writestr(self, name: Any, data: Any, *_: Any, **__: Any) -> None:  # type: ignore[override]
        super().writestr(name, data, ZIP_STORED if name.endswith(".png") else None)


def workbook(manifest: Manifest, read: ReadFile) -> bytes:
    book = Workbook()
    for name, (ink, fill) in _STYLES.items():
        book.add_named_style(_style(name, ink, fill))
    sheet = book.worksheets[0]
    sheet.title = "Claims"
    rows = [_row(packed) for packed in manifest.claims]
    widths = _columns(rows)
    heights = _fill(sheet, widths, rows)
    column = list(widths).index(_PICTURE)
    for row, packed in enumerate(manifest.claims, 2):
        pictures = [exhibit.best for exhibit in packed.exhibits if exhibit.best]
        height = max(_stack(sheet, row, column, pictures, read), heights[row])
        sheet.row_dimensions[row].height = pixels_to_points(min(height, _TALLEST_ROW))
    sheet.auto_filter.ref = sheet.dimensions
    sheet.print_area = f"A1:{get_column_letter(column + 1)}{sheet.max_row}"
    sources: list[dict[str, Entered]] = [
        {"name": Entered(s.file), "length": Entered(s.total_pages), "sha256": Entered(s.sha256)}
        for s in manifest.sources
    ]
    _fill(book.create_sheet("Sources"), {"name": 50, "length": 10, "sha256": 72}, sources)
    for each in book.worksheets:
        _set_up_printing(each, wording.title(manifest))
    book.properties.creator = PROGRAM
    stream = io.BytesIO()
    ExcelWriter(book, _Archive(stream, "w", ZIP_DEFLATED)).save()
    return stream.getvalue()


def workbook_contents(data: bytes) -> list[SheetContents]:
    return [_contents(sheet) for sheet in load_workbook(io.BytesIO(data)).worksheets]


def _contents(sheet: Any) -> SheetContents:
    def entered(cell: Cell) -> Entered:
        link = cell.hyperlink.target if cell.hyperlink else None
        return Entered(cell.value, cell.style, cell.number_format, link)  # type: ignore[arg-type]

    lines = {**sheet.row_dimensions, **sheet.column_dimensions}
    return SheetContents(
        [list(map(entered, row)) for row in sheet.iter_rows()],
        [(i.anchor._from.row, hashlib.sha256(i._data()).hexdigest()) for i in sheet._images],
        [name for name, line in lines.items() if line.hidden],
    )


def _row(packed: PackedClaim) -> dict[str, Entered]:
    entry, claim, check = packed.entry, packed.entry.claim, packed.entry.check
    hits = [exhibit.hit for exhibit in packed.exhibits]
    cited_page = claim.page if len(claim.pages) == 1 else wording.cited_pages(claim)
    evidence = (
        line
        for e in packed.exhibits
        for line in (wording.whereabouts(e.hit, entry), e.hit.text, *wording.cautions(e))
    )
    plain: dict[str, str | float | None] = {
        "no.": packed.number,
        "claim": claim.statement,
        "quote": claim.quote,
        "figure": claim.figure,
        "reason": wording.reason(entry),
        "note": entry.note,
        "file": file_name(hits[0].file if hits else (check and check.file) or claim.file or ""),
        "page": hits[0].page if hits else cited_page,
        "id": claim.id,
        "verdict": wording.verdict_caption(entry),
        "check": entry.status_caption,
        "source says": wording.source_says(entry),
        "calculation": wording.calculation(entry),
        "cited page": cited_page,
        "region": claim.region and claim.region.to_argument(),
        "evidence": "\n".join(filter(None, evidence)),
        "reviewer": entry.reviewer,
        "moved from": wording.cited_place(entry.moved_from) if entry.moved_from else None,
        **{f"imported {name}": text for name, text in wording.extras(claim).items()},
    }
    row = {name: Entered(value) for name, value in plain.items() if value not in (None, "")}
    row["outcome"] = Entered(f"{entry.outcome.symbol} {entry.caption}", entry.outcome.name)
    with suppress(ValueError):
        moment = datetime.fromisoformat(entry.judged_at or "").replace(tzinfo=None)
        row["judged at"] = Entered(moment, number_format='yyyy-mm-dd hh:mm "UTC"')
    if amounts := check and compared_amounts(check):
        numbers = amounts.stated, amounts.source, amounts.difference
        for name, number in zip(("value", "source value", "difference"), numbers, strict=True):
            if number is not None:
                row[name] = Entered(float(number), number_format=amounts.number_format)
    for count, exhibit in enumerate(packed.exhibits, 1):
        if exhibit.best:
            row[f"crop {count}"] = Entered(f"p. {exhibit.hit.page}", "Link", link=exhibit.best.path)
    return row


def _columns(rows: list[dict[str, Entered]]) -> dict[str, int]:
    """The width of each column that has a use, in order. Links follow the pictures."""
    used = dict.fromkeys(name for row in rows for name in row)
    links = sorted((name for name in used if name.startswith("crop ")), key=lambda n: int(n[5:]))
    widths: dict[str, int] = {}
    for name, width in _WIDTHS.items():
        if name in used or name in _KEPT_WHEN_EMPTY:
            widths[name] = width
        if name == _PICTURE:
            widths |= dict.fromkeys(links, _LINK_WIDTH)
    return widths | {name: _EXTRA_WIDTH for name in used if name not in widths}


def _fill(
    sheet: Worksheet, widths: dict[str, int], rows: list[dict[str, Entered]]
) -> dict[int, int]:
    """Write the rows under a frozen header, and return the height of each row's text."""
    heights = {}
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    header = {name: Entered(name, "Heading") for name in widths}
    for number, row in enumerate([header, *rows], 1):
        for column, name in enumerate(widths, 1):
            _enter(
                sheet.cell(number, column),
                row.get(name, Entered(None)),
                is_numeric=name in _NUMERIC,
            )
        lines = max(_lines(str(entered.value), widths[name]) for name, entered in row.items())
        heights[number] = _LINE * lines + _GAP
    sheet.freeze_panes = "B2"
    return heights


def _enter(cell: Any, entered: Entered, *, is_numeric: bool) -> None:
    cell.style = entered.style
    if is_numeric:
        cell.alignment = _RIGHT
    if entered.link:
        cell.hyperlink = entered.link
    if isinstance(entered.value, str):
        enter_text(cell, entered.value)
    else:
        cell.value = entered.value
    if entered.number_format:
        cell.number_format = entered.number_format


def _style(name: str, ink: str, fill: str | None) -> NamedStyle:
    underline: Literal["single"] | None = "single" if name == "Link" else None
    return NamedStyle(
        name,
        font=Font(name="Calibri", size=10, color=ink, bold=bool(fill), underline=underline),
        fill=PatternFill("solid", fgColor=fill) if fill else None,
        border=Border(bottom=Side("thin", color="D8DEE4")),
        alignment=Alignment(vertical="top", wrap_text=True),
    )


def _set_up_printing(sheet: Any, title: str) -> None:
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.fitToHeight = 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_margins = PageMargins(
        left=0.4, right=0.4, top=0.7, bottom=0.7, header=0.3, footer=0.3
    )
    sheet.print_title_rows = "1:1"
    # In a header, & starts a code.
    sheet.oddHeader.left.text = printable(title[:100]).replace("&", "&&")
    sheet.oddFooter.right.text = "Page &P of &N"


def _stack(sheet: Worksheet, row: int, column: int, pictures: list[Picture], read: ReadFile) -> int:
    """Put the pictures one below the other in their cell, and return the height that they take."""
    top = _GAP
    for picture in pictures:
        width, height = picture.size
        tallest = max((_TALLEST_ROW - _GAP) // len(pictures) - _GAP, 1)
        zoom = min(_PIXELS_PER_POINT / picture.scale, _WIDEST_PICTURE / width, tallest / height)
        right, bottom = _GAP + round(width * zoom), top + round(height * zoom)
        # Both corners in the cell, so that sorting and filtering take the picture along.
        start, end = (
            AnchorMarker(column, x * _EMU_PER_PIXEL, row - 1, y * _EMU_PER_PIXEL)
            for x, y in ((_GAP, top), (right, bottom))
        )
        image = Image(io.BytesIO(read(picture.path)))
        image.anchor = TwoCellAnchor("twoCell", start, end)
        sheet.add_image(image)
        top = bottom + _GAP
    return top


def _lines(text: str, width: int) -> int:
    return sum(len(line) // width + 1 for line in text.split("\n"))
