import pytest
from hypothesis import given
from hypothesis import strategies as st

from pdfvision_gui.core.geometry import PageGeometry
from pdfvision_gui.core.layout.compose import compose
from pdfvision_gui.core.search.literal import LiteralQuery
from pdfvision_gui.core.search.matching import page_hits
from pdfvision_gui.core.text.folding import fold
from pdfvision_gui.core.text.layer import Fragment, Source
from pdfvision_gui.core.text.page import Page, PageSurvey, TextStatus
from pdfvision_gui.core.text.skeleton import may_contain, needle, skeleton


def line(text, left=100, top=100):
    """Characters ten units wide, from left to right."""
    glyphs = [(c, left + 10 * i, top, left + 10 * i + 10, top + 20, 0) for i, c in enumerate(text)]
    return Fragment(glyphs, 0, 20)


def hits(fragments, query):
    survey = PageSurvey(1, PageGeometry(900, 900), TextStatus.OK)
    return page_hits(Page(survey, (compose(fragments, Source.NATIVE),)), [LiteralQuery(query)])[0]


@pytest.mark.parametrize(
    ("left_to_right", "typed"),
    [
        ("12.5% " + "עלייה של"[::-1], "עלייה של 12.5%"),
        ("(2014 " + "בשנת"[::-1] + ") " + "יצוא"[::-1], "יצוא (בשנת 2014)"),
        (")2014 " + "בשנת"[::-1] + "( " + "יצוא"[::-1], "יצוא (בשנת 2014)"),
        ("היום"[::-1] + " Bank of Israel " + "אמר"[::-1], "אמר Bank of Israel היום"),
        ("he said " + "שלום עולם"[::-1] + " and left", "said שלום עולם and"),
        ("\ufee1\ufefc\ufeb3", "سلام"),
        ("%12.5 " + "بنسبة"[::-1], "بنسبة 12.5%"),
        ("ראו"[::-1] + ") " + "בשוק"[::-1], "בשוק (ראו"),
        ("ראו"[::-1] + "( " + "בשוק"[::-1], "בשוק (ראו"),
        ("Microsoft Israel " + "אמר לנו מנהל"[::-1], "מנהל Microsoft"),
        ("كيفيت"[::-1], "کیفیت"),
        ("٢٠١٨ " + "عام"[::-1], "عام 2018"),
    ],
)
def test_right_to_left_text_is_found_as_it_is_typed(left_to_right, typed):
    assert len(hits([line(left_to_right)], typed)) == 1


def test_a_right_to_left_row_starts_with_its_label():
    [hit] = hits([line("3.4"), line("11.2", 300), line("בינוי"[::-1], 600)], "בינוי")

    assert hit.context == "בינוי 11.2 3.4"


def test_a_line_keeps_its_own_direction_on_a_page_that_runs_the_other_way():
    english = [line("words that outnumber all the Hebrew ones", top=top) for top in (10, 40)]

    [hit] = hits([*english, line("2019"), line("בשנת"[::-1], 200)], "בשנת 2019")

    assert hit.context == "בשנת 2019"


def test_digits_side_by_side_and_a_lone_character_belong_to_their_column():
    column = [
        line(c, 305 - 5 * len(c), 100 + 22 * i)
        for i, c in enumerate(["当", "社", "の", "26", "年"])
    ]

    assert len(hits(column, "社の26年")) == 1


def test_characters_drawn_one_below_the_other_read_as_columns_from_the_right():
    columns = [(300, "当期純利"), (265, "益の増加")]
    fragments = [line(c, x, 100 + 20 * i) for x, text in columns for i, c in enumerate(text)]

    [hit] = hits(fragments, "純利益")

    assert [box.left for box in hit.boxes] == [300, 265]


@pytest.mark.parametrize(
    ("printed", "typed", "left", "right"),
    [
        ("eﬃcient ﬂow x", "flow", 180, 210),
        ("½ of ＡＢＣ", "abc", 150, 180),
        ("ｶﾞｽ代", "ガス", 100, 130),
        ("co\u00adop İzmir", "izmir", 160, 210),
        ("re\u0301sume\u0301 of", "résumé", 100, 180),
    ],
)
def test_folding_does_not_shift_a_box(printed, typed, left, right):
    [hit] = hits([line(printed)], typed)

    assert (hit.bbox.left, hit.bbox.right) == (left, right)


@given(st.text("aZ ﬁßİ½é\u0301’\u00adｶﾞ㈱\ufefc", min_size=1))
def test_every_folded_character_leads_back_to_the_one_that_made_it(text):
    folded = fold(text)

    for offset, character in enumerate(folded.text):
        assert character in fold(text[slice(*folded.original(offset, offset + 1))]).text


@given(st.lists(st.text("abcé1-", min_size=1, max_size=6), min_size=1, max_size=8), st.randoms())
def test_a_skeleton_never_rules_out_lines_read_in_another_order(lines, random):
    read = "".join(random.sample(lines, len(lines)))
    start = random.randrange(len(read))
    wanted = read[start : random.randint(start, len(read))]

    assert may_contain(skeleton("\n".join(lines)), needle(wanted))


def test_a_skeleton_rules_out_words_that_only_share_a_page():
    assert not may_contain(skeleton("the net effect on\nour sales was small"), needle("net sales"))
