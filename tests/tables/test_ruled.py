"""Tables with rules or stripes, which say what their text alone does not."""

import pymupdf
import pytest

from tests.tables.drawn import decorated_pdf, grid, headers, ruled_pdf, spanning

TRIALS = [
    (0, 0, "Site", 2, 1),
    (0, 1, "Arm", 2, 1),
    (0, 2, "Patients", 1, 2),
    (1, 2, "Enrolled"),
    (1, 3, "Treated"),
    (2, 0, "Leeds", 2, 1),
    (2, 1, "Placebo"),
    (2, 2, "41"),
    (2, 3, "39"),
    (3, 1, "Low dose\nTaken Daily"),
    (3, 2, "44"),
    (3, 3, "40"),
    (4, 0, "All sites", 1, 2),
    (4, 2, "85"),
    (4, 3, "79"),
]


@pytest.mark.parametrize(
    "options", [{}, {"one_path": True}, {"rotation": 90}], ids=["boxes", "one path", "rotated"]
)
def test_a_grid_gives_cells_that_span_down_and_across(new_path, tables_in, options):
    path = ruled_pdf(new_path(), TRIALS, [70, 90, 60, 60], [16, 16, 16, 28, 16], **options)

    [table] = tables_in(path)

    assert grid(table)[2:] == [
        ["Leeds", "Placebo", "41", "39"],
        ["", "Low dose Taken Daily", "44", "40"],
        ["All sites", "", "85", "79"],
    ]
    assert spanning(table) == {
        "Site": (2, 1),
        "Arm": (2, 1),
        "Patients": (1, 2),
        "Leeds": (2, 1),
        "All sites": (1, 2),
    }
    assert table.rows[3].label == "Leeds Low dose Taken Daily"


def test_a_title_and_a_note_inside_the_frame_are_no_rows(new_path, tables_in):
    cells = [(0, 0, "Table 3. Depth of the wells", 1, 2), (3, 0, "Source: Own survey", 1, 2)]
    cells += [(1, 0, "Well"), (1, 1, "Metres"), (2, 0, "North"), (2, 1, "12.5")]

    [table] = tables_in(ruled_pdf(new_path(), cells, [100, 100], [16] * 4))

    assert grid(table) == [["Well", "Metres"], ["North", "12.5"]]
    assert table.title == "Table 3. Depth of the wells"


def test_wordy_cells_are_not_taken_for_columns_of_the_page(new_path, tables_in):
    left = "the supplier delivers all of the\ngoods that the buyer orders\nwithin ten working days"
    right = "the buyer pays for each of the\ndeliveries that it accepts\nwithin thirty days of it"
    cells = [
        (0, 0, "Duty"),
        (0, 1, "Return"),
        (1, 0, left),
        (1, 1, right),
        (2, 0, right),
        (2, 1, left),
    ]

    [table] = tables_in(ruled_pdf(new_path(), cells, [170, 170], [16, 40, 40]))

    assert grid(table)[1] == [left.replace("\n", " "), right.replace("\n", " ")]
    assert len(table.rows) == 3


def test_the_rule_under_a_header_says_which_columns_it_spans(new_path, tables_in):
    sketch = """
                        Domestic                         Abroad
                        Gas        Oil       Coal        Oil
        Output          120        130        140        150
        Exports          10         20         30         40
        """

    [table] = tables_in(decorated_pdf(new_path(), sketch, rules=[(0, 15, 43), (0, 47, 58)]))

    assert [names[0] for names in headers(table)[1:]] == ["Domestic"] * 3 + ["Abroad"]


def test_a_rule_over_figures_marks_their_row(new_path, tables_in):
    sketch = """
                        2023       2022
        Gas              120        130
        Oil               10         20
                         130        150
        """

    [table] = tables_in(decorated_pdf(new_path(), sketch, rules=[(2, 15, 21), (2, 26, 32)]))

    assert [(row.label, row.ruled_above) for row in table.rows[2:]] == [("Oil", False), ("", True)]


@pytest.mark.parametrize(
    ("stripes", "labels"),
    [
        ([(1, 1), (4, 4)], ["Sales", "Earnings Before Income Taxes Minority Interests", "Tax"]),
        ([(1, 1), (3, 3)], ["Sales", "Earnings Before Income Taxes", "Minority Interests", "Tax"]),
    ],
)
def test_stripes_tell_a_wrapped_label_from_a_section(new_path, tables_in, stripes, labels):
    sketch = """
                                     2023       2022
        Sales                         120        130
        Earnings Before Income Taxes
        Minority Interests             10         20
        Tax                             3          4
        """

    [table] = tables_in(decorated_pdf(new_path(), sketch, stripes=stripes))

    assert [row.label for row in table.rows[1:]] == labels


def test_a_line_through_the_text_is_no_border(new_path, tables_in):
    rows = "\n".join(
        f"Maintenance of {name}       1,20{i}     1,10{i}" for i, name in enumerate("ABCD")
    )
    document = pymupdf.open(decorated_pdf(new_path(), rows))
    document[0].draw_line((70, 20), (70, 300), color=(0.5, 0.5, 0.5))
    document.save(path := new_path())

    [table] = tables_in(path)

    assert grid(table)[0] == ["Maintenance of A", "1,200", "1,100"]
