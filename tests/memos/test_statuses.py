"""Each memo is followed by the status of each of its figures: + confirmed, - differs, ? neither."""

import pytest

from pdfvision_gui.core.claims.model import Status

MARKS = {Status.CONFIRMED: "+", Status.DIFFERS: "-"}

PRINTED = [
    ("Revenue was $8.42 billion in 2023.", "+"),
    ("The top line grew to $8.4bn from $7.5bn.", "++"),
    ("Capex was $828 million, and OCF $1,568m.", "++"),
    ("Diluted EPS was $3.04, against $2.39 a year earlier.", "++"),
    ("It paid a dividend of 108 cents a share.", "+"),
    ("Receivables were $1,238 million and net PP&E was $5,629 million.", "++"),
    ("Long-term debt was $2,947 million.", "+"),
    ("On an adjusted basis, operating income was $1,465 million.", "+"),
    ("TGS had sales of $5.2 billion.", "+"),
    ("Tape and Glue Systems and Optical Films sold $5.2bn and $3.2bn, respectively.", "++"),
    ("The company had about 41,000 employees.", "+"),
    ("Sales were more than $8 billion.", "+"),
    ("Acme is buying Lumen Glass for $47.25 a share.", "+"),
    ("In USD billions, revenue was $8.42.", "+"),
    ("Capex of $828 million dragged cash down to $764 million.", "++"),
    ("| $m | 2022 | 2023 |\n|---|---|---|\n| R&D | 471 | 514 |", "++"),
    ("## 1. In 2022\n\nSales were $7,490 million.", "+"),
    ("Sales rose to $8.4bn from $7.5bn in 2022.\n\n- Inventories: $1,459m", "+++"),
    ("Interest was $173 million. Tax was only $248 million.", "++"),
    ("Operations generated $1,568 million in cash.", "+"),
    ("It produced $1,568 million from operations and invested $828m in PP&E.", "++"),
    ("Sales rose 12% on last year's $7,490 million.", "++"),
    ("It spent $239 million buying back stock.", "+"),
    ("Films sold $3,206 million.", "+"),
    ("R&D kept growing, reaching $514 million.", "+"),
    ("Total assets went from $8,458 million to $9,090 million.", "++"),
    ("Sales were $8,420m (2022: $7,490m).", "++"),
    ("Interest expense added $173 million.", "+"),
    ("Acme repurchased 3 million shares for $239 million.", "?+"),
    ("Quick assets consist of cash of $764 million and receivables of $1,238 million.", "++"),
    ("Debt for the deal pushed interest expense up to $173 million.", "+"),
    ("It reinvested $828 million in property and equipment.", "+"),
    ("Adjusted operating income was $1,465m, GAAP $1,347m.", "++"),
    ("In 2023 and 2022 it paid $317m and $284m, respectively, in dividends.", "++"),
    ("Sales have grown since 2021, when they were $7,112 million.", "+"),
    ("Optical Films sales were $3,206 million and inventories $1,459 million.", "++"),
]

