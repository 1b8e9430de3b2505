"""Tables whose columns only their text's alignment shows."""

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdfvision_gui.core.tables.model import RowKind
from pdfvision_gui.services.documents.document import Ocr
from tests.figures.sketches import scanned, sketched_pdf
from tests.pdfs import column, text_pdf
from tests.tables.drawn import INCOME, grid, headers, spanning

PROSE = ["the figures beside these lines are those that were filed"] * 5


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_statement_is_read_as_cells(sketched, rotation):
    [table] = sketched(INCOME, rotation=rotation)

    assert grid(table) == [
        ["", "Three Months Ended June 30,", "", "Six Months Ended June 30,", ""],
        ["", "2023", "2022", "2023", "2022"],
        ["Revenue:", "", "", "", ""],
        ["Products", "$ 8,420", "$ 7,491", "$ 16,001", "$ 14,870"],
        ["Services", "909", "849", "1,790", "1,655"],
        ["Total revenue", "9,329", "8,340", "17,791", "16,525"],
        ["Selling, general and administrative costs", "(1,577)", "(1,373)", "(3,020)", "—"],
        ["Margin", "22.5%", "21.0%", "22.1%", "20.4%"],
    ]
    assert headers(table)[3] == ["Six Months Ended June 30,", "2023"]
    assert table.title == "Statement of Income"
    assert table.above[-1].text == "(In millions of dollars, except per share)"


@pytest.mark.parametrize("rotation", [0, 90])
def test_each_cell_lies_on_its_text_and_in_its_place(engine, new_path, tables_in, rotation):
    path = sketched_pdf(new_path(), INCOME, rotation=rotation)
    [table], page = tables_in(path), engine.open(path).page(1)

    for cell in table.cells:
        assert page.text_in(cell.box).split() == cell.text.split()
        assert table.area_of(cell).contains(*cell.box.centre)
        assert table.cell_at(cell.spans[0].start) == cell


def test_a_scan_is_read_like_the_page_that_it_shows(new_path, tables_in, tesseract):
    [table] = tables_in(scanned(sketched_pdf(new_path(), INCOME)), ocr=Ocr())

    assert ["Total revenue", "9,329", "8,340", "17,791", "16,525"] in grid(table)
    assert headers(table)[4] == ["Six Months Ended June 30,", "2022"]


def test_rows_know_their_sections(sketched):
    [table] = sketched("""
                                         2023       2022
        ASSETS
        Current assets:
          Cash                            100         90
          Inventories
            Finished goods                 20         10
            Raw materials                  30         20
          Prepaid costs                     5          5
        Total current assets              155        125
        Goodwill                           45         45
        LIABILITIES
        Payables                           60         50
        """)

    paths = {row.label: row.sections for row in table.rows if row.kind is RowKind.BODY}
    assert paths["Finished goods"] == ("ASSETS", "Current assets:", "Inventories")
    assert paths["Prepaid costs"] == paths["Total current assets"] == ("ASSETS", "Current assets:")
    assert (paths["Goodwill"], paths["Payables"]) == (("ASSETS",), ("LIABILITIES",))
    assert table.section_rows(5) == [1, 2, 4]


def test_a_line_between_two_rows_goes_to_the_label_that_it_starts(sketched):
    [table] = sketched("""
                                                            2023       2022
        Gain on disposals                                    220         12
        Changes in assets and liabilities, other than
        currency                                             207        265
        """)

    assert [row.label for row in table.rows[1:]] == [
        "Gain on disposals",
        "Changes in assets and liabilities, other than currency",
    ]


def test_parts_that_are_named_by_falling_years_are_one_table(sketched):
    [table] = sketched("""
                            North      South
        2023
          Sales             1,200      1,100
        2022
          Sales             1,000        900
        2021
          Sales               800        700
        """)

    assert [row.sections for row in table.rows if row.label == "Sales"] == [
        ("2023",),
        ("2022",),
        ("2021",),
    ]


@pytest.mark.parametrize(
    "second_line", [("28,", "29,"), ("2022 $ million", "2023 $ million"), ("18-24", "25-34")]
)
def test_numbers_in_a_header_do_not_open_the_body(sketched, second_line):
    [table] = sketched(f"""
                          {"First":>16}{"Second":>18}
                          {second_line[0]:>16}{second_line[1]:>18}
        Sales                        1,200             1,100
        Costs                          800               700
        """)

    assert [row.label for row in table.rows if row.kind is RowKind.BODY] == ["Sales", "Costs"]
    assert " ".join(headers(table)[2]) == f"Second {second_line[1]}"


def test_a_unit_set_flush_right_over_the_header_is_for_every_column(sketched):
    [table] = sketched("""
                                               (in millions)
        Year                2023         2022           2021
        Sales              1,200        1,100          1,000
        """)

    assert spanning(table)["(in millions)"] == (1, 3)


def test_a_year_set_flush_right_heads_its_whole_group(sketched):
    [table] = sketched("""
                                     2022                   2021
                      Gross           Net   Gross(1)         Net
        Patents       4,335         2,689      4,201       3,075
        """)

    assert [names[0] for names in headers(table)[1:]] == ["2022", "2022", "2021", "2021"]


def test_a_name_beside_the_first_of_its_rows_labels_them_all(sketched):
    [table] = sketched("""
        Region    Product       Units
        North     Pumps           120
                  Valves           80
        South     Pumps            60
                  Valves           40
        """)

    assert [row.label for row in table.rows[1:]] == [
        "North Pumps",
        "North Valves",
        "South Pumps",
        "South Valves",
    ]


