import pytest

from tests.agent.client import pages_of, serving
from tests.pdfs import column, text_pdf

WEST = {"filePath": "annual-report.pdf", "query": "West"}


@pytest.fixture
def cursor(agent):
    return agent.call("find_in_document", **WEST, maxResults=2)["nextCursor"]


def test_a_cursor_continues_the_search_with_any_max_results(agent):
    first = agent.call("find_in_document", **WEST, maxResults=2)
    rest = agent.call("find_in_document", **WEST, maxResults=30, cursor=first["nextCursor"])

    assert (pages_of(first), first["truncated"], first["coverageComplete"]) == ([2, 2], True, False)
    assert (pages_of(rest), rest["truncated"], "nextCursor" in rest) == ([3, 4], False, False)


def test_an_answer_that_is_just_full_is_not_truncated(agent):
    assert agent.call("find_in_document", **WEST, maxResults=4)["truncated"] is False


@pytest.mark.parametrize("size", [1, 3, 7])
def test_paging_neither_drops_nor_repeats_a_match(agent, size):
    request = {**WEST, "query": "er"}
    answers = agent.follow("find_in_document", **request, maxResults=size)

    paged = [match for answer in answers for match in answer["matches"]]
    assert len(answers) > 1 and paged == agent.call("find_in_document", **request)["matches"]


def test_50_matches_by_default_and_200_at_most(agent, make):
    file = make(column(72, 60, ["ox " * 10] * 21))

    assert len(agent.find(file, "ox")["matches"]) == 50
    assert len(agent.find(file, "ox", maxResults=200)["matches"]) == 200
    refusal = agent.refusal("find_in_document", filePath=file, query="ox", maxResults=201)
    assert refusal["error"] == "invalid_argument"


@pytest.mark.parametrize(
    "change",
    [
        {"filePath": "supply-agreement.pdf"},
        {"query": "North"},
        {"matchMode": "exact"},
        {"caseSensitive": False},
    ],
)
def test_a_cursor_is_refused_with_other_arguments(agent, cursor, change):
    refusal = agent.refusal("find_in_document", **WEST | change, cursor=cursor)

    assert refusal["error"] == "invalid_argument"


def test_defaults_that_are_spelled_out_are_the_same_arguments(agent, cursor):
    same = {"filePath": "./annual-report.pdf", "matchMode": "contains", "caseSensitive": True}

    assert pages_of(agent.call("find_in_document", **WEST | same, cursor=cursor)) == [3, 4]


def test_a_cursor_that_was_miscopied_or_is_another_tools_is_invalid(agent, cursor):
    of_reading = agent.read(WEST["filePath"], maxPages=1)["nextCursor"]

    for bad in cursor[:-1], cursor[:9] + cursor[10:], "page 2", of_reading:
        assert agent.refusal("find_in_document", **WEST, cursor=bad)["error"] == "invalid_cursor"


def test_a_cursor_is_stale_once_the_content_changes_but_not_when_it_is_saved_again(
    agent, make, root
):
    request = {"filePath": make([(72, 100, "fee fee fee")]), "query": "fee"}
    path = root / request["filePath"]
    cursor = agent.call("find_in_document", **request, maxResults=1)["nextCursor"]

    path.write_bytes(path.read_bytes())
    assert len(agent.call("find_in_document", **request, cursor=cursor)["matches"]) == 2

    text_pdf(path, [(72, 100, "fee due fee")])
    assert agent.refusal("find_in_document", **request, cursor=cursor)["error"] == "stale_cursor"
    assert len(agent.call("find_in_document", **request)["matches"]) == 2


def test_a_cursor_outlives_its_server(root, cursor):
    with serving(root) as another:
        assert pages_of(another.call("find_in_document", **WEST, cursor=cursor)) == [3, 4]
