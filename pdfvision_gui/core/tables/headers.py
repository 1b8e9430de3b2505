"""Put together each column's header from the lines that are stacked over it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.tables.sheet import Line, Phrase, joined
from pdfvision_gui.core.tables.table import Table

_PERIOD = re.compile(r"(?i)(?:19|20)\d\d|\b(?:ended|ending|fiscal|quarter|december|june)\b")
_DATE = re.compile(r"(?i)(?:[a-z ]*(?:ended|ending|as of|at) [a-z]+ \d+, |fiscal )?(?:19|20)\d\d")
_COLUMN_NUMBER = re.compile(r"\(?\d{1,2}\)?=?|\(\d+ ?to ?\d+\)[+\d]*")


class Header(NamedTuple):
    parts: tuple[str, ...]
    """From top to bottom."""

    @property
    def text(self) -> str:
        return joined(self.parts)

    @property
    def name(self) -> str:
        """Without the unit line, which a hit tells in its own words."""
        return joined([part for part in self.parts if not is_unit_line(part)])

    @property
    def has_year(self) -> bool:
        return bool(re.search(r"(?:19|20)\d\d", self.text))


def column_headers(table: Table) -> list[Header]:
    """One for each of `table.columns`."""
    stacks: list[list[str]] = [[] for _ in table.columns]
    columns = list(table.columns)
    groups: list[range] = []
    for line in reversed(table.header):
        phrases = [
            part
            for phrase in line.phrases
            if table.zone.heads(phrase)
            for part in _parted(table, phrase, columns, stacks)
        ]
        if all(_COLUMN_NUMBER.fullmatch(phrase.text) for phrase in phrases):
            continue
        spans = _in_equal_groups(phrases, columns, stacks) or _spans(line, phrases, columns, stacks)
        spans = _widened(spans, groups)
        for phrase, span in reversed(list(zip(phrases, spans, strict=True))):
            groups += [span] * (not is_unit_line(phrase.text) and phrase.text[0] != "(")
            for index in span:
                stacks[index].insert(0, phrase.text)
            if len(span) == 1:
                columns[span[0]] = Box.around([columns[span[0]], phrase.box])
    return [Header(tuple(stack)) for stack in stacks]


def stub_text(table: Table) -> str:
    """What the header says over the labels."""
    lines = table.header
    return joined([p.text for line in lines for p in line.phrases if not table.zone.heads(p)])


def dated(header: Header, table: Table) -> str:
    """Its name, after any period that stands over the labels for all of the columns."""
    if not header.name or header.has_year:
        return header.name
    texts = [
        p.text
        for line in (*table.title[-1:], *table.header)
        for p in line.phrases[:1]
        if not table.zone.heads(p)
    ]
    return joined([next(filter(_DATE.fullmatch, reversed(texts)), ""), header.name])


def _widened(spans: list[range], groups: list[range]) -> list[range]:
    """A header stands over whole groups of the columns under it, unless another shares one."""
    spans = list(spans)
    for group in groups:
        over = [index for index, span in enumerate(spans) if set(span) & set(group)]
        if len(over) == 1:
            span = spans[over[0]]
            spans[over[0]] = range(min(span.start, group.start), max(span.stop, group.stop))
    return spans


def _covered(box: Box, columns: Sequence[Box]) -> list[int]:
    return [
        index
        for index, column in enumerate(columns)
        if column.x_overlap(box) > 0.2 * min(column.width, box.width)
    ]


def _parted(
    table: Table, phrase: Phrase, columns: list[Box], stacks: list[list[str]]
) -> list[Phrase]:
    """Headers that stand so close as to have become one phrase, each by itself again."""
    covered = _covered(phrase.box, table.columns)
    if len(covered) < 2 or is_unit_line(phrase.text):
        return [phrase]
    groups: dict[int, list[Phrase]] = {}
    for word in table.sheet.words(phrase):
        groups.setdefault(table.column_of(word.box), []).append(word)
    parts = [
        Phrase(joined([w.text for w in words]), Box.around(w.box for w in words), words[0].start)
        for words in groups.values()
    ]
    lowest = not any(stacks[index] for index in covered)
    aligned = len(parts) == len(phrase.text.split()) and all(
        abs(part.box.right - table.columns[index].right) < 0.2 * table.zone.em
        or abs(part.box.centre[0] - columns[index].centre[0]) < 0.2 * table.zone.em
        for index, part in zip(groups, parts, strict=True)
    )
    apart = all(a.box.x_overlap(b.box) < -0.6 * table.zone.em for a, b in pairwise(parts))
    return parts if lowest or aligned or apart else [phrase]


def _in_equal_groups(
    phrases: list[Phrase], columns: list[Box], stacks: list[list[str]]
) -> list[range] | None:
    """Where the lower headers repeat, each round has one phrase, however that is aligned."""
    width, rest = divmod(len(columns), len(phrases))
    if rest or width < 2 or len({phrase.text for phrase in phrases}) < 2:
        return None
    if not all(stacks) or stacks[width:] != stacks[:-width]:
        return None
    groups = [range(start, start + width) for start in range(0, len(columns), width)]
    inside = all(
        Box.around(columns[index] for index in group).x_overlap(phrase.box) > 0
        for group, phrase in zip(groups, phrases, strict=True)
    )
    return groups if inside else None


def _spans(
    line: Line, phrases: list[Phrase], columns: list[Box], stacks: list[list[str]]
) -> list[range]:
    """The columns under each phrase of a line."""
    covered = [_covered(phrase.box, columns) for phrase in phrases]
    spans = []
    start = 0
    for index, phrase in enumerate(phrases):
        end = next((later[0] for later in covered[index + 1 :] if later), len(columns))
        nearest = max(range(len(columns)), key=lambda at: columns[at].x_overlap(phrase.box))
        own = covered[index] or [nearest]
        others = {at for under in covered for at in under} - set(covered[index])
        if not covered[index] and not stacks[nearest]:
            # It may head a column of words, or one that is empty.
            close = columns[nearest].x_overlap(phrase.box) > -3 * line.size
            span = range(nearest, nearest + 1) if close and nearest not in others else range(0)
        elif _heads_one(phrase, covered[index], others, columns, stacks, line.size):
            span = range(own[0], own[0] + 1)
        else:
            following = phrases[index + 1 : index + 2]
            while (
                following and end > own[-1] + 1 and _nearer(columns[end - 1], following[0], phrase)
            ):
                end -= 1
            span = _centred(phrase.box, own, range(start, end), columns, line.size)
        spans.append(span)
        start = span.stop or start
    return spans


def _nearer(column: Box, phrase: Phrase, than: Phrase) -> bool:
    x = column.centre[0]
    return abs(phrase.box.centre[0] - x) < 0.8 * abs(than.box.centre[0] - x)


def _heads_one(
    phrase: Phrase,
    covered: list[int],
    others: set[int],
    columns: list[Box],
    stacks: list[list[str]],
    em: float,
) -> bool:
    if len(covered) != 1 or is_unit_line(phrase.text):
        return False
    column, box = columns[covered[0]], phrase.box
    if not stacks[covered[0]]:
        return True
    # One name over a run of years or levels, as opposed to "December 31," over each of them.
    beside = [at for at in (covered[0] - 1, covered[0] + 1) if 0 <= at < len(columns)]
    run = [joined(stacks[at]) for at in (covered[0], *beside) if at not in others]
    if len(set(run)) == 3 and len({re.sub(r"[\d*]", "", name) for name in run}) == 1:
        return False
    aligned = min(
        abs(box.centre[0] - column.centre[0]),
        abs(box.right - column.right),
        abs(box.left - column.left),
    )
    inside = column.x_overlap(box) > 0.8 * box.width
    return (inside or aligned < 0.8 * em) and not _PERIOD.search(phrase.text)


def _centred(box: Box, own: list[int], free: range, columns: list[Box], em: float) -> range:
    """The widest run of `free` columns over which `box` is centred."""
    runs = [
        range(first, last + 1)
        for first in range(min(free.start, own[0]), own[0] + 1)
        for last in range(own[-1], max(free.stop, own[-1] + 1))
    ]

    def off_centre(run: range) -> float:
        return abs((columns[run[0]].left + columns[run[-1]].right) / 2 - box.centre[0])

    tolerance = max(min(map(off_centre, runs)) + 0.2 * em, 1.2 * em)
    return max((run for run in runs if off_centre(run) <= tolerance), key=len)
