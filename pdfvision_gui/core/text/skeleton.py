"""Rule pages out without laying them out.

A skeleton is a page's letters and digits, folded for case and accents, with a line for each line
that the page draws and a line break before and after each. It costs a quarter of a full reading.
It says nothing of the order in which lines are read, so the tests here allow any order.
"""

import re
import unicodedata
from functools import lru_cache

from pdfvision_gui.core.text.folding import fold
from pdfvision_gui.core.text.scripts import count_right_to_left

NOTE_MARK = "|"
"""Stands around a line that is only a mark such as "(a)". Five of those could spell any word."""

_ASCII_NOISE = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) not in "\n|")
_NOTE_MARKS = re.compile(r"\n ?((?:\([a-z]\),? ?)+)(?=\n)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # Written with `+`, it scans more slowly.
_FOUR_DOUBLED = re.compile(rb"\0.\0.\0.\0", re.DOTALL)
_DOUBLED_LETTERS = re.compile(r"([^\W\d])\1(?!\1)([^\W\d])\2(?!\2)([^\W\d])\3([^\W\d])\4")


@lru_cache(maxsize=1_024)
def _letters_and_digits(text: str) -> str:
    # An accent may be drawn as a glyph of its own, over a dotless i.
    plain = unicodedata.normalize("NFKD", fold(text).text).replace("ı", "i")
    return "".join(c for c in plain if c.isalnum() and not "\u02b0" <= c <= "\u02ff")


def skeleton(text: str) -> str:
    # Two spaces may part the cells of a row, which a reader can follow downward.
    text = text.replace("\xa0", " ").replace("  ", "\n").replace(NOTE_MARK, "")
    text = _NOTE_MARKS.sub(f"\n{NOTE_MARK}\\1{NOTE_MARK}", text)
    text = _NOT_ASCII.sub(lambda match: _letters_and_digits(match[0]), text)
    lines = text.encode().translate(None, _ASCII_NOISE).lower().decode().split()
    return "\n" + "\n".join(lines) + "\n"


def page_skeleton(text: str) -> str | None:
    """None where layout will reorder or drop letters, so that the drawn lines prove nothing."""
    bones = skeleton(text)
    return None if count_right_to_left(bones) or _has_doubled_letters(bones) else bones


def _has_doubled_letters(bones: str) -> bool:
    # The pattern is slow, so first look for four doubled bytes: zeros, where neighbours are equal.
    codes = bones.encode("ascii", "replace")
    changes = int.from_bytes(codes[1:]) ^ int.from_bytes(codes[:-1])
    doubled = _FOUR_DOUBLED.search(changes.to_bytes(len(codes)))
    return bool(doubled and _DOUBLED_LETTERS.search(bones))


def is_scattered(bones: str) -> bool:
    """Whether glyphs are drawn one by one, so that the order of the lines proves nothing."""
    breaks = bones.count("\n")
    return len(bones) - breaks < 2 * breaks - 2 and bool(bones.strip())


def needle(text: str) -> str:
    """A query's skeleton, in one piece."""
    return letters(skeleton(text))


def letters(bones: str) -> str:
    """All lines in one piece, in the order in which they are drawn."""
    return with_marks(bones).replace("\n", "")


def with_marks(bones: str) -> str:
    """For a query with brackets, which a note's mark may be part of."""
    return bones.replace(NOTE_MARK, "")


def may_contain(bones: str, wanted: str) -> bool:
    """Whether pieces of the page's lines, in any order, can spell `wanted`."""
    has_part, lines = _parts(bones, wanted)
    return has_part and (wanted in bones or len(wanted) in _reach(bones, wanted, lines, _Seam.FREE))


def may_run_on(bones: str, following: str, wanted: str) -> bool:
    """Whether `wanted` can start on one page and end on the following one."""
    starts, lines = _parts(bones, wanted)
    ends, later_lines = _parts(following, wanted)
    if not (starts or ends):
        return False
    for split, seam in _reach(bones, wanted, lines, _Seam.FREE).items():
        rest = wanted[split:]
        if (
            seam >= _Seam.LINE_END
            and rest
            and len(rest) in _reach(following, rest, later_lines, _Seam.LINE_END)
        ):
            return True
    return False


@lru_cache(maxsize=256)
def _parts(bones: str, wanted: str) -> tuple[bool, frozenset[str]]:
    """Whether the page has a telling part of `wanted`, and its whole lines that are parts.

    One seam leaves half of `wanted` intact, and more seams have a whole line between them.
    """
    if not wanted:
        return True, frozenset()
    half = len(wanted) // 2
    lines = frozenset(filter(wanted.__contains__, _lines_from(wanted).findall(bones)))
    return bool(lines) or wanted[:half] in bones or wanted[half:] in bones, lines


@lru_cache(maxsize=256)
def _lines_from(alphabet: str) -> re.Pattern[str]:
    return re.compile(f"\n([{re.escape(alphabet)}]++)(?=\n)")


class _Seam:
    """What may follow a piece. A line may be set into another, as a word typed over it."""

    WHOLE_LINE = 0
    """It stopped inside a line: only a whole line."""
    LINE_END = 1
    """It ended a line: the start of any."""
    FREE = 2
    """It was a whole line, which may cover any part of another: anything."""


@lru_cache(maxsize=64)
def _reach(bones: str, wanted: str, lines: frozenset[str], first: int) -> dict[int, int]:
    """How far into `wanted` pieces can get, with the best seam at each such offset."""
    reached, length = {0: first}, len(wanted)
    for start in range(length):
        if start not in reached:
            continue
        seam = reached[start]
        for line in lines:
            if wanted.startswith(line, start):
                reached[start + len(line)] = _Seam.FREE
        if seam == _Seam.LINE_END:
            # A piece may stop inside a line only where a whole line can follow, or at the end.
            for end in range(start + 1 if lines else length, length + 1):
                if "\n" + wanted[start:end] not in bones:
                    break
                reached.setdefault(end, _Seam.WHOLE_LINE)
        elif seam == _Seam.FREE:
            for end in range(start + 1, length + 1):
                piece = wanted[start:end]
                if piece not in bones:
                    break
                if piece + "\n" in bones:
                    reached[end] = max(_Seam.LINE_END, reached.get(end, 0))
                else:
                    reached.setdefault(end, _Seam.WHOLE_LINE)
    del reached[0]
    return reached
