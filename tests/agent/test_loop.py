"""From an agent's search to a reviewer's queue."""

import json

import pytest
from pdfvision_gui.ui.review.standing import CHECKING

REPORT = "annual-report.pdf"


def is_checked(row):
    """A first finding is not the last: its words are then compared with their picture."""
    return row.entry.finding and row.standing != CHECKING


@pytest.fixture
def reviewed(viewer, root, request):
    """Saves citations beside the PDFs, and gives the page and standing of each in the queue."""

    def reviewed(citations):
        path = root / f"{request.node.name}.json"
        path.write_text(json.dumps(citations))
        window = viewer(path)
        queue = window.window.workbench.queue
        rows = queue.rows.values()
        window.wait(lambda: queue.isVisible() and rows and all(map(is_checked, rows)))
        return [
            (row.entry.claim.page, row.standing.caption)
            for row in map(queue.rows.get, queue.listed)
        ]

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
