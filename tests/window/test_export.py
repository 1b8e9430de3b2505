import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from pdfvision_gui.cli.main import main
from pdfvision_gui.core.geometry import Box
from tests.pdfs import text_pdf


def test_from_open_to_export_by_keys_gives_the_command_lines_report(
    viewer, sample, tmp_path, capsys
):
    v = viewer(export_dir=tmp_path / "window", reads_scans=False)
    v.press("Ctrl+O")
    v.dialog().activateWindow()
    v.wait(v.dialog().isActiveWindow)
    v.type(str(sample))
    v.press("Return")
    assert v.tab.path == sample
    v.activate()

    assert [hit.page for hit in v.search("net sales")] == [1, 1, 1, 2, 2]
    v.press("Return", "F3", "F3", "F3", "Return", "Shift+F3", "F3")
    assert v.pick.hit.context == "Net sales 8,420 7,491 6,905"
    assert v.tab.canvas.page == 2
    v.press("Ctrl+Shift+E")
    ours = v.exported()

    flags = ["--search", "net sales", "--matches-only", "--json", "--render", "--render-output"]
    assert main([str(sample), *flags, str(tmp_path / "cli")]) == 0
    theirs = json.loads(capsys.readouterr().out)
    for match in theirs["matches"]:
        crop = Path(match["image"])
        match["image"] = crop.name
        assert crop.read_bytes() == (v.export_dir / crop.name).read_bytes()
    assert ours == theirs
    assert "1 page could not be searched" in v.message


def test_the_selection_alone_is_exported_at_the_chosen_scale(viewer, sample, tmp_path):
    v = viewer(sample, search=["net sales"], export_dir=tmp_path / "out")
    v.results()
    v.press("F3", "F8", "Down", "Ctrl+E")

    [match] = v.exported()["matches"]

    assert match["region"] == v.pick.region.to_json()
    assert Image.open(v.export_dir / match["image"]).width == round(3 * v.pick.region.width)


def test_an_export_asked_for_while_typing_waits_for_the_search(viewer, ledger, tmp_path):
    v = viewer(ledger, export_dir=tmp_path / "out")
    assert v.tab
    v.type("entry 57")
    v.press("Ctrl+E")

    assert [match["page"] for match in v.exported()["matches"]] == [57]


def test_a_drawn_region_is_exported_apart_from_matches(viewer, sample, tmp_path):
    v = viewer(sample, page=2, export_dir=tmp_path / "out")
    v.results()
    v.press("Esc", "C")
    v.drag(2, (60, 200), (550, 220))
    v.press("Ctrl+E")

    report = v.exported()

    assert report["matches"] == []
    [region] = report["regions"]
    assert (region["page"], region["text"]) == (2, "Net sales 8,420 7,491 6,905")
    assert (v.export_dir / region["image"]).is_file()


def test_a_hits_region_is_resized_by_its_handle(viewer, sample, tmp_path):
    v = viewer(sample, search=["cost of sales"], export_dir=tmp_path / "out")
    before = v.wait(lambda: v.pick).region

    v.drag(2, (before.right, before.bottom), (400, before.bottom + 40))

    assert list(v.pick.region) == pytest.approx([*before[:2], 400, before.bottom + 40], abs=2)
    assert v.window.evidence.numbers[3].value() == v.pick.region.to_json()["height"]
    v.press("Ctrl+E")
    assert v.exported()["regions"][0]["region"] == v.pick.region.to_json()


def test_a_region_is_typed_and_kept_on_the_page(viewer, sample):
    v = viewer(sample, page=2, region=Box.sized(70, 200, 100, 20))
    v.wait(lambda: v.pick)

    v.press("Ctrl+L")
    v.type("600")
    v.press("Return")

    assert v.pick.region == Box(600, 200, 612, 220)


def test_crops_stand_as_the_view_is_turned(viewer, sample, tmp_path):
    v = viewer(sample, page=2, region=Box.sized(70, 200, 100, 20), export_dir=tmp_path / "out")
    v.wait(lambda: v.pick)
    v.press("Esc", "R", "Ctrl+E")

    report = v.exported()

    assert report["viewRotation"] == 90
    assert Image.open(v.export_dir / report["regions"][0]["image"]).size == (40, 200)


