"""A page's text as lines of phrases, the pieces from which cells are put together.

Boxes here are upright, and mirrored where the page reads from right to left, so that the rest of
the package can take every table to run rightward and downward.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pdfvision_gui.core.geometry import Box
from pdfvision_gui.core.text.layer import (
    COVER,
    JOINT,
    MASK,
    SOFT_HYPHEN,
    Row,
    Span,
    TextLayer,
    as_masked,
)
from pdfvision_gui.core.text.scripts import is_unspaced

LIST_MARK = re.compile(r"[•◦▪■●○‣►➢✓☐☑☒·*–—\-\ue000-\uf8ff]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5})[.)]")
CAPTION = re.compile(
    r"(?i)(?:table|figure|chart|tabelle|tab\.|tableau|tabla|exhibit|schedule|表|לוח)"
    r":? ?\w{0,2}\W?\d"
)

_BULLET = re.compile(r"[•◦▪■●○‣►➢·\ue000-\uf8ff]")
_CLAUSE_NUMBER = re.compile(r"(?:\w+ )?[A-Z\d]{1,2}(?:\.\d{1,2})*[.:]?")
_CUT = re.compile(
    # A leader, whose dots a font may leave unnamed, or a rule that is typed.
    r"(?: ?[.·…_]){4,} ?|(?: \.){2,3}$| ?…+ ?$| ?\ufffd{8,}$|[-=]{5,}"
    # The next column's sign, or its figure, a single space away.
    r"|(?<=[\d%)—–-]) (?=[$€£¥]$)"
)
_MAY_CUT = re.compile(r"[.·_\ufffd=-] ?[.·_\ufffd=-]|[…$€£¥]")
"""Far quicker than `_CUT`, and rules out nearly every line."""
_SPECIAL = re.compile(f"[{JOINT}{SOFT_HYPHEN}{COVER}]|  ")
_FIGURE_IN_RUN = re.compile(
    r"(?:[$€£¥] ?)?"
    r"(?:\(?[-–−+]?[$€£¥]?\d[\d,.]*[BMK]?\)? ?%?\)?|[—–])(?= |$)"
)
_THOUSANDS_BY_SPACES = re.compile(r"\D*\d{1,3}(?: \d{3})+(?:[.,]\d+)?\D*")
_OPENS_FIGURE = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹] ?\(?|[(△▲]")
_CLOSES_FIGURE = re.compile(r"\) ?%?|% ?\)?|\)? ?(?:pts?|bps|pp)\.?")
_NOTE_MARK = re.compile(r"(?:\([a-z]\),? ?)+|\*{1,3}")
_NOTE_MARKS = r"(?: ?(?:\(\w\)|[*†¹²³⁰⁴-⁹⁽⁾]))*"
_DATE = re.compile(
    r"(?:FY ?)?(?:19|20)\d\d(?: ?[-–/] ?(?:\d\d){0,2})?[a-zEFP\d]?" + _NOTE_MARKS + r"|"
    r"\d\d?[./]\d\d?[./](?:19|20)?\d\d|(?:19|20)\d\d-\d\d-\d\d"
)
_PART_OF_HEADER = re.compile(r"(?:19|20)\d\d .*[a-zA-Z].*|[123]?\d,(?: (?:19|20)\d\d\D*)?|to \d+")
"""Such as "2022 $ million", or the "28," between "January" and a year."""
_NIL = re.compile(r"[$€£¥]? ?(?:[-–—―−‒*†‡#]+|\.{2,3}|:|\([XDSZ]\)|(?i:n[/.]?[am]\.?|nil)) ?%?")
_BESIDE_DIGITS = re.compile(
    # A footnote's mark, a unit as a word, a letter after the digits, or an exponent's "e".
    r"[¹²³⁰⁴-⁹]|[(⁽][a-z]{1,2}[)⁾]"
    r"|(?<![^\W\d])(?:to|bps?|pts?|pp|x|[mb]illion|bn|mn|years?|yrs|days|months"
    r"|USD|EUR|GBP|CHF|JPY|[A-Z]{1,2}(?=\$))\b"
    r"|(?<=[\d)%]) ?[a-zEP]$|(?<=\d)[BMK]\b|(?<=\d)[eE](?=[-+−]?\d)"
)
_THOUSANDS_SIGN = re.compile(r"\(?[A-Z]{0,3}[$€£¥]? ?['’]?000s?\)?")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"\S+")
_BLANKS = f" {JOINT}\xa0"
_SIGNS = ("$", "€", "£", "¥")
_LONGEST_FIGURE = 40
# In ems.
_WIDEST_SPACE = 0.9
_NARROWEST_GUTTER = 1.3


class Content(Enum):
    WORDS = auto()
    DATE = auto()
    """A year or a date in digits, which heads a column more often than it fills one."""
    FIGURE = auto()
    """A number, or a dash, "n/a" or a black box in the place of one."""


@lru_cache(maxsize=4_096)
def content_of(text: str) -> Content:
    if len(text) > _LONGEST_FIGURE and _LETTER.search(text):
        return Content.WORDS
    if not _DIGIT.search(text):
        return Content.FIGURE if text == MASK or _NIL.fullmatch(text) else Content.WORDS
    if _DATE.fullmatch(text):
        return Content.DATE
    if _PART_OF_HEADER.fullmatch(text):
        return Content.WORDS
    if _LETTER.search(_BESIDE_DIGITS.sub("", text)) or _THOUSANDS_SIGN.fullmatch(text):
        return Content.WORDS
    return Content.FIGURE


class Phrase(NamedTuple):
    """Text on one line with no wide gap in it."""

    text: str
    box: Box
    spans: tuple[Span, ...]
    content: Content

    @property
    def is_figure(self) -> bool:
        return self.content is Content.FIGURE

    @property
    def is_words(self) -> bool:
        return self.content is Content.WORDS

    def then(self, other: Phrase, between: str = " ") -> Phrase:
        text = self.text + between + other.text
        box = Box.around([self.box, other.box])
        return Phrase(text, box, self.spans + other.spans, content_of(text))


class TextLine:
    """Phrases that stand level, from left to right."""

    __slots__ = ("bold", "box", "has_figures", "phrases", "rows", "size")

    def __init__(self, phrases: Sequence[Phrase], rows: Sequence[Row]) -> None:
        self.phrases, self.rows = phrases, rows
        self.box = Box.around(p.box for p in phrases) if len(phrases) > 1 else phrases[0].box
        self.size, self.bold = rows[0].size, all(row.bold for row in rows)
        self.has_figures = any(phrase.is_figure for phrase in phrases[1:])

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def is_tabular(self) -> bool:
        """It has cells: not just stretched spaces, or a bullet or a number before a sentence."""
        phrases = self.phrases
        if len(phrases) < 2:
            return False
        first = phrases[0].text
        numbered = _CLAUSE_NUMBER.fullmatch(first) and not first.isalpha()
        if phrases[1].is_words and (numbered or LIST_MARK.fullmatch(first)):
            phrases = phrases[1:]
        return any(
            b.box.left - a.box.right > _NARROWEST_GUTTER * self.size or not b.is_words
            for a, b in pairwise(phrases)
        )

    def gap_to(self, other: TextLine) -> float:
        """The blank height between the two, in ems."""
        return -self.box.y_overlap(other.box) / max(self.size, other.size)


class Orientation(NamedTuple):
    """The way between page-view units and the frame in which a table is read."""

    angle: float
    mirrored: bool

    def facing(self, upright: Box) -> Box:
        left, top, right, bottom = upright
        return Box(-right, top, -left, bottom) if self.mirrored else upright

    def from_page(self, box: Box) -> Box:
        return self.facing(box.turned(-self.angle))

    def to_page(self, box: Box) -> Box:
        return self.facing(box).turned(self.angle)


class PhraseReader:
    """Reads the rows of a layer that run in one direction."""

    def __init__(self, layer: TextLayer, orientation: Orientation) -> None:
        self.layer, self.orientation = layer, orientation
        self._text = layer.live_text()

    def line(self, row: Row, dividers: Sequence[float] = ()) -> TextLine | None:
        """`dividers` are where vertical rules pass through the row. None if it shows no text."""
        pieces = list(self._pieces(row))
        if dividers:
            pieces = [part for piece in pieces for part in self._divided(piece, dividers)]
        if len(pieces) > 1:
            pieces.sort(key=lambda piece: piece.box.left)
            pieces = _joined_pieces(pieces, row.size, dividers)
        return TextLine(pieces, [row]) if pieces else None

    def is_cut(self, row: Row, x: float) -> bool:
        """Whether a vertical line at `x` would pass through a word of the row."""
        for cell in row.cells:
            box = self.orientation.facing(cell.frame)
            if box.left + row.size < x < box.right - row.size:
                words = self.words(self._phrase(Span(cell.start, cell.end), cell.frame))
                return any(word.box.left + 2 < x < word.box.right - 2 for word in words)
        return False

    def words(self, phrase: Phrase) -> list[Phrase]:
        found = (word for span in phrase.spans for word in _WORD.finditer(self._text, *span))
        words = (self._phrase(Span(*word.span())) for word in found)
        return sorted((word for word in words if word.text), key=lambda word: word.box.left)

    def of_words(self, words: Sequence[Phrase]) -> Phrase:
        """Neighbours among the `words` of a phrase, as one again."""
        spans = [span for word in words for span in word.spans]
        return self._phrase(Span(min(spans).start, max(spans).end))

    def _phrase(self, span: Span, frame: Box | None = None) -> Phrase:
        text = self._text[span.start : span.end]
        if _SPECIAL.search(text):
            text = as_masked(text) + ("-" if text[-1] == SOFT_HYPHEN else "")
        elif text.endswith(" )"):
            text = text[:-2] + ")"
        box = self.orientation.facing(frame or self.layer.frame(span))
        return Phrase(text, box, (span,), content_of(text))

    def _pieces(self, row: Row) -> Iterator[Phrase]:
        text = self._text
        for cell in row.cells:
            whole = Span(cell.start, cell.end)
            is_trimmed = text[cell.start] not in _BLANKS and text[cell.end - 1] not in _BLANKS
            if is_trimmed and (cell.end - cell.start == 1 or not _MAY_CUT.search(text, *whole)):
                if (piece := self._phrase(whole, cell.frame)).text.strip():
                    yield from self._figures_apart(piece)
                continue
            cuts = [edge for cut in _CUT.finditer(text, *whole) for edge in cut.span()]
            edges = [cell.start, *cuts, cell.end]
            for start, end in zip(edges[::2], edges[1::2], strict=True):
                if kept := text[start:end].strip(_BLANKS):
                    part = Span(first := text.index(kept, start), first + len(kept))
                    piece = self._phrase(part, cell.frame if part == whole else None)
                    if piece.text.strip():
                        yield from self._figures_apart(piece)

    def _figures_apart(self, piece: Phrase) -> list[Phrase]:
        """Narrow columns leave only a space between figures, as in "1,204 1,187"."""
        if piece.is_words or " " not in piece.text or _THOUSANDS_BY_SPACES.fullmatch(piece.text):
            return [piece]
        text, [span] = self._text, piece.spans
        figures = list(_FIGURE_IN_RUN.finditer(text, *span))
        if " ".join(figure[0] for figure in figures) != text[span.start : span.end]:
            return [piece]
        if not any(sign in piece.text for sign in ",.$%—"):
            return [piece]  # It may be a telephone's number. If not, its columns will part it.
        # "12.5 (3.1)" has a note or an error, "1, 204" a stray space, and "5 – 7" is a range.
        is_one = len(figures) == 2 and (figures[1][0][0] == "(" or figures[0][0][-1] in ",.")
        if is_one or (len(figures) == 3 and figures[1][0] in "–—"):
            return [piece]
        return [self._phrase(Span(*figure.span())) for figure in figures]

    def _divided(self, piece: Phrase, dividers: Sequence[float]) -> list[Phrase]:
        inside = [x for x in dividers if piece.box.left + 2 < x < piece.box.right - 2]
        if not inside:
            return [piece]
        groups: dict[int, list[Phrase]] = {}
        for word in self.words(piece):
            if any(word.box.left + 2 < x < word.box.right - 2 for x in inside):
                return [piece]  # The text runs over the rule.
            groups.setdefault(sum(x < word.box.centre[0] for x in inside), []).append(word)
        return [self.of_words(words) for words in groups.values()]


def _joined_pieces(pieces: list[Phrase], em: float, dividers: Sequence[float]) -> list[Phrase]:
    phrases = pieces[:1]
    for piece in pieces[1:]:
        last = phrases[-1]
        divided = any(last.box.right - 2 <= x <= piece.box.left + 2 for x in dividers)
        if (not divided or last.text in _SIGNS) and (whole := _as_one(last, piece, em)):
            phrases[-1] = whole
        else:
            phrases.append(piece)
    return phrases


def _as_one(left: Phrase, right: Phrase, em: float) -> Phrase | None:
    gap = (right.box.left - left.box.right) / em
    # Accountants set the sign at the left edge of the column, however short the figure.
    if not right.is_words and _OPENS_FIGURE.fullmatch(left.text):
        return left.then(right, "" if left.text.endswith("(") else " ")._replace(
            content=Content.FIGURE
        )
    if (
        gap < (4.5 if left.is_figure else 2)
        and not left.is_words
        and _CLOSES_FIGURE.fullmatch(right.text)
    ):
        return left.then(right, " " if right.text[0].isalpha() else "")
    is_raised = right.box.height < 0.85 * em and right.box.bottom < left.box.bottom - 0.15 * em
    is_note = gap < 3.5 if is_raised else gap < 1.5 and _is_note_on(left, right, gap)
    if is_note and len(right.text) < 9:
        return left.then(right, "" if is_raised else " ")._replace(
            content=left.content, box=left.box
        )
    if gap < 3 and right.is_words and _BULLET.fullmatch(left.text):
        return left.then(right)
    if gap < _WIDEST_SPACE and left.is_words and right.is_words and _reads_on(left, right):
        return left.then(right)
    return None


def _is_note_on(left: Phrase, right: Phrase, gap: float) -> bool:
    """An asterisk further off stands for a figure that is not meaningful."""
    return bool(_NOTE_MARK.fullmatch(right.text)) and (gap < 0.7 or right.text[0] == "(")


def _reads_on(left: Phrase, right: Phrase) -> bool:
    """The spaces of justified text are as wide as the gaps between tight column headers."""
    return right.text[0].islower() and not _OPENS_FIGURE.fullmatch(left.text)


def levelled(lines: Iterable[TextLine]) -> list[TextLine]:
    """From top to bottom, with those that stand side by side as one."""
    levels: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.box.centre[1]):
        if levels and all(_are_level(line, other) for other in levels[-1]):
            levels[-1].append(line)
        else:
            levels.append([line])
    return [_merged(level) if len(level) > 1 else level[0] for level in levels]


def _merged(level: list[TextLine]) -> TextLine:
    """OCR may put a currency sign on a line of its own."""
    pieces = sorted((p for line in level for p in line.phrases), key=lambda p: p.box.left)
    phrases = pieces[:1]
    for piece in pieces[1:]:
        if phrases[-1].text in _SIGNS and (whole := _as_one(phrases[-1], piece, level[0].size)):
            phrases[-1] = whole
        else:
            phrases.append(piece)
    return TextLine(phrases, [row for line in level for row in line.rows])


def with_wrapped_signs(lines: Sequence[TextLine]) -> list[TextLine]:
    """A cell may wrap after its currency sign, which then makes a line over its figure."""
    found = list(lines[:1])
    for line in lines[1:]:
        above = found[-1]
        signs = {_figure_after(p, line): p for p in above.phrases if p.text in _SIGNS}
        if len(signs) < len(above.phrases) or None in signs:
            found.append(line)
            continue
        phrases = [signs[p].then(p)._replace(box=p.box) if p in signs else p for p in line.phrases]
        found[-1] = TextLine(phrases, [*line.rows, *above.rows])
    return found


def _figure_after(sign: Phrase, line: TextLine) -> Phrase | None:
    first = next((phrase for phrase in line.phrases if phrase.box.right > sign.box.left), None)
    return first if first and first.is_figure and not first.text.startswith(_SIGNS) else None


def _are_level(one: TextLine, other: TextLine) -> bool:
    if one.box.y_overlap(other.box) <= 0.6 * min(one.box.height, other.box.height):
        return False
    return all(a.box.x_overlap(b.box) <= 0 for a in one.phrases for b in other.phrases)


def joined(texts: Iterable[str]) -> str:
    """The lines of a cell as one."""
    whole = ""
    for text in filter(None, texts):
        tight = not whole or (is_unspaced(whole[-1]) and is_unspaced(text[0]))
        breaks_word = whole[-1:] in ("-", "–", "/") and whole[-2:-1].isalnum()
        whole += text if tight or breaks_word else f" {text}"
    return whole
