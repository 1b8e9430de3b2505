"""Judging claims in the real window."""

import json
import re
import shutil
import threading

import pymupdf
import pytest
from PySide6.QtWidgets import QLabel

from pdfvision_gui.core.claims.review import Verdict
from pdfvision_gui.services.documents.ocr import ocr_languages
from pdfvision_gui.services.review import checking
from pdfvision_gui.ui.review.rows import where_of
from tests.pdfs import text_pdf
from tests.review.filings import BREACH, CLAIMS, DEBT, SALES, claims_file

needs_tesseract = pytest.mark.skipif("eng" not in ocr_languages(), reason="needs Tesseract")


def test_problems_come_first_and_each_verdict_moves_on(review, folder):
    panel = review(claims_file(folder)).settle()
    assert panel.listed == [
        ("audit", "Hidden"),
        ("debt", "Meaning differs"),
        ("buyback", "Not found"),
        ("breach", "Elsewhere"),
        ("sales", "Confirmed"),
    ]
    panel.select("audit")
    before = panel.listed

    panel.press("N", "U", "J", "S", "S")
    panel.settle()

    assert [entry.verdict for entry in panel.entries.values()] == [
        Verdict.SUPPORTED,
        Verdict.UNCLEAR,
        Verdict.SUPPORTED,
        None,
        Verdict.NOT_SUPPORTED,
    ]
    assert (panel.progress, panel.selected, panel.listed) == ("4 of 5 reviewed", "buyback", before)

    panel.press("Ctrl+Z", "Ctrl+Z")
    assert (panel.settle().progress, panel.selected) == ("2 of 5 reviewed", "breach")
    panel.press("Ctrl+Shift+Z")
    assert panel.settle().progress == "3 of 5 reviewed"

    panel.review.header.filter.setCurrentText("To review")
    assert [name for name, _ in panel.listed] == ["buyback", "sales"]
    panel.press("N", "S")
    panel.wait(lambda: panel.viewer.message == "Every claim has its verdict.")


def test_the_card_marks_just_the_words_that_differ_and_the_page_shows_them(review, folder):
    panel = review(claims_file(folder, CLAIMS[1:2])).settle()

    assert all(text in panel.card for text in (*CLAIMS[1][2:], DEBT.rstrip(".")))
    marked = re.findall(r"<b [^>]*>(.*?)</b>", "".join(label.text() for label in panel.labels))
    assert marked == ["60", "30"]
    panel.wait(lambda: panel.viewer.tab.canvas.rect().contains(panel.viewer.point(1, 200, 157)))


def test_both_places_are_shown_for_elsewhere_and_m_moves_the_citation(review, folder):
    region = {"x": 60, "y": 115, "width": 400, "height": 22}
    claim = {"id": "breach", "file": "filing.pdf", "page": 1, "quote": BREACH, "region": region}
    (folder / "claims.json").write_text(json.dumps([claim]))
    panel = review(folder / "claims.json").settle()

    assert [place[:9] for place in panel.places] == ["1.  p. 2 ", "2.  p. 1 "]
    panel.wait(lambda: panel.viewer.tab.canvas.page == 2)
    panel.press("Return")
    panel.wait(lambda: panel.viewer.tab.canvas.page == 1)
    assert SALES in panel.card

    panel.press("M")
    assert panel.settle().listed == [("breach", "Confirmed once moved")]
    assert (panel.entries["breach"].claim.page, panel.entries["breach"].verdict) == (2, None)
    panel.press("Ctrl+Z")
    assert panel.settle().listed == [("breach", "Elsewhere")]


def test_a_region_without_text_is_shown_for_the_eye(review, folder):
    with pymupdf.open() as chart:
        page = chart.new_page()
        page.insert_text((72, 72), "Sales by year")
        page.draw_rect((100, 200, 300, 300), fill=(1, 0, 0))
        chart.save(folder / "chart.pdf")
    drawn = {"page": 1, "region": {"x": 100, "y": 200, "width": 200, "height": 100}, "text": ""}
    report = {"file": "chart.pdf", "totalPages": 1, "matches": [], "regions": [drawn]}
    (folder / "report.json").write_text(json.dumps(report))
    panel = review(folder / "report.json").settle()

    assert "Judge it by eye" in panel.card
    canvas = panel.viewer.tab.canvas
    panel.wait(
        lambda: (
            canvas.grab().toImage().pixelColor(panel.viewer.point(1, 200, 250)).name() == "#ff0000"
        )
    )


