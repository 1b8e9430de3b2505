"""Tables that go on from another."""

import pytest

from tests.figures.sketches import sketched_pdf
from tests.tables.drawn import headers

START = """
    Balance sheet
    (In thousands)

                                 2024        2023
    Liabilities:
      Payables                  1,200       1,100
      Loans                       800         700
    """
REST = """
      Taxes                       300         200
      Leases                      100          90
    """
YEARS = [[], ["2024"], ["2023"]]


@pytest.mark.parametrize("pages", [None, [3], [3, 1]])
def test_headers_title_and_sections_carry_on_whichever_pages_are_read(new_path, tables_in, pages):
    found = tables_in(sketched_pdf(new_path(), START, REST, REST), pages)

    [table] = (table for table in found if table.page == 3)

    assert (table.continues, table.title, headers(table)) == (True, "Balance sheet", YEARS)
    assert [(text.page, text.text) for text in table.above][-1] == (1, "(In thousands)")
    assert table.rows[0].sections == ("Liabilities:",)


@pytest.mark.parametrize(
    "overleaf",
    [
        "    Table 2. Staff by site\n" + REST,
        "Taxes       300       200       100\nLeases      100        90        80",
    ],
    ids=["its own caption", "other columns"],
)
def test_another_table_at_the_top_of_the_page_takes_no_headers(sketched, overleaf):
    _, table = sketched(START, overleaf)

    assert (table.continues, table.header_cells) == (False, ())


def test_nothing_carries_on_across_a_paragraph(sketched):
    paragraph = """
    The loans are secured on the warehouse, and fall due in the spring of next year.
    The lender has agreed to extend them if the company asks for that in good time.
    """

    _, table = sketched(START + paragraph, REST)

    assert not table.continues


def test_the_same_header_under_another_period_takes_nothing_of_the_first(sketched):
    page = """
        Sales by segment
        {}

                          Retail     Trade
        Europe               120       130
        Asia                  10        20
        """

    _, table = sketched(page.format("FOURTH QUARTER"), page.format("TWELVE MONTHS"))

    assert [text.text for text in table.above] == ["Sales by segment", "TWELVE MONTHS"]


def test_a_repeated_header_starts_a_part_with_its_own_date(sketched):
    first, second = sketched("""
        Loans by segment

        June 30, 2022             Retail      Trade
        Retained                     120        130
        Sold                          10         20
        December 31, 2021         Retail      Trade
        Retained                     110        125
        Sold                           9         18
        """)

    assert [headers(table)[0] for table in (first, second)] == [
        ["June 30, 2022"],
        ["December 31, 2021"],
    ]
    assert (second.continues, second.title) == (True, "Loans by segment")
