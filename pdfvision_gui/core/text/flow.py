"""Where running text breaks off, and where a reader picks it up again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pdfvision_gui.core.text.layer import Row, Span, TextLayer
from pdfvision_gui.core.text.scripts import is_unspaced

_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)\]]*$")
_MOST_FURNITURE = 4
_FARTHEST_RESUMPTION = 40


def is_prose(line: str) -> bool:
    if len(line) < 12:
        return False
    words = _WORD.findall(line)
    letters = sum(map(len, words))
    if 2 * letters <= len(line.replace("..", "")):
        return False
    return len(words) >= 4 or letters >= 20 or (letters >= 10 and is_unspaced(words[0][-1]))


def starts_mid_sentence(line: str) -> bool:
    """True also in scripts without capitals, where nothing speaks against it."""
    return line[:1].isalpha() and not line[0].isupper()


class RowBlock(NamedTuple):
    span: Span
    rows: list[Row]
    first: str
    last: str

    @property
    def size(self) -> float:
        return self.rows[0].size

    @property
    def breaks_off(self) -> bool:
        return is_prose(self.last) and not _SENTENCE_END.search(self.last)

    def resumes(self, other: RowBlock) -> bool:
        return abs(self.size - other.size) < 0.06 * other.size and self.first[:1].islower()

    def is_furniture(self, body_size: float) -> bool:
        """A running header, a page number or a footnote."""
        if self.size < 0.93 * body_size:
            return True
        sentence = is_prose(self.last) and self.last.endswith(".") and len(self.rows[-1].cells) == 1
        return len(self.rows) <= 2 and not sentence


def blocks_of(text: str, rows: Sequence[Row]) -> list[RowBlock]:
    """The blocks that run in the direction of the first row, which is the page's main one."""
    blocks = []
    for _, grouped in groupby(rows, key=lambda row: row.block):
        block = list(grouped)
        first, last = block[0], block[-1]
        if first.angle == rows[0].angle:
            span = Span(first.start, last.end)
            blocks.append(
                RowBlock(span, block, text[first.start : first.end], text[last.start : last.end])
            )
    return blocks


def resumptions(blocks: list[RowBlock]) -> Iterator[tuple[Span, Span]]:
    """Sentences that go on after a footnote, a figure or a page number."""
    for index, block in enumerate(blocks):
        if block.breaks_off:
            later = blocks[index + 1 : index + _FARTHEST_RESUMPTION]
            resumed = next(_entries(later, block, next_column=True), None)
            if resumed and resumed is not later[0]:
                yield block.span, resumed.span


def _entries(later: list[RowBlock], block: RowBlock, *, next_column: bool) -> Iterator[RowBlock]:
    for other in later:
        if abs(other.size - block.size) < 0.06 * block.size and is_prose(other.first):
            higher = other.rows[0].frame.top < block.rows[-1].frame.top
            if other.resumes(block) or (next_column and higher):
                yield other
            # A caption may be set like the body, but a paragraph is not skipped.
            if not re.match(r"\w+\.? ?\d+[.:]", other.first):
                return


def page_turns(layer: TextLayer, following: TextLayer) -> Iterator[tuple[Span, Span]]:
    """The text up to each place where a page may end, with the text that may follow it."""
    here, there = (blocks_of(each.text, _text_rows(each)) for each in (layer, following))
    if not here or not there:
        return
    exits, entries = _past_furniture(here[::-1]), _past_furniture(there)
    body = _body_size(here)
    last = next((b for b in here[::-1] if is_prose(b.last) and b.size >= 0.93 * body), None)
    if last and last.breaks_off:
        exits += [last] * (last not in exits)
        entries += [b for b in _entries(there, last, next_column=False) if b not in entries][:1]
    ends, starts = [block.span.end for block in exits], [block.span.start for block in entries]
    # A running header or footer that is set close to the body gives itself away by repeating.
    if there[0].rows[1:] and _repeats(here[0].first, there[0].first):
        starts.append(there[0].rows[1].start)
    if here[-1].rows[1:] and _repeats(here[-1].last, there[-1].last):
        ends.append(here[-1].rows[-2].end)
    for end in ends:
        for start in starts:
            yield Span(0, end), Span(start, there[-1].span.end)


def _text_rows(layer: TextLayer) -> list[Row]:
    return [row for row in layer.rows if not layer.is_line_number(row.start)]


def _repeats(line: str, other: str) -> bool:
    return re.sub(r"\d+", "", line) == re.sub(r"\d+", "", other)


def _body_size(blocks: list[RowBlock]) -> float:
    return max(blocks, key=lambda block: block.span.end - block.span.start).size


def _past_furniture(blocks: list[RowBlock]) -> list[RowBlock]:
    body = _body_size(blocks)
    reached = blocks[:1]
    for block in blocks[1 : _MOST_FURNITURE + 1]:
        if not reached[-1].is_furniture(body):
            break
        reached.append(block)
    return reached
