"""How many items of the labelled memos in `fixtures/memos` get the right status.

Their sources are in the folder of the benchmarks' own filing, or in `filings` beside that.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Row, benchmark, pdfvision, run

_MEMOS = Path(__file__).resolve().parent.parent / "fixtures/memos"
_ITEM = re.compile(r"⟦(?P<text>[^|]*)\|(?P<label>\w+)\|[^⟧]*⟧")
_GROUPS = {"true": "printed", "quote": "printed", "derived": "derived", "outside": "outside"}


@benchmark
def labelled_memos(bench: Bench) -> Iterator[Row]:
    folders = bench.filing.parent, bench.filing.parents[1] / "filings"
    pdfs = {pdf.name: pdf for folder in folders for pdf in folder.glob("*.pdf")}
    outcomes = Counter[tuple[str, str | None]]()
    for memo in sorted(_MEMOS.glob("*.memo")):
        outcomes.update(_outcomes(memo, pdfs, bench.scratch()))

    def row(work: str, status: str | None, *groups: str, **target: float) -> Row:
        count = sum(outcomes[group, status] for group in groups)
        total = sum(number for (group, _), number in outcomes.items() if group in groups)
        return Row(f"Memos: {work}", 100 * count / total, "%", note=f"{count} of {total}", **target)

    yield row("items missed", None, "printed", "derived", "false", "outside", at_most=2)
    yield row("printed items confirmed", "confirmed", "printed", at_least=90)
    yield row("calculated figures confirmed", "confirmed", "derived", at_least=80)
    yield row("false items shown to differ", "differs", "false", at_least=80)
    yield row("right items said to differ", "differs", "printed", "derived", at_most=3)
    yield row("false and outside items confirmed", "confirmed", "false", "outside", at_most=1)


def _outcomes(memo: Path, pdfs: dict[str, Path], folder: Path) -> Iterator[tuple[str, str | None]]:
    """The group of each item's label, with the status of the check at its place."""
    heading, labelled = memo.read_text("utf-8").split("\n\n", 1)
    sources = [f"--pdf={pdfs[name]}" for name in re.findall(r"\S+\.pdf", heading)]
    plain = folder / f"{memo.stem}.md"
    plain.write_bytes(_ITEM.sub(r"\g<text>", labelled).encode())
    checks = json.loads(run(pdfvision("check", plain, *sources, "--json"), statuses=(0, 3)))[
        "checks"
    ]
    for item in _ITEM.finditer(labelled):
        end = len(_ITEM.sub(r"\g<text>", labelled[: item.end()]))
        start = end - len(item["text"])
        there = (
            check["status"]
            for check in checks
            if check["kind"] != "statement" and check["span"][0] < end and start < check["span"][1]
        )
        yield _GROUPS.get(item["label"], "false"), next(there, None)
