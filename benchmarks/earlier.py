"""This checkout against an earlier one, given with `--earlier`, on the same commands."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks import documents
from benchmarks.check import hundred_quotes_file
from benchmarks.cli import IN_ANY_FILING, NEW_PHRASES, search
from benchmarks.harness import Bench, Race, Row, benchmark, cpu_time, middle, pdfvision, run
from benchmarks.review import citations

Step = Callable[[], object]


def _race(bench: Bench, work: Step, prepare: Step | None = None, repeats: int = 0) -> Race:
    """Each checkout starts from an empty cache, or from what `prepare` leaves in it."""
    checkouts = str(Path(__file__).parents[1]), str(bench.earlier)
    caches = {}
    if prepare:
        for checkout in checkouts:
            bench.forget()
            with patch.dict(os.environ, PYTHONPATH=checkout):
                prepare()
            caches[checkout] = bench.cache

    def seconds(checkout: str) -> float:
        bench.forget()
        if checkout in caches:
            shutil.copytree(caches[checkout], bench.cache)
        with patch.dict(os.environ, PYTHONPATH=checkout):
            return bench.time(work, repeats=1)

    return middle(Race(*map(seconds, checkouts)) for _ in range(repeats or bench.repeats))


def _row(race: Race, work: str, at_most: float = 1) -> Row:
    return race.row(f"Against the earlier checkout: {work}", at_most, "×")


@benchmark
def searches(bench: Bench) -> Iterator[Row]:
    if not bench.earlier:
        return
    first = partial(search, bench.filing, hits=40)
    yield _row(_race(bench, first), "first search")
    yield _row(_race(bench, first, first), "the same query again")
    races = [_race(bench, partial(search, bench.filing, new), first, 1) for new in NEW_PHRASES]
    yield _row(middle(races), "a new query, the median of 5")
    if bench.others:
        searches = (partial(search, filing, IN_ANY_FILING[0]) for filing in bench.others)
        races = [_race(bench, each, repeats=1) for each in searches]
        yield _row(middle(races), f"first search of other filings, the median of {len(races)}")


@benchmark
def folder(bench: Bench) -> Iterator[Row]:
    if not bench.earlier:
        return
    pdfs = documents.folder_of(bench.filing, 10, bench.scratch(), {})
    first = partial(search, pdfs, "Ceradyne", 10)
    yield _row(_race(bench, first, repeats=1), "first search of 10 filings")


@benchmark
def checks(bench: Bench) -> Iterator[Row]:
    if not bench.earlier:
        return
    quotes = pdfvision("check", hundred_quotes_file(bench), "--pdf", bench.filing)
    yield _row(_race(bench, partial(run, quotes, statuses=[3]), repeats=3), "check 100 quotes")
    check = pdfvision("check", citations(bench.filing, bench.scratch() / "claims.csv"))

    def pack() -> None:
        run([*check, "--pack", bench.scratch() / "pack"], statuses=[3])

    alone = partial(run, check, statuses=[3])
    with patch.object(bench, "clock", cpu_time):
        packed, checked = (_race(bench, work, alone, repeats=1) for work in (pack, alone))
    yield _row(checked, "check 1,000 claims again, CPU time")
    beyond = Race(packed.ours - checked.ours, packed.theirs - checked.theirs)
    yield _row(beyond, "their pack, CPU time", 0.33)
