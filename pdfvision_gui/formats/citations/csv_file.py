"""Claims as separated values."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from itertools import islice
from statistics import mode

from pdfvision_gui.core.claims.model import Claim
from pdfvision_gui.formats.citations import table
from pdfvision_gui.formats.citations.table import Row

_SEPARATORS = ",;\t|"


def read(text: str) -> list[Claim]:
    lines = list(io.StringIO(text, newline=None))

    def best_header(separator: str) -> tuple[int, int]:
        top = islice((row for row in _rows(lines, separator) if row.filled), table.TITLE_ROWS)
        return max(((table.header_rank(row), -row.number) for row in top), default=(0, 0))

    separator = max(_SEPARATORS, key=best_header)
    rows = [row for row in _rows(lines, separator) if row.filled]
    claims = table.claims_in(_with_overflow_flagged(rows, separator))
    if claims is None:
        raise table.no_header()
    return claims


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """Numbered as a spreadsheet shows them. A stray quotation mark costs only its own line."""
    start = number = 0
    while start < len(lines):
        number += 1
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            row, length = Row(number, next(reader)), reader.line_num
        except csv.Error:
            problem = 'Its quotation marks do not pair up. Within "…", write each one twice.'
            row, length = Row(number, lines[start].rstrip().split(separator), problem), 1
        yield row
        start += length


def _with_overflow_flagged(rows: list[Row], separator: str) -> Iterator[Row]:
    """A bare separator cuts a quote short, and what is left of it might well be confirmed."""
    if not rows:
        return
    header = max(rows[: table.TITLE_ROWS], key=table.header_rank)
    named = len(header.cells)
    usual = max(named, mode(len(row.cells) for row in rows))
    for row in rows:
        if not row.problem and (len(row.cells) > usual or "".join(row.cells[named:]).strip()):
            row = row._replace(
                problem=f"It has {len(row.cells)} cells, but the header has {named}."
                f' Put "…" around text that holds {separator!r}.'
            )
        yield row
