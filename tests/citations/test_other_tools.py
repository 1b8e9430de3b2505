"""Each tool's citation of the same words, as docs/citations.md says that it measures a page."""

import json
from typing import NamedTuple

import msgspec
import pymupdf
import pytest
from PIL import Image, ImageChops

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.core.geometry import Box, PageGeometry
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.inputs import input_from_data, read_input
from tests.citations.reading import claims_from_json
from tests.pdfs import raw_pdf, text_pdf

WORDS = "Notice is due within 30 days"
LETTER = PageGeometry(612, 792)


class Seen(NamedTuple):
    """Where the words stand on the page as it is displayed, in points from its top-left."""

    left: float
    top: float
    right: float
    bottom: float
    width: float
    height: float
    unit: float = 1

    def scaled(self, factor):
        return Seen(*(side * factor for side in self[:6]), self.unit)

    def upward(self):
        return self._replace(top=self.height - self.top, bottom=self.height - self.bottom)


def docling(seen, origin="BOTTOMLEFT", sized=True):
    seen = seen.scaled(1 / seen.unit)
    box = dict(zip("ltrb", seen.upward() if origin == "BOTTOMLEFT" else seen, strict=False))
    place = {"page_no": 1, "bbox": box | {"coord_origin": origin}, "charspan": [0, len(WORDS)]}
    pages = {"1": {"size": {"width": seen.width, "height": seen.height}, "page_no": 1}}
    return {
        "schema_name": "DoclingDocument",
        "name": "lease",
        "origin": {"mimetype": "application/pdf", "binary_hash": 1, "filename": "lease.pdf"},
        "texts": [
            {"self_ref": "#/texts/0", "label": "text", "prov": [place], "orig": WORDS}
            | {"text": WORDS}
        ],
        "pages": pages if sized else {},
    }


def unstructured(seen, system="PixelSpace"):
    seen = seen.scaled(200 / 72) if system == "PixelSpace" else seen.upward()
    left, top, right, bottom = seen[:4]
    coordinates = {
        "points": [[left, top], [left, bottom], [right, bottom], [right, top]],
        "system": system,
        "layout_width": seen.width,
        "layout_height": seen.height,
    }
    metadata = {"coordinates": coordinates, "filename": "lease.pdf", "page_number": 1}
    return [{"type": "NarrativeText", "element_id": "e1", "text": WORDS, "metadata": metadata}]


def textract(seen):
    box = {
        "Left": seen.left / seen.width,
        "Top": seen.top / seen.height,
        "Width": (seen.right - seen.left) / seen.width,
        "Height": (seen.bottom - seen.top) / seen.height,
    }
    blocks = [
        {"BlockType": "PAGE", "Id": "p1"},
        {"BlockType": "LINE", "Id": "l1", "Text": WORDS, "Geometry": {"BoundingBox": box}},
        {"BlockType": "WORD", "Id": "w1", "Text": "Notice", "Geometry": {"BoundingBox": box}},
    ]
    return {"DocumentMetadata": {"Pages": 1}, "Blocks": blocks}


def azure(seen, sized=True):
    left, top, right, bottom, width, height, _ = seen.scaled(1 / 72)
    place = {"pageNumber": 1, "polygon": [left, top, right, top, right, bottom, left, bottom]}
    page = {"pageNumber": 1, "angle": 0, "width": width, "height": height, "unit": "inch"}
    paragraph = {"content": WORDS, "boundingRegions": [place]}
    result = {"pages": [page] * sized, "paragraphs": [paragraph]}
    return {"status": "succeeded", "analyzeResult": result}


def content_understanding(seen, aligned=False):
    left, top, right, bottom, width, height, _ = seen.scaled(1 / 72)
    polygon = [left, top, right, top, right, bottom, left, bottom]
    numbers = [left, top, right - left, bottom - top] if aligned else polygon
    paragraph = {"content": WORDS, "source": f"D(1,{','.join(map(str, numbers))})"}
    pages = [{"pageNumber": 1, "width": width, "height": height}]
    content = {"kind": "document", "unit": "inch", "pages": pages, "paragraphs": [paragraph]}
    return {"status": "Succeeded", "result": {"contents": [content]}}