def test_a_table_of_words_keeps_its_wrapped_cells(sketched):
    [table] = sketched("""
        Species        Habitat                        Status
        Otter          Rivers and lakes with          Stable
                       wooded banks
        Curlew         Upland moors                   Falling
        """)

    assert grid(table)[1:] == [
        ["Otter", "Rivers and lakes with wooded banks", "Stable"],
        ["Curlew", "Upland moors", "Falling"],
    ]


def test_a_wordy_cell_may_start_above_its_label_and_figures(sketched):
    [table] = sketched("""
        Site         Finding                    Samples

                     Traces of copper in
        North        the upper layer              1,204

                     No metals at any
        South        depth                          987
        """)

    assert grid(table) == [
        ["Site", "Finding", "Samples"],
        ["North", "Traces of copper in the upper layer", "1,204"],
        ["South", "No metals at any depth", "987"],
    ]


def test_a_first_row_that_happens_to_count_up_is_no_header(sketched):
    [table] = sketched("""
                       2021     2022     2023
        Stores            1        2        3
        Staff            12       25       41
        """)

    assert [row.label for row in table.rows[1:]] == ["Stores", "Staff"]


def test_leaders_and_tight_figures_are_parted(new_path, tables_in):
    lines = ["Freight .............. 1,204 1,187", "Wages ................ 2,310 2,295"]
    path = text_pdf(new_path(), [(*line, {"fontname": "cour"}) for line in column(72, 100, lines)])

    [table] = tables_in(path)

    assert grid(table) == [["Freight", "1,204", "1,187"], ["Wages", "2,310", "2,295"]]


def test_a_footnotes_mark_stays_raised_and_makes_no_column(new_path, tables_in):
    cells = [(72, 100, "Rate"), (200, 100, "24.91"), (72, 114, "Fee"), (200, 114, "10.00")]
    marks = [(225.5, 96, "2", {"fontsize": 6}), (245, 110, "(1)", {"fontsize": 6})]

    [table] = tables_in(text_pdf(new_path(), cells + marks))

    assert grid(table) == [["Rate", "24.91²"], ["Fee", "10.00⁽¹⁾"]]


def test_what_no_reader_sees_is_in_no_cell(new_path, tables_in):
    document = pymupdf.open(sketched_pdf(new_path(), INCOME))
    page = document[0]
    page.draw_rect(page.search_for("1,790")[0], fill=(0, 0, 0))
    page.insert_text((100, page.search_for("Services")[0].y1 - 2), "secret", render_mode=3)
    document.save(path := new_path())

    [table] = tables_in(path)

    assert ["Services", "909", "849", "[hidden]", "1,655"] in grid(table)


def test_a_table_keeps_apart_from_the_column_of_text_beside_it(new_path, tables_in):
    rows = [("Freight", "1,100", "900"), ("Wages", "2,200", "800"), ("Rent", "3,300", "700")]
    cells = [
        (x, 100 + 12.5 * index, text)
        for index, row in enumerate(rows)
        for x, text in zip((50, 170, 240), row, strict=True)
    ]

    [table] = tables_in(text_pdf(new_path(), cells + column(320, 100, PROSE)))

    assert grid(table) == [list(row) for row in rows]


@pytest.mark.parametrize(
    "sketch",
    [
        """
        1.   Pay the invoice within thirty days of the day on which it arrives.
        2.   Keep the receipt for ten years, with all of the papers that go with it.
        """,
        """
        Figure 2. Orders by month

            300
                         212
            200                      180
                  140
            100
                  May    June        July
        """,
        "Annual Report 2023                                                  27",
    ],
    ids=["a list", "a chart", "a running footer"],
)
def test_other_text_with_gaps_is_no_table(sketched, sketch):
    assert sketched(sketch) == []


def test_figures_that_fall_to_zero_in_full_rows_are_no_chart(sketched):
    [table] = sketched("""
        Shock       Value      Income
          200      (41.2)        12.0
          100      (19.8)         6.1
            0         0.0         0.0
        """)

    assert len(table.rows) == 4


@settings(max_examples=15)
@given(
    st.integers(2, 5).flatmap(
        lambda count: st.lists(
            st.lists(
                st.none() | st.integers(-99_999, 99_999), min_size=count, max_size=count
            ).filter(lambda row: any(value is not None for value in row)),
            min_size=2,
            max_size=8,
        )
    )
)
def test_each_figure_stays_under_its_header_whichever_cells_are_empty(sketched, rows):
    def shown(value):
        return "" if value is None else f"({-value:,})" if value < 0 else f"{value:,}"

    years = [str(2024 - index) for index in range(len(rows[0]))]
    printed = [
        ["Item", *years],
        *([f"Line {'ABCDEFGH'[i]}", *map(shown, r)] for i, r in enumerate(rows)),
    ]

    [table] = sketched(
        "\n".join(f"{r[0]:16}" + "".join(f"{c:>12}" for c in r[1:]) for r in printed)
    )

    assert grid(table) == printed


def test_a_currency_sign_that_wrapped_stays_with_its_figure(sketched):
    [table] = sketched(
        """
               2026        2027        2028       Total
        $
                745    $  1,330    $  1,698    $  3,773
        """
    )

    assert grid(table)[1:] == [["$ 745", "$ 1,330", "$ 1,698", "$ 3,773"]]
    assert table.label_columns == 0
