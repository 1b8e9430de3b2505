"""Put accents that are drawn as glyphs of their own back on their letters."""

import re
import unicodedata

from pdfvision_gui.core.text.layer import Glyph

_COMBINING_FORMS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING_FORMS))}\u0300-\u036f]")


def is_accent(character: str) -> bool:
    return character in _COMBINING_FORMS or unicodedata.category(character) == "Mn"


def attach_accents(glyphs: list[Glyph], text: str) -> list[Glyph]:
    """`text` spells `glyphs`. An accent that stands over no letter stays as it is."""
    found = [match.start() for match in _ACCENT.finditer(text)]
    if not found:
        return glyphs
    spelled = list(text)
    for index in found:
        base = _letter_under(glyphs, index)
        if base is not None:
            accent = _COMBINING_FORMS.get(text[index], text[index])
            spelled[base] = unicodedata.normalize("NFC", spelled[base].replace("ı", "i") + accent)
            spelled[index] = ""
    return [
        (c, *glyph[1:]) for glyph, letters in zip(glyphs, spelled, strict=True) for c in letters
    ]


def _letter_under(glyphs: list[Glyph], index: int) -> int | None:
    accent, left, _, right, _, _ = glyphs[index]
    if accent not in _COMBINING_FORMS and right - left < 1e-3:
        # With no width of its own, a combining mark belongs to the letter before it.
        letters = (i for i in range(index - 1, max(index - 4, -1), -1) if glyphs[i][0].isalpha())
        return next(letters, None)
    centre = (left + right) / 2
    for other in (index + 1, index - 1, index + 2, index - 2):
        if 0 <= other < len(glyphs) and not glyphs[(index + other) // 2][0].isspace():
            letter, start, _, end, _, _ = glyphs[other]
            if letter.isalpha() and not is_accent(letter) and start < centre < end:
                return other
    return None
