import json

import pytest
from PIL import Image

from pdfvision_gui.core.search.query import Coverage
from pdfvision_gui.core.text.page import TextStatus
from tests.pdfs import private_use, raw_pdf, with_unicode_map
from tests.scans import PROSE, outlined, picture_of, png, saved, scanned, typeset


@pytest.fixture
def surveyed(tmp_path, results):
    return lambda page, query="anything": results(saved(page, tmp_path), query)[0]


def codes(result):
    return [notice.code for notice in result.notices]


def test_a_page_of_text_is_searched_without_remark(surveyed):
    result = surveyed(typeset())

    assert (result.survey.status, result.notices, result.searched) == (TextStatus.OK, (), True)


@pytest.mark.parametrize("content", ["", "1 g 0 0 612 792 re f", "BT /helv 9 Tf ( ) Tj ET"])
def test_a_page_that_shows_nothing_is_empty(tmp_path, results, content):
    [result] = results(raw_pdf(tmp_path / "blank.pdf", content))

    assert (result.survey.status, result.searched) == (TextStatus.EMPTY, True)


def test_a_picture_of_blank_paper_is_empty(surveyed):
    assert surveyed(scanned(Image.new("L", (800, 800), 255))).survey.status is TextStatus.EMPTY


def test_a_scan_needs_ocr(surveyed):
    result = surveyed(scanned(picture_of(typeset())))

    assert result.survey.status is TextStatus.EMPTY_WITH_VISUALS
    assert (result.survey.ocr_reason, result.searched) == ("scanned", False)
    assert codes(result) == ["raster_image_no_native_text"]


@pytest.mark.parametrize("mode", [0, 3])
def test_a_stamp_on_a_scan_does_not_pass_for_its_text(surveyed, mode):
    page = scanned(picture_of(typeset()))
    for y in (15, 190):
        stamp = "Case 1:24-cv-00123 Document 45 Filed 03/04/24 Page 7 of 31 PageID 902"
        page.insert_text((10, y), stamp, fontsize=8, render_mode=mode)

    result = surveyed(page)

    assert (result.survey.status, result.needs_ocr) == (TextStatus.SPARSE_WITH_VISUALS, True)


