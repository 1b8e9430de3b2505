"""The `pdfvision` command, from its start to its end."""

import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks import documents
from benchmarks.harness import PHRASE, Bench, Command, Row, benchmark, pdfvision, run

# Each has 20 to 45 hits in the filing.
_NEW_PHRASES = ("goodwill", "pension plan", "PFOA", "effective tax rate", "fair value of")
_RARE_PHRASE = "Ceradyne"
_ABSENT_PHRASE = "zeppelin"


def _search(path: Path, phrase: str = PHRASE) -> Command:
    return pdfvision(path, "--search", phrase, "--matches-only", "--json")


@benchmark
def pdfgrep(bench: Bench) -> Iterator[Row]:
    if shutil.which("pdfgrep"):
        seconds = bench.time(["pdfgrep", "-in", PHRASE, bench.filing], repeats=3)
        yield bench.against_baseline("For comparison: `pdfgrep -in`", seconds)


@benchmark
def cold(bench: Bench) -> Iterator[Row]:
    seconds = bench.time(_search(bench.filing), before=bench.forget)
    yield bench.against_baseline("CLI compact search, empty cache, 40 hits", seconds, 1.5)


@benchmark
def cached(bench: Bench) -> Iterator[Row]:
    def search_another_phrase() -> None:
        bench.forget()
        run(_search(bench.filing))

    # Each phrase is new only once, and some cost more than others.
    seconds = statistics.median(
        bench.time(_search(bench.filing, phrase), before=search_another_phrase, repeats=2)
        for phrase in _NEW_PHRASES
    )
    yield bench.against_baseline("CLI, a new query on a cached document", seconds, 0.5)
    seconds = bench.time(_search(bench.filing), repeats=2 * bench.repeats)
    yield bench.against_baseline("CLI, the same query again", seconds, 0.2)


@benchmark
def length(bench: Bench) -> Iterator[Row]:
    short = bench.time(_search(bench.filing), before=bench.forget, repeats=2)
    long = bench.time(_search(bench.long_filing), before=bench.forget, repeats=2)
    note = f"{long:.1f} s against {short:.1f} s"
    yield Row("CLI, empty cache, 1,600 pages against 160", long / short, "×", 11, note=note)


@benchmark
def folder(bench: Bench) -> Iterator[Row]:
    filings = documents.folder_of(bench.filing, 100, bench.scratch())
    seconds = bench.time(_search(filings, _ABSENT_PHRASE), repeats=1)
    yield bench.against_baseline("CLI, the first search of 100 filings (16,000 pages)", seconds)
    seconds = bench.time(_search(filings, _RARE_PHRASE), repeats=1)
    yield bench.against_baseline("CLI, a rare phrase in that folder, cached", seconds, 1)
