import re
import sys
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
)

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ui.app import main, parse_flags


@pytest.fixture
def window(viewer, sample):
    v = viewer(sample, search=["net sales"])
    v.wait(lambda: v.pick and v.window.review)
    return v.window


def test_no_key_has_two_meanings(window):
    keys = Counter(k.toString() for each in window.findChildren(QAction) for k in each.shortcuts())

    assert [key for key, uses in keys.items() if uses > 1] == []
    assert keys["Ctrl+E"] == 1


def test_the_manual_lists_every_key(window):
    docs = Path(__file__).parents[2] / "docs"
    manual = (docs / "keys.md").read_text() + (docs / "review.md").read_text()
    cells = re.findall(r"^\| (.+?) \|", manual, re.M)
    listed = {"F1", *(key for cell in cells for key in re.split(", | or ", cell))}

    used = {key.toString() for _, each in window.commands.with_keys() for key in each.shortcuts()}

    assert used - listed == set()


def test_the_sheet_of_keys_opens_with_f1(viewer):
    v = viewer()

    v.press("F1")

    sheet = v.dialog().findChild(QTreeWidget)
    groups = [sheet.topLevelItem(at).text(0) for at in range(sheet.topLevelItemCount())]
    assert groups == ["File", "Edit", "View", "Go", "Search", "Review", "Help"]


def test_every_control_has_a_name_for_screen_readers(window):
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit)
    controls = [
        each
        for kind in kinds
        for each in window.findChildren(kind)
        if each.isVisible() and not isinstance(each.parent(), (*kinds, QHeaderView))
    ]

    assert len(controls) > 30
    assert [
        each
        for each in controls
        if not each.accessibleName() and not (isinstance(each, QAbstractButton) and each.text())
    ] == []


def test_the_window_fits_a_small_screen(window):
    least = window.minimumSizeHint()

    assert least.width() <= 1280 - 300 and least.height() <= 720 - 60


def test_every_command_runs_with_no_document_open(viewer):
    v = viewer()
    menus = v.window.commands.menus
    actions = [each for name in ("Edit", "View", "Go", "Search") for each in menus[name].actions()]

    for action in actions:
        action.trigger()

    assert v.message == ""


def test_flags_and_paths_come_in_any_order(tmp_path):
    flags = parse_flags(["--page", "3", str(tmp_path), "--region", "1,2,3,4", "--sample"])

    assert [path.name for path in flags.paths] == [tmp_path.name, "sample.pdf"]
    assert (flags.page, flags.region) == (3, Box(1, 2, 4, 6))


def test_a_bad_region_is_refused_with_an_example(capsys):
    with pytest.raises(SystemExit):
        parse_flags(["--sample", "--region", "1,2,3"])

    assert "x,y,width,height" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_screen_the_viewer_says_what_to_do(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)

    with pytest.raises(SystemExit, match="no screen"):
        main(["--sample"])
