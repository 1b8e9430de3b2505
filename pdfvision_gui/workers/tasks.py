"""Everything that a worker can be asked to do.

The parent imports this module to name a task, and must not load MuPDF or Tesseract. So each task
imports what it needs when it runs. The cache reads a task's return type, to decode what it keeps.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.core.layout.structure import Graphics, Structure
from pdfvision_gui.core.listings import Listings
from pdfvision_gui.core.search.query import AnyQuery, may_hold_match
from pdfvision_gui.core.text.page import DocumentInfo, OcrReading, Page, PageSurvey, PdfFile
from pdfvision_gui.workers.lifeline import children_end_too

if TYPE_CHECKING:
    from pdfvision_gui.core.highlight import Annotated, Highlight, Section, SeenWords
    from pdfvision_gui.core.navigation import OutlineEntry, PageLink
    from pdfvision_gui.core.proof.plan import Strip
    from pdfvision_gui.ocr.sheet import Sheet
    from pdfvision_gui.pdf.view import PageView

_PAGE_DPI = 300
_CROP_DPI = 400
_MOST_PIXELS = 40_000_000
_LONGEST_SIDE = 20_000
_PAPER_TONES = 16


# Reading


def describe(file: PdfFile) -> DocumentInfo:
    from pdfvision_gui.pdf.document import open_document

    document = open_document(file)
    return document.info._replace(attachments=tuple(document.attachments))


def read_page(
    file: PdfFile, number: int, only_for: Sequence[AnyQuery] | None
) -> tuple[PageSurvey, Page | None]:
    """Survey a page and, while it is interpreted anyway, read it in full if it may hold a match."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.extract import PageReader

    reader = PageReader(open_document(file), number)
    page = reader.read() if may_hold_match(reader.survey, only_for) else None
    return reader.survey, page


def doubtful_characters(file: PdfFile, first: int, count: int) -> list[frozenset[str]]:
    """For each of `count` pages from `first` on, as far as there are any."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.visibility import font_maps

    document = open_document(file)
    numbers = range(1, document.info.page_count + 1)[first - 1 :][:count]
    return [font_maps.doubtful_characters(document, number) for number in numbers]


def structure(file: PdfFile, number: int, angle: float) -> Structure:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.structure import read_structure

    return read_structure(open_document(file).view(number), angle)


def graphics(file: PdfFile, number: int) -> Graphics:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.graphics import read_graphics

    return read_graphics(open_document(file).view(number))


def listings(file: PdfFile, number: int) -> Listings:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.markup.listings import read_listings

    return read_listings(open_document(file).view(number))


def geometries(file: PdfFile) -> list[PageGeometry]:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.markup.navigation import page_geometries

    return page_geometries(open_document(file))


def labels(file: PdfFile, count: int) -> dict[int, str]:
    """The labels that are not simply their page's number."""
    from pdfvision_gui.pdf.document import open_document

    document = open_document(file)
    if not document.is_labelled:
        return {}
    found = {number: document.label(document.view(number)) for number in range(1, count + 1)}
    return {number: label for number, label in found.items() if label and label != str(number)}


def outline(file: PdfFile) -> list[OutlineEntry]:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.markup.navigation import read_outline

    return read_outline(open_document(file))


def links(file: PdfFile, number: int) -> list[PageLink]:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.markup.navigation import page_links

    return page_links(open_document(file), number)


# OCR


def read_by_ocr(file: PdfFile, number: int, language: str) -> OcrReading:
    from pdfvision_gui.ocr.reading import read_whole
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.survey import Surveyor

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


# Drawing


def render_png(
    file: PdfFile, number: int, region: Box | None, scale: float, turn: int = 0
) -> bytes:
    """A crop as the page is displayed; the whole page when `region` is None."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.draw import draw_region
    from pdfvision_gui.pdf.render.png import encode_png

    view = open_document(file).view(number)
    pixmap = draw_region(view, region or view.geometry.bounds, scale, turn)
    return encode_png(pixmap.samples, pixmap.width)


def render_rgb(
    file: PdfFile, number: int, region: Box, size: tuple[int, int], turn: int = 0
) -> bytes:
    """`region` as `size` pixels of three bytes each, with no padding between rows."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.draw import draw

    return bytes(draw(open_document(file).view(number), region, size, turn).samples)


def render_measured(
    file: PdfFile, number: int, region: Box | None, scale: float
) -> tuple[bytes, float]:
    """The PNG, and the share of its pixels that stand out from the commonest tone."""
    from PIL import Image

    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.draw import draw_region
    from pdfvision_gui.pdf.render.png import encode_png

    view = open_document(file).view(number)
    pixmap = draw_region(view, region or view.geometry.bounds, scale)
    picture = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    tones = picture.convert("L").histogram()
    paper = tones.index(max(tones))
    ink = sum(count for tone, count in enumerate(tones) if abs(tone - paper) > _PAPER_TONES)
    return encode_png(pixmap.samples, pixmap.width), ink / sum(tones)


def proof_png(file: PdfFile, strips: list[Strip], caption: list[str], scale: float) -> bytes:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.proof_picture import draw_proof

    return draw_proof(open_document(file), strips, caption, scale)


# Packs


def page_may_conceal(file: PdfFile, number: int) -> bool:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.clean_copy import may_conceal

    return may_conceal(open_document(file).view(number))


def write_highlighted(
    file: PdfFile,
    highlights: list[Highlight],
    flattened: SeenWords,
    target: str,
    password: str | None,
) -> None:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.highlights import save_highlighted

    save_highlighted(open_document(file), highlights, flattened, target, password)


def write_typeset(
    sections: list[Section], style: str, title: str, pictures: str, target: str
) -> None:
    from pdfvision_gui.pdf.render.marked_memo import save_typeset

    save_typeset(sections, style, title, pictures, target)


def compare_pdfs(stored: str, fresh: str, password: str | None, *, marks: bool) -> str | None:
    from pdfvision_gui.pdf.render.comparison import first_difference

    return first_difference(stored, fresh, password, marks=marks)


def read_annotations(path: str, password: str | None) -> list[Annotated]:
    from pdfvision_gui.pdf.render.comparison import comments_in

    return list(comments_in(path, password))


def renderer_version() -> str:
    from pdfvision_gui.pdf.render.highlights import MUPDF_VERSION

    return MUPDF_VERSION
