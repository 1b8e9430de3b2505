import json
import os
import shutil
import threading
from concurrent.futures import CancelledError
from pathlib import Path

import jsonschema
import pymupdf
import pytest
from msgspec.structs import replace
from PIL import Image

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.errors import FileChanged, WriteFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.services.pack import InvalidPack, is_pack, read_pack, write_pack
from pdfvision_gui.services.pack.verifying import verify_pack
from tests.pack.packs import (
    SALES,
    VERSION_1,
    checked,
    manifest_of,
    memo_pdf,
    reseal,
    sha256_of,
    written,
)
from tests.pdfs import text_pdf


@pytest.mark.parametrize("part", ["", "manifest.json", "index.html"])
def test_a_pack_opens_again_with_nothing_lost(pack, entries, part):
    assert is_pack(pack / part)
    lost = entries[4]
    lost = replace(lost, check=replace(lost.check, reason="lost.pdf was not found."))
    assert read_pack(pack / part) == [*entries[:4], lost, entries[5]]


def test_other_files_and_folders_are_no_packs(pack, tmp_path):
    (tmp_path / "manifest.json").write_text('[{"quote": "A claims file of that name"}]')
    others = [tmp_path, tmp_path / "manifest.json", tmp_path / "absent", pack / "claims.xlsx"]

    assert not any(map(is_pack, [*others, pack.parent / "memo.pdf"]))


def test_the_manifest_has_the_hash_of_every_source_and_file(pack):
    manifest = manifest_of(pack)
    files = {p.relative_to(pack).as_posix(): sha256_of(p) for p in pack.rglob("*") if p.is_file()}
    checksum = (pack / "manifest.sha256").read_text()

    assert checksum == f"{files.pop('manifest.json')}  manifest.json\n"
    assert files.keys() - manifest["files"].keys() == {"manifest.sha256"}
    assert manifest["files"].items() < files.items()
    assert [source["sha256"] for source in manifest["sources"]] == [
        sha256_of(pack.parent / name) for name in ("memo.pdf", "Prêt 2025.pdf")
    ]
    assert manifest["versions"].keys() == {"pdfvision-gui", "MuPDF"}


def test_each_pdf_has_a_compact_report_that_names_its_pictures(pack):
    schema = json.loads(resource_path("report.schema.json").read_text())
    folders = pack / "documents/1-memo", pack / "documents/2-Pret-2025"
    memo, loan = reports = [json.loads((f / "report.json").read_bytes()) for f in folders]

    for folder, report in zip(folders, reports, strict=True):
        jsonschema.validate(report, schema)
        for shown in report["matches"] + report.get("regions", []):
            assert Image.open(folder / shown["image"]).width == round(3 * shown["region"]["width"])
            assert (folder / shown["proof"]["image"]).is_file()
    assert [memo["queries"][match["queryIndex"]] for match in memo["matches"]] == [
        SALES,
        "Margins were stable in all regions.",
    ]
    assert memo["queries"][2] == "A dividend was declared by the board."
    assert (memo["totalMatches"], memo["coverageComplete"]) == (2, True)
    assert loan["matches"][0]["quote"]["diff"] == [{"cited": "60", "found": "30"}]
    assert [region["text"] for region in loan["regions"]] == ["Signed in Lyon"]


def test_two_pdfs_of_one_name_stay_apart(engine, tmp_path):
    for year in ("2024", "2025"):
        (tmp_path / year).mkdir()
        text_pdf(tmp_path / year / "年報.pdf", [(72, 100, f"Accounts for the year {year}")])
    claims = [Claim(y, f"{y}/年報.pdf", (1,), f"the year {y}") for y in ("2024", "2025")]

    pack = written(engine, tmp_path / "pack", checked(engine, tmp_path, *claims))

    assert sorted(p.name for p in (pack / "documents").iterdir()) == ["1-document", "2-document"]
    assert verify_pack(pack, engine, tmp_path).ok


def test_regions_beyond_the_page_do_not_stop_a_pack(engine, tmp_path):
    memo_pdf(tmp_path / "memo.pdf")
    regions = Box(-50, 80, 700, 110), Box(900, 900, 950, 950)
    claims = [Claim(str(n), "memo.pdf", (1,), region=box) for n, box in enumerate(regions)]

    pack = written(engine, tmp_path / "pack", checked(engine, tmp_path, *claims), title="Edges")

    [overhanging], [outside] = (claim["exhibits"] for claim in manifest_of(pack)["claims"])
    assert overhanging["crop"]["path"].endswith("page-1_x0_y80_w612_h30.png")
    assert outside["failure"] == "There is no picture: the region covers none of the page."
    assert outside.keys() == {"hit", "failure"}
    assert outside["failure"] in (pack / "index.html").read_text("utf-8")
    assert verify_pack(pack, engine).ok


def test_evidence_in_an_attached_pdf_is_drawn_from_that_pdf(engine, tmp_path):
    inner = memo_pdf(tmp_path / "inner.pdf")
    with pymupdf.open(text_pdf(tmp_path / "cover.pdf", [(72, 400, "See the annex")])) as pdf:
        pdf.embfile_add("annex.pdf", inner.read_bytes(), filename="annex.pdf")
        pdf.save(tmp_path / "bundle.pdf")
    entries = checked(engine, tmp_path, Claim("sales", "bundle.pdf", quote=SALES))

    pack = written(engine, tmp_path / "pack", entries, highlighted_pdfs=True)

    crop = Image.open(pack / manifest_of(pack)["claims"][0]["exhibits"][0]["crop"]["path"])
    assert crop.convert("L").getextrema() == (0, 255)
    assert "bundle.pdf, annex.pdf, page 1" in (pack / "index.html").read_text("utf-8")
    assert verify_pack(pack, engine).problems == []


