import hashlib
from pathlib import Path
from unicodedata import normalize

import pytest

from pdfvision_gui.core.claims.model import Claim, ClaimKind
from pdfvision_gui.core.errors import FileMissing
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from tests.pdfs import text_pdf


@pytest.fixture
def find(engine, tmp_path):
    names = "Année 1.pdf", "in/lease.PDF", "2024/report.pdf", "2025/report.pdf", "a/b/deep.pdf"
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(name.encode())

    def found(file, content=None, pdf=None, **options):
        sha256 = content and hashlib.sha256(content.encode()).hexdigest()
        finder = PdfFinder(engine, tmp_path, [tmp_path / pdf] if pdf else [], **options)
        path = finder.find(Claim("", file, sha256=sha256))
        return normalize("NFC", path.relative_to(tmp_path).as_posix()).lower()

    return found


@pytest.mark.parametrize(
    ("cited", "path"),
    [
        ("a/b/deep.pdf", "a/b/deep.pdf"),
        ("a\\b\\deep.pdf", "a/b/deep.pdf"),
        ("/data/filings/Année 1.pdf", "année 1.pdf"),
        (normalize("NFD", "ANNÉE 1"), "année 1.pdf"),
        ("https://example.org/files/Ann%C3%A9e%201.pdf?download=1", "année 1.pdf"),
        ("C:\\Users\\kim\\lease.pdf", "in/lease.pdf"),
        ("/agent/work/2025/report.pdf", "2025/report.pdf"),
    ],
)
def test_a_path_from_another_machine_leads_to_the_pdf_nearby(find, cited, path):
    assert find(cited) == path


def test_the_hash_counts_for_more_than_the_name(find):
    assert find("2024/report.pdf", content="2025/report.pdf") == "2025/report.pdf"
    assert find("download.pdf", content="in/lease.PDF") == "in/lease.pdf"
    assert find("lease.pdf", content="an older version") == "in/lease.pdf"


@pytest.mark.parametrize("cited", ["report.pdf", "absent.pdf", None, "x" * 5_000, "a\0b.pdf"])
def test_it_asks_rather_than_guess(find, cited):
    with pytest.raises(FileMissing, match="--pdf"):
        find(cited)


def test_a_chosen_pdf_does_not_stand_in_for_another_that_is_named(find):
    assert find(None, pdf="a/b/deep.pdf") == "a/b/deep.pdf"
    assert find("/old/deep.pdf", pdf="a/b/deep.pdf") == "a/b/deep.pdf"
    assert find("lease.pdf", pdf="a/b/deep.pdf") == "in/lease.pdf"
    assert find("lease.pdf", pdf="a/b/deep.pdf", only=True) == "a/b/deep.pdf"


def test_a_network_share_that_a_citation_names_is_not_looked_at(find, monkeypatch):
    looked_at = []
    monkeypatch.setattr(Path, "is_file", lambda path: looked_at.append(path))

    assert find("\\\\server.invalid\\share\\lease.pdf") == "in/lease.pdf"
    assert looked_at == []


@pytest.fixture
def sources(engine, tmp_path):
    for name in "one.pdf", "filings/annual_report.pdf", "filings/2023/older.pdf":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        text_pdf(tmp_path / name, [(72, 72, name)])

    def named(claim, **options):
        chosen = [tmp_path / "one.pdf", tmp_path / "filings"]
        finder = PdfFinder(engine, tmp_path / "elsewhere", chosen, **options)
        return [Path(document.file.path).stem for document in finder.sources(claim)]

    return named


def test_all_chosen_pdfs_serve_a_memo_and_a_row_that_names_none(sources):
    every = ["one", "older", "annual_report"]

    assert sources(Claim("")) == sources(Claim("", "10-K", kind=ClaimKind.FIGURE)) == every
    assert sources(Claim("", "file-8fa2"), only=True) == every


def test_a_row_gets_the_chosen_pdf_that_it_names(sources):
    assert sources(Claim("", "C:/old/older.pdf")) == ["older"]
    assert sources(Claim("", "Annual Report")) == ["annual_report"]
    with pytest.raises(FileMissing):
        sources(Claim("", "absent.pdf"), only=True)


def test_a_chosen_folder_without_pdfs_is_an_error(engine, tmp_path):
    with pytest.raises(FileMissing, match="holds no PDF"):
        PdfFinder(engine, tmp_path, [tmp_path]).given()
