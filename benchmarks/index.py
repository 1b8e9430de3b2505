"""Searches of an indexed folder, and the two engines that the index could stand on."""

import importlib.util
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from benchmarks import documents
from benchmarks.cli import search
from benchmarks.harness import Bench, Row, benchmark, middle, pdfvision, python, run
from pdfvision_gui.core.text.skeleton import needle
from pdfvision_gui.services.documents.engine import Engine
from pdfvision_gui.store.index import PAGES_TABLE, in_any_order, row_terms

_RARE = ("escrowed indemnity", "whistleblower lighthouse", "going concern doubt")
_ONCE_IN_EACH = "Ceradyne"
_MEMORY = """\
import os, sys, psutil
from pdfvision_gui.cli.main import main
report, sys.stdout = sys.stdout, open(os.devnull, "w")
main(sys.argv[1:])
print(psutil.Process().memory_info().rss, file=report)
"""


def _rare_phrase(
    bench: Bench, sources: Sequence[Path], pages: int, at_most: float
) -> Iterator[Row]:
    """Each phrase is searched for once, so its page has yet to be laid out."""
    folder = documents.folder_of(bench.filing, len(_RARE), bench.scratch(), dict(enumerate(_RARE)))
    documents.archive_of(sources, pages - 160 * len(_RARE), folder)
    run(pdfvision("index", folder))
    subject = f"{pages:,} indexed pages" + (f" of {len(sources)} filers" if sources[1:] else "")
    race = middle(bench.race(partial(search, folder, phrase, 1), repeats=1) for phrase in _RARE)
    yield race.row(f"CLI, a rare phrase in {subject}", at_most)
    flags = "--search", "nowhere to be found", "--matches-only", "--json"
    memory = int(run(python(_MEMORY, folder, *flags))) / 1e6
    yield Row(f"The command's memory for {subject}", memory, "MB")
    pdfs, index, cached = (
        sum(path.stat().st_size for path in paths) / 1e6
        for paths in (folder.iterdir(), bench.cache.glob("*index*"), bench.cache.glob("*cache*"))
    )
    note = f"{index:,.0f} MB, and {cached:,.0f} MB of cache, for {pdfs:,.0f} MB"
    yield Row(f"The index of {subject}, against the PDFs", 100 * index / pdfs, "%", 50, note=note)


@benchmark
def copies(bench: Bench) -> Iterator[Row]:
    yield from _rare_phrase(bench, [bench.filing], 16_000, 0.5)


@benchmark
def filers(bench: Bench) -> Iterator[Row]:
    if bench.others:
        yield from _rare_phrase(bench, [bench.filing, *bench.others], 16_000, 0.5)


@benchmark
def large(bench: Bench) -> Iterator[Row]:
    yield from _rare_phrase(bench, [bench.filing], 160_000, 1)


@benchmark
def first_search(bench: Bench) -> Iterator[Row]:
    folder = documents.folder_of(bench.filing, 100, bench.scratch(), {})
    in_each = partial(search, folder, _ONCE_IN_EACH, 100)
    seconds = bench.time(in_each, repeats=1)
    yield bench.against_baseline("CLI, search and index 100 filings, empty cache", seconds)
    yield bench.race(in_each, repeats=3).row("CLI, the same search again, with a hit in each")


@benchmark
def engines(bench: Bench) -> Iterator[Row]:
    """The same rows and the same tests in each engine. Tantivy is measured if it is installed."""
    with Engine() as engine:
        filings = [
            list(row_terms(survey.skeleton or "" for survey in engine.open(path).surveys()))
            for path in (bench.filing, *bench.others)
        ]
    filings *= 16_000 // sum(map(len, filings)) + 1
    rows_with = cache(lambda term: sum(f" {term} " in row for row in filings[0]))
    tests = [in_any_order(needle(phrase), rows_with) or "" for phrase in _RARE]
    builders = {"FTS5": _fts5}
    if importlib.util.find_spec("tantivy"):
        builders["Tantivy"] = _tantivy
    for name, build in builders.items():
        folder, start = bench.scratch(), time.process_time()
        look_up = build(folder, filings)
        built, start = time.process_time() - start, time.process_time()
        found = sum(len(look_up(test)) for test in tests)
        each = 1000 * (time.process_time() - start) / len(tests)
        size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
        note = f"CPU time; {found:,} rows found; built in {built:.1f} s; {size:.0f} MB"
        yield Row(f"{name}: a look-up in {sum(map(len, filings)):,} rows", each, "ms", note=note)


def _fts5(folder: Path, filings: list[list[str]]) -> Callable[[str], list[object]]:
    db = sqlite3.connect(folder / "index.sqlite")
    db.executescript(f"PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF; {PAGES_TABLE}")
    for number, rows in enumerate(filings):
        with db:
            insert = "INSERT INTO pages (rowid, terms) VALUES (?, ?)"
            db.executemany(insert, enumerate(rows, number << 16))
    return lambda test: db.execute("SELECT rowid FROM pages WHERE pages MATCH ?", [test]).fetchall()


def _tantivy(folder: Path, filings: list[list[str]]) -> Callable[[str], list[object]]:
    tantivy = importlib.import_module("tantivy")
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    schema.add_integer_field("row", fast=True)
    index = tantivy.Index(schema.build(), path=str(folder))
    writer = index.writer(num_threads=1)
    for number, rows in enumerate(filings):
        for row, terms in enumerate(rows, number << 16):
            writer.add_document(tantivy.Document(terms=terms, row=row))
        writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def look_up(test: str) -> list[object]:
        query = index.parse_query(test, ["terms"])
        return list(searcher.search(query, searcher.num_docs, order_by_field="row").hits)

    return look_up
