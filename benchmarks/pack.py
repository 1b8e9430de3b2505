"""Writing and verifying an evidence pack of 1,000 claims."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Command, Row, benchmark, cpu_time, pdfvision, run
from benchmarks.review import citations


@benchmark
def thousand_claims(bench: Bench) -> Iterator[Row]:
    claims, pack = citations(bench.filing, bench.scratch() / "claims.csv"), bench.scratch()
    check = pdfvision("check", claims)
    first, again = _cpu_seconds(check), _cpu_seconds(check)
    writing = _cpu_seconds([*check, "--pack", pack]) - again
    note = f"beyond their check, which takes {first:.1f} s at first and {again:.1f} s again"
    yield Row("A pack of 1,000 claims, CPU time", writing, "s", 14, note=note)
    yield Row("Verifying that pack, CPU time", _cpu_seconds(pdfvision("verify", pack), 0), "s")


def _cpu_seconds(command: Command, status: int = 3) -> float:
    start = cpu_time()
    run(command, statuses=(0, status))
    return cpu_time() - start
