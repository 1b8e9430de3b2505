import json
import subprocess

import pymupdf
import pytest

from tests.agent.client import PDFVISION, pages_of
from tests.agent.documents import with_scans
from tests.pdfs import column, raw_pdf

REPORT, AGREEMENT = "annual-report.pdf", "supply-agreement.pdf"


def places(answer):
    return [(match["page"], match["line"]) for match in answer["matches"]]


def test_a_match_has_its_page_its_line_and_the_text_around_it(agent):
    answer = agent.find(REPORT, "Rotterdam")

    assert places(answer) == [(1, 7), (4, 3)]
    long_line, short_line = agent.lines(REPORT, 1)[6], agent.lines(REPORT, 4)[2]
    cut, whole = (match["context"] for match in answer["matches"])
    assert len(long_line) > 240 and long_line.endswith(cut) and cut != long_line
    assert whole == short_line


@pytest.mark.parametrize("query", ["e", "West", "|980|", "# ", "11,245, with an average"])
def test_matches_are_exactly_those_in_the_markdown_that_is_read(agent, query):
    expected = [
        (page["page"], number)
        for page in agent.read(REPORT)["pages"]
        for number, line in enumerate(page["markdown"].split("\n"), 1)
        for _ in range(line.count(query))
    ]
    assert expected and places(agent.find(REPORT, query, maxResults=200)) == expected


def test_context_is_at_most_240_characters_around_the_match(agent, make):
    filler = "and so the long sentence runs on through one more of its lines without any end"
    file = make(column(72, 100, [filler] * 4 + [f"{filler} needle"] + [filler] * 4))

    [match] = agent.find(file, "needle")["matches"]

    before, after = match["context"].split("needle")
    assert len(match["context"]) == 240 and len(before) == len(after)


@pytest.mark.parametrize(
    ("query", "pages"), [("(by 3.5%)", [2]), ("(by", [2]), ("R.tterdam", []), ("West*", [])]
)
def test_a_query_is_never_a_regular_expression(agent, query, pages):
    assert pages_of(agent.find(REPORT, query)) == pages


def test_case_counts_unless_it_is_switched_off(agent):
    assert pages_of(agent.find(REPORT, "WEST")) == []
    assert pages_of(agent.find(REPORT, "WEST", caseSensitive=False)) == [2, 2, 3, 4]


def unicode_pdf(path, *lines):
    page = pymupdf.open().new_page()
    writer = pymupdf.TextWriter(page.rect)
    for index, line in enumerate(lines):
        writer.append((72, 100 + 40 * index), line, pymupdf.Font("helv"))
    writer.write_text(page)
    page.parent.save(path)
    return path


def test_only_the_letters_a_to_z_are_folded(agent, make):
    file = make("Été in İzmir", "été in izmir", by=unicode_pdf)

    def lines(query):
        return [line for _, line in places(agent.find(file, query, caseSensitive=False))]

    assert (lines("ÉTé"), lines("éTé"), lines("ÉTÉ")) == ([1], [3], [])
    assert (lines("İZMIR"), lines("IZMIR")) == ([1], [3])


def test_exact_finds_a_heading_and_not_a_mention_of_it(agent):
    assert pages_of(agent.find(REPORT, "3. Risks")) == [2, 3]
    assert places(agent.find(REPORT, "# 3. Risks", matchMode="exact")) == [(3, 1)]
    bare = agent.find(REPORT, "3. Risks", matchMode="exact")
    assert (places(bare), bare["pagesWithNearMatches"], "#" in bare["note"]) == ([], [3], True)
    lower = agent.find(REPORT, "# 3. risks", matchMode="exact", caseSensitive=False)
    assert places(lower) == [(3, 1)]


def test_every_line_that_is_read_can_be_found_as_a_whole(agent):
    for page in agent.read(REPORT)["pages"]:
        for number, line in enumerate(page["markdown"].split("\n"), 1):
            if line:
                assert (page["page"], number) in places(agent.find(REPORT, line, matchMode="exact"))


def test_a_scan_is_counted_as_unsearched_even_when_there_are_matches(agent):
    for query, pages in ("late delivery", [1]), ("thirty days", []):
        answer = agent.find(AGREEMENT, query)

        assert pages_of(answer) == pages
        assert (answer["unsearchablePages"], answer["pagesNeedingOcr"]) == (1, [2])
        assert answer["coverageComplete"] is False


def test_a_miss_in_a_document_that_was_all_read_says_so(agent, make):
    answer = agent.find(make("Some text.", None, by=with_scans), "Antwerp")

    assert (answer["matches"], answer["coverageComplete"]) == ([], True)
    assert (answer["unsearchablePages"], answer["pagesNeedingOcr"]) == (0, [])


def test_each_answer_of_a_long_search_tells_of_every_scan(agent, make):
    scan = ["The words of this page are only a picture."]
    file = make(scan, "fee and fee", "fee", scan, by=with_scans)

    answers = agent.follow("find_in_document", filePath=file, query="fee", maxResults=1)

    assert [answer["pagesNeedingOcr"] for answer in answers] == [[1, 4]] * 3


def test_boxes_are_those_of_the_command_line(agent, root):
    command = [PDFVISION, root / REPORT, "--search", "West", "--matches-only", "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def boxes(answer):
        return [(match["page"], match["bbox"], match["region"]) for match in answer["matches"]]

    assert len(boxes(report)) == 4 and boxes(agent.find(REPORT, "West")) == boxes(report)


def test_words_in_another_spelling_are_offered_and_not_passed_off_as_absent(agent, make):
    answer = agent.find(make("The buyer’s risk", by=unicode_pdf), "buyer's risk")

    assert answer["matches"] == []
    assert [near["text"] for near in answer["nearMatches"]] == ["buyer’s risk"]


def test_text_that_no_reader_sees_is_marked(agent, make):
    content = "BT /helv 12 Tf 72 700 Td (Fees are due.) Tj 0 -40 Td 3 Tr (Fees are waived.) Tj ET"
    file = make(content, by=raw_pdf)

    seen, unseen = agent.find(file, "Fees")["matches"]

    assert ("hidden" in seen, unseen["hidden"]) == (False, "invisible")
    assert agent.read(file)["pages"][0]["hiddenText"] == [
        {"line": 3, "hidden": "invisible", "text": "Fees are waived."}
    ]


def test_a_pdf_inside_the_file_is_searched_and_can_be_read(agent, make, root):
    outer = pymupdf.open(root / make("A needle outside.", by=with_scans))
    inner = root / make("One needle.", "Another needle.", by=with_scans)
    outer.embfile_add("annex.pdf", inner.read_bytes())
    outer.save(root / "bundle.pdf")

    answers = agent.follow("find_in_document", filePath="bundle.pdf", query="needle", maxResults=1)

    places = [(m.get("attachment"), m["page"]) for answer in answers for m in answer["matches"]]
    assert places == [(None, 1), ("annex.pdf", 1), ("annex.pdf", 2)]
    [page] = agent.read("bundle.pdf", attachment="annex.pdf", pages=[2])["pages"]
    assert page["markdown"] == "Another needle."
    (root / "bundle.pdf").unlink()
