"""One run of Tesseract over one picture."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from xml.etree import ElementTree

import pytesseract

from pdfvision_gui.core.errors import OcrFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ocr.program import find_program
from pdfvision_gui.ocr.sheet import Sheet
from pdfvision_gui.ocr.words import Line, Word

_ASCENT = 0.87
_DESCENT = 0.24


class Layout(IntEnum):
    """Tesseract's page segmentation modes."""

    PAGE = 3
    BLOCK = 6
    SPARSE = 11


def recognize(sheet: Sheet, language: str, layout: Layout) -> list[Line]:
    """The lines that stand upright on `sheet`."""
    pytesseract.pytesseract.tesseract_cmd = find_program()
    sheet.image.format = "PPM"  # Packing a page as PNG would add a tenth to its time.
    try:
        # Asked for by variable, since a standalone build has no `configs` folder.
        options = f"--psm {layout:d} --dpi {sheet.dpi:.0f} -c tessedit_create_hocr=1"
        hocr = pytesseract.run_and_get_output(sheet.image, "hocr", language, options)
        root = ElementTree.fromstring(hocr)
    except (pytesseract.TesseractError, OSError, ElementTree.ParseError) as error:
        raise OcrFailed(
            f"Tesseract failed ({error}).",
            "Check that Tesseract runs and that the temporary folder has free space.",
        ) from None
    lines = (
        _line(element, sheet, columns="_vert" in language)
        for element in root.iterfind(".//{*}p/{*}span")
    )
    return [line for line in lines if line.words]


def _line(element: ElementTree.Element, sheet: Sheet, *, columns: bool) -> Line:
    """With `columns`, lines that run downward are meant to; else they are sideways text."""
    facts = _facts(element)
    box = Box(*facts["bbox"])
    words = list(_words(element))
    slope, offset = facts.get("baseline", (0, 0))
    upright = "baseline" in facts and abs(slope) < 1
    if not upright and box.height > box.width:
        turned = [word._replace(frame=sheet.to_frame(word.frame).turned(-90)) for word in words]
        return Line(turned if columns else [], (sheet.angle + 90) % 360, box.width / sheet.scale)
    size = min(facts["x_size"][0], 1.5 * box.height) or 1
    placed = []
    for word in words:
        # Ink boxes would make "ago" and "ill" differ in height, and their hits with them.
        baseline = box.bottom + offset + slope * (word.frame.centre[0] - box.left)
        frame = word.frame._replace(
            top=baseline - _ASCENT * size, bottom=baseline + _DESCENT * size
        )
        if frame.y_overlap(word.frame) < 0.5 * word.frame.height:
            frame = word.frame
        placed.append(word._replace(frame=sheet.to_frame(frame)))
    return Line(placed, sheet.angle, size / sheet.scale)


def _words(line: ElementTree.Element) -> Iterator[Word]:
    for element in line:
        if text := "".join("".join(element.itertext()).split()):
            facts = _facts(element)
            yield Word(text, Box(*facts["bbox"]), max(round(facts["x_wconf"][0]), 1))


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    """An hOCR title, such as `bbox 0 0 90 20; x_wconf 96`."""
    entries = map(str.split, element.attrib["title"].split(";"))
    return {name: [float(value) for value in values] for name, *values in entries}
