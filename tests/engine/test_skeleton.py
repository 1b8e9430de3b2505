import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfvision_gui.core.search.literal import LiteralQuery
from pdfvision_gui.core.text.skeleton import (
    may_contain,
    may_run_on,
    needle,
    page_skeleton,
    skeleton,
)

LINES = st.lists(st.text("abc1", min_size=1, max_size=5), min_size=1, max_size=6)


@given(LINES, LINES, st.randoms())
def test_no_phrase_across_a_page_turn_is_ruled_out(here, there, random):
    end, start = ("".join(random.sample(lines, len(lines))) for lines in (here, there))
    wanted = end[random.randrange(len(end)) :] + start[: random.randint(1, len(start))]

    assert may_run_on(skeleton("\n".join(here)), skeleton("\n".join(there)), wanted)


def test_words_inside_lines_do_not_run_on():
    assert not may_run_on(skeleton("the net effect"), skeleton("our sales grew"), "netsales")


def test_a_word_typed_into_a_line_is_not_ruled_out():
    assert may_contain(skeleton("we pay dollars now\nten"), "paytendollars")


@pytest.mark.parametrize(
    ("text", "proves_nothing"),
    [("TToottaall", True), ("ИИттооггоо", True), ("bookkeeper", False), ("11223344", False)],
)
def test_letters_drawn_twice_rule_nothing_out(text, proves_nothing):
    assert (page_skeleton(text) is None) == proves_nothing


def test_the_marks_of_footnotes_spell_only_what_has_brackets():
    page = skeleton("\nRule 5\nTotal\n(c)\nIncome\n(a)(b)\nTax\n(b)\nNote\n(a)\nthe rest\n")

    assert not LiteralQuery("cab").may_match(page)
    assert LiteralQuery("Rule 5(a)").may_match(page)
    assert LiteralQuery("Income (a)(b)").may_match(page)


@pytest.mark.parametrize(("elsewhere", "spells_more"), [("in March", False), ("in May", True)])
def test_loose_letters_are_joined_only_into_a_word_of_the_page(elsewhere, spells_more):
    page = page_skeleton(f"\nas of\nM\na\nr\nc\nh\n \n31\n{elsewhere}\n")

    assert may_contain(page, "asofmarch31")
    assert may_contain(page, "charm") == spells_more


def test_subscripts_that_are_drawn_after_their_line_are_set_into_it():
    bones = page_skeleton("when both CO and NO appear\n2\n2")

    assert may_contain(bones, needle("both CO2 and NO2 appear"))


@pytest.mark.parametrize("typed", ["9", "B", "9,200", "nine thousand and two hundred"])
@pytest.mark.parametrize("host", ["Total 1,200 dollars", "Total\n1,200 dollars"])
def test_words_typed_over_covered_ones_are_not_ruled_out(host, typed):
    bones = page_skeleton(f"{host}\nthe rest\n{typed}")

    assert may_contain(bones, needle(f"Total {typed} dollars"))
