"""What is never confirmed, and that every front end says the same of it."""

import json
import os
import subprocess

import pymupdf
import pytest

import pdfvision_gui
from pdfvision_gui.cli.main import main
from pdfvision_gui.core.claims.model import Claim, ClaimKind, Correction, Status
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.check.printed import PrintedCheck
from pdfvision_gui.services.pack import read_pack
from tests.agent.client import PDFVISION, serving
from tests.pdfs import column, text_pdf
from tests.scans import typeset

CLAIMS = {
    "true": ({"page": 2, "quote": "The berth is let for 12 months"}, "Confirmed"),
    "number": ({"page": 2, "quote": "The berth is let for 21 months"}, "Meaning differs"),
    "pictured": ({"page": 1, "quote": "The fine is due until the spring"}, "Hidden"),
    "sign": ({"page": 2, "figure": "-4,310"}, "Differs"),
    "struck": ({"page": 2, "quote": "The tenant may sublet it"}, "Needs review"),
    "bare figure": ({"figure": "4,310"}, "Needs review"),
    "bare region": (
        {"page": 2, "region": {"x": 70, "y": 90, "width": 200, "height": 13}},
        "Needs review",
    ),
}
CAPTIONS = {name: caption for name, (_, caption) in CLAIMS.items()}


@pytest.fixture(scope="module")
def claims(tmp_path_factory):
    folder = tmp_path_factory.mktemp("policy")
    first = typeset(["The fine is        due until the spring."])
    word = typeset(["not"]).get_pixmap(dpi=400, clip=(28, 38, 47.5, 54))
    first.insert_image((82, 38, 101.5, 54), pixmap=word)
    document = first.parent
    second = document.new_page()
    lines = "The berth is let for 12 months.", "The tenant may sublet it.", "The profit was +4,310."
    for x, y, line in column(72, 100, lines, leading=30):
        second.insert_text((x, y), line, fontsize=10)
    second.draw_line((72, 127), (182, 127), width=0.6)
    document.save(folder / "lease.pdf")
    rows = [{"id": name, "file": "lease.pdf", **keys} for name, (keys, _) in CLAIMS.items()]
    (path := folder / "claims.json").write_text(json.dumps(rows))
    return path


def by_command(path, request):
    main(["check", str(path), "--json"])
    report = json.loads(request.getfixturevalue("capsys").readouterr().out)
    return {check["id"]: check["caption"] for check in report["checks"]}


def by_python(path, _):
    return {check.id: check.caption for check in pdfvision_gui.check(path)}


def by_mcp(path, _):
    with serving(path.parent) as agent:
        answer = agent.call("check_citations", citations=json.loads(path.read_text()))
    return {check["id"]: check["caption"] for check in answer["checks"]}


def by_pack(path, request):
    pack = request.getfixturevalue("tmp_path") / "pack"
    main(["check", str(path), "--pack", str(pack)])
    page = (pack / "index.html").read_text("utf-8")
    captions = {entry.claim.id: entry.status_caption for entry in read_pack(pack)}
    return {name: caption for name, caption in captions.items() if caption in page}


def by_window(path, request):
    from tests.review.panel import Panel

    return dict(Panel(request.getfixturevalue("viewer")(path)).settle().listed)


@pytest.mark.usefixtures("tesseract", "capsys")
@pytest.mark.parametrize("front_end", [by_command, by_python, by_mcp, by_pack, by_window])
def test_every_front_end_gives_a_claim_the_same_status(claims, front_end, request):
    assert front_end(claims, request) == CAPTIONS


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_closed_pipe_does_not_turn_a_failed_check_into_a_success(claims, flags):
    read, write = os.pipe()
    os.close(read)

    done = subprocess.run(
        [PDFVISION, "check", claims, *flags], stdout=write, stderr=subprocess.PIPE
    )

    os.close(write)
    assert (done.returncode, done.stderr) == (3, b"")


