"""Words as Tesseract reads them, and their way into the text model."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.layout.bidi import logical_order
from pdfvision_gui.core.text.layer import Fragment, Glyph
from pdfvision_gui.core.text.scripts import count_right_to_left, is_unspaced

SURE = 60
"""The confidence, out of 100, from which a word counts as read."""

_WORD_GAP = 0.2
_INVISIBLE_OR_RULE = dict.fromkeys(map(ord, "\u200e\u200f|"))
# In ems, after common text faces. Tesseract's own character boxes are often a letter off.
_WIDTHS = (
    dict.fromkeys("iljI.,:;!'’‘", 0.27)
    | dict.fromkeys("ftr()[]/-", 0.34)
    | dict.fromkeys("mwMW%@—", 0.85)
)


class Word(NamedTuple):
    text: str
    frame: Box
    confidence: int


class Line(NamedTuple):
    """Words with their boxes in the upright frame of `angle`."""

    words: list[Word]
    angle: float
    size: float

    def trusted_words(self) -> list[Word]:
        """None in a line of mostly nonsense: upside down, "and" is a very confident "pue"."""
        sure = [word for word in self.words if word.confidence >= SURE]
        return sure if _length(sure) >= 0.6 * _length(self.words) else []


def strength(lines: list[Line]) -> float:
    """Compares readings of the same ink: about the number of characters that are right."""
    words = (word for line in lines for word in line.trusted_words())
    return sum(len(word.text) * word.confidence for word in words) / 100


def to_fragment(line: Line) -> Fragment:
    words = sorted(_without_specks(line), key=lambda word: word.frame.centre[0])
    glyphs: list[Glyph] = []
    for word, following in pairwise([*words, None]):
        assert word
        frame = word.frame
        spaced = following and not (is_unspaced(word.text[-1]) and is_unspaced(following.text[0]))
        if following:
            # Boxes that touch would read as one word.
            limit = following.frame.left - (_WORD_GAP * line.size if spaced else 0)
            frame = frame._replace(right=max(min(frame.right, limit), frame.left + 0.1))
        glyphs += _glyphs(word._replace(frame=frame))
        if spaced:
            glyphs.append((" ", frame.right, frame.top, frame.right, frame.bottom, 0))
    return Fragment(glyphs, line.angle, line.size)


def _length(words: list[Word]) -> int:
    return sum(len(word.text) for word in words)


def _without_specks(line: Line) -> Iterator[Word]:
    """Tesseract reads dirt and a table's rules as punctuation, and a sans-serif "I" as a rule."""
    for word, following in pairwise([*line.words, None]):
        assert word
        text = word.text.translate(_INVISIBLE_OR_RULE)
        if word.text == "|" and following and following.text.islower():
            text = "I" if following.frame.left - word.frame.right < 0.6 * line.size else ""
        if any(map(str.isalnum, text)) or (text and word.confidence >= SURE / 2):
            yield word._replace(text=text)


def _glyphs(word: Word) -> Iterator[Glyph]:
    text = word.text
    if count_right_to_left(text):
        # The reordering is its own inverse, so this gives the order on the page.
        typed: list[Glyph] = [(character, 0, 0, 0, 0, 0) for character in text]
        text = "".join(glyph[0] for glyph in logical_order(typed, right_to_left=True))
    widths = [_width(character) for character in text]
    em = word.frame.width / (sum(widths) or 1)
    left, top, _, bottom = word.frame
    for character, width in zip(text, widths, strict=True):
        yield character, left, top, left + width * em, bottom, word.confidence
        left += width * em


def _width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    usual = 1 if is_unspaced(character) else 0.68 if character.isupper() else 0.52
    return _WIDTHS.get(character, usual)
