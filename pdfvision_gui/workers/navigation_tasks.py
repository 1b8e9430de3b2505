"""Tasks that tell a viewer its way around a document."""

from pdfvision_gui.core.geometry import PageGeometry
from pdfvision_gui.core.navigation import OutlineEntry, PageLink
from pdfvision_gui.core.text.page import PdfFile


def geometries(file: PdfFile) -> list[PageGeometry]:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.markup.navigation import page_geometries

    return page_geometries(open_document(file))


def outline(file: PdfFile) -> list[OutlineEntry]:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.markup.navigation import read_outline

    return read_outline(open_document(file))


def links(file: PdfFile, number: int) -> list[PageLink]:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.markup.navigation import page_links

    return page_links(open_document(file), number)