def test_proofs_are_previewed_and_exported_beside_the_plain_crop(viewer, sample, tmp_path):
    v = viewer(sample, search=["purchases of plant"], export_dir=tmp_path / "out")
    preview = v.window.evidence.preview
    plain = v.wait(lambda: preview.image)

    v.press("Esc", "P")
    v.wait(lambda: preview.image != plain)
    v.press("Ctrl+E")

    [match] = v.exported()["matches"]
    assert len(match["proof"]["regions"]) > 1
    assert (v.export_dir / match["proof"]["image"]).is_file()
    assert (v.export_dir / match["image"]).is_file()


def test_one_key_picks_the_table(viewer, sample):
    v = viewer(sample, page=2)
    v.results()

    v.press("Esc", "F")

    table = v.wait(lambda: v.pick).region
    assert table.contains(100, 210) and table.contains(530, 420) and not table.contains(100, 470)


def test_the_crop_tool_outlines_the_table_in_view(viewer, sample):
    v = viewer(sample, page=2)
    v.results()

    v.press("Esc", "C")

    [table] = v.wait(lambda: v.tab.crop.offers.get(2))
    assert table.contains(100, 210) and table.contains(530, 420)


def test_a_hit_is_copied_as_citation_picture_and_command(viewer, sample, tmp_path):
    v = viewer(sample, search=["cost of sales"])
    region = v.wait(lambda: v.pick).region
    v.press("Esc")

    citation = v.copied("Ctrl+C")
    command = v.copied("Ctrl+K")
    v.press("Ctrl+Shift+C")
    picture = v.wait(lambda: not (image := QApplication.clipboard().image()).isNull() and image)

    source = f"sample.pdf, page 2, region {region.to_argument()}"
    assert citation == f"“Cost of sales (5,894) (5,318) (4,972)” ({source})"
    subprocess.run(
        f"{Path(sys.executable).parent}/{command}",
        shell=True, cwd=tmp_path, check=True, capture_output=True,
    )  # fmt: skip
    [crop] = (tmp_path / "crops").iterdir()
    assert Image.open(crop).size == picture.size().toTuple()


def test_a_folder_that_cannot_be_written_is_explained(viewer, sample, tmp_path):
    (tmp_path / "taken").write_text("a file")
    v = viewer(sample, search=["net sales"], export_dir=tmp_path / "taken" / "out")
    v.results()

    v.press("Ctrl+Shift+E")

    v.wait(lambda: v.message.startswith("Nothing was exported"))
    assert "Choose a folder" in v.message


def test_closing_waits_for_an_export(viewer, ledger, tmp_path):
    v = viewer(ledger, search=["entry"], export_dir=tmp_path / "out")
    v.results()

    v.press("Ctrl+Shift+E", "Ctrl+Q")

    assert v.window.isVisible()
    v.wait(v.window.isHidden)
    assert json.loads((v.export_dir / "report.json").read_bytes())["totalMatches"] == 60


def test_a_cancelled_export_leaves_nothing(viewer, ledger, tmp_path):
    v = viewer(ledger, search=["entry"], export_dir=tmp_path / "out")
    v.results()

    v.press("Ctrl+Shift+E")
    v.click("Cancel")
    v.window.close()

    assert not list(tmp_path.glob("out/*"))


def test_documents_of_one_name_get_a_folder_each(viewer, tmp_path):
    for year in ("2023", "2024"):
        (tmp_path / "in" / year).mkdir(parents=True)
        text_pdf(tmp_path / "in" / year / "report.pdf", [(72, 100, f"Net sales of {year}")])
    v = viewer(tmp_path / "in", search=["net sales"], export_dir=tmp_path / "out")
    v.results()

    v.press("Ctrl+Shift+E")

    v.wait(lambda: v.message.startswith("Exported 2 pictures and 2 reports"))
    for folder, year in (("report", "2023"), ("report-2", "2024")):
        report = json.loads((v.export_dir / folder / "report.json").read_bytes())
        assert report["matches"][0]["context"] == f"Net sales of {year}"


def test_a_pdf_that_was_swapped_unnoticed_is_not_exported(viewer, tmp_path):
    path = text_pdf(tmp_path / "fee.pdf", [(72, 100, "The fee is 500")])
    v = viewer(path, search=["fee"], export_dir=tmp_path / "out")
    v.results()
    before, content = path.stat(), path.read_bytes()
    path.write_bytes(content[:-1] + b" ")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    v.press("Ctrl+E")

    v.wait(lambda: v.message.startswith("Nothing was exported"))
    assert "changed" in v.message and not (tmp_path / "out/report.json").exists()
