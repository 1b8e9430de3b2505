"""Set /ActualText in the place of the glyphs that it stands for.

Browsers and word processors give it for each ligature and each syllable of a complex script.
MuPDF pairs its characters with the glyphs one by one, which doubles, drops and misplaces letters.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from pdfvision_gui.core.text.scripts import count_right_to_left

_LARGEST_RISE = 0.9
"""In ems: a mark may stand this far from its letter's baseline, and the next line does not."""
_NARROWEST_LETTER = 0.15
"""MuPDF takes a letter that follows its like any closer for a second printing."""


class Drawn(NamedTuple):
    """A text operation, with a matrix that outlives the call to the device."""

    text: Any
    ctm: mupdf.FzMatrix
    number: int


class _Item(NamedTuple):
    span: Any
    glyph: Any
    matrix: pymupdf.Matrix
    """From the glyph's own space, in ems, to display points."""


def spelling(text: Any) -> str:
    """What the fonts call the glyphs of a text operation."""
    return "".join(chr(glyph.ucs) for _, glyph in _glyphs(text) if glyph.ucs >= 0)


def adds_nothing(actual: str, operations: list[Drawn]) -> bool:
    """The glyphs spell the same by themselves, but for spaces and hyphens that a reader sees."""
    shown = "".join(spelling(operation.text) for operation in operations)
    return not count_right_to_left(actual) and _bare(shown) == _bare(actual)


def set_in_place(actual: str, operations: list[Drawn]) -> mupdf.FzText | None:
    """`actual` spread over the glyphs, in display points. None unless they are on one line."""
    items = list(_items(operations))
    if not items or any(item.span.wmode for item in items):
        return None
    widest = max(items, key=lambda item: item.glyph.adv)
    origins = [pymupdf.Point(item.matrix.e, item.matrix.f) * ~widest.matrix for item in items]
    if any(abs(origin.y) > _LARGEST_RISE for origin in origins):
        return None
    wide = [(o.x, o.x + i.glyph.adv) for o, i in zip(origins, items, strict=True) if i.glyph.adv]
    x, end = min(wide, default=(0, 0))[0], max((right for _, right in wide), default=0)
    letters = _letters(actual)
    if end - x < _NARROWEST_LETTER * len(letters):
        letters = [actual]
    step = (end - x) / max(len(letters), 1)
    text, glyph = mupdf.FzText(), widest.glyph
    for letter in letters:
        for index, character in enumerate(letter):
            # Further characters of one glyph have no number and no width, as in a ligature.
            advance, number = (0, -1) if index else (step, max(glyph.gid, 0))
            matrix = mupdf.FzMatrix(*(pymupdf.Matrix(1, 0, 0, 1, x, 0) * widest.matrix))
            how = advance, number, ord(character), glyph.cid, 0, 0, 0, 0
            mupdf.ll_fz_show_glyph_aux(text.m_internal, widest.span.font, matrix.internal(), *how)
        x += step
    return text


def _letters(actual: str) -> list[str]:
    """From left to right, each with its marks. Tabs and line ends count as spaces."""
    letters: list[str] = []
    for character in re.sub(r"\s", " ", actual):
        if letters and unicodedata.category(character) in ("Mn", "Cf"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters[::-1] if count_right_to_left(actual) else letters


def _bare(text: str) -> str:
    return re.sub(r"[\s\xad‐-]", "", unicodedata.normalize("NFC", text))


def _items(operations: list[Drawn]) -> Iterator[_Item]:
    for text, ctm, _ in operations:
        to_display = pymupdf.Matrix(ctm.a, ctm.b, ctm.c, ctm.d, ctm.e, ctm.f)
        for span, glyph in _glyphs(text):
            if glyph.gid >= 0:
                trm = span.trm
                own = pymupdf.Matrix(trm.a, trm.b, trm.c, trm.d, glyph.x, glyph.y)
                yield _Item(span, glyph, own * to_display)


def _glyphs(text: Any) -> Iterator[tuple[Any, Any]]:
    span = text.head
    while span:
        items = mupdf.FzTextSpan(span)
        yield from ((span, items.items(index)) for index in range(span.len))
        span = span.next
