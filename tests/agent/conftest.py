import itertools

import pytest

from tests.agent.client import serving
from tests.agent.documents import annual_report, supply_agreement
from tests.pdfs import text_pdf


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("agent") / "root"
    root.mkdir()
    annual_report(root / "annual-report.pdf")
    supply_agreement(root / "supply-agreement.pdf")
    return root


@pytest.fixture(scope="session")
def agent(root, private_home):
    with serving(root) as agent:
        yield agent


@pytest.fixture(scope="session")
def ocr_agent(root, private_home):
    with serving(root, "--ocr") as agent:
        yield agent


@pytest.fixture(scope="session")
def make(root):
    """Writes a new PDF into the root, and gives its filePath."""
    numbers = itertools.count(1)

    def make(*pages, by=text_pdf, **options):
        return by(root / f"made-{next(numbers)}.pdf", *pages, **options).name

    return make
