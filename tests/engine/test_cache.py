import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pymupdf
import pytest
import zstandard

from pdfvision_gui.cli.main import main
from pdfvision_gui.core.errors import FileChanged
from pdfvision_gui.core.geometry import Box
from pdfvision_gui.services.documents import files
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from pdfvision_gui.store.cache import Cache
from pdfvision_gui.store.cache_file import clear_cache
from tests.engine.tasks import crash_on_page_two, doubled_number
from tests.pdfs import text_pdf


@pytest.fixture
def invoice(tmp_path):
    return text_pdf(tmp_path / "invoice.pdf", [(72, 100, "total 1500")])


def run(path, password=None):
    """The contexts found, and whether workers were needed."""
    with Engine() as engine:
        pages = search(engine.open(path, password), build_queries(["total"]))
        return [hit.context for page in pages for hit in page.hits], bool(engine.pool.pids())


def test_a_second_search_needs_no_worker(invoice):
    assert [run(invoice), run(invoice)] == [(["total 1500"], True), (["total 1500"], False)]


def test_a_changed_file_is_read_anew_even_with_its_old_date(invoice):
    run(invoice)
    before = invoice.stat()
    text_pdf(invoice, [(72, 100, "total 1600")])
    os.utime(invoice, ns=(before.st_atime_ns, before.st_mtime_ns))

    assert run(invoice)[0] == ["total 1600"]


def test_an_open_document_whose_file_changed_is_not_answered_from_the_cache(invoice):
    run(invoice)
    with Engine() as engine:
        document = engine.open(invoice)
        text_pdf(invoice, [(72, 100, "total 1600, as corrected")])

        with pytest.raises(FileChanged):
            next(search(document, build_queries(["total"])))


def test_a_copy_under_another_name_needs_no_worker(invoice, tmp_path):
    run(invoice)

    assert run(invoice.rename(tmp_path / "renamed.pdf")) == (["total 1500"], False)


def test_an_upgrade_keeps_the_cache(invoice, monkeypatch):
    run(invoice)
    monkeypatch.setattr("pdfvision_gui.store.cache.__version__", "999")

    assert run(invoice) == (["total 1500"], False)


def test_a_new_format_reads_the_file_anew_and_deletes_the_old_cache(
    invoice, cache_folder, monkeypatch
):
    run(invoice)
    monkeypatch.setattr("pdfvision_gui.store.cache.FORMAT", 99)

    assert run(invoice) == (["total 1500"], True)
    assert [file.name for file in cache_folder.iterdir()] == ["text-cache-99.sqlite"]


def test_another_mupdf_reads_the_file_anew(invoice, monkeypatch):
    run(invoice)
    monkeypatch.setattr("pdfvision_gui.store.cache._pdf_engine", lambda: "999")

    assert run(invoice) == (["total 1500"], True)


@pytest.fixture
def hashed(monkeypatch):
    """The names of the files that are hashed. Every file counts as old enough to be noted."""
    names, real = [], files._hash
    monkeypatch.setattr(files, "_COARSEST_CLOCK_NS", -(10**9))
    monkeypatch.setattr(files, "_hash", lambda path: names.append(path.name) or real(path))
    return names


def overwrite_unseen(path):
    """Change a byte, and put back the time."""
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"%PDF-1.7", b"%PDF-1.6"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_known_file_is_not_hashed_again(invoice, hashed):
    assert [run(invoice)[0] for _ in range(3)] == [["total 1500"]] * 3
    assert hashed == ["invoice.pdf"]


@pytest.mark.skipif(sys.platform == "win32", reason="no time of the last change")
def test_a_known_file_that_changes_with_the_same_size_and_time_is_noticed(invoice, hashed):
    run(invoice)
    with Engine() as engine:
        document = engine.open(invoice)
        overwrite_unseen(invoice)

        assert engine.open(invoice).file.sha256 != document.file.sha256
        with pytest.raises(FileChanged):
            document.require_unchanged()