def test_letters_in_a_note_are_no_verdicts(review, folder):
    panel = review(claims_file(folder, CLAIMS[1:3])).settle()
    panel.select("debt")

    panel.press("T")
    panel.type("sums unjust")
    panel.press("Return", "N")
    panel.settle()

    debt, breach = panel.entries.values()
    assert (debt.note, debt.verdict) == ("sums unjust", Verdict.NOT_SUPPORTED)
    assert (breach.note, breach.verdict, panel.review.evidence.verdicts.note.toPlainText()) == (
        "",
        None,
        "",
    )


def test_a_claim_that_is_out_of_sight_is_not_judged(review, folder):
    panel = review(claims_file(folder, CLAIMS[1:2])).settle()
    window = panel.viewer.window
    window.sides.hide_review()
    panel.viewer.tab.canvas.setFocus()

    panel.press("S")

    assert panel.review.isVisible()
    assert panel.settle().progress == "0 of 1 reviewed"


def test_an_analyst_types_a_claim_and_attaches_evidence_from_two_pdfs(review, folder):
    other = text_pdf(folder / "letter.pdf", [(72, 100, "We confirm the sales figure.")])
    panel = review(folder / "filing.pdf")
    viewer = panel.viewer
    assert viewer.tab

    panel.press("Ctrl+N")
    panel.answer("Sales were $8.42 billion.")
    panel.settle()
    viewer.search("8.42 billion")
    panel.press("Return")
    panel.wait(lambda: viewer.pick)
    panel.press("Ctrl+D")
    viewer.window.open(other)
    panel.wait(lambda: viewer.tab.path == other)
    viewer.tab.canvas.setFocus()
    panel.press("C")
    viewer.drag(1, (60, 80), (300, 110))
    panel.press("Ctrl+D")

    pieces = panel.wait(lambda: (found := panel.entries["claim-1"].attached)[1:] and found)
    assert [(piece.file, piece.text) for piece in pieces] == [
        (str(other), "We confirm the sales figure."),
        (str(folder / "filing.pdf"), "8.42 billion"),
    ]
    assert viewer.tab.path == other


def test_once_a_person_has_judged_the_verdict_leads(review, folder):
    panel = review(claims_file(folder, CLAIMS[:2])).settle()
    assert (panel.signs, panel.tally) == ({"debt": "✗", "sales": "✓"}, "✓ 1 ✗ 1 ? 0")

    panel.select("debt")
    panel.press("U", "N")

    assert (panel.settle().signs, panel.tally) == ({"debt": "?", "sales": "✗"}, "✓ 0 ✗ 1 ? 1")
    assert panel.review.evidence.card.caption.text() == "Not supported"


def test_the_reviewer_is_asked_for_a_name_at_the_first_verdict_only(review, folder):
    panel = review(claims_file(folder, CLAIMS[1:3]), reviewer="").settle()

    panel.press("N")
    panel.answer("Second Reviewer")
    panel.press("S")

    assert [entry.reviewer for entry in panel.settle().entries.values()] == ["Second Reviewer"] * 2


def test_evidence_goes_to_the_claim_that_is_named_and_asks_before_it_reopens_one(review, folder):
    panel = review(claims_file(folder, CLAIMS[1:2])).settle()
    window = panel.viewer.window
    panel.press("N")
    panel.settle().viewer.search("covenant")
    panel.press("Return")
    panel.wait(lambda: panel.viewer.pick)
    window.sides.reveal(window.evidence)
    assert f"“{CLAIMS[1][3]}”" in [each.text() for each in window.evidence.findChildren(QLabel)]

    panel.viewer.click("Add to This Claim")
    assert panel.entries["debt"].verdict is Verdict.NOT_SUPPORTED
    panel.answer()

    panel.wait(lambda: panel.progress == "0 of 1 reviewed")
    assert where_of(panel.entries["debt"]) == "p. 2 · filing.pdf"
    window.sides.hide_review()
    panel.viewer.click("Keep as a New Claim")
    panel.wait(lambda: len(panel.entries) == 2)


def test_a_new_claim_is_not_checked_against_whatever_pdf_is_in_front(review, folder):
    panel = review(text_pdf(folder / "memo.pdf", [(72, 100, "Sales were $9.99 billion.")]))
    assert panel.viewer.tab

    panel.press("Ctrl+N")
    dialog = panel.viewer.dialog()
    dialog.figure.setText("$9.99 billion")

    assert (dialog.pdf.currentData(), dialog.yes.isEnabled()) == (None, False)
    dialog.reject()


def test_every_match_is_listed_and_a_wrong_one_can_be_removed(review, folder):
    pages = ([(72, 100, f"The {fee} fee is $4,250.")] for fee in ("filing", "audit", "late"))
    text_pdf(folder / "fees.pdf", *pages)
    (folder / "fee.json").write_text(
        json.dumps([{"id": "fee", "file": "fees.pdf", "figure": "$4,250"}])
    )
    panel = review(folder / "fee.json").settle()
    assert [place[4:8] for place in panel.places] == ["p. 1", "p. 2", "p. 3"]

    panel.press("X")
    assert [place[4:8] for place in panel.settle().places] == ["p. 2", "p. 3"]
    panel.press("L")
    panel.wait(lambda: panel.viewer.tab.canvas.page == 3)
    panel.press("A")

    assert panel.settle().entries["fee"].evidence[0].page == 3


