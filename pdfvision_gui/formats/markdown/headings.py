"""Tell headings from body text, by the size and the weight of their type."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from statistics import median_low

from pdfvision_gui.core.text.flow import is_prose
from pdfvision_gui.formats.markdown.rows import PrintedRow

BOLD_LEVEL = 3
"""Of a heading that is no larger than the body text."""

# Against the size of the body text. OCR only estimates sizes.
_HEADING = 1.14
_TITLE = 1.4
_SMALLEST_BOLD = 0.85
_SMALLEST_TITLE_ALONE = 16
_MOST_HEADING_ROWS = 3
_MOST_BOLD_ROWS = 5
_LONGEST_HEADING = 200


class Headings:
    """`blocks` are the page's own text, outside its tables."""

    def __init__(
        self, page_rows: list[PrintedRow], blocks: list[list[PrintedRow]], *, by_ocr: bool
    ) -> None:
        self._body_size = body_size = _body_size(page_rows, blocks)
        self._angle = page_rows[0].row.angle
        running = [each for block in blocks if _is_running(block) for each in block]
        self._body_is_bold = 2 * sum(each.row.bold for each in running) > len(running)
        least = (_TITLE if by_ocr else _HEADING) * body_size
        self._sizes = {
            block[0]: round(block[0].row.size)
            for block in blocks
            if block[0].row.size >= least and self._fits(block)
        }
        self._ranks = sorted(set(self._sizes.values()), reverse=True)
        self._titles = max(sum(size >= _TITLE * body_size for size in self._ranks), 1)

    def level_by_size(self, block: list[PrintedRow]) -> int | None:
        """The page's largest heading is of level 1."""
        if block[0] not in self._sizes:
            return None
        return min(max(self._ranks.index(self._sizes[block[0]]) - self._titles + 2, 1), 3)

    def split_at_bold(self, block: list[PrintedRow]) -> Iterator[tuple[list[PrintedRow], bool]]:
        """The parts of a block, and which are headings: those often have no space below them."""
        done = start = 0
        for bold, rows in groupby(block, key=lambda each: each.row.bold):
            end = start + len(list(rows))
            if bold and self._heads(block, start, end):
                if done < start:
                    yield block[done:start], False
                yield block[start:end], True
                done = end
            start = end
        if block[done:]:
            yield block[done:], False

    def _heads(self, block: list[PrintedRow], start: int, end: int) -> bool:
        """Rather than stressing some words of a sentence."""
        if self._body_is_bold or block[start].row.size < _SMALLEST_BOLD * self._body_size:
            return False
        if start and not block[start - 1].whole.text.rstrip('"”’)').endswith((".", ":", "。")):
            return False
        firsts = (
            each.whole.text.lstrip('"“‘')[:1] for each in (block[start], *block[end : end + 1])
        )
        return self._fits(block[start:end], _MOST_BOLD_ROWS) and not any(map(str.islower, firsts))

    def _fits(self, rows: list[PrintedRow], most_rows: int = _MOST_HEADING_ROWS) -> bool:
        return rows[0].row.angle == self._angle and _could_be_heading(rows, most_rows)


def _body_size(page_rows: list[PrintedRow], blocks: list[list[PrintedRow]]) -> float:
    """That of most text; but a page's sentences count for more than its tables and footnotes."""
    usual = _usual_size(page_rows)
    running = [each for block in blocks if _is_running(block) for each in block]
    if running:
        return max(_usual_size(running), usual if len(page_rows) > _MOST_HEADING_ROWS else 0)
    if len(page_rows) <= _MOST_HEADING_ROWS + 1:
        return min(_SMALLEST_TITLE_ALONE / _HEADING, *(each.row.size for each in page_rows))
    return usual


def _usual_size(page_rows: list[PrintedRow]) -> float:
    return median_low(s.row.size for s in page_rows for _ in range(s.row.start, s.row.end, 4))


def _is_running(block: list[PrintedRow]) -> bool:
    return not _could_be_heading(block) and any(is_prose(each.whole.text) for each in block)


def _could_be_heading(block: list[PrintedRow], most_rows: int = _MOST_HEADING_ROWS) -> bool:
    if len(block) > most_rows or any(each.has_columns for each in block):
        return False
    text = " ".join(each.whole.text for each in block)
    # "Item 6. Selected Financial Data." has a stop, but the capitals of a title.
    is_title = all(word[0].isupper() for word in text.split() if len(word) > 5 and word.isalpha())
    is_sentence = is_prose(text) and text.endswith((",", ";", "。") if is_title else (*".,;。",))
    return len(text) <= _LONGEST_HEADING and sum(map(str.isalpha, text)) > 1 and not is_sentence
