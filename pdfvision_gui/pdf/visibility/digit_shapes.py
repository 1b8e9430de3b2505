"""Tell which digit a glyph looks like, in a fraction of the time that OCR takes."""

from __future__ import annotations

import string
from functools import cache

from pymupdf import mupdf

_MODELS = (
    *("Times-Roman", "Times-Bold", "Times-Italic", "Courier"),
    *("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"),
)
_WIDTH, _HEIGHT = 16, 24
_INK = bytes.maketrans(bytes(range(256)), b"0" * 128 + b"1" * 128)
_WHITE = mupdf.new_floats(1)
mupdf.floats_setitem(_WHITE, 0, 1)


def likest_digit(font: mupdf.FzFont, glyph: int) -> str | None:
    shape = _shape(font, glyph)
    return min(_models(), key=lambda model: (model[0] ^ shape).bit_count())[1] if shape else None


@cache
def _models() -> list[tuple[int, str]]:
    return [
        (_shape(font, mupdf.fz_encode_character(font, ord(digit))), digit)
        for font in map(mupdf.fz_new_base14_font, _MODELS)
        for digit in string.digits
    ]


def _shape(font: mupdf.FzFont, glyph: int) -> int:
    """The glyph's ink, stretched to fill a small grid, with a bit for each pixel."""
    identity = mupdf.FzMatrix()
    path = mupdf.fz_outline_glyph(font, glyph, identity)
    if not path.m_internal:
        return 0
    ink = mupdf.ll_fz_bound_path(path.m_internal, None, identity.internal())
    if ink.x1 <= ink.x0 or ink.y1 <= ink.y0:
        return 0
    across, down = _WIDTH / (ink.x1 - ink.x0), _HEIGHT / (ink.y1 - ink.y0)
    stretch = mupdf.FzMatrix(across, 0, 0, down, -ink.x0 * across, -ink.y0 * down)
    gray = mupdf.fz_device_gray()
    pixmap = mupdf.fz_new_pixmap(gray, _WIDTH, _HEIGHT, mupdf.FzSeparations(), 0)
    mupdf.fz_clear_pixmap_with_value(pixmap, 0)
    device = mupdf.fz_new_draw_device(identity, pixmap)
    mupdf.fz_fill_path(device, path, 0, stretch, gray, _WHITE, 1, mupdf.FzColorParams())
    mupdf.fz_close_device(device)
    return int(bytes(mupdf.fz_pixmap_samples_memoryview(pixmap)).translate(_INK), 2)
