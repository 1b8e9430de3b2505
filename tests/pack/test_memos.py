"""Packs of a memo, and of totals."""

import shutil

import docx
import openpyxl
import pymupdf
import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from pdfvision_gui.cli.main import main
from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.text.layer import Span
from pdfvision_gui.formats.memos.markdown import read_markdown
from pdfvision_gui.formats.pack.word import word_contents
from pdfvision_gui.services.pack import read_pack, read_pack_memo, read_pack_sources
from tests.pack.packs import manifest_of, reseal, written
from tests.pdfs import text_pdf

STATEMENT = [
    ("(Millions of dollars)", "2024", "2023"),
    ("Net sales", "4,000", "3,500"),
    ("Cost of sales", "2,100", "1,900"),
    ("Selling expenses", "900", "850"),
    ("Total operating expenses", "3,000", "2,760"),
    ("Net income", "800", "610"),
]


def report_pdf(path):
    cells = [
        (x + (0 if x == 72 else 30 - pymupdf.get_text_length(text)), 140 + 16 * row, text)
        for row, texts in enumerate(STATEMENT)
        for x, text in zip((72, 320, 420), texts, strict=True)
    ]
    titles = (72, 90, "Consolidated Statement of Income"), (72, 106, "Years ended December 31")
    return text_pdf(path, [*titles, *cells])


def word_memo(path):
    document = docx.Document()
    document.add_heading("Results", 1)
    first = document.add_paragraph("Net sales were $4,")
    first.add_run("000 million").bold = True
    first.add_run(" in 2024. Net income was $610 million in 2024.")
    first.add_run(" Private aside.").font.hidden = True
    second = document.add_paragraph("The net margin was 20.0% in 2024.")
    document.add_comment(second.runs, "Is this after tax?", "Kim")
    document.save(path)
    return path


@pytest.fixture(scope="module")
def tied_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tie-out")
    (folder / "filings").mkdir()
    report_pdf(folder / "filings/report.pdf")
    text_pdf(folder / "filings/other.pdf", [(72, 100, "Minutes of the board")])
    words = word_memo(folder / "memo.docx"), "--pdf", folder / "filings", "--pack", folder / "pack"
    assert main(["check", *map(str, words)]) == 3
    return folder


@pytest.fixture
def pack(tied_out, tmp_path):
    return shutil.copytree(tied_out, tmp_path / "copy") / "pack"


def page_of(pack):
    return BeautifulSoup((pack / "index.html").read_bytes(), "html.parser")


def test_the_page_links_each_figure_to_its_proof_and_shows_each_operand(pack):
    page = page_of(pack)

    ticks = [(a.text.strip(), a["href"]) for a in page.select(".memo .tick")]
    assert ticks == [("✓1", "#claim-1"), ("✗2", "#claim-2"), ("✓3", "#claim-3")]
    assert "".join(a.text for a in page.select('.cited[href="#claim-1"]')) == "$4,000 million"
    assert [image["alt"] for image in page.select("#claim-3 img")] == ["800", "4,000"]
    assert [a["href"] for a in page.select(".overview a")] == ["#claim-2"]


def test_the_ticked_pdf_links_each_tick_to_its_proof_and_back(pack):
    with pymupdf.open(pack / "memo-ticked.pdf") as pdf:
        links = [(page.get_textbox(link["from"]), link) for page in pdf for link in page.links()]
        there = next(link for text, link in links if "✗2" in text)
        proofs = pdf[there["page"]]
        headline = pymupdf.Rect(0, there["to"].y, 600, there["to"].y + 14)

        assert "Differs" in proofs.get_textbox(headline)
        assert "$610 million" in proofs.get_textbox(headline)
        assert [link["page"] for link in proofs.links()].count(0) >= 2
        assert sum(len(page.get_image_info()) for page in pdf) == 4


def test_the_word_original_has_a_comment_at_each_figure(pack):
    copy = pack / "memo-commented.docx"

    anchors, comments = zip(*word_contents(copy.read_bytes()).comments, strict=True)

    assert anchors == ("$4,000 million", "$610 million", "20.0%")
    assert "Check: Differs." in comments[1]
    assert "Source: report.pdf, page 1" in comments[1]
    assert "800" in comments[1].partition("Source says: ")[2]
    document = docx.Document(copy)
    assert [c.text for c in document.comments if c.author == "Kim"] == ["Is this after tax?"]
    assert "Private aside" not in document.element.xml


