"""Make lines of the CJK characters that are drawn one below the other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import Fragment
from pdfvision_gui.core.text.scripts import is_unspaced

_SHORTEST_COLUMN = 3
_WIDEST_UPRIGHT = 1.5
_REACH = 4


def stand_up_columns(fragments: Iterable[Fragment]) -> list[Fragment]:
    stood = list(_stacked(fragments))
    columns = [
        (fragment.angle, _frame(fragment))
        for fragment in stood
        if fragment.angle % 180 == 90 and is_unspaced(fragment.glyphs[0][0])
    ]
    return [_joined(fragment, columns) for fragment in stood] if columns else stood


def _stacked(fragments: Iterable[Fragment]) -> Iterator[Fragment]:
    stack: list[Fragment] = []
    for fragment in [*(fragment for fragment in fragments if fragment.glyphs), None]:
        if stack and not (fragment and _is_below(fragment, stack[-1])):
            if len(stack) < _SHORTEST_COLUMN:
                yield from stack
            else:
                yield _turned(stack[0]._replace(glyphs=[part.glyphs[0] for part in stack]))
            stack = []
        if fragment and len(fragment.glyphs) == 1 and is_unspaced(fragment.glyphs[0][0]):
            stack.append(fragment)
        elif fragment:
            yield fragment


def _is_below(fragment: Fragment, above: Fragment) -> bool:
    if len(fragment.glyphs) != 1 or fragment.angle != above.angle:
        return False
    (character, left, top, *_), (_, above_left, above_top, *_) = fragment.glyphs[0], above.glyphs[0]
    step = (top - above_top) / above.size
    return is_unspaced(character) and abs(left - above_left) < 0.7 * above.size and 0.3 < step < 1.6


def _joined(fragment: Fragment, columns: list[tuple[float, Box]]) -> Fragment:
    """A lone character, or two digits side by side, that stands upright in a column is of it."""
    if (
        len(fragment.glyphs) > 3
        or (frame := _frame(fragment)).width > _WIDEST_UPRIGHT * fragment.size
    ):
        return fragment
    place = frame.turned(-90)
    reach = (_REACH if is_unspaced(fragment.glyphs[0][0]) else 0.6) * fragment.size
    if not any(
        angle == (fragment.angle + 90) % 360
        and column.y_overlap(place) > 0.6 * min(place.height, column.height)
        and -reach < column.x_overlap(place) < 0.6 * place.width
        for angle, column in columns
    ):
        return fragment
    step = frame.height / len(fragment.glyphs)
    glyphs = [
        (
            glyph[0],
            frame.left,
            frame.top + i * step,
            frame.right,
            frame.top + (i + 1) * step,
            glyph[5],
        )
        for i, glyph in enumerate(fragment.glyphs)
    ]
    return _turned(fragment._replace(glyphs=glyphs))


def _turned(fragment: Fragment) -> Fragment:
    glyphs = [(g[0], *Box(*g[1:5]).turned(-90), g[5]) for g in fragment.glyphs]
    return fragment._replace(glyphs=glyphs, angle=(fragment.angle + 90) % 360)


def _frame(fragment: Fragment) -> Box:
    return Box.around(Box(*glyph[1:5]) for glyph in fragment.glyphs)
