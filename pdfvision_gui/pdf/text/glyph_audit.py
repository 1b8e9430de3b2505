"""Hold the characters that a page's fonts report against the glyphs that they draw.

A look at each glyph costs more than the rest of a page's survey. So it is taken only where the
text itself looks wrong. A glyph whose true character is plain is renamed in the display list.
"""

from __future__ import annotations

import re
import string
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pymupdf import mupdf

from pdfvision_gui.pdf.devices import Listener
from pdfvision_gui.pdf.misnamed import LIGATURE_CHARACTERS
from pdfvision_gui.pdf.text.garble import UNREADABLE
from pdfvision_gui.pdf.text.glyph_shapes import has_height_of, is_other_letter, sign_for_digit
from pdfvision_gui.pdf.view import PageView

_FEW_CHARACTERS = 100
_GLYPHS_SAMPLED = 40
"""Of each font."""
_FEWEST_MISNAMED = 4
_LAST_LATIN = "\u024f"
_ODD_SIGNS = "!#$%&*+<=>?@\\^`{|}~"


def _kinds() -> bytes:
    """A table that turns Latin-1 text into a letter for each kind of character."""
    table = bytearray(b" " * 256)
    for characters, kind in (
        (string.ascii_lowercase, "b"),
        ("aeiouy", "a"),
        (string.ascii_uppercase, "B"),
        ("AEIOUY", "A"),
        (_ODD_SIGNS, "#"),
        (string.digits, "0"),
        (map(chr, range(0xC0, 0x100)), "e"),
    ):
        for character in characters:
            table[ord(character)] = ord(kind)
    return bytes(table)


_KINDS = _kinds()
_NO_LANGUAGE = (b"bbbbbb", b"BBBBB", b"aaaaa", b"AAAA", b"####", b"eeee", b"B0BB", b"BB0B", b"B#B#")
_SIGN_IN_WORD = re.compile(rb"#(?:(?<=[abAB]#)[ab]|(?<= #)[ab]{3})")
_DIGIT_IN_WORD = (b"a0a", b"a0b", b"b0a", b"b0b")
_LONE_F = re.compile("f[cdgmnvx]")
"""As in "fnancial", where "fi" is named for its first letter."""
_LONE_DIGIT = re.compile(r"\n ?\d ?\n+ ?[$€£]?[\d.]")


class _Spans(Listener):
    """The runs of glyphs in one font that a page paints. They live as long as its display list."""

    def __init__(self, view: PageView) -> None:
        super().__init__()
        self.spans: list[Any] = []
        self.listen(view.contents)
        self.close()

    def fill_text(self, _: Any, text: Any, *rest: Any) -> None:
        span = text.head
        while span:
            self.spans.append(span)
            span = span.next


def audit_glyphs(view: PageView, *, has_unnamed_letters: bool) -> bool:
    """Rename misnamed ligatures, and tell whether some words still are not what they show."""
    text = view.quick_text()
    kinds = text.encode("latin-1", "ignore").translate(_KINDS)
    has_odd_word = bool(
        has_unnamed_letters
        or _SIGN_IN_WORD.search(kinds)
        or any(map(kinds.__contains__, _DIGIT_IN_WORD))
        or _LONE_F.search(text)
    )
    is_sparse = len(kinds) - kinds.count(b" ") < _FEW_CHARACTERS
    if not (has_odd_word or is_sparse or any(map(kinds.__contains__, _NO_LANGUAGE))):
        return False
    spans = _Spans(view).spans
    if has_odd_word and _rename_ligatures(spans):
        view.forget_text()
    return (has_odd_word and _has_misnamed_letter(spans)) or _has_nonsense_font(spans)


