"""Tasks for writing an evidence pack."""

from pdfvision_gui.core.highlight import Highlight
from pdfvision_gui.core.text.page import PdfFile


def write_highlighted(file: PdfFile, highlights: list[Highlight], target: str) -> None:
    from pdfvision_gui.pdf.document import open_document
    from pdfvision_gui.pdf.render.highlights import save_highlighted

    open_document(file)  # Refuses a file that has changed.
    save_highlighted(file, highlights, target)


def renderer_version(_: PdfFile) -> str:
    from pdfvision_gui.pdf.render.highlights import MUPDF_VERSION

    return MUPDF_VERSION
