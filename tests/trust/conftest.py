import pytest

from pdfvision_gui.services.queries import build_queries
from pdfvision_gui.services.search import search


@pytest.fixture
def results(engine):
    """Search a file, with a result for each page."""

    def run(path, *queries, ocr=None):
        return list(search(engine.open(path), build_queries(queries or ["anything"]), ocr=ocr))

    return run


@pytest.fixture
def hidden(results):
    """For each hit on the first page, why it is hidden."""
    return lambda path, query: [hit.hidden for hit in results(path, query)[0].hits]
