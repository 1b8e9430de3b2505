"""A pack holds no word that a reader cannot see, and no path of its author's computer."""

import io
import zipfile

import pymupdf
import pytest
from msgspec.structs import replace
from PIL import Image

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.core.search.hit import Origin
from pdfvision_gui.services.pack.verifying import verify_pack
from tests.pack.packs import checked, manifest_of, memo_pdf, written

SECRET = "Zanzibar"
PLAIN = "The fee was paid in full."


def contents_of(path):
    """The file's bytes and all that unpacks from it."""
    yield path.read_bytes()
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())
    if path.suffix == ".pdf":
        with pymupdf.open(path) as pdf:
            for xref in range(1, pdf.xref_length()):
                yield pdf.xref_object(xref).encode()
                yield pdf.xref_stream(xref) or b""
            yield from (page.get_text().encode() for page in pdf)


def files_holding(pack, text):
    forms = text.encode(), text.encode().hex().encode()
    return [
        path.name
        for path in pack.rglob("*.*")
        if any(form in data for data in contents_of(path) for form in forms)
    ]


def under_a_box(page):
    page.insert_text((72, 200), f"It was paid to {SECRET} Holdings last May.")
    page.draw_rect(page.search_for(SECRET)[0], fill=(0, 0, 0))


def under_an_annotation(page):
    page.insert_text((72, 200), SECRET)
    box = page.add_rect_annot(page.search_for(SECRET)[0])
    box.set_colors(fill=(0, 0, 0))
    box.update()


def clipped(page):
    page.insert_text((72, 200), SECRET)
    xref = page.get_contents()[-1]
    page.parent.update_stream(xref, b"q 0 0 9 9 re W n " + page.parent.xref_stream(xref) + b" Q")


def in_a_shared_form(page):
    with pymupdf.open() as other:
        other.new_page().insert_text((72, 200), SECRET, color=(1, 1, 1))
        page.show_pdf_page(page.rect, other)
    pdf = page.parent
    pdf.xref_set_key(pdf[0].xref, "Resources", pdf.xref_get_key(page.xref, "Resources")[1])


HIDINGS = {
    "box": under_a_box,
    "annotation": under_an_annotation,
    "clipped": clipped,
    "shared form": in_a_shared_form,
    "white": lambda page: page.insert_text((72, 200), SECRET, color=(1, 1, 1)),
    "invisible": lambda page: page.insert_text((72, 200), SECRET, render_mode=3),
    "tiny": lambda page: page.insert_text((72, 200), SECRET, fontsize=0.2),
    "off the page": lambda page: page.insert_text((2000, 200), SECRET),
    "layer": lambda page: page.insert_text((72, 200), SECRET, oc=page.parent.add_ocg("a", on=0)),
    "metadata": lambda page: page.parent.set_metadata({"keywords": SECRET}),
    "attachment": lambda page: page.parent.embfile_add("notes.txt", SECRET.encode()),
}


def source_with(folder, hide):
    with pymupdf.open() as pdf:
        for _ in range(2):
            pdf.new_page().insert_text((72, 100), PLAIN)
        hide(pdf[1])
        pdf.save(folder / "source.pdf")


def highlighted_pack(engine, folder, *quotes):
    claims = [Claim(str(n), "source.pdf", (page,), quote) for n, (page, quote) in enumerate(quotes)]
    return written(engine, folder / "pack", checked(engine, folder, *claims), highlighted_pdfs=True)


@pytest.mark.parametrize("how", HIDINGS)
def test_nothing_unseen_leaves_in_the_highlighted_copy(engine, tmp_path, how):
    source_with(tmp_path, HIDINGS[how])
    assert files_holding(tmp_path, SECRET) == ["source.pdf"]

    pack = highlighted_pack(engine, tmp_path, (1, PLAIN))

    assert files_holding(pack, SECRET) == []
    with pymupdf.open(next(pack.rglob("*.pdf"))) as copy:
        assert [PLAIN in page.get_text() for page in copy] == [True, True]


@pytest.mark.parametrize(
    "quote",
    ["paid to [REDACTED] Holdings", "It was paid ... last May", "paid to Holdings", "last May"],
)
def test_a_quote_across_a_black_box_gives_nothing_away(engine, tmp_path, quote):
    source_with(tmp_path, under_a_box)

    pack = highlighted_pack(engine, tmp_path, (2, quote))

    assert files_holding(pack, SECRET) == []
    assert verify_pack(pack, engine).problems == []


def test_a_scan_is_not_copied_with_what_lies_under_a_box(engine, tmp_path):
    def scan_with_box(page):
        picture = io.BytesIO()
        Image.new("RGB", (50, 50), "red").save(picture, "PNG")
        page.insert_image((100, 200, 200, 300), stream=picture.getvalue())
        page.draw_rect((90, 190, 210, 310), fill=(0, 0, 0))

    source_with(tmp_path, scan_with_box)

    pack = highlighted_pack(engine, tmp_path, (1, PLAIN))

    assert manifest_of(pack)["sources"][0]["flattened"] == [2]
    with pymupdf.open(next(pack.rglob("*.pdf"))) as copy:
        [(xref, *_)] = copy[1].get_images()
        assert pymupdf.Pixmap(copy, xref).pixel(375, 625) == (0, 0, 0)


def test_evidence_that_an_earlier_release_attached_is_cleaned(engine, tmp_path):
    source_with(tmp_path, under_a_box)
    [found] = checked(engine, tmp_path, Claim("1", "source.pdf", (2,), "last May"))
    old = replace(found.evidence[0], context=f"{SECRET} Holdings last May", origin=Origin.SEARCH)

    pack = written(engine, tmp_path / "pack", [Entry(Claim("1"), attached=(old,))])

    assert files_holding(pack, SECRET) == []
    assert "index.html" in files_holding(pack, "last May")


def test_no_file_names_a_folder_of_this_computer(engine, tmp_path):
    home = tmp_path / "kim lee"
    (home / "folder.pdf").mkdir(parents=True)
    (home / "broken.pdf").write_text("No PDF")
    memo = str(memo_pdf(home / "memo.pdf"))
    files = memo, "memo.pdf", "lost.pdf", str(home / "lost.pdf"), "folder.pdf", "broken.pdf"
    files += (r"C:\Users\kim lee\gone.pdf", f"file://{memo}", "../kim lee/memo.pdf")
    entries = checked(engine, home, *(Claim("1", file, (1,), "Net sales rose") for file in files))
    first = entries[0]
    entries[0] = replace(
        first, source=str(home / "a.csv"), pdf=memo, moved_from=first.claim, attached=first.evidence
    )

    pack = written(engine, tmp_path / "pack", entries, highlighted_pdfs=True)

    assert files_holding(pack, "kim lee") + files_holding(pack, tmp_path.name) == []
    assert manifest_of(pack)["sources"][0]["file"] == "memo.pdf"
    assert verify_pack(pack, engine).problems == []
