"""The PDFs that the tests' server offers."""

import pymupdf

from tests.pdfs import column, text_pdf
from tests.scans import picture_of, png, typeset

HEADING = {"fontsize": 18, "fontname": "hebo"}
WAREHOUSES = [
    "Customers placed more orders than in any earlier year, and nearly all of them were paid on",
    "time. Returns stayed below two in a hundred. The number of orders rose to 11,245, with an",
    "average value of EUR 350. The two warehouses became a single one in Rotterdam in March.",
]
OUTLOOK = [
    "Revenue should grow by 4% to 6% in 2026. From April a second carrier serves the West, so",
    "that fewer parcels are late. Spending of EUR 240,000 is planned, mostly in Rotterdam.",
]


def table(top, rows, lefts=(72, 250, 350), leading=16):
    return [
        (left, top + leading * index, cell)
        for index, row in enumerate(rows)
        for left, cell in zip(lefts, row, strict=True)
        if cell
    ]


def annual_report(path):
    regions = [
        ("Region", "Revenue", "Orders"),
        ("North", "1,210", "3,400"),
        ("West", "980", "2,815"),
    ]
    return text_pdf(
        path,
        [
            (72, 80, "Annual Report 2025", {**HEADING, "fontsize": 24}),
            (72, 120, "Prepared for the owners of Example Trading."),
            (72, 160, "1. Summary", {**HEADING, "fontsize": 13}),
            *column(72, 190, WAREHOUSES),
        ],
        [
            (72, 80, "2. Regions", HEADING),
            *table(120, regions),
            (72, 200, "Sales in the West fell (by 3.5%), as 3. Risks explains."),
        ],
        [(72, 80, "3. Risks", HEADING), (72, 120, "One carrier serves all of the West.")],
        [(72, 80, "4. Outlook", HEADING), *column(72, 120, OUTLOOK)],
    )


def with_scans(path, *pages):
    """A page is a line of text, None for a blank one, or a list of lines to show as a scan."""
    document = pymupdf.open()
    for content in pages:
        page = document.new_page(width=400, height=200)
        if isinstance(content, list):
            page.insert_image(page.rect, stream=png(picture_of(typeset(content))))
        elif content:
            page.insert_text((30, 50), content, fontsize=10)
    document.save(path, deflate=True)
    return path


def supply_agreement(path):
    return with_scans(
        path,
        "The supplier pays a penalty for each late delivery.",
        [
            "Invoices are due within thirty days of receipt.",
            "After a late delivery the buyer may hold back",
            "one tenth of the price until the goods arrive.",
        ],
        "Either party may end this agreement in writing.",
    )
