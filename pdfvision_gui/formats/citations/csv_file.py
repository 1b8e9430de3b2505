"""Claims as separated values, or as a Markdown table."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode

from pdfvision_gui.formats.citations import columns, table
from pdfvision_gui.formats.citations.columns import ColumnKind
from pdfvision_gui.formats.citations.table import SheetRow
from pdfvision_gui.formats.citations.values import ReadPart, Skipped

_SEPARATORS = ",;\t|"
_RULE = re.compile(r"^(?=.*\|)[ \t|:]*-[ \t|:-]*$", re.MULTILINE)
"""The line under the header of a Markdown table."""
_LONGEST_PREAMBLE = 300
"""With more characters of prose than this around it, a table is part of a memo."""


class SeparatedValues:
    def __init__(self, text: str) -> None:
        self._lines = list(io.StringIO(text, newline=None))
        self._separator = max(_SEPARATORS, key=self._best_header)
        self._is_markdown = self._separator == "|" and any(map(_RULE.match, self._lines))
        self._outside: list[SheetRow] = []
        self._rows = [row for row in self._all_rows() if row.filled]
        self._header = table.header_of(self._rows)

    @property
    def is_claims_table(self) -> bool:
        """For a text that might be a memo, whose own tables may well have an "Amount"."""
        if not self._header:
            return False
        named = columns.named_columns(self._header.filled).keys()
        above = [row for row in self._rows if row.number < self._header.number]
        if sum(len("".join(row.cells)) for row in above + self._outside) > _LONGEST_PREAMBLE:
            return False
        if len(named) == 1:
            is_ours = {"quote", "figure", "claim"} & set(map(str.casefold, self._header.filled))
            return (
                bool(is_ours) and not above and (ColumnKind.QUOTE in named or not self._is_markdown)
            )
        cites = not named.isdisjoint({ColumnKind.QUOTE, ColumnKind.FILE, *columns.PLACES})
        return cites or columns.is_plain_header(self._header.filled)

    @property
    def starts_like_a_table(self) -> bool:
        """Its first row names a page or a file, if nothing to check."""
        first = self._rows[0].filled if self._rows else []
        return len(columns.named_columns(first)) > 1 and not self._is_markdown

    def read(self) -> Iterator[ReadPart]:
        if not self._header:
            raise table.no_header()
        yield from table.claims_under(self._header, list(self._with_overflow_flagged(self._header)))
        for row in self._outside:
            if row.number > self._header.number and re.search(r'[\d"“]', row.cells[0]):
                yield Skipped(f"Line {row.number} stands outside the table, and was not checked.")

    def _best_header(self, separator: str) -> tuple[float, int]:
        rows = (row for row in _rows(self._lines, separator) if row.filled)
        ranks = (
            (row.header_rank or len(columns.named_columns(row.filled)) / 10, -row.number)
            for row in islice(rows, table.TITLE_ROWS)
        )
        return max(ranks, default=(0, 0))

    def _all_rows(self) -> Iterator[SheetRow]:
        if not self._is_markdown:
            yield from _rows(self._lines, self._separator)
            return
        from pdfvision_gui.formats.memos.markdown import without_markup

        for number, line in enumerate(self._lines, 1):
            if "|" not in line:
                self._outside.append(SheetRow(number, [line.strip()]))
            elif not _RULE.match(line):
                cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
                yield SheetRow(number, [without_markup(cell.strip()) for cell in cells])

    def _with_overflow_flagged(self, header: SheetRow) -> Iterator[SheetRow]:
        """A bare separator cuts a quote short, and what is left of it might well be confirmed."""
        named = len(header.cells)
        usual = max(named, mode(len(row.cells) for row in self._rows))
        for row in self._rows:
            if row.number > header.number and row.is_clear_header:
                named, usual = len(row.cells), max(usual, len(row.cells))
            if not row.problem and (len(row.cells) > usual or "".join(row.cells[named:]).strip()):
                row = row._replace(
                    problem=f"It has {len(row.cells)} cells, but the header has {named}."
                    f' Put "…" around text that holds {self._separator!r}.'
                )
            yield row


def _rows(lines: list[str], separator: str) -> Iterator[SheetRow]:
    """Numbered as a spreadsheet shows them. A stray quotation mark costs only its own line."""
    start = number = 0
    while start < len(lines):
        number += 1
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = None
        if cells is not None and not _swallows_rows(cells, separator):
            yield SheetRow(number, cells)
            start += reader.line_num
            continue
        # Most programs that write tabs do not quote at all, so there the mark is just text.
        problem = 'Its quotation marks do not pair up. Within "…", write each one twice.'
        cells = lines[start].rstrip("\n").split(separator)
        yield SheetRow(number, cells, None if separator == "\t" else problem)
        start += 1


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """A stray `"` pairs up with the `12"` of a later row, and all between becomes one cell."""
    # In prose a space follows the separator, unless it parts thousands.
    bare = "\t" if separator == "\t" else rf"{re.escape(separator)}(?!\s|(?<=\d,)\d{{3}}\b)"
    return any(
        "\n" in cell and len(re.findall(bare, cell)) >= max(1, len(cells) - 1) for cell in cells
    )
