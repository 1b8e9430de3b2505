import json
import random
import subprocess
import sys
import threading
from decimal import Decimal

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pdfvision_gui.cli.main import main
from pdfvision_gui.core.claims.model import Claim, Status
from pdfvision_gui.core.search.clues import SkeletonClue
from pdfvision_gui.core.search.query import Coverage
from pdfvision_gui.core.text.skeleton import may_contain, may_run_on, skeleton
from pdfvision_gui.services.check import Checker
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.index.building import update_index
from pdfvision_gui.services.index.shortlist import Shortlist
from pdfvision_gui.services.search.files import search_file
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries
from pdfvision_gui.store.cache_file import clear_cache
from pdfvision_gui.store.index import Index, IndexedPdf
from tests.engine.tasks import crash_on_page_two
from tests.pdfs import column, text_pdf


def entry(name, *pages):
    return IndexedPdf(name, f"/{name}.pdf", name, [skeleton(page) for page in pages], ())


@pytest.fixture
def index():
    index = Index()
    yield index
    index.close()


def test_no_page_that_can_spell_a_phrase_is_ruled_out(index):
    rng = random.Random(1)

    def letters(most):
        return "".join(rng.choices("abcde1中", k=rng.randint(1, most)))

    texts = ["\n".join(letters(6) for _ in range(rng.randint(1, 6))) for _ in range(300)]
    index.add(entry("a", *texts))
    pages = [skeleton(text) for text in texts] + ["\n"]
    spelled = ruled_out = 0
    for wanted in (letters(8) for _ in range(300)):
        likely = index.look_up([SkeletonClue((wanted,))]).pages("a")
        if likely is not None:
            possible = {
                n
                for n in range(1, 301)
                if may_contain(pages[n - 1], wanted) or may_run_on(pages[n - 1], pages[n], wanted)
            }
            assert possible <= likely, wanted
            spelled += len(possible)
            ruled_out += 300 - len(likely)

    assert spelled > 3_000 and ruled_out > 30_000


def test_a_clue_may_ask_for_some_of_its_needles(index):
    index.add(entry("a", "alpha", "", "alpha beta", "", "alpha beta gamma"))
    words = "alpha", "beta", "gamma"

    found = [index.look_up([SkeletonClue(words, least)]).pages("a") for least in (1, 2, 3)]

    assert found == [{1, 2, 3, 4, 5}, {2, 3, 4, 5}, {4, 5}]


def test_a_pdf_added_after_a_look_up_is_not_taken_for_one_without_matches(index):
    lookup = index.look_up([SkeletonClue(("alpha",))])
    index.add(entry("a", "alpha"))

    assert lookup.pages("a") is None


def test_a_full_index_takes_no_more():
    index = Index(most_bytes=0)

    assert not index.add(entry("a", "alpha")) and "a" not in index
    index.close()


PROSE = """
the board approved a pension plan for well-known hourly staff in which escrowed funds of $1,577
million or 19.8% are held 2,340 against claims from 4.25 former suppliers Zürich quarterly
whistleblower indemnity (612) is 88,014 dividend on
"""
WORDS = PROSE.split()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """An engine, its indexed PDFs, and their words in order. Sentences run on across pages."""
    folder, rng, prose = tmp_path_factory.mktemp("archive"), random.Random(2), []
    for number in range(3):
        pages = []
        for _ in range(8):
            own = rng.sample(WORDS, 9)
            lines = [" ".join(rng.choices(own, k=7)) for _ in range(3)]
            prose += " ".join(lines).split()
            pages.append(column(72, 100, lines))
        text_pdf(folder / f"{number}.pdf", *pages, [])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PDFVISION_CACHE_DIR", str(folder / "cache"))
        with Engine(workers=1) as engine:
            assert update_index(engine, [folder]).added == 3
            yield engine, [engine.open(path) for path in sorted(folder.glob("*.pdf"))], prose


def assert_the_same_with_the_index(archive, text, mode):
    engine, documents, _ = archive
    queries = build_queries([text], SearchOptions(mode))

    def outcome(shortlist):
        results = [r for d in documents for r in search_file(d, queries, shortlist=shortlist)]
        notices = [(result.number, result.notices) for result in results if result.notices]
        return [hit for result in results for hit in result.hits], notices, Coverage.of(results)

    whole = outcome(None)
    assert outcome(Shortlist.of(engine, queries)) == whole
    return whole[0]


@given(st.integers(0, 500), st.integers(1, 5), st.integers(0, 2))
def test_literal_search_is_the_same_with_the_index(archive, start, length, cut):
    phrase = " ".join(archive[2][start : start + length])

    assert_the_same_with_the_index(archive, phrase[cut:].strip() or phrase, Mode.TEXT)


