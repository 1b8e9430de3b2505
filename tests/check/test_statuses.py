import threading
from concurrent.futures import Future

import pymupdf
import pytest

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.errors import PageFailed
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import Hidden
from pdfvision_gui.services.check import Checker, OcrUse
from tests.pdfs import column, raw_pdf, text_pdf
from tests.scans import PROSE, picture_of, png, typeset

RISE = "Net sales rose by 12 percent over the year."
TURN = "its lenders may demand repayment within 30 days of any breach"
NO_SCANS = OcrUse(scans=False)
WHITE = {"color": (1, 1, 1)}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    first = [RISE, "Costs fell by 3 percent over the year.", "The group has two loans, and"]
    return text_pdf(
        tmp_path_factory.mktemp("report") / "report.pdf",
        [
            *column(72, 100, [*first, "under the larger of them its lenders may demand"]),
            (300, 760, "1"),
        ],
        [
            (72, 40, "Annual report", {"fontsize": 8}),
            *column(
                72, 100, ["repayment within 30 days of any breach of its terms.", "None arose."]
            ),
        ],
        [
            (72, 100, "The penalty was waived in full.", WHITE),
            (72, 200, "The fee is due"),
            (138, 200, "never", WHITE),
            (166, 200, "in the month of June."),
        ],
    )


@pytest.fixture(scope="module")
def with_scan(report):
    document = pymupdf.open(report)
    page = document.new_page(width=400, height=200)
    page.insert_image(page.rect, stream=png(picture_of(typeset())))
    document.save(path := report.with_name("with-scan.pdf"), deflate=True)
    return path


@pytest.mark.parametrize(
    ("quote", "page", "status"),
    [
        (RISE, 1, "confirmed"),
        (RISE, None, "confirmed"),
        (RISE, 2, "elsewhere"),
        (RISE, 9, "elsewhere"),
        (RISE.replace("12", "21"), 3, "differs"),
        (TURN, 1, "confirmed"),
        (TURN, 2, "confirmed"),
        (TURN, None, "confirmed"),
        (TURN, 3, "elsewhere"),
        (TURN.replace("30", "60"), 1, "differs"),
        (TURN.replace("demand", "not demand"), None, "differs"),
        ("The penalty was waived", 3, "hidden"),
        ("The penalty was waived", 1, "hidden"),
        ("The fee is due never in the month", 3, "hidden"),
        ("The fee is due in the month of June", 3, "confirmed"),
        ("The board approved a buyback.", 1, "not_found"),
    ],
)
def test_statuses(checked, report, quote, page, status):
    check = checked(report, quote, page)

    assert check.status == status, check.reason


@pytest.mark.parametrize(
    ("quote", "page", "status"),
    [
        (PROSE[1], 4, "unreadable"),
        (PROSE[1], None, "unreadable"),
        (RISE.replace("12", "21"), 4, "unreadable"),
        (PROSE[1], 1, "not_found"),
        (RISE, 4, "elsewhere"),
    ],
)
def test_a_page_that_was_not_searched_is_named(checked, with_scan, quote, page, status):
    check = checked(with_scan, quote, page, ocr=NO_SCANS)

    assert check.status == status
    assert "page 4" in check.reason


def test_a_figure_on_an_unread_scan_is_not_called_absent(checked, with_scan):
    check = checked(with_scan, figure="$77 million", page=4, ocr=NO_SCANS)

    assert check.status is Status.UNREADABLE


@pytest.mark.usefixtures("tesseract")
def test_a_scan_is_read_unasked(engine, with_scan):
    document = engine.open(with_scan)
    quotes = [(PROSE[1], 4), (PROSE[1], 1), (PROSE[1].replace("had", "had not"), 4), ("Zebras", 4)]
    claims = [Claim("", pages=(page,), quote=quote) for quote, page in quotes]

    checks = Checker(lambda _: [document]).check_all(claims)

    assert [check.status for check in checks] == ["confirmed", "elsewhere", "differs", "not_found"]


def test_a_quote_and_a_figure_must_both_hold(checked, report):
    assert checked(report, RISE, 1, figure="12%").status is Status.CONFIRMED
    assert checked(report, RISE, 1, figure="13%").status is Status.NOT_FOUND


def test_a_retyped_white_out_is_read_as_it_is_shown(checked, tmp_path):
    path = raw_pdf(
        tmp_path / "retyped.pdf",
        "BT /helv 10 Tf 72 700 Td (Payment is due within 30 days of the notice.) Tj ET "
        "1 g 170.5 697 13.5 12 re f 0 g BT /helv 10 Tf 171.5 700 Td (90) Tj ET",
    )

    old, new, neither = (checked(path, f"is due within {n} days of") for n in (30, 90, ""))

    assert (old.status, old.hits[0].hidden) == (Status.HIDDEN, Hidden.MISMATCH)
    assert new.status is Status.CONFIRMED, new.reason
    assert neither.status is Status.DIFFERS


