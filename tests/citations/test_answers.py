"""Replies of models and of retrieval frameworks: each citation comes with the model's sentence."""

import copy
import json
import random

import pytest

from pdfvision_gui.core.errors import PdfVisionError
from pdfvision_gui.formats.check_input import from_data
from pdfvision_gui.services.inputs import input_from_data

PASSAGE = "Net sales were $48 million in 2024."
CITED = "In 2024, Müller’s sales were $84 million."
UNCITED = "Net debt was $12 million."
ANSWER = f"Here is what I found. {CITED} {UNCITED}"
START = ANSWER.index(CITED)
END = START + len(CITED)
PAGES = {"start_page_number": 7, "end_page_number": 8}
CITATION = {"type": "page_location", "cited_text": PASSAGE, "document_title": "a.pdf", **PAGES}


def anthropic(citation=CITATION):
    fragment = ANSWER.index("sales were")
    content = [
        {"type": "thinking", "thinking": "Perhaps $99 million."},
        {"type": "text", "text": ANSWER[:fragment], "citations": None},
        {"type": "text", "text": ANSWER[fragment : END - 1], "citations": [citation]},
        {"type": "text", "text": ANSWER[END - 1 :]},
    ]
    return {"type": "message", "role": "assistant", "content": content}


def events():
    yield {"type": "message_start", "message": {"role": "assistant", "content": []}}
    for index, block in enumerate(anthropic()["content"][1:]):
        empty = {"type": "text", "text": ""}
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        deltas = [{"type": "citations_delta", "citation": c} for c in block.get("citations") or ()]
        deltas += (
            {"type": "text_delta", "text": t} for t in (block["text"][:9], block["text"][9:])
        )
        yield from ({"type": "content_block_delta", "index": index, "delta": d} for d in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_stop"}


def as_sse(listed):
    return "".join(f"event: {each['type']}\r\ndata: {json.dumps(each)}\r\n\r\n" for each in listed)


def gemini(context, text=CITED):
    segment = {"startIndex": len(ANSWER[:START].encode()), "endIndex": len(ANSWER[:END].encode())}
    support = {"segment": segment | {"text": text}, "groundingChunkIndices": [0]}
    grounding = {"groundingChunks": [context], "groundingSupports": [support]}
    content = {"role": "model", "parts": [{"text": "$99?", "thought": True}, {"text": ANSWER}]}
    return {"candidates": [{"content": content, "groundingMetadata": grounding}]}


def langchain():
    span = {"start_index": START, "end_index": END}
    citation = {"type": "citation", "cited_text": PASSAGE, "title": "a.pdf", "extras": PAGES}
    return [{"type": "text", "text": ANSWER, "annotations": [citation | span]}]


def llamaindex(metadata, response=None, text=f"Source 1:\n{PASSAGE}\n"):
    node = {"id_": "n", "text": text, "metadata": metadata}
    response = response or f"{ANSWER[:END]} [1]{ANSWER[END:]}"
    return {"response": response, "source_nodes": [{"node": node, "score": 0.8}]}


def openai():
    citation = {"type": "file_citation", "index": END, "file_id": "file-1", "filename": "a.pdf"}
    result = {"file_id": "file-1", "filename": "a.pdf", "score": 0.9, "text": PASSAGE}
    block = {"type": "output_text", "text": ANSWER, "annotations": [citation]}
    output = [
        {"type": "file_search_call", "results": [result | {"attributes": {"page": 7}}]},
        {"type": "message", "role": "assistant", "content": [block]},
    ]
    return {"object": "response", "output": output, "text": {"format": {"type": "text"}}}


SEARCHED = {"type": "search_result_location", "cited_text": PASSAGE, "title": "Annual report"}
FILE_SEARCH = {"retrievedContext": {"title": "a.pdf", "text": PASSAGE, "pageNumber": 7}}
RAG = {"text": PASSAGE, "page_span": {"first_page": 7, "last_page": 7}}
REPLIES = {
    "anthropic": anthropic(),
    "anthropic, its blocks alone": anthropic()["content"],
    "anthropic, in a conversation": [{"role": "user", "content": "Is it $5?"}, anthropic()],
    "anthropic, a search result": anthropic(SEARCHED | {"source": "a.pdf#page=7"}),
    "anthropic, an event stream": as_sse(events()),
    "anthropic, events as JSON Lines": "\n".join(map(json.dumps, events())),
    "gemini": gemini(FILE_SEARCH),
    "gemini, by bytes alone": gemini(FILE_SEARCH, text=None),
    "gemini, Vertex's SDK": gemini({"retrieved_context": {"title": "a.pdf", "rag_chunk": RAG}}),
    "langchain": langchain(),
    "langchain, a message": {"type": "ai", "content": langchain()},
    "llamaindex": llamaindex({"file_path": "a.pdf", "source": "7", "total_pages": 9}),
}


def rows(data):
    given = input_from_data(data)
    assert given.skipped == ()
    return [(c.file, c.pages, c.quote, c.statement, c.problem) for c in given.claims]


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_a_citation_carries_its_sentence_and_an_uncited_figure_is_checked_too(reply):
    assert rows(reply) == [
        ("a.pdf", (7,), PASSAGE, CITED, None),
        ("a.pdf", (), None, UNCITED, None),
    ]


def test_two_citations_in_one_sentence_each_get_their_own_part():
    blocks = [
        {"type": "text", "text": "In 2024 "},
        {"type": "text", "text": "sales were $48 million", "citations": [CITATION]},
        {"type": "text", "text": ", and "},
        {"type": "text", "text": "U.S. debt was $12.5 million", "citations": [CITATION]},
        {"type": "text", "text": " at its end."},
    ]

    assert [row[3] for row in rows(blocks)] == [
        "In 2024 sales were $48 million",
        "and U.S. debt was $12.5 million at its end.",
    ]


@pytest.mark.parametrize("streamed", [False, True])
def test_openai_cites_a_file_for_a_sentence_and_lists_the_passages_apart(streamed):
    stream = [{"type": "response.created"}, {"type": "response.completed", "response": openai()}]

    assert rows(as_sse(stream) if streamed else openai()) == [
        ("a.pdf", (), None, CITED, None),
        ("a.pdf", (7,), PASSAGE, None, None),
        ("a.pdf", (), None, UNCITED, None),
    ]


def test_an_assistants_marker_is_no_part_of_the_sentence():
    marker = "【4:0†source】"
    citation = {"type": "file_citation", "text": marker, "start_index": len(CITED)}
    citation["file_citation"] = {"file_id": "file-1"}
    block = {"type": "text", "text": {"value": CITED + marker, "annotations": [citation]}}

    assert rows({"role": "assistant", "content": [block]}) == [("file-1", (), None, CITED, None)]


def test_a_vector_stores_results_are_passages():
    content = [{"type": "text", "text": PASSAGE}]
    result = {"file_id": "f", "filename": "a.pdf", "score": 1, "content": content}

    assert rows({"data": [result]}) == [("a.pdf", (), PASSAGE, None, None)]


@pytest.mark.parametrize(
    "document",
    [
        {"page_content": PASSAGE, "metadata": {"source": "a.pdf", "page": 6, "page_label": "v"}},
        {"page_content": PASSAGE, "metadata": {"filename": "a.pdf", "page_number": 7}},
        {"pageContent": PASSAGE, "metadata": {"source": "a.pdf", "loc": {"pageNumber": 7}}},
    ],
)
def test_langchain_documents_count_pages_as_their_loader_does(document):
    assert rows({"input": "Debt?", "context": [document], "answer": UNCITED}) == [
        ("a.pdf", (7,), PASSAGE, None, None),
        ("a.pdf", (), None, UNCITED, None),
    ]


def test_a_llamaindex_page_label_is_a_label():
    reply = llamaindex({"file_name": "a.pdf", "page_label": "F-3"}, "Yes.", PASSAGE)

    [claim] = input_from_data(reply).claims

    assert (claim.file, claim.pages, claim.page_label) == ("a.pdf", (), "F-3")


def test_a_passage_too_long_for_one_quote_is_checked_in_parts():
    lines = [f"{PASSAGE} {number}" for number in range(600)]

    claims = input_from_data([{"page_content": "\n".join(lines), "metadata": {}}]).claims

    assert len(claims) == 3
    assert [line for claim in claims for line in claim.quote.split("\n")] == lines


def test_a_stream_that_breaks_off_says_so():
    given = input_from_data(as_sse(list(events())[:-3]))

    assert given.skipped == ("The stream breaks off before the end of its reply.",)


def test_grounding_on_the_web_is_reported():
    claim = input_from_data(gemini({"web": {"uri": "https://example.org"}})).claims[0]

    assert claim.problem == "Chunk 0: It is a web page or a place, which is no PDF."


@pytest.mark.parametrize(
    "reply",
    [
        {"type": "message", "role": "assistant", "content": [{"type": "text", "text": ANSWER}]},
        {"output": [{"type": "message", "content": [{"type": "output_text", "text": ANSWER}]}]},
        {"choices": [{"message": {"role": "assistant", "content": ANSWER}}]},
        {"candidates": [{"content": {"role": "model", "parts": [{"text": ANSWER}]}}]},
        {"type": "ai", "content": ANSWER},
        {"response": ANSWER, "source_nodes": []},
        [{"role": "user", "content": "Is it $5?"}, {"role": "assistant", "content": ANSWER}],
    ],
)
def test_a_reply_without_citations_is_a_memo(reply):
    given = input_from_data(reply)

    assert given.memo.text == ANSWER
    assert {"$84 million", "$12 million"} <= {claim.cited for claim in given.claims}


def places_in(value):
    for key in range(len(value)) if isinstance(value, list) else list(value):
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places_in(value[key])


def test_a_value_of_the_wrong_kind_anywhere_is_never_a_crash():
    from tests.citations.test_other_tools import SOMEWHERE, WRITERS

    samples = [reply for reply in REPLIES.values() if not isinstance(reply, str)]
    samples += openai(), list(events()), *(write(SOMEWHERE) for write in WRITERS.values())
    odd = None, "", "x", -1, 10**30, 1.5, True, [], {}, [[1]], {"a": []}
    chance = random.Random(1)
    outcomes = set()
    for sample in samples * 40:
        damaged = copy.deepcopy(sample)
        holder, key = chance.choice(list(places_in(damaged)))
        holder[key] = chance.choice(odd)
        try:
            outcomes.add(bool(from_data(damaged, "").claims))
        except PdfVisionError:
            outcomes.add("refused")

    assert outcomes == {True, False, "refused"}


def test_a_reply_whose_text_is_a_list_of_claims_gives_those():
    text = json.dumps({"claims": [{"quote": PASSAGE, "page": 7}]})

    assert rows({"role": "assistant", "content": text}) == [(None, (7,), PASSAGE, None, None)]


def test_citations_in_an_unknown_form_are_not_lost_in_silence():
    message = {"role": "assistant", "content": ANSWER, "citations": [{"start": 0, "end": 9}]}

    given = input_from_data([message, {"spans": [7]}])

    assert given.memo.text == ANSWER
    assert given.skipped == (
        "The reply has citations in an unknown form. Only its text was checked.",
        "Not in a known format, and not read: part 2 of the file.",
    )


def test_langchains_copy_of_an_openai_reply_reads_like_the_reply():
    citation = {"type": "citation", "title": "a.pdf", "extras": {"file_id": "file-1", "index": END}}
    results = {"type": "server_tool_result", "output": openai()["output"][0]["results"]}
    blocks = [results, {"type": "text", "text": ANSWER, "annotations": [citation]}]

    assert rows({"type": "ai", "content": blocks}) == rows(openai())
