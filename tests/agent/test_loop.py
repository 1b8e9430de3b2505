"""From an agent's search to a reviewer's queue."""

import json

import pytest

from tests.review.panel import Panel

REPORT = "annual-report.pdf"


@pytest.fixture
def reviewed(viewer, root, request):
    """Saves citations beside the PDFs, and gives the page and status of each in the queue."""

    def reviewed(citations):
        path = root / f"{request.node.name}.json"
        path.write_text(json.dumps(citations))
        panel = Panel(viewer(path))
        panel.wait(lambda: panel.entries)
        panel.settle()
        pages = {entry.claim.id: entry.claim.page for entry in panel.entries.values()}
        return [(pages[name], caption) for name, caption in panel.listed]

    return reviewed


def cited(match):
    return {
        "file": REPORT,
        "page": match["page"],
        "region": match["region"],
        "quote": match["text"],
    }


def test_what_an_agent_found_is_confirmed_and_what_it_altered_is_not(agent, reviewed):
    queries = ["paid on time", "|West|980|", "# 3. Risks", "Spending of EUR 240,000 is planned"]
    citations = [cited(match) for q in queries for match in agent.find(REPORT, q)["matches"]]
    altered = {**citations[-1], "quote": "Spending of EUR 940,000 is planned"}

    assert agent.call("check_citations", citations=citations)["summary"] == {"confirmed": 4}
    assert reviewed([*citations, altered]) == [
        (4, "Meaning differs"),
        *((page, "Confirmed") for page in (1, 2, 3, 4)),
    ]


def test_an_answer_can_be_checked_and_reviewed_as_it_came(agent, reviewed):
    answer = agent.find(REPORT, "West")

    assert agent.call("check_citations", citations=[answer])["summary"] == {"confirmed": 4}
    assert reviewed(answer) == [(page, "Confirmed") for page in (2, 2, 3, 4)]
