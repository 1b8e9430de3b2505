import shutil

import pytest

from pdfvision_gui.cli.main import main
from pdfvision_gui.services.pack.verifying import verify_pack
from tests.pack.packs import reviewed_entries, source_pdfs, written


@pytest.fixture(scope="session")
def original(tmp_path_factory, engine):
    """A folder with two PDFs and their pack, and the entries that went into it."""
    folder = tmp_path_factory.mktemp("audit")
    source_pdfs(folder)
    entries = reviewed_entries(engine, folder)
    written(engine, folder / "pack", entries, title="Q4 audit", highlighted_pdfs=True)
    return folder, entries


@pytest.fixture
def entries(original):
    return original[1]


@pytest.fixture
def pack(original, tmp_path):
    """A copy to tamper with, beside copies of its PDFs."""
    return shutil.copytree(original[0], tmp_path / "copy") / "pack"


@pytest.fixture
def run(capsys):
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture
def problems(engine):
    def of(pack):
        return [(p.code, p.path) for p in verify_pack(pack, engine, pack.parent).problems]

    return of
