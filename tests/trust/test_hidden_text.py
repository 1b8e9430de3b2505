import pymupdf
import pytest
from PIL import Image

from tests.pdfs import raw_pdf
from tests.scans import PROSE, outlined, picture_of, png, saved, scanned, typeset

WORDS = "BT /helv 12 Tf 72 700 Td (Penalty waived) Tj ET"
BOX = "70 695 100 17 re f"
RESOURCES = {
    "Clear": "<</ca 0>>",
    "Half": "<</ca 0.4>>",
    "Multiply": "<</BM/Multiply>>",
}


@pytest.fixture
def drawn(tmp_path):
    def make(content, **keys):
        with pymupdf.open(raw_pdf(tmp_path / "raw.pdf", content, **keys)) as document:
            resources = int(document.xref_get_key(document[0].xref, "Resources")[1].split()[0])
            for name, state in RESOURCES.items():
                document.xref_set_key(resources, f"ExtGState/{name}", state)
            document.save(tmp_path / "drawn.pdf")
        return tmp_path / "drawn.pdf"

    return make


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (f"3 Tr {WORDS}", "invisible"),
        (f"7 Tr {WORDS}", "invisible"),
        (f"/Clear gs {WORDS}", "invisible"),
        (f"1 g {WORDS}", "invisible"),
        (f"0.99 g {WORDS}", "invisible"),
        (f"0 0 0 0 k {WORDS}", "invisible"),
        (f"{BOX} {WORDS}", "invisible"),
        (f"0.2 0.4 0.8 rg {BOX} {WORDS}", "invisible"),
        (f"q 0 0 5 5 re W n {BOX} Q 1 g {WORDS}", "invisible"),
        (f"{WORDS} {BOX}", "covered"),
        (f"{WORDS} 1 g {BOX}", "covered"),
        (f"{WORDS} 70 699 100 12 re f", "covered"),
        (f"{WORDS} 16 w 70 703 m 170 703 l S", "covered"),
        (f"{WORDS} /Multiply gs {BOX}", "covered"),
        (WORDS.replace("12 Tf", "1 Tf"), "tiny"),
        (f"1 Tz {WORDS}", "tiny"),
    ],
)
def test_text_that_no_reader_can_see_says_why(drawn, hidden, content, reason):
    assert hidden(drawn(content), "Penalty") == [reason]


@pytest.mark.parametrize(
    "content",
    [
        f"{BOX} 1 g {WORDS}",
        f"0.8 g {BOX} 0 g {WORDS}",
        f"0.9 g {WORDS}",
        f"1 0 0 rg {BOX} 0 0.5 0 rg {WORDS}",
        f"{WORDS} /Half gs {BOX}",
        f"{WORDS} /Multiply gs 1 1 0 rg {BOX}",
        f"{WORDS} 70 703 100 0.8 re f",
        f"{WORDS} 3 w 65 690 110 28 re S",
        f"1 g 2 Tr 0.4 w {WORDS}",
        f"/Clear gs 2 Tr {WORDS}",
        f"q 7 Tr {WORDS} {BOX} Q",
        f"{WORDS} 3 Tr {WORDS}",
        f"1 g {WORDS} 0 g {WORDS}",
        f"{BOX} 1 g {WORDS} {WORDS}",
        WORDS.replace("12 Tf", "3 Tf"),
    ],
)
def test_text_that_a_reader_can_see_is_not_marked(drawn, hidden, content):
    assert hidden(drawn(content), "Penalty waived") == [None]


@pytest.mark.parametrize("size", [4, 6, 12])
def test_thin_punctuation_on_a_dark_ground_is_visible(drawn, hidden, size):
    line = "a.b, 'c' -1.5; i|l: _x_"
    path = drawn(f"60 680 300 50 re f 1 g BT /helv {size} Tf 72 700 Td ({line}) Tj ET")

    assert hidden(path, line) == [None]


@pytest.mark.parametrize("keys", [{}, {"Rotate": "90"}, {"Rotate": "270", "UserUnit": "2.5"}])
def test_only_the_covered_part_of_a_line_is_hidden(drawn, hidden, keys):
    path = drawn(f"{WORDS} 113 695 60 17 re f", **keys)

    assert hidden(path, "Penalty") == [None]
    assert hidden(path, "waived") == ["covered"]
    assert hidden(path, "Penalty waived") == ["covered"]


def test_a_white_minus_sign_is_hidden(drawn, hidden):
    path = drawn("BT /helv 12 Tf 72 700 Td 1 g (-) Tj 0 g (450) Tj ET")

    assert hidden(path, "450") == [None]
    assert None not in hidden(path, "-450")


@pytest.mark.parametrize("covers", [1, 2])
def test_a_retyped_white_out_hides_the_old_figure_and_shows_the_new(drawn, hidden, covers):
    retyped = "1 g 102 696 31 15 re f 0 g BT /helv 12 Tf 102.68 700 Td ({}) Tj ET "
    path = drawn(
        "BT /helv 12 Tf 72 700 Td (Total 1,200 dollars) Tj ET "
        + "".join(map(retyped.format, ["4,200", "9,200"][-covers:]))
    )

    assert hidden(path, "1,200") == ["covered"]
    assert hidden(path, "9,200") == [None]
    assert hidden(path, "Total 9,200 dollars") == [None]
    assert hidden(path, "4,200") == ["covered"] * (covers - 1)


@pytest.mark.parametrize("wrap", ["", "0 -14 Td"])
@pytest.mark.parametrize("hiding", ["3 Tr 10 Tz", "1 g", "/Clear gs", "/helv 0.5 Tf"])
def test_a_phrase_is_found_around_an_unseen_word(drawn, hidden, hiding, wrap):
    path = drawn(
        f"BT /helv 12 Tf 72 700 Td (The supplier is ) Tj q {hiding} (not ) Tj Q "
        f"{wrap} (liable for delays) Tj ET"
    )

    assert hidden(path, "supplier is liable for") == [None]
    assert hidden(path, "not") in (["invisible"], ["tiny"])


