"""Tell when the characters that a page gives are not the letters that it shows."""

from __future__ import annotations

import re
import string
from itertools import islice
from typing import NamedTuple

from pymupdf import mupdf

from pdfvision_gui.pdf.misnamed import corrected
from pdfvision_gui.pdf.view import TEXT_FLAGS, PageView, text_page_of

_UNREADABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]"
UNREADABLE = re.compile(_UNREADABLE)
_RUN = re.compile(rf"{_UNREADABLE}(?: ?{_UNREADABLE})*")
_LONG_RUN = re.compile(rf"{_UNREADABLE}(?: ?{_UNREADABLE}){{2}}")
_LONE_SYMBOL = re.compile(rf"(?<!\S){_UNREADABLE}(?!\S)")
_BROKEN_WORD = re.compile(
    rf"[^\W\d]{{2}}{_UNREADABLE}+[^\W\d]|{_UNREADABLE}[a-z]{{3}}"
    rf"|\d{_UNREADABLE}+\d\d"
)

_UNSPACED = TEXT_FLAGS | mupdf.FZ_STEXT_INHIBIT_SPACES
_NUMBERED = mupdf.FZ_STEXT_USE_GID_FOR_UNKNOWN_UNICODE

_FEWEST_LETTERS = 150
_LETTERS = string.ascii_letters.encode()
_COMMON_LETTERS = b"etaoinsrETAOINSR"
_RARE_SIGNS = b"!\"#&'*+;<=>?@[\\]^`{|}~"
_ACCENTED = bytes(range(0xC0, 0x100))


class Garble(NamedTuple):
    share: float = 0
    """Of the page's characters, those that cannot be read."""
    broken_words: int = 0


def measure_garble(view: PageView, text: str) -> Garble:
    """Leaders and bullets often come from fonts that name no characters, and do not count."""
    if _is_scrambled(text):
        return Garble(1)
    if not UNREADABLE.search(text):
        return Garble()
    # With whole lines, to tell a bullet from a letter.
    text = corrected(view.text_page.extractText(), view.tex_codes)
    if _LONG_RUN.search(text):
        text = _without_leaders(view, text)
    if len(_LONE_SYMBOL.findall(text)) < 0.5 * len(text.split()):
        text = _LONE_SYMBOL.sub("", text)
    share = len(UNREADABLE.findall(text)) / max(len("".join(text.split())), 1)
    return Garble(share, len(_BROKEN_WORD.findall(text)))


def _without_leaders(view: PageView, text: str) -> str:
    """Unnamed glyphs all read alike; only their numbers tell a row of dots from a word."""
    named = text_page_of(view.contents, _UNSPACED).extractText().translate(view.tex_codes)
    numbered = text_page_of(view.contents, _UNSPACED | _NUMBERED).extractText()
    if len(named) != len(numbered):
        return text
    glyphs = (glyph for name, glyph in zip(named, numbered, strict=True) if UNREADABLE.match(name))

    def unless_leader(run: re.Match[str]) -> str:
        drawn = list(islice(glyphs, len(UNREADABLE.findall(run[0]))))
        return (
            " " if len(drawn) >= 3 and len(set(drawn[1:] if drawn[4:] else drawn)) == 1 else run[0]
        )

    return _RUN.sub(unless_leader, text)


def _is_scrambled(text: str) -> bool:
    """A font with a wrong map gives good characters that make up no language."""
    sample = text.encode("latin-1", "ignore")

    def count(characters: bytes) -> int:
        return len(sample) - len(sample.translate(None, characters))

    letters, signs, accented = count(_LETTERS), count(_RARE_SIGNS), count(_ACCENTED)
    total = len(text) - count(b" \n")
    if total < _FEWEST_LETTERS:
        return False
    return (
        # Eight letters make up half or more of any language in Latin script.
        (letters > 0.6 * total and count(_COMMON_LETTERS) < 0.36 * letters)
        or (signs > 0.25 * total and sum(sample.count(s) > 0.01 * total for s in _RARE_SIGNS) >= 7)
        or accented > 0.5 * total
    )