def azure_table(seen):
    result = azure(seen)["analyzeResult"]
    return {"pages": result["pages"], "tables": [{"cells": result["paragraphs"]}], "figures": []}


def azure_field(seen):
    result = azure(seen)["analyzeResult"]
    item = {"type": "object", "valueObject": {"Term": result["paragraphs"][0]}}
    fields = {"Items": {"type": "array", "valueArray": [item]}, "Absent": {"type": "string"}}
    return {"modelId": "lease", "pages": result["pages"], "documents": [{"fields": fields}]}


def docling_table(seen):
    document = docling(seen, "TOPLEFT")
    cell = {"text": WORDS, "bbox": document.pop("texts")[0]["prov"][0]["bbox"]}
    table = {"prov": [{"page_no": 1}], "data": {"table_cells": [{"text": "$"}, cell]}}
    return document | {"texts": [], "tables": [table]}


def docling_chunk(seen):
    document = docling(seen)
    items = [{"label": "list_item", "prov": document["texts"][0]["prov"]}]
    return [{"text": f"- {WORDS}", "meta": {"doc_items": items, "origin": document["origin"]}}]


def textract_table(seen):
    geometry = textract(seen)["Blocks"][1]["Geometry"]
    words = [{"BlockType": "WORD", "Id": word, "Text": word} for word in WORDS.split()]
    children = [{"Type": "CHILD", "Ids": WORDS.split()}]
    cell = {"BlockType": "CELL", "Id": "c", "Geometry": geometry, "Relationships": children}
    return {"Blocks": [*words, cell]}


def textract_expense(seen):
    value = {"Text": WORDS, "Geometry": textract(seen)["Blocks"][1]["Geometry"]}
    item = {"LineItemExpenseFields": [{"ValueDetection": value, "PageNumber": 1}]}
    empty = {"Type": {"Text": "TAX"}, "ValueDetection": {"Text": ""}, "PageNumber": 1}
    expense = {"SummaryFields": [empty], "LineItemGroups": [{"LineItems": [item]}]}
    return {"ExpenseDocuments": [expense]}


def w3c(seen):
    left, top, right, bottom = seen.scaled(1 / seen.unit)[:4]
    fragment = f"page=1&viewrect={left},{top},{right - left},{bottom - top}"
    selectors = [
        {"type": "FragmentSelector", "value": fragment},
        {"type": "TextQuoteSelector", "exact": WORDS, "prefix": "", "suffix": ""},
    ]
    return {"type": "Annotation", "target": {"source": "lease.pdf", "selector": selectors}}


WRITERS = {
    "docling": docling,
    "docling from the top": lambda seen: docling(seen, "TOPLEFT"),
    "docling without sizes": lambda seen: docling(seen, sized=False),
    "unstructured": unstructured,
    "unstructured in points": lambda seen: unstructured(seen, "PointSpace"),
    "textract": textract,
    "azure": azure,
    "azure without sizes": lambda seen: azure(seen, sized=False),
    "azure table": azure_table,
    "azure field": azure_field,
    "content understanding": content_understanding,
    "content understanding, a box": lambda seen: content_understanding(seen, aligned=True),
    "docling table": docling_table,
    "docling chunk": docling_chunk,
    "textract table": textract_table,
    "textract expense": textract_expense,
    "w3c": w3c,
}
SOMEWHERE = Seen(72, 100, 272, 112, 612, 792)


def checker_of(document):
    return Checker(lambda _: [document])


def ink_of(path, unit=1):
    with pymupdf.open(path) as pdf:
        pixmap = pdf[0].get_pixmap()
    picture = Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)
    return Seen(*ImageChops.invert(picture).getbbox(), *picture.size, unit)


def lease(folder, **page_keys):
    return raw_pdf(folder / "lease.pdf", f"BT /helv 12 Tf 100 620 Td ({WORDS}) Tj ET", **page_keys)


