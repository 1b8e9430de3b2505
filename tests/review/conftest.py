import pytest


@pytest.fixture(autouse=True)
def own_drafts(tmp_path, monkeypatch):
    """Unnamed work that one test leaves must not be offered to the next."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