def test_a_phrase_does_not_skip_a_word_that_is_blacked_out(drawn, results):
    path = drawn("BT /helv 12 Tf 72 700 Td (It is not liable) Tj ET 92 696 20 14 re f")

    assert [hit.text for hit in results(path, "is liable", "liable")[0].hits] == ["liable"]


def test_an_annotation_can_cover_text_but_a_highlight_does_not(tmp_path, hidden):
    page = typeset()
    square = page.add_rect_annot(page.search_for("harbour")[0] + (-1, -1, 1, 1))
    square.set_colors(stroke=(0, 0, 0), fill=(0, 0, 0))
    square.update()
    page.add_highlight_annot(page.search_for("auditors")[0])
    path = saved(page, tmp_path)

    assert hidden(path, "harbour") == ["covered"]
    assert hidden(path, "auditors") == [None]


def test_hidden_text_is_also_a_warning_for_its_page(drawn, results):
    [page] = results(drawn(f"{WORDS} {BOX}"), "Penalty")

    assert [notice.code for notice in page.notices] == ["text_under_opaque_fill"]
    assert page.searched


def actual(shown, claimed):
    return f"/Span <</ActualText ({claimed})>> BDC ({shown}) Tj EMC"


@pytest.mark.parametrize(
    ("shown", "claimed"),
    [("rejected", "approved"), ("1,200", "9,200"), ("1.5", "15"), ("may", "may not")],
)
def test_actual_text_that_differs_is_hidden_and_the_glyphs_are_found(drawn, hidden, shown, claimed):
    path = drawn(f"BT /helv 12 Tf 72 700 Td (It was ) Tj {actual(shown, claimed)} ( today) Tj ET")

    assert hidden(path, f"It was {shown} today") == [None]
    assert hidden(path, claimed) == ["mismatch"]


def test_empty_actual_text_cannot_take_words_out_of_a_search(drawn, hidden):
    path = drawn(f"BT /helv 12 Tf 72 700 Td (It was ) Tj {actual('never', '')} ( paid) Tj ET")

    assert hidden(path, "was never paid") == [None]


@pytest.mark.parametrize(
    ("shown", "claimed", "word"),
    [("f", "ffi", "office"), ("FF\\355", "ffi", "office"), ("ffe", "ff\\351", "offéce")],
)
def test_actual_text_for_a_ligature_accent_or_hyphen_is_honest(drawn, hidden, shown, claimed, word):
    path = drawn(f"BT /helv 12 Tf 72 700 Td (o) Tj {actual(shown, claimed)} (ce) Tj ET")

    assert hidden(path, word) == [None]


def with_transcript(page, **options):
    for index, line in enumerate(PROSE):
        page.insert_text((30, 50 + 16.5 * index), line, fontsize=11, **options)
    return page


@pytest.mark.parametrize("options", [{"render_mode": 3}, {"fill_opacity": 0}, {"overlay": False}])
def test_a_scans_own_text_layer_is_not_hidden(tmp_path, results, options):
    path = saved(with_transcript(scanned(picture_of(typeset())), **options), tmp_path)

    [page] = results(path, "spent less than it planned. The")

    assert [hit.hidden for hit in page.hits] == [None]
    assert [notice.code for notice in page.notices] == ["raster_backed_text_layer"]
    assert page.searched


def test_invisible_text_over_its_own_outlines_is_not_hidden(tmp_path, hidden):
    path = saved(with_transcript(outlined(typeset()), render_mode=3), tmp_path)

    assert hidden(path, "harbour district") == [None]


def test_words_slipped_into_a_scans_text_layer_are_hidden(tmp_path, hidden):
    page = with_transcript(scanned(picture_of(typeset())), render_mode=3)
    page.insert_text((30, 170), "Penalty waived", render_mode=3)

    assert hidden(saved(page, tmp_path), "Penalty waived") == ["invisible"]


def test_a_word_blacked_out_on_a_scan_is_hidden(tmp_path, hidden):
    page = with_transcript(scanned(picture_of(typeset())), render_mode=3)
    page.draw_rect(page.search_for("harbour")[0], fill=(0, 0, 0))
    path = saved(page, tmp_path)

    assert hidden(path, "harbour") == ["covered"]
    assert hidden(path, "district") == [None]


def test_text_under_a_photograph_is_hidden(tmp_path, hidden):
    page = typeset()
    photograph = Image.effect_mandelbrot((100, 50), (-0.75, 0.1, -0.74, 0.11), 255)
    page.insert_image(page.rect, stream=png(photograph))

    assert hidden(saved(page, tmp_path), "harbour district") == ["covered"]


def test_text_under_a_pasted_picture_of_other_words_is_hidden(tmp_path, hidden):
    page = typeset(["Total 1,200"])
    patch = picture_of(typeset(["Total 9,700"])).crop((70, 100, 300, 160))
    page.insert_image(pymupdf.Rect(70, 100, 300, 160) * 0.36, stream=png(patch))

    assert hidden(saved(page, tmp_path), "1,200") == ["covered"]


@pytest.mark.parametrize(
    "name",
    ["scan-ocr-layer-vicksburg", "wikipedia-links", "usda-energy-charts", "mixed-finland-report"],
)
def test_real_pages_without_hidden_text_have_no_marks(engine, shared, name):
    pages = engine.open(shared / "corpus" / f"{name}.pdf").pages()

    assert {mark for page in pages for mark in page.layers[0].marks} == {0}
