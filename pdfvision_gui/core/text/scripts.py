"""Character classes of the scripts that need care, for use inside a pattern's brackets."""

import re

RIGHT_TO_LEFT = (
    "\u05d0-\u05f4\u0620-\u064a\u066e-\u06d3\u06fa-\u07bf\u08a0-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc"
)
UNSPACED = (
    "\u0e00-\u0eff\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe4f"
    "\uff00-\uffdc\U00020000-\U0003ffff"
)
"""Scripts in which a line may break between any two letters."""
_RIGHT_TO_LEFT = re.compile(f"[{RIGHT_TO_LEFT}]")
_WORD = re.compile(f"[{RIGHT_TO_LEFT}]+|[^\\W\\d_{RIGHT_TO_LEFT}]+")


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and bool(re.match(f"[{UNSPACED}]", character))


def count_right_to_left(text: str) -> int:
    return 0 if text.isascii() else len(_RIGHT_TO_LEFT.findall(text))


def is_right_to_left(text: str) -> bool:
    """Most of the words are, or those at both ends."""
    if not count_right_to_left(text):
        return False
    backward = [bool(count_right_to_left(word)) for word in _WORD.findall(text)] or [True]
    return 2 * sum(backward) >= len(backward) or (backward[0] and backward[-1])
