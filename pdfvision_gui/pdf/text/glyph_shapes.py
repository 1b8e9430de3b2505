"""Tell which character a glyph looks like, in a fraction of the time that OCR takes."""

from __future__ import annotations

import string
from functools import cache

from pymupdf import mupdf

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.pdf.devices import box_of

_MODELS = (
    *("Times-Roman", "Times-Bold", "Times-Italic", "Courier"),
    *("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"),
)
_WIDTH, _HEIGHT = 16, 24
_INK = bytes.maketrans(bytes(range(256)), b"0" * 128 + b"1" * 128)
_IDENTITY = mupdf.FzMatrix()
_WHITE = mupdf.new_floats(1)
mupdf.floats_setitem(_WHITE, 0, 1)

_LETTERS = string.ascii_letters + string.digits + "ﬀﬁﬂﬃﬄ"
_SIGNS = "+=×±<>"
# As shares of the pixels in which two shapes differ.
_ALIKE = 0.22
_CLEARLY_FARTHER = 0.1
_HEIGHT_SLACK = 0.13
"""In ems: how far the tops and bottoms of a letter differ between text faces."""


def likest_digit(font: mupdf.FzFont, glyph: int) -> str | None:
    shape = _shape(font, glyph)
    return min(string.digits, key=lambda digit: _distance(shape, digit)) if shape else None


def sign_for_digit(font: mupdf.FzFont, glyph: int) -> str | None:
    """The mathematical sign that a glyph shows, though its font calls it a digit."""
    ink = _ink(font, glyph)
    if not ink or ink.width < 0.85 * ink.height:
        return None
    if ink.width > 2.5 * ink.height and ink.height < 0.15:
        return "−"
    shape = _shape(font, glyph)
    likest = min(string.digits + _SIGNS, key=lambda character: _distance(shape, character))
    return likest if likest in _SIGNS and _distance(shape, likest) < _ALIKE else None


def has_height_of(font: mupdf.FzFont, glyph: int, character: str) -> bool:
    """Whether it rises and hangs as `character` does: a quick test that honest glyphs pass."""
    ink, model = _ink(font, glyph), _model_ink(character)
    if not ink or not model:
        return not ink
    return max(abs(ink.top - model.top), abs(ink.bottom - model.bottom)) < _HEIGHT_SLACK


def is_other_letter(font: mupdf.FzFont, glyph: int, character: str) -> bool:
    """Whether it shows a letter, a digit or a ligature, and clearly not `character`."""
    ink = _ink(font, glyph)
    # Stretched to the grid, the tall brackets and roots of a formula look like letters too.
    if not ink or ink.top < -0.3 or not 0.35 < ink.bottom < 1:
        return False
    shape = _shape(font, glyph)
    # Small capitals are named as lower-case letters.
    claimed = min(_distance(shape, case) for case in {character, character.upper()[0]})
    if claimed < _ALIKE:
        return False
    likest = min(_distance(shape, letter) for letter in _LETTERS)
    return likest < _ALIKE and claimed > likest + _CLEARLY_FARTHER


def _distance(shape: int, character: str) -> float:
    differences = ((model ^ shape).bit_count() for model in _models(character))
    return min(differences, default=_WIDTH * _HEIGHT) / (_WIDTH * _HEIGHT)


@cache
def _model_fonts() -> list[mupdf.FzFont]:
    return list(map(mupdf.fz_new_base14_font, _MODELS))


@cache
def _models(character: str) -> list[int]:
    glyphs = ((font, mupdf.fz_encode_character(font, ord(character))) for font in _model_fonts())
    return [_shape(font, glyph) for font, glyph in glyphs if glyph]


@cache
def _model_ink(character: str) -> Box | None:
    font = _model_fonts()[0]
    glyph = mupdf.fz_encode_character(font, ord(character))
    return _ink(font, glyph) if glyph else None


def _ink(font: mupdf.FzFont, glyph: int) -> Box | None:
    """In ems, with y upward from the baseline. None for a space and for Type 3 fonts."""
    path = mupdf.fz_outline_glyph(font, glyph, _IDENTITY)
    if not path.m_internal:
        return None
    ink = box_of(mupdf.ll_fz_bound_path(path.m_internal, None, _IDENTITY.internal()))
    return ink if ink.area else None


def _shape(font: mupdf.FzFont, glyph: int) -> int:
    """The glyph's ink, stretched to fill a small grid, with a bit for each pixel."""
    if not (ink := _ink(font, glyph)):
        return 0
    path = mupdf.fz_outline_glyph(font, glyph, _IDENTITY)
    across, down = _WIDTH / ink.width, _HEIGHT / ink.height
    stretch = mupdf.FzMatrix(across, 0, 0, down, -ink.left * across, -ink.top * down)
    gray = mupdf.fz_device_gray()
    pixmap = mupdf.fz_new_pixmap(gray, _WIDTH, _HEIGHT, mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixmap, 0)
    device = mupdf.fz_new_draw_device(_IDENTITY, pixmap)
    mupdf.fz_fill_path(device, path, 0, stretch, gray, _WHITE, 1, mupdf.FzColorParams())
    mupdf.fz_close_device(device)
    return int(bytes(mupdf.fz_pixmap_samples_memoryview(pixmap)).translate(_INK), 2)
