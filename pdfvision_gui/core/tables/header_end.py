"""Tell where a table's header ends and its body starts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from pdfvision_gui.core.numbers.declarations import is_unit_line
from pdfvision_gui.core.tables.columns import Columns
from pdfvision_gui.core.tables.phrases import (
    Content,
    Phrase,
    TextLine,
)
from pdfvision_gui.core.tables.ruling import RuleGrid

_PERIOD_OR_UNIT = re.compile(
    r"(?i)\b(?:19|20)\d\d\b|[%$€£]|^\(.*\)$|\b(?:thousand|million|billion)s?\b|^(?:amount|total)$"
)
_BRACKET = re.compile(
    r"[<>≤≥] ?\S+|\$?[\d,.]+%? ?(?:[-–]|to) ?(?:\$?[\d,.]+%?)?(?: \w+)?"
    r"|\d+\+|\d+ (?:years?|months?|days)"
)
_MOST_LINES = 12


def first_figures(lines: Sequence[TextLine]) -> int | None:
    """The first line of figures, not counting numbers that head columns."""
    for index, line in enumerate(lines):
        if line.has_figures and not _numbers_are_headers(
            line, lines[index + 1 :], is_first=not index
        ):
            return index
    return None


def _numbers_are_headers(line: TextLine, below: Sequence[TextLine], *, is_first: bool) -> bool:
    """Such as brackets of age, column numbers, rates, or footnote marks among words."""
    following = [other for other in below if other.has_figures][:3]
    if not following:
        return False
    figures = [phrase.text for phrase in line.phrases[1:] if phrase.is_figure]
    others = [p for p in line.phrases[1:] if not p.is_figure]
    if len(others) >= len(figures) and all(re.fullmatch(r"\(\d\)|[-–]", f) for f in figures):
        return len(others) > 1
    is_alone = len(figures) == 1 and line.phrases[0].is_words
    if not is_alone and all(map(_BRACKET.fullmatch, figures)):
        return not any(_BRACKET.fullmatch(p.text) for p in following[0].phrases[1:])
    numbers = [int(digits) for text in figures if (digits := text.strip("()=")).isdecimal()]
    counting = sum(b == a + 1 for a, b in pairwise(numbers))
    if counting > 1 and counting + 1 >= (0.7 if numbers[0] < 3 else 1) * len(figures):
        return is_first or not line.phrases[0].is_words
    # Among headers in words, such as "14,999" under "$10,000–".
    wordy = sum(map(_is_wordy, others))
    is_mostly_words = wordy > len(figures) or (wordy > 1 and any(p.text.islower() for p in others))
    if is_mostly_words and not any(_is_wordy(p) for other in following for p in other.phrases[1:]):
        return True
    if any(phrase.content is Content.DATE for phrase in others) and len(others) > len(figures):
        return not any(p.content is Content.DATE for p in following[0].phrases[1:])
    # Round numbers over the columns, with nothing over the labels.
    unlabelled = all(
        other.phrases[0].is_words and other.phrases[0].box.right < line.box.left
        for other in following
    )
    is_plain = all(
        re.fullmatch(r"\d{1,3}(?:\.\d)? ?%?|\(\d+ ?to ?\d+\).*", text) for text in figures
    )
    return is_plain and (unlabelled or is_unit_line(line.phrases[0].text))


def _is_wordy(phrase: Phrase) -> bool:
    return phrase.is_words and sum(map(str.isalpha, phrase.text)) > 3


def header_height(lines: Sequence[TextLine], columns: Columns, ruling: RuleGrid) -> int:
    """How many of the first lines are the header."""
    figures = first_figures(lines)
    last = len(lines) - 1 if figures is None else _start_of_row(lines, figures, ruling)
    limit = min(last, _MOST_LINES)
    height = 0
    named: set[int] = set()
    for index, line in enumerate(lines[:limit]):
        heads = [p for p in line.phrases if columns.covered(p.box).start > 0]
        if not heads:
            continue
        # Once each column has its name, a line with a label of its own opens the body.
        is_complete = 4 * len(named) >= 3 * (len(columns) - 1)
        if is_complete and _opens_body(lines, index, height, limit, columns, ruling):
            break
        if height and figures is None and lines[height - 1].bold and not line.bold:
            break
        height = index + 1
        named.update(c.start for p in heads if len(c := columns.covered(p.box)) == 1)
    if figures is None and height and not _stands_out(lines, height, columns, ruling):
        return 0
    # The heading of the labels may wrap further down than those of the columns.
    while 0 < height < limit and _ends_stub_head(lines, height, columns, ruling):
        height += 1
    return height


def _start_of_row(lines: Sequence[TextLine], index: int, ruling: RuleGrid) -> int:
    """Figures may stand beside the last line of a wordy cell, whose first lines are no header."""

    def goes_on(upper: TextLine, lower: TextLine) -> bool:
        top, bottom = upper.box.centre[1], lower.box.centre[1]
        return upper.gap_to(lower) < 0.5 and any(
            phrase.text[:2].isalpha()
            and phrase.text[:2].islower()
            and any(other.box.x_overlap(phrase.box) > 0 for other in upper.phrases)
            and not ruling.is_divided(phrase.box.centre[0], top, bottom)
            for phrase in lower.phrases
        )

    start = index
    while start > 1 and goes_on(lines[start - 1], lines[start]):
        start -= 1
    return start


def _opens_body(
    lines: Sequence[TextLine],
    index: int,
    height: int,
    limit: int,
    columns: Columns,
    ruling: RuleGrid,
) -> bool:
    """`height` lines are surely the header, and line `limit` is surely of the body."""
    line = lines[index]
    first = line.phrases[0]
    has_label = columns.covered(first.box).start == 0 and not first.text.startswith("(")
    heads = line.phrases[1:] if has_label else line.phrases
    has_figures = lines[limit].has_figures
    if has_figures and any(_PERIOD_OR_UNIT.search(phrase.text) for phrase in heads):
        is_dated_row = has_label and any(not p.is_figure for p in lines[limit].phrases[1:])
        if not (is_dated_row and _is_underlined(lines, height, columns, ruling)):
            return False
    size, body_size = lines[height - 1].size, lines[limit].size
    if has_figures and abs(line.size - size) < 0.02 * size < abs(line.size - body_size):
        return False  # It is set in the header's type.
    is_ruled_below = any(
        _is_underlined(lines, below, columns, ruling) for below in range(index + 1, limit + 1)
    )
    if _is_underlined(lines, height, columns, ruling):
        # Unless it is the second tier of a header, it is the first row.
        if has_figures and line.bold and lines[height - 1].bold:
            return False
        return has_label or not has_figures or (index > height and not is_ruled_below)
    if is_ruled_below:
        return False
    if lines[index - 1].gap_to(line) > 0.8 and has_label:
        return True
    return has_label and not line.bold and not any(p.text[0].islower() for p in line.phrases)


def _is_underlined(
    lines: Sequence[TextLine], height: int, columns: Columns, ruling: RuleGrid
) -> bool:
    """A rule or the edge of a stripe runs under the first `height` lines in most columns."""
    top, bottom = lines[height - 1].box.centre[1], lines[height].box.centre[1]
    divided = sum(ruling.is_divided(ink.centre[0], top, bottom) for ink in columns.ink[1:])
    return 4 * divided > 3 * (len(columns) - 1)


def _stands_out(lines: Sequence[TextLine], height: int, columns: Columns, ruling: RuleGrid) -> bool:
    """Two columns of words are often names and their values, with no header."""
    if len(columns) > 2 or lines[0].bold != lines[-1].bold:
        return True
    names = [phrase.text for phrase in lines[0].phrases]
    are_names = all(name[0].isupper() and name[-1] != ":" and name.count(" ") < 4 for name in names)
    return are_names and _is_underlined(lines, height, columns, ruling)


def _ends_stub_head(
    lines: Sequence[TextLine], height: int, columns: Columns, ruling: RuleGrid
) -> bool:
    line, above = lines[height], lines[height - 1]
    if any(columns.covered(phrase.box).start for phrase in line.phrases):
        return False
    if is_unit_line(line.text) or above.gap_to(line) < -0.3:
        return True
    x, (_, top), (_, middle) = line.box.centre[0], above.box.centre, line.box.centre
    if _is_underlined(lines, height, columns, ruling) or ruling.is_divided(x, top, middle):
        return False
    following = lines[height + 1 : height + 3]
    return any(
        not other.has_figures or index == 0
        for index, other in enumerate(following)
        if ruling.is_ruled(x, middle, other.box.centre[1])
        and ruling.is_ruled(columns.ink[-1].centre[0], middle, other.box.centre[1])
    )
