"""The index: which pages of which PDFs can spell some letters. It is an SQLite FTS5 table.

A row stands for a page together with the following one, so that it also holds what runs on. Its
terms are the triples of letters in their skeletons, and how their lines start and end. The index
keeps no text and finds no hits: it only rules pages out.
"""

from __future__ import annotations

import json
import logging
import math
import os
import sqlite3
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.limits import INDEX_BYTES
from pdfvision_gui.core.search.clues import SkeletonClue
from pdfvision_gui.core.text import skeleton
from pdfvision_gui.store.cache import FORMAT, versioned
from pdfvision_gui.store.cache_file import CacheFile, used_bytes

_log = logging.getLogger(__name__)

_PAGE_BITS = 16
"""A row's number is its document's, followed by this many bits for the page."""
_TRIPLES_WEIGHED = 24
_TRIPLES_TESTED = 4
"""The rarest few of a needle rule out nearly as many pages as all, in a fraction of the time."""
_MOST_NEEDLES = 64
_UTF_32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"
_START, _END = "^", "$"
PAGES_TABLE = f"""
CREATE VIRTUAL TABLE IF NOT EXISTS pages USING fts5 (
    terms, content = '', columnsize = 0, detail = none,
    tokenize = "ascii tokenchars '{_START}{_END}'")
"""
_SCHEMA = f"""
{PAGES_TABLE};
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab (pages, row);
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, path BLOB NOT NULL, sha256 TEXT NOT NULL,
    pages INTEGER NOT NULL, always TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS documents_by_path ON documents (path)
"""


class IndexedPdf(NamedTuple):
    """A PDF to be added."""

    key: str
    path: str
    sha256: str
    skeletons: Sequence[str]
    always: Sequence[int]
    """The pages that every search must look at."""


class IndexAnswer:
    """The answer to some clues, for all PDFs that were in the index at that moment."""

    def __init__(self, documents: dict[str, str], *, narrows: bool = True) -> None:
        self._documents = documents
        self._narrows = narrows

    def __contains__(self, key: str) -> bool:
        return versioned(key) in self._documents

    def pages(self, key: str) -> set[int] | None:
        """Those where a clue may hold, with `IndexedPdf.always`. None if any may."""
        listed = self._documents.get(versioned(key)) if self._narrows else None
        return None if listed is None else set(map(int, listed.split()))


class Index:
    """Safe to share between threads, and its file between processes."""

    def __init__(self, most_bytes: int = INDEX_BYTES) -> None:
        self._file = CacheFile("text-index", FORMAT, _SCHEMA, durable=True)
        self._most_bytes = most_bytes

    def __contains__(self, key: str) -> bool:
        return bool(self._file.select("SELECT 1 FROM documents WHERE key = ?", versioned(key)))

    def look_up(self, clues: Sequence[SkeletonClue]) -> IndexAnswer:
        def read(db: sqlite3.Connection) -> IndexAnswer:
            db.execute("BEGIN")  # A PDF that is added meanwhile must not seem to have no match.
            rows_with = cache(partial(_rows_with, db))
            searches = [search for clue in clues if (search := _search(clue, rows_with))]
            narrows = len(searches) == len(clues)
            likely: dict[int, str] = {}
            for rows, parameters in searches if narrows else ():
                grouped = f"""
                    SELECT row >> {_PAGE_BITS}, group_concat(row & {2**_PAGE_BITS - 1}, ' ')
                    FROM ({rows}) GROUP BY 1"""
                for number, pages in db.execute(grouped, parameters):
                    likely[number] = f"{likely.get(number, '')} {pages}"
            documents = db.execute("SELECT id, key, always FROM documents WHERE key NOT NULL")
            listed = {key: f"{always} {likely.get(n, '')}" for n, key, always in documents}
            return IndexAnswer(listed, narrows=narrows)

        return self._file.transact(read) or IndexAnswer({})

    def add(self, entry: IndexedPdf) -> bool:
        """All of a PDF or none of it, in place of what stood at its path. False if that failed."""
        key, path = versioned(entry.key), os.fsencode(entry.path)

        def write(db: sqlite3.Connection) -> bool:
            db.execute("BEGIN IMMEDIATE")
            if db.execute("SELECT 1 FROM documents WHERE key = ?", [key]).fetchone():
                return True
            outdated = "path = ? AND (sha256 != ? OR key NOT LIKE ?)"
            _retire(db, outdated, path, entry.sha256, versioned("%"))
            if used_bytes(db) > self._most_bytes:
                _log.warning("The index is full")
                return False
            always = " ".join(map(str, entry.always))
            number = db.execute(
                "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)",
                (key, path, entry.sha256, len(entry.skeletons), always),
            ).lastrowid
            rows = enumerate(row_terms(entry.skeletons), ((number or 0) << _PAGE_BITS) + 1)
            db.executemany("INSERT INTO pages (rowid, terms) VALUES (?, ?)", rows)
            return True

        return bool(self._file.transact(write))

    def prune(self, exists: Callable[[str], bool]) -> None:
        """Forget the PDFs whose paths are gone."""
        rows = self._file.select("SELECT id, path FROM documents WHERE key NOT NULL")
        if gone := [number for number, path in rows if not exists(os.fsdecode(path))]:
            condition = "id IN (SELECT value FROM json_each(?))"
            self._file.transact(lambda db: _retire(db, condition, json.dumps(gone)))

    def size(self) -> int:
        return self._file.transact(used_bytes) or 0

    def close(self) -> None:
        self._file.close()


