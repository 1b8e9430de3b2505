"""The Review panel while it checks 1,000 citations and somebody judges four a second."""

import csv
import itertools
import json
import os
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Row, benchmark, run

_CITATIONS = 1_000
_WATCHED = 250
"""The run ends once this many are checked: every problem, and some that OCR has confirmed."""
_KEY_MILLISECONDS = 250


@benchmark
def queue(bench: Bench) -> Iterator[Row]:
    claims = citations(bench.filing, bench.scratch() / "claims.csv")
    seen = json.loads(run([sys.executable, "-m", "benchmarks.review", claims]))
    saves = seen["saves"]
    work = f"Review of {_CITATIONS:,} citations, empty cache"
    note = f"the window's own CPU time between two events was at most {seen['busy'] * 1000:.0f} ms"
    yield Row(f"{work}: longest event-loop gap", seen["gap"] * 1000, "ms", 50, note=note)
    note = f"{len(saves)} verdicts"
    yield Row(f"{work}: key to saved verdict", statistics.median(saves) * 1000, "ms", note=note)
    yield bench.against_baseline(f"{work}: first claim ready", seen["first"])
    yield bench.against_baseline(f"{work}: {_WATCHED} checked, problems first", seen["checked"])


def citations(filing: Path, path: Path) -> Path:
    """Lines of the filing. One in ten has a changed digit, and one in ten a wrong page."""
    import pymupdf

    with pymupdf.open(filing) as document:
        lines = [
            (page.number + 1, line)
            for page in document
            for line in page.get_text().splitlines()
            if len(line) > 80 and re.search(r"\d", line)
        ]
    with path.open("w", newline="", encoding="utf-8") as stream:
        table = csv.writer(stream)
        table.writerow(["file", "page", "quote"])
        for index, (page, line) in enumerate(random.Random(1).sample(lines, _CITATIONS)):
            changed = re.sub(r"\d", lambda digit: str(9 - int(digit[0])), line, count=1)
            table.writerow([filing, page + (index % 10 == 1), line if index % 10 else changed])
    return path


def _review(claims: Path) -> dict[str, object]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from pdfvision_gui.ui.background import keep_interpreter_responsive
    from pdfvision_gui.ui.shell.main_window import MainWindow

    application = QApplication([])
    keep_interpreter_responsive(application)
    window = MainWindow()
    window.start()
    panel = window.review
    QTest.qWait(500)
    ticks, saves, firsts = [time.perf_counter()], [], []
    cpu = [time.thread_time()]
    pressed: dict[str, float] = {}

    def judge() -> None:
        if key := panel.queue.key:
            firsts.append(time.perf_counter())
            if len(firsts) < _CITATIONS:
                pressed[key] = firsts[-1]
                QTest.keyClick(panel.queue, Qt.Key.Key_S)
            if len(panel.checks.under_way) <= _CITATIONS - _WATCHED:
                application.exit()

    def note_saved(keys: list[str]) -> None:
        judged = (key for key in keys if key in pressed and panel.model.entries[key].verdict)
        saves.extend(time.perf_counter() - pressed.pop(key) for key in judged)

    pulse, keys = QTimer(interval=1), QTimer(interval=_KEY_MILLISECONDS)
    pulse.timeout.connect(lambda: ticks.append(time.perf_counter()))
    pulse.timeout.connect(lambda: cpu.append(time.thread_time()))
    keys.timeout.connect(judge)
    panel.model.changed.connect(note_saved)
    pulse.start()
    keys.start()
    window.open(claims)
    application.exec()
    checked = sum(entry.check is not None for entry in panel.model.entries.values())
    window.shut_down()
    if checked < _WATCHED or not saves:
        raise RuntimeError(f"{checked} citations were checked, and {len(saves)} judged")
    return {
        "gap": _longest_step(ticks),
        "busy": _longest_step(cpu),
        "saves": saves,
        "first": firsts[0] - ticks[0],
        "checked": ticks[-1] - ticks[0],
    }


def _longest_step(times: list[float]) -> float:
    return max(later - earlier for earlier, later in itertools.pairwise(times))


if __name__ == "__main__":
    print(json.dumps(_review(Path(sys.argv[1]))))
