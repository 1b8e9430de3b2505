"""A small review to pack, and ways to tamper with its pack."""

import hashlib
import json
from pathlib import Path

from msgspec.structs import replace

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.check.pdf_finder import PdfFinder
from pdfvision_gui.services.pack import write_pack
from tests.pdfs import text_pdf

VERSION_1 = Path(__file__).parents[2] / "fixtures/packs/version-1"
SALES = "Net sales rose to $3,865 million in the year."
TERM = "The loan is repayable within 30 days of notice."


def memo_pdf(path, sales=SALES):
    return text_pdf(path, [(72, 100, sales)], [(72, 300, "Margins were stable in all regions.")])


def source_pdfs(folder):
    memo_pdf(folder / "memo.pdf")
    text_pdf(folder / "Prêt 2025.pdf", [(72, 100, TERM), (72, 400, "Signed in Lyon")])


def checked(engine, folder, *claims, password=None):
    checker = Checker(PdfFinder(engine, folder, password=password).sources)
    return [Entry.of(check) for check in checker.check_all(claims)]


def reviewed_entries(engine, folder):
    sales, term, margins, absent, lost = checked(
        engine,
        folder,
        Claim("sales", "memo.pdf", (1,), SALES, statement="Sales grew.", extra={"owner": "Kim"}),
        Claim("term", "Prêt 2025.pdf", (1,), TERM.replace("30", "60")),
        Claim("margins", "memo.pdf", (2,), "Margins were stable in all regions."),
        Claim("absent", "memo.pdf", (1,), "A dividend was declared by the board."),
        Claim("lost", "lost.pdf", (1,), "Anything at all"),
    )
    loan, place = term.check, Box(60, 380, 200, 410)
    drawn = Hit(1, place, "Signed in Lyon", origin=Origin.DRAWN, file=loan.file, sha256=loan.sha256)
    judged = {"reviewer": "Reviewer", "judged_at": "2026-03-02T09:30:00+00:00"}
    return [
        replace(sales, verdict=Verdict.SUPPORTED, **judged),
        replace(term, verdict=Verdict.NOT_SUPPORTED, note="30, not 60.\nAsk legal.", **judged),
        replace(margins, moved_from=replace(margins.claim, pages=(1,))),
        absent,
        lost,
        Entry(Claim("signed", statement="It was signed in France."), attached=(drawn,)),
    ]


def written(engine, folder, entries, password=None, **options):
    write_pack(folder, entries, lambda file, _: engine.open(file, password), **options)
    return folder


def manifest_of(pack):
    return json.loads((pack / "manifest.json").read_bytes())


def sha256_of(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def reseal(pack, manifest=None):
    """Bring every hash up to date, as a careful forger would."""
    manifest = manifest or manifest_of(pack)
    for name in manifest["files"]:
        if (pack / name).is_file():
            manifest["files"][name] = sha256_of(pack / name)
    (pack / "manifest.json").write_text(json.dumps(manifest))
    (pack / "manifest.sha256").write_text(f"{sha256_of(pack / 'manifest.json')}  manifest.json\n")