def rename_signs(view: PageView) -> None:
    """Fonts of mathematical signs call their minus "2" and their plus "1": -48 reads as 248."""
    if not _LONE_DIGIT.search("\n" + view.quick_text()):
        return
    signs: dict[tuple[int, int], str | None] = {}
    for span in _Spans(view).spans:
        for glyph in _glyphs(span) if span.len <= 2 else ():
            if glyph.gid >= 0 and ord("0") <= glyph.ucs <= ord("9"):
                key = int(span.font.this), glyph.gid
                if key not in signs:
                    signs[key] = sign_for_digit(_font(span), glyph.gid)
                if sign := signs[key]:
                    glyph.ucs = ord(sign)
                    view.forget_text()


def _rename_ligatures(spans: list[Any]) -> bool:
    ligatures: dict[tuple[int, int], str | None] = {}
    renamed = False
    for span in spans:
        glyphs, font = list(_glyphs(span)), int(span.font.this)
        numbers = [glyph.gid for glyph in glyphs]
        for glyph, number, following in zip(glyphs, numbers, [*numbers[1:], 0], strict=True):
            # The later letters of a ligature that is spelled out follow it, with no glyph.
            if number > 0 and following >= 0:
                if (font, number) not in ligatures:
                    ligatures[font, number] = _ligature(span.font, number)
                if (ligature := ligatures[font, number]) and glyph.ucs != ord(ligature):
                    glyph.ucs, renamed = ord(ligature), True
    return renamed


def _ligature(font: Any, number: int) -> str | None:
    """By the glyph's name, such as `f_f_i` or `fi.liga`, or else by the font's own table."""
    name = mupdf.ll_fz_get_glyph_name2(font, number).partition(".")[0].replace("_", "")
    listed = (c for c in "ﬀﬁﬂﬃﬄ" if mupdf.ll_fz_encode_character(font, ord(c)) == number)
    return LIGATURE_CHARACTERS.get(name) or next(listed, None)


def _has_misnamed_letter(spans: list[Any]) -> bool:
    """A sign or a digit between small letters that shows a letter: an unnamed ligature."""
    suspects = re.compile(rf"(?<=[a-z])[\d{re.escape(_ODD_SIGNS)}](?=[a-z])")
    for span in spans:
        glyphs = list(_glyphs(span))
        for match in suspects.finditer("".join([chr(max(glyph.ucs, 0)) for glyph in glyphs])):
            if is_other_letter(_font(span), glyphs[match.start()].gid, match[0]):
                return True
    return False


def _has_nonsense_font(spans: list[Any]) -> bool:
    by_font: dict[int, list[Any]] = defaultdict(list)
    for span in spans:
        by_font[int(span.font.this)].append(span)
    return any(map(_is_nonsense, by_font.values()))


def _is_nonsense(spans: list[Any]) -> bool:
    """Most of a font's glyphs show other letters than it reports. Its symbols show no letters."""
    glyphs = islice((glyph for span in spans for glyph in _glyphs(span)), _GLYPHS_SAMPLED)
    named = {glyph.gid: chr(glyph.ucs) for glyph in glyphs if glyph.gid > 0 and glyph.ucs >= 0}
    # Other scripts have no models to be compared with.
    named = {n: c for n, c in named.items() if c <= _LAST_LATIN or UNREADABLE.match(c)}
    if len(named) < _FEWEST_MISNAMED:
        return False
    font = _font(spans[0])
    if mupdf.ll_fz_font_t3_procs(spans[0].font):
        # A font of bitmaps has no outlines to look at.
        return sum(bool(UNREADABLE.match(c)) for c in named.values()) > 0.8 * len(named)
    if sum(has_height_of(font, *glyph) for glyph in named.items()) > 0.8 * len(named):
        return False
    misnamed = sum(is_other_letter(font, *glyph) for glyph in named.items())
    return misnamed >= max(_FEWEST_MISNAMED, 0.4 * len(named))


def _glyphs(span: Any) -> Iterator[Any]:
    return map(mupdf.FzTextSpan(span).items, range(span.len))


def _font(span: Any) -> mupdf.FzFont:
    return mupdf.FzFont(mupdf.ll_fz_keep_font(span.font))
