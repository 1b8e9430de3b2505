"""What benchmarks share: the test documents, the baseline, a stopwatch and the table's rows.

To add rows, put a module in this folder with a generator like this one:

    @benchmark
    def cold(bench: Bench) -> Iterator[Row]:
        race = bench.race(pdfvision(bench.filing, "--search", "goodwill"), before=bench.forget)
        yield race.row("Search, empty cache", at_most=1.5)
"""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks import documents

Command = Sequence[str | Path]
Work = Command | Callable[[], object]

PHRASE = "net sales"
"""Has 40 hits in the filing."""

_BASELINE = """\
import sys, pymupdf
for page in pymupdf.open(sys.argv[1]):
    page.search_for(sys.argv[2])
"""


class Row(NamedTuple):
    """A line of the table. `unit` is such as `B`, `×`, `ms` or `MB`; `note` gives raw figures."""

    work: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    @property
    def holds(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        return not too_high and (self.at_least is None or self.value >= self.at_least)


class Race(NamedTuple):
    """Two times in seconds, taken moments apart."""

    ours: float
    theirs: float

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    def row(self, work: str, at_most: float | None = None, unit: str = "B") -> Row:
        note = f"{self.ours * 1000:,.0f} ms against {self.theirs * 1000:,.0f} ms"
        return Row(work, self.ratio, unit, at_most, note=note)


def middle(races: Iterable[Race]) -> Race:
    """The one with the median ratio."""
    ranked = sorted(races, key=lambda race: race.ratio)
    return ranked[len(ranked) // 2]


Benchmark = Callable[["Bench"], Iterator[Row]]
BENCHMARKS: dict[str, Benchmark] = {}


def benchmark(measure: Benchmark) -> Benchmark:
    """Register `measure` under the name `module.function`."""
    BENCHMARKS[f"{measure.__module__.rpartition('.')[2]}.{measure.__name__}"] = measure
    return measure


def pdfvision(*words: str | Path) -> Command:
    return [Path(sysconfig.get_path("scripts"), "pdfvision"), *words]


def python(script: str, *words: str | Path) -> Command:
    return [sys.executable, "-c", script, *words]


def bare_search(pdf: Path) -> Command:
    return python(_BASELINE, pdf, PHRASE)


def run(command: Command, *, statuses: Sequence[int] = (0,)) -> str:
    """The command's output. A failure must never be timed as if it were the work."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode not in statuses:
        raise RuntimeError(f"{command} ended with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def cpu_time() -> float:
    """Of this process, and of the commands that it has run, with their workers."""
    import resource  # Windows has none, and `os.times` counts only in hundredths.

    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Bench:
    """One run. Documents are made, and the baseline measured, when first asked for."""

    def __init__(
        self,
        filing: Path,
        folder: Path,
        repeats: int,
        others: Sequence[Path] = (),
        earlier: Path | None = None,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.filing = filing
        """An annual report of 160 pages."""
        self.others = others
        """Filings that other programs wrote."""
        self.earlier = earlier
        """Another checkout to compare with."""
        self.repeats, self.clock = repeats, clock
        self._folder = folder

    @cached_property
    def baseline(self) -> float:
        """B, in seconds."""
        return self.time(self.baseline_script)

    @property
    def baseline_script(self) -> Command:
        return bare_search(self.filing)

    @cached_property
    def long_filing(self) -> Path:
        """The filing ten times over: 1,600 pages."""
        return documents.repeated(self.filing, 10, self.scratch() / "long.pdf")

    @property
    def cache(self) -> Path:
        return Path(os.environ["PDFVISION_CACHE_DIR"])

    def scratch(self) -> Path:
        """A new empty folder, deleted when the run ends."""
        return Path(tempfile.mkdtemp(dir=self._folder))

    def begin(self) -> None:
        """Start a benchmark. It measures its own B, because a machine's speed drifts."""
        vars(self).pop("baseline", None)
        self.forget()

    def forget(self) -> None:
        """Give this process and its children an empty cache and settings, as each benchmark has."""
        home = self.scratch()
        os.environ["PDFVISION_CACHE_DIR"] = str(home / "cache")
        for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
            os.environ[f"XDG_{kind}_HOME"] = str(home / kind.lower())

    def time(
        self,
        work: Work,
        *,
        before: Callable[[], object] | None = None,
        repeats: int | None = None,
    ) -> float:
        """Seconds of the fastest run: the one that other programs disturbed least."""
        times = []
        for _ in range(repeats or self.repeats):
            if before:
                before()
            start = self.clock()
            work() if callable(work) else run(work)
            times.append(self.clock() - start)
        return min(times)

    def race(
        self,
        work: Work,
        against: Work | None = None,
        *,
        before: Callable[[], object] | None = None,
        repeats: int | None = None,
    ) -> Race:
        """Short work, in turns with B or `against`, so that a drift in speed touches both alike."""
        return middle(
            Race(
                self.time(work, before=before, repeats=1),
                self.time(against or self.baseline_script, before=before, repeats=1),
            )
            for _ in range(repeats or self.repeats)
        )

    def against_baseline(self, work: str, seconds: float, at_most: float | None = None) -> Row:
        return Race(seconds, self.baseline).row(work, at_most)
