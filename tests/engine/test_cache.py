import os
import random
import subprocess
import sys

import pymupdf
import pytest

from pdfvision_gui.core.errors import FileChanged
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from pdfvision_gui.store.cache import TextCache, clear_cache
from tests.engine.tasks import crash_on_page_two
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


def test_another_version_reads_the_file_anew(invoice, monkeypatch):
    run(invoice)
    monkeypatch.setattr("pdfvision_gui.store.cache.__version__", "999")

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
        patch.setattr("pdfvision_gui.workers.text_tasks.read_page", crash_on_page_two)
        assert hits() == 59

    assert hits() == 60


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"junk" * 999,
        lambda data: data.replace(b"1500", b"1900"),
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


@pytest.mark.parametrize("password", ["sesame", None])
def test_an_encrypted_documents_text_stays_off_the_disk(invoice, cache_folder, tmp_path, password):
    locked = tmp_path / "locked.pdf"
    source = pymupdf.open(invoice)
    source.set_metadata({"title": "Order 1500"})
    source.save(locked, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=password, owner_pw="own")

    assert [run(locked, password) for _ in range(2)] == [(["total 1500"], True)] * 2
    assert not any(b"1500" in file.read_bytes() for file in cache_folder.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_its_user_can_read_the_cache(invoice, cache_folder):
    run(invoice)

    assert [path.stat().st_mode & 0o077 for path in (cache_folder, *cache_folder.iterdir())] == [
        0,
        0,
    ]


def test_the_documents_unused_longest_make_room():
    cache = TextCache(most_bytes=300_000)
    for name in "abcde":
        cache.put(name, "text", 1, random.Random(name).randbytes(100_000))
        cache.flush()

    assert [name for name in "abcde" if cache.get(name, "text", 1)] == ["d", "e"]
    cache.close()


def test_the_file_stays_within_its_bound(cache_folder):
    cache = TextCache(most_bytes=500_000)
    for page in range(40):
        cache.put(f"document {page // 20}", "text", page, random.Random(page).randbytes(50_000))
        cache.flush()
    cache.close()

    assert 0 < sum(file.stat().st_size for file in cache_folder.iterdir()) <= 500_000


def test_processes_that_start_and_write_at_the_same_time_lose_nothing():
    script = """
import sys
from pdfvision_gui.store.cache import TextCache
cache = TextCache()
print(flush=True)
sys.stdin.read()
for page in range(20):
    cache.put(sys.argv[1], "text", page, sys.argv[1])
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
    cache = TextCache()
    assert [list(cache.all(name, "text").values()) for name in "abcd"] == [[n] * 20 for n in "abcd"]
    cache.close()


def test_clearing_leaves_other_files_alone(invoice, cache_folder):
    run(invoice)
    (cache_folder / "notes.txt").write_text("mine")

    assert clear_cache() > 0
    assert [file.name for file in cache_folder.iterdir()] == ["notes.txt"]
