import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from pdfvision_gui.core.errors import WriteFailed
from pdfvision_gui.store.files import NewFiles, new_render_folder, staged_folder

KILLED_EXPORT = """
import os, pathlib, sys
from pdfvision_gui.store.files import staged_folder
with staged_folder(pathlib.Path(sys.argv[1])) as stage:
    (stage / "crop.png").touch()
    os._exit(0)
"""


def aged(path, hours):
    then = time.time() - hours * 3600
    os.utime(path, (then, then))
    return path


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_working_folder_is_filled_and_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    with staged_folder(Path()) as stage:
        (stage / "index.html").touch()

    assert names_in(Path()) == ["index.html"]


def test_a_new_volume_counts_as_empty_and_nothing_is_written_above_it(tmp_path):
    volume = tmp_path / "volume"
    (volume / "lost+found").mkdir(parents=True)

    with staged_folder(volume) as stage:
        (stage / "index.html").touch()
        assert names_in(tmp_path) == ["volume"]

    assert names_in(volume) == ["index.html", "lost+found"]


def test_a_file_that_arrives_meanwhile_is_kept_and_nothing_is_added(tmp_path):
    with pytest.raises(WriteFailed, match="in the way"), staged_folder(tmp_path) as stage:
        (stage / "a").touch()
        (stage / "b").touch()
        (tmp_path / "b").write_text("mine")

    assert (names_in(tmp_path), (tmp_path / "b").read_text()) == (["b"], "mine")


@pytest.mark.parametrize("exists", [False, True])
def test_the_next_export_sweeps_up_after_a_killed_one(tmp_path, exists):
    pack = tmp_path / "pack"
    if exists:
        pack.mkdir()
    subprocess.run([sys.executable, "-c", KILLED_EXPORT, pack], check=True)
    assert len(list(tmp_path.rglob("crop.png"))) == 1

    with staged_folder(pack) as stage:
        (stage / "index.html").touch()

    assert sorted(path.name for path in tmp_path.rglob("*")) == ["index.html", "pack"]


def test_only_what_is_ours_and_stale_is_swept(tmp_path):
    stale, fresh, foreign = (
        tmp_path / f".pdfvision-{name}.part" for name in ("a" * 12, "b" * 12, "notes")
    )
    for path, hours in (stale, 25), (fresh, 1), (foreign, 25):
        path.touch()
        aged(path, hours)

    with staged_folder(tmp_path / "pack") as running:
        NewFiles(tmp_path)
        assert set(tmp_path.iterdir()) == {running, fresh, foreign}


def test_render_folders_last_a_day(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    old, recent, own = new_render_folder(), new_render_folder(), tmp_path / "pdfvision-evidence"
    own.mkdir()
    (old / "page-1.png").touch()
    for folder, hours in (old, 25), (recent, 23), (own, 25):
        aged(folder, hours)

    new = new_render_folder()

    assert set(tmp_path.iterdir()) == {recent, own, new}
