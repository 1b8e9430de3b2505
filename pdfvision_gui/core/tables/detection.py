"""Find the lines that make up each table: inside a ruled frame, or aligned in columns."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.tables.phrases import CAPTION, Content, Phrase, TextLine, levelled
from pdfvision_gui.core.tables.ruling import RuleGrid
from pdfvision_gui.core.text.flow import is_prose

INTRODUCES = re.compile(r"(?i)\b(?:follows?|following|below|table)\b")

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FOOTNOTE = re.compile(r"[(⁽]\w[)⁾]|[*†¹²³⁴-⁹]")
_NOTE = re.compile(r"(?i)(?:sources?|notes?)\b ?\d?[:.]")
# In ems.
_WIDEST_GAP = 4.5
_WIDEST_TEXT_GAP = 2.8
_WIDEST_HEADER_GAP = 1.6
_MOST_LINES_OF_LABELS = 7
_MOST_LINES_OF_ONE_CELL = 14
_MOST_HEADER_LINES = 8
_MOST_COLUMNS_OF_TEXT = 12


class TableLines(NamedTuple):
    """The lines of what may be a table, from top to bottom."""

    lines: Sequence[TextLine]
    frame: Box | None = None


def find_candidates(lines: Sequence[TextLine], ruling: RuleGrid) -> list[TableLines]:
    """`lines` are in reading order, which keeps a table apart from the column of text beside it."""
    found: list[TableLines] = []
    free = list(lines)
    frames = ruling.frames()
    for frame in sorted(frames, key=lambda frame: frame.area):
        inside = [line for line in free if frame.contains(*line.box.centre)]
        if inside and _is_whole_table(frame, inside, free, frames):
            kept = _without_title_and_notes(levelled(inside), frame, ruling)
            if sum(len(line.phrases) > 1 for line in kept) > 1:
                found.append(TableLines(kept, frame))
                rows = {row.start for line in kept for row in line.rows}
                free = [line for line in free if line.rows[0].start not in rows]
    taken = [candidate.frame for candidate in found if candidate.frame]
    free = _rejoined(free, ruling)
    aligned = [each for stretch in _stretches(free, taken) for each in _aligned(stretch)]
    found += _with_enclosed(aligned, free)
    whole = _with_detached_headers(found)
    return sorted(whole, key=lambda candidate: candidate.lines[0].rows[0].start)


def _with_detached_headers(candidates: list[TableLines]) -> list[TableLines]:
    """The upper tiers of a header may stand outside the frame, or line up with nothing below."""
    whole: list[TableLines] = []
    for candidate in sorted(candidates, key=lambda candidate: candidate.lines[0].box.top):
        lines = candidate.lines
        if whole and len(over := whole[-1].lines) < _MOST_HEADER_LINES:
            extent = Box.around(line.box for line in lines)
            is_over_values = all(
                not line.has_figures and extent.left + 2 * line.size < line.box.left < extent.right
                for line in over
            )
            is_close = 0 < lines[0].box.top - over[-1].box.top < 3 * lines[0].size
            if is_over_values and is_close and any(line.has_figures for line in lines):
                candidate = candidate._replace(lines=[*whole.pop().lines, *lines])
        whole.append(candidate)
    return whole


def _with_enclosed(candidates: list[TableLines], lines: list[TextLine]) -> Iterator[TableLines]:
    """Reading order may take a wordy corner of a table for a column of text: it goes back in."""
    taken: set[int] = set()
    for candidate in sorted(candidates, key=lambda candidate: -len(candidate.lines)):
        kept = [line for line in candidate.lines if line.rows[0].start not in taken]
        if not any(line.is_tabular for line in kept):
            continue
        own = {row.start for line in kept for row in line.rows}
        box = Box.around(line.box for line in kept).padded(2)
        enclosed = [
            line
            for line in lines
            if box.top < line.box.centre[1] < box.bottom
            if box.left < line.box.left and line.box.right < box.right
            if line.rows[0].start not in own and line.rows[0].start not in taken
        ]
        taken |= own | {row.start for line in enclosed for row in line.rows}
        yield TableLines(levelled([*kept, *enclosed]) if enclosed else kept)


def _is_whole_table(
    frame: Box, inside: list[TextLine], lines: list[TextLine], frames: list[Box]
) -> bool:
    """False for a frame around only the header, only the body, or this year's column."""
    em = inside[0].size
    reach = frame.padded(em)
    beside = [line for line in lines if line.box.x_overlap(frame) > 0 and line not in inside]
    over = [line for line in beside if 0 < frame.top - line.box.centre[1] < 3.5 * em]
    under = [line for line in beside if 0 < line.box.centre[1] - frame.bottom < 3.5 * em]
    is_header = len(inside) <= _MOST_HEADER_LINES and not any(line.has_figures for line in inside)
    if is_header and any(line.has_figures for line in under):
        return False
    opens_with_figures = next((line.has_figures for line in inside if line.is_tabular), False)
    if opens_with_figures and any(len(line.phrases) > 2 and not line.has_figures for line in over):
        return False
    for line in lines:
        if not line.has_figures or line.box.x_overlap(frame) <= 0:
            continue
        if frame.top < line.box.centre[1] < frame.bottom:
            if line.box.left < reach.left or line.box.right > reach.right:
                return False
        elif line.box.y_overlap(reach) > 0 and not any(
            f.contains(*line.box.centre) for f in frames
        ):
            return False
    return True


