"""Stack the lines of a table's header into cells, each over the columns that it spans."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.tables.columns import Columns, parted
from pdfvision_gui.core.tables.phrases import (
    Content,
    Phrase,
    PhraseReader,
    TextLine,
    content_of,
    joined,
)
from pdfvision_gui.core.tables.ruling import RuleGrid

_NOTE_MARK = re.compile(r" ?(?:[(⁽]\w[)⁾]|[*¹²³⁴-⁹])")
_CHANGE = re.compile(r"(?i)\b(?:change|growth|increase|decrease)\b")
_PERIOD = re.compile(r"(?i)(?:19|20)\d\d|\b(?:ended|ending|fiscal|quarter|december|june)\b")


@dataclass(slots=True, eq=False)
class DraftCell:
    """A cell while the table is put together."""

    phrases: list[Phrase]
    columns: range
    rows: range = range(0)

    @property
    def box(self) -> Box:
        phrases = self.phrases
        return Box.around(phrase.box for phrase in phrases) if phrases[1:] else phrases[0].box

    @property
    def text(self) -> str:
        return joined(phrase.text for phrase in self.phrases)


class HeaderStack:
    """Builds the header's cells from its lowest line upward."""

    def __init__(self, columns: Columns, ruling: RuleGrid, reader: PhraseReader) -> None:
        self._columns, self._ruling, self._reader = columns, ruling, reader
        self._cells: list[DraftCell] = []
        self._top: list[DraftCell | None] = [None] * len(columns)
        """The highest cell so far over each column."""
        self._extents = list(columns.ink)
        """Each column's figures together with its own header."""

    def cells(self, lines: Sequence[TextLine], body_top: float) -> list[DraftCell]:
        """With their rows, of which there are as many as the deepest column needs."""
        for line in reversed(lines):
            phrases = [part for phrase in line.phrases for part in self._apart(phrase, line.size)]
            spans = self._spans(phrases, line, body_top)
            if line is lines[0] and len(spans) == 1 and spans[0].start and is_unit_line(line.text):
                # Set flush right over the whole header, it is not for the last column alone.
                spans = [range(1, len(self._columns))]
            for phrase, span in zip(phrases, spans, strict=True):
                self._add(phrase, span, line)
        self._share_with_unnamed()
        return _with_rows(self._cells)

    def _share_with_unnamed(self) -> None:
        """One header, such as "Change", may stand over both an amount and its percentage."""
        ink = self._columns.ink
        for index in range(2, len(ink)):
            if not any(index in cell.columns for cell in self._cells):
                for cell in self._cells:
                    if cell.columns.stop == index and cell.box.right > ink[index - 1].right + 2:
                        cell.columns = range(cell.columns.start, index + 1)

    def _add(self, phrase: Phrase, span: range, line: TextLine) -> None:
        below = self._top[span.start]
        if below and below.phrases[0].box.y_overlap(phrase.box) > 0.6 * phrase.box.height:
            level = sum(p.box.y_overlap(phrase.box) > 0.6 * p.box.height for p in below.phrases)
            below.phrases.insert(level, phrase)
            return
        if below and below.columns == span and not self._is_ruled_off(phrase, below):
            below.phrases.insert(0, phrase)
        else:
            self._cells.append(cell := DraftCell([phrase], span))
            for index in span:
                self._top[index] = cell
        if len(span) == 1:
            self._extents[span.start] = Box.around([self._extents[span.start], phrase.box])

    def _is_ruled_off(self, phrase: Phrase, below: DraftCell) -> bool:
        x, y = phrase.box.centre
        rules = self._ruling.rules_between(y, below.phrases[0].box.centre[1])
        # A line as long as the words only underlines them, unless years stand under it.
        is_over_date = not below.phrases[0].is_words
        return any(
            rule.covers(x) and (abs(rule.end - rule.start - phrase.box.width) > 2 or is_over_date)
            for rule in rules
        )

    def _names(self, index: int) -> bool:
        """Whether the column has a header yet, other than a unit line across several."""
        cell = self._top[index]
        return cell is not None and (len(cell.columns) == 1 or not _is_aside(cell.text))

    def _apart(self, phrase: Phrase, em: float) -> list[Phrase]:
        """Headers that stand so close as to have become one phrase, each by itself again."""
        covered = self._columns.covered(phrase.box)
        if len(covered) < 2 or _is_aside(phrase.text) or not covered.start:
            return [phrase]
        parts = parted(phrase, self._columns, self._reader)
        below = self._top[self._columns.at(phrase.box.centre[0])]
        if len(parts) < 2 or (below and not _is_aside(below.text) and len(below.columns) > 1):
            return [phrase]
        if below and self._is_centred_over(phrase, below, em):
            return [phrase]
        if (underlined := self._underlined(phrase, [phrase], em)) and below and len(underlined) > 1:
            return [phrase]
        extents = [self._extents[self._columns.covered(part.box).start] for part in parts]
        # The more parts line up, the less likely it is that they do so by chance.
        slack = (0.25 if len(parts) < 4 else 0.7) * em
        aligned = all(
            abs(part.box.right - extent.right) < slack
            or abs(part.box.centre[0] - extent.centre[0]) < slack
            for part, extent in zip(parts, extents, strict=True)
        )
        spaced = all(b.box.left - a.box.right > 0.55 * em for a, b in pairwise(parts))
        is_lowest = not any(map(self._names, covered))
        dividers = self._ruling.dividers(phrase.box.centre[1])
        # Columns that have no other name than this phrase share it, if a rule or a frame says so.
        is_shared = bool(dividers) or self._underlined(phrase, [phrase], em) == covered
        return parts if aligned or spaced or (is_lowest and not is_shared) else [phrase]

    @staticmethod
    def _is_centred_over(phrase: Phrase, below: DraftCell, em: float) -> bool:
        offset = abs(phrase.box.centre[0] - below.phrases[0].box.centre[0])
        return len(below.columns) > 1 and offset < 0.5 * em

    def _spans(self, phrases: list[Phrase], line: TextLine, body_top: float) -> list[range]:
        covered = [self._columns.covered(phrase.box) for phrase in phrases]
        # The labels take one column or two.
        rounds = self._in_equal_groups(phrases, covered, 1) or self._in_equal_groups(
            phrases, covered, 2
        )
        spans: list[range] = []
        for index, phrase in enumerate(phrases):
            start = spans[-1].stop if spans else min(1, covered[index].start)
            end = covered[index + 1].start if covered[index + 1 :] else len(self._columns)
            free = range(start, end)
            span = self._boxed(phrase, phrases, free, line.size)
            underlined = self._underlined(phrase, phrases, line.size, body_top)
            if span and underlined and len(underlined) < len(span):
                span = underlined
            if (
                not span
                and not covered[index].start
                and phrase.box.left < self._columns.ink[0].centre[0]
            ):
                span = range(1)
            span = span or self._stacked(phrase, phrases, line.size) or underlined
            span = span or rounds.get(phrase)
            span = span or self._by_position(phrase, phrases[index + 1 :], free, line)
            span = self._without_years(span) if _CHANGE.search(phrase.text) else span
            spans.append(range(max(span.start, min(start, span[-1])), span.stop))
        return self._over_whole_groups(spans)

    def _boxed(self, phrase: Phrase, phrases: list[Phrase], free: range, em: float) -> range | None:
        """The columns between the vertical rules on either side, if it is alone there."""
        x, y = phrase.box.centre
        dividers = self._ruling.dividers(y)
        edges = self._columns.edges
        if not any(edges[0] < divider < edges[-1] for divider in dividers):
            return None
        left = max((divider for divider in dividers if divider < x), default=edges[0] - 1)
        right = min((divider for divider in dividers if divider > x), default=edges[-1] + 1)
        if sum(left < other.box.centre[0] < right for other in phrases) > 1:
            return None
        span = self._columns.within(left, right)
        own = self._columns.covered(phrase.box)
        if len(span) > 1 and not self._columns.are_ruled_apart(span, self._ruling):
            # Rules may stand only between groups of columns, and it may head one of a group.
            is_centred = abs(x - (left + right) / 2) < em
            if not is_centred or (len(own) == 1 and self._heads_one(phrase, own.start, free, em)):
                return None
        has_rule_after_labels = span.start > 0 or len(span) == 1
        return span if has_rule_after_labels else None

    def _stacked(self, phrase: Phrase, phrases: list[Phrase], em: float) -> range | None:
        """It is an earlier line of a header that spans, as "Three months" over "ended June 30"."""
        below = self._top[self._columns.at(phrase.box.centre[0])]
        if not below or len(below.columns) < 2 or self._is_ruled_off(phrase, below):
            return None
        siblings = {cell for cell in self._top if cell and _unnumbered(cell) == _unnumbered(below)}
        if len({cell.text for cell in siblings}) > 2:
            return None  # One name over "Level 1", "Level 2" and "Level 3".
        first = below.phrases[0].box
        centred = abs(first.centre[0] - phrase.box.centre[0]) < 0.5 * em
        shared = sum(self._columns.at(p.box.centre[0]) in below.columns for p in phrases) > 1
        is_next = first.top - phrase.box.bottom < 0.7 * em and not _is_aside(below.text)
        return below.columns if centred and is_next and not shared else None

    def _underlined(
        self, phrase: Phrase, phrases: list[Phrase], em: float, body_top: float = float("inf")
    ) -> range | None:
        """The columns over which the rule under it runs, if it has that rule to itself."""
        x, y = phrase.box.centre
        below = self._top[self._columns.at(x)]
        floor = below.phrases[0].box.centre[1] if below else body_top + 0.5 * em
        rules = self._ruling.rules_between(y, min(floor, phrase.box.bottom + em))
        rule = next((rule for rule in rules if rule.covers(x)), None)
        if not rule or sum(rule.covers(other.box.centre[0]) for other in phrases) > 1:
            return None
        span = self._columns.within(rule.start, rule.end)
        own = self._columns.covered(phrase.box)
        is_centred = abs(x - (rule.start + rule.end) / 2) < 0.12 * (rule.end - rule.start) + em
        if (
            not is_centred
            and min(phrase.box.left - rule.start, rule.end - phrase.box.right) > 2.5 * em
        ):
            return None
        # A rule across the labels too closes the header, and a short one only underlines words.
        if (
            not span
            or (span.start == 0 < own.start)
            or rule.end - rule.start < phrase.box.width + 2
        ):
            return None
        return span

    def _in_equal_groups(
        self, line: list[Phrase], covered: list[range], first: int
    ) -> dict[Phrase, range]:
        """Where the lower headers repeat, each round has one phrase, however that is aligned."""
        phrases = [p for p, span in zip(line, covered, strict=True) if span.start >= first]
        names = [_NOTE_MARK.sub("", cell.text) if cell else "" for cell in self._top[first:]]
        width, rest = divmod(len(names), len(phrases) or 1)
        if rest or width < 2 or len(phrases) < 2 or not all(names):
            return {}
        if names[width:] != names[:-width] or len({phrase.text for phrase in phrases}) < 2:
            return {}
        groups = [range(start, start + width) for start in range(first, len(self._top), width)]
        inside = all(
            Box.around(self._extents[index] for index in group).x_overlap(phrase.box) > 0
            for group, phrase in zip(groups, phrases, strict=True)
        )
        return dict(zip(phrases, groups, strict=True)) if inside else {}

    def _by_position(
        self, phrase: Phrase, following: list[Phrase], free: range, line: TextLine
    ) -> range:
        own, extents = self._columns.covered(phrase.box), self._extents
        if len(own) == 1 and len(years := self._years_from(own.start, free)) > 1:
            return years
        if len(own) == 1 and self._heads_one(phrase, own.start, free, line.size):
            return own
        end = free.stop
        while following and end > own.stop and _is_nearer(extents[end - 1], following[0], phrase):
            end -= 1
        runs = [
            range(first, last)
            for first in range(min(free.start, own.start), own.start + 1)
            for last in range(own.stop, max(end, own.stop) + 1)
        ]

        def off_centre(run: range) -> float:
            return abs((extents[run[0]].left + extents[run[-1]].right) / 2 - phrase.box.centre[0])

        # The widest run of columns over which it is centred.
        tolerance = max(min(map(off_centre, runs)) + 0.2 * line.size, 1.2 * line.size)
        return max((run for run in runs if off_centre(run) <= tolerance), key=len)

    def _is_year(self, index: int) -> bool:
        cell = self._top[index]
        return bool(cell and content_of(cell.text) is Content.DATE)

    def _without_years(self, span: range) -> range:
        """A change is worked out from the years before it, and does not stand over them."""
        return range(next((i for i in span if not self._is_year(i)), span.start), span.stop)

    def _years_from(self, first: int, free: range) -> range:
        """A name may stand over only the first of the years that it is for."""
        if first - 1 in free and self._is_year(first - 1):
            return range(0)
        others = (index for index in range(first, free.stop) if not self._is_year(index))
        return range(first, next(others, free.stop))

    def _heads_one(self, phrase: Phrase, index: int, free: range, em: float) -> bool:
        column, box, below = self._extents[index], phrase.box, self._top[index]
        if len(free) > 1 and is_unit_line(phrase.text) and not below:
            return False
        if not below or not self._names(index):
            return True
        # One name over a run of years or levels, as opposed to "December 31," over each of them.
        run = [
            cell for at in (index - 1, index, index + 1) if at in free and (cell := self._top[at])
        ]
        if len({cell.text for cell in run}) == 3 and len(set(map(_unnumbered, run))) == 1:
            return False
        if self._is_ruled_off(phrase, below) or below.box.top - box.bottom > em:
            return False
        offsets = box.centre[0] - column.centre[0], box.right - column.right, box.left - column.left
        fits = column.x_overlap(box) > 0.8 * box.width or min(map(abs, offsets)) < 0.8 * em
        return fits and (below.text[0].islower() or not _PERIOD.search(phrase.text))

    def _over_whole_groups(self, spans: list[range]) -> list[range]:
        """A header stands over whole groups of the columns under it, unless another shares one."""
        for cell in dict.fromkeys(self._top):
            if cell and len(group := cell.columns) > 1 and not _is_aside(cell.text):
                over = [index for index, span in enumerate(spans) if _overlap(span, group)]
                if len(over) == 1:
                    span = spans[over[0]]
                    spans[over[0]] = range(min(span.start, group.start), max(span.stop, group.stop))
        return spans


def _is_aside(text: str) -> bool:
    """Such as "(In millions)" or "(Unaudited)", which says nothing of how columns are grouped."""
    return text.startswith("(") or is_unit_line(text)


def _unnumbered(cell: DraftCell) -> str:
    return re.sub(r"[\d*]", "", cell.text)


def _is_nearer(column: Box, phrase: Phrase, than: Phrase) -> bool:
    x = column.centre[0]
    return abs(phrase.box.centre[0] - x) < 0.8 * abs(than.box.centre[0] - x)


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _with_rows(upward: list[DraftCell]) -> list[DraftCell]:
    """Each cell starts under those over it, and reaches down to the next or to the body."""
    cells = upward[::-1]
    starts: list[int] = []
    for index, cell in enumerate(cells):
        over = (starts[at] for at in range(index) if _overlap(cells[at].columns, cell.columns))
        starts.append(max(over, default=-1) + 1)
    for index, cell in enumerate(cells):
        later = range(index + 1, len(cells))
        under = (starts[at] for at in later if _overlap(cells[at].columns, cell.columns))
        cell.rows = range(starts[index], min(under, default=max(starts) + 1))
    return cells
