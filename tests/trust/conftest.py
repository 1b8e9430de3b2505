import pytest

from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries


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
