import os
import shutil
import subprocess
import sys

import pytest

from pdfvision_gui.core.errors import InvalidArgument, OcrUnavailable
from pdfvision_gui.ocr import program
from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.ocr import ocr_languages, require_ocr
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from tests.scans import picture_of, saved, scanned, typeset

needs_tesseract = pytest.mark.skipif(not ocr_languages(), reason="Tesseract is not installed")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only here does PATH say it all")


@pytest.fixture
def scan(tmp_path):
    return saved(scanned(picture_of(typeset())), tmp_path)


def pdfvision(*words, path):
    command = [sys.executable, "-c", "import pdfvision_gui.cli.main as m; exit(m.main())", *words]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PATH": path})


@linux_only
def test_without_tesseract_all_else_works_and_ocr_says_how_to_get_it(scan, tmp_path):
    words = scan, "--search", "harbour", "--matches-only", "--no-cache"

    plain = pdfvision(*words, path=str(tmp_path))
    refused = pdfvision(*words, "--ocr", path=str(tmp_path))

    assert plain.returncode == 0
    assert "Pages needing OCR:** 1" in plain.stdout
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "apt install tesseract-ocr" in refused.stderr


@pytest.mark.parametrize(
    ("platform", "manager", "advice"),
    [
        ("win32", None, "winget install"),
        ("darwin", None, "brew install tesseract"),
        ("linux", "dnf", "dnf install tesseract"),
        ("linux", "pacman", "pacman -S tesseract"),
    ],
)
def test_the_advice_fits_the_system(monkeypatch, platform, manager, advice):
    with monkeypatch.context() as patch, pytest.raises(OcrUnavailable, match=advice):
        patch.setattr(sys, "platform", platform)
        patch.setattr(shutil, "which", lambda name, **_: name if name == manager else None)
        program.find_program()


@needs_tesseract
def test_a_missing_language_is_refused_and_not_silently_left_out():
    with pytest.raises(OcrUnavailable, match=r"no language zzz .*eng"):
        require_ocr("eng+zzz")


@pytest.mark.parametrize("language", ["", "eng+", "eng deu", "../eng", "--psm"])
def test_what_is_no_language_never_reaches_tesseract(language):
    with pytest.raises(InvalidArgument):
        require_ocr(language)


def install_broken_tesseract(folder, version):
    """It tells its version and languages, and fails on every picture."""
    script = f'case "$1" in --list-langs) echo eng;; --version) echo {version};; *) exit 1;; esac'
    (folder / "tesseract").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "tesseract").chmod(0o755)


@linux_only
def test_a_page_on_which_tesseract_fails_is_named(scan, tmp_path):
    install_broken_tesseract(tmp_path, "tesseract 5.0.0")

    done = pdfvision(scan, "--search", "x", "--ocr", "--json", "--no-cache", path=str(tmp_path))

    assert done.returncode == 0
    assert '"ocr_failed"' in done.stdout
    assert '"coverageComplete": false' in done.stdout


@linux_only
@needs_tesseract
@pytest.mark.parametrize("upgraded", [False, True])
def test_a_reading_is_cached_for_its_version_of_tesseract(scan, tmp_path, upgraded):
    with Engine() as engine:
        list(search(engine.open(scan), build_queries(["budget"]), ocr=Ocr()))
    install_broken_tesseract(tmp_path, "tesseract 99" if upgraded else program.installed_version())

    done = pdfvision(scan, "--search", "harbour", "--ocr", "--json", path=str(tmp_path))

    assert ('"ocr_failed"' if upgraded else '"source": "ocr"') in done.stdout
