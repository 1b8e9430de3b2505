import zipfile
from datetime import datetime
from html.parser import HTMLParser

import openpyxl
import pymupdf
import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Verdict
from pdfvision_gui.services.inputs import read_input
from pdfvision_gui.services.pack import read_pack
from tests.pack.packs import SALES, checked, written
from tests.pdfs import text_pdf


class Page(HTMLParser):
    def __init__(self, pack):
        super().__init__()
        self.tags, self.attributes, self.blocks = [], [], [""]
        self.feed((pack / "index.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self.blocks += [""] * (tag in ("article", "footer"))

    def handle_data(self, text):
        self.blocks[-1] += f"{text}|" if text.strip() else ""


def sheet_of(pack):
    return openpyxl.load_workbook(pack / "claims.xlsx").worksheets[0]


def rows_of(pack):
    header, *rows = sheet_of(pack).values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_page_has_a_block_for_each_claim_with_check_and_verdict_apart(pack):
    page = Page(pack)

    summary, sales, term, margins, absent, lost, signed, sources = page.blocks
    assert "Reviewed|2 of 6, by Reviewer|" in summary
    assert "Check|Confirmed. Found on page 1.|" in sales
    assert "Verdict|Supported, Reviewer, 2026-03-02 09:30:00 UTC|" in sales
    assert "Imported with|owner: Kim|" in sales
    assert "Check|Meaning differs. " in term
    assert "Note|30, not 60.\nAsk legal.|" in term
    assert "Moved from|page 1|" in margins
    assert "Check|Confirmed once moved. " in margins
    assert "Check|Not found. " in absent
    assert "Verdict|" not in absent
    assert "Check|PDF not found. lost.pdf was not found" in lost
    assert "Drawn by hand: Prêt 2025.pdf, page 1, region 60,380,140,30" in signed
    assert "Prêt 2025.pdf" in sources
    assert page.tags.count("img") == 4


def test_the_page_needs_nothing_outside_the_pack(pack):
    attributes = Page(pack).attributes
    targets = {value for name, value in attributes if name in ("src", "href")}
    inside = {path.relative_to(pack).as_posix() for path in pack.rglob("*")}
    anchors = {f"#{value}" for name, value in attributes if name == "id"}

    assert len(targets) > 10
    assert targets <= inside | anchors


def test_once_judged_the_verdict_leads_everywhere(engine, entries, tmp_path):
    sales, term, *_ = entries
    swapped = (
        replace(sales, verdict=Verdict.NOT_SUPPORTED),
        replace(term, verdict=Verdict.SUPPORTED),
    )

    pack = written(engine, tmp_path / "pack", swapped)

    page = BeautifulSoup((pack / "index.html").read_bytes(), "html.parser")
    rejected, accepted = ("fails", "✗\xa0Not supported"), ("holds", "✓\xa0Supported")
    assert [(b["class"][1], b.text) for b in page.select("article .badge")] == [rejected, accepted]
    assert [b.text for b in page.select("header .badge")] == [
        f"{rejected[1]}: 1",
        f"{accepted[1]}: 1",
    ]
    assert [row["outcome"] for row in rows_of(pack)] == ["✗ Not supported", "✓ Supported"]


def test_the_workbook_gives_the_page_of_the_evidence_and_numbers_as_numbers(engine, tmp_path):
    text_pdf(
        tmp_path / "memo.pdf", [(72, 100, "Summary")], [(72, 100, f"{SALES} Margin was 16.34%.")]
    )
    claims = [
        Claim("1", "memo.pdf", (1,), figure="$3.9 billion"),
        Claim("2", "memo.pdf", (2,), figure="16.3%"),
        Claim("3", "memo.pdf", quote=SALES),
    ]

    pack = written(engine, tmp_path / "pack", checked(engine, tmp_path, *claims))

    columns = "page", "cited page", "value", "source value", "difference"
    assert [[row[name] for name in columns] for row in rows_of(pack)] == [
        [2, 1, 3_900_000_000, 3_865_000_000, 35_000_000],
        [2, 2, 0.163, 0.1634, -0.0004],
        [2, None, None, None, None],
    ]


def test_the_workbook_links_to_its_crops_and_is_ready_to_print(pack):
    sheet = sheet_of(pack)
    links = [cell.hyperlink.target for row in sheet for cell in row if cell.hyperlink]

    assert [(pack / link).is_file() for link in links] == [True] * 4
    assert (sheet.freeze_panes, sheet.print_title_rows) == ("B2", "$1:$1")
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight) == ("landscape", 0)
    assert rows_of(pack)[0]["judged at"] == datetime(2026, 3, 2, 9, 30)


def test_hidden_text_is_called_out_beside_its_blank_picture(engine, tmp_path):
    text_pdf(tmp_path / "memo.pdf", [(72, 100, SALES, {"color": (1, 1, 1)}), (72, 300, "Memo")])
    entries = checked(engine, tmp_path, Claim("sales", "memo.pdf", (1,), SALES))

    pack = written(engine, tmp_path / "pack", entries)

    assert "a reader does not see these words" in Page(pack).blocks[1]
    assert "a reader does not see these words" in rows_of(pack)[0]["evidence"]


def test_the_workbook_has_verdicts_and_a_picture_in_each_row_with_evidence(pack):
    rows, sheet = rows_of(pack), sheet_of(pack)

    assert [(row["id"], row["verdict"], row["check"]) for row in rows[:2]] == [
        ("sales", "Supported", "Confirmed"),
        ("term", "Not supported", "Meaning differs"),
    ]
    assert rows[0]["imported owner"] == "Kim"
    assert [image.anchor._from.row for image in sheet._images] == [1, 2, 3, 6]


def test_the_workbook_can_be_checked_again(pack, entries):
    claims = read_input([pack / "claims.xlsx"]).claims

    assert [(c.id, c.file, c.pages, c.quote) for c in claims[:5]] == [
        (e.claim.id, e.claim.file, e.claim.pages, e.claim.quote) for e in entries[:5]
    ]


@pytest.mark.parametrize(
    "text", ["=1+1", "@SUM(A1)", "<script>alert(1)</script>", '"><img src=x onerror=f()>', "#N/A"]
)
def test_text_stays_text_everywhere(engine, tmp_path, text):
    text_pdf(tmp_path / "=1+1&amp;#.pdf", [(72, 100, f"{text} is printed here")])
    quote = f"{text} is printed"
    claim = Claim(text, "=1+1&amp;#.pdf", (1,), quote, statement=text, extra={text: text})
    [entry] = checked(engine, tmp_path, claim)
    entry = replace(entry, note=text, reviewer=text, verdict=Verdict.UNCLEAR)

    pack = written(engine, tmp_path / "pack", [entry], title=text, highlighted_pdfs=True)

    page, [row] = Page(pack), rows_of(pack)
    assert ("script" in page.tags, page.tags.count("img")) == (False, 1)
    assert "onerror" not in dict(page.attributes)
    assert page.blocks[1].count(text) >= 7
    assert {row[name] for name in ("id", "claim", "note", "reviewer", f"imported {text}")} == {text}
    assert row["file"] == "=1+1&amp;#.pdf"
    assert {cell.data_type for cell in sheet_of(pack)[2] if isinstance(cell.value, str)} == {"s"}
    assert b"<f>" not in zipfile.ZipFile(pack / "claims.xlsx").read("xl/worksheets/sheet1.xml")
    with pymupdf.open(next(pack.rglob("*.pdf"))) as copy:
        assert [mark.info["title"] for mark in copy[0].annots()] == [text, ""]
    assert read_pack(pack) == [entry]


def test_what_no_cell_can_hold_does_not_spoil_the_workbook(engine, entries, tmp_path):
    notes = ["bell\x07 nul\x00", "file_x0041_name", "word " * 10_000]
    noted = [replace(entries[3], note=note) for note in notes]

    pack = written(engine, tmp_path / "pack", noted)

    controls, _, long = (row["note"] for row in rows_of(pack))
    assert (controls, len(long), long[-1]) == ("bell\ufffd nul\ufffd", 32_767, "…")
    with zipfile.ZipFile(pack / "claims.xlsx") as book:
        assert any(b"file_x005F_x0041_name" in book.read(name) for name in book.namelist())
    assert read_pack(pack) == noted
