import os
import sys
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

import psutil
import pytest

from pdfvision_gui.core.errors import (
    FileChanged,
    OcrFailed,
    PageFailed,
    PageTimedOut,
    PdfVisionError,
)
from pdfvision_gui.core.search.query import Coverage
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import build_queries
from pdfvision_gui.workers import process, tasks
from pdfvision_gui.workers.pool import WorkerPool
from pdfvision_gui.workers.process import WorkerProcess
from tests.engine.tasks import crash_on_page_two, eventually, fail_in_ocr, fail_with
from tests.pdfs import text_pdf


def test_a_task_that_keeps_crashing_fails_alone(pool):
    with pytest.raises(PageFailed, match="crashed"):
        pool.submit(partial(os._exit, 1)).result()

    assert pool.submit(partial(abs, -2)).result() == 2


def test_ocr_is_tried_again_unless_it_keeps_failing(pool, tmp_path):
    assert pool.submit(partial(fail_in_ocr, tmp_path / "twice", 2)).result() == "read"
    with pytest.raises(OcrFailed):
        pool.submit(partial(fail_in_ocr, tmp_path / "always", 99)).result()


def test_a_task_that_hangs_fails_alone(pool):
    with pytest.raises(PageTimedOut):
        pool.submit(partial(time.sleep, 600), seconds=0.2).result()

    assert pool.submit(partial(abs, -2)).result() == 2


def test_a_running_task_can_be_aborted(pool):
    future = pool.submit(partial(time.sleep, 600))
    assert eventually(future.running)

    pool.abort(future)

    with pytest.raises(CancelledError):
        future.result()


def test_what_a_task_prints_does_not_disturb_its_answer(pool):
    assert pool.submit(partial(os.write, 1, b"noise")).result() == 5


def test_a_page_that_crashes_its_worker_is_the_only_one_unsearched(engine, long_pdf, monkeypatch):
    monkeypatch.setattr(tasks, "read_page", crash_on_page_two)

    results = list(search(engine.open(long_pdf), build_queries(["needle"]), [1, 2, 3]))

    assert [len(page.hits) for page in results] == [1, 0, 1]
    assert Coverage.of(results).unsearched == (2,)


def kill_workers(pool):
    for pid in pool.pids():
        with suppress(psutil.NoSuchProcess):
            psutil.Process(pid).kill()


@pytest.mark.parametrize("moment", ["starting", "idle", 1, 17, 40])
def test_killing_all_workers_loses_no_hit(long_pdf, moment):
    with Engine(use_cache=False, workers=2) as engine:
        if moment == "starting":
            engine.pool.warm_up(2)
            assert eventually(lambda: len(engine.pool.pids()) == 2)
            kill_workers(engine.pool)
        document = engine.open(long_pdf)
        if moment == "idle":
            kill_workers(engine.pool)
        results = []
        for page in search(document, build_queries(["needle"])):
            results.append(page)
            if page.number == moment:
                kill_workers(engine.pool)

    assert [len(page.hits) for page in results] == [1] * 60
    assert Coverage.of(results).complete


def test_workers_that_die_as_they_start_do_not_count_against_a_task(pool, monkeypatch):
    boots = iter(["pass"] * 5)
    start = WorkerProcess.start

    def start_doomed(worker):
        with monkeypatch.context() as patch:
            patch.setattr(process, "_BOOT", next(boots, process._BOOT))
            start(worker)

    monkeypatch.setattr(WorkerProcess, "start", start_doomed)

    assert pool.submit(partial(abs, -2)).result() == 2


def test_workers_that_cannot_start_are_an_error_and_not_a_hang(pool, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))

    with pytest.raises(PdfVisionError, match="could not be started"):
        pool.submit(partial(abs, -2)).result()


def test_a_cancelled_search_stops_and_the_next_one_is_whole(engine, long_pdf):
    document, queries, cancel = engine.open(long_pdf), build_queries(["needle"]), threading.Event()
    first = search(document, queries, cancel=cancel)
    next(first)

    cancel.set()

    assert list(first) == []
    assert sum(len(page.hits) for page in search(document, queries)) == 60


def test_a_file_that_changes_while_open_is_not_read_as_if_it_had_not(engine, tmp_path):
    document = engine.open(text_pdf(tmp_path / "a.pdf", [(72, 100, "one file")]))
    text_pdf(tmp_path / "a.pdf", [(72, 100, "another, longer file")])

    with pytest.raises(FileChanged):
        document.page(1)


def test_a_workers_fault_is_logged_without_its_message(caplog):
    pool = WorkerPool(1)
    with pytest.raises(PageFailed):
        pool.submit(partial(fail_with, "net sales")).result()
    pool.close()

    assert "ValueError" in caplog.text and "in fail_with" in caplog.text
    assert "net sales" not in caplog.text


def test_a_workers_crash_is_logged_with_its_stack(caplog):
    pool = WorkerPool(1)
    with pytest.raises(PageFailed):
        pool.submit(os.abort).result()
    pool.close()

    assert "Fatal Python error: Aborted" in caplog.text and "in _answer" in caplog.text
