"""Find where the table around a line starts and ends."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.declarations import declaration_in, is_unit_line
from pdfvision_gui.core.tables.sheet import Line, Phrase, Sheet, Value
from pdfvision_gui.core.text.flow import is_prose

_WIDEST_GAP = 4.5
_WIDEST_HEADER_GAP = 1.6
_WIDEST_TITLE_GAP = 2.7
_MOST_LINES_WITHOUT_FIGURES = 6
_MOST_HEADER_LINES = 12
_MOST_TITLE_LINES = 6
_LONGEST_HEADER = 90
_CAPTION = re.compile(
    r"(?i)(?:table|figure|tabelle|tab\.|tableau|exhibit|schedule|表|לוח):? ?\w{0,2}\W?\d"
)
_UNIT_NOTE = re.compile(
    r"(?i)(?:(?:notes?:|\*) ?(?:all )?|all )(?:\w+ )?(?:figures|amounts|values|numbers|data) "
    r"(?:are )?(?:\w+ )?in "
)
_INTRODUCES = re.compile(r"(?i)\b(?:follows?|following|below|table)\b")


@dataclass(frozen=True, eq=False)
class Table:
    """Each part runs from top to bottom."""

    sheet: Sheet
    above: Sequence[Line]
    """All that the page has over the header."""
    header: Sequence[Line]
    body: Sequence[Line]
    below: Sequence[Line]

    @cached_property
    def values(self) -> list[Value]:
        return [value for line in self.body for value in line.values]

    @property
    def has_currency(self) -> bool:
        return any(value.amount.unit.currency for value in self.values)

    @cached_property
    def columns(self) -> list[Box]:
        """The width of each column of figures, from left to right."""
        columns: list[Box] = []
        # The fullest lines first: a figure that is centred over two columns must not join them.
        lines = sorted(self.body, key=lambda line: -len(line.values))
        figures = (value.box for line in lines for value in line.values)
        for cell in (*figures, *(blank for line in lines for blank in line.blanks)):
            shared = [index for index, box in enumerate(columns) if box.x_overlap(cell) > 0.5]
            if not shared:
                columns.append(cell)
            elif len(shared) == 1:
                columns[shared[0]] = Box.around([columns[shared[0]], cell])
        return sorted(columns)

    def column_of(self, box: Box) -> int:
        return max(range(len(self.columns)), key=lambda index: self.columns[index].x_overlap(box))

    @cached_property
    def zone(self) -> _Zone:
        return _Zone(self.body)

    @cached_property
    def title(self) -> list[Line]:
        """The heading, unit line or sentence that leads into the table."""
        title: list[Line] = []
        edge = (self.header or self.body)[0]
        for block in _blocks_upward(self.above):
            if block[-1].gap_to(edge) > _WIDEST_TITLE_GAP or any(line.is_data for line in block):
                break
            if _CAPTION.match(block[0].text) and len(block) <= 2 * _MOST_TITLE_LINES:
                return block + title
            if len(block) + len(title) > _MOST_TITLE_LINES or sum(map(_is_running, block)) > 3:
                ending = block[-2:] if _is_running(block[-1]) else block[-3:]
                text = " ".join(line.text for line in ending)
                leads_in = _INTRODUCES.search(text) or not text.endswith(".")
                return ending + title if leads_in and not title else title
            # Over a sentence that leads in, only a heading still belongs to the table.
            if title and _is_running(edge) and block[-1].text.endswith("."):
                break
            title[:0], edge = block, block[0]
            only_explains = is_unit_line(edge.text) or edge.text.startswith("(")
            if _CAPTION.match(edge.text) or not (only_explains or _ends_sentence(block[-1])):
                break
        return title

    @cached_property
    def caption(self) -> list[Line]:
        """Papers name a table underneath it, and statisticians give its unit there."""
        first = next(iter(self.below), None)
        if not first or first.gap_to(self.body[-1]) > 3:
            return []
        if not _CAPTION.match(first.text) or any(_CAPTION.match(line.text) for line in self.title):
            notes = takewhile(lambda line: not line.is_data, self.below[:3])
            return [line for line in notes if _UNIT_NOTE.match(line.text)]
        block = first.rows[0].block
        return list(takewhile(lambda line: line.rows[0].block == block, self.below[:4]))

    @property
    def opens_page(self) -> bool:
        """Nothing but a running header stands over it, so it may go on from the page before."""
        return len(self.above) <= 4 and not any(
            line.is_data or _ends_sentence(line) or _is_new_title(line) for line in self.above
        )


class _Zone:
    """Where the figures of some lines stand, and where their labels."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.extent = Box.around(line.box for line in lines)
        self.figures = Box.around(
            box for line in lines for box in (*line.blanks, *(value.box for value in line.values))
        )
        self.em = min(line.size for line in lines)

    def heads(self, phrase: Phrase) -> bool:
        """It stands over the figures, and does not merely run there from among the labels."""
        box, figures = phrase.box, self.figures
        has_labels = figures.left - self.extent.left > 3 * self.em
        if has_labels and box.left < self.extent.left + 2 * self.em:
            return False
        if box.width < 12 * self.em:
            return box.x_overlap(figures) > -(2 if has_labels else 5) * self.em
        over = box.x_overlap(figures) > 0 and box.left > figures.left - 0.4 * box.width
        return over and len(phrase.text) < _LONGEST_HEADER

    def is_header(self, line: Line) -> bool:
        return not line.is_data and any(map(self.heads, line.phrases))

    def is_title(self, line: Line) -> bool:
        """Capitals centred over the labels as well as the figures."""
        centred = abs(line.box.centre[0] - self.extent.centre[0]) < 2 * self.em
        return (
            centred and len(line.phrases) == 1 and bool(re.match(r"[A-Z]{4,} [A-Z]{2}", line.text))
        )

    def is_break(self, line: Line) -> bool:
        """A caption or a sentence, across which no table goes on."""
        if line.is_data:
            return False
        text = line.text
        if _CAPTION.match(text) or (text.endswith(":") and _INTRODUCES.search(text)):
            return True
        # A label may run in among the figures, but not nearly to their end.
        reach = self.figures.left + (0 if text.endswith(".") else 0.7 * self.figures.width)
        return any(
            phrase.box.right > reach and is_prose(phrase.text) and not self.heads(phrase)
            for phrase in line.phrases
            if phrase.box.left < self.figures.left
        )


