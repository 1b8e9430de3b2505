import zlib

import pymupdf
import pytest
from PIL import Image

from pdfvision_gui.core.errors import FileChanged, MalformedPdf, PasswordRequired, WrongPassword
from pdfvision_gui.core.search.query import Coverage
from pdfvision_gui.core.text.page import TextStatus
from tests.pdfs import raw_pdf, text_pdf
from tests.scans import png

LINES = b"".join(b"BT /helv 9 Tf 72 %d Td (Line %d) Tj ET\n" % (y, y) for y in range(50, 750, 10))
PACKED = zlib.compress(LINES)


@pytest.fixture
def report(tmp_path):
    return text_pdf(tmp_path / "report.pdf", *([(72, 72, f"Chapter {n}")] for n in range(1, 7)))


def with_packed_content(folder, packed):
    with pymupdf.open(raw_pdf(folder / "raw.pdf", "")) as document:
        [xref] = document[0].get_contents()
        document.update_stream(xref, packed, compress=False)
        document.xref_set_key(xref, "Filter", "/FlateDecode")
        document.save(folder / "packed.pdf")
    return folder / "packed.pdf"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html><body>Not found</body></html>", "not a PDF"),
        (png(Image.new("L", (9, 9))), "not a PDF"),
        (bytes(range(256)), "not a PDF"),
        (
            b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
            b"2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF",
            "no pages",
        ),
        (b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 o", "cut short"),
    ],
    ids=["empty", "html", "image", "noise", "no pages", "stump"],
)
def test_a_file_without_a_page_is_refused_with_its_cause(engine, tmp_path, content, cause):
    (tmp_path / "bad.pdf").write_bytes(content)

    with pytest.raises(MalformedPdf, match=cause):
        engine.open(tmp_path / "bad.pdf")


def test_a_locked_file_opens_with_its_password_only(engine, report, tmp_path):
    locked = tmp_path / "locked.pdf"
    pymupdf.open(report).save(locked, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")

    with pytest.raises(PasswordRequired):
        engine.open(locked)
    with pytest.raises(WrongPassword):
        engine.open(locked, "guess")
    assert engine.open(locked, "secret").page(2).layers[0].text == "Chapter 2"


@pytest.mark.parametrize("kept", [0.35, 0.5, 0.65, 0.8])
def test_each_page_of_a_truncated_file_is_read_or_named_as_lost(report, results, kept):
    whole = report.read_bytes()
    report.write_bytes(whole[: int(whole.index(b"\nxref") * kept)])

    pages = results(report, "Chapter")

    lost = [page for page in pages if not page.hits]
    assert len(pages) == 6
    assert pages[0].hits
    assert pages[0].searched
    assert lost
    assert not any(page.searched or page.survey.status is TextStatus.EMPTY for page in lost)


def test_a_file_that_lost_only_its_index_is_searched_in_full(report, results):
    whole = report.read_bytes()
    report.write_bytes(whole[: whole.index(b"\nxref")])

    pages = results(report, "Chapter")

    assert Coverage.of(pages).complete
    assert [notice.code for notice in pages[0].notices] == ["file_truncated"]


def test_a_truncated_update_is_not_passed_off_as_the_latest_version(report, results):
    first_version = report.stat().st_size
    with pymupdf.open(report) as document:
        document[0].insert_text((72, 200), "Amended")
        document.saveIncr()
    assert Coverage.of(results(report)).complete
    report.write_bytes(report.read_bytes()[: first_version + 40])

    page = results(report, "Amended")[0]

    assert (page.hits, page.searched) == ((), False)
    assert [notice.code for notice in page.notices] == ["update_truncated"]


def test_padding_after_the_end_of_a_file_is_no_damage(report, results):
    report.write_bytes(report.read_bytes() + b"\0" * 300 + b"<!-- served in 12 ms -->")

    assert not any(page.notices for page in results(report))


@pytest.mark.parametrize(
    "packed",
    [b"not deflate", PACKED[:200], zlib.compress(b"/Gone Do"), zlib.compress(b"BT (open Tj ET")],
    ids=["noise", "cut", "missing form", "syntax"],
)
def test_corrupt_content_is_a_gap_and_never_an_empty_page(tmp_path, results, packed):
    [page] = results(with_packed_content(tmp_path, packed))

    assert [notice.code for notice in page.notices] == ["page_damaged"]
    assert not page.searched
    assert page.survey.status is not TextStatus.EMPTY


@pytest.mark.parametrize("packed", [b"", PACKED[:-4]], ids=["empty", "no checksum"])
def test_an_untidy_stream_is_no_damage(tmp_path, results, packed):
    assert results(with_packed_content(tmp_path, packed))[0].notices == ()


@pytest.mark.parametrize("change", [lambda path: path.write_bytes(b"%PDF"), lambda p: p.unlink()])
def test_a_file_that_changes_while_open_is_refused(engine, report, change):
    document = engine.open(report)
    change(report)

    with pytest.raises(FileChanged):
        document.page(1)


def test_a_corrupt_font_is_a_gap_on_every_page_that_uses_it(tmp_path, results):
    document = pymupdf.open()
    for _ in range(5):
        page = document.new_page()
        page.insert_font("own", fontbuffer=pymupdf.Font("tiro").buffer)
        page.insert_text((72, 72), "Net sales rose", fontname="own")
    names = int(document.xref_get_key(page.get_fonts()[0][0], "ToUnicode")[1].split()[0])
    document.update_stream(names, b"x\x9c" + b"\xff" * 40, compress=False)
    document.xref_set_key(names, "Filter", "/FlateDecode")
    document.save(path := tmp_path / "font.pdf")

    notices = [[notice.code for notice in result.notices] for result in results(path)]

    assert all("page_damaged" in codes for codes in notices)


def test_a_corrupt_annotation_is_a_gap(tmp_path, results):
    document = pymupdf.open(text_pdf(tmp_path / "plain.pdf", [(72, 72, "Net sales")]))
    document[0].add_freetext_annot((72, 100, 300, 130), "restated")
    path = tmp_path / "note.pdf"
    path.write_bytes(document.tobytes().replace(b"/Subtype/FreeText", b"]]]]]]]]/FreeText"))

    assert not results(path)[0].searched
