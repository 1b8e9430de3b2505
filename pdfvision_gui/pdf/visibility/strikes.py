"""Mark the text that a redline strikes out, by a drawn line or a StrikeOut annotation."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import STRUCK_MARK, Fragment, Glyph
from pdfvision_gui.pdf.markup.sources import read_strike_outs
from pdfvision_gui.pdf.view import PageView

# As shares of a glyph's box from its top. The baseline, which underlines follow, is at 0.78.
_STRIKE_BAND = 0.3, 0.68
# In line heights.
_THICKEST_STRIKE = 0.3
_LONGEST_OVERSHOOT = 1.5

_PROBE = 2.4
"""In points: an underline is nearer than this to the foot of its letters' boxes, a strike not."""
_FEW_LINES, _MOST_LINES = 8, 200
_SHORTEST_STRIKE = 3.5

_PIXELS_PER_POINT = 3
_FAINTEST_LINE = 24
"""Out of 255."""

_Place = tuple[list[Glyph], int]
"""The glyphs of a fragment, and an index into them."""


def may_have_struck_text(view: PageView, lines: Sequence[Sequence[float]]) -> bool:
    """The survey's quick test: one of the lines has the same letters just above and below it.

    Each probe walks all characters of the page, so most lines are ruled out before.
    """
    if next(read_strike_outs(view), None):
        return True
    level = [line for line in lines if line[2] - line[0] > line[3] - line[1]]
    if any(_runs_through_text(view, line) for line in _loose(level)):
        return True
    # On a rotated page, the text and its strikes may run up or down.
    upright = [_transposed(line) for line in lines if line[2] - line[0] <= line[3] - line[1]]
    return any(_runs_through_text(view, _transposed(line)) for line in _loose(upright))


def _transposed(line: Sequence[float]) -> Box:
    return Box(line[1], line[0], line[3], line[2])


def _loose(lines: Sequence[Sequence[float]]) -> list[Box]:
    """Of level lines those that may be strikes, with one box for all that are at one height."""
    lines = [line for line in lines if line[2] - line[0] > _SHORTEST_STRIKE]
    if len(lines) > _FEW_LINES:
        # A table's rules start and end where others do, and strikes wherever their words do.
        ends = Counter([round(line[0]) for line in lines] + [round(line[2]) for line in lines])
        lines = [line for line in lines if ends[round(line[0])] == 1 or ends[round(line[2])] == 1]
    levels: dict[int, list[Box]] = defaultdict(list)
    for line in lines[:_MOST_LINES]:
        levels[round(line[1] + line[3])].append(Box(*line))
    return [Box.around(boxes) for boxes in levels.values()]


def _runs_through_text(view: PageView, line: Box) -> bool:
    x, y = line.centre

    def text_beside(offset: float) -> str:
        probe = (
            (line.left, y + offset, line.right, y + offset + 0.01)
            if line.width > line.height
            else (x + offset, line.top, x + offset + 0.01, line.bottom)
        )
        text: str = mupdf.fz_copy_rectangle(view.span_page.this, mupdf.FzRect(*probe), 0)
        return text.strip()

    below = text_beside(_PROBE)
    return bool(below) and below == text_beside(-_PROBE)


def mark_struck(view: PageView, fragments: Sequence[Fragment], lines: Sequence[Box]) -> None:
    """`lines` are the straight ones that the page and its annotations draw."""
    struck = [place for box in read_strike_outs(view) for place in _inside(box, fragments)]
    for angle in {fragment.angle for fragment in fragments if not fragment.angle % 90}:
        same_way = (fragment for fragment in fragments if fragment.angle == angle)
        frames = (line.turned(-angle) for line in lines)
        for line, places in _crossed(same_way, frames).items():
            if _ends_with_words(line, places) and _is_visible(view, line, angle):
                struck += places
    for glyphs, index in struck:
        if not glyphs[index][5]:
            glyphs[index] = (*glyphs[index][:5], STRUCK_MARK)


def _inside(box: Box, fragments: Iterable[Fragment]) -> Iterator[_Place]:
    for glyphs, angle, *_ in fragments:
        frame = box.turned(-angle)
        for index, (_, left, top, right, bottom, _) in enumerate(glyphs):
            if frame.contains((left + right) / 2, (top + bottom) / 2):
                yield glyphs, index


def _crossed(fragments: Iterable[Fragment], frames: Iterable[Box]) -> dict[Box, list[_Place]]:
    """For each line that runs through the middle of letters, those letters."""
    lines = sorted((box for box in frames if box.width > box.height), key=lambda b: b.centre[1])
    levels = [line.centre[1] for line in lines]
    crossed: dict[Box, list[_Place]] = defaultdict(list)
    high, low = _STRIKE_BAND
    for glyphs, *_ in fragments if lines else ():
        _, _, first_top, _, first_bottom, _ = glyphs[0]
        _, _, last_top, _, last_bottom, _ = glyphs[-1]
        top, bottom = min(first_top, last_top), max(first_bottom, last_bottom)
        start = bisect_left(levels, top + 0.5 * high * (bottom - top))
        for at in range(start, bisect_left(levels, top + low * (bottom - top))):
            line = lines[at]
            for index, (character, left, top, right, bottom, _) in enumerate(glyphs):
                height = bottom - top
                if (
                    line.left <= (left + right) / 2 <= line.right
                    and high * height < levels[at] - top < low * height
                    and line.height < _THICKEST_STRIKE * height
                    and not character.isspace()
                ):
                    crossed[line].append((glyphs, index))
    return crossed


def _ends_with_words(line: Box, places: list[_Place]) -> bool:
    """A chart's grid line or a table's border runs on far beyond the label that it crosses."""
    glyphs = [glyphs[index] for glyphs, index in places]
    if not any(glyph[0].isalnum() for glyph in glyphs):
        return False
    words = Box.around(Box(*glyph[1:5]) for glyph in glyphs)
    overshoot = max(words.left - line.left, line.right - words.right)
    inked = sum(glyph[3] - glyph[1] for glyph in glyphs)
    return overshoot < _LONGEST_OVERSHOOT * words.height or inked > 0.4 * line.width


def _is_visible(view: PageView, line: Box, angle: float) -> bool:
    """The line may be white, clipped away, or behind a label's own background."""
    from pdfvision_gui.pdf.visibility.replay import draw_with

    area = view.geometry.to_display(line.padded(1.5).turned(angle))
    picture = draw_with(view, (), area, _PIXELS_PER_POINT).convert("L")
    across = area.width > area.height
    shades = picture.resize((1, picture.height) if across else (picture.width, 1)).tobytes()
    # The edge of a tinted row differs from one side only, and a line from both.
    contrasts = (min(abs(shade - shades[0]), abs(shade - shades[-1])) for shade in shades)
    return max(contrasts) >= _FAINTEST_LINE
