import pytest

from pdfvision_gui.workers.pool import WorkerPool
from tests.pdfs import text_pdf


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PDFVISION_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def pool():
    pool = WorkerPool(1)
    yield pool
    pool.close()


@pytest.fixture(scope="session")
def long_pdf(tmp_path_factory):
    """Sixty pages, each with one `needle`."""
    path = tmp_path_factory.mktemp("long") / "long.pdf"
    return text_pdf(path, *([(72, 100, f"needle {n}")] for n in range(60)))
