"""Habits of the programs that make PDFs: TeX, browsers, word processors, printer drivers."""

import pymupdf
import pytest

from tests.pdfs import column, raw_pdf, with_unicode_map
from tests.scans import saved, typeset


def justified(lines, left, width=110):
    """Each word on its own, as TeX sets them."""
    for index, line in enumerate(lines):
        lengths = [pymupdf.get_text_length(word, fontsize=10) for word in line.split()]
        x, space = left, (width - sum(lengths)) / (len(lengths) - 1)
        for word, length in zip(line.split(), lengths, strict=True):
            yield x, 100 + 12 * index, word
            x += length + space


def test_narrow_justified_columns_are_no_table(find, pdf):
    left = ["and the cash flow of", "all of our offices rose", "in that year, and so"]
    right = ["did all of the debts", "that we owe to the", "banks in the north"]
    path = pdf([*justified(left, 50), *justified(right, 175)])

    assert len(find(path, "offices rose in that year, and so did all")) == 1
    assert find(path, "flow of did") == []


def test_evenly_spaced_figures_are_still_cells(engine, pdf):
    path = pdf([(50, 100, "net sales"), *((x, 100, "12") for x in (120, 145, 170))])

    assert engine.open(path).page(1).layers[0].text == "net sales\t12\t12\t12"


def test_a_year_in_a_letter_spaced_heading_is_one_number(find, drawn):
    [hit] = find(drawn("72 700 Td 2 Tc [(REPOR) 90 (T 2019 \\(12.5%\\))] TJ"), "2019 (12.5%)")

    assert hit.context == "REPORT 2019 (12.5%)"


def test_sheared_italics_keep_their_spaces(find, drawn):
    [hit] = find(drawn("1 0 0.25 1 72 700 Tm (net sales rose) Tj"), "sales")

    assert hit.context == "net sales rose"


def test_an_address_is_found_wherever_the_line_cuts_it(find, pdf):
    path = pdf(column(72, 100, ["see https://example.org/rep", "ort for a", "part of it"]))

    assert len(find(path, "https://example.org/report")) == 1
    assert find(path, "apart") == []


@pytest.mark.parametrize(
    ("drawing", "names", "typed"),
    [
        ("the informa@on a#er", {"@": "Ɵ", "#": "Ō"}, "the information after"),
        ("@nal cash #ow", {"@": "\uf001", "#": "\uf002"}, "final cash flow"),
        ("in #saka", {"#": "Ō"}, "in Ōsaka"),
    ],
)
def test_ligatures_that_a_printer_driver_misnames_are_read(find, tmp_path, drawing, names, typed):
    path = saved(with_unicode_map(typeset([drawing]), names), tmp_path)

    assert [hit.text for hit in find(path, typed)] == [typed]


def test_a_gap_is_a_space_after_any_letter(find, tmp_path):
    page = pymupdf.open(raw_pdf(tmp_path / "a.pdf", "BT /helv 10 Tf 9 9 Td [(b@) -250 (b)] TJ ET"))[
        0
    ]

    assert len(find(saved(with_unicode_map(page, {"@": "ố"}), tmp_path), "bố b")) == 1


@pytest.mark.parametrize(("fi", "ffi"), [(0x1C, 0x1E), (0x0C, 0x0E)])
def test_the_ligatures_of_texs_bitmap_fonts_are_read(find, tmp_path, fi, ffi):
    page = typeset([" "])
    document = page.parent
    glyph, font = document.get_new_xref(), page.get_fonts()[0][0]
    document.update_object(glyph, "<<>>")
    document.update_stream(glyph, b"50 0 0 0 40 60 d1 0 0 40 60 re f")
    names = [f"/a{code}" for code in range(128)]
    document.update_object(
        font,
        "<</Type/Font /Subtype/Type3 /FontBBox[0 0 50 70] /FontMatrix[.01 0 0 .01 0 0] "
        f"/FirstChar 0 /LastChar 127 /Widths[{'50 ' * 128}] "
        f"/Encoding<</Differences[0{''.join(names)}]>> "
        f"/CharProcs<<{''.join(f'{name} {glyph} 0 R' for name in names)}>>>>",
    )
    content = b"BT /helv 10 Tf 30 100 Td [(%cnal) -300 (o%cces)] TJ ET" % (fi, ffi)
    document.update_stream(page.get_contents()[0], content)

    assert len(find(saved(page, tmp_path), "final offices")) == 1


def actual(shown, claimed):
    return f"/Span <</ActualText <FEFF{claimed.encode('utf-16-be').hex()}>>> BDC ({shown}) Tj EMC"


@pytest.mark.parametrize(
    ("clusters", "typed"),
    [
        ([("ab", "वि"), ("cd", "त्ती"), ("e", "य")], "वित्तीय"),
        ([("m", "م"), ("al", "لا"), ("s", "س")], "سلام"),
        ([("Gr", "Gr"), ("o", "ö"), ("SS", "ß"), ("e", "e")], "Größe"),
    ],
)
def test_a_word_is_whole_when_each_cluster_has_its_actual_text(find, drawn, clusters, typed):
    spans = (actual(shown, text) for shown, text in clusters)

    [hit] = find(drawn(f"72 700 Td {' '.join(spans)}"), typed)

    assert (hit.context, hit.hidden, round(hit.bbox.left)) == (typed, None, 72)


def test_hebrew_printed_twice_for_boldness_is_read_once(find, tmp_path):
    content = "BT /helv 10 Tf 72 700 Td (dcba) Tj 0.3 0 Td (dcba) Tj ET"
    page = pymupdf.open(raw_pdf(tmp_path / "a.pdf", content))[0]
    path = saved(with_unicode_map(page, dict(zip("abcd", "שלום", strict=True))), tmp_path)

    assert [hit.context for hit in find(path, "שלום")] == ["שלום"]


def test_a_phrase_runs_on_past_a_header_that_is_set_like_the_body(find, pdf):
    first = column(72, 100, ["Annual report", "the board met in", "March and agreed", "Page 1"])
    second = column(72, 100, ["Annual report", "to pay a dividend", "in June.", "Page 2"])

    assert [hit.continues.page for hit in find(pdf(first, second), "agreed to pay")] == [2]


@pytest.mark.parametrize("pitch", [11, 15, 24])
def test_a_number_set_one_digit_to_a_box(find, pdf, pitch):
    boxes = [(180 + pitch * at, 100, digit) for at, digit in enumerate("70315528")]

    [hit] = find(pdf([(72, 100, "Permit number"), *boxes]), "number 70315528")

    assert hit.text == "number 70315528"


def test_the_single_digits_of_a_table_are_not_one_number(find, pdf):
    cells = [(180 + 50 * at, 100, digit) for at, digit in enumerate("70315")]

    assert find(pdf([(72, 100, "Vessels"), *cells]), "70315") == []
