from datetime import date

import pytest

from pdfvision_gui.core.periods.calendar import FiscalCalendar, read_calendar
from pdfvision_gui.core.periods.mentions import find_periods
from pdfvision_gui.core.periods.period import Period

YEAR_TO_JUNE = FiscalCalendar(6, Period("2022-12-31", 3), (date(2022, 6, 30),))


def resolved(text, calendar=YEAR_TO_JUNE):
    periods = map(calendar.resolve, find_periods(text))
    return [(period.end, period.months) for period in periods]


@pytest.mark.parametrize(
    ("text", "end", "months"),
    [
        ("fiscal 2022", "2022-06-30", 12),
        ("FY21", "2021-06-30", 12),
        ("2021/22", "2022-06-30", 12),
        ("Q1", "2022-09", 3),
        ("2Q23", "2022-12-31", 3),
        ("the fourth quarter of fiscal 2022", "2022-06-30", 3),
        ("the first half", "2022-12-31", 6),
        ("year to date", "2022-12-31", 6),
        ("a year earlier", "2021-12", 3),
        ("the prior quarter", "2022-09", 3),
        ("Six Months Ended December 31, 2021", "2021-12-31", 6),
        ("26 weeks ended 1 January 2022", "2022-01-01", 6),
        ("the three months through September", "2022-09", 3),
        ("at the end of March", "2022-03", 0),
        ("at year end", "2022-06-30", 0),
        ("as of 12/31/2021", "2021-12-31", 0),
        ("31.12.2021", "2021-12-31", 0),
    ],
)
def test_words_resolve_by_the_documents_own_fiscal_year(text, end, months):
    assert resolved(text) == [(end, months)]


def test_the_items_of_a_list_share_what_one_of_them_spells_out():
    assert resolved("years ended June 30, 2022 and 2021") == [
        ("2022-06-30", 12),
        ("2021-06-30", 12),
    ]
    assert resolved("three and six months ended March 31, 2022") == [
        ("2022-03-31", 3),
        ("2022-03-31", 6),
    ]


@pytest.mark.parametrize("text", ["May we march at cost", "some 2000 employees", "$2019 or 20.19%"])
def test_ordinary_words_and_amounts_name_no_period(text):
    assert find_periods(text) == []


@pytest.mark.parametrize(
    ("cover", "year", "end"),
    [
        ("For the fiscal year ended December 31, 2018", 2016, "2016-12-31"),
        # The last Saturday of September, and the Sunday nearest to the end of December.
        ("For the fiscal year ended September 24, 2022", 2020, "2020-09-26"),
        ("For the fiscal year ended January 1, 2023", 2020, "2021-01-03"),
        # A Saturday at the end of its month leaves open which kind of year it closes.
        ("For the fiscal year ended September 30, 2023", 2022, "2022-09"),
        ("For the year ended January 31, 2018. Fiscal 2018 beat fiscal 2017.", 2018, "2018-01-31"),
        (
            "For the fiscal year ended January 28, 2023. Fiscal 2022 beat fiscal 2021.",
            2022,
            "2023-01-28",
        ),
        ("Results of the nine months ended July 1, 2023", 2022, "2022-09"),
    ],
)
def test_a_cover_tells_when_other_fiscal_years_end(cover, year, end):
    assert read_calendar([cover]).year(year) == Period(end, 12)


def test_a_release_reports_on_its_headline_and_not_on_the_last_annual_report():
    pages = ["Results for Q2 2023", "See our Form 10-K for the fiscal year ended January 1, 2023."]

    assert read_calendar(pages).current == Period("2023-06", 3)


def test_a_document_without_periods_has_an_empty_calendar():
    assert read_calendar(["We train on 128 passages."]) == FiscalCalendar()


def test_periods_agree_as_far_as_the_less_exact_one_tells():
    year = Period("2023-01-01", 12)

    assert year.same_as(Period("2022-12", 12))
    assert year.same_as(Period("2022", 12))
    assert not year.same_as(Period("2022-12", 3))
    assert not Period("2022-12-15").same_as(Period("2022-12-31"))
