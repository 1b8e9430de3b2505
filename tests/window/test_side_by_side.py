from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def in_view(v):
    """From left to right."""
    tabs = v.window.documents.panes.in_view
    return sorted(tabs, key=lambda tab: tab.mapTo(v.window, tab.rect().center()).x())


def test_two_pdfs_stand_side_by_side_and_keys_follow_the_click(viewer, sample, ledger):
    v = viewer(ledger, sample)
    v.wait(lambda: len(v.window.documents.tabs) == 2)

    v.press("Esc", "D")

    left, right = in_view(v)
    assert (left.path, right.path) == (sample, ledger)
    assert left.isVisible() and abs(left.width() - right.width()) < 5
    QTest.mouseClick(left.canvas.viewport(), Qt.MouseButton.LeftButton)
    v.press("Ctrl+PgDown")
    assert (left.canvas.page, right.canvas.page) == (2, 1)

    v.press("D")
    assert in_view(v) == [left] and len(v.window.documents.tabs) == 2


def test_two_places_in_one_pdf_share_its_hits(viewer, ledger):
    v = viewer(ledger, search=["entry"])
    v.results()

    v.press("Esc", "D", "End")

    left, right = in_view(v)
    assert (left.canvas.page, right.canvas.page) == (1, 60)
    assert list(left.canvas.mark_sources["hits"](1)) and list(right.canvas.mark_sources["hits"](60))

    v.press("Ctrl+W")
    assert in_view(v) == [left]
    assert len(v.search("ledger")) == 60


def test_the_panels_stand_aside_for_the_welcome_and_for_two_pages(viewer, ledger):
    v = viewer()
    sides = v.window.sides
    assert (sides.left.isVisible(), sides.right.isVisible()) == (False, False)

    v.window.open(ledger)
    assert v.tab and (sides.left.isVisible(), sides.right.isVisible()) == (True, True)
    assert v.window.search.form.boxes[0].hasFocus()

    v.press("Esc", "D")
    assert (sides.left.isVisible(), sides.right.isVisible()) == (True, False)
    assert sides.state()["hidden"] == [False, False]
