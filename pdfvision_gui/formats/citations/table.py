"""Claims in rows under a header, wherever in a sheet that header stands."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdfvision_gui.core.claims.model import InvalidClaim
from pdfvision_gui.formats.citations import columns, own
from pdfvision_gui.formats.citations.values import ReadPart

TITLE_ROWS = 50
"""How many filled rows may stand above the header."""


class SheetRow(NamedTuple):
    number: int
    cells: Sequence[str]
    problem: str | None = None

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def header_rank(self) -> int:
        """How many of our columns it names. A title that merely reads "Quotes" names one."""
        named = columns.named_columns(self.filled)
        return 0 if columns.CHECKED.isdisjoint(named) else len(named)

    @property
    def is_clear_header(self) -> bool:
        """Not a claim's row, whose "p. 7" or "Figure 2" would have a digit."""
        if any(cell.isdecimal() for cell in self.filled):
            return False
        return self.header_rank >= max(2, len(self.filled) / 3)


def no_header() -> InvalidClaim:
    return InvalidClaim(
        "No row names a column “quote”, “figure” or “claim”.",
        "Put a header above the claims, such as: id, file, page, quote, figure, claim.",
    )


def header_of(rows: Sequence[SheetRow]) -> SheetRow | None:
    """The first header among `rows`, none of which is empty."""
    top = rows[:TITLE_ROWS]
    best = max(top, key=lambda row: row.header_rank, default=None)
    if not best or not best.header_rank:
        return None
    above = (row for row in top if row.number < best.number)
    return next((row for row in above if row.is_clear_header), best)


def claims_under(
    header: SheetRow, rows: Sequence[SheetRow], sheet: str | None = None
) -> Iterator[ReadPart]:
    of_sheet = f" of sheet {sheet}" if sheet else ""
    headings, first, records = dict(_headings(header)), header.number, []
    for row in rows:
        if row.number <= first:
            continue
        # Tables that were pasted together each bring their header, perhaps in another order.
        if row.filled == header.filled or row.is_clear_header:
            header, headings = row, dict(_headings(row))
            continue
        cells = dict(enumerate(row.cells))
        record = {name: cells.pop(index, "") for index, name in headings.items()}
        record |= {f"column {index + 1}": cell for index, cell in cells.items() if cell.strip()}
        records.append(record)
        yield own.claim_of(record, f"Row {row.number}{of_sheet}", row.problem)
    yield from own.unused_columns(records, of_sheet)


def _headings(header: SheetRow) -> Iterator[tuple[int, str]]:
    named = columns.named_columns(header.filled)
    named.pop(columns.ColumnKind.REFERENCE, None)
    ours = {names[0].casefold() for names in named.values()}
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
