"""Tasks that checking a claim needs besides the text."""

from pdfvision_gui.core.page import PdfFile


def doubtful_characters(file: PdfFile, number: int) -> frozenset[str]:
    from pdfvision_gui.pdf import font_maps
    from pdfvision_gui.pdf.document import open_document

    return font_maps.doubtful_characters(open_document(file), number)
