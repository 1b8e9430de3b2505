import pytest

from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.documents.ocr import ocr_languages
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from tests.scans import saved


@pytest.fixture
def read(engine, tmp_path):
    """Search one page with OCR."""

    def run(page, *queries, language="eng"):
        if missing := set(language.split("+")) - set(ocr_languages()):
            pytest.skip(f"Tesseract lacks {', '.join(missing)}")
        document = engine.open(saved(page, tmp_path))
        [result] = search(document, build_queries(queries), ocr=Ocr(language))
        return result

    return run
