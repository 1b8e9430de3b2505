import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from pdfvision_gui.formats.reports.matches import match_report
from tests.figures.statements import CASH_FLOWS, STATEMENTS


@pytest.mark.parametrize(
    ("style", "claim", "label", "header"),
    [(style, *case) for style, statement in STATEMENTS.items() for case in statement.true],
)
def test_a_true_claim_is_found_with_its_row_and_column(sketch, find, style, claim, label, header):
    [hit] = find(sketch(*STATEMENTS[style].pages), claim)

    assert (hit.detail.row_label, hit.detail.column_header) == (label, header)
    assert not hit.detail.contradicts


@pytest.mark.parametrize(
    ("style", "claim"),
    [(style, claim) for style, statement in STATEMENTS.items() for claim in statement.false],
)
def test_a_wrong_scale_or_unit_is_not_found(sketch, find, style, claim):
    hits = find(sketch(*STATEMENTS[style].pages), claim)

    assert [hit.detail.describe() for hit in hits] == []


def under(unit_line):
    return f"""
        {unit_line:45}2023        2022
        Hardware                                   22,206      17,789
        Software                                      909         849
        """


@pytest.mark.parametrize(
    ("unit_line", "claim"),
    [
        ("(Millions)", "$22.2 billion"),
        ("Dollars in Millions", "$22.2 billion"),
        ("US$M", "USD 22.2bn"),
        ("$MM", "$22.2 billion"),
        ("€ m", "€22.2 billion"),
        ("MSEK", "SEK 22.2bn"),
        ("R million", "22.2 billion"),
        ("Rm", "22.2 billion"),
        ("(000s omitted)", "22.2 million"),
        ("($000)", "$22.2 million"),
        ("RMB'000", "CNY 22.2 million"),
        ("x € 1,000", "€22.2 million"),
        ("Amounts in NOK 1,000", "NOK 22.2 million"),
        ("1,000 tonnes", "22.2 million"),
        ("(in thousands of Canadian dollars)", "C$22.2 million"),
        ("(Unit: KRW billion)", "KRW 22.2 trillion"),
        ("(Rs. in crore)", "INR 222 billion"),
    ],
)
def test_a_unit_line_is_read_however_it_is_written(sketch, find, unit_line, claim):
    document = sketch(under(unit_line))

    [hit] = find(document, claim)

    assert (hit.text, hit.detail.row_label) == ("22,206", "Hardware")
    assert find(document, "22.2 thousand") == []


@pytest.mark.parametrize("heading", ["Cases per 1,000 people", "Loans of less than $1,000"])
def test_a_thousand_in_a_heading_is_not_always_a_scale(sketch, find, heading):
    [hit] = find(sketch(under(heading)), "22206")

    assert hit.detail.value == 22206


def test_a_hit_explains_itself(sketch, find):
    [hit] = find(sketch(CASH_FLOWS), "$1.58 billion")

    assert to_builtins(match_report(hit).figure) == {
        "value": -1_577_000_000,
        "relation": "rounded",
        "signDiffers": True,
        "scale": "millions",
        "rowLabel": "Purchases of plant",
        "columnHeader": "2018",
        "period": {"end": "2018", "months": 12},
        "explanation": "(1,577) in millions · rounds to 1.58 billion · sign differs"
        " · Purchases of plant · 2018",
    }


@pytest.mark.parametrize(
    ("claim", "contradicts"), [("1577", False), ("(1,577)", False), ("$1,577", True)]
)
def test_a_number_matches_as_printed_but_dollars_need_their_scale(sketch, find, claim, contradicts):
    [hit] = find(sketch(CASH_FLOWS), claim)

    assert (hit.detail.relation, hit.detail.contradicts) == ("exact", contradicts)
    assert ("the claim gives no scale" in hit.detail.describe()) is contradicts


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_rotated_page_reads_the_same(sketch, find, rotation):
    [upright] = find(sketch(CASH_FLOWS), "USD 1.4bn")
    [turned] = find(sketch(CASH_FLOWS, rotation=rotation), "USD 1.4bn")

    assert replace(turned.detail, clues=()) == replace(upright.detail, clues=())
