"""The command as a process of its own: what it loads, and how it starts workers."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.pdfs import text_pdf

SCRIPT = """
import sys
from pdfvision_gui.cli.main import main
try:
    main()
finally:
    print(*{name.partition(".")[0] for name in sys.modules}, file=sys.stderr)
"""


def run(*words):
    """What the command prints, and the packages that it loads."""
    command = [sys.executable, "-c", SCRIPT, *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    return done.stdout, set(done.stderr.splitlines()[-1].split())


@pytest.mark.parametrize("job", ["search", "check", "verify", "mcp"])
def test_the_command_never_loads_qt(job, long_pdf, tmp_path):
    claims = tmp_path / "claims.csv"
    claims.write_text(f"file,page,quote\n{long_pdf},3,needle 2\n")
    words = {
        "search": [long_pdf, "-p", 1, "--search", "needle", "--render-proof"],
        "check": ["check", claims, "--pack", tmp_path / "pack"],
    }.get(job, [job, "--help"])

    printed, loaded = run(*words, *["--render-output", tmp_path] * (job == "search"))

    assert printed
    assert "pdfvision_gui" in loaded and loaded.isdisjoint({"PySide6", "shiboken6"})


def test_an_answer_from_the_cache_is_the_same_and_loads_nothing_heavy(long_pdf):
    search = long_pdf, "--search", "needle 4", "--matches-only", "--json"
    first, _ = run(*search)

    second, loaded = run(*search)

    assert second == first
    assert json.loads(second)["totalMatches"] == 11
    assert loaded.isdisjoint({"pymupdf", "numpy", "PIL", "regex", "subprocess", "concurrent"})


def test_a_folders_reports_keep_their_order_whichever_is_ready_first(long_pdf, tmp_path):
    shutil.copy(long_pdf, tmp_path / "a.pdf")
    (tmp_path / "b.pdf").write_text("not a PDF")
    for name in "cde":
        text_pdf(tmp_path / f"{name}.pdf", [(72, 100, f"needle {name}")])

    printed, _ = run(tmp_path, "--search", "needle", "--matches-only", "--json")

    reports = map(json.loads, printed.splitlines())
    found = [(report["file"][-5], report.get("totalMatches")) for report in reports]
    assert found == [("a", 60), ("b", None), ("c", 1), ("d", 1), ("e", 1)]
