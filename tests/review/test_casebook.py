import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.claims.review import Entry, Verdict
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.session import CasebookSession
from pdfvision_gui.store.casebook.book import Casebook
from pdfvision_gui.store.casebook.file import CasebookFailed, CasebookTooNew
from pdfvision_gui.store.casebook.history import Action

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
IMPORT = Action("import", added=tuple(Entry(Claim(k, quote=k), key=k) for k in "abc"), digest="d")


def stored(path):
    with closing(Casebook(path)) as book:
        return {key: entry for key, entry in book.changes().entries.items() if entry}


@pytest.fixture
def book(tmp_path):
    with closing(Casebook.create(tmp_path / "audit.casebook")) as book:
        book.perform(IMPORT)
        yield book


@pytest.fixture
def other(book):
    """The same casebook in a second window."""
    with closing(Casebook(book.path)) as other:
        yield other


def test_version_1_opens_with_all_it_holds(tmp_path):
    path = Path(shutil.copy(FIXTURES / "casebook-v1.casebook", tmp_path))
    entries = {entry.claim.id: entry for entry in stored(path).values()}

    assert {name: entry.check.status for name, entry in entries.items() if entry.check} == {
        "sales": Status.CONFIRMED,
        "capex": Status.CONFIRMED,
        "repayment": Status.DIFFERS,
        "breach": Status.CONFIRMED,
        "buyback": Status.NOT_FOUND,
    }
    wrong = entries["repayment"]
    assert (wrong.verdict, wrong.reviewer) == (Verdict.NOT_SUPPORTED, "reviewer")
    assert wrong.note == "The page says 30 days."
    assert [change[:2] for change in wrong.check.hits[0].quote.diff] == [("60", "30")]
    assert (entries["breach"].moved_from.page, entries["breach"].claim.page) == (2, 1)
    assert [piece.page for piece in entries["typed"].attached] == [1]
    with closing(Casebook(path)) as book:
        assert book.step(back=True).label == "verdict"
    assert stored(path)[wrong.key].verdict is None


def test_a_newer_format_is_refused_and_left_alone(book):
    with closing(sqlite3.connect(book.path)) as database:
        database.execute("PRAGMA user_version = 3")
    before = book.path.read_bytes()

    with pytest.raises(CasebookTooNew, match=r"newer pdfvision.*Update"):
        CasebookSession().open(book.path)
    assert book.path.read_bytes() == before


@pytest.mark.parametrize(
    "spoil", [lambda _: b"", lambda _: b"id,quote\n" * 99, lambda whole: whole[:5000]]
)
def test_a_damaged_file_does_not_replace_the_open_casebook(book, tmp_path, spoil):
    bad = tmp_path / "bad.casebook"
    bad.write_bytes(spoil(book.path.read_bytes()))
    with closing(CasebookSession()) as session:
        session.open(book.path)
        with pytest.raises(CasebookFailed, match=r"bad\.casebook is"):
            session.open(bad)
        assert session.named == book.path


_KEYS = st.sampled_from("abc")
_ACTIONS = st.one_of(
    st.builds(actions.judge, _KEYS, st.sampled_from([*Verdict, None]), st.sampled_from("xy")),
    st.builds(actions.write_note, _KEYS, st.just(""), st.text(max_size=5)),
    st.builds(actions.reword, _KEYS, st.builds(Claim, st.text(max_size=3)), st.none()),
    st.builds(actions.remove, _KEYS),
)


@settings(max_examples=15)
@given(st.lists(_ACTIONS, max_size=5))
def test_any_actions_can_be_undone_and_redone_after_reopening(tmp_path_factory, done):
    with closing(Casebook.create(tmp_path_factory.mktemp("undo") / "a.casebook")) as book:
        book.perform(IMPORT)
        first = stored(book.path)
        for action in done:
            book.perform(action)
    last = stored(book.path)

    with closing(Casebook(book.path)) as book:
        while book.changes().undo != "import":
            assert not book.step(back=True).refused
        assert stored(book.path) == first
        while step := book.step(back=False):
            assert not step.refused
    assert stored(book.path) == last


def test_typing_a_note_is_one_step(book):
    for before, after in [("", "o"), ("o", "ok"), ("ok", "okay")]:
        book.perform(actions.write_note("a", before, after))
    assert stored(book.path)["a"].note == "okay"

    book.step(back=True)
    assert stored(book.path)["a"].note == ""


def test_two_windows_keep_each_others_work(book, other):
    book.perform(actions.judge("a", Verdict.SUPPORTED, "first"))
    other.perform(actions.write_note("a", "", "from the second"))
    book.perform(actions.write_note("a", "", "from the first"))
    other.perform(actions.judge("b", Verdict.UNCLEAR, "second"))

    for window in (book, other):
        entries = window.changes().entries
        assert entries["a"].note == "from the second\nfrom the first"
        assert [e.verdict for e in entries.values()] == [Verdict.SUPPORTED, Verdict.UNCLEAR, None]


def test_an_overruled_verdict_stays_in_the_note(book, other):
    book.perform(actions.judge("a", Verdict.SUPPORTED, "first"))
    other.perform(actions.judge("a", Verdict.NOT_SUPPORTED, "second"))

    assert stored(book.path)["a"].note.startswith("Supported (first, ")


def test_undo_never_takes_back_another_windows_work(book, other):
    book.perform(actions.judge("a", Verdict.SUPPORTED, "first"))
    other.perform(actions.write_note("a", "", "mine"))

    assert not book.step(back=True).refused
    assert book.step(back=True).refused  # The import, which the note rests on.
    entry = stored(book.path)["a"]
    assert (entry.verdict, entry.note) == (None, "mine")


def test_a_verdict_brings_back_a_claim_that_another_window_removed(book, other):
    other.perform(actions.remove("a"))
    book.perform(actions.judge("a", Verdict.UNCLEAR, "first"))

    assert stored(book.path)["a"].verdict is Verdict.UNCLEAR


_WRITER = """
import itertools
from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.core.claims.review import Entry
from pdfvision_gui.services.review.session import CasebookSession
from pdfvision_gui.store.casebook.history import Action

session = CasebookSession()
book = session.writable()
for number in itertools.count(1):
    book.perform(Action("two", added=(Entry(Claim("", "x" * 9000)), Entry(Claim("")))))
    print(number, flush=True)
"""


@pytest.mark.parametrize("after", [1, 4, 11])
def test_unnamed_work_survives_a_kill_in_the_middle_of_writing(after):
    with subprocess.Popen([sys.executable, "-c", _WRITER], stdout=subprocess.PIPE) as writer:
        reported = [writer.stdout.readline() for _ in range(after)]
        assert CasebookSession().unnamed() == []  # It is in use.
        writer.kill()
        reported += writer.stdout.readlines()

    [work] = CasebookSession().unnamed()
    assert work.claims in (2 * len(reported), 2 * len(reported) + 2)


def test_naming_keeps_the_history_and_overwrites_nothing(book):
    with closing(CasebookSession()) as session:
        session.writable().perform(IMPORT)
        session.book.perform(actions.judge("a", Verdict.UNCLEAR, "first"))

        named = session.save_as(book.path.with_name("audit"))

        assert named.name == "audit-2.casebook"
        assert session.book.changes().undo == "verdict"
    assert stored(book.path)["a"].verdict is None
    assert CasebookSession().unnamed() == []


def test_an_import_that_nobody_worked_on_leaves_no_draft():
    with closing(CasebookSession()) as session:
        session.writable().perform(IMPORT)

    assert CasebookSession().unnamed() == []