@pytest.fixture(scope="module", params=[(0, 1), (90, 1), (180, 1), (270, 1), (90, 2.5)], ids=str)
def page(request, tmp_path_factory, engine):
    rotation, unit = request.param
    keys = {"Rotate": str(rotation), "UserUnit": str(unit), "CropBox": "[30 40 580 760]"}
    path = lease(tmp_path_factory.mktemp("lease"), **keys)
    document = engine.open(path)
    return checker_of(document), ink_of(path, unit)


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_region_lands_on_its_words_however_the_page_is_turned(page, write):
    checker, seen = page
    mirrored = seen._replace(top=seen.height - seen.bottom, bottom=seen.height - seen.top)

    [right], [wrong] = (claims_from_json(json.dumps(write(at))) for at in (seen, mirrored))

    check = checker.check(right)
    assert (check.status, check.region_text) == ("confirmed", WORDS)
    assert check.claim.region == pytest.approx(check.hits[0].bbox, abs=4)
    assert checker.check(wrong).status == "elsewhere"


@pytest.mark.parametrize("rotation", ["0", "90", "180", "270"])
def test_a_tool_may_measure_the_page_without_its_crop(engine, tmp_path, rotation):
    uncropped = ink_of(lease(tmp_path, Rotate=rotation))
    document = engine.open(lease(tmp_path, Rotate=rotation, CropBox="[60 300 580 720]"))
    [claim] = claims_from_json(unstructured(uncropped))

    check = checker_of(document).check(msgspec.convert(msgspec.to_builtins(claim), Claim))

    assert (check.status, check.region_text) == ("confirmed", WORDS)


def citation(first, after, **keys):
    pages = {"start_page_number": first, "end_page_number": after}
    named = {"document_index": 0, "document_title": "lease.pdf"}
    return {"type": "page_location", "cited_text": WORDS, **named, **pages, **keys}


def message(*citations):
    cited = {"type": "text", "text": "A month's notice is needed.", "citations": list(citations)}
    return {"type": "message", "content": [{"type": "text", "text": "In short: "}, cited]}


def test_anthropics_last_page_is_exclusive():
    claims = claims_from_json(message(citation(3, 4), citation(3, 5), citation(3, 3)))

    assert [claim.pages for claim in claims] == [(3,), (3, 4), (3,)]
    assert {(claim.file, claim.quote, claim.statement) for claim in claims} == {
        ("lease.pdf", WORDS, "A month's notice is needed.")
    }


def test_anthropics_untitled_documents_are_not_taken_for_one():
    untitled = [citation(1, 2, document_index=n, document_title=None) for n in (0, 1)]

    assert [c.file for c in claims_from_json(message(*untitled))] == ["document 0", "document 1"]
    assert claims_from_json(message(untitled[0]))[0].file is None


def test_a_citation_of_the_web_is_reported_and_not_dropped():
    web = {"type": "web_search_result_location", "cited_text": WORDS, "url": "https://example.org"}

    bad, good = claims_from_json(message(web, citation(1, 2)))

    assert bad.problem == "Citation 1: It is a web_search_result_location, which cites no PDF."
    assert good.problem is None


def test_a_docling_paragraph_over_two_pages_gives_a_claim_for_each():
    document = docling(SOMEWHERE)
    [place] = document["texts"][0]["prov"]
    parts = [place | {"charspan": [0, 13]}, place | {"page_no": 2, "charspan": [14, 28]}]
    document["texts"][0]["prov"] = parts

    assert [(c.id, c.file, c.page, c.quote) for c in claims_from_json(document)] == [
        ("#/texts/0.1", "lease.pdf", 1, "Notice is due"),
        ("#/texts/0.2", "lease.pdf", 2, "within 30 days"),
    ]


def test_unstructured_without_coordinates_cites_the_page():
    metadata = {"page_number": 4, "filename": "lease.pdf", "file_directory": "in"}
    elements = [
        {"type": "PageBreak", "element_id": "e0", "text": "", "metadata": {}},
        {"type": "Title", "element_id": "e1", "text": WORDS, "metadata": metadata},
    ]

    [claim] = claims_from_json(elements)

    assert (claim.id, claim.file, claim.pages) == ("e1", "in/lease.pdf", (4,))
    assert claim.foreign_region is None


