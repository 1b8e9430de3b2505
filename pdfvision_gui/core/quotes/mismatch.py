"""Find where OCR is sure that a page shows other words than its text layer holds."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.numbers.numerals import Style
from pdfvision_gui.core.quotes.haystack import letters_of
from pdfvision_gui.core.quotes.material import matter
from pdfvision_gui.core.quotes.tokens import tokenize
from pdfvision_gui.core.text.folding import fold
from pdfvision_gui.core.text.layer import Row, Span, TextLayer

_SURE, _LEGIBLE = 0.88, 0.5
_SHORTEST_WORD = 3
_OCR_SLIP = 0.2
"""The share of a word's letters that OCR may get wrong and still be sure."""
_DRIFT = 0.6
"""How far, in ems, a word's box may lie from its ink."""
_LOOK_ALIKES = str.maketrans("0158ij", "olsbll")
_WORD = re.compile(r"\S+")
_NEGATIVE = re.compile(r"(?<![\w)])[-(][$€£¥]?\.?\d")
_AMOUNT = re.compile(r"[-($€£¥]*\.?\d[\d.,]*[%)]*[.,;:]?")


class Mismatch(NamedTuple):
    stored: str
    """What the text layer has."""
    shown: str
    frame: Box
    """Of the word that is shown, in its row's upright frame."""
    confidence: float

    def is_borne_out_by(self, other: Mismatch) -> bool:
        sure = max(self.confidence, other.confidence) >= _SURE
        return sure and _key(self.shown) == _key(other.shown)


def differ_materially(first: str, second: str) -> bool:
    return bool(matter(tokenize(first), tokenize(second), None, None, Style()))


def changes_meaning(neighbour: str) -> bool:
    """Whether a word beside a quote or a figure may deny it, or be part of its amount."""
    return bool(neighbour) and (neighbour in "-–−()" or differ_materially(neighbour, ""))


def whole_words(layer: TextLayer, row: Row, span: Span) -> Span:
    words = _WORD.finditer(layer.text, row.start, row.end)
    touched = [word for word in words if word.start() < span.end and word.end() > span.start]
    return Span(touched[0].start(), touched[-1].end()) if touched else span


def mismatches(layer: TextLayer, row: Row, span: Span, ocr: TextLayer) -> Iterator[Mismatch]:
    """`span` is whole words of `row`, and `ocr` a reading of a crop that holds them."""
    line = layer.frame(span)
    words = [(word, frame) for word, frame in _words(ocr) if line.contains(*frame.centre)]
    read = " ".join(ocr.shown(word) for word, _ in words)
    if _key(layer.shown(span)) in _key(read) and _signs(layer.shown(span)) == _signs(read):
        return
    for word, frame in words:
        if (confidence := ocr.confidence(word) or 0) >= _LEGIBLE:
            shown = ocr.shown(word)
            under = _between(layer, row, frame.left, frame.right)
            drift = _DRIFT * row.size
            around = _between(layer, row, frame.left - drift, frame.right + drift)
            stored = layer.shown(whole_words(layer, row, under))
            nearby = layer.shown(around)
            other_word = _key(shown) not in _key(nearby) and _contradicts(shown, stored)
            if other_word or _has_other_sign(shown, read, stored, nearby):
                yield Mismatch(stored.strip(), shown, frame, confidence)


def _words(ocr: TextLayer) -> Iterator[tuple[Span, Box]]:
    for word in _WORD.finditer(ocr.text):
        span = Span(*word.span())
        yield span, ocr.frame(span)


def _between(layer: TextLayer, row: Row, left: float, right: float) -> Span:
    edges = layer.edges
    inside = [
        offset
        for offset in range(row.start, row.end)
        if left <= (edges[4 * offset] + edges[4 * offset + 2]) / 2 <= right
    ]
    return Span(inside[0], inside[-1] + 1) if inside else Span(row.start, row.start)


def _signs(text: str) -> int:
    return len(_NEGATIVE.findall(fold(text).text))


def _has_other_sign(shown: str, shown_line: str, stored: str, stored_nearby: str) -> bool:
    """One has a minus or a bracket before a number, and the other nothing of the kind near it."""
    if not (_AMOUNT.fullmatch(fold(shown).text) and _AMOUNT.fullmatch(fold(stored).text.strip())):
        return False
    sides = (shown, stored_nearby), (stored.strip(), shown_line)
    return any(_signs(word) and not re.search("[-(~]", fold(other).text) for word, other in sides)


def _contradicts(shown: str, stored: str) -> bool:
    seen, held = _plain(shown), _plain(stored)
    # OCR makes confident nonsense of symbols, and of scripts that it was not asked to read.
    if not (seen.isascii() and held.isascii()) or (stored.strip() and not held):
        return False
    if seen.isdigit() and held.isdigit():
        # A footnote mark, a dollar sign or a bracket may be read as one more digit, or lost.
        return len(seen) == len(held) or (seen not in held and held not in seen)
    digits = [re.sub(r"\D", "", text) for text in (seen, held)]
    if digits[0] != digits[1] and re.sub(r"\d", "0", seen) == re.sub(r"\d", "0", held):
        return True
    # It reads "ü" as "ii", and a ligature may be stored as some symbol.
    if sum(map(str.isalpha, seen)) < _SHORTEST_WORD or not fold(stored).text.isascii():
        return False
    if seen.isalpha() and held.isalpha() and differ_materially(seen, held):
        return True
    edits = Levenshtein.distance(_key(shown), _key(stored))
    return edits > max(1, _OCR_SLIP * min(len(seen), len(held)))


def _plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", letters_of(text))
    return "".join(character for character in decomposed if character.isalnum())


def _key(text: str) -> str:
    """Equal for two texts that OCR cannot tell apart. A digit among digits stays as it is."""
    words = map(_plain, text.split())
    return "".join(
        word if word.isdigit() else word.translate(_LOOK_ALIKES).replace("rn", "m")
        for word in words
    )
