"""A page's rows as phrases, with what was typed into its fields standing where it is seen."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import SOFT_HYPHEN, Piece, Row, Span, TextLayer
from pdfvision_gui.core.text.scripts import is_right_to_left
from pdfvision_gui.formats.markdown.line import SPACE, Stretch, spelled, text_of

LIST_MARK = re.compile(r"[•◦▪■●○‣►➢✓☐☑☒·*–—\-\ue000-\uf8ff]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})[.)]")
_SECTION_NUMBER = re.compile(r"(?:\w+ )?[A-Z\d]{1,2}(?:\.\d{1,2})*[.:]?")
# A leader, whose dots a font may leave unnamed; or the space before the next column's sign.
_CUT = re.compile(r"(?: ?[.·…]){5,} ?| ?\ufffd{8,}$|(?<=[\d%)]) (?=[$€£¥]$)")
_CURRENCY = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹]\(?")
_CLOSES_FIGURE = re.compile(r"[)%]{1,2}")
_LETTER = re.compile(r"[^\W\d_]")
_NOTE_MARK = re.compile(r"\(\d\)")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{0,4})?\*?")
# In ems.
_WIDEST_SPACE = 0.9
_NARROWEST_GUTTER = 1.3


class Phrase(NamedTuple):
    """What would fill one cell of a table."""

    stretches: list[Stretch]
    frame: Box

    @property
    def text(self) -> str:
        return text_of(self.stretches)

    @property
    def has_words(self) -> bool:
        return bool(_LETTER.search(self.text))

    @property
    def is_year(self) -> bool:
        return bool(_YEAR.fullmatch(self.text))

    def then(self, other: Phrase, between: Sequence[Stretch] = (SPACE,)) -> Phrase:
        stretches = [*self.stretches, *between, *other.stretches]
        return Phrase(stretches, Box.around([self.frame, other.frame]))


@dataclass(slots=True, eq=False)
class Strip:
    """Phrases that stand level, in reading order."""

    phrases: list[Phrase]
    row: Row
    block: tuple[int, int]
    """Equal for rows that follow each other closely."""
    breaks_word: bool
    """It ends in a soft hyphen."""
    is_filled_in: bool = False
    """It holds a field's value, which must not seem to answer the line above or below."""

    @property
    def whole(self) -> Phrase:
        whole, *others = self.phrases
        for phrase in others:
            whole = whole.then(phrase)
        return whole

    @property
    def is_tabular(self) -> bool:
        """Neither a line with stretched spaces, nor one that a bullet or a number leads."""
        phrases = self.phrases
        if len(phrases) > 1 and phrases[1].has_words:
            first = phrases[0].text
            numbered = _SECTION_NUMBER.fullmatch(first) and not first.isalpha()
            phrases = phrases[bool(LIST_MARK.fullmatch(first) or numbered) :]
        return any(
            _gap(left, right) > _NARROWEST_GUTTER * self.row.size
            or not (left.has_words or right.has_words)
            for left, right in pairwise(phrases)
        )

    @property
    def has_figures(self) -> bool:
        """Beyond its label, and other than years or the mark of a footnote among words."""
        cells = self.phrases[1:]
        figures = [cell.text for cell in cells if not (cell.has_words or cell.is_year)]
        if any(cell.has_words for cell in cells):
            return not all(map(_NOTE_MARK.fullmatch, figures))
        return bool(figures)

    @property
    def names_years(self) -> bool:
        return not self.has_figures and sum(p.is_year for p in self.phrases) > 1

    def gap_to(self, below: Strip) -> float:
        """The blank height between the two, in ems."""
        return (below.row.frame.top - self.row.frame.bottom) / max(self.row.size, below.row.size)


def strips_of(body: TextLayer, overlays: Sequence[TextLayer]) -> list[Strip]:
    strips = list(_strips(body, 0))
    for index, overlay in enumerate(overlays, 1):
        _set_in(strips, list(_strips(overlay, index)))
    return strips


def _strips(layer: TextLayer, index: int) -> Iterator[Strip]:
    for row in layer.rows:
        phrases: list[Phrase] = []
        for phrase in _phrases(layer, row):
            if phrases and (joined := _as_one(phrases[-1], phrase, row.size)):
                phrases[-1] = joined
            else:
                phrases.append(phrase)
        if phrases:
            yield Strip(phrases, row, (index, row.block), layer.text[row.end - 1] == SOFT_HYPHEN)


def _phrases(layer: TextLayer, row: Row) -> Iterator[Phrase]:
    for cell in row.cells:
        cuts = _CUT.finditer(layer.text, cell.start, cell.end)
        edges = [cell.start, *(edge for cut in cuts for edge in cut.span()), cell.end]
        for span in map(Span, edges[::2], edges[1::2]):
            stretches = list(spelled(Piece(layer, span)))
            if text_of(stretches).strip():
                yield Phrase(stretches, layer.frame(span) if edges[2:] else cell.frame)


def _as_one(left: Phrase, right: Phrase, size: float) -> Phrase | None:
    if _CURRENCY.fullmatch(left.text) and not right.has_words:
        # The sign stands far left in its column, so the figure alone says which column that is.
        return left.then(right)._replace(frame=right.frame)
    if _CLOSES_FIGURE.fullmatch(right.text) and not left.has_words and _gap(left, right) < 2 * size:
        return left.then(right, ())._replace(frame=left.frame)
    if left.has_words and right.has_words and _gap(left, right) < _WIDEST_SPACE * size:
        return left.then(right)
    return None


def _gap(one: Phrase, other: Phrase) -> float:
    return -one.frame.x_overlap(other.frame)


def _set_in(strips: list[Strip], overlay: list[Strip]) -> None:
    """One line joins the row that it is level with. More follow the last row above them."""
    if not overlay:
        return
    frame, angle = overlay[0].row.frame, overlay[0].row.angle
    same_way = [strip for strip in strips if strip.row.angle == angle]
    level = [strip for strip in same_way if strip.row.frame.y_overlap(frame) > 0.4 * frame.height]
    if level and len(overlay) == 1:
        host = max(level, key=lambda strip: strip.row.frame.x_overlap(frame))
        backward = is_right_to_left(host.whole.text)
        host.is_filled_in = True
        host.phrases += overlay[0].phrases
        host.phrases.sort(key=lambda phrase: phrase.frame.left, reverse=backward)
        return
    above = [strip for strip in same_way if strip.row.frame.top < frame.centre[1]]
    at = strips.index(max(above, key=lambda strip: strip.row.frame.top)) + 1 if above else 0
    strips[at:at] = overlay
