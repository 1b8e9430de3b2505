import pytest

from tests.review.filings import filing, report


@pytest.fixture(autouse=True)
def own_drafts(tmp_path, monkeypatch):
    """Unnamed work that one test leaves must not be offered to the next."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def folder(tmp_path):
    """It holds filing.pdf and report.pdf."""
    (tmp_path / "audit").mkdir()
    filing(tmp_path / "audit/filing.pdf")
    report(tmp_path / "audit/report.pdf")
    return tmp_path / "audit"


@pytest.fixture
def review(viewer):
    """Opens a window, and gives its Review panel."""
    from tests.review.panel import Panel

    return lambda *paths, **options: Panel(viewer(*paths, **options))
