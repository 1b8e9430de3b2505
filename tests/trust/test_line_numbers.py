"""Numbers in the margin of a transcript or a pleading are no part of its text."""

import pytest

from pdfvision_gui.core.claims.model import Status
from tests.pdfs import column, text_pdf

TESTIMONY = [
    "Q. What did the mate tell you?",
    "A. He told me that the pump had",
    "stopped twice in about",
    "40 minutes that night.",
    "Q. Did you believe him?",
    "A. I saw no cause to doubt",
    "a word of it.",
    "Q. Thank you.",
]


def numbered(lines, x=60, top=80, gap=30, leading=22, font="cour"):
    """With no `gap`, number and line are one string."""
    rows = []
    for number, line in enumerate(lines, 1):
        y, style = top + leading * number, {"fontname": font}
        if gap:
            rows += [(x, y, f"{number:2}", style), (x + gap, y, line, style)]
        else:
            rows.append((x, y, f"{number:2} {line}", style))
    return rows


@pytest.mark.parametrize("font", ["cour", "tiro"])
@pytest.mark.parametrize(("gap", "leading"), [(0, 12), (0, 24), (16, 12), (40, 24)])
@pytest.mark.parametrize("case", [str, str.upper])
def test_a_quote_reads_past_the_numbers(checked, results, tmp_path, font, gap, leading, case):
    lines = numbered(map(case, TESTIMONY), gap=gap, leading=leading, font=font)
    path = text_pdf(tmp_path / "a.pdf", lines)

    assert len(results(path, "pump had stopped twice in about 40 minutes")[0].hits) == 1
    assert checked(path, "the pump had stopped twice", 1).status is Status.CONFIRMED
    assert checked(path, "the pump had 3 stopped twice", 1).status is Status.DIFFERS


def test_a_line_number_is_no_figure(checked, tmp_path):
    path = text_pdf(tmp_path / "a.pdf", numbered(TESTIMONY))

    assert checked(path, figure="7", page=1).status is Status.NOT_FOUND
    assert checked(path, figure="40", page=1).status is Status.CONFIRMED


@pytest.mark.parametrize("x", [50, 540])
def test_numbers_that_do_not_keep_step_with_the_lines(checked, tmp_path, x):
    numbers = column(x, 80, map(str, range(1, 29)), leading=24)
    order = ["The court orders that the operator shall keep the North", "Quay free of vessels."]
    path = text_pdf(tmp_path / "a.pdf", numbers + column(90, 90, order * 4, leading=19))

    assert checked(path, "keep the North Quay free", 1).status is Status.CONFIRMED
    assert checked(path, figure="17", page=1).status is Status.NOT_FOUND


def test_every_fifth_line_numbered(checked, tmp_path):
    lines = [f"and the valve is held shut by spring {name} of the" for name in "ABCDEFGHIJKLMNOP"]
    numbers = column(50, 130, ["5", "10", "15"], leading=62.5)
    path = text_pdf(tmp_path / "a.pdf", numbers + column(80, 80, lines))

    assert checked(path, "spring I of the 10 and the valve", 1).status is Status.DIFFERS
    assert checked(path, "spring I of the and the valve", 1).status is Status.CONFIRMED


@pytest.mark.parametrize("places", [(0, 1, 2, 3), (0, 2, 1, 3)])
def test_four_small_pages_are_read_in_the_order_of_their_labels(checked, tmp_path, places):
    corners = [(30, 60), (30, 260), (320, 60), (320, 260)]
    pages = [TESTIMONY[:6], ["a word of it.", *TESTIMONY[:5]], TESTIMONY[5:] + [""] * 3, [""] * 6]
    sheet = []
    for label, (place, lines) in enumerate(zip(places, pages, strict=True), 21):
        x, y = corners[place]
        sheet += [(x + 200, y, f"Page {label}"), *numbered(lines, x, y, gap=22)]

    check = checked(
        text_pdf(tmp_path / "a.pdf", sheet), "no cause to doubt a word of it. Q. What", 1
    )

    assert check.status is Status.CONFIRMED


def test_a_quote_runs_on_to_the_next_numbered_page(checked, tmp_path):
    path = text_pdf(
        tmp_path / "a.pdf", numbered(TESTIMONY[:6]), numbered(TESTIMONY[6:] + TESTIMONY[:5])
    )

    assert checked(path, "I saw no cause to doubt a word of it", 1).status is Status.CONFIRMED


@pytest.mark.parametrize(
    "cells",
    [
        [("Tolls and other dues", "412"), ("of which paid in cash", "96")] * 3,
        [("Call the meeting to order", ""), ("Approve the minutes of March", "")] * 3,
    ],
)
def test_the_numbers_of_a_table_or_a_list_stay(results, tmp_path, cells):
    labels, values = zip(*cells, strict=True)
    page = numbered(labels, font="helv") + column(400, 102, values, leading=22)

    [hit] = results(text_pdf(tmp_path / "a.pdf", page), f"3 {labels[2]}")[0].hits

    assert hit.context == f"3 {labels[2]} {values[2]}".strip()
