"""read_pages and describe_document."""

import pymupdf
import pytest

from tests.agent.documents import with_scans

REPORT = "annual-report.pdf"
SCAN = ["The words of this page are only a picture."]


def numbers(answer):
    return [page["page"] for page in answer["pages"]]


def test_headings_and_tables_are_markdown(agent):
    assert agent.lines(REPORT, 2) == [
        "# 2. Regions",
        "",
        "|Region|Revenue|Orders|",
        "|---|---|---|",
        "|North|1,210|3,400|",
        "|West|980|2,815|",
        "",
        "Sales in the West fell (by 3.5%), as 3. Risks explains.",
    ]


def test_flags_tell_a_scan_from_a_blank_page(agent, make):
    text, scan, blank = agent.read(make("Some text.", SCAN, None, by=with_scans))["pages"]

    def flags(page):
        return page["markdown"], page["needsOcr"], page.get("ocrReason"), page["empty"]

    assert (flags(text), text["source"]) == (("Some text.", False, None, False), "text")
    assert flags(scan) == ("", True, "scanned", False)
    assert flags(blank) == ("", False, None, True)


def test_a_damaged_page_is_neither_empty_nor_searched(agent, make, root):
    file = make([(72, 100, "First page.")], [(72, 100, "Second page.")])
    with pymupdf.open(stream=(root / file).read_bytes()) as document:
        xref = document[1].get_contents()[0]
        document.update_stream(xref, b"not deflated at all", compress=False)
        document.xref_set_key(xref, "Filter", "/FlateDecode")
        document.save(root / file)

    damaged = agent.read(file)["pages"][1]
    answer = agent.find(file, "Second")

    assert (damaged["markdown"], damaged["empty"], bool(damaged["warnings"])) == ("", False, True)
    assert (answer["coverageComplete"], answer["unsearchablePages"]) == (False, 1)


def test_10_pages_by_default_and_50_at_most(agent, make):
    file = make(*([(72, 100, f"Sheet {number}")] for number in range(1, 54)))

    first = agent.read(file)
    rest = agent.follow("read_pages", filePath=file, maxPages=50)

    assert (numbers(first), first["truncated"]) == ([*range(1, 11)], True)
    assert first["truncationReason"] == "maxPages"
    assert [numbers(answer) for answer in rest] == [[*range(1, 51)], [51, 52, 53]]
    assert rest[-1]["truncated"] is False
    assert agent.refusal("read_pages", filePath=file, maxPages=51)["error"] == "invalid_argument"


def test_a_cursor_keeps_the_chosen_pages_and_their_order(agent):
    answers = agent.follow("read_pages", filePath=REPORT, pages=[4, 1, 3], maxPages=2)

    assert [numbers(answer) for answer in answers] == [[4, 1], [3]]


def test_a_page_past_the_end_is_refused_with_the_range(agent):
    refusal = agent.refusal("read_pages", filePath=REPORT, pages=[2, 5])

    assert refusal["error"] == "invalid_argument" and "1 to 4" in refusal["recovery"]


def test_one_scan_among_ten_pages_is_the_only_one_flagged(agent, make):
    file = make(*["Some text."] * 6, SCAN, *["More text."] * 3, by=with_scans)

    described = agent.call("describe_document", filePath=file)

    assert (described["pageCount"], described["documentType"]) == (10, "mixed")
    assert described["pagesNeedingOcr"] == [7]


@pytest.mark.parametrize(
    ("pages", "kind"), [(["Some text.", None], "text_based"), ([SCAN, None], "scanned")]
)
def test_a_blank_page_does_not_change_the_type(agent, make, pages, kind):
    file = make(*pages, by=with_scans)

    assert agent.call("describe_document", filePath=file)["documentType"] == kind


def test_describe_lists_the_pages_with_tables(agent):
    assert agent.call("describe_document", filePath=REPORT)["pagesWithTables"] == [2]
