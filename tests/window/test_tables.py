import pymupdf
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from pdfvision_gui.ui.canvas.marks import MarkStyle
from tests.review.filings import report
from tests.review.test_end_to_end import verify

COSTS = [
    ("(Millions of dollars)", "2025", "2024"),
    ("Wages", "1,200", "1,100"),
    ("Rent", "340", "310"),
    ("Refunds", "(45)", "(20)"),
    ("Total costs", "1,495", "1,408"),
    ("Share of sales", "17.8%", "18.8%"),
]
LABEL, THIS_YEAR, LAST_YEAR = 80, 372, 452


def at(column, row):
    return column, 126 + 20 * row


@pytest.fixture
def v(viewer, tmp_path):
    """The total of 2024 is 18 too high."""
    started = viewer(report(tmp_path / "costs.pdf", COSTS), export_dir=tmp_path / "out")
    started.look_at(2)
    return started


def test_a_drag_over_a_table_is_copied_as_cells(v):
    v.drag(2, at(LABEL, 2), at(THIS_YEAR, 3))

    assert v.copied("Ctrl+C") == "Rent\t340\nRefunds\t-45\n"
    assert 'sdval="-45"' in QApplication.clipboard().mimeData().html()


def test_a_drag_within_a_cell_or_out_of_the_table_selects_text(v):
    v.drag(2, (72, 206), (130, 206))
    assert v.copied("Ctrl+C") == "Total costs"

    v.drag(2, at(THIS_YEAR, 1), (72, 90))
    assert v.copied("Ctrl+C").startswith("Statement of income\n")


def test_a_whole_table_is_copied_from_the_menu_or_a_region(v):
    QApplication.clipboard().clear()
    v.choose_on_page(2, at(LABEL, 2), "Copy Table")
    whole = v.wait(QApplication.clipboard().text)
    assert [line.split("\t")[2] for line in whole.splitlines()] == [
        "2024", "1100", "310", "-20", "1408", "18.8%",
    ]  # fmt: skip

    v.press("C")
    v.drag(2, (55, 112), (475, 240))
    assert v.copied("Ctrl+C") == whole


def test_cells_are_selected_in_a_table_that_lies_on_its_side(viewer, tmp_path):
    with pymupdf.open(report(tmp_path / "costs.pdf", COSTS)) as upright, pymupdf.open() as turned:
        page = turned.new_page(width=792, height=612)
        page.show_pdf_page(page.rect, upright, 1, rotate=90)
        start, end = (page.search_for(text)[0] for text in ("1,200", "310"))
        turned.save(tmp_path / "turned.pdf")
    v = viewer(tmp_path / "turned.pdf")
    v.look_at(1)

    v.drag(1, *(tuple((box.tl + box.br) / 2) for box in (start, end)))

    assert v.copied("Ctrl+C") == "1200\t1100\n340\t310\n"


def test_the_switch_shows_the_detected_cells(v):
    assert not list(v.tab.cells.marks(2))

    v.press("Ctrl+Shift+T")

    headers, grid = v.tab.cells.marks(2)
    assert (len(headers.boxes), len(grid.boxes)) == (3, 1 + 3 * len(COSTS))


def test_selected_cells_show_their_sum_unless_their_units_differ(v):
    v.drag(2, at(THIS_YEAR, 0), at(THIS_YEAR, 3))
    assert v.wait(v.window.sum.text) == "Sum of 3 figures: 1,495 in millions"

    v.drag(2, at(THIS_YEAR, 2), at(THIS_YEAR, 2), Qt.KeyboardModifier.ControlModifier)
    assert v.wait(v.window.sum.text) == "Sum of 2 figures: 1,155 in millions"

    v.drag(2, at(THIS_YEAR, 4), at(THIS_YEAR, 5))
    assert v.wait(v.window.sum.text) == "No sum: the 2 figures are in different units"

    v.press("Esc")
    assert (v.window.sum.text(), v.pick) == ("", None)


def test_selected_cells_and_words_are_kept_as_evidence_in_a_pack_that_verifies(v):
    v.drag(2, at(LAST_YEAR, 1), at(LAST_YEAR, 3))
    v.wait(v.window.sum.text)

    v.press("Ctrl+D")

    queue = v.window.review.queue
    entry = v.wait(lambda: queue.entry)
    assert entry.claim.statement == "Sum of 3 figures: 1,390 in millions"
    assert [hit.figure.row_label for hit in entry.attached] == ["Wages", "Rent", "Refunds"]
    v.look_at(2)
    v.drag(2, (72, 96), (190, 96))
    v.choose_on_page(2, (100, 96), "Keep as Evidence for “Sum of 3")
    v.wait(lambda: queue.entry.evidence[0].text == "Statement of income")
    v.press("Ctrl+Shift+P")
    v.wait(lambda: v.message.startswith("The pack of 1 claim"))
    done = verify(v.export_dir / "costs-pack")
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_totals_view_shows_the_difference_and_the_parts(v):
    totals = v.window.totals
    v.press("Ctrl+T")
    v.wait(lambda: not totals.is_running)
    assert totals.summary.text() == "2 totals: 1 off, 1 right"
    assert [row.lines[:2] for row in totals.totals.rows] == [
        ("1,408", "off by +18"), ("1,495", "adds up"),
    ]  # fmt: skip

    v.press("Home")

    assert "1,100 + 310 − 20" in totals.reason.text()
    marks = list(v.tab.canvas.mark_sources["hits"](2))
    assert [mark.note for mark in marks if mark.note] == ["✗+18", "✓"]
    assert sum(mark.style is MarkStyle.HIT for mark in marks) == 3
    v.press("Ctrl+D")
    entry = v.wait(lambda: v.window.review.queue.entry)
    assert [hit.text for hit in entry.attached] == ["1,408", "1,100", "310", "(20)"]