def test_a_textract_answer_comes_with_its_question_from_another_response():
    asked = {"BlockType": "QUERY", "Id": "q", "Query": {"Text": "How long is the notice?"}}
    asked["Relationships"] = [{"Type": "ANSWER", "Ids": ["a"]}]
    answer = {"BlockType": "QUERY_RESULT", "Id": "a", "Text": "30 days", "Page": 6}

    [claim] = claims_from_json([{"Blocks": [asked], "NextToken": "t"}, {"Blocks": [answer]}])

    assert (claim.quote, claim.page, claim.statement) == ("30 days", 6, "How long is the notice?")


def test_azures_python_sdk_and_its_selection_marks():
    corners = [{"x": x, "y": y} for x, y in [(1, 1), (3, 1), (3, 2), (1, 2)]]
    place = {"page_number": 2, "polygon": corners}

    [claim] = claims_from_json(
        {"paragraphs": [{"content": f":selected: {WORDS}", "bounding_regions": [place]}]}
    )

    assert (claim.quote, claim.page) == (WORDS, 2)
    assert claim.placed_on(LETTER).region == Box(72, 72, 216, 144)


def test_web_annotations_in_a_collection_with_refined_and_bare_targets():
    quote = {"type": "TextQuoteSelector", "exact": WORDS}
    refined = {"type": "FragmentSelector", "value": "page=10", "refinedBy": quote}
    bodies = [{"value": "One month."}, {"value": "legal", "purpose": "tagging"}]
    items = [
        {"type": "Annotation", "body": bodies, "target": {"source": "a.pdf", "selector": refined}},
        {"type": "Annotation", "target": "my%20b.pdf#page=2&viewrect=50,60,200,40"},
    ]

    words, region = claims_from_json({"type": "AnnotationCollection", "first": {"items": items}})

    assert (words.file, words.page, words.quote) == ("a.pdf", 10, WORDS)
    assert words.statement == "One month."
    assert (region.file, region.page, region.quote) == ("my b.pdf", 2, None)
    assert region.placed_on(LETTER).region == Box(50, 60, 250, 100)


@pytest.mark.parametrize(
    ("write", "old", "new", "complaint"),
    [
        (docling, "BOTTOMLEFT", "CENTRE", "#/texts/0: Its coord_origin 'CENTRE' is unknown"),
        (docling, '"page_no": 1', '"page_no": 0', "#/texts/0: 0 is not a page"),
        (unstructured, "PixelSpace", "Polar", "Element 1: Its coordinate system 'Polar'"),
        (unstructured, "layout_width", "width", "Element 1: None stands where a coordinate"),
        (textract, '"Left"', '"X"', "Block 2: None stands where a coordinate"),
        (azure, '"polygon": [', '"polygon": [1, ', "are not the corners of a region"),
        (content_understanding, "D(1,", "AV(1,", "Paragraph 1: Its source 'AV(1,"),
        (w3c, "page=1&", "", "Annotation 1: It has a viewrect but no page"),
    ],
)
def test_a_place_that_cannot_be_read_is_never_just_left_out(write, old, new, complaint):
    [claim] = claims_from_json(json.dumps(write(SOMEWHERE)).replace(old, new))

    assert complaint in claim.problem


def test_a_file_that_fits_two_formats_must_be_named():
    both = textract(SOMEWHERE) | message(citation(5, 6))

    with pytest.raises(InvalidClaim, match="anthropic or textract"):
        claims_from_json(both)
    assert [claims_from_json(both, name)[0].page for name in ("Textract", "anthropic")] == [1, 5]
    with pytest.raises(InvalidClaim, match="It holds no azure citations"):
        claims_from_json(both, "azure")
    with pytest.raises(InvalidClaim, match="There is no format 'word'"):
        claims_from_json(both, "word")


def test_a_file_of_several_tools_is_read_whole_and_names_what_is_unknown():
    parts = [textract(SOMEWHERE), {"spans": [{"words": WORDS}]}, message(citation(5, 6))]

    given, chosen = input_from_data(parts), input_from_data(parts, "textract")

    assert [claim.page for claim in given.claims] == [1, 5]
    assert given.skipped == ("Not in a known format, and not read: part 2 of the file.",)
    assert "part 2-3" in chosen.skipped[0]


