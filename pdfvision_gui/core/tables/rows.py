"""Gather the lines of a table's body into rows, whose cells may wrap or span."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.tables.columns import Columns, parted
from pdfvision_gui.core.tables.headers import DraftCell
from pdfvision_gui.core.tables.phrases import LIST_MARK, Phrase, PhraseReader, TextLine
from pdfvision_gui.core.tables.ruling import RuleGrid
from pdfvision_gui.core.text.scripts import is_unspaced

_BREAKS_OFF = re.compile(
    r"(?:[,;&/(–—]|\w-|\b(?:and|or|of|for|in|on|to|from|by|the|with|at|as|per|before|after|"
    r"und|der|von))$"
)
_PARTICLES = ("の", "を", "に", "及")
# In ems.
_WIDEST_LEADING = 0.6
_INTERLEAVED = -0.3


class DraftRow:
    """One or more lines, with what they hold in each column."""

    def __init__(self, line: TextLine, cells: dict[int, DraftCell]) -> None:
        self.lines, self.cells = [line], cells
        self.figures = {index for index, cell in cells.items() if index and _is_value(cell)}

    @property
    def box(self) -> Box:
        return Box.around(line.box for line in self.lines) if self.lines[1:] else self.lines[0].box

    def take(self, other: DraftRow) -> None:
        self.lines += other.lines
        self.figures |= other.figures
        for index, cell in other.cells.items():
            own = next((c for c in self.cells.values() if index in c.columns), None)
            if own and (index in self.cells or not _is_value(cell)):
                own.phrases += cell.phrases
            else:
                self.cells[index] = cell
        # A label's first line may run over a column in which its last has a figure.
        starts = sorted(self.cells)
        for start, following in pairwise(starts):
            cell = self.cells[start]
            cell.columns = range(start, min(cell.columns.stop, following))


def _is_value(cell: DraftCell) -> bool:
    return not cell.phrases[0].is_words


class BodyReader:
    def __init__(
        self, columns: Columns, ruling: RuleGrid, reader: PhraseReader, frame: Box | None
    ) -> None:
        self._columns, self._ruling, self._reader, self._frame = columns, ruling, reader, frame

    def read(self, lines: Sequence[TextLine]) -> tuple[list[DraftRow], list[DraftCell]]:
        """The rows, and all of their cells, each with the rows that it spans."""
        tall = self._tall_cells(lines) if self._frame else self._group_names(lines)
        taken = {phrase for cell, _ in tall for phrase in cell.phrases}
        kept = ([phrase for phrase in line.phrases if phrase not in taken] for line in lines)
        singles = [
            self._placed(TextLine(phrases, line.rows) if taken else line)
            for line, phrases in zip(lines, kept, strict=True)
            if phrases
        ]
        rows = _RowJoiner(singles, self._columns, self._ruling, self._reader, self._frame).rows()
        cells = []
        for index, row in enumerate(rows):
            for cell in row.cells.values():
                cell.rows = range(index, index + 1)
                cells.append(cell)
        for cell, box in tall:
            if inside := [i for i, r in enumerate(rows) if box.top < r.box.centre[1] < box.bottom]:
                cell.rows = range(inside[0], inside[-1] + 1)
                cells.append(cell)
        return rows, cells

    def _placed(self, line: TextLine) -> DraftRow:
        cells: dict[int, DraftCell] = {}
        last: DraftCell | None = None
        dividers = self._ruling.dividers(line.box.centre[1]) if self._frame else []
        phrases = [part for phrase in line.phrases for part in self._apart(phrase, line)]
        for phrase in phrases:
            span = self._columns.covered(phrase.box)
            if dividers:
                span = self._between(dividers, phrase, phrases) or span
            if last and span.start < last.columns.stop and span.start > last.columns.start:
                last.columns = range(last.columns.start, span.start)
            if last and span.start < last.columns.stop:
                last.phrases.append(phrase)
            else:
                last = cells[span.start] = DraftCell([phrase], span)
        return DraftRow(line, cells)

    def _between(self, dividers: list[float], phrase: Phrase, line: list[Phrase]) -> range | None:
        """The columns of its ruled compartment, if the rules between them stop short of it."""
        x, edges = phrase.box.centre[0], self._columns.edges
        left = max((divider for divider in dividers if divider < x), default=edges[0] - 1)
        right = min((divider for divider in dividers if divider > x), default=edges[-1] + 1)
        span = self._columns.within(left, right)
        if len(span) < 2 or sum(left < other.box.centre[0] < right for other in line) > 1:
            return None
        return span if self._columns.are_ruled_apart(span, self._ruling) else None

    def _apart(self, phrase: Phrase, line: TextLine) -> list[Phrase]:
        """A long label may come within a space of its first figure, and so may two figures."""
        if len(line.phrases) < 2 or len(self._columns.covered(phrase.box)) < 2:
            return [phrase]
        parts = parted(phrase, self._columns, self._reader)
        ink = self._columns.ink
        fit = all(
            abs(part.box.right - ink[self._columns.covered(part.box).start].right) < line.size
            if part.is_figure
            else abs(part.box.left - ink[self._columns.covered(part.box).start].left)
            < 0.1 * line.size
            for part in parts[1:]
        )
        return parts if fit else [phrase]

    def _tall_cells(self, lines: Sequence[TextLine]) -> list[tuple[DraftCell, Box]]:
        """Text in a ruled compartment beside which the other columns have several."""
        columns, top, bottom = self._columns, lines[0].box.top, lines[-1].box.bottom
        rules = self._ruling.rules_between(top, bottom)
        across = [[rule.at for rule in rules if rule.covers(ink.centre[0])] for ink in columns.ink]
        parting = [rule.at for rule in rules if self._parts_rows(rule.start, rule.end)]
        compartments: dict[tuple[range, float, float], list[Phrase]] = {}
        for line in lines:
            for phrase in line.phrases:
                heights = across[columns.at(phrase.box.centre[0])]
                index = bisect(heights, phrase.box.centre[1])
                over = heights[index - 1] if index else top
                under = heights[index] if index < len(heights) else bottom
                key = columns.covered(phrase.box), over, under
                compartments.setdefault(key, []).append(phrase)
        tall = []
        for (span, over, under), phrases in compartments.items():
            inner = set(parting[bisect(parting, over + 4) : bisect(parting, under - 4)])
            is_paragraph = all(
                b.box.top - a.box.bottom < 0.4 * a.box.height and a.is_words
                for a, b in pairwise(phrases)
            )
            has_one_each = len(phrases) == len(inner) + 1 and not any(
                phrase.text[0].islower() for phrase in phrases
            )
            if inner and is_paragraph and not has_one_each:
                tall.append((DraftCell(phrases, span), Box(0, over, 0, under)))
        held = {phrase for cell, _ in tall for phrase in cell.phrases}
        others = [p.box.centre[1] for line in lines for p in line.phrases if p not in held]
        # With nothing beside it, it would have no row to stand in.
        return [(c, box) for c, box in tall if any(box.top < y < box.bottom for y in others)]

    def _group_names(self, lines: Sequence[TextLine]) -> list[tuple[DraftCell, Box]]:
        """Papers centre a group's name beside its rows, in a band between two rules."""
        columns = self._columns
        seconds = [
            p for line in lines for p in line.phrases[:2] if columns.covered(p.box).start == 1
        ]
        if len(seconds) < 2 or not all(phrase.is_words for phrase in seconds):
            return []
        top, bottom, x = lines[0].box.top, lines[-1].box.bottom, columns.ink[0].centre[0]
        rules = self._ruling.rules_between(top, bottom)
        names = []
        for over, under in pairwise([top, *(rule.at for rule in rules if rule.covers(x)), bottom]):
            band = [line for line in lines if over < line.box.centre[1] < under]
            named = [line for line in band if columns.covered(line.phrases[0].box) == range(1)]
            if len(named) == 1 and named[0] is not band[0] and sum(b.has_figures for b in band) > 1:
                names.append((DraftCell([named[0].phrases[0]], range(1)), Box(0, over, 0, under)))
        return names

    def _parts_rows(self, left: float, right: float) -> bool:
        """A rule that ends on vertical rules, unlike the underlining of some words."""
        assert self._frame
        ends = [self._frame.left, self._frame.right, *(rule.at for rule in self._ruling.vertical)]
        return all(any(abs(x - end) < 3 for end in ends) for x in (left, right))


