import io
import os
import subprocess
import sys

import pymupdf
import pytest

from pdfvision_gui.core.version import __version__
from pdfvision_gui.store.cache_file import cache_folder
from tests.pdfs import text_pdf

MAIN = "import sys; from pdfvision_gui.cli.main import main; status = main();"
COMMAND = [sys.executable, "-c", f"{MAIN} sys.exit(status)"]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--json --xml", "one format"),
        ("--format pdf", "invalid choice"),
        ("--ocr-lang deu", "Add --ocr"),
        ("--matches-only", "Add --search"),
        ("--render-scale 3", "Add --render"),
        ("--render --render-scale 17", "up to 16"),
        ("--render --render-scale nan", "not a render scale"),
        ("--render --render-region 1,2,3", "not a region"),
        ("--render --render-region 1,2,3,4", "exactly one page"),
        ("--render --render-region 600,0,13,10 -p 1", "0,0,612,792"),
        ("--search a --search-regex --search-quote", "does not go with"),
        ("--search ( --search-regex", "not a valid regular expression"),
        ("--search", "expected one argument"),
        ("--pages 3-2", "not a list of pages"),
        ("--pages 4-9", "from 1 to 3"),
        ("--matches", "Unrecognized"),
    ],
)
def test_a_mistake_is_explained_and_prints_no_report(run, memo, flags, named):
    status, out, err = run(memo, *flags.split())
    assert (status, out) == (1, "")
    assert named in err


@pytest.mark.parametrize(
    ("path", "named"), [("gone.pdf", "does not exist"), ("https://example.invalid/a.pdf", "URL")]
)
def test_a_path_that_is_no_file_is_an_error(run, path, named):
    status, out, err = run(path)
    assert (status, out, named in err) == (1, "", True)


def test_no_input_exits_with_2(run):
    assert run()[:2] == run("--json")[:2] == (2, "")


@pytest.mark.parametrize("query", ["-5%", "--"])
def test_a_query_may_start_with_a_dash(report, memo, query):
    for words in (["--search", query], [f"--search={query}"]):
        found = report(memo, *words, "--matches-only")
        assert (found["queries"], found["matches"][0]["text"]) == ([query], query)


def test_pages_past_the_end_are_left_out_with_a_note(run, memo):
    status, out, err = run(memo, "-p", "3, 1,3-99")
    assert status == 0
    assert [line for line in out.splitlines() if line.startswith("## Page")] == [
        "## Page 1",
        "## Page 3",
    ]
    assert "ends at page 3" in err


def test_a_password_comes_from_a_flag_or_stdin(run, report, memo, tmp_path, monkeypatch):
    locked = tmp_path / "locked.pdf"
    pymupdf.open(memo).save(locked, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="-se cret")
    status, out, err = run(locked, "--password", "hunter2")
    assert (status, out, "hunter2" in err) == (1, "", False)
    monkeypatch.setattr(sys, "stdin", io.StringIO("-se cret\r\n"))
    assert report(locked, "--password-stdin") == report(locked, "--password", "-se cret")


def test_clear_cache_deletes_nothing_else(run, memo, tmp_path, monkeypatch):
    monkeypatch.setenv("PDFVISION_CACHE_DIR", str(tmp_path))
    (tmp_path / "notes.txt").touch()
    run(memo)
    assert len(list(cache_folder().iterdir())) > 1
    assert run("clear-cache").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_version():
    assert subprocess.check_output([*COMMAND, "-v"], text=True).strip() == __version__


def test_output_is_utf8_on_any_console(tmp_path):
    pdf = text_pdf(tmp_path / "a.pdf", [(72, 100, "Größe")])
    out = subprocess.check_output([*COMMAND, pdf], env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert "Größe" in out.decode()


def test_a_reader_that_leaves_early_is_no_error(memo):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, memo], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_compact_search_loads_no_heavy_library(memo):
    script = f"{MAIN} print(*sys.modules, file=sys.stderr)"
    words = [memo, "--search", "net", "--matches-only", "--json"]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    heavy = {"pymupdf", "PySide6", "PIL", "numpy", "regex", "rapidfuzz", "toon_format"}
    assert "pdfvision_gui.services.search.pages" in done.stderr.split()
    assert heavy.isdisjoint(done.stderr.split())


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal_and_is_erased(run, memo, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.cli.progress._QUIET_SECONDS", 0)
    assert run(memo).err == ""
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        run(memo)
        stream.write("$\n")
        stream.flush()
        shown = b""
        while b"$" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert shown.startswith(b"1 of 3 pages")
    assert b"  \r$" in shown
