import shutil
from dataclasses import replace

import pytest

from pdfvision_gui.core.facts.headings import HeadingTrail
from pdfvision_gui.core.facts.page_facts import PageFactReader
from pdfvision_gui.core.facts.query import FigureQuery
from pdfvision_gui.core.periods.calendar import FiscalCalendar
from pdfvision_gui.core.tables.reader import page_tables
from pdfvision_gui.core.text.layer import Source
from pdfvision_gui.core.text.reading import Reading
from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.export.proof import render_proof
from tests.figures.sketches import scanned
from tests.figures.statements import CASH_FLOWS

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is absent")

RATES = """
    Growth in percent          Asia      Europe      Africa
    Industrial                   41         2.0         3.1
    Safety                      4.6         5.8         0.9
    Health                      2.8         6.9         1.1
    """


@pytest.fixture(scope="module")
def scan(engine, sketch):
    return engine.open(scanned(sketch(CASH_FLOWS).file.path))


@needs_tesseract
def test_a_scanned_table_is_read_with_its_scale_row_and_column(scan, find):
    [hit] = find(scan, "$1.58 billion", ocr=Ocr())

    assert hit.source is Source.OCR
    assert hit.detail.value == -1_577_000_000
    assert (hit.detail.row_label, hit.detail.column_header) == ("Purchases of plant", "2018")
    assert find(scan, "$1.58 million", ocr=Ocr()) == []


@needs_tesseract
def test_the_proof_of_a_scanned_row_has_its_headers(scan, find):
    [hit] = find(scan, "$1.58 billion", ocr=Ocr())

    top, *_, bottom = render_proof(scan, hit).strips

    assert "2017" in scan.page(1, Ocr()).text_in(top.region)
    assert "Purchases of plant" in scan.page(1, Ocr()).text_in(bottom.region)


@pytest.mark.parametrize(
    ("source", "claim", "in_doubt"),
    [
        (Source.OCR, "41%", [True]),
        (Source.OCR, "4.1%", [True]),
        (Source.OCR, "4.6%", [False]),
        (Source.NATIVE, "41%", [False]),
        (Source.NATIVE, "4.1%", []),
    ],
)
def test_a_point_that_ocr_may_have_missed_is_called_out(sketch, source, claim, in_doubt):
    page = sketch(RATES).page(1)
    layer = replace(page.layer(Source.NATIVE), source=source)
    page = page._replace(layers=(layer,))
    facts = PageFactReader(page, page_tables(page)).facts(FiscalCalendar(), None, HeadingTrail())

    query = FigureQuery(claim).among(page, facts)
    details = [found.detail for found in query.find(Reading.of(layer))]

    assert [detail.contradicts for detail in details] == in_doubt
    assert ["missed a decimal point" in detail.describe() for detail in details] == in_doubt
