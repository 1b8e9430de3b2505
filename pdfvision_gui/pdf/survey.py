"""The quick look at a page: can its text be searched?"""

from __future__ import annotations

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.page import PageSurvey, TextStatus
from pdfvision_gui.pdf.document import OpenDocument


def survey_page(document: OpenDocument, number: int, text: str) -> PageSurvey:
    view = document.view(number)
    survey = PageSurvey(number, view.geometry, TextStatus.OK, view.page.get_label() or None)
    if text.count("\ufffd") > 0.3 * len(text):
        return survey._replace(status=TextStatus.UNUSABLE_GLYPHS, ocr_reason="garbled")
    if text.strip():
        return survey
    if view.page.get_bboxlog():
        return survey._replace(status=TextStatus.EMPTY_WITH_VISUALS, ocr_reason="scanned")
    return survey._replace(status=TextStatus.EMPTY)


def searchable_boxes(document: OpenDocument, number: int) -> list[Box]:
    """Where the page shows words that need no OCR."""
    view = document.view(number)
    if survey_page(document, number, view.text_page.extractText()).needs_ocr:
        return []
    return [view.box(word[:4]) for word in view.text_page.extractWORDS()]
