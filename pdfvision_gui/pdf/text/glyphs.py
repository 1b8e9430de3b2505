"""Read the characters that a page draws, each with its place."""

from __future__ import annotations

import math
import re
import unicodedata
from functools import lru_cache
from statistics import median
from typing import Any, NamedTuple

import pymupdf

from pdfvision_gui.core.geometry import Box, PageGeometry, direction
from pdfvision_gui.core.text.layer import Fragment, Glyph
from pdfvision_gui.core.text.scripts import count_right_to_left
from pdfvision_gui.pdf.misnamed import corrections
from pdfvision_gui.pdf.view import PageView

# In ems. Fonts' own ascents are often so generous that the boxes of adjacent lines overlap.
_ASCENT = 0.87
_DESCENT = 0.24
_VERTICAL_SHIFT = 0.88
"""MuPDF places the box of a glyph in vertical writing this far beyond its ink."""
_SNAP_DEGREES = 2
_NO_WIDTH = 1e-3
_WORD_GAP = 0.18
_NEVER_SPACED = re.compile(
    r"[\u0700-\u0dff\u1000-\u1fff\u20d0-\u2e7f\uac00-\ud7af\ufb00-\ufb17](?=\S)"
)
"""MuPDF takes no gap after these for a space, as if all were Chinese."""
_LAM, _ALEFS = "\u0644", "\u0627\u0623\u0625\u0622"
_ARABIC_DIGIT = re.compile("[\u0660-\u0669]")
_BOLD_FONT = re.compile(r"Bold|Black|Heavy|Demi|-Medi(?!um)|^(?:CMS*|SF)[BS]X")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ud800-\udfff]")


def read_fragments(view: PageView, text_page: pymupdf.TextPage) -> list[Fragment]:
    """One fragment for each of MuPDF's lines, in drawing order, with glyphs from left to right."""
    blocks = text_page.extractRAWDICT()["blocks"]
    lines = (line for block in blocks for line in block.get("lines", ()))
    return [fragment for line in lines if (fragment := _fragment(view, line))]


def is_blank(line: str) -> bool:
    """Such a line gives no fragment. Tables printed by a browser are half made of them."""
    return not line.strip(" \xa0")


class _Frame(NamedTuple):
    """The way from display points to the upright frame of lines that run in one direction."""

    shown_angle: float
    angle: float
    cos: float
    sin: float
    x0: float
    y0: float


@lru_cache(maxsize=64)
def _frame(geometry: PageGeometry, way: tuple[float, float]) -> _Frame:
    shown_angle = math.degrees(math.atan2(way[1], way[0]))
    quarter = round(shown_angle / 90) * 90
    shown_angle = quarter if abs(shown_angle - quarter) < _SNAP_DEGREES else round(shown_angle, 1)
    angle = (shown_angle - geometry.rotation) % 360
    cos, sin = (part / geometry.user_unit for part in direction(shown_angle))
    x0, y0, *_ = geometry.from_display(Box(0, 0, 0, 0)).turned(-angle)
    return _Frame(shown_angle, angle, cos, sin, x0, y0)


def _fragment(view: PageView, line: dict[str, Any]) -> Fragment | None:
    spans, geometry = line["spans"], view.geometry
    text = "".join([char["c"] for span in spans for char in span["chars"]])
    if is_blank(text):
        return None
    shown_angle, angle, cos, sin, x0, y0 = _frame(geometry, line["dir"])
    glyphs: list[Glyph] = []
    size, most = 0.0, 0
    for span in spans:
        chars = span["chars"]
        em = _em(span, shown_angle) / geometry.user_unit
        above, below = y0 - _ASCENT * em, y0 + _DESCENT * em
        if line["wmode"]:
            shift = _VERTICAL_SHIFT * em
            boxes = (view.box(char["bbox"]).turned(-angle).moved(-shift, 0) for char in chars)
            glyphs += [(char["c"], *box, 0) for char, box in zip(chars, boxes, strict=True)]
        elif chars and cos == 1 and not (sin or x0):
            glyphs += _level_glyphs(chars, above, below)
        else:
            for char in chars:
                (x, y), box = char["origin"], char["bbox"]
                start = x0 + x * cos + y * sin
                middle = x0 + ((box[0] + box[2]) * cos + (box[1] + box[3]) * sin) / 2
                half, baseline = abs(middle - start), y * cos - x * sin
                glyphs.append(
                    (char["c"], middle - half, baseline + above, middle + half, baseline + below, 0)
                )
        inked = len(chars) - (len(chars) == 1 and chars[0]["c"] == " ")
        if inked > most or not size:
            size, most = em, inked
    if found := corrections(text, view.tex_codes):
        glyphs = [
            (c, *glyph[1:]) for at, glyph in enumerate(glyphs) for c in found.get(at, glyph[0])
        ]
        text = "".join([glyph[0] for glyph in glyphs])
    return Fragment(_tidied(glyphs, text, size), angle, size, all(map(_may_be_bold, spans)))


def _level_glyphs(chars: list[dict[str, Any]], above: float, below: float) -> list[Glyph]:
    """The usual case, kept lean: this runs for nearly every character of a document."""
    lead, trail = _slant(chars[0])
    baseline = chars[0]["origin"][1]
    top, bottom = baseline + above, baseline + below
    return [
        (char["c"], box[0], top, box[2], bottom, 0)
        if y == baseline and not lead
        else (char["c"], box[0] + lead, y + above, box[2] - trail, y + below, 0)
        for char in chars
        for box in [char["bbox"]]
        for y in [char["origin"][1]]
    ]


