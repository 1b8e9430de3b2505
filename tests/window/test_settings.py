import json
from dataclasses import asdict
from pathlib import Path

import pytest

from pdfvision_gui.store.settings import Settings, settings_path

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "settings-v1.json"


def store(content):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text(content)


@pytest.fixture(autouse=True)
def own_settings(viewer):
    """Asking for `viewer` moves the settings into the test's folder."""


def test_settings_of_version_1_open_whole():
    store(VERSION_1.read_text())
    stored = json.loads(VERSION_1.read_text())

    assert stored.pop("version") == 1
    assert stored.items() <= asdict(Settings.load()).items()


def test_what_a_later_release_wrote_is_kept():
    store('{"version": 7, "later": [1], "theme": "dark"}')

    Settings.load().save()

    saved = json.loads(settings_path().read_text())
    assert (saved["version"], saved["later"], saved["theme"]) == (7, [1], "dark")


@pytest.mark.parametrize(
    "content",
    [
        "{not json",
        "[]",
        '{"export_scale": -3.0, "theme": "pink", "recent_files": [4], "recent_queries": [null]}',
        '{"layout": {"window": 5, "widths": "wide", "hidden": 1, "tabs": null}}',
    ],
)
def test_the_window_opens_whatever_the_file_holds(viewer, sample, content):
    store(content)

    v = viewer()
    v.window.open(sample)

    assert len(v.search("net sales")) == 5
    assert v.window.settings.export_scale == 2
