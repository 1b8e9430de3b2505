"""The names at the top of the package."""

import io
import json
import shutil
import subprocess
import sys
import typing
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest
from jupyter_client import KernelManager
from PIL import Image

import pdfvision_gui
from pdfvision_gui import PdfVisionError, check, open_pdf
from pdfvision_gui.core.resources import resource_path
from tests.agent.client import PDFVISION

SAMPLE = resource_path("sample.pdf")


@pytest.fixture(scope="module")
def pdf():
    with open_pdf(SAMPLE) as pdf:
        yield pdf


def command(*words):
    return json.loads(subprocess.run([PDFVISION, *words, "--json"], capture_output=True).stdout)


def printed_by(script, folder):
    (folder / "script.py").write_text(script)
    done = subprocess.run(
        [sys.executable, "script.py", SAMPLE], cwd=folder, capture_output=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().splitlines()


def test_the_public_names_are_these_and_each_is_typed_and_documented():
    names = """Check Match Pdf PdfVisionError Region SearchResult Table TableCell TablesResult
        __version__ check check_text open_pdf"""

    assert pdfvision_gui.__all__ == names.split()
    for name in set(pdfvision_gui.__all__) - {"__version__"}:
        public = getattr(pdfvision_gui, name)
        assert public.__doc__ and (isinstance(public, type) or typing.get_type_hints(public))
    assert not hasattr(pdfvision_gui, "Engine")


def test_importing_the_package_loads_nothing_else(tmp_path):
    script = (
        "import sys; before = {*sys.modules}; import pdfvision_gui; print(*{*sys.modules} - before)"
    )

    assert printed_by(script, tmp_path) == ["pdfvision_gui"]


def test_a_script_without_a_main_guard_runs_once_and_leaves_no_worker(tmp_path):
    script = """
import sys, psutil
from pdfvision_gui import check, open_pdf
print("started")
pdf = open_pdf(sys.argv[1])
[match] = pdf.search("Free cash flow is").matches
[checked] = check([{"quote": match.text}], pdf=pdf.path)
print(pdf.crop(match.page, match.region)[1:4], checked.status)
print({"PySide6", "pymupdf", "mcp"} & {*sys.modules})
print(bool(psutil.Process().children()))
pdf.close()
print(bool(psutil.Process().children()))
"""
    assert printed_by(script, tmp_path) == ["started", "b'PNG' confirmed", "set()", "True", "False"]


def test_a_script_that_never_closes_its_pdf_ends_quietly(tmp_path):
    script = "import sys, pdfvision_gui; pdf = pdfvision_gui.open_pdf(sys.argv[1]); pdf.crop(1)"

    assert printed_by(script, tmp_path) == []


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_opens_its_own_pdf_and_is_told_so_rather_than_left_waiting(tmp_path):
    script = """
import multiprocessing, sys, warnings
from pdfvision_gui import PdfVisionError, open_pdf
warnings.simplefilter("ignore", DeprecationWarning)
pdf = open_pdf(sys.argv[1])
pdf.crop(1, scale=0.1)
def work():
    try:
        pdf.crop(1)
    except PdfVisionError as error:
        print(error.remedy)
    pdf.close()
    print(open_pdf(sys.argv[1]).search("dividend").matches[0].page)
child = multiprocessing.get_context("fork").Process(target=work)
child.start()
child.join()
print(pdf.crop(2, scale=0.1)[1:4])
"""
    assert printed_by(script, tmp_path) == ["Open it again in this one.", "1", "b'PNG'"]


def test_it_works_in_a_notebook_kernel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    cell = f"""
import pdfvision_gui
with pdfvision_gui.open_pdf({str(SAMPLE)!r}) as pdf:
    print(pdf.search("Free cash flow is").matches[0].page, pdf.crop(2)[1:4])
"""
    messages = []
    kernel = KernelManager(transport="tcp" if sys.platform == "win32" else "ipc")
    kernel.start_kernel()
    client = kernel.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        reply = client.execute_interactive(cell, output_hook=messages.append, timeout=120)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)

    shown = "".join(message["content"].get("text", "") for message in messages)
    assert (reply["content"]["status"], shown) == ("ok", "2 b'PNG'\n")