def test_a_title_on_a_smooth_background_needs_no_ocr(surveyed):
    page = scanned(Image.linear_gradient("L").resize((1100, 600)).point(lambda v: 150 + v // 3))
    page.insert_text((30, 80), "Quarterly results", fontsize=24)

    assert surveyed(page).searched


@pytest.mark.parametrize("mode", ["L", "1"])
def test_a_picture_of_words_beside_text_needs_ocr(surveyed, mode):
    page = typeset(size=(400, 500))
    picture = picture_of(typeset()).convert(mode, dither=Image.Dither.NONE)
    page.insert_image((0, 250, 400, 450), stream=png(picture))

    result = surveyed(page)

    assert (codes(result), result.needs_ocr) == (["raster_image_no_native_text"], True)


@pytest.mark.parametrize("dpi", [96, 300])
@pytest.mark.parametrize("words", ["Paid in full", "The deposit is not refundable."])
def test_a_small_picture_of_words_needs_ocr(surveyed, words, dpi):
    page = typeset()
    clip = typeset([words]).get_pixmap(dpi=dpi, clip=(25, 35, 200, 57))
    page.insert_image((25, 150, 200, 172), pixmap=clip)

    assert surveyed(page).survey.ocr_reason == "pictured"


def logo():
    page = typeset([])
    page.insert_text((30, 100), "Ferries", fontsize=40, color=(0.8, 0, 0))
    return page


def chart():
    page = typeset(["Sales by year"])
    for index in range(5):
        page.draw_rect((50 + 60 * index, 150 - 15 * index, 80 + 60 * index, 170), fill=0.3)
        page.insert_text((52 + 60 * index, 185), str(2020 + index))
    return page


@pytest.mark.parametrize("drawing", [logo, chart])
def test_a_logo_or_a_chart_is_named_but_leaves_no_gap(surveyed, drawing):
    page = typeset(size=(400, 500))
    page.insert_image((0, 250, 400, 450), stream=png(picture_of(drawing())))

    result = surveyed(page)

    assert (codes(result), result.searched) == (["raster_image_no_native_text"], True)


@pytest.mark.parametrize(("skipped", "reason"), [(0, None), (1, "pictured"), (4, "pictured")])
def test_a_scan_needs_ocr_if_its_text_layer_skips_lines(surveyed, skipped, reason):
    page = scanned(picture_of(typeset(PROSE * 4, size=(400, 350))))
    for index, line in enumerate((PROSE * 4)[: 16 - skipped]):
        page.insert_text((30, 50 + 16.5 * index), line, fontsize=11, render_mode=3)

    assert surveyed(page).survey.ocr_reason == reason


def test_a_page_of_outlined_letters_needs_ocr(surveyed):
    page = outlined(typeset())
    page.insert_text((200, 190), "Page 3")

    assert surveyed(page).survey.ocr_reason == "outlined"


def test_an_outlined_heading_over_text_is_named(surveyed):
    page = outlined(typeset(["Important safety notice"]))
    page.insert_text((30, 100), "\n".join(PROSE))

    assert codes(surveyed(page)) == ["vector_graphics_no_native_text"]


def test_a_charts_markers_are_not_taken_for_letters(surveyed):
    page = typeset()
    for x in range(30, 370, 4):
        page.draw_circle((x, 150 + x % 30), 2, fill=(0, 0, 1))

    assert surveyed(page).notices == ()


def test_a_page_whose_only_text_is_a_note_is_searched(surveyed):
    page = typeset([])
    page.draw_rect((20, 20, 220, 70))
    page.add_freetext_annot((30, 30, 200, 60), "Paid in full")

    result = surveyed(page, "Paid in full")

    assert (len(result.hits), result.searched) == (1, True)


@pytest.mark.parametrize(
    ("targets", "status"),
    [
        (private_use("abcdefghijklmnopqrstuvwxyz"), TextStatus.UNUSABLE_GLYPHS),
        (private_use("e"), TextStatus.MIXED_GLYPHS),
        ({chr(code): chr(code - 29) for code in range(97, 123)}, TextStatus.UNUSABLE_GLYPHS),
        ({chr(code): chr(code + 127) for code in range(97, 123)}, TextStatus.UNUSABLE_GLYPHS),
        ({c: chr(33 + i) for i, c in enumerate("thecomirvwdanulbg")}, TextStatus.UNUSABLE_GLYPHS),
    ],
)
def test_garbled_text_needs_ocr(surveyed, targets, status):
    result = surveyed(with_unicode_map(typeset(), targets))

    assert (result.survey.status, result.survey.ocr_reason) == (status, "garbled")
    assert codes(result) == ["glyph_garbage_text"]


def test_a_few_unnamed_letters_need_ocr(surveyed):
    result = surveyed(with_unicode_map(typeset(), private_use("v")))

    assert (result.survey.status, result.survey.ocr_reason) == (TextStatus.OK, "garbled")


@pytest.mark.parametrize("beside", [[], PROSE])
@pytest.mark.parametrize(
    "nonsense",
    [
        lambda at, _: chr(33 + at),
        lambda _, letter: chr(97 + (ord(letter) + 5) % 26),
        lambda at, _: "xq#"[at % 3],
    ],
)
def test_a_few_words_in_a_font_of_nonsense_need_ocr(surveyed, nonsense, beside):
    words = "mooring permits expired yesterday"
    letters = dict.fromkeys(words.replace(" ", ""))
    page = with_unicode_map(typeset([words]), {c: nonsense(i, c) for i, c in enumerate(letters)})
    page.insert_text((30, 100), "\n".join(beside), fontname="tiro")

    assert surveyed(page).survey.ocr_reason == "garbled"


@pytest.mark.parametrize("font", ["helv", "tiit", "cobo", "zadb", "symb"])
def test_codes_and_symbols_in_an_honest_font_are_not_nonsense(surveyed, font):
    page = typeset()
    page.insert_text((30, 150), "XKCD7Q BBWXZ r2d2 me@post a&b strengthsprs", fontname=font)

    assert surveyed(page).searched


@pytest.mark.parametrize("leader", ["." * 40, ". " * 25])
def test_leaders_and_bullets_are_not_garble(surveyed, leader):
    lines = [f"* {title} {leader} 12" for title in ("Summary", "Budget", "Notes")]

    result = surveyed(with_unicode_map(typeset(lines), private_use(".*")))

    assert (result.survey.status, result.notices) == (TextStatus.OK, ())


def test_a_layer_that_is_switched_off_is_named(surveyed):
    page = typeset()
    page.insert_text((30, 150), "Draft terms", oc=page.parent.add_ocg("Draft", on=False))

    assert codes(surveyed(page)) == ["optional_content_text_may_include_hidden_layers"]


@pytest.mark.parametrize(
    ("lines", "dynamic", "code"),
    [
        (["Please wait..."], True, "xfa_form"),
        (["This form requires Adobe Reader."], False, "xfa_form"),
        (PROSE, False, "xfa_static_content"),
    ],
)
def test_only_an_xfa_placeholder_is_a_gap(surveyed, lines, dynamic, code):
    page = typeset(lines)
    catalog = page.parent.pdf_catalog()
    page.parent.xref_set_key(catalog, "AcroForm", "<</Fields[]/XFA[(template)(form)]>>")
    page.parent.xref_set_key(catalog, "NeedsRendering", str(dynamic).lower())

    result = surveyed(page)

    assert (codes(result), result.searched, result.needs_ocr) == ([code], code != "xfa_form", False)


def test_a_page_keeps_the_label_that_the_document_gives_it(surveyed):
    page = typeset()
    page.parent.set_page_labels([{"startpage": 0, "prefix": "A-", "style": "r", "firstpagenum": 4}])

    assert surveyed(page).survey.label == "A-iv"


def test_real_documents_are_classed_as_expected(engine, shared, results):
    for case in json.loads((shared / "corpus" / "coverage.json").read_text()):
        pages = results(shared / "corpus" / case["file"], "qzqzq")
        assert case == {
            "file": case["file"],
            "pagesNeedingOcr": list(Coverage.of(pages).needing_ocr),
            "emptyPages": [p.number for p in pages if p.survey.status is TextStatus.EMPTY],
        }
