"""Tasks for writing and verifying an evidence pack."""

from pdfvision_gui.core.highlight import Annotated, Highlight, Section, SeenWords
from pdfvision_gui.core.text.page import PdfFile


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
