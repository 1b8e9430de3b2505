from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfvision_gui.core.errors import InvalidQuery
from pdfvision_gui.core.facts.query import FigureQuery
from pdfvision_gui.core.numbers.figures import is_figure

AMOUNTS = [999, 1_000, 1_005, 1_577, 1_995, 9_949, 9_950, 9_995, 32_765, 99_999, 100_049, 765]


@pytest.fixture(scope="module")
def ledger(sketch):
    rows = (f"Account {chr(65 + at)}   {amount:28,}" for at, amount in enumerate(AMOUNTS))
    return sketch("\n".join([f"{'(Millions of dollars)':36}2018", *rows]))


def in_billions(millions, places):
    return Decimal(millions).scaleb(-3).quantize(Decimal(10) ** -places, ROUND_HALF_UP)


@given(st.sampled_from(AMOUNTS), st.integers(0, 3), st.sampled_from([0, 0, 1, -1, 10]))
def test_a_claim_finds_just_the_amounts_that_round_to_it(ledger, find, amount, places, slip):
    claimed = abs(in_billions(amount, places) + Decimal(slip).scaleb(-places))

    hits = find(ledger, f"${claimed} billion")

    assert [hit.text for hit in hits] == [
        f"{other:,}" for other in AMOUNTS if in_billions(other, places) == claimed
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "no figure"),
        ("#DIV/0!", "spreadsheet's error"),
        ("Err:502", "spreadsheet's error"),
        ("1,57,7", "no figure"),
        ("9" * 40, "no figure"),
        ("$1.5-1.7 billion", "several figures: 1.5 and 1.7"),
        ("$1.58 billion in 2018", "several figures: 1.58 and 2018"),
        ("$1.58 billon", "“billon” in .* is not understood"),
        ("$1.58 bill", "“bill” in .* is not understood"),
    ],
)
def test_what_is_not_one_figure_is_refused_with_the_cause(typed, cause):
    with pytest.raises(InvalidQuery, match=cause):
        FigureQuery(typed)


def test_only_a_figure_by_itself_counts_as_one():
    typed = ["$1.58 billion", "about 94,000", "Note 12", "net sales", "10-K"]

    assert list(filter(is_figure, typed)) == typed[:2]
