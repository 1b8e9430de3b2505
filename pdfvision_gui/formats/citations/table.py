"""Claims in rows under a header, wherever in a sheet that header stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pdfvision_gui.core.claims.model import Claim, InvalidClaim
from pdfvision_gui.formats.citations import own

TITLE_ROWS = 50
"""How many filled rows may stand above the header."""


class Row(NamedTuple):
    number: int
    cells: Sequence[str]
    problem: str | None = None

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def no_header() -> InvalidClaim:
    return InvalidClaim(
        "No row names a column “quote” or “figure”.",
        "Put a header above the claims, such as: id, file, page, quote, figure, claim.",
    )


def header_rank(row: Row) -> int:
    """How many of our columns it names. A title that merely reads "Quotes" names one."""
    return len(own.column_names(row.filled)) if own.is_header(row.filled) else 0


def claims_in(rows: Iterable[Row], sheet: str | None = None) -> list[Claim] | None:
    """None if there is no header."""
    filled = [row for row in rows if row.filled]
    header = max(filled[:TITLE_ROWS], key=header_rank, default=None)
    if not header or not header_rank(header):
        return None
    headings = list(_headings(header))
    claims = []
    for row in filled:
        # Tables that were pasted together repeat their header.
        if row.number > header.number and row.filled != header.filled:
            cells = [*row.cells, *[""] * len(headings)]
            record = {name: cells[index] for index, name in headings}
            unnamed = set(range(len(row.cells))) - {index for index, _ in headings}
            record |= {f"column {i + 1}": cells[i] for i in sorted(unnamed) if cells[i].strip()}
            where = f"Row {row.number}" + (f" of sheet {sheet}" if sheet else "")
            claims.append(own.claim_of(record, where, row.problem))
    return claims


def _headings(header: Row) -> Iterator[tuple[int, str]]:
    ours = {name.casefold() for name in own.column_names(header.filled).values()}
    seen: Counter[str] = Counter()
    for index, cell in enumerate(header.cells):
        if name := cell.strip():
            seen[name.casefold()] += 1
            count = seen[name.casefold()]
            if count > 1 and name.casefold() in ours:
                raise InvalidClaim(
                    f"Row {header.number} names the column “{name}” twice.", "Rename one of them."
                )
            yield index, name if count == 1 else f"{name} ({count})"
