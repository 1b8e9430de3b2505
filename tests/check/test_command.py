import json

import pytest

from pdfvision_gui.cli.main import main
from tests.pdfs import text_pdf

HEADER = "id,file,page,quote,figure,owner\n"
TRUE = "a,sales.pdf,1,Net sales rose by 12 percent,,Ann\n"
FALSE = "b,loans.pdf,1,Lenders may call the loan within 60 days,,Bo\n"


@pytest.fixture
def check(tmp_path, capsys):
    text_pdf(tmp_path / "sales.pdf", [(72, 100, "Net sales rose by 12 percent to $8.4 billion.")])
    text_pdf(tmp_path / "loans.pdf", [(72, 100, "Lenders may call the loan within 30 days.")])

    def run(rows, *flags):
        (claims := tmp_path / "claims.csv").write_text(HEADER + rows)
        return main(["check", str(claims), *map(str, flags)]), *capsys.readouterr()

    return run


def test_all_confirmed_is_status_0(check):
    status, out, _ = check(TRUE + "c,sales.pdf,1,,USD 8.4bn,\n")

    assert status == 0
    assert out.endswith("2 of 2 confirmed\n")


def test_the_table_marks_a_material_difference(check):
    status, out, _ = check(TRUE + FALSE)

    unwrapped = " ".join(out.split())
    assert status == 3
    assert "b differs MATERIAL loans.pdf 1" in unwrapped
    assert "the page has “30” for “60”" in unwrapped


def test_json_has_the_matches_and_keeps_extra_columns(check, tmp_path):
    report = json.loads(check(TRUE + FALSE, "--json")[1])

    _, wrong = report["checks"]
    assert report["summary"] == {"confirmed": 1, "differs": 1}
    assert (wrong["file"], wrong["extra"]) == (str(tmp_path / "loans.pdf"), {"owner": "Bo"})
    assert wrong["matches"][0]["quote"]["diff"] == [{"cited": "60", "found": "30"}]


def test_bad_rows_do_not_stop_the_rest(check):
    rows = "x,sales.pdf,first,Net sales,,\ny,sales.pdf,1,,,\nz,gone.pdf,1,Net sales,,\n"

    status, out, _ = check(rows + TRUE, "--json")

    x, y, z, last = json.loads(out)["checks"]
    assert (status, last["status"]) == (3, "confirmed")
    assert {row["status"] for row in (x, y, z)} == {"unreadable"}
    assert (x["reason"][:6], y["reason"][:6], z["error"]) == ("Row 2:", "Row 3:", "file_not_found")


def test_a_cell_cannot_steer_the_terminal(check):
    assert "\x1b" not in check("\x1b[2J,sales.pdf,1,Net \x1b[31msales rose,,\n")[1]


@pytest.mark.parametrize(
    "flags", [("--ocr-lang", "xyz"), ("--highlight-pdfs",), ("--pdf", "gone.pdf"), ("--from", "x")]
)
def test_a_mistake_in_the_command_prints_no_report(check, flags):
    status, out, err = check(TRUE, *flags)

    assert (status, out) == (1, "")
    assert flags[-1] in err or flags[0] in err


def test_no_file_is_status_2():
    assert main(["check"]) == 2


def test_the_pack_verifies_and_is_never_overwritten(check, tmp_path):
    pack = tmp_path / "pack"

    assert check(TRUE + FALSE, "--pack", pack)[0] == 3
    assert check(TRUE, "--pack", pack)[:2] == (1, "")
    assert main(["verify", str(pack)]) == 0


def test_search_quote_reports_the_diff(check, tmp_path, capsys):
    words = [
        "--search-quote",
        "--search",
        "Lenders shall call the loan",
        "--matches-only",
        "--json",
    ]

    assert main([str(tmp_path / "loans.pdf"), *words]) == 0

    [match] = json.loads(capsys.readouterr().out)["matches"]
    assert match["quote"]["material"]
    assert match["quote"]["diff"] == [{"cited": "shall", "found": "may"}]


@pytest.mark.parametrize(
    "name",
    ["compact.json", "compact-rotated.json", "compact-userunit.json", "full.json"],
)
def test_the_original_tools_reports_are_confirmed(shared, name):
    report = shared / "peer-reports" / name
    pdf = shared / "corpus" / json.loads(report.read_text("utf-8"))["file"].rpartition("/")[2]

    assert main(["check", str(report), "--pdf", str(pdf)]) == 0


def test_the_original_tools_crop_cites_no_words(shared, capsys):
    report, pdf = shared / "peer-reports/crop.json", shared / "corpus/3m-10k-2018.pdf"

    assert main(["check", str(report), "--pdf", str(pdf), "--json"]) == 3
    assert json.loads(capsys.readouterr().out)["summary"] == {"needs_review": 1}


def test_the_labelled_quotes(shared, capsys):
    main(["check", str(shared / "claims/quotes.csv"), "--json"])

    for check in json.loads(capsys.readouterr().out)["checks"]:
        assert check["status"] == check["extra"]["expect"], check["id"]
        if material := check["extra"]["expect_material"]:
            assert check["matches"][0]["quote"]["material"] == (material == "yes"), check["id"]
