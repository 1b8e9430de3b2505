import pytest

from pdfvision_gui.core.claims.model import ClaimKind
from pdfvision_gui.formats.memos.markdown import read_markdown
from pdfvision_gui.services.check.checker import Checker
from pdfvision_gui.services.check.figures import find_claims
from tests.figures.sketches import sketched_pdf
from tests.memos import filings


@pytest.fixture(scope="session")
def sources(engine, tmp_path_factory):
    """The sketched filings by name."""
    folder = tmp_path_factory.mktemp("filings")
    names = ("ACME", "ZENITH", "ACME_QUARTER", "PAPER", "CARRIER")
    paths = {name: sketched_pdf(folder / f"{name}.pdf", *getattr(filings, name)) for name in names}
    return {name: engine.open(path) for name, path in paths.items()}


@pytest.fixture(scope="session")
def tie_out(sources):
    """The checks of a memo's figures and quotations, against sources or their names."""

    def tie_out(text, *chosen):
        documents = [sources.get(one, one) for one in chosen or ["ACME"]]
        memo = read_markdown(text)
        claims = [claim for claim in find_claims(memo) if claim.kind is not ClaimKind.STATEMENT]
        return list(Checker(lambda _: documents).check_all(claims, memo))

    return tie_out
