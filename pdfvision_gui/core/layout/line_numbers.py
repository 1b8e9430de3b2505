"""Take the line numbers of a transcript, a pleading or a manuscript out of its text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.runs import Run
from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.core.text.layer import LINE_NUMBER_MARK

_FEWEST_LINES = 4
_FEWEST_FIFTHS = 3
_MOST_SKIPPED = 2
"""OCR loses a number here and there."""
_HEADER_LINES = 2.5

_LEADING_NUMBER = re.compile(r"(?!(?:19|20)\d\d)(\d{1,4})(?:\s+|$)")
_PAGE_LABEL = re.compile(r"(?:page\s*)?(\d{1,5})", re.IGNORECASE)
_TIME_STAMP = re.compile(r"\d\d?:\d\d(?::\d\d)?\s?(?:[AP]M)?")
_MARKER = re.compile(r"\(?\w{1,3}[.):]|[QA)§·]|[A-Z. ]+:")
"""Of a clause, a question or a speaker. It stands apart from its line and is no table cell."""
_CLAUSE_END = re.compile(r"[.;:!?][\"'”’)]*$")


class _Number(NamedTuple):
    value: int
    run: Run
    box: Box
    rest: int
    """Where the line's own text starts, if it is in the same run."""


class _Column(NamedTuple):
    """Numbers that count up, one under another."""

    numbers: list[_Number]
    box: Box
    step: int
    pitch: float
    """From one line to the next."""

    @classmethod
    def of(cls, numbers: list[_Number], step: int) -> _Column:
        box = Box.around(number.box for number in numbers)
        return cls(numbers, box, step, median(_pitches(numbers)))

    @property
    def is_even(self) -> bool:
        pitches = _pitches(self.numbers)
        return sum(abs(p - self.pitch) < 0.15 * self.pitch for p in pitches) >= 0.8 * len(pitches)


class Numbered(NamedTuple):
    pages: list[list[Run]]
    """The text in reading order: of a whole sheet, or of each small page that is printed on it."""
    furniture: list[Run]


def without_line_numbers(runs: list[Run]) -> Numbered:
    """A table's row numbers and a list's item numbers stay where they are."""
    columns = list(_columns(runs))
    margins = [column for column in columns if _numbers_lines(column, columns, runs)]
    if not margins:
        return Numbered([runs], [])
    # The last small page of a sheet may be blank, or hold a line or two.
    margins += [c for c in columns if c not in margins and any(_is_twin(c, m) for m in margins)]
    numbers = {number.run: number for column in margins for number in column.numbers}
    furniture = [_marked(run, len(run.text[: n.rest].rstrip())) for run, n in numbers.items()]
    text: list[Run] = []
    for run in runs:
        if run not in numbers:
            if _TIME_STAMP.fullmatch(run.text) and _is_repeated_stamp(run, runs):
                furniture.append(_marked(run))
            else:
                text.append(run)
        elif rest := run.glyphs[numbers[run].rest :]:
            text.append(Run(rest, run.size, run.order))
    if len(margins) > 1 and all(column.numbers[0].value <= _MOST_SKIPPED for column in margins):
        pages, labels = _small_pages(text, margins)
        return Numbered(pages, furniture + labels)
    return Numbered([text], furniture)


def _pitches(numbers: Sequence[_Number]) -> list[float]:
    return [(b.box.bottom - a.box.bottom) / (b.value - a.value) for a, b in pairwise(numbers)]


def _columns(runs: list[Run]) -> Iterator[_Column]:
    numbers = []
    for run in runs:
        if (match := _LEADING_NUMBER.match(run.text)) and not run.hidden:
            first, last = run.glyphs[0], run.glyphs[match.end(1) - 1]
            box = Box(first[1], first[2], last[3], first[4])
            numbers.append(_Number(int(match[1]), run, box, match.end()))
    stacks: list[list[_Number]] = []
    for number in sorted(numbers, key=lambda number: number.box.left + number.box.right):
        if not stacks or number.box.x_overlap(stacks[-1][-1].box) <= 0:
            stacks.append([])
        stacks[-1].append(number)
    for stack in stacks:
        stack.sort(key=lambda number: number.box.top)
        yield from (_Column.of(c, 1) for c in _counting(stack, 1) if len(c) >= _FEWEST_LINES)
        # Patents and some manuscripts number every fifth line.
        fifths = [n for n in stack if not n.value % 5 and n.rest == len(n.run.text)]
        if len(fifths) > 0.6 * len(stack):
            yield from (_Column.of(c, 5) for c in _counting(fifths, 5) if len(c) >= _FEWEST_FIFTHS)


def _counting(stack: list[_Number], step: int) -> Iterator[list[_Number]]:
    """The stretches in which most numbers are `step` more than the one above."""
    stretches = [stack[:1]]
    for above, number in pairwise(stack):
        counts_on = 0 < number.value - above.value <= step * (1 + _MOST_SKIPPED)
        if not counts_on or number.box.top < above.box.centre[1]:
            stretches.append([])
        stretches[-1].append(number)
    for stretch in stretches:
        if sum(b.value - a.value == step for a, b in pairwise(stretch)) > 0.6 * len(stretch):
            yield stretch


