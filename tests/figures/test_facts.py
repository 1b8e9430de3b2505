import threading
from concurrent.futures import CancelledError
from decimal import Decimal

import pytest

from pdfvision_gui.core.facts.fact import Statement
from pdfvision_gui.core.facts.names import abbreviations_in, company_named
from pdfvision_gui.core.periods.period import Period
from pdfvision_gui.services import facts as service
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.facts import document_facts, fact_hit, facts_on, figure_at
from tests.figures.sketches import scanned

COVER = """
    For the fiscal year ended June 30, 2023

    Acme Tape Corporation
    (Exact name of registrant as specified in its charter)
    """
BALANCE_SHEET = """
    Consolidated Balance Sheets

    (In millions, except per share)          2023          2022
    Current liabilities:
      Accounts payable                    $ 1,204       $ 1,110
      Short-term debt                         (35)            —
                                            1,169         1,110
    Book value per share                    12.40         11.95
    """


@pytest.fixture
def facts(sketch):
    """Those of the pages after the cover, by their printed text."""

    def read(*pages, cover=COVER):
        found = document_facts(sketch(cover, *pages)).facts
        return {fact.text.removeprefix("$ "): fact for fact in found}

    return read


def test_a_cell_has_its_subject_period_unit_and_sign(facts):
    found = facts(BALANCE_SHEET)

    debt = found["(35)"]
    assert debt.subject == "Current liabilities > Short-term debt"
    assert (debt.value, debt.step, debt.unit.currency) == (-35_000_000, 1_000_000, "$")
    assert (debt.period, debt.statement) == (Period("2023-06-30"), Statement.BALANCE_SHEET)
    assert (found["—"].nil, found["—"].value) == (True, 0)
    assert (found["12.40"].value, found["12.40"].per_share) == (Decimal("12.40"), True)
    assert found["1,169"].label == "Current liabilities"


def test_a_quarter_is_not_the_half_year_beside_it(facts):
    found = facts(
        """
                          «Three Months Ended»                «Six Months Ended»
                             «December 31,»                     «December 31,»
        (Millions)       2022      2021    Change          2022      2021    Change
        Sales         $ 4,101   $ 3,902        5%       $ 8,003   $ 7,704        4%
        Costs           2,205     2,506      (12)         4,307     4,908      (13)
        """
    )

    assert found["4,101"].period == Period("2022-12-31", 3)
    assert found["4,908"].period == Period("2021-12-31", 6)
    change = found["(13)"]
    assert (change.value, change.change, change.period) == (-13, True, Period("2022-12-31", 6))


def test_periods_may_run_down_the_rows(facts):
    found = facts(
        """
        Consolidated Statement of Changes in Equity

        (In millions)                        Capital     Reserves
        Balance at June 30, 2021               $ 400      $ 1,500
        Net income                                 —          210
        Balance at June 30, 2022                 401        1,710
        Net income                                 —          330
        Balance at June 30, 2023                 402        2,040
        """
    )

    assert found["1,500"].period == Period("2021-06-30")
    assert found["210"].period == Period("2022-06-30", 12)
    assert (found["330"].period, found["330"].column) == (Period("2023-06-30", 12), "Reserves")


def test_opening_and_closing_cash_are_points_in_time(facts):
    found = facts(
        """
        Statement of Cash Flows

        (In thousands)                          2023         2022
        Net increase in cash                   $ 120         $ 75
        Cash at beginning of year                575          500
        Cash at end of year                      695          574
        """
    )

    periods = [found[text].period for text in ("120", "575", "695")]
    assert periods == [Period("2023-06-30", 12), Period("2022-06"), Period("2023-06-30")]


def test_a_year_over_a_column_is_the_fiscal_year_that_the_title_dates(facts):
    found = facts(
        """
        Consolidated Balance Sheets
        At January 1, 2023 and January 2, 2022

        (In millions)            2022         2021
        Cash                 $ 14,127     $ 14,487
        Stocks                 12,483       10,387
        """,
        cover="For the fiscal year ended January 1, 2023",
    )

    assert found["12,483"].period == Period("2023-01-01")
    assert found["10,387"].period == Period("2022-01-02")


def test_a_year_in_a_name_is_no_period_and_no_figure(facts):
    found = facts(
        """
        (In millions)             Maturity       June 30, 2023     June 30, 2022
        Notes due 2031                2031             $ 1,750           $ 1,740
        Term loan                     2026               1,200             1,300
        """
    )

    assert found["1,750"].period == Period("2023-06-30")
    assert "2031" not in found


def test_the_figures_in_a_label_take_the_periods_of_its_columns(facts):
    found = facts(
        """
        (In millions)                                        June 30, 2023     June 30, 2022
        Receivables, less allowances of $95 and $103               $ 5,020           $ 4,911
        Stocks                                                       4,366             4,034
        """
    )

    assert (found["$103"].value, found["$103"].period) == (103_000_000, Period("2022-06-30"))


