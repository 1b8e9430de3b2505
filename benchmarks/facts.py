"""All facts of the filing: read for the first time, and from the cache."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Row, benchmark, python

_READ = """\
import sys
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.services.facts import document_facts

with Engine(fork=True) as engine:
    assert len(document_facts(engine.open(sys.argv[1])).facts) > 1_000
"""


@benchmark
def all_facts(bench: Bench) -> Iterator[Row]:
    read = python(_READ, bench.filing)
    yield bench.race(read, before=bench.forget).row("All facts, empty cache", at_most=6)
    bench.time(read, repeats=1)
    yield bench.race(read).row("All facts, cached")
