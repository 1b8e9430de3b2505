"""render_region and check_citations."""

import base64
import io
import json
import subprocess

import pytest
from PIL import Image, ImageOps

from tests.agent.client import PDFVISION
from tests.pdfs import raw_pdf

REPORT = "annual-report.pdf"


def rendered(agent, file, **arguments):
    [item] = agent.result("render_region", filePath=file, **arguments).content
    assert item.mime_type == "image/png"
    return Image.open(io.BytesIO(base64.b64decode(item.data)), formats=["PNG"])


def test_a_whole_page_is_drawn_at_twice_its_size(agent):
    assert rendered(agent, REPORT, page=1).size == (1224, 1584)


@pytest.mark.parametrize("rotation", [0, 90])
def test_the_box_of_a_match_shows_its_ink(agent, make, rotation):
    file = make("BT /helv 20 Tf 300 100 Td (Penalty) Tj ET", by=raw_pdf, Rotate=str(rotation))
    [match] = agent.find(file, "Penalty")["matches"]
    size = tuple(round(3 * match["bbox"][side]) for side in ("width", "height"))

    picture = rendered(agent, file, page=1, region=match["bbox"], scale=3)

    left, top, right, bottom = ImageOps.invert(picture.convert("L")).getbbox()
    assert picture.size == (size[::-1] if rotation else size)
    assert max(right - left, bottom - top) > 0.9 * size[0]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"page": 5}, "invalid_argument"),
        ({"region": {"x": 900, "y": 0, "width": 10, "height": 10}}, "invalid_argument"),
        ({"region": {"x": 0, "y": 0, "width": -1, "height": 10}}, "invalid_argument"),
        ({"scale": 16}, "resource_limit"),
    ],
)
def test_a_picture_that_cannot_be_drawn_is_refused(agent, arguments, code):
    refusal = agent.refusal("render_region", **{"filePath": REPORT, "page": 1, **arguments})

    assert refusal["error"] == code


def test_citations_are_checked_as_the_command_checks_them(ocr_agent, root):
    citations = [
        {"file": REPORT, "page": 3, "quote": "One carrier serves all of the West."},
        {"file": REPORT, "page": 1, "quote": "One carrier serves all of the West."},
        {"file": REPORT, "page": 4, "quote": "Spending of EUR 940,000 is planned, mostly in"},
        {"file": REPORT, "page": 1, "figure": "11,245"},
        {"file": REPORT, "quote": "The auditors resigned in protest."},
        {"file": "supply-agreement.pdf", "page": 2, "quote": "Invoices are due within thirty days"},
    ]
    (root / "citations.json").write_text(json.dumps(citations))
    command = [PDFVISION, "check", root / "citations.json", "--json"]
    expected = json.loads(subprocess.run(command, capture_output=True).stdout)
    for check, citation in zip(expected["checks"], citations, strict=True):
        check["file"] = citation["file"]

    answer = ocr_agent.call("check_citations", citations=citations, ocr=True)

    statuses = " ".join(check["status"] for check in answer["checks"])
    assert statuses == "confirmed elsewhere differs confirmed not_found confirmed"
    assert answer == expected


def test_a_reply_that_names_its_pdf_by_a_title_is_checked_against_the_given_one(agent):
    quote = "One carrier serves all of the West."
    citation = {"type": "page_location", "cited_text": quote, "document_title": "Our year"}
    citation |= {"document_index": 0, "start_page_number": 3, "end_page_number": 4}
    reply = {"content": [{"type": "text", "text": "It has one carrier.", "citations": [citation]}]}

    answer = agent.call("check_citations", citations=[reply], filePath=REPORT)

    assert [(each["status"], each["file"]) for each in answer["checks"]] == [("confirmed", REPORT)]


def test_a_draft_is_checked_before_it_is_sent(agent):
    draft = 'The report says that "one carrier serves none of the West".'

    [check] = agent.call("check_text", text=draft, filePaths=[REPORT])["checks"]

    assert (check["status"], check["kind"], check["file"]) == ("differs", "quote", REPORT)
    assert draft[slice(*check["span"])] == check["cited"]


def test_a_line_of_markdown_can_be_quoted_as_it_was_read(agent):
    lines = [line for line in agent.lines(REPORT, 2) if line and "---" not in line]
    citations = [{"file": REPORT, "page": 2, "quote": line} for line in lines]

    assert agent.call("check_citations", citations=citations)["summary"] == {"confirmed": 5}


def test_one_bad_citation_leaves_the_others_checked(agent):
    citations = [{"file": "absent.pdf", "quote": "West"}, {"page": 3}, {"quote": "One carrier"}]

    checks = agent.call("check_citations", citations=citations, filePath=REPORT)["checks"]

    assert [check.get("error") for check in checks] == ["file_not_found", "invalid_claim", None]
    assert checks[2]["status"] == "confirmed"


def test_too_many_citations_are_refused(agent):
    citations = [{"file": REPORT, "quote": "West"}] * 101

    assert agent.refusal("check_citations", citations=citations)["error"] == "resource_limit"
