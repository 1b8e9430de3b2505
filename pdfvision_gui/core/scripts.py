"""Character classes of the scripts that need care, for use inside a pattern's brackets."""

import re

RIGHT_TO_LEFT = (
    "\u05d0-\u05f4\u0620-\u064a\u066e-\u06d3\u06fa-\u07bf\u08a0-\u08c9\ufb1d-\ufdfb\ufe70-\ufefc"
)
UNSPACED = (
    "\u0e00-\u0eff\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffdc"
)
"""Scripts in which a line may break between any two letters."""


def is_unspaced(character: str) -> bool:
    return character >= "\u0e00" and bool(re.match(f"[{UNSPACED}]", character))


def count_right_to_left(text: str) -> int:
    return 0 if text.isascii() else len(re.findall(f"[{RIGHT_TO_LEFT}]", text))


def is_right_to_left(text: str) -> bool:
    """Most of the letters are, or those at both ends."""
    count = count_right_to_left(text)
    letters = list(filter(str.isalpha, text)) if count else []
    ends = "".join(letters[:1] + letters[-1:])
    return count > 0 and (2 * count >= len(letters) or count_right_to_left(ends) == 2)
