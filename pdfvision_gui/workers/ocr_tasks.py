"""Tasks that read pixels."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.page import OcrReading, PdfFile
from pdfvision_gui.workers.lifeline import children_end_too

if TYPE_CHECKING:
    from pdfvision_gui.ocr.sheet import Sheet
    from pdfvision_gui.pdf.view import PageView

_PAGE_DPI = 300
_CROP_DPI = 400
_MOST_PIXELS = 40_000_000
_LONGEST_SIDE = 20_000


def read_by_ocr(file: PdfFile, number: int, language: str) -> OcrReading:
    from pdfvision_gui.ocr.reading import read_whole
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.text.survey import Surveyor

    document = open_document(file)
    view = document.view(number)
    known = Surveyor(document, number).searchable_boxes()
    sheet = _sheet(view, view.geometry.bounds, _PAGE_DPI)
    with children_end_too():
        return read_whole(sheet, language, known)


def read_region(file: PdfFile, number: int, region: Box, angle: float, language: str) -> OcrReading:
    """Read `region` alone, whose text runs `angle` degrees clockwise as in `Row.angle`."""
    from pdfvision_gui.ocr.reading import read_crop
    from pdfvision_gui.pdf.document import open_document

    sheet = _sheet(open_document(file).view(number), region, _CROP_DPI)
    with children_end_too():
        return read_crop(sheet.turned(angle - sheet.angle), language)


def _sheet(view: PageView, region: Box, dpi: float) -> Sheet:
    """`region` as it is displayed, at `dpi` or as near to that as its size allows."""
    from PIL import Image

    from pdfvision_gui.ocr.sheet import Sheet
    from pdfvision_gui.pdf.render.draw import draw_region

    shown = view.geometry.to_display(region)
    scale = min(
        dpi / 72,
        math.sqrt(_MOST_PIXELS / max(shown.area, 1)),
        _LONGEST_SIDE / max(shown.width, shown.height, 1),
    )
    pixmap = draw_region(view, region, scale)
    image = Image.frombuffer("RGB", (pixmap.width, pixmap.height), pixmap.samples_mv).convert("L")
    angle = -view.geometry.rotation % 360
    # A poster's letters are as much larger than a page's as it was scaled down by.
    return Sheet(image, region.turned(-angle), angle, dpi)
