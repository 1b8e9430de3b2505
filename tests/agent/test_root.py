"""What the server lists, and that it keeps to its folder."""

import json
import os
import shutil

import pymupdf
import pytest

from tests.agent.client import serving
from tests.pdfs import text_pdf

pytestmark = pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges")

TOOLS = {
    "describe_document": {},
    "read_pages": {},
    "find_in_document": {"query": "Salary"},
    "render_region": {"page": 1},
    "check_citations": {"citations": [{"quote": "Salary"}]},
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home-of-root")
    # The name of the second begins with that of the root.
    root, outside = home / "papers", home / "papers-private"
    for folder in root / "invoices/2025", root / "folder.pdf", root / ".trash", outside:
        folder.mkdir(parents=True)
    private = text_pdf(outside / "pay.pdf", [(72, 100, "Salary list")])
    report = text_pdf(root / "report.pdf", [(72, 100, "Open report")])
    for name in "invoices/March.PDF", "invoices/2025/Zürich $1.pdf", ".trash/old.pdf":
        shutil.copy(report, root / name)
    (root / "notes.txt").write_text("Not a PDF")
    (root / "alias.pdf").symlink_to("report.pdf")
    (root / "link.pdf").symlink_to(private)
    (root / "dangling.pdf").symlink_to(outside / "absent.pdf")
    (root / "door").symlink_to(outside)
    (outside / "back").symlink_to(root)
    (home / "shortcut").symlink_to(root)
    return home


@pytest.fixture(scope="module")
def agent(home):
    with serving(home / "shortcut") as agent:
        yield agent


def listed(agent, **arguments):
    return [file["filePath"] for file in agent.call("list_documents", **arguments)["files"]]


def test_the_list_holds_every_pdf_inside_and_each_name_opens(agent):
    names = listed(agent)

    assert names == ["alias.pdf", "invoices/2025/Zürich $1.pdf", "invoices/March.PDF", "report.pdf"]
    assert {agent.lines(name)[0] for name in names} == {"Open report"}


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ({"subdirectory": "invoices/2025/"}, ["invoices/2025/Zürich $1.pdf"]),
        ({"pattern": "*march*"}, ["invoices/March.PDF"]),
        ({"pattern": "**/r*.pdf"}, ["report.pdf"]),
        ({"subdirectory": "invoices", "pattern": "m*.pdf"}, ["invoices/March.PDF"]),
        ({"pattern": "../*/*.pdf"}, []),
        ({"pattern": "door/*"}, []),
    ],
)
def test_the_list_can_be_narrowed(agent, arguments, names):
    assert listed(agent, **arguments) == names


def test_a_list_that_is_cut_says_so(agent):
    answer = agent.call("list_documents", maxResults=3)

    assert (len(answer["files"]), answer["total"], answer["truncated"]) == (3, 4, True)


@pytest.mark.parametrize("folder", ["papers", "shortcut"])
def test_a_file_inside_may_be_named_by_its_full_path(agent, home, folder):
    assert agent.lines(str(home / folder / "report.pdf")) == ["Open report"]


def ways_out(home):
    return [
        "../papers-private/pay.pdf",
        "../papers-private/absent.pdf",
        "invoices/../../papers-private/pay.pdf",
        "../papers/report.pdf",
        f"{home}/papers-private/pay.pdf",
        f"{home}/papers-private/absent.pdf",
        f"{home}/papers/../papers-private/pay.pdf",
        f"{home}/papers/link.pdf",
        "link.pdf",
        "dangling.pdf",
        "door/pay.pdf",
        "door/absent.pdf",
        "door/back/report.pdf",
        "door",
    ]


@pytest.mark.parametrize("tool", TOOLS)
def test_every_way_out_gets_the_same_refusal_whatever_is_there(agent, home, tool):
    first, *others = (agent.refusal(tool, filePath=way, **TOOLS[tool]) for way in ways_out(home))

    assert first["error"] == "path_outside_root" and home.name not in json.dumps(first)
    assert others == [first] * len(others)


def test_no_folder_outside_is_listed(agent, home):
    for way in "..", "../papers-private", "../absent", "door", "door/absent", str(home):
        assert agent.refusal("list_documents", subdirectory=way)["error"] == "path_outside_root"


def test_a_citation_cannot_name_a_file_outside(agent, home):
    citations = [{"file": way, "quote": "Salary list"} for way in ways_out(home)]

    checks = agent.call("check_citations", citations=citations)["checks"]

    assert {(check["status"], check["error"]) for check in checks} == {
        ("unreadable", "path_outside_root")
    }
    assert len({check["reason"] for check in checks}) == 1


def test_a_file_that_becomes_a_link_out_is_no_longer_served(agent, home):
    path = home / "papers/.swapped.pdf"
    shutil.copy(home / "papers-private/pay.pdf", path)
    assert agent.lines(path.name) == ["Salary list"]

    path.unlink()
    path.symlink_to(home / "papers-private/pay.pdf")

    assert agent.refusal("read_pages", filePath=path.name)["error"] == "path_outside_root"


@pytest.fixture(scope="module")
def bad_files(home):
    folder = home / "papers/.bad"
    folder.mkdir()
    (folder / "empty.pdf").touch()
    (folder / "page.pdf").write_text("<html><body>Not found</body></html>")
    (folder / "loop.pdf").symlink_to("loop.pdf")
    os.mkfifo(folder / "pipe.pdf")
    with pymupdf.open(home / "papers/report.pdf") as document:
        document.save(folder / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")


@pytest.mark.usefixtures("bad_files")
@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("absent.pdf", "file_not_found"),
        ("report.pdf/inner.pdf", "file_not_found"),
        pytest.param("x" * 5_000 + ".pdf", "file_not_found", id="long name"),
        (".bad/loop.pdf", "file_not_found"),
        ("folder.pdf", "not_a_file"),
        (".bad/pipe.pdf", "not_a_file"),
        ("notes.txt", "unsupported_extension"),
        (".bad/empty.pdf", "malformed_pdf"),
        (".bad/page.pdf", "malformed_pdf"),
        (".bad/locked.pdf", "encrypted_pdf"),
        ("nul\0.pdf", "invalid_argument"),
    ],
)
def test_a_bad_file_gets_its_code_and_the_folder_stays_unnamed(agent, home, file, code):
    refusal = agent.refusal("read_pages", filePath=file)

    assert refusal["error"] == code and home.name not in json.dumps(refusal)


def test_no_tool_writes_into_the_folder_or_says_where_it_is(agent, home):
    def state():
        return {path: path.lstat().st_mtime_ns for path in home.rglob("*")}

    before = state()
    results = [agent.result(tool, filePath="report.pdf", **rest) for tool, rest in TOOLS.items()]

    assert state() == before
    assert not any(result.is_error or home.name in str(result) for result in results)
