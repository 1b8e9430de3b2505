"""PDFs that are missing, locked or changed, and casebooks that cannot be written."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pymupdf
import pytest

from pdfvision_gui.core.claims.review import Verdict
from pdfvision_gui.services.review import sources
from pdfvision_gui.services.review.session import CasebookSession
from tests.review.filings import CLAIMS, SALES, claims_file, filing, memo_file

VERSION_1 = Path(__file__).resolve().parents[2] / "fixtures/casebooks/version-1"


def unlock(panel):
    panel.viewer.click("Unlock…")
    panel.answer("pw")


def test_a_missing_pdf_is_asked_for_and_its_neighbours_are_then_found(review, folder, tmp_path):
    filing(folder / "second.pdf")
    claims = [
        {"id": name, "file": f"/data/{name}.pdf", "quote": CLAIMS[1][2]}
        for name in ("renamed", "second")
    ]
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox/claims.json").write_text(json.dumps(claims))
    panel = review(tmp_path / "inbox/claims.json").settle()
    assert panel.trouble == "renamed.pdf was not found, for 1 claim."

    panel.viewer.click("Choose the PDF…")
    panel.choose_file(folder / "filing.pdf")

    assert [status for _, status in panel.settle().listed] == ["Meaning differs"] * 2
    assert not panel.trouble


def test_citations_that_name_no_pdf_can_use_the_one_in_view(review, folder, tmp_path):
    cited = {"type": "page_location", "cited_text": SALES, "start_page_number": 1}
    (tmp_path / "answer.json").write_text(json.dumps([{**cited, "end_page_number": 2}]))
    panel = review(tmp_path / "answer.json").settle()

    panel.viewer.window.open(folder / "filing.pdf")
    panel.viewer.click("Use the One in View")

    assert panel.settle().listed[0][1] == "Confirmed"


def test_rows_that_name_no_pdf_are_checked_against_all_that_come_with_them(review, folder):
    rows = [{"id": "sales", "quote": SALES}, {"id": "title", "quote": "Statement of income"}]
    (folder / "rows.json").write_text(json.dumps(rows))

    panel = review(folder / "rows.json", pdf=[folder]).settle()

    assert panel.signs == {"sales": "✓", "title": "✓"}
    assert panel.entries["title"].check.file == str(folder / "report.pdf")


def test_verdicts_on_a_memo_outlast_a_source_that_does_not_open(review, folder):
    (folder / "broken.pdf").write_text("This is no PDF.")
    panel = review(memo_file(folder), pdf=[folder / "report.pdf"]).settle()
    panel.press("N")

    panel.settle().review.files.add_sources([folder / "broken.pdf"])
    assert panel.wait(lambda: panel.trouble) == "broken.pdf cannot be opened."
    panel.viewer.click("Leave It Out")

    assert (panel.settle().progress, panel.tally) == ("1 of 4 reviewed", "✓ 2 ✗ 1 ? 1")


def test_a_pdf_with_another_hash_than_the_cited_one_is_called_out(review, folder):
    box = {"x": 70, "y": 118, "width": 300, "height": 16}
    match = {"page": 1, "text": SALES, "bbox": box, "region": box}
    report = {"file": "/data/filing.pdf", "totalPages": 2, "sha256": "0" * 64, "matches": [match]}
    (folder / "report.json").write_text(json.dumps(report))

    panel = review(folder / "report.json").settle()

    assert panel.trouble == "filing.pdf is not the version that was cited: its SHA-256 differs."
    assert panel.listed[0][1] == "Confirmed in another version"


def test_claims_on_an_encrypted_pdf_are_checked_once_it_is_unlocked(review, folder):
    with pymupdf.open(folder / "filing.pdf") as plain:
        plain.save(folder / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw")
    panel = review(claims_file(folder, CLAIMS[1:2], "locked.pdf")).settle()
    assert panel.listed == [("debt", "Needs a password")]

    unlock(panel)

    panel.wait(lambda: panel.listed == [("debt", "Meaning differs")])


def test_evidence_goes_stale_keeps_a_pack_from_being_made_and_is_found_again(review, folder):
    panel = review(claims_file(folder, CLAIMS[2:3]), export_dir=folder).settle()
    panel.press("S")
    panel.settle()

    filing(folder / "new.pdf", preface=True).replace(folder / "filing.pdf")

    panel.wait(lambda: panel.listed == [("breach", "Stale")])
    assert panel.trouble == "filing.pdf has changed, so the evidence of 1 claim is stale."
    panel.press("Ctrl+Shift+P")
    panel.wait(lambda: panel.viewer.message.startswith("No pack was written. filing.pdf has"))

    panel.viewer.click("Find It Again")

    panel.wait(lambda: panel.viewer.message == "Reading as before: 1 claim.")
    entry = panel.entries["breach"]
    assert (entry.check.best_hits[0].page, entry.verdict) == (3, Verdict.SUPPORTED)
    panel.wait(lambda: len(panel.viewer.tab.geometries) == panel.viewer.tab.canvas.page == 3)


def test_a_casebook_opens_where_it_was_moved_with_its_pdfs(review, folder, tmp_path):
    first = review(claims_file(folder, CLAIMS[1:2])).settle()
    first.press("N")
    first.save_as(folder / "q4")
    first.viewer.window.shut_down()
    moved = shutil.move(folder, tmp_path / "archive")

    panel = review(moved / "q4.casebook").settle()

    assert panel.viewer.tab.path == moved / "filing.pdf"
    panel.wait(lambda: panel.listed == [("debt", "Meaning differs")])
    assert panel.settle().progress == "1 of 1 reviewed"


def test_a_pack_opens_without_its_pdf_and_keeps_its_verdicts_once_that_is_chosen(
    review, folder, tmp_path
):
    first = review(claims_file(folder, CLAIMS[1:2]), export_dir=tmp_path / "a/b/out").settle()
    first.press("N", "Ctrl+Shift+P")
    first.wait(lambda: first.viewer.message.startswith("The pack of 1 claim is in"))
    first.viewer.window.shut_down()
    pdf = shutil.move(folder, tmp_path / "archive") / "filing.pdf"

    panel = review(tmp_path / "a/b/out/claims-pack").settle()
    assert panel.wait(lambda: panel.trouble) == "filing.pdf was not found, for 1 claim."
    assert "within 30 days" in panel.card
    panel.viewer.click("Choose the PDF…")
    panel.choose_file(pdf)

    assert panel.viewer.tab.path == pdf
    panel.wait(lambda: panel.listed == [("debt", "Meaning differs")])
    assert panel.settle().progress == "1 of 1 reviewed"


def test_two_windows_show_each_others_verdicts(review, folder):
    first = review(claims_file(folder, CLAIMS[1:4])).settle()
    second = review(first.save_as(folder / "q4")).settle()

    for panel, name, key in [(first, "debt", "N"), (second, "breach", "S")]:
        panel.viewer.activate()
        panel.select(name)
        panel.press(key)

    first.wait(lambda: first.progress == second.progress == "2 of 3 reviewed")
    assert first.entries == second.entries


def test_what_a_locked_casebook_refuses_is_not_shown_as_done_and_outlives_the_window(
    review, folder
):
    panel = review(claims_file(folder, CLAIMS[1:3])).settle()
    path = panel.save_as(folder / "q4")
    with closing(sqlite3.connect(path)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        panel.press("N")

        assert "not saved. Another program has locked" in panel.wait(lambda: panel.trouble)
        assert panel.progress == "0 of 2 reviewed"
        assert not panel.viewer.window.close()
        assert "saving your latest changes" in panel.viewer.message
        panel.viewer.click("Give It Up and Close")

    later = review(path)
    assert later.wait(lambda: later.viewer.message).startswith(
        "q4.casebook lacks your last changes"
    )
    later.viewer.click("Open the Copy")
    later.wait(lambda: later.progress == "1 of 2 reviewed")


def test_a_casebook_that_was_deleted_while_open_can_be_saved_elsewhere(review, folder):
    panel = review(claims_file(folder, CLAIMS[1:3])).settle()
    path = panel.save_as(folder / "q4")
    try:
        path.unlink()
    except PermissionError:
        pytest.skip("this system does not delete open files")
    panel.press("N")

    panel.viewer.click("Save As…")
    panel.choose_file(folder / "again")

    assert panel.settle().progress == "1 of 2 reviewed"
    assert (panel.review.model.named.name, panel.trouble) == ("again.casebook", "")


def test_verdicts_reach_a_casebook_that_a_sync_client_has_replaced(review, folder):
    panel = review(claims_file(folder, CLAIMS[1:3])).settle()
    path = panel.save_as(folder / "q4")
    try:
        shutil.copy2(path, folder / "download").replace(path)
    except PermissionError:
        pytest.skip("this system does not replace open files")

    panel.press("N", "S")
    panel.viewer.window.close()
    panel.wait(lambda: panel.viewer.window.background.stopped)

    assert CasebookSession().unnamed() == []
    assert review(path).settle().progress == "2 of 2 reviewed"


def test_no_verdict_is_stored_on_a_pdf_that_was_swapped_unnoticed(review, folder, monkeypatch):
    # As on a file system that keeps neither the inode nor its time.
    monkeypatch.setattr(sources, "_stamp_of", lambda path: (1,) if path.exists() else None)
    panel = review(claims_file(folder, CLAIMS[:1])).settle()
    pdf = folder / "filing.pdf"
    before = pdf.stat()
    pdf.write_bytes(pdf.read_bytes().replace(b"%PDF-1.7", b"%PDF-1.6"))
    os.utime(pdf, ns=(before.st_atime_ns, before.st_mtime_ns))

    panel.press("S")

    assert panel.wait(lambda: panel.viewer.message).startswith("The verdict was not saved")
    panel.wait(lambda: panel.listed == [("sales", "Stale")])
    assert panel.entries["sales"].verdict is None


def test_a_casebook_keeps_no_text_of_a_pdf_with_a_password(review, folder):
    with pymupdf.open(folder / "filing.pdf") as plain:
        plain.save(folder / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw")
    first = review(claims_file(folder, CLAIMS[1:2], "locked.pdf")).settle()
    unlock(first)
    assert "keeps none of its text" in first.wait(lambda: first.viewer.message)
    assert "within 30 days" in first.settle().card
    first.viewer.search("Net sales rose")
    first.press("Return")
    first.wait(lambda: first.viewer.pick)
    first.press("Ctrl+D")
    first.wait(lambda: "8.42 billion" in first.card)
    first.review.setFocus()
    first.press("N")
    path = first.save_as(folder / "q4")
    first.viewer.window.shut_down()

    assert [
        word
        for word in (b"30 days", "“30”".encode(), b"8.42", b"Net sales")
        if word in path.read_bytes()
    ] == []
    later = review(path).settle()
    assert later.listed == [("debt", "Needs a password")]
    unlock(later)
    later.wait(lambda: later.listed == [("debt", "Meaning differs")])
    assert later.progress == "1 of 1 reviewed"


def test_version_1_is_checked_under_todays_rules_and_keeps_its_verdicts(review, tmp_path):
    path = shutil.copytree(VERSION_1, tmp_path / "moved") / "audit.casebook"
    assert b"Kestrel" in path.read_bytes()

    panel = review(path).settle()

    assert dict(panel.listed) == {
        "sales": "Confirmed",
        "income": "Differs",
        "premium": "Needs a password",
    }
    panel.select("premium")
    unlock(panel)
    panel.wait(lambda: dict(panel.listed)["premium"] == "Confirmed")
    assert [entry.verdict for entry in panel.entries.values()] == [Verdict.SUPPORTED] * 3
    assert b"Kestrel" not in path.read_bytes()


def test_a_newer_casebook_is_refused_in_plain_words(review, folder):
    with closing(CasebookSession()) as session:
        path = session.save_as(folder / "next")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 7")

    panel = review(path)

    assert panel.wait(lambda: panel.viewer.message).startswith(
        "next.casebook comes from a newer pdfvision"
    )
