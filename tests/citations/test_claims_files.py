import datetime
import json

import openpyxl
import pytest

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.errors import FileMissing, LimitExceeded, NotAFile
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services import inputs
from tests.citations.reading import claims_from_json, read_claims

CSV = (
    "id,file,page,quote,figure,claim\n"
    "a,memo.pdf,1,The company’s sales rose,,Sales grew\n"
    'b,memo.pdf,2,,"1,577",Capex in €\n'
)
ROWS = [
    {"id": "a", "file": "memo.pdf", "page": 1, "quote": "The company’s sales rose"}
    | {"claim": "Sales grew"},
    {"id": "b", "file": "memo.pdf", "page": 2, "figure": "1,577", "claim": "Capex in €"},
]
CLAIMS = [
    Claim("a", "memo.pdf", (1,), quote="The company’s sales rose", statement="Sales grew"),
    Claim("b", "memo.pdf", (2,), figure="1,577", statement="Capex in €"),
]
JSON = json.dumps(ROWS, indent=1, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    def claims_in(content, format=None):
        path = tmp_path / "claims"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_claims(path, format)

    return claims_in


@pytest.fixture
def read_book(tmp_path):
    def claims_in(*sheets, change=lambda book: None):
        book = openpyxl.Workbook()
        for number, rows in enumerate(sheets):
            sheet = book.create_sheet(f"S{number + 1}") if number else book.active
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(tmp_path / "claims.xlsx")
        return read_claims(tmp_path / "claims.xlsx")

    return claims_in


def separated_by(separator):
    return CSV.replace(",", separator).replace(f'"1{separator}577"', "1,577")


SAME_CLAIMS = {
    "plain": CSV,
    "semicolons": separated_by(";"),
    "tabs": separated_by("\t"),
    "a sep line": "sep=;\n" + separated_by(";"),
    "Windows line ends": CSV.replace("\n", "\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "a title": "Quotes\nChecked by Kim, March\n\n" + CSV,
    "empty rows": CSV.replace("\nb", "\n\n  \n,,,,,\nb") + ",,,,,\n",
    "other headings": CSV.replace("id,file,page,quote", "ID, File Name ,Page No.,Quotation"),
    "a repeated header": CSV.replace("\nb", "\nid,file,page,quote,figure,claim\nb"),
    "a separator at each line's end": CSV.replace("\n", ",\n"),
    "a fenced table": f"```csv\n{CSV}```\n",
    "a Markdown table": "# Claims\n\n| id | file | page | quote | figure | claim |\n"
    "|---|:--|--:|---|---|---|\n| a | memo.pdf | 1 | The company’s sales rose | | Sales grew |\n"
    "| b | `memo.pdf` | 2 | | **1,577** | Capex in € |\n",
    "a terminal's colours": CSV.replace("Sales grew", "\x1b[32mSales grew\x1b[0m"),
    "JSON": JSON,
    "fenced JSON": f"```json\n{JSON}\n```",
    "JSON Lines": "\n".join(map(json.dumps, ROWS)),
    "JSON in an envelope": json.dumps({"model": "any", "claims": ROWS}),
}


@pytest.mark.parametrize("text", SAME_CLAIMS.values(), ids=SAME_CLAIMS)
def test_claims_read_alike_however_they_were_saved(read, text):
    assert read(text) == CLAIMS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("text", [CSV, JSON], ids=["CSV", "JSON"])
def test_claims_read_alike_in_any_usual_encoding(read, text, encoding):
    assert read(text.encode(encoding)) == CLAIMS


@pytest.mark.parametrize(
    ("quote", "encoding"),
    [
        ("it’s", "cp1252"),
        ("“quoted”", "cp1252"),
        ("売上高は前年同期に比べ増加しました", "cp932"),
        ("Выручка выросла за год", "cp1251"),
    ],
)
def test_a_short_file_from_a_spreadsheet_keeps_its_letters(read, quote, encoding):
    [claim] = read(f"id,page,quote\r\n1,2,{quote}\r\n".encode(encoding))

    assert claim.quote == quote


@pytest.mark.parametrize(
    ("written", "pages"),
    [
        *((one, (7,)) for one in ("7", "7.0", "7,00", "p. 7", "Page 7", "７", "7E+00")),
        *((two, (7, 8)) for two in ("7-8", "pp. 7–8", "7, 8", "7 and 8")),
        ("", ()),
    ],
)
def test_pages_as_people_write_them(read, written, pages):
    [claim] = read(f'quote,page\nNet sales,"{written}"')

    assert (claim.pages, claim.problem) == (pages, None)


@pytest.mark.parametrize("written", ["0", "-1", "7.5", "soon", "n/a", "8-7", "1-999999", "1.000"])
def test_a_bad_page_is_reported_by_its_row_and_spares_the_rest(read, written):
    bad, good = read(f"Title\n\nid,quote,page\nx,Net sales,{written}\ny,Net debt,2")

    assert bad.problem.startswith(f"Row 4: '{written}' is not a page.")
    assert (bad.id, good.pages, good.problem) == ("x", (2,), None)


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("x,1,Sales rose, but less than costs", "It has 4 cells, but the header has 3"),
        ('x,1,"Sales rose', "quotation marks do not pair up"),
        ("Total,3,", "neither a quote nor a figure"),
    ],
)
def test_a_broken_row_costs_only_itself(read, row, complaint):
    bad, *others = read(f"id,page,quote\n{row}\ny,2,Net debt\nz,3,Net cash\n")

    assert bad.problem.startswith("Row 2: ")
    assert complaint in bad.problem
    assert [(claim.id, claim.problem) for claim in others] == [("y", None), ("z", None)]


