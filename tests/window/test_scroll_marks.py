from pdfvision_gui.ui.canvas.scroll_marks import MarkedScrollBar


def test_hits_and_unread_pages_are_marked_at_their_height_and_side(qtbot):
    bar = MarkedScrollBar()
    qtbot.addWidget(bar)
    bar.resize(16, 403)
    bar.ticks = lambda: [(0.25, "#00ff00", False), (0.75, "#ff0000", True)]

    picture = bar.grab().toImage()

    assert picture.pixelColor(8, 100).name() == "#00ff00"
    assert picture.pixelColor(1, 300).name() == "#ff0000"
    assert picture.pixelColor(8, 300).name() != "#ff0000"

    bar.ticks = tuple
    bar.refresh()

    assert bar.grab().toImage().pixelColor(8, 100).name() != "#00ff00"