@pytest.mark.parametrize(
    ("query", "options", "flags"),
    [
        ("net sales", {}, []),
        ("Net", {"case_sensitive": True, "pages": "2-3"}, ["--search-case-sensitive", "-p", "2-3"]),
        (r"\d+ days", {"mode": "regex"}, ["--search-regex"]),
        ("$1.58 billion", {"mode": "figure"}, ["--search-figure"]),
        ("may demand repayment within 60 days", {"mode": "quote"}, ["--search-quote"]),
    ],
)
def test_a_search_gives_the_report_of_the_command(pdf, query, options, flags):
    result = pdf.search(query, **options)

    assert result.matches
    assert result.to_json() == command(SAMPLE, "--search", query, "--matches-only", *flags)


def test_a_miss_comes_with_the_pages_that_were_not_searched(pdf):
    result = pdf.search("gearbox")

    assert (result.matches, result.coverage_complete) == ((), False)
    assert (result.unsearched_pages, result.pages_needing_ocr) == ((3,), (3,))


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_ocr_reads_the_scan(pdf):
    result = pdf.search("gearbox", pages=[3], ocr=True)

    assert ([match.source for match in result.matches], result.coverage_complete) == (["ocr"], True)


def test_a_crop_measures_its_region_times_the_scale(pdf):
    assert Image.open(io.BytesIO(pdf.crop(2, (60, 100, 200, 50), scale=3))).size == (600, 150)


def test_threads_may_share_a_pdf(pdf):
    queries = ["net sales", "cash", "dividend", "Supplier"] * 2

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(pdf.search, queries)) == list(map(pdf.search, queries))


def test_a_file_of_claims_is_checked_as_the_command_checks_it(tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    claims = tmp_path / "claims.csv"
    claims.write_text("file,page,quote\nsample.pdf,2,No breach occurred\nabsent.pdf,1,Anything\n")

    checks = check(claims)

    assert [each.status for each in checks] == ["elsewhere", "unreadable"]
    assert [each.to_json() for each in checks] == command("check", claims)["checks"]


def test_a_match_and_a_whole_result_can_be_cited(pdf):
    result = pdf.search("net sales")
    match = result.matches[0]
    claim = {"file": pdf.path, "page": match.page, "quote": match.text, "region": match.region}

    checks = check([claim]) + check(result.to_json())

    assert [each.status for each in checks] == ["confirmed"] * (1 + len(result.matches))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda pdf: pdf.search(""),
        lambda pdf: pdf.search("(", mode="regex"),
        lambda pdf: pdf.search("net", mode="fuzzy"),
        lambda pdf: pdf.search("12", mode="figure", whole_word=True),
        lambda pdf: pdf.search("net", pages=[]),
        lambda pdf: pdf.search("net", pages=[0]),
        lambda pdf: pdf.crop(99),
        lambda pdf: pdf.crop(1, (0, 0, 10)),
        lambda pdf: pdf.crop(1, (5_000, 0, 10, 10)),
        lambda pdf: pdf.crop(1, scale=0),
        lambda pdf: check([]),
        lambda pdf: open_pdf(pdf.path.with_name("absent.pdf")),
    ],
)
def test_a_mistake_raises_our_error_with_a_remedy(pdf, mistake):
    with pytest.raises(PdfVisionError) as raised:
        mistake(pdf)

    assert raised.value.code and raised.value.remedy


def test_closing_one_pdf_leaves_the_others_open(pdf):
    with open_pdf(SAMPLE) as other:
        other.crop(1, scale=0.2)

    with pytest.raises(PdfVisionError, match="closed"):
        other.search("net")
    assert pdf.crop(1, scale=0.2).startswith(b"\x89PNG")


def test_a_locked_pdf_opens_with_its_password(tmp_path):
    locked = tmp_path / "locked.pdf"
    pymupdf.open(SAMPLE).save(locked, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="wind")

    with pytest.raises(PdfVisionError) as raised:
        open_pdf(locked)
    with open_pdf(locked, password="wind") as pdf:
        assert raised.value.code == "encrypted_pdf" and pdf.search("dividend").matches
