import random
import string

import pymupdf
import pytest
from PIL import Image, ImageFilter, ImageOps

from pdfvision_gui.core.geometry import Box
from tests.pdfs import private_use, with_unicode_map
from tests.scans import PROSE, outlined, picture_of, png, scanned, typeset

WRAPPED = "less than it planned"


def sources(result):
    return [hit.source for hit in result.hits]


def place_of(word):
    return Box(*typeset().search_for(word)[0])


def test_a_word_on_a_scan_has_its_box_its_line_and_a_confidence(read):
    result = read(scanned(picture_of(typeset())), "harbour", WRAPPED)

    word, phrase = result.hits
    assert tuple(word.bbox) == pytest.approx(tuple(place_of("harbour")), abs=3)
    assert (word.source, word.context) == ("ocr", PROSE[1])
    assert 0.8 < word.confidence <= 1
    assert len(phrase.boxes) == 2
    assert (result.searched, result.needs_ocr) == (True, False)


@pytest.mark.parametrize(
    ("degrees", "rotate"), [(3, 0), (-12, 0), (90, 0), (180, 0), (270, 0), (94, 90), (0, 180)]
)
def test_a_scan_is_read_at_any_angle_and_its_boxes_turn_with_it(read, degrees, rotate):
    def turned(picture):
        return picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")

    alone = typeset([])
    alone.draw_rect(place_of("harbour"), fill=0)
    expected = Box(*ImageOps.invert(turned(picture_of(alone))).getbbox()).scaled(72 / 200)
    page = scanned(turned(picture_of(typeset())))
    page.set_rotation(rotate)

    word, _ = read(page, "harbour", WRAPPED).hits

    assert word.bbox.centre == pytest.approx(expected.centre, abs=2)
    assert word.bbox.area == pytest.approx(expected.area, rel=0.4)


@pytest.mark.parametrize(
    ("language", "line", "query"),
    [
        ("eng+deu", "Die Gebühren für größere Aufträge werden jährlich geprüft.", "größere"),
        ("fra", "Le comité a décidé de reporter la réunion à l'été.", "décidé de reporter"),
        ("rus", "Комитет рассмотрел годовой бюджет и утвердил его.", "годовой бюджет"),
        ("heb", "הוועדה בחנה את התקציב השנתי ואישרה אותו", "התקציב השנתי"),
        ("jpn", "当社の売上高は前年に比べて増加しました。", "売上高は前年"),
    ],
)
def test_other_languages_are_read(read, language, line, query):
    page = typeset([])
    page.insert_htmlbox((30, 30, 390, 190), f"<p>{line}</p>" * 2, css="* {font-size: 12px}")

    assert (
        sources(read(scanned(picture_of(page, 300), 300), query, language=language)) == ["ocr"] * 2
    )


def test_light_words_on_a_dark_band_are_read(read):
    page = typeset()
    page.draw_rect((20, 130, 380, 170), fill=(0.1, 0.1, 0.4))
    page.insert_text((30, 155), "Outstanding balance", fontsize=12, color=1)

    assert sources(read(scanned(picture_of(page)), "outstanding balance")) == ["ocr"]


def test_words_in_a_picture_are_added_and_the_pages_own_are_not_counted_twice(read):
    page = typeset(size=(400, 300))
    caption = picture_of(typeset(["The harbour closes at dusk"], size=(200, 80)))
    page.insert_image((30, 180, 230, 260), stream=png(caption))

    result = read(page, "harbour")

    assert [(hit.source, hit.bbox.top > 180) for hit in result.hits] == [
        ("native", False),
        ("ocr", True),
    ]


@pytest.mark.parametrize(
    "spoil", [outlined, lambda page: with_unicode_map(page, private_use(string.ascii_letters))]
)
def test_outlined_and_garbled_text_is_read(read, spoil):
    result = read(spoil(typeset()), WRAPPED)

    assert (sources(result), result.searched) == (["ocr"], True)


def test_a_scans_own_text_layer_is_corrected_and_not_doubled(read):
    page = scanned(picture_of(typeset()))
    for index, line in enumerate(PROSE):
        wrong = line.replace("harbour", "barhour")
        page.insert_text((30, 50 + 16.5 * index), wrong, fontsize=11, render_mode=3)

    assert sources(read(page, "harbour", "annual budget")) == ["ocr", "native"]


def test_a_value_in_a_form_is_not_counted_twice(read):
    page = typeset()
    field = pymupdf.Widget()
    field.field_type, field.field_name = pymupdf.PDF_WIDGET_TYPE_TEXT, "name"
    field.rect, field.field_value = pymupdf.Rect(30, 130, 300, 148), "Margaret Hale"
    page.add_widget(field)

    assert sources(read(page, "Margaret")) == ["formField"]


def test_writing_that_ocr_cannot_read_is_not_called_searched(read):
    chance = random.Random(1)
    lines = ["".join(chance.choices("ξψζδφ ", k=40)) for _ in range(6)]
    page = typeset([])
    page.insert_htmlbox((30, 30, 390, 190), "<br>".join(lines))

    result = read(scanned(picture_of(page)), "budget")

    assert "ocr_low_confidence" in [notice.code for notice in result.notices]
    assert not result.searched


def test_a_scan_too_blurred_to_read_is_not_called_searched(read):
    blurred = picture_of(typeset(PROSE * 2)).filter(ImageFilter.GaussianBlur(5))

    result = read(scanned(blurred), "budget")

    assert (result.hits, result.searched) == ((), False)


def test_the_blank_back_of_a_sheet_is_searched_despite_its_holes(read):
    page = typeset([], size=(612, 792))
    for y in (200, 600):
        page.draw_circle((25, y), 9, fill=0)

    assert read(scanned(picture_of(page, 100), 100), "budget").searched


@pytest.mark.parametrize("grey", [0.5, 0.7])
def test_words_under_a_watermark_are_read(read, grey):
    page = typeset([], size=(400, 300))
    slant = pymupdf.Point(50, 270), pymupdf.Matrix(35)
    page.insert_text(slant[0], "COPY ONLY", fontsize=64, color=(grey,) * 3, morph=slant)
    page.insert_text((30, 50), "\n".join(PROSE * 3), fontsize=11, lineheight=1.6)

    result = read(scanned(picture_of(page)), " ".join(PROSE))

    assert (len(result.hits), result.searched) == (3, True)


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("fra", ["Le comité a décidé que la réunion du port", "est reportée pour les membres."]),
        ("deu", ["Der Hafen ist seit dem Winter nicht", "mit den Fähren von Süden erreichbar."]),
        (
            "spa",
            ["El comité decidió que los barcos del puerto", "se quedan en la bahía por un mes."],
        ),
    ],
)
def test_a_scan_in_another_language_says_which_to_choose(read, code, lines):
    result = read(scanned(picture_of(typeset(lines))), "anything")

    [notice] = [notice for notice in result.notices if notice.code == "ocr_other_language"]
    assert f"--ocr-lang {code}" in notice.message
    assert not result.searched
