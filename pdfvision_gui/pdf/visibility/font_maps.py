"""Tell which characters a page's fonts may draw as something else.

A font's ToUnicode map says what its glyphs mean, and nothing obliges it to tell the truth. A
glyph's name, the font's own table, the order of its glyphs and a digit's shape may vouch for it.
"""

from __future__ import annotations

import string
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pymupdf import mupdf

from pdfvision_gui.pdf.document import OpenDocument
from pdfvision_gui.pdf.text.glyph_shapes import likest_digit

_DIGITS = frozenset(string.digits)
_JUDGED = _DIGITS | frozenset(string.ascii_letters)
_MOST_CODES = 4_096
_FEWEST_IN_ORDER = 4
_ORDERLY_SHARE = 0.7


class _Glyph(NamedTuple):
    character: str
    """What the map says that it is."""
    number: int
    named: str
    """What its name says that it is, if anything."""
    listed: bool
    """The font's own table agrees with the map."""

    @property
    def shift(self) -> int:
        return self.number - ord(self.character)


def doubtful_characters(document: OpenDocument, number: int) -> frozenset[str]:
    try:
        xrefs = {font[0] for font in document.pdf.get_page_fonts(number - 1)}
    except (RuntimeError, ValueError, mupdf.FzErrorBase):
        return _JUDGED
    return frozenset().union(*(_doubtful_in_font(document, xref) for xref in xrefs if xref))


@lru_cache(maxsize=64)
def _doubtful_in_font(document: OpenDocument, xref: int) -> frozenset[str]:
    pdf = document.pdf
    if pdf.xref_get_key(xref, "ToUnicode")[0] != "xref":
        return frozenset()
    subtype = pdf.xref_get_key(xref, "Subtype")[1]
    if subtype == "/Type3":
        return _DIGITS
    source = mupdf.pdf_new_indirect(raw := mupdf.pdf_specifics(pdf.this), xref, 0)
    try:
        loaded = mupdf.ll_pdf_load_font(raw.m_internal, None, source.m_internal)
    except mupdf.FzErrorBase:
        return _JUDGED
    try:
        glyphs = list(_glyphs(loaded, _MOST_CODES if subtype == "/Type0" else 256))
        return frozenset(_unvouched(glyphs, mupdf.FzFont(mupdf.ll_fz_keep_font(loaded.font))))
    finally:
        mupdf.ll_pdf_drop_font(loaded)


def _glyphs(loaded: mupdf.pdf_font_desc, codes: int) -> Iterator[_Glyph]:
    font, meanings = loaded.font, loaded.to_unicode
    for code in range(codes if meanings else 0):
        point = mupdf.ll_pdf_lookup_cmap(meanings, code)
        is_judged = 0 < point < 128 and chr(point) in _JUDGED
        if is_judged and (number := mupdf.ll_pdf_font_cid_to_gid(loaded, code)):
            name = mupdf.ll_fz_get_glyph_name2(font, number)
            named = mupdf.ll_fz_unicode_from_glyph_name_strict(name)
            listed = mupdf.ll_fz_encode_character(font, point) == number
            yield _Glyph(chr(point), number, chr(named) if named else "", listed)


def _unvouched(glyphs: list[_Glyph], font: mupdf.FzFont) -> Iterator[str]:
    digits = [glyph for glyph in glyphs if glyph.character in _DIGITS]
    usual = _usual_shift(glyphs)
    shifts = {usual, _usual_shift(digits)}
    drawings = Counter(character for character, _ in {glyph[:2] for glyph in glyphs})
    for glyph in glyphs:
        character = glyph.character
        if glyph.named in _JUDGED:
            doubtful = glyph.named.lower() != character.lower()
        elif glyph.listed or glyph.shift in shifts:
            doubtful = False
        elif character in _DIGITS:
            doubtful = likest_digit(font, glyph.number) != character
        else:
            # Many a subset has its glyphs in no order, and that alone is no cause for doubt.
            doubtful = usual is not None or drawings[character] > 1
        if doubtful:
            yield character


def _usual_shift(glyphs: list[_Glyph]) -> int | None:
    """How far glyph numbers are from character codes, if they stand in the same order."""
    for shift, count in Counter(glyph.shift for glyph in glyphs).most_common(1):
        if count >= max(_FEWEST_IN_ORDER, _ORDERLY_SHARE * len(glyphs)):
            return shift
    return None
