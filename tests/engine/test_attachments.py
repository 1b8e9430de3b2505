import json

import pymupdf
import pytest

import pdfvision_gui
from pdfvision_gui.cli.main import main
from pdfvision_gui.core.errors import FileMissing, LimitExceeded
from pdfvision_gui.core.limits import ATTACHMENT_DEPTH, PDF_PAGES
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries


def pdf_bytes(text, files=(), pinned=(), portfolio=False, password=None):
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 100), text)
    for index, (name, content) in enumerate(files):
        pdf.embfile_add(f"file {index}", content, filename=name, ufilename=name)
    for name, content in pinned:
        page.add_file_annot((72, 200), content, name)
    if portfolio:
        pdf.xref_set_key(pdf.pdf_catalog(), "Collection", "<</Type/Collection>>")
    lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
    return pdf.tobytes(**lock)


@pytest.fixture
def write(tmp_path):
    def write(*args, **options):
        path = tmp_path / "outer.pdf"
        path.write_bytes(pdf_bytes(*args, **options))
        return path

    return write


def outcomes(document):
    """For each PDF, its hits' contexts, or else the codes of what kept it from being searched."""
    return {
        part.file.attachment: [hit.context for hit in result.hits]
        if result.searched
        else [notice.code for notice in result.notices]
        for part in document.with_attachments()
        for result in search(part, build_queries(["total"]))
    }


def test_pdfs_inside_a_pdf_are_searched_wherever_they_are_attached(engine, write):
    nested = pdf_bytes("total 2", [("deep.pdf", pdf_bytes("total 3"))])
    files = [
        ("a.pdf", nested),
        ("a.pdf", pdf_bytes("total 4")),
        ("no ending", pdf_bytes("total 5")),
    ]
    path = write("total 1", files, pinned=[("C:\\mail\\pinned.pdf", pdf_bytes("total 6"))])

    assert outcomes(engine.open(path)) == {
        None: ["total 1"],
        "a.pdf": ["total 2"],
        "a.pdf/deep.pdf": ["total 3"],
        "a.pdf (2)": ["total 4"],
        "no ending": ["total 5"],
        "pinned.pdf": ["total 6"],
    }


def test_an_attachment_is_opened_by_its_name(engine, write):
    document = engine.open(write("1", [("a.pdf", pdf_bytes("2", [("b.pdf", pdf_bytes("3"))]))]))

    assert document.attachment(None) is document
    assert document.attachment("a.pdf/b.pdf").page(1).layers[0].text == "3"
    with pytest.raises(FileMissing, match=r"holds no c\.pdf"):
        document.attachment("c.pdf")


def test_an_attachment_that_cannot_be_opened_is_a_gap(engine, write):
    files = [("cut.pdf", b"%PDF-1.7"), ("locked.pdf", pdf_bytes("total", password="sesame"))]

    assert outcomes(engine.open(write("cover", files))) == {
        None: [],
        "cut.pdf": ["malformed_pdf"],
        "locked.pdf": ["encrypted_pdf"],
    }


@pytest.mark.parametrize(("portfolio", "gaps"), [(False, {}), (True, {"a.xml": ["malformed_pdf"]})])
def test_other_files_are_a_gap_only_in_a_portfolio(engine, write, portfolio, gaps):
    path = write("cover", [("a.xml", b"<total/>")], portfolio=portfolio)

    assert outcomes(engine.open(path)) == {None: [], **gaps}


def test_nesting_past_the_limit_is_a_gap(engine, write):
    content = pdf_bytes("total")
    for _ in range(ATTACHMENT_DEPTH):
        content = pdf_bytes("cover", [("a.pdf", content)])

    found = outcomes(engine.open(write("cover", [("a.pdf", content)])))

    assert list(found.values()) == [[]] * (ATTACHMENT_DEPTH + 1) + [["resource_limit"]]


@pytest.mark.parametrize("password", [None, "sesame"])
def test_attachments_are_cached_unless_the_outer_file_is_locked(write, password):
    path = write("cover", [("a.pdf", pdf_bytes("total 2"))], password=password)
    for _ in range(2):
        with Engine() as engine:
            inner = engine.open(path, password).attachment("a.pdf")
            text, workers = inner.page(1).layers[0].text, engine.pool.pids()
            stored = engine.cache.get(inner.file.key, "text", 1)

    assert (text, bool(workers), bool(stored)) == ("total 2", bool(password), not password)


@pytest.fixture
def portfolio(write):
    return write("cover", [("a.pdf", pdf_bytes("total 2")), ("b.docx", b"PK")], portfolio=True)


def test_a_report_names_and_crops_the_inner_file(portfolio, tmp_path, capsys):
    flags = ["--search", "total", "--matches-only", "--json", "-r", "--render-output", tmp_path]

    assert main([str(portfolio), *map(str, flags)]) == 0

    report = json.loads(capsys.readouterr().out)
    [match], [gap] = report["matches"], report["pageDiagnostics"]
    assert (match["attachment"], match["page"], gap["attachment"]) == ("a.pdf", 1, "b.docx")
    assert (report["coverageComplete"], report["unsearchablePages"]) == (False, 1)
    with pdfvision_gui.open_pdf(portfolio) as pdf:
        [found] = pdf.search("total").matches
        inner = pdf.crop(1, found.region, attachment=found.attachment)
        assert (tmp_path / match["image"]).read_bytes() == inner != pdf.crop(1, found.region)


@pytest.mark.parametrize("form", ["json", "markdown", "xml", "toon"])
def test_the_full_report_has_the_text_of_attachments(portfolio, capsys, form):
    assert main([str(portfolio), "--search", "total", "--format", form]) == 0

    printed = capsys.readouterr().out
    assert "total 2" in printed and "b.docx in outer.pdf is not a PDF" in printed


def test_a_pdf_with_too_many_bytes_is_refused_unread(engine, write, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.services.documents.files.PDF_BYTES", 100)
    monkeypatch.delattr("pdfvision_gui.services.documents.files._hash")

    with pytest.raises(LimitExceeded, match="over the limit"):
        engine.open(write("total"))


def test_a_pdf_with_too_many_pages_is_refused(engine, tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page().xref
    tree = int(pdf.xref_get_key(pdf.pdf_catalog(), "Pages")[1].split()[0])
    for _ in range(PDF_PAGES):  # MuPDF believes no count above the number of objects.
        pdf.get_new_xref()
    pdf.xref_set_key(tree, "Kids", "[" + f"{page} 0 R " * (PDF_PAGES + 1) + "]")
    pdf.xref_set_key(tree, "Count", str(PDF_PAGES + 1))
    pdf.save(tmp_path / "long.pdf")

    with pytest.raises(LimitExceeded, match="50,001 pages"):
        engine.open(tmp_path / "long.pdf")
