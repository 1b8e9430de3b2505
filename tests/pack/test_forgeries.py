"""Packs that were edited, and whose hashes were then all renewed."""

import json
import shutil

import openpyxl
import pymupdf
import pytest
from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.services.pack.verifying import verify_pack
from tests.pack.packs import TERM, VERSION_1, checked, manifest_of, reseal, written
from tests.pdfs import text_pdf

LOAN_COPY = "documents/2-Pret-2025/2-Pret-2025-highlighted.pdf"


@pytest.fixture(params=["today's", "version 1"])
def any_pack(request, tmp_path):
    if request.param == "version 1":
        return shutil.copytree(VERSION_1, tmp_path / "moved") / "pack"
    return request.getfixturevalue("pack")


def edit_text(pack, name, old, new):
    text = (pack / name).read_text("utf-8")
    assert old in text
    (pack / name).write_text(text.replace(old, new), "utf-8")
    reseal(pack)


def edit_copy(pack, change):
    with pymupdf.open(stream=(pack / LOAN_COPY).read_bytes()) as copy:
        change(copy[0])
        copy.save(pack / LOAN_COPY)
    reseal(pack)


def test_a_status_changed_in_the_manifest(problems, any_pack):
    edit_text(any_pack, "manifest.json", '"differs"', '"confirmed"')

    assert set(problems(any_pack)) == {("status_differs", "manifest.json")}


def test_a_false_status_that_every_file_agrees_with(engine, run, pack, tmp_path):
    false_quote = Claim("term", "Prêt 2025.pdf", (1,), TERM.replace("30", "60"))
    [true] = checked(engine, pack.parent, replace(false_quote, quote=TERM))
    forged = replace(true, claim=false_quote, check=replace(true.check, claim=false_quote))

    status, out, _ = run("verify", written(engine, tmp_path / "forged", [forged]))

    assert status == 3
    assert "Claim 1 is recorded as confirmed, but comes out differs. A number differs" in out


def test_words_put_into_the_evidence(engine, entries, tmp_path):
    check = entries[0].check
    hits = (replace(check.hits[0], text="Net sales doubled"),)
    forged = replace(entries[0], check=replace(check, hits=hits))

    [problem] = verify_pack(written(engine, tmp_path / "pack", [forged]), engine).problems

    assert problem.code == "evidence_differs"


def test_an_older_pack_verifies_and_lists_what_todays_rules_change(engine, run, tmp_path):
    text_pdf(tmp_path / "loan.pdf", [(72, 100, TERM)])
    [bare] = checked(engine, tmp_path, Claim("days", "loan.pdf", figure="30"))
    once = replace(bare, check=replace(bare.check, status=Status.CONFIRMED))
    pack = written(engine, tmp_path / "pack", [once])
    reseal(pack, manifest_of(pack) | {"versions": {"pdfvision-gui": "0.0.1"}})

    status, out, _ = run("verify", pack)
    [change] = json.loads(run("verify", pack, "--json")[1])["statusChanges"]

    assert status == 0
    assert (
        "Today's rules would change 1 claim:\nClaim 1: confirmed in the pack, needs_review" in out
    )
    assert (change["id"], change["recorded"]) == ("days", "confirmed")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Not supported</b>", "Supported</b>"),
        ("</article>", '<img src="documents/1-memo/extra.png"></article>'),
        ("</footer>", '<img src="documents/1-memo/extra.png"></footer>'),
        ('src="documents/1-memo/page-1', 'src="documents/1-memo/page-2'),
    ],
)
def test_an_edited_page(problems, any_pack, old, new):
    edit_text(any_pack, "index.html", old, new)

    assert problems(any_pack) == [("page_differs", "index.html")]


def test_one_word_changed_in_the_page_or_a_report(problems, pack):
    report = "documents/2-Pret-2025/report.json"
    edit_text(pack, "index.html", "Ask legal", "Never mind")
    edit_text(pack, report, "within 30", "within 60")

    assert problems(pack) == [("page_differs", "index.html"), ("report_differs", report)]


def test_an_extra_picture_that_the_manifest_lists(problems, any_pack):
    manifest = manifest_of(any_pack)
    manifest["files"]["extra.png"] = ""
    shutil.copy(next(any_pack.rglob("*.png")), any_pack / "extra.png")
    reseal(any_pack, manifest)

    assert problems(any_pack) == [("file_added", "extra.png")]


@pytest.mark.parametrize("change", ["status", "picture", "row", "no workbook"])
def test_an_edited_workbook(problems, any_pack, change):
    book = openpyxl.load_workbook(any_pack / "claims.xlsx")
    sheet = book.worksheets[0]
    if change == "status":
        next(cell for cell in sheet[3] if cell.value == "Meaning differs").value = "Confirmed"
    elif change == "picture":
        sheet._images.pop()
    elif change == "row":
        sheet.delete_rows(5)
    book.save(any_pack / "claims.xlsx")
    if change == "no workbook":
        (any_pack / "claims.xlsx").write_text("id,check")
    reseal(any_pack)

    assert problems(any_pack) == [("workbook_differs", "claims.xlsx")]


def test_another_page_number_in_the_workbook(problems, pack):
    book = openpyxl.load_workbook(pack / "claims.xlsx")
    sheet = book.worksheets[0]
    sheet.cell(2, next(cell.column for cell in sheet[1] if cell.value == "page")).value = 2
    book.save(pack / "claims.xlsx")
    reseal(pack)

    assert problems(pack) == [("workbook_differs", "claims.xlsx")]


@pytest.mark.parametrize("other", [TERM.replace("30", "60"), None])
def test_a_highlighted_pdf_that_is_another_file(problems, any_pack, other):
    if other:
        text_pdf(any_pack / LOAN_COPY, [(72, 100, other), (72, 400, "Signed in Lyon")])
    else:
        (any_pack / LOAN_COPY).write_text("No PDF")
    reseal(any_pack)

    assert problems(any_pack) == [("highlighted_differs", LOAN_COPY)]


@pytest.mark.parametrize(
    "change",
    [
        lambda page: page.first_annot.set_info(content="Check: Confirmed."),
        lambda page: page.delete_annot(page.first_annot),
        lambda page: page.insert_text((300, 100), "or 60"),
    ],
)
def test_an_edited_highlighted_pdf(problems, any_pack, change):
    edit_copy(any_pack, change)

    assert problems(any_pack) == [("highlighted_differs", LOAN_COPY)]
