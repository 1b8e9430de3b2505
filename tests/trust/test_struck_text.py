"""A redline's deleted words are found and marked, and its live wording reads across them."""

import pytest

from pdfvision_gui.core.claims.model import Status
from tests.scans import picture_of, saved, scanned, typeset

CLAUSE = "The berth fee is $500 $750 and is not payable in advance."


def middle(box):
    return box.y0 + 0.55 * box.height


def line(page, box):
    page.draw_line((box.x0, middle(box)), (box.x1, middle(box)), color=(1, 0, 0), width=0.6)


def rectangle(page, box):
    page.draw_rect((box.x0, middle(box) - 0.4, box.x1, middle(box) + 0.4), color=None, fill=0)


def annotation(page, box):
    page.add_strikeout_annot(box)


def line_annotation(page, box):
    page.add_line_annot((box.x0, middle(box)), (box.x1, middle(box)))


def two_in_one_path(page, box):
    shape = page.new_shape()
    shape.draw_line((box.x0, middle(box)), (box.x1, middle(box)))
    shape.draw_line((30, 150), (90, 150))
    shape.finish(closePath=False)
    shape.commit()


def redline(strike, words="$500"):
    page = typeset([CLAUSE])
    strike(page, page.search_for(words)[0])
    return page


@pytest.mark.parametrize("rotation", [0, 90])
@pytest.mark.parametrize("strike", [line, rectangle, annotation, line_annotation, two_in_one_path])
def test_struck_words_are_marked_and_read_across(results, checked, tmp_path, strike, rotation):
    page = redline(strike)
    page.set_rotation(rotation)
    path = saved(page, tmp_path)

    assert [hit.struck for hit in results(path, "fee is $750")[0].hits] == [False]
    assert [hit.struck for hit in results(path, "fee is $500")[0].hits] == [True]
    assert checked(path, "The berth fee is $750", 1).status is Status.CONFIRMED
    assert checked(path, "The berth fee is $500", 1).status is Status.NEEDS_REVIEW
    assert checked(path, figure="$500", page=1).status is Status.NEEDS_REVIEW


def test_a_struck_negation_no_longer_denies_what_follows(checked, tmp_path):
    path = saved(redline(line, "not"), tmp_path)

    assert checked(path, "payable in advance", 1).status is Status.CONFIRMED
    assert checked(path, "is not payable in advance", 1).status is Status.NEEDS_REVIEW


@pytest.mark.parametrize(
    "draw",
    [
        lambda page, box: page.draw_line((box.x0, 51.2), (box.x1, 51.2)),
        lambda page, box: page.add_underline_annot(box),
        lambda page, box: page.draw_rect(box),
        lambda page, box: page.draw_line(
            (box.x0, 47), (box.x1, 47), color=(1, 1, 1), overlay=False
        ),
    ],
    ids=["underline", "annotation", "border", "white"],
)
def test_other_lines_strike_nothing(results, tmp_path, draw):
    [hit] = results(saved(redline(draw), tmp_path), "$500")[0].hits

    assert not hit.struck


def test_a_grid_line_does_not_strike_the_label_that_it_crosses(results, tmp_path):
    page = typeset(["412"])
    page.draw_line((10, 46.5), (390, 46.5))

    assert [hit.struck for hit in results(saved(page, tmp_path), "412")[0].hits] == [False]


@pytest.mark.usefixtures("tesseract")
@pytest.mark.parametrize("with_layer", [False, True])
def test_struck_words_on_a_scan_are_not_confirmed(checked, tmp_path, with_layer):
    page = scanned(picture_of(redline(line, "payable in advance"), dpi=300), dpi=300)
    if with_layer:
        page.insert_text((30, 50), CLAUSE, fontsize=11, render_mode=3)
    path = saved(page, tmp_path)

    assert checked(path, "payable in advance", 1).status is not Status.CONFIRMED
    assert checked(path, "The berth fee is $500", 1).status is Status.CONFIRMED
