import os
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
from pdfvision_gui.core.claims.review import Entry, Recheck, Verdict
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.search.hit import Hit
from pdfvision_gui.services.review import actions
from pdfvision_gui.services.review.session import CasebookSession
from pdfvision_gui.store.casebook.book import Casebook
from pdfvision_gui.store.casebook.file import CasebookFailed, CasebookTooNew
from pdfvision_gui.store.casebook.history import Action
from pdfvision_gui.store.settings import Settings, settings_path

VERSION_1 = Path(__file__).resolve().parents[2] / "fixtures/casebooks/version-1"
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
    path = Path(shutil.copy(VERSION_1 / "history.casebook", tmp_path))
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
    assert {entry.recheck for entry in entries.values() if entry.check} == {Recheck.RULES}


def test_the_whole_history_of_version_1_can_be_undone_and_redone(tmp_path):
    path = Path(shutil.copy(VERSION_1 / "history.casebook", tmp_path))
    last = stored(path)

    with closing(Casebook(path)) as book:
        while book.changes().undo != "import":
            assert not book.step(back=True).refused
        breach = next(entry for entry in stored(path).values() if entry.claim.id == "breach")
        assert (breach.claim.page, breach.check.status) == (2, Status.ELSEWHERE)
        while step := book.step(back=False):
            assert not step.refused

    assert [(e.claim, e.verdict, e.note, e.attached) for e in stored(path).values()] == [
        (e.claim, e.verdict, e.note, e.attached) for e in last.values()
    ]


def test_a_read_only_casebook_of_version_1_is_read_and_left_alone(tmp_path, monkeypatch):
    path = Path(shutil.copy(VERSION_1 / "audit.casebook", tmp_path))
    content, connect = path.read_bytes(), sqlite3.connect

    def read_only(address, **options):  # Permissions do not hold for an administrator.
        return connect(address.replace("mode=rw", "mode=ro"), **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)

    with closing(Casebook(path)) as book:
        entries, _ = book.contents()
        with pytest.raises(CasebookFailed, match="read-only"):
            book.perform(actions.remove(entries[0].key))

    assert [entry.verdict for entry in entries] == [Verdict.SUPPORTED] * 3
    assert path.read_bytes() == content


def test_a_migration_that_fails_changes_nothing(tmp_path):
    path = Path(shutil.copy(VERSION_1 / "audit.casebook", tmp_path))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE entries SET body = '{}' WHERE position = 3")
    before = path.read_bytes()

    with pytest.raises(CasebookFailed, match="damaged"):
        Casebook(path)

    assert path.read_bytes() == before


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


def renamed_over(path, content):
    path.with_suffix(".tmp").write_bytes(content)
    try:
        path.with_suffix(".tmp").replace(path)
    except PermissionError:
        pytest.skip("this system does not replace open files")


def test_a_file_replaced_by_its_copy_takes_the_next_verdict_and_its_undo(book):
    book.perform(actions.judge("a", Verdict.UNCLEAR, "first"))
    renamed_over(book.path, book.path.read_bytes())

    book.perform(actions.judge("b", Verdict.SUPPORTED, "first"))

    assert [e.verdict for e in stored(book.path).values()] == ["unclear", "supported", None]
    book.step(back=True)
    book.step(back=True)
    assert [e.verdict for e in stored(book.path).values()] == [None] * 3


@pytest.mark.parametrize("put_back", [renamed_over, Path.write_bytes])
def test_an_older_copy_gets_the_work_that_it_lacks(book, put_back):
    book.perform(actions.write_note("a", "", "half"))
    older = book.path.read_bytes()
    book.perform(actions.write_note("a", "half", "half and whole"))
    book.perform(actions.add(Entry(Claim("d", quote="d"), key="d")))
    book.perform(actions.judge("d", Verdict.SUPPORTED, "first"))
    book.perform(actions.judge("b", Verdict.UNCLEAR, "first"))
    book.step(back=True)
    book.changes()
    ours = stored(book.path)

    put_back(book.path, older)

    assert book.changes().entries == stored(book.path) == ours


def test_a_copy_from_another_computer_is_merged(book, tmp_path):
    with closing(book.copy_to(tmp_path / "theirs.casebook")) as theirs:
        theirs.perform(actions.judge("a", Verdict.NOT_SUPPORTED, "second"))
        theirs.perform(actions.write_note("b", "", "their note"))
        theirs.perform(actions.judge("c", Verdict.UNCLEAR, "second"))
    book.perform(actions.judge("a", Verdict.SUPPORTED, "first"))
    book.perform(actions.write_note("b", "", "our note"))

    renamed_over(book.path, theirs.path.read_bytes())

    a, b, c = book.changes().entries.values()
    assert (a.verdict, a.reviewer) == (Verdict.SUPPORTED, "first")
    assert a.note.startswith("Not supported (second, ")
    assert (b.note, c.verdict) == ("their note\nour note", Verdict.UNCLEAR)


def test_new_evidence_leads_and_reopens_a_verdict(book):
    first, second = (Hit(page, Box(0, 0, 9, 9), "words") for page in (1, 2))
    book.perform(actions.attach("a", [first]))
    book.perform(actions.judge("a", Verdict.SUPPORTED, "first"))

    book.perform(actions.attach("a", [second]))

    entry = stored(book.path)["a"]
    assert (entry.evidence, entry.verdict, entry.judged_at) == ((second, first), None, None)
    assert entry.note.endswith("until its evidence changed.")


@pytest.mark.skipif(os.name == "nt", reason="a user's folders are private there")
def test_unnamed_work_and_settings_are_for_their_user_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    with closing(CasebookSession()) as session:
        path = session.writable().path
        Settings().save()

        private = path, path.parent, settings_path(), settings_path().parent
        assert [each.stat().st_mode & 0o077 for each in private] == [0] * 4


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
