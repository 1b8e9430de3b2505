import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest

from pdfvision_gui.services.engine import Engine
from pdfvision_gui.services.folder import find_pdfs
from pdfvision_gui.services.queries import build_queries
from pdfvision_gui.services.search import search
from pdfvision_gui.store.cache import TextCache, clear_cache
from tests.pdfs import text_pdf


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PDFVISION_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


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


@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" * 999, lambda data: data.replace(b"1500", b"1900")]
)
def test_a_corrupt_cache_is_rebuilt(invoice, folder, damage):
    run(invoice)
    [file] = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))

    assert run(invoice) == (["total 1500"], True)
    assert run(invoice) == (["total 1500"], False)


def test_a_cache_that_cannot_be_made_does_not_stop_a_search(invoice, folder):
    folder.write_text("a file is in the way")

    assert run(invoice)[0] == ["total 1500"]


def test_an_encrypted_documents_text_stays_off_the_disk(invoice, folder, tmp_path):
    locked = tmp_path / "locked.pdf"
    pymupdf.open(invoice).save(locked, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")

    assert run(locked, "sesame")[0] == ["total 1500"]
    assert not any(b"1500" in file.read_bytes() for file in folder.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_its_user_can_read_the_cache(invoice, folder):
    run(invoice)

    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0, 0]


def test_the_documents_unused_longest_make_room():
    cache = TextCache(most_bytes=300_000)
    for name in "abcde":
        cache.put(name, "text", 1, random.Random(name).randbytes(100_000))
        cache.flush()

    assert [name for name in "abcde" if cache.get(name, "text", 1)] == ["d", "e"]
    cache.close()


def test_writers_at_the_same_time_lose_nothing():
    def write(name):
        cache = TextCache()
        for page in range(20):
            cache.put(name, "text", page, name)
            cache.flush()
        cache.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(write, "abcd"))

    cache = TextCache()
    assert [len(cache.all(name, "text")) for name in "abcd"] == [20] * 4
    cache.close()


def test_clearing_leaves_other_files_alone(invoice, folder):
    run(invoice)
    (folder / "notes.txt").write_text("mine")

    assert clear_cache() > 0
    assert [file.name for file in folder.iterdir()] == ["notes.txt"]


def test_a_folder_means_its_pdfs_at_any_depth_and_in_any_case(tmp_path):
    for name in ["b.PDF", "A.pdf", "sub/c.pdf", "._A.pdf", "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    found = find_pdfs([tmp_path, tmp_path / "A.pdf"])

    assert [path.name for path in found] == ["A.pdf", "b.PDF", "c.pdf"]
