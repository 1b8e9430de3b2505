import itertools

import pymupdf
import pytest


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
