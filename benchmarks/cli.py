"""The `pdfvision` command, from its start to its end."""

import json
import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import documents
from benchmarks.harness import PHRASE, Bench, Row, benchmark, pdfvision, run

# Each has 25 to 46 hits in the filing, on 5 to 25 pages.
_NEW_PHRASES = ("PFOA", "effective tax rate", "goodwill", "pension plan", "fair value of")
_PLANTED = {20: "escrowed indemnity", 50: "whistleblower hotline", 80: "going concern doubt"}
_ONCE_IN_EACH = "Ceradyne"


def _search(path: Path, phrase: str = PHRASE, hits: int | None = None) -> None:
    """A search that is fast because it missed something must not count."""
    printed = run(pdfvision(path, "--search", phrase, "--matches-only", "--json"))
    reports = [json.loads(text) for text in (printed.splitlines() if path.is_dir() else [printed])]
    found = sum(report["totalMatches"] for report in reports)
    if not found or found != (hits or found) or not all(r["coverageComplete"] for r in reports):
        raise RuntimeError(f"{phrase!r} has {found} hits in {path}, or pages went unsearched.")


@benchmark
def pdfgrep(bench: Bench) -> Iterator[Row]:
    if shutil.which("pdfgrep"):
        seconds = bench.time(["pdfgrep", "-in", PHRASE, bench.filing], repeats=2)
        yield bench.against_baseline("For comparison: `pdfgrep -in`", seconds)


@benchmark
def cold(bench: Bench) -> Iterator[Row]:
    seconds = bench.time(partial(_search, bench.filing, hits=40), before=bench.forget)
    yield bench.against_baseline("CLI compact search, empty cache, 40 hits", seconds, 1.5)


@benchmark
def cached(bench: Bench) -> Iterator[Row]:
    _search(bench.filing)
    seconds = bench.time(partial(_search, bench.filing, hits=40), repeats=2 * bench.repeats)
    yield bench.against_baseline("CLI, the same query again", seconds, 0.2)
    searched_once = bench.cache

    def restore() -> None:
        """Each phrase is new only once."""
        bench.forget()
        shutil.copytree(searched_once, bench.cache)

    times = [
        bench.time(partial(_search, bench.filing, phrase), before=restore, repeats=3)
        for phrase in _NEW_PHRASES
    ]
    work = "CLI, a new query on a cached document"
    yield bench.against_baseline(f"{work}: the median of 5", statistics.median(times), 0.5)
    yield bench.against_baseline(f"{work}: the slowest, with hits on 25 pages", max(times))


@benchmark
def length(bench: Bench) -> Iterator[Row]:
    short, long = (
        bench.time(partial(_search, path, hits=hits), before=bench.forget, repeats=2)
        for path, hits in ((bench.filing, 40), (bench.long_filing, 400))
    )
    note = f"{long:.1f} s against {short:.1f} s"
    yield Row("CLI, empty cache, 1,600 pages against 160", long / short, "×", 11, note=note)


@benchmark
def folder(bench: Bench) -> Iterator[Row]:
    filings = documents.folder_of(bench.filing, 100, bench.scratch(), _PLANTED)
    in_each = partial(_search, filings, _ONCE_IN_EACH, hits=100)
    seconds = bench.time(in_each, repeats=1)
    yield bench.against_baseline("CLI, 100 filings (16,000 pages), empty cache", seconds)
    seconds = statistics.median(
        bench.time(partial(_search, filings, phrase, hits=1), repeats=1)
        for phrase in _PLANTED.values()
    )
    yield bench.against_baseline("CLI, that folder cached: a new phrase with one hit", seconds, 1)
    seconds = bench.time(in_each, repeats=2)
    yield bench.against_baseline("CLI, that folder cached: a hit in each filing, again", seconds)