class _RowJoiner:
    """Decides, for each line and the next, whether they are one row."""

    def __init__(
        self,
        lines: list[DraftRow],
        columns: Columns,
        ruling: RuleGrid,
        reader: PhraseReader,
        frame: Box | None,
    ) -> None:
        self._lines, self._columns, self._reader = lines, columns, reader
        self._is_framed = frame is not None
        self._gaps = [a.lines[0].gap_to(b.lines[0]) for a, b in pairwise(lines)]
        self._divided = [_is_divided(a, b, ruling) for a, b in pairwise(lines)]
        cells = [cell for line in lines for index, cell in line.cells.items() if index]
        self._is_numeric = 2 * sum(map(_is_value, cells)) > len(cells)
        self._widest = [ink.right for ink in columns.ink]
        for line in lines:
            for index, cell in line.cells.items():
                if len(cell.columns) == 1:
                    self._widest[index] = max(self._widest[index], cell.box.right)
        figured = [index for index, line in enumerate(lines) if line.figures]
        self._row_gap = median(
            [self._gaps[a] for a, b in pairwise(figured) if b == a + 1] or [float("-inf")]
        )
        self._has_ruled_rows = self._rules_part_rows(figured)

    def _rules_part_rows(self, figured: list[int]) -> bool:
        """Rules or stripes set off every row, so that what they leave together is one."""
        if self._is_numeric and len(figured) > 1:
            parted = [any(self._divided[a:b]) for a, b in pairwise(figured)]
            return 4 * sum(parted) >= 3 * len(parted)
        starts = [
            index
            for index, line in enumerate(self._lines[1:])
            if len(line.cells) > 1
            and all(c.text[0].isupper() or _is_value(c) for c in line.cells.values())
            and 0 in line.cells
        ]
        ruled = sum(self._divided[index] for index in starts)
        return any(self._divided) and 2 * ruled >= len(starts)

    def rows(self) -> list[DraftRow]:
        # Joining changes the rows, so the text of each pair of lines is judged first.
        wraps = [self._wraps(index) for index in range(len(self._gaps))]
        rows = self._lines[:1]
        for index, line in enumerate(self._lines[1:]):
            clash = rows[-1].figures & line.figures
            if wraps[index] and (not clash or self._is_one_cell(rows[-1], line, clash)):
                rows[-1].take(line)
            else:
                rows.append(line)
        return rows

    def _is_one_cell(self, row: DraftRow, line: DraftRow, clash: set[int]) -> bool:
        """Two numbers over one another are two rows, but for a range that breaks at its dash."""
        starts_item = 0 in line.cells and LIST_MARK.match(line.cells[0].text)
        if not self._is_numeric and self._has_ruled_rows and not starts_item:
            return True
        texts = [row.cells[index].text for index in clash if index in row.cells]
        return all(re.search(r"\d%? ?(?:[-–]|to)$", text) for text in texts)

    def _wraps(self, index: int) -> bool:
        upper, lower, gap = self._lines[index], self._lines[index + 1], self._gaps[index]
        if self._divided[index]:
            return self._ends_label(index)
        if self._has_ruled_rows and (self._is_framed or not self._is_numeric):
            return True
        if gap < _INTERLEAVED and upper.cells.keys().isdisjoint(lower.cells):
            return True  # Figures centred beside a label of two lines.
        if gap > _WIDEST_LEADING:
            return False
        shared = upper.cells.keys() & lower.cells.keys() - {0}
        if 0 not in upper.cells and any(lower.cells[at].text[:2].islower() for at in shared):
            return True  # A wordy cell starts above the label and the figures of its row.
        if 0 not in lower.cells:
            if lower.figures:
                return not upper.figures and not upper.lines[0].text.endswith(":")
            return not upper.figures.issuperset(lower.cells) or not self._is_numeric
        if 0 not in upper.cells:
            return self._label_passes(index)
        if upper.figures and lower.figures:
            return False
        if self._is_numeric or upper.figures or lower.figures:
            return self._label_wraps(index)
        return self._words_wrap(index)

    def _ends_label(self, index: int) -> bool:
        """Filers may give each line of a long label a stripe of its own."""
        upper, lower = self._lines[index : index + 2]
        if (
            self._is_framed
            or not self._is_numeric
            or upper.cells.keys() != {0}
            or 0 not in lower.cells
        ):
            return False
        above, below = upper.cells[0].text, lower.cells[0].text
        return (
            below[:2].islower() and not above.endswith(":") and self._gaps[index] < _WIDEST_LEADING
        )

    def _label_passes(self, index: int) -> bool:
        """The label goes on under a line of other cells that stands between its own lines."""
        lower = self._lines[index + 1]
        return not lower.figures and lower.cells[0].text[0].islower()

    def _label_wraps(self, index: int) -> bool:
        upper, lower = self._lines[index], self._lines[index + 1]
        above, below, em = upper.cells[0], lower.cells[0], upper.lines[0].size
        if above.text.endswith(":") or LIST_MARK.fullmatch(below.text.split()[0]):
            return False
        indent = (below.box.left - above.box.left) / em
        if indent < -0.5 and not _is_centred(above, below, em):
            return _goes_on(above.text, below.text) and not upper.figures and indent > -3
        if _goes_on(above.text, below.text):
            return not (upper.figures and below.text[0].isupper() and self._starts_next(index + 1))
        is_tighter = self._gaps[index] < self._row_gap - 0.15
        if upper.figures:
            # A label ends under its figures only where the table's spacing or stripes say so.
            if self._starts_next(index + 1):
                return False
            ends_stripe = self._has_ruled_rows and self._divided[index + 1 : index + 2] != [False]
            return (is_tighter or ends_stripe) and self._is_full(above, below, 0, em)
        if (upper.lines[0].bold and not lower.lines[0].bold) or self._heads_section(index):
            return False
        if not self._is_full(above, below, 0, em):
            return is_tighter and self._has_ruled_rows
        if is_tighter or self._has_ruled_rows or len(upper.cells) > 1:
            return True
        return above.box.width > 12 * em

    def _starts_next(self, index: int) -> bool:
        """The line goes on in the label of the figures under it, or is nearer to them."""
        if index + 1 >= len(self._lines) or self._divided[index]:
            return False
        line, below = self._lines[index : index + 2]
        if not below.figures:
            return False
        reads_on = 0 in below.cells and _goes_on(line.cells[0].text, below.cells[0].text)
        return reads_on or self._gaps[index] < self._gaps[index - 1] - 0.15

    def _heads_section(self, index: int) -> bool:
        """Two rows of figures are indented under it, where a label would hang by one."""
        heading, *rows = self._lines[index : index + 3]
        if len(rows) < 2 or not all(row.figures and 0 in row.cells for row in rows):
            return False
        em = heading.lines[0].size
        left, first, second = (row.cells[0].box.left for row in (heading, *rows))
        return first - left > 0.3 * em > first - second

    def _words_wrap(self, index: int) -> bool:
        """Both lines have only words, also in the first column."""
        upper, lower = self._lines[index], self._lines[index + 1]
        if max(self._gaps) > self._gaps[index] + 0.3 and self._spaces_part_rows():
            return True
        shared = upper.cells.keys() & lower.cells.keys()
        em = upper.lines[0].size
        if _goes_on(upper.cells[0].text, lower.cells[0].text):
            return all(self._is_full(upper.cells[i], lower.cells[i], i, em) for i in shared)
        others = [_goes_on(upper.cells[i].text, lower.cells[i].text) for i in shared - {0}]
        return bool(others) and all(others) and self._is_full(upper.cells[0], lower.cells[0], 0, em)

    def _spaces_part_rows(self) -> bool:
        """The rows are set further apart than the lines within them."""
        tightest = (
            min(gap for gap in self._gaps if gap > _INTERLEAVED) if max(self._gaps) > 0 else 0
        )
        full = [
            gap > tightest + 0.3
            for gap, line in zip(self._gaps, self._lines[1:], strict=True)
            if len(line.cells) > 1 and 0 in line.cells and not line.cells[0].text[0].islower()
        ]
        return 2 * sum(full) > len(full)

    def _is_full(self, above: DraftCell, below: DraftCell, column: int, em: float) -> bool:
        """The next word would not have fitted on the upper line."""
        word = self._reader.words(below.phrases[0])[0]
        needed = em if is_unspaced(word.text[0]) else word.box.width + 0.3 * em
        if above.box.right + needed <= self._widest[column]:
            return False
        if column + 1 == len(self._columns):
            return True
        room = self._columns.ink[column + 1].left - above.box.right
        return room < needed + max(4 * em, 0.25 * above.box.width)


