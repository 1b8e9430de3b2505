import gc
import os
import shutil
import subprocess
import sys
import threading
import weakref
from collections import Counter

import psutil
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from pdfvision_gui.core.pacing import paced
from pdfvision_gui.ui import background
from pdfvision_gui.ui.documents.library import Library, PdfId
from tests.pdfs import text_pdf


@pytest.mark.parametrize(
    ("content", "words"), [(b"", "is empty"), (b"<html></html>", "PDF"), (None, "does not exist")]
)
def test_a_file_that_cannot_be_opened_is_explained(viewer, tmp_path, content, words):
    if content is not None:
        (tmp_path / "bad.pdf").write_bytes(content)

    v = viewer(tmp_path / "bad.pdf")

    assert words in v.wait(lambda: v.message)
    assert v.window.documents.welcome.isVisible()


def test_a_file_changed_while_open_is_flagged_and_read_anew(viewer, tmp_path):
    path = text_pdf(tmp_path / "memo.pdf", [(72, 100, "Sales were 10 million")])
    v = viewer(path, search=["sales were"])
    v.results()

    shutil.copy(text_pdf(tmp_path / "new.pdf", [(72, 100, "Sales were 125 million")]), path)
    v.click("Reload")

    v.wait(lambda: [hit.context for hit in v.results()] == ["Sales were 125 million"])


def test_a_file_deleted_while_open_is_flagged(viewer, sample):
    v = viewer(sample)
    v.results()

    sample.unlink()

    assert "moved or deleted" in v.wait(lambda: v.tab.banner.text)


def test_killing_every_worker_loses_no_hit_and_shows_no_error(viewer, qtbot, tmp_path):
    pages = ([(72, 100, f"Entry {number} in {tmp_path.name}")] for number in range(300))
    v = viewer(text_pdf(tmp_path / "long.pdf", *pages), search=["entry"])
    library = v.window.library
    v.wait(lambda: v.window.search.session.hit_count)

    for pid in library.engine.pool.pids() + library.drawing.pids():
        psutil.Process(pid).kill()

    assert len(v.results()) == 300
    with qtbot.waitSignal(v.tab.canvas.sharp, timeout=60_000):
        v.tab.canvas.go_to(200)
    assert (v.message, v.coverage) == ("", "300 of 300 pages searched")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has classes of priority instead")
def test_reading_gives_way_to_drawing_and_both_to_the_window(request, tmp_path):
    library, own = Library(), psutil.Process().nice()
    request.addfinalizer(library.close)
    path = text_pdf(tmp_path / "memo.pdf", [(72, 100, tmp_path.name)])
    library.viewable(PdfId(path)).document.page(1)

    def niceness(pool):
        return {psutil.Process(pid).nice() for pid in pool.pids()}

    assert niceness(library.drawing) == {min(own + 5, 19)}
    assert niceness(library.engine.pool) == {min(own + 10, 19)}


def test_busy_work_lets_the_window_act_between_its_steps(qtbot, monkeypatch):
    monkeypatch.setattr(background, "_TURN_SECONDS", -1)
    monkeypatch.setattr(background, "_LONGEST_WAIT_SECONDS", 60)
    scope, events = background.Background().scope(), []

    def work():
        for step in paced(range(20)):
            events.append(("work", step))
            scope.post(events.append, ("window", step))

    scope.run(work, events.append)
    qtbot.waitUntil(lambda: None in events, timeout=60_000)

    assert events[:-1] == [(who, step) for step in range(20) for who in ("work", "window")]


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_no_process_outlives_the_window(qtbot, sample, tmp_path, end):
    start = "from pdfvision_gui.ui.app import main; raise SystemExit(main())"
    environment = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path)}
    environment["PDFVISION_CACHE_DIR"] = str(tmp_path / "cache")
    with psutil.Popen(
        [sys.executable, "-c", start, sample, "--search", "sales"],
        env=environment,
        stderr=subprocess.PIPE,
    ) as window:
        qtbot.waitUntil(lambda: len(window.children()) > 1, timeout=60_000)
        workers = window.children(recursive=True)
        getattr(window, end)()
        assert b"Traceback" not in window.communicate(timeout=60)[1]

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    qtbot.waitUntil(lambda: not any(map(alive, workers)), timeout=60_000)


@pytest.fixture
def no_collector():
    """The window never makes a full collection, so a cycle there is a leak."""
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()


def test_closed_documents_leave_nothing_behind(viewer, tmp_path, no_collector):
    v = viewer(search=["memo"])
    v.wait(lambda: "review" in vars(v.window))
    closed = weakref.WeakSet()

    def open_and_close(numbers):
        for number in numbers:
            v.window.open(text_pdf(tmp_path / f"{number}.pdf", [(72, 100, f"Memo {number}")]))
            closed.update([v.tab, v.tab.document])
            v.wait(v.results)
            v.press("F3", "F6", "F7", "Ctrl+W")
        v.wait(all_freed)

    def all_freed():
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return not closed

    def held():
        return Counter(type(each).__name__ for each in v.window.findChildren(QObject))

    open_and_close(range(6))  # Enough to fill the list of recent files.
    objects, threads, handles = held(), threading.active_count(), psutil.Process().num_fds()
    open_and_close(range(6, 14))

    assert held() - objects == {}
    workers = len(v.window.library.engine.pool.pids() + v.window.library.drawing.pids())
    assert threading.active_count() <= threads + workers
    assert psutil.Process().num_fds() <= handles + 2 * workers
