import json

import pymupdf
import pytest

import pdfvision_gui
from pdfvision_gui.cli.main import main
from tests.agent.client import serving
from tests.pdfs import column, text_pdf

BOLD = {"fontname": "hebo"}
INCOME = (
    *("Net sales", "Cost of sales", "Gross profit", "Selling expenses", "Operating income"),
    *("Interest expense", "Income taxes", "Net income"),
)
BALANCE = (
    *("Cash and cash equivalents", "Accounts receivable", "Inventories", "Total current assets"),
    *("Goodwill", "Total assets", "Total current liabilities", "Long-term debt"),
)
CASH = (
    *("Net income", "Depreciation", "Inventories", "Net cash provided by operating activities"),
    *("Purchases of property, plant and equipment", "Acquisitions", "Dividends paid"),
    "Repayments of debt",
)


def statement(title, labels, year):
    lines = [(72, 72, title, BOLD), (380, 100, str(year)), (460, 100, str(year - 1))]
    for row, label in enumerate(labels):
        y = 120 + 14 * row
        lines += (72, y, label), (380, y, f"{4_100 + 37 * row:,}"), (460, y, f"{3_900 + row:,}")
    return lines


def report(path, company="Harbour Works Inc.", year=2024):
    cover = [company, "Annual Report", f"For the fiscal year ended December 31, {year}"]
    return text_pdf(
        path,
        column(72, 100, cover, leading=30),
        [
            (72, 72, "Results", BOLD),
            (72, 100, "Net sales increased primarily due to higher prices for mooring gear."),
            (72, 140, "The cash flow statement and the balance sheet follow, with their notes."),
            (72, 180, "The ferry was sold to a secret buyer.", {"color": (1, 1, 1)}),
        ],
        [(72, 72, "People", BOLD), (72, 100, "We had 1,200 employees at the end of the year.")],
        statement("Consolidated Statements of Income", INCOME, year),
        statement("Consolidated Balance Sheets", BALANCE, year),
        statement("Consolidated Statements of Cash Flows", CASH, year),
    )


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    with pdfvision_gui.open_pdf(report(tmp_path_factory.mktemp("meaning") / "a.pdf")) as pdf:
        yield pdf


@pytest.mark.parametrize(
    ("question", "page", "words"),
    [
        ("How much did they spend on plant?", 6, "Purchases of property"),
        ("What was capex in FY2024?", 6, "Purchases of property"),
        ("What is the top line?", 4, "Net sales"),
        ("Why did sales grow?", 2, "primarily due to higher prices"),
        ("How big is the workforce?", 3, "1,200 employees"),
        ("What is the inventory? Use the balance sheet.", 5, "Inventories"),
        ("Prices for moorings went up.", 2, "mooring gear"),
    ],
)
def test_the_best_passage(pdf, question, page, words):
    best = pdf.search(question, mode="meaning").matches[0]

    assert (best.page, words in best.text) == (page, True), best.text


def test_a_ratio_leads_to_the_rows_that_it_is_made_of(pdf):
    matches = pdf.search("What is the inventory turnover?", mode="meaning").matches

    assert {(m.page, m.text.split(" 4,")[0]) for m in matches[:2]} == {
        (4, "Cost of sales"),
        (5, "Inventories"),
    }


def test_the_words_that_earned_the_rank_are_boxed(pdf):
    [best, *_] = pdf.search("What about moorings?", mode="meaning").matches

    [word] = pymupdf.open(pdf.path)[1].search_for("mooring")
    assert best.bbox.x == pytest.approx(word.x0, abs=1)
    assert best.bbox.width == pytest.approx(word.width, abs=1)


def test_hidden_text_is_neither_ranked_nor_shown(pdf):
    result = pdf.search("Who is the secret buyer of the ferry?", mode="meaning")

    assert "secret" not in json.dumps(result.to_json()["matches"])


def test_only_the_chosen_pages_are_listed(pdf):
    assert {m.page for m in pdf.search("net income", mode="meaning", pages=[6]).matches} == {6}


def ranked(capsys, path, question, *flags):
    words = "--search-meaning", "--search", question, "--matches-only", "--json"
    assert main([str(path), *words, *map(str, flags)]) == 0
    return capsys.readouterr().out


def test_the_command_lists_best_first_and_crops_each(pdf, capsys, tmp_path):
    flags = "--search-limit", 3, "--render", "--render-output", tmp_path

    matches = json.loads(ranked(capsys, pdf.path, "gross margin", *flags))["matches"]

    scores = [match["score"] for match in matches]
    assert len(scores) == 3 and scores == sorted(scores, reverse=True)
    assert all(f"page-{match['page']}_" in match["image"] for match in matches)


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    report(folder / "a.pdf")
    report(folder / "b.pdf", "Orchard Mills Inc.", 2021)
    report(folder / "c.pdf", "Orchard Mills Inc.", 2024)
    return folder


def test_a_folder_is_ranked_as_one_by_company_and_year(archive, capsys):
    out = ranked(capsys, archive, "What was Orchard Mills' capex in 2024?", "--search-limit", 2)

    reports = [json.loads(line) for line in out.splitlines()]
    assert [each["file"][-5:] for each in reports] == ["c.pdf", "b.pdf", "a.pdf"]
    assert [each["totalMatches"] for each in reports] == [1, 1, 0]


def test_an_agent_can_ask_too(archive):
    with serving(archive) as agent:
        question, files = "Orchard Mills headcount in 2021", ["a.pdf", "b.pdf", "c.pdf"]
        answer = agent.call("search_meaning", query=question, filePaths=files, maxResults=1)

    [match] = answer["matches"]
    assert (match["filePath"], match["page"], answer["coverageComplete"]) == ("b.pdf", 3, True)


def test_a_statement_in_a_memo_comes_with_its_passages(pdf):
    memo = "The company raised its prices for mooring gear."

    [check] = pdfvision_gui.check_text(memo, pdf=pdf.path)

    assert (check.status, check.matches[0].page) == ("needs_review", 2)