def _is_divided(upper: DraftRow, lower: DraftRow, ruling: RuleGrid) -> bool:
    """A rule or a stripe's edge passes between the first cells of the two lines."""
    top, bottom = upper.box.centre[1], lower.box.centre[1]
    one, other = (row.cells[min(row.cells)].box for row in (upper, lower))
    if not ruling.is_divided(other.centre[0], top, bottom):
        return False
    # A line that only underlines the words above is no longer than they are.
    rules = [rule for rule in ruling.rules_between(top, bottom) if rule.covers(other.centre[0])]
    return not rules or any(
        all(abs(rule.end - rule.start - cell.box.width) > 4 for cell in upper.cells.values())
        or not rule.covers(one.centre[0])
        for rule in rules
    )


def _is_centred(above: DraftCell, below: DraftCell, em: float) -> bool:
    return abs(above.box.centre[0] - below.box.centre[0]) < 0.3 * em


def _goes_on(above: str, below: str) -> bool:
    """The words `below` cannot start a cell, or those `above` cannot end one."""
    unclosed = above.count("(") > above.count(")") or below.count(")") > below.count("(")
    # A name such as "iPhone" or "eCommerce" starts a cell all the same.
    first = below.lstrip("(").split(" ")[0]
    lower_case = first[:1].islower() and first[1:2] == first[1:2].lower()
    return unclosed or lower_case or below[0] in _PARTICLES or bool(_BREAKS_OFF.search(above))
