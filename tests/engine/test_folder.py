import os
import sys
from pathlib import Path

import pytest

from pdfvision_gui.core.errors import FileUnreadable
from pdfvision_gui.services.documents.folder import find_pdfs


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_means_its_pdfs_at_any_depth_and_in_any_case(tmp_path, monkeypatch):
    make(tmp_path, "b.PDF", "A.pdf", "sub.pdf/c.pdf", "._A.pdf", ".git/d.pdf", "notes.txt")
    monkeypatch.chdir(tmp_path)

    found = find_pdfs([tmp_path, "A.pdf"])

    assert [path.name for path in found] == ["A.pdf", "b.PDF", "c.pdf"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_linked_folder_is_searched_once_even_if_it_links_back(tmp_path):
    make(tmp_path, "case/a.pdf", "archive/b.pdf")
    (tmp_path / "case/old").symlink_to(tmp_path / "archive")
    (tmp_path / "archive/back").symlink_to(tmp_path / "case")

    assert find_pdfs([tmp_path / "case"]) == [tmp_path / "case/a.pdf", tmp_path / "case/old/b.pdf"]


def test_a_folder_that_cannot_be_listed_is_not_passed_over(tmp_path, monkeypatch, engine):
    make(tmp_path, "a.pdf", "sealed/b.pdf")
    scandir = os.scandir

    def denied(path):  # Permissions would not stop an administrator.
        if Path(path).name == "sealed":
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", denied)

        assert find_pdfs([tmp_path]) == [tmp_path / "a.pdf", tmp_path / "sealed"]
        with pytest.raises(FileUnreadable, match="Permission denied"):
            engine.open(tmp_path / "sealed")
