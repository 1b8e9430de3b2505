import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keep the cache, settings and casebooks of tests away from the user's."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PDFVISION_CACHE_DIR", str(home / "cache"))
        for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
        yield home


@pytest.fixture(scope="session")
def shared():
    """The folder of real PDFs and right answers beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture
def viewer(qtbot, tmp_path, monkeypatch):
    """Starts real windows, with settings of their own: `viewer(path, search=["words"])`."""
    from tests.window.driver import Viewer

    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind.lower()))
    # On a busy machine, workers that give way to everything would run into the tests' patience.
    for kind in ("DRAWING", "READING"):
        monkeypatch.setattr(f"pdfvision_gui.ui.documents.library._{kind}_NICENESS", 0)
    started = []

    def start(*paths, **options):
        started.append(Viewer(qtbot, paths, **options))
        return started[-1]

    yield start
    for each in started:
        each.dispose()


@pytest.fixture(scope="session")
def engine(private_home):
    from pdfvision_gui.services.documents.engine import Engine

    with Engine(use_cache=False) as engine:
        yield engine


@pytest.fixture(scope="session")
def checked(engine):
    """Check one claim against the PDF at a path."""
    from pdfvision_gui.core.claims.model import Claim
    from pdfvision_gui.services.check import Checker

    def check(path, quote=None, page=None, *, ocr=None, **keys):
        claim = Claim("1", pages=(page,) if page else (), quote=quote, **keys)
        return Checker(lambda _: [engine.open(path)], ocr=ocr).check(claim)

    return check


@pytest.fixture
def tesseract():
    if not shutil.which("tesseract"):
        pytest.skip("Tesseract is not installed")
