import errno
import json
import os
import shlex
import threading
from concurrent.futures import CancelledError
from pathlib import Path

import pytest
from PIL import Image

from pdfvision_gui.core.errors import WriteFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.query import in_report_order
from pdfvision_gui.services.export.clipboard import citation_text, crop_command
from pdfvision_gui.services.export.evidence import CropOptions, export_evidence
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from pdfvision_gui.store.files import staged_folder
from tests.pdfs import raw_pdf


@pytest.fixture
def searched(engine, memo):
    document = engine.open(memo)
    return document, list(search(document, build_queries(["net"])))


def test_a_crop_is_named_for_its_region_and_drawn_as_displayed(report, tmp_path):
    pdf = raw_pdf(tmp_path / "a.pdf", "100 500 100 100 re f", Rotate="90", UserUnit="2")
    flags = "-r", "--render-region", "120,180,360,140.5", "--render-scale", "1.5"
    [page] = report(pdf, *flags, "--render-output", tmp_path)["pages"]
    assert page["image"] == str(tmp_path / "page-1_x120_y180_w360_h140.5.png")
    assert Image.open(page["image"]).size == (422, 1080)
    assert (page["rotation"], page["userUnit"], page["vectorCount"]) == (90, 2, 1)
    assert page["renderContentRatio"] == pytest.approx(8000 / (360 * 140.5), abs=0.002)


def test_nothing_is_overwritten(report, memo, tmp_path):
    def draw(scale):
        found = report(memo, "-p", "2", "-r", "--render-scale", scale, "--render-output", tmp_path)
        assert found["pages"][0]["quality"]["visualStatus"] == "blank"
        return Path(found["pages"][0]["image"]).name

    assert [draw(1), draw(0.5), draw(1)] == ["page-2.png", "page-2-2.png", "page-2.png"]


def test_an_export_equals_the_command_but_for_its_paths(report, memo, searched, tmp_path):
    document, results = searched
    export = export_evidence(document, tmp_path / "out", ["net"], reversed(results))
    printed = report(memo, "--search=net", "--matches-only", "-r", "--render-output", tmp_path)
    for match in printed["matches"]:
        crop = Path(match["image"])
        assert crop.read_bytes() == (tmp_path / "out" / crop.name).read_bytes()
        match["image"] = crop.name
    assert json.loads((tmp_path / "out/report.json").read_text()) == printed
    assert (len(printed["matches"]), len(export.images)) == (3, 2)


def test_a_selection_and_a_drawn_region_in_a_turned_view(searched, schema, tmp_path):
    document, results = searched
    chosen = {"only": in_report_order(results)[2:], "regions": [(1, Box.sized(60, 185, 300, 20))]}
    options = CropOptions(scale=1, turn=90)
    export = export_evidence(document, tmp_path, ["net"], results, **chosen, options=options)
    written = json.loads(export.report_path.read_text())
    schema.validate(written)
    assert [match["page"] for match in written["matches"]] == [3]
    [region] = written["regions"]
    assert region["text"] == "Margins moved -5% -- twice."
    assert Image.open(tmp_path / region["image"]).size == (20, 300)


def test_a_full_disk_leaves_the_folder_as_it_was(searched, tmp_path, monkeypatch):
    room = iter(range(2))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "report.json").write_text("earlier")
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(WriteFailed, match="No space left"):
        export_evidence(searched[0], tmp_path, ["net"], searched[1])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_cancelled_export_leaves_nothing(searched, tmp_path):
    cancel = threading.Event()
    stop = {"cancel": cancel, "progress": lambda *_: cancel.set()}
    with pytest.raises(CancelledError):
        export_evidence(searched[0], tmp_path / "a/b", ["net"], searched[1], **stop)
    assert not list(tmp_path.iterdir())


def test_a_folder_that_cannot_be_made_is_an_error(run, memo):
    status, out, err = run(memo, "-r", "--render-output", memo / "crops")
    assert (status, out, "a file is in the way" in err) == (1, "", True)


def test_a_staged_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyError), staged_folder(tmp_path / "pack") as stage:
        (stage / "a").touch()
        raise KeyError
    assert not list(tmp_path.iterdir())
    with staged_folder(tmp_path / "pack") as stage:
        (stage / "a").touch()
    with pytest.raises(WriteFailed, match="already holds"), staged_folder(tmp_path / "pack"):
        pass


@pytest.mark.skipif(os.name == "nt", reason="quoted for a POSIX shell")
def test_the_copied_command_draws_the_same_crop(run, engine, memo, tmp_path, monkeypatch):
    awkward = tmp_path / "it's $(a) file.pdf"
    awkward.write_bytes(memo.read_bytes())
    document, region = engine.open(awkward), Box.sized(60.004, 85, 200, 20)
    monkeypatch.chdir(tmp_path)
    printed = json.loads(run(*shlex.split(crop_command(document, 1, region, 3))[1:]).out)
    export = export_evidence(document, Path("out"), regions=[(1, region)], options=CropOptions(3))
    assert Path(printed["pages"][0]["image"]).read_bytes() == export.images[0].read_bytes()
    assert citation_text(document, 1, region, "Net\nsales", "iv") == (
        "“Net sales” (it's $(a) file.pdf, page 1 (printed as iv), region 60,85,200,20)"
    )
