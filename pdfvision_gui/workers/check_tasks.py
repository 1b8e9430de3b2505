"""Tasks that checking a claim needs besides the text."""

from pdfvision_gui.core.text.page import PdfFile


def doubtful_characters(file: PdfFile, first: int, count: int) -> list[frozenset[str]]:
    """For each of `count` pages from `first` on, as far as there are any."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.visibility import font_maps

    document = open_document(file)
    numbers = range(1, document.info.page_count + 1)[first - 1 :][:count]
    return [font_maps.doubtful_characters(document, number) for number in numbers]
