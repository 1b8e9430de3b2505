"""`pdfvision tables`, its workbook, the Python API and the clipboard."""

import io
import json

import pytest
from openpyxl import load_workbook

from pdfvision_gui import open_pdf
from pdfvision_gui.cli.main import main
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.cells import cells_in
from tests.figures.sketches import scanned, sketched_pdf
from tests.tables.drawn import INCOME

AWKWARD = """
    Item                     Code        Amount
    =HYPERLINK(A1)          00731         1,250
    <b>Bold</b> & co        00732     3.5 - 4.0
    @SUM                    00733          0.50
    """


@pytest.fixture(scope="module")
def income(new_path):
    return sketched_pdf(new_path(), "A cover page", INCOME, AWKWARD)


@pytest.fixture
def run(capsys):
    return lambda *words: (main(["tables", *map(str, words)]), *capsys.readouterr())


def cell_with(report, text):
    [cell] = (cell for cell in report["tables"][0]["cells"] if cell["text"] == text)
    return {key: value for key, value in cell.items() if key != "bbox"}


def test_json_gives_each_figure_its_value_and_meaning(run, income):
    status, out, _ = run(income, "-p", "2", "--json")

    report = json.loads(out)
    assert (status, report["coverageComplete"]) == (0, True)
    assert [(t["page"], t["title"]) for t in report["tables"]] == [(2, "Statement of Income")]
    assert cell_with(report, "(3,020)") == {
        "row": 6,
        "column": 3,
        "rowSpan": 1,
        "columnSpan": 1,
        "header": False,
        "text": "(3,020)",
        "value": -3_020_000_000,
        "rowLabel": "Selling, general and administrative costs",
        "columnHeader": "Six Months Ended June 30, 2023",
        "period": {"end": "2023-06-30", "months": 6},
    }
    header = cell_with(report, "Six Months Ended June 30,")
    assert (header["header"], header["columnSpan"], "value" in header) == (True, 2, False)


def test_the_default_is_markdown_in_which_text_stays_text(run, income):
    _, out, _ = run(income)

    assert "## Page 2: Statement of Income" in out
    assert "| Services | 909 | 849 | 1,790 | 1,655 |" in out
    assert r"| \<b>Bold\</b> & co |" in out


def test_the_workbook_has_numbers_merged_headers_and_the_source(run, income, tmp_path):
    status, out, _ = run(income, "--output", tmp_path / "tables.xlsx")

    book = load_workbook(tmp_path / "tables.xlsx")
    sheet = book["Page 2"]
    rows = {row[0].value: row[1:] for row in sheet.iter_rows()}
    assert (status, book.sheetnames) == (0, ["Page 2", "Page 3"])
    assert out.startswith("Wrote 2 tables")
    assert f"Source: {income.name}, page 2" in rows
    assert "(In millions of dollars, except per share)" in rows
    costs, margin = rows["Selling, general and administrative costs"], rows["Margin"][0]
    assert [cell.value for cell in costs] == [-1577, -1373, -3020, "—"]
    assert (margin.value, margin.number_format) == (0.225, "0.0%")
    merged = sorted(sheet.merged_cells.ranges, key=lambda cells: cells.min_col)
    assert [(cells.min_col, cells.max_col) for cells in merged] == [(2, 3), (4, 5)]


def test_formulas_codes_and_ranges_stay_text_in_the_workbook(income):
    with open_pdf(income) as pdf:
        [sheet] = load_workbook(io.BytesIO(pdf.tables(pages=[3]).to_xlsx())).worksheets

    rows = [[(cell.value, cell.data_type) for cell in row] for row in sheet.iter_rows()]
    assert [("=HYPERLINK(A1)", "s"), ("00731", "s"), (1250, "n")] in rows
    assert [("<b>Bold</b> & co", "s"), ("00732", "s"), ("3.5 - 4.0", "s")] in rows


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--output", "tables.csv"], "End it in .xlsx"),
        (["--output", "taken.xlsx"], "exists already"),
        (["--ocr-lang", "deu"], "without --ocr"),
        (["-p", "9"], "page"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(run, income, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.xlsx").write_text("mine")

    status, out, err = run(income, *flags)

    assert (status, out, cause in err) == (1, "", True)
    assert (tmp_path / "taken.xlsx").read_text() == "mine"


def test_no_pdf_is_no_input(run):
    assert run()[0] == 2


def test_a_scan_that_was_not_read_is_named_in_every_output(run, new_path, tmp_path):
    scan = scanned(sketched_pdf(new_path(), INCOME), dpi=100)

    report = json.loads(run(scan, "--json", "--output", tmp_path / "scan.xlsx")[1])

    assert (report["tables"], report["coverageComplete"], report["pagesNeedingOcr"]) == (
        [],
        False,
        [1],
    )
    assert "Add --ocr to read these pages: 1." in run(scan)[1]
    remarks = [row[0] for row in load_workbook(tmp_path / "scan.xlsx")["Remarks"].values]
    assert "These pages could not be read in full: 1. Scans need OCR." in remarks


def test_python_gives_what_the_command_prints(run, income):
    with open_pdf(income) as pdf:
        result = pdf.tables(pages="2")

    [table] = result
    [cell] = (cell for cell in table.cells if cell.text == "909")
    assert result.to_json() == json.loads(run(income, "-p", "2", "--json")[1])
    assert (cell.value, cell.period) == (909e6, {"end": "2023-06-30", "months": 3})
    assert table.rows[4] == ["Services", "909", "849", "1,790", "1,655"]


def test_layout_shows_the_same_cells(run, income, capsys):
    [table] = json.loads(run(income, "-p", "2", "--json")[1])["tables"]
    assert main([str(income), "-p", "2", "--layout", "--json"]) == 0

    [shown] = json.loads(capsys.readouterr().out)["pages"][0]["layout"]["tables"]

    assert [
        (row, column, cell.get("columnSpan", 1), cell["text"])
        for row, entry in enumerate(shown["rows"])
        for column, cell in enumerate(entry["cells"])
        if cell["text"]
    ] == [
        (cell["row"], cell["column"], cell["columnSpan"], cell["text"]) for cell in table["cells"]
    ]


def test_part_of_a_table_is_copied_as_cells(engine, income, tables_in):
    [table] = tables_in(income, [2])
    corners = [cell.box for cell in table.cells if cell.text in ("8,340", "22.1%")]

    copied = cells_in(engine.open(income), 2, Box.around(corners)).copied()

    assert copied.tsv == "8340\t17791\n-1373\t-3020\n21.0%\t22.1%\n"
    assert copied.html.count("<tr>") == 3
    assert 'sdval="0.221">22.1%</td>' in copied.html


def test_a_copied_header_spans_and_copied_text_is_no_formula(engine, income):
    document, page = engine.open(income), Box(0, 0, 700, 700)

    statement, awkward = (cells_in(document, number, page).copied() for number in (2, 3))

    assert '<th colspan="2"' in statement.html
    assert [line.split("\t")[0] for line in awkward.tsv.splitlines()[1::2]] == [
        "'=HYPERLINK(A1)",
        "'@SUM",
    ]
    assert "&lt;b&gt;Bold" in awkward.html
    assert cells_in(document, 1, page) is None
