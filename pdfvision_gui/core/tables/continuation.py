"""Tables that go on from another: on the next page, or under a new header on the same one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from msgspec.structs import replace

from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.tables.model import Table, TableCell
from pdfvision_gui.core.tables.phrases import CAPTION
from pdfvision_gui.core.tables.sections import with_sections
from pdfvision_gui.core.tables.titles import CONTINUED

# In points.
_WIDEST_GAP = 60
_LARGEST_SHIFT = 20


def carried_on(before: Sequence[Table], tables: Sequence[Table]) -> tuple[Table, ...]:
    """A page's `tables`, with what the first of them takes from the previous page's last."""
    if not (before and tables and _goes_on_overleaf(before[-1], tables[0])):
        return tuple(tables)
    last, first = before[-1], tables[0]
    is_open = not last.rows[-1].label.lower().startswith("total")
    parts = [as_part_of(last, with_sections(first, last.rows[-1].sections if is_open else ()))]
    for table in tables[1:]:
        parts.append(as_part_of(parts[-1], table) if table.continues else table)
    return tuple(parts)


def is_next_part(last: Table, table: Table) -> bool:
    """On one page: only a new header or a gap stands between them."""
    gap = -last.box.turned(-last.angle).y_overlap(table.box.turned(-last.angle))
    if not 0 < gap < _WIDEST_GAP:
        return False
    has_header = any(cell.header for cell in table.cells)
    return not table.title if has_header else _are_aligned(last, table)


def as_part_of(last: Table, table: Table) -> Table:
    said = {text.text for text in table.above}
    earlier = [text for text in last.above if text.text not in said]
    # A part with a header and a heading of its own may be for another period or segment.
    if any(map(_is_dated, said)) or (said and any(cell.header for cell in table.cells)):
        earlier = [text for text in earlier if text.text in last.title or is_unit_line(text.text)]
    return replace(
        table,
        continues=True,
        above=(*earlier, *table.above),
        title=last.title or table.title,
        carried_headers=_carried(last, table),
    )


def _carried(last: Table, table: Table) -> tuple[TableCell, ...]:
    """What stands over the labels, such as a date, stays the table's own if it has a header."""
    own = [cell for cell in table.cells if cell.header]
    if not own:
        return last.header_cells
    if not _abridges(table, last):
        return ()
    depth = max(cell.rows.stop for cell in last.header_cells)
    stub = [replace(cell, row=0, row_span=depth) for cell in own if cell.column == 0]
    return (*stub[:1], *(cell for cell in last.header_cells if cell.column))


def _abridges(table: Table, full: Table) -> bool:
    """True for "Amount" under "Gain, Amount", but not for "Sales" under "2018, Sales"."""
    if len(table.columns) != len(full.columns):
        return False
    short, long = (
        [" ".join(c.text for c in cells if at in c.columns) for at in range(1, len(table.columns))]
        for cells in ([cell for cell in table.cells if cell.header], full.header_cells)
    )
    is_full_dated = any(map(_is_dated, long))
    return (
        short != long and not is_full_dated and all(map(str.endswith, long, short)) and all(short)
    )


def _is_dated(text: str) -> bool:
    return bool(re.search(r"\b(?:19|20)\d\d\b", text))


def _goes_on_overleaf(last: Table, table: Table) -> bool:
    follows = last.page + 1 == table.page and last.closes_page and table.opens_page
    if not follows or not _are_aligned(last, table):
        return False
    is_marked = any(CONTINUED.search(text.text) for text in table.above)
    names, earlier = ([cell.text for cell in each.header_cells] for each in (table, last))
    if not names:
        is_introduced = CAPTION.match(table.title) or table.title.endswith(":")
        return is_marked or not is_introduced
    is_repeated = {text.text for text in table.above} <= {text.text for text in last.above}
    return names == earlier and (is_marked or is_repeated or not table.title)


def _are_aligned(one: Table, other: Table) -> bool:
    """Facing pages have different margins, and a browser sizes columns anew on each page."""
    if len(one.columns) != len(other.columns) or one.angle != other.angle:
        return False
    first, second = ([box.turned(-t.angle) for box in t.columns] for t in (one, other))
    return all(a.x_overlap(b) > -_LARGEST_SHIFT for a, b in zip(first, second, strict=True))
