"""Rule pages out without laying them out.

A skeleton is a page's letters and digits, folded for case and accents, with a line for each line
that the page draws and a line break before and after each. It costs a quarter of a full reading.
It says nothing of the order in which lines are read, so the tests here allow any order.
"""

import re
import unicodedata
from functools import lru_cache

from pdfvision_gui.core.folding import fold
from pdfvision_gui.core.scripts import count_right_to_left

_ASCII_NOISE = bytes(code for code in range(128) if not chr(code).isalnum() and code != 10)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_DOUBLED_LETTERS = re.compile(r"([^\W\d])\1(?!\1)([^\W\d])\2(?!\2)([^\W\d])\3([^\W\d])\4")


def _letters_and_digits(match: re.Match[str]) -> str:
    # An accent may be drawn as a glyph of its own, over a dotless i.
    plain = unicodedata.normalize("NFKD", fold(match[0]).text).replace("ı", "i")
    return "".join(c for c in plain if c.isalnum() and not "\u02b0" <= c <= "\u02ff")


def skeleton(text: str) -> str:
    # Two spaces may part the cells of a row, which a reader can follow downward.
    text = _NOT_ASCII.sub(_letters_and_digits, text.replace("\xa0", " ").replace("  ", "\n"))
    lines = text.encode().translate(None, _ASCII_NOISE).lower().decode().split()
    return "\n" + "\n".join(lines) + "\n"


def page_skeleton(text: str) -> str | None:
    """None where layout will reorder or drop letters, so that the drawn lines prove nothing."""
    bones = skeleton(text)
    return None if count_right_to_left(bones) or _DOUBLED_LETTERS.search(bones) else bones


def needle(text: str) -> str:
    """A query's skeleton, in one piece."""
    return skeleton(text).replace("\n", "")


def may_contain(bones: str, wanted: str) -> bool:
    """Whether pieces of the page's lines, in any order, can spell `wanted`."""
    if not _has_part(bones, wanted):
        return False
    return wanted in bones or len(wanted) in _reach(bones, wanted, _Seam.FREE)


def may_run_on(bones: str, following: str, wanted: str) -> bool:
    """Whether `wanted` can start on one page and end on the following one."""
    if not (_has_part(bones, wanted) or _has_part(following, wanted)):
        return False
    for split, seam in _reach(bones, wanted[:-1], _Seam.FREE).items():
        rest = wanted[split:]
        if seam >= _Seam.LINE_END and len(rest) in _reach(following, rest, _Seam.LINE_END):
            return True
    return False


@lru_cache(maxsize=256)
def _has_part(bones: str, wanted: str) -> bool:
    """One seam leaves half of `wanted` intact, and more seams have a whole line between them."""
    half = len(wanted) // 2
    if wanted[:half] in bones or wanted[half:] in bones:
        return True
    return any(line in wanted for line in _lines_from(wanted).findall(bones))


@lru_cache(maxsize=256)
def _lines_from(letters: str) -> re.Pattern[str]:
    return re.compile(f"\n([{re.escape(letters)}]++)(?=\n)")


class _Seam:
    """What may follow a piece. A short line may be set into another, as a word typed over it."""

    WHOLE_LINE = 0
    """It stopped inside a line: only a whole line."""
    LINE_END = 1
    """It ended a line: the start of any."""
    FREE = 2
    """It was a whole line: anything."""


def _reach(bones: str, wanted: str, first: int) -> dict[int, int]:
    """How far into `wanted` pieces can get, with the best seam at each such offset."""
    reached = {0: first}
    for start in range(len(wanted)):
        seam = reached.get(start)
        if seam is None:
            continue
        lead = "" if seam == _Seam.FREE else "\n"
        for end in range(start + 1, len(wanted) + 1):
            piece = wanted[start:end]
            if lead + piece not in bones:
                break
            ends_line = f"{lead}{piece}\n" in bones
            if ends_line and (lead or f"\n{piece}\n" in bones):
                after = _Seam.FREE
            elif seam == _Seam.WHOLE_LINE or (start and not ends_line and end < len(wanted)):
                continue
            else:
                after = _Seam.LINE_END if ends_line else _Seam.WHOLE_LINE
            reached[end] = max(after, reached.get(end, after))
    del reached[0]
    return reached
