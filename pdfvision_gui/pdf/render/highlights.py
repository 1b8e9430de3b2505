"""A copy of a PDF, with evidence marked by annotations that any viewer shows."""

from __future__ import annotations

from collections.abc import Iterable

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.highlight import Highlight
from pdfvision_gui.core.text.page import PdfFile
from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.view import PageView

MUPDF_VERSION: str = pymupdf.mupdf_version
_YELLOW, _RED = (1.0, 0.87, 0.2), (0.84, 0.15, 0.16)


def save_highlighted(file: PdfFile, highlights: Iterable[Highlight], target: str) -> None:
    # Opened apart from the document that other tasks share, which must stay as the file is.
    with OpenDocument(file).pdf as pdf:
        for highlight in highlights:
            _annotate(PageView(pdf[highlight.page - 1]), highlight)
        pdf.save(target, encryption=pymupdf.PDF_ENCRYPT_KEEP)


def _annotate(view: PageView, highlight: Highlight) -> None:
    # MuPDF itself takes display points. PyMuPDF's methods misplace marks on some rotated pages.
    boxes = [view.geometry.to_display(box) for box in highlight.boxes]
    kind = mupdf.PDF_ANNOT_HIGHLIGHT if highlight.of_words else mupdf.PDF_ANNOT_SQUARE
    annotation = mupdf.pdf_create_annot(view.pdf_page, kind)
    if highlight.of_words:
        for box in boxes:
            mupdf.pdf_add_annot_quad_point(annotation, _quad(box))
    else:
        mupdf.pdf_set_annot_rect(annotation, mupdf.FzRect(*Box.around(boxes)))
    mupdf.pdf_set_annot_color(annotation, _YELLOW if highlight.of_words else _RED)
    mupdf.pdf_set_annot_author(annotation, highlight.author)
    mupdf.pdf_set_annot_contents(annotation, highlight.comment)
    mupdf.pdf_update_annot(annotation)


def _quad(box: Box) -> mupdf.FzQuad:
    """Viewers round a highlight's ends, so its first edge must run along the words."""
    left, top, right, bottom = box
    if box.height > 2 * box.width:
        return mupdf.fz_make_quad(right, top, right, bottom, left, top, left, bottom)
    return mupdf.fz_make_quad(left, top, right, top, left, bottom, right, bottom)
