"""The manual's commands and Python examples run, in a folder that holds the sample."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pdfvision_gui.core.resources import resource_path
from pdfvision_gui.ui.app import parse_flags

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
DID_NOT_HOLD = 3


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    """Each command in a shell block, as words."""
    prompted = re.findall(r"^\$ (.*)", "".join(blocks(page, "console")).replace("\\\n", " "), re.M)
    bare = "".join(blocks(page, "(?:sh|bash|shell)")).replace("\\\n", " ").splitlines()
    return [words for line in prompted + bare if (words := shlex.split(line, comments=True))]


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture
def run(tmp_path):
    if (ROOT / "fixtures/examples").is_dir():
        shutil.copytree(ROOT / "fixtures/examples", tmp_path, dirs_exist_ok=True)
    for name in ("sample.pdf", "sample-memo.md"):
        shutil.copy(resource_path(name), tmp_path)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # Tables wrap to COLUMNS, which parallel test runs set.
    environment = {**os.environ, "PATH": path, "COLUMNS": "120"}
    options = {"cwd": tmp_path, "env": environment, "stdin": subprocess.DEVNULL}
    return lambda *words: subprocess.run(
        words, capture_output=True, encoding="utf-8", timeout=120, **options
    )


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_run_and_print_what_is_shown(run, page):
    script = "".join(blocks(page, "console")).replace("\\\n", " ")
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", script, re.M):
        if re.search(r"\bpdfvision ", command):
            done = run("bash", "-o", "pipefail", "-c", command)
            assert done.returncode in (0, DID_NOT_HOLD), f"{command}\n{done.stderr}"
            for piece in re.split(r"\n|…", shown):
                assert " ".join(piece.split()) in " ".join(done.stdout.split()), command


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run_as_a_plain_script(run, page, tmp_path):
    script = "\n".join(blocks(page, "python"))
    (tmp_path / "example.py").write_text(script, "utf-8")
    done = run(sys.executable, "example.py")
    assert (done.returncode, done.stderr) == (0, "")
    for shown in re.findall(r"print\(.*\)  # (.*)", script):
        assert shown in done.stdout.splitlines()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_cannot_run_here_name_real_scripts_and_flags(page):
    """They open a window, install packages or run these very tests."""
    for program, *arguments in commands(page):
        if program.startswith(("packaging/", ".ci/")):
            assert os.access(ROOT / program, os.X_OK), program
        if program.endswith(("pdfvision-gui", "packaging/run")):
            parse_flags(arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_escapes_the_tests_by_standing_in_another_kind_of_block(page):
    script = "".join(blocks(page, "(?:sh|bash|shell)"))
    assert re.findall(r"^(?:\$ )?pdfvision (?!mcp).*", script, re.M) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
