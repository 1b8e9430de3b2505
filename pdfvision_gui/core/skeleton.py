"""Rule pages out without laying them out.

A skeleton is a page's letters and digits, folded for case and accents, with a line for each line
that the page draws and a line break before and after each. It costs a quarter of a full reading.
It says nothing of the order in which lines are read, so the tests here allow any order.
"""

import re
import unicodedata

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
    """Whether pieces of lines can spell `wanted`, with a line's start or end at every seam."""
    if wanted in bones:
        return True
    pending = [(0, True)]
    seen = set(pending)
    while pending:
        start, anywhere = pending.pop()
        lead = "" if anywhere else "\n"
        for end in range(start + 1, len(wanted) + 1):
            piece = lead + wanted[start:end]
            if piece not in bones:
                break
            if end == len(wanted):
                return True
            # A piece from the middle of a line must be the first, or end with its line.
            ends_line = piece + "\n" in bones
            if (ends_line or not start) and (end, ends_line) not in seen:
                seen.add((end, ends_line))
                pending.append((end, ends_line))
    return False


def may_run_on(bones: str, following: str, wanted: str) -> bool:
    """Whether `wanted` can start on one page and end on the following one."""
    for split in range(1, len(wanted)):
        head, tail = wanted[:split], wanted[split:]
        if head[-1] + "\n" not in bones or "\n" + tail[0] not in following:
            continue
        if may_contain(bones, head + "\n") and may_contain(following, "\n" + tail):
            return True
    return False