def _numbers_lines(column: _Column, columns: list[_Column], runs: list[Run]) -> bool:
    """Sentences run on from number to number, or the numbers go on whatever stands beside them."""
    beside = _beside(column, columns, runs)
    lines = [_cells(number, beside) for number in column.numbers]
    filled = [cells for cells in lines if cells]
    if sum(map(_is_table_row, filled)) > 0.5 * len(filled):
        return False
    prose = sum(is_prose(run.text) for run in beside)
    if column.step > 1:
        spaced_as_lines = column.pitch > 0.9 * column.numbers[0].run.size
        return column.is_even and spaced_as_lines and prose >= 2 * len(lines)
    texts = [" ".join(cells) for cells in lines]
    if {"Q", "A"} <= {re.split(r"[\s.:]", text)[0] for text in texts}:
        return True
    if sum(_runs_on(*pair) for pair in pairwise(texts)) >= max(1, 0.15 * len(filled)):
        return True
    return column.is_even and prose > 0 and len(filled) <= 0.8 * len(lines)


def _beside(column: _Column, columns: list[_Column], runs: list[Run]) -> list[Run]:
    """The text to its right, up to the next numbers; or else the text to its left."""
    box = column.box
    own = {number.run for number in column.numbers if number.rest == len(number.run.text)}
    level = [
        run
        for run in runs
        if run.box.y_overlap(box) > 0 and run not in own and not _TIME_STAMP.fullmatch(run.text)
    ]
    walls = [c.box.left for c in columns if c.box.left > box.right and c.box.y_overlap(box) > 0]
    right = [run for run in level if run.box.right > box.right]
    if not right:
        return level
    # A table's own figures may count up too, so only a far column bounds a page.
    wall = min((x for x in walls if x > box.right + 12 * column.numbers[0].run.size), default=1e9)
    return [run for run in right if run.box.right <= wall or run.box.left < wall - box.width]


def _cells(number: _Number, beside: list[Run]) -> list[str]:
    """The text on the number's line, from left to right."""
    level = (run for run in beside if run is number.run or run.level_with(number.run) > 0.6)
    return [
        run.text[number.rest :] if run is number.run else run.text
        for run in sorted(level, key=lambda run: run.box.left)
    ]


def _is_table_row(cells: list[str]) -> bool:
    cells = [cell for cell in cells if not _MARKER.fullmatch(cell)] or cells[:1]
    if len(cells) == 1:
        return not any(map(str.isalpha, cells[0]))
    # Two spaces after a full stop part a typed line, and a page may have two columns of prose.
    typed = all(_CLAUSE_END.search(cell) and cell[0].isalpha() for cell in cells[:-1])
    return not (typed and cells[-1][0].isalpha()) and not all(map(is_prose, cells))


def _runs_on(line: str, following: str) -> bool:
    if len(line.split()) < 3 or _CLAUSE_END.search(line):
        return False
    # Older transcripts are all in capitals; a list in capitals has no full stops.
    return following[:1].islower() or (line.isupper() and bool(_CLAUSE_END.search(following)))


def _is_twin(column: _Column, margin: _Column) -> bool:
    alike = abs(column.pitch - margin.pitch) < 0.05 * margin.pitch
    return alike and [n.value for n in column.numbers] == [n.value for n in margin.numbers]


def _is_repeated_stamp(run: Run, runs: list[Run]) -> bool:
    """A video deposition has the time in the margin of its lines."""
    above_or_below = (other for other in runs if other.box.x_overlap(run.box) > 0)
    stamps = [bool(_TIME_STAMP.fullmatch(other.text)) for other in above_or_below]
    return sum(stamps) >= max(_FEWEST_FIFTHS, 0.5 * len(stamps))


def _marked(run: Run, length: int | None = None) -> Run:
    glyphs = [(*glyph[:5], LINE_NUMBER_MARK) for glyph in run.glyphs[:length]]
    return Run(glyphs, run.size, run.order)


def _small_pages(text: list[Run], margins: list[_Column]) -> tuple[list[list[Run]], list[Run]]:
    """The text of each page of a condensed transcript, and the labels that give their order."""
    pages: list[list[Run]] = [[] for _ in margins]
    labels: dict[int, tuple[int, Run]] = {}
    above: list[Run] = []
    below: list[Run] = []
    for run in text:
        index = _margin_of(run, margins)
        box, pitch = margins[index].box, margins[index].pitch
        outside = -run.box.y_overlap(box) / pitch
        label = _PAGE_LABEL.fullmatch(run.text)
        if label and 0 < outside < _HEADER_LINES and index not in labels:
            labels[index] = int(label[1]), run
        elif outside < 0.2:
            pages[index].append(run)
        else:
            (above if run.box.top < min(m.box.top for m in margins) else below).append(run)
    # Some reporters fill a sheet down and then across, and others across and then down.
    labelled = len(labels) == len(margins)
    order = sorted(
        range(len(margins)),
        key=lambda at: labels[at][0] if labelled else margins[at].numbers[0].run.order,
    )
    in_order = [above, *(pages[at] for at in order), below]
    return [page for page in in_order if page], [_marked(run) for _, run in labels.values()]


def _margin_of(run: Run, margins: list[_Column]) -> int:
    """Of the nearest margins to its left, the one that it is most level with."""
    lefts = [margin.box.left for margin in margins]
    nearest = max((left for left in lefts if left < run.box.left + run.size), default=min(lefts))
    stacked = (at for at, left in enumerate(lefts) if abs(left - nearest) < 3 * run.size)
    return max(stacked, key=lambda at: run.box.y_overlap(margins[at].box))