def test_a_claim_with_no_match_shows_its_cited_page(review, folder):
    panel = review(claims_file(folder, CLAIMS[3:4])).settle()

    assert panel.listed == [("buyback", "Not found")]
    panel.wait(lambda: panel.viewer.tab.canvas.page == 2)


def test_attached_text_that_no_reader_sees_is_called_out(review, folder):
    panel = review(folder / "filing.pdf")
    panel.viewer.search("auditors approved")
    panel.press("Return")
    panel.wait(lambda: panel.viewer.pick)

    panel.press("Ctrl+D")

    assert panel.settle().listed == [("claim-1", "Hidden")]


def test_a_verdict_that_ran_ahead_of_its_check_is_questioned(review, folder, monkeypatch):
    may_check, check = threading.Event(), checking.check_entries

    def held_back(*arguments, **options):
        may_check.wait(60)
        return check(*arguments, **options)

    monkeypatch.setattr(checking, "check_entries", held_back)
    panel = review(claims_file(folder, CLAIMS[1:3]))
    panel.wait(panel.review.hasFocus)
    panel.press("J", "S")
    panel.wait(lambda: panel.progress == "1 of 2 reviewed")
    may_check.set()

    assert panel.wait(lambda: panel.viewer.message).endswith("checked: Meaning differs.")
    panel.viewer.click("Show It")
    assert panel.selected == "debt"


def test_a_typed_quote_is_checked_and_editing_it_withdraws_the_verdict(review, folder):
    panel = review(folder / "filing.pdf")
    assert panel.viewer.tab
    panel.press("Ctrl+N")
    panel.viewer.dialog().pdf.setCurrentText("filing.pdf")
    panel.answer("Two months", DEBT.replace("30", "60"))
    assert panel.settle().listed == [("claim-1", "Meaning differs")]
    panel.press("N")
    panel.settle()

    panel.press("F2")
    panel.answer("One month", DEBT)

    assert panel.settle().listed == [("claim-1", "Confirmed")]
    assert panel.progress == "0 of 1 reviewed"
    assert "until the claim was edited" in panel.review.evidence.verdicts.note.toPlainText()


@needs_tesseract
def test_a_cited_scan_is_read_without_being_asked(review, folder):
    with pymupdf.open(folder / "filing.pdf") as text, pymupdf.open() as scan:
        picture = text[0].get_pixmap(dpi=200, clip=(0, 60, 400, 200))
        scan.new_page(width=400, height=140).insert_image((0, 0, 400, 140), pixmap=picture)
        scan.save(folder / "scan.pdf")

    panel = review(claims_file(folder, CLAIMS[:2], "scan.pdf")).settle()

    assert panel.listed == [("debt", "Meaning differs"), ("sales", "Confirmed")]


@needs_tesseract
def test_a_text_layer_that_lies_about_a_digit_is_not_confirmed(review, folder):
    with pymupdf.open() as forged:
        page = forged.new_page()
        page.insert_text((72, 100), "The fee is 750 dollars a month.", fontsize=12)
        table, font = forged.get_new_xref(), page.get_fonts()[0][0]
        forged.update_object(table, "<<>>")
        ranges = "3 beginbfrange <20> <36> <0020> <37> <37> <0031> <38> <7e> <0038> endbfrange"
        space = "1 begincodespacerange <00> <ff> endcodespacerange"
        forged.update_stream(table, f"begincmap {space} {ranges} endcmap".encode())
        forged.xref_set_key(font, "ToUnicode", f"{table} 0 R")
        forged.save(folder / "forged.pdf")
    claims = claims_file(folder, [("fee", 1, "The fee is 150 dollars a month.", "")], "forged.pdf")

    panel = review(claims).settle()

    assert panel.listed == [("fee", "Hidden")]
    assert panel.entries["fee"].check.best_hits[0].hidden == "mismatch"


def test_the_originals_report_opens_beside_its_pdf(review, shared, tmp_path):
    shutil.copy(shared / "corpus/budget-table-rotate-90.pdf", tmp_path)
    report = shutil.copy(shared / "peer-reports/compact-rotated.json", tmp_path)

    panel = review(tmp_path / report).settle()

    assert {status for _, status in panel.listed} == {"Confirmed"}
    assert panel.viewer.tab.path == tmp_path / "budget-table-rotate-90.pdf"