def _without_title_and_notes(lines: list[TextLine], frame: Box, ruling: RuleGrid) -> list[TextLine]:
    """A frame may enclose them too, in compartments as wide as itself."""

    def is_undivided(line: TextLine) -> bool:
        margin = line.size
        dividers = ruling.dividers(line.box.centre[1])
        return not any(frame.left + margin < x < frame.right - margin for x in dividers)

    celled = [
        index
        for index, line in enumerate(lines)
        if not is_undivided(line) or (line.is_tabular and not _starts_note(line))
    ]
    return lines[celled[0] : celled[-1] + 1] if celled else []


def _starts_note(line: TextLine) -> bool:
    return bool(CAPTION.match(line.text) or _NOTE.match(line.text))


def _rejoined(lines: list[TextLine], ruling: RuleGrid) -> list[TextLine]:
    """Columns of wordy cells pass for columns of a page, unless rules run across them."""
    stacks: dict[tuple[int, int], list[float]] = {}
    for rule in ruling.horizontal:
        stacks.setdefault((round(rule.start / 4), round(rule.end / 4)), []).append(rule.at)
    for (left, right), heights in stacks.items():
        for top, bottom in pairwise(heights if len(heights) > 2 else ()):
            band = Box(4 * left - 6, top, 4 * right + 6, bottom)
            inside = [
                line
                for line in lines
                if top < line.box.top + line.size / 2 < bottom
                and band.left < line.box.left
                and line.box.right < band.right
            ]
            if len(inside) > 1 and len(level := levelled(inside)) < len(inside):
                longest = max(sum(not line.has_figures for line in level), 1)
                if longest <= _MOST_LINES_OF_ONE_CELL:
                    at = lines.index(inside[0])
                    rest = [line for line in lines[at:] if line not in inside]
                    lines = [*lines[:at], *level, *rest]
    return lines


def _stretches(lines: list[TextLine], frames: list[Box]) -> list[list[TextLine]]:
    """Runs of lines that follow each other down the page.

    Reading order may leave a table after its header, for a column of text that ends over it.
    """

    def follows(upper: TextLine, lower: TextLine, widest_gap: float) -> bool:
        is_below = (
            lower.box.bottom > upper.box.top - lower.size and upper.gap_to(lower) <= widest_gap
        )
        return is_below and not any(upper.box.top < f.centre[1] < lower.box.top for f in frames)

    pieces: list[list[TextLine]] = []
    for line in lines:
        if pieces and follows(pieces[-1][-1], line, _WIDEST_HEADER_GAP):
            pieces[-1].append(line)
        else:
            pieces.append([line])
    stretches: list[list[TextLine]] = []
    for piece in sorted(pieces, key=lambda piece: piece[0].box.top):
        first, extent = piece[0], Box.around(line.box for line in piece[:3])
        over = [
            stretch
            for stretch in stretches[-_MOST_COLUMNS_OF_TEXT:]
            if stretch[-1].box.top < first.box.top and follows(stretch[-1], first, _WIDEST_GAP)
            if first.rows[0].start == stretch[-1].rows[-1].end + 1
            or any(line.box.x_overlap(extent) > 0 for line in stretch[-3:])
        ]
        if over:
            max(over, key=lambda stretch: stretch[-1].box.bottom).extend(piece)
        else:
            stretches.append(piece)
    return stretches