@pytest.fixture(scope="module")
def numbered(tmp_path_factory):
    """Its third and fourth pages are printed as 1 and F-3."""
    return text_pdf(
        tmp_path_factory.mktemp("numbered") / "report.pdf",
        [(72, 100, "Annual report")],
        [(72, 100, "Contents"), (72, 130, "Statements"), (400, 130, "F-3"), (300, 760, "ii")],
        [(72, 100, "The quay was rebuilt in stone."), (300, 760, "- 1 -")],
        [(72, 100, "The loan falls due in June."), (300, 760, "F-3")],
    )


@pytest.mark.parametrize(
    ("quote", "label", "status"),
    [
        ("The loan falls due in June", "F-3", "confirmed"),
        ("The loan falls due in June", "f – 3", "confirmed"),
        ("The quay was rebuilt", "F-3", "elsewhere"),
        ("The quay was rebuilt", "F-9", "elsewhere"),
        ("The quay was rebuilt", "1", "confirmed"),
        ("The quay was rebuilt", "3", "confirmed"),
    ],
)
def test_a_page_may_be_cited_as_it_is_printed(checked, numbered, quote, label, status):
    check = checked(numbered, quote, page_label=label)

    assert check.status == status, check.reason


def test_a_memo_may_cite_the_printed_number_but_a_row_cites_the_place(checked, numbered):
    quote = "The quay was rebuilt"

    assert checked(numbered, quote, 1, kind=ClaimKind.QUOTE).status is Status.CONFIRMED
    assert checked(numbered, quote, 1).status is Status.ELSEWHERE


def test_a_match_that_a_person_removed_confirms_nothing(checked, numbered):
    [hit] = checked(numbered, "The quay was rebuilt").hits

    check = checked(numbered, "The quay was rebuilt", correction=Correction(excluded=(hit,)))

    assert check.status is Status.NOT_FOUND


def test_a_quote_is_sought_in_every_source(engine, numbered, claims):
    sources = [engine.open(path) for path in (numbered, claims.with_name("lease.pdf"))]
    quotes = "The berth is let for 12 months", "Zebras graze on the slipway"

    found, absent = Checker(lambda _: sources).check_all(Claim("", quote=quote) for quote in quotes)

    assert (found.status, found.file) == (Status.CONFIRMED, sources[1].file.path)
    assert (absent.status, absent.reason) == (Status.NOT_FOUND, "Not found in any of the 2 PDFs.")


def test_a_fault_of_ours_costs_only_its_claim(engine, numbered, monkeypatch):
    monkeypatch.setattr(PrintedCheck, "figure", lambda _: 1 / 0)
    claims = Claim("", figure="12"), Claim("", quote="The quay was rebuilt")

    failed, next_one = Checker(lambda _: [engine.open(numbered)]).check_all(claims)

    assert (failed.status, failed.error) == (Status.UNREADABLE, "internal_error")
    assert next_one.status is Status.CONFIRMED


def test_a_quote_in_an_attached_pdf_names_it(checked, numbered, tmp_path):
    cover = pymupdf.open(text_pdf(tmp_path / "letter.pdf", [(72, 100, "Please see the report.")]))
    cover.embfile_add("report.pdf", numbered.read_bytes())
    cover.save(tmp_path / "portfolio.pdf")

    check = checked(tmp_path / "portfolio.pdf", "The loan falls due in June")

    assert (check.status, check.hits[0].attachment) == (Status.CONFIRMED, "report.pdf")
    assert check.reason == "Found on page 4 of the attached report.pdf."


@pytest.mark.parametrize(
    ("quote", "status"),
    [
        ("The fee is payable within thirty days of the invoice", Status.CONFIRMED),
        ("The fee is payable within ninety days of the invoice", Status.DIFFERS),
        ("Lenders may demand repayment at any time", Status.NEEDS_REVIEW),
    ],
)
def test_a_comment_confirms_nothing(checked, tmp_path, quote, status):
    with pymupdf.open() as document:
        page = document.new_page()
        page.insert_text((72, 72), "The fee is payable within thirty days of the invoice.")
        page.add_text_annot((300, 200), quote)
        document.save(tmp_path / "commented.pdf")
    assert checked(tmp_path / "commented.pdf", quote, 1).status is status