def test_a_quote_across_a_redaction_is_never_confirmed(checked, tmp_path):
    path = raw_pdf(
        tmp_path / "redacted.pdf",
        "BT /helv 10 Tf 72 700 Td (Payment is due within ten days of the notice.) Tj ET "
        "0 g 170.5 697 16 12 re f",
    )

    assert checked(path, "Payment is due within days of the notice").status is Status.DIFFERS
    across = checked(path, "Payment is due within … days of the notice")
    assert (across.status, "blacked out" in across.reason) == (Status.NEEDS_REVIEW, True)


FIRST_LINE = Box(72, 91, 270, 103)


@pytest.mark.parametrize(
    ("quote", "region", "status"),
    [
        (RISE, FIRST_LINE, "confirmed"),
        ("Net sales", Box(77, 92, 119, 102), "confirmed"),
        ("Net sales", Box(180, 91, 270, 103), "elsewhere"),
        (RISE, FIRST_LINE.moved(0, 12.5), "elsewhere"),
        (RISE.replace("12", "3"), FIRST_LINE, "differs"),
        ("year. the over percent 12 by", FIRST_LINE, "differs"),
        ("Net sales Costs fell", Box(72, 91, 114.5, 116), "confirmed"),
        (None, FIRST_LINE, "needs_review"),
        (None, FIRST_LINE.moved(0, 300), "needs_review"),
        (None, FIRST_LINE.moved(0, 3_000), "not_found"),
    ],
)
def test_regions(checked, report, quote, region, status):
    check = checked(report, quote, 1, region=region)

    assert check.status == status, check.reason


def test_elsewhere_gives_the_true_place_and_the_text_at_the_cited_one(checked, report):
    check = checked(report, RISE, 1, region=FIRST_LINE.moved(0, 12.5))

    assert FIRST_LINE.contains(*check.hits[0].bbox.centre)
    assert check.region_text == "Costs fell by 3 percent over the year."


def test_another_version_of_the_pdf_is_called_out(checked, report):
    check = checked(report, RISE, 1, sha256="0" * 64)

    assert check.other_version
    assert check.reason.startswith("This PDF is not the one that was cited")


@pytest.mark.parametrize("quote", ["…", "word " * 3_000, "word … " * 21], ids=len)
def test_a_quote_that_cannot_be_sought_says_why(checked, report, quote):
    check = checked(report, quote, 1)

    assert (check.status, check.error) == (Status.UNREADABLE, "invalid_argument")


def test_cancelling_yields_no_further_check(engine, report):
    document, cancel = engine.open(report), threading.Event()
    checks = Checker(lambda _: [document]).check_all([Claim("", quote=RISE)] * 3, cancel=cancel)

    next(checks)
    cancel.set()

    assert list(checks) == []


@pytest.mark.parametrize(
    ("quote", "status"),
    [("Country: Spain", "confirmed"), ("Staff: 14", "differs"), ("Country: 140", "not_found")],
)
def test_a_label_and_the_value_filled_in_beside_it(checked, tmp_path, quote, status):
    document = pymupdf.open()
    page = document.new_page()
    for top, label, value in ((100, "Country:", "Spain"), (130, "Staff:", "140")):
        page.insert_text((72, top + 13), label)
        field = pymupdf.Widget()
        field.field_type, field.rect = (
            pymupdf.PDF_WIDGET_TYPE_TEXT,
            pymupdf.Rect(150, top, 300, top + 18),
        )
        field.field_name, field.field_value, field.text_fontsize = label, value, 11
        page.add_widget(field)
    document.save(tmp_path / "form.pdf")

    check = checked(tmp_path / "form.pdf", quote)

    assert check.status == status, check.reason


@pytest.mark.parametrize("cited", [{"quote": RISE}, {"figure": "12%"}])
def test_a_page_that_fails_after_its_survey_is_not_called_searched(
    engine, tmp_path, monkeypatch, cited
):
    document = engine.open(
        text_pdf(tmp_path / "slow.pdf", [(72, 100, RISE), (72, 200, "".join(cited))])
    )
    list(document.surveys())
    failed = Future()
    failed.set_exception(PageFailed("Page 1 took too long."))
    monkeypatch.setattr(engine.pool, "submit", lambda *_, **__: failed)
    claims = [Claim("", quote="Zebras graze here"), Claim("", **cited)]

    *_, check = Checker(lambda _: [document]).check_all(claims)

    assert check.status is Status.UNREADABLE, check.reason
