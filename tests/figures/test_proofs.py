import io
import json
from pathlib import Path

import pymupdf
import pytest
from PIL import Image, ImageChops

from pdfvision_gui.cli.main import main
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.formats.reports.model import PageRegion
from pdfvision_gui.services.export.proof import render_proof, render_region_proof
from tests.figures.statements import CASH_FLOWS, STATEMENTS

MARK = (214, 39, 40)

PARAGRAPH = """
    The year began slowly, and orders did not come back before the end of the spring.
    In the second half of the year, after the board had given its approval to the plan,
    the company spent $1,577 million on plant, which is approx. twice as much as it had
    spent in any of the ten years before that, and more than it had told its lenders.
    No more spending is planned for the time being, since all of the sites are complete.
    """


def shown(document, regions):
    """The words of each strip."""
    boxes = ((part.page, Box.from_json(part.region)) for part in regions)
    return [" ".join(document.page(page).text_in(box).split()) for page, box in boxes]


def marked_area(png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    difference = ImageChops.difference(picture, Image.new("RGB", picture.size, MARK))
    return Box(*difference.convert("L").point(lambda value: 255 * (value == 0)).getbbox())


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_row_is_shown_under_its_title_unit_and_headers(sketch, find, rotation):
    document = sketch(CASH_FLOWS, rotation=rotation)
    [hit] = find(document, "$1.58 billion")

    assert shown(document, render_proof(document, hit).regions) == [
        "Statement of Cash Flows (Millions of dollars) 2018 2017",
        "Investing activities",
        "Purchases of plant (1,577) (1,373)",
    ]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_mark_lies_on_the_hit_in_an_upright_picture(sketch, find, rotation):
    upright, document = sketch(CASH_FLOWS), sketch(CASH_FLOWS, rotation=rotation)
    [plain], [hit] = find(upright, "$1.58 billion"), find(document, "$1.58 billion")
    row = render_proof(upright, plain).strips[-1].region

    mark = marked_area(render_proof(document, hit, scale=3).png)

    margin = 4
    assert mark.centre[0] / 3 == pytest.approx(plain.bbox.centre[0] - row.left + margin, abs=1)
    assert mark.width / 3 == pytest.approx(plain.bbox.width, abs=4)
    assert mark.height / 3 == pytest.approx(plain.bbox.height, abs=2)


def test_only_left_out_rows_make_a_break(sketch, find):
    document = sketch(CASH_FLOWS)

    first, later = (render_proof(document, *find(document, claim)) for claim in ("5363", "1488"))

    assert (len(first.regions), len(later.regions)) == (1, 2)
    assert ["left out" in proof.caption[0] for proof in (first, later)] == [False, True]


def test_the_caption_gives_file_page_and_region(sketch, find):
    document = sketch("A cover page", CASH_FLOWS)
    [hit] = find(document, "5363")

    [caption] = render_proof(document, hit).caption

    name = Path(document.file.path).name
    assert caption == f"{name} · page 2 · region {hit.region.to_argument()}"


def test_the_caption_says_that_a_hit_is_hidden(engine, find, tmp_path):
    page = pymupdf.open().new_page()
    page.insert_text((50, 50), "The fee was agreed in May.")
    page.insert_text((50, 70), "It is $5 million a year.", render_mode=3)
    page.parent.save(tmp_path / "hidden.pdf")
    document = engine.open(tmp_path / "hidden.pdf")

    proof = render_proof(document, *find(document, "$5m"))

    assert proof.caption[1] == "The marked text is hidden from readers (invisible)."


def test_prose_is_shown_as_its_whole_sentence(sketch, find):
    document = sketch(PARAGRAPH)

    [text] = shown(document, render_proof(document, *find(document, "$1.58 billion")).regions)

    assert text.startswith("In the second half")
    assert text.endswith("told its lenders.")


def test_a_sentence_is_followed_over_the_page(sketch, find):
    lines = PARAGRAPH.splitlines()
    document = sketch("\n".join(lines[:4]), "\n".join(lines[4:]))

    proof = render_proof(document, *find(document, "$1.58 billion"))

    assert [strip.page for strip in proof.strips] == [1, 2]
    assert shown(document, proof.regions)[1].endswith("told its lenders.")
    assert "with part of page 2" in proof.caption[0]


@pytest.mark.parametrize(
    ("style", "claim", "needed"),
    [
        ("continued on the next page", "$21.5 million", "Balance sheet (In thousands) 2024 2023"),
        ("a rule for the whole report", "$2.84 billion", "Tabular dollars are in millions"),
        ("unit line below", "$1.58 billion", "All figures are in millions"),
        ("unit in the sentence before", "$15.4 million", "as follows (in thousands)"),
        ("stacked headers", "$4,307 million", "Europe, the Middle East and Africa"),
        ("parts under one header", "$28 million", "swaps options"),
    ],
)
def test_what_explains_a_figure_is_shown_wherever_it_stands(sketch, find, style, claim, needed):
    document = sketch(*STATEMENTS[style].pages)

    proof = render_proof(document, *find(document, claim))

    assert needed in " ".join(shown(document, proof.regions))


def test_the_scale_of_another_table_is_kept_out(sketch, find):
    document = sketch(*STATEMENTS["two tables with two scales"].pages)

    proof = render_proof(document, *find(document, "$812,000"))

    assert shown(document, proof.regions) == [
        "Pay (in thousands) 2024 2023",
        "Finance director 812 790",
    ]


def test_a_drawn_region_gets_its_headers_and_an_empty_one_stands_alone(sketch, find):
    document, empty = sketch(CASH_FLOWS), Box(500, 500, 600, 550)
    [hit] = find(document, "$1.58 billion")

    drawn = render_region_proof(document, 1, hit.bbox.padded(1))

    assert shown(document, drawn.regions) == shown(document, render_proof(document, hit).regions)
    assert render_region_proof(document, 1, empty).regions == [PageRegion(1, empty.to_json())]


def test_the_report_lists_the_source_regions_and_the_plain_crop(sketch, tmp_path, capsys):
    document = sketch(CASH_FLOWS)

    def match(flag):
        words = [str(document.file.path), "--search-figure", "--search", "$1.58 billion", flag]
        assert main([*words, "--matches-only", "--json", f"--render-output={tmp_path / flag}"]) == 0
        return json.loads(capsys.readouterr().out)["matches"][0]

    plain, proved = match("--render"), match("--render-proof")

    assert proved["region"] == plain["region"]
    assert Path(proved["image"]).read_bytes() == Path(plain["image"]).read_bytes()
    assert marked_area(Path(proved["proof"]["image"]).read_bytes()).area > 0
    regions = [PageRegion(**part) for part in proved["proof"]["regions"]]
    assert shown(document, regions)[::2] == [
        "Statement of Cash Flows (Millions of dollars) 2018 2017",
        "Purchases of plant (1,577) (1,373)",
    ]