@pytest.mark.parametrize(
    "figure", ["1,577", "about 1,580", "19.8%", "20%", "-612", "88014", "4.3", "2,340"]
)
def test_figure_search_is_the_same_with_the_index(archive, figure):
    assert assert_the_same_with_the_index(archive, figure, Mode.FIGURE)


@settings(max_examples=40)
@given(
    st.sampled_from([1577, 19.8, 2340, 4.25, 612, 88014]) | st.floats(0.1, 99_999),
    st.integers(2, 5),
    st.sampled_from(["{}", "-{}", "about {}", "${} million", "{} thousand", "{}%"]),
)
def test_any_figure_at_any_rounding_is_the_same_with_the_index(archive, value, digits, form):
    rounded = Decimal(f"{value:.{digits}g}")

    assert_the_same_with_the_index(archive, form.format(f"{rounded:,f}"), Mode.FIGURE)


@settings(max_examples=30)
@given(st.integers(0, 490), st.integers(3, 14), st.integers(0, 20), st.sampled_from(WORDS))
def test_quote_search_is_the_same_with_the_index(archive, start, length, slip, other):
    words = archive[2][start : start + length]
    words[slip : slip + 1] = [other] if slip < length else []

    assert_the_same_with_the_index(archive, " ".join(words), Mode.QUOTE)


@pytest.mark.parametrize(
    ("text", "mode"),
    [("whistleblower", Mode.TEXT), ("88,014", Mode.FIGURE), ("escrowed indemnity", Mode.QUOTE)],
)
def test_the_index_rules_pages_out(archive, text, mode):
    engine, documents, _ = archive
    shortlist = Shortlist.of(engine, build_queries([text], SearchOptions(mode)))

    assert 0 < sum(len(shortlist.pages(document)) for document in documents) < 27


def test_a_regular_expression_is_tried_on_every_page(archive):
    engine, documents, _ = archive
    queries = build_queries(["w.ist"], SearchOptions(Mode.REGEX))

    assert Shortlist.of(engine, queries).pages(documents[0]) is None


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pdfs").mkdir()
    for name in "abcde":
        pages = ([(72, 100, f"The ledger of {name * 5} shows page {n}.")] for n in range(4))
        text_pdf(tmp_path / "pdfs" / f"{name}.pdf", *pages)
    return tmp_path / "pdfs"


def update(folder, **options):
    with Engine(workers=1) as engine:
        return update_index(engine, [folder], **options)