CALCULATED = [
    ("Sales grew 12.4%, or $930 million.", "++"),
    ("Sales are up $930 million, at $8.42 billion.", "++"),
    ("The operating margin widened 150bps to 16.0%.", "++"),
    ("Optical Films made up 38% of sales.", "+"),
    ("Optical Films made up nearly two-fifths of sales.", "+"),
    ("Free cash flow was $740 million. Dividends absorbed 43% of that.", "++"),
    ("Interest expense was covered 7.8x by operating income.", "+"),
    ("It paid $317m in dividends and $239m for buybacks, a combined $556m.", "+++"),
    ("Total debt was $3,359 million, and the current ratio 1.93.", "++"),
    ("Sales grew at a CAGR of 8.8% from 2021 to 2023.", "+"),
    ("ROA = $912 / (($9,090 + $8,458) / 2) = 10.4%", "++++"),
    ("EBITDA = $1,347 (operating income) + $387 (depreciation and amortization) = $1,734", "+++"),
    ("We want cost of sales as a % of revenue.\n\nFY2022: $4,644 / $7,490 = 62.0%", "+++"),
    ("Gross profit was $3,284 million ($8,420 million - $5,136 million).", "+++"),
    ("Interest expense was $173m, so operating income covered it 7.8 times.", "++"),
    ("Net income was $926 million, 1.3 times the 2021 figure.", "++"),
    ("The dividend was raised 12.5% to $1.08.", "++"),
    ("SG&A was 16.9% of sales, 30bps better.", "++"),
    ("Optical Films held up well. It made up 38% of sales.", "+"),
    ("Optical Films grew 22%. It now supplies 38% of the company's sales.", "++"),
    ("As a percentage of sales, SG&A was 16.9%.", "+"),
    ("SG&A rose more slowly than sales, by 10.4%.", "+"),
    ("Cash ($764m) and inventories ($1,459m) together make up 24% of total assets.", "+++"),
    ("Sales were 18% above the $7,112 million of 2021. Cash was $764 million.", "+++"),
    ("Interest expense was $173m, which eats 13% of operating income.", "++"),
    ("| | Operating income | y/y |\n|-|-|-|\n|Acme|1,347|+24%|", "++"),
    ("OCF was $1,568 million, and dividends of $317 million consumed 20% of it.", "+++"),
    ("| | 2023 | Change | 2022 | Change |\n|-|-|-|-|-|\n|Sales|8,420|+12%|7,490|+5%|", "++++"),
]

WRONG = [
    ("2023 revenue was $7,490 million.", "-"),
    ("Capex was $514 million.", "-"),
    ("Sales were $8,240 million.", "-"),
    ("Sales were $8.42 million.", "-"),
    ("Sales were €8.42 billion.", "-"),
    ("Sales were $8.0 billion.", "-"),
    ("Acme lost $912 million.", "-"),
    ("Sales fell 12.4%.", "-"),
    ("Cash rose to $764 million.", "-"),
    ("Interest expense improved 16%.", "-"),
    ("The operating margin was 12.4%.", "-"),
    ("Optical Films had sales of $8,420 million.", "-"),
    ("Adjusted operating income was $1,347 million.", "-"),
    ("Operating income was $1,465 million.", "-"),
    ("Net income attributable to Acme was $926 million.", "-"),
    ("Diluted EPS was $3.11.", "-"),
    ("Net PP&E was $9,873 million.", "-"),
    ("Gross profit was $188 million.", "-"),
    ("Inventories were $142 million.", "-"),
    ("The company had 43,100 employees.", "-"),
    ("Net margin = $912 / $7,490 in 2023 = 12.2%", "+--"),
    ("Working capital = $3,461 - $1,796 = $1,765", "++-"),
    ("Diluted EPS was $3.00.", "-"),
    ("Sales fell 12.5%.", "-"),
    ("Sales were up 12% y/y, and EPS of $3.04 compares with $3.04.", "++-"),
    ("As a percentage of sales, SG&A was 10.4%.", "-"),
    ("Acme generated $740 million from operations.", "-"),
    ("Sales fell 12.4% to $8,240 million.", "--"),
]

