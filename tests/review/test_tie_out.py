"""A memo beside its sources, in the real window."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pdfvision_gui.core.claims.model import Operator
from pdfvision_gui.core.claims.review import Verdict
from pdfvision_gui.ui.app import parse_flags
from tests.pdfs import text_pdf
from tests.review.filings import MEMO, RESULTS, memo_file, report

SIGNS = {"$8,420 million": "✓", "$721 million": "✗", "15.6%": "✓", "$1,052 million": "?"}


@pytest.fixture
def tied(review, folder):
    return review(memo_file(folder), pdf=[folder / "report.pdf"]).settle()


def drop(panel, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    panel.viewer.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *how))


def boxed(panel, page):
    """The words under each mark on the page."""
    tab = panel.viewer.tab
    marks = [mark for source in tab.canvas.mark_sources.values() for mark in source(page)]
    return {tab.document.page(page).text_in(box) for mark in marks for box in mark.boxes}


def test_the_first_problem_is_shown_with_what_the_source_says(tied):
    assert tied.signs == SIGNS
    assert "Net sales were $8,420 million in 2025." in tied.review.memo.toPlainText()
    assert tied.selected == "$721 million"
    assert "912" in tied.review.evidence.card.source_says.text()
    tied.wait(lambda: tied.viewer.tab.canvas.page == 2)
    assert {"912", "Net income", "2025", "(Millions of dollars)"} <= boxed(tied, 2)


def test_keys_walk_the_problems_the_claims_and_the_operands(tied):
    walked = []
    for key in ("G", "Space", "K", "Down", "Down"):
        tied.press(key)
        walked.append(tied.selected)
    assert walked == ["$1,052 million", "$721 million", "$8,420 million", "$721 million", "15.6%"]

    assert "1,310 / 8,420" in tied.card
    tied.press("2")
    assert tied.review.evidence.place.hit.text == "8,420"
    tied.press("B")
    assert [name for name, _ in tied.listed][:2] == ["$721 million", "$1,052 million"]
    assert tied.review.list.hasFocus()


def test_a_click_on_a_figure_selects_it(tied):
    memo = tied.review.memo
    at = memo.rect_of(tied.entries["15.6%"].key).center().toPoint()

    QTest.mouseClick(memo.viewport(), Qt.MouseButton.LeftButton, pos=at)

    assert tied.selected == "15.6%"


def test_the_walk_ends_when_every_problem_has_a_verdict(tied):
    tied.press("N", "U")

    tied.wait(lambda: tied.viewer.message.startswith("Every figure and quotation is confirmed or"))
    assert tied.progress == "2 of 4 reviewed"


def test_choosing_a_candidate_checks_the_figure_against_it(tied):
    tied.press("G")
    assert "1,052" in tied.places[0]

    tied.press("A")

    assert dict(tied.settle().listed)["$1,052 million"] == "Confirmed as read by hand"
    tied.press("Ctrl+Z")
    assert tied.settle().signs == SIGNS


def test_picked_cells_and_an_operator_are_calculated(review, folder):
    memo = memo_file(folder, "The widget spread was $2,526 million.")
    panel = review(memo, pdf=[folder / "report.pdf"]).settle()
    panel.viewer.tab.canvas.go_to(2)

    panel.press("E")
    for y in (146, 206, 166, 206):  # The second click on net income takes it out again.
        panel.click_figure(2, 368, y)
    panel.press("Down", "Return")

    [entry] = panel.settle().entries.values()
    assert entry.claim.correction.operator is Operator.DIFFERENCE
    assert [hit.text for hit in entry.check.derivation.operands] == ["8,420", "5,894"]
    assert panel.signs == {"$2,526 million": "✓"}


def test_escape_leaves_the_reading_as_it_was(tied):
    tied.press("E")
    tied.type("net sales")

    tied.press("Esc")

    assert tied.review.memo.hasFocus()
    assert tied.settle().entries["$721 million"].claim.correction is None


def test_selected_words_become_a_claim_and_outlive_the_draft(review, folder):
    text = "📈 The *title* is Annual report 2025. Net income was $912 million in 2025."
    panel = review(memo_file(folder, text), pdf=[folder / "report.pdf"]).settle()
    memo = panel.review.memo
    memo.moveCursor(QTextCursor.MoveOperation.Start)
    assert memo.find("Annual report")

    panel.press("Return")

    panel.wait(lambda: panel.selected == "Annual report")
    start = text.index("Annual")
    assert panel.entries["Annual report"].claim.span == (start, start + 13)
    panel.settle().press("S")
    panel.settle().viewer.window.open(memo_file(folder, f"# Notes\n\n{text}"))
    panel.wait(lambda: "1 verdict kept" in panel.viewer.message)
    assert panel.settle().entries["Annual report"].claim.span.start == start + 9


def test_a_pasted_memo_asks_for_its_pdfs_and_takes_those_that_are_dropped(review, folder):
    panel = review()
    QApplication.clipboard().setText(MEMO)

    panel.viewer.click("Paste a Memo")
    assert panel.wait(lambda: panel.trouble).startswith("Which PDFs does this memo rest on?")
    panel.wait(panel.review.troubles.isVisible)
    assert panel.tally == "✓ 0 ✗ 0 ? 0"
    drop(panel, folder / "report.pdf")

    panel.wait(lambda: panel.signs == SIGNS)
    assert not panel.trouble
    assert panel.settle().selected == "$721 million"


def test_a_memo_is_pasted_into_an_empty_window_by_the_usual_key(review):
    panel = review()
    QApplication.clipboard().setText(MEMO)

    panel.press("Ctrl+V")

    assert panel.wait(lambda: panel.review.model.tie_out).memo.text == MEMO


def test_selected_cells_are_the_operands_of_a_correction(review, folder):
    memo = memo_file(folder, "The widget reserve was $15,911 million.")
    panel = review(memo, pdf=[folder / "report.pdf"]).settle()
    viewer, form = panel.viewer, panel.review.evidence.form
    panel.press("E")
    viewer.look_at(2)

    viewer.drag(2, (372, 146), (452, 146))
    viewer.wait(lambda: viewer.pick)
    panel.press("Ctrl+D")

    assert [hit.text for hit in form.operands] == ["8,420", "7,491"]


def test_sources_that_change_before_the_first_check_is_saved_are_not_lost(review, folder):
    panel = review()
    checks, files = panel.review.checks, panel.review.files
    files.opened.connect(lambda: files.add_sources([folder / "report.pdf"]))

    files.open(memo_file(folder))

    panel.wait(lambda: panel.review.model.tie_out and panel.review.model.tie_out.sources)
    assert panel.settle().signs == SIGNS and not checks.under_way


def test_a_memo_dropped_with_a_folder_is_checked_against_it(review, folder):
    panel = review()

    drop(panel, memo_file(folder), folder)

    assert panel.settle().signs["$721 million"] == "✗"


def test_a_memo_in_a_pdf_is_never_its_own_source(review, folder):
    memo = text_pdf(folder / "memo.pdf", [(72, 100, "Net income was $721 million in 2025.")])

    panel = review(memo, pdf=[folder]).settle()

    assert panel.signs == {"$721 million": "✗"}
    assert str(memo) not in panel.review.model.tie_out.sources


def test_a_verdict_is_reopened_when_other_sources_change_its_evidence(tied, folder):
    tied.press("N", "K", "K", "K", "S")
    restated = report(folder / "restated.pdf", [*RESULTS[:-1], ("Net income", "721", "650")])

    tied.settle().review.files.set_sources([str(restated)])

    entries = tied.settle().entries
    assert entries["$8,420 million"].verdict is Verdict.SUPPORTED
    assert (entries["$721 million"].verdict, tied.signs["$721 million"]) == (None, "✓")


def test_a_new_heading_reopens_an_unchanged_sentence_that_it_gives_another_year(review, folder):
    text = "# Results for 2025\n\nNet income was $912 million, and that was a fine result."
    panel = review(memo_file(folder, text), pdf=[folder / "report.pdf"]).settle()
    panel.press("S")

    memo_file(folder, text.replace("2025", "2024"))
    assert panel.wait(lambda: panel.trouble) == "memo.md has changed since it was read."
    panel.viewer.click("Open the New Draft")

    panel.wait(lambda: panel.signs == {"$912 million": "✗"})
    assert panel.entries["$912 million"].verdict is None


def test_undo_brings_back_the_earlier_draft_and_another_memo_starts_afresh(tied, folder):
    tied.press("N")
    before = tied.settle().entries
    tied.viewer.window.open(memo_file(folder, MEMO.replace("$721", "$912"), "second.md"))
    tied.wait(lambda: "$912 million" in tied.entries)

    tied.settle().press("Ctrl+Z")

    assert tied.settle().entries == before
    assert "$721 million" in tied.review.memo.toPlainText()
    drop(tied, memo_file(folder, "Cost of sales came to $5,894 million.", "other.md"), folder)
    tied.wait(lambda: list(tied.entries) == ["$5,894 million"])
    drop(tied, folder / "memo.md")
    tied.wait(lambda: tied.entries == before)


def test_markup_in_a_memo_stays_text(review, folder):
    text = "Net income <img src=x> was $721 million in 2025, `<b>they</b>` say."
    panel = review(memo_file(folder, text, "memo.txt"), pdf=[folder / "report.pdf"]).settle()

    panel.press("B")

    assert "<b>they</b>" in panel.review.memo.toPlainText()
    assert "<b>they</b>" in panel.card


def test_the_sample_opens_on_its_memo_with_the_planted_errors_found(review):
    panel = review(*parse_flags(["--sample"]).paths).settle()

    wrong = [name for name, sign in panel.signs.items() if sign == "✗"]
    assert wrong[:3] == ["$721 million", "$1,757 million", "26%"]
    assert "60 days" in wrong[3]
    assert (
        panel.signs["$8.42 billion"] == panel.signs["15.6%"] == "✓" != panel.signs["$9.1 billion"]
    )
