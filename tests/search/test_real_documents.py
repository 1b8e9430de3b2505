import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from pdfvision_gui.services.documents.document import Ocr
from pdfvision_gui.services.search.pages import search
from pdfvision_gui.services.search.queries import Mode, SearchOptions, build_queries

PROSE = [
    "3m-10k-2018",
    "costco-bylaws-owner-password",
    "dpr-paper-two-column",
    "federal-register-three-column",
    "layoutparser-paper-empty-page",
    "mixed-finland-report",
    "pepsico-credit-agreement",
    "wikipedia-links",
]


def holds(engine, folder, case):
    flags = case.get("flags", [])
    password = flags[flags.index("--password") + 1] if "--password" in flags else None
    options = SearchOptions(
        Mode.REGEX if "--search-regex" in flags else Mode.TEXT,
        case_sensitive="--search-case-sensitive" in flags,
        whole_word="--search-whole-word" in flags,
    )
    document = engine.open(folder / case["file"], password)
    queries = build_queries([case["query"]], options)
    [page] = search(document, queries, [case["page"]], Ocr() if "--ocr" in flags else None)
    right = (
        hit.source == case["source"]
        and any(box.padded(2).contains(*case["point"]) for box in hit.boxes)
        and all(hit.region.contains(*point) for point in case.get("row_points", []))
        and bool(hit.hidden) == case.get("hidden", False)
        for hit in page.hits
    )
    return len(page.hits) == case["count"] and (not page.hits or any(right))


@pytest.mark.parametrize("folder", ["corpus", "made"])
def test_every_labelled_case_holds(engine, shared, folder):
    cases = json.loads((shared / folder / "cases.json").read_text("utf-8"))

    assert [case["id"] for case in cases if not holds(engine, shared / folder, case)] == []


def prose_by_poppler(path: Path, page: int):
    """Stretches of consecutive lines that are mostly words, as lists of words."""
    command = ["pdftotext", "-f", str(page), "-l", str(page), path, "-"]
    text = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    lines = [
        line if len(re.findall(r"\b[a-z]{2,}\b", line)) >= 5 else "\f" for line in text.split("\n")
    ]
    stretches = (stretch.split() for stretch in " ".join(lines).split("\f"))
    return [words for words in stretches if len(words) >= 20]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler-utils is not installed")
def test_phrases_that_poppler_reads_are_found(engine, shared):
    chance = random.Random(1)
    sampled, missed = 0, []
    for name in PROSE:
        document = engine.open(path := shared / "corpus" / f"{name}.pdf")
        pages = range(1, document.info.page_count + 1)
        for number in chance.sample(pages, min(len(pages), 12)):
            stretches = prose_by_poppler(path, number)
            for words in chance.choices(stretches, k=30) if stretches else ():
                start = chance.randrange(len(words) - 7)
                phrase = " ".join(words[start : start + chance.randint(3, 7)])
                [page] = search(document, build_queries([phrase]), [number])
                sampled += 1
                missed += [] if page.hits else [(name, number, phrase)]

    print(f"{sampled - len(missed)} of {sampled} phrases found; missed: {missed}")
    assert sampled > 1500
    assert len(missed) <= 0.005 * sampled
