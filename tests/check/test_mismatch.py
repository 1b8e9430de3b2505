"""Text layers that say one thing while the page shows another."""

from dataclasses import replace

import pymupdf
import pytest
from PIL import ImageFilter

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.errors import OcrUnavailable
from pdfvision_gui.core.text.layer import Hidden
from pdfvision_gui.services.check import Checker, OcrUse
from pdfvision_gui.services.documents.document import Ocr
from tests.scans import picture_of, saved, scanned, typeset

SHOWN = "The fine of 30 million is not due until 1895."
pytestmark = pytest.mark.usefixtures("tesseract")


def with_lying_font(folder, swaps, *, embedded=False):
    page = pymupdf.open().new_page(width=400, height=200)
    font, document = pymupdf.Font("tiro"), page.parent
    xref = page.insert_font("own", fontbuffer=font.buffer) if embedded else page.insert_font("tiro")
    page.insert_text((30, 50), SHOWN, fontname="own" if embedded else "tiro", fontsize=11)
    codes = {c: f"{font.has_glyph(ord(c)):04x}" if embedded else f"{ord(c):02x}" for c in SHOWN}
    pairs = " ".join(f"<{code}> <{ord(swaps.get(c, c)):04x}>" for c, code in codes.items())
    space = "<0000> <ffff>" if embedded else "<00> <ff>"
    cmap = document.get_new_xref()
    document.update_object(cmap, "<<>>")
    document.update_stream(
        cmap,
        f"begincmap 1 begincodespacerange {space} endcodespacerange "
        f"{len(codes)} beginbfchar {pairs} endbfchar endcmap".encode(),
    )
    document.xref_set_key(xref, "ToUnicode", f"{cmap} 0 R")
    return saved(page, folder)


def scan_with_layer(folder, stored, blur=0):
    page = scanned(picture_of(typeset([SHOWN])).filter(ImageFilter.GaussianBlur(blur)))
    page.insert_text((30, 50), stored, fontsize=11, render_mode=3)
    return saved(page, folder)


@pytest.mark.parametrize("embedded", [False, True])
def test_a_font_that_lies_about_a_digit(checked, tmp_path, embedded):
    path = with_lying_font(tmp_path, {"3": "7"}, embedded=embedded)

    check = checked(path, "The fine of 70 million")

    assert (check.status, check.hits[0].hidden) == (Status.HIDDEN, Hidden.MISMATCH)
    assert "OCR reads “30” where the text layer has “70”" in check.reason
    assert checked(path, figure="70 million").status is Status.HIDDEN
    assert checked(path, "is not due until 1895").status is Status.CONFIRMED


def test_what_a_lying_font_shows_is_confirmed_by_ocr(checked, tmp_path):
    path = with_lying_font(tmp_path, {"3": "7"})

    assert checked(path, SHOWN, 1).status is Status.CONFIRMED


@pytest.mark.parametrize(
    ("shown", "stored"),
    [("1895", "1885"), ("million", "billion"), ("not", "now"), ("fine", "loan")],
)
def test_a_scan_whose_old_ocr_layer_is_wrong(checked, tmp_path, shown, stored):
    quote = SHOWN.replace(shown, stored)

    check = checked(scan_with_layer(tmp_path, quote), quote)

    assert (check.status, check.hits[0].hidden) == (Status.HIDDEN, Hidden.MISMATCH)


@pytest.mark.parametrize("blur", [0, 3, 5])
def test_an_unsure_reading_raises_no_alarm(checked, tmp_path, blur):
    assert checked(scan_with_layer(tmp_path, SHOWN, blur), SHOWN).status is Status.CONFIRMED


def test_a_word_that_is_only_drawn_is_not_read_across(checked, tmp_path):
    page = typeset(["The fine is        due until the spring."])
    page.insert_image(
        (82, 38, 101.5, 54), pixmap=typeset(["not"]).get_pixmap(dpi=400, clip=(28, 38, 47.5, 54))
    )

    check = checked(saved(page, tmp_path), "The fine is due until the spring")

    assert check.status is Status.HIDDEN
    assert "OCR reads “not” where the text layer has nothing" in check.reason


def test_a_misreading_by_ocr_confirms_nothing(engine, tmp_path, monkeypatch):
    document = engine.open(saved(typeset([SHOWN]), tmp_path))
    read = document.pages

    def misread(*args, **keys):
        for page in read(*args, **keys):
            native, *others = page.layers or [None]
            others = [replace(layer, text=layer.text.replace("30", "80")) for layer in others]
            yield page._replace(layers=(native, *others)) if native else page

    monkeypatch.setattr(document, "pages", misread)
    claims = [
        Claim("", pages=(1,), quote="fine of 80 million"),
        Claim("", pages=(1,), figure="80 million"),
    ]

    checks = Checker(lambda _: [document], ocr=OcrUse(everywhere=True)).check_all(claims)

    assert "80" in document.page(1, Ocr()).layers[-1].text
    assert [check.status for check in checks] == [Status.DIFFERS, Status.NOT_FOUND]


def test_without_tesseract_a_doubtful_match_is_not_confirmed(checked, tmp_path, monkeypatch):
    def missing(language):
        raise OcrUnavailable("Tesseract is not installed.")

    monkeypatch.setattr("pdfvision_gui.services.documents.ocr.require_ocr", missing)

    check = checked(with_lying_font(tmp_path, {"3": "7"}), "The fine of 70 million")

    assert check.status is Status.NEEDS_REVIEW
    assert "needs Tesseract" in check.reason


def test_accents_that_ocr_does_not_know_raise_no_alarm(checked, tmp_path):
    quote = "Wir begründen die Gültigkeit für größere Räume."

    check = checked(saved(typeset([quote]), tmp_path), quote, ocr=OcrUse(everywhere=True))

    assert check.status is Status.CONFIRMED


@pytest.mark.parametrize(
    ("shown", "stored"), [("-48", "48"), ("48", "-48"), ("(48)", "48"), ("-48", "248")]
)
def test_a_scan_whose_old_ocr_layer_has_another_sign(checked, tmp_path, shown, stored):
    page = scanned(picture_of(typeset([f"The change was {shown} mm last year."])))
    page.insert_text((30, 50), f"The change was {stored} mm last year.", fontsize=11, render_mode=3)

    check = checked(saved(page, tmp_path), f"change was {stored} mm", 1)

    assert check.status is Status.HIDDEN


def test_a_minus_drawn_as_a_line_is_left_to_a_person(checked, tmp_path):
    page = typeset(["The change was    48 mm in 12 days."])
    left = page.search_for("48")[0].x0
    page.draw_line((left - 7, 46.5), (left - 1, 46.5), width=0.7)
    path = saved(page, tmp_path)

    assert checked(path, figure="48", page=1).status is Status.NEEDS_REVIEW
    assert checked(path, figure="12", page=1).status is Status.CONFIRMED


def test_no_ocr_runs_where_nothing_gives_cause(checked, tmp_path, monkeypatch):
    page = typeset([SHOWN])
    page.insert_image((300, 120, 380, 160), pixmap=typeset(["Ferries"]).get_pixmap())
    monkeypatch.setattr("pdfvision_gui.services.documents.ocr.ocr_key", None)

    assert checked(saved(page, tmp_path), SHOWN, 1).status is Status.CONFIRMED
