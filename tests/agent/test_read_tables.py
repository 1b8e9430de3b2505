"""read_tables."""

from tests.agent.documents import table

ROWS = [("(In thousands)", "2025", "2024"), ("Sales", "$8,420", "$7,491"), ("Costs", "(94)", "18")]


def test_cells_come_with_their_values(agent, make):
    answer = agent.call("read_tables", filePath=make(table(100, ROWS)))

    [cell] = (cell for cell in answer["tables"][0]["cells"] if cell["text"] == "(94)")
    assert (cell["value"], cell["rowLabel"], cell["columnHeader"]) == (-94_000, "Costs", "2025")
    assert (answer["pagesRead"], answer["coverageComplete"], answer["truncated"]) == (
        [1],
        True,
        False,
    )


def test_a_cursor_leads_through_the_chosen_pages(agent, make):
    file = make(*[table(100, ROWS)] * 3)
    first = agent.call("read_tables", filePath=file, pages=[3, 1], maxPages=1)

    second = agent.call("read_tables", filePath=file, cursor=first["nextCursor"])

    assert [each["page"] for answer in (first, second) for each in answer["tables"]] == [3, 1]
    assert (first["truncationReason"], second["truncated"]) == ("maxPages", False)


def test_a_table_too_large_for_one_answer_comes_in_parts(agent, make):
    rows = [[f"Site {row}", *(f"{row}.{at}" for at in range(20))] for row in range(140)]
    file = make(table(30, rows, [20, *range(100, 1100, 50)]), size=(1200, 2400))

    answers = agent.follow("read_tables", filePath=file)

    texts = [cell["text"] for a in answers for each in a["tables"] for cell in each["cells"]]
    assert answers[0]["truncationReason"] == "maxPayloadBytes"
    assert texts == [text for row in rows for text in row]
