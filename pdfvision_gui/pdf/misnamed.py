"""Glyphs that common programs are known to name wrongly, and what a reader sees instead."""

import re

# TeX's bitmap fonts name no characters, so their codes come through: in its old or new encoding.
_TEX_CODES = {
    re.compile("[\x1b-\x1f][a-z]"): str.maketrans(
        "\x10\x11\x12\x13\x14\x15\x16\x1b\x1c\x1d\x1e\x1f\xff", "“”„«»–—ﬀﬁﬂﬃﬄß"
    ),
    re.compile("[\x0b-\x0f][a-z]"): str.maketrans("\x0b\x0c\x0d\x0e\x0f", "ﬀﬁﬂﬃﬄ"),
}
_TEX_LIGATURE = re.compile("[\x0b-\x0f\x1b-\x1f]")
_LIGATURES = {
    # Calibri's, where a program takes their glyph numbers for characters.
    "Ɵ": "ti",
    "Ʃ": "tt",
    "ƫ": "tti",
    "ƞ": "tf",
    "Ō": "ft",
    # Older TrueType fonts keep these two among the private characters.
    "\uf001": "fi",
    "\uf002": "fl",
}
LIGATURE_CHARACTERS = {letters: character for character, letters in _LIGATURES.items()} | dict(
    zip(("ff", "fi", "fl", "ffi", "ffl", "st"), "ﬀﬁﬂﬃﬄﬆ", strict=True)
)
"""One character for each ligature: Unicode's, or else one that `corrections` spells out."""
_IN_A_WORD = re.compile("[ƟƩƫƞŌ\uf001\uf002](?:(?<=[A-Za-z].)|(?<!Ō)(?=[a-z]))")


def tex_codes(text: str) -> dict[int, int]:
    """What the control codes in a page's text stand for, if they stand where ligatures would."""
    if not _TEX_LIGATURE.search(text):
        return {}
    return next((codes for sign, codes in _TEX_CODES.items() if sign.search(text)), {})


def corrections(text: str, codes: dict[int, int]) -> dict[int, str]:
    """By offset in `text`."""
    found = (
        {at: chr(codes[ord(c)]) for at, c in enumerate(text) if ord(c) in codes} if codes else {}
    )
    if not text.isascii() and any(map(text.__contains__, _LIGATURES)):
        found |= {match.start(): _LIGATURES[match[0]] for match in _IN_A_WORD.finditer(text)}
    return found


def corrected(text: str, codes: dict[int, int]) -> str:
    found = corrections(text, codes)
    return "".join(found.get(at, c) for at, c in enumerate(text)) if found else text
