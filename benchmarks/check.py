"""`pdfvision check` on a hundred quotes from all over the filing."""

import csv
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pymupdf

from benchmarks.harness import PHRASE, Bench, Row, benchmark, pdfvision, run

_SENTENCE = re.compile(r"(?<=\. )[A-Z][^.]{100,250}[a-z]\.(?= [A-Z])")
_MIX = {"confirmed": 70, "differs": 20, "elsewhere": 5, "not_found": 5}


class _Quote(NamedTuple):
    page: int
    quote: str
    expect: str


@benchmark
def hundred_quotes(bench: Bench) -> Iterator[Row]:
    claims = hundred_quotes_file(bench)
    search = pdfvision(bench.filing, "--search", PHRASE, "--matches-only", "--json")

    def check() -> None:
        output = run(pdfvision("check", claims, "--pdf", bench.filing, "--json"), statuses=[3])
        if (summary := json.loads(output)["summary"]) != _MIX:
            raise RuntimeError(f"Expected {_MIX}, and got {summary}.")

    race = bench.race(check, search, before=bench.forget)
    yield race.row("Check 100 quotes (30 wrong), empty cache, against one cold search", 2, "×")


def hundred_quotes_file(bench: Bench) -> Path:
    target = bench.scratch() / "claims.csv"
    with target.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([_Quote._fields, *_quotes(bench.filing)])
    return target


def _quotes(filing: Path) -> Iterator[_Quote]:
    texts = [" ".join(page.get_text().split()) for page in pymupdf.open(filing)]
    whole = " ".join(texts)
    sentences = [
        (number, sentence)
        for number, text in enumerate(texts, 1)
        for sentence in _SENTENCE.findall(text)
        if " the " in sentence and whole.count(sentence[1:-1]) == 1
    ]
    chosen = random.Random(0).sample(sentences, sum(_MIX.values()))
    for (page, sentence), status in zip(chosen, Counter(_MIX).elements(), strict=True):
        if status == "differs":
            sentence = sentence.replace(" the ", " not the ", 1)
        elif status == "not_found":
            sentence = " ".join(sorted(sentence.split()))
        yield _Quote(page % len(texts) + 5 if status == "elsewhere" else page, sentence, status)
