import pytest

from tests.figures.statements import STATEMENTS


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
