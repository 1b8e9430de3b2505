"""`pdfvision check` on a memo of 50 figures, and on one ten times as long."""

import json
from collections.abc import Callable, Iterator
from itertools import islice, product

from benchmarks.harness import Bench, Row, benchmark, pdfvision, run

_SUBJECTS = (
    *("Revenue", "Cost of sales", "SG&A", "R&D", "Operating income", "Net income", "Capex"),
    *("Operating cash flow", "Free cash flow", "Inventory", "Total debt", "Dividends", "Goodwill"),
)
_SENTENCES = (
    "{subject} rose {n}.4% to ${n}.2 billion.",
    "{subject} was {n}.7% of sales, against ${n},350 million a year earlier.",
)


@benchmark
def memo_of_figures(bench: Bench) -> Iterator[Row]:
    short, long = _check(bench, 50), _check(bench, 500)
    yield bench.race(short, before=bench.forget).row("Check a memo of 50 figures, empty cache", 8)
    short()
    yield bench.race(short).row("Check a memo of 50 figures, cached", 2)
    yield bench.race(long, short).row("Check a memo of 500 figures, against one of 50", 10, "×")


def _check(bench: Bench, figures: int) -> Callable[[], None]:
    sentences = (
        sentence.format(subject=subject, n=n)
        for n, sentence, subject in product(range(1, 99), _SENTENCES, _SUBJECTS)
    )
    memo = bench.scratch() / f"memo-{figures}.md"
    memo.write_text("\n\n".join(islice(sentences, figures // 2)), "utf-8")

    def check() -> None:
        output = run(pdfvision("check", memo, "--pdf", bench.filing, "--json"), statuses=[3])
        if len(checks := json.loads(output)["checks"]) != figures:
            raise RuntimeError(f"Expected {figures} checks, and got {len(checks)}.")

    return check
