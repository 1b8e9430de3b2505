"""The whole job, through the real window."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import openpyxl
from msgspec.structs import replace

from pdfvision_gui.core.claims.review import Verdict
from tests.review.filings import CLAIMS, MEMO, claims_file, memo_file

ROOT = Path(__file__).resolve().parents[2]
FORMULA, SCRIPT = "=1+1", "<script>alert(1)</script>"


def verify(pack):
    command = [Path(sysconfig.get_path("scripts"), "pdfvision"), "verify", pack]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_memo_is_tied_out_over_two_sittings_and_two_drafts(review, folder):
    first = review(memo_file(folder), pdf=[folder / "report.pdf"]).settle()
    assert (first.selected, first.tally) == ("$721 million", "✓ 2 ✗ 1 ? 1")
    first.press("T")
    first.type("That is last year's.")
    first.press("Return", "N")
    assert first.settle().selected == "$1,052 million"
    first.press("E")
    first.type("operating income")
    first.press("Tab")
    first.type("2024")
    first.press("Return")
    assert dict(first.settle().listed)["$1,052 million"] == "Confirmed as read by hand"
    first.press("S")
    casebook = first.save_as(folder / "review")
    first.press("Ctrl+Q")
    first.wait(lambda: first.viewer.window.background.stopped)

    panel = review(casebook).settle()
    assert (panel.entries, panel.progress) == (first.entries, "2 of 4 reviewed")
    draft = "# Summary\n\nA good year.\n\n" + MEMO.replace("$721", "$912")
    panel.viewer.window.open(memo_file(folder, draft, "memo-2.md"))
    assert "1 verdict kept, 1 claim reopened" in panel.wait(lambda: panel.viewer.message)
    entries = panel.settle().entries
    assert (entries["$1,052 million"].verdict, panel.tally) == (Verdict.SUPPORTED, "✓ 4 ✗ 0 ? 0")
    assert entries["$912 million"].verdict is None
    assert entries["$912 million"].note.startswith("That is last year's.\nNot supported (first")

    panel.press("Ctrl+Shift+P")
    panel.answer()
    pack = folder / "review-pack"
    panel.wait(lambda: panel.viewer.message.endswith(f"is in {pack}."))
    done = verify(pack)
    assert done.returncode == 0, done.stdout + done.stderr
    reopened = review(pack).settle()
    assert (reopened.review.model.tie_out.memo.text, reopened.signs) == (draft, panel.signs)


def test_a_review_by_keys_survives_a_kill_and_ends_in_a_pack_that_verifies(review, folder):
    claims = claims_file(folder, [(*CLAIMS[0][:3], FORMULA), *CLAIMS[1:]])
    command = [sys.executable, "-m", "tests.review.doomed_reviewer", claims]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as doomed:
        shown = doomed.stdout.readline().strip()
        doomed.kill()
    assert shown == "3 of 5 reviewed"

    panel = review()
    panel.viewer.click("Resume")
    assert (panel.settle().progress, panel.selected) == (shown, "breach")
    assert panel.entries["audit"].note == SCRIPT
    panel.press("M")
    panel.settle().press("S", "S", "Ctrl+Shift+P")
    panel.answer()
    pack = folder / "claims-pack"
    panel.wait(lambda: panel.viewer.message == f"The pack of 5 claims is in {pack}.")

    done = verify(pack)
    assert done.returncode == 0, done.stdout + done.stderr
    assert SCRIPT not in (pack / "index.html").read_text("utf-8")
    [book] = pack.glob("*.xlsx")
    cells = [cell for row in openpyxl.load_workbook(book).active for cell in row]
    assert [cell.data_type for cell in cells if cell.value in (FORMULA, SCRIPT)] == ["s", "s"]

    reopened = review(pack).settle()
    assert [replace(entry, source=str(claims)) for entry in reopened.entries.values()] == [
        *panel.entries.values()
    ]
    assert [entry.verdict for entry in reopened.entries.values()] == [
        Verdict.SUPPORTED,
        Verdict.NOT_SUPPORTED,
        Verdict.SUPPORTED,
        Verdict.UNCLEAR,
        Verdict.NOT_SUPPORTED,
    ]


def test_markup_and_formulas_stay_text_in_the_panel(review, folder):
    quote = f"<b>{CLAIMS[1][2]}</b> &amp;"
    panel = review(claims_file(folder, [("<i>id</i>", 1, quote, f"{FORMULA} {SCRIPT}")])).settle()

    assert all(text in panel.card for text in ("<i>id</i>", quote, f"{FORMULA} {SCRIPT}"))
    panel.press("Delete")
    assert SCRIPT in panel.wait(panel.viewer.window.messages.status.text)
