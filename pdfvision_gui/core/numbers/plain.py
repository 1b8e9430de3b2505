"""A layer's text without what gets in the way of reading its numbers."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from pdfvision_gui.core.text.layer import JOINT, SOFT_HYPHEN, Span

_ONE_FOR_ONE = str.maketrans(
    {
        **{0xFF01 + index: chr(0x21 + index) for index in range(94)},
        **{zero + digit: str(digit) for zero in (0x0660, 0x06F0) for digit in range(10)},
        **dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), " "),
        **dict.fromkeys(map(ord, "‐‑‒"), "-"),
        **{ord(wide): narrow for wide, narrow in zip("￥￡٪٫٬", "¥£%.,", strict=True)},
    }
)
_UNSEEN = re.compile(
    f"[{JOINT}\u200e\u200f]|{SOFT_HYPHEN}\n?"
    # After 10 or 2 a raised number is a power. Anywhere else it marks a footnote.
    r"|⁽[^⁾\n]{0,6}⁾|(?<![⁻⁰¹²³⁴-⁹])(?:(?<=[\d.,$€£]10)|(?<=[\d.,$€£]2)|(?<!10)(?<!2))[⁰¹²³⁴-⁹]+"
    r"|(?<=mil|bil|per)-\n(?=lion|cent)|(?<=thou)-\n(?=sand)|(?<=percent)-\n(?=age)"
)
_GAP_IN_NUMBER = re.compile(r"[\t$(][-–−]?\d[\d,]*(?:,(?= \d{3}\b)|\.)( )\d+[)%]*(?=[\t\n\f]|\Z)")
"""After a separator in a number that fills its cell, as OCR and some typesetters leave."""
_NEEDS_WORK = re.compile(r"[^\x00-\x7f’‘“”•—–]|-\n|[.,] \d+[)%]*(?:[\t\n\f]|\Z)")
"""A quick test, which most English text fails."""


class PlainText:
    """`text` has no joints, broken scale words or footnote marks, and only ASCII digits."""

    def __init__(self, original: str) -> None:
        if not _NEEDS_WORK.search(original):
            self.text, self._dropped, self._seams = original, [], []
            return
        unseen = (at for match in _UNSEEN.finditer(original) for at in range(*match.span()))
        gaps = (match.start(1) for match in _GAP_IN_NUMBER.finditer(original))
        self._dropped = sorted({*unseen, *gaps})
        self._seams = [at - index for index, at in enumerate(self._dropped)]
        edges = zip([-1, *self._dropped], [*self._dropped, len(original)], strict=True)
        self.text = "".join(original[start + 1 : end] for start, end in edges)
        self.text = self.text.translate(_ONE_FOR_ONE)

    def original(self, start: int, end: int) -> Span:
        last = end - 1 + bisect_right(self._seams, end - 1)
        return Span(start + bisect_right(self._seams, start), last + 1)

    def offset(self, original: int) -> int:
        return original - bisect_left(self._dropped, original)
