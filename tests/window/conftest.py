import shutil

import pymupdf
import pytest

from pdfvision_gui.core.resources import resource_path
from tests.pdfs import text_pdf


@pytest.fixture
def sample(tmp_path):
    return shutil.copy(resource_path("sample.pdf"), tmp_path / "sample.pdf")


@pytest.fixture
def locked(tmp_path):
    plain = text_pdf(tmp_path / "plain", [(72, 100, "The secret net sales figure is 42.")])
    with pymupdf.open(plain, filetype="pdf") as document:
        document.save(
            tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open sesame"
        )
    plain.unlink()
    return tmp_path / "locked.pdf"


@pytest.fixture
def ledger(tmp_path):
    """Sixty pages, each with one hit for "entry"."""
    pages = ([(72, 100, f"Entry {number} of the ledger")] for number in range(1, 61))
    return text_pdf(tmp_path / "ledger.pdf", *pages)
