"""Tell the stretched spaces of a justified line from the gaps between a table's cells."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pdfvision_gui.core.layout.runs import Run, gap_between
from pdfvision_gui.core.text.flow import starts_mid_sentence
from pdfvision_gui.core.text.scripts import is_unspaced

_WIDEST_SPACE = 3.5
_STRETCHED = 0.4
_DRAWN_NEARBY = 4
_MOST_GUTTERS = 4
_WORD = re.compile(r"[^\W\d_]{2}")
_PAUSE = re.compile(r"[.,;:!?][\"'”’)\]]*$")


def stretched_spaces(line: Sequence[Run]) -> set[int]:
    """The runs that one follows. A line with more other gaps than a page has gutters has none."""
    wide = [at for at in range(len(line) - 1) if gap_between(line[at], line[at + 1]) > _STRETCHED]
    found = {at for at in wide if _is_stretched(line, at)}
    # Two headers may be as far apart as two others by chance.
    found -= {
        at
        for at in found
        if found.isdisjoint((at - 1, at + 1))
        and line[at].text.istitle()
        and line[at + 1].text.istitle()
    }
    others = [at for at in wide if at not in found and _WORD.search(line[at + 1].text)]
    return found if len(others) <= _MOST_GUTTERS else set()


def _is_stretched(line: Sequence[Run], index: int) -> bool:
    """Whether the gap after `line[index]` is as wide as the word spaces next to it."""
    left, right = line[index], line[index + 1]
    gap = gap_between(left, right)
    if gap > _WIDEST_SPACE or abs(left.order - right.order) > _DRAWN_NEARBY:
        return False
    inner = [_inner_space(run) for run in (left, right)]
    # A line is stretched evenly, so an ordinary space rules it out.
    if any(space is not None and space < max(_STRETCHED, gap / 3.2) for space in inner):
        return False
    if is_unspaced(left.text[-1]) or left.text == right.text or left.hidden != right.hidden:
        return False
    if not _is_among_words(line, index):
        return False
    spaces = [space for space in inner if space]
    beside = [at for at in (index - 2, index - 1, index + 1, index + 2) if 0 <= at < len(line) - 1]
    spaces += (gap_between(line[at], line[at + 1]) for at in beside)
    # TeX stretches the space after punctuation more.
    widest = 3.2 if _PAUSE.search(left.text) and gap < 2 and _WORD.search(left.text) else 1.03
    return any(0.97 * space < gap < widest * space for space in spaces)


def _inner_space(run: Run) -> float | None:
    """The widest, since a letter-spaced word has narrow ones."""
    glyphs = run.glyphs
    gaps = (match.span() for match in re.finditer(r"\s+", run.text))
    widest = max((glyphs[end][1] - glyphs[start - 1][3] for start, end in gaps), default=None)
    spaced_word = 3 * run.text.count(" ") > len(run.text)
    return None if widest is None or spaced_word else widest / run.size


def _is_among_words(line: Sequence[Run], index: int) -> bool:
    """In running text, and not between figures or in a row of capitalised headers."""
    before = _words(line[max(index - 2, 0) : index + 1])[-3:]
    after = _words(line[index + 1 : index + 4])[:3]
    lettered = [word for word in before + after if any(map(str.isalpha, word))]
    return (
        (before[-1] in lettered or after[0] in lettered)
        and 2 * len(lettered) > len(before + after)
        and 3 * sum(map(starts_mid_sentence, lettered)) >= len(lettered)
    )


def _words(runs: Sequence[Run]) -> list[str]:
    return [word for run in runs for word in run.text.split()]
