import itertools

import pytest

from pdfvision_gui.services.tables import document_tables
from tests.figures.sketches import sketched_pdf


@pytest.fixture(scope="session")
def new_path(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("tables"), itertools.count()
    return lambda: folder / f"{next(numbers)}.pdf"


@pytest.fixture(scope="session")
def tables_in(engine):
    def tables_in(path, pages=None, ocr=None):
        found = document_tables(engine.open(path), pages, ocr)
        return [table for _, tables in found for table in tables]

    return tables_in


@pytest.fixture(scope="session")
def sketched(new_path, tables_in):
    """The tables of pages that are typeset from sketches."""
    return lambda *pages, **options: tables_in(sketched_pdf(new_path(), *pages, **options))
