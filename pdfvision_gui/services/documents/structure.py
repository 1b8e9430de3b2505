"""Headings, tables and figures, worked out on demand and cached."""

from pdfvision_gui.core.layout.structure import Graphics, Structure
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.services.documents.document import Document
from pdfvision_gui.workers import tasks


def page_structure(document: Document, number: int) -> Structure:
    """Takes about a second the first time. Raises `PageFailed`."""
    page = document.page(number)
    native = page.layer(Source.NATIVE)
    # The first row runs in the page's main direction.
    angle = native.rows[0].angle if native and native.rows else -page.survey.geometry.rotation
    quarter = round(angle / 90) * 90 % 360
    return document.remember("structure", number, tasks.structure, quarter)


def page_graphics(document: Document, number: int) -> Graphics:
    return document.remember("graphics", number, tasks.graphics)