def test_hashing_again_notices_what_no_stamp_shows(invoice, hashed, monkeypatch):
    stamp = files.Stamp.of(invoice.stat())
    monkeypatch.setattr(files.Stamp, "of", lambda _: stamp)
    run(invoice)
    with Engine() as engine:
        document = engine.open(invoice)
        overwrite_unseen(invoice)
        document.require_unchanged()

        with pytest.raises(FileChanged):
            document.require_unchanged(rehash=True)
        assert engine.open(invoice).file.sha256 != document.file.sha256


def test_an_identical_copy_in_its_place_is_no_change(invoice, tmp_path):
    with Engine() as engine:
        document = engine.open(invoice)
        Path(shutil.copy2(invoice, tmp_path / "copy.pdf")).replace(invoice)

        assert len(next(search(document, build_queries(["total"]))).hits) == 1


def printed(capsys, *words):
    assert main([*map(str, words), "--matches-only", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_repeated_command_matches_nothing_again(invoice, capsys, monkeypatch):
    first = printed(capsys, invoice, "--search", "total")
    monkeypatch.delattr("pdfvision_gui.core.search.matching.page_hits")

    assert printed(capsys, invoice, "--search", "total") == first and first["totalMatches"] == 1


@pytest.mark.parametrize(
    "change", [["--search-case-sensitive"], ["--search-whole-line"], ["-p", "2"], ["--search", "9"]]
)
def test_a_changed_command_is_not_answered_as_the_last(long_pdf, capsys, change):
    first = printed(capsys, long_pdf, "--search", "NEEDLE")

    assert printed(capsys, long_pdf, "--search", "NEEDLE", *change)["matches"] != first["matches"]


def test_any_record_is_worked_out_once(invoice):
    calls, boxes = [], []
    for _ in range(2):
        with Engine() as engine:
            compute = lambda: calls.append(1) or (Box(1, 2, 3, 4.5),)  # noqa: E731
            boxes += engine.open(invoice).cached("boxes", tuple[Box, ...], compute)

    assert (len(calls), [box.bottom for box in boxes]) == (1, [4.5, 4.5])


def test_a_function_of_pages_runs_in_workers_once(long_pdf):
    outcomes = []
    for _ in range(2):
        with Engine() as engine:
            numbers = engine.open(long_pdf).map_pages("doubled", doubled_number, [3, 1, 2])
            outcomes.append((list(numbers), bool(engine.pool.pids())))

    assert outcomes == [([6, 2, 4], True), ([6, 2, 4], False)]


def test_a_cached_record_of_another_shape_is_worked_out_again(invoice):
    with Engine() as engine:
        engine.open(invoice).cached("size", str, lambda: "large")

        assert engine.open(invoice).cached("size", int, lambda: 7) == 7


def test_a_record_that_rests_on_a_failed_page_is_not_kept(long_pdf, monkeypatch):
    def pages_read():
        with Engine() as engine:
            document = engine.open(long_pdf)
            count = lambda: sum(bool(page.layers) for page in document.pages([1, 2, 3]))  # noqa: E731
            return document.cached("count", int, count)

    with monkeypatch.context() as patch:
        patch.setattr("pdfvision_gui.workers.tasks.read_page", crash_on_page_two)
        assert pages_read() == 2

    assert pages_read() == 3


def test_a_page_from_the_cache_equals_the_page_as_it_was_read(invoice):
    pages = []
    for _ in range(2):
        with Engine() as engine:
            pages.append(engine.open(invoice).page(1))

    assert pages[0] == pages[1]


def test_a_changed_value_is_never_served(invoice, cache_folder):
    run(invoice)
    [file] = cache_folder.iterdir()
    with closing(sqlite3.connect(file)) as db, db:
        [[packed]] = db.execute("SELECT value FROM records WHERE kind = 'text'")
        forged = zstandard.compress(zstandard.decompress(packed).replace(b"1500", b"1900"))
        db.execute("UPDATE records SET value = ? WHERE kind = 'text'", [forged])

    assert run(invoice) == (["total 1500"], True)


def test_a_document_read_in_parts_is_whole_in_the_cache(long_pdf):
    for numbers in (range(1, 20), range(15, 61), None):
        with Engine() as engine:
            pages = search(engine.open(long_pdf), build_queries(["needle"]), numbers)
            outcome = sum(len(page.hits) for page in pages), engine.pool.pids()

    assert outcome == (60, [])


def test_a_page_that_failed_is_tried_again_by_the_next_run(long_pdf, monkeypatch):
    def hits():
        with Engine() as engine:
            return sum(
                len(p.hits) for p in search(engine.open(long_pdf), build_queries(["needle"]))
            )

    with monkeypatch.context() as patch:
        patch.setattr("pdfvision_gui.workers.tasks.read_page", crash_on_page_two)
        assert hits() == 59

    assert hits() == 60


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 999,
        lambda data: data[: len(data) // 2],
        lambda data: data[:100] + bytes(len(data) - 100),
        lambda data: data.replace(b"checksum", b"checksun"),
        lambda data: data.replace(b"CREATE TABLE", b"CREATE TABLX"),
        lambda data: b"",
    ],
)
def test_a_corrupt_cache_is_rebuilt(invoice, cache_folder, damage):
    run(invoice)
    [file] = cache_folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))

    assert run(invoice) == (["total 1500"], True)
    assert run(invoice) == (["total 1500"], False)


