import json

import pytest
from msgspec import to_builtins

from pdfvision_gui.formats.reports.matches import match_report
from pdfvision_gui.services.export.proof import render_proof

REPORT = "3m-10k-2018"


@pytest.fixture(scope="module")
def corpus(engine, shared):
    return lambda name: engine.open(shared / "corpus" / f"{name}.pdf")


def test_the_shared_claims(shared, corpus, find):
    for case in json.loads((shared / "claims/figures.json").read_text("utf-8")):
        hits = find(corpus(REPORT), case["query"], [case["page"]])
        if case["kind"] == "figure-absent":
            assert hits == [], case["id"]
            continue
        [hit] = (hit for hit in hits if hit.bbox.padded(2).contains(*case["point"]))
        for key, wanted in case["figure"].items():
            assert wanted in to_builtins(match_report(hit).figure)[key], case["id"]


@pytest.mark.parametrize(
    ("name", "page", "claim", "label", "header", "in_proof"),
    [
        (REPORT, 14, "$7.72", "Per share of 3M common stock: Net", "2015", "except per share"),
        (REPORT, 39, "$1.37bn", "Total Company", "Capital Spending 2017", "Geographic Area"),
        (REPORT, 92, "$15.9 billion", "at end of year", "United States 2018", "(Millions)"),
        (REPORT, 101, "-$305 million", "Foreign currency", "Pretax Gain", "December 31, 2017"),
        (REPORT, 127, "$2.21", "basic", "2017 First Quarter", "Quarterly Data"),
        (REPORT, 59, "367,457,888", "Ending balance", "2018", "Treasury stock"),
        (REPORT, 122, "36.2 million", "", "2017 Number of Options", "(Options in thousands)"),
        ("budget-table-rotate-90", 1, "$566 billion", "Social Security", "2011", "In billions"),
        ("dpr-paper-two-column", 5, "94.1%", "Multi BM25 + DPR", "Top-100 TREC", "Table 2"),
        ("federal-register-three-column", 6, "$767k", "Stabilizer", "Cost on U.S.", "$6,715"),
        ("japanese-earnings-tables", 1, "¥18.7 billion", "当期末残高", "純資産合計", "百万円"),
        ("liabilities-table-cropbox", 1, "Rs 40.45 billion", "Andhra", "Market Loans", "Billion"),
        ("mixed-finland-report", 4, "29.7%", "1995", "Finland 15-24", "(in %)"),
    ],
)
def test_a_claim_is_found_and_proved(corpus, find, name, page, claim, label, header, in_proof):
    document = corpus(name)

    hit = find(document, claim, [page])[0]

    assert label in hit.detail.row_label
    assert header in hit.detail.column_header
    strips = render_proof(document, hit, scale=1).strips
    assert in_proof in " ".join(document.page(s.page).text_in(s.region) for s in strips)