def test_a_poster_is_drawn_smaller_and_not_refused(engine, tmp_path):
    text_pdf(tmp_path / "poster.pdf", [(72, 100, "Site plan")], size=(14_400, 300))
    claim = Claim("plan", "poster.pdf", (1,), region=Box(0, 0, 14_400, 300))

    pack = written(engine, tmp_path / "pack", checked(engine, tmp_path, claim))

    assert manifest_of(pack)["claims"][0]["exhibits"][0]["crop"]["size"] == [6000, 125]
    assert verify_pack(pack, engine).ok


def test_a_folder_that_holds_anything_is_left_alone(engine, entries, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")

    with pytest.raises(WriteFailed, match="already holds something"):
        written(engine, tmp_path, entries)

    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_cancelling_leaves_nothing(engine, entries, tmp_path):
    cancel, seen = threading.Event(), []

    def progress(done, total):
        seen.append((tmp_path / "pack").exists())
        if done == total - 1:
            cancel.set()

    with pytest.raises(CancelledError):
        written(engine, tmp_path / "pack", entries, progress=progress, cancel=cancel)

    assert seen == [False] * 4
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_leaves_nothing(engine, entries, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("openpyxl.writer.excel.ExcelWriter.save", fail)

    with pytest.raises(WriteFailed, match="No space left"):
        written(engine, tmp_path / "pack", entries)

    assert list(tmp_path.iterdir()) == []


def test_a_source_that_changed_after_its_check_is_refused(engine, tmp_path):
    memo_pdf(tmp_path / "memo.pdf")
    entries = checked(engine, tmp_path, Claim("sales", "memo.pdf", (1,), SALES))
    memo_pdf(tmp_path / "memo.pdf", "Net sales fell.")

    with pytest.raises(FileChanged, match=r"memo\.pdf has changed"):
        written(engine, tmp_path / "pack", entries)

    assert not (tmp_path / "pack").exists()


def test_a_source_replaced_with_its_size_and_time_kept_is_refused(engine, tmp_path):
    memo = memo_pdf(tmp_path / "memo.pdf")
    entries = checked(engine, tmp_path, Claim("sales", "memo.pdf", (1,), SALES))
    opened, before = engine.open(memo), memo.stat()
    memo.write_bytes(memo.read_bytes().replace(b"%PDF-1.7", b"%PDF-1.6"))
    os.utime(memo, ns=(before.st_atime_ns, before.st_mtime_ns))

    with pytest.raises(FileChanged, match=r"memo\.pdf has changed"):
        write_pack(tmp_path / "pack", entries, lambda *_: opened)

    assert not (tmp_path / "pack").exists()


def test_the_command_writes_into_the_working_folder(run, tmp_path, monkeypatch):
    memo_pdf(tmp_path / "memo.pdf")
    (tmp_path / "claims.csv").write_text("file,quote\nmemo.pdf,Net sales rose\n")
    (tmp_path / "pack").mkdir()
    monkeypatch.chdir(tmp_path / "pack")

    assert run("check", "../claims.csv", "--pack", ".")[0] == 0
    assert Path("index.html").is_file()
    assert run("verify", ".")[0] == 0


def test_a_pack_without_any_source_is_still_a_pack(engine, entries, tmp_path):
    lost = [replace(entries[4], note="half a pair: \ud83d")]

    pack = written(engine, tmp_path / "pack", lost)

    assert [entry.note for entry in read_pack(pack)] == ["half a pair: \ud83d"]
    assert verify_pack(pack, engine).ok


def test_an_edited_manifest_does_not_open(pack):
    manifest = pack / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"not_supported", b"supported"))

    with pytest.raises(InvalidPack, match="has changed since it was written"):
        read_pack(pack)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"version": 3}, "format version 3.*Update pdfvision-gui"),
        ({"claims": [{}]}, "damaged: .*missing required field `number`"),
        ({"sources": 7}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_read_says_why(pack, keys, complaint):
    reseal(pack, manifest_of(pack) | keys)

    with pytest.raises(InvalidPack, match=complaint):
        read_pack(pack)


def test_a_pack_of_version_2_opens_and_verifies_in_a_later_release(engine, tmp_path, monkeypatch):
    pack = shutil.copytree(VERSION_1.with_name("version-2"), tmp_path / "moved") / "pack"
    monkeypatch.setattr("pdfvision_gui.formats.pack.manifest.__version__", "99")

    _, term, _, _, _, signed = read_pack(pack)

    assert (term.verdict, term.check.material) == ("not_supported", True)
    assert signed.attached[0].text == "Signed in Lyon"
    result = verify_pack(pack, engine)
    assert (result.problems, result.pictures_redrawn, result.claims_checked) == ([], 8, 4)


def test_a_pack_of_version_1_opens_and_verifies(engine, tmp_path):
    pack = shutil.copytree(VERSION_1, tmp_path / "moved") / "pack"

    sales, term, margins, _, lost, signed = read_pack(pack)

    assert (sales.claim.quote, sales.claim.extra) == (SALES, {"owner": "Kim"})
    assert (sales.check.status, sales.verdict) == ("confirmed", "supported")
    assert (term.note, term.reviewer) == ("30, not 60.\nAsk legal.", "Reviewer")
    assert term.evidence[0].quote.material
    assert (margins.moved_from.page, margins.claim.page) == (1, 2)
    assert lost.check.error == "file_not_found"
    assert signed.attached[0].region == Box(60, 380, 200, 410)
    result = verify_pack(pack, engine)
    assert (result.problems, result.pictures_redrawn, result.claims_checked) == ([], 8, 4)
    assert result.status_changes == []
