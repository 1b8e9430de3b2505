"""The review while it checks a long list or memo, and somebody judges four claims a second."""

import csv
import itertools
import json
import os
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.harness import Bench, Row, benchmark, run

_CITATIONS = 1_000
_FIGURES, _FILINGS = 500, 10
_KEY_MILLISECONDS = 250
_LEAST_KEYS = 40
_STATEMENT_ROW = re.compile(
    r"\s*([A-Z][a-z]+(?: [a-z]+){1,5})\s+\$?\s*(\d{1,3},\d{3}(?:\.\d)?)\s+\$?\s*\d"
)


@benchmark
def queue(bench: Bench) -> Iterator[Row]:
    claims = citations(bench.filing, bench.scratch() / "claims.csv")
    yield from _rows(bench, f"Review of {_CITATIONS:,} citations, empty cache", [claims])


@benchmark
def memo(bench: Bench) -> Iterator[Row]:
    filings = sorted(bench.filing.parents[1].glob("filings/*_10K.pdf"))[::2][:_FILINGS]
    if len(filings) < _FILINGS:
        raise RuntimeError(f"This needs {_FILINGS} annual reports in a folder of filings.")
    path = _memo(filings, bench.scratch() / "memo.md")
    work = f"Tie-out of {_FIGURES} figures on {_FILINGS} filings, empty cache"
    yield from _rows(bench, work, [path, *filings])


def _rows(bench: Bench, work: str, paths: Sequence[Path]) -> Iterator[Row]:
    seen = json.loads(run([sys.executable, "-m", "benchmarks.review", *paths]))
    saves = seen["saves"]
    note = f"the window's own CPU time between two events was at most {seen['busy'] * 1000:.0f} ms"
    yield Row(f"{work}: longest event-loop gap", seen["gap"] * 1000, "ms", 50, note=note)
    note = f"{len(saves)} verdicts"
    yield Row(f"{work}: key to saved verdict", statistics.median(saves) * 1000, "ms", note=note)
    yield bench.against_baseline(f"{work}: first claim ready", seen["first"])
    yield bench.against_baseline(f"{work}: all checked", seen["checked"])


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
            table.writerow(
                [filing, page + (index % 10 == 1), line if index % 10 else _spoilt(line)]
            )
    return path


def _memo(filings: Sequence[Path], path: Path) -> Path:
    """A section for each filing, from the rows of its tables. One figure in ten is mistyped."""
    import pymupdf

    paragraphs = []
    for filing in filings:
        company, year, *_ = filing.stem.rsplit("_", 2)
        with pymupdf.open(filing) as document:
            texts = (" ".join(page.get_text().splitlines()) for page in document)
            rows = (row.groups() for text in texts for row in _STATEMENT_ROW.finditer(text))
            chosen = list(itertools.islice(itertools.cycle(rows), _FIGURES // len(filings)))
        sentences = [
            f"{label} was ${figure if index % 10 else _spoilt(figure)} million in {year}."
            for index, (label, figure) in enumerate(chosen)
        ]
        paragraphs.append(f"## {company.title()}")
        paragraphs += (" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))
    path.write_text("\n\n".join(paragraphs), "utf-8")
    return path


def _spoilt(text: str) -> str:
    return re.sub(r"\d", lambda digit: str(int(digit[0]) % 9 + 1), text, count=1)


def _review(paths: Sequence[Path]) -> dict[str, object]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from pdfvision_gui.ui.background import keep_interpreter_responsive
    from pdfvision_gui.ui.shell.main_window import MainWindow

    application = QApplication([])
    keep_interpreter_responsive(application)
    window = MainWindow()
    window.settings.reviewer = "benchmark"
    window.resize(1400, 900)
    window.start()
    panel = window.review
    QTest.qWait(500)
    ticks, cpu = [time.perf_counter()], [time.thread_time()]
    presses, saves, ends = [], [], []
    pressed: dict[str, float] = {}

    def judge() -> None:
        if not panel.queue.entry:
            return
        presses.append(time.perf_counter())
        if not panel.queue.entry.verdict:
            pressed[panel.queue.key] = presses[-1]
        QTest.keyClick(application.focusWidget() or window, Qt.Key.Key_S)
        if not panel.checks.under_way:
            ends.append(time.perf_counter())
            if len(presses) >= _LEAST_KEYS:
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
    window.opener.open(paths)
    application.exec()
    checks = [entry.check for entry in panel.model.entries.values()]
    checked = sum(bool(check and not check.error) for check in checks)
    window.shut_down()
    if checked < _FIGURES or not saves:
        raise RuntimeError(f"{checked} claims were checked, and {len(saves)} judged")
    return {
        "gap": _longest_step(ticks),
        "busy": _longest_step(cpu),
        "saves": saves,
        "first": presses[0] - ticks[0],
        "checked": ends[0] - ticks[0],
    }


def _longest_step(times: list[float]) -> float:
    return max(later - earlier for earlier, later in itertools.pairwise(times))


if __name__ == "__main__":
    print(json.dumps(_review([Path(word) for word in sys.argv[1:]])))
