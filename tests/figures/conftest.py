import itertools

import pytest

from pdfvision_gui.core.facts.query import FigureQuery
from pdfvision_gui.services.search.pages import search
from tests.figures.sketches import sketched_pdf


@pytest.fixture(scope="session")
def sketch(engine, tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("sketches"), itertools.count()
    return lambda *pages, **options: engine.open(
        sketched_pdf(folder / f"{next(numbers)}.pdf", *pages, **options)
    )


@pytest.fixture(scope="session")
def find():
    def find(document, claim, pages=None, ocr=None):
        results = search(document, [FigureQuery(claim)], pages, ocr)
        return [hit for page in results for hit in page.hits]

    return find
