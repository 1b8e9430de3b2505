"""Tasks that describe a page beyond its text."""

from pdfvision_gui.core.layout.structure import Graphics, Structure
from pdfvision_gui.core.listings import Listings
from pdfvision_gui.core.text.page import PdfFile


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