def test_a_cache_that_cannot_be_made_does_not_stop_a_search(invoice, cache_folder):
    cache_folder.write_text("a file is in the way")

    assert run(invoice)[0] == ["total 1500"]


def encrypted(path, password):
    target = path.with_name("locked.pdf")
    options = {"user_pw": password, "owner_pw": "own", "permissions": 0}
    pymupdf.open(path).save(target, encryption=pymupdf.PDF_ENCRYPT_AES_256, **options)
    return target


def test_nothing_of_a_pdf_that_needs_a_password_reaches_the_disk(invoice, cache_folder, hashed):
    locked = encrypted(invoice, "sesame")

    assert [run(locked, "sesame") for _ in range(2)] == [(["total 1500"], True)] * 2
    [file] = cache_folder.iterdir()
    with closing(sqlite3.connect(file)) as db:
        tables = ("documents", "records", "files")
        assert [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables] == [[]] * 3


def test_a_pdf_with_permission_flags_alone_is_cached(invoice):
    flagged = encrypted(invoice, None)

    assert [run(flagged), run(flagged)] == [(["total 1500"], True), (["total 1500"], False)]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_its_user_can_read_the_cache(invoice, cache_folder):
    run(invoice)

    assert [path.stat().st_mode & 0o077 for path in (cache_folder, *cache_folder.iterdir())] == [
        0,
        0,
    ]


def test_the_documents_unused_longest_make_room():
    cache = Cache(most_bytes=300_000)
    for name in "abcde":
        cache.put(name, "text", 1, random.Random(name).randbytes(100_000))
        cache.flush()

    assert [name for name in "abcde" if cache.get(name, "text", 1)] == ["d", "e"]
    cache.close()


def test_the_file_stays_within_its_bound(cache_folder):
    cache = Cache(most_bytes=500_000)
    for page in range(40):
        cache.put(f"document {page // 20}", "text", page, random.Random(page).randbytes(50_000))
        cache.flush()
    cache.close()

    assert 0 < sum(file.stat().st_size for file in cache_folder.iterdir()) <= 500_000


def test_processes_that_start_and_write_at_the_same_time_lose_nothing():
    script = """
import sys
from pdfvision_gui.store.cache import Cache
cache = Cache()
print(flush=True)
sys.stdin.read()
for page in range(20):
    cache.put(sys.argv[1], "text", page, sys.argv[1].encode())
    cache.flush()
cache.close()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, name], **pipes) for name in "abcd"]
    for writer in writers:
        writer.stdout.readline()
        writer.stdout.close()
    for writer in writers:
        writer.stdin.close()

    assert [writer.wait() for writer in writers] == [0] * 4
    cache = Cache()
    assert [list(cache.get_many(name, "text", range(20)).values()) for name in "abcd"] == [
        [n.encode()] * 20 for n in "abcd"
    ]
    cache.close()


def test_clearing_leaves_other_files_alone(invoice, cache_folder):
    run(invoice)
    (cache_folder / "notes.txt").write_text("mine")

    assert clear_cache() > 0
    assert [file.name for file in cache_folder.iterdir()] == ["notes.txt"]
