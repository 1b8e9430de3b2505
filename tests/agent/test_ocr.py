import os
import shutil

import pytest

from tests.agent.client import pages_of, serving
from tests.agent.documents import with_scans

AGREEMENT = "supply-agreement.pdf"
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


def offers_ocr(agent):
    return agent.call("describe_document", filePath=AGREEMENT)["capabilities"]["ocr"]


def test_without_the_flag_ocr_is_unavailable(agent):
    citations = [{"quote": "late delivery"}]

    assert offers_ocr(agent) is False
    for tool, arguments in [
        ("read_pages", {}),
        ("find_in_document", {"query": "late"}),
        ("check_citations", {"citations": citations}),
    ]:
        refusal = agent.refusal(tool, filePath=AGREEMENT, ocr=True, **arguments)
        assert refusal["error"] == "ocr_unavailable" and "--ocr" in refusal["recovery"]


@needs_tesseract
def test_a_scan_is_searched_on_request_and_only_then(ocr_agent):
    with_ocr = ocr_agent.find(AGREEMENT, "late delivery", ocr=True)
    without = ocr_agent.find(AGREEMENT, "late delivery")

    assert offers_ocr(ocr_agent) is True
    assert [(m["page"], m["source"]) for m in with_ocr["matches"]] == [(1, "native"), (2, "ocr")]
    assert (with_ocr["coverageComplete"], with_ocr["pagesNeedingOcr"]) == (True, [])
    assert (pages_of(without), without["coverageComplete"]) == ([1], False)


@needs_tesseract
def test_only_the_scan_is_read_by_ocr(ocr_agent):
    pages = ocr_agent.read(AGREEMENT, ocr=True)["pages"]

    assert [page["source"] for page in pages] == ["text", "ocr", "text"]
    assert "due within thirty days" in pages[1]["markdown"] and not pages[1]["needsOcr"]


@needs_tesseract
def test_a_long_scan_is_searched_over_several_calls(ocr_agent, make):
    file = make(*[["The penalty is due at once."]] * 11, by=with_scans)

    first, last = ocr_agent.follow("find_in_document", filePath=file, query="penalty", ocr=True)

    assert (pages_of(first), first["pagesNeedingOcr"]) == ([*range(1, 11)], [11])
    assert (pages_of(last), last["coverageComplete"]) == ([11], True)


@needs_tesseract
def test_a_citation_of_a_scan_is_unreadable_until_ocr_is_asked_for(ocr_agent):
    citations = [{"file": AGREEMENT, "page": 2, "quote": "Invoices are due within thirty days"}]

    def summary(**options):
        return ocr_agent.call("check_citations", citations=citations, **options)["summary"]

    assert (summary(), summary(ocr=True)) == ({"unreadable": 1}, {"confirmed": 1})


@needs_tesseract
@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
def test_a_tesseract_that_fails_is_an_error_and_not_a_blank_page(root, make, tmp_path):
    real, broken = shutil.which("tesseract"), tmp_path / "tesseract"
    broken.write_text(f'#!/bin/sh\ncase "$1" in --*) exec "{real}" "$@";; esac\nexit 1\n')
    broken.chmod(0o755)
    file = make(["Nobody will read this page."], by=with_scans)

    with serving(root, "--ocr", PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}") as agent:
        reading = agent.refusal("read_pages", filePath=file, ocr=True)
        finding = agent.refusal("find_in_document", filePath=file, query="Nobody", ocr=True)

    assert reading["error"] == finding["error"] == "ocr_failed"
