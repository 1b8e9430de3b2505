import gc
import os
import threading
from functools import partial

import psutil
import pytest

from pdfvision_gui.core.limits import WORKER_BYTES
from pdfvision_gui.core.text.page import Page, PageSurvey
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.documents.records import Memory
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from pdfvision_gui.workers.pool import WorkerPool
from tests.engine.tasks import crash_on_page_two, eventually, grow
from tests.pdfs import text_pdf


def pages_in_memory(kind=Page):
    gc.collect()
    return sum(type(thing) is kind for thing in gc.get_objects())


def handles():
    process = psutil.Process()
    return process.num_handles() if psutil.WINDOWS else process.num_fds()


def needles(document):
    return sum(len(page.hits) for page in search(document, build_queries(["needle"])))


def test_owners_share_one_memory_which_keeps_what_was_used_last():
    memory = Memory(6, len)
    memory.put(1, "a", "aa")
    memory.put(1, "b", "bb")
    memory.put(2, "a", "cc")
    memory.get(1, "a")

    memory.put(2, "b", "ddd")

    assert [memory.get(owner, key) for owner in (1, 2) for key in "ab"] == ["aa", None, None, "ddd"]


@pytest.mark.parametrize("use_cache", [True, False])
def test_open_documents_together_hold_few_pages_and_read_none_twice(
    long_pdf, monkeypatch, use_cache
):
    monkeypatch.setattr("pdfvision_gui.services.documents.backend.PAGES_IN_MEMORY", 10)
    before = pages_in_memory()
    with Engine(use_cache=use_cache, workers=1) as engine:
        documents = [engine.open(long_pdf) for _ in range(3)]
        assert list(map(needles, documents)) == [60] * 3
        engine.pool.close()

        assert list(map(needles, documents)) == [60] * 3
        assert pages_in_memory() - before <= 10


def test_a_document_longer_than_all_memory_is_still_searched_whole(long_pdf, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.services.documents.backend.PAGES_IN_MEMORY", 40)
    monkeypatch.setattr("pdfvision_gui.services.documents.backend.UNCACHED_BYTES", 1_000)
    with Engine(use_cache=False, workers=1) as engine:
        document = engine.open(long_pdf)

        assert [needles(document), needles(document)] == [60, 60]


def test_a_hundred_closed_documents_leave_no_page_thread_or_handle(tmp_path):
    paths = [text_pdf(tmp_path / f"{n}.pdf", [(72, 100, f"needle {n}")]) for n in range(101)]
    pages, threads = pages_in_memory(), set(threading.enumerate())
    with Engine(workers=1) as engine:
        needles(engine.open(paths.pop()))
        running, held = set(threading.enumerate()), handles()

        assert sum(needles(engine.open(path)) for path in paths) == 100

        assert eventually(lambda: pages_in_memory() <= pages)
        assert set(threading.enumerate()) <= running and handles() <= held
        assert len(psutil.Process(engine.pool.pids()[0]).open_files()) < 10
    assert set(threading.enumerate()) <= threads


def test_an_idle_worker_that_has_grown_is_replaced(pool, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.workers.pool._IDLE_SECONDS", 0.05)

    grown = pool.submit(partial(grow, WORKER_BYTES)).result()

    assert eventually(lambda: not psutil.pid_exists(grown))
    assert pool.submit(os.getpid).result() != grown


def test_all_but_two_idle_workers_retire(monkeypatch):
    monkeypatch.setattr("pdfvision_gui.workers.pool._IDLE_SECONDS", 0.05)
    others = set(threading.enumerate())
    pool = WorkerPool(4)
    pool.warm_up(4)

    def supervisors():
        return [t for t in set(threading.enumerate()) - others if t.name == "pdfvision-worker"]

    assert eventually(lambda: len(supervisors()) == 2)
    assert [pool.submit(partial(abs, -n)).result() for n in range(4)] == [0, 1, 2, 3]
    pool.close()


def test_the_letters_in_memory_do_not_grow_with_the_open_documents(long_pdf, monkeypatch):
    monkeypatch.setattr("pdfvision_gui.services.documents.backend.SURVEYS_IN_MEMORY", 130)
    before = pages_in_memory(PageSurvey)
    with Engine(workers=1) as engine:
        documents = [engine.open(long_pdf) for _ in range(8)]
        first = [hash(tuple(document.surveys())) for document in documents]
        engine.pool.close()

        assert [hash(tuple(document.surveys())) for document in documents] == first
        assert 0 < pages_in_memory(PageSurvey) - before <= 130


def test_a_page_that_crashed_is_still_unsearched_once_its_letters_were_dropped(
    long_pdf, monkeypatch
):
    monkeypatch.setattr("pdfvision_gui.services.documents.backend.SURVEYS_IN_MEMORY", 1)
    monkeypatch.setattr("pdfvision_gui.workers.tasks.read_page", crash_on_page_two)
    with Engine(workers=1) as engine:
        document = engine.open(long_pdf)
        list(document.surveys([2]))
        list(engine.open(long_pdf).surveys([1]))
        engine.pool.close()

        assert not next(search(document, (), [2])).searched
