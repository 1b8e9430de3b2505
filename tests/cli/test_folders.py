import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pymupdf
import pytest
import toon_format

SEARCH = "--search", "euros", "--matches-only"


@pytest.fixture
def folder(tmp_path, memo):
    (tmp_path / "in/sub").mkdir(parents=True)
    (tmp_path / "in/broken.pdf").write_text("<html>Not found</html>")
    pymupdf.open(memo).save(
        tmp_path / "in/locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x"
    )
    shutil.copy(memo, tmp_path / "in/memo.pdf")
    shutil.copy(memo, tmp_path / "in/sub/memo.PDF")
    return tmp_path / "in"


def test_a_bad_file_is_listed_and_the_rest_are_searched(run, schema, folder):
    status, out, err = run(folder, *SEARCH, "--json")
    reports = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert all(map(schema.is_valid, reports))
    outcomes = [each.get("error") or each["totalMatches"] for each in reports]
    assert outcomes == ["malformed_pdf", "encrypted_pdf", 1, 1]
    assert [each["coverageComplete"] for each in reports] == [False, False, True, True]
    assert "locked.pdf" in err
    assert toon_format.loads(run(folder, *SEARCH, "--toon").out) == reports
    assert len(ElementTree.fromstring(run(folder, *SEARCH, "--xml").out)) == 4
    assert run(folder, *SEARCH).out.count("**Not searched:**") == 2


def test_nothing_readable_is_an_error(run, folder, tmp_path):
    assert run(folder / "broken.pdf", folder / "locked.pdf", "--xml")[:2] == (1, "")
    (tmp_path / "bare").mkdir()
    assert "no PDF" in run(tmp_path / "bare").err


def test_each_pdf_has_its_own_folder_of_pictures(run, folder, tmp_path):
    out = run(folder, *SEARCH, "--json", "-r", "--render-output", tmp_path / "out").out
    images = [Path(json.loads(line)["matches"][0]["image"]) for line in out.splitlines()[2:]]
    assert [image.parent.name for image in images if image.exists()] == ["memo", "memo-2"]
