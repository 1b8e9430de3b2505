"""Read a row's label, across wraps, and the headings that it is indented under."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from pdfvision_gui.core.tables.sheet import Line, Phrase, joined
from pdfvision_gui.core.tables.table import Table
from pdfvision_gui.core.text.scripts import is_unspaced

_MOST_WRAPS = 4
_LARGEST_GROUP = 6
_BREAKS_OFF = re.compile(
    r"(?:[,&/]|\w-|\b(?:and|or|of|for|in|on|to|from|by|the|with|at|per|before|und|der|von))$"
)
_CLOSES_SECTION = re.compile(r"(?i)\b(?:ending|closing) balance|\bbalance,? (?:at )?end of")


class Label(NamedTuple):
    text: str
    lines: list[Line]
    """The row's own, with those that its label wraps over."""


def row_label(table: Table, at: int) -> Label:
    """The label of `table.body[at]`."""
    body = table.body
    first = last = at
    while first and at - first < _MOST_WRAPS and _starts_above(table, first):
        first -= 1
    while last + 1 < len(body) and last - at < _MOST_WRAPS and _ends_below(table, last):
        last += 1
    lines = list(body[first : last + 1])
    return Label(joined([_text(table, line) for line in lines]), lines)


def sections_of(table: Table, label: Label) -> list[Label]:
    """The headings that a row stands under, the nearest first."""
    body = table.body
    at = body.index(label.lines[0])
    indent = _indent(table, label.lines[0])
    sections: list[Label] = []
    # Until a row on the way is indented further, a heading need not stand out to the left.
    flush = True
    while at > 0:
        at -= 1
        line = body[at]
        if line.is_data:
            if _stub(table, line):
                left = _indent(table, row_label(table, at).lines[0])
                flush = flush and left < indent + 0.3 * line.size
                indent = min(indent, left + 0.1)
            continue
        if _is_part_of_row(table, at):
            continue
        left = _indent(table, line)
        outdented = left < indent - 0.3 * line.size
        level = (flush or _CLOSES_SECTION.search(label.text)) and left < indent + 0.3 * line.size
        if outdented or (not sections and (level or not _stub(table, line))):
            heading = row_label(table, at) if _stub(table, line) else Label(line.text, [line])
            sections.append(heading)
            at, indent = body.index(heading.lines[0]), min(indent, left)
    return sections


def group_around(table: Table, line: Line) -> Sequence[Line]:
    """The lines up to the nearest names, in a column of their own, of groups of rows.

    Only the page's rules show whether such a name is meant for the rows below it or around it.
    """
    at, indent = table.body.index(line), _indent(table, line)
    named = [
        index
        for index, other in enumerate(table.body)
        if len(stub := _stub(table, other)) > 1 and stub[0].box.right < indent
    ]
    first = max((index for index in named if 0 < at - index <= _LARGEST_GROUP), default=at)
    last = min((index for index in named if 0 < index - at <= _LARGEST_GROUP), default=at)
    return table.body[first : last + 1]


def overflow_of(table: Table, line: Line) -> Sequence[Line]:
    """The next line, if it has no label and so may hold the rest of a wrapped cell."""
    following = table.body[table.body.index(line) + 1 :][:1]
    return [
        other
        for other in following
        if _indent(table, other) > _indent(table, line) + 8 * line.size and line.gap_to(other) < 0.3
    ]


def _is_part_of_row(table: Table, at: int) -> bool:
    body = table.body
    nearby = range(max(at - _MOST_WRAPS, 0), min(at + _MOST_WRAPS + 1, len(body)))
    return any(body[i].is_data and body[at] in row_label(table, i).lines for i in nearby)


def _stub(table: Table, line: Line) -> list[Phrase]:
    edge = min((value.box.left for value in line.values), default=table.zone.figures.left)
    return [
        phrase
        for phrase in line.phrases
        if phrase.box.left < edge
        and (not table.zone.heads(phrase) or (line.is_data and _is_before_figures(table, phrase)))
    ]


def _is_before_figures(table: Table, phrase: Phrase) -> bool:
    return phrase.box.right < table.zone.figures.left


def _text(table: Table, line: Line) -> str:
    return joined([phrase.text.rstrip(" $") for phrase in _stub(table, line)])


def _indent(table: Table, line: Line) -> float:
    return next((phrase.box.left for phrase in _stub(table, line)), line.box.left)


def _goes_on(table: Table, upper: Line, lower: Line) -> bool:
    """The words of `lower` cannot start a label, or those of `upper` cannot end one."""
    above, below = _text(table, upper), _text(table, lower)
    if above.endswith(":"):
        return False
    unclosed = above.count("(") > above.count(")")
    lower_case = below.lstrip("(")[:1].islower() and not above[:1].islower()
    particle = below[:1] in ("の", "を", "に", "及")
    return unclosed or lower_case or particle or bool(_BREAKS_OFF.search(above))


def _are_close(table: Table, upper: Line, lower: Line) -> bool:
    outdent = _indent(table, upper) - _indent(table, lower)
    return upper.gap_to(lower) < 0.6 and (outdent < 0.5 * upper.size or not _stub(table, upper))


def _starts_above(table: Table, at: int) -> bool:
    upper, lower = table.body[at - 1], table.body[at]
    above, below = _stub(table, upper), _stub(table, lower)
    if upper.is_data or not above or not _are_close(table, upper, lower):
        return False
    if not below:
        return not above[-1].text.endswith(":") or upper.gap_to(lower) < 0
    if _goes_on(table, upper, lower):
        return True
    if at > 1 and table.body[at - 2].is_data and _ends_below(table, at - 2):
        return False
    # The next word did not fit on the line above.
    word = table.sheet.words(below[0])[0]
    needed = lower.size if is_unspaced(word.text[0]) else word.box.width + lower.size
    widest = max(phrase.box.right for line in table.body for phrase in _stub(table, line))
    room = table.zone.figures.left - above[-1].box.right
    full = room < needed + 2 * lower.size and above[-1].box.right + needed > widest
    return full and above[-1].box.width > 15 * lower.size and not above[-1].text.endswith(":")


def _ends_below(table: Table, at: int) -> bool:
    upper, lower = table.body[at], table.body[at + 1]
    if lower.is_data or not _stub(table, lower) or not _are_close(table, upper, lower):
        return False
    # Figures may be centred beside a label of two lines.
    return upper.gap_to(lower) < -0.2 or _goes_on(table, upper, lower)
