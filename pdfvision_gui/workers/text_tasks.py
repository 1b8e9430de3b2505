"""Tasks that read text."""

from collections.abc import Sequence

from pdfvision_gui.core.search.query import AnyQuery, may_hold_match
from pdfvision_gui.core.text.page import DocumentInfo, Page, PageSurvey, PdfFile


def describe(file: PdfFile) -> DocumentInfo:
    from pdfvision_gui.pdf.document import open_document

    document = open_document(file)
    return document.info._replace(attachments=tuple(document.attachments))


def read_page(
    file: PdfFile, number: int, only_for: Sequence[AnyQuery] | None
) -> tuple[PageSurvey, Page | None]:
    """Survey a page and, while it is interpreted anyway, read it in full if it may hold a match."""
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.text.extract import PageReader

    reader = PageReader(open_document(file), number)
    page = reader.read() if may_hold_match(reader.survey, only_for) else None
    return reader.survey, page
