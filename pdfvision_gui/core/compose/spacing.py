"""Decide which gaps a reader takes for spaces."""

import re
from statistics import median

from pdfvision_gui.core.scripts import is_unspaced
from pdfvision_gui.core.text import JOINT, Glyph

_SLIVER = 0.1
_NARROW = 0.18
_SPACES = re.compile(r"\s+")
_LETTER_SPACED = re.compile(r"(?<!\S)(?:\S{1,2}\s+){2,}\S[.,:;]?(?!\S)")


def settle_spaces(glyphs: list[Glyph], text: str, size: float) -> list[Glyph]:
    """Leave one space, or one joint, in each gap. `text` spells `glyphs`."""
    gaps = [match.span() for match in _SPACES.finditer(text)]
    if not gaps:
        return glyphs
    widths = {start: (glyphs[end][1] - glyphs[start - 1][3]) / size for start, end in gaps}
    joints = _slivers(widths) | _letter_spacing(text, widths)
    settled: list[Glyph] = []
    done = 0
    for start, end in gaps:
        _, _, top, left, bottom, _ = glyphs[start - 1]
        right = max(left, glyphs[end][1])
        settled += glyphs[done:start]
        settled.append((JOINT if start in joints else " ", left, top, right, bottom, 0))
        done = end
    return settled + glyphs[done:]


def _slivers(widths: dict[int, float]) -> set[int]:
    if min(widths.values()) >= _NARROW:
        return set()
    usual = median(widths.values())
    if usual < _SLIVER and len(widths) > 2:
        return set()  # A scan's text layer, whose words are stretched until they touch.
    limit = min(max(_SLIVER, 0.45 * usual), _NARROW)
    return {start for start, width in widths.items() if width < limit}


def _letter_spacing(text: str, widths: dict[int, float]) -> set[int]:
    joints: set[int] = set()
    for match in _LETTER_SPACED.finditer(text):
        parts = match[0].split()
        letters = sum(len(part) == 1 and part.isalpha() for part in parts)
        stands_alone = match[0] == text
        if letters < max(3 if stands_alone else 4, 0.6 * len(parts)) or is_unspaced(parts[0][0]):
            continue
        inside = {at: width for at, width in widths.items() if match.start() < at < match.end()}
        limit = 1.4 * median(inside.values())
        joints.update(start for start, width in inside.items() if width <= limit)
    return joints
