"""Tables of real PDFs that were once read wrongly."""

import pytest

from tests.tables.drawn import grid, headers


@pytest.mark.parametrize(
    ("name", "page", "column", "names"),
    [
        ("filings/3M_2018_10K", 122, 3, ["2017", "Number of Options"]),
        ("filings/AMD_2015_10K", 60, 2, ["Year Ended", "December 27, 2014", "(In millions)"]),
        ("filings/JPMORGAN_2022Q2_10Q", 3, 7, ["Six months ended June 30,", "2021"]),
        ("filings/WALMART_2020_10K", 55, 3, ["Capital in Excess of Par Value"]),
        ("filings/CORNING_2021_10K", 65, 1, ["Year ended December 31,", "2021"]),
        ("filings/JOHNSON_JOHNSON_2023Q2_EARNINGS", 21, 2, ["SECOND QUARTER", "2022"]),
        ("corpus/dpr-paper-two-column", 5, 7, ["Top-100", "NQ"]),
        ("corpus/health-survey-rotate-180", 1, 6, ["Modern method", "IUD"]),
    ],
)
def test_a_column_has_its_headers(shared, tables_in, name, page, column, names):
    *_, table = tables_in(shared / f"{name}.pdf", [page])

    assert headers(table)[column] == names


def test_three_parts_with_words_among_their_figures_share_one_header(shared, tables_in):
    parts = tables_in(shared / "filings/3M_2018_10K.pdf", [101])

    assert [len(table.columns) for table in parts] == [6, 6, 6]
    assert grid(parts[1])[1][1:] == ["$ (305)", "Cost of sales", "$ 8", "Cost of sales", "$ —"]
    assert headers(parts[2])[2:] == headers(parts[0])[2:]