def searched(capsys, folder, phrase, *flags):
    assert main([str(folder), "--search", phrase, "--matches-only", "--json", *flags]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_only_new_and_changed_files_are_indexed_again(folder, capsys):
    steps = []
    assert update(folder, progress=lambda *step: steps.append(step)) == (5, 0, {})
    text_pdf(folder / "a.pdf", [(72, 100, "Quite another text.")])
    text_pdf(folder / "f.pdf", [(72, 100, "Yet another text.")])

    assert update(folder) == (2, 4, {})
    assert steps == [(done, 5) for done in range(1, 6)]
    assert [r["totalMatches"] for r in searched(capsys, folder, "another")] == [1, 0, 0, 0, 0, 1]


def test_a_search_of_a_folder_indexes_it_and_misses_no_file_that_came_later(folder, capsys):
    searched(capsys, folder, "ledger")
    text_pdf(folder / "f.pdf", [(72, 100, "A latecomer.")])

    assert [r["totalMatches"] for r in searched(capsys, folder, "latecomer")] == [0] * 5 + [1]
    assert update(folder) == (0, 6, {})


def test_an_indexed_scan_is_still_reported_as_unsearched(folder, capsys):
    scan = pymupdf.open()
    page = scan.new_page()
    page.insert_image(page.rect, pixmap=pymupdf.open(folder / "a.pdf")[0].get_pixmap())
    scan.save(folder / "scan.pdf")
    update(folder)

    reports = searched(capsys, folder, "nowhere")

    assert reports == searched(capsys, folder, "nowhere", "--no-cache")
    assert (reports[-1]["coverageComplete"], reports[-1]["pagesNeedingOcr"]) == (False, [1])


def test_a_pdf_that_needs_a_password_stays_out_and_is_still_searched(folder, capsys):
    lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": "sesame"}
    pymupdf.open(folder / "a.pdf").save(folder / "locked.pdf", **lock)

    assert list(update(folder).left_out) == [folder / "locked.pdf"]
    report = searched(capsys, folder, "aaaaa", "--password", "sesame")[-1]
    with Engine() as engine:
        assert (report["totalMatches"], report["sha256"] in engine.index) == (4, False)


def test_a_pdf_with_a_page_that_crashed_is_indexed_by_a_later_run(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pdfvision_gui.workers.tasks.read_page", crash_on_page_two)
        assert list(update(folder / "a.pdf").left_out) == [folder / "a.pdf"]

    assert update(folder / "a.pdf") == (1, 0, {})


def test_a_cancelled_update_keeps_whole_files_and_no_others(folder):
    cancel = threading.Event()

    assert update(folder, cancel=cancel, progress=lambda *_: cancel.set()) == (1, 0, {})
    assert update(folder) == (4, 1, {})


def test_files_that_are_gone_leave_the_index(folder):
    with Engine(workers=1) as engine:
        update_index(engine, [folder])
        key = engine.open(folder / "a.pdf").file.key
        (folder / "a.pdf").unlink()

        assert update_index(engine, [folder]) == (0, 4, {}) and key not in engine.index


def test_an_index_of_mostly_outdated_rows_starts_over(index):
    for version in range(50):
        text = "".join(random.Random(version).choices("abcdefghijklmnopqrstuvwxyz", k=5_000))
        index.add(entry(str(version), text)._replace(path="/a.pdf"))
        if not version:
            first = index.size()

    assert index.size() < 3 * first and "49" in index and "48" not in index


def test_a_damaged_index_is_rebuilt(folder, cache_folder, capsys):
    update(folder)
    [file] = cache_folder.glob("text-index*")
    file.write_bytes(file.read_bytes()[:100] + bytes(30_000))

    assert [r["totalMatches"] for r in searched(capsys, folder, "ccccc")] == [0, 0, 4, 0, 0]
    assert update(folder) == (0, 5, {})


WRITER = """
import itertools, sys
from pdfvision_gui.store.index import IndexedPdf, Index
index = Index()
for n in itertools.count():
    name = f"{sys.argv[1]}{n}"
    if index.add(IndexedPdf(name, name, name, ["\\nalphabet\\n"] * 300, ())):
        print(name, flush=True)
"""


def test_writers_that_share_the_index_and_are_killed_leave_only_whole_pdfs(index):
    commands = ([sys.executable, "-c", WRITER, name] for name in "ab")
    writers = [subprocess.Popen(c, stdout=subprocess.PIPE, text=True) for c in commands]
    written = []
    for writer in writers:
        with writer:
            written += [writer.stdout.readline().strip() for _ in range(5)]
            writer.kill()

    lookup = index.look_up([SkeletonClue(("alphabet",))])
    names = [f"{name}{n}" for name in "ab" for n in range(5_000) if f"{name}{n}" in lookup]
    assert set(written) <= set(names)
    assert {len(lookup.pages(name)) for name in names} == {300}


def test_a_check_against_a_folder_builds_the_index_and_is_the_same_with_it(folder):
    quotes = [
        "The ledger of ddddd shows page 2",
        "The ledger of ddddd hides page 2",
        "No such words",
    ]
    claims = [Claim(str(n), quote=quote) for n, quote in enumerate(quotes)]

    def checks(**options):
        with Engine(workers=1, **options) as engine:
            documents = [engine.open(path) for path in sorted(folder.iterdir())]
            return list(Checker(lambda _: documents).check_all(claims))

    plain = checks(use_cache=False)

    assert [check.status for check in plain] == [Status.CONFIRMED, Status.DIFFERS, Status.NOT_FOUND]
    assert checks() == plain and update(folder) == (0, 5, {}) and checks() == plain


def test_after_laying_out_no_search_needs_a_worker(folder, capsys):
    assert main(["index", str(folder), "--lay-out"]) == 0
    assert capsys.readouterr().out.startswith("Indexed 5 PDFs; 0 up to date, 0 left out.")

    with Engine() as engine:
        results = list(search_file(engine.open(folder / "b.pdf"), build_queries(["shows"])))
        assert (sum(len(result.hits) for result in results), engine.pool.pids()) == (4, [])


def test_after_laying_out_a_question_has_its_passages(folder, capsys, monkeypatch):
    assert main(["index", str(folder), "--lay-out"]) == 0
    capsys.readouterr()
    monkeypatch.delattr("pdfvision_gui.services.search.meaning.index_passages")

    assert searched(capsys, folder, "the ledger of ccccc", "--search-meaning")[0]["totalMatches"]


def test_pages_that_no_query_can_rule_out_are_laid_out_ahead(tmp_path):
    texts = "first", "second", "TToottaall", "fourth", "fifth"
    path = text_pdf(tmp_path / "a.pdf", *([(72, 100, text)] for text in texts))
    update(path)

    with Engine() as engine:
        results = list(search_file(engine.open(path), build_queries(["nowhere"])))
        assert ([bool(r.hits) for r in results], engine.pool.pids()) == ([False] * 5, [])


def test_clearing_the_cache_deletes_the_index(folder, cache_folder):
    update(folder)
    clear_cache()

    assert not list(cache_folder.iterdir())
