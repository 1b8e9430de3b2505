"""Checking entries, and following their PDFs when those move or change."""

import shutil
import threading
from contextlib import closing

import pytest

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit, Origin
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.checking import check_entries
from pdfvision_gui.services.review.opening import Arrival, read_import, take_in
from pdfvision_gui.services.review.refinding import find_again
from pdfvision_gui.services.review.session import CasebookSession
from pdfvision_gui.services.review.sources import Location, Sources, versions_of
from tests.review.filings import CLAIMS, SALES, claims_file, filing


class Case:
    """What a window does with a casebook, without the window."""

    def __init__(self, engine):
        self.session, self.sources = CasebookSession(), Sources(engine, engine.open)
        self._entries = {}

    @property
    def entries(self):
        self._entries |= self.session.book.changes().entries
        self.sources.homes = self.session.book.homes()
        return {entry.claim.id: entry for entry in self._entries.values() if entry}

    def do(self, action):
        self.session.writable().perform(action)

    def check(self):
        due = [entry for entry in self.entries.values() if not entry.check]
        self.session.book.derive(
            {r.asked.key: r.apply for r in check_entries(due, None, self.sources)}
        )

    def load(self, path):
        outcome = take_in(self.session, read_import(path, self.sources), "first")
        self.check()
        return outcome

    def whereabouts(self, name):
        [version] = versions_of(self.entries[name])
        return self.sources.locate(version)

    def find_again(self):
        refound = find_again(list(self.entries.values()), None, self.sources, threading.Event())
        self.do(refound.action)
        return refound[1:]

    def close(self):
        self.session.close()


@pytest.fixture
def case(engine):
    with closing(Case(engine)) as case:
        yield case


def test_each_claim_gets_its_status_and_no_verdict(case, folder):
    case.load(claims_file(folder, pdf=r"C:\Users\agent\filing.pdf"))

    assert {name: (e.check.status, e.verdict) for name, e in case.entries.items()} == {
        "sales": (Status.CONFIRMED, None),
        "debt": (Status.DIFFERS, None),
        "breach": (Status.ELSEWHERE, None),
        "buyback": (Status.NOT_FOUND, None),
        "audit": (Status.HIDDEN, None),
    }


def test_opening_the_same_claims_again_goes_on_with_the_work(case, folder, engine):
    path = claims_file(folder, CLAIMS[1:2])
    case.load(path)
    case.do(actions.judge(case.entries["debt"].key, Verdict.UNCLEAR, "first"))
    assert case.load(path) is Arrival.PRESENT
    case.close()

    with closing(Case(engine)) as later:
        assert later.load(path) is Arrival.RESUMED
        assert later.entries["debt"].verdict is Verdict.UNCLEAR


def test_a_moved_citation_is_checked_anew_and_undo_restores_its_finding(case, folder):
    case.load(claims_file(folder, CLAIMS[2:3]))
    before = case.entries["breach"]

    case.do(actions.move(before.key, before.check.best_hits[0], folder / "filing.pdf"))
    case.check()

    after = case.entries["breach"]
    assert (after.claim.page, after.moved_from.page, after.check.status) == (2, 1, "confirmed")
    case.session.book.step(back=True)
    assert case.entries["breach"] == before


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_casebook_follows_its_pdfs_to_another_folder(case, folder, tmp_path, engine, carry):
    case.load(claims_file(folder, CLAIMS[1:2]))
    case.session.save_as(folder / "books/q4")
    case.close()
    moved = carry(folder, tmp_path / "elsewhere")

    with closing(Case(engine)) as later:
        later.session.open(moved / "books/q4.casebook")
        assert later.whereabouts("debt") == Location(moved / "filing.pdf")


def test_a_renamed_pdf_is_known_by_its_hash_and_a_lost_one_is_missed(case, folder):
    case.load(claims_file(folder, CLAIMS[1:2]))

    renamed = (folder / "filing.pdf").rename(folder / "final.pdf")
    assert case.whereabouts("debt") == Location(renamed)
    renamed.unlink()
    assert case.whereabouts("debt") == Location(None)


def test_stale_citations_are_found_again_and_only_changed_ones_lose_their_verdict(case, folder):
    case.load(claims_file(folder, CLAIMS[:3:2]))
    for entry in case.entries.values():
        case.do(actions.judge(entry.key, Verdict.SUPPORTED, "first"))
    filing(folder / "filing.pdf", sales=SALES.replace("8.42", "8.24"), preface=True)
    assert case.whereabouts("sales").changed

    assert case.find_again() == (1, 1, 0)

    sales, breach = case.entries.values()
    assert (sales.check.status, sales.verdict) == (Status.DIFFERS, None)
    assert "until the PDF changed" in sales.note
    assert (breach.check.best_hits[0].page, breach.verdict) == (3, Verdict.SUPPORTED)
    assert not case.whereabouts("sales").changed


@pytest.mark.parametrize(
    ("sales", "counts", "page"), [(SALES, (1, 0, 0), 2), ("Sales are not given.", (0, 0, 1), 1)]
)
def test_a_drawn_region_is_found_by_its_text_or_stays_stale(
    case, folder, engine, sales, counts, page
):
    file = engine.open(folder / "filing.pdf").file
    drawn = Hit(
        1, Box(60, 115, 400, 140), SALES, origin=Origin.DRAWN, file=file.path, sha256=file.sha256
    )
    case.do(actions.add(Entry(Claim("typed", statement="Sales grew."), attached=(drawn,))))
    filing(folder / "filing.pdf", sales=sales, preface=True)

    assert case.find_again() == counts

    assert case.entries["typed"].attached[0].page == page
    assert case.whereabouts("typed").changed == (sales != SALES)
