"""The `pdfvision` command, from its start to its end."""

import json
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import documents
from benchmarks.harness import PHRASE, Bench, Row, benchmark, middle, pdfvision, run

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
        race = bench.race(["pdfgrep", "-in", PHRASE, bench.filing], repeats=3)
        yield race.row("For comparison: `pdfgrep -in`")


@benchmark
def cold(bench: Bench) -> Iterator[Row]:
    race = bench.race(partial(_search, bench.filing, hits=40), before=bench.forget)
    yield race.row("CLI compact search, empty cache, 40 hits", 1.5)


@benchmark
def cached(bench: Bench) -> Iterator[Row]:
    _search(bench.filing)
    yield bench.race(partial(_search, bench.filing, hits=40)).row("CLI, the same query again", 0.2)
    searched_once = bench.cache

    def restore() -> None:
        """Each phrase is new only once."""
        bench.forget()
        shutil.copytree(searched_once, bench.cache)

    races = [
        bench.race(partial(_search, bench.filing, phrase), before=restore, repeats=3)
        for phrase in _NEW_PHRASES
    ]
    work = "CLI, a new query on a cached document"
    yield middle(races).row(f"{work}: the median of 5", 0.5)
    yield max(races, key=lambda race: race.ratio).row(f"{work}: the slowest of 5")


@benchmark
def length(bench: Bench) -> Iterator[Row]:
    short = partial(_search, bench.filing, hits=40)
    long = partial(_search, bench.long_filing, hits=400)
    race = bench.race(long, short, before=bench.forget, repeats=3)
    yield race.row("CLI, empty cache, 1,600 pages against 160", 11, "×")


@benchmark
def folder(bench: Bench) -> Iterator[Row]:
    filings = documents.folder_of(bench.filing, 100, bench.scratch(), _PLANTED)
    in_each = partial(_search, filings, _ONCE_IN_EACH, hits=100)
    seconds = bench.time(in_each, repeats=1)
    yield bench.against_baseline("CLI, 100 filings (16,000 pages), empty cache", seconds)
    race = middle(
        bench.race(partial(_search, filings, phrase, hits=1), repeats=1)
        for phrase in _PLANTED.values()
    )
    yield race.row("CLI, that folder cached: a new phrase with one hit", 1)
    yield bench.race(in_each, repeats=3).row("CLI, that folder cached: a hit in each filing, again")