def _aligned(lines: list[TextLine]) -> Iterator[TableLines]:
    done = index = 0
    while index < len(lines):
        if not lines[index].is_tabular or _starts_note(lines[index]):
            index += 1
            continue
        if _is_masthead(lines, index):
            index += 1
            continue
        run = _GrowingTable(lines[index])
        end = run.extend(lines, index)
        if run.is_table:
            start = run.start_of_header(lines, index, done)
            yield TableLines(levelled(lines[start:end]))
            done = end
        index = end


def _is_masthead(lines: Sequence[TextLine], index: int) -> bool:
    """A statement's name on the left and the company's on the right, over a header."""
    line, below = lines[index], lines[index + 1 : index + 2]
    if len(line.phrases) != 2 or not below or below[0].has_figures or _YEAR.search(line.text):
        return False
    left, right = line.phrases
    are_long = all(p.is_words and p.box.width > 9 * line.size for p in line.phrases)
    is_wide = right.box.left - left.box.right > 6 * line.size
    has_header = below[0].box.left > left.box.left + line.size or len(below[0].phrases) > 2
    is_larger = line.size > 1.05 * below[0].size
    return are_long and is_wide and has_header and (line.gap_to(below[0]) > 0.5 or is_larger)


class _GrowingTable:
    """Lines with cells that follow each other, and the tests for what else belongs with them."""

    def __init__(self, first: TextLine) -> None:
        self._celled = [first]
        self._figured = [first] if first.has_figures else []
        self._extent = first.box

    @property
    def is_table(self) -> bool:
        first = self._celled[0]
        return len(self._celled) > 1 or (first.has_figures and _is_row_of_amounts(first))

    @property
    def _is_numeric(self) -> bool:
        """Its latest lines are rows of figures, rather than of words with a number among them."""
        if not self._figured:
            return False
        cells = [phrase for line in self._figured[-3:] for phrase in line.phrases[1:]]
        return 2 * sum(phrase.is_words for phrase in cells) < len(cells)

    @property
    def _values_left(self) -> float:
        """Where the columns after the labels start."""
        lines = self._figured[-8:] or self._celled[-8:]
        return min(line.phrases[min(1, len(line.phrases) - 1)].box.left for line in lines)

    def extend(self, lines: Sequence[TextLine], start: int) -> int:
        """Take in the lines after `start`, and return where the table ends."""
        end = start + 1
        for index in range(start + 1, len(lines)):
            above, line = lines[index - 1], lines[index]
            gap = above.gap_to(line)
            if gap > (_WIDEST_GAP if self._figured or line.has_figures else _WIDEST_TEXT_GAP):
                break
            if _starts_note(line) and not line.has_figures:
                break
            if line.is_tabular or self._is_lone_figure(line, gap):
                if self._starts_another(lines, index, end):
                    break
                self._add(line)
                end = index + 1
            elif self._is_title_size(lines, index) or self._interrupts(line, index - end):
                break
            elif end == index and self._wraps_last_row(above, line):
                end = index + 1
        return end

    def _add(self, line: TextLine) -> None:
        self._celled.append(line)
        if line.has_figures:
            self._figured.append(line)
        self._extent = Box.around([self._extent, line.box])

    def _is_lone_figure(self, line: TextLine, gap: float) -> bool:
        """An unlabelled total in a table of one column; not the page's number."""
        [first, *others] = line.phrases
        widest = _WIDEST_HEADER_GAP if first.text.isdecimal() else _WIDEST_TEXT_GAP
        if others or not first.is_figure or gap > widest or not self._figured:
            return False
        return any(
            phrase.is_figure and abs(phrase.box.right - first.box.right) < 0.6 * line.size
            for above in self._figured[-3:]
            for phrase in above.phrases
        )

    def _starts_another(self, lines: Sequence[TextLine], index: int, end: int) -> bool:
        line, last = lines[index], self._celled[-1]
        apart = max(a.gap_to(b) for a, b in pairwise(lines[end - 1 : index + 1]))
        if line.box.x_overlap(self._extent) <= 0 and apart > 0:
            return bool(self._figured)
        if line.has_figures and not _has_only_years_and_marks(line):
            return bool(self._figured) and apart > 1 and _are_misaligned(self._figured[-1], line)
        if not self._is_numeric:
            return apart > 1 and _are_misaligned(last, line) and not self._heads(lines, index)
        heads = [phrase for phrase in line.phrases if phrase.box.right > self._values_left]
        figures = [p.box for above in self._figured[-3:] for p in above.phrases if p.is_figure]
        is_clear = not any(p.box.x_overlap(box) > -line.size for p in heads for box in figures)
        has_words = any(phrase.is_words for phrase in self._figured[-1].phrases[1:])
        is_lower_case = all(phrase.text[:2].islower() for phrase in heads)
        if (apart < 0.5 and is_lower_case) or (apart < 1.5 and is_clear and has_words):
            return False  # Wordy cells that wrap.
        if not heads or not self._heads(lines, index):
            return apart > 1.5
        # A row of words, such as "Maturity 2031 2030", has a plain label and follows closely.
        labelled = len(heads) < len(line.phrases) and not is_unit_line(line.phrases[0].text)
        first = self._celled.index(self._figured[0])
        names = {p.text for other in self._celled[:first] for p in other.phrases if p.is_words}
        if len(heads) > 1 and all(phrase.text in names for phrase in heads):
            return True  # The same header again.
        dated = any(_YEAR.search(phrase.text) for phrase in heads)
        if labelled and not line.bold:
            return apart > (0.9 if dated else 1.4)
        return dated or apart > 0.7 or (index > end and len(heads) > 1 and not labelled)

    @staticmethod
    def _heads(lines: Sequence[TextLine], index: int) -> bool:
        return any(line.has_figures for line in lines[index + 1 : index + 2 * _MOST_HEADER_LINES])

    def _is_title_size(self, lines: Sequence[TextLine], index: int) -> bool:
        """Headers are often smaller than the rows, so the lines after it count too."""
        others = *self._celled, *(line for line in lines[index + 1 : index + 4] if line.has_figures)
        return lines[index].size > 1.25 * max(other.size for other in others)

    def _interrupts(self, line: TextLine, since_cells: int) -> bool:
        """A sentence, across which no table goes on."""
        text, box = line.text, line.box
        in_later_cell = box.left > self._celled[-1].phrases[0].box.right
        if since_cells >= (_MOST_LINES_OF_ONE_CELL if in_later_cell else _MOST_LINES_OF_LABELS):
            return True
        if not is_prose(text) or (in_later_cell and not self._is_numeric):
            return False
        is_small = line.size < 0.95 * self._celled[-1].size
        if _FOOTNOTE.match(text) and (is_small or text.endswith(".")):
            return True
        if text.endswith(":") and INTRODUCES.search(text):
            return True
        # A label may run in among the figures, but not nearly to their end.
        left = self._values_left
        if not self._figured and box.left < self._extent.left - 2 * line.size:
            left = self._extent.left  # So far there are only headers, and no column of labels.
        share = 0.05 if text.endswith(".") or not self._goes_with_figures else 0.7
        return box.left < left and box.right > left + share * (self._extent.right - left)

    @property
    def _goes_with_figures(self) -> bool:
        return self._is_numeric or any(p.content is Content.DATE for p in self._celled[-1].phrases)

    def _wraps_last_row(self, above: TextLine, line: TextLine) -> bool:
        if above.gap_to(line) > 0.5 or abs(line.size - above.size) > 0.1 * above.size:
            return False
        in_later_cell = line.box.left > self._celled[-1].phrases[0].box.right
        goes_on = line.text.lstrip("(")[:1].islower() and not is_unit_line(line.text)
        return above.gap_to(line) < -0.3 or goes_on or (in_later_cell and not self._is_numeric)

    def start_of_header(self, lines: Sequence[TextLine], first: int, limit: int) -> int:
        """Lines of one phrase over the first with cells may be headers that span columns."""
        start, has_figures = first, lines[first].has_figures
        for index in range(first - 1, max(limit, first - _MOST_HEADER_LINES) - 1, -1):
            line, below = lines[index], lines[index + 1]
            gap = line.gap_to(below)
            opens_body = start == first and has_figures
            if gap > _WIDEST_HEADER_GAP or _starts_note(line) or _ends_caption(lines, index):
                break
            if line.size > 1.25 * max(below.size, self._celled[-1].size):
                break
            if any(map(self._stands_over_values, line.phrases)) and not self._is_title(line):
                start = index
            elif opens_body and self._is_label(line):
                # A section's name or a label's first line belongs to the body, under any header.
                is_alike = line.bold == below.bold and abs(line.box.left - below.box.left) < 1
                if line.text.endswith(":") or (gap < 0.3 and (is_alike or below.text[0].islower())):
                    first = start = index
            elif gap > 0.5 or start - index > 1 or not self._is_label(line):
                break
        return start

    def _is_label(self, line: TextLine) -> bool:
        fits = self._extent.left - 2 * line.size < line.box.left
        return fits and line.box.right < self._values_left and not INTRODUCES.search(line.text)

    def _stands_over_values(self, phrase: Phrase) -> bool:
        """It does not merely run there from among the labels."""
        box, em, left = phrase.box, self._celled[0].size, self._values_left
        if box.left < self._extent.left + 2 * em or box.left > self._extent.right:
            return False
        if phrase.text.endswith((".", ":")) and is_prose(phrase.text):
            return False
        if box.width < 12 * em:
            return box.right > left - em
        return box.left > left - 0.3 * box.width and len(phrase.text) < 90

    def _is_title(self, line: TextLine) -> bool:
        """It is centred over the labels as well as the figures."""
        off_centre = abs(line.box.centre[0] - self._extent.centre[0])
        values_centre = (self._values_left + self._extent.right) / 2
        off_values = abs(line.box.centre[0] - values_centre)
        is_centred = off_centre < 2 * line.size and off_centre < off_values
        over_one_column = any(
            abs(phrase.box.centre[0] - line.box.centre[0]) < 0.5 * line.size
            and line.box.width < phrase.box.width + 4 * line.size
            for phrase in self._celled[0].phrases
        )
        return len(line.phrases) == 1 and is_centred and not over_one_column


