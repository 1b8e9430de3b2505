import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.workers.tasks import render_png
from tests.pdfs import column, raw_pdf


def table(top=100):
    labels = ["Freight", "Revenue", "Wages"]
    return [
        cell
        for index, label in enumerate(labels)
        for y in [top + 12.5 * index]
        for cell in [(72, y, label), (300, y, f"1,{index}00"), (540, y, f"({index}5)")]
    ]


@pytest.mark.parametrize("by_columns", [False, True])
def test_a_region_holds_the_whole_row_and_no_part_of_the_next(find, pdf, by_columns):
    path = pdf(sorted(table()) if by_columns else table())

    above, hit, below = find(path, "freight", "revenue", "wages")

    assert hit.context == "Revenue 1,100 (15)"
    assert hit.region.left < 72 and hit.region.right > 558
    assert above.bbox.bottom <= hit.region.top <= hit.bbox.top
    assert hit.bbox.bottom <= hit.region.bottom <= below.bbox.top


@pytest.mark.parametrize("values_at", [100, 106, 112])
@pytest.mark.parametrize("query", ["proceeds", "equipment", "262"])
def test_a_region_holds_a_label_that_wraps(find, pdf, values_at, query):
    label = column(72, 100, ["Proceeds from the sale of", "plant and equipment"], leading=12)
    path = pdf([*label, (300, values_at, "262"), (540, values_at, "49"), *table(top=125)])

    [hit] = find(path, query)

    assert all(hit.region.contains(*point) for point in [(75, 94), (75, 111), (545, values_at)])
    assert hit.region.bottom < 118


def test_a_table_beside_a_column_of_prose_keeps_to_its_side(find, pdf):
    prose = column(330, 100, ["the figures on the left are those that were filed"] * 3)
    cells = [(x // 2, y, text) for x, y, text in table()]

    [hit] = find(pdf([*cells, *prose]), "revenue")

    assert hit.context == "Revenue 1,100 (15)"


def test_a_region_stays_on_the_page(find, pdf):
    [hit] = find(pdf([(1, 9, "corner")]), "corner")

    assert hit.region[:2] == (0, 0)


@given(
    rotation=st.sampled_from([0, 90, 180, 270]),
    unit=st.sampled_from([1, 0.5, 2.5]),
    crop=st.tuples(*[st.integers(-40, 90)] * 4),
    turn=st.sampled_from(["1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0", ".8 .6 -.6 .8"]),
    place=st.tuples(st.integers(220, 380), st.integers(220, 560)),
)
def test_the_crop_of_a_hits_box_shows_all_its_ink_and_no_other(
    engine, tmp_path_factory, rotation, unit, crop, turn, place
):
    from pdfvision_gui.services.search.pages import search
    from pdfvision_gui.services.search.queries import build_queries

    path = raw_pdf(
        tmp_path_factory.mktemp("turned") / "page.pdf",
        f"BT /helv 14 Tf {turn} {place[0]} {place[1]} Tm"
        " 0 0 1 rg (left    ) Tj 1 0 0 rg (Anchorage) Tj 0 0 1 rg (    right) Tj ET",
        Rotate=str(rotation),
        UserUnit=str(unit),
        CropBox=f"[{crop[0]} {crop[1]} {612 - crop[2]} {792 - crop[3]}]",
    )
    document = engine.open(path)
    [page] = search(document, build_queries(["anchorage"]))

    def ink(region, channel):
        png = document.submit(render_png, 1, region, 2 / unit).result()
        image = Image.open(io.BytesIO(png))
        assert image.size == page.survey.geometry.pixel_size(region, 2 / unit)
        missing = ImageOps.invert(image.getchannel(channel)).histogram()
        return sum(level * count for level, count in enumerate(missing))

    box = page.hits[0].bbox
    red_on_page = ink(page.survey.geometry.bounds, "B")
    assert ink(box, "B") == pytest.approx(red_on_page, rel=0.04)
    assert ink(box, "R") == 0


def test_a_box_survives_its_trip_through_a_report():
    box = Box(0.104, 12.345, 99.999, 20.006).rounded()

    assert Box.parse(box.to_argument()) == box


@pytest.mark.parametrize("values_at", [100, 112, 124])
@pytest.mark.parametrize("spare", [0, 4])
def test_a_region_holds_a_wrapped_label_with_capitals(find, pdf, values_at, spare):
    label = column(72, 100, ["North America Retail", "Consumer Products", "Division"], leading=12)
    rows = [(72, 136 + spare, "Wages"), (72, 148 + 2 * spare, "Rent")]
    values = [(300, y, "1,100") for _, y, _ in rows] + [(300, values_at, "262")]
    path = pdf(sorted([*label, *rows, *values], key=lambda line: line[1]))

    for hit in find(path, "north", "division", "262"):
        assert all(hit.region.contains(*point) for point in [(75, 94), (75, 123), (305, values_at)])
        assert hit.region.bottom < 133


def test_labels_that_read_like_a_paragraph_keep_their_values(find, pdf):
    labels = [
        ["Selling, general and other", "expenses of the whole group"],
        ["Gain or loss on the disposal", "of subsidiaries, net of all tax"],
    ]
    cells = [
        cell
        for top, label in zip((100, 125), labels, strict=True)
        for cell in [*column(72, top, label), (220, top, "3,007"), (270, top, "3,118")]
    ]

    assert [hit.context for hit in find(pdf(cells), "gain")] == [f"{labels[1][0]} 3,007 3,118"]


def test_a_watermark_across_a_table_breaks_no_row(find, pdf):
    watermark = (200, 150, "DRAFT", {"fontsize": 80, "fill_opacity": 0.2})

    [hit] = find(pdf([*table(), watermark]), "revenue")

    assert hit.context == "Revenue 1,100 (15)"
    assert hit.region.shared_area(hit.bbox) == pytest.approx(hit.bbox.area, rel=0.01)


def test_a_section_heading_is_no_part_of_the_row_under_it(find, pdf):
    rows = [(82, 112, "Net income"), (82, 124, "Depreciation")]
    values = [(300, y, "1,100") for _, y, _ in rows]
    path = pdf(sorted([(72, 100, "Operating activities"), *rows, *values], key=lambda c: c[1]))

    [heading], [row] = find(path, "operating"), find(path, "net income")

    assert heading.region.bottom <= row.region.top + 0.01
