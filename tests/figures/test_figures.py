from decimal import Decimal

import pytest

from pdfvision_gui.core.numbers.figures import find_figures, parse_figure
from pdfvision_gui.core.text.sentences import split_sentences


def cited(text):
    return [text[figure.start : figure.end] for figure in find_figures(text)]


@pytest.mark.parametrize(
    ("typed", "size", "step", "unit"),
    [
        ("$14.7bn", "14.7e9", "1e8", "$"),
        ("73.3c", "0.733", "0.001", "$"),
        ("70.5 cps", "0.705", "0.001", "$"),
        ("80bps", "0.8", "0.01", "points"),
        ("5.6 points", "5.6", "0.1", "points"),
        ("1.15x", "1.15", "0.01", "multiple"),
        ("42 times", "42", "1", "multiple"),
        ("two million", "2e6", "1e6", None),
        ("half a billion dollars", "5e8", "1e8", "$"),
        ("twenty-five percent", "25", "1", "percent"),
        ("Fr. 1'253.50", "1253.5", "0.01", "CHF"),
        ("1.255,- €", "1255", "1", "EUR"),
        ("10⁶", "1e6", "1", None),
        ("3.2 × 10⁻⁵", "0.000032", "0.000001", None),
    ],
)
def test_a_figure_is_read_as_people_type_it(typed, size, step, unit):
    [figure] = find_figures(f"Preis: {typed}.")

    assert (figure.size, figure.step) == (Decimal(size), Decimal(step))
    assert (figure.unit.currency or figure.unit.measure) == unit


def test_both_ends_of_a_range_share_its_unit():
    sizes = [figure.size for figure in find_figures("EPS of 67-71c and cash of $850-950 million")]

    assert sizes == [Decimal("0.67"), Decimal("0.71"), 850_000_000, 950_000_000]


@pytest.mark.parametrize(
    "text",
    [
        "3M filed its 10-K for fiscal 2018 on February 7, 2019.",
        "The F-35 program grew in Q4 and in 2Q22, as in FY23.",
        "See Notes 3 and 12, Item 7A, Table 2 and p. 56.",
        "2. Results for the three months ended 30 June",
        "The Tier 1 ratio, top-20 accuracy and the 401(k) plan (1) are discussed.",
        "A third party sold it in the first half, a quarter earlier than one of us thought.",
        "Sales 2023 $ million",
    ],
)
def test_years_dates_references_and_names_are_no_figures(text):
    assert cited(text) == []


@pytest.mark.parametrize(
    ("typed", "admitted", "refused"),
    [
        ("$1.58 billion", ["1.575e9", "1.584e9"], ["1.574e9", "1.585e9"]),
        ("about 94,000", ["93516"], ["93499"]),
        ("more than $30 billion", ["30e9", "32.7e9"], ["29.9e9", "40e9"]),
        ("nearly a third", ["31.5"], ["34", "29"]),
        ("two-thirds", ["65", "68"], ["60", "72"]),
        ("down about 3%", ["3.4"], ["3.5"]),
    ],
)
def test_a_figure_admits_only_the_rounding_that_its_words_imply(typed, admitted, refused):
    figure = parse_figure(typed)

    assert [size for size in admitted + refused if figure.admits(Decimal(size))] == admitted


def test_a_raised_number_after_an_amount_is_a_footnote():
    assert parse_figure("4,310²").size == 4310


def test_a_sentence_does_not_end_at_an_abbreviation_or_a_decimal_point():
    text = "Adj. EBIT of U.S. units was $1.5 bn vs. Jan. 2022. It fell. • Debt rose • Cash too"

    sentences = [text[start:end] for start, end in split_sentences(text)]

    assert sentences == [
        "Adj. EBIT of U.S. units was $1.5 bn vs. Jan. 2022.",
        "It fell.",
        "• Debt rose",
        "• Cash too",
    ]
