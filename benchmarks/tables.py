"""Reading every table of the filing."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Row, benchmark, pdfvision


@benchmark
def whole_filing(bench: Bench) -> Iterator[Row]:
    command = pdfvision("tables", bench.filing, "--json")
    race = bench.race(command, before=bench.forget, repeats=3)
    yield race.row("Every table with its values, empty cache", at_most=6)
