import pymupdf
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
from pdfvision_gui.services.search.pages import search
from tests.pdfs import raw_pdf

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


def test_subscripts_that_are_drawn_after_their_line_are_set_into_it():
    bones = page_skeleton("when both CO and NO appear\n2\n2")

    assert may_contain(bones, needle("both CO2 and NO2 appear"))


@pytest.mark.parametrize("typed", ["9", "B", "9,200", "nine thousand and two hundred"])
@pytest.mark.parametrize("host", ["Total 1,200 dollars", "Total\n1,200 dollars"])
def test_words_typed_over_covered_ones_are_not_ruled_out(host, typed):
    bones = page_skeleton(f"{host}\nthe rest\n{typed}")

    assert may_contain(bones, needle(f"Total {typed} dollars"))


def letter_by_letter(path, *pieces):
    """Each letter in a text object of its own. A piece is (operators, text, gap after it)."""
    x, content = 72, ""
    for state, text, gap in pieces:
        for letter in text:
            content += f"q BT /helv 12 Tf {state} {x} 700 Td ({letter}) Tj ET Q "
            x += pymupdf.get_text_length(letter, fontsize=12)
        x += gap
    return raw_pdf(path, content)


def test_letters_that_are_drawn_one_by_one_spell_only_their_own_words(engine, tmp_path):
    path = letter_by_letter(tmp_path / "a.pdf", ("", "as of march", 9), ("", "net", 0))

    assert engine.open(path).survey(1).skeleton == "\nasofmarch\nnet\n"


@pytest.mark.parametrize("hiding", ["3 Tr", "1 g", "/helv 0.5 Tf"])
def test_an_unseen_word_among_such_letters_stands_apart(engine, tmp_path, hiding):
    pieces = ("", "he is ", 0), (hiding, "not ", 0), ("", "liable", 0)
    document = engine.open(letter_by_letter(tmp_path / "a.pdf", *pieces))

    assert may_contain(document.survey(1).skeleton, "heisliable")
    assert next(search(document, [LiteralQuery("he is liable")])).hits
