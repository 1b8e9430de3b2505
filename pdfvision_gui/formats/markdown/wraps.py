"""Join the printed lines of a paragraph, and mend the words that they break."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfvision_gui.core.tables.phrases import LIST_MARK
from pdfvision_gui.core.text.flow import is_prose, starts_mid_sentence
from pdfvision_gui.core.text.scripts import is_unspaced
from pdfvision_gui.formats.markdown.line import MarkdownRun
from pdfvision_gui.formats.markdown.rows import MarkdownText, PrintedRow

_WORD = re.compile(r"[^\W\d_]+(?:[-‐][^\W\d_]+)*")
_BROKEN_WORD = re.compile(rf"({_WORD.pattern})[-‐]$")
_RUNS_ON_UNSPACED = re.compile(r"\S[-‐–—/]$")
_OPEN_ENDED = re.compile(r"(?:[,\-‐&]|\b[a-z]+)$")
_DANGLING = re.compile(r"(?:[,\-‐&]|\b(?:[a-z]{1,3}|from|that|under|with))$")
_STARTS_COMPOUNDS = re.compile(
    "all|cross|full|half|high|ill|large|long|low|non|one|open|self|short|small|third|two|well|year"
)
# As a share of a paragraph's width: how far short of the margin a line may stop for no reason.
_RAGGEDNESS = 0.12
_WIDE_EMS = 36
_MOST_WORDS_OF_AN_ITEM = 5


class Joiner:
    """Whether a hyphen at the end of a line belongs to its word, the page's other words decide."""

    def __init__(self, page_rows: Sequence[PrintedRow]) -> None:
        text = "\n".join(each.whole.text for each in page_rows).lower()
        self._words = set(_WORD.findall(re.sub(r"\b\w+[-‐]\n\w+", " ", text)))

    def join(
        self, upper: MarkdownText, lower: MarkdownText, *, breaks_word: bool = False
    ) -> MarkdownText:
        above, below = upper.text[-80:], lower.text
        head, tail = _BROKEN_WORD.search(above), _WORD.match(below)
        if head and tail and below[0].islower():
            if tail[0] in ("and", "or", "und", "oder"):
                return upper.then(lower)  # "short- and long-term"
            if self._is_one_word(head[1].lower(), tail[0].lower()):
                upper = upper._replace(stretches=_without_hyphen(upper.stretches))
        unspaced = is_unspaced(above[-1]) or is_unspaced(below[0])
        tight = breaks_word or unspaced or _RUNS_ON_UNSPACED.search(above)
        return upper.then(lower, ()) if tight else upper.then(lower)

    def _is_one_word(self, head: str, tail: str) -> bool:
        if head + tail in self._words:
            return True
        if f"{head}-{tail}" in self._words or "-" in head or _STARTS_COMPOUNDS.fullmatch(head):
            return False
        return not (len(head) > 3 and len(tail) > 3 and self._words & {head, tail})

    def paragraphs(self, block: Sequence[PrintedRow]) -> Iterator[MarkdownText]:
        """A line for each paragraph, list item, or line that was ended on purpose."""
        rows = [each.whole for each in block]
        width = max(row.frame.width for row in rows)
        flows = width > _WIDE_EMS * block[0].row.size or _is_running_text(rows)
        return self._joined(block, width, flows=flows)

    def titles(
        self, rows: Sequence[PrintedRow], below: Sequence[PrintedRow]
    ) -> Iterator[MarkdownText]:
        """A title wraps only where it fills the column, whose width the rows `below` show."""
        width = max(each.row.frame.width for each in (*rows, *below))
        return self._joined(rows, width, flows=True)

    def _joined(
        self, block: Sequence[PrintedRow], width: float, *, flows: bool
    ) -> Iterator[MarkdownText]:
        paragraph = block[0].whole
        for upper, lower in pairwise(block):
            wraps = _wraps(upper.whole, lower.whole, width, upper.row.size, flows=flows)
            if upper.breaks_word or (wraps and not (upper.is_filled_in or lower.is_filled_in)):
                paragraph = self.join(paragraph, lower.whole, breaks_word=upper.breaks_word)
            else:
                yield paragraph
                paragraph = lower.whole
        yield paragraph


def _is_running_text(rows: list[MarkdownText]) -> bool:
    """As opposed to an address or a list, whose lines may also be of a length."""
    long = (len(row.text.split()) > _MOST_WORDS_OF_AN_ITEM for row in rows[:-1])
    if rows[-1].text.endswith(".") and all(long):
        return True
    return any(is_prose(a.text) and starts_mid_sentence(b.text) for a, b in pairwise(rows))


def _wraps(
    upper: MarkdownText, lower: MarkdownText, width: float, em: float, *, flows: bool
) -> bool:
    above, below = upper.text, lower.text
    first_word = below.split()[0]
    open_ended = bool(_OPEN_ENDED.search(above[-30:]))
    if LIST_MARK.fullmatch(first_word) and not (open_ended and first_word[-1] in ".)"):
        return False
    if below[0].islower():
        return upper.frame.width > 0.5 * width
    needed = 0 if is_unspaced(below[0]) else lower.frame.width * len(first_word) / len(below)
    is_full = upper.frame.width + needed + em > (1 - _RAGGEDNESS) * width
    # The longest line of a list is full too, and may well end in a small letter.
    runs_on = len(above.split()) > _MOST_WORDS_OF_AN_ITEM or _DANGLING.search(above[-30:])
    if open_ended and runs_on and is_prose(above) and ":" not in above:
        return is_full
    indented = lower.frame.left - upper.frame.left > 0.8 * em and above.endswith(".")
    return is_full and flows and not indented


def _without_hyphen(stretches: list[MarkdownRun]) -> list[MarkdownRun]:
    *others, last = (stretch for stretch in stretches if stretch.text)
    return [*others, MarkdownRun(last.text[:-1], last.part(0, len(last.text) - 1))]
