"""Read backward from a page, no further than the caller cares to follow."""

from collections.abc import Callable, Iterator

from pdfvision_gui.core.text.earlier import Earlier
from pdfvision_gui.core.text.page import Page
from pdfvision_gui.services.documents.document import Document, Ocr


def pages_before(document: Document, number: int, ocr: Ocr | None) -> Earlier:
    def earlier(wanted: Callable[[str], bool]) -> Iterator[Page]:
        for survey in document.surveys(range(number - 1, 0, -1)):
            if survey.skeleton is None or wanted(survey.skeleton):
                yield document.page(survey.number, ocr)

    return earlier