def _retire(db: sqlite3.Connection, condition: str, *parameters: object) -> None:
    """FTS5 deletes a row only if given its terms, so retired rows stay until they are the most.

    Then the index starts over. It fills again from the cache, without a look at the PDFs.
    """
    if db.execute(f"UPDATE documents SET key = NULL WHERE {condition}", parameters).rowcount:
        surplus = "SELECT sum(CASE WHEN key IS NULL THEN pages ELSE -pages END) FROM documents"
        if db.execute(surplus).fetchone()[0] > 0:
            db.execute("INSERT INTO pages (pages) VALUES ('delete-all')")
            db.execute("DELETE FROM documents")


def row_terms(skeletons: Iterable[str]) -> Iterator[str]:
    """The terms of each page's row."""
    for here, there in pairwise(map(_page_terms, [*skeletons, ""])):
        yield f"{here} {there}"


def _page_terms(bones: str) -> str:
    lines = {line for line in bones.split() if skeleton.NOTE_MARK not in line}
    letters = skeleton.letters(bones)
    terms = {_triples(letters)}
    if not letters.isascii():  # In Chinese, one or two characters are a word.
        terms.update(letter for letter in set(letters) if not letter.isascii())
    for line in lines:
        terms.update((_START + line[:1], _START + line[:2], line[-1:] + _END, line[-2:] + _END))
        if len(line) < 3:
            terms.add(_START + line + _END)
        else:
            terms.update((_START + line[:3], line[-3:] + _END))
    return " ".join(terms)


def _triples(letters: str) -> str:
    """With spaces between, and with repeats: FTS5 drops those faster than a set would."""
    codes = array("I", letters.encode(_UTF_32))
    count = max(len(codes) - 2, 0)
    spaced = array("I", [ord(" ")]) * (4 * count)
    for offset in range(3):
        spaced[offset::4] = codes[offset : offset + count]
    return spaced.tobytes().decode(_UTF_32)


def _rows_with(db: sqlite3.Connection, term: str) -> int:
    found = db.execute("SELECT doc FROM vocabulary WHERE term = ?", [term]).fetchone()
    return found[0] if found else 0


def _search(clue: SkeletonClue, rows_with: Callable[[str], int]) -> tuple[str, list[str]] | None:
    """A statement that selects each `row` where the clue may hold, and its parameters.

    None if the clue may hold anywhere.
    """
    needles = clue.needles[:_MOST_NEEDLES]
    spelled = (_in_order(n) if clue.as_drawn else in_any_order(n, rows_with) for n in needles)
    tests = list(filter(None, spelled))
    # A needle that is not looked up may be anywhere.
    least = clue.least - (len(clue.needles) - len(tests))
    select = "SELECT rowid AS row FROM pages WHERE pages MATCH ?"
    if least <= 0:
        return None
    if least in (1, len(tests)):
        return select, [_any(tests) if least == 1 else _all(tests)]
    each = " UNION ALL ".join([select] * len(tests))
    return f"SELECT row FROM ({each}) GROUP BY row HAVING count(*) >= {least}", tests


def _in_order(needle: str) -> str | None:
    """FTS5's test for the rows that may have `needle`. None if it is too short to tell by."""
    triples = [needle[start : start + 3] for start in range(len(needle) - 2)]
    terms = triples or [letter for letter in needle if not letter.isascii()]
    return _all(f'"{term}"' for term in terms) if terms else None


def in_any_order(needle: str, rows_with: Callable[[str], int]) -> str | None:
    """The same where lines may be read in any order, and a triple may have a seam in it."""
    count = len(needle) - 2
    if count < 1:
        return _in_order(needle)
    weighed = range(0, count, math.ceil(count / _TRIPLES_WEIGHED))
    rarest = sorted(weighed, key=lambda at: rows_with(needle[at : at + 3]))[:_TRIPLES_TESTED]
    return _all(
        _any([f'"{needle[at : at + 3]}"', _seam(needle, at + 1), _seam(needle, at + 2)])
        for at in rarest
    )


def _seam(needle: str, at: int) -> str:
    """What a row has if `needle[:at]` and `needle[at:]` may stand apart, by `skeleton._reach`.

    A line ends there, or one starts there. If the pieces on both sides are too short to show that
    by three letters, each reaches to another such line, or to the needle's own end.
    """
    before = (
        _all([f'"{needle[start:at]}{_END}"', *([_line_ends(needle, start)] if start else [])])
        for start in range(max(at - 2, 0), at)
    )
    last = len(needle)
    after = (
        _all([f'"{_START}{needle[at:end]}"', *([_line_starts(needle, end)] if end < last else [])])
        for end in range(at + 1, min(at + 2, last) + 1)
    )
    short = _all([_any(before), _any(after)])
    return _any([_line_ends(needle, at), _line_starts(needle, at), short])


def _line_ends(needle: str, at: int) -> str:
    """A line ends with the three letters before `at`, or is just the last one or two."""
    pieces = (needle[start:at] for start in range(max(at - 3, 0), at))
    terms = (piece + _END if len(piece) == 3 else _START + piece + _END for piece in pieces)
    return _any(f'"{term}"' for term in terms)


def _line_starts(needle: str, at: int) -> str:
    pieces = (needle[at:end] for end in range(at + 1, min(at + 3, len(needle)) + 1))
    terms = (_START + piece if len(piece) == 3 else _START + piece + _END for piece in pieces)
    return _any(f'"{term}"' for term in terms)


def _any(tests: Iterable[str]) -> str:
    return f"({' OR '.join(dict.fromkeys(tests))})"


def _all(tests: Iterable[str]) -> str:
    return f"({' AND '.join(dict.fromkeys(tests))})"