def test_a_draft_written_in_the_commented_copy_gets_fresh_comments(run, pack):
    draft, again = pack / "memo-commented.docx", pack.parent / "again"

    run("check", draft, "--pdf", pack.parent / "filings", "--pack", again)

    assert len(docx.Document(again / "memo-commented.docx").comments) == 4


def test_a_word_file_that_changed_is_left_out_and_the_page_says_so(engine, pack):
    memo = replace(read_pack_memo(pack), file=str(pack.parent / "memo.docx"))
    docx.Document().save(pack.parent / "memo.docx")

    again = written(engine, pack.parent / "again", read_pack(pack), memo=memo)

    assert not (again / "memo-commented.docx").exists()
    assert "There is no commented Word copy" in page_of(again).text


def test_the_workbook_has_the_sources_value_and_the_difference(pack):
    header, _, wrong, margin = openpyxl.load_workbook(pack / "claims.xlsx").worksheets[0].values
    columns = [header.index(name) for name in ("value", "source value", "difference", "page")]

    assert [wrong[column] for column in columns] == [610e6, 800e6, -190e6, 1]
    assert [margin[column] for column in columns] == [0.2, 0.2, 0, 1]


def test_it_opens_again_and_verifies_without_the_pdf_that_was_only_searched(problems, pack):
    assert read_pack_memo(pack).file == "memo.docx"
    assert sorted(path[-9:] for path in read_pack_sources(pack)) == ["eport.pdf", "other.pdf"]
    assert problems(pack) == []

    (pack.parent / "filings/other.pdf").unlink()
    assert problems(pack) == []


def test_forged_copies_of_the_memo_are_caught(problems, pack):
    document = docx.Document(pack / "memo-commented.docx")
    list(document.comments)[2].paragraphs[1].text = "Check: Confirmed."
    document.save(pack / "memo-commented.docx")
    text_pdf(pack / "memo-ticked.pdf", [(72, 100, "All is well")])
    reseal(pack)

    assert problems(pack) == [
        ("memo_differs", "memo-ticked.pdf"),
        ("memo_differs", "memo-commented.docx"),
    ]


def test_markdown_is_set_as_a_document_and_html_in_it_stays_text(engine, tmp_path):
    text = "# Costs\n\n- **Up 5%** &lt;script&gt;\n\n| | 2024 |\n|---|---|\n| Sales | 40 |\n"
    claims = [
        Claim(cited, span=Span(text.index(cited), text.index(cited) + len(cited)), cited=cited)
        for cited in ("40", "5%")
    ]

    pack = written(engine, tmp_path / "pack", list(map(Entry, claims)), memo=read_markdown(text))

    memo = page_of(pack).select_one(".memo")
    assert memo.h2.text == "Costs"
    assert memo.p.text.split() == ["•", "Up", "5%", "?1", "<script>"]
    assert [[cell.text for cell in row.select("td, th")] for row in memo.select("tr")] == [
        ["", "2024"],
        ["Sales", "40\xa0?2"],
    ]
    with pymupdf.open(pack / "memo-ticked.pdf") as pdf:
        assert "<script>" in pdf[0].get_text()


def test_a_total_is_shown_with_its_parts_and_is_added_up_again(run, problems, tmp_path):
    pack = tmp_path / "pack"
    assert run("foot", report_pdf(tmp_path / "report.pdf"), "--pack", pack)[0] == 3
    manifest = manifest_of(pack)
    wrong = next(c for c in manifest["claims"] if c["entry"]["claim"]["figure"] == "2,760")
    [exhibit] = wrong["exhibits"]
    header, *rows = openpyxl.load_workbook(pack / "claims.xlsx").worksheets[0].values

    assert sum(len(strip[3]) for strip in exhibit["proof"]["strips"]) == 3
    assert rows[wrong["number"] - 1][header.index("difference")] == 10e6
    assert problems(pack) == []

    wrong["entry"]["check"]["status"] = "confirmed"
    reseal(pack, manifest)
    assert problems(pack) == [("status_differs", "manifest.json")]