def _is_row_of_amounts(line: TextLine) -> bool:
    """Plain numbers after some words are more often a page's or an equation's."""
    label, *values = line.phrases
    are_amounts = any(re.search(r"[$€£¥%]|\d[,.]\d", value.text) for value in values)
    return label.is_words and are_amounts and all(value.is_figure for value in values)


def _has_only_years_and_marks(line: TextLine) -> bool:
    """A header such as "2023 (1)  2022", whose footnote mark looks like a negative number."""
    figures = [phrase.text for phrase in line.phrases[1:] if phrase.is_figure]
    return 2 * len(figures) < len(line.phrases) - 1 and all(
        re.fullmatch(r"\(\d\)", text) for text in figures
    )


def _are_misaligned(one: TextLine, other: TextLine) -> bool:
    """Most cells of the shorter line stand under none of the other's, or under two."""
    short, long = sorted((one.phrases, other.phrases), key=len)
    if sum(abs(a.box.left - b.box.left) < 0.5 for a in short for b in long) == len(short):
        return False
    under = [sum(a.box.x_overlap(b.box) > 0 for b in long) for a in short[1:]]
    return 2 * sum(count != 1 for count in under) > len(under) or (
        bool(under) and sum(short[0].box.x_overlap(b.box) > 0 for b in long) > 2
    )


def _ends_caption(lines: Sequence[TextLine], index: int) -> bool:
    """The line is the second or third of a caption."""
    for upper in range(index - 1, max(index - 3, -1), -1):
        line, below = lines[upper], lines[upper + 1]
        if line.gap_to(below) > 0.5 or abs(line.size - below.size) > 0.05 * line.size:
            break
        if CAPTION.match(line.text):
            return line.bold == below.bold and line.box.width > 0.8 * below.box.width
    return False
