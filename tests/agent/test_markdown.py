"""The Markdown that read_pages writes, and that find_in_document searches."""

import shutil

import pytest

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.core.search.query import may_hold_match
from pdfvision_gui.mcp.pages import PageText
from pdfvision_gui.services.search.markdown import MarkdownQuery
from tests.agent.documents import HEADING, table
from tests.pdfs import column, raw_pdf

BODY = [
    "The borrower pays interest on each advance from the day on which it is",
    "made until the day on which it is repaid in full to the lender.",
]


@pytest.fixture
def lines(agent, make):
    """The lines with text, of a page that shows these pieces."""
    return lambda pieces: [line for line in agent.lines(make(pieces)) if line]


def bold(pieces):
    return [(*piece, {"fontname": "hebo"}) for piece in pieces]


def rows(lines):
    return [line for line in lines if not line.startswith("|---")]


def test_larger_type_makes_a_higher_heading(lines):
    page = [(72, 70, "Loan terms", HEADING), (72, 110, "Interest", {"fontsize": 12})]

    assert lines(page + column(72, 140, BODY)) == ["# Loan terms", "## Interest", " ".join(BODY)]


def test_each_bold_line_over_a_text_is_a_heading(lines):
    titles = ["ARTICLE II", "Item 6. Selected Financial Data."]
    page = bold(column(72, 100, titles)) + column(72, 125, BODY)

    assert lines(page) == [*(f"### {title}" for title in titles), " ".join(BODY)]


def test_a_bold_heading_that_wraps_is_one_line(lines):
    title = ["Interest on Advances Made to the Borrower and to Each of Its Listed", "Subsidiaries"]

    assert (
        lines(bold(column(72, 100, title)) + column(72, 125, BODY))[0] == f"### {' '.join(title)}"
    )


def test_bold_words_within_a_sentence_and_bold_sentences_are_no_headings(lines):
    stressed = [BODY[0], "Made By The Lender Or By One Of Its Agents Under This Agreement", BODY[1]]
    first, second, third = column(72, 100, stressed)
    warning = bold([(72, 170, "Late payment ends this agreement without any further notice.")])

    assert not any(line[0] == "#" for line in lines([first, *bold([second]), third, *warning]))


def test_a_paragraph_is_one_line_with_its_words_mended(agent, make):
    printed = [
        "The lender may demand early repay-",
        "ment of any advance under the long-",
        "term facility, and of all other short-",
        "and medium-term debts.",
    ]
    file = make(column(72, 100, printed))

    [match] = agent.find(file, "repayment")["matches"]

    assert agent.lines(file) == [
        "The lender may demand early repayment of any advance under the long-term facility, and of"
        " all other short- and medium-term debts."
    ]
    assert len(match["boxes"]) == 2


@pytest.mark.parametrize(
    "printed",
    [
        ["Example Trading Ltd", "14 Harbour Street", "Rotterdam"],
        ["Send the signed order forms", "Keep the receipt"],
        ["1. Pay the invoice within thirty days.", "2. Keep the receipt for ten years."],
    ],
)
def test_lines_that_were_ended_on_purpose_stay_apart(lines, printed):
    assert lines(column(72, 100, printed)) == printed


def test_a_narrow_paragraph_flows_though_its_lines_start_with_capitals(lines):
    printed = ["This note was drawn up for the", "Board of Example Trading in May."]

    assert lines(column(72, 100, printed)) == [" ".join(printed)]


def test_a_documents_own_signs_do_not_become_markup_and_are_still_found(agent, make):
    printed = ["# Not a heading", "a | b", "<img src=x>", "[click](there)"]
    file = make(column(72, 100, printed, leading=40))

    assert agent.lines(file)[::2] == [
        r"\# Not a heading",
        r"a \| b",
        r"\<img src=x>",
        r"[click]\(there)",
    ]
    assert [len(agent.find(file, query)["matches"]) for query in printed] == [1, 1, 1, 1]


def test_an_empty_cell_keeps_the_others_in_their_columns(lines):
    printed = [("Item", "2025", "2024"), ("Sales", "", "7,491"), ("Grants", "12", "")]

    assert rows(lines(table(100, printed))) == [
        "|Item|2025|2024|",
        "|Sales||7,491|",
        "|Grants|12||",
    ]


def test_a_currency_sign_joins_its_figure(lines):
    printed = [("Sales", "$", "8,420", "$", "7,491"), ("Costs", "", "5,894", "", "5,318")]

    assert rows(lines(table(100, printed, (72, 220, 250, 320, 350)))) == [
        "|Sales|$ 8,420|$ 7,491|",
        "|Costs|5,894|5,318|",
    ]


def test_a_header_of_several_lines_is_one_row_and_can_be_found(agent, make):
    printed = [
        ("", "Retained", "Treasury"),
        ("(Millions)", "Earnings", "Stock"),
        ("Start", "9", "4"),
    ]
    file = make(table(100, printed, leading=12))

    assert rows(agent.lines(file)) == [
        "|(Millions)|Retained Earnings|Treasury Stock|",
        "|Start|9|4|",
    ]
    assert len(agent.find(file, "Treasury Stock")["matches"]) == 1


def test_a_header_over_several_columns_is_not_joined_to_one_of_them(lines):
    printed = [("", "North", "", "South", ""), ("", "Gas", "Oil", "Gas", "Oil"), ("May", *"1234")]

    written = rows(lines(table(100, printed, (72, 150, 200, 250, 300), leading=12)))

    assert written == ["||North||South||", "||Gas|Oil|Gas|Oil|", "|May|1|2|3|4|"]


