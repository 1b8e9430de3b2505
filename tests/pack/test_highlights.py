import pymupdf
import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Verdict
from pdfvision_gui.services.pack.verifying import verify_pack
from tests.pack.packs import SALES, checked, sha256_of, written
from tests.pdfs import raw_pdf, text_pdf

LOAN_COPY = "documents/2-Pret-2025/2-Pret-2025-highlighted.pdf"


def marks_in(path):
    with pymupdf.open(path) as pdf:
        return [(p.number + 1, a.type[1], a.info["content"]) for p in pdf for a in p.annots()]


def picture_of(path):
    with pymupdf.open(path) as pdf:
        page = pdf[0]
        for label in list(page.annots([pymupdf.PDF_ANNOT_FREE_TEXT])):
            page.delete_annot(label)
        pixmap = page.get_pixmap()
    return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)


def test_the_copy_has_standard_annotations_and_the_source_has_none(pack, entries):
    words, first, region, second = marks_in(pack / LOAN_COPY)

    assert (words[:2], region[:2]) == ((1, "Highlight"), (1, "Square"))
    assert "Check: Meaning differs" in words[2]
    assert "Verdict: Not supported, Reviewer" in words[2]
    assert "Note: 30, not 60." in words[2]
    assert (first, second) == ((1, "FreeText", "×2"), (1, "FreeText", "?6"))
    assert sha256_of(pack.parent / "Prêt 2025.pdf") == entries[1].check.sha256


def test_colour_follows_the_outcome_and_each_claim_has_a_bookmark(engine, entries, tmp_path):
    sales, _, margins, *_ = entries
    rejected = replace(margins, verdict=Verdict.NOT_SUPPORTED)

    pack = written(engine, tmp_path / "pack", [sales, rejected], highlighted_pdfs=True)

    with pymupdf.open(next(pack.rglob("*.pdf"))) as copy:
        green, red = (page.first_annot.colors["stroke"] for page in copy)
        assert (green.index(max(green)), red.index(max(red))) == (1, 0)
        assert copy.get_toc()[1:] == [
            [2, "1. Supported: Sales grew.", 1],
            [2, "2. Not supported: Margins were stable in all regions.", 2],
        ]


def test_claims_on_the_same_words_share_a_mark_and_numbers_cover_no_word(engine, tmp_path):
    text_pdf(tmp_path / "memo.pdf", [(72, 100, SALES)])
    claims = [Claim(name, "memo.pdf", (1,), "Net sales rose") for name in "ab"]

    pack = written(
        engine, tmp_path / "pack", checked(engine, tmp_path, *claims), highlighted_pdfs=True
    )

    with pymupdf.open(next(pack.rglob("*.pdf"))) as copy:
        page = copy[0]
        mark, label = page.annots()
        assert ("No. 1" in mark.info["content"], "No. 2" in mark.info["content"]) == (True, True)
        assert label.info["content"] == "1, 2"
        assert not label.rect.intersects(page.search_for(SALES)[0])


def test_copies_are_made_only_when_asked_for(engine, entries, tmp_path):
    assert list(written(engine, tmp_path / "pack", entries).rglob("*.pdf")) == []


@pytest.mark.parametrize("unit", ["1", "2.5"])
@pytest.mark.parametrize("rotation", ["0", "90", "180", "270"])
def test_a_highlight_lies_on_its_words(engine, tmp_path, rotation, unit):
    content = "BT /helv 12 Tf 100 600 Td (Signed in Lyon today) Tj ET"
    keys = {"Rotate": rotation, "UserUnit": unit, "CropBox": "[40 300 700 760]"}
    source = raw_pdf(tmp_path / "turned.pdf", content, **keys)
    entries = checked(engine, tmp_path, Claim("1", "turned.pdf", (1,), "Signed in Lyon today"))

    pack = written(engine, tmp_path / "pack", entries, highlighted_pdfs=True)

    plain, marked = picture_of(source), picture_of(next(pack.rglob("*.pdf")))
    ink, highlight = ImageChops.invert(plain), ImageChops.difference(plain, marked)
    assert highlight.getbbox() == pytest.approx(ink.getbbox(), abs=6 * float(unit))
    assert verify_pack(pack, engine).ok


def test_a_quote_that_runs_on_is_marked_on_both_pages(engine, tmp_path):
    first, second = "The lender may at any time demand", "repayment of the whole loan."
    text_pdf(tmp_path / "loan.pdf", [(72, 740, first)], [(72, 72, second)])
    entries = checked(engine, tmp_path, Claim("1", "loan.pdf", (1,), f"{first} {second}"))

    pack = written(engine, tmp_path / "pack", entries, highlighted_pdfs=True)

    assert [page for page, *_ in marks_in(next(pack.rglob("*.pdf")))] == [1, 1, 2, 2]
    assert verify_pack(pack, engine).ok
