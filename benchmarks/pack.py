"""Writing and verifying an evidence pack of 1,000 claims."""

from __future__ import annotations

import os
from collections.abc import Iterator

from benchmarks.harness import Bench, Command, Race, Row, benchmark, pdfvision, run
from benchmarks.review import citations


@benchmark
def thousand_claims(bench: Bench) -> Iterator[Row]:
    claims, pack = citations(bench.filing, bench.scratch() / "claims.csv"), bench.scratch()
    check = pdfvision("check", claims)
    _cpu_seconds(check)  # Fills the cache.
    baseline = min(_cpu_seconds(bench.baseline_script) for _ in range(bench.repeats))
    writing = _cpu_seconds([*check, "--pack", pack]) - _cpu_seconds(check)
    yield Race(writing, baseline).row("A pack of 1,000 claims, CPU time beyond their check")
    verifying = _cpu_seconds(pdfvision("verify", pack), status=0)
    yield Race(verifying, baseline).row("Verifying that pack, CPU time")


def _cpu_seconds(command: Command, status: int = 3) -> float:
    """Of the command and its workers."""
    before = os.times()
    run(command, statuses=(0, status))
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
