import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError
from functools import partial

import psutil
import pytest

from pdfvision_gui.core.errors import FileChanged, PageFailed, PageTimedOut
from pdfvision_gui.core.query import Coverage
from pdfvision_gui.services.engine import Engine
from pdfvision_gui.services.queries import build_queries
from pdfvision_gui.services.search import search
from pdfvision_gui.workers import text_tasks
from pdfvision_gui.workers.pool import WorkerPool
from tests.pdfs import text_pdf


@pytest.fixture
def pool():
    pool = WorkerPool(1)
    yield pool
    pool.close()


@pytest.fixture
def long_pdf(tmp_path):
    return text_pdf(tmp_path / "long.pdf", *([(72, 100, f"needle {n}")] for n in range(60)))


def crash_on_page_two(file, number, only_for):
    if number == 2:
        os._exit(1)
    return text_tasks.read_page(file, number, only_for)


def test_a_task_that_keeps_crashing_fails_alone(pool):
    with pytest.raises(PageFailed, match="crashed"):
        pool.submit(partial(os._exit, 1)).result()

    assert pool.submit(partial(abs, -2)).result() == 2


def test_a_task_that_hangs_fails_alone(pool):
    with pytest.raises(PageTimedOut):
        pool.submit(partial(time.sleep, 600), seconds=0.2).result()

    assert pool.submit(partial(abs, -2)).result() == 2


def test_a_running_task_can_be_aborted(pool):
    future = pool.submit(partial(time.sleep, 600))
    while not future.running():
        time.sleep(0.01)

    pool.abort(future)

    with pytest.raises(CancelledError):
        future.result()


def test_what_a_task_prints_does_not_disturb_its_answer(pool):
    assert pool.submit(partial(os.write, 1, b"noise")).result() == 5


def test_a_page_that_crashes_its_worker_is_the_only_one_unsearched(engine, long_pdf, monkeypatch):
    monkeypatch.setattr(text_tasks, "read_page", crash_on_page_two)

    results = list(search(engine.open(long_pdf), build_queries(["needle"]), [1, 2, 3]))

    assert [len(page.hits) for page in results] == [1, 0, 1]
    assert Coverage.of(results).unsearched == (2,)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_killing_workers_during_a_search_loses_no_hit(long_pdf):
    with Engine(use_cache=False, workers=2) as engine:
        results = []
        for page in search(engine.open(long_pdf), build_queries(["needle"])):
            results.append(page)
            if page.number in (1, 40):
                os.kill(engine.pool.pids()[0], signal.SIGKILL)

    assert [len(page.hits) for page in results] == [1] * 60
    assert Coverage.of(results).complete


def test_a_cancelled_search_stops_and_the_next_one_is_whole(engine, long_pdf):
    document, queries, cancel = engine.open(long_pdf), build_queries(["needle"]), threading.Event()
    first = search(document, queries, cancel=cancel)
    next(first)

    cancel.set()

    assert list(first) == []
    assert sum(len(page.hits) for page in search(document, queries)) == 60


def test_a_file_that_changes_while_open_is_not_read_as_if_it_had_not(engine, long_pdf):
    document = engine.open(long_pdf)
    text_pdf(long_pdf, [(72, 100, "another file")])

    with pytest.raises(FileChanged):
        document.page(1)


def test_a_busy_worker_ends_when_its_parent_is_killed():
    script = (
        "import functools, os, time; from pdfvision_gui.workers.pool import WorkerPool;"
        "pool = WorkerPool(1); pid = pool.submit(os.getpid).result();"
        "pool.submit(functools.partial(time.sleep, 600)); time.sleep(0.1);"
        "print(pid, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert any(ended() or time.sleep(0.05) for _ in range(400))
