import pymupdf
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ui.canvas.marks import rect_of
from tests.pdfs import raw_pdf


def click(v, page, x, y):
    QTest.mouseClick(v.tab.canvas.viewport(), Qt.MouseButton.LeftButton, pos=v.point(page, x, y))


def test_one_key_zooms_to_the_region_and_back(viewer, sample):
    v = viewer(sample, search=["approved for payment"])
    region = v.wait(lambda: v.pick).region
    canvas = v.tab.canvas
    before = canvas.pages.zoom

    v.press("F4")
    assert canvas.pages.zoom > 2 * before
    assert canvas.viewport().rect().toRectF().contains(rect_of(canvas.to_widget(4, region)))

    v.press("Esc", "Z")
    assert canvas.pages.zoom == before


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_hits_box_lies_on_its_ink_in_every_rotation(viewer, qtbot, tmp_path, rotation):
    path = raw_pdf(
        tmp_path / "turned.pdf",
        "BT /helv 30 Tf 150 500 Td (MMMM) Tj ET",
        Rotate=str(rotation), CropBox="[50 80 500 700]", UserUnit="1.5",
    )  # fmt: skip
    v = viewer(path, search=["MMMM"])
    hit = v.wait(lambda: v.pick).hit
    canvas = v.tab.canvas
    v.press("Esc", "R", "Ctrl+9")
    canvas.mark_sources.clear()
    canvas.tools = []
    with qtbot.waitSignal(canvas.sharp, timeout=60_000):
        canvas.viewport().update()

    picture = canvas.viewport().grab().toImage()
    ink = [
        Box(x, y, x + 1, y + 1)
        for x in range(0, picture.width(), 2)
        for y in range(0, picture.height(), 2)
        if picture.pixel(x, y) & 0xFF < 40
    ]
    box, around = canvas.to_widget(1, hit.bbox), Box.around(ink)
    assert around.clamped(box.padded(2)) == around
    assert around.area > 0.4 * box.area


def test_the_wheel_zooms_about_the_pointer(viewer, sample):
    canvas = viewer(sample).tab.canvas
    canvas.set_zoom(3)
    pointer = QPointF(200, 150)
    before, zoom = canvas.to_page(pointer), canvas.pages.zoom

    wheel = QWheelEvent(
        pointer, pointer, QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.ControlModifier, Qt.ScrollPhase.NoScrollPhase, False,
    )  # fmt: skip
    QApplication.sendEvent(canvas.viewport(), wheel)

    assert canvas.pages.zoom > zoom
    assert canvas.to_page(pointer) == pytest.approx(before, abs=0.5)


def test_a_page_is_reached_by_number_or_label_and_left_by_going_back(viewer, ledger, tmp_path):
    with pymupdf.open(ledger) as document:
        document.set_page_labels([{"startpage": 0, "style": "r", "firstpagenum": 1}])
        document.save(tmp_path / "roman.pdf")
    v = viewer(tmp_path / "roman.pdf")
    v.wait(lambda: v.tab.labels)

    for typed, page in (("41", 41), ("XIV", 14), ("99", 14)):
        v.press("Ctrl+G")
        v.type(typed)
        v.press("Return")
        assert v.tab.canvas.page == page

    assert "There is no page 99" in v.message
    v.press("Esc", "Alt+Left")
    assert v.tab.canvas.page == 41
    v.press("Alt+Right")
    assert v.tab.canvas.page == 14


def test_thumbnails_and_the_outline_lead_to_pages(viewer, sample):
    v = viewer(sample, search=["net sales"])
    v.results()

    v.press("F6", "Down")
    assert v.tab.canvas.page == 2
    assert v.window.thumbnails.pages.facts(2) == ("2", 2, False)

    v.press("F7")
    v.wait(lambda: v.window.outline.topLevelItemCount() == 4)
    v.press("End", "Return")
    assert v.tab.canvas.page == 4


def test_an_inside_link_is_followed_and_an_outside_one_asks_first(viewer, sample, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    v = viewer(sample)
    v.tab.canvas.reveal(1, Box(72, 640, 200, 670))

    v.wait(lambda: click(v, 1, 100, 664) or "example.com/investors" in v.message)
    assert opened == []
    v.click("Open")
    assert opened == [QUrl("https://example.com/investors")]

    click(v, 1, 100, 646)
    assert v.tab.canvas.page == 2


def test_text_is_selected_by_dragging_and_copied(viewer, sample):
    v = viewer(sample, page=2)
    v.results()
    v.press("Esc")

    v.wait(lambda: v.drag(2, (70, 164), (545, 210)) or v.tab.select.pages)

    assert v.copied("Ctrl+C").splitlines() == [
        "Statement of income and cash flows",
        "(Millions of dollars, except per share amounts) 2025 2024 2023",
        "Net sales 8,420 7,491 6,905",
    ]


@pytest.mark.parametrize("leave_the_search_box", [True, False])
def test_a_pasted_region_is_jumped_to(viewer, sample, leave_the_search_box):
    v = viewer(sample)
    v.results()
    QApplication.clipboard().setText("see sample.pdf#page=2&viewrect=68,200,476,20")

    v.press(*["Esc"] * leave_the_search_box, "Ctrl+V")

    assert (v.pick.page, v.pick.region) == (2, Box.sized(68, 200, 476, 20))
    assert v.tab.canvas.page == 2
    assert v.window.search.form.texts == ()


@pytest.mark.parametrize(
    ("page", "region", "words"),
    [(9, None, "There is no page 9"), (2, Box.sized(700, 900, 50, 50), "reaches outside page 2")],
)
def test_a_place_that_is_not_there_is_called_out(viewer, sample, page, region, words):
    v = viewer(sample, page=page, region=region)

    assert words in v.wait(lambda: v.message)
    assert v.pick is None


def test_a_dropped_file_opens_in_a_tab_of_its_own(viewer, sample, ledger):
    v = viewer(sample)
    assert v.tab
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(ledger)])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )

    QApplication.sendEvent(v.window, QDragEnterEvent(QPointF(500, 300), *how))
    QApplication.sendEvent(v.window, QDropEvent(QPointF(500, 300), *how))

    v.wait(lambda: v.tab.path == ledger)
    v.press("Ctrl+Tab")
    assert v.tab.path == sample
    v.press("Ctrl+W")
    assert [tab.path for tab in v.window.documents.tabs] == [ledger]


def test_a_password_is_asked_for_until_it_is_right(viewer, locked, tmp_path):
    v = viewer(locked, search=["secret"])

    v.dialog().setTextValue("guess")
    v.dialog().accept()
    assert "wrong" in v.dialog().labelText()
    v.dialog().setTextValue("open sesame")
    v.dialog().accept()

    assert len(v.results()) == 1
    v.window.close()
    stored = [file.read_bytes() for file in (tmp_path / "home").rglob("*") if file.is_file()]
    assert stored and not any(b"sesame" in content for content in stored)


def test_position_layout_theme_and_history_come_back(viewer, ledger):
    first = viewer(ledger)
    first.search("entry 33")
    first.press("Return", "Ctrl+8", "Shift+F9")
    [dark] = (each for each in first.window.findChildren(QAction) if each.text() == "Dark")
    dark.trigger()
    view = first.tab.canvas.viewpoint
    first.window.close()

    second = viewer()
    second.click("ledger.pdf")

    assert list(second.tab.canvas.viewpoint) == pytest.approx(list(view), abs=0.01)
    assert second.window.sides.right.isHidden()
    assert second.window.palette().window().color().lightness() < 128
    assert second.window.settings.recent_queries == ["entry 33"]