def _slant(char: dict[str, Any]) -> tuple[float, float]:
    """How far the box of type that is sheared into italics overhangs its neighbours."""
    (x, y), (left, top, _, bottom) = char["origin"], char["bbox"]
    if not 0.05 * (bottom - y) < x - left < 0.5 * (bottom - y):
        return 0, 0
    return x - left, (x - left) * (y - top) / (bottom - y)


def _may_be_bold(span: dict[str, Any]) -> bool:
    """The spaces and stops of a bold line are often set in the regular face."""
    if span["flags"] & pymupdf.TEXT_FONT_BOLD or _is_bold_font(span["font"]):
        return True
    return not any(char["c"].isalnum() for char in span["chars"])


@lru_cache(maxsize=256)
def _is_bold_font(name: str) -> bool:
    return bool(_BOLD_FONT.search(name))


def _em(span: dict[str, Any], angle: float) -> float:
    """The height of the type. The nominal size misleads when text is stretched, or in Type 3."""
    size: float = span["size"]
    if angle % 90 == 0 and span["chars"]:
        across = 0 if angle % 180 else 1
        extent = span["ascender"] - span["descender"]
        if span["font"].startswith("Type3") or span["font"] == "Unnamed-T3":
            boxes = [char["bbox"] for char in span["chars"][:12]]
            advance = median(box[3 - across] - box[1 - across] for box in boxes)
            size = size if 0.2 * size < advance < 1.2 * size or not advance else 2 * advance
        elif extent >= 1:
            box = span["chars"][0]["bbox"]
            size = (box[across + 2] - box[across]) / extent or size
    return max(size, 0.01)


def _tidied(glyphs: list[Glyph], text: str, size: float) -> list[Glyph]:
    """`text` spells `glyphs`."""
    if not text.isprintable() and _CONTROL.search(text):
        # These would read as the text model's own markers.
        glyphs = [(_CONTROL.sub(_printable, glyph[0]), *glyph[1:]) for glyph in glyphs]
    if not text.isascii() and (count_right_to_left(text) or _ARABIC_DIGIT.search(text)):
        return _left_to_right(glyphs, size)
    for index in [i for i, glyph in enumerate(glyphs) if glyph[3] - glyph[1] < _NO_WIDTH]:
        # The later letters of a ligature have no width; all of them share its box.
        if index and text[index].isalnum() and text[index - 1].isalnum():
            glyphs[index] = (glyphs[index][0], *glyphs[index - 1][1:])
    for match in reversed([] if text.isascii() else list(_NEVER_SPACED.finditer(text))):
        at = match.end()
        _, _, top, left, bottom, _ = max(glyphs[max(at - 3, 0) : at], key=lambda glyph: glyph[3])
        if glyphs[at][1] - left > _WORD_GAP * size:
            glyphs.insert(at, (" ", left, top, glyphs[at][1], bottom, 0))
    return glyphs


def _printable(match: re.Match[str]) -> str:
    return " " if match[0] in "\t\n\r\u200b" else "\ufffd"


def _left_to_right(glyphs: list[Glyph], size: float) -> list[Glyph]:
    """Undo MuPDF's partial reordering, keeping ligatures and vowel marks with their glyphs."""
    wide = [i for i, glyph in enumerate(glyphs) if glyph[3] - glyph[1] >= _NO_WIDTH]
    if not wide:
        return glyphs
    riders: dict[int, list[int]] = {index: [] for index in wide}
    for index, (character, x, *_) in enumerate(glyphs):
        if index not in riders and unicodedata.category(character) != "Cf":
            riders[_carrier(glyphs, wide, index, x)].append(index)
    ordered: list[Glyph] = []
    printed: list[Glyph] = []
    for index in sorted(wide, key=lambda index: glyphs[index][1] + glyphs[index][3]):
        carrier = glyphs[index]
        spelled = carrier[0] + "".join(
            glyphs[i][0] for i in sorted(riders[index], key=lambda i: abs(i - index))
        )
        marks = "".join(c for c in spelled if unicodedata.category(c) == "Mn")
        letters = "".join(c for c in spelled if c not in marks)
        if count_right_to_left(letters):
            # One glyph for alef and lam is always lam-alef, in whichever order the file maps it.
            letters = re.sub(f"^([{_ALEFS}]){_LAM}$", rf"{_LAM}\1", letters)[::-1]
        if any(_is_reprint(carrier, earlier) for earlier in printed[-2:]):
            continue
        printed.append(carrier)
        if ordered and ordered[-1][0] != " " and carrier[1] - ordered[-1][3] > _WORD_GAP * size:
            ordered.append((" ", ordered[-1][3], carrier[2], carrier[1], carrier[4], 0))
        ordered += [(c, *carrier[1:]) for c in letters + marks]
    return ordered


def _is_reprint(glyph: Glyph, earlier: Glyph) -> bool:
    """Printed again for boldness or a shadow."""
    shift = max(abs(glyph[1] - earlier[1]), abs(glyph[3] - earlier[3]))
    return glyph[0] == earlier[0] and shift < 0.5 * (glyph[3] - glyph[1])


def _carrier(glyphs: list[Glyph], wide: list[int], index: int, x: float) -> int:
    """The glyph that a character without width belongs to."""
    near = [i for i in wide if abs(i - index) <= 4 and glyphs[i][0] != " "] or wide
    if unicodedata.category(glyphs[index][0]) == "Mn":
        return min(near, key=lambda i: abs((glyphs[i][1] + glyphs[i][3]) / 2 - x))
    before = min(near, key=lambda i: abs(glyphs[i][3] - x))
    if glyphs[index][0] in _ALEFS and glyphs[before][0] != _LAM:
        # Some fonts draw lam-alef as two glyphs, and give the lam all the width.
        lams = (i for i in near if glyphs[i][0] == _LAM and abs(glyphs[i][1] - x) < 0.5)
        return next(lams, before)
    return before
