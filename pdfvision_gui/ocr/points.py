"""Put back the decimal points that Tesseract drops: in small print it reads 4.1 as a sure 41."""

from __future__ import annotations

import re

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.ocr.ink import Boxes
from pdfvision_gui.ocr.words import SURE, Word

_WHOLE_NUMBER = re.compile(r"([$€£(]*)(\d{2,})[%)]*")


def with_lost_point(word: Word, place: Box, marks: Boxes) -> Word:
    """`place` is the word's box among the `marks`, in pixels."""
    number = _WHOLE_NUMBER.fullmatch(word.text)
    if not number:
        return word
    x, y = ((marks[:, :2] + marks[:, 2:]) / 2).T
    inside = (place.left < x) & (x < place.right) & (place.top < y) & (y < place.bottom)
    boxes = sorted(Box(*mark) for mark in marks[inside].tolist())
    tall = [box for box in boxes if box.height > 0.45 * place.height]
    first, end = number.span(2)
    if len(tall) < end:
        return word  # Digits that touch cannot be counted.
    for at in range(first + 1, end):
        for box in boxes:
            if sign := _sign_between(tall[at - 1], box, tall[at]):
                text = word.text[:at] + sign + word.text[at:]
                return Word(text, word.frame, min(word.confidence, SURE))
    return word


def _sign_between(left: Box, mark: Box, right: Box) -> str:
    """A full stop sits on the baseline in a gap of its own, and a comma hangs below it."""
    height = left.height
    drop = (mark.bottom - left.bottom) / height
    if (
        left.right <= mark.centre[0] <= right.left
        and right.left - left.right > 0.25 * height
        and 0.1 * height < mark.width < 0.35 * height
        and 0.1 * height < mark.height < 0.5 * height
        and -0.1 < drop < 0.35
    ):
        return "," if drop > 0.12 else "."
    return ""
