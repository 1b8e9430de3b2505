"""The lines that make up one row of a table, when its cells wrap."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from pdfvision_gui.core.text.flow import starts_mid_sentence
from pdfvision_gui.core.text.layer import Row, TextLayer

_TALLEST = 8
_NEARBY = 20
_WIDEST_LEADING = 0.5
_LABEL_GOES_ON = re.compile(r"(?:[,\-–&/]|\b(?:and|or|of|for|in|on|to|from|by|the|with))$")


def table_row(layer: TextLayer, row: Row) -> list[Row]:
    """`row`, and the lines above and below it into which its cells wrap."""
    own = _sure_group(layer, layer.row_index(row.start))
    lines = [layer.rows[at] for at in (*_beyond(layer, own, -1), *own, *_beyond(layer, own, 1))]
    return lines if any(_is_tabular(layer, line) for line in lines) else [row]


def _sure_group(layer: TextLayer, index: int) -> range:
    first = last = index
    while first and last - first < _TALLEST and _wraps(layer, first - 1):
        first -= 1
    while last + 1 < len(layer.rows) and last - first < _TALLEST and _wraps(layer, last):
        last += 1
    return range(first, last + 1)


def _beyond(layer: TextLayer, group: range, step: int) -> Iterator[int]:
    """A line of a label that could belong to the values above or below it takes in both."""
    has_values = any(_has_values(layer, layer.rows[at]) for at in group)
    for _ in range(_TALLEST):
        upper = group[-1] if step > 0 else group[0] - 1
        if not 0 <= upper < len(layer.rows) - 1 or not _looks_wrapped(layer, upper):
            return
        group = _sure_group(layer, upper + (step > 0))
        if any(_has_values(layer, layer.rows[at]) for at in group):
            if has_values:
                return
            has_values = True
        yield from group


def _gap(upper: Row, lower: Row) -> float:
    return (lower.frame.top - upper.frame.bottom) / min(upper.size, lower.size)


def _is_tabular(layer: TextLayer, row: Row) -> bool:
    """It has a wide gap after something longer than a bullet or a clause number."""
    cells = (
        row.cells[1:]
        if row.cells[0].end - row.cells[0].start <= 5 and len(row.cells) == 2
        else row.cells
    )
    figures = len(cells) == 2 and " " in layer.shown(cells[1]) and _has_values(layer, row)
    return (
        figures
        or len(cells) > 2
        or any(
            -left.frame.x_overlap(right.frame) > 1.5 * row.size for left, right in pairwise(cells)
        )
    )


def _wraps(layer: TextLayer, index: int) -> bool:
    """Whether the row after `index` surely belongs to the same table row."""
    upper, lower = layer.rows[index], layer.rows[index + 1]
    gap = _gap(upper, lower)
    if upper.angle != lower.angle or not -2 < gap < _WIDEST_LEADING:
        return False
    if gap < -0.3:
        return True  # Values centred beside a label of two lines.
    if _has_values(layer, upper) and _has_values(layer, lower):
        return False
    start = layer.shown(lower.cells[0])
    fewer = len(lower.cells) < len(upper.cells)
    if fewer and _indent(upper, lower) > 4 and not _has_values(layer, lower):
        return any(abs(lower.frame.left - cell.frame.left) < 1 for cell in upper.cells[1:])
    goes_on = start[:1].islower() or (start[:1] == "(" and starts_mid_sentence(start[1:]))
    short = fewer or min(len(upper.cells), len(lower.cells)) == 1
    return short and (goes_on or bool(_LABEL_GOES_ON.search(layer.shown(upper.cells[0]))))


def _indent(upper: Row, lower: Row) -> float:
    return abs(lower.cells[0].frame.left - upper.cells[0].frame.left) / upper.size


def _looks_wrapped(layer: TextLayer, index: int) -> bool:
    """The lines are closer than the table's rows, or the first had no room for another word."""
    upper, lower = layer.rows[index], layer.rows[index + 1]
    label, start, gap = upper.cells[0], lower.cells[0], _gap(upper, lower)
    if (
        upper.angle != lower.angle
        or not -2 < gap < _WIDEST_LEADING
        or abs(upper.size - lower.size) > 0.05 * upper.size
        or _indent(upper, lower) > 2.5
        or upper.bold != lower.bold
        or ":" in layer.text[label.end - 1] + layer.text[start.end - 1]
    ):
        return False
    near = layer.rows[max(index - _NEARBY, 0) : index + _NEARBY]
    valued = [at for at, row in enumerate(near) if _has_values(layer, row)]
    values_start = min((near[at].cells[-1].frame.left for at in valued), default=None)
    if values_start is None or max(label.frame.right, start.frame.right) > values_start:
        return False  # Prose, perhaps above or below a table.
    body = near[valued[0] : valued[-1] + 1]
    usual = min((_gap(near[a], near[b]) for a, b in pairwise(valued) if b == a + 1), default=gap)
    if gap > usual + 0.1 or any(-0.3 < _gap(*pair) < usual - 0.1 for pair in pairwise(body)):
        return gap < usual - 0.1
    edges = (row.cells[0].frame.right for row in (upper, *body))
    words = layer.shown(start).split() or [""]
    next_word = (len(words[0]) + 1) * start.frame.width / (start.end - start.start)
    is_full = label.frame.right + next_word > max(e for e in edges if e <= values_start)
    has_heading = _heads_section(layer, index) or _heads_section(layer, index + 1)
    return gap < usual - 0.1 or (is_full and " " in layer.shown(label) and not has_heading)


def _heads_section(layer: TextLayer, index: int) -> bool:
    """Two rows of values are indented alike under it, where a label would hang by one."""
    heading, *rows = layer.rows[index : index + 3]
    return sum(_has_values(layer, row) for row in rows) == 2 and _indent(
        heading, rows[0]
    ) > 0.3 > _indent(*rows)


def _has_values(layer: TextLayer, row: Row) -> bool:
    return any(re.fullmatch(r"[\W\d]*\d[\W\d]*", layer.shown(cell)) for cell in row.cells[1:])
