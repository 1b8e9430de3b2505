import io
import itertools
import json
import os
import shutil
import subprocess
import sys

import pymupdf
import pytest
from PIL import Image, ImageChops

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.likeness import difference
from pdfvision_gui.services.pack.verifying import verify_pack
from tests.pack.packs import SALES, checked, manifest_of, memo_pdf, reseal, sha256_of, written

OTHER_SALES = SALES.replace("3,865", "8,865")


def sales_pictures(pack):
    return paths_of(manifest_of(pack)["claims"][0]["exhibits"][0])


def paths_of(exhibit):
    return {kind: exhibit[kind]["path"] for kind in ("crop", "proof")}


def test_an_untouched_pack_verifies(run, pack):
    status, out, _ = run("verify", pack, "--json")

    report = json.loads(out)
    assert (status, report["ok"], report["problems"]) == (0, True, [])
    assert (report["filesHashed"], report["picturesRedrawn"]) == (14, 8)
    assert report["manifestSha256"] == sha256_of(pack / "manifest.json")


def test_exit_3_names_the_crop_that_changed(run, pack):
    crop = sales_pictures(pack)["crop"]
    picture = Image.open(pack / crop)
    picture.putpixel((0, 0), (254, 254, 254))
    picture.save(pack / crop)

    status, out, _ = run("verify", pack)

    assert status == 3
    assert out.startswith(f"{crop} has changed")
    assert out.endswith("Not verified: 1 problem.\n")


@pytest.mark.skipif(os.name == "nt", reason="a closed pipe is POSIX's")
def test_the_status_of_a_damaged_pack_survives_a_closed_pipe(pack):
    (pack / "manifest.json").write_text("{}")
    reading, writing = os.pipe()
    os.close(reading)
    script = "import sys; from pdfvision_gui.cli.main import main; sys.exit(main())"

    done = subprocess.run([sys.executable, "-c", script, "verify", pack], stdout=writing)

    os.close(writing)
    assert done.returncode == 3


def test_what_is_no_pack_is_an_error_and_no_finding(run, pack, tmp_path):
    for words, complaint in [
        ([tmp_path], "is not an evidence pack"),
        ([tmp_path / "absent"], "does not exist"),
        ([pack, "--sources", tmp_path / "absent"], "is not a folder"),
    ]:
        status, out, err = run("verify", *words)
        assert (status, out) == (1, "")
        assert complaint in err
    assert run("verify")[:2] == (2, "")


def test_a_newer_pack_is_an_error(run, pack):
    reseal(pack, manifest_of(pack) | {"version": 3})

    status, out, err = run("verify", pack)

    assert (status, out) == (1, "")
    assert "Update pdfvision-gui" in err


@pytest.mark.parametrize("kind", ["crop", "proof"])
def test_one_forged_digit_is_caught_though_every_hash_was_renewed(
    engine, problems, pack, tmp_path, kind
):
    memo_pdf(tmp_path / "memo.pdf", OTHER_SALES)
    entries = checked(engine, tmp_path, Claim("sales", "memo.pdf", (1,), OTHER_SALES))
    forged = written(engine, tmp_path / "forged", entries)
    picture = sales_pictures(pack)[kind]
    shutil.copy(forged / picture, pack / picture)
    reseal(pack)

    assert problems(pack) == [("picture_differs", picture)]


def test_a_changed_source_is_named_with_the_pictures_that_it_touches(problems, pack):
    memo = memo_pdf(pack.parent / "memo.pdf", OTHER_SALES)

    assert problems(pack) == [
        ("source_changed", str(memo)),
        *(("picture_differs", path) for path in sales_pictures(pack).values()),
    ]


def test_a_source_that_lost_a_page_or_is_no_pdf_is_named(problems, pack):
    memo = pack.parent / "memo.pdf"
    shutil.copy(pack.parent / "Prêt 2025.pdf", memo)
    assert [code for code, _ in problems(pack)] == ["source_changed", *["picture_differs"] * 4]

    memo.write_text("Not a PDF")
    assert [code for code, _ in problems(pack)] == ["source_unreadable"]