def test_a_header_over_two_years_is_not_joined_to_the_first(lines):
    printed = [
        ("", "Interest", "Value", ""),
        ("", "rate", "2025", "2024"),
        ("Note", "2.1", "9", "8"),
    ]

    written = rows(lines(table(100, printed, (72, 150, 250, 300), leading=12)))

    assert written[:2] == ["||Interest rate|Value||", "|||2025|2024|"]


def test_a_lone_word_over_a_column_stays_with_it(lines):
    printed = [("", "", "After"), ("2026", "2027", "2027"), ("745", "130", "890")]

    assert rows(lines(table(100, printed, leading=12)))[0] == "|2026|2027|After 2027|"


def test_a_cell_that_wraps_stays_in_its_row(lines):
    start = "The form of the award is taken over from our"
    printed = [("(10.1)", start), ("", "Form 8-K of May"), ("(10.2)", "The plan")]

    written = rows(lines(table(100, printed, (72, 150), leading=12)))

    assert written == [f"|(10.1)|{start} Form 8-K of May|", "|(10.2)|The plan|"]


def test_a_first_row_of_words_is_not_taken_for_more_of_the_header(lines):
    printed = [("", "Plan A", "Plan B"), ("Type", "Fixed", "Floating"), ("Rate", "4.1", "3.9")]

    assert rows(lines(table(100, printed, leading=12)))[1] == "|Type|Fixed|Floating|"


def test_a_new_row_of_years_starts_a_new_table(lines):
    first = table(100, [("Item", "Gross", "Net"), ("Sales", "9", "8")])
    second = table(145, [("Shares", "2025", "2024"), ("Issued", "70", "60")], (72, 300, 400))

    assert rows(lines(first + second))[2:] == ["|Shares|2025|2024|", "|Issued|70|60|"]


def test_a_caption_is_not_a_row(lines):
    caption = [(72, 84, "Table 4:"), (140, 84, "Orders by region")]

    written = lines(caption + table(100, [("Region", "May", "June"), ("West", "9", "8")]))

    assert written[:2] == ["Table 4: Orders by region", "|Region|May|June|"]


def test_what_was_typed_into_a_form_stands_by_its_label(agent, make):
    file = make(by=lambda path: shutil.copy(resource_path("sample.pdf"), path))

    [match] = agent.find(file, "Example Cable Works")["matches"]

    lines = agent.lines(file, match["page"])

    assert match["source"] == "formField"
    assert match["context"].startswith("|Supplier|Example Cable Works|")
    assert {"Yes The delivery was inspected", "The delivery was disputed"} <= {*lines}
    assert "Approved for payment" in lines, "a stamp is no heading"


def test_a_page_too_large_for_one_answer_comes_in_parts(agent, make):
    # Quotation marks swell fourfold on the wire.
    row = "(" + 'a"""""""""' * 100 + ") '"
    content = f"BT /helv 9 Tf 30 TL 20 5900 Td {' '.join([row] * 180)} ET"
    file = make(content, by=raw_pdf, MediaBox="[0 0 4000 6000]")

    answers = agent.follow("read_pages", filePath=file)
    sent = agent.result("read_pages", filePath=file).model_dump_json(exclude_none=True).encode()

    assert 500 * 1024 < len(sent) <= 512 * 1024
    assert [answer.get("truncationReason") for answer in answers] == ["maxPayloadBytes", None]
    assert "".join(answer["pages"][0]["markdown"] for answer in answers).count('"') == 180 * 900


@pytest.fixture(scope="module")
def real(shared, make):
    return lambda name: make(by=lambda path: shutil.copy(shared / "corpus" / name, path))


@pytest.mark.parametrize(
    ("name", "page", "line"),
    [
        (
            "3m-10k-2018.pdf",
            60,
            "|Purchases of property, plant and equipment (PP&E)|(1,577)|(1,373)|(1,420)|",
        ),
        ("3m-10k-2018.pdf", 59, "|Supplemental share information|2018|2017|2016|"),
        ("3m-10k-2018.pdf", 60, "### Consolidated Statement of Cash Flows"),
        ("pepsico-credit-agreement.pdf", 22, "### Section 2.01 The Advances."),
        ("dpr-paper-two-column.pdf", 5, "### 5.1 Main Results"),
        ("hebrew-indicators-table.pdf", 1, "||2009|2010|2011|2012|2013|2014|"),
        ("japanese-earnings-tables.pdf", 1, "|剰余金の配当|||△525||△525|"),
        ("mixed-finland-report.pdf", 5, "|Country|ISCED 0-2|ISCED 3-4|ISCED 5-6|"),
        ("form-filled-job-application.pdf", 1, "|Last name:|Garzas|"),
    ],
)
def test_real_pages(agent, real, name, page, line):
    assert line in agent.lines(real(name), page)


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("3m-10k-2018.pdf", 59),
        ("federal-register-three-column.pdf", 1),
        ("health-survey-rotate-180.pdf", 1),
        ("japanese-earnings-tables.pdf", 1),
        ("form-filled-job-application.pdf", 1),
    ],
)
def test_no_page_is_ruled_out_for_a_line_that_its_markdown_has(engine, shared, name, page):
    text = PageText(engine.open(shared / "corpus" / name).page(page))

    def ruled_out(line):
        query = MarkdownQuery(line[:200], case_sensitive=True, whole_line=False)
        return not may_hold_match(text.page.survey, [query])

    assert text.lines and not [
        line.text for line in text.lines if line.text and ruled_out(line.text)
    ]