def table_around(sheet: Sheet, index: int) -> Table | None:
    """The table that holds the layer's row with this index, if that is a row of figures."""
    own = sheet.line(index)
    if not own.values:
        return None
    row = own.rows[0]
    body: Sequence[Line] = [own]
    # One line may fill few of the columns, so the first pass only finds how wide the table is.
    for _ in range(2):
        zone = _Zone(body)
        lines = sheet.lines_across(row.angle, zone.extent)
        at = next(position for position, line in enumerate(lines) if row in line.rows)
        first = at - _reach(lines[at::-1], zone, upward=True)
        last = at + _reach(lines[at:], zone, upward=False)
        body = lines[first : last + 1]
    top = first - _header_height(lines[first::-1], _Zone(body))
    if _is_lone_number(own) and own.size < 0.75 * max(line.size for line in body if line.values):
        return None  # On the axis of a chart beside the table.
    # A page number, or the number of an equation, has no others under it and no header.
    if top == first and len(own.values) == 1 and sum(bool(line.values) for line in body) < 2:
        return None
    return Table(sheet, lines[:top], lines[top:first], body, lines[last + 1 :])


def _is_lone_number(line: Line) -> bool:
    return len(line.values) == 1 and not line.phrases and not line.blanks


def _reach(lines: Sequence[Line], zone: _Zone, *, upward: bool) -> int:
    """How many lines after the first belong to the same body."""
    reached = without_figures = 0
    for index, line in enumerate(lines[1:], 1):
        gap = line.gap_to(lines[index - 1])
        lone = _is_lone_number(line) or _is_lone_number(lines[index - 1])
        if gap > (_WIDEST_HEADER_GAP if lone else _WIDEST_GAP):
            break
        if zone.is_header(line) and not _is_subheading(lines, index, zone):
            return index - 1 if upward else reached
        without_figures = 0 if line.is_data else without_figures + 1
        if zone.is_break(line) or without_figures > _MOST_LINES_WITHOUT_FIGURES:
            break
        # A label may start on the line above its figures, or end on the line below.
        if line.is_data or (without_figures == 1 and gap < 0.5):
            reached = index
    return reached


def _is_subheading(lines: Sequence[Line], index: int, zone: _Zone) -> bool:
    """A single phrase between rows of figures: a section's name, or a cell that wraps."""
    line = lines[index]
    heads = [phrase for phrase in line.phrases if zone.heads(phrase)]
    neighbours = lines[index - 1], *lines[index + 1 : index + 2]
    enclosed = len(neighbours) == 2 and all(line.gap_to(other) < 1.5 for other in neighbours)
    dated = bool(re.search(r"(?:19|20)\d\d", heads[0].text))
    beyond = lines[index + 1 : index + 3]
    if len(heads) > 1 or dated or not enclosed or zone.is_header(lines[index + 1]):
        return False
    return any(len(other.values) > 1 for other in beyond)


def _header_height(upward: Sequence[Line], zone: _Zone) -> int:
    """How many lines over the first, which is the body's, are the header."""
    height = 0
    for index, line in enumerate(upward[1 : _MOST_HEADER_LINES + 1], 1):
        gap = line.gap_to(upward[index - 1])
        if line.is_data or _CAPTION.match(line.text) or zone.is_break(line):
            break
        if gap > (_WIDEST_HEADER_GAP if height or _is_lone_number(upward[0]) else _WIDEST_GAP):
            break
        if _ends_sentence(line) or _goes_on_from_caption(upward[index:]) or zone.is_title(line):
            break
        if height and line.size > 1.25 * max(upward[height].size, zone.em):
            break
        if not zone.is_header(line):
            # The heading of the labels may take lines of its own between those of the columns.
            if index - height > 1 or gap > 0.5:
                break
        elif len(line.phrases) == 1 and is_unit_line(line.text):
            over = upward[index + 1 : index + 2]
            if height or not over or not zone.is_header(over[0]):
                break
            height = index
        else:
            height = index
    return height


def _goes_on_from_caption(upward: Sequence[Line]) -> bool:
    for line, over in pairwise(upward[:3]):
        if len(line.phrases) > 1 or line.rows[0].block != over.rows[0].block:
            break
        if _CAPTION.match(over.text):
            return True
    return False


def _blocks_upward(lines: Sequence[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in reversed(lines):
        if blocks and line.gap_to(blocks[-1][0]) < 0.6:
            blocks[-1].insert(0, line)
        else:
            blocks.append([line])
    return blocks


def _is_running(line: Line) -> bool:
    return len(line.text) > 60 and is_prose(line.text)


def _ends_sentence(line: Line) -> bool:
    if not line.text.endswith((".", ":")):
        return False
    if len(line.phrases) > 2:
        # Columns of prose may stand side by side over a wide table.
        return is_prose(line.phrases[-1].text) and line.phrases[-1].text[0].islower()
    return _is_running(line) or line.text[:1].islower()


def _is_new_title(line: Line) -> bool:
    named = _CAPTION.match(line.text) or declaration_in(line.text).scales
    return bool(named) and not re.search(r"(?i)\bcont(?:inued|d)\b", line.text)
