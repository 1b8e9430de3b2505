"""Chain runs into lines, and tidy each cell of a line."""

from __future__ import annotations

from itertools import pairwise

from pdfvision_gui.core.layout.accents import attach_accents
from pdfvision_gui.core.layout.bidi import logical_order
from pdfvision_gui.core.layout.justified import stretched_spaces
from pdfvision_gui.core.layout.runs import Run, Shelves, gap_between
from pdfvision_gui.core.layout.spacing import settle_spaces
from pdfvision_gui.core.text.scripts import count_right_to_left, is_right_to_left, is_unspaced

Line = list[Run]
"""Cells that stand level with each other."""

_CELL_GAP = 0.5
_WIDEST_LETTER_SPACING = 1.5


def chain(runs: list[Run], *, right_to_left: bool) -> list[Line]:
    """Lines from one edge of the page to the other, with their cells from left to right."""
    links: list[tuple[float, int, Run, Run]] = []
    for left, right in Shelves(runs).pairs(overlapping=False):
        level = left.level_with(right)
        small, large = sorted((left.size, right.size))
        gap = (right.box.left - left.box.right) / large
        if level < 0.35 or (gap > 1 and not _share_row(left, right)):
            continue
        # A drop capital is level with several lines, and starts the top one.
        drop = abs(right.core[0] - left.core[0]) / large if large > 2 * small else 0
        links.append((abs(gap) + 3 * (1 - level) + 3 * drop, len(links), left, right))
    following: dict[Run, Run] = {}
    followers: set[Run] = set()
    for _, _, left, right in sorted(links):
        if left not in following and right not in followers and left.box.left < right.box.left:
            following[left] = right
            followers.add(right)
    lines = []
    for run in runs:
        if run not in followers:
            line = [run]
            while line[-1] in following:
                line.append(following[line[-1]])
            lines.append([_cell(group, right_to_left) for group in _groups(line)])
    return lines


def _share_row(left: Run, right: Run) -> bool:
    """A table's cells are alike, aligned or drawn together; a chart's labels beside it are not."""
    small, large = sorted((left.size, right.size))
    aligned = abs(left.core[1] - right.core[1]) < 0.12 * small
    return large < 2.5 * small and (
        large < 1.03 * small or aligned or abs(left.order - right.order) <= 2
    )


def _groups(line: list[Run]) -> list[list[Run]]:
    groups = [line[:1]]
    stretched = stretched_spaces(line)
    for index, (left, right) in enumerate(pairwise(line)):
        letters = all(len(run.text) == 1 and run.text.isalpha() for run in (left, right))
        widest = _WIDEST_LETTER_SPACING if letters else _CELL_GAP
        if gap_between(left, right) < widest or index in stretched:
            groups[-1].append(right)
        else:
            groups.append([right])
    return groups


def _cell(runs: list[Run], page_right_to_left: bool) -> Run:
    cell = runs[0]
    if len(runs) > 1:
        glyphs = list(cell.glyphs)
        for left, right in pairwise(runs):
            gap = gap_between(left, right)
            unspaced = is_unspaced(left.text[-1]) and is_unspaced(right.text[0])
            if gap > (_CELL_GAP if unspaced else 0.06):
                glyphs.append((" ", *left.glyphs[-1][1:5], 0))
            glyphs += right.glyphs
        cell = Run(glyphs, max(runs, key=lambda run: len(run.glyphs)).size, cell.order)
    cell.respell(attach_accents(cell.glyphs, cell.text))
    cell.respell(settle_spaces(cell.glyphs, cell.text, cell.size))
    if count_right_to_left(cell.text):
        right_to_left = page_right_to_left or is_right_to_left(cell.text)
        cell.respell(logical_order(cell.glyphs, right_to_left=right_to_left))
    return cell
