"""What looks like a claim is read, or else it is reported."""

import io
import json

import openpyxl
import pytest

from pdfvision_gui.services.inputs import input_from_bytes, input_from_data, read_input


def read(text, name="claims.csv"):
    return input_from_bytes(text.encode(), name)


def read_book(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return input_from_bytes(stream.getvalue(), "claims.xlsx")


@pytest.mark.parametrize(
    "heading",
    ["Source page", "Cited page", "p.", "Seite", "Page #", "start_page", "pageRef", "Page (PDF)"],
)
def test_a_page_is_read_under_any_plain_heading(heading):
    given = read(f"quote,{heading}\nNet sales,7\n")

    assert (given.claims[0].pages, given.skipped) == ((7,), ())


@pytest.mark.parametrize(
    ("place", "pages", "label"),
    [
        ({"page_index": 6}, (7,), None),
        ({"page_index": 0}, (1,), None),
        ({"metadata": {"page": 6}}, (7,), None),
        ({"metadata.page": 6}, (7,), None),
        ({"metadata": {"page_number": 7}}, (7,), None),
        ({"source": {"page": 7}}, (7,), None),
        ({"start_page": 7, "end_page": 8}, (7, 8), None),
        ({"source": "Annual report, p. 7"}, (7,), None),
        ({"file": "a.pdf#page=7"}, (7,), None),
        ({"page": 7, "page_label": "F-3"}, (7,), None),
        ({"page_label": "7"}, (), "7"),
        ({"page": "F-3"}, (), "F-3"),
        ({"page": "p. F–3"}, (), "F-3"),
        ({"page": "iv"}, (), "iv"),
        ({"page": "II-12"}, (), "II-12"),
    ],
    ids=str,
)
def test_each_way_to_cite_a_page(place, pages, label):
    given = input_from_data([{"quote": "Net sales", **place}])

    [claim] = given.claims
    assert (claim.pages, claim.page_label, claim.problem) == (pages, label, None)
    assert given.skipped == ()


def test_an_amount_beside_a_quote_is_its_figure():
    [claim] = read("Quoted text,Amount ($m),Page\nNet sales,48,2\n").claims

    assert (claim.quote, claim.figure) == ("Net sales", "48")


@pytest.mark.parametrize("heading", ["Page in the annex", "Quote 2", "Amount", "Source page"])
def test_a_column_that_looks_like_a_claim_and_is_not_used_is_reported(heading):
    given = read(f"page,quote,figure,{heading}\n1,Net sales,48,9\n")

    [message] = given.skipped
    assert f"“{heading}”" in message
    assert given.claims[0].extra == {heading: "9"}


def test_columns_that_only_describe_a_claim_are_kept_without_complaint():
    given = read("page,quote,Quote status,total_pages,Owner,Amount\n1,Net sales,ok,9,Kim,\n")

    assert given.skipped == ()


def test_every_sheet_is_read_or_named():
    given = read_book(
        Notes=[["Made for the audit"], ["By", "Kim"]],
        First=[["quote", "page"], ["Net sales", 1]],
        Second=[["Quoted text", "Source page"], ["Net debt", 2]],
        Third=[["What it says", "Page"], ["Net cash", 3]],
        Old=[["quote"], ["Net loss"]],
    )

    assert [(claim.quote, claim.page) for claim in given.claims] == [
        ("Net sales", 1),
        ("Net debt", 2),
    ]
    assert [message.split()[2] for message in given.skipped] == ["Third", "Old"]


def test_a_second_table_brings_its_own_header():
    given = read("quote,page\nNet sales,1\n\npage,figure,file\n2,48,a.pdf\n")

    assert [(c.quote, c.figure, c.page, c.problem) for c in given.claims] == [
        ("Net sales", None, 1, None),
        (None, "48", 2, None),
    ]


def test_every_list_of_an_envelope_is_read_with_the_envelopes_file():
    cited = {"type": "page_location", "cited_text": "Net cash", "start_page_number": 3}
    data = {
        "file": "a.pdf",
        "claims": [{"quote": "Net sales"}],
        "citations": [{"quote": "Net debt", "file": "b.pdf"}, cited],
        "more": [{"figure": "48"}],
    }

    claims = input_from_data(data).claims

    assert {(claim.quote or claim.figure, claim.file) for claim in claims} == {
        ("Net sales", "a.pdf"),
        ("Net debt", "b.pdf"),
        ("48", "a.pdf"),
        ("Net cash", None),
    }


def test_a_claim_goes_for_each_of_its_own_citations():
    row = {"claim": "Sales rose", "citations": [{"quote": "up", "page": n} for n in (1, 2)]}

    claims = input_from_data({"claims": [row]}).claims

    assert [(claim.statement, claim.page) for claim in claims] == [
        ("Sales rose", n) for n in (1, 2)
    ]


def test_a_stray_quotation_mark_in_a_tsv_swallows_no_rows():
    quotes = ['"Net sales rose', "Net debt fell", 'a pipe of 12"', '"Net" cash']
    text = "page\tquote\n" + "".join(f"1\t{quote}\n" for quote in quotes)

    claims = read(text, "claims.tsv").claims

    assert [(claim.quote, claim.problem) for claim in claims] == [(quote, None) for quote in quotes]


def test_a_stray_quotation_mark_in_a_csv_swallows_no_rows():
    bad, *others = read('id,page,quote\na,1,"Net sales\nb,2,Net debt\nc,3,a pipe of 12"\n').claims

    assert "do not pair up" in bad.problem
    assert [claim.id for claim in others] == ["b", "c"]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_quote_of_several_lines_is_still_one_cell(separator):
    quote = "Sales rose, to 1,577,\nbut costs, too"

    [claim] = read(f'page{separator}quote\n1{separator}"{quote}"\n').claims

    assert claim.quote == quote


@pytest.mark.parametrize(
    "error",
    ["#DIV/0!", "Err:502", "#N/A", "#REF!", "#NAME?", "#WERT!", "#¡VALOR!", "####", "=B2*2"],
)
def test_a_spreadsheets_error_is_no_figure(error):
    [claim] = read(f"figure,page\n{error},1\n").claims

    assert claim.figure is None
    assert claim.problem.startswith(f"Row 2: {error!r} is a ")


def test_a_page_shown_with_a_separator_is_one_page():
    book = openpyxl.Workbook()
    book.active.append(["quote", "page"])
    book.active.append(["Net sales", 1200])
    book.active["B2"].number_format = "#,##0"
    book.save(stream := io.BytesIO())

    assert input_from_bytes(stream.getvalue(), "claims.xlsx").claims[0].pages == (1200,)


def test_prose_under_a_markdown_table_is_reported():
    given = read("| quote | page |\n|---|---|\n| Net sales | 1 |\n\nAlso 48 on p. 2\n", "c.md")

    assert len(given.claims) == 1
    assert given.skipped == ("Line 5 stands outside the table, and was not checked.",)


def test_several_files_of_claims_are_numbered_through(tmp_path):
    (tmp_path / "a.csv").write_text("quote\nNet sales\n")
    (tmp_path / "b.json").write_text(json.dumps([{"figure": "48"}]))

    given = read_input([tmp_path / "a.csv", tmp_path / "b.json"])

    assert [(c.id, c.quote or c.figure) for c in given.claims] == [("1", "Net sales"), ("2", "48")]