def test_extra_columns_are_kept_and_rows_without_an_id_are_numbered(read):
    first, second = read("quote,Owner,owner\nNet sales,Kim,=1+1\nNet debt,,\n")

    assert (first.id, second.id) == ("1", "2")
    assert first.extra == {"Owner": "Kim", "owner (2)": "=1+1"}


def test_json_keeps_a_figures_precision_and_takes_a_region_in_any_usual_shape():
    regions = [{"x": 1, "y": 2, "width": 3, "height": 4}, [1, 2, 3, 4], "1,2,3,4"]
    rows = [{"quote": "Net sales", "page": 1, "region": region} for region in regions]

    assert {claim.region for claim in claims_from_json(rows)} == {Box(1, 2, 4, 6)}
    assert claims_from_json('[{"figure": 1.50}]')[0].figure == "1.50"


def test_each_bad_json_row_is_named():
    rows = [{"quote": "Net sales"}, "Net debt", {"quote": ["a"]}, {"quote": "b", "region": [1] * 4}]

    assert [claim.problem for claim in claims_from_json(rows)] == [
        None,
        "Row 2: 'Net debt' is not an object.",
        "Row 3: ['a'] stands where text belongs.",
        "Row 4: It has a region but no page. Give the page.",
    ]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "It is empty"),
        ("[]", "It holds no claims"),
        ("id,page,quote\n", "It holds no claims"),
        ("id,page,text\n1,2,Net sales\n", "No row names a column “quote”, “figure” or “claim”"),
        ("quote,page,Page\nNet sales,1,2\n", "names the column “Page” twice"),
        ('[{"quote": "a"},\n]', "not valid JSON.*line"),
        (f"Here they are:\n\n{JSON}", "before the JSON that starts in line 3"),
        ('{"name": "a package"}', "no citation in a known format"),
        ("[" * 100_000, "nested too deeply"),
        (b"PK\x03\x04 cut short", "damaged, or is not an XLSX"),
        (b"\xd0\xcf\x11\xe0 and so on", "old or a password-protected"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 9, "It is not text"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_file_that_cannot_be_read_says_why(read, content, complaint):
    with pytest.raises(InvalidClaim, match=f"^claims: .*{complaint}"):
        read(content)


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "CLAIMS_FILE_BYTES", len(CSV) - 1)

    with pytest.raises(FileMissing):
        read_claims(tmp_path / "absent.csv")
    with pytest.raises(NotAFile):
        read_claims(tmp_path)
    with pytest.raises(LimitExceeded):
        read(CSV)


def test_a_workbook_reads_like_its_csv(read_book):
    header = CSV.splitlines()[0].split(",")
    rows = [[None, *(row.get(name) for name in header)] for row in ROWS]

    assert read_book([["Audit 2025"], [], [None, *header], *rows]) == CLAIMS


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.198, "0.0%", "19.8%"),
        (1.5, '"$"#,##0.00', "$1.50"),
        (-4870, "#,##0;(#,##0)", "(4,870)"),
        (1_577_000_000, '0.00,,," billion"', "1.58 billion"),
        (1200, "#,##0", "1,200"),
        (1200, '[>=1000000]0.0,," million";[>=1000]0.0," thousand";0', "1.2 thousand"),
        (1200, '[>=1000000]0.0,," million";#,##0', "1,200"),
        (2_500_000, '[>=1000000]0.0,," million";#,##0', "2.5 million"),
        (-5, "0.0;[Red]0.0", "-5.0"),
        (-1577, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$(1,577)"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "0"),
        (1.5, "0.###", "1.5"),
        (12.5, "[$€-407] #,##0.00", "€ 12.50"),
        (datetime.datetime(2024, 3, 31), "[$-409]mmmm\\ d\\,\\ yyyy;@", "March 31, 2024"),
        (datetime.datetime(2024, 3, 31, 14, 5), "dd/mm/yy h:mm AM/PM", "31/03/24 2:05 PM"),
        (datetime.datetime(2024, 3, 31), "mm-dd-yy", "2024-03-31"),
        ("1_x000D_\nmillion", "General", "1\nmillion"),
        (0.1 + 0.2, "General", "0.3"),
        (datetime.datetime(2025, 3, 1), "d mmm yyyy", "1 Mar 2025"),
    ],
)
def test_a_cell_claims_what_it_shows(read_book, value, number_format, shown):
    def formatted(book):
        book.active["A2"].number_format = number_format

    [claim] = read_book([["figure"], [value]], change=formatted)

    assert claim.figure == shown


def test_a_merged_page_serves_all_its_rows(read_book):
    rows = [["page", "quote"], [7, "Net sales"], [None, "Net debt"]]

    claims = read_book(rows, change=lambda book: book.active.merge_cells("A2:A3"))

    assert [claim.pages for claim in claims] == [(7,), (7,)]


def test_every_visible_sheet_with_a_header_is_read(read_book):
    sheets = (
        [["Read me"]],
        [["quote"], ["Seen"]],
        [["quote"], ["Unseen"]],
        [["quote", "id"], ["", 9]],
    )

    seen, bad = read_book(*sheets, change=lambda book: setattr(book["S3"], "sheet_state", "hidden"))

    assert seen.quote == "Seen"
    assert bad.problem.startswith("Row 2 of sheet S4: ")
