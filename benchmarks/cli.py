"""The `pdfvision` command, from its start to its end."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import PHRASE, Bench, Row, bare_search, benchmark, middle, pdfvision, run

# Each has 25 to 46 hits in the filing, on 5 to 25 pages.
NEW_PHRASES = ("PFOA", "effective tax rate", "goodwill", "pension plan", "fair value of")
IN_ANY_FILING = ("income tax expense", "effective tax rate")


def search(path: Path, phrase: str = PHRASE, hits: int | None = None) -> None:
    """A search that is fast because it missed something must not count."""
    printed = run(pdfvision(path, "--search", phrase, "--matches-only", "--json"))
    reports = [json.loads(text) for text in (printed.splitlines() if path.is_dir() else [printed])]
    found = sum(report["totalMatches"] for report in reports)
    covered = all(r["unsearchablePages"] == len(r["pagesNeedingOcr"]) for r in reports)
    if not found or found != (hits or found) or not covered:
        raise RuntimeError(f"{phrase!r} has {found} hits in {path}, or pages went unsearched.")


def _restorer(bench: Bench) -> Callable[[], None]:
    """Brings back the cache as it is now, since each phrase is new only once."""
    saved = bench.cache

    def restore() -> None:
        bench.forget()
        shutil.copytree(saved, bench.cache)

    return restore


@benchmark
def pdfgrep(bench: Bench) -> Iterator[Row]:
    if shutil.which("pdfgrep"):
        race = bench.race(["pdfgrep", "-in", PHRASE, bench.filing], repeats=3)
        yield race.row("For comparison: `pdfgrep -in`")
        Path(os.environ["XDG_CACHE_HOME"]).mkdir(exist_ok=True)
        run(["pdfgrep", "--cache", "-in", PHRASE, bench.filing])
        race = bench.race(["pdfgrep", "--cache", "-in", NEW_PHRASES[0], bench.filing])
        yield race.row("For comparison: `pdfgrep --cache -in`, a new query")


@benchmark
def cold(bench: Bench) -> Iterator[Row]:
    race = bench.race(partial(search, bench.filing, hits=40), before=bench.forget)
    yield race.row("CLI compact search, empty cache, 40 hits", 1.2)


@benchmark
def cached(bench: Bench) -> Iterator[Row]:
    search(bench.filing)
    yield bench.race(partial(search, bench.filing, hits=40)).row("CLI, the same query again", 0.14)
    for state in ("searched once", "laid out by `index --lay-out`"):
        restore = _restorer(bench)
        races = [
            bench.race(partial(search, bench.filing, phrase), before=restore, repeats=3)
            for phrase in NEW_PHRASES
        ]
        work = f"CLI, a new query on a document {state}"
        yield middle(races).row(f"{work}: the median of 5", 0.25)
        yield max(races, key=lambda race: race.ratio).row(f"{work}: the slowest of 5")
        restore()
        run(pdfvision("index", bench.filing, "--lay-out"))


@benchmark
def others(bench: Bench) -> Iterator[Row]:
    """Each filing against the bare script on that same filing."""
    first, then = IN_ANY_FILING
    for filing in bench.others:
        race = partial(bench.race, against=bare_search(filing), repeats=3)
        cold = race(partial(search, filing, first), before=bench.forget)
        search(filing, first)
        again = race(partial(search, filing, first))
        new = race(partial(search, filing, then), before=_restorer(bench))
        row = cold.row(f"CLI, first search of {filing.stem}", unit="×")
        note = f"{row.note}; the same again {again.ratio:.2f}×, a new query {new.ratio:.2f}×"
        if shutil.which("pdfgrep"):
            Path(os.environ["XDG_CACHE_HOME"]).mkdir(exist_ok=True)
            run(["pdfgrep", "--cache", "-in", first, filing])
            grep = race(["pdfgrep", "--cache", "-in", then, filing])
            note += f", `pdfgrep --cache` {grep.ratio:.2f}×"
        yield row._replace(note=note)


@benchmark
def length(bench: Bench) -> Iterator[Row]:
    short = partial(search, bench.filing, hits=40)
    long = partial(search, bench.long_filing, hits=400)
    race = bench.race(long, short, before=bench.forget, repeats=3)
    yield race.row("CLI, empty cache, 1,600 pages against 160", 11, "×")
