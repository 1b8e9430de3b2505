"""Make look-alike spellings equal, and keep the way back to the original offsets."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from pdfvision_gui.core.text.layer import CELL_GAP, JOINT, SOFT_HYPHEN, WRAP, Span

_LOOK_ALIKES: dict[int, str | int] = {
    **dict.fromkeys(map(ord, "‘’‚‛′ʼʻ‹›´`׳"), "'"),
    **dict.fromkeys(map(ord, "“”„‟″«»״"), '"'),
    **dict.fromkeys(map(ord, "‐‑‒–—―−﹘﹣－־⁃"), "-"),
    **dict.fromkeys(map(ord, "⁄∕"), "/"),
    **dict.fromkeys(map(ord, "\u1680\u2028\u2029\u0085"), " "),
    # Fonts draw these pairs with one glyph, and files name whichever comes first.
    **str.maketrans("یکھ", "يكه"),
    **str.maketrans("⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝", "民虎西见角贝车長长门青韦页风飞食"),
    **str.maketrans("⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳", "马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟"),
    **{0x0660 + digit: str(digit) for digit in range(10)},
    **{0x06F0 + digit: str(digit) for digit in range(10)},
}
# Format characters, variation selectors, the Arabic tatweel, and the vowel points that writers
# of Hebrew and Arabic leave out: nobody types these into a search box.
_UNTYPED = re.compile(
    "[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe00-\ufe0f"
    "\u0640\u064b-\u0652\u0670\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]"
)
_COMBINING = "\u0300-\u036f\u0653-\u0655\u1160-\u11ff\u3099\u309a\uff9e\uff9f"
_CLUSTER = re.compile(f"[^\\s{JOINT}][{_COMBINING}]+|[^\\x00-\\x5f\\x61-\\x7f]")
_HAS_COMBINING = re.compile(f"[{_COMBINING}]")
_SINGLE = re.compile("[^\\x00-\\x5f\\x61-\\x7f]")


class Folded(NamedTuple):
    """Folded text, and the clusters whose length changed: where they are now, and were."""

    text: str
    starts: list[int]
    changes: list[tuple[int, Span]]

    def original(self, start: int, end: int) -> Span:
        """The original characters behind `text[start:end]`, which must not be empty."""
        return Span(self._origin(start).start, self._origin(end - 1).end)

    def _origin(self, offset: int) -> Span:
        index = bisect_right(self.starts, offset) - 1
        if index >= 0:
            end, cluster = self.changes[index]
            if offset < end:
                return cluster
            offset += cluster.end - end
        return Span(offset, offset + 1)


@lru_cache(maxsize=16_384)
def _fold_cluster(cluster: str, keep_case: bool) -> str:
    folded = unicodedata.normalize("NFKC", cluster.translate(_LOOK_ALIKES))
    if not keep_case:
        # Case folding leaves the dot of a Turkish İ behind as a mark.
        folded = unicodedata.normalize("NFKC", folded.casefold().replace("i\u0307", "i"))
    return _UNTYPED.sub("", folded).translate(_LOOK_ALIKES)


def fold(text: str, *, keep_case: bool = False, keep_joints: bool = False) -> Folded:
    """Apply NFKC, and fold case, quotes, dashes and kinds of space. Line breaks stay."""
    text = text.replace(CELL_GAP, " ")
    parts: list[str] = []
    starts: list[int] = []
    changes: list[tuple[int, Span]] = []
    done = shift = 0
    for match in (_CLUSTER if _HAS_COMBINING.search(text) else _SINGLE).finditer(text):
        start, end = match.span()
        cluster = match[0]
        if cluster == JOINT and keep_joints:
            continue
        breaks_word = cluster == SOFT_HYPHEN and text.startswith(WRAP, end)
        folded = "-" if breaks_word else _fold_cluster(cluster, keep_case)
        parts += text[done:start], folded
        done = end
        if len(folded) != 1 or len(cluster) != 1:
            starts.append(start + shift)
            changes.append((start + shift + len(folded), Span(start, end)))
            shift += len(folded) - len(cluster)
    parts.append(text[done:])
    if not keep_case:
        parts[::2] = [ascii_part.lower() for ascii_part in parts[::2]]
    return Folded("".join(parts), starts, changes)
