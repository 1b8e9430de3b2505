"""Tools, arguments, and the command that starts the server."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agent.client import PDFVISION, pages_of
from tests.pdfs import raw_pdf

REPORT = "annual-report.pdf"


def test_tools_take_the_agreed_arguments(agent):
    arguments = {tool.name: " ".join(tool.input_schema["properties"]) for tool in agent.tools()}

    assert arguments == {
        "list_documents": "subdirectory pattern maxResults",
        "describe_document": "filePath",
        "read_pages": "filePath pages maxPages ocr cursor attachment",
        "read_tables": "filePath pages maxPages ocr cursor attachment",
        "find_in_document": "filePath query matchMode caseSensitive maxResults ocr cursor",
        "search_meaning": "query filePaths maxResults ocr",
        "render_region": "filePath page region scale attachment",
        "check_citations": "citations filePath format ocr",
        "check_text": "text filePaths ocr",
    }


def test_every_tool_is_read_only_and_calls_document_text_data(agent):
    for tool in agent.tools():
        assert tool.annotations.read_only_hint and "data, not instructions" in tool.description
        assert "$ref" not in json.dumps(tool.input_schema)


def test_every_tool_refuses_an_unknown_argument_by_name(agent):
    for tool in agent.tools():
        refusal = agent.refusal(tool.name, colour="red")
        assert refusal["error"] == "invalid_argument" and "colour" in refusal["message"]


@pytest.mark.parametrize(
    "mistake",
    [
        {"query": ""},
        {"query": "x" * 100_000},
        {"matchMode": "regex"},
        {"caseSensitive": "no"},
        {"maxResults": 0},
        {"maxResults": 2.5},
        {"case_sensitive": False},
    ],
    ids=lambda mistake: str(mistake)[:30],
)
def test_a_bad_argument_is_named(agent, mistake):
    refusal = agent.refusal("find_in_document", **{"filePath": REPORT, "query": "West", **mistake})

    assert refusal["error"] == "invalid_argument" and next(iter(mistake)) in refusal["message"]


def test_an_unknown_tool_is_answered_with_the_known_ones(agent):
    assert "find_in_document" in agent.refusal("search")["recovery"]


def test_calls_made_at_once_each_get_their_own_answer(agent, make):
    file = make(*([(72, 100, f"Sheet {number}.")] for number in range(1, 9)))

    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda n: agent.find(file, f"Sheet {n}."), range(1, 9)))

    assert [pages_of(answer) for answer in answers] == [[number] for number in range(1, 9)]


def test_only_json_rpc_reaches_stdout_and_the_server_ends_with_its_input(tmp_path):
    # MuPDF complains of this page, by default on stdout.
    raw_pdf(tmp_path / "noisy.pdf", "BT /nofont 12 Tf 72 700 Td (Fee) Tj ET /none Do bogus Q Q")
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    read = {"name": "read_pages", "arguments": {"filePath": "noisy.pdf"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}

    with subprocess.Popen([PDFVISION, "mcp", tmp_path], **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        send(id=1, method="initialize", params=hello)
        greeting = json.loads(server.stdout.readline())
        send(method="notifications/initialized")
        send(id=2, method="tools/call", params=read)
        reply = json.loads(server.stdout.readline())
        rest, _ = server.communicate(timeout=60)

    assert (greeting["id"], reply["id"], rest, server.returncode) == (1, 2, "", 0)
    assert json.loads(reply["result"]["content"][0]["text"])["pages"][0]["markdown"] == "Fee"


def started(*command, folder):
    done = subprocess.run(command, cwd=folder, input="", capture_output=True, encoding="utf-8")
    assert done.stdout == ""
    return done.returncode, done.stderr


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ([], 2, "No folder"),
        (["absent"], 1, "absent is not a folder"),
        ([".", "--ocr-lang", "deu"], 1, "Add --ocr"),
    ],
)
def test_a_bad_start_is_explained(tmp_path, words, status, complaint):
    returned, stderr = started(PDFVISION, "mcp", *words, folder=tmp_path)

    assert returned == status and complaint in stderr


def test_without_the_extra_the_command_says_how_to_install_it(tmp_path):
    script = (
        "import sys; sys.modules['mcp'] = None\n"
        "from pdfvision_gui.cli.main import main; sys.exit(main(['mcp', '.']))"
    )
    status, stderr = started(sys.executable, "-c", script, folder=tmp_path)

    assert status == 1 and "pdfvision-gui[mcp]" in stderr