def merged_by_docling(*parts):
    """With spans as Docling notes them: before it decides whether to drop a hyphen."""
    text, spans = parts[0], [[0, len(parts[0])]]
    for part in parts[1:]:
        spans.append([len(text) + 1, len(text) + 1 + len(part)])
        text = text[:-1] + part if text.endswith("-") else f"{text} {part}"
    places = [{"page_no": page, "charspan": span} for page, span in enumerate(spans, 1)]
    return {"texts": [{"text": text, "prov": places}]}


@pytest.mark.parametrize(
    "parts",
    [
        ("Notice is due with-", "in 30 days"),
        ("Notice is due with-", "in 30 days of", "the first de-", "mand for rent"),
    ],
)
def test_docling_parts_stay_true_after_a_hyphen_that_it_dropped(engine, tmp_path, parts):
    document = engine.open(text_pdf(tmp_path / "a.pdf", *([(72, 100, part)] for part in parts)))

    claims = claims_from_json(merged_by_docling(*parts))

    assert tuple(claim.quote for claim in claims) == parts
    assert {check.status for check in checker_of(document).check_all(claims)} == {"confirmed"}


def test_a_lone_bullet_is_no_claim():
    document = docling(SOMEWHERE)
    document["texts"] += [
        document["texts"][0] | {"text": bullet, "orig": "•"} for bullet in ("", "•")
    ]

    assert [claim.quote for claim in claims_from_json(document)] == [WORDS]


def test_a_docling_chunk_of_a_table_claims_its_values():
    text = "Results\nNet sales, 2024 = 1,577.5. Net sales, 2023 = (48)"
    items = [{"label": "caption", "prov": [{"page_no": 3}]}, {"label": "table", "prov": []}]

    claims = claims_from_json({"text": text, "meta": {"doc_items": items}})

    assert [(c.quote, c.page) for c in claims] == [("Results", 3), ("1,577.5", 3), ("(48)", 3)]


def test_unstructured_ingest_names_its_file_under_data_source():
    source = {"url": "s3://bucket/in", "record_locator": {"path": "/in/lease.pdf"}}
    element = {"element_id": "e", "text": WORDS, "metadata": {"data_source": source}}

    assert claims_from_json([element])[0].file == "/in/lease.pdf"


def test_content_understanding_fields_are_checked_as_far_as_they_have_a_place():
    at = {"source": "D(2,1,1,2,1)"}
    fields = {
        "Rent": {"type": "number", "valueNumber": 1250.5, **at},
        "Due": {"valueDate": "2024-03-31", "spans": [{"offset": 4, "length": 14}], **at},
        "Summary": {"type": "string", "valueString": "A lease."},
    }

    given = input_from_data(
        {"kind": "document", "markdown": "Due March 31, 2024", "fields": fields}
    )

    assert [(c.id, c.page, c.quote, c.figure) for c in given.claims] == [
        ("Rent", 2, None, "1250.5"),
        ("Due", 2, "March 31, 2024", None),
    ]
    assert given.skipped == ("The field Summary cites no place, and was not checked.",)


def textract_job(folder):
    """Three replies of a page each."""
    for page in 1, 2, 3:
        line = {"BlockType": "LINE", "Id": f"l{page}", "Text": WORDS, "Page": page}
        blocks = [{"BlockType": "PAGE", "Id": f"p{page}", "Page": page}, line]
        reply = {"JobStatus": "SUCCEEDED", "DocumentMetadata": {"Pages": 3}, "Blocks": blocks}
        path = folder / f"{page}.json"
        path.write_text(json.dumps(reply | ({"NextToken": "t"} if page < 3 else {})))
        yield path


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ((3, 1, 2), ""),
        ((1, 2), "The last Textract reply is missing"),
        ((1, 3), "begin 2 of the job's 3 pages"),
        ((3,), "begin 1 of the job's 3 pages"),
    ],
)
def test_textract_replies_are_taken_together_and_a_missing_one_is_named(tmp_path, given, complaint):
    paths = list(textract_job(tmp_path))

    read = read_input([paths[number - 1] for number in given])

    assert tuple(claim.page for claim in read.claims) == given
    assert [complaint in message for message in read.skipped] == ([True] if complaint else [])
