"""Decide which gaps a reader takes for spaces."""

import re
from statistics import median

from pdfvision_gui.core.text.layer import JOINT, Glyph
from pdfvision_gui.core.text.scripts import is_unspaced

_SLIVER = 0.1
_NARROW = 0.24
_ORDINARY = 0.25
_WIDEST_USUAL = 0.3
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_NEXT_WORD = re.compile(r"\s+([^\W\d_]+)")
_SHORT_WORD = re.compile(r"[ai] \w|(?:a[nst]|and|are|b[ey]|for|i[fnst]|not?|o[fnr]|the|to)\b")
_SPACES = re.compile(r"\s(?<=\S.)\s*+(?=\S)", re.DOTALL)
_LETTER_SPACED = re.compile(r"(?<!\S)(?:\S{1,2}\s+){2,}\S[.,:;]?(?!\S)")


def settle_spaces(glyphs: list[Glyph], text: str, size: float) -> list[Glyph]:
    """Leave one space, or one joint, in each gap. `text` spells `glyphs`."""
    gaps = list(map(re.Match.span, _SPACES.finditer(text)))
    if not gaps:
        return glyphs
    widths = {start: (glyphs[end][1] - glyphs[start - 1][3]) / size for start, end in gaps}
    joints = _tracking(text, widths) or _slivers(text, widths) | _letter_spacing(text, widths)
    if not joints and text.isascii() and "  " not in text:
        return glyphs
    settled: list[Glyph] = []
    done = 0
    for start, end in gaps:
        _, _, top, left, bottom, _ = glyphs[start - 1]
        right = max(left, glyphs[end][1])
        settled += glyphs[done:start]
        settled.append((JOINT if start in joints else " ", left, top, right, bottom, 0))
        done = end
    return settled + glyphs[done:]


def _slivers(text: str, widths: dict[int, float]) -> set[int]:
    narrow = {start: width for start, width in widths.items() if width < _NARROW}
    if not narrow:
        return set()
    others = [width for width in widths.values() if width > min(narrow.values())]
    usual = min(median(others), _WIDEST_USUAL) if others else _ORDINARY
    if usual < _SLIVER and len(widths) > 2:
        return set()  # A scan's text layer, whose words are stretched until they touch.
    return {
        start
        for start, width in narrow.items()
        if width < _SLIVER or (width < 0.93 * usual and _splits_word(text, start, width / usual))
    }


def _splits_word(text: str, gap: int, share_of_usual: float) -> bool:
    """Kerning narrows real spaces too, so a side must look like a stub, as in "Shee t"."""
    before, after = _LAST_WORD.search(text, max(gap - 3, 0), gap), _NEXT_WORD.match(text, gap)
    if not before or not after or _SHORT_WORD.match(after[1].lower() + text[after.end() :][:2]):
        return False
    if after[1][0].isupper() and not (before[0] + after[1]).isupper():
        return False
    stub = len(after[1]) == 1 or (len(before[0]) == 1 and before[0] not in "aAI")
    return share_of_usual < (0.93 if stub else 0.7 if len(after[1]) <= 3 else 0.55)


def _tracking(text: str, widths: dict[int, float]) -> set[int]:
    """A line spaced all through by less than a space, so that kerning closes some of the gaps."""
    if len(widths) < max(3, 0.6 * (len(text) - len(widths) - 1)) or is_unspaced(text[0]):
        return set()
    if 2 * sum(map(str.isalnum, text)) < len(widths):
        return set()
    usual = median(widths.values())
    inside_words = {start for start, width in widths.items() if width < usual + 0.14}
    return inside_words if usual < _NARROW and len(inside_words) >= 3 else set()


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
