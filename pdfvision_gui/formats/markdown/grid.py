"""Find the rows that make a table, and write them as one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.formats.markdown.line import Line, Stretch
from pdfvision_gui.formats.markdown.strips import Phrase, Strip
from pdfvision_gui.formats.markdown.wraps import DANGLING, Joiner

_Cells = dict[int, Phrase]
_BAR = Stretch("|")
_WIDEST_GAP_EMS = 2.8
_WIDEST_GAP_BELOW_YEARS = 4.5
_MOST_ROWS_OF_ONE_CELL = 4


def table_end(strips: Sequence[Strip], start: int) -> int | None:
    """Where the table ends that starts at `start`, if one does."""
    if not strips[start].is_tabular:
        return None
    last = end = start
    for index in range(start + 1, len(strips)):
        above, strip = strips[index - 1], strips[index]
        gap = above.gap_to(strip)
        widest = _WIDEST_GAP_BELOW_YEARS if above.names_years else _WIDEST_GAP_EMS
        if strip.row.angle != above.row.angle or not -2 < gap < widest:
            break
        if gap > 1 and strip.names_years and strips[last].has_figures:
            break  # The header of the next table.
        if strip.is_tabular:
            last = end = index
        elif index - last > _MOST_ROWS_OF_ONE_CELL or _runs_across(strip, strips[last]):
            break
        elif all(strip.row.size > 1.15 * s.row.size for s in (above, *strips[index + 1 :][:1])):
            break  # A title.
        elif end == index - 1 and gap < 0.5 and strip.whole.text[0].islower():
            end = index
    return end + 1 if last > start else None


def tops_a_column(strip: Strip, below: Strip) -> bool:
    """Whether it is the first line of one column's header, as "After" is over "2023"."""
    phrase, em = strip.whole, strip.row.size
    if strip.is_tabular or below.has_figures or phrase.text[0] in "(（":
        return False
    under = below.phrases[1:] if below.is_tabular else below.phrases
    return -0.5 < strip.gap_to(below) < 0.3 and any(
        abs(cell.frame.centre[0] - phrase.frame.centre[0]) < em
        and phrase.frame.width < cell.frame.width + 2 * em
        for cell in under
    )


def _runs_across(strip: Strip, row: Strip) -> bool:
    """Whether it is a sentence that ignores the columns of `row`."""
    whole = strip.whole
    crossed = sum(whole.frame.x_overlap(phrase.frame) > 0 for phrase in row.phrases)
    is_sentence = is_prose(whole.text) and (crossed > 1 or whole.text.endswith("."))
    in_later_cell = crossed == 1 and whole.frame.x_overlap(row.phrases[0].frame) <= 0
    return is_sentence and not in_later_cell


def table_lines(strips: Sequence[Strip], joiner: Joiner) -> Iterator[Line]:
    columns = _columns(strips)
    rows: list[_Cells] = []
    body_start = next((index for index, strip in enumerate(strips) if strip.has_figures), 0)
    for index, strip in enumerate(strips):
        cells = _cells(strip, columns)
        close = index and strips[index - 1].gap_to(strip) < 0.5
        in_header = close and index < body_start
        bold = strip.row.bold and strips[index - 1].row.bold
        stacked = in_header and _stacks_under(rows[-1], cells, bold=bold)
        if stacked or (close and _goes_on(rows[-1], cells)):
            for column, phrase in cells.items():
                above = rows[-1].get(column)
                rows[-1][column] = joiner.join(above, phrase) if above else phrase
        else:
            rows.append(cells)
    header, *body = (_row(cells, len(columns)) for cells in rows)
    yield header
    # The rule is printed nowhere, so it stands for the header.
    yield Line([Stretch("|---" * len(columns) + "|"), *(Stretch("", p) for p in header.pieces())])
    yield from body


def _columns(strips: Sequence[Strip]) -> list[Box]:
    """In reading order. The fullest rows go first, so a cell that spans two cannot join them."""
    rows = sorted((strip for strip in strips if strip.is_tabular), key=lambda s: -len(s.phrases))
    columns: list[Box] = []
    for strip in rows:
        taken: set[int] = set()
        for phrase in strip.phrases:
            box = phrase.frame
            shared = [index for index, column in enumerate(columns) if column.x_overlap(box) > 0]
            if not shared and len(columns) >= len(strip.phrases):
                # A header need not stand right over its figures.
                nearest = max(range(len(columns)), key=lambda index: columns[index].x_overlap(box))
                free = not any(columns[nearest].x_overlap(p.frame) > 0 for p in strip.phrases)
                shared = [nearest] * (
                    free and columns[nearest].x_overlap(box) > -2 * strip.row.size
                )
            if not shared or taken.issuperset(shared):
                taken.add(len(columns))
                columns.append(box)
            elif len(shared) == 1:
                taken.add(shared[0])
                columns[shared[0]] = Box.around([columns[shared[0]], box])
    first, second = rows[0].phrases[:2]
    return sorted(columns, key=lambda box: box.centre, reverse=first.frame > second.frame)


def _cells(strip: Strip, columns: list[Box]) -> _Cells:
    """Each phrase gets a column of its own, in order."""
    phrases = strip.phrases if strip.is_tabular else [strip.whole]
    cells: _Cells = {}
    column = -1
    for index, phrase in enumerate(phrases):
        free = range(column + 1, len(columns) - (len(phrases) - 1 - index))
        overlaps = [columns[candidate].x_overlap(phrase.frame) for candidate in free]
        # Of the columns that it spans, the first.
        spanned = (c for c in free if overlaps[c - free.start] > 0.6 * columns[c].width)
        column = next(spanned, free[overlaps.index(max(overlaps))])
        cells[column] = phrase
    return cells


def _goes_on(above: _Cells, cells: _Cells) -> bool:
    """Whether `cells` are only the next printed line of the row above."""
    shared = above.keys() & cells.keys()
    if not shared or (len(cells) > 1 and above.keys() == cells.keys()):
        return False
    if len(cells) == 1 and 0 not in cells and all(_breaks_off(above[column]) for column in shared):
        return True
    return all(cells[column].text[0].islower() and above[column].has_words for column in shared)


def _breaks_off(cell: Phrase) -> bool:
    """A long sentence that stops at a comma or a small word, such as "from our"."""
    words = cell.text.split()
    return len(words) > 7 and bool(DANGLING.search(words[-1]))


def _stacks_under(above: _Cells, cells: _Cells, *, bold: bool) -> bool:
    """The same within a header, whose lines may each start with a capital."""
    heads = cells.keys() - {0}
    # A plain row with a label is no header, and a header over several columns is not one column's.
    labelled = 0 in cells and not (bold or cells[0].text.startswith("("))
    grouped = 2 * len(heads & above.keys()) <= len(heads)
    over_years = {column in above for column in heads if cells[column].is_year}
    return not (labelled or grouped or len(over_years) > 1)


def _row(cells: _Cells, count: int) -> Line:
    stretches = [_BAR]
    for column in range(count):
        stretches += [*(cells[column].stretches if column in cells else ()), _BAR]
    return Line(stretches)
