import pytest

from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import SearchOptions, build_queries
from tests.pdfs import raw_pdf, text_pdf


@pytest.fixture
def find(engine):
    def find(path, *texts, pages=None, **options):
        queries = build_queries(texts, SearchOptions(**options))
        return [hit for page in search(engine.open(path), queries, pages) for hit in page.hits]

    return find


@pytest.fixture
def new_path(tmp_path):
    return lambda: tmp_path / f"{len(list(tmp_path.iterdir()))}.pdf"


@pytest.fixture
def pdf(new_path):
    return lambda *pages: text_pdf(new_path(), *pages)


@pytest.fixture
def drawn(new_path):
    return lambda content, **keys: raw_pdf(new_path(), f"BT /helv 10 Tf {content} ET", **keys)
