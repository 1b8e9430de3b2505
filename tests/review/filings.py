"""A small filing, and claims about it with one of each fault."""

import csv

import pymupdf

from tests.pdfs import column, text_pdf

SALES = "Net sales rose 12.4 percent to $8.42 billion in 2025."
DEBT = "Lenders may demand repayment within 30 days of any breach."
BREACH = "No breach of any covenant occurred during the year."
UNSEEN = "The auditors approved every related party transaction."
CLAIMS = [
    ("sales", 1, SALES, "Sales grew by double digits."),
    ("debt", 1, DEBT.replace("30", "60"), "There are two months to repay."),
    ("breach", 1, BREACH, "All covenants were met."),
    ("buyback", 2, "The board approved a share buyback programme.", "Shares will be bought."),
    ("audit", 2, UNSEEN, "The auditors agreed."),
]


def filing(path, *, sales=SALES, preface=False):
    first = column(72, 100, ["Annual report", sales, DEBT], leading=30)
    second = [(72, 100, BREACH), (72, 200, UNSEEN, {"render_mode": 3})]
    return text_pdf(path, *[[(72, 100, "A new preface")]] * preface, first, second)


RESULTS = [
    ("(Millions of dollars)", "2025", "2024"),
    ("Net sales", "8,420", "7,491"),
    ("Cost of sales", "5,894", "5,318"),
    ("Operating income", "1,310", "1,052"),
    ("Net income", "912", "721"),
]
MEMO = """# Review of 2025

Net sales were **$8,420 million** in 2025. Net income was $721 million in 2025.

The operating margin was 15.6% in 2025. The widget reserve was $1,052 million.
"""


def report(path, rows=RESULTS):
    """A cover, and a statement of income on page 2."""
    cells = [
        (x - (pymupdf.get_text_length(text) if x > 72 else 0), 130 + 20 * index, text)
        for index, row in enumerate(rows)
        for x, text in zip((72, 380, 460), row, strict=True)
    ]
    return text_pdf(
        path, [(72, 100, "Annual report 2025")], [(72, 100, "Statement of income"), *cells]
    )


def memo_file(folder, text=MEMO, name="memo.md"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def claims_file(folder, rows=CLAIMS, pdf="filing.pdf"):
    path = folder / "claims.csv"
    with path.open("w", newline="", encoding="utf-8") as stream:
        table = csv.writer(stream)
        table.writerow(["file", "id", "page", "quote", "claim"])
        table.writerows([pdf, *row] for row in rows)
    return path
