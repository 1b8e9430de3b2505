"""Search by meaning in one filing."""

import json
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench, Row, benchmark, middle, pdfvision, run

_QUESTIONS = (
    "How much did they spend on plant?",
    "What were research costs in 2017?",
    "How many people work there?",
    "Why did the operating margin change?",
    "What dividend was paid per share?",
)


def _ask(bench: Bench, question: str) -> None:
    flags = "--search", question, "--search-meaning", "--matches-only", "--json"
    if not json.loads(run(pdfvision(bench.filing, *flags)))["matches"]:
        raise RuntimeError(f"No passage fits {question!r}.")


@benchmark
def questions(bench: Bench) -> Iterator[Row]:
    first = bench.race(partial(_ask, bench, _QUESTIONS[0]), before=bench.forget, repeats=3)
    yield first.row("CLI, the first question, empty cache")
    bench.forget()
    run(pdfvision("index", bench.filing, "--lay-out"))
    races = (bench.race(partial(_ask, bench, question), repeats=1) for question in _QUESTIONS)
    yield middle(races).row("CLI, a question after that, or after `index --lay-out`", 0.5)
