"""Fonts that call a ligature or a sign by the name of another character."""

import pytest

from tests.pdfs import with_unicode_map
from tests.scans import saved, typeset


def with_ligature(folder, line, glyph, name):
    """`~` in the line draws `glyph`, which the font's map calls `name`."""
    page = with_unicode_map(typeset([line]), {"~": name})
    encoding = f"<</BaseEncoding/WinAnsiEncoding/Differences[126/{glyph}]>>"
    page.parent.xref_set_key(page.get_fonts()[0][0], "Encoding", encoding)
    return saved(page, folder)


@pytest.mark.parametrize("name", ["\ufffd", "\ue01f", "&", "5", "f", "\x1f"])
def test_a_misnamed_ligature_is_read_by_its_glyph(results, tmp_path, name):
    path = with_ligature(tmp_path, "The pilot's certi~cate was renewed.", "fi", name)

    [page] = results(path, "certificate")

    assert ([hit.text for hit in page.hits], page.searched) == (["certiﬁcate"], True)


def test_a_sign_that_shows_a_letter_leaves_a_gap(results, tmp_path):
    [page] = results(with_ligature(tmp_path, "The ancho~age was closed.", "r", "&"), "anchorage")

    assert (page.hits, page.survey.ocr_reason) == ((), "garbled")


@pytest.mark.parametrize(
    ("drawn", "name", "read"), [("-", "2", "−48"), ("+", "1", "+48"), ("2", "2", "248")]
)
def test_a_sign_that_its_font_calls_a_digit(engine, tmp_path, drawn, name, read):
    page = typeset([])
    page.insert_text((30, 50), drawn, fontname="cour", fontsize=11)
    with_unicode_map(page, {drawn: name})
    page.insert_text((36.6, 50), "48 mm of rain", fontsize=11)

    [layer] = engine.open(saved(page, tmp_path)).page(1).layers

    assert layer.shown(layer.rows[0]) == f"{read} mm of rain"