UNSURE = [
    ("We estimate that sales were $8.42 billion.", "?"),
    ("Management expects sales of $8.42 billion.", "?"),
    ("Sales were not $8.42 billion.", "?"),
    ("It is false that sales were $8.42 billion.", "?"),
    ("Globex reported sales of $8.42 billion.", "?"),
    ("Online sales were $8.42 billion.", "?"),
    ("Sales in Germany were $8.42 billion.", "?"),
    ("Sales excluding Optical Films were $8,420 million.", "?"),
    ("The weather cost $1,423 million.", "?"),
    ("Sales were about $8 billion. That is $8.0 billion.", "+?"),
    ("EPS was $3.11.", "?"),
    ("In 2023 EPS was $3.04. Last year sales were $8,420 million.", "+?"),
    ("Acme earned $1,174 million.", "?"),
    ("Buybacks were $239 million in 2023, including $239 million in the fourth quarter.", "+?"),
    ("Optical Films added $3,206 million.", "?"),
    ("Buybacks were $239m, below the $425m of 2022, and dividends were $284m.", "++?"),
    ("Sales were $8,420 million. It booked a $8,420 million gain on a lawsuit.", "+?"),
    ("Sales have risen every year: $7,112 million, $7,490 million and $8,420 million.", "??+"),
    ("This was due to $25 million of cash payments.", "?"),
    ("Earnings were hit by $700 million of legal charges.", "?"),
]


def marks(checks):
    return "".join(MARKS.get(check.status, "?") for check in checks)


@pytest.mark.parametrize(("memo", "expected"), PRINTED + CALCULATED + WRONG + UNSURE)
def test_against_an_annual_report(tie_out, memo, expected):
    checks = tie_out(memo)
    assert marks(checks) == expected, [check.reason for check in checks]


@pytest.mark.parametrize(
    ("memo", "names", "expected"),
    [
        ("The net loss widened to $243 million ($1.37 per share).", ["ZENITH"], "++"),
        ("Zenith earned $243 million.", ["ZENITH"], "-"),
        ("Second-quarter sales were $2,318 million, up 12%.", ["ACME_QUARTER"], "++"),
        ("Second-quarter sales were $4,502 million.", ["ACME_QUARTER"], "-"),
        ("First-half net income was $497m.", ["ACME_QUARTER"], "+"),
        ("July 20 — Acme reported a 12% rise in Q2 sales, to $2.3bn.", ["ACME_QUARTER"], "++"),
        ("Sales were $8.4bn in 2023 and $2.3bn in Q2 2024.", ["ACME", "ACME_QUARTER"], "++"),
        ("Revenue was $8.42bn at Acme and $2.92bn at Zenith.", ["ACME", "ZENITH"], "++"),
        ("Zenith's revenue was $8.42 billion.", ["ACME", "ZENITH"], "-"),
        ("Sieve scores 73.9 on Birds, with a batch size of 256.", ["PAPER"], "++"),
        ("On Cars, Sieve scores 70.2.", ["PAPER"], "?"),
    ],
)
def test_against_other_sources(tie_out, memo, names, expected):
    checks = tie_out(memo, *names)
    assert marks(checks) == expected, [check.reason for check in checks]


@pytest.mark.parametrize(
    ("memo", "expected"),
    [
        ("The tax rate rose to 24.6%.", "+"),
        ("The tax rate fell to 24.6%.", "-"),
        ("Storms cut revenue growth by 1.5 points.", "+"),
        ("There was a write-down of $52 million on handsets.", "+"),
        ("Organic growth was 4%, and NorEx revenue was $9,310 million.", "++"),
        ("Organic revenue growth was 5%.", "?"),
        ("Management expects organic revenue to grow 1 to 2 percent in 2024.", "++"),
        ("Management expects organic revenue to grow 2 to 3 percent in 2024.", "??"),
        ("New Growth Businesses had revenues of $3,160 million.", "+"),
        ("It had 6.74 million broadband lines.", "+"),
        ("Mobile revenues were $6,150m. Demand was firm. The segment earned $1,290m.", "++"),
        ("Mobile revenues were $6,150m. In detail:\n\n- Operating income was $1,290m.", "++"),
        ("Mobile Inc.\n\nOperating income was $1,290 million.", "+"),
        ("| | Operating income |\n|-|-|\n|Mobile|1,290|\n|Total|1,860|", "++"),
    ],
)
def test_against_a_report_with_segments_and_statistics(tie_out, memo, expected):
    checks = tie_out(memo, "CARRIER")
    assert marks(checks) == expected, [check.reason for check in checks]