def test_a_share_of_sales_is_a_percentage_under_any_unit_line(facts):
    found = facts(
        """
        Prices rose in the first quarter of the year, and stayed there until its very end.

                                   «2023»                     «2022»
        (In millions)       Amount    Percent to Sales    Amount    Percent to Sales
        Sales             $ 25,530               100.0  $ 24,020               100.0
        Costs                8,212                32.2     7,919                33.0
        """
    )

    assert (found["32.2"].value, found["32.2"].unit.measure) == (Decimal("32.2"), "percent")
    assert found["8,212"].period == Period("2023-06-30", 12)


def test_a_sentence_gives_a_fact_for_each_figure_under_its_heading(facts):
    found = facts(
        """
        INDUSTRIAL SEGMENT

        Net sales fell 3.5% to $31.7 billion in fiscal 2023, from $32.8 billion, as the
        customers in most of our markets ran their stocks down.
        """
    )

    assert [(f.label, f.value, f.period.end, f.change) for f in found.values()] == [
        ("Net sales", Decimal("-3.5"), "2023-06-30", True),
        ("Net sales", 31_700_000_000, "2023-06-30", False),
        ("Net sales", 32_800_000_000, "2022-06", False),
    ]
    assert found["3.5%"].headings[-1] == "INDUSTRIAL SEGMENT"


def test_a_heading_dates_the_sentences_under_it(facts):
    found = facts("FOURTH QUARTER RESULTS\n\nNet sales were $3.2 billion, helped by higher prices.")

    assert found["$3.2 billion"].period == Period("2023-06-30", 3)


def test_a_page_by_itself_has_the_facts_that_it_has_in_the_document(sketch):
    rule = "Notes to the accounts\n\nTabular dollars are in millions. We round all of them."
    table = """
        Stocks are valued at the lower of their cost and the price that they would fetch.

                               2023         2022
        Raw materials       $ 2,388      $ 2,366
        Finished goods        2,842        2,742
        """
    document = sketch(COVER, rule, "Nothing.", table)

    alone = [(fact.value, fact.period) for fact in facts_on(document, 4)]

    assert alone[0] == (2_388_000_000, Period("2023-06-30", 12))
    assert alone == [(f.value, f.period) for f in document_facts(document).facts if f.page == 4]


def test_a_hit_boxes_the_label_the_header_and_the_unit_line(sketch):
    document = sketch(COVER, BALANCE_SHEET)
    fact = next(fact for fact in document_facts(document).facts if fact.text == "(35)")

    hit = fact_hit(document, fact)

    words = {clue.role: document.page(2).text_in(clue.box) for clue in hit.figure.clues}
    assert words == {
        "label": "Short-term debt",
        "header": "2023",
        "unit": "(In millions, except per share)",
    }
    assert (hit.text, hit.sha256) == ("(35)", document.file.sha256)
    assert figure_at(document, 2, *hit.bbox.centre) == hit
    assert figure_at(document, 2, 5, 5) is None


def test_facts_come_from_the_cache_the_second_time(sketch, monkeypatch):
    path = sketch(COVER, BALANCE_SHEET).file.path
    with Engine() as first:
        read = document_facts(first.open(path))
    monkeypatch.delattr(service, "PageFactReader")

    with Engine() as second:
        assert document_facts(second.open(path)) == read
    assert read.company == "Acme Tape Corporation"


def test_a_cancelled_reading_is_not_kept_as_if_it_were_whole(sketch):
    document, cancel = sketch(COVER, BALANCE_SHEET), threading.Event()
    cancel.set()

    with pytest.raises(CancelledError):
        document_facts(document, cancel=cancel)

    assert len(document_facts(document).facts) == 8


def test_a_scan_that_was_not_read_is_named(engine, sketch):
    found = document_facts(engine.open(scanned(sketch(BALANCE_SHEET).file.path, dpi=72)))

    assert (found.facts, found.unread_pages) == ((), (1,))


@pytest.mark.parametrize(
    "cover",
    [
        "Commission file number 1-3285\nAcme Tape Inc.\nNew York Stock Exchange, Inc.",
        "Zurich, May 2 - Acme Tape Inc. (NYSE: ACT) said today",
        "DOCUMENTS INCORPORATED BY REFERENCE\nAcme Tape Inc. makes tape.",
    ],
)
def test_the_company_is_read_from_the_cover(cover):
    assert company_named([cover]) == "Acme Tape Inc."


def test_an_abbreviation_is_defined_by_the_words_with_its_initials():
    text = "Our Corporate & Investment Bank (“CIB”) and its return on equity (ROE) rose (SEE)."

    assert dict(abbreviations_in(text)) == {
        "CIB": "Corporate & Investment Bank",
        "ROE": "return on equity",
    }
