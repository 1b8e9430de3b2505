import itertools
import shutil

import pymupdf
import pytest

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.services.check import Checker


@pytest.fixture(scope="session")
def checked(engine):
    """Check one claim against the PDF at a path."""

    def check(path, quote=None, page=None, *, ocr=None, **keys):
        claim = Claim("1", pages=(page,) if page else (), quote=quote, **keys)
        return Checker(lambda _: [engine.open(path)], ocr=ocr).check(claim)

    return check


@pytest.fixture(scope="session")
def prose(tmp_path_factory):
    """A PDF with a page for each piece of HTML."""
    folder, names = tmp_path_factory.mktemp("prose"), itertools.count()

    def write(*pages):
        document = pymupdf.open()
        for html in pages:
            page = document.new_page()
            page.insert_htmlbox((72, 72, 400, 770), html, css="* {font-size: 10px}")
        document.save(path := folder / f"{next(names)}.pdf")
        return path

    return write


@pytest.fixture
def tesseract():
    if not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
