"""Sort out runs that are drawn on top of each other."""

from __future__ import annotations

from bisect import bisect_left

from pdfvision_gui.core.layout.accents import is_accent
from pdfvision_gui.core.layout.runs import Run, Shelves
from pdfvision_gui.core.text.layer import HIDDEN_MARKS, Glyph, Hidden

_WATERMARK = 2.5
"""Type this many times the size of the text that it crosses is not part of its line."""


def separate(runs: list[Run]) -> tuple[list[Run], list[Run]]:
    """The runs that can stand side by side, and those that lie over or under different text.

    Text printed twice for boldness is kept once. Accents, and words set into another run's
    gaps, become part of that run.
    """
    successor: dict[Run, Run] = {}
    overlaid: dict[Run, None] = {}
    merged: list[Run] = []
    for pair in Shelves(runs).pairs(overlapping=True):
        first, second = (_latest(run, successor) for run in pair)
        if first is second or first in overlaid or second in overlaid:
            continue
        host, guest = sorted((first, second), key=lambda run: (run.hidden, -run.box.width))
        if host.level_with(guest) < (0.3 if all(map(is_accent, guest.text)) else 0.6):
            continue
        small, large = sorted((host, guest), key=lambda run: run.size)
        if large.size > _WATERMARK * small.size and len(large.text) > 2:
            overlaid[large] = None
            continue
        additions = _additions(host, guest)
        if additions is None:
            overlaid[guest] = None
        elif additions:
            merged.append(_with(host, additions))
            successor[host] = successor[guest] = merged[-1]
        else:
            successor[guest] = host
    kept = [run for run in (*runs, *merged) if run not in successor and run not in overlaid]
    return kept, list(overlaid)


def _latest(run: Run, successor: dict[Run, Run]) -> Run:
    while run in successor:
        run = successor[run]
    return run


def _centre(glyph: Glyph) -> float:
    return (glyph[1] + glyph[3]) / 2


def _additions(host: Run, guest: Run) -> list[Glyph] | None:
    """The guest's glyphs that the host lacks; None if the two say different things."""
    if guest.glyphs[0][5] == HIDDEN_MARKS[Hidden.MISMATCH]:
        return None
    ink = sorted((g for g in host.glyphs if not g[0].isspace()), key=_centre)
    centres = [_centre(glyph) for glyph in ink]
    additions = []
    for glyph in guest.glyphs:
        if glyph[0].isspace():
            continue
        centre = _centre(glyph)
        index = bisect_left(centres, centre)
        near = ink[max(index - 2, 0) : index + 2]
        if any(g[0] == glyph[0] and abs(_centre(g) - centre) < 0.2 * host.size for g in near):
            continue
        covers = any(g[1] <= centre <= g[3] and not is_accent(g[0]) for g in near)
        if guest.hidden != host.hidden or (covers and not is_accent(glyph[0])):
            return None
        additions.append(glyph)
    return additions


def _with(host: Run, additions: list[Glyph]) -> Run:
    """Spaces are worked out anew, since the additions may fill or part the old ones."""
    ink = sorted((g for g in (*host.glyphs, *additions) if not g[0].isspace()), key=_centre)
    glyphs = ink[:1]
    reach = ink[0][3]
    for glyph in ink[1:]:
        if glyph[1] - reach > 0.15 * host.size:
            glyphs.append((" ", reach, glyph[2], glyph[1], glyph[4], 0))
        glyphs.append(glyph)
        reach = max(reach, glyph[3])
    return Run(glyphs, host.size, host.order)
