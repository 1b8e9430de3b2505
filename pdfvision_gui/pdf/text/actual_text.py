"""Tell /ActualText that spells out its glyphs from /ActualText that says something else."""

import re
import unicodedata

from pdfvision_gui.core.text.skeleton import needle
from pdfvision_gui.pdf.text.garble import UNREADABLE

_LIGATURES = {"ff", "fi", "fl", "ffi", "ffl", "ft", "fb", "fh", "fj", "fk", "tt", "ti", "tti", "tf"}
_LIGATURES |= {"st", "ct", "th"}
_NUMBER = re.compile(r"[-(]?\d+(?:[.,]\d+)*")
_DASHES = str.maketrans("−–", "--")
_LAST_PLAIN_LETTER = "\u052f"
"""Latin, Greek and Cyrillic: in other scripts, glyphs and characters do not go one for one."""


def is_honest(replacement: str, glyphs: str) -> bool:
    if UNREADABLE.search(glyphs):
        return True  # The replacement is all that anyone can know of them.
    claimed, shown = needle(replacement), needle(glyphs)
    if len(glyphs) == 1 and claimed in _LIGATURES:
        return True
    if _numbers(replacement) != _numbers(glyphs):
        return False
    if max(claimed + shown, default="") > _LAST_PLAIN_LETTER:
        return True
    # A symbol may be given its name, as "and" for an ampersand.
    named = not shown and len(glyphs.strip()) == 1 and len(replacement.split()) <= 2
    return claimed == shown or named


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall("".join(unicodedata.normalize("NFKC", text).translate(_DASHES).split()))