def test_a_missing_source_is_never_passed_over(problems, pack):
    (pack.parent / "memo.pdf").unlink()

    assert problems(pack) == [("source_missing", manifest_of(pack)["sources"][0]["file"])]


def test_sources_are_found_when_renamed_or_laid_into_the_pack(engine, pack, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: pack.parent / "other")
    memo = (pack.parent / "memo.pdf").rename(pack.parent / "download (3).pdf")
    (pack / "sources").mkdir()
    loan = (pack.parent / "Prêt 2025.pdf").rename(pack / "sources/Prêt 2025.pdf")

    result = verify_pack(pack, engine)

    assert (result.problems, result.unchanged_sources) == ([], [str(memo), str(loan)])


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(b'"not_supported"', b'"supported"'),
        lambda text: text.replace(b'"version": 2', b'"version": 3'),
        lambda text: text[:500],
        lambda text: b"",
    ],
)
def test_a_changed_manifest_is_named(problems, pack, edit):
    manifest = pack / "manifest.json"
    manifest.write_bytes(edit(manifest.read_bytes()))

    assert problems(pack) == [("manifest_changed", "manifest.json")]


@pytest.mark.parametrize(
    "name", ["manifest.json", "manifest.sha256", "index.html", "documents/1-memo/report.json"]
)
def test_a_missing_file_is_named(problems, pack, name):
    (pack / name).unlink()

    assert problems(pack) == [("file_missing", name)]


def test_an_added_file_is_named_but_a_file_managers_litter_is_not(problems, pack):
    for name in ("documents/extra.png", ".DS_Store", "documents/Thumbs.db", "~$claims.xlsx"):
        (pack / name).write_text("x")

    assert problems(pack) == [("file_added", "documents/extra.png")]


def test_true_pictures_of_another_place_are_caught(problems, pack):
    manifest = manifest_of(pack)
    sales, _, margins, *_ = manifest["claims"]
    [own], [other] = sales["exhibits"], margins["exhibits"]
    for kind in ("crop", "proof"):
        own[kind], other[kind] = other[kind], own[kind]
    reseal(pack, manifest)

    swapped = *paths_of(own).values(), *paths_of(other).values()
    assert problems(pack) == [("picture_misplaced", path) for path in swapped]


@pytest.mark.parametrize("keys", [{"scale": 1e6}, {"scale": 0}, {"scale": float("nan")}])
def test_a_picture_that_cannot_be_drawn_again_is_a_problem(problems, pack, keys):
    manifest = manifest_of(pack)
    picture = manifest["claims"][0]["exhibits"][0]["crop"]
    picture.update(keys)
    reseal(pack, manifest)

    assert problems(pack) == [("picture_differs", picture["path"])]


@pytest.mark.parametrize(
    "path",
    ["../memo.pdf", "documents/../../memo.pdf", "..\\memo.pdf", "{beside}/memo.pdf", "C:memo.pdf"],
)
def test_no_path_in_a_manifest_leads_outside_the_pack(problems, pack, path):
    path = path.format(beside=pack.parent)
    manifest = manifest_of(pack)
    manifest["files"][path] = sha256_of(pack.parent / "memo.pdf")
    crop = manifest["claims"][0]["exhibits"][0]["crop"]
    (pack / crop["path"]).rename(pack.parent / "memo.pdf.png")
    del manifest["files"][crop["path"]]
    crop["path"] = f"{path}.png"
    reseal(pack, manifest)

    assert problems(pack) == [("path_outside_pack", path), ("path_outside_pack", f"{path}.png")]


@pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege")
@pytest.mark.parametrize("name", ["claims.xlsx", "documents/2-Pret-2025"])
def test_no_link_leads_outside_the_pack(problems, pack, name):
    (pack / name).symlink_to((pack / name).rename(pack.parent / "outside"))

    assert {(code, path[: len(name)]) for code, path in problems(pack)} == {
        ("path_outside_pack", name)
    }


def test_an_encrypted_source_needs_its_password(engine, run, tmp_path, monkeypatch):
    with pymupdf.open(memo_pdf(tmp_path / "open.pdf")) as pdf:
        pdf.save(tmp_path / "memo.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    entries = checked(engine, tmp_path, Claim("1", "memo.pdf", (1,), SALES), password="sesame")
    pack = written(engine, tmp_path / "pack", entries, "sesame", highlighted_pdfs=True)

    [problem] = verify_pack(pack, engine).problems

    assert (problem.code, "locked" in problem.message) == ("source_unreadable", True)
    assert run("verify", pack, "--password", "sesame")[0] == 0
    monkeypatch.setattr("sys.stdin", io.StringIO("sesame\n"))
    assert run("verify", pack, "--password-stdin")[0] == 0
    assert not any(b"sesame" in path.read_bytes() for path in pack.rglob("*.*"))
    with pymupdf.open(pack / "documents/1-memo/1-memo-highlighted.pdf") as copy:
        assert copy.needs_pass


def lettered(text, font="helv", size=8):
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=40, height=16)
        page.insert_text((3, 12), text, fontname=font, fontsize=size)
        return page.get_pixmap(matrix=pymupdf.Matrix(3, 3)).tobytes("png")


def saved(picture, **options):
    stream = io.BytesIO()
    picture.save(stream, **{"format": "PNG", **options})
    return stream.getvalue()


@pytest.mark.parametrize("font", ["helv", "tiro", "cour"])
@pytest.mark.parametrize("size", [5, 8])
def test_the_tolerance_tells_every_digit_and_sign_from_every_other(font, size):
    pictures = {sign: lettered(f"1{sign}7", font, size) for sign in "0123456789.,- "}

    pairs = itertools.combinations(pictures, 2)
    assert [(a, b) for a, b in pairs if not difference(pictures[a], pictures[b])] == []


def test_the_tolerance_allows_for_edges_that_are_smoothed_otherwise():
    drawn = lettered("3,865")
    picture = Image.open(io.BytesIO(drawn))
    bolder = picture.point(lambda level: round(255 * (level / 255) ** 1.5))

    assert ImageChops.difference(picture, bolder).getextrema()[0][1] > 30
    assert difference(saved(bolder), drawn) is None


def test_a_picture_cannot_show_more_than_is_compared():
    drawn = lettered("3,865")
    picture, other = (Image.open(io.BytesIO(png)) for png in (drawn, lettered("8,865")))

    assert difference(saved(picture), drawn) is None
    assert "plain RGB" in difference(saved(picture, transparency=(0, 0, 0)), drawn)
    assert "plain RGB" in difference(saved(picture, save_all=True, append_images=[other]), drawn)
    assert "readable PNG" in difference(saved(picture, format="BMP"), drawn)
    assert "readable PNG" in difference(drawn[:200], drawn)
    assert "size" in difference(saved(picture.crop((0, 0, 60, 48))), drawn)


def test_a_pack_can_be_checked_like_a_file_of_claims(run, pack):
    status, out, _ = run("check", pack, "--json")

    assert status == 3
    assert [(check["id"], check["status"]) for check in json.loads(out)["checks"]][:2] == [
        ("sales", "confirmed"),
        ("term", "differs"),
    ]


def test_sources_far_from_the_pack_are_found_only_on_its_authors_computer(
    engine, entries, tmp_path, monkeypatch
):
    pack = written(engine, tmp_path / "pack", entries)
    assert verify_pack(pack, engine).ok

    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path / "other")
    assert {problem.code for problem in verify_pack(pack, engine).problems} == {"source_missing"}
